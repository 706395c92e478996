//! Answers `check`: tests the question against its map, picks the engine, and puts the report together.

use super::findings::{Findings, Scope};
use super::question::{Question, deadline_for, goal_for};
use super::refusal::{require_somebody, require_straight_pushes, unsupported};
use super::route::{self, RouteEngine};
use super::{keys, states};
use crate::answer::{Finding, Report, Route, Rule, Status};
use crate::base::{Budget, Error, ErrorKind, Goal, Options, Result, Stopped};
use crate::map::{Cell, Census, Map, Pos};

/// The engines that check a level, the fastest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CheckEngine {
    /// Roaming over regions, with sets of keys.
    Keys,
    /// Searches over whole states, from event to event.
    States,
}

impl CheckEngine {
    /// Each of them.
    pub const ALL: [Self; 2] = [Self::Keys, Self::States];

    /// The fastest of `allowed` that is exact.
    fn pick(allowed: &[Self], map: &Map, census: &Census) -> Result<Self> {
        require_straight_pushes(census)?;
        let can_take = |engine: &Self| match engine {
            Self::Keys => keys::can_take(map, census),
            Self::States => states::HANDLES.contains(census.features),
        };
        allowed
            .iter()
            .copied()
            .find(can_take)
            .ok_or_else(|| unsupported("checked", map, states::HANDLES))
    }
}

/// The answer by one of `engines`, with its sentences still empty.
pub(crate) fn answer(
    map: &Map,
    options: &Options,
    engines: &[CheckEngine],
    accepts: &dyn Fn(&Finding, Goal) -> bool,
    budget: &Budget,
) -> Result<Report> {
    let census = map.census();
    require_somebody(&census)?;
    if census.start_cells > 1 {
        let message = "several people start on the map, and a check is for one";
        return Err(Error::of_kind(ErrorKind::SeveralStarts, message)
            .with_help("pick one start, or evacuate them all"));
    }
    let goal = goal_for(map, options)?;
    let starts: Vec<Cell> = map.starts().collect();
    let question = Question {
        map,
        starts: &starts,
        goal,
    };
    let scope = Scope {
        allows_softlock: options.allows_softlock,
        accepts: &|finding| accepts(finding, goal),
        has_an_end: goal != Goal::Return,
    };
    if scope.has_an_end {
        return solve(
            question,
            scope,
            deadline_for(map, options)?,
            engines,
            budget,
        );
    }
    if options.before.is_some() {
        return Err(
            Error::of_kind(ErrorKind::NoGoal, "a world with no end has no par")
                .with_help("leave out the deadline, or ask for another goal"),
        );
    }
    let mut looped = map.clone();
    looped.make_start_the_exit(starts[0])?;
    let budget = Budget::for_search(options, map.bytes() + looped.bytes_of_a_copy());
    let way_back = Question {
        map: &looped,
        goal: Goal::Exit,
        ..question
    };
    Ok(Report {
        goal: Some(goal),
        ..solve(way_back, scope, None, engines, &budget)?
    })
}

fn solve(
    question: Question<'_>,
    scope: Scope<'_>,
    before: Option<f64>,
    engines: &[CheckEngine],
    budget: &Budget,
) -> Result<Report> {
    let Question { map, goal, .. } = question;
    let census = map.census();
    let engine = CheckEngine::pick(engines, map, &census)?;
    let route_engine = RouteEngine::pick(&RouteEngine::ALL, map, &census, goal)?;
    let mut findings = Findings::new(budget);
    let by_keys = match engine {
        CheckEngine::Keys => {
            keys::check::examine(question, scope, &mut findings, budget).transpose()
        }
        CheckEngine::States => None,
    };
    let examined = by_keys.unwrap_or_else(|| {
        findings = Findings::new(budget);
        let is_sokoban = route_engine == RouteEngine::Sokoban;
        states::check::examine(question, is_sokoban, scope, &mut findings, budget)
    });
    // Softlocks stay in order of time.
    let place = |finding: &Finding| {
        finding
            .at
            .filter(|_| finding.rule != Rule::Softlock)
            .map(Pos::reading_order)
    };
    findings
        .list
        .sort_by_key(|finding| (finding.rule, place(finding)));
    let mut report = Report {
        beatable: findings.beatable,
        findings: findings.list.into_vec(),
        unsettled: findings.unsettled,
        more_softlocks: findings.more_softlocks,
        before,
        ..Report::undecided(map, Some(goal))
    };
    if before.is_some() && report.beatable != Some(false) {
        report.unsettled.push(Rule::Late);
    }
    match examined {
        Ok(effort) if report.beatable == Some(true) && scope.has_an_end => {
            add_time(question, route_engine, effort, &mut report, budget)?
        }
        Ok(_) => {}
        Err(error) => report.stop(error.stopped().ok_or(error)?),
    }
    Ok(report)
}

/// The least time gets a fixed effort. A par gets as much as it needs, but any route within it is enough.
fn add_time(
    question: Question<'_>,
    engine: RouteEngine,
    mut effort: u64,
    report: &mut Report,
    budget: &Budget,
) -> Result<()> {
    loop {
        let attempt = budget.share(1);
        attempt.allow_only(effort);
        let route = route::solve(question, engine, None, &attempt)?;
        report.time = route.time.filter(|_| route.status == Status::Optimal);
        let Some(before) = report.before else {
            return Ok(());
        };
        if let Some(is_late) = misses(&route, before) {
            report.unsettled.retain(|&rule| rule != Rule::Late);
            if is_late {
                let start = question.map.pos(question.starts[0]);
                report.findings.push(Finding::new(Rule::Late, start));
            }
            return Ok(());
        }
        budget.count(attempt.spent() as usize);
        let stopped = route.stopped.filter(|&why| why != Stopped::WorkLimit);
        if let Some(why) = stopped.or(budget.poll().err()) {
            report.stop(why);
            return Ok(());
        }
        effort = effort.saturating_mul(4);
    }
}

/// Whether no walk is within a par, if a search has shown that.
fn misses(route: &Route, before: f64) -> Option<bool> {
    let is_late = |time: f64| Status::of_least(time, Some(before)) == Status::Late;
    if route.time.is_some_and(|time| !is_late(time)) {
        return Some(false);
    }
    route.lower_bound.is_none_or(is_late).then_some(true)
}
