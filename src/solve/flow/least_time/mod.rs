//! The least time of a building: bounds on the horizon, and the search between them.

mod horizon;
mod nearest;
pub(crate) mod search;
pub(crate) mod static_flow;
pub(crate) mod stranded;
