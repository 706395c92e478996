//! On a measured plan, warns of ways through the outdoors and of queues that have no room.

use std::collections::{BTreeMap, BTreeSet};

use super::Audit;
use crate::algo::flood::flood;
use crate::answer::{Evacuation, Stop};
use crate::base::{Budget, Dictionary, Limited, Lists};
use crate::geometry::Bounds;
use crate::geometry::free_space::narrowings::Shape;
use crate::geometry::navmesh::{Crossing, FixtureId, Owner, RegionId, SectionId};
use crate::map::{Cell, Concern, Map, Pos, QUEUE_DENSITY, SurveyedFloor, Warning};
use crate::solve::flow::model::building::Building;

struct Examiner<'a> {
    building: &'a Building<'a>,
    floor: &'a SurveyedFloor,
    /// By their first cells.
    fixtures: BTreeMap<Cell, FixtureId>,
    budget: &'a Budget,
}

pub(super) fn examine(
    building: &Building<'_>,
    answer: &Evacuation,
    audit: &mut Audit,
    budget: &Budget,
) -> Limited<()> {
    let map = building.map;
    let mut examiners = BTreeMap::new();
    for floor in &building.surveyed {
        let places = floor.marked.places.iter_enumerated();
        let fixtures = places.map(|(id, &(cell, _))| (cell, id)).collect();
        examiners.insert(
            floor.number,
            Examiner {
                building,
                floor,
                fixtures,
                budget,
            },
        );
    }
    if examiners.is_empty() {
        return Ok(());
    }

    let mut ways_outdoors = BTreeMap::<(u32, SectionId), (Pos, u64)>::new();
    // The places that people walk up to, with the regions from which they cross.
    let mut approaches = BTreeMap::<[u32; 3], BTreeSet<RegionId>>::new();
    for party in &answer.plan {
        budget.steps(party.stops.len())?;
        let is_meant = || {
            let exit = party.stops.last().map_or(party.from, |stop| stop.at);
            examiners
                .get(&exit.floor)
                .is_some_and(|examiner| examiner.is_meeting_point(exit))
        };
        let mut floor = party.from.floor;
        for stop in &party.stops {
            // Those who queue for a flight that they come to by another stand on stairs, which the plan does not show.
            let has_walked = std::mem::replace(&mut floor, stop.at.floor) == stop.at.floor;
            let Some(examiner) = examiners.get(&floor).filter(|_| has_walked) else {
                continue;
            };
            let navmesh = &examiner.floor.navmesh;
            let crossing = examiner.crossing_of(stop);
            if stop.tick > stop.arrive {
                let before = approaches.entry(stop.at.into()).or_default();
                before.extend(crossing.map(|crossing| navmesh.region_of(crossing.entry)));
            }
            if let Some(Crossing {
                section,
                entry,
                exit,
                ..
            }) = crossing
                && !navmesh.is_outdoors[entry.triangle]
                && navmesh.is_outdoors[exit.triangle]
                && !is_meant()
            {
                ways_outdoors
                    .entry((floor, section))
                    .or_insert((stop.at, 0))
                    .1 += u64::from(party.count);
            }
        }
    }
    for ((floor, section), (at, people)) in ways_outdoors {
        let span = examiners[&floor].floor.navmesh.sections[section].span;
        let rect = rect_of(map, at, span.bounds());
        audit.warnings.push(Warning::new(
            Concern::WayOutdoors { people },
            at,
            rect,
            true,
        ));
    }
    for examiner in examiners.values() {
        examiner.warn_of_queues(answer, &approaches, audit)?;
    }
    Ok(())
}

/// That of the mark at a position, or else that round an opening's line.
fn rect_of(map: &Map, at: Pos, line: Bounds) -> Option<[u32; 4]> {
    let bounds = map
        .mark(map.cell_at(at)?)
        .map_or(line.grown(1.0), |mark| mark.bounds);
    Some(map.sheet(at.floor)?.placement.rect(bounds))
}

impl Examiner<'_> {
    fn crossing_of(&self, stop: &Stop) -> Option<Crossing> {
        Some(self.floor.navmesh.crossings[self.floor.crossing_numbered(stop.crossing?)?])
    }

    fn fixture_at(&self, at: Pos) -> Option<FixtureId> {
        self.fixtures.get(&self.building.map.cell_at(at)?).copied()
    }

    /// An exit that stands in no opening and has the outdoors all round it. The way outdoors is then meant.
    fn is_meeting_point(&self, exit: Pos) -> bool {
        let navmesh = &self.floor.navmesh;
        self.fixture_at(exit).is_some_and(|id| {
            self.floor.marked.fixtures[id].span.is_none()
                && navmesh.ports[id]
                    .iter()
                    .all(|port| navmesh.is_outdoors[port.triangle])
        })
    }

    fn warn_of_queues(
        &self,
        answer: &Evacuation,
        approaches: &BTreeMap<[u32; 3], BTreeSet<RegionId>>,
        audit: &mut Audit,
    ) -> Limited<()> {
        let map = self.building.map;
        let navmesh = &self.floor.navmesh;
        let Some(sheet) = map.sheet(self.floor.number) else {
            return Ok(());
        };
        let square_metres_a_pixel = sheet.placement.scale.powi(2);
        let borders = navmesh.borders(self.budget)?;
        for place in answer
            .places
            .iter()
            .filter(|place| place.at.floor == self.floor.number)
        {
            let Some(mut before) = approaches.get(&<[u32; 3]>::from(place.at)).cloned() else {
                continue;
            };
            let ports = self
                .fixture_at(place.at)
                .map_or(&[][..], |id| &navmesh.ports[id]);
            let has_indoors = ports.iter().any(|port| !navmesh.is_outdoors[port.triangle]);
            let ports = ports
                .iter()
                .filter(|port| !has_indoors || !navmesh.is_outdoors[port.triangle]);
            before.extend(ports.map(|&port| navmesh.region_of(port)));

            let needed = place.longest_queue as f64 / QUEUE_DENSITY / square_metres_a_pixel;
            let room = self.room_before(before, &borders, needed)?;
            if room < needed && place.longest_queue > 1 {
                let concern = Concern::QueueDoesNotFit {
                    people: place.longest_queue,
                    square_metres: (10.0 * room * square_metres_a_pixel).round() / 10.0,
                };
                let line = self
                    .building
                    .opening_at(place.at)
                    .map(|opening| opening.span().bounds());
                let rect = rect_of(map, place.at, line.unwrap_or_default());
                audit
                    .warnings
                    .push(Warning::new(concern, place.at, rect, false));
            }
        }
        Ok(())
    }

    /// The square pixels that can be reached from some regions through no mark and no doorway, counted up to `most`.
    fn room_before(
        &self,
        first: BTreeSet<RegionId>,
        borders: &Lists<RegionId, SectionId>,
        most: f64,
    ) -> Limited<f64> {
        let navmesh = &self.floor.navmesh;
        let is_open = |id: &&SectionId| match navmesh.sections[**id].owner {
            Owner::Passage(passage) => navmesh.passages[passage].narrowest.shape != Shape::Doorway,
            Owner::Fixture(_) => false,
            Owner::Nobody => true,
        };
        let beside = |region: RegionId| {
            let sections = borders.of(region).iter().filter(is_open);
            sections.flat_map(|&id| navmesh.sides_of(&navmesh.sections[id]))
        };
        let mut seen = Dictionary::new(self.budget);
        let mut room = 0.0;
        let claim = |region: RegionId| {
            let is_new = room < most && seen.mark(region);
            if is_new {
                room += navmesh.areas[region];
            }
            is_new
        };
        flood(first, beside, claim, self.budget)?;
        Ok(room)
    }
}
