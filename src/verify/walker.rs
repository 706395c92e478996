//! The game, one step at a time, with all that the walkers have and have done.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::rules::{self, around, step_time};
use crate::budget::{Budget, Limited};
use crate::map::{Cell, DoorId, KeyId, Map, Parts};
use crate::options::Goal;

/// The most states that are tried to settle whether a goal can be reached: a few seconds' worth.
const MAX_STATES: usize = 3_000_000;
/// A state is hashed whole, and held in the table and on the stack.
pub(super) const WORK_A_STATE: usize = 256;
const BYTES_A_STATE: usize = 200;
/// Three trees, and an entry in one for each thing that is taken.
const BYTES_A_BAG: usize = 512;
const BYTES_A_THING_TAKEN: usize = 32;

/// What the walkers have, and have done. States share one until a step changes it.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Bag {
    taken: BTreeSet<Cell>,
    paid: BTreeSet<DoorId>,
    keys: BTreeMap<KeyId, u64>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct State {
    /// Where each walker stands.
    pub cells: Vec<Cell>,
    pub bag: Rc<Bag>,
}

pub(super) struct Game<'a> {
    pub map: &'a Map,
    pub goal: Goal,
    doors: Parts<DoorId>,
    keys: Vec<Cell>,
}

impl<'a> Game<'a> {
    pub(super) fn new(map: &'a Map, goal: Goal, budget: &Budget) -> Limited<Self> {
        let doors = Parts::of(
            map,
            |tile| rules::of_kind(&tile.kind).needs.is_some(),
            budget,
        )?;
        let keys = budget.collect(
            map.cells_where(|tile| rules::of_kind(&tile.kind).is_key),
            &mut budget.hold_nothing(),
        )?;
        Ok(Self {
            map,
            goal,
            doors,
            keys,
        })
    }

    pub(super) fn first_state(&self, starts: &[Cell]) -> State {
        let mut bag = Rc::<Bag>::default();
        for &start in starts {
            for &(key, count) in &self.map.people_on(start).holds {
                *Rc::make_mut(&mut bag).keys.entry(key).or_default() += u64::from(count);
            }
            self.take(start, &mut bag);
        }
        State {
            cells: starts.to_vec(),
            bag,
        }
    }

    fn take(&self, cell: Cell, bag: &mut Rc<Bag>) {
        let gives = rules::at(self.map, cell).gives;
        if gives.is_empty() || bag.taken.contains(&cell) {
            return;
        }
        let bag = Rc::make_mut(bag);
        bag.taken.insert(cell);
        for &key in gives {
            *bag.keys.entry(key).or_default() += 1;
        }
    }

    fn arrive(&self, cell: Cell, bag: &mut Rc<Bag>) {
        self.take(cell, bag);
        for side in self.map.sides(cell) {
            if rules::at(self.map, side).is_wall {
                self.take(side, bag);
            }
        }
    }

    fn pass_door(&self, cell: Cell, bag: &mut Rc<Bag>) -> Result<(), &'static str> {
        let rules = rules::at(self.map, cell);
        let Some(needs) = rules.needs else {
            return Ok(());
        };
        let Some(door) = self.doors.at(cell).filter(|door| !bag.paid.contains(door)) else {
            return Ok(());
        };
        for (key, count) in needs {
            if bag.keys.get(key).copied().unwrap_or(0) < u64::from(*count) {
                return Err("that door needs a key that is not held");
            }
        }
        if rules.spends {
            let bag = Rc::make_mut(bag);
            bag.paid.insert(door);
            for &(key, count) in needs {
                *bag.keys.entry(key).or_default() -= u64::from(count);
            }
        }
        Ok(())
    }

    /// Takes one step, and the jump if it is into a portal. Returns its seconds.
    pub(super) fn step(
        &self,
        state: &mut State,
        walker: usize,
        to: Cell,
    ) -> Result<f64, &'static str> {
        let from = state.cells[walker];
        if self.goal == Goal::Exit && self.map.tile(from).exit.is_some_and(|exit| !exit.crossable) {
            return Err("that exit cannot be walked across");
        }
        let seconds = step_time(self.map, from, to)?;
        self.pass_door(to, &mut state.bag)?;
        self.arrive(to, &mut state.bag);
        state.cells[walker] = to;
        if let Some(target) = rules::at(self.map, to).jumps_to {
            self.arrive(target, &mut state.bag);
            state.cells[walker] = target;
        }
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
        let is_out = self.goal == Goal::Keys || self.map.tile(state.cells[0]).exit.is_some();
        is_out
            && (self.goal == Goal::Exit
                || self.keys.iter().all(|key| state.bag.taken.contains(key)))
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
            budget.spend(state.cells.len() * (WORK_A_STATE + 16 * state.bag.taken.len()))?;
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
}

/// The memory that a state takes beside the one that it came from.
pub(super) fn bytes_of(state: &State, previous: &State) -> usize {
    let own = BYTES_A_STATE + 2 * size_of_val(&state.cells[..]);
    if Rc::ptr_eq(&state.bag, &previous.bag) {
        own
    } else {
        own + BYTES_A_BAG + BYTES_A_THING_TAKEN * state.bag.taken.len()
    }
}
