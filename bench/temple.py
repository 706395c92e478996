"""A dungeon of 100 by 100 cells with 8 keys, 4 switches, 3 rooms of blocks and a room of ice."""

from random import Random

from workloads import SIDES, Grid, toml

Room = tuple[int, int]

ACROSS = 9
PITCH = 11
KEYS = "abcdefgh"
SWITCHES = "1234"
PLATES = "pqr"
# The door that each key, switch or kind of plate opens.
DOORS = dict(zip(KEYS + SWITCHES + PLATES, KEYS.upper() + "5678" + PLATES.upper(), strict=True))


def legend(blocks: int) -> dict[str, str]:
    entries = {"$": 'kind = "block"', "~": 'kind = "ice"', "-": 'kind = "gate"'}
    for name in SWITCHES:
        entries[name] = f'kind = "switch", name = "s{name}"'
        entries[DOORS[name]] = f'kind = "door", needs = "s{name}"'
    for name in PLATES:
        entries[name] = f'kind = "plate", name = "{name}", walker = false'
        entries[DOORS[name]] = f'kind = "door", needs = {{ {name} = {blocks} }}'
    return entries


def grow_tree(rng: Random) -> list[tuple[Room, Room]]:
    """Joins every room to one that came before it, most often a recent one."""
    rooms = [(0, 0)]
    joins: list[tuple[Room, Room]] = []
    while len(rooms) < ACROSS * ACROSS:
        x, y = old = rng.choice(rooms[-4:] if rng.random() < 0.8 else rooms)
        right, down = rng.choice(SIDES)
        new = (x + right, y + down)
        if new not in rooms and 0 <= min(new) and max(new) < ACROSS:
            rooms.append(new)
            joins.append((old, new))
    return joins


def put(rng: Random, grid: Grid, room: Room, glyph: str, margin: int = 2) -> None:
    while True:
        x, y = (PITCH * at + rng.randint(margin, PITCH - margin) for at in room)
        if grid[y][x] in ".~":
            grid[y][x] = glyph
            return


def temple(rng: Random, blocks: int, *, has_sills: bool) -> str:
    """Each room of blocks has so many. A sill is a gate in each doorway of a room of blocks, which keeps them in."""
    side = ACROSS * PITCH + 1
    grid = [["." if x % PITCH and y % PITCH else "#" for x in range(side)] for y in range(side)]
    joins = grow_tree(rng)
    rooms = [(0, 0)] + [new for _, new in joins]
    way_out = [rooms[-1]]
    parents = {new: old for old, new in joins}
    while way_out[-1] in parents:
        way_out.append(parents[way_out[-1]])

    # Doors stand on the way to the exit as far as there is room, and each opener in a room before its door.
    openers = rng.sample(list(DOORS), len(DOORS))
    late = rooms[len(openers) + 2 :]
    late.sort(key=lambda room: (room not in way_out, rng.random()))
    locked = dict(zip(sorted(late[: len(openers)], key=rooms.index), openers, strict=True))
    homes: dict[Room, str] = {}
    for room, opener in locked.items():
        free = [other for other in rooms[1 : rooms.index(room)] if other not in homes]
        homes[rng.choice(free[-12:])] = opener

    rink = rng.choice([room for room in way_out[1:-1] if room not in homes] or rooms[1:2])
    for y in range(2, PITCH - 1):
        grid[PITCH * rink[1] + y][PITCH * rink[0] + 2 : PITCH * rink[0] + PITCH - 1] = "~" * (PITCH - 3)
    for _ in range(6):
        put(rng, grid, rink, "#", 3)
    for room, opener in homes.items():
        for glyph in (opener + "$") * blocks if opener in PLATES else opener:
            put(rng, grid, room, glyph, 3)
    for old, new in joins:
        along = rng.randint(2, PITCH - 2)
        x, y = (PITCH * max(a, b) + (along if a == b else 0) for a, b in zip(old, new, strict=True))
        has_blocks = any(homes.get(room, "-") in PLATES for room in (old, new))
        grid[y][x] = DOORS[locked[new]] if new in locked else "-" if has_blocks and has_sills else "."
    put(rng, grid, rooms[0], "@")
    put(rng, grid, rooms[-1], "^")
    return toml([grid], legend(blocks))
