//! The way out of one floor that has no doors: A* over cells, with the octile distance as its bound.

mod reached;

use std::f64::consts::SQRT_2;

use crate::algo::queue::Heap;
use crate::algo::sets::Ones;
use crate::base::{Budget, Limited, List};
use crate::map::{Cell, Census, ExactTime, FLOOR, Features, Map, Steps};
use crate::solve::keys;
use reached::Reached;

/// With no door, keys change nothing. A portal or a flight could be a short cut that the bound does not know.
const HANDLES: Features = keys::HANDLES
    .difference(Features::DOORS)
    .difference(Features::PORTALS)
    .difference(Features::FLOORS);

/// Whether this engine can answer for a map, with the goal of getting out.
pub(crate) fn can_take(census: &Census) -> bool {
    HANDLES.contains(census.features) && census.start_cells == 1
}

/// Where all steps are alike, a breadth-first flood is quicker than any heap.
pub(crate) fn beats_a_flood(census: &Census) -> bool {
    census
        .features
        .intersects(Features::DIAGONALS | Features::COSTLY_FLOOR)
}

/// A time as whole numbers of steps. Two walks of the same steps in another order then tie exactly, which lets the
/// search follow one of them and leave the rest.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Length {
    straight: i64,
    diagonal: i64,
}

impl Length {
    #[inline]
    fn steps(self) -> f64 {
        self.straight as f64 + self.diagonal as f64 * SQRT_2
    }

    #[inline]
    fn and(self, other: Self) -> Self {
        Self {
            straight: self.straight + other.straight,
            diagonal: self.diagonal + other.diagonal,
        }
    }
}

/// The least bound first, and among equals the cell nearest the end.
struct Open {
    rank: u128,
    length: Length,
}

impl Open {
    /// Times are never negative, so their bits sort as they do.
    #[inline]
    fn new(cell: Cell, length: Length, to_go: Length) -> Self {
        let bound = u128::from(length.and(to_go).steps().to_bits());
        let nearness = u128::from((to_go.steps() as f32).to_bits());
        Self {
            rank: bound << 64 | nearness << 32 | u128::from(cell.raw()),
            length,
        }
    }

    #[inline]
    fn bound(&self) -> f64 {
        f64::from_bits((self.rank >> 64) as u64)
    }

    #[inline]
    fn cell(&self) -> Cell {
        Cell::from_raw(self.rank as u32)
    }
}

impl PartialEq for Open {
    fn eq(&self, other: &Self) -> bool {
        self.rank == other.rank
    }
}

impl Eq for Open {}

impl PartialOrd for Open {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Open {
    #[inline]
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.rank.cmp(&other.rank)
    }
}

/// The rectangle that holds all the exits.
struct Target {
    least: [i64; 2],
    most: [i64; 2],
    has_diagonals: bool,
}

impl Target {
    fn of(map: &Map) -> Self {
        let mut target = Self {
            least: [i64::MAX; 2],
            most: [0; 2],
            has_diagonals: map.diagonals,
        };
        for cell in map.cells_where(|tile| tile.exit.is_some()) {
            for (axis, at) in coordinates(map, cell).into_iter().enumerate() {
                target.least[axis] = target.least[axis].min(at);
                target.most[axis] = target.most[axis].max(at);
            }
        }
        target
    }

    /// How far a coordinate lies outside the rectangle.
    #[inline]
    fn gap(&self, axis: usize, at: i64) -> i64 {
        (self.least[axis] - at).max(at - self.most[axis]).max(0)
    }

    #[inline]
    fn distance(&self, at: [i64; 2]) -> Length {
        let (across, down) = (self.gap(0, at[0]), self.gap(1, at[1]));
        let diagonal = if self.has_diagonals {
            across.min(down)
        } else {
            0
        };
        Length {
            straight: across + down - 2 * diagonal,
            diagonal,
        }
    }
}

/// As [`Map::pos`], but with one floor it takes one division and not three.
#[inline]
fn coordinates(map: &Map, cell: Cell) -> [i64; 2] {
    let index = cell.raw() - map.cell(0, 0, 0).raw();
    let stride = map.stride() as u32;
    [(index % stride).into(), (index / stride).into()]
}

/// In the order of [`Map::move_offsets`].
const SHIFTS: [[i64; 2]; 8] = [
    [0, -1],
    [1, 0],
    [0, 1],
    [-1, 0],
    [1, -1],
    [1, 1],
    [-1, 1],
    [-1, -1],
];

/// The cells of a fastest way out. `lower_bound` is kept up, for a search that is stopped.
pub(crate) fn fastest_path(
    map: &Map,
    start: Cell,
    lower_bound: &mut Steps,
    budget: &Budget,
) -> Limited<Option<Vec<Cell>>> {
    let target = Target::of(map);
    let offsets = map.move_offsets();
    let mut reached = Reached::nothing(map, budget)?;
    reached.improve(coordinates(map, start), 0.0, 0);
    let first = Open::new(
        start,
        Length::default(),
        target.distance(coordinates(map, start)),
    );
    let mut queue = Heap::new(budget);
    queue.push(first);
    let mut way_out = None;
    let mut best = f64::INFINITY;
    while let Some(open) = queue.pop()?
        && open.bound() < best
    {
        let cell = open.cell();
        let [x, y] = coordinates(map, cell);
        if open.length.steps() > reached.steps([x, y]) {
            continue;
        }
        *lower_bound = Steps(open.bound());
        if let Some(exit) = map.tile(cell).exit {
            let out = open.length.steps() + map.steps(ExactTime::seconds(exit.time_to_pass())).0;
            if out < best {
                best = out;
                way_out = Some(cell);
            }
            if map.tile(cell).ends_walks() {
                continue;
            }
        }
        for bit in Ones(map.moves_from(cell).into()) {
            let next = cell.shifted(offsets[bit]);
            let cost = if map.cells[next] == FLOOR {
                1
            } else {
                map.ground(next).cost().into()
            };
            let mut length = open.length;
            if bit < 4 {
                length.straight += cost;
            } else {
                length.diagonal += cost;
            }
            let at = [x + SHIFTS[bit][0], y + SHIFTS[bit][1]];
            if reached.improve(at, length.steps(), bit) {
                queue.push(Open::new(next, length, target.distance(at)));
            }
        }
    }

    let Some(mut cell) = way_out else {
        return Ok(None);
    };
    let mut path = List::collect([cell], budget)?;
    while cell != start {
        let came_by = reached.came_by(coordinates(map, cell));
        cell = cell.shifted(-offsets[came_by]);
        path.push(cell);
    }
    path.reverse();
    Ok(Some(path.into_vec()))
}
