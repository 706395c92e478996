"""Routes many small levels from Python, and prints the total of their steps: `package.py exeunt|networkx FILE`.

The file has plain grids with an empty line between them.
"""

import json
import sys
import time
from pathlib import Path

import networkx

import exeunt

# A cell, and the keys held.
State = tuple[int, int, frozenset[str]]


def by_exeunt(level: str) -> int:
    path = exeunt.route(exeunt.Map.from_text(level)).path
    return 0 if path is None else len(path) - 1


def by_networkx(level: str) -> int:
    """Builds the graph of the states that can be reached, and asks it for a shortest path."""
    cells = {(x, y): glyph for y, row in enumerate(level.splitlines()) for x, glyph in enumerate(row) if glyph != "#"}
    start: State = next((x, y, frozenset()) for (x, y), glyph in cells.items() if glyph == "@")
    graph = networkx.DiGraph()
    graph.add_nodes_from([start, "out"])
    todo = [start]
    while todo:
        state = x, y, keys = todo.pop()
        for to in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)):
            glyph = cells.get(to)
            if glyph is None or (glyph.isupper() and glyph.lower() not in keys):
                continue
            if glyph == "^":
                graph.add_edge(state, "out")
                continue
            after = (*to, keys | {glyph} if glyph.islower() else keys)
            if after not in graph:
                todo.append(after)
            graph.add_edge(state, after)
    try:
        return len(networkx.shortest_path(graph, start, "out")) - 1
    except networkx.NetworkXNoPath:
        return 0


def main() -> None:
    steps, passes = {"exeunt": (by_exeunt, 3), "networkx": (by_networkx, 1)}[sys.argv[1]]
    levels = Path(sys.argv[2]).read_text(encoding="utf-8").split("\n\n")
    times = []
    for _ in range(passes):
        started = time.perf_counter()
        total = sum(steps(level) for level in levels)
        times.append(time.perf_counter() - started)
    print(json.dumps({"answer": total, "seconds": min(times)}))


if __name__ == "__main__":
    main()
