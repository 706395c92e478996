//! A lower bound that knows which doors are shut, and what must be fetched or worked to open them.
//!
//! It is the least time of an easier game. There, to come to a key, a switch or a plate gives any count of its name
//! for good, and only the lack of a name shuts a door. Each walk of the real game is one of that game too.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::puzzle::Puzzle;
use crate::algo::queue::TimeQueue;
use crate::base::{Held, Limited};
use crate::map::game::State;
use crate::map::{Cell, ExactTime, KeyId, Mechanic, Sets, Sort, Steps};

/// A set of names, a bit for each that is tracked. The others count as had.
type Names = u64;
/// Whole steps to be out, rounded down.
type Field = IndexVec<Cell, u32>;

/// There may be a field for each set of names. These keep them to about a second and 128 MB.
const MOST_FIELDS: usize = 4096;
const MOST_FIELD_CELLS: usize = 32_000_000;
const UNCOVERED: u32 = u32::MAX;
const NO_WAY: u32 = u32::MAX - 1;
const WORK_A_CELL: usize = 24;

pub(super) struct Openers {
    /// Each name with the count from which it may open a door.
    tracked: Vec<(KeyId, i64)>,
    bits: IndexVec<KeyId, Names>,
    switches: Names,
    /// What a walker gets by standing on a cell.
    gifts: FxHashMap<Cell, Names>,
    /// The portals that lead to each cell.
    portals: FxHashMap<Cell, Vec<Cell>>,
    /// A field covers the cells that can be reached from the one for which it was made.
    fields: FxHashMap<Names, Vec<Field>>,
    fields_left: usize,
    memory: Held,
}

impl Openers {
    pub(super) fn new(puzzle: &Puzzle<'_>) -> Limited<Self> {
        let map = puzzle.map;
        let mut openers = Self {
            tracked: tracked_names(puzzle),
            bits: map.key_names.table(0),
            switches: 0,
            gifts: FxHashMap::default(),
            portals: FxHashMap::default(),
            fields: FxHashMap::default(),
            fields_left: MOST_FIELDS.min(MOST_FIELD_CELLS / map.cells.len()),
            memory: puzzle.budget.hold_nothing(),
        };
        for (bit, &(name, _)) in openers.tracked.iter().enumerate() {
            openers.bits[name] = 1 << bit;
            if map.key_names.sort(name) == Sort::Switch {
                openers.switches |= 1 << bit;
            }
        }
        for (portal, target) in map.portals() {
            openers.portals.entry(target).or_default().push(portal);
        }
        for cell in map.special_cells() {
            puzzle.budget.spend(4)?;
            match map.ground(cell).mechanic() {
                Mechanic::Switch(switch) if switch.sets != Sets::Off => {
                    openers.give(switch.name, &[cell])?
                }
                // A walker who pushes a block onto it stands beside it.
                Mechanic::Plate(plate) => {
                    openers.give(plate.name, &[cell])?;
                    openers.give(plate.name, &map.sides(cell))?;
                }
                _ => {}
            }
        }
        for &pickup in &puzzle.pickups {
            for &name in map.gifts(pickup) {
                openers.give(name, &map.triggers(pickup))?;
            }
        }
        Ok(openers)
    }

    fn give(&mut self, name: KeyId, cells: &[Cell]) -> Limited<()> {
        /// An entry of a hash table that is half full.
        const BYTES_A_GIFT: usize = 40;
        self.memory.grow(BYTES_A_GIFT * cells.len())?;
        for &cell in cells {
            *self.gifts.entry(cell).or_default() |= self.bits[name];
        }
        Ok(())
    }

    /// `to_exit` is the time with every door open, which has to do once there is no room for more fields.
    pub(super) fn bound(
        &mut self,
        puzzle: &Puzzle<'_>,
        state: &State,
        to_exit: &IndexVec<Cell, Steps>,
    ) -> Limited<Steps> {
        if self.tracked.is_empty() || !puzzle.game.unlocked.is_empty() {
            return Ok(Steps::ZERO);
        }
        let mut had = 0;
        for &(name, least) in &self.tracked {
            if puzzle.game.count(state, name) >= least {
                had |= self.bits[name];
            }
        }
        self.time(puzzle, had, state.walker, to_exit)
    }

    fn known(&self, had: Names, cell: Cell) -> Option<Steps> {
        let mut times = self.fields.get(&had)?.iter().map(|field| field[cell]);
        match times.find(|&time| time != UNCOVERED)? {
            NO_WAY => Some(Steps::NEVER),
            time => Some(Steps(time.into())),
        }
    }

    fn time(
        &mut self,
        puzzle: &Puzzle<'_>,
        had: Names,
        cell: Cell,
        to_exit: &IndexVec<Cell, Steps>,
    ) -> Limited<Steps> {
        if self.known(had, cell).is_none() && self.fields_left > 0 {
            self.fields_left -= 1;
            let field = self.field(puzzle, had, cell, to_exit)?;
            self.fields.entry(had).or_default().push(field);
        }
        // To have more is never slower in the easier game.
        let known = self
            .known(had, cell)
            .or_else(|| self.known(had | self.switches, cell));
        Ok(known.unwrap_or(to_exit[cell]))
    }

    fn can_enter(&self, puzzle: &Puzzle<'_>, had: Names, cell: Cell) -> bool {
        let count = |name: KeyId| {
            if self.bits[name] & !had == 0 {
                i64::MAX
            } else {
                0
            }
        };
        // One that spends may have been paid.
        puzzle
            .map
            .tile(cell)
            .lock()
            .is_none_or(|lock| lock.spends || lock.condition.lacks(&count).is_none())
    }

    /// The cells that can be reached from one with no new name, marked in a field.
    fn cover(
        &mut self,
        puzzle: &Puzzle<'_>,
        had: Names,
        first: Cell,
    ) -> Limited<(Field, Vec<Cell>)> {
        let map = puzzle.map;
        self.memory.grow(size_of::<u32>() * map.cells.len())?;
        let mut field = map.table(puzzle.budget, |_| UNCOVERED)?;
        field[first] = NO_WAY;
        let mut open = vec![first];
        let mut ends = Vec::new();
        while let Some(cell) = open.pop() {
            puzzle.budget.spend(WORK_A_CELL)?;
            if map.tile(cell).exit.is_some()
                || self.gifts.get(&cell).is_some_and(|names| names & !had != 0)
            {
                ends.push(cell);
            }
            let mut visit = |next: Cell| {
                if field[next] == UNCOVERED && self.can_enter(puzzle, had, next) {
                    field[next] = NO_WAY;
                    open.push(next);
                }
            };
            map.steps_from(cell, |step| visit(step.neighbour));
            if let Some(target) = map.kind(cell).jump() {
                visit(target);
            }
        }
        Ok((field, ends))
    }

    /// Works back from the exits, and from each cell that gives a new name with the time from there on.
    fn field(
        &mut self,
        puzzle: &Puzzle<'_>,
        had: Names,
        first: Cell,
        to_exit: &IndexVec<Cell, Steps>,
    ) -> Limited<Field> {
        let map = puzzle.map;
        let (mut field, ends) = self.cover(puzzle, had, first)?;
        let mut queue = TimeQueue::new();
        for cell in ends {
            if let Some(exit) = map.tile(cell).exit {
                queue.push(map.steps(ExactTime::seconds(exit.time_to_pass())), cell);
            }
            let more = had | self.gifts.get(&cell).copied().unwrap_or(0);
            if more != had {
                let time = self.time(puzzle, more, cell, to_exit)?;
                if time.is_finite() {
                    queue.push(time, cell);
                }
            }
        }
        while let Some((time, cell)) = queue.pop() {
            if field[cell] != NO_WAY {
                continue;
            }
            puzzle.budget.spend(WORK_A_CELL)?;
            field[cell] = (time.0 as u32).min(NO_WAY - 1);
            if self.can_enter(puzzle, had, cell) {
                ways_into(puzzle, &self.portals, cell, |from, takes| {
                    if field[from] == NO_WAY {
                        queue.push(time + takes, from);
                    }
                });
            }
        }
        Ok(field)
    }
}

/// Calls `visit` with each cell from which a step or a jump leads to this one, and its time.
pub(super) fn ways_into(
    puzzle: &Puzzle<'_>,
    portals: &FxHashMap<Cell, Vec<Cell>>,
    cell: Cell,
    mut visit: impl FnMut(Cell, Steps),
) {
    let map = puzzle.map;
    map.walks_into(cell, |step| visit(step.neighbour, map.steps(step.takes)));
    for other in map
        .stairs_above(cell)
        .into_iter()
        .chain(map.stairs_below(cell))
    {
        if let Some(takes) = map.step_between(other, cell) {
            visit(other, map.steps(takes));
        }
    }
    for &portal in portals.get(&cell).into_iter().flatten() {
        visit(portal, Steps::ZERO);
    }
}

/// The names that doors ask for, and that only a walker who is close by can get.
fn tracked_names(puzzle: &Puzzle<'_>) -> Vec<(KeyId, i64)> {
    let map = puzzle.map;
    let mut least = map.key_names.table(i64::MAX);
    for lock in map
        .tiles
        .iter()
        .filter_map(|tile| tile.lock())
        .filter(|lock| !lock.spends)
    {
        for (name, count) in lock.condition.wants() {
            least[name] = least[name].min(count.into());
        }
    }
    for &cell in &puzzle.plates {
        // A block may slide onto it from afar.
        if let Some(plate) = map.ground(cell).plate()
            && map
                .sides(cell)
                .iter()
                .any(|&side| map.ground(side).is_ice())
        {
            least[plate.name] = i64::MAX;
        }
    }
    let asked_for = least
        .into_iter_enumerated()
        .filter(|&(_, count)| count < i64::MAX);
    asked_for.take(Names::BITS as usize).collect()
}
