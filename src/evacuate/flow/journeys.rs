//! Takes a flow apart into the ways of its people.

use std::ops::Range;

use super::Flow;
use crate::budget::{Held, Limited, growing_bytes};

/// People of one group who take the same arcs at the same ticks.
pub(in crate::evacuate) struct Journey {
    pub group: u32,
    pub column: u32,
    pub people: u32,
    /// Its part of [`Journeys::steps`].
    pub steps: Range<u32>,
}

#[derive(Default)]
pub(in crate::evacuate) struct Journeys {
    pub all: Vec<Journey>,
    /// `(arc, tick)`
    pub steps: Vec<(u32, u32)>,
}

impl Flow<'_> {
    /// Whoever comes to a node takes the next departure that is left. That strands nobody: an earlier one would
    /// have been of no use to them, and a later one suits anybody who could have used this.
    pub(in crate::evacuate) fn into_journeys(mut self, memory: &mut Held<'_>) -> Limited<Journeys> {
        let (network, mut journeys) = (self.network, Journeys::default());
        for roster in std::mem::take(&mut self.rosters) {
            for (group, mut left) in roster.buckets.into_iter().flatten() {
                while left > 0 {
                    let first = journeys.steps.len();
                    let people = self.follow(
                        self.crowd.entry(group, roster.column),
                        left,
                        &mut journeys.steps,
                    );
                    left -= people;
                    self.budget.spend(32 * (journeys.steps.len() - first))?;
                    // A way that comes back to a place is better spent waiting there.
                    let place = |&(arc, _): &(u32, u32)| network.arcs[arc as usize].from;
                    let mut kept = first;
                    for index in first..journeys.steps.len() {
                        let step = journeys.steps[index];
                        kept = journeys.steps[first..kept]
                            .iter()
                            .position(|other| place(other) == place(&step))
                            .map_or(kept, |earlier| first + earlier);
                        journeys.steps[kept] = step;
                        kept += 1;
                    }
                    journeys.steps.truncate(kept);
                    journeys.all.push(Journey {
                        group,
                        column: roster.column,
                        people,
                        steps: first as u32..kept as u32,
                    });
                    memory.resize(growing_bytes(&journeys.all) + growing_bytes(&journeys.steps))?;
                }
            }
        }
        Ok(journeys)
    }

    /// Appends one way from a node to the outside, and takes up to `most` people off it.
    fn follow(
        &mut self,
        (mut node, mut tick): (u32, u32),
        most: u32,
        steps: &mut Vec<(u32, u32)>,
    ) -> u32 {
        let first = steps.len();
        while node != self.network.outside() {
            let departures = self.network.nodes[node as usize]
                .outgoing
                .iter()
                .filter_map(|&arc| Some((self.timelines[arc as usize].next_used(tick)?, arc)));
            let (leaves, arc) = departures.min().expect("all who come to a node leave it");
            // Flights that take no time can form a circle, which carries nobody anywhere.
            if let Some(start) = steps[first..]
                .iter()
                .rposition(|&step| step == (arc, leaves))
            {
                self.take(&steps[first + start..], u32::MAX);
                steps.truncate(first + start);
                continue;
            }
            steps.push((arc, leaves));
            (node, tick) = (
                self.network.arcs[arc as usize].to,
                leaves + self.network.arcs[arc as usize].delay,
            );
        }
        self.take(&steps[first..], most)
    }

    fn take(&mut self, steps: &[(u32, u32)], most: u32) -> u32 {
        let people = steps
            .iter()
            .map(|&(arc, tick)| self.timelines[arc as usize].count(tick))
            .fold(most, u32::min);
        steps
            .iter()
            .for_each(|&(arc, tick)| self.timelines[arc as usize].add(tick, -(people as i32)));
        people
    }
}
