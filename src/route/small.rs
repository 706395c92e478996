//! The way out of a small map under the plain rules: A* from key to key, each step a bit-parallel flood.
//!
//! On such a map a flood costs less than building the graph that would spare it. The answer is the order of
//! the keys and the time; [`Maze::path`] turns that into cells.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use multiversion::multiversion;

use crate::map::{Cell, Exit, FLOOR, KeyId, Kind, Map, WALL};
use crate::walk::bitboard::{Board, LANES, SIDE};

/// With so few key cells the whole search takes milliseconds at worst, and needs no limits.
const MAX_KEYS: usize = 12;
/// The index of the start among the points, after the keys.
const START: usize = MAX_KEYS;
const FAR: u32 = 1 << 20;

/// Buffers that outlive a case.
#[derive(Default)]
pub(crate) struct Scratch {
    states: Vec<State>,
    queue: BinaryHeap<Reverse<u64>>,
    expanded: [Vec<(u16, u32)>; MAX_KEYS + 1],
    doors: Vec<(KeyId, usize, usize)>,
}

#[derive(Clone, Copy)]
struct State {
    /// A bit for each key cell of a name that is held.
    keys: u16,
    point: usize,
    time: u32,
    parent: usize,
}

pub(crate) enum Outcome {
    /// The map is too large or has other rules.
    Unsuited,
    /// No way out is faster than the limit.
    NoWay,
    /// The steps, and the cells if they were asked for.
    Out(u32, Vec<Cell>),
}

/// Finds the fewest steps out, if they are under `limit`.
pub(crate) fn solve(map: &Map, limit: u32, wants_path: bool, scratch: &mut Scratch) -> Outcome {
    match (map.width() as usize, map.height() as usize) {
        _ if map.floors() > 1 || map.diagonals || !map.edits.is_empty() => Outcome::Unsuited,
        (..=SIDE, rows) if rows <= 5 * LANES => {
            solve_on::<5>(map, limit.min(FAR), wants_path, scratch)
        }
        (..=SIDE, ..=SIDE) => solve_on::<8>(map, limit.min(FAR), wants_path, scratch),
        _ => Outcome::Unsuited,
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn solve_on<const N: usize>(
    map: &Map,
    limit: u32,
    wants_path: bool,
    scratch: &mut Scratch,
) -> Outcome {
    let Some(maze) = Maze::<N>::read(map, &mut scratch.doors) else {
        return Outcome::Unsuited;
    };
    match maze.search(limit, scratch) {
        None => Outcome::NoWay,
        Some((time, last)) => Outcome::Out(
            time,
            if wants_path {
                maze.path(map, &scratch.states, last)
            } else {
                Vec::new()
            },
        ),
    }
}

struct Maze<const N: usize> {
    /// All but walls and doors.
    ground: Board<N>,
    exits: Board<N>,
    key_count: usize,
    /// The key cells, and then the start.
    points: [(usize, usize); MAX_KEYS + 1],
    /// For each key cell: the bits of all those of its name, and the cells of those that open something.
    twins: [u16; MAX_KEYS],
    opens: [Board<N>; MAX_KEYS],
}

impl<const N: usize> Maze<N> {
    #[inline(always)]
    fn read(map: &Map, doors: &mut Vec<(KeyId, usize, usize)>) -> Option<Self> {
        let mut maze = Self {
            ground: Board::EMPTY,
            exits: Board::EMPTY,
            key_count: 0,
            points: [(0, 0); _],
            twins: [0; _],
            opens: [Board::EMPTY; _],
        };
        let (mut names, mut people) = ([0; MAX_KEYS], 0);
        doors.clear();
        for y in 0..map.height() as usize {
            let row = map.row(y, 0);
            let (mut ground, mut special) = (0u32, 0u32);
            for (x, &tile) in row.iter().enumerate() {
                ground |= u32::from(tile != WALL) << x;
                special |= u32::from(tile > FLOOR) << x;
            }
            while special != 0 {
                let x = special.trailing_zeros() as usize;
                special &= special - 1;
                let tile = &map.tiles[usize::from(row[x])];
                match &tile.kind {
                    Kind::Exit(Exit {
                        wait: 0,
                        transit: 0,
                        ..
                    }) => *maze.exits.row(y) |= 1 << x,
                    _ if tile.exit.is_some() => return None,
                    Kind::Person { holds, .. } if holds.is_empty() => {
                        (maze.points[START], people) = ((x, y), people + 1)
                    }
                    Kind::Key { name } if maze.key_count < MAX_KEYS => {
                        (maze.points[maze.key_count], names[maze.key_count]) = ((x, y), *name);
                        maze.key_count += 1;
                    }
                    Kind::Door {
                        needs,
                        spends: false,
                    } if matches!(needs[..], [(_, 1)]) => {
                        doors.push((needs[0].0, x, y));
                        ground &= !(1 << x);
                    }
                    _ => return None,
                }
            }
            *maze.ground.row(y) = ground;
        }
        for key in 0..maze.key_count {
            maze.twins[key] = (0..maze.key_count).fold(0, |twins, other| {
                twins | u16::from(names[other] == names[key]) << other
            });
            doors
                .iter()
                .filter(|door| door.0 == names[key])
                .for_each(|&(_, x, y)| *maze.opens[key].row(y) |= 1 << x);
        }
        (people == 1).then_some(maze)
    }

    #[inline(always)]
    fn cells_of(&self, points: u16) -> Board<N> {
        let mut board = Board::EMPTY;
        bits(points)
            .for_each(|point| *board.row(self.points[point].1) |= 1 << self.points[point].0);
        board
    }

    #[inline(always)]
    fn open_with(&self, keys: u16) -> Board<N> {
        bits(keys).fold(self.ground, |open, key| open.or(self.opens[key]))
    }

    #[inline(always)]
    fn points_in(&self, board: &Board<N>, among: u16) -> u16 {
        bits(among).fold(0, |found, point| {
            found | u16::from(board.has(self.points[point].0, self.points[point].1)) << point
        })
    }

    /// The steps from each point to the nearest source, with every door open. `late` adds sources as time goes on.
    #[inline(always)]
    fn distances(
        &self,
        mut front: Board<N>,
        mut late: u16,
        starts: &[u32; MAX_KEYS + 1],
        mut points: u16,
    ) -> [u32; MAX_KEYS + 1] {
        let mut open = self.open_with((1 << self.key_count) - 1);
        let targets = self.cells_of(points);
        let mut distances = [FAR; MAX_KEYS + 1];
        let next_start = |late: u16| bits(late).map(|point| starts[point]).min().unwrap_or(FAR);
        let (mut time, mut due) = (0, next_start(late));
        while points != 0 {
            if front.is_empty() {
                time = due;
            }
            if time == due {
                if time == FAR {
                    break;
                }
                let joining = bits(late).fold(0, |joining, point| {
                    joining | u16::from(starts[point] == time) << point
                });
                late &= !joining;
                (front, due) = (front.or(self.cells_of(joining).and(open)), next_start(late));
            }
            open = open.without(front);
            if !front.and(targets).is_empty() {
                let found = self.points_in(&{ front }, points);
                bits(found).for_each(|point| distances[point] = time);
                points &= !found;
            }
            front = front.neighbours().and(open);
            time += 1;
        }
        distances
    }

    /// The steps out and the index of the last state.
    #[inline(always)]
    fn search(&self, limit: u32, scratch: &mut Scratch) -> Option<(u32, usize)> {
        let useful = (0..self.key_count).fold(0, |useful, key| {
            useful | u16::from(!self.opens[key].is_empty()) << key
        });
        let points = useful | 1 << START;
        let direct = self.distances(self.exits, 0, &[0; _], points);
        // From outside the door-free ground round the exits, a walker must hold the key of a door in its rim.
        // Until it does, it has at least as far to go as by way of the best of those keys.
        let (mut inside, mut front) = (Board::EMPTY, self.exits);
        while !front.is_empty() {
            inside = inside.or(front);
            front = front.neighbours().and(self.ground).without(inside);
        }
        let rim = inside.neighbours();
        let rim_keys = bits(useful).fold(0, |keys, key| {
            keys | u16::from(!self.opens[key].and(rim).is_empty()) << key
        });
        let outside = points & !self.points_in(&inside, points);
        let by_rim_key = self.distances(Board::EMPTY, rim_keys, &direct, outside);
        let to_go = |point: usize, keys: u16| {
            if outside >> point & 1 == 1 && keys & rim_keys == 0 {
                by_rim_key[point]
            } else {
                direct[point]
            }
        };

        let Scratch {
            states,
            queue,
            expanded,
            ..
        } = scratch;
        states.clear();
        queue.clear();
        expanded.iter_mut().for_each(Vec::clear);
        // Among equal bounds the later state is nearer the end.
        let rank = |bound: u32, time: u32, index: usize| {
            Reverse(u64::from(bound) << 42 | u64::from(FAR - time) << 21 | index as u64)
        };
        states.push(State {
            keys: 0,
            point: START,
            time: 0,
            parent: usize::MAX,
        });
        queue.push(rank(to_go(START, 0), 0, 0));
        let (mut best, mut last) = (limit, None);
        while let Some(Reverse(ranked)) = queue
            .pop()
            .filter(|ranked| ((ranked.0 >> 42) as u32) < best)
        {
            let index = (ranked & ((1 << 21) - 1)) as usize;
            let State {
                keys,
                point,
                mut time,
                ..
            } = states[index];
            // A walker who stood here no later with these keys and more can do all that this one can.
            if expanded[point]
                .iter()
                .any(|&(others, then)| keys & !others == 0 && then <= time)
            {
                continue;
            }
            expanded[point].push((keys, time));
            let mut wanted = useful & !keys;
            let (mut front, targets) = (
                self.cells_of(1 << point),
                self.cells_of(wanted).or(self.exits),
            );
            let mut open = self.open_with(keys).without(front);
            while time + 1 < best && !front.is_empty() {
                time += 1;
                front = front.neighbours().and(open);
                open = open.without(front);
                if front.and(targets).is_empty() {
                    continue;
                }
                if !front.and(self.exits).is_empty() {
                    (best, last) = (time, Some(index));
                    break;
                }
                let found = self.points_in(&{ front }, wanted);
                wanted &= !found;
                for point in bits(found) {
                    let keys = keys | self.twins[point];
                    if time + to_go(point, keys) < best {
                        queue.push(rank(time + to_go(point, keys), time, states.len()));
                        states.push(State {
                            keys,
                            point,
                            time,
                            parent: index,
                        });
                    }
                }
                front = front.without(targets);
            }
        }
        last.map(|last| (best, last))
    }

    /// Floods each stretch again from its start, and steps back through the fronts from its end.
    fn path(&self, map: &Map, states: &[State], last: usize) -> Vec<Cell> {
        let mut path = Vec::new();
        let (mut goal, mut index) = (self.exits, last);
        while let Some(state) = states.get(index) {
            let mut fronts = vec![self.cells_of(1 << state.point)];
            let mut open = self.open_with(state.keys).without(fronts[0]);
            while let Some(front) = fronts.last().filter(|front| front.and(goal).is_empty()) {
                let next = front.without(self.exits).neighbours().and(open);
                open = open.without(next);
                fronts.push(next);
            }
            // The stretch after this one has listed the cell that they share.
            path.pop();
            for front in fronts.into_iter().rev() {
                let mut choices = front.and(goal);
                let y = (0..LANES * N).find(|&y| *choices.row(y) != 0).unwrap_or(0);
                let x = choices.row(y).trailing_zeros() as usize;
                path.push(map.cell(x, y, 0));
                goal = Board::EMPTY;
                *goal.row(y) = 1 << x;
                goal = goal.neighbours().without(self.exits);
            }
            (goal, index) = (self.cells_of(1 << state.point), state.parent);
        }
        path.reverse();
        path
    }
}

#[inline(always)]
fn bits(mut mask: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}
