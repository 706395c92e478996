"""Changes a figure in the workbench, in headless Chromium, and prints the time until the new answer is drawn.

`change.py EXEUNT FIELD FIRST SECOND FILE [FLAG]...` types the two values into the field in turn.
"""

import json
import shutil
import statistics
import subprocess
import sys

from playwright.sync_api import sync_playwright

from frames import QUIET

CHANGES = 10
TIMED = """async ([name, value]) => {
    const [field, headline] = [document.querySelector(`[name="${name}"]`), document.querySelector("#headline")];
    const [before, started] = [headline.textContent, performance.now()];
    field.value = value;
    field.dispatchEvent(new Event("change"));
    while (headline.textContent === before) await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return (performance.now() - started) / 1000;
}"""


def main() -> None:
    exeunt, field, first, second, *words = sys.argv[1:]
    server = subprocess.Popen(
        [exeunt, "open", "--no-browser", *words], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )
    assert server.stdout
    try:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
            page = browser.new_page(viewport={"width": 1400, "height": 850})
            page.goto(server.stdout.readline().strip())
            times = []
            for value in [first, second] * (CHANGES // 2):
                page.wait_for_selector("body[aria-busy=false]")
                times.append(page.evaluate(TIMED, [field, value]))
                if "No plan is faster" not in page.inner_text("#headline"):
                    sys.exit(page.inner_text("body"))
    finally:
        server.kill()
    print(json.dumps({"median": statistics.median(times), "slowest": max(times)}))


if __name__ == "__main__":
    main()
