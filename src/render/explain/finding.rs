//! The findings of a check, in words.

use super::{describe, destination, dropped_at, needs_of, write_each};
use crate::answer::{Action, Detail, Event, Finding, Report, Rule};
use crate::base::text::decimal;
use crate::base::{Budget, Goal};
use crate::map::{Map, Pos};

/// The last so many events of a witness are told, which is about three lines.
const MOST_EVENTS_TOLD: usize = 8;

const UNWITNESSED: &str =
    "keys can be spent so that the goal is out of reach; the search for the walk was stopped";

pub(crate) fn report(map: &Map, report: &mut Report, budget: &Budget) {
    let (goal, before) = (report.goal.unwrap_or(Goal::Exit), report.before);
    let stopped = write_each(&mut report.findings, budget, |each| {
        finding(map, each, goal, before)
    });
    if let Some(why) = stopped {
        report.stop(why);
    }
}

pub(crate) fn finding(map: &Map, finding: &mut Finding, goal: Goal, before: Option<f64>) {
    if let Some(at) = finding.at {
        finding.message = sentence(map, finding, at, goal, before);
        finding.location = map.location(at);
    }
}

fn sentence(map: &Map, finding: &Finding, at: Pos, goal: Goal, before: Option<f64>) -> String {
    let subject = describe(map, at);
    match (finding.rule, &finding.detail) {
        (Rule::Unbeatable, _) => {
            let wins = match goal {
                Goal::Exit => "reaches an exit",
                Goal::Keys => "takes every key",
                Goal::All => "takes every key and gets out",
                Goal::Plates => "puts a block on every plate",
                Goal::Return => "comes back",
            };
            format!("no walk from the start at {} {wins}", map.spot(at))
        }
        (Rule::Softlock, Some(Detail::Softlock { events })) => softlock(
            map,
            events,
            finding.witness.as_deref().unwrap_or_default(),
            goal,
        ),
        (Rule::Softlock, _) => UNWITNESSED.to_owned(),
        (Rule::Late, _) => format!(
            "no walk from the start at {} wins strictly before the par of {}",
            map.spot(at),
            decimal(before.unwrap_or_default())
        ),
        (Rule::NotUnderstood, _) => finding.message.clone(),
        (Rule::MissingKey, detail) => {
            let supply = match detail {
                Some(Detail::MissingKey { key, available: 0 }) => {
                    format!("there is no {} {key}", map.noun_of_name(key))
                }
                Some(Detail::MissingKey { key, available }) => {
                    format!("the level has only {available} of {key}")
                }
                _ => "the level has too few".to_owned(),
            };
            format!("{subject} needs {}, and {supply}", needs_of(map, at))
        }
        (Rule::LockedInKey, _) => format!("{subject} lies behind a door that needs it"),
        (Rule::Unreachable, _) => format!("no walk reaches {subject}"),
        (Rule::SkippableDoor, _) => format!("the level can be won without entering {subject}"),
    }
}

/// The moves that lead to a softlock.
fn softlock(map: &Map, events: &[Event], witness: &[Pos], goal: Goal) -> String {
    let mut phrases = Vec::new();
    let skipped = events.len().saturating_sub(MOST_EVENTS_TOLD);
    if skipped > 0 {
        phrases.push(format!("after {skipped} earlier moves"));
    }
    for event in &events[skipped..] {
        phrases.push(phrase(map, event));
    }
    // A jump's event is at the portal, and its target follows.
    let told_up_to = events
        .last()
        .map(|event| event.step + usize::from(event.action == Action::Jumps));
    if let Some(last) = witness.last()
        && told_up_to != Some(witness.len() - 1)
    {
        phrases.push(format!("stepped to {}", map.spot(*last)));
    }
    let lost = match goal {
        Goal::Exit => "the exit",
        Goal::Keys => "some key",
        Goal::All => "some key or the exit",
        Goal::Plates => "some plate",
        Goal::Return => "the start",
    };
    format!("{}; {lost} is now out of reach", phrases.join("; "))
}

fn phrase(map: &Map, event: &Event) -> String {
    let object = describe(map, event.at);
    match event.action {
        Action::Takes => format!("took {object}"),
        Action::Presses => format!("pressed {object}"),
        Action::Opens => format!("opened {object}"),
        Action::Pays => format!("spent key {} on {object}", needs_of(map, event.at)),
        Action::Jumps => format!("went through {object}"),
        Action::Drops => format!("stepped onto {object}"),
        Action::Climbs => format!("took the stairs to floor {}", event.at.floor),
        Action::Pushes | Action::Fills => format!(
            "pushed the block at {} {}",
            map.spot(event.at),
            destination(map, event)
        ),
        Action::Slides => format!("slid {}", destination(map, event)),
        Action::SwitchesOn => format!("turned on {object}"),
        Action::SwitchesOff => format!("turned off {object}"),
        Action::Loses => format!(
            "lost {} at {}",
            dropped_at(map, event.at),
            map.spot(event.at)
        ),
        Action::Crumbles => format!("let the floor at {} fall", map.spot(event.at)),
    }
}
