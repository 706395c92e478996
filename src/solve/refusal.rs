//! The errors for a question that does not fit its map.

use crate::base::{Error, ErrorKind, Result};
use crate::map::{Census, Features, Map};

pub(super) fn require_somebody(census: &Census) -> Result<()> {
    if census.start_cells == 0 {
        return Err(Error::of_kind(
            ErrorKind::NoStart,
            "there is nobody on the map: it has no @",
        )
        .with_help("draw a person (@)"));
    }
    Ok(())
}

pub(super) fn require_straight_pushes(census: &Census) -> Result<()> {
    if census
        .features
        .contains(Features::BLOCKS | Features::DIAGONALS)
    {
        let message = "a map with blocks must have moves = 4";
        return Err(Error::of_kind(ErrorKind::Unsupported, message)
            .with_help("a block is pushed only straight"));
    }
    Ok(())
}

/// Names the first cell whose rule the engine does not handle.
pub(super) fn unsupported(participle: &str, map: &Map, handled: Features) -> Error {
    let what = match map.first_with(handled.complement()) {
        Some(cell) => format!(
            "{} ({})",
            map.describe(cell),
            map.tile(cell).mechanic_noun()
        ),
        None => "these rules".to_owned(),
    };
    Error::of_kind(
        ErrorKind::Unsupported,
        format!("a map with {what} cannot be {participle}"),
    )
}
