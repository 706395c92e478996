"""Draws an office of five floors as pictures, and writes its scenario with and without the doors marked."""

from dataclasses import dataclass
from pathlib import Path
from random import Random

from picture import Picture, area

# Sizes are in pixels of 5 cm.
MARGIN, WALL = 20, 3
ROOM_WIDTH, ROOM_DEPTH, CORRIDOR = 80, 100, 36
DOOR, EXIT = 18, 36
PEOPLE_A_ROOM = 10
# At these columns a corridor joins the wings.
COLUMNS, LINKS = 28, (0, 13, 27)
WING_DEPTH = 2 * ROOM_DEPTH + CORRIDOR + 3 * WALL


@dataclass(frozen=True)
class Size:
    floors: int = 5
    # Each has a row of rooms on both sides of its corridor, and an exit at each end.
    wings: int = 2
    # So many of the rooms along the outer walls have an exit of their own.
    room_exits: int = 0


def floor(rng: Random, number: int, size: Size) -> tuple[Picture, str, str]:
    """The picture, the areas that every scenario has, and the gates."""
    lefts = [MARGIN + WALL]
    for column in range(COLUMNS):
        lefts.append(lefts[-1] + (CORRIDOR if column in LINKS else ROOM_WIDTH) + WALL)
    width, depth = lefts[-1] - MARGIN, size.wings * WING_DEPTH + WALL
    picture = Picture(width + 2 * MARGIN, depth + 2 * MARGIN)
    picture.fill((MARGIN, MARGIN, width, depth), 0)

    areas = gates = ""
    for wing in range(size.wings):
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

    outer_rooms = [(column, y) for column in range(COLUMNS) if column not in LINKS for y in (0, depth - WALL)]
    for column, y in outer_rooms[: size.room_exits if number == 0 else 0]:
        areas += area((lefts[column] + DOOR, MARGIN + y, DOOR, WALL), 'kind = "exit", width = 0.9')
    for column in LINKS:
        picture.fill((lefts[column], MARGIN + WALL, CORRIDOR, depth - 2 * WALL), 255)
    for column in (LINKS[0], LINKS[-1]):
        for y in (MARGIN + WALL, MARGIN + depth - WALL - CORRIDOR):
            areas += area((lefts[column], y, CORRIDOR, CORRIDOR), 'kind = "stairs", width = 1.5, transit = 12')
    return picture, areas, gates


def write(folder: Path, rng: Random, size: Size) -> tuple[Path, Path]:
    """Returns the scenario that marks no door, and the one that marks them all and is not measured."""
    top = "moves = 8\ncell = 0.25\nspeed = 1.2\n"
    unmarked, marked = top, top + "measure = false\n"
    for number in range(size.floors):
        picture, areas, gates = floor(rng, number, size)
        (folder / f"office-{number}.png").write_bytes(picture.png())
        head = f'\n[[floors]]\nimage = "office-{number}.png"\nscale = 0.05\nareas = [\n'
        unmarked += head + areas + "]\n"
        marked += head + areas + gates + "]\n"
    paths = folder / "office.toml", folder / "office-marked.toml"
    for path, scenario in zip(paths, (unmarked, marked), strict=True):
        path.write_text(scenario)
    return paths
