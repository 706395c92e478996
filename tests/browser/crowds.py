"""Checks of the pages of evacuations."""

import itertools
import random
from collections import defaultdict

from controls import view_box

READINGS = 40


def out_by(curve, tick):
    return max((out for at, out in curve if at <= tick), default=0)


def queuing(result, wait):
    """For each place, when each party joins its queue and leaves it, and how many they are."""
    rows = {(tuple(place["at"]), tuple(place.get("to", ()))): row for row, place in enumerate(result["places"])}
    by_row = defaultdict(list)
    for party in result["plan"]:
        for stop, after in zip(party["stops"], [*party["stops"][1:], {"at": ()}], strict=True):
            at = tuple(stop["at"])
            ready = stop["arrive"] + (0 if after["at"] else wait)
            if ready < stop["tick"]:
                row = rows.get((at, tuple(after["at"])), rows.get((at, ())))
                by_row[row].append((ready, stop["tick"], party["count"]))
    return [by_row[row] for row in range(len(rows))]


def check_figures(page, result, wait=0):
    """Every figure on the page is the plan's own, at many times. The `wait` of the exits is no queuing."""
    places = queuing(result, wait)
    for tick in [70, 97, *random.Random(1).sample(range(result["time"] + 1), READINGS)]:
        page.locator("#scrub").fill(str(tick))
        queues = [sum(count for comes, goes, count in place if comes <= tick < goes) for place in places]
        assert page.locator("td.queue").all_text_contents() == [f"{queue:,}" for queue in queues], tick
        out, nearest = (out_by(result[name], tick) for name in ("out_over_time", "nearest_out_over_time"))
        assert page.inner_text("#count") == f"{out:,} of {result['people']:,} (nearest exits: {nearest:,})"
        assert page.inner_text("#clock") == f"{tick:,} s of {result['time']:,} s"


def check_is_long(_, result):
    assert result["time"] > 2000


def check_library(page, result):
    assert page.locator("#places tbody tr").first.get_attribute("class") == "bottleneck"
    assert all(row.bounding_box()["height"] < 30 for row in page.locator("#places tbody tr").all())
    both = view_box(page)
    page.keyboard.press("PageUp")
    assert page.input_value("#floor") == "0" and view_box(page) != both

    # A click on its row brings a door to the middle, and the pointer there says where it is.
    page.click("#places tr:has-text('lecture hall door')")
    page.hover("#stage")
    x, y, floor = next(place["at"] for place in result["places"] if place["name"] == "the lecture hall door")
    cell, pixel = page.inner_text("#position").split(" · ")
    shown = [int(number) for number in cell.removeprefix("cell ").split(",")]
    assert abs(shown[0] - x) + abs(shown[1] - y) < 6 and shown[2] == floor and pixel.startswith("pixel ")
    assert page.input_value("#floor") == str(floor)


def check_jump(page, result):
    """The wall is the cells from 4 to 9."""
    xs = [
        page.evaluate(f"placeOf(data.crowd, data.crowd.parties[0], {tenth / 10})[0]")
        for tenth in range(10 * result["time"])
    ]
    assert xs == sorted(xs) and xs[0] < 1 and xs[-1] > 13 and not any(4 < x < 10 for x in xs)


def check_figures_of_venue(page, result):
    check_figures(page, result, wait=1)


def check_floor_names(page, _):
    """They can be read on a phone, and none is written over another."""
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("view.width === 390")
    names = page.locator("#titles text")
    boxes = names.evaluate_all("all => all.map((name) => name.getBoundingClientRect().toJSON())")
    assert len(set(names.all_text_contents())) == len(boxes) > 1 and all(box["height"] >= 12 for box in boxes)
    for one, other in itertools.combinations(boxes, 2):
        assert one["right"] <= other["left"] + 4 or one["bottom"] <= other["top"] + 4
    rows = page.locator("#places button")
    assert rows.evaluate_all("all => all.slice(0, 9).every((row) => row.scrollWidth <= row.clientWidth)")
    page.set_viewport_size({"width": 1400, "height": 850})


def check_warnings(page, result):
    grave = [warning for warning in result["audit"] if warning["bears_on_time"]]
    assert page.locator(".grave li").count() == page.locator("#scene .warning").count() == len(grave) > 0
    page.click(".grave li")
    badge, stage = page.locator("#scene .warning").first.bounding_box(), page.locator("#stage").bounding_box()
    assert (
        abs(badge["x"] - stage["x"] - stage["width"] / 2) < 80
        and abs(badge["y"] - stage["y"] - stage["height"] / 2) < 80
    )
    assert "0.5 people a square metre" in page.inner_text(".assumptions tr:has-text('Occupant load')")
