"""Reads the workloads' scenarios for the peers: 4 moves, unit steps, no doors."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra

Cells = NDArray[np.int64]


class Scenario:
    """Floors as one flat array of code points, with a wall round each."""

    def __init__(self, path: Path) -> None:
        document = tomllib.loads(path.read_text(encoding="utf-8"))
        self.legend: dict[str, dict[str, Any]] = document["legend"]
        floors = [floor["grid"].splitlines() for floor in document["floors"]]
        codes = np.array([[np.frombuffer(row.encode("utf-32-le"), np.uint32) for row in rows] for rows in floors])
        self.grid = np.pad(codes, ((0, 0), (1, 1), (1, 1)), constant_values=ord("#"))
        self.cells = self.grid.ravel()
        self.plane: int = self.grid[0].size

    def where(self, glyph: str) -> Cells:
        return np.flatnonzero(self.cells == ord(glyph))

    def parts(self, glyph: str) -> list[Cells]:
        """The cells of a glyph, joined where they touch on one floor."""
        within_floor = np.zeros((3, 3, 3), bool)
        within_floor[1] = ndimage.generate_binary_structure(2, 1)
        cells = self.where(glyph)
        if len(cells) <= 1:
            return [cells] * len(cells)
        labels = ndimage.label(self.grid == ord(glyph), within_floor)[0].ravel()[cells]
        return [cells[labels == label] for label in np.unique(labels)]

    def fields(self, sources: list[Cells], crossable: bool) -> Iterator[NDArray[np.float64]]:
        """The steps from each source to every cell. Unless crossable, no walk passes through a source."""
        count = len(self.cells)
        is_open = self.cells != ord("#")
        leads_on = is_open.copy()
        leads_on[np.concatenate(sources)] = crossable
        origins = np.concatenate([np.flatnonzero(leads_on), *sources])
        tails = np.concatenate([np.flatnonzero(leads_on), *(np.full(len(s), count + i) for i, s in enumerate(sources))])
        steps = (1, -1, self.grid.shape[2], -self.grid.shape[2])
        rows = np.concatenate([tails[is_open[origins + step]] for step in steps])
        columns = np.concatenate([(origins + step)[is_open[origins + step]] for step in steps])
        graph = sparse.csr_matrix((np.ones(len(rows)), (rows, columns)), shape=(count + len(sources),) * 2)
        for index in range(len(sources)):
            yield dijkstra(graph, indices=count + index, unweighted=True)
