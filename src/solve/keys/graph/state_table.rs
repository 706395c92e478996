//! Numbers one walker's states.

use super::NodeId;
use crate::algo::interner::{Interned, Interner};
use crate::algo::sets::Set;
use crate::base::{Budget, index_type};

index_type!(
    /// One walker's state: a node and a set.
    pub(crate) StateId
);

pub(crate) struct StateTable {
    /// A row is a set and then a node.
    rows: Interner<StateId>,
    row: Vec<u64>,
}

impl StateTable {
    pub(crate) fn new(words: usize, budget: &Budget) -> Self {
        Self {
            rows: Interner::new(words + 1, budget),
            row: Vec::new(),
        }
    }

    #[inline]
    pub(crate) fn intern(&mut self, node: NodeId, set: &Set) -> Interned<StateId> {
        self.row.clear();
        self.row.extend(set.iter().copied());
        self.row.push(node.index() as u64);
        self.rows.intern(&self.row)
    }

    pub(crate) fn set(&self, state: StateId) -> &Set {
        &self.rows.get(state)[..self.rows.width() - 1]
    }

    pub(crate) fn node(&self, state: StateId) -> NodeId {
        NodeId::new(self.rows.get(state)[self.rows.width() - 1] as usize)
    }
}
