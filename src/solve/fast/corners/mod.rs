//! The way from one cell to another over open ground with diagonal steps: A* from corner to corner.
//!
//! A *corner* is an open cell whose diagonal neighbour is a wall while the two cells between them are open. A cell
//! *sees* another if every walk between them that would be shortest on an empty floor is free, and passes no corner.
//! Some fastest way between any two cells goes only from one to the next that it sees, and turns only at corners
//! (Uras, Koenig and Hernández, "Subgoal graphs for optimal pathfinding in eight-neighbor grids", 2013).

mod bits;
mod ground;
mod search;
mod table;

use crate::base::{Budget, Limited};
use crate::map::{Cell, Census, ExactTime, FLOOR, Features, Map, Pos, Steps};
use ground::{Ground, Spot};
use table::Table;

/// Nothing but walls, floor of one cost, people and exits.
const HANDLES: Features = Features::DIAGONALS
    .union(Features::WALLS)
    .union(Features::INSTANT_EXITS)
    .union(Features::PLACED_START);

/// Whether a map is open ground, wherever its start and its exit are put.
pub(crate) fn fits(census: &Census) -> bool {
    census.features.contains(Features::DIAGONALS) && HANDLES.contains(census.features)
}

/// Whether this engine can answer for a map, with the goal of getting out.
///
/// It takes the exit for floor, though no step may cut its corner. A walk that did could have stepped out instead.
pub(crate) fn can_take(census: &Census) -> bool {
    fits(census) && census.start_cells == 1 && census.exit_cells == 1
}

/// The cells at which a way turns, and both its ends.
pub(crate) struct Way(Vec<Spot>);

impl Way {
    pub(crate) fn time(&self) -> ExactTime {
        let mut time = ExactTime::default();
        for leg in self.0.windows(2) {
            let [(_, diagonal), (_, straight)] = leg[0].runs_to(leg[1]);
            time += ExactTime::diagonal(diagonal);
            time += ExactTime::straight(straight);
        }
        time
    }

    /// Every position that is stood on.
    pub(crate) fn path(&self, budget: &Budget) -> Limited<Vec<Pos>> {
        let legs = self.0.windows(2);
        let steps: usize = legs.clone().map(|leg| leg[0].steps_to(leg[1])).sum();
        let _memory = budget.hold((steps + 1) * size_of::<Pos>())?;
        let mut path = Vec::with_capacity(steps + 1);
        let mut at = self.0[0];
        path.push(at.pos());
        for leg in legs {
            for (step, count) in leg[0].runs_to(leg[1]) {
                for _ in 0..count {
                    at = at.moved(step, 1);
                    path.push(at.pos());
                }
            }
        }
        Ok(path)
    }

    pub(crate) fn cells(&self, map: &Map, budget: &Budget) -> Limited<Vec<Cell>> {
        let cell = |at: &Pos| map.cell(at.x as usize, at.y as usize, 0);
        Ok(self.path(budget)?.iter().map(cell).collect())
    }
}

/// A fastest way, by the map's corners if they are known already. `lower_bound` is kept up, for a search that is stopped.
pub(crate) fn fastest_way(
    map: &Map,
    known: Option<&Corners>,
    ends: [Cell; 2],
    lower_bound: &mut Steps,
    budget: &Budget,
) -> Limited<Option<Way>> {
    let spots = ends.map(|cell| Spot::of(map, cell));
    if is_beeline_free(map, ends[0], spots, budget)? {
        return Ok(Some(Way(spots.to_vec())));
    }
    let (ground, table) = match known {
        Some(corners) => (&corners.ground, corners.table.as_ref()),
        None => (&Ground::of(map, budget)?, None),
    };
    Ok(search::turns(ground, table, spots, lower_bound, budget)?.map(Way))
}

/// What is worked out once about a map, for many questions.
pub(crate) struct Corners {
    ground: Ground,
    table: Option<Table>,
}

impl Corners {
    /// The table is left out if it passes a limit, or leaves too little memory for the searches.
    pub(crate) fn of(map: &Map, budget: &Budget) -> Limited<Self> {
        let ground = Ground::of(map, budget)?;
        let _for_searches = budget.hold(budget.room() / 2)?;
        let table = Table::of(&ground, budget).ok();
        Ok(Self { ground, table })
    }
}

/// Whether no wall is in the way of the diagonal steps and then the straight ones. None is if the start sees the
/// exit, so a search need only look for ways that pass a corner.
fn is_beeline_free(
    map: &Map,
    mut cell: Cell,
    [start, exit]: [Spot; 2],
    budget: &Budget,
) -> Limited<bool> {
    let is_wall = |cell: Cell| map.cells[cell] != FLOOR && map.kind(cell).is_solid();
    for ([across, down], count) in start.runs_to(exit) {
        budget.spend(count as usize)?;
        let down = down * map.stride() as i32;
        for _ in 0..count {
            let next = cell.shifted(across + down);
            if is_wall(next) || is_wall(cell.shifted(across)) || is_wall(cell.shifted(down)) {
                return Ok(false);
            }
            cell = next;
        }
    }
    Ok(true)
}
