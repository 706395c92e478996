//! Distances over cells, and the graph of points of interest that searches run on.

pub(crate) mod bitboard;
pub(crate) mod components;
mod dead_ends;
mod doorways;
pub(crate) mod field;
mod flood;
pub(crate) mod graph;
pub(crate) mod graph_builder;
pub(crate) mod locks;
mod moves;
pub(crate) mod queue;
pub(crate) mod relaxed;
mod rooms;
pub(crate) mod sets;
pub(crate) mod states;
pub(crate) mod table;
