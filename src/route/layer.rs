//! The states that have the same number of events behind them, grouped by set.

use crate::budget::growing_bytes;
use crate::walk::sets::Table;

pub(super) const NONE: u32 = u32::MAX;

/// One walker goes from one node to another.
#[derive(Clone, Copy)]
pub(super) struct Hop {
    pub walker: u32,
    pub to: u32,
}

#[derive(Clone, Copy)]
pub(super) struct State {
    pub time: f64,
    /// No route through this state ends sooner.
    pub bound: f64,
    /// Where the walkers stand: a node for one, the number of a row of nodes for a team.
    pub spot: u32,
    /// The hop that led here, and the index in the sweep's history of the state that it left.
    pub hop: Hop,
    pub parent: u32,
}

pub(super) struct Layer {
    pub sets: Table,
    /// For each set, the first of its states. Each state links to the next.
    heads: Vec<u32>,
    states: Vec<(State, u32)>,
}

impl Layer {
    pub(super) fn new(words: usize) -> Self {
        Self {
            sets: Table::new(words),
            heads: Vec::new(),
            states: Vec::new(),
        }
    }

    /// Adds a state, unless the same set and spot is there already at no later time.
    pub(super) fn offer(&mut self, set: &[u64], state: State) {
        let (id, is_new) = self.sets.intern(set);
        self.heads.extend(is_new.then_some(NONE));
        let mut link = self.heads[id as usize];
        while let Some((other, next)) = self.states.get_mut(link as usize) {
            if other.spot == state.spot {
                if state.time < other.time {
                    *other = state;
                }
                return;
            }
            link = *next;
        }
        self.states.push((state, self.heads[id as usize]));
        self.heads[id as usize] = self.states.len() as u32 - 1;
    }

    pub(super) fn for_each_state(&mut self, set: u32, mut visit: impl FnMut(&mut State)) {
        let mut link = self.heads[set as usize];
        while let Some((state, next)) = self.states.get_mut(link as usize) {
            visit(state);
            link = *next;
        }
    }

    pub(super) fn clear(&mut self) {
        self.sets.clear();
        self.heads.clear();
        self.states.clear();
    }

    pub(super) fn bytes(&self) -> usize {
        self.sets.bytes() + growing_bytes(&self.heads) + growing_bytes(&self.states)
    }
}
