//! Where blocks could ever go, and which of them can no longer do any good.
//!
//! All here is hopeful: doors are open, the walker can get behind any block, and no block is in another's way. So
//! what is impossible here is impossible.

use crate::algo::queue::{Fifo, Stack};
use crate::base::{Budget, Dictionary, Limited, List};
use crate::map::game::State;
use crate::map::{Cell, Direction, KeyId, Map, Mechanic, TakesBlocks};

/// A longer chain of blocks that hold each other is taken to be free, which keeps the test short.
const LONGEST_CHAIN: usize = 8;

/// The units of work of testing one block of such a chain.
const FREEZE_TEST: usize = 24;

/// What a block might still reach: a bit for pits, and one for the plates of each name.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Uses(u64);

impl Uses {
    pub(super) const PITS: Self = Self(1);

    /// Past 63 names several share a bit, which only makes more seem possible.
    pub(super) fn plates(name: KeyId) -> Self {
        Self(2 << (name.index() % 63))
    }

    pub(super) fn include(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub(super) fn include_a_plate(self) -> bool {
        self.0 > Self::PITS.0
    }
}

/// A cell that a block could come to.
#[derive(Clone, Copy, Default)]
pub(super) struct Square {
    /// A bit for each direction in which it could be moved on.
    pushes: u8,
    pub uses: Uses,
    /// The fewest pushes to a plate, if it has a use for one.
    pub to_plate: u32,
}

impl Square {
    pub(super) fn headings(self) -> impl Iterator<Item = Direction> {
        Direction::ALL
            .into_iter()
            .filter(move |&heading| self.pushes >> heading as u8 & 1 == 1)
    }
}

pub(crate) struct BlockSquares<'a> {
    map: &'a Map,
    squares: Dictionary<Cell, Square>,
    /// Their cells, in reading order.
    pub(super) cells: List<Cell>,
}

impl<'a> BlockSquares<'a> {
    pub(super) fn find(map: &'a Map, budget: &Budget) -> Limited<Self> {
        let mut found = Self {
            map,
            squares: Dictionary::new(budget),
            cells: List::new(budget),
        };
        let mut open = Stack::of(map.cells_where(|tile| tile.kind.is_block()), budget);
        while let Some(cell) = open.pop()? {
            if found.squares.contains_key(&cell) {
                continue;
            }
            let mut square = Square {
                to_plate: u32::MAX,
                ..Square::default()
            };
            for heading in Direction::ALL {
                if let Some(next) = push_target(map, cell, heading) {
                    square.pushes |= 1 << heading as u8;
                    open.push(next);
                }
            }
            found.squares.insert(cell, square);
            found.cells.push(cell);
        }
        found.cells.sort_unstable();
        found.spread_uses(budget)?;
        Ok(found)
    }

    /// Works backwards from the plates and pits, until no square learns more.
    fn spread_uses(&mut self, budget: &Budget) -> Limited<()> {
        let mut open = Fifo::new(budget);
        for &cell in &self.cells {
            let square = self.squares.entry(cell).or_default();
            match self.map.ground(cell).mechanic() {
                Mechanic::Plate(plate) => {
                    square.uses = Uses::plates(plate.name);
                    square.to_plate = 0;
                }
                Mechanic::Pit { .. } => square.uses = Uses::PITS,
                _ => continue,
            }
            open.push(cell);
        }
        while let Some(cell) = open.pop()? {
            let Square { uses, to_plate, .. } = self.squares[&cell];
            // A block that comes onto ice may slide on with no push of its own.
            let to_plate = to_plate.saturating_add(u32::from(!self.map.ground(cell).is_ice()));
            for (from, side) in self.map.sides(cell).into_iter().zip(Direction::ALL) {
                if let Some(square) = self.squares.get_mut(&from)
                    && square.pushes >> side.opposite() as u8 & 1 == 1
                    && (!square.uses.include(uses) || to_plate < square.to_plate)
                {
                    square.uses.0 |= uses.0;
                    square.to_plate = square.to_plate.min(to_plate);
                    open.push(from);
                }
            }
        }
        Ok(())
    }

    pub(super) fn contains(&self, cell: Cell) -> bool {
        self.squares.contains_key(&cell)
    }

    pub(super) fn at(&self, cell: Cell) -> Square {
        self.squares.get(&cell).copied().unwrap_or_default()
    }

    /// What the block on a cell can still be used for. One that is frozen has only the plate that it is on.
    pub(super) fn uses(&self, state: &State, block: Cell) -> Uses {
        if !self.is_frozen(state, block, &mut Vec::new()) {
            return self.at(block).uses;
        }
        self.map
            .ground(block)
            .plate()
            .map(|plate| Uses::plates(plate.name))
            .unwrap_or_default()
    }

    /// Whether each push of a block needs a cell that holds a block which cannot move first. Of such a group none
    /// can be the first to move, so none ever does. `held` are those that are being asked about.
    fn is_frozen(&self, state: &State, block: Cell, held: &mut Vec<Cell>) -> bool {
        if held.len() == LONGEST_CHAIN {
            return false;
        }
        self.cells.budget().count(FREEZE_TEST);
        held.push(block);
        let sides = self.map.sides(block);
        let is_frozen = self.at(block).headings().all(|heading| {
            [heading, heading.opposite()].into_iter().any(|side| {
                let other = sides[side as usize];
                held.contains(&other)
                    || (state.has_block(other) && self.is_frozen(state, other, held))
            })
        });
        held.pop();
        is_frozen
    }
}

/// Where a block goes if it is pushed, or slides, in a direction. Either way something came from behind it.
fn push_target(map: &Map, cell: Cell, heading: Direction) -> Option<Cell> {
    let behind = map.sides(cell)[heading.opposite() as usize];
    if map.kind(behind).is_solid() {
        return None;
    }
    map.step_towards(behind, heading)?;
    let next = map.step_towards(cell, heading)?.neighbour;
    (map.takes_blocks(next) != TakesBlocks::Never).then_some(next)
}
