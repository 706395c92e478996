"""The peer for `evacuate`: OR-Tools' maximum flow on the time-expanded network, with bisection.

Prints the least time, the seconds inside `solve`, and the seconds for fields, networks and solves together.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from ortools.graph.python.max_flow import SimpleMaxFlow

from scenario import Scenario

SOURCE, SINK = 0, 1


class Building:
    def __init__(self, scenario: Scenario) -> None:
        found = [(kind, cells) for glyph, kind in scenario.legend.items() for cells in scenario.parts(glyph)]
        self.kinds = [kind for kind, _ in found]
        starts = scenario.where("@")
        self.people = len(starts)
        self.first_legs = []
        self.legs = []
        for place, field in enumerate(scenario.fields([cells for _, cells in found], crossable=False)):
            walks = field[starts]
            reached = np.flatnonzero(np.isfinite(walks))
            self.first_legs.append((reached, walks[reached].astype(np.int64) + self.kinds[place].get("wait", 0)))
            if self.kinds[place]["kind"] != "exit":
                walks_to = [(other, field[cells].min()) for other, (_, cells) in enumerate(found) if other != place]
                self.legs += [(place, other, int(walk)) for other, walk in walks_to if np.isfinite(walk)]
        landings = {int(cells[0]): place for place, (kind, cells) in enumerate(found) if kind["kind"] == "stairs"}
        self.flights = [
            (up, landings[c - scenario.plane]) for c, up in landings.items() if c - scenario.plane in landings
        ]
        self.seconds_in_solve = 0.0

    def is_enough(self, horizon: int) -> bool:
        flow = SimpleMaxFlow()
        ticks = np.arange(horizon + 1)

        def add(tails: ArrayLike, heads: ArrayLike, room: ArrayLike) -> None:
            flow.add_arcs_with_capacity(*(part.copy() for part in np.broadcast_arrays(tails, heads, room)))

        def near(place: int) -> int:
            return 2 + self.people + 2 * place * (horizon + 1)

        def far(place: int) -> int:
            return near(place) + (horizon + 1 if self.kinds[place]["kind"] == "gate" else 0)

        def leaving(delay: int) -> np.ndarray:
            return ticks[: max(0, horizon + 1 - delay)]

        def room(place: int, at: np.ndarray) -> np.ndarray:
            kind = self.kinds[place]
            if "capacity" in kind:
                return np.where((horizon - at) % kind["transit"] == 0, kind["capacity"], 0)
            rate = round(1000 * kind["rate"])
            return (at + 1) * rate // 1000 - at * rate // 1000

        add(SOURCE, 2 + np.arange(self.people), 1)
        for place, (people, arrivals) in enumerate(self.first_legs):
            in_time = arrivals <= horizon
            add(2 + people[in_time], near(place) + arrivals[in_time], 1)
            add(near(place) + ticks[:-1], near(place) + ticks[1:], self.people)
            at = leaving(self.kinds[place].get("transit", 0))
            if self.kinds[place]["kind"] != "stairs":
                add(near(place) + at, SINK if self.kinds[place]["kind"] == "exit" else far(place) + at, room(place, at))
        for start, end, walk in self.legs:
            delay = walk + self.kinds[end].get("wait", 0)
            add(far(start) + leaving(delay), near(end) + leaving(delay) + delay, self.people)
        for upper, lower in self.flights:
            transit = self.kinds[upper]["transit"]
            for start, end in ((upper, lower), (lower, upper)):
                add(
                    near(start) + leaving(transit),
                    near(end) + leaving(transit) + transit,
                    room(upper, leaving(transit)),
                )
        started = time.perf_counter()
        flow.solve(SOURCE, SINK)
        self.seconds_in_solve += time.perf_counter() - started
        return bool(flow.optimal_flow() == self.people)

    def least_time(self) -> int:
        """Doubles from the longest walk to a first place, and then bisects."""
        nearest = np.full(self.people, np.iinfo(np.int64).max)
        for people, arrivals in self.first_legs:
            nearest[people] = np.minimum(nearest[people], arrivals)
        too_short = int(nearest.max()) - 1
        enough = 2 * too_short + 2
        while not self.is_enough(enough):
            too_short, enough = enough, 2 * enough
        while enough - too_short > 1:
            middle = (too_short + enough) // 2
            too_short, enough = (too_short, middle) if self.is_enough(middle) else (middle, enough)
        return enough


def main() -> None:
    scenario = Scenario(Path(sys.argv[1]))
    started = time.perf_counter()
    building = Building(scenario)
    answer = building.least_time()
    print(json.dumps({"answer": answer, "solve": building.seconds_in_solve, "seconds": time.perf_counter() - started}))


if __name__ == "__main__":
    main()
