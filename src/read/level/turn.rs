//! The flips and turns of a tile, which turn its `dir` and its sides with it.

use crate::map::Direction::{self, East, North, South, West};
use crate::map::{KindSpec, Spec};

/// What each of [`Direction::ALL`] becomes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Turn([Direction; 4]);

impl Default for Turn {
    fn default() -> Self {
        Self(Direction::ALL)
    }
}

impl Turn {
    const FLIP_X: Self = Self([North, West, South, East]);
    const FLIP_Y: Self = Self([South, East, North, West]);
    /// Columns become rows.
    const TRANSPOSE: Self = Self([West, South, East, North]);
    /// The mirror image in the other diagonal.
    const ANTITRANSPOSE: Self = Self([East, North, West, South]);
    pub(super) const CLOCKWISE: Self = Self([East, South, West, North]);

    /// What a tile's flips do to the sides of its cell. They apply in this order: in the diagonal, from side to
    /// side, and from top to bottom.
    pub(super) fn of_flips(flips: [bool; 3], is_isometric: bool) -> Self {
        let turns = if is_isometric {
            [Self::FLIP_Y, Self::TRANSPOSE, Self::ANTITRANSPOSE]
        } else {
            [Self::TRANSPOSE, Self::FLIP_X, Self::FLIP_Y]
        };
        let mut whole = Self::default();
        for (is_flipped, turn) in flips.into_iter().zip(turns) {
            if is_flipped {
                whole = whole.then(turn);
            }
        }
        whole
    }

    fn of(self, side: Direction) -> Direction {
        self.0[side as usize]
    }

    pub(super) fn then(self, next: Self) -> Self {
        Self(self.0.map(|side| next.of(side)))
    }

    pub(super) fn apply(self, spec: &mut Spec) {
        let lists = [
            Some(&mut spec.walls),
            spec.enter.as_mut(),
            spec.leave.as_mut(),
        ];
        for side in lists.into_iter().flatten().flatten() {
            *side = self.of(*side);
        }
        if let KindSpec::Oneway { dir } | KindSpec::Conveyor { dir, .. } = &mut spec.kind {
            *dir = self.of(*dir);
        }
    }
}
