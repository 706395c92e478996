//! Why people in a drawing have no way out, and what would give them one.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::ledger::why_exit;
use crate::algo::flood::flood;
use crate::base::text::{listed, quoted};
use crate::base::{Budget, Limited};
use crate::geometry::{Bounds, Point};
use crate::map::{Cell, Map, OutsideDoor, Place, Pos, WhyExit};

/// The rooms and the doors that one sentence names.
const MOST_NAMED: usize = 4;

/// A sentence for each cause, those that an amendment mends first.
pub(super) fn causes(map: &Map, trapped: &[Pos], budget: &Budget) -> Limited<Vec<String>> {
    let mut causes: Vec<(Cause<'_>, BTreeSet<String>)> = Vec::new();
    let mut seen = FxHashSet::default();
    for start in trapped.iter().filter_map(|&at| map.cell_at(at)) {
        let mut reached = FxHashSet::default();
        flood(
            [start],
            |cell| map.neighbours(cell),
            |cell| seen.insert(cell) && reached.insert(cell),
            budget,
        )?;
        if reached.is_empty() {
            continue;
        }
        let mut rooms: BTreeSet<String> = BTreeSet::new();
        for &cell in reached.iter().filter(|&&cell| map.is_start(cell)) {
            rooms.insert(
                map.tile(cell)
                    .label
                    .clone()
                    .unwrap_or_else(|| map.spot(map.pos(start))),
            );
        }
        let cause = cause_of(map, map.pos(start).floor, &reached);
        match causes.iter_mut().find(|(known, _)| *known == cause) {
            Some((_, known)) => known.extend(rooms),
            None => causes.push((cause, rooms)),
        }
    }
    causes.sort_by_key(|(cause, _)| !matches!(cause, Cause::NoExit(_)));
    Ok(causes
        .into_iter()
        .map(|(cause, rooms)| cause.sentence(map, &listed(rooms, MOST_NAMED)))
        .collect())
}

#[derive(PartialEq)]
enum Cause<'a> {
    /// They reach these doors to the outside, the likeliest first.
    NoExit(Vec<&'a OutsideDoor>),
    Closures,
    NoStair(u32),
    NoDoor,
    NoExitAtAll,
    NoWay,
}

fn cause_of<'a>(map: &'a Map, floor: u32, reached: &FxHashSet<Cell>) -> Cause<'a> {
    let mut doors = Vec::new();
    for account in map.ledger() {
        let can_be_amended = |door: &&OutsideDoor| {
            !door.is_exit
                && !matches!(
                    door.why,
                    WhyExit::Hatch
                        | WhyExit::Blocked
                        | WhyExit::InNoOpening
                        | WhyExit::OutsideStair
                )
        };
        doors.extend(
            account
                .doors
                .iter()
                .filter(can_be_amended)
                .filter(|door| is_before(map, door, account.floor, reached)),
        );
    }
    doors.sort_by_key(|door| door.why == WhyExit::OffTheGround);
    let has_stair = map
        .cells_where(|tile| tile.kind.stairs().is_some() || tile.exit.is_some())
        .any(|cell| map.pos(cell).floor == floor);
    let is_at_the_ground = doors
        .first()
        .is_some_and(|door| door.why != WhyExit::OffTheGround);
    let has_exits = map.cells_where(|tile| tile.exit.is_some()).next().is_some();
    if !map.closed.is_empty() && !is_at_the_ground {
        Cause::Closures
    } else if !has_stair && has_exits && !is_at_the_ground {
        Cause::NoStair(floor)
    } else if !doors.is_empty() {
        Cause::NoExit(doors)
    } else if !has_exits {
        Cause::NoExitAtAll
    } else if !reached.iter().any(|&cell| {
        matches!(
            map.kind(cell).place(),
            Some(Place::Gate(_) | Place::Landing(_))
        )
    }) {
        Cause::NoDoor
    } else {
        Cause::NoWay
    }
}

fn is_before(map: &Map, door: &OutsideDoor, floor: u32, reached: &FxHashSet<Cell>) -> bool {
    let Some((placement, origin)) = map
        .sheet(floor)
        .and_then(|sheet| Some((sheet.placement, sheet.placement.origin?)))
    else {
        return false;
    };
    let pixel =
        Point::new(door.point[0] - origin.x, origin.y - door.point[1]) * (1.0 / placement.scale);
    let mut squares =
        placement.squares_under(Bounds::round(pixel, pixel).grown(placement.pixels_a_cell() / 2.0));
    squares.any(|[x, y]| reached.contains(&map.cell(x, y, floor as usize)))
}

impl Cause<'_> {
    fn sentence(&self, map: &Map, rooms: &str) -> String {
        let is_a_model = !map.elements().is_empty();
        let is_furnished = map
            .plans
            .iter()
            .flat_map(|plans| plans.sheets.values())
            .any(|sheet| !sheet.fittings.is_empty());
        let look = match (is_a_model, is_furnished) {
            (true, true) => {
                "Look with --svg FILE. If furniture is in the way, `ignore` leaves it out."
            }
            (true, false) => {
                "Look with --svg FILE. If an element is in the way, `ignore` leaves it out."
            }
            (false, _) => "Look with --svg FILE for a line of wall across a doorway.",
        };
        match self {
            Self::NoExit(doors) => {
                let door = doors[0];
                let others = if doors.len() > 1 {
                    format!(
                        " Nor is {}.",
                        listed(doors[1..].iter().map(|door| door.name.clone()), MOST_NAMED)
                    )
                } else {
                    String::new()
                };
                let name = quoted(
                    door.global_id
                        .as_ref()
                        .filter(|_| door.name.contains(['*', '?']))
                        .unwrap_or(&door.name),
                );
                format!(
                    "The way out of {rooms} is {}, which is no exit: {}.{others} To use it, add to a scenario: doors = [{{ name = {name}, exit = true }}]",
                    door.name,
                    why_exit(door.why, false)
                )
            }
            Self::Closures => format!("With those closed, no way leads out of {rooms}."),
            Self::NoStair(floor) => format!(
                "No stair reaches {}, so no way leads out of {rooms}.",
                map.floor_title(*floor)
            ),
            Self::NoDoor => format!("No door or stair can be reached from {rooms}. {look}"),
            Self::NoExitAtAll => "The drawing has no exit. `show` says how its doors were read, and an area of a scenario can mark one.".to_owned(),
            Self::NoWay => format!("No exit can be reached from {rooms}. {look}"),
        }
    }
}
