//! Makes places wider in the network, for trying what that buys.

use super::building::Building;
use super::limit::{Limit, Throughput};
use crate::answer::{Remedy, Widening};
use crate::map::{Cell, Map, Place, SpecificFlow};

/// More width for one gate, exit or flight.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Extra {
    /// The first cell of the gate, exit or upper landing.
    pub place: Cell,
    /// Centimetres or, at an exit with a capacity, people.
    pub amount: u64,
}

/// What a place lets through as it is built, and the flow by which its width counts.
fn as_built(map: &Map, place: Cell) -> (Throughput, SpecificFlow) {
    let (limit, flow) = match map.kind(place).place().expect("passages belong to places") {
        Place::Gate(gate) => (Limit::of_rate(gate.rate, gate.timetable), map.flows.door),
        Place::Landing(stairs) => (
            Limit::of_rate(stairs.rate, stairs.timetable),
            map.flows.stair,
        ),
        Place::Exit(exit) => (Limit::of_exit(exit), map.flows.door),
    };
    (limit.throughput, flow)
}

/// The centimetres of a place that are in use, or its capacity. It is 0 if there is no limit.
pub(crate) fn size(map: &Map, place: Cell) -> u64 {
    match as_built(map, place) {
        (Throughput::Any, _) => 0,
        (Throughput::Rate(rate), flow) => flow.centimetres_in_use(rate),
        (Throughput::Capacity { people, .. }, _) => people.into(),
    }
}

impl Extra {
    pub(crate) fn throughput(self, map: &Map) -> Throughput {
        /// More than any crowd, and still a count that the flows can add to.
        const MOST_PEOPLE: u64 = i32::MAX as u64;
        match as_built(map, self.place) {
            (Throughput::Rate(rate), flow) if self.amount > 0 => {
                Throughput::Rate(flow.widened(rate, self.amount))
            }
            (Throughput::Capacity { people, transit }, _) if self.amount > 0 => {
                Throughput::Capacity {
                    people: self.amount.saturating_add(people.into()).min(MOST_PEOPLE) as u32,
                    transit,
                }
            }
            (unchanged, _) => unchanged,
        }
    }
}

impl Building<'_> {
    /// Gives these places their extra width, and all others none.
    pub(crate) fn widen(&mut self, extras: &[Extra]) {
        for id in self.network.links.indices() {
            let link = &self.network.links[id];
            if link.is_leg {
                continue;
            }
            let place = self.owner(link);
            let extra = extras.iter().find(|extra| extra.place == place);
            let extra = extra.copied().unwrap_or(Extra { place, amount: 0 });
            self.network.links[id].limit.throughput = extra.throughput(&self.map);
        }
    }

    /// `time` is the least with the extras, and `as_built` without.
    pub(crate) fn remedy(&self, extras: &[Extra], time: u32, as_built: u32) -> Remedy {
        let mut places = Vec::new();
        for extra in extras {
            let at = self.map.pos(extra.place);
            let mut widening = Widening {
                name: String::new(),
                at,
                opening: self
                    .openings
                    .iter()
                    .find(|opening| opening.at == at)
                    .cloned(),
                wider_by: None,
                rate: None,
                capacity: None,
            };
            match extra.throughput(&self.map) {
                Throughput::Any => {}
                Throughput::Rate(rate) => {
                    widening.wider_by = Some(extra.amount as f64 / 100.0);
                    widening.rate = Some(rate.per_second());
                }
                Throughput::Capacity { people, .. } => widening.capacity = Some(people),
            }
            places.push(widening);
        }
        Remedy {
            summary: String::new(),
            places,
            time,
            saves: as_built.saturating_sub(time),
        }
    }
}
