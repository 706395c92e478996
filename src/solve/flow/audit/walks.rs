//! On a measured plan, warns of ways through the outdoors and of queues that have no room.

use std::collections::{BTreeMap, BTreeSet};

use super::Audit;
use crate::algo::flood::flood;
use crate::answer::Evacuation;
use crate::base::{Budget, Dictionary, Limited};
use crate::geometry::Bounds;
use crate::map::{
    Cell, Concern, Map, NarrowingId, Origin, PlaceId, QUEUE_DENSITY, Shape, Survey, Warning,
};
use crate::solve::flow::least_time::walks::{Walks, trips};
use crate::solve::flow::model::building::Building;

/// Where people step outdoors.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    Place(PlaceId),
    Narrowing(NarrowingId),
    Cell(Cell),
}

pub(super) fn examine(
    building: &Building<'_>,
    walks: &Walks,
    answer: &Evacuation,
    audit: &mut Audit,
    budget: &Budget,
) -> Limited<()> {
    let Building { map, places, .. } = building;
    let Some(survey) = map.survey() else {
        return Ok(());
    };
    let mut gaps = BTreeMap::<Gap, (Cell, u64)>::new();
    let mut approaches = BTreeMap::<PlaceId, BTreeSet<Cell>>::new();
    let mut is_meant = BTreeMap::new();
    for trip in trips(building, &answer.plan) {
        budget.step()?;
        let walk = walks.of(trip);
        approaches
            .entry(trip.leg.to)
            .or_default()
            .extend(walk.approach);
        // An exit that stands in no opening may be a meeting point outdoors, and then this way is meant.
        let exit = trip
            .party
            .stops
            .last()
            .and_then(|stop| map.cell_at(stop.at));
        if let (Some(step), Some(exit)) = (walk.leaves_building, exit)
            && !*is_meant
                .entry(exit)
                .or_insert_with(|| is_meeting_point(building, survey, exit))
        {
            let (_, people) = gaps
                .entry(gap_at(building, survey, step))
                .or_insert((step[0], 0));
            *people += u64::from(trip.party.count);
        }
    }
    for (gap, (cell, people)) in gaps {
        let concern = Concern::WayOutdoors { people };
        match gap {
            Gap::Place(place) => audit.add(map, places.cells(place), concern, true),
            Gap::Cell(cell) => audit.add(map, &[cell], concern, true),
            Gap::Narrowing(id) => {
                let span = survey.narrowings[id].span;
                let at = map.pos(cell);
                let rect = map.sheet(at.floor).map(|sheet| {
                    sheet
                        .placement
                        .rect(Bounds::round(span.from, span.to).grown(1.0))
                });
                audit.warnings.push(Warning::new(concern, at, rect, true));
            }
        }
    }

    for place in answer.places.iter().filter(|place| place.longest_queue > 0) {
        let Some(id) = map.cell_at(place.at).and_then(|cell| places.at(cell)) else {
            continue;
        };
        // Those who queue for a flight that they come to by another stand on stairs, which the plan does not show.
        let Some(approach) = approaches
            .get(&id)
            .filter(|_| map.sheet(place.at.floor).is_some())
        else {
            continue;
        };
        let cell_area = map.cell_size.powi(2);
        let needed = (place.longest_queue as f64 / QUEUE_DENSITY / cell_area) as usize;
        let room = places.cells(id).len() + room_before(map, survey, approach, needed, budget)?;
        if room < needed {
            let square_metres = (10.0 * room as f64 * cell_area).round() / 10.0;
            audit.add(
                map,
                places.cells(id),
                Concern::QueueDoesNotFit {
                    people: place.longest_queue,
                    square_metres,
                },
                false,
            );
        }
    }
    Ok(())
}

/// An exit with the outdoors all round it.
fn is_meeting_point(building: &Building<'_>, survey: &Survey, exit: Cell) -> bool {
    let map = &building.map;
    let is_in_opening = map.mark(exit).is_some_and(|mark| mark.span.is_some());
    let is_outdoors =
        |cell: Cell| map.cells[cell] == map.cells[exit] || survey.outdoors.contains(&cell);
    let cells = building
        .places
        .at(exit)
        .map_or(&[][..], |place| building.places.cells(place));
    !is_in_opening
        && cells
            .iter()
            .all(|&cell| map.open_sides(cell).all(is_outdoors))
}

fn gap_at(building: &Building<'_>, survey: &Survey, [from, to]: [Cell; 2]) -> Gap {
    if let Some(place) = building.places.at(from) {
        return Gap::Place(place);
    }
    let mut crossed = building
        .map
        .straight_steps(from, to)
        .into_iter()
        .flat_map(|step| survey.crossed_by(step));
    crossed.next().map_or(Gap::Cell(from), Gap::Narrowing)
}

/// The cells that can be reached from these through no marked place and no doorway, counted up to `most`.
fn room_before(
    map: &Map,
    survey: &Survey,
    approach: &BTreeSet<Cell>,
    most: usize,
    budget: &Budget,
) -> Limited<usize> {
    let is_doorway = |step: [Cell; 2]| {
        survey
            .crossed_by(step)
            .any(|id| survey.narrowings[id].shape == Shape::Doorway)
    };
    let is_marked =
        |cell: Cell| map.kind(cell).place().is_some() && map.tile(cell).origin != Origin::Opening;
    let within_room = |cell: Cell| {
        map.open_sides(cell)
            .filter(move |&other| !is_doorway([cell, other]))
    };
    let mut seen = Dictionary::new(budget);
    let claim = |cell: Cell| seen.len() < most && !is_marked(cell) && seen.mark(cell);
    flood(approach.iter().copied(), within_room, claim, budget)?;
    Ok(seen.len())
}
