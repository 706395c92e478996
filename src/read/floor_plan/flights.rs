//! How long a flight of stairs takes.

use super::Marked;
use crate::base::text::decimal;

/// The speed along a stair, as shares of that on the level. Down, the SFPE Handbook has 0.95 m a second to 1.19.
pub(in crate::read) const SHARE_DOWN: f64 = 0.8;
pub(in crate::read) const SHARE_UP: f64 = 0.6;
/// A plan does not show how high its storey is, so it is taken for this many metres.
const STOREY_HEIGHT: f64 = 3.5;
/// The metres along a stair of that height: 6.5 on the slope, with steps of 178 by 279 mm, and 3 round a half landing.
const STOREY_WALK: f64 = 9.5;

/// Gives the flights down from a floor that say nothing of it the time of an ordinary storey. Returns that
/// assumption in words, if it was needed.
pub(in crate::read) fn time_flights(areas: &mut [Marked], speed: f64) -> Option<String> {
    let [down, up] =
        [SHARE_DOWN, SHARE_UP].map(|share| (STOREY_WALK / (share * speed)).ceil() as u32);
    let mut is_needed = false;
    for area in areas.iter_mut().filter(|area| area.element.is_none()) {
        is_needed |= area.spec.kind.fill_in_transit([down, up]);
    }
    is_needed.then(|| {
        format!(
            "A flight with no `transit` takes {down} s down and {up} s up, as for a storey {} m high.",
            decimal(STOREY_HEIGHT)
        )
    })
}
