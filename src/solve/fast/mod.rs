//! Engines that each take one kind of plain map, and are much faster on it than the general ones.

pub(crate) mod corners;
pub(crate) mod direct;
pub(crate) mod small_maze;
pub(crate) mod small_room;
pub(crate) mod sokoban;
