//! Checks the openings that a measured result lists against the picture, and makes them gates.

use std::borrow::Cow;

use super::{Checked, Halt, require};
use crate::base::Budget;
use crate::geometry::Segment;
use crate::map::{Map, Opening};

/// An end lies this many pixels from a dark one at most, as a slanted wall is smoothed.
const WALL_PIXELS: f64 = 1.5;
/// A width is rounded to the centimetre.
const ROUNDING: f64 = 0.005_001;

pub(super) fn add<'a>(
    map: &'a Map,
    openings: &[Opening],
    budget: &Budget,
) -> Checked<Cow<'a, Map>> {
    for opening in openings {
        check(map, opening, budget)?;
    }
    let mut placed = openings.to_vec();
    let map = map.with_openings(&mut placed, budget)?;
    require!(
        placed == openings,
        "the openings do not lie on the cells that the result gives"
    );
    Ok(map)
}

/// An opening that was made up, or made narrower, would let a proof rule out times that are possible.
fn check(map: &Map, opening: &Opening, budget: &Budget) -> Checked<()> {
    let at = opening.at;
    let sheet = map.sheet(at.floor).filter(|_| map.is_measured());
    let sheet =
        sheet.ok_or_else(|| Halt::False(format!("the opening at {at} is on no measured plan")))?;
    let bitmap = &sheet.bitmap;
    let span = opening.span();
    let Segment { from, to } = span;
    let is_on_wall = |end| bitmap.bounds().contains(end) && bitmap.is_dark_near(end, WALL_PIXELS);
    require!(
        is_on_wall(from) && is_on_wall(to),
        "the opening at {at} does not reach from wall to wall"
    );
    let metres = span.length() * sheet.placement.scale;
    require!(
        metres > 0.0 && (metres - opening.width).abs() <= ROUNDING,
        "the opening at {at} is {metres:.2} m wide, not {} m",
        opening.width
    );
    budget.spend(16 * span.length() as usize)?;
    let inner = span.extended(-WALL_PIXELS.min(span.length() / 4.0));
    require!(
        bitmap.is_clear(inner),
        "the opening at {at} runs through a wall"
    );
    Ok(())
}
