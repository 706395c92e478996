//! Many questions about one map, each from one cell to another.

use std::fmt;
use std::sync::Arc;

use crate::answer::Route;
use crate::ask;
use crate::base::{Budget, Goal, Options, Result};
use crate::map::{Map, Pos};
use crate::render::explain;
use crate::solve;
use crate::solve::fast::corners::{self, Corners};

/// Finds routes between any two cells of one map. One router can serve many threads.
///
/// On open ground, which is one floor of walls and plain floor with 8 moves, it studies the map once, and no question
/// copies it. On any other map it is a shorthand for [`map_for`](Self::map_for) and [`route`](crate::route).
///
/// ```
/// use exeunt::{Map, Options, Router};
///
/// let map: Map = "..#.\n....".parse()?;
/// let router = Router::new(map, &Options::new());
/// assert_eq!(router.route([0, 0], [3, 0], &Options::new())?.time, Some(5.0));
/// # Ok::<(), exeunt::Error>(())
/// ```
pub struct Router {
    map: Arc<Map>,
    corners: Option<Corners>,
    /// Those of the map and the corners.
    bytes: usize,
}

impl Router {
    /// Studies a map within the limits of `options`. What does not fit them is left out, which slows the answers and
    /// changes no time.
    pub fn new(map: impl Into<Arc<Map>>, options: &Options) -> Self {
        let map: Arc<Map> = map.into();
        let budget = Budget::for_search(options, map.bytes());
        let room = budget.room();
        let mut corners = None;
        if corners::fits(&map.census()) {
            corners = Corners::of(&map, &budget).ok();
        }
        Self {
            bytes: map.bytes() + room.saturating_sub(budget.room()),
            map,
            corners,
        }
    }

    /// The map, as it was given.
    pub fn map(&self) -> &Arc<Map> {
        &self.map
    }

    /// A copy of the map with this start and this exit, to draw a route on or to ask it for its events.
    ///
    /// # Errors
    /// As for [`Map::set_start`] and [`Map::set_exit`].
    pub fn map_for(&self, from: impl Into<Pos>, to: impl Into<Pos>) -> Result<Map> {
        self.map.between(from.into(), to.into())
    }

    /// As [`route`](crate::route) on [`map_for`](Self::map_for). Of several fastest ways it may give another.
    ///
    /// # Errors
    /// As for those two.
    pub fn route(
        &self,
        from: impl Into<Pos>,
        to: impl Into<Pos>,
        options: &Options,
    ) -> Result<Route> {
        let (map, from, to) = (&*self.map, from.into(), to.into());
        let open_cell = |at: Pos| map.cell_at(at).filter(|&cell| !map.kind(cell).is_solid());
        let (Some(corners), Some(start), Some(exit), None | Some(Goal::Exit)) =
            (&self.corners, open_cell(from), open_cell(to), options.goal)
        else {
            return ask::route(&self.map_for(from, to)?, options);
        };
        let budget = Budget::for_search(options, self.bytes);
        let mut answer = solve::route::between(map, corners, [start, exit], options, &budget)?;
        budget.finishing(|| explain::route(map, &mut answer, &budget));
        Ok(answer)
    }
}

impl fmt::Debug for Router {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "Router for {} × {} cells",
            self.map.width(),
            self.map.height()
        )
    }
}
