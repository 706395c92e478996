//! What each kind of cell does, written out again from the manual.
//!
//! Nothing here asks the map's own questions about a kind, so that a wrong answer there cannot pass as right.

#![deny(clippy::wildcard_enum_match_arm)]

use std::f64::consts::SQRT_2;

use crate::map::{Cell, Direction, Door, KeyId, Kind, Map, Place, Plate, Pos, Switch, TileData};

pub(super) struct Rules<'a> {
    pub is_wall: bool,
    /// A diagonal step may pass its corner.
    pub is_open_ground: bool,
    pub cost: u32,
    pub only_heading: Option<Direction>,
    /// The keys that it gives, once: to who enters it or, if it is wall, a cell beside it.
    pub gives: &'a [KeyId],
    /// The goals `keys` and `all` ask for it.
    pub is_key: bool,
    /// The condition of a door or an exit.
    pub lock: Option<&'a Door>,
    /// The next step is forced: towards this direction, or else straight on.
    pub forces: Option<Option<Direction>>,
    pub is_pit: bool,
    pub is_hazard: bool,
    /// Who has any of these names is not forced, and walks over a pit or a hazard.
    pub unless: &'a [KeyId],
    pub switch: Option<Switch>,
    pub plate: Option<Plate>,
    pub crumbles: bool,
    /// A block may enter it, once it has nothing to give and nothing keeps it shut.
    pub takes_blocks: bool,
    pub jumps_to: Option<Cell>,
    pub place: Option<Place>,
}

/// A cell that can be walked on and does nothing.
const PLAIN: Rules<'static> = Rules {
    is_wall: false,
    is_open_ground: false,
    cost: 1,
    only_heading: None,
    gives: &[],
    is_key: false,
    lock: None,
    forces: None,
    is_pit: false,
    is_hazard: false,
    unless: &[],
    switch: None,
    plate: None,
    crumbles: false,
    takes_blocks: false,
    jumps_to: None,
    place: None,
};

#[inline]
fn of_kind(kind: &Kind) -> Rules<'_> {
    match kind {
        Kind::Wall => Rules {
            is_wall: true,
            ..PLAIN
        },
        Kind::Floor { cost } => Rules {
            is_open_ground: true,
            cost: *cost,
            takes_blocks: true,
            ..PLAIN
        },
        Kind::Person(_) | Kind::Block(_) => Rules {
            is_open_ground: true,
            takes_blocks: true,
            ..PLAIN
        },
        Kind::Key(key) => Rules {
            is_open_ground: true,
            gives: std::slice::from_ref(key),
            is_key: true,
            takes_blocks: true,
            ..PLAIN
        },
        Kind::Button(button) => Rules {
            is_wall: button.in_wall,
            gives: &button.gives,
            takes_blocks: !button.in_wall,
            ..PLAIN
        },
        Kind::Door(door) => Rules {
            lock: Some(door),
            takes_blocks: true,
            ..PLAIN
        },
        Kind::Oneway(dir) => Rules {
            only_heading: Some(*dir),
            ..PLAIN
        },
        Kind::Portal(target) => Rules {
            jumps_to: Some(*target),
            ..PLAIN
        },
        Kind::Stairs(stairs) => Rules {
            place: Some(Place::Landing(*stairs)),
            ..PLAIN
        },
        Kind::Gate(gate) => Rules {
            place: Some(Place::Gate(*gate)),
            ..PLAIN
        },
        Kind::Exit(exit) => Rules {
            place: Some(Place::Exit(*exit)),
            ..PLAIN
        },
        Kind::Ice(unless) => Rules {
            forces: Some(None),
            unless,
            takes_blocks: true,
            ..PLAIN
        },
        Kind::Conveyor(dir, unless) => Rules {
            forces: Some(Some(*dir)),
            unless,
            takes_blocks: true,
            ..PLAIN
        },
        Kind::Pit(unless) => Rules {
            is_pit: true,
            unless,
            takes_blocks: true,
            ..PLAIN
        },
        Kind::Hazard(unless) => Rules {
            is_wall: unless.is_empty(),
            is_hazard: true,
            unless,
            ..PLAIN
        },
        Kind::Switch(switch) => Rules {
            switch: Some(*switch),
            ..PLAIN
        },
        Kind::Plate(plate) => Rules {
            plate: Some(*plate),
            takes_blocks: true,
            ..PLAIN
        },
        Kind::Crumble => Rules {
            crumbles: true,
            ..PLAIN
        },
    }
}

#[inline]
pub(super) fn of_tile(tile: &TileData) -> Rules<'_> {
    let mut rules = of_kind(tile.beneath.as_ref().unwrap_or(&tile.kind));
    if let Some(lock) = &tile.exit_lock {
        rules.lock = Some(lock);
    }
    rules.is_open_ground &= tile.exit.is_none() && !tile.sides.is_given;
    rules.takes_blocks &= tile.exit.is_none();
    rules
}

#[inline]
pub(super) fn at(map: &Map, cell: Cell) -> Rules<'_> {
    of_tile(map.tile(cell))
}

/// Right, down and up, from one cell to another.
type Offset = [i32; 3];

const SIDES_AND_FLIGHTS: [Offset; 6] = [
    [0, -1, 0],
    [1, 0, 0],
    [0, 1, 0],
    [-1, 0, 0],
    [0, 0, 1],
    [0, 0, -1],
];
const CORNERS: [Offset; 4] = [[1, 1, 0], [1, -1, 0], [-1, 1, 0], [-1, -1, 0]];

fn shifted(map: &Map, from: Pos, [right, down, up]: Offset) -> Option<Cell> {
    map.cell_at(Pos {
        x: from.x.checked_add_signed(right)?,
        y: from.y.checked_add_signed(down)?,
        floor: from.floor.checked_add_signed(up)?,
    })
}

/// The cell next to another, if that is on the map.
pub(super) fn towards(map: &Map, cell: Cell, heading: Direction) -> Option<Cell> {
    let offset = match heading {
        Direction::North => [0, -1, 0],
        Direction::East => [1, 0, 0],
        Direction::South => [0, 1, 0],
        Direction::West => [-1, 0, 0],
    };
    shifted(map, map.pos(cell), offset)
}

/// The direction of a straight step on one floor.
pub(super) fn heading(map: &Map, from: Cell, to: Cell) -> Option<Direction> {
    Direction::ALL
        .into_iter()
        .find(|&heading| towards(map, from, heading) == Some(to))
}

fn opposite(side: Direction) -> Direction {
    match side {
        Direction::North => Direction::South,
        Direction::East => Direction::West,
        Direction::South => Direction::North,
        Direction::West => Direction::East,
    }
}

/// The cells that a step from a cell might go to, or come from.
pub(super) fn around(map: &Map, cell: Cell) -> impl Iterator<Item = Cell> {
    let from = map.pos(cell);
    let corners: &[Offset] = if map.diagonals { &CORNERS } else { &[] };
    SIDES_AND_FLIGHTS
        .iter()
        .chain(corners)
        .filter_map(move |&offset| shifted(map, from, offset))
        .chain(map.flights.get(&cell).map(|end| end.other))
}

/// The cell of a landing that a flight leads down to from this one: on the floor below, or where a model has it.
pub(super) fn foot_of_flight(map: &Map, head: Cell) -> Option<Cell> {
    let Some(Place::Landing(upper)) = at(map, head).place else {
        return None;
    };
    let foot = if upper.is_listed {
        map.flights.get(&head)?.other
    } else {
        shifted(map, map.pos(head), [0, 0, -1])?
    };
    let Some(Place::Landing(lower)) = at(map, foot).place else {
        return None;
    };
    (upper.leads_down && lower.is_listed == upper.is_listed).then_some(foot)
}

pub(super) const INTO_A_HAZARD: &str = "that is a hazard";

/// Whether a fence or a thin wall stands between a cell and the one beside it.
pub(super) fn is_fenced_off(map: &Map, from: Cell, to: Cell, heading: Direction) -> bool {
    !map.tile(from).sides.lets_out(heading)
        || !map.tile(to).sides.lets_in(opposite(heading))
        || map.has_thin_wall(from, heading)
}

/// The seconds that a step takes, doors aside, or why it is not allowed.
pub(super) fn step_time(map: &Map, from: Cell, to: Cell) -> Result<f64, &'static str> {
    const NO_STEP: &str = "no step joins those cells";
    let start = map.pos(from);
    let end = map.pos(to);
    let left = at(map, from);
    let entered = at(map, to);
    if entered.is_wall && entered.is_hazard {
        return Err(INTO_A_HAZARD);
    }
    if left.is_wall || entered.is_wall {
        return Err("that is a wall");
    }
    let right = end.x as i32 - start.x as i32;
    let down = end.y as i32 - start.y as i32;
    if let (Some(Place::Landing(here)), Some(Place::Landing(there))) = (left.place, entered.place) {
        if foot_of_flight(map, from) == Some(to) {
            return Ok(here.transit.into());
        }
        if foot_of_flight(map, to) == Some(from) {
            return Ok(there.transit_up.into());
        }
    }
    if start.floor != end.floor {
        return Err(NO_STEP);
    }
    let heading = match [right, down] {
        [0, -1] => Some(Direction::North),
        [1, 0] => Some(Direction::East),
        [0, 1] => Some(Direction::South),
        [-1, 0] => Some(Direction::West),
        [-1 | 1, -1 | 1] if map.diagonals => None,
        _ => return Err(NO_STEP),
    };
    if [left.only_heading, entered.only_heading]
        .iter()
        .any(|only| only.is_some() && *only != heading)
    {
        return Err("that goes against a one-way cell");
    }
    if meets_thin_wall(map, from, to, [right, down]) {
        return Err("that goes through a thin wall");
    }
    let [sides_left, sides_entered] = [from, to].map(|cell| map.tile(cell).sides);
    let mut length = f64::from(entered.cost);
    if let Some(heading) = heading {
        if !sides_left.lets_out(heading) || !sides_entered.lets_in(opposite(heading)) {
            return Err("that crosses a side that is shut");
        }
    } else {
        if sides_left.is_given
            || sides_entered.is_given
            || left.forces.is_some()
            || entered.forces.is_some()
        {
            return Err("no diagonal step enters or leaves ice, a conveyor or a cell with sides");
        }
        let is_open = |cell: Cell| at(map, cell).is_open_ground;
        let beside = [[right, 0, 0], [0, down, 0]].map(|offset| shifted(map, start, offset));
        if !beside.into_iter().all(|cell| cell.is_some_and(is_open)) {
            return Err("that cuts a corner");
        }
        length *= SQRT_2;
    }
    Ok(length * map.cell_size / map.speed)
}

/// A diagonal step meets any thin wall that ends at its corner.
fn meets_thin_wall(map: &Map, from: Cell, to: Cell, [right, down]: [i32; 2]) -> bool {
    let headings = [
        (down < 0, Direction::North, Direction::South),
        (right > 0, Direction::East, Direction::West),
        (down > 0, Direction::South, Direction::North),
        (right < 0, Direction::West, Direction::East),
    ];
    headings.into_iter().any(|(goes, ahead, behind)| {
        goes && (map.has_thin_wall(from, ahead) || map.has_thin_wall(to, behind))
    })
}
