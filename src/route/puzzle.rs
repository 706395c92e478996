//! A routing question in the form that the searches work on.

use std::rc::Rc;

use crate::budget::Budget;
use crate::options::Goal;
use crate::walk::graph::{Edge, Graph};
use crate::walk::locks::Locks;
use crate::walk::queue::TimeQueue;

#[derive(Clone)]
pub(super) struct Puzzle<'a> {
    pub graph: &'a Graph,
    reversed: Rc<[Vec<Edge>]>,
    pub locks: &'a Locks,
    pub goal: Goal,
    /// They start on the first nodes.
    pub walkers: usize,
    pub first_set: Vec<u64>,
    pub budget: &'a Budget<'a>,
    /// Whether every route takes a whole number of steps.
    is_whole: bool,
}

impl<'a> Puzzle<'a> {
    pub(super) fn new(
        graph: &'a Graph,
        locks: &'a Locks,
        goal: Goal,
        budget: &'a Budget<'a>,
    ) -> Self {
        let walkers = graph.walkers;
        let starts: Vec<_> = graph.nodes[..walkers]
            .iter()
            .map(|node| node.cell)
            .collect();
        let times = graph
            .edges
            .iter()
            .flatten()
            .map(|edge| edge.time)
            .chain(graph.finishes.iter().flatten().map(|finish| finish.time));
        let is_whole = times.into_iter().all(|time| time == (time as u64) as f64);
        Self {
            graph,
            reversed: graph.reversed().into(),
            locks,
            goal,
            walkers,
            first_set: locks.first_set(&starts),
            budget,
            is_whole,
        }
    }

    pub(super) fn enter(&self, node: u32, set: &mut [u64]) {
        self.graph.enter(node, self.locks, set);
    }

    /// A bound above this rules out beating `best`. The slack is far above the rounding error of a bound.
    pub(super) fn cutoff(&self, best: f64) -> f64 {
        if self.is_whole {
            best * (1.0 + 1e-12) - 1.0 + 1e-4
        } else {
            best - 1e-10
        }
    }

    /// Rounds a bound up to a time that a route could take.
    pub(super) fn tightened(&self, bound: f64) -> f64 {
        if self.is_whole {
            (bound * (1.0 - 1e-12) - 1e-4).ceil().max(0.0)
        } else {
            bound.max(0.0)
        }
    }

    /// Lowers each node's time to that of walking to another and taking its time. A walk may only pass
    /// through nodes that are `passable`, but may start anywhere and end on any node that has a time.
    pub(super) fn spread_back(
        &self,
        times: &mut [f64],
        queue: &mut TimeQueue,
        passable: impl Fn(usize) -> bool,
    ) -> usize {
        (0..)
            .zip(&*times)
            .filter(|(_, time)| time.is_finite())
            .for_each(|(node, &time)| queue.push(time, node));
        let mut work = times.len();
        while let Some((time, node)) = queue.pop() {
            if time > times[node as usize] {
                continue;
            }
            work += 4 + self.reversed[node as usize].len();
            for edge in &self.reversed[node as usize] {
                if time + edge.time < times[edge.to as usize] {
                    times[edge.to as usize] = time + edge.time;
                    if passable(edge.to as usize) {
                        queue.push(time + edge.time, edge.to);
                    }
                }
            }
        }
        work
    }
}
