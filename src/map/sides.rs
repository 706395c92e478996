//! The sides of a cell across which it cannot be entered or left.

use super::Direction;

/// Each has a bit for each of [`Direction::ALL`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sides {
    no_entry: u8,
    no_exit: u8,
    /// It says anything at all of its sides, which keeps diagonal steps away.
    pub is_given: bool,
}

fn bits(sides: &[Direction]) -> u8 {
    sides.iter().fold(0, |bits, &side| bits | 1 << side as u8)
}

impl Sides {
    pub(super) fn new(
        walls: &[Direction],
        enter: Option<&[Direction]>,
        leave: Option<&[Direction]>,
    ) -> Self {
        let all_but =
            |only: Option<&[Direction]>| only.map_or(0, |only| bits(&Direction::ALL) & !bits(only));
        Self {
            no_entry: bits(walls) | all_but(enter),
            no_exit: bits(walls) | all_but(leave),
            is_given: !walls.is_empty() || enter.is_some() || leave.is_some(),
        }
    }

    /// Those of two things on one cell.
    pub(crate) fn with(self, other: Self) -> Self {
        Self {
            no_entry: self.no_entry | other.no_entry,
            no_exit: self.no_exit | other.no_exit,
            is_given: self.is_given || other.is_given,
        }
    }

    #[inline]
    pub(crate) fn lets_in(self, side: Direction) -> bool {
        self.no_entry >> side as u8 & 1 == 0
    }

    #[inline]
    pub(crate) fn lets_out(self, side: Direction) -> bool {
        self.no_exit >> side as u8 & 1 == 0
    }
}
