//! A map and a goal, with all that is worked out once for the searches.

use index_vec::IndexVec;

use super::blocks::BlockSquares;
use super::rooms::Rooms;
use crate::base::{Budget, Goal, List, Result, Table};
use crate::map::game::{Game, Next, State};
use crate::map::{Cell, Direction, DoorId, ExactTime, KeyId, Map, Portals, Step, Steps};
use crate::solve::question::pickups;

/// In a cell's byte, the four low bits are its plain steps. This one says that it has other steps too.
pub(super) const HAS_OTHER_STEPS: u8 = 1 << 4;

/// The units of work of finding all the steps from a cell, or into it.
const ALL_STEPS: usize = 20;

pub(crate) struct Puzzle<'a> {
    pub map: &'a Map,
    pub game: Game<'a>,
    pub goal: Goal,
    pub first: State,
    pub budget: &'a Budget,
    /// Every key and button cell, and every plate, in reading order.
    pub pickups: Vec<Cell>,
    pub(super) plates: List<Cell>,
    /// The keys that the goal asks for.
    pub(super) wanted: Vec<Cell>,
    /// To ask "what if": a walk that enters this door does not count.
    pub barred: Option<DoorId>,
    /// Whether a walker who has won by goal `all` may go on to a faster exit.
    pub seeks_faster_exit: bool,
    pub(super) squares: BlockSquares<'a>,
    pub(super) rooms: Rooms,
    /// A plain step is a straight one of one unit, between cells that do nothing, and has a step back.
    pub(super) steps: Table<Cell, u8>,
    pub portals: Portals,
}

impl<'a> Puzzle<'a> {
    pub(crate) fn new(map: &'a Map, start: Cell, goal: Goal, budget: &'a Budget) -> Result<Self> {
        let pickups = pickups(map)?;
        let squares = BlockSquares::find(map, budget)?;
        let is_asked_for = names_asked_for(map);
        let is_wanted = |cell: Cell| goal.wants_keys() && map.kind(cell).is_key();
        // Any other key changes nothing by being taken.
        let matters = |cell: Cell| {
            is_wanted(cell)
                || squares.contains(cell)
                || !map.tile(cell).drops.is_empty()
                || map.gifts(cell).iter().any(|&name| is_asked_for[name])
        };
        let game = Game::new(map, matters, budget)?;
        let portals = Portals::new(map.portals(), budget)?;
        let mut puzzle = Self {
            map,
            first: game.first_state(start),
            game,
            goal,
            budget,
            wanted: pickups
                .iter()
                .copied()
                .filter(|&cell| is_wanted(cell))
                .collect(),
            pickups,
            plates: List::collect(
                map.cells_where(|tile| tile.ground().plate().is_some()),
                budget,
            )?,
            barred: None,
            seeks_faster_exit: false,
            rooms: Rooms::find(map, &squares, &portals, goal == Goal::Plates, budget)?,
            squares,
            steps: map.table(budget, |_| 0)?,
            portals,
        };
        puzzle.find_plain_steps()?;
        Ok(puzzle)
    }

    fn find_plain_steps(&mut self) -> Result<()> {
        let map = self.map;
        let mut is_plain = map.table(self.budget, |tile| {
            let tile = &map.tiles[tile];
            let is_floor = tile.ground().is_bare_floor() || tile.ground().stands_on_ground();
            is_floor
                && tile.ground().cost() == 1
                && tile.exit.is_none()
                && tile.drops.is_empty()
                && !tile.sides.is_given
        })?;
        for cell in self.pickups.iter().flat_map(|&pickup| map.triggers(pickup)) {
            is_plain[cell] = false;
        }
        for cell in map.grid_cells().filter(|&cell| !map.kind(cell).is_solid()) {
            self.budget.step()?;
            let mut steps = 0;
            map.steps_from(cell, |step| match map.heading(cell, step.neighbour) {
                Some(heading) if is_plain[cell] && is_plain[step.neighbour] => {
                    steps |= 1 << heading as u8
                }
                _ => steps |= HAS_OTHER_STEPS,
            });
            self.steps[cell] = steps;
        }
        Ok(())
    }

    pub(super) fn is_plain_step(&self, from: Cell, heading: Option<Direction>) -> bool {
        heading.is_some_and(|heading| self.steps[from] >> heading as u8 & 1 == 1)
    }

    /// As [`Map::steps_from`], which it counts as work.
    #[inline]
    pub(super) fn steps_from(&self, cell: Cell, visit: impl FnMut(Step)) {
        self.budget.count(ALL_STEPS);
        self.map.steps_from(cell, visit);
    }

    /// Calls `visit` with each cell from which a step or a jump leads to this one, and the least time that it can take.
    pub(super) fn ways_into(&self, cell: Cell, mut visit: impl FnMut(Cell, Steps)) {
        let map = self.map;
        self.budget.count(ALL_STEPS);
        map.walks_into(cell, |step| {
            let may_be_free =
                map.forced_steps_are_free() && map.ground(step.neighbour).is_slippery();
            let takes = if may_be_free {
                Steps::ZERO
            } else {
                map.steps(step.takes)
            };
            visit(step.neighbour, takes);
        });
        for other in map
            .stairs_above(cell)
            .into_iter()
            .chain(map.stairs_below(cell))
        {
            if let Some(takes) = map.step_between(other, cell) {
                visit(other, map.steps(takes));
            }
        }
        for portal in self.portals.to(cell) {
            visit(portal, Steps::ZERO);
        }
    }

    /// If a state has reached the goal: the time that it still takes to be out.
    #[inline]
    pub(crate) fn win(&self, state: &State) -> Option<Steps> {
        let mut rest = Steps::ZERO;
        if self.goal.wants_exit() {
            let exit = self.map.tile(state.walker).exit?;
            rest = self.map.steps(ExactTime::seconds(exit.time_to_pass()));
        }
        let is_done = match self.goal {
            Goal::Plates => self.plates.iter().all(|plate| {
                let block = state.blocks.binary_search(plate);
                block.is_ok_and(|block| state.plate_under(block, self.map).is_some())
            }),
            Goal::Exit | Goal::Keys | Goal::All | Goal::Return => {
                self.wanted.iter().all(|&key| self.game.is_done(state, key))
            }
        };
        is_done.then_some(rest)
    }

    /// Whether a state that has reached the goal leaves no choice of walking on.
    pub(crate) fn ends_game(&self, state: &State) -> bool {
        match self.goal {
            Goal::Keys | Goal::Plates => true,
            Goal::All if self.seeks_faster_exit => false,
            Goal::Exit | Goal::All | Goal::Return => self.map.tile(state.walker).ends_walks(),
        }
    }

    #[inline]
    pub(super) fn is_barred(&self, cell: Cell) -> bool {
        self.barred.is_some()
            && self.map.tile(cell).lock().is_some()
            && self.game.doors.at(cell) == self.barred
    }

    /// The cells of a walk from the first state that chooses these steps: those, the forced ones, and the targets
    /// of jumps. With `to_the_end`, it goes on through the steps that the last choice forces.
    pub(crate) fn path(&self, choices: &[Cell], to_the_end: bool) -> Vec<Cell> {
        let mut state = self.first.clone();
        let mut path = vec![state.walker];
        for (index, &choice) in choices.iter().enumerate() {
            let mut next = Some(choice);
            while let Some(to) = next {
                self.game.step(&mut state, to);
                path.push(to);
                path.extend(self.map.kind(to).jump());
                let is_over =
                    index + 1 == choices.len() && (!to_the_end || self.win(&state).is_some());
                next = match self.game.next(&mut state) {
                    Next::Forced(step) if !is_over => Some(step.neighbour),
                    _ => None,
                };
            }
        }
        path
    }
}

/// Whether any cell of the map asks about each name.
fn names_asked_for(map: &Map) -> IndexVec<KeyId, bool> {
    let mut is_asked_for = map.key_names.table(false);
    for tile in &map.tiles {
        let mut names: Vec<KeyId> = Vec::new();
        if let Some(lock) = tile.lock() {
            names.extend(lock.condition.wants().map(|(name, _)| name));
            names.extend(lock.condition.unless());
        }
        names.extend(tile.ground().mechanic().unless());
        for name in names {
            is_asked_for[name] = true;
        }
    }
    is_asked_for
}
