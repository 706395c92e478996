"""Uses the workbench, and prints pages, in Chromium and in Firefox: `workbench.py EXEUNT [WORD]...`.

With words, only the checks run that have them all in their name or their browser's.
"""

import sys
import tempfile
import traceback
from pathlib import Path

import plans
import printing
from driver import Page, chromium, firefox

import levels


def main():
    exeunt, wanted = Path(sys.argv[1]).resolve(), sys.argv[2:]
    passed, failed = 0, 0
    for launch in (chromium, firefox):
        with tempfile.TemporaryDirectory() as downloads, launch(downloads) as browser:
            browser.set_window_size(1500, 1000)
            for check in [*plans.CHECKS, *levels.CHECKS, *printing.CHECKS]:
                name = f"{check.__name__} in {launch.__name__}"
                if not all(word in name for word in wanted):
                    continue
                folder = Path(downloads) / check.__name__
                folder.mkdir()
                try:
                    check(Page(browser, exeunt, folder))
                    passed += 1
                except Exception:
                    print(f"{name} failed:\n{traceback.format_exc()}", flush=True)
                    failed += 1
    print(f"{passed} passed, {failed} failed")
    return int(failed > 0 or passed == 0)


if __name__ == "__main__":
    sys.exit(main())
