//! The three questions. Each is tested against the map, given to an engine, and its answer put into words.

use crate::budget::Budget;
use crate::check::{self, Report};
use crate::engine::{self, Engine, Task};
use crate::error::{Error, ErrorKind, Result};
use crate::evacuate::{self, Effort, Evacuation};
use crate::map::{Cell, Census, Map};
use crate::options::{Goal, Options};
use crate::render::explain;
use crate::route::{self, Route};
use crate::text::thousands;

/// A state of the search holds where each of them stands.
const MAX_TEAM: usize = 64;
/// The people of any part of the crowd then fit a signed 32-bit count.
const MAX_PEOPLE: u64 = 1_000_000_000;

/// Finds the fastest way to the goal, and proves that none is faster.
///
/// If a limit ends the search, the answer holds the best route so far and a proven lower bound.
///
/// ```
/// let map: exeunt::Map = "a.@A^".parse()?;
/// let route = exeunt::route(&map, &exeunt::Options::new())?;
/// assert_eq!((route.status, route.time), (exeunt::Status::Optimal, Some(6.0)));
/// # Ok::<(), exeunt::Error>(())
/// ```
///
/// # Errors
/// If the map has nobody on it or nothing to reach, has several people and a goal other than
/// [`Goal::Keys`], or passes a limit on keys, doors or people.
pub fn route(map: &Map, options: &Options) -> Result<Route> {
    let budget = Budget::for_search(options, map.bytes());
    let census = map.census();
    require_somebody(&census)?;
    let goal = options.goal_for(map)?;
    if goal == Goal::Return {
        return Err(Error::of_kind(
            ErrorKind::NoGoal,
            "a way back to the start is something to check, and has no route",
        )
        .with_help("ask for another goal"));
    }
    if census.start_cells > 1 && goal != Goal::Keys {
        let count = thousands(census.start_cells as u64);
        let message = format!("{count} people start on the map, and a route to an exit is for one");
        return Err(Error::of_kind(ErrorKind::SeveralStarts, message)
            .with_help("evacuate them all, pick one start, or let them fetch the keys as a team"));
    }
    if census.start_cells > MAX_TEAM {
        return Err(Error::too_large(format!(
            "the team passes the limit of {MAX_TEAM} people"
        )));
    }
    let starts: Vec<Cell> = map.starts().collect();
    let question = route::Question {
        map,
        starts: &starts,
        goal,
        before: options.deadline_for(map)?,
        engine: engine::pick(Task::Route(goal), map, &census)?,
    };
    let mut answer = route::solve(question, &budget)?;
    budget.finishing(|| explain::route(map, &mut answer, &budget));
    Ok(answer)
}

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
    let budget = Budget::for_search(options, map.bytes());
    let census = map.census();
    require_somebody(&census)?;
    if census.start_cells > 1 {
        let message = "several people start on the map, and a check is for one";
        return Err(Error::of_kind(ErrorKind::SeveralStarts, message)
            .with_help("pick one start, or evacuate them all"));
    }
    let goal = options.goal_for(map)?;
    let starts: Vec<Cell> = map.starts().collect();
    let scope = check::Scope {
        allows_softlock: options.allows_softlock,
        has_an_end: goal != Goal::Return,
    };
    let mut report = if scope.has_an_end {
        check_for(goal, map, &starts, scope, &budget)?
    } else {
        let mut looped = map.clone();
        looped.make_start_the_exit(starts[0])?;
        let budget = Budget::for_search(options, map.bytes() + looped.bytes_of_a_copy());
        Report {
            goal: Some(goal),
            ..check_for(Goal::Exit, &looped, &starts, scope, &budget)?
        }
    };
    budget.finishing(|| explain::report(map, &mut report, &budget));
    report.add_doubts(map);
    Ok(report)
}

fn check_for(
    goal: Goal,
    map: &Map,
    starts: &[Cell],
    scope: check::Scope,
    budget: &Budget,
) -> Result<Report> {
    let census = map.census();
    let engine = engine::pick(Task::Check, map, &census)?;
    let question = route::Question {
        map,
        starts,
        goal,
        before: None,
        engine: engine::pick(Task::Route(goal), map, &census)?,
    };
    match engine {
        Engine::States => check::mechanics::solve(question, scope, budget),
        _ => check::solve(question, scope, budget),
    }
}

/// Finds the least time in which everyone can be out, a plan that does it, and the bottleneck that proves it.
///
/// The time is the optimum of a flow model, not a prediction or a code-compliance result.
///
/// ```
/// use exeunt::{Map, Options, Tile};
///
/// let mut hall = Map::builder(5, 1, 1);
/// hall.set([0, 0], Tile::person().count(10)).set([4, 0], Tile::exit().rate(2.0));
/// let evacuation = exeunt::evacuate(&hall.build()?, &Options::new())?;
/// assert_eq!(evacuation.time, Some(8));
/// # Ok::<(), exeunt::Error>(())
/// ```
///
/// # Errors
/// If the map has nobody on it, has doors and also gates or stairs, or passes a limit on people or time.
pub fn evacuate(map: &Map, options: &Options) -> Result<Evacuation> {
    let budget = Budget::for_search(options, map.bytes());
    let census = map.census();
    // A judge's room may be empty.
    if census.start_cells == 0 && map.is_from_drawing() {
        return Err(
            Error::of_kind(ErrorKind::DensityNeeded, "nobody is in the building")
                .with_help("give a density, or a count for some rooms"),
        );
    }
    if !map.expects_exit {
        require_somebody(&census)?;
    }
    if census.people > MAX_PEOPLE {
        return Err(Error::too_large(format!(
            "the crowd passes the limit of {} people",
            thousands(MAX_PEOPLE)
        )));
    }
    let question = evacuate::Question {
        map,
        people: census.people,
        engine: engine::pick(Task::Evacuate, map, &census)?,
        before: options.deadline_for(map)?,
        effort: if options.wants_plan || options.wants_sweep {
            Effort::Full
        } else {
            Effort::TimeOnly
        },
        wants_sweep: options.wants_sweep,
    };
    let mut answer = evacuate::solve(question, &budget)?;
    budget.finishing(|| explain::evacuation(map, &mut answer, &budget));
    Ok(answer)
}

fn require_somebody(census: &Census) -> Result<()> {
    if census.start_cells == 0 {
        return Err(Error::of_kind(
            ErrorKind::NoStart,
            "there is nobody on the map: it has no @",
        )
        .with_help("draw a person (@)"));
    }
    Ok(())
}
