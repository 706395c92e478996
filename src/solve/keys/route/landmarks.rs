//! Landmarks: the items that the goal cannot do without, their forced order, and how far each is at least.

use index_vec::IndexVec;

use super::puzzle::Puzzle;
use crate::algo::sets::{self, Bit};
use crate::base::{Held, Limited};
use crate::map::{Steps, Stock};
use crate::solve::keys::graph::NodeId;
use crate::solve::keys::graph::relaxed::Reach;

pub(super) struct Landmark {
    pub item: Bit,
    /// The nodes that pick it up.
    pub nodes: Vec<NodeId>,
    /// The items that can be picked up before it. Any other has to come later.
    earlier: Vec<u64>,
    /// The landmarks that have to come later.
    followers: Vec<u64>,
    /// From each node, the least time to it, through nodes that can be reached without it.
    pub times: IndexVec<NodeId, Steps>,
}

pub(super) struct Landmarks {
    /// Each after all those that must precede it.
    pub all: Vec<Landmark>,
    /// From each node, the least time to be out with every door open; 0 if the goal needs no exit.
    pub to_end: IndexVec<NodeId, Steps>,
    _memory: Held,
}

impl Landmarks {
    pub(super) fn find(puzzle: &Puzzle<'_>) -> Limited<Self> {
        let Puzzle {
            graph,
            locks,
            first_set,
            budget,
            ..
        } = puzzle;
        let mut memory = budget.hold_nothing();
        let mut all = Vec::new();
        for item in locks
            .items
            .indices()
            .filter(|&item| !sets::has(first_set, item))
        {
            let reach = Reach::of(graph, locks, first_set, Some(item), budget)?;
            if reach.wins(locks, puzzle.goal) {
                continue;
            }
            // Its times, and its row in the tables of a tour.
            memory.grow(size_of::<Steps>() * (graph.nodes.len() + 2 * locks.items.len()))?;
            let nodes: Vec<NodeId> = graph
                .nodes
                .indices()
                .filter(|&node| graph.nodes[node].items.contains(&item))
                .collect();
            let mut times = graph.table(Steps::NEVER);
            for &node in &nodes {
                times[node] = Steps::ZERO;
            }
            puzzle.spread_back(&mut times, |node| reach.nodes[node])?;
            all.push(Landmark {
                item,
                nodes,
                earlier: reach.items,
                followers: vec![0; locks.words()],
                times,
            });
        }
        // An item that must precede another has fewer that can come before it, so this order respects that.
        all.sort_by_cached_key(|landmark| sets::members(&landmark.earlier).count());

        for first in 0..all.len() {
            for second in first + 1..all.len() {
                if all[first].precedes(&all[second]) {
                    let item = all[second].item;
                    sets::add(&mut all[first].followers, item);
                }
            }
        }

        let mut to_end = graph.table(Steps::ZERO);
        if puzzle.goal.wants_exit() {
            for (time, finish) in to_end.iter_mut().zip(&graph.finishes) {
                *time = finish.map_or(Steps::NEVER, |finish| finish.time);
            }
            puzzle.spread_back(&mut to_end, |_| true)?;
        }
        Ok(Self {
            all,
            to_end,
            _memory: memory,
        })
    }
}

impl Landmark {
    pub(super) fn precedes(&self, other: &Self) -> bool {
        self.item != other.item && !sets::has(&self.earlier, other.item)
    }

    /// A lower bound on the time to another landmark that is the very next. The keys that need either of the two
    /// cannot have been taken yet, so their doors are shut.
    pub(super) fn time_straight_to(&self, next: &Self, puzzle: &Puzzle<'_>) -> Limited<Steps> {
        let Puzzle { graph, locks, .. } = puzzle;
        let mut most = next.earlier.clone();
        for (word, followers) in most.iter_mut().zip(&self.followers) {
            *word &= !followers;
        }
        let mut stock = Stock::new();
        locks.take_stock(&most, &mut stock);
        let mut times = graph.table(Steps::NEVER);
        for &node in &next.nodes {
            times[node] = Steps::ZERO;
        }
        let is_open = |node: NodeId| {
            graph.nodes[node]
                .door
                .is_none_or(|door| locks.doors[door].condition.lacking(&stock).is_none())
        };
        puzzle.spread_back(&mut times, is_open)?;
        Ok(self.least(&times))
    }

    /// The least of `times` over the nodes that pick it up.
    pub(super) fn least(&self, times: &IndexVec<NodeId, Steps>) -> Steps {
        self.nodes
            .iter()
            .map(|&node| times[node])
            .fold(Steps::NEVER, Steps::min)
    }
}
