//! The warnings and notes that take a search. Each function says whether it has settled them all within its effort.

use crate::answer::{Finding, Rule};
use crate::base::Limited;
use crate::map::{Cell, Map};
use crate::solve::findings::Findings;
use crate::solve::states::puzzle::Puzzle;
use crate::solve::states::search::{Aim, StateSearch, Tools};

/// An exploration looks at its targets after this much work.
const EFFORT_A_LOOK: u64 = 50_000;

/// A key, button or exit, and the cells that a walk reaches it by entering.
#[derive(Clone)]
struct Target {
    cell: Cell,
    triggers: Vec<Cell>,
}

fn targets(puzzle: &Puzzle<'_>) -> Limited<Vec<Target>> {
    let map = puzzle.map;
    let mut targets: Vec<Target> = puzzle
        .pickups
        .iter()
        .map(|&cell| Target {
            cell,
            triggers: map.triggers(cell),
        })
        .collect();
    let exits = map.exits(puzzle.budget)?;
    for exit in exits.ids() {
        // A key that was named as the exit is a target already.
        if map.kind(exits.first(exit)).pickup().is_none() {
            targets.push(Target {
                cell: exits.first(exit),
                triggers: exits.cells(exit).to_vec(),
            });
        }
    }
    // A walker who starts on one has reached it.
    targets.retain(|target| {
        map.kind(target.cell).is_solid() || !target.triggers.contains(&puzzle.first.walker)
    });
    Ok(targets)
}

pub(super) fn out_of_reach<'a>(
    puzzle: &mut Puzzle<'a>,
    tools: &mut Tools,
    effort: u64,
    findings: &mut Findings,
) -> Limited<bool> {
    let map: &'a Map = puzzle.map;
    let end = puzzle.budget.spent().saturating_add(effort);
    let (missed, mut is_settled) = never_reached(puzzle, tools, targets(puzzle)?, end)?;
    for target in missed {
        let gifts = map.gifts(target.cell);
        let at = map.pos(target.cell);
        let mut rule = Rule::Unreachable;
        if map
            .tiles
            .iter()
            .filter_map(|tile| tile.lock())
            .any(|lock| lock.condition.mentions_any(gifts))
        {
            puzzle.game.unlocked = gifts;
            tools.flood.ever_entered.raw.fill(false);
            let tried = never_reached(puzzle, tools, vec![target], end);
            puzzle.game.unlocked = &[];
            let (still_missed, is_sure) = tried?;
            is_settled &= is_sure;
            if is_sure && still_missed.is_empty() {
                rule = Rule::LockedInKey;
            }
        }
        findings.add(Finding::new(rule, at));
    }
    Ok(is_settled)
}

/// The targets that are proven out of reach, and whether all the others are proven within it.
fn never_reached(
    puzzle: &Puzzle<'_>,
    tools: &mut Tools,
    targets: Vec<Target>,
    end: u64,
) -> Limited<(Vec<Target>, bool)> {
    tools.relaxed.explore(puzzle, None)?;
    let is_possible = |target: &Target| {
        target
            .triggers
            .iter()
            .any(|&cell| tools.relaxed.reaches(cell))
    };
    let (mut doubtful, mut missed): (Vec<Target>, Vec<Target>) =
        targets.into_iter().partition(is_possible);
    let mut search = StateSearch::new(puzzle, &puzzle.first, Aim::Everywhere);
    let mut has_ended = false;
    loop {
        puzzle.budget.spend(doubtful.len())?;
        doubtful.retain(|target| {
            !target
                .triggers
                .iter()
                .any(|&cell| tools.flood.ever_entered[cell])
        });
        if has_ended || doubtful.is_empty() {
            missed.append(&mut doubtful);
            return Ok((missed, true));
        }
        if puzzle.budget.spent() > end {
            return Ok((missed, false));
        }
        has_ended = search.run(puzzle, tools, EFFORT_A_LOOK)?;
    }
}

/// For a level that can be won.
pub(super) fn skippable_doors(
    puzzle: &mut Puzzle<'_>,
    tools: &mut Tools,
    effort: u64,
    findings: &mut Findings,
) -> Limited<bool> {
    let map = puzzle.map;
    let end = puzzle.budget.spent().saturating_add(effort);
    let mut is_settled = true;
    for door in puzzle.game.doors.ids() {
        let cell = puzzle.game.doors.first(door);
        // An exit with a condition is no door to skip.
        if map.kind(cell).door().is_none() {
            continue;
        }
        // One hard door must not use up the effort of all that follow.
        let share = end.saturating_sub(puzzle.budget.spent()) / 2;
        puzzle.barred = Some(door);
        tools.relaxed.forget();
        let mut search = StateSearch::new(puzzle, &puzzle.first, Aim::AnyWin);
        is_settled &= search.run(puzzle, tools, share)?;
        if search.has_won() {
            findings.add(Finding::new(Rule::SkippableDoor, map.pos(cell)));
        }
    }
    Ok(is_settled)
}
