//! Looks for a way to get more of one group out, moving as few others as it can.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::{Change, Flow};
use crate::budget::Limited;

/// A way to be at a node at a tick.
#[derive(Clone)]
struct Label {
    node: u32,
    tick: u32,
    /// The ticks of the node that this label was first to reach. Those of two labels never overlap, so a
    /// path uses nothing twice.
    ticks: Range<u32>,
    parent: u32,
    by: Via,
}

#[derive(Clone, Copy)]
enum Via {
    /// The group's own leg.
    Column(u32),
    Arc(u32),
    /// In place of people who came by this arc, and who now go on from its start some other way.
    Undoing(u32),
    /// In place of people on this roster, who go by this other column.
    Resending {
        roster: u32,
        column: u32,
    },
}

/// Fewest others moved first, then soonest out. The flag marks the turn to look for people to move.
type Rank = Reverse<(u32, u32, bool, u32)>;

pub(super) struct Search {
    /// For each node, the earliest tick reached, or from which it is dead.
    reached: Vec<u32>,
    touched: Vec<u32>,
    labels: Vec<Label>,
    queue: BinaryHeap<Rank>,
    soonest: Vec<u32>,
}

impl Search {
    pub(super) fn new(flow: &Flow<'_>) -> Self {
        Self {
            reached: flow.dead_from.clone(),
            touched: Vec::new(),
            labels: Vec::new(),
            queue: BinaryHeap::new(),
            soonest: Vec::new(),
        }
    }

    /// Writes an augmenting path, and returns the most people that its resent groups allow. If there is none,
    /// no later path can pass where this search has been, and the flow marks all that dead.
    pub(super) fn find(
        &mut self,
        flow: &mut Flow<'_>,
        group: u32,
        path: &mut Vec<Change>,
    ) -> Limited<Option<u32>> {
        self.labels.clear();
        self.queue.clear();
        for (column, (&node, &tick)) in (0..).zip(
            flow.crowd
                .zone_of(group)
                .nodes
                .iter()
                .zip(flow.crowd.arrivals_of(group)),
        ) {
            self.offer(flow, 0, node, tick, u32::MAX, Via::Column(column));
        }
        let mut found = None;
        while let Some(Reverse((moved, _, moves_others, index))) = self.queue.pop() {
            let Label { node, tick, .. } = self.labels[index as usize];
            if moves_others {
                flow.budget.spend(64)?;
                self.move_others(flow, moved, index);
            } else if node == flow.network.outside() {
                found = Some(index);
                break;
            } else if tick < self.reached[node as usize] {
                // Coming later than people who are waiting is as good as coming when they did: swap with one.
                let first = flow.waiting[node as usize].start_of_queue(tick);
                self.labels[index as usize].ticks =
                    first..std::mem::replace(&mut self.reached[node as usize], first);
                self.touched.push(node);
                self.go_on(flow, moved, index);
            }
        }
        flow.budget.spend(16 * self.labels.len())?;
        for node in self.touched.drain(..).map(|node| node as usize) {
            if found.is_some() {
                self.reached[node] = flow.dead_from[node]
            } else {
                flow.dead_from[node] = self.reached[node]
            }
        }
        Ok(found.map(|last| self.write_path(flow, group, last, path)))
    }

    fn offer(&mut self, flow: &Flow<'_>, moved: u32, node: u32, tick: u32, parent: u32, by: Via) {
        if tick < self.reached[node as usize] {
            self.queue.push(Reverse((
                moved,
                tick + flow.network.nodes[node as usize].to_go,
                false,
                self.labels.len() as u32,
            )));
            self.labels.push(Label {
                node,
                tick,
                ticks: 0..0,
                parent,
                by,
            });
        }
    }

    fn go_on(&mut self, flow: &Flow<'_>, moved: u32, index: u32) {
        let Label { node, ticks, .. } = self.labels[index as usize].clone();
        let node = &flow.network.nodes[node as usize];
        for &arc in &node.outgoing {
            if let Some(tick) = flow.timelines[arc as usize]
                .next_free(ticks.start)
                .filter(|&tick| tick < ticks.end)
            {
                let (to, delay) = (
                    flow.network.arcs[arc as usize].to,
                    flow.network.arcs[arc as usize].delay,
                );
                self.offer(flow, moved, to, tick + delay, index, Via::Arc(arc));
            }
        }
        self.queue
            .push(Reverse((moved + 1, ticks.start + node.to_go, true, index)));
    }

    fn move_others(&mut self, flow: &mut Flow<'_>, moved: u32, index: u32) {
        let Label { node, ticks, .. } = self.labels[index as usize].clone();
        for &arc in &flow.network.nodes[node as usize].incoming {
            let (from, delay) = (
                flow.network.arcs[arc as usize].from,
                flow.network.arcs[arc as usize].delay,
            );
            if let Some(tick) = flow.timelines[arc as usize]
                .next_used(ticks.start.saturating_sub(delay))
                .filter(|&tick| tick + delay < ticks.end)
            {
                self.offer(flow, moved, from, tick, index, Via::Undoing(arc));
            }
        }
        for slot in 0..flow.rosters_at[node as usize].len() {
            let roster = flow.rosters_at[node as usize][slot];
            flow.rosters[roster as usize].soonest_elsewhere(flow.crowd, &ticks, &mut self.soonest);
            for (column, &to) in
                (0..).zip(&flow.crowd.zones[flow.rosters[roster as usize].zone as usize].nodes)
            {
                self.offer(
                    flow,
                    moved,
                    to,
                    self.soonest[column as usize],
                    index,
                    Via::Resending { roster, column },
                );
            }
        }
    }

    fn write_path(&self, flow: &Flow<'_>, group: u32, last: u32, path: &mut Vec<Change>) -> u32 {
        path.clear();
        let (mut label, mut most) = (&self.labels[last as usize], u32::MAX);
        loop {
            let parent = self.labels.get(label.parent as usize).unwrap_or(label);
            // The tick at which the path leaves the parent's node.
            let to = match label.by {
                Via::Column(column) => {
                    path.push(Change::Column {
                        group,
                        column,
                        more: true,
                    });
                    return most;
                }
                Via::Arc(arc) => {
                    let tick = label.tick - flow.network.arcs[arc as usize].delay;
                    path.push(Change::Arc {
                        arc,
                        tick,
                        more: true,
                    });
                    tick
                }
                Via::Undoing(arc) => {
                    path.push(Change::Arc {
                        arc,
                        tick: label.tick,
                        more: false,
                    });
                    label.tick + flow.network.arcs[arc as usize].delay
                }
                Via::Resending { roster, column } => {
                    let roster = &flow.rosters[roster as usize];
                    let (group, people) = roster
                        .find(flow.crowd, &parent.ticks, column, label.tick)
                        .expect("the roster gave this arrival");
                    most = most.min(people);
                    path.extend([
                        Change::Column {
                            group,
                            column: roster.column,
                            more: false,
                        },
                        Change::Column {
                            group,
                            column,
                            more: true,
                        },
                    ]);
                    flow.crowd.entry(group, roster.column).1
                }
            };
            path.push(Change::Wait {
                node: parent.node,
                from: parent.tick,
                to,
            });
            label = parent;
        }
    }
}
