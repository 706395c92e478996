//! States as rows of words, each with a number.

use super::puzzle::Puzzle;
use super::rooms::Commitment;
use crate::algo::interner::{Interned, Interner};
use crate::base::index_type;
use crate::map::game::State;
use crate::map::{Cell, ColourId, KeyId, Sort};

index_type!(pub(super) StateId);

/// The cell before the first is wall, so it can stand for a block that is gone, or for no port.
const NOWHERE: u32 = 0;

/// The units of work of packing a state.
const PACKING: usize = 32;

/// The states are at rest: no step is forced in them.
pub(crate) struct PackedStates {
    rows: Interner<StateId>,
    row: Vec<u64>,
    halves: Vec<u32>,
    /// The names whose counts are kept. Those of plates follow from the blocks.
    counted: Vec<KeyId>,
    /// The half words of a block: its cell, and its colour if the map has any.
    halves_a_block: usize,
    blocks: usize,
}

impl PackedStates {
    pub(crate) fn new(puzzle: &Puzzle<'_>) -> Self {
        let names = &puzzle.map.key_names;
        let counted: Vec<KeyId> = names
            .all()
            .indices()
            .filter(|&name| names.sort(name) != Sort::Plate)
            .collect();
        let blocks = puzzle.first.blocks.len();
        let halves_a_block = if puzzle.first.colours.is_empty() {
            1
        } else {
            2
        };
        Self {
            rows: Interner::new(
                puzzle.first.flags.len()
                    + (3 + counted.len() + halves_a_block * blocks).div_ceil(2),
                puzzle.budget,
            ),
            row: Vec::new(),
            halves: Vec::new(),
            counted,
            halves_a_block,
            blocks,
        }
    }

    /// A row is the flags, and then in half words the walker, the commitment, the counts, the blocks
    /// and their colours.
    fn pack(&mut self, state: &State, commitment: Option<Commitment>) {
        self.rows.budget().count(PACKING);
        self.halves.clear();
        self.halves.push(state.walker.raw());
        self.halves
            .extend(commitment.map_or([NOWHERE, 0], |commitment| {
                [commitment.port.raw(), commitment.signals]
            }));
        self.halves
            .extend(self.counted.iter().map(|&name| state.stock[name] as u32));
        self.halves
            .extend(state.blocks.iter().map(|block| block.raw()));
        let first_block = 3 + self.counted.len();
        self.halves.resize(first_block + self.blocks, NOWHERE);
        let colours = state.colours.iter();
        self.halves
            .extend(colours.map(|colour| colour.map_or(0, |colour| 1 + colour.raw())));
        let length = first_block + self.halves_a_block * self.blocks;
        self.halves.resize(length.next_multiple_of(2), NOWHERE);
        self.row.clone_from(&state.flags);
        self.row.extend(
            self.halves
                .chunks_exact(2)
                .map(|pair| u64::from(pair[0]) | u64::from(pair[1]) << 32),
        );
    }

    pub(crate) fn intern(
        &mut self,
        state: &State,
        commitment: Option<Commitment>,
    ) -> Interned<StateId> {
        self.pack(state, commitment);
        self.rows.intern(&self.row)
    }

    pub(crate) fn find(&mut self, state: &State) -> Option<StateId> {
        self.pack(state, None);
        self.rows.find(&self.row)
    }

    pub(crate) fn unpack(
        &self,
        id: StateId,
        puzzle: &Puzzle<'_>,
        state: &mut State,
    ) -> Option<Commitment> {
        let (flags, pairs) = self.rows.get(id).split_at(state.flags.len());
        let half = |index: usize| (pairs[index / 2] >> (32 * (index % 2))) as u32;
        state.flags.copy_from_slice(flags);
        state.walker = Cell::from_raw(half(0));
        state.forced = None;
        state.stock.raw.fill(0);
        for (index, &name) in self.counted.iter().enumerate() {
            state.stock[name] = half(3 + index).into();
        }
        let blocks = (3 + self.counted.len()..).take(self.blocks).map(half);
        state.blocks.clear();
        state
            .blocks
            .extend(blocks.filter(|&cell| cell != NOWHERE).map(Cell::from_raw));
        state.colours.clear();
        if self.halves_a_block > 1 {
            let colours = (3 + self.counted.len() + self.blocks..).take(state.blocks.len());
            state
                .colours
                .extend(colours.map(|index| half(index).checked_sub(1).map(ColourId::from_raw)));
        }
        puzzle.game.count_plates(state);
        (half(1) != NOWHERE).then(|| Commitment {
            port: Cell::from_raw(half(1)),
            signals: half(2),
        })
    }
}
