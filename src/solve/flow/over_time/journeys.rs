//! Takes a flow apart into the ways of its people.

use index_vec::IndexVec;

use super::Flow;
use crate::base::{Limited, Table, index_type};
use crate::map::Tick;
use crate::solve::flow::model::crowd::{Arrival, Column, GroupId};
use crate::solve::flow::model::network::{LinkId, NodeId};

index_type!(pub(crate) JourneyId);
index_type!(pub(crate) StepId);

/// People of one group who take the same links at the same ticks.
pub(crate) struct Journey {
    pub group: GroupId,
    pub column: Column,
    pub people: u32,
    /// Its steps follow one another, up to one that leads outside.
    pub first_step: StepId,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Step {
    pub tick: Tick,
    pub link: LinkId,
}

pub(crate) struct Journeys {
    pub all: Table<JourneyId, Journey>,
    pub steps: Table<StepId, Step>,
}

impl Flow<'_> {
    /// Whoever comes to a node takes the next departure that is left. That strands nobody: an earlier one would
    /// have been of no use to them, and a later one suits anybody who could have used this.
    pub(crate) fn into_journeys(mut self) -> Limited<Journeys> {
        let mut journeys = Journeys {
            all: Table::new(self.budget),
            steps: Table::new(self.budget),
        };
        let mut way = Vec::new();
        let mut positions = self.network.table(0);
        for id in self.arrival_indexes.indices() {
            let column = self.arrival_indexes[id].column;
            for entry in std::mem::take(&mut self.arrival_indexes[id].buckets)
                .into_iter()
                .flatten()
            {
                let group = entry.group;
                let mut left = entry.people;
                while left > 0 {
                    self.follow(self.crowd.arrival(group, column), &mut way)?;
                    let people = self.take(&way, left);
                    left -= people;
                    let first_step = journeys.steps.next_index();
                    self.drop_loops(&mut way, &mut positions);
                    for &step in &way {
                        journeys.steps.push(step);
                    }
                    journeys.all.push(Journey {
                        group,
                        column,
                        people,
                        first_step,
                    });
                }
            }
        }
        Ok(journeys)
    }

    /// Finds one way from a node to the outside.
    fn follow(&mut self, mut at: Arrival, way: &mut Vec<Step>) -> Limited<()> {
        way.clear();
        while at.node != self.network.outside() {
            let outgoing = self.network.outgoing.of(at.node);
            self.budget.step()?;
            let departures = outgoing.iter().filter_map(|&link| {
                let tick = self.timelines[link].next_used(at.tick)?;
                Some(Step { tick, link })
            });
            let step = departures.min().expect("all who come to a node leave it");
            // Links that take no time can form a circle, which carries nobody anywhere.
            let same_tick = &way[way.partition_point(|earlier| earlier.tick < step.tick)..];
            if let Some(start) = same_tick.iter().position(|&earlier| earlier == step) {
                let start = way.len() - same_tick.len() + start;
                self.take(&way[start..], u32::MAX);
                way.truncate(start);
                continue;
            }
            way.push(step);
            at = self.end_of(step.link, step.tick);
        }
        Ok(())
    }

    /// Takes as many people off some steps as are on them all, and at most `most`.
    fn take(&mut self, steps: &[Step], most: u32) -> u32 {
        let mut people = most;
        for step in steps {
            people = people.min(self.timelines[step.link].count(step.tick));
        }
        for step in steps {
            self.timelines.remove(step.link, step.tick, people);
        }
        people
    }

    /// A way that comes back to a node is better spent waiting there. `positions` are where each node was last seen.
    fn drop_loops(&self, way: &mut Vec<Step>, positions: &mut IndexVec<NodeId, usize>) {
        let node_of = |step: Step| self.network.links[step.link].from;
        let mut kept = 0;
        for index in 0..way.len() {
            let step = way[index];
            let seen = &mut positions[node_of(step)];
            if *seen < kept && node_of(way[*seen]) == node_of(step) {
                kept = *seen;
            }
            *seen = kept;
            way[kept] = step;
            kept += 1;
        }
        way.truncate(kept);
    }
}
