//! The legs of a measured floor: shortest lines within one region, from a start or a stop to the next stop.
//!
//! It is the time to go that is rounded up, once, and not each leg. People are counted as at a crossing a fraction of
//! a second early, so that a whole number of seconds is left from there. On their fastest way, no leg then loses
//! anything. Times to go are those of the floor as it was built, so that closing a place changes no other leg.

use std::sync::Arc;

use index_vec::{IndexVec, index_vec};

use super::legs::FromStarts;
use crate::algo::dijkstra::Dijkstra;
use crate::base::{Budget, Limited, List, Lists, index_type};
use crate::distance::shortest_lines::ShortestLines;
use crate::geometry::navmesh::{CrossingId, FixtureId, Port};
use crate::map::{Cell, Map, Place, Steps, SurveyedFloor, Tick};

index_type!(
    /// The fixtures of a floor, and then its crossings.
    pub(crate) WaypointId
);

/// A time this little over a whole second is that second.
const SLACK: f64 = 1e-6;
/// A landing counts as so many seconds from the outside, so that times to go lead to an exit if the floor has one.
const BY_STAIRS: f64 = 1e6;
/// The turns of every rate repeat after so many ticks.
const PERIOD: f64 = 1000.0;

#[derive(Clone, Copy)]
pub(crate) enum Waypoint {
    Fixture(FixtureId),
    Crossing(CrossingId),
}

#[derive(Clone, Copy)]
enum Source {
    Start(u32),
    Waypoint(WaypointId),
}

pub(crate) struct FloorLegs {
    pub floor: Arc<SurveyedFloor>,
    /// The legs into each waypoint. One that leads nowhere has none.
    pub from_starts: IndexVec<WaypointId, Option<Arc<FromStarts>>>,
    pub from_waypoints: Lists<WaypointId, (WaypointId, Tick)>,
    /// In seconds, from where each is passed.
    to_go: IndexVec<WaypointId, Steps>,
}

impl FloorLegs {
    /// Puts the floor's `starts` in order of their regions. The first has the index `first_start` among all.
    pub(crate) fn new(
        map: &Map,
        floor: Arc<SurveyedFloor>,
        starts: &mut [Cell],
        first_start: usize,
        budget: &Budget,
    ) -> Limited<Self> {
        let count = floor.marked.places.len() + floor.navmesh.crossings.len();
        let mut legs = Self {
            from_starts: index_vec![None; count],
            from_waypoints: Lists::new(count, budget)?,
            to_go: IndexVec::new(),
            floor: Arc::clone(&floor),
        };
        let mut lines = ShortestLines::new(map, &floor, budget)?;
        for (index, port) in order_by_region(map, &floor, starts, budget)?
            .iter()
            .enumerate()
        {
            if let (_, Some(port)) = *port {
                lines.add_source(Source::Start(index as u32), port);
            }
        }
        let mut to_go = index_vec![Steps::NEVER; count];
        let mut search = Dijkstra::new(&mut to_go, budget);
        for id in legs.from_starts.indices() {
            match legs.waypoint(id) {
                Waypoint::Crossing(crossing) => {
                    lines.add_source(Source::Waypoint(id), floor.navmesh.crossings[crossing].exit)
                }
                Waypoint::Fixture(fixture) => match floor.marked.places[fixture].1 {
                    Place::Exit(_) => search.offer(id, Steps::ZERO),
                    Place::Landing(_) => {
                        search.offer(id, Steps(BY_STAIRS));
                        for &port in &floor.navmesh.ports[fixture] {
                            lines.add_source(Source::Waypoint(id), port);
                        }
                    }
                    Place::Gate(_) => {}
                },
            }
        }

        let mut walks = List::new(budget);
        let mut from_starts = Nearest::new(starts.len(), budget)?;
        let mut from_waypoints = Nearest::new(count, budget)?;
        while let Some((left, to)) = search.settle_next()? {
            for &port in legs.entries(to) {
                lines.to(port, |line| match line.source {
                    Source::Start(start) => from_starts.offer(start as usize, line.seconds),
                    Source::Waypoint(from) => from_waypoints.offer(from.index(), line.seconds),
                })?;
            }
            let first_legs = from_starts.take_in_order();
            legs.from_starts[to] = Some(Arc::new(rounded(
                &first_legs,
                lead(left),
                first_start,
                budget,
            )?));
            for (from, seconds) in from_waypoints.take_in_order() {
                let from = WaypointId::new(from);
                if legs.is_turning_back(from, to) {
                    continue;
                }
                walks.push((from, to, seconds));
                if let Waypoint::Crossing(_) = legs.waypoint(from) {
                    search.offer(from, left + Steps(seconds));
                }
            }
        }
        for &(from, to, seconds) in &walks {
            let leg = whole(seconds + lead(to_go[from]) - lead(to_go[to]));
            legs.from_waypoints.push(to, (from, leg));
        }
        legs.to_go = to_go;
        Ok(legs)
    }

    pub(crate) fn waypoint(&self, id: WaypointId) -> Waypoint {
        match id.index().checked_sub(self.floor.marked.places.len()) {
            Some(crossing) => Waypoint::Crossing(CrossingId::new(crossing)),
            None => Waypoint::Fixture(FixtureId::new(id.index())),
        }
    }

    /// The ticks by which a crossing's turns are shifted. Who has a turn at one then has a turn at each like one on
    /// their fastest way, as cars have on a green wave.
    pub(crate) fn phase(&self, id: WaypointId) -> u16 {
        ((self.to_go[id].0 - SLACK).ceil() % PERIOD) as u16
    }

    fn entries(&self, id: WaypointId) -> &[Port] {
        match self.waypoint(id) {
            Waypoint::Fixture(fixture) => &self.floor.navmesh.ports[fixture],
            Waypoint::Crossing(crossing) => {
                std::slice::from_ref(&self.floor.navmesh.crossings[crossing].entry)
            }
        }
    }

    /// Nobody gains by crossing a section and crossing it again, as both sides have the same ports.
    fn is_turning_back(&self, from: WaypointId, to: WaypointId) -> bool {
        let crossings = &self.floor.navmesh.crossings;
        match (self.waypoint(from), self.waypoint(to)) {
            (Waypoint::Crossing(from), Waypoint::Crossing(to)) => {
                crossings[from].section == crossings[to].section
            }
            _ => from == to,
        }
    }
}

/// The fraction of a second that a time to go lacks of a whole number.
fn lead(to_go: Steps) -> f64 {
    (to_go.0 - SLACK).ceil() - to_go.0
}

fn whole(seconds: f64) -> Tick {
    Tick((seconds - 2.0 * SLACK).ceil() as u32).min(Tick::TOO_LONG)
}

/// `walks` are the seconds from some starts of the floor, in order.
fn rounded(
    walks: &[(usize, f64)],
    lead: f64,
    first_start: usize,
    budget: &Budget,
) -> Limited<FromStarts> {
    let first = walks.first().map_or(0, |&(start, _)| start);
    let end = walks.last().map_or(0, |&(start, _)| start + 1);
    let mut ticks = List::filled(end - first, Tick::NEVER, budget)?;
    for &(start, seconds) in walks {
        ticks[start - first] = whole(seconds - lead);
    }
    Ok(FromStarts {
        first: first_start + first,
        ticks,
    })
}

/// The starts that have legs to one waypoint then lie side by side. Returns them with their ports.
fn order_by_region(
    map: &Map,
    floor: &SurveyedFloor,
    starts: &mut [Cell],
    budget: &Budget,
) -> Limited<List<(Cell, Option<Port>)>> {
    let ports = floor.ports_of(map, starts, budget)?;
    let mut located = List::collect(starts.iter().copied().zip(ports), budget)?;
    located.sort_unstable_by_key(|&(cell, port)| {
        (port.map(|port| floor.navmesh.region_of(port)), cell)
    });
    for (start, &(cell, _)) in starts.iter_mut().zip(&located) {
        *start = cell;
    }
    Ok(located)
}

/// The least seconds that have been offered for each index.
struct Nearest {
    seconds: List<f64>,
    offered: Vec<usize>,
}

impl Nearest {
    fn new(count: usize, budget: &Budget) -> Limited<Self> {
        Ok(Self {
            seconds: List::filled(count, f64::INFINITY, budget)?,
            offered: Vec::new(),
        })
    }

    #[inline]
    fn offer(&mut self, index: usize, seconds: f64) {
        if seconds < self.seconds[index] {
            if self.seconds[index] == f64::INFINITY {
                self.offered.push(index);
            }
            self.seconds[index] = seconds;
        }
    }

    fn take_in_order(&mut self) -> Vec<(usize, f64)> {
        self.offered.sort_unstable();
        let take = |index: usize| {
            (
                index,
                std::mem::replace(&mut self.seconds[index], f64::INFINITY),
            )
        };
        self.offered.drain(..).map(take).collect()
    }
}
