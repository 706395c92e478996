"""Writes many small levels with spent keys, for `check`."""

import json
import random
from pathlib import Path

from workloads import rooms, toml

LEGEND = {"k": 'kind = "key", name = "small"', "D": 'kind = "door", needs = "small", spends = true'}


def level(rng: random.Random) -> str:
    """32 x 32 cells: rooms behind six locks, whose keys are all alike and are spent."""
    grid = [["k" if c.islower() else "D" if c.isupper() else c for c in row] + ["#"] for row in rooms(rng, 6, 4, 6, 2)]
    return toml([[*grid, ["#"] * 32]], LEGEND)


def project(folder: Path, count: int, seed: int) -> Path:
    """An LDtk project of so many levels, and an `exeunt.toml` with an entry and an accepted finding for each."""
    entities = {"@": "Player", "^": "Exit"}
    all_levels = []
    for index in range(count):
        grid = rooms(random.Random(f"{index}/{seed}"), 6, 2, 1, 1)
        size = {"__cWid": len(grid[0]), "__cHei": len(grid), "__gridSize": 16}
        things = [
            {"__identifier": entities[glyph], "iid": f"{index}-{glyph}", "px": [16 * x, 16 * y]}
            for y, row in enumerate(grid)
            for x, glyph in enumerate(row)
            if glyph in entities
        ]
        walls = [int(glyph == "#") for row in grid for glyph in row]
        layers = [
            {"__identifier": "Things", "__type": "Entities", **size, "entityInstances": things},
            {"__identifier": "Walls", "__type": "IntGrid", **size, "intGridCsv": walls},
        ]
        pixels = {"pxWid": 16 * len(grid[0]), "pxHei": 16 * len(grid)}
        all_levels.append({"identifier": f"L{index}", **pixels, "layerInstances": layers})
    names = [f'"L{index}"' for index in range(count)]
    files = {
        "game.ldtk": json.dumps({"jsonVersion": "1.5.3", "levels": all_levels}),
        "rules.toml": """rules = [{ entity = "Player", kind = "person" }, { entity = "Exit", kind = "exit" },
            { value = 1, kind = "wall" }]""",
        "exeunt.toml": 'rules = "rules.toml"\n'
        + "".join(f'[[levels]]\nfiles = "game.ldtk"\nlevel = {name}\nbefore = 1\n' for name in names)
        + "".join(f'[[accept]]\nrule = "late"\nlevel = {name}\nreason = "known"\n' for name in names),
    }
    (folder / "listed").mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / "listed" / name).write_text(text, encoding="utf-8")
    (folder / "game.ldtk").write_text(files["game.ldtk"], encoding="utf-8")
    return folder


def write(folder: Path, count: int, seed: int) -> list[str]:
    """Returns the names of the files."""
    folder.mkdir(parents=True, exist_ok=True)
    names = [f"{index}.toml" for index in range(count)]
    for name in names:
        if not (folder / name).exists():
            (folder / name).write_text(level(random.Random(f"{name}/{seed}")), encoding="utf-8")
    return names
