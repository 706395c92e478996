//! The states that have the same number of events behind them, grouped by set.

use super::puzzle::Walker;
use crate::algo::interner::Interner;
use crate::algo::sets::Set;
use crate::base::{Budget, Limited, List, Table, index_type};
use crate::map::Steps;
use crate::solve::keys::graph::NodeId;

index_type!(
    /// A set of one layer.
    pub(super) SetId
);
index_type!(
    /// Where the walkers stand. For a lone walker it is the number of the node; for a team, that of a row of nodes.
    pub(super) Spot
);
index_type!(
    /// A state that a beam has expanded.
    pub(super) HistoryId
);
index_type!(EntryId);

/// These end a chain. An `Option` would make each of millions of states a word longer.
pub(super) const NO_PARENT: HistoryId = HistoryId::from_raw_unchecked(u32::MAX);
const NO_ENTRY: EntryId = EntryId::from_raw_unchecked(u32::MAX);

/// The units of work of visiting a state, which is mostly to give it its bound.
const VISIT: usize = 4;

/// One walker goes on to a node.
#[derive(Clone, Copy)]
pub(super) struct Hop {
    pub walker: Walker,
    pub to: NodeId,
}

/// How a state was reached.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    /// The first state has no parent, and its hop means nothing.
    pub parent: HistoryId,
    pub hop: Hop,
}

#[derive(Clone, Copy)]
pub(super) struct State {
    pub time: Steps,
    /// No route through this state ends sooner.
    pub bound: Steps,
    pub spot: Spot,
    pub origin: Origin,
}

/// The states of one set form a linked list.
struct Entry {
    state: State,
    next: EntryId,
}

pub(super) struct Layer {
    pub sets: Interner<SetId>,
    heads: Table<SetId, EntryId>,
    entries: Table<EntryId, Entry>,
}

impl Layer {
    pub(super) fn new(words: usize, budget: &Budget) -> Self {
        Self {
            sets: Interner::new(words, budget),
            heads: Table::new(budget),
            entries: Table::new(budget),
        }
    }

    /// Adds a state, unless the same set and spot is there already at no later time.
    pub(super) fn offer(&mut self, set: &Set, state: State) {
        let set = self.sets.intern(set);
        if set.is_new {
            self.heads.push(NO_ENTRY);
        }
        let mut link = self.heads[set.id];
        while let Some(entry) = self.entries.get_mut(link) {
            if entry.state.spot == state.spot {
                if state.time < entry.state.time {
                    entry.state = state;
                }
                return;
            }
            link = entry.next;
            self.heads.budget().count(1);
        }
        self.heads[set.id] = self.entries.push(Entry {
            state,
            next: self.heads[set.id],
        });
    }

    pub(super) fn for_each_state(&mut self, set: SetId, mut visit: impl FnMut(&mut State)) {
        let mut link = self.heads[set];
        while let Some(entry) = self.entries.get_mut(link) {
            visit(&mut entry.state);
            link = entry.next;
            self.heads.budget().count(VISIT);
        }
    }

    /// Gives all but the `count` states of least bound a bound that nothing beats. Returns the least that it had
    /// to replace.
    pub(super) fn keep_best_states(&mut self, count: usize) -> Limited<Steps> {
        if self.entries.len() <= count {
            return Ok(Steps::NEVER);
        }
        let mut order = List::collect(self.entries.indices(), self.entries.budget())?;
        let bound_of = |entry: EntryId| self.entries[entry].state.bound;
        order.select_nth_unstable_by(count, |&a, &b| {
            bound_of(a).total_cmp(&bound_of(b)).then(a.cmp(&b))
        });
        let least_dropped = bound_of(order[count]);
        for &entry in &order[count..] {
            self.entries[entry].state.bound = Steps::NEVER;
        }
        Ok(least_dropped)
    }

    pub(super) fn clear(&mut self) {
        self.sets.clear();
        self.heads.clear();
        self.entries.clear();
    }
}
