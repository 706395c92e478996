//! A* over the corners.

use super::ground::{Ground, Headings, Length, Link, STRAIGHT, Spot, onward};
use super::table::{self, Bearings, Table};
use crate::algo::queue::Heap;
use crate::base::{Budget, Limited, List};
use crate::map::Steps;

/// In place of a corner, for the way from the start.
const START: u32 = u32::MAX;

/// The fastest way to a corner so far.
struct Reached {
    corner: u32,
    /// Its place in the list of those that are reached.
    parent: u32,
    length: Length,
    /// No way from here to the exit is shorter.
    to_go: Length,
    headings: Headings,
}

/// The search has no more to do with a corner than this until it comes there, so a short one sets little up.
#[derive(Clone, Copy, Default)]
struct Slot(u32);

impl Slot {
    const SEES_EXIT: u32 = 1 << 31;

    /// Its place in the list of those that are reached.
    #[inline]
    fn place(self) -> Option<u32> {
        (self.0 & !Self::SEES_EXIT).checked_sub(1)
    }
}

struct Search<'a> {
    ground: &'a Ground,
    /// With the bearings of the exit.
    table: Option<(&'a Table, Bearings)>,
    exit: Spot,
    slots: List<Slot>,
    reached: List<Reached>,
    /// The least bound first, and among equals the corner nearest the exit.
    queue: Heap<u128>,
}

/// The start, the corners of a fastest way that passes any, and the exit.
pub(super) fn turns(
    ground: &Ground,
    table: Option<&Table>,
    [start, exit]: [Spot; 2],
    lower_bound: &mut Steps,
    budget: &Budget,
) -> Limited<Option<Vec<Spot>>> {
    let mut last_links = List::new(budget);
    budget.spend(ground.ways_from(exit, |link, _| last_links.push(link)))?;
    if last_links.is_empty() {
        return Ok(None);
    }
    let mut search = Search {
        ground,
        table: table.map(|table| (table, table.bearings_beyond(&last_links))),
        exit,
        slots: List::filled(ground.corners.len(), Slot::default(), budget)?,
        reached: List::new(budget),
        queue: Heap::new(budget),
    };
    for link in last_links.iter() {
        search.slots[link.corner as usize].0 = Slot::SEES_EXIT;
    }
    budget.spend(ground.ways_from(start, |link, headings| {
        search.offer(START, 0, link, headings);
    }))?;

    let Some(mut place) = search.run(lower_bound, budget)? else {
        return Ok(None);
    };
    let mut turns = vec![exit];
    while place != START {
        let reached = &search.reached[place as usize];
        turns.push(ground.corners[reached.corner as usize]);
        place = reached.parent;
    }
    turns.push(start);
    turns.reverse();
    Ok(Some(turns))
}

impl Search<'_> {
    /// The place of the last corner. One that sees the exit has the true way out for its bound, so the first
    /// to leave the queue is the best.
    fn run(&mut self, lower_bound: &mut Steps, budget: &Budget) -> Limited<Option<u32>> {
        while let Some(rank) = self.queue.pop()? {
            let (bound, place) = ((rank >> 64) as Length, rank as u32);
            let Reached {
                corner,
                length,
                to_go,
                headings,
                ..
            } = self.reached[place as usize];
            if bound > length + to_go {
                continue;
            }
            *lower_bound = Steps(bound as f64 / STRAIGHT as f64);
            if self.slots[corner as usize].0 & Slot::SEES_EXIT != 0 {
                return Ok(Some(place));
            }
            let (ground, table) = (self.ground, self.table.as_ref().map(|&(table, _)| table));
            let offer = |link: Link| self.offer(place, length, link, onward(link.heading));
            budget.count(match table {
                Some(table) => table.look(corner, headings, offer),
                None => ground.look(ground.corners[corner as usize], headings, offer),
            });
        }
        Ok(None)
    }

    /// Takes a way to a corner if it is the fastest so far.
    #[inline]
    fn offer(&mut self, parent: u32, length_before: Length, link: Link, headings: Headings) {
        let length = length_before + link.length;
        let place = match self.slots[link.corner as usize].place() {
            Some(place) if self.reached[place as usize].length <= length => return,
            Some(place) => place,
            None => self.add(link.corner),
        };
        let reached = &mut self.reached[place as usize];
        reached.parent = parent;
        reached.length = length;
        reached.headings = headings;
        let bound = u128::from(length + reached.to_go);
        let nearness = u128::from(reached.to_go >> 28);
        self.queue
            .push(bound << 64 | nearness << 32 | u128::from(place));
    }

    #[inline]
    fn add(&mut self, corner: u32) -> u32 {
        let mut to_go = self.ground.corners[corner as usize].octile(self.exit);
        if let Some((table, exit)) = &self.table {
            to_go = to_go.max(table::bound(table.bearings(corner), exit));
        }
        self.reached.push(Reached {
            corner,
            parent: START,
            length: Length::MAX,
            to_go,
            headings: 0,
        });
        let count = self.reached.len() as u32;
        self.slots[corner as usize].0 |= count;
        count - 1
    }
}
