//! Landmarks: the items that the goal cannot do without, their forced order, and how far each is at least.

use super::puzzle::Puzzle;
use crate::budget::{Held, Limited};
use crate::walk::queue::TimeQueue;
use crate::walk::relaxed::Reach;
use crate::walk::sets;

pub(super) struct Landmark {
    pub item: u32,
    /// The nodes that pick it up.
    pub nodes: Vec<u32>,
    /// The items that can be picked up before it. Any other has to come later.
    pub earlier: Vec<u64>,
    /// From each node, the least time to it, through nodes that can be reached without it.
    pub times: Vec<f64>,
}

pub(super) struct Landmarks<'a> {
    pub all: Vec<Landmark>,
    /// From each node, the least time to be out with every door open; 0 if the goal needs no exit.
    pub to_end: Vec<f64>,
    _memory: Held<'a>,
}

impl<'a> Landmarks<'a> {
    pub(super) fn find(puzzle: &Puzzle<'a>) -> Limited<Self> {
        let graph = puzzle.graph;
        let mut memory = puzzle.budget.hold(0)?;
        let mut queue = TimeQueue::default();
        let mut all = Vec::new();
        for item in
            (0..puzzle.locks.items.len() as u32).filter(|&item| !sets::has(&puzzle.first_set, item))
        {
            let reach = Reach::of(graph, puzzle.locks, &puzzle.first_set, Some(item));
            puzzle.budget.spend(4 * graph.nodes.len())?;
            if reach.wins(puzzle.locks, puzzle.goal) {
                continue;
            }
            memory.grow(8 * graph.nodes.len() + 16 * puzzle.locks.items.len())?;
            let nodes: Vec<u32> = (0..)
                .zip(&graph.nodes)
                .filter(|(_, node)| node.items.contains(&item))
                .map(|(index, _)| index)
                .collect();
            let mut times = vec![f64::INFINITY; graph.nodes.len()];
            nodes.iter().for_each(|&node| times[node as usize] = 0.0);
            puzzle
                .budget
                .spend(puzzle.spread_back(&mut times, &mut queue, |node| reach.nodes[node]))?;
            all.push(Landmark {
                item,
                nodes,
                earlier: reach.items,
                times,
            });
        }
        // An item that must precede another has fewer that can come before it, so this order respects that.
        all.sort_by_key(|landmark| sets::members(&landmark.earlier).count());

        let mut to_end = vec![0.0; graph.nodes.len()];
        if puzzle.goal.wants_exit() {
            to_end = graph
                .finishes
                .iter()
                .map(|finish| finish.map_or(f64::INFINITY, |finish| finish.time))
                .collect();
            puzzle.spread_back(&mut to_end, &mut queue, |_| true);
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

    /// The least of `times` over the nodes that pick it up.
    pub(super) fn least(&self, times: &[f64]) -> f64 {
        self.nodes
            .iter()
            .map(|&node| times[node as usize])
            .fold(f64::INFINITY, f64::min)
    }
}
