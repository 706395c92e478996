//! Takes a flow apart into the ways of its people.

use index_vec::IndexVec;

use super::Flow;
use crate::base::{Held, Limited, growing_bytes, index_type};
use crate::map::Tick;
use crate::solve::flow::model::crowd::{Arrival, Column, GroupId};
use crate::solve::flow::model::network::LinkId;

index_type!(pub(crate) JourneyId);
index_type!(pub(crate) StepId);

/// Finding a step and taking people off it, apart from the links that are looked at.
const WORK_A_STEP: usize = 32;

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
    pub all: IndexVec<JourneyId, Journey>,
    pub steps: IndexVec<StepId, Step>,
    memory: Held,
}

impl Flow<'_> {
    /// Whoever comes to a node takes the next departure that is left. That strands nobody: an earlier one would
    /// have been of no use to them, and a later one suits anybody who could have used this.
    pub(crate) fn into_journeys(mut self) -> Limited<Journeys> {
        let mut journeys = Journeys {
            all: IndexVec::new(),
            steps: IndexVec::new(),
            memory: self.budget.hold_nothing(),
        };
        let mut way = Vec::new();
        for roster in std::mem::take(&mut self.rosters) {
            let column = roster.column;
            for entry in roster.buckets.into_iter().flatten() {
                let group = entry.group;
                let mut left = entry.people;
                while left > 0 {
                    self.follow(self.crowd.arrival(group, column), &mut way)?;
                    let people = self.take(&way, left);
                    left -= people;
                    let first_step = journeys.steps.next_idx();
                    self.append_without_loops(&way, &mut journeys.steps.raw);
                    journeys.all.push(Journey {
                        group,
                        column,
                        people,
                        first_step,
                    });
                    journeys.memory.resize(
                        growing_bytes(&journeys.all.raw) + growing_bytes(&journeys.steps.raw),
                    )?;
                }
            }
        }
        Ok(journeys)
    }

    /// Finds one way from a node to the outside.
    fn follow(&mut self, mut at: Arrival, way: &mut Vec<Step>) -> Limited<()> {
        way.clear();
        let mut work = 0;
        while at.node != self.network.outside() {
            let outgoing = &self.network.nodes[at.node].outgoing;
            work += WORK_A_STEP + outgoing.len() + way.len();
            let departures = outgoing.iter().filter_map(|&link| {
                let tick = self.timelines[link].next_used(at.tick)?;
                Some(Step { tick, link })
            });
            let step = departures.min().expect("all who come to a node leave it");
            // Flights that take no time can form a circle, which carries nobody anywhere.
            if let Some(start) = way.iter().rposition(|&earlier| earlier == step) {
                self.take(&way[start..], u32::MAX);
                way.truncate(start);
                continue;
            }
            way.push(step);
            at = self.end_of(step.link, step.tick);
        }
        self.budget.spend(work)
    }

    /// Takes as many people off some steps as are on them all, and at most `most`.
    fn take(&mut self, steps: &[Step], most: u32) -> u32 {
        let mut people = most;
        for step in steps {
            people = people.min(self.timelines[step.link].count(step.tick));
        }
        for step in steps {
            self.timelines[step.link].add(step.tick, -(people as i32));
        }
        people
    }

    /// A way that comes back to a node is better spent waiting there.
    fn append_without_loops(&self, way: &[Step], steps: &mut Vec<Step>) {
        let node_of = |step: &Step| self.network.links[step.link].from;
        let first = steps.len();
        for step in way {
            if let Some(earlier) = steps[first..]
                .iter()
                .position(|other| node_of(other) == node_of(step))
            {
                steps.truncate(first + earlier);
            }
            steps.push(*step);
        }
    }
}
