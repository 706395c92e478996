"""Prints pages to PDF, and reads the paper."""

import base64
import shutil
import subprocess
from pathlib import Path

from selenium.webdriver.common.print_page_options import PrintOptions

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
DOTS_AN_INCH = 120
# The badge of the exit stands in the wall, and has the colour of its people.
BADGE_DOTS = 25


def printed(page, orientation):
    """The text of all its pages, and each pixel of the first as x, y, red, green and blue."""
    options = PrintOptions()
    options.orientation = orientation
    pdf = page.folder / f"{orientation}.pdf"
    pdf.write_bytes(base64.b64decode(page.browser.print_page(options)))
    text = subprocess.check_output(["pdftotext", "-layout", pdf, "-"], text=True)
    _, size, _, colours = subprocess.check_output(["pdftoppm", "-r", str(DOTS_AN_INCH), "-l", "1", pdf]).split(b"\n", 3)
    width = int(size.split()[0])
    pixels = [(at // 3 % width, at // 3 // width, *colours[at : at + 3]) for at in range(0, len(colours), 3)]
    return " ".join(text.split()), pixels


def assert_people_are_on_the_plan(pixels):
    """The floors are shaded violet, and the people are blue. The chart is blue too, and lies below the plan."""
    floor = [(x, y) for x, y, red, green, blue in pixels if blue > red + 4 and red > green > 150]
    assert len(floor) > 10_000
    (left, right), (top, bottom) = ((min(axis), max(axis)) for axis in zip(*floor, strict=True))
    people = [(x, y) for x, y, red, _, blue in pixels if blue > red + 90 and y < 2 * bottom - top]
    assert len({x // 20 for x, _ in people}) > 15
    assert all(left - BADGE_DOTS < x < right and top - 2 < y < bottom + 2 for x, y in people)


def check_printed_evacuation(page):
    shutil.copytree(EXAMPLES / "drawings", page.folder, dirs_exist_ok=True)
    page.run("evacuate", "school.toml", "--html", "school.html")
    page.visit((page.folder / "school.html").as_uri())
    for orientation in ("portrait", "landscape"):
        text, pixels = printed(page, orientation)
        assert_people_are_on_the_plan(pixels)
        for words in ("door D1.3 of 1.3 Classroom", "Door Yard of 0.0 Corridor, as the scenario", "not a prediction"):
            assert words in text, words
        # The second is printed in the dark.
        page.one("#theme").click()


def check_printed_workbench(page):
    shutil.copytree(EXAMPLES / "drawings", page.folder, dirs_exist_ok=True)
    with page.opening("school.toml"):
        text, pixels = printed(page, "portrait")
        assert_people_are_on_the_plan(pixels)
        assert "out in 141 s" in text and "not a prediction" in text and "Undo" not in text


CHECKS = [check_printed_evacuation, check_printed_workbench]
