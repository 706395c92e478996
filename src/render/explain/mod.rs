//! Writes the sentences of an answer from the data that an engine has put beside them.
//!
//! A list of obstacles, findings or warnings may have millions of entries. If a limit ends the writing, the
//! list is cut there.

pub(super) mod assumptions;
mod evacuation;
mod finding;
pub(super) mod ledger;
pub(super) mod names;
mod obstacle;
mod study;
mod study_assumptions;
mod trapped;
pub(super) mod warning;

pub(crate) use evacuation::{CAVEAT, evacuation};
pub(crate) use finding::{finding, report};
pub(crate) use obstacle::route;
pub(crate) use study::study;

use crate::answer::{Action, Event};
use crate::base::text::listed;
use crate::base::{Budget, Stopped};
use crate::map::{Map, Pos};

/// Calls `write` with each entry. Returns the limit that has cut the list, if one has.
fn write_each<T>(
    entries: &mut Vec<T>,
    budget: &Budget,
    mut write: impl FnMut(&mut T),
) -> Option<Stopped> {
    for index in 0..entries.len() {
        write(&mut entries[index]);
        if let Err(why) = budget.step() {
            entries.truncate(index + 1);
            return Some(why);
        }
    }
    None
}

/// `key a at 3,0`, or nothing for a position that is not on the map.
pub(super) fn describe(map: &Map, at: Pos) -> String {
    map.cell_at(at)
        .map(|cell| map.describe(cell))
        .unwrap_or_default()
}

/// What the door or exit at a position asks for.
fn needs_of(map: &Map, at: Pos) -> String {
    let door = map.cell_at(at).and_then(|cell| map.tile(cell).lock());
    door.map(|door| map.describe_condition(&door.condition))
        .unwrap_or_default()
}

/// Where a block or a slide ends: `to 7,4`, `onto the plate at 3,2`.
pub(super) fn destination(map: &Map, event: &Event) -> String {
    let to = event.to.unwrap_or(event.at);
    let is_plate = map
        .cell_at(to)
        .is_some_and(|cell| map.ground(cell).plate().is_some());
    let to = map.spot(to);
    match event.action {
        Action::Fills => format!("into the pit at {to}"),
        Action::Pushes if is_plate => format!("onto the plate at {to}"),
        _ => format!("to {to}"),
    }
}

/// The names that a walker loses at a position.
pub(super) fn dropped_at(map: &Map, at: Pos) -> String {
    /// About a line.
    const MOST_NAMED: usize = 8;
    let names = map
        .cell_at(at)
        .into_iter()
        .flat_map(|cell| &map.tile(cell).drops);
    listed(
        names
            .map(|&name| map.key_name(name).to_owned())
            .collect::<Vec<_>>(),
        MOST_NAMED,
    )
}
