//! The engine for maps whose state does not only grow: those with ice, conveyors, switches, plates, blocks, pits,
//! crumbling floor, `drops` or `unless`.
//!
//! It keeps whole states, packed into words, but only those just after an *event*: a step that changes more than
//! where the walker stands. A flood from each finds the fastest way to every next event.

pub(crate) mod blocks;
mod bound;
pub(crate) mod flood;
mod openers;
mod packing;
pub(crate) mod puzzle;
pub(crate) mod relaxed;
pub(crate) mod rooms;
pub(crate) mod search;
pub(crate) mod sokoban;

pub(crate) use packing::States;

use crate::map::Features;

/// It assumes nothing of a map, but for one walker.
pub(crate) const HANDLES: Features = crate::route::HANDLES.union(Features::MECHANICS);
