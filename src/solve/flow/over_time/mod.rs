//! A maximum flow over time, with no copy of the network for each tick.
//!
//! Waiting is free, so whoever can be at a node at one tick can be there at all later ones. A search for an
//! augmenting path therefore only has to remember the earliest tick at which it has reached each node, and costs
//! about as much as on the bare network.

mod arrival_index;
pub(crate) mod cut;
mod journeys;
mod search;
mod tick_set;
mod timeline;
mod waiting;

use arrival_index::{Roster, RosterId};
use index_vec::IndexVec;

use super::model::crowd::{Arrival, Column, Crowd, GroupId};
use super::model::limit::Throughput;
use super::model::network::{LinkId, Network, NodeId};
use crate::base::{Budget, Held, Limited};
use crate::map::Tick;
use search::Search;
use waiting::Waiting;

pub(crate) use journeys::{JourneyId, Journeys, StepId};
pub(crate) use timeline::Timeline;

/// A change writes to a timeline, a queue or a roster, which is mostly not in the cache.
const WORK_A_CHANGE: usize = 16;

pub(crate) struct Flow<'a> {
    network: &'a Network,
    crowd: &'a Crowd,
    budget: &'a Budget,
    /// Everyone who has been sent is out by this tick.
    pub horizon: Tick,
    timelines: IndexVec<LinkId, Timeline>,
    waiting: IndexVec<NodeId, Waiting>,
    /// One for each column of each zone.
    rosters: IndexVec<RosterId, Roster>,
    /// The rosters of each node whose groups could go elsewhere.
    rosters_at: IndexVec<NodeId, Vec<RosterId>>,
    /// The people of each group who have no way yet.
    unsent: IndexVec<GroupId, u32>,
    /// For each node, the tick from which no more people can be got out. After [`Flow::fill`], the ticks from
    /// there on are the near side of a minimum cut.
    pub dead_from: IndexVec<NodeId, Tick>,
    memory: Held,
}

/// A piece of an augmenting path.
#[derive(Clone, Copy)]
enum Change {
    /// More people take a link at a tick, or fewer.
    Link {
        link: LinkId,
        tick: Tick,
        more: bool,
    },
    /// More wait at a node from one tick to a later one, or fewer if it is earlier.
    Wait { node: NodeId, from: Tick, to: Tick },
    /// People of a group set off by one of its legs, or stop doing so.
    Leg {
        group: GroupId,
        column: Column,
        more: bool,
    },
}

impl<'a> Flow<'a> {
    /// A flow in which everyone who fits takes their own fastest way.
    pub(crate) fn by_own_ways(
        network: &'a Network,
        crowd: &'a Crowd,
        horizon: Tick,
        budget: &'a Budget,
    ) -> Limited<Self> {
        let mut flow = Self {
            memory: budget.hold(Self::bytes(network, crowd))?,
            network,
            crowd,
            budget,
            horizon,
            timelines: network
                .links
                .iter()
                .map(|link| Timeline::new(link.limit, horizon))
                .collect(),
            waiting: network
                .nodes
                .iter()
                .map(|_| Waiting::new(horizon))
                .collect(),
            rosters: IndexVec::new(),
            rosters_at: network.table(Vec::new()),
            unsent: crowd.groups.iter().map(|group| group.people).collect(),
            dead_from: network.too_late_from(horizon),
        };
        budget.spend(8 * network.links.len())?;
        for (id, zone) in crowd.zones.iter_enumerated() {
            for (column, &node) in zone.nodes.iter_enumerated() {
                let roster = flow.rosters.push(Roster::new(id, zone, column));
                if zone.nodes.len() > 1 {
                    flow.rosters_at[node].push(roster);
                }
                budget.spend(zone.nodes.len())?;
            }
        }
        let mut path = Vec::new();
        for group in crowd.groups.indices() {
            while flow.unsent[group] > 0 && flow.find_own_way(group, &mut path) {
                flow.send(group, &path, u32::MAX)?;
            }
        }
        Ok(flow)
    }

    /// A maximum flow, and the people whom it leaves.
    pub(crate) fn greatest(
        network: &'a Network,
        crowd: &'a Crowd,
        horizon: Tick,
        budget: &'a Budget,
    ) -> Limited<(Self, u64)> {
        let mut flow = Self::by_own_ways(network, crowd, horizon, budget)?;
        let left = flow.fill()?;
        Ok((flow, left))
    }

    /// The memory before anybody is sent.
    fn bytes(network: &Network, crowd: &Crowd) -> usize {
        /// The struct of a timeline or a queue, and the search's labels for it.
        const FIXED_BYTES: usize = 512;
        let rosters: usize = crowd.zones.iter().map(Roster::bytes_for_zone).sum();
        rosters + FIXED_BYTES * (network.links.len() + network.nodes.len())
    }

    /// Writes the path along a group's fastest way, with each link taken as soon as it has room. Returns whether
    /// that ends by the horizon.
    fn find_own_way(&self, group: GroupId, path: &mut Vec<Change>) -> bool {
        let column = self.crowd.groups[group].fastest;
        let mut at = self.crowd.arrival(group, column);
        path.clear();
        path.push(Change::Leg {
            group,
            column,
            more: true,
        });
        while at.node != self.network.outside() {
            let link = self.network.nodes[at.node].fastest;
            let tick = match self.timelines[link].next_free(at.tick) {
                Some(tick) if tick < self.dead_from[at.node] => tick,
                _ => return false,
            };
            path.push(Change::Wait {
                node: at.node,
                from: at.tick,
                to: tick,
            });
            path.push(Change::Link {
                link,
                tick,
                more: true,
            });
            at = self.end_of(link, tick);
        }
        true
    }

    /// Where and when a link that is taken at a tick ends.
    #[inline]
    fn end_of(&self, link: LinkId, tick: Tick) -> Arrival {
        let link = &self.network.links[link];
        Arrival {
            node: link.to,
            tick: tick + link.delay,
        }
    }

    /// The most people for whom a change can be made.
    #[inline]
    fn room_for(&self, change: Change) -> u32 {
        match change {
            Change::Link {
                link,
                tick,
                more: true,
            } => self.timelines[link].spare(tick),
            Change::Link {
                link,
                tick,
                more: false,
            } => self.timelines[link].count(tick),
            Change::Wait { node, from, to } => self.waiting[node].least(to..from),
            Change::Leg { .. } => u32::MAX,
        }
    }

    /// Sends as many of a group along a path as fit, and at most `most`.
    fn send(&mut self, group: GroupId, path: &[Change], most: u32) -> Limited<()> {
        let mut people = most.min(self.unsent[group]);
        for &change in path {
            people = people.min(self.room_for(change));
        }
        self.unsent[group] -= people;
        let signed = |more: bool| {
            if more {
                people as i32
            } else {
                -(people as i32)
            }
        };
        let mut work = WORK_A_CHANGE * path.len();
        for &change in path {
            match change {
                Change::Link { link, tick, more } => {
                    self.timelines[link].reach(tick, &mut self.memory, self.budget)?;
                    self.timelines[link].add(tick, signed(more));
                }
                Change::Wait { from, to, .. } if from == to => {}
                Change::Wait { node, from, to } => {
                    self.waiting[node].reach(to, &mut self.memory)?;
                    self.waiting[node].add(from.min(to)..from.max(to), signed(from < to));
                    work += self.waiting[node].work_to_add();
                }
                Change::Leg {
                    group,
                    column,
                    more,
                } => {
                    let zone = self.crowd.zone_of(group);
                    let roster = RosterId::new(zone.first_column + column.index());
                    self.rosters[roster].add(self.crowd, group, signed(more));
                    work += zone.nodes.len();
                }
            }
        }
        self.budget.spend(work)
    }

    /// Sends everyone who can still be got out, moving others where it must. Returns how many are left.
    pub(crate) fn fill(&mut self) -> Limited<u64> {
        let mut search = Search::new(self);
        let mut path = Vec::new();
        for group in self.crowd.groups.indices() {
            while self.unsent[group] > 0 {
                let Some(most) = search.find(self, group, &mut path)? else {
                    break;
                };
                self.send(group, &path, most)?;
            }
        }
        Ok(self.unsent.iter().map(|&people| u64::from(people)).sum())
    }

    /// The same flow, with a later horizon.
    pub(crate) fn extended_to(mut self, horizon: Tick) -> Limited<Self> {
        let old_horizon = self.horizon;
        self.horizon = horizon;
        self.dead_from = self.network.too_late_from(horizon);
        for (id, link) in self.network.links.iter_enumerated() {
            match link.limit.throughput {
                Throughput::Capacity { transit, .. } => {
                    let later_by = link.limit.end_of_slots(transit, horizon)
                        - link.limit.end_of_slots(transit, old_horizon);
                    self.move_slots(id, Tick(later_by.0 % transit.0))?
                }
                Throughput::Any | Throughput::Rate(_) => self.timelines[id].extend_to(horizon),
            }
        }
        Ok(self)
    }

    /// An exit's slots move with the horizon, to the next that are no earlier, and their people wait for them.
    fn move_slots(&mut self, id: LinkId, shift: Tick) -> Limited<()> {
        let link = self.network.links[id];
        let old = &self.timelines[id];
        let mut new = Timeline::new(link.limit, self.horizon);
        let mut from = Tick::ZERO;
        while let Some(tick) = old.next_used(from) {
            let people = old.count(tick) as i32;
            new.reach(tick + shift, &mut self.memory, self.budget)?;
            new.add(tick + shift, people);
            self.waiting[link.from].reach(tick + shift, &mut self.memory)?;
            self.waiting[link.from].add(tick..tick + shift, people);
            self.budget
                .spend(WORK_A_CHANGE + self.waiting[link.from].work_to_add())?;
            from = tick.next();
        }
        self.memory.shrink(old.bytes());
        self.timelines[id] = new;
        Ok(())
    }
}
