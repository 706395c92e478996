//! Checks a level whose state does not only grow. It looks for a win, then for the nearest loss, and then for the
//! warnings and notes. What it has proven stays if a limit ends it.

mod lints;
mod loss;
mod referee;

use referee::Referee;

use super::{Finding, Findings, Report, Rule, SEARCHED, Scope};
use crate::answer::Status;
use crate::budget::Budget;
use crate::engine::Engine;
use crate::error::{Result, stop_or_error};
use crate::map::Pos;
use crate::play::puzzle::Puzzle;
use crate::play::sokoban;
use crate::route::{self, Question};

/// The work, about a second, that a search may take if its answer fails no level: that for a softlock that is
/// allowed, and that for all the warnings or all the notes.
const BOUNDED_EFFORT: u64 = 300_000_000;
/// The least time is a courtesy, and gets about a tenth of that.
const EFFORT_FOR_TIME: u64 = 40_000_000;

/// The answer, with its sentences still empty. `question` is that of the level's fastest route.
pub(crate) fn solve(question: Question<'_>, scope: Scope, budget: &Budget) -> Result<Report> {
    let map = question.map;
    let mut report = Report {
        beatable: None,
        time: None,
        goal: Some(question.goal),
        findings: Vec::new(),
        unsettled: SEARCHED.to_vec(),
        stopped: None,
        measured: map.is_measured(),
        edits: map.edits.clone(),
    };
    let mut findings = Findings {
        list: Vec::new(),
        memory: budget.hold_nothing(),
    };
    report.stopped = stop_or_error(examine(question, scope, &mut report, &mut findings, budget))?;
    report.findings = findings.list;
    report
        .findings
        .sort_by_key(|finding| (finding.rule, finding.at.map(Pos::reading_order)));
    if report.stopped.is_none() && report.beatable == Some(true) && scope.has_an_end {
        budget.allow_only(EFFORT_FOR_TIME);
        let route = route::solve(question, budget)?;
        report.time = route.time.filter(|_| route.status == Status::Optimal);
    }
    Ok(report)
}

fn examine(
    question: Question<'_>,
    scope: Scope,
    report: &mut Report,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<()> {
    let Question {
        map, starts, goal, ..
    } = question;
    let mut puzzle = Puzzle::new(map, starts[0], goal, budget)?;
    super::lints::missing_keys(map, starts[0], &puzzle.game.doors, findings, budget)?;
    let mut referee = Referee::new(&puzzle)?;
    let beatable = if question.engine == Engine::Sokoban {
        let mut solution = sokoban::Solution::default();
        sokoban::solve(map, starts[0], sokoban::Aim::AnyWin, budget, &mut solution)?;
        if let Some(path) = &solution.path {
            referee.learn_win(&puzzle, &path[1..])?;
        }
        solution.path.is_some()
    } else {
        referee.can_win(&puzzle, &puzzle.first, u64::MAX)? == Some(true)
    };
    report.beatable = Some(beatable);

    let mut settle = |rules: &[Rule], is_settled: bool| {
        report
            .unsettled
            .retain(|rule| !(is_settled && rules.contains(rule)))
    };
    settle(&[Rule::SkippableDoor], !scope.has_an_end);
    if beatable {
        let mut witness = None;
        let effort = if scope.allows_softlock {
            BOUNDED_EFFORT
        } else {
            u64::MAX
        };
        let searched = loss::nearest(&puzzle, &mut referee, effort, &mut witness);
        if let Some(cells) = witness {
            findings
                .list
                .push(budget.finishing(|| super::witnessed(map, &cells, budget))?);
        }
        settle(&[Rule::Softlock], searched?);
    } else {
        findings
            .list
            .push(Finding::new(Rule::Unbeatable, map.pos(starts[0])));
        settle(&[Rule::Softlock, Rule::SkippableDoor], true);
    }

    let mut tools = referee.into_tools();
    let is_settled = lints::out_of_reach(&mut puzzle, &mut tools, BOUNDED_EFFORT, findings)?;
    settle(&[Rule::LockedInKey, Rule::Unreachable], is_settled);
    if beatable && scope.has_an_end {
        settle(
            &[Rule::SkippableDoor],
            lints::skippable_doors(&mut puzzle, &mut tools, BOUNDED_EFFORT, findings)?,
        );
    }
    Ok(())
}
