//! The warnings and notes: keys that are missing or out of reach, and doors that can be skipped.

use super::answer::{Finding, Rule};
use super::explore::Explorer;
use super::level::Level;
use super::roam::Variant;
use crate::budget::Limited;
use crate::map::{Cell, Kind, Map, Parts};
use crate::walk::graph::Surveyor;
use crate::walk::locks::Locks;
use crate::walk::sets;

pub(super) fn finding(map: &Map, rule: Rule, at: Cell, message: String) -> Finding {
    Finding {
        rule,
        severity: rule.severity(),
        at: Some(map.pos(at)),
        message,
        witness: None,
    }
}

pub(super) fn missing_keys(map: &Map, locks: &Locks, findings: &mut Vec<Finding>) {
    let mut supply = locks.held.clone();
    locks
        .pickups
        .iter()
        .flat_map(|&pickup| map.gifts(pickup))
        .for_each(|&key| supply[key as usize] += 1);
    for (door, part) in locks.doors.iter().zip(&locks.door_parts.all) {
        if let Some(key) = door.lacks(&supply) {
            let there = match supply[key as usize] {
                0 => format!("there is no key {}", map.key_name(key)),
                count => format!("the level has only {count} of {}", map.key_name(key)),
            };
            let message = format!(
                "{} needs {}, and {there}",
                map.describe(part.first()),
                map.describe_keys(&door.needs)
            );
            findings.push(finding(map, Rule::MissingKey, part.first(), message));
        }
    }
}

/// A key, button or exit, and the nodes at which a walk reaches it.
#[derive(Clone)]
struct Target {
    cell: Cell,
    nodes: Vec<u32>,
}

impl Target {
    fn is_in(&self, reached: &[bool]) -> bool {
        self.nodes.iter().any(|&node| reached[node as usize])
    }
}

/// Drops the targets that some walk reaches before the game ends.
fn keep_unreached<'a>(
    level: &'a Level<'a>,
    variant: Variant<'a>,
    targets: &mut Vec<Target>,
) -> Limited<()> {
    let split =
        |variant: Variant<'a>, targets: Vec<Target>| -> Limited<(Vec<Target>, Vec<Target>)> {
            let mut explorer = Explorer::new(level, variant)?;
            explorer.explore(|reached| targets.iter().all(|target| target.is_in(reached)))?;
            Ok(targets
                .into_iter()
                .partition(|target| target.is_in(&explorer.reached)))
        };
    let mut doubtful;
    (doubtful, *targets) = split(variant, std::mem::take(targets))?;
    // A key is reached before the last key ends the game, but a button or exit might only be reached after.
    doubtful.retain(|target| {
        !level.has_all_keys(&level.first_set)
            && !matches!(level.map.kind(target.cell), Kind::Key { .. })
    });
    for last in
        sets::members(&level.locks.wanted).filter(|&item| !sets::has(&level.first_set, item))
    {
        if !doubtful.is_empty() {
            doubtful = split(
                Variant {
                    last: Some(last),
                    ..variant
                },
                doubtful,
            )?
            .1;
        }
    }
    targets.append(&mut doubtful);
    Ok(())
}

pub(super) fn out_of_reach(
    level: &Level<'_>,
    surveyor: &Surveyor<'_>,
    findings: &mut Vec<Finding>,
) -> Limited<()> {
    let map = level.map;
    let pickups = level.locks.pickups.iter().map(|&cell| {
        // A portal beside a button presses it both when it is entered and when it is landed on.
        let triggers: Vec<Cell> = map.triggers(cell).collect();
        let nodes = (0..).zip(&level.graph.nodes).filter(|&(index, node)| {
            triggers.contains(&node.cell) && (index > 0 || node.cell == cell)
        });
        Target {
            cell,
            nodes: nodes.map(|(index, _)| index).collect(),
        }
    });
    let exits = Parts::of(map, |tile| tile.exit.is_some())
        .all
        .into_iter()
        .map(|part| Target {
            cell: part.first(),
            nodes: part
                .cells
                .iter()
                .filter_map(|&cell| surveyor.node_at(cell))
                .collect(),
        });
    let mut targets: Vec<Target> = pickups.chain(exits).collect();
    keep_unreached(level, Variant::default(), &mut targets)?;
    for target in targets {
        let unlocked = map.gifts(target.cell);
        let mut still_unreached = vec![target.clone()];
        if level
            .locks
            .doors
            .iter()
            .any(|door| door.needs.iter().any(|(key, _)| unlocked.contains(key)))
        {
            keep_unreached(
                level,
                Variant {
                    unlocked,
                    ..Variant::default()
                },
                &mut still_unreached,
            )?;
        }
        let what = map.describe(target.cell);
        findings.push(match still_unreached.is_empty() {
            true => finding(
                map,
                Rule::LockedInKey,
                target.cell,
                format!("{what} lies behind a door that needs it"),
            ),
            false => finding(
                map,
                Rule::Unreachable,
                target.cell,
                format!("no walk reaches {what}"),
            ),
        });
    }
    Ok(())
}

/// For a level that can be won.
pub(super) fn skippable_doors(level: &Level<'_>, findings: &mut Vec<Finding>) -> Limited<()> {
    for (door, part) in (0..).zip(&level.locks.door_parts.all) {
        if Explorer::new(
            level,
            Variant {
                barred: Some(door),
                ..Variant::default()
            },
        )?
        .can_win_at_start()?
        {
            let message = format!(
                "the level can be won without entering {}",
                level.map.describe(part.first())
            );
            findings.push(finding(
                level.map,
                Rule::SkippableDoor,
                part.first(),
                message,
            ));
        }
    }
    Ok(())
}
