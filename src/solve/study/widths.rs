//! What the passages of a case let through and its spaces hold, as built or with some places wider.

use std::collections::BTreeMap;

use index_vec::IndexVec;

use super::course::Course;
use super::spaces::{LEAST_AREA, SpaceId};
use crate::map::{Aid, Cell};
use crate::solve::flow::model::limit::{Limit, Throughput};
use crate::solve::flow::model::network::{LinkId, NodeId};
use crate::solve::flow::model::stations::Station;
use crate::solve::flow::model::widen::Extra;

/// A flight is as long as a walk at so many metres a second, which is that of the SFPE Handbook down a common stair.
const ON_STAIRS: f64 = 0.95;

pub(super) struct Widths {
    /// Of the passages.
    pub limits: IndexVec<LinkId, Limit>,
    /// For the landing of a lift, the first landing that has the same car.
    pub cars: BTreeMap<LinkId, LinkId>,
    /// The people a tick whom each node's own passage lets through.
    pub paces: IndexVec<NodeId, f64>,
    pub spaces: IndexVec<SpaceId, Holding>,
}

#[derive(Clone, Copy)]
pub(super) struct Holding {
    /// The density that each person adds.
    pub each: f64,
    pub most: u32,
}

impl Widths {
    pub(super) fn new(course: &Course<'_>, extras: &[Extra]) -> Self {
        let (map, network) = (course.building.map, &course.building.network);
        let amounts: BTreeMap<Cell, u64> = extras
            .iter()
            .map(|extra| (extra.place, extra.amount))
            .collect();
        let amount = |owner: Station| amounts.get(&owner.cell()).copied().unwrap_or(0);
        let mut limits = IndexVec::new();
        let mut paces = network.table(f64::INFINITY);
        let mut cars = BTreeMap::new();
        let mut first_landings = BTreeMap::new();
        for (id, link) in network.links.iter_enumerated().take(course.passages) {
            let owner = course.owner(id);
            let mut limit = link.limit;
            limit.throughput = owner.widened(map, amount(owner));
            limits.push(limit);
            paces[link.from] = limit.pace();
            if course.ground[id].aid == Some(Aid::Lift) {
                let label = map.tile(owner.cell()).label.as_ref();
                cars.insert(
                    id,
                    label.map_or(id, |label| *first_landings.entry(label).or_insert(id)),
                );
            }
        }

        let mut areas = course.site.spaces.areas();
        for &flight in &course.flights {
            let owner = course.owner(flight);
            areas.push(match (limits[flight].throughput, owner.width(map)) {
                (Throughput::Rate(_), Some(width)) => {
                    // It is as long one way as the other, and is taken faster downwards.
                    let seconds = map
                        .kind(owner.cell())
                        .stairs()
                        .map_or(0, |stairs| stairs.transit);
                    let length = f64::from(seconds) * ON_STAIRS;
                    (length * (width + amount(owner) as f64 / 100.0)).max(LEAST_AREA)
                }
                _ => f64::INFINITY,
            });
        }
        let holding = |area: &f64| Holding {
            each: 1.0 / area,
            most: (area * course.site.max_density + 1e-9) as u32,
        };
        Self {
            paces,
            limits,
            cars,
            spaces: areas.iter().map(holding).collect(),
        }
    }
}
