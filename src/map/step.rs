//! The rules of one step, doors aside: which cells follow which, and how long it takes.

use std::f64::consts::SQRT_2;
use std::ops::AddAssign;

use super::{Cell, Direction, Kind, Map};

/// A time in whole parts, so that a long walk gathers no rounding error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Duration {
    pub straight: u64,
    pub diagonal: u64,
    pub seconds: u64,
}

impl Duration {
    pub(crate) fn of_seconds(seconds: u32) -> Self {
        Self {
            seconds: seconds.into(),
            ..Self::default()
        }
    }
}

impl AddAssign for Duration {
    fn add_assign(&mut self, other: Self) {
        self.straight += other.straight;
        self.diagonal += other.diagonal;
        self.seconds += other.seconds;
    }
}

/// A move into a cell. If that cell is a portal, the jump is still to come.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub to: Cell,
    pub takes: Duration,
}

impl Map {
    pub(crate) fn seconds(&self, time: Duration) -> f64 {
        self.steps_to_seconds(time.straight as f64 + time.diagonal as f64 * SQRT_2)
            + time.seconds as f64
    }

    /// A time in plain steps, the unit that searches add up.
    #[inline]
    pub(crate) fn steps(&self, time: Duration) -> f64 {
        let walked = time.straight as f64 + time.diagonal as f64 * SQRT_2;
        if time.seconds == 0 {
            walked
        } else {
            walked + time.seconds as f64 * self.speed / self.cell_size
        }
    }

    pub(crate) fn steps_to_seconds(&self, steps: f64) -> f64 {
        steps * self.cell_size / self.speed
    }

    /// Whether every walking step takes as long as any other, and can be taken both ways.
    pub(crate) fn has_even_steps(&self) -> bool {
        !self.diagonals
            && !self.has(|tile| tile.cost() > 1 || matches!(tile.kind, Kind::Oneway { .. }))
    }

    /// The 4 cells beside a cell, in the order of [`Direction`].
    #[inline]
    pub(crate) fn sides(&self, cell: Cell) -> [Cell; 4] {
        let stride = self.stride() as Cell;
        [cell - stride, cell + 1, cell + stride, cell - 1]
    }

    /// Whether a step that heads `dir` may enter or leave the cell.
    #[inline]
    fn lets_pass(&self, cell: Cell, dir: Option<Direction>) -> bool {
        let tile = self.tile(cell);
        match tile.kind {
            Kind::Oneway { dir: only } => dir == Some(only),
            _ => !tile.is_solid(),
        }
    }

    /// Calls `visit` with each walking step between `cell` and a neighbour: those that leave it or, if
    /// `backwards`, those that enter it. Either way `to` is the neighbour.
    #[inline]
    pub(crate) fn walks(&self, cell: Cell, backwards: bool, mut visit: impl FnMut(Step)) {
        use Direction::{East, North, South, West};
        let sides = self.sides(cell);
        let headings = if backwards {
            [South, West, North, East]
        } else {
            [North, East, South, West]
        };
        let cost = |other: Cell| u64::from(self.tile(if backwards { cell } else { other }).cost());
        for (to, dir) in sides.into_iter().zip(headings) {
            if self.lets_pass(to, Some(dir)) && self.lets_pass(cell, Some(dir)) {
                visit(Step {
                    to,
                    takes: Duration {
                        straight: cost(to),
                        ..Duration::default()
                    },
                });
            }
        }
        if self.diagonals && self.lets_pass(cell, None) {
            let open = sides.map(|side| self.tile(side).is_open_ground());
            for (first, second) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
                let to = sides[first] + sides[second] - cell;
                if open[first] && open[second] && self.lets_pass(to, None) {
                    visit(Step {
                        to,
                        takes: Duration {
                            diagonal: cost(to),
                            ..Duration::default()
                        },
                    });
                }
            }
        }
    }

    /// The stairs one floor up, if this cell is stairs too.
    pub(crate) fn stairs_above(&self, cell: Cell) -> Option<Cell> {
        let above = cell as usize + self.plane();
        let is_stairs = |cell: Cell| matches!(self.kind(cell), Kind::Stairs { .. });
        (is_stairs(cell) && above < self.cells.len() && is_stairs(above as Cell))
            .then_some(above as Cell)
    }

    /// The stairs one floor down, if this cell is stairs too.
    pub(crate) fn stairs_below(&self, cell: Cell) -> Option<Cell> {
        cell.checked_sub(self.plane() as Cell)
            .filter(|&below| self.stairs_above(below).is_some())
    }

    /// Calls `visit` with each step from `cell`: walks, and flights of stairs.
    #[inline]
    pub(crate) fn moves(&self, cell: Cell, mut visit: impl FnMut(Step)) {
        self.walks(cell, false, &mut visit);
        if let Kind::Stairs { transit, .. } = *self.kind(cell) {
            if let Some(to) = self.stairs_below(cell) {
                visit(Step {
                    to,
                    takes: Duration::of_seconds(transit),
                });
            }
            if let Some(to) = self.stairs_above(cell)
                && let Kind::Stairs { transit, .. } = *self.kind(to)
            {
                visit(Step {
                    to,
                    takes: Duration::of_seconds(transit),
                });
            }
        }
    }

    /// The step from one cell into another, if there is one.
    pub(crate) fn step_between(&self, from: Cell, to: Cell) -> Option<Duration> {
        let mut found = None;
        self.moves(from, |step| {
            found = found.or((step.to == to).then_some(step.takes))
        });
        found
    }

    /// The time from each cell of a path to the next. A portal's jump takes none.
    pub(crate) fn durations(&self, path: &[Cell]) -> impl Iterator<Item = Duration> {
        let mut jumps = false;
        path.windows(2).map(move |pair| {
            let takes = if jumps {
                None
            } else {
                self.step_between(pair[0], pair[1])
            };
            jumps = !jumps && matches!(self.kind(pair[1]), Kind::Portal { .. });
            takes.unwrap_or_default()
        })
    }

    /// The cells whose keys or buttons work on entering `cell`.
    pub(crate) fn pickups_from(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let own = matches!(
            self.kind(cell),
            Kind::Key { .. } | Kind::Button { in_wall: false, .. }
        )
        .then_some(cell);
        let in_reach = |side: &Cell| matches!(self.kind(*side), Kind::Button { in_wall: true, .. });
        own.into_iter()
            .chain(self.sides(cell).into_iter().filter(in_reach))
    }

    /// The cells from which a key or button works. Some may be wall.
    pub(crate) fn triggers(&self, pickup: Cell) -> impl Iterator<Item = Cell> + use<> {
        let in_wall = self.tile(pickup).is_solid();
        self.sides(pickup)
            .into_iter()
            .filter(move |_| in_wall)
            .chain((!in_wall).then_some(pickup))
    }

    /// The keys that a key or button cell gives.
    pub(crate) fn gifts(&self, cell: Cell) -> &[super::KeyId] {
        match self.kind(cell) {
            Kind::Key { name } => std::slice::from_ref(name),
            Kind::Button { names, .. } => names,
            _ => &[],
        }
    }
}
