//! How long a flight of stairs takes, and where those of a model lead.

use std::collections::BTreeMap;

use super::Marked;
use super::area::Flight;
use crate::base::text::decimal;
use crate::map::{Cell, FlightEnd, Map};

/// The speed along a stair, as shares of that on the level. Down, the SFPE Handbook has 0.95 m a second to 1.19.
pub(in crate::read) const SHARE_DOWN: f64 = 0.8;
pub(in crate::read) const SHARE_UP: f64 = 0.6;
/// A plan does not show how high its storey is, so it is taken for this many metres.
const STOREY_HEIGHT: f64 = 3.5;
/// The metres along a stair of that height: 6.5 on the slope, with steps of 178 by 279 mm, and 3 round a half landing.
const STOREY_WALK: f64 = 9.5;

/// The landings of a model's flights whose other ends are still to be painted, by the number of the flight.
#[derive(Default)]
pub(in crate::read) struct LooseEnds(BTreeMap<usize, Cell>);

impl LooseEnds {
    pub(super) fn add(&mut self, flight: Flight, landing: Cell, map: &mut Map) {
        let stairwell = flight.stairwell;
        if let Some(other) = self.0.insert(flight.number, landing) {
            map.flights.insert(landing, FlightEnd { other, stairwell });
            map.flights.insert(
                other,
                FlightEnd {
                    other: landing,
                    stairwell,
                },
            );
        }
    }
}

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
