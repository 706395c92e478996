//! Lays lines of a plan on the cells: which steps cross one, and which cells bar it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cell, Direction, Map, Placement, Square};
use crate::geometry::{Point, Segment};

/// How many steps from a gate its neighbours may go to find each other. It is enough to get round its end.
const DETOUR: usize = 3;

/// The anchors of one floor's cells.
#[derive(Clone, Copy)]
pub(crate) struct Anchors<'a> {
    pub floor: u32,
    pub placement: Placement,
    /// Those that are not their cells' centres.
    pub moved: &'a FxHashMap<Cell, Point>,
}

impl Anchors<'_> {
    pub(crate) fn cell(&self, map: &Map, [x, y]: Square) -> Cell {
        map.cell(x, y, self.floor as usize)
    }

    pub(crate) fn of(&self, map: &Map, square: Square) -> Point {
        match self.moved.get(&self.cell(map, square)) {
            Some(&anchor) => anchor,
            None => self.placement.centre(square),
        }
    }

    /// The straight steps that cross a line, each as its cell on the left and its cell on the right.
    pub(crate) fn crossings(&self, map: &Map, line: Segment) -> Vec<[Cell; 2]> {
        let mut crossings = Vec::new();
        self.placement.squares_along(line, |[x, y]| {
            let cell = self.cell(map, [x, y]);
            if map.kind(cell).is_solid() {
                return;
            }
            let anchor = self.of(map, [x, y]);
            for (side, square) in [
                (Direction::East, [x + 1, y]),
                (Direction::South, [x, y + 1]),
            ] {
                let other = self.cell(map, square);
                if map.kind(other).is_solid() || map.has_thin_wall(cell, side) {
                    continue;
                }
                if line.crosses(Segment::new(anchor, self.of(map, square))) {
                    crossings.push(if line.has_on_right(anchor) {
                        [other, cell]
                    } else {
                        [cell, other]
                    });
                }
            }
        });
        crossings
    }
}

impl Map {
    /// The cells that a gate must take so that each of these steps passes it. `is_own` says which it has already.
    ///
    /// It takes one side of the line, and prefers the side on which it is less in the way: a doorway's gate that
    /// stood in a narrow corridor would hold up people who only walk past.
    pub(crate) fn cells_to_bar(
        &self,
        crossings: &[[Cell; 2]],
        is_own: impl Fn(Cell) -> bool,
    ) -> Vec<Cell> {
        let on_side = |side: usize| {
            let mut cells = Vec::new();
            for pair in crossings {
                if !pair.iter().any(|&cell| is_own(cell)) {
                    let free = [pair[side], pair[1 - side]]
                        .into_iter()
                        .find(|&cell| self.can_be_marked(cell));
                    cells.extend(free);
                }
            }
            cells.sort_unstable();
            cells.dedup();
            cells
        };
        let left = on_side(0);
        let right = on_side(1);
        if self.pieces_round(&right, crossings) < self.pieces_round(&left, crossings) {
            right
        } else {
            left
        }
    }

    /// Whether a place may spread to a cell. It would undo the rule of anything but floor.
    pub(crate) fn can_be_marked(&self, cell: Cell) -> bool {
        let tile = self.tile(cell);
        (tile.kind.is_bare_floor() || tile.kind.people().is_some())
            && tile.exit.is_none()
            && !tile.sides.is_given
    }

    /// The cells that a straight step from a cell leads to, whatever their own rules.
    pub(crate) fn open_sides(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let sides = self.sides(cell).into_iter().zip(Direction::ALL);
        sides
            .filter(move |&(other, side)| {
                !self.kind(other).is_solid() && !self.has_thin_wall(cell, side)
            })
            .map(|(other, _)| other)
    }

    /// Into how many pieces a gate on these cells would cut the floor round it. A good one makes two.
    fn pieces_round(&self, gate: &[Cell], crossings: &[[Cell; 2]]) -> usize {
        let mut near: FxHashSet<Cell> = gate.iter().copied().collect();
        let mut layer: Vec<Cell> = gate.to_vec();
        layer.extend(crossings.iter().flatten());
        for _ in 0..DETOUR {
            let next: Vec<Cell> = layer
                .iter()
                .flat_map(|&cell| self.open_sides(cell))
                .collect();
            layer = next.into_iter().filter(|&cell| near.insert(cell)).collect();
        }
        for cell in gate {
            near.remove(cell);
        }

        let mut pieces = 0;
        for first in gate.iter().flat_map(|&cell| self.open_sides(cell)) {
            if !near.remove(&first) {
                continue;
            }
            pieces += 1;
            let mut open = vec![first];
            while let Some(cell) = open.pop() {
                open.extend(self.open_sides(cell).filter(|other| near.remove(other)));
            }
        }
        pieces
    }
}
