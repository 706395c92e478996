//! A lower bound for walkers who share landmarks.
//!
//! Their walks form a forest, with a path from each walker, so they take no less than the least forest that ties
//! every stop to some walker. In a path a walker has at most one edge and a stop at most two. A penalty on each is
//! added to its edges and taken off that many times, which makes no real route longer, while forests that branch
//! get dearer. Any penalties that are not negative give a true bound.

use index_vec::{IndexVec, index_vec};

use super::landmarks::Landmark;
use super::penalties::Ascent;
use super::puzzle::{Puzzle, Walker};
use super::tour::StopId;
use crate::algo::sets::{self, Set};
use crate::base::Limited;
use crate::map::Steps;
use crate::solve::keys::graph::NodeId;

pub(super) struct Forest<'a> {
    walkers: Vec<Walker>,
    stops: IndexVec<StopId, &'a Landmark>,
    /// The least time between two stops, in either order. A row for each stop.
    legs: Vec<Steps>,
    /// Those of the stops, and then those of the walkers.
    penalties: Vec<Steps>,
    /// The penalties that tuning has come to, which may be worse.
    trial: Vec<Steps>,
    ascent: Ascent,
    /// For a node on which a walker may stand, the index of its penalty: that of its own start, or of the stop there.
    penalty_at: IndexVec<NodeId, Option<usize>>,
    /// The stops that the set last prepared lacks.
    left: Vec<StopId>,
    outside: Vec<Tie>,
    /// The edges of the last forest at each stop and walker.
    degrees: Vec<f64>,
}

/// The shortest edge from a stop into the forest so far.
#[derive(Clone, Copy)]
struct Tie {
    stop: StopId,
    length: Steps,
    other_end: Option<usize>,
}

impl<'a> Forest<'a> {
    pub(super) fn new(walkers: Vec<Walker>, stops: Vec<&'a Landmark>, puzzle: &Puzzle<'_>) -> Self {
        let mut legs = Vec::with_capacity(stops.len() * stops.len());
        let mut penalty_at = puzzle.graph.table(None);
        for (index, a) in stops.iter().enumerate() {
            legs.extend(
                stops
                    .iter()
                    .map(|b| a.least(&b.times).min(b.least(&a.times))),
            );
            for &node in &a.nodes {
                penalty_at[node] = Some(index);
            }
        }
        for (index, walker) in walkers.iter().enumerate() {
            penalty_at[walker.start()] = Some(stops.len() + index);
        }
        let count = stops.len() + walkers.len();
        Self {
            walkers,
            stops: IndexVec::from_vec(stops),
            legs,
            penalties: vec![Steps::ZERO; count],
            trial: vec![Steps::ZERO; count],
            ascent: Ascent::new(),
            penalty_at,
            left: Vec::new(),
            outside: Vec::new(),
            degrees: vec![0.0; count],
        }
    }

    pub(super) fn prepare(&mut self, set: &Set) {
        self.left.clear();
        self.left.extend(
            self.stops
                .indices()
                .filter(|&stop| !sets::has(set, self.stops[stop].item)),
        );
    }

    /// The work of one bound.
    pub(super) fn work(&self) -> usize {
        16 + self.left.len() * (self.left.len() / 2 + self.walkers.len())
    }

    /// The bound with the set last prepared. `node_of` says where each walker stands, unless it has had its turn.
    pub(super) fn bound(&mut self, node_of: impl Fn(Walker) -> Option<NodeId>) -> Steps {
        self.degrees.fill(0.0);
        self.outside.clear();
        let mut total = Steps::ZERO;
        for &stop in &self.left {
            total -= self.penalties[stop.index()] * 2.0;
            self.outside.push(Tie {
                stop,
                length: Steps::NEVER,
                other_end: None,
            });
        }
        for node in self.walkers.iter().filter_map(|&walker| node_of(walker)) {
            let own = self.penalty_at[node];
            let penalty = own.map_or(Steps::ZERO, |index| self.penalties[index]);
            total -= penalty;
            for tie in &mut self.outside {
                tie.offer(
                    self.stops[tie.stop].times[node] + penalty + self.penalties[tie.stop.index()],
                    own,
                );
            }
        }
        // Prim's algorithm, with all the walkers as its root.
        while let Some(closest) = (0..self.outside.len())
            .min_by(|&a, &b| self.outside[a].length.total_cmp(&self.outside[b].length))
        {
            let joined = self.outside.swap_remove(closest);
            let newest = joined.stop.index();
            total += joined.length;
            self.degrees[newest] += 1.0;
            if let Some(other_end) = joined.other_end {
                self.degrees[other_end] += 1.0;
            }
            let legs = &self.legs[newest * self.stops.len()..];
            for tie in &mut self.outside {
                let stop = tie.stop.index();
                tie.offer(
                    legs[stop] + self.penalties[newest] + self.penalties[stop],
                    Some(newest),
                );
            }
        }
        total.max(Steps::ZERO)
    }

    /// Subgradient ascent, from the start.
    pub(super) fn tune(&mut self, puzzle: &Puzzle<'_>, rounds: usize) -> Limited<()> {
        self.prepare(&puzzle.first_set);
        let mut most_edges: IndexVec<StopId, f64> = index_vec![2.0; self.stops.len()];
        most_edges.extend(self.walkers.iter().map(|_| 1.0));
        for _ in 0..rounds {
            if self.ascent.has_ended() {
                break;
            }
            puzzle.budget.spend(self.work())?;
            std::mem::swap(&mut self.penalties, &mut self.trial);
            let bound = self.bound(|walker| Some(walker.start()));
            std::mem::swap(&mut self.penalties, &mut self.trial);
            if self.ascent.record(bound) {
                self.penalties.clone_from(&self.trial);
            }
            let mut excess: Vec<f64> = self
                .degrees
                .iter()
                .zip(&most_edges)
                .map(|(edges, most)| edges - most)
                .collect();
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

impl Tie {
    #[inline]
    fn offer(&mut self, length: Steps, other_end: Option<usize>) {
        if length < self.length {
            self.length = length;
            self.other_end = other_end;
        }
    }
}
