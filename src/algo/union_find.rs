//! Disjoint sets of the numbers from 0.

use crate::base::{Budget, Limited, List};

pub(crate) struct UnionFind {
    parents: List<u32>,
}

impl UnionFind {
    pub(crate) fn new(count: usize, budget: &Budget) -> Limited<Self> {
        Ok(Self {
            parents: List::collect(0..count as u32, budget)?,
        })
    }

    /// Adds the next number, in a set of its own.
    pub(crate) fn add(&mut self) -> usize {
        let member = self.parents.len();
        self.parents.push(member as u32);
        member
    }

    /// The least member of the set.
    pub(crate) fn find(&mut self, mut member: usize) -> usize {
        while self.parents[member] as usize != member {
            let grandparent = self.parents[self.parents[member] as usize];
            debug_assert!(
                grandparent as usize <= member,
                "a set is named by its least member"
            );
            self.parents[member] = grandparent;
            member = grandparent as usize;
        }
        member
    }

    /// Returns the least member of the joined set.
    pub(crate) fn join(&mut self, a: usize, b: usize) -> usize {
        let a = self.find(a);
        let b = self.find(b);
        self.parents[a.max(b)] = a.min(b) as u32;
        a.min(b)
    }
}
