"""The workbench on levels and grids."""

import shutil
from pathlib import Path

from selenium.webdriver import Keys
from walks import LABEL

ROOT = Path(__file__).resolve().parents[2]
OBJECT = '<object id="{id}" type="{kind}" x="{x}" y="0" width="8" height="8"/>'
LEVEL = """<map orientation="orthogonal" width="7" height="1" tilewidth="8" tileheight="8">
<objectgroup name="Things">{}</objectgroup></map>"""


def level(*kinds):
    return LEVEL.format("".join(OBJECT.format(id=x + 1, kind=kind, x=8 * x) for x, kind in enumerate(kinds) if kind))


def give(page, kind, **fields):
    page.choose("Kind", kind)
    for name, value in fields.items():
        page.fill(name, value)
    with page.changing():
        page.press("Give it this kind")


def check_level_with_no_rules(page):
    file = page.folder / "cave.tmx"
    file.write_text(level("Wibble", "", "Player", "", "Wobble", "", "Exit"))
    with page.opening("cave.tmx"):
        assert len(page.all("[data-finding] .mend")) == page.text("#scene").count("matches no rule") == 2
        page.pointer(page.cell(4, 0))
        page.expect("#inspector", "entity Wobble")
        assert "No rule takes it" in page.text("#inspector") and "Things" in page.text(".facts")
        give(page, "door", needs="gem")
        page.press("Settle it")
        give(page, "key", name="gem")
        assert "matches no rule" not in page.text("#scene") + page.text("#answer")
        page.expect("#headline", "8 steps")
        page.keys(Keys.END)
        page.expect("#clock", "step 8 of 8")

        page.keys("0")
        page.pointer(page.cell(0, 0))
        page.expect("#inspector", '{ entity = "Wibble", kind = "key", name = "gem" }')
        page.save()
        page.assert_same_answer()
        assert page.run("check", "cave.tmx", "--rules", "cave.rules.toml").returncode == 0

        # As an editor saves: into another file, which then takes the name.
        saved = level("Player", "Wobble", "Wibble", "", "", "", "Exit")
        (page.folder / "draft").write_text(saved)
        (page.folder / "draft").replace(file)
        page.expect("#answer", "unbeatable")
        assert file.read_text() == saved


def check_hidden_layer_is_settled(page):
    draft = f'<objectgroup name="Draft" visible="0">{OBJECT.format(id=9, kind="Rock", x=8)}</objectgroup></map>'
    (page.folder / "a.tmx").write_text(level("Player", "", "Exit", "Rock").replace("</map>", draft))
    with page.opening("a.tmx"):
        assert '{ entity = "Rock", kind = "wall" }' in page.text("textarea")
        page.expect("#answer", "hidden layer Draft")
        page.press("Settle it")
        give(page, "ignore")
        page.expect("#headline", "Can be won in 2 steps")
        assert "hidden" not in page.text("#answer")


def check_project(page):
    (page.folder / "exeunt.toml").write_text('rules = "rules.toml"\nlevels = [{ files = "*.tmx" }]\n')
    rules = (
        '{ entity = "Player", kind = "person" }, { entity = "Exit", kind = "exit" }, { entity = "Rock", kind = "wall" }'
    )
    (page.folder / "rules.toml").write_text(f"rules = [{rules}]\n")
    (page.folder / "a.tmx").write_text(level("Player", "Exit"))
    (page.folder / "b.tmx").write_text(level("Player", "Rock", "Exit"))
    with page.opening():
        assert [item.text.split() for item in page.all("#maps li")] == [["passes", "a.tmx"], ["fails", "b.tmx"]]
        page.press("b.tmx")
        page.expect("#answer", "unbeatable")
        page.assert_same_answer()
        page.pointer(page.cell(1, 0))
        page.expect("#inspector", "would not be this map's alone")
        give(page, "floor")
        page.expect("#maps", "2 of 2 maps pass")
        (page.folder / "c.tmx").write_text("<map")
        page.expect("#maps", "not read")


def check_grid_by_pointer_and_keys(page):
    file = page.folder / "maze.txt"
    file.write_bytes(b"@ . . . .\r\n. . . . .\r\n. . . . ^\r\n")
    with page.opening("maze.txt"):
        page.press("Wall", "#tools")
        with page.changing():
            page.pointer(page.cell(1, 0), page.cell(1, 1))
        # The cursor starts in the middle.
        page.keys("2", Keys.ARROW_RIGHT, Keys.ARROW_DOWN)
        with page.changing():
            page.keys(Keys.ENTER)
        page.expect("#headline", "8 steps")
        page.save()
    assert file.read_bytes() == b"@ # . . .\r\n. # . . .\r\n. . . # ^\r\n"


def check_text_stays_text(page):
    name = "<img src=x onerror=alert(1)>.toml"
    legend = f"[legend]\nk = {{ kind = 'key', name = '{LABEL}', label = '{LABEL}' }}\n"
    (page.folder / name).write_text(f"{legend}[[floors]]\nname = '{LABEL}'\ngrid = '@.k..^'")
    with page.opening(name):
        assert all(LABEL in page.text(part) for part in ("#tools", "#answer", "#titles"))
        assert name in page.text("#command") and not page.all("img")


def check_long_work_is_stopped(page):
    shutil.copy(ROOT / "tests/cases/hard/heaps-of-locks.toml", page.folder)
    with page.opening("heaps-of-locks.toml"):
        page.choose("Ask", "route")
        page.expect("#progress", "Searching")
        page.press("Stop")
        page.expect("#headline", "Interrupted: out in")
        page.press("Again")
        page.expect("#progress", "Searching")
        # A change cancels it too.
        page.choose("Ask", "check")
        page.expect("#headline", "Can be won")


CHECKS = [
    check_level_with_no_rules,
    check_hidden_layer_is_settled,
    check_project,
    check_grid_by_pointer_and_keys,
    check_text_stays_text,
    check_long_work_is_stopped,
]
