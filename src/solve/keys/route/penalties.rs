//! Tunes the penalties of a lone walker's tour by subgradient ascent: it raises those of stops with more than two
//! edges in the tree from the start, and lowers those of leaves.
//!
//! The constants here affect speed alone, as any penalties give a true bound.

use index_vec::{IndexVec, index_vec};

use super::tour::{Penalties, StopId, Tour, Tree, is_far};
use crate::algo::sets::Set;
use crate::base::Limited;
use crate::map::Steps;

/// Polyak's step size needs the gap to the optimum, which is guessed as this share of the bound.
const GUESSED_GAP: f64 = 0.3;
/// After this many rounds with no better bound the steps are too long, and shrink by this factor.
const PATIENCE: u32 = 6;
const SHRINK: f64 = 0.7;
/// Steps this short no longer change what is pruned.
const LEAST_SCALE: f64 = 1e-4;
/// The share of the last direction that is kept, which damps the zigzag between two trees.
const MOMENTUM: f64 = 0.4;
/// A smaller gain is rounding.
const LEAST_GAIN: Steps = Steps(1e-9);

/// The length of the steps of an ascent, which goes on from one beam to the next.
pub(super) struct Ascent {
    step_scale: f64,
    best_bound: Steps,
    stalled: u32,
}

impl Ascent {
    pub(super) fn new() -> Self {
        Self {
            step_scale: 1.0,
            best_bound: Steps(f64::NEG_INFINITY),
            stalled: 0,
        }
    }

    pub(super) fn has_ended(&self) -> bool {
        self.step_scale < LEAST_SCALE
    }

    /// Returns whether it is the best bound so far.
    pub(super) fn record(&mut self, bound: Steps) -> bool {
        if bound > self.best_bound + LEAST_GAIN {
            self.best_bound = bound;
            self.stalled = 0;
            return true;
        }
        self.stalled += 1;
        if self.stalled.is_multiple_of(PATIENCE) {
            self.step_scale *= SHRINK;
        }
        false
    }

    /// How far to go along a subgradient.
    pub(super) fn step(&mut self, excess: &[f64], bound: Steps) -> f64 {
        let squares: f64 = excess.iter().map(|excess| excess * excess).sum();
        if squares == 0.0 || is_far(bound) {
            // The tree is a route, or there is none: no penalties do better.
            self.step_scale = 0.0;
            return 0.0;
        }
        self.step_scale * GUESSED_GAP * self.best_bound.0.max(1.0) / squares
    }
}

/// The tour keeps the best penalties, and this those that the ascent has come to.
pub(super) struct Tuner {
    penalties: Penalties,
    ascent: Ascent,
}

impl Tuner {
    pub(super) fn new(tour: &Tour<'_>) -> Self {
        Self {
            penalties: tour.penalties.clone(),
            ascent: Ascent::new(),
        }
    }

    pub(super) fn tune(&mut self, tour: &mut Tour<'_>, set: &Set, rounds: usize) -> Limited<()> {
        let count = tour.stops.len();
        let mut tree = Tree::default();
        let mut direction: IndexVec<StopId, f64> = index_vec![0.0; count];
        for _ in 0..rounds {
            // Any tree of two stops is a path already.
            if self.ascent.has_ended() || count < 3 {
                break;
            }
            tour.budget().steps(count)?;
            tour.span(&self.penalties, set, &mut tree);
            let approach =
                |stop: StopId| tour.stops[stop].times[tour.walker.start()] + self.penalties[stop];
            let nearest = tree
                .firsts
                .iter()
                .copied()
                .min_by(|&a, &b| approach(a).total_cmp(&approach(b)));
            let first = nearest.unwrap_or(StopId::new(0));
            let bound = tree.length + approach(first);
            if self.ascent.record(bound) {
                tour.penalties.clone_from(&self.penalties);
            }
            let excess = excess_degrees(&tree, first, count);
            let step = self.ascent.step(&excess.raw, bound);
            for stop in excess.indices() {
                direction[stop] = (1.0 - MOMENTUM) * excess[stop] + MOMENTUM * direction[stop];
                self.penalties[stop] += Steps(step * direction[stop]);
            }
        }
        Ok(())
    }
}

/// How many more edges each stop has than the two that it would have in a path.
fn excess_degrees(tree: &Tree, first: StopId, count: usize) -> IndexVec<StopId, f64> {
    let mut excess: IndexVec<StopId, f64> = index_vec![-2.0; count];
    for edge in &tree.edges {
        excess[edge.vertex] += 1.0;
        excess[edge.nearest] += 1.0;
    }
    excess[first] += 1.0;
    if let Some(last) = tree.last {
        excess[last] += 1.0;
    }
    excess
}
