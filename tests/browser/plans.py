"""The workbench on buildings."""

import re
import shutil
import tomllib
from pathlib import Path

from driver import until
from selenium.webdriver import Keys

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
# That of the library's pictures.
WIDTH = 640


def pixel(page, x, y, floor=0):
    box = page.box(f"#scene image[data-floor='{floor}']")
    return box["x"] + x * box["width"] / WIDTH, box["y"] + y * box["width"] / WIDTH


def draw(page, tool, rect, floor=0):
    x, y, width, height = rect
    page.press(tool, "#tools")
    with page.changing():
        page.pointer(pixel(page, x, y, floor), pixel(page, x + width, y + height, floor))


def seconds(page):
    return int(re.search(r"out in (\d+) s", page.text("#headline"))[1])


def scenario(page):
    return tomllib.loads(page.text("textarea"))


def check_bare_picture(page):
    shutil.copy(EXAMPLES / "library/ground.png", page.folder)
    with page.opening("ground.png"):
        page.expect("#problem", "needs a scale")
        assert not page.all("#answer #places")
        # The clicks are a little off the outer corners, and snap to them.
        page.pointer(pixel(page, 22, 21))
        page.pointer(pixel(page, 618, 22))
        with page.changing():
            page.fill("Its length in metres", 30)
        assert scenario(page)["floors"][0]["scale"] == 0.05

        draw(page, "Exit", [292, 368, 36, 14])
        draw(page, "Crowd", [40, 40, 350, 60])
        with page.changing():
            page.fill("People", 100)
        page.expect("#headline", "All 100 people are out")
        one_exit = seconds(page)
        draw(page, "Exit", [608, 242, 14, 20])
        assert seconds(page) < one_exit

        with page.changing():
            page.keys("z", holding=Keys.CONTROL)
        assert seconds(page) == one_exit
        page.visit(page.browser.current_url)
        page.expect("#headline", f"out in {one_exit} s")
        with page.changing():
            page.press("Redo")
        assert not (page.folder / "ground.toml").exists()
        page.save()
        page.assert_same_answer()
        assert (page.folder / "ground.png").read_bytes() == (EXAMPLES / "library/ground.png").read_bytes()

        page.press("Study report")
        report = page.folder.parent / "ground-study.html"
        until(lambda: report.exists() and "</html>" in report.read_text(), "no report was saved")
        page.run("study", "ground.toml", "--html", "report.html")
        assert report.read_text() == (page.folder / "report.html").read_text()
        report.unlink()


def check_marks(page):
    shutil.copytree(EXAMPLES / "library", page.folder, dirs_exist_ok=True)
    before = (page.folder / "library.toml").read_text()
    with page.opening("library.toml"):
        assert seconds(page) == 146
        page.pointer(pixel(page, 310, 376))
        page.expect("#inspector", "Exit “main”")
        with page.changing():
            page.press("Close it")
        assert seconds(page) == 322
        page.save()
        page.assert_same_answer()
        with page.changing():
            page.press("Open it again")

        page.pointer(pixel(page, 590, 320, floor=1))
        with page.changing():
            page.fill("Width (m)", 1.8)
        assert seconds(page) == 134
        with page.changing():
            page.press("Undo")

        # A crowd is moved by a drag and by the arrows, and is then deleted.
        page.pointer(pixel(page, 580, 60))
        page.expect("#inspector", "café")
        page.one("[name=Snap]").click()
        with page.changing():
            page.pointer(pixel(page, 580, 60), pixel(page, 570, 70))
        x, y, width, height = scenario(page)["floors"][0]["areas"][-1]["rect"]
        assert abs(x - 410) <= 2 and abs(y - 50) <= 2 and (width, height) == (180, 150)
        with page.changing():
            page.keys(Keys.ARROW_RIGHT)
        assert scenario(page)["floors"][0]["areas"][-1]["rect"] == [x + 1, y, width, height]
        with page.changing():
            page.keys(Keys.DELETE)
        page.expect("#headline", "All 324 people")

        # Bare floor is a room, as far as its walls.
        page.pointer(pixel(page, 580, 60))
        with page.changing():
            page.fill("People", 6)
        page.expect("#headline", "All 330 people")
        page.save()
    after = (page.folder / "library.toml").read_text().splitlines()
    assert [line for line in before.splitlines() if line not in after] == [
        line for line in before.splitlines() if '"café" ' in line
    ]


def check_walls_and_erasures(page):
    shutil.copytree(EXAMPLES / "library", page.folder, dirs_exist_ok=True)
    with page.opening("library.toml"):
        # A wall before the café's only door shuts its 45 people in, and a hole in its other wall lets them out.
        draw(page, "Wall", [460, 200, 90, 18])
        draw(page, "Wall", [460, 210, 16, 24])
        draw(page, "Wall", [534, 210, 16, 24])
        page.expect("#headline", "45")
        draw(page, "Erase", [394, 120, 24, 50])
        page.expect("#headline", "All 369 people")
        assert len(scenario(page)["floors"][0]["erase"]) == 7
        page.save()
        page.assert_same_answer()


def check_floors_line_up(page):
    for name in ("ground.png", "first.png"):
        shutil.copy(EXAMPLES / "library" / name, page.folder)
    floors = '[[floors]]\nimage = "ground.png"\nscale = 0.05\n[[floors]]\nimage = "first.png"\nscale = 0.05\n'
    (page.folder / "two.toml").write_text(f"cell = 0.5\n{floors}offset = [40, 20]\n")
    with page.opening("two.toml"):
        page.press("Line up")
        page.pointer(pixel(page, 19, 19))
        with page.changing():
            page.pointer(pixel(page, 19, 19, floor=1))
        assert page.text("textarea") == f"cell = 0.5\n{floors}"


def check_crop_keeps_the_answer(page):
    shutil.copytree(EXAMPLES / "library", page.folder, dirs_exist_ok=True)
    with page.opening("library.toml"):
        page.one("[name=Snap]").click()
        page.press("Crop")
        page.pointer(pixel(page, 200, 10, floor=1), pixel(page, 630, 390, floor=1))
        page.expect("#refusal", "would be cut off")
        draw(page, "Crop", [14, 12, 620, 380], floor=1)
        first = scenario(page)["floors"][1]
        assert first["offset"] == first["crop"][:2] and abs(seconds(page) - 146) <= 1


def check_closed_mark_stays_itself(page):
    shutil.copytree(EXAMPLES / "library", page.folder, dirs_exist_ok=True)
    with page.opening("library.toml"):
        page.pointer(pixel(page, 616, 252))
        with page.changing():
            page.press("Close it")
        assert not page.all("#inspector input")
        page.pointer(pixel(page, 310, 376))
        with page.changing():
            page.press("Delete")
        # This door now has the place in the list that the closed exit had.
        page.pointer(pixel(page, 120, 225))
        page.expect("#inspector", "Close it")


def check_typing_is_kept(page):
    shutil.copytree(EXAMPLES / "library", page.folder, dirs_exist_ok=True)
    with page.opening("library.toml"):
        before = page.text("textarea")
        page.press("The text of")
        page.one("textarea").send_keys("# A remark")
        page.expect("textarea", "# A remark")
        page.visit(page.browser.current_url)
        page.expect("textarea", "# A remark")
        with page.changing():
            page.press("Undo")
        assert page.text("textarea") == before


def check_second_drawing(page):
    shutil.copytree(EXAMPLES / "drawings", page.folder, dirs_exist_ok=True)
    shutil.copy(page.folder / "hall.dxf", page.folder / "up.dxf")
    with page.opening("hall.toml", "up.dxf"):
        page.expect("#settings", "up.dxf is not part of this building")
        with page.changing():
            page.press("Add a floor from up.dxf")
        assert len(page.all("#scene image")) == 2 and not page.all("#problem")


def check_bad_text_and_a_changed_file(page):
    shutil.copytree(EXAMPLES / "library", page.folder, dirs_exist_ok=True)
    file = page.folder / "library.toml"
    with page.opening("library.toml"):
        with page.changing():
            page.fill("Speed (m/s)", -1)
        page.expect("#problem", "speed")
        assert "out in 146 s" in page.text("#headline") and page.all("#scene image")

        theirs = file.read_text().replace("count = 45", "count = 46")
        file.write_text(theirs)
        page.expect("#conflict", "changed on disk")
        page.press("Save")
        page.expect("#refusal", "not written over")
        assert file.read_text() == theirs
        page.press("Load the file")
        page.expect("#headline", "All 370 people")
        # With nothing of its own to lose, it follows the file.
        file.write_text(theirs.replace("count = 46", "count = 47"))
        page.expect("#headline", "All 371 people")


def check_model(page):
    shutil.copy(EXAMPLES / "drawings/school.ifc", page.folder)
    with page.opening("school.ifc"):
        page.expect("#answer", "Ledger: Ground")
        with page.changing():
            page.fill("People a m²", 0.4)
        page.expect("#headline", "All 206 people are out in 117 s")
        room = next(caption for caption in page.all("#marks text") if caption.text == "1.2 Classroom")
        caption = room.rect
        page.pointer((caption["x"], caption["y"]))
        with page.changing():
            page.fill("People", 0)
        page.expect("#headline", "All 184 people")

        page.press("Marks, rooms")
        page.press("First: stairs", "#targets")
        narrow = seconds(page)
        with page.changing():
            page.fill("Width (m)", 2)
        assert seconds(page) < narrow
        page.press("exit Yard", "#targets")
        with page.changing():
            page.one("[name='It is an exit']").click()
        page.expect(".assumptions", "Door Yard of 0.0 Corridor, as the scenario says")
        page.press("exit Main", "#targets")
        with page.changing():
            page.press("Close it")
        page.expect("#headline", "Trapped")
        page.save()
        page.assert_same_answer()


def check_scenario_of_a_study(page):
    shutil.copytree(EXAMPLES / "library", page.folder, dirs_exist_ok=True)
    with page.opening("study.toml"):
        page.expect("#headline", "The study passes")
        assert "fire in the café" in page.text("#answer") and page.one("#report").is_displayed()
        page.assert_same_answer()


def check_layers(page):
    shutil.copy(EXAMPLES / "drawings/hall.dxf", page.folder)
    with page.opening("hall.dxf"):
        page.press("Layers")
        with page.changing():
            page.choose("SEATING", "person")
        page.expect("#headline", "people are out")
        assert '{ name = "SEATING", kind = "person" },  # 1 shape' in page.text("textarea")
        page.save()
        page.assert_same_answer()


def check_warning_is_mended(page):
    shutil.copy(EXAMPLES / "library/ground.png", page.folder)
    crowd = '{ rect = [40, 40, 99, 99], kind = "person", count = 9 }'
    areas = f'[{{ rect = [610, 240, 12, 24], kind = "exit", width = 3 }}, {crowd}]'
    (page.folder / "wide.toml").write_text(
        f'cell = 0.5\n[[floors]]\nimage = "ground.png"\nscale = 0.05\nareas = {areas}\n'
    )
    with page.opening("wide.toml"):
        page.expect(".grave li", "its width is given as 3 m")
        page.press("Change it", ".grave")
        stage, (x, y) = page.box("#stage"), pixel(page, 616, 252)
        assert abs(x - stage["x"] - stage["width"] / 2) < 20 and abs(y - stage["y"] - stage["height"] / 2) < 20
        with page.changing():
            page.fill("Width (m)", 1.2)
        assert "given as" not in page.text("#answer")


CHECKS = [
    check_bare_picture,
    check_marks,
    check_walls_and_erasures,
    check_floors_line_up,
    check_crop_keeps_the_answer,
    check_closed_mark_stays_itself,
    check_typing_is_kept,
    check_second_drawing,
    check_bad_text_and_a_changed_file,
    check_model,
    check_scenario_of_a_study,
    check_layers,
    check_warning_is_mended,
]
