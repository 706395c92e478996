//! A lower bound for walkers who share landmarks.
//!
//! Their walks form a forest, with a path from each walker, so they take no less than the least forest that ties
//! every stop to some walker. In a path a walker has at most one edge and a stop at most two. A penalty on each is
//! added to its edges and taken off that many times, which makes no real route longer, while forests that branch
//! get dearer. Any penalties that are not negative give a true bound.

use index_vec::{IndexVec, index_vec};

use super::landmarks::Landmark;
use super::penalties::Ascent;
use super::puzzle::{KeyPuzzle, Walker};
use super::tour::StopId;
use crate::algo::sets::{self, Set};
use crate::algo::spanning_tree::{self, Tie};
use crate::base::{Limited, List};
use crate::map::Steps;
use crate::solve::keys::graph::NodeId;

/// The vertex for all the walkers, and for one who stands where there is no penalty.
const ROOT: usize = usize::MAX;

pub(super) struct Forest<'a> {
    walkers: Vec<Walker>,
    stops: IndexVec<StopId, &'a Landmark>,
    /// The least time between two stops, in either order. A row for each stop.
    legs: List<Steps>,
    /// Those of the stops, and then those of the walkers.
    penalties: Vec<Steps>,
    /// The penalties that tuning has come to, which may be worse.
    trial: Vec<Steps>,
    ascent: Ascent,
    /// For a node on which a walker may stand, the index of its penalty: that of its own start, or of the stop there.
    penalty_at: IndexVec<NodeId, Option<usize>>,
    /// The stops that the set last prepared lacks.
    left: Vec<StopId>,
    /// The vertices of the forest are numbered as the penalties are.
    outside: Vec<Tie<usize>>,
    joined: Vec<Tie<usize>>,
}

impl<'a> Forest<'a> {
    pub(super) fn new(
        walkers: Vec<Walker>,
        stops: Vec<&'a Landmark>,
        puzzle: &KeyPuzzle<'_>,
    ) -> Limited<Self> {
        let mut legs = List::with_capacity(stops.len() * stops.len(), puzzle.budget)?;
        let mut penalty_at = puzzle.graph.table(None);
        for (index, a) in stops.iter().enumerate() {
            legs.extend(
                stops
                    .iter()
                    .map(|b| a.least(&b.times).min(b.least(&a.times))),
            );
            puzzle.budget.spend(stops.len())?;
            for &node in &a.nodes {
                penalty_at[node] = Some(index);
            }
        }
        for (index, walker) in walkers.iter().enumerate() {
            penalty_at[walker.start()] = Some(stops.len() + index);
        }
        let count = stops.len() + walkers.len();
        Ok(Self {
            walkers,
            stops: IndexVec::from_vec(stops),
            legs,
            penalties: vec![Steps::ZERO; count],
            trial: vec![Steps::ZERO; count],
            ascent: Ascent::new(),
            penalty_at,
            left: Vec::new(),
            outside: Vec::new(),
            joined: Vec::new(),
        })
    }

    pub(super) fn prepare(&mut self, set: &Set) {
        self.left.clear();
        self.left.extend(
            self.stops
                .indices()
                .filter(|&stop| !sets::has(set, self.stops[stop].item)),
        );
    }

    /// The bound with the set last prepared. `node_of` says where each walker stands, unless it has had its turn.
    pub(super) fn bound(&mut self, node_of: impl Fn(Walker) -> Option<NodeId>) -> Steps {
        let Self {
            stops,
            legs,
            penalties,
            outside,
            joined,
            ..
        } = self;
        outside.clear();
        joined.clear();
        let mut total = Steps::ZERO;
        for stop in &self.left {
            total -= penalties[stop.index()] * 2.0;
            outside.push(Tie {
                nearest: ROOT,
                ..Tie::loose(stop.index())
            });
        }
        for node in self.walkers.iter().filter_map(|&walker| node_of(walker)) {
            let own = self.penalty_at[node];
            let penalty = own.map_or(Steps::ZERO, |index| penalties[index]);
            total -= penalty;
            legs.budget().count(outside.len());
            for tie in outside.iter_mut() {
                let Steps(length) = stops[tie.vertex].times[node] + penalty + penalties[tie.vertex];
                if length < tie.length {
                    tie.length = length;
                    tie.nearest = own.unwrap_or(ROOT);
                }
            }
        }
        let penalties = &penalties[..];
        let lengths_from = |from: usize| {
            let row = (from != ROOT).then(|| (&legs[from * stops.len()..], penalties[from]));
            move |to: usize| {
                row.map_or(f64::INFINITY, |(legs, own)| {
                    (legs[to] + own + penalties[to]).0
                })
            }
        };
        spanning_tree::grow(ROOT, outside, joined, lengths_from, legs.budget());
        for tie in joined {
            total += Steps(tie.length);
        }
        total.max(Steps::ZERO)
    }

    /// Subgradient ascent, from the start.
    pub(super) fn tune(&mut self, puzzle: &KeyPuzzle<'_>, rounds: usize) -> Limited<()> {
        self.prepare(&puzzle.first_set);
        let mut most_edges: IndexVec<StopId, f64> = index_vec![2.0; self.stops.len()];
        most_edges.extend(self.walkers.iter().map(|_| 1.0));
        for _ in 0..rounds {
            if self.ascent.has_ended() {
                break;
            }
            puzzle.budget.step()?;
            std::mem::swap(&mut self.penalties, &mut self.trial);
            let bound = self.bound(|walker| Some(walker.start()));
            std::mem::swap(&mut self.penalties, &mut self.trial);
            if self.ascent.record(bound) {
                self.penalties.clone_from(&self.trial);
            }
            let mut excess: Vec<f64> = most_edges.iter().map(|most| -most).collect();
            for tie in &self.joined {
                excess[tie.vertex] += 1.0;
                if let Some(other_end) = excess.get_mut(tie.nearest) {
                    *other_end += 1.0;
                }
            }
            for (excess, &penalty) in excess.iter_mut().zip(&self.trial) {
                if penalty == Steps::ZERO {
                    *excess = excess.max(0.0);
                }
            }
            let step = self.ascent.step(&excess, bound);
            for (penalty, excess) in self.trial.iter_mut().zip(excess) {
                *penalty = (*penalty + Steps(step * excess)).max(Steps::ZERO);
            }
        }
        Ok(())
    }
}
