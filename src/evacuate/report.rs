//! Names the gates, flights and exits, and counts how a plan uses them.

use super::answer::{PlaceUse, Proof};
use super::limit::Limit;
use super::network::{Arc, Network};
use super::schedule::Turn;
use crate::map::{Cell, Map, Parts, Pos};

pub(super) struct Site<'a> {
    pub map: &'a Map,
    pub places: &'a Parts,
    pub network: &'a Network,
}

impl Site<'_> {
    /// The first cell of an arc's place and, for a flight, of the landing that it leads to.
    fn cells(&self, arc: &Arc) -> (Cell, Option<Cell>) {
        let to = self
            .places
            .all
            .get(arc.to as usize)
            .map(|place| place.first());
        (self.places.all[arc.from as usize].first(), to)
    }

    pub(super) fn ends(&self, arc: &Arc) -> (Pos, Option<Pos>) {
        let (at, to) = self.cells(arc);
        (self.map.pos(at), to.map(|cell| self.map.pos(cell)))
    }

    /// `the east exit`, `the gate at 3,4`, `the north stairs from floor 1`.
    pub(super) fn name(&self, arc: &Arc) -> String {
        let (map, (cell, to)) = (self.map, self.cells(arc));
        let (at, label) = (map.pos(cell), &map.tile(cell).label);
        let is_namesake = |other: Cell| {
            other != cell
                && map.tile(other).label == *label
                && (to.is_none() || map.pos(other).floor == at.floor)
        };
        let is_unique = label.is_some()
            && !self
                .places
                .all
                .iter()
                .any(|other| is_namesake(other.first()));
        match to {
            None if is_unique => map.name(cell),
            None => map.describe(cell),
            Some(to) => {
                let place = if is_unique {
                    String::new()
                } else {
                    format!(" at {},{}", at.x, at.y)
                };
                format!(
                    "{}{place} {}from floor {}",
                    map.name(cell),
                    if to > cell { "up " } else { "" },
                    at.floor
                )
            }
        }
    }

    /// The bottleneck first, then by use. Flights that nobody takes are left out.
    pub(super) fn uses(&self, turns: &mut [Vec<Turn>], proof: Option<&Proof>) -> Vec<PlaceUse> {
        let mut uses = Vec::new();
        for (arc, turns) in self
            .network
            .arcs
            .iter()
            .zip(turns)
            .filter(|(arc, _)| !arc.is_leg)
        {
            let (at, to) = self.ends(arc);
            let bottleneck = proof.is_some_and(|proof| {
                proof
                    .windows
                    .iter()
                    .any(|window| (window.at, window.to) == (at, to))
            });
            if to.is_none() || bottleneck || !turns.is_empty() {
                let count = turns.iter().map(|turn| u64::from(turn.people)).sum();
                turns.sort_by_key(|turn| turn.arrives);
                uses.push(PlaceUse {
                    name: self.name(arc),
                    at,
                    to,
                    count,
                    busy: busy(turns, arc.limit),
                    longest_queue: longest_queue(turns),
                    bottleneck,
                });
            }
        }
        uses.sort_by_key(|place| std::cmp::Reverse((place.bottleneck, place.count)));
        uses
    }
}

/// `turns` are in order of arrival.
fn busy(turns: &[Turn], limit: Limit) -> u32 {
    let lasts = if let Limit::Capacity { transit, .. } = limit {
        transit
    } else {
        1
    };
    let add = |(ticks, until): (u32, u32), turn: &Turn| {
        let end = until.max(turn.starts + lasts);
        (ticks + end - until.max(turn.arrives), end)
    };
    turns.iter().fold((0, 0), add).0
}

/// `turns` are in order of arrival.
fn longest_queue(turns: &[Turn]) -> u64 {
    let mut starts: Vec<(u32, u32)> = turns
        .iter()
        .map(|turn| (turn.starts, turn.people))
        .collect();
    starts.sort_by_key(|&(tick, _)| tick);
    let (mut starts, mut queue, mut longest) = (starts.into_iter().peekable(), 0, 0);
    for together in turns.chunk_by(|a, b| a.arrives == b.arrives) {
        queue += together
            .iter()
            .map(|turn| u64::from(turn.people))
            .sum::<u64>();
        while let Some((_, people)) = starts.next_if(|&(tick, _)| tick <= together[0].arrives) {
            queue -= u64::from(people);
        }
        longest = queue.max(longest);
    }
    longest
}
