"""The peer for keys in an open hall: OR-Tools' CP-SAT with a circuit constraint and one worker.

Prints the least time and the seconds inside `solve`.
"""

import json
import sys
import time
from pathlib import Path

from ortools.sat.python import cp_model

from scenario import Scenario
from workloads import KEYS


def main() -> None:
    scenario = Scenario(Path(sys.argv[1]))
    points = [cells for glyph in "@" + KEYS if len(cells := scenario.where(glyph))]
    steps = [[field[cells[0]] for cells in points] for field in scenario.fields(points, crossable=True)]
    model = cp_model.CpModel()
    arcs = [(a, b, model.new_bool_var("")) for a in range(len(points)) for b in range(len(points)) if a != b]
    model.add_circuit(arcs)
    # The way back to the start is free, which makes the circuit a path.
    model.minimize(sum(int(steps[a][b]) * taken for a, b, taken in arcs if b != 0))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    # A lone worker needs the full linear relaxation for a circuit. By default it is far slower.
    solver.parameters.linearization_level = 2
    started = time.perf_counter()
    if solver.solve(model) != cp_model.OPTIMAL:
        sys.exit("CP-SAT did not prove its answer")
    print(json.dumps({"answer": round(solver.objective_value), "seconds": time.perf_counter() - started}))


if __name__ == "__main__":
    main()
