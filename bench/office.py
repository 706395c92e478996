"""Draws an office of five floors as pictures, and writes its scenario with and without the doors marked."""

import struct
import zlib
from pathlib import Path
from random import Random

Rect = tuple[int, int, int, int]

# Sizes are in pixels of 5 cm.
MARGIN, WALL = 20, 3
ROOM_WIDTH, ROOM_DEPTH, CORRIDOR = 80, 100, 36
DOOR, EXIT = 18, 36
FLOORS, PEOPLE_A_ROOM = 5, 10
# Each wing has a row of rooms on both sides of its corridor. At these columns a corridor joins the wings.
WINGS, COLUMNS, LINKS = 2, 28, (0, 13, 27)
WING_DEPTH = 2 * ROOM_DEPTH + CORRIDOR + 3 * WALL


class Picture:
    def __init__(self, width: int, height: int) -> None:
        self.rows = [bytearray(b"\xff" * width) for _ in range(height)]

    def fill(self, rect: Rect, shade: int) -> None:
        x, y, width, height = rect
        for row in self.rows[y : y + height]:
            row[x : x + width] = bytes([shade]) * width

    def png(self) -> bytes:
        def chunk(kind: bytes, body: bytes) -> bytes:
            return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

        header = struct.pack(">IIBBBBB", len(self.rows[0]), len(self.rows), 8, 0, 0, 0, 0)
        pixels = zlib.compress(b"".join(b"\0" + row for row in self.rows))
        return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def area(rect: Rect, fields: str) -> str:
    return f"  {{ rect = {list(rect)}, {fields} }},\n"


def floor(rng: Random, number: int) -> tuple[Picture, str, str]:
    """The picture, the areas that every scenario has, and the gates."""
    lefts = [MARGIN + WALL]
    for column in range(COLUMNS):
        lefts.append(lefts[-1] + (CORRIDOR if column in LINKS else ROOM_WIDTH) + WALL)
    width, depth = lefts[-1] - MARGIN, WINGS * WING_DEPTH + WALL
    picture = Picture(width + 2 * MARGIN, depth + 2 * MARGIN)
    picture.fill((MARGIN, MARGIN, width, depth), 0)

    areas = gates = ""
    for wing in range(WINGS):
        top = MARGIN + WALL + wing * WING_DEPTH
        corridor = top + ROOM_DEPTH + WALL
        picture.fill((lefts[0], corridor, width - 2 * WALL, CORRIDOR), 255)
        sides = [(top, corridor - WALL), (corridor + CORRIDOR + WALL, corridor + CORRIDOR)]
        for column in sorted(set(range(COLUMNS)) - set(LINKS)):
            for room_top, wall_top in sides:
                room = (lefts[column], room_top, ROOM_WIDTH, ROOM_DEPTH)
                door = (lefts[column] + rng.randrange(4, ROOM_WIDTH - DOOR - 4), wall_top, DOOR, WALL)
                picture.fill(room, 255)
                picture.fill(door, 255)
                areas += area(room, f'kind = "person", count = {PEOPLE_A_ROOM}')
                gates += area(door, 'kind = "gate", width = 0.9')
        if number == 0:
            for x in (MARGIN, lefts[-1] - WALL):
                picture.fill((x, corridor, WALL, EXIT), 255)
                areas += area((x, corridor, WALL, EXIT), 'kind = "exit", width = 1.8')

    for column in LINKS:
        picture.fill((lefts[column], MARGIN + WALL, CORRIDOR, depth - 2 * WALL), 255)
    for column in (LINKS[0], LINKS[-1]):
        for y in (MARGIN + WALL, MARGIN + depth - WALL - CORRIDOR):
            areas += area((lefts[column], y, CORRIDOR, CORRIDOR), 'kind = "stairs", width = 1.5, transit = 12')
    return picture, areas, gates


def write(folder: Path, rng: Random) -> tuple[Path, Path]:
    """Returns the scenario that marks no door, and the one that marks them all and is not measured."""
    top = "moves = 8\ncell = 0.25\nspeed = 1.2\n"
    unmarked, marked = top, top + "measure = false\n"
    for number in range(FLOORS):
        picture, areas, gates = floor(rng, number)
        (folder / f"office-{number}.png").write_bytes(picture.png())
        head = f'\n[[floors]]\nimage = "office-{number}.png"\nscale = 0.05\nareas = [\n'
        unmarked += head + areas + "]\n"
        marked += head + areas + gates + "]\n"
    paths = folder / "office.toml", folder / "office-marked.toml"
    for path, scenario in zip(paths, (unmarked, marked), strict=True):
        path.write_text(scenario)
    return paths
