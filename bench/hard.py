"""Inputs that take far more than a second or 50 MB, to show that the limits hold."""

import json
from collections.abc import Callable
from random import Random

import cliffs
import workloads
from workloads import text, toml

LEVEL_RULES = """rules = [
  { entity = "Player", kind = "person" },
  { entity = "Exit", kind = "exit" },
  { tile = "Wall", kind = "wall" },
]
"""


def office(rooms_across: int, corridors: int) -> str:
    """One floor of rooms that each have a gate, on corridors that meet at the left."""
    wall = "#...#" + "######" * rooms_across
    room = "#...#" + ".....#" * rooms_across
    people = "#...#" + "..@..#" * rooms_across
    gates = "#...#" + "##-###" * rooms_across
    corridor = "^" + "." * (len(wall) - 2) + "#"
    rows = ["#" * len(wall)]
    for _ in range(corridors):
        rows += [room, people, room, gates, corridor, corridor, gates, room, people, room, wall]
    legend = {
        "-": 'kind = "gate", width = 0.9',
        "^": 'kind = "exit", rate = 2.0',
        "@": 'kind = "person", count = 4',
    }
    return toml([[list(row) for row in rows]], legend)


def shut_doors(side: int) -> str:
    """Rows of doors that all need a key, of which a whole row lies behind a wall."""
    rows = ["@" + "." * (side - 1)]
    for _ in range(side // 2):
        rows += ["." + "#A" * (side // 2 - 1) + "#", "." * side]
    rows += ["A" * side, "." * (side - 1) + "^", "#" * side, "a" * side]
    return "\n".join(rows) + "\n"


def filled(glyph: str, side: int) -> str:
    """A square of one glyph, with a start, a key and an exit."""
    return "@a" + glyph * (side - 2) + "\n" + (glyph * side + "\n") * (side - 2) + glyph * (side - 1) + "^\n"


def hard_mazes(rng: Random, cases: int) -> str:
    """HDU 1429 cases whose ten keys lie in the open, and must all be fetched."""
    mazes = []
    for _ in range(cases):
        grid = [["."] * 20 for _ in range(18)]
        workloads.scatter(rng, grid, "@abcdefghij")
        grid += [list("." + "*" * 19), list(".ABCDEFGHIJ^" + "*" * 8)]
        mazes.append("20 20 1000\n" + text(grid))
    return "".join(mazes)


def huge_layers() -> str:
    """A small LDtk level with eight empty layers that each declare 15,000 × 15,000 tiles."""
    size = {"__cWid": 4, "__cHei": 4, "__gridSize": 16}
    things = [{"__identifier": "Player", "px": [0, 0]}, {"__identifier": "Exit", "px": [32, 0]}]
    entities = {"__identifier": "Things", "__type": "Entities", **size, "entityInstances": things}
    tiles = {"__identifier": "Tiles", "__type": "Tiles", **size, "__cWid": 15_000, "__cHei": 15_000}
    level = {"identifier": "Level", "pxWid": 64, "pxHei": 64, "layerInstances": [entities] + [tiles] * 8}
    return json.dumps({"levels": [level]})


def huge_empty() -> str:
    """A Tiled map of one row of 250 million cells, with nothing but a start and an exit."""
    objects = '<object id="1" type="Player" x="8" y="8"/><object id="2" type="Exit" x="40" y="8"/>'
    size = 'width="250000000" height="1" tilewidth="16" tileheight="16"'
    return f'<map orientation="orthogonal" {size}><objectgroup name="Things">{objects}</objectgroup></map>'


INPUTS: dict[str, Callable[[Random], str]] = {
    "team-8-500.toml": lambda rng: cliffs.team(rng, 8, 500),
    "many-shut-doors.txt": lambda _: shut_doors(1000),
    "hard-mazes.in": lambda rng: hard_mazes(rng, 4000),
    "all-exits.txt": lambda _: filled("^", 2000),
    "all-doors.txt": lambda _: filled("A", 2000),
    "huge-layers.ldtk": lambda _: huge_layers(),
    "huge-empty.tmx": lambda _: huge_empty(),
    "level.rules.toml": lambda _: LEVEL_RULES,
}
