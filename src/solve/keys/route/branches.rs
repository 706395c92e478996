//! Branches: the parts of the graph that hang on the rest by one node, their *joint*.
//!
//! Every visit to a branch begins and ends at its joint, so visits can be moved about within a route at no cost.
//! Keys that come sooner never close a way. So once nothing outside a branch can help within it, a walker at the
//! joint may as well finish it there and then, and the search tries nothing else.
//!
//! Spent keys would break that, so a map that has them gets no branches.

use std::ops::Range;

use index_vec::{IndexVec, index_vec};

use super::landmarks::Landmarks;
use super::puzzle::KeyPuzzle;
use crate::algo::sets::{self, Bit, Set};
use crate::base::Limited;
use crate::map::{KeyId, Steps, Stock};
use crate::solve::keys::graph::NodeId;
use crate::solve::keys::graph::locks::Passage;

/// The graph's nodes in the order of a depth-first search that ignores which way edges go. A branch is a run of them.
#[derive(Default)]
pub(super) struct Shape {
    order: Vec<NodeId>,
    positions: IndexVec<NodeId, usize>,
    branches: Vec<(NodeId, Range<usize>)>,
}

/// A branch that holds a landmark.
#[derive(Clone)]
struct Branch {
    nodes: Range<usize>,
    /// The landmarks that lie nowhere else.
    holds: Vec<u64>,
    /// The items that a walker must have before the branch is forced on it.
    waits_for: Vec<u64>,
}

pub(super) struct Branches<'a> {
    shape: &'a Shape,
    at_joints: IndexVec<NodeId, Vec<Branch>>,
}

/// The position of a node that the search has not met.
const UNMET: usize = usize::MAX;

impl Shape {
    /// Hopcroft and Tarjan's search for cut vertices. All the starts count as its root.
    pub(super) fn of(puzzle: &KeyPuzzle<'_>) -> Limited<Self> {
        let graph = puzzle.graph;
        let mut shape = Self {
            positions: graph.table(UNMET),
            ..Self::default()
        };
        if puzzle.locks.spends() {
            return Ok(shape);
        }
        let neighbours = |node: NodeId| {
            graph
                .edges
                .of(node)
                .iter()
                .chain(puzzle.reversed.of(node))
                .map(|edge| edge.to)
        };
        // For each node, the earliest position that an edge from it or from below it leads to.
        let mut lowest = graph.table(0);
        for start in graph.starts() {
            shape.positions[start] = 0;
            shape.order.push(start);
        }
        let mut path: Vec<_> = graph
            .starts()
            .map(|start| (start, neighbours(start)))
            .collect();
        while let Some((node, rest)) = path.last_mut() {
            let node = *node;
            match rest.next() {
                Some(next) if shape.positions[next] == UNMET => {
                    shape.positions[next] = shape.order.len();
                    lowest[next] = shape.order.len();
                    shape.order.push(next);
                    path.push((next, neighbours(next)));
                    puzzle.budget.step()?;
                }
                Some(next) => lowest[node] = lowest[node].min(shape.positions[next]),
                None => {
                    path.pop();
                    let Some(&(parent, _)) = path.last() else {
                        break;
                    };
                    lowest[parent] = lowest[parent].min(lowest[node]);
                    if shape.positions[parent] > 0 && lowest[node] >= shape.positions[parent] {
                        shape
                            .branches
                            .push((parent, shape.positions[node]..shape.order.len()));
                    }
                }
            }
        }
        Ok(shape)
    }

    /// For each item, the positions of the first and last nodes that pick it up.
    fn spans_of_items(&self, puzzle: &KeyPuzzle<'_>) -> IndexVec<Bit, [usize; 2]> {
        let mut spans = index_vec![[UNMET, 0]; puzzle.locks.items.len()];
        for (position, &node) in self.order.iter().enumerate() {
            for &item in &puzzle.graph.nodes[node].items {
                spans[item] = [spans[item][0].min(position), position];
            }
        }
        spans
    }

    /// For each key, the positions of the doors that it helps to open.
    fn doors_of_keys(&self, puzzle: &KeyPuzzle<'_>) -> IndexVec<KeyId, Vec<usize>> {
        let mut doors = index_vec![Vec::new(); puzzle.locks.held.len()];
        for (position, &node) in self.order.iter().enumerate() {
            if let Some(door) = puzzle.graph.nodes[node].door {
                for (key, _) in puzzle.locks.doors[door].condition.wants() {
                    doors[key].push(position);
                }
            }
        }
        doors
    }

    /// The items that every route picks up in passing: each lies on the joint of a branch that holds a wanted item
    /// and all of its own doors. To have them from the start changes nothing, and the search has fewer.
    pub(super) fn items_on_the_way(&self, puzzle: &KeyPuzzle<'_>) -> Limited<Vec<Bit>> {
        let KeyPuzzle { graph, locks, .. } = puzzle;
        let spans = self.spans_of_items(puzzle);
        let doors = self.doors_of_keys(puzzle);
        let mut items = Vec::new();
        for (joint, nodes) in &self.branches {
            for &item in &graph.nodes[*joint].items {
                puzzle.budget.spend(locks.items.len())?;
                let holds = |other: Bit| {
                    !sets::has(&puzzle.first_set, other) && is_within(spans[other], nodes)
                };
                let mut own_doors = locks.items[item].iter().flat_map(|&key| &doors[key]);
                if own_doors.all(|door| nodes.contains(door))
                    && sets::members(&locks.wanted).any(holds)
                {
                    items.push(item);
                }
            }
        }
        Ok(items)
    }
}

fn is_within(span: [usize; 2], nodes: &Range<usize>) -> bool {
    span.iter().all(|position| nodes.contains(position))
}

impl<'a> Branches<'a> {
    /// In a team another walker might take the branch, so none is forced.
    pub(super) fn new(
        shape: &'a Shape,
        puzzle: &KeyPuzzle<'_>,
        landmarks: &Landmarks,
    ) -> Limited<Self> {
        let KeyPuzzle { graph, locks, .. } = puzzle;
        let mut branches = Self {
            shape,
            at_joints: graph.table(Vec::new()),
        };
        if !puzzle.is_alone() || shape.branches.is_empty() {
            return Ok(branches);
        }
        let spans = shape.spans_of_items(puzzle);
        let doors = shape.doors_of_keys(puzzle);
        for (joint, nodes) in &shape.branches {
            let mut branch = Branch {
                nodes: nodes.clone(),
                holds: vec![0; locks.words()],
                waits_for: vec![0; locks.words()],
            };
            puzzle.budget.spend(locks.items.len() + nodes.len())?;
            for landmark in landmarks
                .all
                .iter()
                .filter(|landmark| is_within(spans[landmark.item], nodes))
            {
                sets::add(&mut branch.holds, landmark.item);
            }
            let has_exit = || {
                shape.order[nodes.clone()]
                    .iter()
                    .any(|&node| graph.finishes[node].is_some())
            };
            if sets::is_empty(&branch.holds) || (puzzle.goal.wants_exit() && has_exit()) {
                continue;
            }
            for (item, gives) in locks.items.iter_enumerated() {
                let helps = || {
                    gives
                        .iter()
                        .flat_map(|&key| &doors[key])
                        .any(|door| nodes.contains(door))
                };
                if spans[item][0] != UNMET && !is_within(spans[item], nodes) && helps() {
                    sets::add(&mut branch.waits_for, item);
                }
            }
            if !puzzle.goal.wants_exit() {
                branch.wait_for_near_items(*joint, shape, puzzle)?;
            }
            branches.at_joints[*joint].push(branch);
        }
        Ok(branches)
    }

    /// A test for the nodes that a walker with this set may go on to from a node, if a branch is forced there.
    #[inline]
    pub(super) fn forced(&self, joint: NodeId, set: &Set) -> Option<impl Fn(NodeId) -> bool> {
        let is_due = |branch: &&Branch| {
            sets::is_subset(&branch.waits_for, set) && !sets::is_subset(&branch.holds, set)
        };
        let nodes = self.at_joints[joint].iter().find(is_due)?.nodes.clone();
        Some(move |node: NodeId| nodes.contains(&self.shape.positions[node]))
    }
}

impl Branch {
    /// A route with no exit may end within the branch, and so save the walk back to the joint. To finish the branch
    /// now costs that walk, but saves the one to the joint from the last item outside. That is no loss once every
    /// item outside that is nearer to the joint than the branch is deep has been taken.
    fn wait_for_near_items(
        &mut self,
        joint: NodeId,
        shape: &Shape,
        puzzle: &KeyPuzzle<'_>,
    ) -> Limited<()> {
        let KeyPuzzle { graph, locks, .. } = puzzle;
        let nodes = self.nodes.clone();
        let is_inside = |node: NodeId| nodes.contains(&shape.positions[node]);
        let mut stock = Stock::new();
        let mut last_set = puzzle.first_set.clone();
        for item in sets::members(&locks.wanted) {
            sets::add(&mut last_set, item);
        }
        locks.take_stock(&last_set, &mut stock);
        let is_open_at_last = |node| graph.passage(node, locks, &last_set, &stock) != Passage::Shut;

        let at_joint = [(joint, Steps::ZERO)];
        let to_joint =
            puzzle.times_to(at_joint, |node| is_inside(node) && is_open_at_last(node))?;
        let mut depth = Steps::ZERO;
        for &node in &shape.order[self.nodes.clone()] {
            if graph.nodes[node]
                .items
                .iter()
                .any(|&item| sets::has(&locks.wanted, item))
            {
                depth = depth.max(to_joint[node]);
            }
        }

        let to_joint = puzzle.times_within(at_joint, depth, |node| !is_inside(node))?;
        for (node, &time) in to_joint.iter_enumerated() {
            // With no way back, every item counts as near.
            if !is_inside(node) && (time < depth || !depth.is_finite()) {
                for &item in &graph.nodes[node].items {
                    sets::add(&mut self.waits_for, item);
                }
            }
        }
        Ok(())
    }
}
