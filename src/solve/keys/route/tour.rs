//! A lower bound on the time to visit the landmarks that are left: Held and Karp's, for a path.
//!
//! A walk visits them in some order, and that order is a spanning tree, so it takes no less than the least
//! one. A penalty on each landmark is added to its edges and taken off twice: a path's length stays as it
//! was, while trees that branch get dearer. Any penalties give a true bound; tuning makes it a close one.

use index_vec::{IndexVec, index_vec};

use super::landmarks::{Landmark, Landmarks};
use super::puzzle::{KeyPuzzle, Walker};
use crate::algo::sets::{self, Set};
use crate::algo::spanning_tree::{self, Tie};
use crate::base::{Budget, Limited, List, index_type};
use crate::map::Steps;
use crate::solve::keys::graph::NodeId;

index_type!(
    /// A landmark of one tour.
    pub(super) StopId
);

/// Stands for an edge that no route can use. It is finite so that sums and differences stay numbers.
const FAR: Steps = Steps(1e18);

/// Whether a sum holds an edge that no route can use.
pub(super) fn is_far(time: Steps) -> bool {
    time > FAR * 0.5
}

pub(super) type Penalties = IndexVec<StopId, Steps>;

/// The landmarks that only one walker can reach.
pub(super) struct Tour<'a> {
    pub walker: Walker,
    pub stops: IndexVec<StopId, &'a Landmark>,
    pub penalties: Penalties,
    to_end: &'a IndexVec<NodeId, Steps>,
    /// The least time between two stops that follow one another, in either order. A row for each stop.
    legs: List<Steps>,
    /// The least time from a stop to the end, if it is the last.
    ends: IndexVec<StopId, Steps>,
    /// The least time from a stop to the end, through the longest chain of stops that must follow it.
    tails: IndexVec<StopId, Steps>,
    /// For each stop, the items of the stops that must come before it.
    required: IndexVec<StopId, Vec<u64>>,
}

/// The least spanning tree of the stops that a set lacks, with an edge to the end.
#[derive(Default)]
pub(super) struct Tree {
    /// With the penalties taken off. A lone walker who stands on a stop that is not in the set has at least
    /// this, plus that stop's penalty, still to go.
    pub length: Steps,
    pub edges: Vec<Tie<StopId>>,
    /// The stops that can be next.
    pub firsts: Vec<StopId>,
    /// The stop that is joined to the end.
    pub last: Option<StopId>,
    /// The stops that are not in the tree yet, each with its shortest edge into it.
    outside: Vec<Tie<StopId>>,
}

impl<'a> Tour<'a> {
    pub(super) fn new(
        walker: Walker,
        stops: Vec<&'a Landmark>,
        landmarks: &'a Landmarks,
        puzzle: &KeyPuzzle<'_>,
    ) -> Limited<Self> {
        let words = puzzle.locks.words();
        let stops: IndexVec<StopId, &Landmark> = IndexVec::from_vec(stops);
        let mut required: IndexVec<StopId, Vec<u64>> = index_vec![vec![0; words]; stops.len()];
        let mut following = required.clone();
        for a in stops.indices() {
            for b in stops.indices().filter(|&b| stops[a].precedes(stops[b])) {
                sets::add(&mut required[b], stops[a].item);
                sets::add(&mut following[a], stops[b].item);
            }
        }

        let time = |a: StopId, b: StopId| stops[a].least(&stops[b].times).min(FAR);
        // One walker cannot go straight from a to b if b comes first, or if a third must come between.
        let straight = |a: StopId, b: StopId| {
            let has_one_between = sets::overlap(&following[a], &required[b]);
            if has_one_between || sets::has(&required[a], stops[b].item) {
                FAR
            } else {
                time(a, b)
            }
        };
        let mut legs = List::with_capacity(stops.len() * stops.len(), puzzle.budget)?;
        for a in stops.indices() {
            puzzle.budget.spend(stops.len())?;
            for b in stops.indices() {
                legs.push(straight(a, b).min(straight(b, a)));
            }
        }

        let mut tails: IndexVec<StopId, Steps> = stops
            .iter()
            .map(|stop| stop.least(&landmarks.to_end).min(FAR))
            .collect();
        let mut ends = tails.clone();
        for a in stops.indices().rev() {
            if !sets::is_empty(&following[a]) {
                ends[a] = FAR;
            }
            for b in stops.indices().skip(a.index() + 1) {
                if sets::has(&following[a], stops[b].item) {
                    tails[a] = tails[a].max(time(a, b) + tails[b]);
                }
            }
        }
        Ok(Self {
            walker,
            penalties: index_vec![Steps::ZERO; stops.len()],
            stops,
            to_end: &landmarks.to_end,
            legs,
            ends,
            tails,
            required,
        })
    }

    pub(super) fn budget(&self) -> &Budget {
        self.legs.budget()
    }

    /// Lengthens the legs by what doors must be shut on them.
    pub(super) fn sharpen(&mut self, puzzle: &KeyPuzzle<'_>) -> Limited<()> {
        let count = self.stops.len();
        for a in 0..count {
            for b in 0..a {
                if is_far(self.legs[a * count + b]) {
                    continue;
                }
                let (first, second) = (self.stops.raw[b], self.stops.raw[a]);
                let mut time = first.time_straight_to(second, puzzle)?;
                if !first.precedes(second) {
                    time = time.min(second.time_straight_to(first, puzzle)?);
                }
                let time = time.min(FAR).max(self.legs[a * count + b]);
                self.legs[a * count + b] = time;
                self.legs[b * count + a] = time;
            }
        }
        Ok(())
    }

    /// Finds the part of the bound that depends on the set alone.
    pub(super) fn span(&self, penalties: &Penalties, set: &Set, tree: &mut Tree) {
        tree.firsts.clear();
        tree.outside.clear();
        tree.edges.clear();
        tree.last = None;
        let mut taken_off = Steps::ZERO;
        let mut to_end = FAR;
        for (stop, landmark) in self.stops.iter_enumerated() {
            if sets::has(set, landmark.item) {
                continue;
            }
            tree.outside.push(Tie::loose(stop));
            if sets::is_subset(&self.required[stop], set) {
                tree.firsts.push(stop);
            }
            taken_off -= penalties[stop] * 2.0;
            if self.ends[stop] + penalties[stop] < to_end {
                to_end = self.ends[stop] + penalties[stop];
                tree.last = Some(stop);
            }
        }
        let Some(root) = tree.outside.pop() else {
            tree.length = Steps::ZERO;
            return;
        };
        let count = self.stops.len();
        let penalties = &penalties[..];
        let lengths_from = |from: StopId| {
            let legs = &self.legs[from.index() * count..][..count];
            let penalty = penalties[from];
            move |to: StopId| (legs[to.index()] + penalty + penalties[to]).0
        };
        spanning_tree::grow(
            root.vertex,
            &mut tree.outside,
            &mut tree.edges,
            lengths_from,
            self.budget(),
        );
        tree.length = taken_off + to_end + tree.edges.iter().map(|edge| Steps(edge.length)).sum();
    }

    /// The bound for a set with this tree, and the walker on this node.
    #[inline]
    pub(super) fn bound(&self, tree: &Tree, node: NodeId) -> Steps {
        let mut to_tree = Steps::NEVER;
        let mut longest_chain = Steps::ZERO;
        for &stop in &tree.firsts {
            let time = self.stops[stop].times[node];
            to_tree = to_tree.min(time + self.penalties[stop]);
            longest_chain = longest_chain.max(time + self.tails[stop]);
        }
        let bound = if tree.firsts.is_empty() {
            self.to_end[node]
        } else {
            longest_chain.max(tree.length + to_tree)
        };
        if is_far(bound) { Steps::NEVER } else { bound }
    }
}
