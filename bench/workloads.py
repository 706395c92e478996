#!/usr/bin/env python3
"""Write the benchmark workloads: `workloads.py OUT_DIR [NAME...] [--seed N]`.

Each family is a function of a seeded generator, so a seed names one exact file.
"""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path
from random import Random

Grid = list[list[str]]
Room = tuple[int, int]

SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))
KEYS = "abcdefghijklmnopqrstuvwxyz" + "".join(map(chr, range(0x430, 0x450))) + "αβγδεζηθικλμνξοπρστυφχψω"


def text(grid: Grid) -> str:
    return "".join("".join(row) + "\n" for row in grid)


def toml(floors: list[Grid], legend: dict[str, str], top: str = "") -> str:
    entries = "".join(f'"{glyph}" = {{ {fields} }}\n' for glyph, fields in legend.items())
    grids = "".join(f"\n[[floors]]\ngrid = '''\n{text(grid)}'''\n" for grid in floors)
    return f"{top}[legend]\n{entries}{grids}"


def key_legend(count: int) -> dict[str, str]:
    legend = {}
    for key in KEYS[26:count]:
        legend[key] = f'kind = "key", name = "{key}"'
        legend[key.upper()] = f'kind = "door", needs = "{key}"'
    return legend


def scatter(rng: Random, grid: Grid, glyphs: Iterable[str]) -> None:
    for glyph in glyphs:
        while True:
            x, y = rng.randrange(len(grid[0])), rng.randrange(len(grid))
            if grid[y][x] == ".":
                grid[y][x] = glyph
                break


def rooms(rng: Random, side: int, size: int, locks: int, spread: int) -> Grid:
    """A side x side lattice of rooms, grown zone by zone; a zone's key lies in one of the `spread` before it."""
    pitch = size + 1
    grid = [["." if x % pitch and y % pitch else "#" for x in range(side * pitch + 1)] for y in range(side * pitch + 1)]

    def around(room: Room) -> list[Room]:
        near = ((room[0] + dx, room[1] + dy) for dx, dy in SIDES)
        return [r for r in near if 0 <= r[0] < side and 0 <= r[1] < side]

    def join(a: Room, b: Room, glyph: str) -> None:
        offset = rng.randrange(1, pitch)
        x = max(a[0], b[0]) * pitch + (offset if a[0] == b[0] else 0)
        y = max(a[1], b[1]) * pitch + (offset if a[1] == b[1] else 0)
        grid[y][x] = glyph
        joined.add(frozenset((a, b)))

    def put(choices: list[Room], glyph: str) -> None:
        while True:
            room = rng.choice(choices)
            x, y = (c * pitch + rng.randrange(1, pitch) for c in room)
            if grid[y][x] == ".":
                grid[y][x] = glyph
                return

    order = [(side // 2, side // 2)]
    zone, current = {order[0]: 0}, 0
    joined: set[frozenset[Room]] = set()
    per_zone = side * side // (locks + 1)
    put(order, "@")
    while len(order) < side * side:
        locked = current < locks and len(order) >= per_zone * (current + 1)
        parent = rng.choice(order[-per_zone:])
        if all(r in zone for r in around(parent)):
            parent = rng.choice([r for r in reversed(order) if any(n not in zone for n in around(r))][:per_zone])
        child = rng.choice([r for r in around(parent) if r not in zone])
        if locked:
            put([r for r in order if zone[r] > current - spread], KEYS[current])
            current += 1
        join(parent, child, KEYS[current - 1].upper() if locked else ".")
        zone[child] = current if locked else zone[parent]
        order.append(child)
    for a in order:
        for b in around(a):
            if a < b and frozenset((a, b)) not in joined and rng.random() < 0.2:
                join(a, b, "." if zone[a] == zone[b] else KEYS[max(zone[a], zone[b]) - 1].upper())
    put([r for r in order if zone[r] == locks], "^")
    return grid


def open_floor(rng: Random, side: int, blocks: int) -> Grid:
    """A walled square with `blocks` pillars on a lattice, which never cut it apart."""
    grid = [["#"] * side] + [["#"] + ["."] * (side - 2) + ["#"] for _ in range(side - 2)] + [["#"] * side]
    for _ in range(blocks):
        x, y = (8 * rng.randrange(1, side // 8 - 1) for _ in range(2))
        width, height = rng.randint(1, 7), rng.randint(1, 7)
        for row in grid[y : y + height]:
            row[x : x + width] = "#" * width
    return grid


def hall(rng: Random, keys: int) -> str:
    grid = open_floor(rng, 96, 60)
    scatter(rng, grid, "@" + KEYS[:keys])
    return toml([grid], key_legend(keys))


def venue(rng: Random, side: int, people: int, exits: int) -> str:
    """One floor whose exits are stairs that hold a few people at once."""
    grid = open_floor(rng, side, side * side // 200)
    glyphs = [chr(0x100 + i) for i in range(exits)]
    scatter(rng, grid, glyphs + ["@"] * people)
    most = max(3, people // (exits * 40))
    legend = {
        g: f'kind = "exit", capacity = {rng.randint(1, most)}, transit = {rng.randint(2, 10)}, wait = 1' for g in glyphs
    }
    return toml([grid], legend)


def tower(rng: Random, storeys: int, per_storey: int) -> str:
    """Offices along a corridor, each behind a gate; three stairs, two exits on the ground floor."""
    floors = []
    for storey in range(storeys):
        grid = [["#"] * 81 for _ in range(25)]
        for y in range(1, 24):
            for x in range(1, 80):
                if 11 <= y <= 13 or (x % 10 and y not in (10, 14)):
                    grid[y][x] = "."
        for room in range(8):
            for y in (10, 14):
                x = room * 10 + rng.randint(1, 8)
                grid[y][x] = grid[y][x + 1] = "-"
        grid[12][2], grid[12][40], grid[12][78] = "<", "=", ">"
        if storey == 0:
            grid[12][0] = grid[12][80] = "^"
        scatter(rng, grid, "@" * rng.randint(per_storey // 2, per_storey * 3 // 2))
        floors.append(grid)
    legend = {"-": 'kind = "gate", rate = 0.8', "^": 'kind = "exit", rate = 2.2'}
    for glyph, rate in zip("<=>", (0.9, 1.4, 1.1), strict=True):
        legend[glyph] = f'kind = "stairs", transit = 12, rate = {rate}'
    return toml(floors, legend)


def hdu1429(rng: Random, cases: int) -> str:
    """Cases of the largest size, each with ten keys lying about and an exit behind doors."""
    out = []
    for _ in range(cases):
        grid = [["*" if rng.random() < 0.15 else "." for _ in range(20)] for _ in range(20)]
        grid[19][19] = "^"
        for (x, y), door in zip(
            ((18, 19), (19, 18), (18, 18), (17, 19), (19, 17)), rng.sample("ABCDEFGHIJ", 5), strict=True
        ):
            grid[y][x] = door
        scatter(rng, grid, "@abcdefghijABCDEFGHIJ")
        out.append(f"20 20 {rng.randint(30, 150)}\n{text(grid)}")
    return "\n".join(out)


def swea2383(rng: Random, cases: int) -> str:
    out = [f"{cases}\n"]
    for _ in range(cases):
        grid = [["."] * 10 for _ in range(10)]
        scatter(rng, grid, ["1"] * 10 + [str(rng.randint(2, 10)) for _ in range(2)])
        out.append("10\n" + "".join(" ".join(row).replace(".", "0") + "\n" for row in grid))
    return "".join(out)


WORKLOADS: dict[str, Callable[[Random], str]] = {
    "hdu1429-batch.txt": lambda rng: hdu1429(rng, 2000),
    "swea2383-batch.txt": lambda rng: swea2383(rng, 20000),
    "world-1k.txt": lambda rng: text(rooms(rng, 32, 31, 10, 2)),
    "world-4k.txt": lambda rng: text(rooms(rng, 64, 63, 10, 2)),
    "dungeon-26.txt": lambda rng: text(rooms(rng, 14, 5, 26, 4)),
    "dungeon-40.toml": lambda rng: toml([rooms(rng, 18, 5, 40, 4)], key_legend(40)),
    "dungeon-64.toml": lambda rng: toml([rooms(rng, 22, 5, 64, 4)], key_legend(64)),
    "hall-26.toml": lambda rng: hall(rng, 26),
    "hall-60.toml": lambda rng: hall(rng, 60),
    "venue-10k.toml": lambda rng: venue(rng, 256, 10_000, 8),
    "venue-100k.toml": lambda rng: venue(rng, 640, 100_000, 16),
    "venue-1m.toml": lambda rng: venue(rng, 2048, 1_000_000, 16),
    "tower-10.toml": lambda rng: tower(rng, 10, 150),
    "tower-50.toml": lambda rng: tower(rng, 50, 200),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(WORKLOADS))
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    for name in args.names or WORKLOADS:
        (args.out / name).write_text(WORKLOADS[name](Random(f"{name}/{args.seed}")), encoding="utf-8")


if __name__ == "__main__":
    main()
