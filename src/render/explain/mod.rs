//! Writes the sentences of an answer from the data that an engine has put beside them.
//!
//! A list of obstacles, findings or warnings may have millions of entries. If a limit ends the writing, the
//! list is cut there.

mod assumptions;
mod evacuation;
mod finding;
pub(super) mod names;
mod obstacle;
pub(super) mod warning;

pub(crate) use evacuation::{CAVEAT, evacuation};
pub(crate) use finding::report;
pub(crate) use obstacle::route;

use crate::answer::Stopped;
use crate::budget::Budget;
use crate::map::{Map, Pos};

/// Formatting a sentence and the names in it.
const WORK_A_SENTENCE: usize = 512;

/// Calls `write` with each entry. Returns the limit that has cut the list, if one has.
fn write_each<T>(
    entries: &mut Vec<T>,
    budget: &Budget,
    mut write: impl FnMut(&mut T),
) -> Option<Stopped> {
    for index in 0..entries.len() {
        write(&mut entries[index]);
        if let Err(why) = budget.spend(WORK_A_SENTENCE) {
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

/// The keys that the door at a position asks for.
fn needs_of(map: &Map, at: Pos) -> String {
    let door = map.cell_at(at).and_then(|cell| map.kind(cell).door());
    door.map(|door| map.describe_keys(door.condition.needs()))
        .unwrap_or_default()
}
