//! The rules of one step, doors aside: which cells follow which, how long it takes, and what it picks up.

use super::{Cell, Direction, ExactTime, FLOOR, KeyId, Map, TileData, WALL};

/// A move between a cell and a neighbour. If it is into a portal, the jump is still to come.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub neighbour: Cell,
    pub takes: ExactTime,
}

/// The pairs of sides, as indices into [`Map::sides`], that meet at a corner.
const CORNERS: [(usize, usize); 4] = [(0, 1), (1, 2), (2, 3), (3, 0)];

#[inline]
fn is_straight_step(left: &TileData, entered: &TileData, heading: Direction) -> bool {
    entered.kind.lets_pass(Some(heading))
        && left.kind.lets_pass(Some(heading))
        && left.sides.lets_out(heading)
        && entered.sides.lets_in(heading.opposite())
}

impl Map {
    /// The 4 cells beside a cell, in the order of [`Direction::ALL`].
    #[inline]
    pub(crate) fn sides(&self, cell: Cell) -> [Cell; 4] {
        [
            cell - self.stride(),
            cell + 1,
            cell + self.stride(),
            cell - 1,
        ]
    }

    /// A bit for each of [`Direction::ALL`].
    #[inline]
    fn thin_walls_round(&self, cell: Cell) -> u8 {
        self.thin_walls.get(cell).copied().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn has_thin_wall(&self, cell: Cell, side: Direction) -> bool {
        self.thin_walls_round(cell) >> side as u8 & 1 == 1
    }

    /// Bars the step between two cells that lie side by side. The map has its table of thin walls.
    pub(crate) fn add_thin_wall(&mut self, cell: Cell, other: Cell) {
        for (neighbour, side) in self.sides(cell).into_iter().zip(Direction::ALL) {
            if neighbour == other {
                self.thin_walls[cell] |= 1 << side as u8;
                self.thin_walls[other] |= 1 << side.opposite() as u8;
            }
        }
    }

    /// Calls `visit` with each step that leaves a cell and stays on its floor.
    #[inline]
    pub(crate) fn walks_from(&self, cell: Cell, visit: impl FnMut(Step)) {
        self.walks::<false>(cell, visit);
    }

    /// Calls `visit` with each step that enters a cell from its own floor.
    #[inline]
    pub(crate) fn walks_into(&self, cell: Cell, visit: impl FnMut(Step)) {
        self.walks::<true>(cell, visit);
    }

    #[inline]
    fn walks<const INWARDS: bool>(&self, cell: Cell, mut visit: impl FnMut(Step)) {
        let own = self.tile(cell);
        let sides = self.sides(cell);
        for (neighbour, side) in sides.into_iter().zip(Direction::ALL) {
            let other = self.tile(neighbour);
            let (left, entered, heading) = if INWARDS {
                (other, own, side.opposite())
            } else {
                (own, other, side)
            };
            if is_straight_step(left, entered, heading) && !self.has_thin_wall(cell, side) {
                visit(Step {
                    neighbour,
                    takes: ExactTime::straight(entered.ground().cost()),
                });
            }
        }
        if !self.diagonals || !own.takes_diagonals() {
            return;
        }
        let is_open = sides.map(|side| self.tile(side).is_open_ground());
        for (first, second) in CORNERS {
            if !is_open[first] || !is_open[second] {
                continue;
            }
            let neighbour = sides[first] + sides[second].index() - cell.index();
            let other = self.tile(neighbour);
            // No thin wall may end at the corner. Seen from the neighbour, the sides are the opposite ones.
            let towards_corner: u8 = 1 << first | 1 << second;
            let is_barred = self.thin_walls_round(cell) & towards_corner != 0
                || self.thin_walls_round(neighbour) & !towards_corner != 0;
            if other.takes_diagonals() && !is_barred {
                let entered = if INWARDS { own } else { other };
                visit(Step {
                    neighbour,
                    takes: ExactTime::diagonal(entered.ground().cost()),
                });
            }
        }
    }

    /// What each move adds to a cell's number: the sides as in [`Map::sides`], and then the corners after each.
    #[inline]
    pub(crate) fn move_offsets(&self) -> [i32; 8] {
        let row = self.stride() as i32;
        [-row, 1, row, -1, 1 - row, 1 + row, row - 1, -row - 1]
    }

    /// A bit for each of [`Map::move_offsets`] that is a step from a cell. It says the same as
    /// [`Map::walks_from`], and is much quicker among bare floor and wall.
    #[inline]
    pub(crate) fn moves_from(&self, cell: Cell) -> u8 {
        let offsets = self.move_offsets();
        let mut all_tiles = self.cells[cell].raw();
        let mut open = 0;
        for (bit, offset) in offsets[..4].iter().enumerate() {
            let tile = self.cells[cell.shifted(*offset)];
            all_tiles |= tile.raw();
            open |= u8::from(tile == FLOOR) << bit;
        }
        if self.diagonals {
            let mut corners = 0;
            for (bit, offset) in offsets[4..].iter().enumerate() {
                let corner = self.cells.get(cell.shifted(*offset));
                let tile = corner.copied().unwrap_or(WALL);
                all_tiles |= tile.raw();
                corners |= u8::from(tile == FLOOR) << bit;
            }
            let next_side_is_open = open >> 1 | open << 3;
            open |= (corners & open & next_side_is_open) << 4;
        }
        if all_tiles > FLOOR.raw() || self.is_near_thin_wall(cell) {
            return self.moves_by_the_rules(cell);
        }
        open
    }

    /// A thin wall that bars a step from a cell is round that cell, or round the one at a corner of it.
    #[inline]
    fn is_near_thin_wall(&self, cell: Cell) -> bool {
        if self.thin_walls.is_empty() {
            return false;
        }
        let mut walls = self.thin_walls_round(cell);
        for &offset in &self.move_offsets()[4..] {
            walls |= self.thin_walls_round(cell.shifted(offset));
        }
        walls != 0
    }

    #[inline(never)]
    fn moves_by_the_rules(&self, cell: Cell) -> u8 {
        let offsets = self.move_offsets();
        let mut moves = 0;
        self.walks_from(cell, |step| {
            let offset = step.neighbour.raw().wrapping_sub(cell.raw()) as i32;
            // On a map one cell wide two offsets are alike, and the straight one comes first.
            let bit = offsets.iter().position(|&known| known == offset);
            moves |= 1 << bit.unwrap_or(0);
        });
        moves
    }

    /// The straight step from a cell in a direction, if there is one.
    #[inline]
    pub(crate) fn step_towards(&self, cell: Cell, heading: Direction) -> Option<Step> {
        let neighbour = self.sides(cell)[heading as usize];
        let entered = self.tile(neighbour);
        let is_step = is_straight_step(self.tile(cell), entered, heading)
            && !self.has_thin_wall(cell, heading);
        is_step.then(|| Step {
            neighbour,
            takes: ExactTime::straight(entered.ground().cost()),
        })
    }

    /// The hazard that lies in a direction, if no side or thin wall keeps a walker from it.
    #[inline]
    pub(crate) fn hazard_towards(&self, cell: Cell, heading: Direction) -> Option<Cell> {
        let neighbour = self.sides(cell)[heading as usize];
        let ahead = self.tile(neighbour);
        let is_exposed = ahead.kind.is_hazard()
            && self.tile(cell).sides.lets_out(heading)
            && ahead.sides.lets_in(heading.opposite())
            && !self.has_thin_wall(cell, heading);
        is_exposed.then_some(neighbour)
    }

    /// The direction from a cell to one beside it.
    #[inline]
    pub(crate) fn heading(&self, from: Cell, to: Cell) -> Option<Direction> {
        let side = self.sides(from).into_iter().position(|side| side == to)?;
        Some(Direction::ALL[side])
    }

    /// The cell that a flight leads up to, if there is one.
    pub(crate) fn stairs_above(&self, cell: Cell) -> Option<Cell> {
        let lower = self.kind(cell).stairs()?;
        let above = if lower.is_listed {
            self.flights.get(&cell)?.other
        } else {
            cell + self.plane()
        };
        let upper = self.tiles[*self.cells.get(above)?].kind.stairs()?;
        (upper.leads_down && upper.is_listed == lower.is_listed).then_some(above)
    }

    /// The cell that a flight leads down to, if there is one.
    pub(crate) fn stairs_below(&self, cell: Cell) -> Option<Cell> {
        let below = if self.kind(cell).stairs()?.is_listed {
            self.flights.get(&cell)?.other
        } else {
            Cell::new(cell.index().checked_sub(self.plane())?)
        };
        (self.stairs_above(below)? == cell).then_some(below)
    }

    /// Calls `visit` with each step from a cell: walks, and flights of stairs.
    #[inline]
    pub(crate) fn steps_from(&self, cell: Cell, mut visit: impl FnMut(Step)) {
        self.walks_from(cell, &mut visit);
        let Some(stairs) = self.kind(cell).stairs() else {
            return;
        };
        if let Some(below) = self.stairs_below(cell) {
            visit(Step {
                neighbour: below,
                takes: ExactTime::seconds(stairs.transit),
            });
        }
        if let Some(above) = self.stairs_above(cell)
            && let Some(upper) = self.kind(above).stairs()
        {
            visit(Step {
                neighbour: above,
                takes: ExactTime::seconds(upper.transit_up),
            });
        }
    }

    /// The cells that a step from a cell leads to.
    pub(crate) fn neighbours(&self, cell: Cell) -> Vec<Cell> {
        let mut neighbours = Vec::new();
        self.steps_from(cell, |step| neighbours.push(step.neighbour));
        neighbours
    }

    /// The time of the step from one cell into another, if there is one.
    pub(crate) fn step_between(&self, from: Cell, to: Cell) -> Option<ExactTime> {
        if let Some(heading) = self.heading(from, to)
            && let Some(step) = self.step_towards(from, heading)
        {
            return Some(step.takes);
        }
        let mut found = None;
        self.steps_from(from, |step| {
            if step.neighbour == to {
                found = Some(step.takes);
            }
        });
        found
    }

    /// Calls `visit` with the time from each cell of a path to the next. A portal's jump takes none.
    pub(crate) fn time_each_step(&self, path: &[Cell], mut visit: impl FnMut(ExactTime)) {
        let mut is_jump = false;
        for pair in path.windows(2) {
            if is_jump {
                visit(ExactTime::default());
                is_jump = false;
            } else if self.cells[pair[1]] == FLOOR && self.heading(pair[0], pair[1]).is_some() {
                visit(ExactTime::straight(1));
            } else if self.cells[pair[1]] == FLOOR && self.are_corner_to_corner(pair[0], pair[1]) {
                visit(ExactTime::diagonal(1));
            } else {
                visit(self.step_between(pair[0], pair[1]).unwrap_or_default());
                is_jump = self.kind(pair[1]).jump().is_some();
            }
        }
    }

    #[inline]
    fn are_corner_to_corner(&self, one: Cell, other: Cell) -> bool {
        one.index().abs_diff(other.index()).abs_diff(self.stride()) == 1
    }

    /// The cells whose keys or buttons work on entering `cell`.
    pub(crate) fn pickups_from(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let [north, east, south, west] = self.sides(cell);
        [cell, north, east, south, west]
            .into_iter()
            .filter(move |&other| {
                let kind = self.kind(other);
                let works_from_beside = kind.is_solid();
                kind.pickup().is_some() && works_from_beside == (other != cell)
            })
    }

    /// The cells from which a key or button works. Some may be wall.
    pub(crate) fn triggers(&self, pickup: Cell) -> Vec<Cell> {
        if self.kind(pickup).is_solid() {
            self.sides(pickup).to_vec()
        } else {
            vec![pickup]
        }
    }

    /// The keys that a key or button cell gives.
    pub(crate) fn gifts(&self, cell: Cell) -> &[KeyId] {
        match self.kind(cell).pickup() {
            Some(pickup) => pickup.gives,
            None => &[],
        }
    }
}

impl Cell {
    #[inline]
    pub(crate) fn shifted(self, offset: i32) -> Self {
        Self::from_raw(self.raw().wrapping_add_signed(offset))
    }
}
