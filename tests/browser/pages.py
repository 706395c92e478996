"""Opens each kind of replay page in headless Chromium: `pages.py EXEUNT [FOLDER FOR SCREENSHOTS]`."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import crowds
import reports
import walks
from controls import check_controls, check_gestures, check_menu_follows_a_pan, check_phone, check_theme, scrub
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
SOURCES = {
    "label.toml": f"[legend]\nk = {{ kind = 'key', name = '{walks.LABEL}' }}\n[[floors]]\ngrid = '@.k..^'",
    "portal.toml": "[legend]\nP = { kind = 'portal', to = 'Q' }\nQ = { kind = 'floor' }\n"
    "[[floors]]\ngrid = '@..P######Q..^'",
    "shut-in.txt": "@#^",
    "long-names.toml": "".join(
        f"[[floors]]\nname = 'The wing of the old building, storey {floor}'\ngrid = '@.....^'\n" for floor in range(4)
    ),
    "too-wide.toml": f"""
        density = 0.5
        cell = 0.5
        [[floors]]
        image = '{ROOT}/examples/library/ground.png'
        scale = 0.05
        areas = [
            {{ rect = [610, 240, 12, 24], kind = "exit", width = 3 }},
            {{ rect = [40, 40, 99, 99], kind = "person" }},
        ]""",
}


def open_page(browser, html, result, checks, shots):
    page = browser.new_page(viewport={"width": 1400, "height": 850})
    problems = []
    page.on("console", lambda message: problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("request", lambda request: request.url == html.as_uri() or problems.append(request.url))
    for check in [*checks, check_phone]:
        page.goto(html.as_uri())
        assert not problems, problems
        if page.is_visible("#scrub"):
            page.keyboard.press("End")
        check(page, result)
    if shots:
        page.screenshot(path=shots / f"{html.stem}-phone.png", full_page=True)
        page.set_viewport_size({"width": 1400, "height": 850})
        if page.is_visible("#scrub"):
            scrub(page, 0.3)
        page.screenshot(path=shots / f"{html.stem}.png")
    assert html.stat().st_size < 10_000_000 and not problems, problems
    page.close()


def check_still(page, _):
    assert page.is_visible("#scene") and not page.is_visible("#scrub")
    assert page.locator("#chart, #places").count() == 0


def pages(folder):
    examples, cases = ROOT / "examples", ROOT / "tests/cases"
    return [
        ("route", examples / "vault.txt", [check_controls, check_gestures, check_theme, walks.check_keys]),
        (
            "route",
            examples / "vault.txt",
            [walks.check_walker_stays_in_sight, walks.check_list_follows, walks.check_taken_keys_go],
        ),
        ("check", examples / "crypt.toml", [check_controls, walks.check_softlock]),
        ("check", cases / "check/key-wasted-on-closet.toml", [walks.check_findings_on_one_cell]),
        ("route", cases / "route/team.txt", [walks.check_team]),
        ("route", cases / "mechanics/block-on-plate.toml", [walks.check_block]),
        ("route", cases / "mechanics/crumbling-bridge.toml", [walks.check_fallen_floor]),
        ("route", folder / "label.toml", [walks.check_label]),
        ("route", folder / "world-1k.txt", [check_controls, walks.check_all_walls_show, walks.check_close_up]),
        ("route", examples / "mechanics/pit.toml", [walks.check_pit]),
        ("show", cases / "route/mixed-2.toml", [check_still]),
        ("evacuate", examples / "library/library.toml", [check_controls, crowds.check_library, crowds.check_figures]),
        ("study", examples / "library/study.toml", [reports.check_report]),
        ("evacuate", folder / "portal.toml", [crowds.check_jump]),
        ("evacuate", folder / "long-names.toml", [crowds.check_floor_names]),
        ("evacuate", folder / "too-wide.toml", [crowds.check_warnings]),
        ("evacuate", folder / "shut-in.txt", [check_still]),
        ("evacuate", folder / "venue-100k.toml", [check_controls, crowds.check_figures_of_venue]),
        (
            "evacuate",
            folder / "tower-50.toml",
            [crowds.check_is_long, crowds.check_figures, check_menu_follows_a_pan, crowds.check_floor_names],
        ),
    ]


def main():
    exeunt, shots = sys.argv[1], Path(sys.argv[2]) if len(sys.argv) > 2 else None
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        workloads = ["world-1k.txt", "venue-100k.toml", "tower-50.toml"]
        subprocess.run([sys.executable, ROOT / "bench/workloads.py", folder, *workloads], check=True)
        for name, text in SOURCES.items():
            (folder / name).write_text(text)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        for command, source, checks in pages(folder):
            html = folder / f"{source.stem}.html"
            done = subprocess.run([exeunt, command, source, "--html", html, "--json"], capture_output=True, check=False)
            assert done.returncode in (0, 1), done.stderr
            open_page(browser, html, json.loads(done.stdout), checks, shots)
        print(f"{len(pages(folder))} passed, 0 failed")


if __name__ == "__main__":
    main()
