//! The warnings and notes: keys that are missing or out of reach, and doors that can be skipped.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::explore::Explorer;
use super::level::Level;
use super::regions::START;
use super::roam::Variant;
use crate::algo::sets;
use crate::answer::{Finding, Rule};
use crate::base::Limited;
use crate::map::Cell;
use crate::solve::findings::Findings;
use crate::solve::keys::graph::NodeId;

/// A key, button or exit, and the nodes at which a walk reaches it.
#[derive(Clone)]
struct Target {
    cell: Cell,
    nodes: Vec<NodeId>,
}

impl Target {
    fn is_in(&self, reached: &IndexVec<NodeId, bool>) -> bool {
        self.nodes.iter().any(|&node| reached[node])
    }
}

pub(super) fn out_of_reach(level: &Level<'_>, findings: &mut Findings) -> Limited<()> {
    let mut targets = pickup_targets(level);
    targets.extend(exit_targets(level)?);
    // What even the relaxed reach misses needs no search, which would have to try every state.
    let relaxed = level.reach_avoiding(|_| false)?;
    let (possible, mut missed): (Vec<Target>, Vec<Target>) = targets
        .into_iter()
        .partition(|target| target.is_in(&relaxed.nodes));
    missed.extend(never_reached(level, Variant::default(), possible)?);
    for target in missed {
        let at = level.map.pos(target.cell);
        let rule = if is_locked_in(level, target)? {
            Rule::LockedInKey
        } else {
            Rule::Unreachable
        };
        findings.add(Finding::new(rule, at));
        level.budget.step()?;
    }
    Ok(())
}

fn pickup_targets(level: &Level<'_>) -> Vec<Target> {
    let mut targets = Vec::new();
    let mut worked_from = FxHashMap::<Cell, Vec<usize>>::default();
    for &cell in &level.locks.pickups {
        for trigger in level.map.triggers(cell) {
            worked_from.entry(trigger).or_default().push(targets.len());
        }
        targets.push(Target {
            cell,
            nodes: Vec::new(),
        });
    }
    // A cell may be several nodes: a portal beside a button presses it both when it is entered and when it is
    // landed on. To start beside a button is not to press it.
    for (id, node) in level.graph.nodes.iter_enumerated() {
        for &target in worked_from.get(&node.cell).into_iter().flatten() {
            if id != START || node.cell == targets[target].cell {
                targets[target].nodes.push(id);
            }
        }
    }
    targets
}

fn exit_targets(level: &Level<'_>) -> Limited<Vec<Target>> {
    let exits = level.map.exits(level.budget)?;
    let start = level.start;
    let mut targets = Vec::new();
    for exit in exits.ids() {
        let cell = exits.first(exit);
        // A key that was named as the exit is a target already.
        if level.map.kind(cell).pickup().is_some() {
            continue;
        }
        let mut nodes: Vec<NodeId> = exits
            .cells(exit)
            .iter()
            .map(|&cell| level.regions.entering(cell))
            .collect();
        if exits.at(start) == Some(exit) {
            nodes.push(START);
        }
        level.budget.steps(nodes.len())?;
        targets.push(Target { cell, nodes });
    }
    Ok(targets)
}

/// Whether a walk would reach it if the doors that need it were open.
fn is_locked_in(level: &Level<'_>, target: Target) -> Limited<bool> {
    let unlocked = level.map.gifts(target.cell);
    if unlocked.is_empty() {
        return Ok(false);
    }
    level.budget.spend(level.locks.doors.len())?;
    if !level
        .locks
        .doors
        .iter()
        .any(|door| door.condition.mentions_any(unlocked))
    {
        return Ok(false);
    }
    let variant = Variant {
        unlocked,
        ..Variant::default()
    };
    Ok(never_reached(level, variant, vec![target])?.is_empty())
}

/// The targets that no walk reaches before the game ends.
fn never_reached<'a>(
    level: &'a Level<'a>,
    variant: Variant<'a>,
    targets: Vec<Target>,
) -> Limited<Vec<Target>> {
    let reached = explore_for(level, variant, &targets)?;
    let (mut doubtful, mut missed): (Vec<Target>, Vec<Target>) = targets
        .into_iter()
        .partition(|target| target.is_in(&reached));
    if level.has_all_keys(&level.first_set) {
        return Ok(missed);
    }
    // A key is reached before the last key ends the game, but a button or exit might only be reached after.
    doubtful.retain(|target| !level.map.kind(target.cell).is_key());
    for last in sets::members(&level.locks.wanted) {
        if !doubtful.is_empty() && !sets::has(&level.first_set, last) {
            let reached = explore_for(
                level,
                Variant {
                    last: Some(last),
                    ..variant
                },
                &doubtful,
            )?;
            doubtful.retain(|target| !target.is_in(&reached));
        }
    }
    missed.append(&mut doubtful);
    Ok(missed)
}

/// The nodes that a walk reaches, as far as it takes to meet all the targets.
fn explore_for<'a>(
    level: &'a Level<'a>,
    variant: Variant<'a>,
    targets: &[Target],
) -> Limited<IndexVec<NodeId, bool>> {
    let mut explorer = Explorer::new(level, variant);
    let mut met = 0;
    explorer.explore(|reached| {
        while targets.get(met).is_some_and(|target| target.is_in(reached)) {
            met += 1;
        }
        met == targets.len()
    })?;
    Ok(explorer.reached)
}

/// For a level that can be won.
pub(super) fn skippable_doors(level: &Level<'_>, findings: &mut Findings) -> Limited<()> {
    let doors = &level.locks.door_parts;
    // An exit with a condition is no door to skip.
    for door in doors
        .ids()
        .filter(|&door| level.map.kind(doors.first(door)).door().is_some())
    {
        let variant = Variant {
            barred: Some(door),
            ..Variant::default()
        };
        let relaxed = level.reach_avoiding(|node| node.door == Some(door))?;
        if relaxed.wins(level.locks, level.goal)
            && Explorer::new(level, variant).can_win_at_start()?
        {
            findings.add(Finding::new(
                Rule::SkippableDoor,
                level.map.pos(doors.first(door)),
            ));
        }
    }
    Ok(())
}
