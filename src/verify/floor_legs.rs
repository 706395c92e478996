//! Works out the legs of a measured floor from its geometry, and checks a proof's crossings against its pixels.

use std::collections::{BTreeMap, VecDeque};

use super::legs::{Building, Crossing};
use super::lines::{Forest, taut};
use super::{Checked, require};
use crate::base::{Budget, Limited, List};
use crate::geometry::free_space::mesh::TriangleId;
use crate::geometry::navmesh::{CrossingId, FixtureId, Owner, Port};
use crate::geometry::{Point, Segment};
use crate::map::{Cell, Ground, Map, Place, PlaceId, SurveyedFloor};

/// A time this little over a whole second is that second.
const SLACK: f64 = 1e-6;
/// The time to go from a landing. It is whole, and so long that any exit of the floor is nearer.
const FROM_A_LANDING: f64 = 1e6;
/// An end lies this many pixels from a dark one at most, as a slanted wall is smoothed.
const WALL_PIXELS: f64 = 1.5;
/// A width is rounded to the centimetre.
const ROUNDING: f64 = 0.005_001;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Spot {
    Start(Cell),
    Fixture(FixtureId),
    Crossing(CrossingId),
}

/// The seconds of each shortest line, by its end and then its beginning.
type Walks = BTreeMap<Spot, List<(Spot, f64)>>;

impl Building<'_> {
    pub(super) fn add_floor(&mut self, floor: &SurveyedFloor, budget: &Budget) -> Limited<()> {
        let map = self.map;
        let mut starts = self.starts.to_vec();
        starts.retain(|&start| map.pos(start).floor == floor.number);
        let walks = walks(map, floor, &starts, budget)?;
        let to_go = times_to_go(floor, &walks, budget)?;
        // People count as at a crossing so much early that whole seconds are left.
        let early = |spot: Spot| {
            to_go
                .get(&spot)
                .map_or(0.0, |&left| (left - SLACK).ceil() - left)
        };

        let mut numbers = BTreeMap::<Spot, PlaceId>::new();
        for (&spot, &left) in &to_go {
            let place = match spot {
                Spot::Start(_) => None,
                Spot::Fixture(fixture) => self.places.at(floor.marked.places[fixture].0),
                Spot::Crossing(id) => floor.lane(map, id).map(|lane| {
                    let phase = (left - SLACK).ceil() as u64;
                    self.add_crossing(Crossing { lane, phase }, floor.number)
                }),
            };
            numbers.extend(place.map(|place| (spot, place)));
        }
        for (&end, &to) in &numbers {
            for &(beginning, seconds) in &walks[&end] {
                budget.step()?;
                let ticks = (seconds + early(beginning) - early(end) - 2.0 * SLACK).ceil() as u32;
                if let Spot::Start(start) = beginning {
                    self.add_first_leg(start, to, ticks)?;
                } else if let Some(&from) = numbers.get(&beginning) {
                    self.add_leg(from, to, ticks)?;
                }
            }
        }
        Ok(())
    }
}

fn walks(map: &Map, floor: &SurveyedFloor, starts: &[Cell], budget: &Budget) -> Limited<Walks> {
    let navmesh = &floor.navmesh;
    let _memory = budget.hold(navmesh.mesh.bytes() / 2)?;
    let forest = Forest::of(&navmesh.mesh);
    let mut beginnings = BTreeMap::<TriangleId, Vec<(Spot, Port)>>::new();
    let mut begin = |spot: Spot, port: Port| {
        beginnings
            .entry(forest.root(port))
            .or_default()
            .push((spot, port))
    };
    let mut ends = Vec::new();
    for (&start, port) in starts.iter().zip(floor.ports_of(map, starts, budget)?) {
        port.into_iter()
            .for_each(|port| begin(Spot::Start(start), port));
    }
    for (id, ports) in navmesh.ports.iter_enumerated() {
        ends.push((Spot::Fixture(id), &ports[..]));
        if let (_, Place::Landing(_)) = floor.marked.places[id] {
            ports
                .iter()
                .for_each(|&port| begin(Spot::Fixture(id), port));
        }
    }
    for (id, crossing) in navmesh.crossings.iter_enumerated() {
        ends.push((Spot::Crossing(id), std::slice::from_ref(&crossing.entry)));
        begin(Spot::Crossing(id), crossing.exit);
    }

    let turns_back = |beginning: Spot, end: Spot| match (beginning, end) {
        (Spot::Crossing(one), Spot::Crossing(other)) => {
            navmesh.crossings[one].section == navmesh.crossings[other].section
        }
        _ => beginning == end,
    };
    let mut walks = Walks::new();
    for (end, ports) in ends {
        let mut shortest = BTreeMap::<Spot, f64>::new();
        for &to in ports {
            for &(beginning, from) in beginnings.get(&forest.root(to)).into_iter().flatten() {
                // No line is shorter than the straight one.
                let known = shortest.get(&beginning).copied().unwrap_or(f64::INFINITY);
                if turns_back(beginning, end)
                    || seconds_on_plain_floor(map, floor, from.at.distance(to.at)) >= known
                {
                    continue;
                }
                let sides = forest.sides_between(from, to);
                budget.steps(1 + sides.len())?;
                let seconds = seconds_along(map, floor, &taut(from.at, sides, to.at));
                if seconds < known {
                    shortest.insert(beginning, seconds);
                }
            }
        }
        walks.insert(end, List::collect(shortest, budget)?);
    }
    Ok(walks)
}

fn seconds_on_plain_floor(map: &Map, floor: &SurveyedFloor, pixels: f64) -> f64 {
    let scale = map
        .sheet(floor.number)
        .map_or(0.0, |sheet| sheet.placement.scale);
    pixels * scale / map.speed
}

fn seconds_along(map: &Map, floor: &SurveyedFloor, corners: &[Point]) -> f64 {
    let mut pixels = 0.0;
    for pair in corners.windows(2) {
        let line = Segment::new(pair[0], pair[1]);
        pixels += line.length();
        for (figure, ground) in &floor.marked.grounds {
            let within = figure.length_within(line);
            pixels += match *ground {
                Ground::Costly(times) => within * f64::from(times - 1),
                Ground::OneWay(way)
                    if within > 0.0 && way.on_a_plan().dot(line.to - line.from) <= 0.0 =>
                {
                    f64::INFINITY
                }
                Ground::OneWay(_) => 0.0,
            };
        }
    }
    seconds_on_plain_floor(map, floor, pixels)
}

/// For each exit, landing and crossing that leads to one of those, with nothing closed.
fn times_to_go(
    floor: &SurveyedFloor,
    walks: &Walks,
    budget: &Budget,
) -> Limited<BTreeMap<Spot, f64>> {
    let mut to_go = BTreeMap::new();
    for (id, (_, place)) in floor.marked.places.iter_enumerated() {
        match place {
            Place::Exit(_) => to_go.insert(Spot::Fixture(id), 0.0),
            Place::Landing(_) => to_go.insert(Spot::Fixture(id), FROM_A_LANDING),
            Place::Gate(_) => None,
        };
    }
    let mut changed: VecDeque<(Spot, f64)> =
        to_go.iter().map(|(&spot, &left)| (spot, left)).collect();
    while let Some((end, left)) = changed.pop_front() {
        if left > to_go[&end] {
            continue;
        }
        budget.steps(walks[&end].len())?;
        for &(beginning, seconds) in &walks[&end] {
            if let Spot::Crossing(_) = beginning
                && to_go
                    .get(&beginning)
                    .is_none_or(|&known| left + seconds < known)
            {
                to_go.insert(beginning, left + seconds);
                changed.push_back((beginning, left + seconds));
            }
        }
    }
    Ok(to_go)
}

/// A narrowing that was not in the picture, or is wider there, would let a proof rule out times that are possible.
pub(super) fn check_pixels(
    map: &Map,
    floor: &SurveyedFloor,
    crossing: CrossingId,
    budget: &Budget,
) -> Checked<()> {
    let section = &floor.navmesh.sections[floor.navmesh.crossings[crossing].section];
    let (Owner::Passage(passage), Some(sheet)) = (section.owner, map.sheet(floor.number)) else {
        return Ok(());
    };
    let at = map.pos(floor.passage_cells[passage]);
    let span = section.span;
    let is_on_wall = |end: Point| {
        let is_closed = |&cell: &Cell| {
            sheet
                .placement
                .bounds(map.square(cell))
                .grown(WALL_PIXELS + 1.0)
                .contains(end)
        };
        sheet.bitmap.is_dark_near(end, WALL_PIXELS) || map.walled.iter().any(is_closed)
    };
    require!(
        is_on_wall(span.from) && is_on_wall(span.to),
        "the opening at {at} does not reach from wall to wall"
    );
    let metres = span.length() * sheet.placement.scale;
    let is_as_drawn = (metres - section.width).abs() <= ROUNDING;
    require!(
        is_as_drawn,
        "the opening at {at} is {metres:.2} m wide, not {} m",
        section.width
    );
    Ok(budget.spend(map.walled.len())?)
}
