"""Opens each kind of replay page in headless Chromium: `pages.py EXEUNT [FOLDER FOR SCREENSHOTS]`."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
LABEL = "</script><img src=x onerror=alert(1)>"


def drawn(page):
    return page.inner_html("#live") + page.inner_text("#clock")


def scrub(page, share):
    page.locator("#scrub").fill(str(int(share * int(page.get_attribute("#scrub", "max")))))


def check_controls(page):
    first = drawn(page)
    scrub(page, 0.5)
    middle = drawn(page)
    assert middle != first
    page.keyboard.press("ArrowRight")
    assert drawn(page) != middle
    page.keyboard.press("ArrowLeft")
    assert drawn(page) == middle
    page.keyboard.press("Home")
    assert drawn(page) == first
    page.keyboard.press("Space")
    page.wait_for_selector("#play:text('Pause')")
    while page.input_value("#scrub") == "0":
        page.wait_for_timeout(50)
    page.keyboard.press("End")
    assert page.inner_text("#play") == "Play"

    views = [page.get_attribute("#scene", "viewBox")]
    for act in (lambda: page.keyboard.press("+"), lambda: page.drag_and_drop("#stage", "#fit")):
        act()
        views.append(page.get_attribute("#scene", "viewBox"))
    page.keyboard.press("0")
    assert len(set(views)) == 3 and page.get_attribute("#scene", "viewBox") == views[0]


def check_route(page):
    assert page.inner_text("#keys").split() in (["dc"], ["d", "c"])
    page.keyboard.press("Home")
    assert page.inner_text("#keys") == "none"


def check_softlock(page):
    assert page.is_visible("#mistake") and page.inner_text("#keys") == "none"
    page.keyboard.press("ArrowLeft")
    assert not page.is_visible("#mistake") and "small" in page.inner_text("#keys")


def check_block(page):
    # At the end the block is on its plate, and the door is open.
    assert page.get_attribute("#live .block", "transform") != "translate(0 0)"
    assert page.get_attribute("#live .cover", "opacity") != "0"
    page.keyboard.press("Home")
    assert page.get_attribute("#live .block", "transform") == "translate(0 0)"
    assert page.get_attribute("#live .cover", "opacity") == "0"


def check_fallen_floor(page):
    assert page.get_attribute("#live .cover", "opacity") == "1"
    page.keyboard.press("Home")
    assert page.get_attribute("#live .cover", "opacity") == "0"


def check_evacuation(page):
    assert page.inner_text("#count").startswith("369 of 369")
    assert "bottleneck" in page.inner_text("#places tbody tr:first-child")
    scrub(page, 0.3)
    assert any(cell != "0" for cell in page.locator("td.queue").all_inner_texts())
    both = page.get_attribute("#scene", "viewBox")
    page.keyboard.press("PageUp")
    assert page.input_value("#floor") == "0" and page.get_attribute("#scene", "viewBox") != both
    page.keyboard.press("PageDown")


def check_label(page):
    assert LABEL in page.inner_text("#keys") and page.locator("img").count() == 0


def check_large(page):
    assert len(page.content()) < 10_000_000


def open_page(browser, html, check, shots):
    page = browser.new_page(viewport={"width": 1400, "height": 850})
    problems = []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("request", lambda request: request.url == html.as_uri() or problems.append(request.url))
    page.goto(html.as_uri())
    if check:
        check_controls(page)
        check(page)
        scrub(page, 0.3)
    else:
        assert page.is_visible("#scene") and not page.is_visible("#scrub")
    if shots:
        page.screenshot(path=shots / f"{html.stem}.png")
    assert html.stat().st_size < 10_000_000 and not problems, problems
    page.close()


def main():
    exeunt, shots = sys.argv[1], Path(sys.argv[2]) if len(sys.argv) > 2 else None
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        subprocess.run(
            [sys.executable, ROOT / "bench/workloads.py", folder, "world-1k.txt", "venue-100k.toml"], check=True
        )
        (folder / "label.toml").write_text(
            f"[legend]\nk = {{ kind = 'key', name = '{LABEL}' }}\n[[floors]]\ngrid = '@.k..^'"
        )
        pages = [
            ("route", ROOT / "examples/vault.txt", check_route),
            ("check", ROOT / "examples/crypt.toml", check_softlock),
            ("evacuate", ROOT / "examples/library/library.toml", check_evacuation),
            ("route", ROOT / "tests/cases/mechanics/block-on-plate.toml", check_block),
            ("route", ROOT / "tests/cases/mechanics/crumbling-bridge.toml", check_fallen_floor),
            ("show", ROOT / "tests/cases/route/mixed-2.toml", None),
            ("route", folder / "label.toml", check_label),
            ("route", folder / "world-1k.txt", check_large),
            ("evacuate", folder / "venue-100k.toml", check_large),
        ]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        for command, source, check in pages:
            html = folder / f"{source.stem}.html"
            done = subprocess.run(
                [exeunt, command, source, "--html", html, "--quiet"], stdout=subprocess.DEVNULL, check=False
            )
            assert done.returncode in (0, 1)
            open_page(browser, html, check, shots)
        print(f"{len(pages)} passed, 0 failed")


if __name__ == "__main__":
    main()
