//! Can a level be won, and can the player get stuck?

mod answer;
mod explore;
mod level;
mod lints;
mod roam;
mod softlock;

pub use answer::{Finding, Report, Rule, Severity};
use explore::Explorer;
use level::Level;
use lints::finding;
use roam::Variant;
use softlock::Risk;

use crate::answer::Status;
use crate::budget::{Budget, Limited};
use crate::error::{Error, Result};
use crate::map::{Cell, Map, Pos};
use crate::options::{Goal, Options};
use crate::walk::locks::Locks;

/// The work that the search for the least time may take, beyond a few floods of the map. With few keys and
/// doors it will almost surely end, and is worth waiting for; with many it gets a brief try.
const EFFORT_FOR_FEW: u64 = 20_000_000;
const EFFORT_FOR_MANY: u64 = 150_000;
const FEW_BITS: usize = 32;
const EFFORT_A_CELL: u64 = 8;

/// Proves that a level can be won and has no softlock, or shows what goes wrong.
///
/// ```
/// let map: exeunt::Map = "@.A.a.^".parse()?;
/// let report = exeunt::check(&map, &exeunt::Options::new())?;
/// assert_eq!(report.beatable, Some(false));
/// assert_eq!(report.findings[1].message, "key a at 4,0 lies behind a door that needs it");
/// # Ok::<(), exeunt::Error>(())
/// ```
///
/// # Errors
/// If the map has no start or several, has nothing to reach, or passes a limit on keys or doors.
pub fn check(map: &Map, options: &Options) -> Result<Report> {
    let &[start] = &map.some_starts()?[..] else {
        return Err(
            Error::new("several people start on the map, and a check is for one").with_help(
                "pick the start with --from X,Y, or use `exeunt evacuate` to get them all out",
            ),
        );
    };
    let goal = options.goal_for(map)?;
    let locks = Locks::new(map, goal.wants_keys(), &[start])?;
    let budget = Budget::new(options, map);
    let mut report = Report {
        beatable: None,
        time: None,
        goal: Some(goal),
        findings: Vec::new(),
        stopped: None,
        edits: map.edits.clone(),
    };
    lints::missing_keys(map, &locks, &mut report.findings);
    report.stopped = examine(map, &locks, start, goal, &budget, &mut report).err();
    report
        .findings
        .sort_by_key(|finding| (finding.rule, finding.at.map(|at| (at.floor, at.y, at.x))));

    if report.stopped.is_some() && !report.has_errors() {
        // "Beatable, with no findings" would read as "fine".
        report.beatable = None;
    } else if report.stopped.is_none() && report.beatable == Some(true) {
        let effort = if locks.bits() <= FEW_BITS {
            EFFORT_FOR_FEW + 100 * map.cells.len() as u64
        } else {
            EFFORT_FOR_MANY
        };
        budget.allow_only(effort + EFFORT_A_CELL * map.cells.len() as u64);
        let route = crate::route::answer(map, &locks, &[start], goal, None, &budget);
        report.time = route.time.filter(|_| route.status == Status::Optimal);
    }
    Ok(report)
}

fn examine(
    map: &Map,
    locks: &Locks,
    start: Cell,
    goal: Goal,
    budget: &Budget<'_>,
    report: &mut Report,
) -> Limited<()> {
    let (level, mut surveyor) = Level::survey(map, locks, start, goal, budget)?;
    let mut explorer = Explorer::new(&level, Variant::default())?;
    let beatable = explorer.can_win_at_start()?;
    report.beatable = Some(beatable);
    if !beatable {
        let what = if goal == Goal::Exit {
            "reaches an exit"
        } else if goal == Goal::Keys {
            "takes every key"
        } else {
            "takes every key and gets out"
        };
        report.findings.push(finding(
            map,
            Rule::Unbeatable,
            start,
            format!("no walk from the start at {} {what}", map.pos(start)),
        ));
        return lints::out_of_reach(&level, &surveyor, &mut report.findings);
    }

    let risk = softlock::risk(&level, &mut explorer)?;
    if risk != Risk::None {
        let found = softlock::witness(&level, &mut explorer).inspect_err(|_| {
            let message = "keys can be spent so that the goal is out of reach; the search for the walk was stopped";
            report
                .findings
                .extend((risk == Risk::Certain).then(|| finding(map, Rule::Softlock, start, message.to_owned())));
        })?;
        if let Some(nodes) = found {
            let cells = budget.finishing(|| surveyor.path(&level.graph, &nodes))?;
            let witness: Vec<Pos> = cells.iter().map(|&cell| map.pos(cell)).collect();
            let mistake = finding(
                map,
                Rule::Softlock,
                cells[cells.len() - 1],
                softlock::tell(map, &witness, goal),
            );
            report.findings.push(Finding {
                witness: Some(witness),
                ..mistake
            });
        }
    }
    drop(explorer);
    lints::out_of_reach(&level, &surveyor, &mut report.findings)?;
    lints::skippable_doors(&level, &mut report.findings)
}
