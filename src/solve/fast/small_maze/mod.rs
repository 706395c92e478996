//! The way out of a small map under the plain rules: A* from key to key, each step a bit-parallel flood.
//!
//! On such a map a flood costs less than building the graph that would spare it. Times are whole steps.

mod maze;
mod search;

use multiversion::multiversion;

use crate::algo::bitboard::{LANES, SIDE};
use crate::map::{Cell, Census, Features, Map};
use maze::{MAX_KEYS, Maze};
use search::{MazeSearch, WayOut};

pub(crate) use search::Scratch;

const HANDLES: Features = Features::WALLS
    .union(Features::KEYS)
    .union(Features::PLAIN_DOORS)
    .union(Features::INSTANT_EXITS);

/// More steps than any way out takes: 13 stretches of 1,024 cells.
const FAR: u32 = 1 << 20;

/// A board of five vectors holds the 20 rows of an HDU 1429 case, and is quicker than a whole one of eight.
const FEW_VECTORS: usize = 5;
const ALL_VECTORS: usize = SIDE / LANES;

/// Whether this engine can answer for a map, with the goal of getting out.
pub(crate) fn can_take(map: &Map, census: &Census) -> bool {
    let is_small = map.width().max(map.height()) as usize <= SIDE && census.key_cells <= MAX_KEYS;
    is_small && HANDLES.contains(census.features) && census.start_cells == 1
}

/// The fewest steps out, if they are under `limit`.
pub(crate) fn fewest_steps(map: &Map, limit: u32, scratch: &mut Scratch) -> Option<u32> {
    solve(map, limit.min(FAR), scratch, None)
}

/// The cells of a fastest way out.
pub(crate) fn fastest_path(map: &Map) -> Option<Vec<Cell>> {
    let mut path = Vec::new();
    solve(map, FAR, &mut Scratch::default(), Some(&mut path))?;
    Some(path)
}

fn solve(
    map: &Map,
    limit: u32,
    scratch: &mut Scratch,
    path: Option<&mut Vec<Cell>>,
) -> Option<u32> {
    if map.height() as usize <= FEW_VECTORS * LANES {
        solve_on::<FEW_VECTORS>(map, limit, scratch, path)
    } else {
        solve_on::<ALL_VECTORS>(map, limit, scratch, path)
    }
}

/// All that this calls is inlined into it, and so is built for each instruction set.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn solve_on<const N: usize>(
    map: &Map,
    limit: u32,
    scratch: &mut Scratch,
    path: Option<&mut Vec<Cell>>,
) -> Option<u32> {
    let maze = Maze::<N>::read(map, &mut scratch.doors);
    let mut search = MazeSearch::new(&maze, scratch);
    let WayOut { steps, last_state } = search.run(limit)?;
    if let Some(path) = path {
        *path = search.path(map, last_state);
    }
    Some(steps)
}
