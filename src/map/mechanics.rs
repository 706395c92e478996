//! The questions about a kind that only maps with blocks, ice, switches and the like need answered.

#![deny(clippy::wildcard_enum_match_arm)]

use super::{ColourId, Direction, KeyId, Kind, Plate, Switch};

/// When a block can be pushed into a cell.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum TakesBlocks {
    Never,
    Always,
    /// Once the key or button there is taken.
    OnceTaken,
    /// While the door is open with nothing to pay.
    WhileOpen,
}

/// What a cell does in a game, beyond keys, doors and jumps.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mechanic<'a> {
    None,
    /// It forces the next step: towards `dir`, or else straight on.
    Slippery {
        dir: Option<Direction>,
        unless: &'a [KeyId],
    },
    Pit {
        unless: &'a [KeyId],
    },
    /// A step into it ends the attempt.
    Hazard {
        unless: &'a [KeyId],
    },
    Switch(Switch),
    Plate(Plate),
    Crumble,
}

impl<'a> Mechanic<'a> {
    /// The names that make it plain floor.
    pub(crate) fn unless(self) -> &'a [KeyId] {
        match self {
            Self::Slippery { unless, .. } | Self::Pit { unless } | Self::Hazard { unless } => {
                unless
            }
            Self::None | Self::Switch(_) | Self::Plate(_) | Self::Crumble => &[],
        }
    }
}

impl Kind {
    /// It is asked of the ground, so a block or a person is plain floor here.
    #[inline]
    pub(crate) fn mechanic(&self) -> Mechanic<'_> {
        match self {
            Self::Ice(unless) => Mechanic::Slippery { dir: None, unless },
            Self::Conveyor(dir, unless) => Mechanic::Slippery {
                dir: Some(*dir),
                unless,
            },
            Self::Pit(unless) => Mechanic::Pit { unless },
            Self::Hazard(unless) => Mechanic::Hazard { unless },
            Self::Switch(switch) => Mechanic::Switch(*switch),
            Self::Plate(plate) => Mechanic::Plate(*plate),
            Self::Crumble => Mechanic::Crumble,
            Self::Wall
            | Self::Floor { .. }
            | Self::Person(_)
            | Self::Key(_)
            | Self::Button(_)
            | Self::Door(_)
            | Self::Oneway(_)
            | Self::Portal(_)
            | Self::Stairs(_)
            | Self::Gate(_)
            | Self::Exit(_)
            | Self::Block(_) => Mechanic::None,
        }
    }

    #[inline]
    pub(crate) fn takes_blocks(&self) -> TakesBlocks {
        match self {
            Self::Floor { .. }
            | Self::Person(_)
            | Self::Block(_)
            | Self::Plate(_)
            | Self::Ice(_)
            | Self::Conveyor(..)
            | Self::Pit(_) => TakesBlocks::Always,
            Self::Button(button) if button.in_wall => TakesBlocks::Never,
            Self::Key(_) | Self::Button(_) => TakesBlocks::OnceTaken,
            Self::Door(_) => TakesBlocks::WhileOpen,
            Self::Wall
            | Self::Oneway(_)
            | Self::Portal(_)
            | Self::Stairs(_)
            | Self::Gate(_)
            | Self::Exit(_)
            | Self::Switch(_)
            | Self::Hazard(_)
            | Self::Crumble => TakesBlocks::Never,
        }
    }

    /// Whether a block or a person can start on it.
    pub(crate) fn can_lie_beneath(&self) -> bool {
        match self {
            Self::Floor { .. } | Self::Plate(_) | Self::Ice(_) | Self::Conveyor(..) => true,
            Self::Wall
            | Self::Person(_)
            | Self::Key(_)
            | Self::Button(_)
            | Self::Door(_)
            | Self::Oneway(_)
            | Self::Portal(_)
            | Self::Stairs(_)
            | Self::Gate(_)
            | Self::Exit(_)
            | Self::Block(_)
            | Self::Pit(_)
            | Self::Switch(_)
            | Self::Hazard(_)
            | Self::Crumble => false,
        }
    }

    #[inline]
    pub(crate) fn is_block(&self) -> bool {
        matches!(self, Self::Block(_))
    }

    /// That of a block or a plate.
    pub(crate) fn colour(&self) -> Option<ColourId> {
        if let Self::Block(colour) = self {
            return *colour;
        }
        self.plate()?.colour
    }

    #[inline]
    pub(crate) fn is_hazard(&self) -> bool {
        matches!(self, Self::Hazard(_))
    }

    /// Whether it is a block or a person, and so stands on something.
    pub(crate) fn stands_on_ground(&self) -> bool {
        self.is_block() || self.people().is_some()
    }

    #[inline]
    pub(crate) fn plate(&self) -> Option<Plate> {
        if let Mechanic::Plate(plate) = self.mechanic() {
            Some(plate)
        } else {
            None
        }
    }

    #[inline]
    pub(crate) fn is_slippery(&self) -> bool {
        matches!(self.mechanic(), Mechanic::Slippery { .. })
    }

    /// Whether a block slides on over it.
    #[inline]
    pub(crate) fn is_ice(&self) -> bool {
        matches!(self.mechanic(), Mechanic::Slippery { dir: None, .. })
    }
}
