"""Writes many small levels with spent keys, for `check`."""

import random
from pathlib import Path

from workloads import rooms, toml

LEGEND = {"k": 'kind = "key", name = "small"', "D": 'kind = "door", needs = "small", spends = true'}


def level(rng: random.Random) -> str:
    """32 x 32 cells: rooms behind six locks, whose keys are all alike and are spent."""
    grid = [["k" if c.islower() else "D" if c.isupper() else c for c in row] + ["#"] for row in rooms(rng, 6, 4, 6, 2)]
    return toml([[*grid, ["#"] * 32]], LEGEND)


def write(folder: Path, count: int, seed: int) -> list[str]:
    """Returns the names of the files."""
    folder.mkdir(parents=True, exist_ok=True)
    names = [f"{index}.toml" for index in range(count)]
    for name in names:
        if not (folder / name).exists():
            (folder / name).write_text(level(random.Random(f"{name}/{seed}")), encoding="utf-8")
    return names
