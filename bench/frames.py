"""Plays a replay page in headless Chromium, and prints the main thread's time for a frame: `frames.py PAGE`."""

import json
import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
FRAMES = 120
WAIT = "async (frames) => { while (frames--) await new Promise(requestAnimationFrame); }"


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1400, "height": 850})
        page.goto(Path(sys.argv[1]).resolve().as_uri())
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable")

        def busy() -> float:
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

        # From the start, as most people are still inside.
        page.keyboard.press("Home")
        page.keyboard.press("Space")
        before = busy()
        page.evaluate(WAIT, FRAMES)
        seconds = (busy() - before) / FRAMES
        if page.inner_text("#play") != "Pause":
            sys.exit("the replay ended before the frames did")
        print(json.dumps({"answer": f"{FRAMES} frames", "seconds": seconds}))


if __name__ == "__main__":
    main()
