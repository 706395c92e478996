//! A lower bound that knows which doors are shut, and what must be fetched or worked to open them.
//!
//! It is the least time of an easier game. There, to come to a key, a switch or a plate gives any count of its name
//! for good, and only the lack of a name shuts a door. Each walk of the real game is one of that game too.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::puzzle::Puzzle;
use crate::algo::queue::Stack;
use crate::base::{Dictionary, Limited, Table};
use crate::map::game::State;
use crate::map::{Cell, ExactTime, KeyId, Mechanic, Sets, Sort, Steps, TimeQueue};

/// A set of names, a bit for each that is tracked. The others count as had.
type Names = u64;
/// Whole steps to be out, rounded down.
type Field = Table<Cell, u32>;

/// There may be a field for each set of names. These keep them to about a second and 128 MB.
const MOST_FIELDS: usize = 4096;
const MOST_FIELD_CELLS: usize = 32_000_000;
const UNCOVERED: u32 = u32::MAX;
const NO_WAY: u32 = u32::MAX - 1;

pub(super) struct Openers {
    /// Each name with the count from which it may open a door.
    tracked: Vec<(KeyId, i64)>,
    bits: IndexVec<KeyId, Names>,
    switches: Names,
    /// What a walker gets by standing on a cell.
    gifts: Dictionary<Cell, Names>,
    /// A field covers the cells that can be reached from the one for which it was made.
    fields: FxHashMap<Names, Vec<Field>>,
    fields_left: usize,
}

impl Openers {
    pub(super) fn new(puzzle: &Puzzle<'_>) -> Limited<Self> {
        let map = puzzle.map;
        let mut openers = Self {
            tracked: tracked_names(puzzle),
            bits: map.key_names.table(0),
            switches: 0,
            gifts: Dictionary::new(puzzle.budget),
            fields: FxHashMap::default(),
            fields_left: MOST_FIELDS.min(MOST_FIELD_CELLS / map.cells.len()),
        };
        for (bit, &(name, _)) in openers.tracked.iter().enumerate() {
            openers.bits[name] = 1 << bit;
            if map.key_names.sort(name) == Sort::Switch {
                openers.switches |= 1 << bit;
            }
        }
        for cell in map.special_cells() {
            puzzle.budget.step()?;
            match map.ground(cell).mechanic() {
                Mechanic::Switch(switch) if switch.sets != Sets::Off => {
                    openers.give(switch.name, &[cell]);
                }
                // A walker who pushes a block onto it stands beside it.
                Mechanic::Plate(plate) => {
                    openers.give(plate.name, &[cell]);
                    openers.give(plate.name, &map.sides(cell));
                }
                _ => {}
            }
        }
        for &pickup in &puzzle.pickups {
            for &name in map.gifts(pickup) {
                openers.give(name, &map.triggers(pickup));
            }
        }
        Ok(openers)
    }

    fn give(&mut self, name: KeyId, cells: &[Cell]) {
        for &cell in cells {
            *self.gifts.entry(cell).or_default() |= self.bits[name];
        }
    }

    /// `to_exit` is the time with every door open, which has to do once there is no room for more fields.
    pub(super) fn bound(
        &mut self,
        puzzle: &Puzzle<'_>,
        state: &State,
        to_exit: &Table<Cell, Steps>,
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
        to_exit: &Table<Cell, Steps>,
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
    fn cover(&self, puzzle: &Puzzle<'_>, had: Names, first: Cell) -> Limited<(Field, Vec<Cell>)> {
        let map = puzzle.map;
        let mut field = map.table(puzzle.budget, |_| UNCOVERED)?;
        field[first] = NO_WAY;
        let mut open = Stack::of([first], puzzle.budget);
        let mut ends = Vec::new();
        while let Some(cell) = open.pop()? {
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
            puzzle.steps_from(cell, |step| visit(step.neighbour));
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
        to_exit: &Table<Cell, Steps>,
    ) -> Limited<Field> {
        let map = puzzle.map;
        let (mut field, ends) = self.cover(puzzle, had, first)?;
        let mut queue = TimeQueue::new(puzzle.budget);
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
        while let Some((time, cell)) = queue.pop()? {
            if field[cell] != NO_WAY {
                continue;
            }
            field[cell] = (time.0 as u32).min(NO_WAY - 1);
            if self.can_enter(puzzle, had, cell) {
                puzzle.ways_into(cell, |from, takes| {
                    if field[from] == NO_WAY {
                        queue.push(time + takes, from);
                    }
                });
            }
        }
        Ok(field)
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
