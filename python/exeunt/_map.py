"""Maps: from a file, from text, or from an array."""

import json
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Self, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._answers import Shown
from ._native import Error
from .records import Count

Path: TypeAlias = str | PathLike[str]
# (x, y) or (x, y, floor).
Spot: TypeAlias = Sequence[SupportsIndex] | NDArray[np.integer[Any]]
# The name of a kind, or a table as in a scenario's legend.
Tile: TypeAlias = str | Mapping[str, Any]


def position(at: Spot) -> tuple[int, int, int]:
    numbers = [number.__index__() for number in at]
    if len(numbers) not in (2, 3) or not all(0 <= number < 2**32 for number in numbers):
        raise Error(f"{at!r} is no position; give (x, y) or (x, y, floor), counted from 0")
    x, y, floor = [*numbers, 0][:3]
    return x, y, floor


def tile_as_json(tile: Tile) -> str:
    fields = {"kind": tile} if isinstance(tile, str) else dict(tile)
    # NumPy's numbers and arrays are no JSON as they are.
    return json.dumps(fields, default=lambda value: value.tolist())


class Map(Shown):
    """One or more floors of cells. It can be changed and asked again; earlier answers keep the map as it was."""

    def __init__(self, native: _native.Map) -> None:
        self._map = native

    @classmethod
    def open(
        cls,
        path: Path,
        *,
        format: str | None = None,
        rules: Path | None = None,
        level: str | None = None,
        case: int | None = None,
        density: float | None = None,
        time_limit: float | None = None,
        memory_limit: int | None = None,
    ) -> Self:
        """Reads any file that the program reads. The keywords are its flags."""
        return cls(_native.Map.open(path, (format, rules, level, case, density), (time_limit, memory_limit, None)))

    @classmethod
    def from_text(
        cls, text: str, *, format: str = "grid", case: int | None = None, density: float | None = None
    ) -> Self:
        """Reads a plain grid, or text in another format, such as "scenario" or "xsb"."""
        return cls(_native.Map.from_text(text, (format, None, None, case, density)))

    @classmethod
    def from_array(
        cls, array: ArrayLike, legend: Mapping[Any, Tile], *, moves: int = 4, cell: float = 1, speed: float = 1
    ) -> Self:
        """The array is indexed [y, x] or [floor, y, x], and the legend says what each of its values is."""
        cells = np.asarray(array)
        if cells.ndim not in (2, 3):
            raise Error(f"an array for a map has 2 or 3 dimensions, and this has {cells.ndim}")
        floors, height, width = (1, *cells.shape)[-3:]
        values, indices = np.unique(cells, return_inverse=True)
        tiles = []
        for value in values.tolist():
            if value not in legend:
                raise Error(f"the array has the value {value!r}, and the legend does not")
            tiles.append(tile_as_json(legend[value]))
        packed = indices.astype("<u4").tobytes()
        return cls(_native.Map.from_cells((width, height, floors), packed, tiles, moves, cell, speed))

    @property
    def size(self) -> tuple[int, int, int]:
        """Its columns, rows and floors."""
        return self._map.size

    @property
    def notes(self) -> list[str]:
        """What the reader passed over."""
        return self._map.notes

    def copy(self) -> Self:
        return type(self)(self._map)

    def set(self, at: Spot, tile: Tile) -> None:
        """Puts a tile on a cell."""
        self._map = self._map.with_tile(position(at), tile_as_json(tile))

    def set_start(self, at: Spot) -> None:
        """Replaces the people with one walker, who holds nothing."""
        self._map = self._map.with_start(position(at))

    def set_exit(self, at: Spot) -> None:
        """Replaces the exits with this one cell."""
        self._map = self._map.with_exit(position(at))

    def set_count(self, count: Count) -> None:
        """With "moves", the steps that ice and conveyors force are free."""
        self._map = self._map.with_count(count)

    def close(self, what: str | Spot) -> None:
        """Takes a gate, exit, stair or cell out of use, by its label, GlobalId or position."""
        self._map = self._map.without_label(what) if isinstance(what, str) else self._map.without(position(what))

    def _shown(self) -> _native.Answer:
        return self._map.show()
