//! When each floor's people are out, and the longest walk on it.

use crate::answer::{FloorSummary, LongestWalk, Party};
use crate::base::{Budget, Limited};
use crate::distance::field::Field;
use crate::distance::ways_out::{read_walks, walk_from};
use crate::geometry::Point;
use crate::map::{Cell, Features, Map, Pos, Steps, Tick};
use crate::solve::flow::model::building::Building;
use crate::solve::flow::model::network::NodeId;
use crate::solve::flow::model::stations::StationId;

pub(crate) fn summaries(
    building: &Building<'_>,
    plan: &[Party],
    budget: &Budget,
) -> Limited<Vec<FloorSummary>> {
    let map = building.map;
    let _memory = budget.hold(2 * size_of::<FloorSummary>() * map.floors() as usize)?;
    let mut floors: Vec<FloorSummary> = (0..map.floors())
        .map(|floor| FloorSummary {
            floor,
            name: map.floor_name(floor).map(str::to_owned),
            people: 0,
            out: None,
            ways_out: Vec::new(),
            longest_walk: None,
        })
        .collect();
    let Building {
        places,
        network,
        crowd,
        ..
    } = building;
    let members = crowd.members.iter().map(|member| &member.cohort);
    for cohort in members.chain(&crowd.trapped) {
        floors[map.pos(cohort.start).floor as usize].people += u64::from(cohort.people);
    }
    for party in plan {
        let out = &mut floors[party.from.floor as usize].out;
        *out = Some(party.out).max(*out);
    }
    for place in places.ids() {
        let node = &network.nodes[NodeId::of_station(StationId::of_place(place))];
        let cell = places.first(place);
        let leads_out_by_flight = map.kind(cell).stairs().is_some()
            && node.to_go != Tick::NEVER
            && !network.links[node.fastest].is_leg;
        if leads_out_by_flight || map.tile(cell).exit.is_some() {
            floors[map.pos(cell).floor as usize]
                .ways_out
                .push(map.pos(cell));
        }
    }
    // With doors, a walk depends on the walker's keys.
    if !map.uses(Features::DOORS) {
        let walks = read_walks(map, places, &floors, budget, |field| {
            longest_walks(map, field)
        })?;
        for (floor, walk) in floors.iter_mut().zip(walks) {
            floor.longest_walk = walk;
        }
    }
    Ok(floors)
}

fn longest_walks(map: &Map, field: &Field<'_>) -> Limited<Vec<Option<LongestWalk>>> {
    let budget = field.budget();
    let mut walks = Vec::new();
    for floor in 0..map.floors() as usize {
        let mut furthest = None;
        let mut longest = Steps::ZERO;
        let first = map.cell(0, 0, floor).index();
        let last = map
            .cell(map.width() as usize - 1, map.height() as usize - 1, floor)
            .index();
        for cell in (first..=last).map(Cell::new) {
            budget.spend(1)?;
            if field.time(cell).is_some_and(|time| time > longest)
                && let Some(time) = walk_from(map, field, cell)
            {
                furthest = Some(cell);
                longest = time;
            }
        }
        let path = furthest.map(|cell| field.descend(cell)).unwrap_or_default();
        budget.steps(1 + path.len())?;
        walks.push(furthest.map(|cell| {
            LongestWalk {
                metres: (10.0 * length_in_cells(map, &path) * map.cell_size).round() / 10.0,
                from: map.pos(cell),
                pixel: map.pixel_of(cell),
                point: map
                    .pixel_of(cell)
                    .and_then(|[x, y]| map.in_metres(floor as u32, Point::new(x.into(), y.into()))),
            }
        }));
    }
    Ok(walks)
}

/// The step into a portal counts as a straight one, and its jump as nothing.
fn length_in_cells(map: &Map, path: &[Cell]) -> f64 {
    let mut length = 0.0;
    for pair in path.windows(2) {
        let [from, to]: [Pos; 2] = [map.pos(pair[0]), map.pos(pair[1])];
        let is_diagonal =
            from.x != to.x && from.y != to.y && map.step_between(pair[0], pair[1]).is_some();
        length += if is_diagonal {
            std::f64::consts::SQRT_2
        } else {
            1.0
        };
    }
    length
}
