//! Checks a level by roaming, which rests on the same fact as the search for a route: having picked up more never
//! closes a way.

mod dead_end;
mod drops;
mod explore;
mod level;
mod lints;
mod regions;
mod roam;
mod witness;

use super::graph::locks::Locks;
use crate::answer::{Finding, Rule};
use crate::base::{Budget, Limited, Result};
use crate::map::Cell;
use crate::solve::findings::{Findings, Scope, missing_keys};
use crate::solve::question::Question;
use crate::solve::softlocks::Softlocks;
use explore::Explorer;
use level::Level;
use roam::Variant;

/// With this few keys and doors to remember, the search for the least time will almost surely end.
const FEW_BITS: usize = 32;

/// Returns the work that a search for the level's least time is worth. It gives up, with `None`, if a slide may lose
/// the game: that mistake is the step onto it, which is no node here.
pub(crate) fn examine(
    question: Question<'_>,
    scope: Scope<'_>,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<Option<u64>> {
    let Question { map, starts, goal } = question;
    let locks = Locks::new(map, goal.wants_keys(), starts, budget)?;
    missing_keys(map, starts[0], &locks.door_parts, findings, budget)?;

    let level = Level::new(map, &locks, starts[0], goal, budget)?;
    let mut explorer = Explorer::new(&level, Variant::default());
    let may_win = level.reach_avoiding(|_| false)?.wins(&locks, goal);
    let beatable = may_win && explorer.can_win_at_start()?;
    findings.set_beatable(beatable, map.pos(starts[0]), scope);
    if beatable {
        let Some(landings) = drops::risky_landings(&level)? else {
            return Ok(None);
        };
        find_softlocks(&level, &landings, explorer, scope, findings)?;
        findings.settle(&[Rule::Softlock]);
    }
    lints::out_of_reach(&level, findings)?;
    findings.settle(&[Rule::LockedInKey, Rule::Unreachable]);
    if findings.is_unsettled(Rule::SkippableDoor) {
        lints::skippable_doors(&level, findings)?;
        findings.settle(&[Rule::SkippableDoor]);
    }
    Ok(Some(effort_for_time(locks.bits(), map.cells.len() as u64)))
}

fn effort_for_time(bits: usize, cells: u64) -> u64 {
    if bits <= FEW_BITS {
        // About a tenth of a second, and a hundred floods.
        20_000_000 + 108 * cells
    } else {
        // A millisecond, and a few floods.
        150_000 + 8 * cells
    }
}

/// For a level that can be won.
fn find_softlocks(
    level: &Level<'_>,
    landings: &[Cell],
    mut explorer: Explorer<'_>,
    scope: Scope<'_>,
    findings: &mut Findings,
) -> Limited<()> {
    let only_payments_matter =
        landings.is_empty() && !level.locks.doors.iter().any(|door| door.can_shut_again);
    if only_payments_matter && !(level.locks.spends() && dead_end::exists(level)?) {
        return Ok(());
    }
    let mut softlocks = Softlocks::new(level.map, scope, level.budget);
    let searched = witness::find(level, landings, &mut explorer, &mut softlocks, findings);
    // The dead end stands, though there was no time to find the walk to it.
    if searched.is_err() && only_payments_matter && softlocks.is_empty() {
        let start = level.map.pos(level.start);
        findings.add(Finding::new(Rule::Softlock, start));
    }
    searched
}
