//! Textbook algorithms and data structures. None of them knows what a map is.

pub(crate) mod bitboard;
pub(crate) mod components;
pub(crate) mod cover;
pub(crate) mod dijkstra;
pub(crate) mod flood;
pub(crate) mod hungarian;
pub(crate) mod interner;
pub(crate) mod local_search;
pub(crate) mod max_flow;
pub(crate) mod queue;
pub(crate) mod sets;
pub(crate) mod spanning_tree;
pub(crate) mod union_find;
