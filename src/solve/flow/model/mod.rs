//! A building as a network of places and legs, with its people in groups.

pub(crate) mod building;
pub(crate) mod crowd;
mod floor_legs;
mod gather;
mod keyed;
pub(crate) mod leg_cache;
pub(crate) mod legs;
pub(crate) mod limit;
mod needless_legs;
pub(crate) mod network;
mod side_rooms;
pub(crate) mod stations;
pub(crate) mod tally;
pub(crate) mod widen;
