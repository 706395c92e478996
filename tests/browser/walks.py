"""Checks of the pages of routes and levels."""

import base64

from controls import scrub

LABEL = "</script><img src=x onerror=alert(1)>"
COUNT_WALLS = """async (shot) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(shot), (byte) => byte.charCodeAt(0))]));
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d", { willReadFrequently: true });
    pen.drawImage(image, 0, 0);
    const column = (x) => pen.getImageData(x, 0, 1, image.height).data;
    const isWall = (x) => column(x).filter((red, at) => at % 4 === 0 && red < 200).length > image.height / 2;
    return Array.from({ length: image.width }, (_, x) => isWall(x)).filter((is, x, all) => is && !all[x - 1]).length;
}"""


def check_keys(page, result):
    assert page.inner_text("#keys").split() in (["dc"], ["d", "c"])
    assert page.inner_text("#clock") == f"step {result['time']} of {result['time']}"
    page.keyboard.press("Home")
    assert page.inner_text("#keys") == "none"


def check_taken_keys_go(page, _):
    assert page.locator("#scene [data-key]:visible").count() == 2
    page.keyboard.press("Home")
    assert page.locator("#scene [data-key]:visible").count() == 4


def check_pit(page, _):
    pit = page.locator(".legend li:has-text('pit (1)') svg")
    assert pit.locator("rect").count() == 1 and pit.locator("circle").count() == 0
    assert "into the pit" in page.inner_text("#events")


def check_all_walls_show(page, _):
    """Each of the 33 walls that run down the map darkens its own column of pixels, over most of its length."""
    page.add_style_tag(content="#stage * { visibility: hidden } #scene .walls { visibility: visible; fill: #000 }")
    shot = base64.b64encode(page.locator("#stage").screenshot()).decode()
    assert page.evaluate(COUNT_WALLS, shot) == 33


def check_softlock(page, _):
    assert "spent key small on door" in page.inner_text("#events")
    assert page.is_visible("#mistake") and page.inner_text("#keys") == "none"
    page.keyboard.press("ArrowLeft")
    assert not page.is_visible("#mistake") and "small" in page.inner_text("#keys")


def check_findings_on_one_cell(page, result):
    cells = [tuple(finding["at"]) for finding in result["findings"]]
    assert len(set(cells)) < len(cells)
    corners = set()
    for number, finding in enumerate(result["findings"], 1):
        box = page.locator(f"#scene text:text-is('{finding['severity'][0].upper()}{number}')").bounding_box()
        corners.add((round(box["x"] / 20), round(box["y"] / 20)))
    assert len(corners) == len(cells)


def check_team(page, result):
    bodies = page.locator(".walker .body").all()
    assert len({body.get_attribute("fill") for body in bodies}) == len(bodies) > 1
    assert page.text_content(".walker.moves") == str(result["moves"][-1]["person"])
    page.keyboard.press("Home")
    assert page.text_content(".walker.moves") == str(result["moves"][0]["person"])


def check_block(page, _):
    # At the end the block is on its plate, and the door is open.
    assert page.get_attribute("#live .block", "transform") != "translate(0 0)"
    assert page.get_attribute("#live .cover", "opacity") != "0"
    page.keyboard.press("Home")
    assert page.get_attribute("#live .block", "transform") == "translate(0 0)"
    assert page.get_attribute("#live .cover", "opacity") == "0"


def check_fallen_floor(page, _):
    fallen = page.locator("#live .cover[opacity='1']")
    assert fallen.count() == 4
    page.keyboard.press("Home")
    assert fallen.count() == 0


def check_label(page, _):
    assert LABEL in page.inner_text("#keys") and page.locator("img").count() == 0


def check_close_up(page, _):
    """Zoomed in, markers are about a cell wide, and the view follows the walker."""
    for _ in range(11):
        page.keyboard.press("+")
    stage = page.locator("#stage").bounding_box()
    cell = page.evaluate("view.scale")
    assert cell > 20
    assert all(sign.bounding_box()["width"] < 1.5 * cell for sign in page.locator(".sign").all())
    for move in (lambda: scrub(page, 0.4), page.locator("#events button").first.click):
        move()
        walker = page.locator(".walker").bounding_box()
        assert walker["width"] < cell
        assert 0 < walker["x"] - stage["x"] < stage["width"] and 0 < walker["y"] - stage["y"] < stage["height"]


def check_walker_stays_in_sight(page, _):
    """When one zooms while it is paused, and when one taps an event on a phone."""

    def is_in_sight():
        walker, window = page.locator(".walker").bounding_box(), page.viewport_size
        return 0 < walker["x"] < window["width"] and 0 < walker["y"] < window["height"]

    for _ in range(8):
        page.keyboard.press("+")
    assert is_in_sight()
    page.set_viewport_size({"width": 390, "height": 400})
    page.locator("#events button").last.click()
    assert is_in_sight()
    page.set_viewport_size({"width": 1400, "height": 850})


def check_list_follows(page, _):
    page.set_viewport_size({"width": 1400, "height": 250})
    for key in ("Home", "End"):
        page.keyboard.press(key)
    assert 0 < page.locator("#events button").last.bounding_box()["y"] < 250
    page.set_viewport_size({"width": 1400, "height": 850})
