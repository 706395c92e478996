//! A small map as bit boards, and the distances on it with every door open.

use super::FAR;
use crate::algo::bitboard::Board;
use crate::algo::sets::Ones;
use crate::map::{FLOOR, KeyId, Map, WALL};

/// With so few key cells the whole search takes milliseconds at worst, and needs no limits.
pub(super) const MAX_KEYS: usize = 12;
/// The points are the key cells and then the start.
pub(super) const START: usize = MAX_KEYS;
pub(super) const POINTS: usize = MAX_KEYS + 1;

/// A set of points, a bit each.
pub(super) type Points = u16;

#[inline(always)]
pub(super) fn each(points: Points) -> Ones {
    Ones(points.into())
}

#[inline(always)]
pub(super) fn those(points: Points, is_wanted: impl Fn(usize) -> bool) -> Points {
    let mut wanted = 0;
    for point in each(points) {
        wanted |= Points::from(is_wanted(point)) << point;
    }
    wanted
}

#[derive(Clone, Copy, Default)]
struct Square {
    x: usize,
    y: usize,
}

pub(super) struct DoorCell {
    key: KeyId,
    at: Square,
}

pub(super) struct Maze<const N: usize> {
    /// All but walls and doors.
    pub ground: Board<N>,
    pub exits: Board<N>,
    pub keys: Points,
    points: [Square; POINTS],
    /// For each key cell: all those of its name, and the doors that it opens.
    pub namesakes: [Points; MAX_KEYS],
    pub opens: [Board<N>; MAX_KEYS],
}

impl<const N: usize> Maze<N> {
    /// `doors` is a buffer.
    #[inline(always)]
    pub(super) fn read(map: &Map, doors: &mut Vec<DoorCell>) -> Self {
        let mut maze = Self {
            ground: Board::EMPTY,
            exits: Board::EMPTY,
            keys: 0,
            points: [Square::default(); _],
            namesakes: [0; _],
            opens: [Board::EMPTY; _],
        };
        let mut names = [KeyId::new(0); MAX_KEYS];
        let mut key_count = 0;
        doors.clear();
        for y in 0..map.height() as usize {
            let row = map.row(y, 0);
            let mut ground = 0u32;
            let mut special = 0u32;
            for (x, &tile) in row.iter().enumerate() {
                ground |= u32::from(tile != WALL) << x;
                special |= u32::from(tile > FLOOR) << x;
            }
            for x in Ones(special.into()) {
                let tile = &map.tiles[row[x]];
                let at = Square { x, y };
                if let Some(key) = tile
                    .kind
                    .door()
                    .and_then(|door| door.condition.single_key())
                {
                    doors.push(DoorCell { key, at });
                    ground &= !(1 << x);
                } else if let Some(pickup) = tile.kind.pickup() {
                    maze.points[key_count] = at;
                    names[key_count] = pickup.gives[0];
                    key_count += 1;
                } else if tile.exit.is_some() {
                    maze.exits.add(x, y);
                } else if tile.kind.people().is_some() {
                    maze.points[START] = at;
                } else if tile.kind.is_solid() {
                    ground &= !(1 << x);
                }
            }
            *maze.ground.row(y) = ground;
        }
        maze.keys = (1 << key_count) - 1;
        for key in each(maze.keys) {
            maze.namesakes[key] = those(maze.keys, |other| names[other] == names[key]);
            for door in doors.iter().filter(|door| door.key == names[key]) {
                maze.opens[key].add(door.at.x, door.at.y);
            }
        }
        maze
    }

    #[inline(always)]
    pub(super) fn cells_of(&self, points: Points) -> Board<N> {
        let mut board = Board::EMPTY;
        for point in each(points) {
            board.add(self.points[point].x, self.points[point].y);
        }
        board
    }

    /// The cells that a walker with these keys can enter.
    #[inline(always)]
    pub(super) fn open_with(&self, keys: Points) -> Board<N> {
        let mut open = self.ground;
        for key in each(keys) {
            open = open.or(self.opens[key]);
        }
        open
    }

    /// The board comes by value, so that the caller's stays in registers.
    #[inline(always)]
    pub(super) fn points_in(&self, board: Board<N>, among: Points) -> Points {
        those(among, |point| {
            board.has(self.points[point].x, self.points[point].y)
        })
    }

    /// The steps from each of `points` to the nearest source, with every door open. The sources are the cells of
    /// `front`, and the points of `late`, each of which counts from its `head_starts`.
    #[inline(always)]
    pub(super) fn distances(
        &self,
        mut front: Board<N>,
        mut late: Points,
        head_starts: &[u32; POINTS],
        mut points: Points,
    ) -> [u32; POINTS] {
        let next_start = |late: Points| {
            each(late)
                .map(|point| head_starts[point])
                .min()
                .unwrap_or(FAR)
        };
        let targets = self.cells_of(points);
        let mut open = self.open_with(self.keys);
        let mut distances = [FAR; POINTS];
        let mut time = 0;
        let mut due = next_start(late);
        while points != 0 {
            if front.is_empty() {
                time = due;
            }
            if time == due {
                if time == FAR {
                    break;
                }
                let joining = those(late, |point| head_starts[point] == time);
                late &= !joining;
                front = front.or(self.cells_of(joining).and(open));
                due = next_start(late);
            }
            open = open.without(front);
            if !front.and(targets).is_empty() {
                let found = self.points_in(front, points);
                for point in each(found) {
                    distances[point] = time;
                }
                points &= !found;
            }
            front = front.neighbours().and(open);
            time += 1;
        }
        distances
    }
}
