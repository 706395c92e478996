//! What a walker can do next: the items, payments and exits within reach of the keys in hand.

use index_vec::IndexVec;

use super::branches::Branches;
use super::puzzle::KeyPuzzle;
use crate::algo::sets::{self, Set};
use crate::base::Limited;
use crate::map::{Steps, Stock, TimeQueue};
use crate::solve::keys::graph::NodeId;
use crate::solve::keys::graph::locks::Passage;

/// Where a scan begins.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub node: NodeId,
    pub time: Steps,
}

/// A node at which the set changes, or from which the walker gets out.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub node: NodeId,
    pub time: Steps,
    /// The index of the source that is fastest to it.
    pub source: usize,
}

/// Whether a scan reports an event that is reached as fast by way of a new item. It need not: the walk that
/// takes the item first is at the same place no later, with more keys.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detours {
    Skip,
    Report,
}

#[derive(Clone, Copy)]
struct Label {
    time: Steps,
    source: u32,
    /// A source is its own.
    previous: NodeId,
    /// A walk that picks up a new item on the way is as fast.
    is_detour: bool,
}

const UNREACHED: Label = Label {
    time: Steps::NEVER,
    source: 0,
    previous: NodeId::from_raw_unchecked(0),
    is_detour: false,
};

/// Dijkstra's search over the graph with one set, from several sources at once.
pub(super) struct Scan<'a> {
    puzzle: &'a KeyPuzzle<'a>,
    /// With these, it takes no way but into a branch that is due.
    pub branches: Option<&'a Branches<'a>>,
    labels: IndexVec<NodeId, Label>,
    touched: Vec<NodeId>,
    queue: TimeQueue<NodeId>,
    /// The nodes in the queue that are no detours. Once there are none, nothing more can be found.
    direct_in_queue: usize,
    stock: Stock,
    pub events: Vec<Arrival>,
    pub exit: Option<Arrival>,
    /// For a team: the doors that it may be too late to pass once another walker has spent a key.
    pub doors_to_wait_in: Vec<Arrival>,
}

impl<'a> Scan<'a> {
    pub(super) fn new(puzzle: &'a KeyPuzzle<'a>) -> Self {
        Self {
            puzzle,
            branches: None,
            labels: puzzle.graph.table(UNREACHED),
            touched: Vec::new(),
            queue: TimeQueue::new(puzzle.budget),
            direct_in_queue: 0,
            stock: Stock::new(),
            events: Vec::new(),
            exit: None,
            doors_to_wait_in: Vec::new(),
        }
    }

    pub(super) fn take_stock(&mut self, set: &Set) {
        self.puzzle.locks.take_stock(set, &mut self.stock);
    }

    /// Searches as far as `limit`, with the set last given to `take_stock`.
    pub(super) fn run(
        &mut self,
        set: &Set,
        sources: impl IntoIterator<Item = Source>,
        limit: Steps,
        detours: Detours,
    ) -> Limited<()> {
        let KeyPuzzle {
            graph, locks, goal, ..
        } = self.puzzle;
        self.begin(sources);
        let may_leave = goal.wants_exit() && sets::is_subset(&locks.wanted, set);
        while self.direct_in_queue > 0
            && let Some((time, id)) = self.queue.pop()?
        {
            let mut label = self.labels[id];
            if time > label.time {
                continue;
            }
            self.direct_in_queue -= usize::from(!label.is_detour);
            // A settled label is final, even if a free step should tie with it.
            self.labels[id].is_detour = true;

            let node = &graph.nodes[id];
            let arrival = Arrival {
                node: id,
                time,
                source: label.source as usize,
            };
            let entered_door = match node.door {
                Some(door) if label.previous != id => Some(&locks.doors[door]),
                _ => None,
            };
            let pays = entered_door
                .and_then(|door| door.payment)
                .is_some_and(|payment| !sets::has(set, payment));
            if pays || node.items.iter().any(|&item| !sets::has(set, item)) {
                if !label.is_detour {
                    self.events.push(arrival);
                }
                if pays || detours == Detours::Report {
                    continue;
                }
                label.is_detour = true;
            } else if !label.is_detour {
                if may_leave {
                    self.offer_exit(arrival);
                }
                if !self.puzzle.is_alone() && entered_door.is_some_and(|door| door.can_shut_again) {
                    self.doors_to_wait_in.push(arrival);
                }
            }
            self.relax_edges(id, label, set, limit);
        }
        Ok(())
    }

    #[inline]
    fn begin(&mut self, sources: impl IntoIterator<Item = Source>) {
        for node in self.touched.drain(..) {
            self.labels[node] = UNREACHED;
        }
        self.queue.clear();
        self.events.clear();
        self.doors_to_wait_in.clear();
        self.exit = None;
        for (index, Source { node, time }) in sources.into_iter().enumerate() {
            self.labels[node] = Label {
                time,
                source: index as u32,
                previous: node,
                is_detour: false,
            };
            self.touched.push(node);
            self.queue.push(time, node);
        }
        self.direct_in_queue = self.touched.len();
    }

    fn offer_exit(&mut self, arrival: Arrival) {
        let Some(finish) = self.puzzle.graph.finishes[arrival.node] else {
            return;
        };
        let time = arrival.time + finish.time;
        if self.exit.is_none_or(|best| time < best.time) {
            self.exit = Some(Arrival { time, ..arrival });
        }
    }

    #[inline]
    fn relax_edges(&mut self, from: NodeId, own: Label, set: &Set, limit: Steps) {
        let KeyPuzzle { graph, locks, .. } = self.puzzle;
        let forced = self
            .branches
            .and_then(|branches| branches.forced(from, set));
        for edge in graph.edges.of(from) {
            let time = own.time + edge.time;
            let known = &mut self.labels[edge.to];
            // A tie matters only if it shows that a direct way is no faster than a detour.
            let is_idle_tie = time == known.time && (known.is_detour || !own.is_detour);
            if time > known.time || time > limit || is_idle_tie {
                continue;
            }
            let is_ruled_out = forced.as_ref().is_some_and(|allows| !allows(edge.to));
            if is_ruled_out || graph.passage(edge.to, locks, set, &self.stock) == Passage::Shut {
                continue;
            }
            if known.time.is_finite() {
                self.direct_in_queue -= usize::from(!known.is_detour);
            } else {
                self.touched.push(edge.to);
            }
            self.direct_in_queue += usize::from(!own.is_detour);
            if time < known.time {
                self.queue.push(time, edge.to);
            }
            *known = Label {
                time,
                previous: from,
                ..own
            };
        }
    }

    /// The nodes from the source of the last scan to one that it reached, both included.
    pub(super) fn nodes_to(&self, mut node: NodeId) -> Vec<NodeId> {
        let mut nodes = vec![node];
        while self.labels[node].previous != node {
            node = self.labels[node].previous;
            nodes.push(node);
        }
        nodes.reverse();
        nodes
    }
}
