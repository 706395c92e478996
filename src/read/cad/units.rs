//! Questions a unit that makes a building absurdly small or large.

use std::ops::RangeInclusive;

use crate::base::text::decimal;
use crate::base::{Error, Result};
use crate::read::amendments::Unit;

/// The longest side of a building, in metres.
const PLAUSIBLE: RangeInclusive<f64> = 3.0..=1000.0;
const TYPICAL: f64 = 30.0;

pub(super) fn is_plausible(metres: f64) -> bool {
    PLAUSIBLE.contains(&metres)
}

/// The unit that makes a length in a file's own numbers most like that of a building.
pub(super) fn likeliest(length: f64) -> Unit {
    let oddness = |unit: &Unit| (length * unit.metres() / TYPICAL).ln().abs();
    Unit::ALL
        .into_iter()
        .min_by(|a, b| oddness(a).total_cmp(&oddness(b)))
        .unwrap_or(Unit::M)
}

/// Metres for each of a file's own units. `length` is the longest side in those, and `stated` what the file says.
pub(super) fn settle(length: f64, stated: f64, given: Option<Unit>) -> Result<f64> {
    if let Some(unit) = given {
        return Ok(unit.metres());
    }
    if is_plausible(length * stated) {
        return Ok(stated);
    }
    let unit = likeliest(length);
    Err(Error::new(format!("in the unit that the file states, the building is {} m long", decimal(length * stated))).with_help(format!(
        "say `units = \"{}\"` in a scenario if it is {} m long; or name the stated unit, if that is right",
        unit.name(),
        decimal(length * unit.metres())
    )))
}
