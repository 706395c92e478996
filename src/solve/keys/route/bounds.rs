//! Joins the lower bounds on the time that a state still has to go.

use index_vec::{IndexVec, index_vec};

use super::forest::Forest;
use super::landmarks::{Landmark, Landmarks};
use super::penalties::Tuner;
use super::puzzle::{KeyPuzzle, Walker};
use super::tour::{Tour, Tree};
use crate::algo::sets::{self, Bit, Set};
use crate::algo::union_find::UnionFind;
use crate::base::Limited;
use crate::map::Steps;
use crate::solve::keys::graph::NodeId;

/// Walkers who share no landmark do their work apart and their times add up, so their bounds do too.
pub(super) struct Bounds<'a> {
    loners: Vec<Loner<'a>>,
    crews: Vec<Forest<'a>>,
    /// The penalty of each item that is a landmark of a lone walker.
    pub penalties: IndexVec<Bit, Option<Steps>>,
}

/// A walker who shares no landmark.
struct Loner<'a> {
    tour: Tour<'a>,
    tuner: Tuner,
    is_sharp: bool,
    /// That of the set last prepared.
    tree: Tree,
}

impl<'a> Bounds<'a> {
    pub(super) fn new(puzzle: &KeyPuzzle<'_>, landmarks: &'a Landmarks) -> Limited<Self> {
        let can_reach =
            |walker: Walker, landmark: &Landmark| landmark.times[walker.start()].is_finite();
        let mut sharing = UnionFind::new(puzzle.graph.walkers, puzzle.budget)?;
        for landmark in &landmarks.all {
            let visitors: Vec<Walker> = puzzle
                .walkers()
                .filter(|&walker| can_reach(walker, landmark))
                .collect();
            for pair in visitors.windows(2) {
                sharing.join(pair[0].index(), pair[1].index());
            }
        }
        let mut loners = Vec::new();
        let mut crews = Vec::new();
        for leader in puzzle.walkers() {
            let walkers: Vec<Walker> = puzzle
                .walkers()
                .filter(|walker| sharing.find(walker.index()) == leader.index())
                .collect();
            if walkers.is_empty() {
                continue;
            }
            let is_theirs =
                |landmark: &&Landmark| walkers.iter().any(|&walker| can_reach(walker, landmark));
            let stops: Vec<&Landmark> = landmarks.all.iter().filter(is_theirs).collect();
            if let [walker] = walkers[..] {
                let tour = Tour::new(walker, stops, landmarks, puzzle)?;
                loners.push(Loner {
                    tuner: Tuner::new(&tour),
                    is_sharp: false,
                    tour,
                    tree: Tree::default(),
                });
            } else {
                crews.push(Forest::new(walkers, stops, puzzle)?);
            }
        }
        Ok(Self {
            loners,
            crews,
            penalties: index_vec![None; puzzle.locks.items.len()],
        })
    }

    pub(super) fn tune(&mut self, puzzle: &KeyPuzzle<'_>, rounds: usize) -> Limited<()> {
        let graph = puzzle.graph;
        let work_a_leg = 4 * graph.nodes.len() + graph.edges.items().count();
        let has_doors = graph.nodes.iter().any(|node| node.door.is_some());
        for Loner {
            tour,
            tuner,
            is_sharp,
            ..
        } in &mut self.loners
        {
            // Sharpening takes a search for each leg, so it waits until the beams have cost as much.
            let is_due = puzzle.budget.spent() >= (tour.stops.len().pow(2) * work_a_leg) as u64;
            if has_doors && puzzle.is_alone() && is_due && !*is_sharp {
                *is_sharp = true;
                tour.sharpen(puzzle)?;
                *tuner = Tuner::new(tour);
            }
            tuner.tune(tour, &puzzle.first_set, rounds)?;
            if puzzle.is_alone() {
                for (stop, &penalty) in tour.stops.iter().zip(&tour.penalties) {
                    self.penalties[stop.item] = Some(penalty);
                }
            }
        }
        for crew in &mut self.crews {
            crew.tune(puzzle, rounds)?;
        }
        Ok(())
    }

    /// Does the work that all the states of a set share, and returns the length of the loners' trees.
    pub(super) fn prepare(&mut self, set: &Set) -> Steps {
        let mut total = Steps::ZERO;
        for Loner { tour, tree, .. } in &mut self.loners {
            tour.span(&tour.penalties, set, tree);
            total += tree.length;
        }
        for crew in &mut self.crews {
            crew.prepare(set);
        }
        total
    }

    /// The least penalty of a lone walker's landmarks that are not in the set.
    pub(super) fn least_penalty(&self, set: &Set) -> Option<Steps> {
        let left = self
            .penalties
            .iter_enumerated()
            .filter(|&(item, _)| !sets::has(set, item));
        left.filter_map(|(_, &penalty)| penalty).reduce(Steps::min)
    }

    /// The bound with the set last prepared. `node_of` says where each walker stands, unless it has had its turn.
    #[inline]
    pub(super) fn time_left(&mut self, node_of: impl Fn(Walker) -> Option<NodeId>) -> Steps {
        let mut total = Steps::ZERO;
        for Loner { tour, tree, .. } in &self.loners {
            match node_of(tour.walker) {
                Some(node) => total += tour.bound(tree, node),
                None if tree.firsts.is_empty() => {}
                None => return Steps::NEVER,
            }
        }
        for crew in &mut self.crews {
            total += crew.bound(&node_of);
        }
        total
    }
}
