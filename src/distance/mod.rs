//! Distances over the cells of a map, for the solvers and for pictures.

pub(crate) mod field;
pub(crate) mod legs;
pub(crate) mod moves;
pub(crate) mod shortest_lines;
pub(crate) mod ways_out;
