//! The way out of one floor that has no doors: A* over cells, with the octile distance as its bound.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::SQRT_2;

use index_vec::{IndexVec, index_vec};

use crate::budget::{BATCH, Budget, Limited};
use crate::map::{Cell, Census, ExactTime, FLOOR, Features, Map, Pos, Steps};
use crate::walk::sets::Ones;

/// With no door, keys change nothing. A portal or a flight could be a short cut that the bound does not know.
const HANDLES: Features = super::HANDLES
    .difference(Features::DOORS)
    .difference(Features::PORTALS)
    .difference(Features::FLOORS);

/// A time and the move that came to it. Only the pages that the search touches are ever in use.
const BYTES_A_CELL: usize = 9;
const WORK_A_CELL: usize = 16;

/// Where all steps are alike, a breadth-first flood is quicker than any heap.
pub(crate) fn suits(census: &Census) -> bool {
    let is_uneven = census
        .features
        .intersects(Features::DIAGONALS | Features::COSTLY_FLOOR);
    is_uneven && HANDLES.contains(census.features) && census.start_cells == 1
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
    rank: Reverse<u128>,
    length: Length,
}

impl Open {
    /// Times are never negative, so their bits sort as they do.
    #[inline]
    fn new(cell: Cell, length: Length, to_go: Length) -> Self {
        let bound = u128::from(length.and(to_go).steps().to_bits());
        let nearness = u128::from((to_go.steps() as f32).to_bits());
        Self {
            rank: Reverse(bound << 64 | nearness << 32 | u128::from(cell.raw())),
            length,
        }
    }

    #[inline]
    fn bound(&self) -> f64 {
        f64::from_bits((self.rank.0 >> 64) as u64)
    }

    #[inline]
    fn cell(&self) -> Cell {
        Cell::from_raw(self.rank.0 as u32)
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
            for (axis, at) in coordinates(map.pos(cell)).into_iter().enumerate() {
                target.least[axis] = target.least[axis].min(at);
                target.most[axis] = target.most[axis].max(at);
            }
        }
        target
    }

    #[inline]
    fn distance(&self, at: [i64; 2]) -> Length {
        let [across, down] = [0, 1].map(|axis| {
            (self.least[axis] - at[axis])
                .max(at[axis] - self.most[axis])
                .max(0)
        });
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

fn coordinates(at: Pos) -> [i64; 2] {
    [at.x.into(), at.y.into()]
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
pub(super) fn fastest_path(
    map: &Map,
    start: Cell,
    lower_bound: &mut Steps,
    budget: &Budget,
) -> Limited<Option<Vec<Cell>>> {
    let _tables = budget.hold(BYTES_A_CELL * map.cells.len())?;
    let mut memory = budget.hold_nothing();
    let target = Target::of(map);
    let offsets = map.move_offsets();
    // A time of 0 stands for none, so that the table comes from the system untouched.
    let mut times: IndexVec<Cell, f64> = index_vec![0.0; map.cells.len()];
    let mut came_by: IndexVec<Cell, u8> = index_vec![0; map.cells.len()];
    let first = Open::new(
        start,
        Length::default(),
        target.distance(coordinates(map.pos(start))),
    );
    let mut queue = BinaryHeap::from([first]);
    let mut way_out = None;
    let mut best = f64::INFINITY;
    let mut unspent = 0;
    while let Some(open) = queue.pop()
        && open.bound() < best
    {
        let cell = open.cell();
        if open.length.steps() > times[cell] {
            continue;
        }
        unspent += WORK_A_CELL;
        if unspent > BATCH {
            *lower_bound = Steps(open.bound());
            budget.spend(unspent)?;
            memory.resize(2 * size_of::<Open>() * queue.capacity())?;
            unspent = 0;
        }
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
        let [x, y] = coordinates(map.pos(cell));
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
            let is_faster = length.steps() < times[next] || (times[next] == 0.0 && next != start);
            if is_faster {
                times[next] = length.steps();
                came_by[next] = bit as u8;
                queue.push(Open::new(
                    next,
                    length,
                    target.distance([x + SHIFTS[bit][0], y + SHIFTS[bit][1]]),
                ));
            }
        }
    }

    let Some(mut cell) = way_out else {
        return Ok(None);
    };
    let mut path = vec![cell];
    while cell != start {
        cell = cell.shifted(-offsets[usize::from(came_by[cell])]);
        memory.push(&mut path, cell)?;
    }
    path.reverse();
    Ok(Some(path))
}
