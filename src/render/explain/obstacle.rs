//! Why there is no route, in words.

use super::{describe, needs_of, write_each};
use crate::answer::{Cause, Route};
use crate::base::Budget;
use crate::base::text::listed;
use crate::map::{Map, Pos};

/// The keys that one sentence names.
const MOST_KEYS_NAMED: usize = 3;

pub(crate) fn route(map: &Map, route: &mut Route, budget: &Budget) {
    // The verdict stands, however many of its reasons are listed.
    write_each(&mut route.obstacles, budget, |obstacle| {
        if let Some(cause) = &obstacle.cause {
            obstacle.message = sentence(map, cause, obstacle.at);
        }
    });
}

fn sentence(map: &Map, cause: &Cause, at: Option<Pos>) -> String {
    let subject = at.map(|at| describe(map, at)).unwrap_or_default();
    match cause {
        Cause::NoExit => "the map has no exit".to_owned(),
        Cause::ExitOutOfReach => "no walk leads to an exit, even with every door open".to_owned(),
        Cause::KeysRunOut => "every order of doors fails: the keys run out, or a step that cannot be undone comes too soon".to_owned(),
        Cause::NoWayBack => "each part can be reached, but not all in one walk: a one-way cell, portal or slide cannot be undone".to_owned(),
        Cause::EveryWalkFails => "every order of steps was tried or proven lost".to_owned(),
Cause::TooFewBlocks => "too few blocks can be pushed to the plates".to_owned(),
Cause::NameFallsShort { name, available } => {
let needs = at.map(|at| needs_of(map, at)).unwrap_or_default();
let most = if *available == 0 { "any".to_owned() } else { format!("more than {available}") };
format!("{subject} never opens: it needs {needs}, and no walk gets {most} of {name}")
}
Cause::KeyOutOfReach => format!("{subject} cannot be reached"),
        Cause::DoorStaysShut { key, available, out_of_reach, more_out_of_reach } => {
            let why = if !out_of_reach.is_empty() {
                let named = out_of_reach.iter().map(|&at| describe(map, at));
                let unnamed = std::iter::repeat_n(String::new(), *more_out_of_reach);
                format!("{} cannot be reached", listed(named.chain(unnamed), MOST_KEYS_NAMED))
            } else if *available == 0 {
                format!("there is no key {key} on the map")
            } else {
                format!("the map has only {available}")
            };
            let needs = at.map(|at| needs_of(map, at)).unwrap_or_default();
            format!("{subject} never opens: it needs {needs}, and {why}")
        }
    }
}
