//! A lower bound on the time to visit the landmarks that are left: Held and Karp's, for a path.
//!
//! A walk visits them in some order, and that order is a spanning tree, so it takes no less than the least
//! one. A penalty on each landmark is added to its edges and taken off twice: a path's length stays as it
//! was, while trees that branch get dearer. Any penalties give a true bound; tuning makes it a close one.

use super::landmarks::{Landmark, Landmarks};
use crate::budget::{Budget, Limited};
use crate::walk::sets;

/// Stands for an edge that no route can use. It is finite so that sums and differences stay numbers.
const FAR: f64 = 1e18;

/// The landmarks that only some of the walkers can reach.
pub(super) struct Tour<'a> {
    pub walkers: Vec<usize>,
    stops: Vec<&'a Landmark>,
    to_end: &'a [f64],
    /// The least time between two stops that follow one another, in either order.
    legs: Vec<f64>,
    /// The least time from a stop to the end, if it is the last.
    ends: Vec<f64>,
    /// The least time from a stop to the end, through the longest chain of stops that must follow it.
    tails: Vec<f64>,
    /// For each stop, the items of the stops that must come before it.
    required: Vec<Vec<u64>>,
    penalties: Vec<f64>,
    /// The tuning's working penalties, its step size, and the best bound that it has met.
    trial: (Vec<f64>, f64, f64),
}

/// Buffers, and the stops of the set that was last measured.
#[derive(Default)]
pub(super) struct Scratch {
    /// Stops that can be next.
    firsts: Vec<u32>,
    left: Vec<Open>,
    edges: Vec<(u32, u32, f64)>,
}

#[derive(Clone, Copy)]
struct Open {
    stop: u32,
    nearest: u32,
    gap: f64,
}

impl<'a> Tour<'a> {
    pub(super) fn new(
        walkers: Vec<usize>,
        stops: Vec<&'a Landmark>,
        landmarks: &'a Landmarks<'_>,
        words: usize,
    ) -> Self {
        let count = stops.len();
        let alone = walkers.len() == 1;
        let mut required = vec![vec![0; words]; count];
        let mut following = vec![vec![0; words]; count];
        for (a, b) in (0..count)
            .flat_map(|a| (0..count).map(move |b| (a, b)))
            .filter(|&(a, b)| alone && stops[a].precedes(stops[b]))
        {
            sets::add(&mut required[b], stops[a].item);
            sets::add(&mut following[a], stops[b].item);
        }
        let time = |a: usize, b: usize| stops[a].least(&stops[b].times).min(FAR);
        // One walker cannot go straight from a to b if b comes first, or if a third must come between.
        let straight = |a: usize, b: usize| {
            let between = following[a]
                .iter()
                .zip(&required[b])
                .any(|(after, before)| after & before != 0);
            if between || sets::has(&required[a], stops[b].item) {
                FAR
            } else {
                time(a, b)
            }
        };
        let legs = (0..count * count)
            .map(|index| {
                straight(index / count, index % count).min(straight(index % count, index / count))
            })
            .collect();
        let mut tails: Vec<f64> = stops
            .iter()
            .map(|stop| stop.least(&landmarks.to_end).min(FAR))
            .collect();
        let ends = (0..count)
            .map(|a| {
                if following[a].iter().all(|&word| word == 0) {
                    tails[a]
                } else {
                    FAR
                }
            })
            .collect();
        for a in (0..count).rev() {
            for b in (a + 1..count).filter(|&b| sets::has(&following[a], stops[b].item)) {
                tails[a] = tails[a].max(time(a, b) + tails[b]);
            }
        }
        let trial = (vec![0.0; count], 1.0, f64::NEG_INFINITY);
        Self {
            walkers,
            stops,
            to_end: &landmarks.to_end,
            legs,
            ends,
            tails,
            required,
            penalties: vec![0.0; count],
            trial,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.stops.len()
    }

    /// The penalty of each item that is a stop.
    pub(super) fn penalties(&self) -> impl Iterator<Item = (u32, f64)> {
        self.stops
            .iter()
            .zip(&self.penalties)
            .map(|(stop, &penalty)| (stop.item, penalty))
    }

    /// The part of the bound that depends on the set alone. A lone walker who stands on a stop that is not
    /// in the set has at least this, plus that stop's penalty, still to go.
    pub(super) fn tree(&self, set: &[u64], scratch: &mut Scratch) -> f64 {
        self.tree_with(&self.penalties, set, scratch).0
    }

    /// Also gives the stop that is joined to the end.
    fn tree_with(&self, penalties: &[f64], set: &[u64], scratch: &mut Scratch) -> (f64, usize) {
        let Scratch {
            firsts,
            left,
            edges,
        } = scratch;
        firsts.clear();
        left.clear();
        edges.clear();
        let (mut total, mut last) = (0.0, (FAR, 0));
        for stop in (0..self.len()).filter(|&stop| !sets::has(set, self.stops[stop].item)) {
            left.push(Open {
                stop: stop as u32,
                nearest: 0,
                gap: f64::INFINITY,
            });
            firsts.extend(sets::is_subset(&self.required[stop], set).then_some(stop as u32));
            total -= 2.0 * penalties[stop];
            if self.ends[stop] + penalties[stop] < last.0 {
                last = (self.ends[stop] + penalties[stop], stop);
            }
        }
        let Some(Open {
            stop: mut newest, ..
        }) = left.pop()
        else {
            return (0.0, 0);
        };
        while !left.is_empty() {
            let (legs, penalty) = (
                &self.legs[newest as usize * self.len()..][..self.len()],
                penalties[newest as usize],
            );
            let mut closest = (f64::INFINITY, 0);
            for (index, open) in left.iter_mut().enumerate() {
                let gap = legs[open.stop as usize] + penalty + penalties[open.stop as usize];
                open.nearest =
                    std::hint::select_unpredictable(gap < open.gap, newest, open.nearest);
                open.gap = if gap < open.gap { gap } else { open.gap };
                closest = std::hint::select_unpredictable(
                    open.gap < closest.0,
                    (open.gap, index),
                    closest,
                );
            }
            let joined = left.swap_remove(closest.1);
            edges.push((joined.stop, joined.nearest, joined.gap));
            newest = joined.stop;
        }
        if self.walkers.len() > 1 {
            // Several walkers make as many paths, and the least forest is the tree less its longest edges.
            edges.sort_unstable_by(|a, b| a.2.total_cmp(&b.2));
            edges.truncate(edges.len().saturating_sub(self.walkers.len() - 1));
        }
        (
            total + last.0 + edges.iter().map(|edge| edge.2).sum::<f64>(),
            last.1,
        )
    }

    /// The bound for walkers on these nodes, right after [`Tour::tree`] gave `tree` with this scratch.
    pub(super) fn bound(&self, tree: f64, nodes: &[u64], scratch: &Scratch) -> f64 {
        let (mut first, mut chain) = (f64::INFINITY, 0.0f64);
        for stop in scratch.firsts.iter().map(|&stop| stop as usize) {
            let time = self
                .walkers
                .iter()
                .map(|&walker| self.stops[stop].times[nodes[walker] as usize])
                .fold(f64::INFINITY, f64::min);
            first = first.min(time + self.penalties[stop]);
            chain = chain.max(time + self.tails[stop]);
        }
        match if scratch.firsts.is_empty() {
            self.to_end[nodes[self.walkers[0]] as usize]
        } else {
            chain.max(tree + first)
        } {
            bound if bound > FAR / 2.0 => f64::INFINITY,
            bound => bound,
        }
    }

    /// Goes on with subgradient ascent: raises the penalty of stops with more than two edges in the tree from
    /// the start, and lowers that of leaves.
    pub(super) fn tune(&mut self, set: &[u64], rounds: usize, budget: &Budget<'_>) -> Limited<()> {
        let &[start] = &self.walkers[..] else {
            return Ok(());
        };
        let (mut penalties, mut pace, mut best) = std::mem::take(&mut self.trial);
        let mut scratch = Scratch::default();
        let (mut direction, mut stalled) = (vec![0.0; self.len()], 0);
        for _ in 0..rounds {
            if pace < 1e-4 || self.len() < 3 {
                break;
            }
            budget.spend(self.len() * self.len() / 2)?;
            let (tree, last) = self.tree_with(&penalties, set, &mut scratch);
            let approach = |stop: usize| self.stops[stop].times[start] + penalties[stop];
            let first = scratch
                .firsts
                .iter()
                .map(|&stop| stop as usize)
                .min_by(|&a, &b| approach(a).total_cmp(&approach(b)))
                .unwrap_or(0);
            let bound = tree + approach(first);
            if bound > best + 1e-9 {
                (best, stalled) = (bound, 0);
                self.penalties.clone_from(&penalties);
            } else {
                stalled += 1;
                pace *= if stalled % 6 == 0 { 0.7 } else { 1.0 };
            }
            let mut excess = vec![-2.0; self.len()];
            scratch
                .edges
                .iter()
                .flat_map(|&(a, b, _)| [a as usize, b as usize])
                .chain([first, last])
                .for_each(|stop| excess[stop] += 1.0);
            let squares: f64 = excess.iter().map(|excess| excess * excess).sum();
            if squares == 0.0 || bound > FAR / 2.0 {
                pace = 0.0;
                break;
            }
            let step = pace * 0.3 * best.max(1.0) / squares;
            for stop in 0..self.len() {
                direction[stop] = 0.6 * excess[stop] + 0.4 * direction[stop];
                penalties[stop] += step * direction[stop];
            }
        }
        self.trial = (penalties, pace, best);
        Ok(())
    }
}
