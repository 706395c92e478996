//! Searches the states that roaming leaves to choose between. They form no cycle: each choice adds to the
//! set, or leaves ground that cannot be come back to without adding to it.

use index_vec::IndexVec;

use super::level::Level;
use super::roam::{Roamer, Variant};
use crate::algo::sets::Set;
use crate::base::{Limited, Table};
use crate::solve::keys::graph::NodeId;
use crate::solve::keys::graph::state_table::{StateId, StateTable};

struct State {
    choices: Vec<NodeId>,
    has_won: bool,
    /// Whether the goal can be reached from it, once that is known.
    can_win: Option<bool>,
}

/// A state on the path of a depth-first search, and the choice to try next.
struct Attempt {
    state: StateId,
    choice: usize,
}

pub(super) struct Explorer<'a> {
    level: &'a Level<'a>,
    roamer: Roamer<'a>,
    table: StateTable,
    states: Table<StateId, State>,
    /// The set in hand.
    set: Vec<u64>,
    /// The nodes that any state so far can walk to.
    pub reached: IndexVec<NodeId, bool>,
}

impl<'a> Explorer<'a> {
    pub(super) fn new(level: &'a Level<'a>, variant: Variant<'a>) -> Self {
        Self {
            level,
            roamer: Roamer::new(level, variant),
            table: StateTable::new(level.locks.words(), level.budget),
            states: Table::new(level.budget),
            set: level.first_set.clone(),
            reached: level.graph.table(false),
        }
    }

    /// The state after roaming from a node with the set in hand.
    fn settle(&mut self, node: NodeId) -> Limited<StateId> {
        let home = self.roamer.roam(node, &mut self.set)?;
        let state = self.table.intern(home, &self.set);
        if !state.is_new {
            return Ok(state.id);
        }
        for &node in &self.roamer.reached {
            self.reached[node] = true;
        }
        let wins = self.level.has_all_keys(&self.set)
            && self
                .roamer
                .reached
                .iter()
                .any(|&node| self.level.wins_at(node));
        let choices = self.roamer.choices(&self.set);
        let bytes = size_of::<NodeId>() * choices.capacity();
        let state = State {
            choices,
            has_won: wins,
            can_win: wins.then_some(true),
        };
        Ok(self.states.push_owning(state, bytes))
    }

    fn state_at(&mut self, node: NodeId, set: &Set) -> Limited<StateId> {
        self.set.copy_from_slice(set);
        self.settle(node)
    }

    pub(super) fn first_state(&mut self) -> Limited<StateId> {
        self.state_at(self.level.origin, &self.level.first_set)
    }

    /// The state that a choice leads to.
    pub(super) fn follow(&mut self, state: StateId, choice: usize) -> Limited<StateId> {
        let node = self.states[state].choices[choice];
        self.set.copy_from_slice(self.table.set(state));
        self.roamer.choose(node, &mut self.set);
        self.settle(node)
    }

    pub(super) fn count(&self) -> usize {
        self.states.len()
    }

    pub(super) fn choices(&self, state: StateId) -> usize {
        self.states[state].choices.len()
    }

    /// The node that a choice steps into.
    pub(super) fn choice(&self, state: StateId, choice: usize) -> NodeId {
        self.states[state].choices[choice]
    }

    /// Whether it reaches the goal with no further choice.
    pub(super) fn has_won(&self, state: StateId) -> bool {
        self.states[state].has_won
    }

    pub(super) fn set(&self, state: StateId) -> &Set {
        self.table.set(state)
    }

    /// The nodes that the state last followed to can walk to.
    pub(super) fn last_reached(&self) -> &[NodeId] {
        &self.roamer.reached
    }

    /// The nodes that a state can walk to.
    pub(super) fn nodes_of(&mut self, state: StateId) -> Limited<IndexVec<NodeId, bool>> {
        self.set.copy_from_slice(self.table.set(state));
        self.settle(self.table.node(state))?;
        let mut nodes = self.level.graph.table(false);
        for &node in self.last_reached() {
            nodes[node] = true;
        }
        Ok(nodes)
    }

    /// Whether a walker on this node with this set can still reach the goal.
    pub(super) fn can_win(&mut self, node: NodeId, set: &Set) -> Limited<bool> {
        let state = self.state_at(node, set)?;
        self.can_win_from(state)
    }

    pub(super) fn can_win_at_start(&mut self) -> Limited<bool> {
        let state = self.first_state()?;
        self.can_win_from(state)
    }

    pub(super) fn can_win_from(&mut self, first: StateId) -> Limited<bool> {
        let mut path = vec![Attempt {
            state: first,
            choice: 0,
        }];
        while let Some(Attempt { state, choice }) = path.pop() {
            match self.states[state].can_win {
                Some(true) => {
                    for earlier in path.drain(..) {
                        self.states[earlier.state].can_win = Some(true);
                    }
                }
                Some(false) => {}
                None if choice == self.states[state].choices.len() => {
                    self.states[state].can_win = Some(false)
                }
                None => {
                    let next = self.follow(state, choice)?;
                    path.push(Attempt {
                        state,
                        choice: choice + 1,
                    });
                    path.push(Attempt {
                        state: next,
                        choice: 0,
                    });
                }
            }
        }
        Ok(self.states[first].can_win == Some(true))
    }

    /// Explores from the start until there is no more, or until `is_enough` says so of the nodes reached. It goes
    /// deep first, since a walker who has opened more doors has seen more.
    pub(super) fn explore(
        &mut self,
        mut is_enough: impl FnMut(&IndexVec<NodeId, bool>) -> bool,
    ) -> Limited<()> {
        let mut path = vec![Attempt {
            state: self.first_state()?,
            choice: 0,
        }];
        while let Some(Attempt { state, choice }) = path.pop()
            && !is_enough(&self.reached)
        {
            if choice == self.choices(state) {
                continue;
            }
            path.push(Attempt {
                state,
                choice: choice + 1,
            });
            let known = self.count();
            let next = self.follow(state, choice)?;
            if self.count() > known {
                path.push(Attempt {
                    state: next,
                    choice: 0,
                });
            }
        }
        Ok(())
    }
}
