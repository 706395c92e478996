//! Picks the engine for a question. Each engine states what it handles, beside its own code.

use crate::error::{Error, ErrorKind, Result};
use crate::map::{Census, Features, Map};
use crate::options::Goal;
use crate::{check, evacuate, play, route};

#[derive(Clone, Copy)]
pub(crate) enum Task {
    Route(Goal),
    Check,
    Evacuate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Engine {
    /// Bit-parallel floods from key to key, on a small plain map.
    SmallMaze,
    /// A* over cells, on one floor with no doors.
    Direct,
    /// Searches over the graph of points of interest, with sets of keys.
    KeyGraph,
    /// A* over whole states, from event to event.
    States,
    /// A* over pushes, on a map of nothing but walls, plates and as many blocks.
    Sokoban,
    /// A matching of a few people to the slots of exits, for the time. The flow then makes the plan.
    SmallRoom,
    /// A flow over time.
    Flow,
    /// The same, with everyone's legs found by a search with their own keys.
    KeyedFlow,
}

/// The fastest engine that is exact for a map.
pub(crate) fn pick(task: Task, map: &Map, census: &Census) -> Result<Engine> {
    let fits = |handled: Features| handled.contains(census.features);
    if census
        .features
        .contains(Features::BLOCKS | Features::DIAGONALS)
    {
        return Err(Error::of_kind(
            ErrorKind::Unsupported,
            "a map with blocks must have moves = 4",
        )
        .with_help("a block is pushed only straight"));
    }
    match task {
        Task::Route(Goal::Exit) if route::small::suits(map, census) => Ok(Engine::SmallMaze),
        Task::Route(Goal::Exit) if route::direct::suits(census) => Ok(Engine::Direct),
        Task::Route(_) if fits(route::HANDLES) => Ok(Engine::KeyGraph),
        Task::Route(_) if census.start_cells > 1 => {
            Err(unsupported("routed for a team", map, route::HANDLES))
        }
        Task::Route(Goal::Plates) if play::sokoban::suits(map, census) => Ok(Engine::Sokoban),
        Task::Route(_) if fits(play::HANDLES) => Ok(Engine::States),
        Task::Route(_) => Err(unsupported("routed", map, play::HANDLES)),

        Task::Check if fits(check::HANDLES) => Ok(Engine::KeyGraph),
        Task::Check if fits(play::HANDLES) => Ok(Engine::States),
        Task::Check => Err(unsupported("checked", map, play::HANDLES)),

        Task::Evacuate if evacuate::small::suits(map, census) => Ok(Engine::SmallRoom),
        Task::Evacuate if fits(evacuate::HANDLES) => Ok(Engine::Flow),
        Task::Evacuate if fits(evacuate::HANDLES_WITH_KEYS) => Ok(Engine::KeyedFlow),
        Task::Evacuate => Err(not_evacuable(map)),
    }
}

/// Names the first cell whose rule the engine does not handle.
fn unsupported(participle: &str, map: &Map, handled: Features) -> Error {
    let what = match map.first_with(handled.complement()) {
        Some(cell) => format!(
            "{} ({})",
            map.describe(cell),
            map.tile(cell).mechanic_noun()
        ),
        None => "these rules".to_owned(),
    };
    Error::of_kind(
        ErrorKind::Unsupported,
        format!("a map with {what} cannot be {participle}"),
    )
}

fn not_evacuable(map: &Map) -> Error {
    if !map.uses(Features::MECHANICS)
        && map.uses(Features::DOORS)
        && map.uses(Features::GATES | Features::STAIRS)
    {
        let message = "a map with doors and also gates or stairs cannot be evacuated exactly";
        return Error::of_kind(ErrorKind::Unsupported, message).with_help(
            "draw each door as floor, a gate or a wall, or leave out the gates and stairs",
        );
    }
    if let Some(cell) = map.first_with(Features::EXIT_ON_OTHER_KIND) {
        return Error::of_kind(
            ErrorKind::Unsupported,
            format!("the exit is on {}", map.describe(cell)),
        )
        .with_help("for an evacuation, put it on plain floor");
    }
    unsupported(
        "evacuated",
        map,
        evacuate::HANDLES | evacuate::HANDLES_WITH_KEYS,
    )
}
