//! A route as text.

use super::board::{self, Crop, TOO_LARGE};
use super::{cause, counts_steps, duration, list, paragraph, step_noun};
use crate::answer::story::Story;
use crate::answer::{Action, Event, Route, Status};
use crate::base::text::{capitalised, decimal, printable};
use crate::base::{Goal, Limited};
use crate::map::{Map, TOLERANCE};
use crate::render::context::Context;
use crate::render::explain::{destination, dropped_at};

/// The events that a report or a picture lists, which is about half a screen.
pub(in crate::render) const MOST_EVENTS: usize = 150;

pub(super) fn headline(map: &Map, route: &Route) -> String {
    let what = match route.goal {
        Goal::Exit => "out",
        Goal::Keys => "every key",
        Goal::All => "every key and out",
        Goal::Plates => "a block on every plate",
        Goal::Return => "back",
    };
    let stopped = cause(route.stopped);
    let bound = || duration(map, route.lower_bound.unwrap_or(0.0));
    let Some(time) = route.time else {
        return match route.status {
            Status::Impossible => format!("Impossible: no walk gets {what}."),
            _ => format!(
                "{stopped}: no route so far, and none takes less than {}.",
                bound()
            ),
        };
    };
    let takes = duration(map, time);
    match (route.status, route.before) {
        (Status::Late, Some(before)) => {
            let miss = if time - before < TOLERANCE {
                "only ties with it".to_owned()
            } else {
                format!("misses it by {}", duration(map, time - before))
            };
            format!(
                "Late: {what} in {takes} at best. The deadline is strictly before {}, and that {miss}.",
                decimal(before)
            )
        }
        (Status::Feasible, _) => format!(
            "{stopped}: {what} in {takes} so far, and no route takes less than {}.",
            bound()
        ),
        _ if route.goal == Goal::Keys && !map.has_key() => {
            "The map has no key, so there is nothing to do.".to_owned()
        }
        _ => format!("{} in {takes}. No route is faster.", capitalised(what)),
    }
}

pub(super) fn write(context: &Context<'_>, route: &Route, out: &mut String) -> Limited<()> {
    let map = context.map;
    *out += &list(
        route
            .obstacles
            .iter()
            .map(|obstacle| obstacle.message.clone()),
    );
    let story = context.story()?;
    let told = retell(map, route, &story);
    if !told.is_empty() {
        *out += &paragraph(&told);
    }
    if let Some(lurd) = route.lurd.as_ref().filter(|lurd| !lurd.is_empty()) {
        context.charge(lurd.len())?;
        *out += &format!("LURD: {}\n", printable(lurd));
    }
    out.push('\n');
    let walked = story.frames.iter().map(|frame| frame.cell);
    let obstacles = route
        .obstacles
        .iter()
        .filter_map(|obstacle| map.cell_at(obstacle.at?));
    match Crop::for_report(map, walked.chain(obstacles)) {
        Some(crop) => board::draw(context, &crop, &board::trail(map, &story), out)?,
        None => *out += TOO_LARGE,
    }
    Ok(())
}

/// What happens, without when.
pub(in crate::render) fn event_name(map: &Map, event: &Event) -> String {
    let name = map
        .cell_at(event.at)
        .map(|cell| map.name(cell))
        .unwrap_or_default();
    let name = name.strip_prefix("the ").unwrap_or(&name);
    match event.action {
        Action::Takes
        | Action::Presses
        | Action::Opens
        | Action::Pays
        | Action::Jumps
        | Action::Drops => name.to_owned(),
        Action::Climbs => format!("floor {}", event.at.floor),
        Action::Pushes | Action::Fills => format!(
            "pushed the block at {} {}",
            event.at,
            destination(map, event)
        ),
        Action::Slides => format!("slid {}", destination(map, event)),
        Action::SwitchesOn => format!("{name} on"),
        Action::SwitchesOff => format!("{name} off"),
        Action::Loses => format!("lost {}", dropped_at(map, event.at)),
        Action::Crumbles => format!("the floor at {} fell", event.at),
    }
}

/// `key a at step 1, door A at step 3, out at 16`.
fn retell(map: &Map, route: &Route, story: &Story) -> String {
    let in_steps = counts_steps(map);
    let mut phrases = Vec::new();
    let mut mover = None;
    for event in story.events.iter().take(MOST_EVENTS) {
        let mut phrase = String::new();
        if route.moves.is_some() && mover != Some(event.person) {
            phrase = format!("person {}: ", event.person);
        }
        mover = Some(event.person);
        phrase += &event_name(map, event);
        let seconds = story.frames[event.step].seconds;
        if in_steps {
            phrase += &format!(" at {} {seconds}", step_noun(map));
        } else {
            phrase += &format!(" at {} s", decimal((seconds * 100.0).round() / 100.0));
        }
        phrases.push(phrase);
    }
    if story.events.len() > MOST_EVENTS {
        phrases.push("…".to_owned());
    }
    if route.goal.wants_exit()
        && let (Some(time), Some(last)) = (route.time, story.frames.last())
    {
        let mut phrase = "out".to_owned();
        if map.tile(last.cell).label.is_some() {
            phrase += &format!(" by {}", map.name(last.cell));
        }
        let unit = if in_steps { "" } else { " s" };
        phrases.push(format!("{phrase} at {}{unit}", decimal(time)));
    }
    phrases.join(", ")
}
