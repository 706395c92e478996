//! Looks for an augmenting path: a way to get more of one group out, moving as few others as it can.

use std::ops::Range;

use index_vec::IndexVec;

use super::arrival_index::ArrivalIndexId;
use super::{Change, Flow};
use crate::algo::queue::Heap;
use crate::base::{Limited, Table, index_type};
use crate::map::Tick;
use crate::solve::flow::model::crowd::{Arrival, Column, GroupId};
use crate::solve::flow::model::network::{LinkId, NodeId};

index_type!(LabelId);

/// A way to be at a node at a tick.
struct Label {
    at: Arrival,
    /// The ticks of the node that this label was first to reach. Those of two labels never overlap, so a
    /// path uses nothing twice.
    ticks: Range<Tick>,
    by: Via,
}

#[derive(Clone, Copy)]
enum Via {
    /// The group's own leg.
    Leg(Column),
    Link {
        parent: LabelId,
        link: LinkId,
    },
    /// In place of people who came by this link, and who now go on from its start some other way.
    Undoing {
        parent: LabelId,
        link: LinkId,
    },
    /// In place of people in this index, who go by this other column.
    Resending {
        parent: LabelId,
        index: ArrivalIndexId,
        column: Column,
    },
}

/// Fewest others moved first, then soonest out.
#[derive(Clone, Copy)]
struct Task {
    others_moved: u32,
    out_at_best: Tick,
    /// A label has two turns: to go on, and later to look for people whose place it can take.
    moves_others: bool,
    label: LabelId,
}

impl Task {
    /// Its fields in one number, which a heap compares with no branch.
    #[inline]
    fn packed(self) -> u128 {
        let rank = u64::from(self.others_moved) << 32 | u64::from(self.out_at_best.0);
        let turn = u64::from(self.moves_others) << 32 | u64::from(self.label.raw());
        u128::from(rank) << 64 | u128::from(turn)
    }

    #[inline]
    fn unpack(packed: u128) -> Self {
        Self {
            others_moved: (packed >> 96) as u32,
            out_at_best: Tick((packed >> 64) as u32),
            moves_others: packed >> 32 & 1 == 1,
            label: LabelId::from_raw(packed as u32),
        }
    }
}

pub(super) struct PathSearch {
    /// For each node, the earliest tick reached, or from which it is dead.
    reached: IndexVec<NodeId, Tick>,
    touched: Vec<NodeId>,
    labels: Table<LabelId, Label>,
    queue: Heap<u128>,
    /// A buffer for the answers of arrival_indexes.
    soonest: Vec<Tick>,
}

impl PathSearch {
    pub(super) fn new(flow: &Flow<'_>) -> Self {
        Self {
            reached: flow.dead_from.clone(),
            touched: Vec::new(),
            labels: Table::new(flow.budget),
            queue: Heap::new(flow.budget),
            soonest: Vec::new(),
        }
    }

    /// Writes an augmenting path, and returns the most people that its resent groups allow. If there is none,
    /// no later path can pass where this search has been, and the flow marks all that dead.
    pub(super) fn find(
        &mut self,
        flow: &mut Flow<'_>,
        group: GroupId,
        path: &mut Vec<Change>,
    ) -> Limited<Option<u32>> {
        self.labels.clear();
        self.queue.clear();
        for (column, at) in flow.crowd.legs_of(group).enumerate() {
            self.offer(flow, 0, at, Via::Leg(Column::new(column)));
        }
        let Some(last) = self.run(flow)? else {
            for node in self.touched.drain(..) {
                flow.dead_from[node] = self.reached[node];
            }
            return Ok(None);
        };
        for node in self.touched.drain(..) {
            self.reached[node] = flow.dead_from[node];
        }
        Ok(Some(self.write_path(flow, group, last, path)))
    }

    /// Returns the label that reaches the outside.
    fn run(&mut self, flow: &mut Flow<'_>) -> Limited<Option<LabelId>> {
        while let Some(task) = self.queue.pop()?.map(Task::unpack) {
            let Arrival { node, tick } = self.labels[task.label].at;
            if task.moves_others {
                self.move_others(flow, task);
            } else if node == flow.network.outside() {
                return Ok(Some(task.label));
            } else if tick < self.reached[node] {
                // Coming later than people who are waiting is as good as coming when they did: swap with one.
                let first = flow.waiting[node].start_of_queue(tick);
                self.labels[task.label].ticks = first..self.reached[node];
                self.reached[node] = first;
                self.touched.push(node);
                self.go_on(flow, task);
            }
        }
        Ok(None)
    }

    // Most offers end at the first test, so a call would cost more than they do.
    #[inline(always)]
    fn offer(&mut self, flow: &Flow<'_>, others_moved: u32, at: Arrival, by: Via) {
        if at.tick >= self.reached[at.node] {
            return;
        }
        let label = self.labels.push(Label {
            at,
            ticks: Tick::ZERO..Tick::ZERO,
            by,
        });
        let out_at_best = at.tick + flow.network.nodes[at.node].to_go;
        self.queue.push(
            Task {
                others_moved,
                out_at_best,
                moves_others: false,
                label,
            }
            .packed(),
        );
    }

    fn go_on(&mut self, flow: &Flow<'_>, task: Task) {
        let parent = task.label;
        let ticks = self.labels[parent].ticks.clone();
        let node = self.labels[parent].at.node;
        for &link in flow.network.outgoing.of(node) {
            if let Some(tick) = flow.timelines[link].next_free(ticks.start)
                && tick < ticks.end
            {
                self.offer(
                    flow,
                    task.others_moved,
                    flow.end_of(link, tick),
                    Via::Link { parent, link },
                );
            }
        }
        self.queue.push(
            Task {
                others_moved: task.others_moved + 1,
                out_at_best: ticks.start + flow.network.nodes[node].to_go,
                moves_others: true,
                label: parent,
            }
            .packed(),
        );
    }

    fn move_others(&mut self, flow: &mut Flow<'_>, task: Task) {
        let parent = task.label;
        let node = self.labels[parent].at.node;
        let ticks = self.labels[parent].ticks.clone();
        for &link in flow.network.incoming.of(node) {
            let from = flow.network.links[link].from;
            let delay = flow.network.links[link].delay;
            if let Some(tick) = flow.timelines[link].next_used(ticks.start.saturating_sub(delay))
                && tick + delay < ticks.end
            {
                self.offer(
                    flow,
                    task.others_moved,
                    Arrival { node: from, tick },
                    Via::Undoing { parent, link },
                );
            }
        }
        for &index in flow.indexes_at.of(node) {
            flow.arrival_indexes[index].soonest_elsewhere(
                flow.crowd,
                &ticks,
                &mut self.soonest,
                flow.budget,
            );
            let zone = &flow.crowd.zones[flow.arrival_indexes[index].zone];
            for (column, &node) in zone.nodes.iter_enumerated() {
                let at = Arrival {
                    node,
                    tick: self.soonest[column.index()],
                };
                self.offer(
                    flow,
                    task.others_moved,
                    at,
                    Via::Resending {
                        parent,
                        index,
                        column,
                    },
                );
            }
        }
    }

    /// Follows the labels back from the last. Returns the most people that the resent groups allow.
    fn write_path(
        &self,
        flow: &mut Flow<'_>,
        group: GroupId,
        last: LabelId,
        path: &mut Vec<Change>,
    ) -> u32 {
        path.clear();
        let mut label = &self.labels[last];
        let mut most = u32::MAX;
        loop {
            let arrives = label.at.tick;
            // The label before, and the tick at which the path leaves its node.
            let (parent, leaves) = match label.by {
                Via::Leg(column) => {
                    path.push(Change::Leg {
                        group,
                        column,
                        more: true,
                    });
                    return most;
                }
                Via::Link { parent, link } => {
                    let tick = arrives - flow.network.links[link].delay;
                    path.push(Change::Link {
                        link,
                        tick,
                        more: true,
                    });
                    (parent, tick)
                }
                Via::Undoing { parent, link } => {
                    path.push(Change::Link {
                        link,
                        tick: arrives,
                        more: false,
                    });
                    (parent, flow.end_of(link, arrives).tick)
                }
                Via::Resending {
                    parent,
                    index,
                    column,
                } => {
                    let index = &mut flow.arrival_indexes[index];
                    let resent =
                        index.find(flow.crowd, &self.labels[parent].ticks, column, arrives);
                    let resent = resent.expect("the index gave this arrival");
                    most = most.min(resent.people);
                    path.push(Change::Leg {
                        group: resent.group,
                        column: index.column,
                        more: false,
                    });
                    path.push(Change::Leg {
                        group: resent.group,
                        column,
                        more: true,
                    });
                    (parent, flow.crowd.arrival(resent.group, index.column).tick)
                }
            };
            label = &self.labels[parent];
            path.push(Change::Wait {
                node: label.at.node,
                from: label.at.tick,
                to: leaves,
            });
        }
    }
}
