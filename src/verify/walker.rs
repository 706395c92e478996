//! The game, one step at a time, with all that the walkers have and have done.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::rules::{self, around, step_time};
use crate::base::{Budget, Goal, Limited, List};
use crate::map::{Cell, ColourId, Count, Direction, DoorId, KeyId, Kind, Map, Parts, Sets};

/// The most states that are tried to settle whether a goal can be reached: a few seconds' worth.
const MAX_STATES: usize = 3_000_000;
const BYTES_A_STATE: usize = 200;
/// Four trees, and an entry in one for each thing that is taken.
const BYTES_A_BAG: usize = 512;
const BYTES_A_THING_TAKEN: usize = 32;

/// What the walkers have, and have done. States share one until a step changes it.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Bag {
    /// Keys and buttons taken, pits filled and floors fallen.
    taken: BTreeSet<Cell>,
    paid: BTreeSet<DoorId>,
    /// A switch that is on counts as one key. A name of which there are none has no entry.
    keys: BTreeMap<KeyId, u64>,
    blocks: BTreeMap<Cell, Option<ColourId>>,
}

impl Bag {
    fn count(&self, name: KeyId) -> u64 {
        self.keys.get(&name).copied().unwrap_or(0)
    }

    fn set_count(bag: &mut Rc<Self>, name: KeyId, count: u64) {
        if bag.count(name) == count {
            return;
        }
        let keys = &mut Rc::make_mut(bag).keys;
        if count == 0 {
            keys.remove(&name);
        } else {
            keys.insert(name, count);
        }
    }

    fn size(&self) -> usize {
        self.taken.len() + self.blocks.len()
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct State {
    /// Where each walker stands.
    pub cells: Vec<Cell>,
    pub bag: Rc<Bag>,
    /// Where the next step must go, even if that is into a hazard. A forced step that cannot be made is none.
    forced: Option<Cell>,
}

impl State {
    pub(super) fn has_block(&self, cell: Cell) -> bool {
        self.bag.blocks.contains_key(&cell)
    }

    pub(super) fn is_forced(&self) -> bool {
        self.forced.is_some()
    }
}

pub(super) struct Game<'a> {
    pub map: &'a Map,
    pub goal: Goal,
    start: Option<Cell>,
    doors: Parts<DoorId>,
    keys: Vec<Cell>,
    plates: Vec<Cell>,
    blocks: BTreeMap<Cell, Option<ColourId>>,
}

impl<'a> Game<'a> {
    pub(super) fn new(map: &'a Map, goal: Goal, budget: &Budget) -> Limited<Self> {
        let doors = Parts::of(map, |tile| rules::of_tile(tile).lock.is_some(), budget)?;
        let keys =
            List::collect(map.cells_where(|tile| rules::of_tile(tile).is_key), budget)?.into_vec();
        let plates = List::collect(
            map.cells_where(|tile| rules::of_tile(tile).plate.is_some()),
            budget,
        )?
        .into_vec();
        let mut blocks = BTreeMap::new();
        for cell in map.special_cells() {
            budget.step()?;
            if let Kind::Block(colour) = *map.kind(cell) {
                blocks.insert(cell, colour);
            }
        }
        Ok(Self {
            map,
            goal,
            start: map.starts().next(),
            doors,
            keys,
            plates,
            blocks,
        })
    }

    pub(super) fn first_state(&self, starts: &[Cell]) -> State {
        let mut bag = Rc::new(Bag {
            blocks: self.blocks.clone(),
            ..Bag::default()
        });
        for &start in starts {
            for &(key, count) in &self.map.people_on(start).holds {
                let held = bag.count(key) + u64::from(count);
                Bag::set_count(&mut bag, key, held);
            }
            self.take(start, &mut bag);
        }
        State {
            cells: starts.to_vec(),
            bag,
            forced: None,
        }
    }

    fn take(&self, cell: Cell, bag: &mut Rc<Bag>) {
        let gives = rules::at(self.map, cell).gives;
        if gives.is_empty() || bag.taken.contains(&cell) {
            return;
        }
        self.lose_names(cell, bag);
        let bag = Rc::make_mut(bag);
        bag.taken.insert(cell);
        for &key in gives {
            *bag.keys.entry(key).or_default() += 1;
        }
    }

    fn lose_names(&self, cell: Cell, bag: &mut Rc<Bag>) {
        for &name in &self.map.tile(cell).drops {
            Bag::set_count(bag, name, 0);
        }
    }

    fn arrive(&self, cell: Cell, bag: &mut Rc<Bag>) {
        let rules = rules::at(self.map, cell);
        if !rules.is_key {
            self.lose_names(cell, bag);
        }
        self.take(cell, bag);
        if let Some(switch) = rules.switch {
            let is_on = match switch.sets {
                Sets::Flip => bag.count(switch.name) == 0,
                Sets::On => true,
                Sets::Off => false,
            };
            Bag::set_count(bag, switch.name, is_on.into());
        }
        for side in self.map.sides(cell) {
            if rules::at(self.map, side).is_wall {
                self.take(side, bag);
            }
        }
    }

    /// Whether a plate has a block on it that it feels.
    fn is_covered(&self, state: &State, plate: Cell) -> bool {
        let wanted = rules::at(self.map, plate)
            .plate
            .and_then(|plate| plate.colour);
        let block = state.bag.blocks.get(&plate);
        block.is_some_and(|&colour| wanted.is_none() || wanted == colour)
    }

    /// How many of a name the walkers have.
    fn count(&self, state: &State, name: KeyId) -> u64 {
        let mut count = state.bag.count(name);
        for &cell in &self.plates {
            if let Some(plate) = rules::at(self.map, cell).plate
                && plate.name == name
            {
                let is_down = self.is_covered(state, cell)
                    || (plate.feels_walker && state.cells.contains(&cell));
                count += u64::from(is_down);
            }
        }
        count
    }

    fn has_any(&self, state: &State, names: &[KeyId]) -> bool {
        names.iter().any(|&name| self.count(state, name) > 0)
    }

    fn kills(&self, state: &State, cell: Cell) -> bool {
        let rules = rules::at(self.map, cell);
        rules.is_hazard && !self.has_any(state, rules.unless)
    }

    /// Whether the steps that are forced from a state on lead into a hazard.
    pub(super) fn is_doomed(&self, first: &State) -> bool {
        let mut state = first.clone();
        let mut seen = FxHashSet::default();
        while let Some(next) = state.forced
            && seen.insert(state.clone())
        {
            if self.step(&mut state, 0, next).is_err() {
                return true;
            }
        }
        false
    }

    fn is_paid(&self, state: &State, cell: Cell) -> bool {
        self.doors
            .at(cell)
            .is_some_and(|door| state.bag.paid.contains(&door))
    }

    fn is_unlocked(&self, state: &State, cell: Cell) -> bool {
        let Some(lock) = rules::at(self.map, cell).lock else {
            return true;
        };
        let has_all = |names: &[(KeyId, u32)]| {
            names
                .iter()
                .all(|&(name, count)| self.count(state, name) >= u64::from(count))
        };
        let condition = &lock.condition;
        let has_one_of =
            condition.any().is_empty() || condition.any().iter().any(|names| has_all(names));
        self.is_paid(state, cell)
            || (has_all(condition.needs())
                && has_one_of
                && !self.has_any(state, condition.unless()))
    }

    /// The seconds of a walker's step, or why it is not allowed. A block on that cell is left out.
    fn may_step(&self, state: &State, from: Cell, to: Cell) -> Result<f64, &'static str> {
        if self.goal == Goal::Exit && self.map.tile(from).exit.is_some_and(|exit| !exit.crossable) {
            return Err("that exit cannot be walked across");
        }
        let seconds = step_time(self.map, from, to)?;
        let rules = rules::at(self.map, to);
        if !self.is_unlocked(state, to) {
            return Err("that door needs a key that is not held, or is shut by something that is");
        }
        if rules.is_pit && !state.bag.taken.contains(&to) && !self.has_any(state, rules.unless) {
            return Err("that is an open pit");
        }
        if self.kills(state, to) {
            return Err(rules::INTO_A_HAZARD);
        }
        if rules.crumbles && state.bag.taken.contains(&to) {
            return Err("that floor has fallen");
        }
        if rules
            .jumps_to
            .is_some_and(|target| state.bag.blocks.contains_key(&target))
        {
            return Err("a block stands on that portal's target");
        }
        Ok(seconds)
    }

    /// The cell one on from a block, if it can move there.
    fn next_for_block(&self, state: &State, from: Cell, heading: Direction) -> Option<Cell> {
        let to = rules::towards(self.map, from, heading)?;
        step_time(self.map, from, to).ok()?;
        let rules = rules::at(self.map, to);
        let is_taken = rules.gives.is_empty() || state.bag.taken.contains(&to);
        let asks_payment = rules
            .lock
            .is_some_and(|lock| lock.spends && !lock.condition.needs().is_empty())
            && !self.is_paid(state, to);
        let is_open = self.is_unlocked(state, to) && !asks_payment;
        (rules.takes_blocks && is_taken && is_open && !state.bag.blocks.contains_key(&to))
            .then_some(to)
    }

    fn push(
        &self,
        state: &mut State,
        block: Cell,
        heading: Option<Direction>,
    ) -> Result<(), &'static str> {
        const STUCK: &str = "that block cannot be pushed on";
        let heading = heading.ok_or(STUCK)?;
        let mut end = self.next_for_block(state, block, heading).ok_or(STUCK)?;
        while rules::at(self.map, end).forces == Some(None)
            && let Some(next) = self.next_for_block(state, end, heading)
        {
            end = next;
        }
        let bag = Rc::make_mut(&mut state.bag);
        let colour = bag.blocks.remove(&block).flatten();
        let fills_pit = rules::at(self.map, end).is_pit && bag.taken.insert(end);
        if !fills_pit {
            bag.blocks.insert(end, colour);
        }
        Ok(())
    }

    fn pay(&self, cell: Cell, bag: &mut Rc<Bag>) {
        if let Some(lock) = rules::at(self.map, cell).lock
            && lock.spends
            && let Some(door) = self.doors.at(cell)
            && !bag.paid.contains(&door)
        {
            Rc::make_mut(bag).paid.insert(door);
            for &(key, count) in lock.condition.needs() {
                let left = bag.count(key) - u64::from(count);
                Bag::set_count(bag, key, left);
            }
        }
    }

    /// Where a walker who has just come to a cell, with this heading, must go next.
    fn forced_step(&self, state: &State, cell: Cell, heading: Option<Direction>) -> Option<Cell> {
        let rules = rules::at(self.map, cell);
        let heading = rules.forces?.or(heading)?;
        let next = rules::towards(self.map, cell, heading)?;
        let can_be_made = !state.has_block(next) && self.may_step(state, cell, next).is_ok();
        let is_fatal =
            self.kills(state, next) && !rules::is_fenced_off(self.map, cell, next, heading);
        (!self.has_any(state, rules.unless) && (can_be_made || is_fatal)).then_some(next)
    }

    /// Takes one step, and the jump if it is into a portal. Returns its seconds.
    pub(super) fn step(
        &self,
        state: &mut State,
        walker: usize,
        to: Cell,
    ) -> Result<f64, &'static str> {
        let from = state.cells[walker];
        if state.forced.is_some_and(|forced| forced != to) {
            return Err("the step there is forced, and goes elsewhere");
        }
        let mut seconds = self.may_step(state, from, to)?;
        if state.is_forced() && self.map.count == Count::Moves {
            seconds = 0.0;
        }
        let heading = rules::heading(self.map, from, to);
        if state.bag.blocks.contains_key(&to) {
            self.push(state, to, heading)?;
        }
        if rules::at(self.map, from).crumbles {
            Rc::make_mut(&mut state.bag).taken.insert(from);
        }
        self.pay(to, &mut state.bag);
        self.arrive(to, &mut state.bag);
        state.cells[walker] = to;
        if let Some(target) = rules::at(self.map, to).jumps_to {
            self.arrive(target, &mut state.bag);
            state.cells[walker] = target;
        }
        state.forced = self.forced_step(state, state.cells[walker], heading);
        Ok(seconds)
    }

    /// Each state that one step leads to, with the step's seconds.
    pub(super) fn successors(&self, state: &State) -> Vec<(State, f64)> {
        let mut successors = Vec::new();
        for (walker, &cell) in state.cells.iter().enumerate() {
            for to in around(self.map, cell) {
                let mut next = state.clone();
                if let Ok(seconds) = self.step(&mut next, walker, to) {
                    successors.push((next, seconds));
                }
            }
        }
        successors
    }

    pub(super) fn is_won(&self, state: &State) -> bool {
        let is_out = self.map.tile(state.cells[0]).exit.is_some();
        let has_keys = || self.keys.iter().all(|key| state.bag.taken.contains(key));
        match self.goal {
            Goal::Exit => is_out,
            Goal::Return => self.start == Some(state.cells[0]),
            Goal::Keys => has_keys(),
            Goal::All => is_out && has_keys(),
            Goal::Plates => self
                .plates
                .iter()
                .all(|&plate| self.is_covered(state, plate)),
        }
    }

    /// Whether the goal can still be reached, or `None` if there are too many states to tell.
    pub(super) fn can_win(&self, first: &State, budget: &Budget) -> Limited<Option<bool>> {
        let mut open = vec![first.clone()];
        let mut seen = FxHashSet::from_iter([first.clone()]);
        let mut memory = budget.hold_nothing();
        while let Some(state) = open.pop() {
            if self.is_won(&state) {
                return Ok(Some(true));
            }
            budget.steps(state.cells.len() * (1 + state.bag.size() + self.plates.len()))?;
            for (next, _) in self.successors(&state) {
                if !seen.insert(next.clone()) {
                    continue;
                }
                if seen.len() > MAX_STATES || memory.grow(bytes_of(&next, &state)).is_err() {
                    return Ok(None);
                }
                open.push(next);
            }
        }
        Ok(Some(false))
    }

    /// Whether the goal can be reached strictly before a time, or `None` if there are too many states to tell.
    pub(super) fn can_win_before(
        &self,
        first: &State,
        before: f64,
        budget: &Budget,
    ) -> Limited<Option<bool>> {
        let mut states = vec![first.clone()];
        // The bits of a time sort as the time does.
        let mut open = BinaryHeap::from([Reverse((0, 0))]);
        let mut settled = FxHashSet::default();
        let mut memory = budget.hold_nothing();
        while let Some(Reverse((bits, index))) = open.pop() {
            let (time, state) = (f64::from_bits(bits), states[index].clone());
            if !settled.insert(state.clone()) {
                continue;
            }
            if self.is_won(&state) && time + self.time_to_leave(&state) < before - 1e-9 {
                return Ok(Some(true));
            }
            budget.steps(1 + state.bag.size() + self.plates.len())?;
            for (next, seconds) in self.successors(&state) {
                if time + seconds >= before || settled.contains(&next) {
                    continue;
                }
                if states.len() > MAX_STATES || memory.grow(2 * bytes_of(&next, &state)).is_err() {
                    return Ok(None);
                }
                open.push(Reverse(((time + seconds).to_bits(), states.len())));
                states.push(next);
            }
        }
        Ok(Some(false))
    }

    /// The seconds that a walker who has won still needs to be out.
    pub(super) fn time_to_leave(&self, state: &State) -> f64 {
        match (self.goal, self.map.tile(state.cells[0]).exit) {
            (Goal::Exit | Goal::All, Some(exit)) => f64::from(exit.wait + exit.transit),
            _ => 0.0,
        }
    }
}

/// The memory that a state takes beside the one that it came from.
pub(super) fn bytes_of(state: &State, previous: &State) -> usize {
    let own = BYTES_A_STATE + 2 * size_of_val(&state.cells[..]);
    if Rc::ptr_eq(&state.bag, &previous.bag) {
        own
    } else {
        own + BYTES_A_BAG + BYTES_A_THING_TAKEN * state.bag.size()
    }
}
