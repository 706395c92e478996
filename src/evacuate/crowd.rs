//! The people, gathered into groups that have the same legs, and zones that have legs to the same places.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::legs::{Approach, NO_LEG};
use super::network::{NEVER, Network};
use crate::budget::{Budget, Held, Limited};
use crate::map::{Cell, Map};

pub(super) struct Zone {
    /// The nodes that its people can walk to. Each is a column of its groups' arrivals.
    pub nodes: Vec<u32>,
    /// The number of its first column among those of all zones.
    pub first_column: usize,
    pub groups: usize,
    pub people: u64,
    /// For each column, the earliest and latest arrival.
    pub spans: Vec<(u32, u32)>,
}

#[derive(Clone, Copy)]
pub(super) struct Group {
    pub zone: u32,
    pub people: u32,
    /// Where its arrivals begin in [`Crowd::arrivals`].
    row: usize,
    /// The column of its own fastest way, and the tick at which that has it out with no queue.
    pub fastest: u32,
    pub alone: u32,
}

#[derive(Default)]
pub(super) struct Crowd {
    pub zones: Vec<Zone>,
    /// Soonest out first.
    pub groups: Vec<Group>,
    /// The tick at which a group can join the queue of each node of its zone.
    arrivals: Vec<u32>,
    /// Each start that has a way out, with its group.
    pub members: Vec<(Cell, u32)>,
    pub trapped: Vec<Cell>,
}

impl Crowd {
    pub(super) fn gather(
        map: &Map,
        starts: &[Cell],
        approaches: &[Approach],
        network: &Network,
        budget: &Budget<'_>,
        memory: &mut Held<'_>,
    ) -> Limited<Self> {
        let legs: usize = approaches
            .iter()
            .map(|approach| {
                approach
                    .from_starts
                    .iter()
                    .filter(|&&leg| leg != NO_LEG)
                    .count()
            })
            .sum();
        memory.grow(4 * legs + 64 * starts.len())?;
        let mut crowd = Self {
            arrivals: Vec::with_capacity(legs),
            groups: Vec::with_capacity(starts.len()),
            ..Self::default()
        };
        let mut pending: Vec<u32> = (0..approaches.len() as u32)
            .filter(|&place| network.nodes[place as usize].to_go != NEVER)
            .collect();
        pending.sort_by_key(|&place| std::cmp::Reverse(approaches[place as usize].first_start));
        let (mut active, mut nodes, mut row) = (Vec::new(), Vec::new(), Vec::new());
        let mut zones = FxHashMap::default();
        let mut groups = HashTable::<(u32, u32)>::with_capacity(starts.len());
        let mut zone = 0;
        for (index, &start) in starts.iter().enumerate() {
            while let Some(place) =
                pending.pop_if(|&mut place| approaches[place as usize].first_start <= index)
            {
                active.insert(active.partition_point(|&other| other < place), place);
            }
            nodes.clear();
            row.clear();
            active.retain(|&place| {
                let approach = &approaches[place as usize];
                let leg = approach.from_starts.get(index - approach.first_start);
                if let Some(leg) = leg.filter(|&&leg| leg != NO_LEG) {
                    nodes.push(place);
                    row.push(leg + network.nodes[place as usize].wait);
                }
                leg.is_some()
            });
            budget.spend(16 + active.len())?;
            if nodes.is_empty() {
                crowd.trapped.push(start);
                continue;
            }
            if crowd.zones.get(zone).is_none_or(|last| last.nodes != nodes) {
                zone = *zones
                    .entry(nodes.clone())
                    .or_insert_with(|| crowd.add_zone(&nodes));
            }
            // The hash is kept beside each group, so that a miss reads no arrivals.
            let hash = FxBuildHasher.hash_one((zone, &row));
            let is_same = |&(group, short): &(u32, u32)| {
                short == hash as u32
                    && crowd.groups[group as usize].zone as usize == zone
                    && crowd.arrivals_of(group) == row
            };
            let group = match groups.entry(hash, is_same, |&(group, _)| {
                FxBuildHasher.hash_one((
                    crowd.groups[group as usize].zone as usize,
                    crowd.arrivals_of(group),
                ))
            }) {
                Entry::Occupied(known) => known.get().0,
                Entry::Vacant(slot) => {
                    slot.insert((crowd.add_group(zone, &row, network), hash as u32))
                        .get()
                        .0
                }
            };
            let people = map.people_on(start).0;
            crowd.groups[group as usize].people += people;
            crowd.zones[zone].people += u64::from(people);
            crowd.members.push((start, group));
        }
        drop(groups);
        let _copy = budget.hold(4 * legs + 40 * crowd.groups.len())?;
        crowd.sort_by_haste();
        Ok(crowd)
    }

    /// Flows take the groups in this order, so laying them out in it turns scattered reads into runs.
    fn sort_by_haste(&mut self) {
        let mut keys: Vec<u64> = (0..)
            .zip(&self.groups)
            .map(|(index, group): (u64, _)| u64::from(group.alone) << 32 | index)
            .collect();
        keys.sort_unstable();
        let mut arrivals = Vec::with_capacity(self.arrivals.len());
        let mut renumbered = vec![0; keys.len()];
        let mut groups: Vec<Group> = keys
            .iter()
            .map(|&key| self.groups[key as u32 as usize])
            .collect();
        for ((new, group), key) in (0..).zip(&mut groups).zip(keys) {
            renumbered[key as u32 as usize] = new;
            let row = std::mem::replace(&mut group.row, arrivals.len());
            arrivals.extend_from_slice(
                &self.arrivals[row..][..self.zones[group.zone as usize].nodes.len()],
            );
        }
        self.members
            .iter_mut()
            .for_each(|(_, group)| *group = renumbered[*group as usize]);
        (self.groups, self.arrivals) = (groups, arrivals);
    }

    fn add_zone(&mut self, nodes: &[u32]) -> usize {
        self.zones.push(Zone {
            nodes: nodes.to_vec(),
            first_column: self.columns(),
            groups: 0,
            people: 0,
            spans: vec![(u32::MAX, 0); nodes.len()],
        });
        self.zones.len() - 1
    }

    fn add_group(&mut self, zone: usize, row: &[u32], network: &Network) -> u32 {
        let Zone {
            nodes,
            spans,
            groups,
            ..
        } = &mut self.zones[zone];
        *groups += 1;
        spans
            .iter_mut()
            .zip(row)
            .for_each(|(span, &arrival)| *span = (span.0.min(arrival), span.1.max(arrival)));
        let way = |column: usize| {
            (
                row[column] + network.nodes[nodes[column] as usize].to_go,
                network.nodes[nodes[column] as usize].exit,
                column as u32,
            )
        };
        let (alone, _, fastest) = (0..row.len()).map(way).min().unwrap_or_default();
        self.groups.push(Group {
            zone: zone as u32,
            people: 0,
            row: self.arrivals.len(),
            fastest,
            alone,
        });
        self.arrivals.extend(row);
        self.groups.len() as u32 - 1
    }

    pub(super) fn columns(&self) -> usize {
        self.zones
            .last()
            .map_or(0, |zone| zone.first_column + zone.nodes.len())
    }

    pub(super) fn zone_of(&self, group: u32) -> &Zone {
        &self.zones[self.groups[group as usize].zone as usize]
    }

    #[inline]
    pub(super) fn arrivals_of(&self, group: u32) -> &[u32] {
        &self.arrivals[self.groups[group as usize].row..][..self.zone_of(group).nodes.len()]
    }

    /// The node that a column of a group leads to, and the tick at which it gets there.
    pub(super) fn entry(&self, group: u32, column: u32) -> (u32, u32) {
        (
            self.zone_of(group).nodes[column as usize],
            self.arrivals_of(group)[column as usize],
        )
    }

    /// Everyone who has a way out.
    pub(super) fn people(&self) -> u64 {
        self.zones.iter().map(|zone| zone.people).sum()
    }

    /// The tick at which the furthest person is out with no queue.
    pub(super) fn longest_walk(&self) -> u32 {
        self.groups.last().map_or(0, |group| group.alone)
    }
}
