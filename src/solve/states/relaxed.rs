//! What could be reached if nothing were ever spent or lost, no step were forced, and every block that can be
//! got at were put to its use. Every real walk stays within that, so a state that cannot win here is lost.

use index_vec::IndexVec;

use super::blocks::Uses;
use super::puzzle::{HAS_OTHER_STEPS, Puzzle};
use crate::algo::interner::Interner;
use crate::base::{Goal, Limited, List, Table, index_type};
use crate::map::game::{Push, State};
use crate::map::{Cell, KeyId, Mechanic, Sets, Sort, Stock};

index_type!(QuestionId);

pub(crate) struct Relaxed {
    is_met: Table<Cell, bool>,
    met: List<Cell>,
    /// The cells that were come to and stayed shut, and the most of each name, at the end of the last search.
    pub shut: Vec<Cell>,
    pub stock: Stock,
    /// Whether a walker who has a name can ever be rid of it.
    can_fall: IndexVec<KeyId, bool>,
    questions: Interner<QuestionId>,
    answers: Table<QuestionId, bool>,
}

/// What the blocks of a state could still do.
struct Prospects {
    /// For each block.
    uses: Vec<Uses>,
    /// For each name: how many plates have it, and whether the walker weighs any of them down.
    plates: Stock,
    feels_walker: IndexVec<KeyId, bool>,
    can_fill_pits: bool,
    can_cover_plates: bool,
}

impl Relaxed {
    pub(crate) fn new(puzzle: &Puzzle<'_>) -> Limited<Self> {
        let Puzzle { map, budget, .. } = puzzle;
        let names = &map.key_names;
        let mut can_fall: IndexVec<KeyId, bool> = names
            .all()
            .indices()
            .map(|name| names.sort(name) == Sort::Plate)
            .collect();
        for tile in &map.tiles {
            let spent = tile
                .lock()
                .filter(|lock| lock.spends)
                .into_iter()
                .flat_map(|lock| lock.condition.wants());
            for name in spent
                .map(|(name, _)| name)
                .chain(tile.drops.iter().copied())
            {
                can_fall[name] = true;
            }
            if let Mechanic::Switch(switch) = tile.kind.mechanic() {
                can_fall[switch.name] |= switch.sets != Sets::On;
            }
        }
        Ok(Self {
            is_met: map.table(budget, |_| false)?,
            met: List::new(budget),
            shut: Vec::new(),
            stock: Stock::new(),
            can_fall,
            questions: Interner::new(
                1 + puzzle.first.flags.len() + names.all().len() + puzzle.first.blocks.len(),
                budget,
            ),
            answers: Table::new(budget),
        })
    }

    /// Forgets its answers, after the puzzle has been changed.
    pub(crate) fn forget(&mut self) {
        self.questions.clear();
        self.answers.clear();
    }

    /// Whether a push has taken a use from some block. No other can change what is possible here.
    pub(crate) fn is_a_loss(puzzle: &Puzzle<'_>, push: Push, after: &State) -> bool {
        push.sinks || puzzle.squares.uses(after, push.to) != puzzle.squares.at(push.from).uses
    }

    pub(crate) fn can_win(&mut self, puzzle: &Puzzle<'_>, state: &State) -> Limited<bool> {
        let prospects = Prospects::of(puzzle, state)?;
        if puzzle.goal == Goal::Plates && !prospects.can_cover_plates {
            return Ok(false);
        }
        let mut question = vec![u64::from(state.walker.raw())];
        question.extend(&state.flags);
        question.extend(state.stock.iter().map(|&count| count as u64));
        for index in 0..puzzle.first.blocks.len() {
            let cell = state
                .blocks
                .get(index)
                .map_or(u32::MAX, |block| block.raw());
            let colour = state.colour(index).map_or(u32::MAX, |colour| colour.raw());
            question.push(u64::from(cell) << 32 | u64::from(colour));
        }
        if let Some(known) = self.questions.find(&question) {
            return Ok(self.answers[known]);
        }
        self.spread(puzzle, state, prospects, None)?;
        let can_win = self.has_won(puzzle, state);
        self.questions.intern(&question);
        self.answers.push(can_win);
        Ok(can_win)
    }

    /// Finds the reach from the first state, with a key or button that gives nothing. Returns whether it wins.
    pub(crate) fn explore(&mut self, puzzle: &Puzzle<'_>, withheld: Option<Cell>) -> Limited<bool> {
        let prospects = Prospects::of(puzzle, &puzzle.first)?;
        let can_cover = puzzle.goal != Goal::Plates || prospects.can_cover_plates;
        self.spread(puzzle, &puzzle.first, prospects, withheld)?;
        Ok(can_cover && self.has_won(puzzle, &puzzle.first))
    }

    /// Whether the last search could enter a cell.
    pub(crate) fn reaches(&self, cell: Cell) -> bool {
        self.is_met[cell]
    }

    fn has_won(&self, puzzle: &Puzzle<'_>, state: &State) -> bool {
        let gets_out = !puzzle.goal.wants_exit()
            || self
                .met
                .iter()
                .any(|&cell| puzzle.map.tile(cell).exit.is_some());
        gets_out
            && puzzle
                .wanted
                .iter()
                .all(|&key| self.is_met[key] || puzzle.game.is_done(state, key))
    }

    fn spread(
        &mut self,
        puzzle: &Puzzle<'_>,
        state: &State,
        prospects: Prospects,
        withheld: Option<Cell>,
    ) -> Limited<()> {
        let map = puzzle.map;
        for &cell in &self.met {
            self.is_met[cell] = false;
        }
        self.met.clear();
        self.shut.clear();
        self.stock.clone_from(&state.stock);
        let mut taken: Vec<Cell> = withheld.into_iter().collect();
        self.meet(state.walker);
        let mut done = 0;
        while done < self.met.len() {
            // The cells that wait are tried again once nothing else is left.
            while let Some(&cell) = self.met.get(done) {
                done += 1;
                puzzle.budget.spend(3)?;
                let steps = puzzle.steps[cell];
                for (side, next) in map.sides(cell).into_iter().enumerate() {
                    if steps >> side & 1 == 1 {
                        self.meet(next);
                    }
                }
                if steps & HAS_OTHER_STEPS != 0 || steps == 0 {
                    self.gain(puzzle, state, cell, &mut taken);
                    puzzle.steps_from(cell, |step| self.shut.push(step.neighbour));
                    self.shut.extend(map.kind(cell).jump());
                }
            }
            puzzle.budget.spend(self.shut.len() + self.stock.len())?;
            self.weigh_plates(puzzle, state, &prospects);
            for cell in std::mem::take(&mut self.shut) {
                if self.is_met[cell] || self.may_enter(puzzle, state, prospects.can_fill_pits, cell)
                {
                    self.meet(cell);
                } else {
                    self.shut.push(cell);
                }
            }
        }
        Ok(())
    }

    /// A block counts for a plate once the walker can come to its cell, which a push does. Until then it stays put.
    fn weigh_plates(&mut self, puzzle: &Puzzle<'_>, state: &State, prospects: &Prospects) {
        for (name, &plates) in prospects
            .plates
            .iter_enumerated()
            .filter(|&(_, &plates)| plates > 0)
        {
            puzzle.budget.count(state.blocks.len());
            let mut weights = i64::from(prospects.feels_walker[name]);
            for (index, (&block, uses)) in state.blocks.iter().zip(&prospects.uses).enumerate() {
                let is_on_one = state
                    .plate_under(index, puzzle.map)
                    .is_some_and(|plate| plate.name == name);
                weights += i64::from(
                    is_on_one || (self.is_met[block] && uses.include(Uses::plates(name))),
                );
            }
            self.stock[name] = weights.min(plates);
        }
    }

    #[inline]
    fn meet(&mut self, cell: Cell) {
        if !self.is_met[cell] {
            self.is_met[cell] = true;
            self.met.push(cell);
        }
    }

    fn gain(&mut self, puzzle: &Puzzle<'_>, state: &State, cell: Cell, taken: &mut Vec<Cell>) {
        let map = puzzle.map;
        for pickup in map.pickups_from(cell) {
            if !puzzle.game.is_done(state, pickup) && !taken.contains(&pickup) {
                taken.push(pickup);
                for &name in map.gifts(pickup) {
                    self.stock[name] += 1;
                }
            }
        }
        if let Mechanic::Switch(switch) = map.kind(cell).mechanic()
            && switch.sets != Sets::Off
        {
            self.stock[switch.name] = 1;
        }
    }

    fn may_enter(
        &self,
        puzzle: &Puzzle<'_>,
        state: &State,
        can_fill_pits: bool,
        cell: Cell,
    ) -> bool {
        let tile = puzzle.map.tile(cell);
        let is_done = puzzle.game.is_done(state, cell);
        let is_passable = match tile.kind.mechanic() {
            Mechanic::Crumble => !is_done,
            Mechanic::Hazard { unless } => unless.iter().any(|&name| self.stock[name] > 0),
            Mechanic::Pit { unless } => {
                is_done || can_fill_pits || unless.iter().any(|&name| self.stock[name] > 0)
            }
            Mechanic::None
            | Mechanic::Slippery { .. }
            | Mechanic::Switch(_)
            | Mechanic::Plate(_) => true,
        };
        let may_open = tile.lock().is_none_or(|lock| {
            let is_shut_for_good = lock
                .condition
                .unless()
                .iter()
                .any(|&name| state.stock[name] > 0 && !self.can_fall[name]);
            let is_lifted = lock.condition.mentions_any(puzzle.game.unlocked);
            is_lifted
                || (is_done && lock.spends)
                || (lock.condition.lacking(&self.stock).is_none() && !is_shut_for_good)
        });
        is_passable && may_open && !puzzle.is_barred(cell)
    }
}

impl Prospects {
    fn of(puzzle: &Puzzle<'_>, state: &State) -> Limited<Self> {
        puzzle.budget.spend(puzzle.plates.len())?;
        let uses: Vec<Uses> = state
            .blocks
            .iter()
            .map(|&block| puzzle.squares.uses(state, block))
            .collect();
        let mut plates = puzzle.map.key_names.table(0);
        let mut feels_walker = puzzle.map.key_names.table(false);
        for plate in puzzle
            .plates
            .iter()
            .filter_map(|&cell| puzzle.map.ground(cell).plate())
        {
            plates[plate.name] += 1;
            feels_walker[plate.name] |= plate.feels_walker;
        }
        let mut can_cover_plates =
            uses.iter().filter(|uses| uses.include_a_plate()).count() >= puzzle.plates.len();
        for (name, &count) in plates.iter_enumerated().filter(|&(_, &count)| count > 0) {
            let blocks = uses.iter().filter(|uses| uses.include(Uses::plates(name)));
            can_cover_plates &= blocks.count() as i64 >= count;
        }
        Ok(Self {
            can_fill_pits: uses.iter().any(|uses| uses.include(Uses::PITS)),
            can_cover_plates,
            uses,
            plates,
            feels_walker,
        })
    }
}
