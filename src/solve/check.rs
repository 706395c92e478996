//! Answers `check`: tests the question against its map, picks the engine, and puts the report together.

use super::findings::{Findings, Scope};
use super::question::{Question, goal_for};
use super::refusal::{require_somebody, require_straight_pushes, unsupported};
use super::route::{self, RouteEngine};
use super::{keys, states};
use crate::answer::{Report, Status};
use crate::base::{Budget, Error, ErrorKind, Goal, Options, Result};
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
            Self::Keys => keys::HANDLES.contains(census.features),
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
        has_an_end: goal != Goal::Return,
    };
    if scope.has_an_end {
        return solve(question, scope, engines, budget);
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
        ..solve(way_back, scope, engines, &budget)?
    })
}

fn solve(
    question: Question<'_>,
    scope: Scope,
    engines: &[CheckEngine],
    budget: &Budget,
) -> Result<Report> {
    let Question { map, goal, .. } = question;
    let census = map.census();
    let engine = CheckEngine::pick(engines, map, &census)?;
    let route_engine = RouteEngine::pick(&RouteEngine::ALL, map, &census, goal)?;
    let mut findings = Findings::new(budget);
    let examined = match engine {
        CheckEngine::Keys => keys::check::examine(question, scope, &mut findings, budget),
        CheckEngine::States => {
            let is_sokoban = route_engine == RouteEngine::Sokoban;
            states::check::examine(question, is_sokoban, scope, &mut findings, budget)
        }
    };
    findings
        .list
        .sort_by_key(|finding| (finding.rule, finding.at.map(Pos::reading_order)));
    let mut report = Report {
        beatable: findings.beatable,
        findings: findings.list.into_vec(),
        unsettled: findings.unsettled,
        ..Report::undecided(map, Some(goal))
    };
    match examined {
        Ok(effort) if report.beatable == Some(true) && scope.has_an_end => {
            budget.allow_only(effort);
            let route = route::solve(question, route_engine, None, budget)?;
            report.time = route.time.filter(|_| route.status == Status::Optimal);
        }
        Ok(_) => {}
        Err(error) => report.stop(error.stopped().ok_or(error)?),
    }
    Ok(report)
}
