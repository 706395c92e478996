//! The fastest way for one walker, or for a team that shares its keys.

mod answer;
mod bounds;
mod branches;
pub(crate) mod direct;
mod forest;
mod incumbent;
mod landmarks;
mod layer;
mod mechanics;
mod obstacles;
mod order;
mod penalties;
mod polish;
mod puzzle;
mod reached;
mod scan;
mod search;
pub(crate) mod small;
mod sweep;
mod tour;
mod walks;

pub use answer::{Cause, Move, Obstacle, Route};
use incumbent::Incumbent;
use puzzle::Puzzle;
use walks::Walk;

use crate::answer::{Status, Stopped};
use crate::budget::{Budget, Limited};
use crate::engine::Engine;
use crate::error::{Result, stop_or_error};
use crate::map::{Cell, ExactTime, Features, Map, Pos, Steps};
use crate::options::Goal;
use crate::play::sokoban;
use crate::story;
use crate::walk::graph::{Graph, NodeId};
use crate::walk::graph_builder::{GraphBuilder, GraphSpec};
use crate::walk::locks::{self, Locks};
use crate::walk::relaxed::Reach;
use crate::walk::sets::{self, Set};

/// What the search over the graph of points of interest handles. Its pruning rests on one fact, that having
/// picked up more never closes a way, so it cannot take on a map whose state shrinks.
pub(crate) const HANDLES: Features = Features::GROUND
    .union(Features::STAIRS)
    .union(Features::GATES)
    .union(Features::PICKUPS)
    .union(Features::DOORS)
    .union(Features::EXITS)
    .union(Features::EXIT_ON_OTHER_KIND)
    .union(Features::TIMED);

/// A question that is known to fit its map.
#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub map: &'a Map,
    pub starts: &'a [Cell],
    pub goal: Goal,
    pub before: Option<f64>,
    pub engine: Engine,
}

/// The cells that one walker passes in one turn.
struct CellWalk {
    walker: usize,
    cells: Vec<Cell>,
}

/// What a search has to show, however it ends.
#[derive(Default)]
struct Found {
    walks: Option<Vec<CellWalk>>,
    lower_bound: Steps,
    obstacles: Vec<Obstacle>,
}

/// The answer, with its sentences still empty.
pub(crate) fn solve(question: Question<'_>, budget: &Budget) -> Result<Route> {
    let mut found = Found::default();
    let stopped = stop_or_error(search(question, budget, &mut found))?;
    let mut lurd = None;
    if let Some([walk]) = found.walks.as_deref()
        && question.map.uses(Features::BLOCKS)
    {
        // The route stands without its letters, if a limit leaves no room for them.
        lurd = budget
            .finishing(|| story::lurd(question.map, &walk.cells, budget))
            .unwrap_or(None);
    }
    Ok(Route {
        lurd,
        ..found.into_route(question, stopped)
    })
}

fn search(question: Question<'_>, budget: &Budget, found: &mut Found) -> Result<()> {
    let Question {
        map, starts, goal, ..
    } = question;
    match question.engine {
        Engine::Sokoban => return Ok(push_to_plates(question, budget, found)?),
        Engine::States => return mechanics::search(question, budget, found),
        _ => {}
    }
    // With no way out, the search over the graph runs all the same, for it can say why.
    if question.engine == Engine::SmallMaze
        && let Some(cells) = small::fastest_path(map)
    {
        found.walks = Some(vec![CellWalk { walker: 0, cells }]);
        return Ok(());
    }
    if question.engine == Engine::Direct {
        // The limits on keys hold whichever engine answers.
        locks::pickups(map)?;
        if let Some(cells) = direct::fastest_path(map, starts[0], &mut found.lower_bound, budget)? {
            found.walks = Some(vec![CellWalk { walker: 0, cells }]);
            return Ok(());
        }
    }
    let locks = Locks::new(map, goal.wants_keys(), starts, budget)?;
    if !goal.wants_exit() && sets::is_subset(&locks.wanted, &locks.first_set(starts)) {
        found.walks = Some(vec![CellWalk {
            walker: 0,
            cells: vec![starts[0]],
        }]);
        return Ok(());
    }
    Ok(search_graph(question, &locks, true, budget, found)?)
}

fn push_to_plates(question: Question<'_>, budget: &Budget, found: &mut Found) -> Limited<()> {
    let mut solution = sokoban::Solution::default();
    let searched = sokoban::solve(
        question.map,
        question.starts[0],
        sokoban::Aim::Fastest,
        budget,
        &mut solution,
    );
    found.lower_bound = Steps(solution.lower_bound.into());
    match solution.path {
        Some(cells) => found.walks = Some(vec![CellWalk { walker: 0, cells }]),
        None if searched.is_ok() => {
            found.obstacles = vec![obstacles::obstacle(None, Cause::EveryWalkFails)]
        }
        None => {}
    }
    searched
}

fn search_graph(
    question: Question<'_>,
    locks: &Locks,
    fills_dead_ends: bool,
    budget: &Budget,
    found: &mut Found,
) -> Limited<()> {
    let Question {
        map, starts, goal, ..
    } = question;
    let spec = GraphSpec {
        starts,
        crosses_exits: goal != Goal::Exit,
        fills_dead_ends,
        ..GraphSpec::default()
    };
    let (mut builder, mut graph) = GraphBuilder::build(map, locks, spec, budget)?;
    graph.drop_implied_edges(budget)?;
    let puzzle = Puzzle::new(&graph, locks, goal, budget)?;
    let reach = Reach::of(&graph, locks, &puzzle.first_set, None, budget)?;
    if !reach.wins(locks, goal) {
        if builder.has_filled {
            // The reasons may name doors that were left out.
            drop((builder, puzzle));
            return search_graph(question, locks, false, budget, found);
        }
        found.obstacles = obstacles::find(map, &puzzle, &reach)?;
        return Ok(());
    }

    let mut incumbent = Incumbent::none();
    let searched = search::solve(&puzzle, &mut incumbent, |incumbent| {
        let best = Some(map.steps_to_seconds(incumbent.time)).filter(|seconds| seconds.is_finite());
        budget.report(best, map.steps_to_seconds(incumbent.lower_bound));
    });
    if incumbent.lower_bound.is_finite() {
        found.lower_bound = incumbent.lower_bound;
    }
    if incumbent.time.is_finite() {
        // A route that was found is worth writing out, even past the limit.
        found.walks = Some(budget.finishing(|| trace(&puzzle, &mut builder, &incumbent.walks))?);
    } else if !incumbent.is_open() {
        found.obstacles = vec![obstacles::of_order(locks)];
    }
    if incumbent.is_open() {
        searched
    } else {
        Ok(())
    }
}

/// The least time for a walker on a node of a graph, with a set, to come to one of the nodes that `is_end` picks.
pub(crate) fn least_time_between(
    whole: &Graph,
    locks: &Locks,
    (from, set): (NodeId, &Set),
    is_end: impl Fn(NodeId) -> bool,
    budget: &Budget,
) -> Limited<Steps> {
    let mut graph = whole.for_one_walk(from, is_end, budget)?;
    graph.drop_implied_edges(budget)?;
    let mut puzzle = Puzzle::new(&graph, locks, Goal::Exit, budget)?;
    puzzle.first_set = set.to_vec();
    let mut incumbent = Incumbent::none();
    if Reach::of(&graph, locks, set, None, budget)?.wins(locks, Goal::Exit) {
        search::solve(&puzzle, &mut incumbent, |_| {})?;
    }
    Ok(incumbent.time)
}

/// Turns walks over nodes into walks over cells.
fn trace(
    puzzle: &Puzzle<'_>,
    builder: &mut GraphBuilder<'_>,
    walks: &[Walk],
) -> Limited<Vec<CellWalk>> {
    let mut memory = puzzle.budget.hold_nothing();
    let mut traced = Vec::new();
    for walk in walks {
        let last = walk.nodes[walk.nodes.len() - 1];
        let mut exit = None;
        if puzzle.goal.wants_exit() {
            exit = puzzle.graph.finishes[last].map(|finish| finish.exit);
        }
        let cells = builder.path(puzzle.graph, &walk.nodes, exit, &mut memory)?;
        // This is for the answer, which lists them as positions and adds up their times.
        memory.grow(size_of::<Pos>() * cells.len())?;
        puzzle.budget.spend(8 * cells.len())?;
        traced.push(CellWalk {
            walker: walk.walker.index(),
            cells,
        });
    }
    Ok(traced)
}

impl Found {
    fn into_route(self, question: Question<'_>, stopped: Option<Stopped>) -> Route {
        let Question {
            map,
            starts,
            goal,
            before,
            ..
        } = question;
        let time = self
            .walks
            .as_ref()
            .map(|walks| seconds_of(map, walks, goal));
        let bound = map.steps_to_seconds(self.lower_bound);
        let (status, lower_bound) = match (stopped, time) {
            (None, Some(time)) => (Status::of_least(time, before), Some(time)),
            (None, None) => (Status::Impossible, None),
            (Some(_), Some(time)) => (Status::Feasible, Some(bound.min(time))),
            (Some(_), None) => (Status::Unknown, Some(bound)),
        };
        let mut route = Route {
            status,
            time,
            lower_bound,
            goal,
            before,
            path: None,
            lurd: None,
            moves: None,
            obstacles: self.obstacles,
            stopped,
            measured: map.is_measured(),
            edits: map.edits.clone(),
        };

        let mut moves = Vec::new();
        for walk in self.walks.into_iter().flatten() {
            let path = walk.cells.iter().map(|&cell| map.pos(cell)).collect();
            moves.push(Move {
                person: walk.walker,
                path,
            });
        }
        if starts.len() == 1 {
            route.path = Some(moves.pop().map(|only| only.path).unwrap_or_default());
        } else {
            moves.retain(|turn| turn.path.len() > 1);
            route.moves = Some(moves);
        }
        route
    }
}

/// Adds the time up again in whole parts, so that it carries none of the search's rounding.
fn seconds_of(map: &Map, walks: &[CellWalk], goal: Goal) -> f64 {
    let mut total = ExactTime::default();
    for walk in walks {
        map.time_each_step(&walk.cells, |takes| total += takes);
        if goal.wants_exit()
            && let Some(&last) = walk.cells.last()
            && let Some(exit) = map.tile(last).exit
        {
            total += ExactTime::seconds(exit.time_to_pass());
        }
    }
    map.seconds(total)
}
