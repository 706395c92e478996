//! A maximum flow over time, with no copy of the network for each tick.
//!
//! Waiting is free, so whoever can be at a node at one tick can be there at all later ones. What a search
//! has reached is therefore one tick for each node, and a search costs about as much as on the bare network.

mod journeys;
mod roster;
mod search;
mod timeline;
mod waiting;

pub(super) use journeys::Journeys;
use roster::Roster;
use search::Search;
pub(super) use timeline::Timeline;
use waiting::Waiting;

use super::crowd::Crowd;
use super::limit::Limit;
use super::network::Network;
use crate::budget::{Budget, Held, Limited};

pub(super) struct Flow<'a> {
    network: &'a Network,
    crowd: &'a Crowd,
    budget: &'a Budget<'a>,
    /// Everyone who has been sent is out by this tick.
    pub horizon: u32,
    timelines: Vec<Timeline>,
    waiting: Vec<Waiting>,
    /// One for each column of each zone.
    rosters: Vec<Roster>,
    /// The rosters of each node whose groups could go elsewhere.
    rosters_at: Vec<Vec<u32>>,
    /// The people of each group who have no way yet.
    unsent: Vec<u32>,
    /// For each node, the tick from which no more people can be got out. After [`Flow::fill`], the ticks from
    /// there on are the near side of a minimum cut.
    pub dead_from: Vec<u32>,
    memory: Held<'a>,
}

/// A piece of an augmenting path.
#[derive(Clone, Copy)]
enum Change {
    /// More people take an arc at a tick, or fewer.
    Arc { arc: u32, tick: u32, more: bool },
    /// More wait at a node from one tick to a later one, or fewer if it is earlier.
    Wait { node: u32, from: u32, to: u32 },
    /// People of a group go by one of its columns, or stop doing so.
    Column { group: u32, column: u32, more: bool },
}

impl<'a> Flow<'a> {
    /// A flow in which everyone who fits takes their own fastest way.
    pub(super) fn by_own_ways(
        network: &'a Network,
        crowd: &'a Crowd,
        horizon: u32,
        budget: &'a Budget<'a>,
    ) -> Limited<Self> {
        let memory = budget.hold(Self::bytes(network, crowd, horizon))?;
        budget.spend(network.arcs.len() * horizon as usize / 4)?;
        let rosters: Vec<Roster> = (0..)
            .zip(&crowd.zones)
            .flat_map(|(index, zone)| {
                (0..zone.nodes.len() as u32).map(move |column| Roster::new(index, zone, column))
            })
            .collect();
        let mut rosters_at = vec![Vec::new(); network.nodes.len()];
        for zone in crowd.zones.iter().filter(|zone| zone.nodes.len() > 1) {
            (zone.first_column as u32..)
                .zip(&zone.nodes)
                .for_each(|(roster, &node)| rosters_at[node as usize].push(roster));
        }
        let mut flow = Self {
            network,
            crowd,
            budget,
            horizon,
            timelines: network
                .arcs
                .iter()
                .map(|arc| Timeline::new(arc.limit, horizon))
                .collect(),
            waiting: network.nodes.iter().map(|_| Waiting::default()).collect(),
            rosters,
            rosters_at,
            unsent: crowd.groups.iter().map(|group| group.people).collect(),
            dead_from: Vec::new(),
            memory,
        };
        flow.reset_nodes();
        let mut path = Vec::new();
        for group in 0..crowd.groups.len() as u32 {
            while flow.unsent[group as usize] > 0 && flow.own_way(group, &mut path).is_some() {
                flow.send(group, &path, u32::MAX)?;
            }
        }
        Ok(flow)
    }

    fn bytes(network: &Network, crowd: &Crowd, horizon: u32) -> usize {
        let rosters: usize = crowd
            .zones
            .iter()
            .map(|zone| {
                (6 * zone.groups + 256 + 16 * zone.nodes.len()) * zone.nodes.len()
                    + 48 * zone.groups
            })
            .sum();
        rosters + (5 * horizon as usize + 512) * (network.arcs.len() + network.nodes.len())
    }

    fn reset_nodes(&mut self) {
        self.waiting
            .iter_mut()
            .for_each(|waiting| waiting.extend_to(self.horizon));
        self.dead_from = self.network.too_late_from(self.horizon);
    }

    /// The path along a group's fastest way, with each arc taken as soon as it has room.
    fn own_way(&self, group: u32, path: &mut Vec<Change>) -> Option<()> {
        let column = self.crowd.groups[group as usize].fastest;
        let (mut node, mut from) = self.crowd.entry(group, column);
        path.clear();
        path.push(Change::Column {
            group,
            column,
            more: true,
        });
        while node != self.network.outside() {
            let arc = self.network.nodes[node as usize].fastest;
            let tick = self.timelines[arc as usize]
                .next_free(from)
                .filter(|&tick| tick < self.dead_from[node as usize])?;
            path.extend([
                Change::Wait {
                    node,
                    from,
                    to: tick,
                },
                Change::Arc {
                    arc,
                    tick,
                    more: true,
                },
            ]);
            (node, from) = (
                self.network.arcs[arc as usize].to,
                tick + self.network.arcs[arc as usize].delay,
            );
        }
        Some(())
    }

    /// Sends as many of a group along a path as fit, and at most `most`.
    fn send(&mut self, group: u32, path: &[Change], most: u32) -> Limited<()> {
        let room = |change: &Change| match *change {
            Change::Arc {
                arc,
                tick,
                more: true,
            } => self.timelines[arc as usize].spare(tick),
            Change::Arc {
                arc,
                tick,
                more: false,
            } => self.timelines[arc as usize].count(tick),
            Change::Wait { node, from, to } => self.waiting[node as usize].least(to..from),
            Change::Column { .. } => u32::MAX,
        };
        let people = path
            .iter()
            .map(room)
            .fold(most.min(self.unsent[group as usize]), u32::min);
        self.unsent[group as usize] -= people;
        let signed = |more: bool| {
            if more {
                people as i32
            } else {
                -(people as i32)
            }
        };
        for &change in path {
            match change {
                Change::Arc { arc, tick, more } => {
                    self.timelines[arc as usize].add(tick, signed(more))
                }
                Change::Wait { node, from, to } => {
                    self.waiting[node as usize].add(from.min(to)..from.max(to), signed(from < to))
                }
                Change::Column {
                    group,
                    column,
                    more,
                } => {
                    self.rosters[self.crowd.zone_of(group).first_column + column as usize].add(
                        self.crowd,
                        group,
                        signed(more),
                    );
                }
            }
        }
        self.budget.spend(16 * path.len())
    }

    /// Sends everyone who can still be got out, moving others where it must. Returns how many are left.
    pub(super) fn fill(&mut self) -> Limited<u64> {
        let mut search = Search::new(self);
        let mut path = Vec::new();
        for group in 0..self.crowd.groups.len() as u32 {
            while self.unsent[group as usize] > 0 {
                let Some(most) = search.find(self, group, &mut path)? else {
                    break;
                };
                self.send(group, &path, most)?;
            }
        }
        Ok(self.unsent.iter().map(|&people| u64::from(people)).sum())
    }

    /// Moves the horizon later, and keeps the flow.
    pub(super) fn extend_to(&mut self, horizon: u32) -> Limited<()> {
        self.memory
            .resize(Self::bytes(self.network, self.crowd, horizon))?;
        let later = horizon - std::mem::replace(&mut self.horizon, horizon);
        self.reset_nodes();
        for (arc, timeline) in self.network.arcs.iter().zip(&mut self.timelines) {
            let Limit::Capacity { transit, .. } = arc.limit else {
                timeline.extend_to(horizon);
                continue;
            };
            // The slots move with the horizon, to the next that are no earlier, and their people wait for them.
            let (old, shift) = (
                std::mem::replace(timeline, Timeline::new(arc.limit, horizon)),
                later % transit,
            );
            for tick in std::iter::successors(old.next_used(0), |&tick| old.next_used(tick + 1)) {
                timeline.add(tick + shift, old.count(tick) as i32);
                self.waiting[arc.from as usize].add(tick..tick + shift, old.count(tick) as i32);
            }
        }
        self.budget.spend(self.network.arcs.len() * later as usize)
    }
}
