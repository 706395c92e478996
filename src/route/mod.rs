//! The fastest way for one walker, or for a team that shares its keys.

mod answer;
mod bounds;
mod horizon;
mod landmarks;
mod layer;
mod obstacles;
mod puzzle;
mod search;
pub(crate) mod small;
mod sweep;
mod tour;
mod walks;

pub use answer::{Move, Obstacle, Route};
use puzzle::Puzzle;
use sweep::Standing;
use walks::Walk;

use crate::answer::Status;
use crate::budget::{Budget, Limited};
use crate::error::{Error, Result};
use crate::map::{Cell, Duration, Map};
use crate::options::{Goal, Options};
use crate::text::thousands;
use crate::walk::graph::{Brief, Surveyor};
use crate::walk::locks::Locks;
use crate::walk::relaxed::Reach;
use crate::walk::sets;

const MAX_TEAM: usize = 64;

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
    let starts = map.some_starts()?;
    let goal = options.goal_for(map)?;
    if starts.len() > 1 && goal != Goal::Keys {
        return Err(Error::new(format!(
            "{} people start on the map, and a route to an exit is for one",
            thousands(starts.len() as u64)
        ))
        .with_help("use `exeunt evacuate` to get them all out, --from X,Y to pick one, or --goal keys for a team"));
    }
    if starts.len() > MAX_TEAM {
        return Err(Error::new(format!(
            "the team passes the limit of {MAX_TEAM} people"
        )));
    }
    let locks = Locks::new(map, goal.wants_keys(), &starts)?;
    Ok(answer(
        map,
        &locks,
        &starts,
        goal,
        options.deadline_for(map)?,
        &Budget::new(options, map),
    ))
}

/// The cells that one walker passes in one turn.
type Turn = (usize, Vec<Cell>);

/// What a search has to show.
#[derive(Default)]
struct Findings {
    turns: Option<Vec<Turn>>,
    /// In steps.
    lower_bound: f64,
    obstacles: Vec<Obstacle>,
}

pub(crate) fn answer(
    map: &Map,
    locks: &Locks,
    starts: &[Cell],
    goal: Goal,
    before: Option<f64>,
    budget: &Budget<'_>,
) -> Route {
    let mut findings = Findings::default();
    let stopped = search(map, locks, starts, goal, budget, &mut findings).err();
    let time = findings
        .turns
        .as_ref()
        .map(|turns| seconds_of(map, turns, goal));
    let (status, lower_bound) = match (stopped, time) {
        (None, Some(time)) => (Status::of_least(time, before), Some(time)),
        (None, None) => (Status::Impossible, None),
        (Some(_), Some(time)) => (
            Status::Feasible,
            Some(map.steps_to_seconds(findings.lower_bound).min(time)),
        ),
        (Some(_), None) => (
            Status::Unknown,
            Some(map.steps_to_seconds(findings.lower_bound)),
        ),
    };
    let turns = findings.turns.into_iter().flatten();
    let mut moves = turns.map(|(person, cells)| Move {
        person,
        path: cells.into_iter().map(|cell| map.pos(cell)).collect(),
    });
    let (path, moves) = match starts.len() {
        1 => (
            Some(moves.next().map(|turn| turn.path).unwrap_or_default()),
            None,
        ),
        _ => (
            None,
            Some(moves.filter(|turn| turn.path.len() > 1).collect()),
        ),
    };
    Route {
        status,
        time,
        lower_bound,
        goal,
        before,
        path,
        moves,
        obstacles: findings.obstacles,
        stopped,
        edits: map.edits.clone(),
    }
}

fn search(
    map: &Map,
    locks: &Locks,
    starts: &[Cell],
    goal: Goal,
    budget: &Budget<'_>,
    findings: &mut Findings,
) -> Limited<()> {
    if !goal.wants_exit() && sets::is_subset(&locks.wanted, &locks.first_set(starts)) {
        findings.turns = Some(vec![(0, vec![starts[0]])]);
        return Ok(());
    }
    // With no way out, the full search runs all the same, for it can say why.
    if goal == Goal::Exit
        && let small::Outcome::Out(_, path) =
            small::solve(map, u32::MAX, true, &mut small::Scratch::default())
    {
        findings.turns = Some(vec![(0, path)]);
        return Ok(());
    }
    let (mut surveyor, mut graph) = Surveyor::survey(
        map,
        locks,
        &Brief {
            starts,
            crosses_exits: goal != Goal::Exit,
            ..Brief::default()
        },
        budget,
    )?;
    graph.drop_implied_edges(budget)?;
    let puzzle = Puzzle::new(&graph, locks, goal, budget);
    let reach = Reach::of(&graph, locks, &puzzle.first_set, None);
    let mut standing = Standing {
        best: f64::INFINITY,
        walks: Vec::new(),
        lower_bound: 0.0,
    };
    let mut searched = Ok(());
    if reach.wins(locks, goal) {
        searched = search::solve(&puzzle, &mut standing, |standing| {
            let best = Some(map.steps_to_seconds(standing.best)).filter(|best| best.is_finite());
            budget.report(best, map.steps_to_seconds(standing.lower_bound));
        });
    }
    findings.lower_bound = standing.lower_bound;
    if standing.best.is_finite() {
        // A route that was found is worth drawing, even past the limit.
        findings.turns = Some(budget.finishing(|| trace(&puzzle, &mut surveyor, &standing.walks))?);
    } else if searched.is_ok() {
        findings.obstacles = obstacles::explain(map, &puzzle, &reach);
    }
    if standing.is_open() { searched } else { Ok(()) }
}

/// Turns walks over nodes into walks over cells.
fn trace(puzzle: &Puzzle<'_>, surveyor: &mut Surveyor<'_>, walks: &[Walk]) -> Limited<Vec<Turn>> {
    let mut turns = Vec::new();
    for Walk { walker, nodes } in walks {
        let mut path = surveyor.path(puzzle.graph, nodes)?;
        let last = nodes[nodes.len() - 1];
        if let Some(finish) =
            puzzle.graph.finishes[last as usize].filter(|_| puzzle.goal.wants_exit())
        {
            surveyor.append_path(&puzzle.graph.nodes[last as usize], finish.exit, &mut path)?;
        }
        turns.push((*walker, path));
    }
    Ok(turns)
}

/// Adds the time up again in whole parts, so that it carries none of the search's rounding.
fn seconds_of(map: &Map, turns: &[Turn], goal: Goal) -> f64 {
    let mut total = Duration::default();
    for (_, cells) in turns {
        map.durations(cells).for_each(|takes| total += takes);
        let exit = cells
            .last()
            .and_then(|&last| map.tile(last).exit)
            .filter(|_| goal.wants_exit());
        total += Duration::of_seconds(exit.map_or(0, |exit| exit.delay()));
    }
    map.seconds(total)
}
