//! A* over a small maze. A state is the point at which the walker has just picked up a key, and the keys held.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::FAR;
use super::maze::{DoorCell, Maze, POINTS, Points, START, each, those};
use crate::algo::bitboard::Board;
use crate::map::{Cell, Map};

/// Buffers that outlive a case.
#[derive(Default)]
pub(crate) struct Scratch {
    states: Vec<State>,
    queue: BinaryHeap<Reverse<Rank>>,
    /// For each point, the states that have been expanded there.
    expanded: [Vec<Expanded>; POINTS],
    pub(super) doors: Vec<DoorCell>,
}

#[derive(Clone, Copy)]
struct State {
    /// Each key cell of a name that is held.
    keys: Points,
    point: usize,
    time: u32,
    parent: Option<u32>,
}

struct Expanded {
    keys: Points,
    time: u32,
}

/// A state's place in the queue, in one word: the least bound first, and among equals the latest state, which
/// is nearest the end.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank(u64);

impl Rank {
    /// Enough for a time up to [`FAR`], and for 12 successors of each of 13 × 2^12 states.
    const BITS: u32 = 21;

    #[inline(always)]
    fn new(bound: u32, time: u32, state: usize) -> Self {
        Self(
            u64::from(bound) << (2 * Self::BITS)
                | u64::from(FAR - time) << Self::BITS
                | state as u64,
        )
    }

    #[inline(always)]
    fn bound(&self) -> u32 {
        (self.0 >> (2 * Self::BITS)) as u32
    }

    #[inline(always)]
    fn state(&self) -> usize {
        (self.0 & ((1 << Self::BITS) - 1)) as usize
    }
}

/// A lower bound on the steps from a point to an exit.
///
/// From outside the door-free ground round the exits, a walker must hold the key of a door in its rim. Until it
/// does, it has at least as far to go as by way of the best of those keys.
struct Heuristic {
    direct: [u32; POINTS],
    outside: Points,
    rim_keys: Points,
    by_rim_key: [u32; POINTS],
}

impl Heuristic {
    #[inline(always)]
    fn new<const N: usize>(maze: &Maze<N>, useful_keys: Points) -> Self {
        let points = useful_keys | 1 << START;
        let direct = maze.distances(maze.exits, 0, &[0; _], points);
        let mut inside = Board::EMPTY;
        let mut front = maze.exits;
        while !front.is_empty() {
            inside = inside.or(front);
            front = front.neighbours().and(maze.ground).without(inside);
        }
        let rim = inside.neighbours();
        let rim_keys = those(useful_keys, |key| !maze.opens[key].and(rim).is_empty());
        let outside = points & !maze.points_in(inside, points);
        let by_rim_key = maze.distances(Board::EMPTY, rim_keys, &direct, outside);
        Self {
            direct,
            outside,
            rim_keys,
            by_rim_key,
        }
    }

    #[inline(always)]
    fn to_go(&self, point: usize, keys: Points) -> u32 {
        let is_outside = self.outside >> point & 1 == 1;
        if is_outside && keys & self.rim_keys == 0 {
            self.by_rim_key[point]
        } else {
            self.direct[point]
        }
    }
}

pub(super) struct WayOut {
    pub steps: u32,
    pub last_state: usize,
}

pub(super) struct MazeSearch<'a, const N: usize> {
    maze: &'a Maze<N>,
    /// The key cells that open some door.
    useful_keys: Points,
    heuristic: Heuristic,
    scratch: &'a mut Scratch,
}

impl<'a, const N: usize> MazeSearch<'a, N> {
    #[inline(always)]
    pub(super) fn new(maze: &'a Maze<N>, scratch: &'a mut Scratch) -> Self {
        scratch.states.clear();
        scratch.queue.clear();
        for states in &mut scratch.expanded {
            states.clear();
        }
        let useful_keys = those(maze.keys, |key| !maze.opens[key].is_empty());
        Self {
            maze,
            useful_keys,
            heuristic: Heuristic::new(maze, useful_keys),
            scratch,
        }
    }

    /// The fastest way out, if it takes under `limit`.
    #[inline(always)]
    pub(super) fn run(&mut self, limit: u32) -> Option<WayOut> {
        let mut best = limit;
        let mut way_out = None;
        self.offer(
            State {
                keys: 0,
                point: START,
                time: 0,
                parent: None,
            },
            best,
        );
        while let Some(Reverse(rank)) = self.scratch.queue.pop()
            && rank.bound() < best
        {
            let State {
                keys, point, time, ..
            } = self.scratch.states[rank.state()];
            // A walker who stood here no later with these keys and more can do all that this one can.
            let expanded = &mut self.scratch.expanded[point];
            if expanded
                .iter()
                .any(|other| keys & !other.keys == 0 && other.time <= time)
            {
                continue;
            }
            expanded.push(Expanded { keys, time });
            if let Some(steps) = self.expand(rank.state(), best) {
                best = steps;
                way_out = Some(WayOut {
                    steps,
                    last_state: rank.state(),
                });
            }
        }
        way_out
    }

    #[inline(always)]
    fn offer(&mut self, state: State, best: u32) {
        let bound = state.time + self.heuristic.to_go(state.point, state.keys);
        if bound < best {
            self.scratch.queue.push(Reverse(Rank::new(
                bound,
                state.time,
                self.scratch.states.len(),
            )));
            self.scratch.states.push(state);
        }
    }

    /// Floods from a state and offers each new key. Returns the time of an exit, if one comes before `best`.
    #[inline(always)]
    fn expand(&mut self, index: usize, best: u32) -> Option<u32> {
        let maze = self.maze;
        let State {
            keys,
            point,
            mut time,
            ..
        } = self.scratch.states[index];
        let mut wanted = self.useful_keys & !keys;
        let targets = maze.cells_of(wanted).or(maze.exits);
        let mut front = maze.cells_of(1 << point);
        let mut open = maze.open_with(keys).without(front);
        while time + 1 < best && !front.is_empty() {
            time += 1;
            front = front.neighbours().and(open);
            open = open.without(front);
            if front.and(targets).is_empty() {
                continue;
            }
            if !front.and(maze.exits).is_empty() {
                return Some(time);
            }
            let found = maze.points_in(front, wanted);
            wanted &= !found;
            for point in each(found) {
                self.offer(
                    State {
                        keys: keys | maze.namesakes[point],
                        point,
                        time,
                        parent: Some(index as u32),
                    },
                    best,
                );
            }
            front = front.without(targets);
        }
        None
    }

    /// Floods each stretch again from its start, and steps back through the fronts from its end.
    pub(super) fn path(&self, map: &Map, last_state: usize) -> Vec<Cell> {
        let maze = self.maze;
        let mut path = Vec::new();
        let mut goal = maze.exits;
        let mut next = Some(last_state as u32);
        while let Some(index) = next {
            let state = self.scratch.states[index as usize];
            // The stretch after this one has listed the cell that they share.
            path.pop();
            for front in self.fronts_up_to(goal, state).into_iter().rev() {
                let (x, y) = front
                    .and(goal)
                    .first()
                    .expect("each front touches the next");
                path.push(map.cell(x, y, 0));
                let mut here = Board::EMPTY;
                here.add(x, y);
                goal = here.neighbours().without(maze.exits);
            }
            goal = maze.cells_of(1 << state.point);
            next = state.parent;
        }
        path.reverse();
        path
    }

    /// The cells that are 0, 1, 2, … steps from a state, until some are in `goal`.
    fn fronts_up_to(&self, goal: Board<N>, state: State) -> Vec<Board<N>> {
        let mut front = self.maze.cells_of(1 << state.point);
        let mut open = self.maze.open_with(state.keys).without(front);
        let mut fronts = vec![front];
        while front.and(goal).is_empty() {
            front = front.without(self.maze.exits).neighbours().and(open);
            open = open.without(front);
            fronts.push(front);
        }
        fronts
    }
}
