//! A minimum cut, and how to say it.

use std::ops::Range;

use super::answer::{Proof, Window};
use super::crowd::Crowd;
use super::nearest::running_total;
use super::network::{Arc, Network};
use super::report::Site;
use crate::text::{capitalised, counted, listed, thousands};

/// Shows that a horizon is too short: from these ticks on, the nodes lead out only through full windows.
pub(super) struct Cut {
    pub horizon: u32,
    pub dead_from: Vec<u32>,
}

impl Cut {
    /// The cut with no windows, which holds the people who have too far to walk.
    pub(super) fn of_walks(network: &Network, horizon: u32) -> Self {
        Self {
            horizon,
            dead_from: network.too_late_from(horizon),
        }
    }

    /// The ticks at which each arc leads from the dead side to the other.
    pub(super) fn windows<'a>(
        &self,
        network: &'a Network,
    ) -> impl Iterator<Item = (&'a Arc, Range<u32>)> {
        let window = |arc: &'a Arc| {
            (
                arc,
                self.dead_from[arc.from as usize]
                    ..self.dead_from[arc.to as usize].saturating_sub(arc.delay),
            )
        };
        network
            .arcs
            .iter()
            .map(window)
            .filter(|(_, ticks)| !ticks.is_empty())
    }

    /// A guess, meant to be low, at how much later the horizon must be for `left` more people. The windows go
    /// on at full pace, and people drop out of the cut as nodes with no queue come within their range.
    pub(super) fn ticks_to_make_up(&self, network: &Network, crowd: &Crowd, left: u64) -> u32 {
        let pace: f64 = self.windows(network).map(|(arc, _)| arc.limit.pace()).sum();
        let by_walks = network.too_late_from(self.horizon);
        let drops_out = |group: u32| {
            let ways = crowd
                .zone_of(group)
                .nodes
                .iter()
                .zip(crowd.arrivals_of(group));
            let clear =
                ways.filter(|&(&node, _)| self.dead_from[node as usize] == by_walks[node as usize]);
            Some((
                clear
                    .map(|(&node, &tick)| tick + network.nodes[node as usize].to_go - self.horizon)
                    .min()?,
                crowd.groups[group as usize].people,
            ))
        };
        let dropped = running_total(
            (0..crowd.groups.len() as u32)
                .filter(|&group| self.holds(crowd, group))
                .filter_map(drops_out)
                .collect(),
        );
        let by_pace = |helped: u64| (left.saturating_sub(helped) as f64 / pace) as u32;
        dropped
            .into_iter()
            .map(|(ticks, helped)| ticks.max(by_pace(helped)))
            .fold(by_pace(0), u32::min)
    }

    /// Whether all of a group's legs end on the dead side.
    fn holds(&self, crowd: &Crowd, group: u32) -> bool {
        crowd
            .zone_of(group)
            .nodes
            .iter()
            .zip(crowd.arrivals_of(group))
            .all(|(&node, &tick)| tick >= self.dead_from[node as usize])
    }

    pub(super) fn proof(&self, site: &Site<'_>, crowd: &Crowd) -> Proof {
        let held: Vec<_> = crowd
            .members
            .iter()
            .filter(|&&(_, group)| self.holds(crowd, group))
            .map(|&(start, _)| start)
            .collect();
        let people = held
            .iter()
            .map(|&start| u64::from(site.map.people_on(start).0))
            .sum();
        let starts: Vec<_> = held.iter().map(|&start| site.map.pos(start)).collect();
        let mut named: Vec<(Window, String)> = (self.windows(site.network))
            .map(|(arc, ticks)| {
                let (at, to) = site.ends(arc);
                (
                    Window {
                        at,
                        to,
                        first: ticks.start,
                        last: ticks.end - 1,
                        capacity: arc.limit.within(ticks.start, ticks.end),
                    },
                    site.name(arc),
                )
            })
            .collect();
        named.sort_by_key(|(window, _)| std::cmp::Reverse(window.capacity));
        let (windows, names): (Vec<Window>, Vec<String>) = named.into_iter().unzip();
        let capacity = windows.iter().map(|window| window.capacity).sum();
        let summary = match (
            windows.iter().map(|window| window.first).min(),
            windows.iter().map(|window| window.last).max(),
        ) {
            (Some(first), Some(last)) => {
                let is_plural = windows.len() > 1 || windows[0].to.is_some();
                let (is, it, them) = if is_plural {
                    ("are", "they", "them")
                } else {
                    ("is", "it", "it")
                };
                let need = if people == 1 { "needs" } else { "need" };
                let (subject, people) = (
                    capitalised(&listed(names, 4)),
                    counted(people, "person", "people"),
                );
                let (first, last, capacity) = (
                    thousands(first.into()),
                    thousands(last.into()),
                    thousands(capacity),
                );
                format!(
                    "{subject} {is} the bottleneck: between {first} s and {last} s {it} can pass only {capacity} of the {people} who {need} {them}."
                )
            }
            _ => {
                let (cells, time) = (
                    listed(starts.iter().take(5).map(|at| format!("({at})")), 4),
                    thousands(u64::from(self.horizon) + 1),
                );
                format!(
                    "Distance sets the time: from {} even the fastest way out, with no queue, takes {time} s.",
                    if starts.len() > 4 {
                        format!(
                            "{} cells, the first at {},",
                            thousands(starts.len() as u64),
                            starts[0]
                        )
                    } else {
                        cells
                    }
                )
            }
        };
        Proof {
            summary,
            people,
            capacity,
            windows,
            starts,
        }
    }
}
