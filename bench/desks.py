"""Draws an open office: one room with rows of desks, and an exit at two opposite corners."""

from pathlib import Path

from picture import Picture, area

# Sizes are in pixels of 5 cm.
WALL, MARGIN, EXIT = 4, 30, 30
DESK, PITCH = (36, 20), (60, 44)


def write(folder: Path, columns: int, rows: int) -> Path:
    width, depth = (2 * MARGIN + (count - 1) * PITCH[axis] + DESK[axis] for axis, count in enumerate((columns, rows)))
    picture = Picture(width + 2 * WALL, depth + 2 * WALL)
    picture.fill((0, 0, width + 2 * WALL, depth + 2 * WALL), 0)
    picture.fill((WALL, WALL, width, depth), 255)
    for column in range(columns):
        for row in range(rows):
            picture.fill((WALL + MARGIN + column * PITCH[0], WALL + MARGIN + row * PITCH[1], *DESK), 0)
    areas = area((WALL, WALL, width, depth), 'kind = "person", density = 0.3')
    for x, y in ((WALL, 0), (WALL + width - EXIT, WALL + depth)):
        areas += area((x, y, EXIT, WALL), 'kind = "exit"')

    name = f"desks-{columns * rows}"
    (folder / f"{name}.png").write_bytes(picture.png())
    path = folder / f"{name}.toml"
    head = f'moves = 8\ncell = 0.25\nspeed = 1.2\n\n[[floors]]\nimage = "{name}.png"\nscale = 0.05\n'
    path.write_text(f"{head}areas = [\n{areas}]\n")
    return path
