//! Searches the states that roaming leaves to choose between. They form no cycle: each choice adds to the
//! set, or leaves ground that cannot be come back to without adding to it.

use super::level::Level;
use super::roam::{Roamer, Variant};
use crate::budget::{Held, Limited};
use crate::walk::sets::Table;

struct State {
    choices: Vec<u32>,
    /// Whether the goal can be reached from it, once that is known.
    can_win: Option<bool>,
}

pub(super) struct Explorer<'a> {
    level: &'a Level<'a>,
    roamer: Roamer<'a>,
    /// A row is a set and then the node that names the state.
    rows: Table,
    states: Vec<State>,
    row: Vec<u64>,
    /// The nodes that any state so far can walk to.
    pub reached: Vec<bool>,
    memory: Held<'a>,
}

impl<'a> Explorer<'a> {
    pub(super) fn new(level: &'a Level<'a>, variant: Variant<'a>) -> Limited<Self> {
        Ok(Self {
            level,
            roamer: Roamer::new(level, variant),
            rows: Table::new(level.locks.words() + 1),
            states: Vec::new(),
            row: vec![0; level.locks.words() + 1],
            reached: vec![false; level.graph.nodes.len()],
            memory: level.budget.hold(0)?,
        })
    }

    /// The state after roaming from a node with the set in `row`.
    fn settle(&mut self, node: u32) -> Limited<u32> {
        let words = self.level.locks.words();
        let (name, work) = self.roamer.roam(node, &mut self.row[..words]);
        self.level.budget.spend(work)?;
        self.row[words] = name.into();
        let (state, is_new) = self.rows.intern(&self.row);
        if is_new {
            let set = &self.row[..words];
            self.roamer
                .reached
                .iter()
                .for_each(|&node| self.reached[node as usize] = true);
            let wins = self.level.has_all_keys(set)
                && self
                    .roamer
                    .reached
                    .iter()
                    .any(|&node| self.level.wins_at(node));
            let choices = self.roamer.choices(set);
            self.memory
                .grow(128 + 16 * words + 4 * choices.capacity())?;
            self.states.push(State {
                choices,
                can_win: wins.then_some(true),
            });
        }
        Ok(state)
    }

    fn state_at(&mut self, node: u32, set: &[u64]) -> Limited<u32> {
        self.row[..set.len()].copy_from_slice(set);
        self.settle(node)
    }

    /// The state that a choice leads to, or `None` past the last choice.
    fn follow(&mut self, state: u32, choice: usize) -> Limited<Option<u32>> {
        let Some(&node) = self.states[state as usize].choices.get(choice) else {
            return Ok(None);
        };
        self.row.copy_from_slice(self.rows.get(state));
        self.roamer.choose(node, &mut self.row);
        self.settle(node).map(Some)
    }

    /// Whether a walker on this node with this set can still reach the goal.
    pub(super) fn can_win(&mut self, node: u32, set: &[u64]) -> Limited<bool> {
        let state = self.state_at(node, set)?;
        self.can_win_from(state)
    }

    pub(super) fn can_win_at_start(&mut self) -> Limited<bool> {
        self.can_win(self.level.origin, &self.level.first_set)
    }

    fn can_win_from(&mut self, first: u32) -> Limited<bool> {
        let mut trail = vec![(first, 0)];
        while let Some((state, choice)) = trail.pop() {
            match self.states[state as usize].can_win {
                Some(true) => trail
                    .drain(..)
                    .for_each(|(state, _)| self.states[state as usize].can_win = Some(true)),
                Some(false) => {}
                None => match self.follow(state, choice)? {
                    Some(next) => trail.extend([(state, choice + 1), (next, 0)]),
                    None => self.states[state as usize].can_win = Some(false),
                },
            }
        }
        Ok(self.states[first as usize].can_win == Some(true))
    }

    /// Explores from the start until there is no more, or until `is_enough` says so of the nodes reached.
    pub(super) fn explore(&mut self, is_enough: impl Fn(&[bool]) -> bool) -> Limited<()> {
        self.state_at(self.level.origin, &self.level.first_set)?;
        let mut state = 0;
        while state < self.states.len() && !is_enough(&self.reached) {
            for choice in 0..self.states[state].choices.len() {
                self.follow(state as u32, choice)?;
            }
            state += 1;
        }
        Ok(())
    }

    /// Whether some state that can be reached from the start is lost. It needs an explorer that has been
    /// asked about nothing but the start.
    pub(super) fn finds_lost_state(&mut self) -> Limited<bool> {
        self.state_at(self.level.origin, &self.level.first_set)?;
        let mut state = 0;
        // The earliest lost state is found without going through all the others, as states that can win
        // stop at their first good choice.
        while state < self.states.len() {
            if !self.can_win_from(state as u32)? {
                return Ok(true);
            }
            for choice in 0..self.states[state].choices.len() {
                self.follow(state as u32, choice)?;
            }
            state += 1;
        }
        Ok(false)
    }
}
