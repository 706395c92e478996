//! The formats that are plain text: grids, Moving AI maps, Sokoban files and the inputs of judges.

pub(crate) mod cases;
pub(crate) mod contest;
pub(crate) mod glyphs;
pub(crate) mod grid;
pub(crate) mod movingai;
pub(super) mod questions;
#[cfg(feature = "cli")]
pub(crate) mod repaint;
pub(crate) mod sokoban;
mod tokens;
