//! The fewest moves that put a block on every plate, on a map with nothing else: A* over pushes.
//!
//! On such a map a state is a set of bits and a square, and a flood covers a few dozen squares.

mod board;
mod bound;
mod groups;
mod search;
mod symmetry;

use board::Board;
use search::Search;

use crate::budget::{Budget, Limited};
use crate::map::{Cell, Census, Features, Kind, Map};

const HANDLES: Features = Features::WALLS
    .union(Features::BLOCKS)
    .union(Features::PLATES)
    .union(Features::STATE_SHRINKS)
    .union(Features::PLACED_START);

/// The tables for pairs of squares and the matching of blocks to plates stay small within these.
const MAX_SQUARES: usize = 512;
const MAX_BLOCKS: usize = 32;

/// A* goes alone for this many states, which is about two milliseconds. Then a greedy search gets a turn, so that a
/// search that is stopped has a route to show. Each round is twice as long as the last.
const FIRST_ROUND: usize = 4_000;
/// The greedy search gets this share of a round.
const GREEDY_SHARE: usize = 8;
/// A table of groups is made once it costs about as much as the last round did.
const STATES_A_GROUP: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Aim {
    Fastest,
    AnyWin,
}

/// What a search has to show, however it ends.
#[derive(Default)]
pub(crate) struct Solution {
    pub path: Option<Vec<Cell>>,
    pub lower_bound: u32,
}

/// Whether this engine can answer for a map, with the goal of the plates. It assumes that every block is needed.
pub(crate) fn suits(map: &Map, census: &Census) -> bool {
    if !HANDLES.contains(census.features) {
        return false;
    }
    let blocks = map.cells_where(|tile| tile.kind == Kind::Block).count();
    let plates = map
        .cells_where(|tile| tile.ground().plate().is_some())
        .count();
    let mut squares = map.grid_cells().filter(|&cell| !map.kind(cell).is_solid());
    blocks == plates && blocks <= MAX_BLOCKS && squares.nth(MAX_SQUARES).is_none()
}

pub(crate) fn solve(
    map: &Map,
    start: Cell,
    aim: Aim,
    budget: &Budget,
    solution: &mut Solution,
) -> Limited<()> {
    let board = Board::new(map, start);
    match board.cells.len().div_ceil(64) {
        1 => race::<1>(&board, map, aim, budget, solution),
        2 => race::<2>(&board, map, aim, budget, solution),
        3 | 4 => race::<4>(&board, map, aim, budget, solution),
        _ => race::<8>(&board, map, aim, budget, solution),
    }
}

/// A set of squares has `WORDS` words.
fn race<const WORDS: usize>(
    board: &Board,
    map: &Map,
    aim: Aim,
    budget: &Budget,
    solution: &mut Solution,
) -> Limited<()> {
    let mut exact = Search::<WORDS>::new(board, Aim::Fastest, budget)?;
    let mut greedy = None;
    let mut round = FIRST_ROUND;
    loop {
        let searched = exact.run(round);
        solution.lower_bound = exact.lower_bound();
        if searched? {
            solution.path = exact.path();
            return Ok(());
        }
        if solution.path.is_none() {
            let search = match &mut greedy {
                Some(search) => search,
                None => greedy.insert(Search::<WORDS>::new(board, Aim::AnyWin, budget)?),
            };
            if search.run(if aim == Aim::AnyWin {
                round
            } else {
                round / GREEDY_SHARE
            })? {
                solution.path = search.path();
                if aim == Aim::AnyWin || solution.path.is_none() {
                    return Ok(());
                }
                greedy = None;
            }
        }
        let seconds = |moves: usize| moves as f64 * map.cell_size / map.speed;
        budget.report(
            solution.path.as_ref().map(|path| seconds(path.len() - 1)),
            seconds(solution.lower_bound as usize),
        );
        exact.learn_groups(round / STATES_A_GROUP)?;
        round *= 2;
    }
}
