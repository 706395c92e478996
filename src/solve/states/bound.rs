//! A lower bound on the time that a state still needs, from walks on which every door is open and nothing slides.
//!
//! A walk passes each key that it cannot do without and then its exit. So it is no shorter than the way by any one
//! of them, nor than the way to the nearest and their minimum spanning tree. What doors add is in `openers.rs`.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::openers::{Openers, ways_into};
use super::puzzle::Puzzle;
use super::relaxed::Relaxed;
use crate::algo::queue::TimeQueue;
use crate::algo::sets::Ones;
use crate::base::{Goal, Held, Limited};
use crate::map::game::State;
use crate::map::{Cell, ExactTime, Steps};

/// Each key that the bound uses has a field over the map. There are at most so many, and so many cells in them all.
const MOST_LANDMARKS: usize = 63;
const MOST_FIELD_CELLS: usize = 16_000_000;
/// An entry of a hash table that is half full.
const BYTES_A_TREE: usize = 40;

type Field = IndexVec<Cell, Steps>;

struct Landmark {
    key: Cell,
    to_key: Field,
    /// From it to being out.
    rest: Steps,
}

pub(super) struct Bound {
    /// `None` if the goal is not to get out.
    to_exit: Option<Field>,
    landmarks: Vec<Landmark>,
    openers: Openers,
    /// The length of the tree, by the set of landmarks that are left.
    trees: FxHashMap<u64, Steps>,
    memory: Held,
}

impl Bound {
    pub(super) fn new(puzzle: &Puzzle<'_>, relaxed: &mut Relaxed) -> Limited<Self> {
        let map = puzzle.map;
        let mut bound = Self {
            to_exit: None,
            landmarks: Vec::new(),
            openers: Openers::new(puzzle)?,
            trees: FxHashMap::default(),
            memory: puzzle.budget.hold_nothing(),
        };
        let mut portals = FxHashMap::<Cell, Vec<Cell>>::default();
        for (portal, target) in map.portals() {
            portals.entry(target).or_default().push(portal);
        }
        if puzzle.goal.wants_exit() {
            let exits = map
                .special_cells()
                .filter_map(|cell| Some((cell, map.tile(cell).exit?)));
            let exits = exits
                .map(|(cell, exit)| (cell, map.steps(ExactTime::seconds(exit.time_to_pass()))));
            bound.to_exit = Some(field(puzzle, &portals, exits, &mut bound.memory)?);
        }
        let most = MOST_LANDMARKS.min(MOST_FIELD_CELLS / map.cells.len());
        // A button in a wall has no cell to measure from.
        let keys = puzzle
            .pickups
            .iter()
            .copied()
            .filter(|&key| puzzle.game.flag(key).is_some() && !map.kind(key).is_solid());
        for key in keys.take(4 * most) {
            if bound.landmarks.len() < most
                && (puzzle.wanted.contains(&key) || !relaxed.explore(puzzle, Some(key))?)
            {
                bound.landmarks.push(Landmark {
                    key,
                    to_key: field(
                        puzzle,
                        &portals,
                        [(key, Steps::ZERO)].into_iter(),
                        &mut bound.memory,
                    )?,
                    rest: bound
                        .to_exit
                        .as_ref()
                        .map_or(Steps::ZERO, |to_exit| to_exit[key]),
                });
            }
        }
        Ok(bound)
    }

    pub(super) fn of(&mut self, puzzle: &Puzzle<'_>, state: &State) -> Limited<Steps> {
        puzzle
            .budget
            .spend(4 * (self.landmarks.len() + state.blocks.len()))?;
        let mut bound = Steps::ZERO;
        if let Some(to_exit) = &self.to_exit {
            bound = to_exit[state.walker].max(self.openers.bound(puzzle, state, to_exit)?);
        }
        if puzzle.goal == Goal::Plates {
            bound = pushes_left(puzzle, state);
        }
        let mut left = 0;
        let mut nearest = Steps::NEVER;
        for (bit, landmark) in self.landmarks.iter().enumerate() {
            if !puzzle.game.is_done(state, landmark.key) {
                let walk = landmark.to_key[state.walker];
                left |= 1 << bit;
                nearest = nearest.min(walk);
                bound = bound.max(walk + landmark.rest);
            }
        }
        if left != 0 {
            bound = bound.max(nearest + self.tree(left, puzzle)?);
        }
        Ok(bound)
    }

    /// Prim's tree over some landmarks, and the shortest way out from any of them.
    fn tree(&mut self, left: u64, puzzle: &Puzzle<'_>) -> Limited<Steps> {
        if let Some(&known) = self.trees.get(&left) {
            return Ok(known);
        }
        let mut outside: Vec<(&Landmark, Steps)> = Ones(left)
            .map(|bit| (&self.landmarks[bit], Steps::NEVER))
            .collect();
        puzzle.budget.spend(4 * outside.len() * outside.len())?;
        let mut length = outside
            .iter()
            .map(|(landmark, _)| landmark.rest)
            .fold(Steps::NEVER, Steps::min);
        outside[0].1 = Steps::ZERO;
        while let Some(nearest) =
            (0..outside.len()).min_by(|&a, &b| outside[a].1.total_cmp(&outside[b].1))
        {
            let (joined, edge) = outside.swap_remove(nearest);
            length += edge;
            for (other, edge) in &mut outside {
                *edge = edge
                    .min(other.to_key[joined.key])
                    .min(joined.to_key[other.key]);
            }
        }
        self.memory.grow(BYTES_A_TREE)?;
        self.trees.insert(left, length);
        Ok(length)
    }
}

/// No bound, but a guide: it falls as blocks come nearer to plates.
pub(super) fn pushes_to_plates(puzzle: &Puzzle<'_>, state: &State) -> Steps {
    let pushes = state
        .blocks
        .iter()
        .map(|&block| puzzle.squares.at(block).to_plate);
    Steps(
        pushes
            .filter(|&pushes| pushes != u32::MAX)
            .map(f64::from)
            .sum(),
    )
}

/// Each plate needs a block of its own, and each push a step.
fn pushes_left(puzzle: &Puzzle<'_>, state: &State) -> Steps {
    let mut pushes: Vec<u32> = state
        .blocks
        .iter()
        .map(|&block| puzzle.squares.at(block).to_plate)
        .collect();
    pushes.sort_unstable();
    match pushes.get(..puzzle.plates.len()) {
        Some(least) if !least.contains(&u32::MAX) => {
            Steps(least.iter().copied().map(f64::from).sum())
        }
        _ => Steps::NEVER,
    }
}

/// The time from each cell to be done at a target. `portals` are those that lead to each cell.
fn field(
    puzzle: &Puzzle<'_>,
    portals: &FxHashMap<Cell, Vec<Cell>>,
    targets: impl Iterator<Item = (Cell, Steps)>,
    memory: &mut Held,
) -> Limited<Field> {
    let map = puzzle.map;
    memory.grow(size_of::<Steps>() * map.cells.len())?;
    let mut times = map.table(puzzle.budget, |_| Steps::NEVER)?;
    let mut queue = TimeQueue::new();
    for (cell, time) in targets {
        times[cell] = time;
        queue.push(time, cell);
    }

    while let Some((time, cell)) = queue.pop() {
        if time > times[cell] {
            continue;
        }
        puzzle.budget.spend(24)?;
        ways_into(puzzle, portals, cell, |from, takes| {
            let later = time + takes;
            if later < times[from] {
                times[from] = later;
                queue.push(later, from);
            }
        });
    }
    Ok(times)
}
