//! Can a level be won, and can the player get stuck?

mod answer;
mod dead_end;
mod drops;
mod explore;
mod level;
mod lints;
pub(crate) mod mechanics;
mod regions;
mod roam;
mod witness;

pub use answer::{Detail, Finding, Report, Rule, Severity};
use explore::Explorer;
use level::Level;
use roam::Variant;

use crate::answer::Status;
use crate::budget::{Budget, Held, Limited};
use crate::error::{Result, stop_or_error};
use crate::map::{Cell, Features, Map, Pos};
use crate::route::{self, Question};
use crate::story::{Story, Turn};
use crate::walk::locks::Locks;

/// Roaming rests on the same fact as the search for a route, that having picked up more never closes a way.
pub(crate) const HANDLES: Features = route::HANDLES;

/// The work that the search for the least time may take. With few keys and doors it will almost surely end, and
/// is worth about a tenth of a second and a hundred floods. With many it gets a millisecond and a few floods.
const FEW_BITS: usize = 32;
const EFFORT_FOR_FEW: Effort = Effort {
    fixed: 20_000_000,
    per_cell: 108,
};
const EFFORT_FOR_MANY: Effort = Effort {
    fixed: 150_000,
    per_cell: 8,
};

struct Effort {
    fixed: u64,
    per_cell: u64,
}

/// The rules that take a search, in the order in which they are settled.
const SEARCHED: [Rule; 4] = [
    Rule::Softlock,
    Rule::LockedInKey,
    Rule::Unreachable,
    Rule::SkippableDoor,
];

/// A finding, with its sentence.
const BYTES_A_FINDING: usize = 512;

/// The findings so far. A map may have millions of doors, and so of these.
struct Findings {
    list: Vec<Finding>,
    memory: Held,
}

impl Findings {
    fn add(&mut self, finding: Finding) -> Limited<()> {
        self.memory.grow(BYTES_A_FINDING)?;
        self.list.push(finding);
        Ok(())
    }
}

/// What a check has to settle.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    pub allows_softlock: bool,
    /// A world with no end has no least time, and no door in it is needless.
    pub has_an_end: bool,
}

struct Checker<'a> {
    scope: Scope,
    question: Question<'a>,
    budget: &'a Budget,
    beatable: Option<bool>,
    unsettled: Vec<Rule>,
    findings: Findings,
    /// The bits that a search has to remember.
    bits: usize,
}

/// The answer, with its sentences still empty. `question` is that of the level's fastest route.
pub(crate) fn solve(question: Question<'_>, scope: Scope, budget: &Budget) -> Result<Report> {
    let findings = Findings {
        list: Vec::new(),
        memory: budget.hold_nothing(),
    };
    let mut checker = Checker {
        scope,
        question,
        budget,
        beatable: None,
        unsettled: SEARCHED.to_vec(),
        findings,
        bits: 0,
    };
    let stopped = stop_or_error(checker.examine())?;
    let mut report = Report {
        beatable: checker.beatable,
        time: None,
        goal: Some(question.goal),
        findings: std::mem::take(&mut checker.findings.list),
        unsettled: std::mem::take(&mut checker.unsettled),
        stopped: None,
        measured: question.map.is_measured(),
        edits: question.map.edits.clone(),
    };
    report
        .findings
        .sort_by_key(|finding| (finding.rule, finding.at.map(Pos::reading_order)));
    if let Some(why) = stopped {
        report.stop(why);
    } else if report.beatable == Some(true) && scope.has_an_end {
        report.time = checker.least_time()?;
    }
    Ok(report)
}

impl Checker<'_> {
    fn examine(&mut self) -> Result<()> {
        let Question {
            map, starts, goal, ..
        } = self.question;
        let locks = Locks::new(map, goal.wants_keys(), starts, self.budget)?;
        self.bits = locks.bits();
        lints::missing_keys(
            map,
            starts[0],
            &locks.door_parts,
            &mut self.findings,
            self.budget,
        )?;

        let level = Level::new(map, &locks, starts[0], goal, self.budget)?;
        let mut explorer = Explorer::new(&level, Variant::default());
        let may_win = level.reach_avoiding(|_| false)?.wins(&locks, goal);
        let beatable = may_win && explorer.can_win_at_start()?;
        self.beatable = Some(beatable);
        if !beatable || !self.scope.has_an_end {
            self.settle(&[Rule::SkippableDoor]);
        }
        if beatable {
            self.find_softlock(&level, explorer)?;
        } else {
            self.findings
                .list
                .push(Finding::new(Rule::Unbeatable, map.pos(starts[0])));
        }
        self.settle(&[Rule::Softlock]);
        lints::out_of_reach(&level, &mut self.findings)?;
        self.settle(&[Rule::LockedInKey, Rule::Unreachable]);
        if self.unsettled.contains(&Rule::SkippableDoor) {
            lints::skippable_doors(&level, &mut self.findings)?;
        }
        self.unsettled.clear();
        Ok(())
    }

    fn settle(&mut self, rules: &[Rule]) {
        self.unsettled.retain(|rule| !rules.contains(rule));
    }

    /// For a level that can be won.
    fn find_softlock(&mut self, level: &Level<'_>, mut explorer: Explorer<'_>) -> Limited<()> {
        let landings = drops::risky_landings(level)?;
        let only_payments_matter =
            landings.is_empty() && !level.locks.doors.iter().any(|door| door.can_shut_again);
        if only_payments_matter && !(level.locks.spends() && dead_end::exists(level)?) {
            return Ok(());
        }
        let found = match witness::find(level, &landings, &mut explorer) {
            Ok(None) => return Ok(()),
            Ok(Some(cells)) => self
                .budget
                .finishing(|| witnessed(level.map, &cells, self.budget)),
            Err(why) => Err(why),
        };
        match found {
            Ok(finding) => self.findings.list.push(finding),
            Err(why) => {
                // The dead end stands, though there was no time to find the walk to it.
                if only_payments_matter {
                    let start = level.map.pos(level.start);
                    self.findings.list.push(Finding::new(Rule::Softlock, start));
                }
                return Err(why);
            }
        }
        Ok(())
    }

    /// The least time to the goal, if a short search proves it.
    fn least_time(&self) -> Result<Option<f64>> {
        let effort = if self.bits <= FEW_BITS {
            EFFORT_FOR_FEW
        } else {
            EFFORT_FOR_MANY
        };
        self.budget
            .allow_only(effort.fixed + effort.per_cell * self.question.map.cells.len() as u64);
        let route = route::solve(self.question, self.budget)?;
        Ok(route.time.filter(|_| route.status == Status::Optimal))
    }
}

/// The finding of a softlock that a walk ends in.
fn witnessed(map: &Map, cells: &[Cell], budget: &Budget) -> Limited<Finding> {
    let path: Vec<Pos> = cells.iter().map(|&cell| map.pos(cell)).collect();
    let story = Story::of(
        map,
        &[Turn {
            person: 0,
            path: &path,
        }],
        budget,
    )?;
    let mut finding = Finding::new(Rule::Softlock, path[path.len() - 1]);
    finding.witness = Some(path);
    finding.detail = Some(Detail::Softlock {
        events: story.events,
    });
    Ok(finding)
}
