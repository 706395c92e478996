//! What a walker can do next: the items, payments and exits within reach of the keys in hand.

use super::puzzle::Puzzle;
use crate::walk::locks::Passage;
use crate::walk::queue::TimeQueue;
use crate::walk::sets;

/// A node at which the set changes, or from which the walker gets out.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub node: u32,
    pub time: f64,
    /// The index of the source that is fastest to it.
    pub source: u32,
}

#[derive(Clone, Copy)]
struct Label {
    time: f64,
    source: u32,
    previous: u32,
    /// A walk that picks up a new item on the way is as fast.
    is_detour: bool,
}

const UNREACHED: Label = Label {
    time: f64::INFINITY,
    source: 0,
    previous: u32::MAX,
    is_detour: false,
};

/// A search over the graph with one set, from several sources at once.
pub(super) struct Horizon<'a> {
    puzzle: &'a Puzzle<'a>,
    labels: Vec<Label>,
    touched: Vec<u32>,
    queue: TimeQueue,
    stock: Vec<i64>,
    pub events: Vec<Arrival>,
    pub exit: Option<Arrival>,
    /// For a team: the doors that it may be too late to pass once another walker has spent a key.
    pub rests: Vec<Arrival>,
}

impl<'a> Horizon<'a> {
    pub(super) fn new(puzzle: &'a Puzzle<'a>) -> Self {
        let labels = vec![UNREACHED; puzzle.graph.nodes.len()];
        Self {
            puzzle,
            labels,
            touched: Vec::new(),
            queue: TimeQueue::default(),
            stock: Vec::new(),
            events: Vec::new(),
            exit: None,
            rests: Vec::new(),
        }
    }

    pub(super) fn take_stock(&mut self, set: &[u64]) {
        self.puzzle.locks.stock(set, &mut self.stock);
    }

    /// Searches from `(node, time)` sources as far as `limit`, with the set last given to `take_stock`, and
    /// returns the work done.
    ///
    /// With `skips_detours`, an event is left out if it is reached as fast by way of a new item: the walk that
    /// takes the item first is at the same place no later, with more keys.
    pub(super) fn scan(
        &mut self,
        set: &[u64],
        sources: impl Iterator<Item = (u32, f64)>,
        limit: f64,
        skips_detours: bool,
    ) -> usize {
        let Puzzle { graph, locks, .. } = self.puzzle;
        self.touched
            .drain(..)
            .for_each(|node| self.labels[node as usize] = UNREACHED);
        self.queue.clear();
        self.events.clear();
        self.rests.clear();
        self.exit = None;
        for (source, (node, time)) in (0..).zip(sources) {
            self.labels[node as usize] = Label {
                time,
                source,
                ..UNREACHED
            };
            self.touched.push(node);
            self.queue.push(time, node);
        }
        // Once only detours are left in the queue, nothing more can be found.
        let mut direct = self.touched.len();
        let may_leave = self.puzzle.goal.wants_exit() && sets::is_subset(&locks.wanted, set);
        let mut work = 16;
        while let Some((time, index)) = self.queue.pop().filter(|_| direct > 0) {
            let Label {
                time: least,
                source,
                previous,
                mut is_detour,
            } = self.labels[index as usize];
            if time > least {
                continue;
            }
            direct -= usize::from(!is_detour);
            // A settled label is final, even if a free step should tie with it.
            self.labels[index as usize].is_detour = true;
            let (node, arrival) = (
                &graph.nodes[index as usize],
                Arrival {
                    node: index,
                    time,
                    source,
                },
            );
            let door = node
                .door
                .filter(|_| previous != u32::MAX)
                .map(|door| &locks.doors[door as usize]);
            let pays = door.is_some_and(|door| door.paid.is_some_and(|bit| !sets::has(set, bit)));
            if pays || node.items.iter().any(|&item| !sets::has(set, item)) {
                self.events.extend((!is_detour).then_some(arrival));
                if pays || !skips_detours {
                    continue;
                }
                is_detour = true;
            } else if !is_detour {
                let out = graph.finishes[index as usize]
                    .filter(|_| may_leave)
                    .map(|finish| time + finish.time);
                if let Some(time) = out.filter(|&out| self.exit.is_none_or(|best| out < best.time))
                {
                    self.exit = Some(Arrival { time, ..arrival });
                }
                self.rests.extend(
                    (self.puzzle.walkers > 1 && door.is_some_and(|door| door.fragile))
                        .then_some(arrival),
                );
            }
            work += 8 + graph.edges[index as usize].len();
            for edge in &graph.edges[index as usize] {
                let (time, label) = (time + edge.time, &mut self.labels[edge.to as usize]);
                if time > label.time
                    || time > limit
                    || (time == label.time && (label.is_detour || !is_detour))
                {
                    continue;
                }
                if graph.nodes[edge.to as usize].door.is_some_and(|door| {
                    locks.doors[door as usize].passage(set, &self.stock) == Passage::Shut
                }) {
                    continue;
                }
                match label.time.is_finite() {
                    true => direct -= usize::from(!label.is_detour),
                    false => self.touched.push(edge.to),
                }
                direct += usize::from(!is_detour);
                if time < label.time {
                    self.queue.push(time, edge.to);
                }
                *label = Label {
                    time,
                    source,
                    previous: index,
                    is_detour,
                };
            }
        }
        work
    }

    /// The nodes from the source of the last scan to one that it reached, both included.
    pub(super) fn nodes_to(&self, node: u32) -> Vec<u32> {
        let back = std::iter::successors(Some(node), |&node| {
            Some(self.labels[node as usize].previous).filter(|&node| node != u32::MAX)
        });
        let mut nodes: Vec<u32> = back.collect();
        nodes.reverse();
        nodes
    }
}
