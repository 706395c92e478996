//! All that a study takes for granted, subject by subject.

use std::collections::{BTreeMap, BTreeSet};

use super::assumptions::{MOST_NAMED, Row, of_the_reading};
use crate::answer::study::{Assumption, Study};
use crate::base::text::{capitalised, counted, decimal, listed, people};
use crate::map::{Aid, Delay, Map, People, Place, Spread, Timetable};

pub(super) fn of(map: &Map, study: &Study) -> Vec<Assumption> {
    let mut rows = of_the_model(map, study);
    rows.extend(of_the_reading(map));
    rows.extend(of_crowds(map));
    rows.extend(of_places(map));
    for fire in map.brief.iter().flat_map(|brief| &brief.fires) {
        let closings = fire
            .closes
            .iter()
            .map(|closing| format!("{} at {} s", closing.name, closing.at));
        rows.push((
            format!("Fire: {}", fire.name),
            format!("It closes {}.", listed(closings, usize::MAX)),
        ));
    }
    rows.into_iter()
        .map(|(subject, value)| Assumption { subject, value })
        .collect()
}

fn of_the_model(map: &Map, study: &Study) -> Vec<Row> {
    let (door, stair) = (map.flows.door, map.flows.stair);
    let runs = match study.runs {
        1 => "One of each case. A span of delays is spread evenly.".to_owned(),
        runs => format!(
            "{runs} of each case, from seed {}. The 95th percentile is judged, and nobody may be left behind in any run.",
            study.seed
        ),
    };
    let what_limits = match map.survey() {
        Some(survey) => format!(
            "Every narrowing of a plan limits the flow, and a gap under {} m is wall.",
            decimal(survey.min_width)
        ),
        None => format!(
            "Only gates, stairs and exits limit the flow. People walk on cells of {} m, with steps to {} neighbours.",
            decimal(map.cell_size),
            map.moves()
        ),
    };
    let rows = [
        ("Ways", "Each person takes their own fastest way, first come first served, and does not avoid a queue. They know what has closed when they set off, and choose again on finding their way shut.".to_owned()),
        ("Speed", format!("{} m a second, unless a crowd has its own. It falls with a density D as 1 − 0.266 D, from 0.54 people a square metre up. On stairs a slower person takes longer in proportion, and a faster one gains nothing.", decimal(map.speed))),
        ("Density", format!("Nobody enters a room, corridor or flight that holds {} people a square metre.", decimal(study.max_density))),
        ("Flow", format!(
            "A metre of width passes {} people a second in a doorway and {} on stairs, after {} m that goes unused, or {} m in a corridor.",
            decimal(door.per_metre()), decimal(stair.per_metre()), decimal(door.boundary()), decimal(map.flows.corridor().boundary())
        )),
        ("Openings", what_limits),
        ("Runs", runs),
        ("Least time", format!("It is proven for those who leave by an exit, all at {} m a second, with their earliest delays, perfect guidance, and queues that take no room.", decimal(study.greatest_speed))),
        ("Distances", "They are true shortest lines round walls and furniture, from the furthest spot of a room to the nearest exit or stair. A common path ends at the last line from wall to wall that all ways out must cross.".to_owned()),
    ];
    rows.map(|(subject, value)| (subject.to_owned(), value))
        .into()
}

/// A row for all the crowds that behave alike.
fn of_crowds(map: &Map) -> Vec<Row> {
    let mut alike = BTreeMap::<String, (u64, BTreeSet<&str>)>::new();
    let mut behaviours = BTreeMap::new();
    for start in map.starts() {
        let (tile, own) = (map.tile(start), map.people_on(start));
        let behaviour = behaviours
            .entry(tile.family)
            .or_insert_with(|| behaviour(own));
        let (count, labels) = alike.entry(behaviour.clone()).or_default();
        *count += u64::from(own.count);
        labels.extend(tile.label.as_deref());
    }
    let is_everyone = alike.len() == 1;
    let row = |(behaviour, (count, labels)): (String, (u64, BTreeSet<&str>))| {
        if is_everyone || labels.is_empty() {
            return (capitalised(&people(count)), behaviour);
        }
        let rooms = listed(labels.into_iter().map(str::to_owned), MOST_NAMED);
        (
            capitalised(&people(count)),
            format!("{behaviour} They are in {rooms}."),
        )
    };
    alike.into_iter().map(row).collect()
}

fn behaviour(crowd: &People) -> String {
    let habits = crowd.habits.as_deref().cloned().unwrap_or_default();
    let mut parts = vec![match (habits.delay, crowd.delay) {
        (Some(delay), _) => format!("set off after {delay} s"),
        (None, Delay { last: 0, .. }) => "set off at once".to_owned(),
        (None, Delay { first, last }) => format!(
            "set off after {} s",
            Spread::between(first.into(), last.into())
        ),
    }];
    parts.extend(
        habits
            .speed
            .map(|speed| format!("walk at {speed} m a second")),
    );
    parts.extend(habits.exit.map(|exit| format!("use {exit} while they can")));
    match habits.step_free {
        0 => {}
        u32::MAX => parts.push("cannot take steps".to_owned()),
        count => parts.push(format!(
            "include {count} in each crowd who cannot take steps"
        )),
    }
    format!("They {}.", listed(parts, usize::MAX))
}

/// What the table of passages does not say: times, lifts and refuges.
fn of_places(map: &Map) -> Vec<Row> {
    let mut rows = BTreeMap::new();
    for cell in map.cells_where(|tile| tile.kind.place().is_some()) {
        let mut parts = Vec::new();
        let Timetable { opens, closes } = match map.kind(cell).place() {
            Some(Place::Gate(gate)) => gate.timetable,
            Some(Place::Landing(stairs)) => stairs.timetable,
            Some(Place::Exit(exit)) => {
                let at_once = exit.capacity().map(|most| people(most.into()));
                parts.extend(match exit.aid {
                    Some(Aid::Lift) => at_once
                        .map(|most| format!("takes {most} in a round trip of {} s", exit.transit)),
                    Some(Aid::Refuge(Some(most))) => Some(format!(
                        "holds {}",
                        counted(most.into(), "person", "people")
                    )),
                    Some(Aid::Refuge(None)) => Some("holds any number".to_owned()),
                    None => {
                        at_once.map(|most| format!("takes {most} at once, for {} s", exit.transit))
                    }
                });
                exit.timetable
            }
            None => continue,
        };
        parts.extend((opens > 0).then(|| format!("opens at {opens} s")));
        parts.extend(closes.map(|closes| format!("closes at {closes} s")));
        if !parts.is_empty() {
            let row = || {
                (
                    capitalised(&map.describe(cell)),
                    format!("It {}.", listed(parts, usize::MAX)),
                )
            };
            rows.entry(map.tile(cell).family).or_insert_with(row);
        }
    }
    rows.into_values().collect()
}
