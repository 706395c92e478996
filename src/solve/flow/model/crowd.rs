//! The people, gathered into groups that get to the same places at the same ticks, and zones that have legs to the same places.

use index_vec::IndexVec;

use super::network::NodeId;
use crate::base::{List, Table, index_type};
use crate::map::{Cohort, Tick};

index_type!(pub(crate) ZoneId);
index_type!(pub(crate) GroupId);
index_type!(
    /// One of the nodes that a zone's people can walk to, and so a column of its groups' arrivals.
    pub(crate) Column
);

pub(crate) struct Zone {
    pub nodes: IndexVec<Column, NodeId>,
    /// The number of its first column among those of all zones.
    pub first_column: usize,
    pub groups: usize,
    pub people: u64,
    pub spans: IndexVec<Column, Span>,
}

/// The earliest and the latest arrival of a zone's groups at a node.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub first: Tick,
    pub last: Tick,
}

#[derive(Clone, Copy)]
pub(crate) struct Group {
    pub zone: ZoneId,
    pub people: u32,
    /// Where its arrivals begin in [`Crowd::arrivals`].
    pub row: usize,
    /// Its own fastest way, and the tick at which that has it out with no queue.
    pub fastest: Column,
    pub out_alone: Tick,
}

/// A cohort that has a way out.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub cohort: Cohort,
    pub group: GroupId,
}

/// Being at a node at a tick.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    pub node: NodeId,
    pub tick: Tick,
}

pub(crate) struct Crowd {
    pub zones: Table<ZoneId, Zone>,
    /// Soonest out first.
    pub groups: Table<GroupId, Group>,
    /// For each group, the tick at which it can join the queue of each node of its zone.
    pub arrivals: List<Tick>,
    /// In reading order.
    pub members: List<Member>,
    /// Those with no way out, even if nothing closed.
    pub trapped: List<Cohort>,
}

impl Crowd {
    pub(crate) fn zone_of(&self, group: GroupId) -> &Zone {
        &self.zones[self.groups[group].zone]
    }

    /// By column.
    #[inline]
    pub(crate) fn arrivals_of(&self, group: GroupId) -> &[Tick] {
        &self.arrivals[self.groups[group].row..][..self.zone_of(group).nodes.len()]
    }

    /// Where and when a group's leg ends.
    #[inline]
    pub(crate) fn arrival(&self, group: GroupId, column: Column) -> Arrival {
        Arrival {
            node: self.zone_of(group).nodes[column],
            tick: self.arrivals_of(group)[column.index()],
        }
    }

    /// Where and when each of a group's legs ends, by column.
    #[inline]
    pub(crate) fn legs_of(&self, group: GroupId) -> impl Iterator<Item = Arrival> {
        let pairs = self
            .zone_of(group)
            .nodes
            .iter()
            .zip(self.arrivals_of(group));
        pairs.map(|(&node, &tick)| Arrival { node, tick })
    }

    /// Everyone who has a way out.
    pub(crate) fn people(&self) -> u64 {
        self.zones.iter().map(|zone| zone.people).sum()
    }

    /// The tick at which the furthest person is out with no queue.
    pub(crate) fn longest_walk(&self) -> Tick {
        self.groups
            .last()
            .map_or(Tick::ZERO, |group| group.out_alone)
    }
}
