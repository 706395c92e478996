//! A* over the corners.

use super::ground::{Ground, Headings, Length, Link, STRAIGHT, Spot};
use super::table::{self, Bearings, Table};
use crate::algo::queue::Heap;
use crate::base::{Budget, Limited, List};
use crate::map::Steps;

/// In place of a corner, for the way from the start.
const START: u32 = u32::MAX;

/// Lists begin with room for so many, which spares most searches their growth.
const USUAL_CORNERS: usize = 192;

/// The fastest way to a corner so far.
struct Reached {
    corner: u32,
    /// Its place in the list of those that are reached.
    parent: u32,
    length: Length,
    /// No way from here to the exit is shorter.
    to_go: Length,
    /// Those of the steps from the parent.
    came: Headings,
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
    let mut links = List::with_capacity(USUAL_CORNERS, budget)?;
    budget.spend(ground.ways_from(exit, &mut links))?;
    if links.is_empty() {
        return Ok(None);
    }
    let mut search = Search {
        ground,
        table: table.map(|table| (table, table.bearings_beyond(&links))),
        exit,
        slots: List::filled(ground.corners.len(), Slot::default(), budget)?,
        reached: List::with_capacity(USUAL_CORNERS, budget)?,
        queue: Heap::new(budget),
    };
    for link in links.iter() {
        search.slots[link.corner as usize].0 = Slot::SEES_EXIT;
    }
    links.clear();
    budget.spend(ground.ways_from(start, &mut links))?;
    for &link in links.iter() {
        search.offer(START, 0, link);
    }

    let Some(mut place) = search.run(&mut links, lower_bound, budget)? else {
        return Ok(None);
    };
    let mut turns = Vec::with_capacity(USUAL_CORNERS / 2);
    turns.push(exit);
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
    fn run(
        &mut self,
        seen: &mut List<Link>,
        lower_bound: &mut Steps,
        budget: &Budget,
    ) -> Limited<Option<u32>> {
        while let Some(rank) = self.queue.pop()? {
            let (bound, place) = ((rank >> 64) as Length, rank as u32);
            let Reached {
                corner,
                length,
                to_go,
                came,
                ..
            } = self.reached[place as usize];
            if bound > length + to_go {
                continue;
            }
            *lower_bound = Steps(bound as f64 / STRAIGHT as f64);
            if self.slots[corner as usize].0 & Slot::SEES_EXIT != 0 {
                return Ok(Some(place));
            }
            let onward = self.ground.onward(corner, came);
            let links = match self.table {
                Some((table, _)) => table.links(corner),
                None => {
                    seen.clear();
                    budget.count(self.ground.look(
                        self.ground.corners[corner as usize],
                        onward,
                        seen,
                    ));
                    &seen[..]
                }
            };
            budget.count(links.len());
            for &link in links {
                if link.headings & !onward == 0 {
                    self.offer(place, length, link);
                }
            }
        }
        Ok(None)
    }

    /// Takes a way to a corner if it is the fastest so far.
    #[inline]
    fn offer(&mut self, parent: u32, length_before: Length, link: Link) {
        let length = length_before + link.length;
        let place = match self.slots[link.corner as usize].place() {
            Some(place) if self.reached[place as usize].length <= length => return,
            Some(place) => place,
            None => self.add(link.corner),
        };
        let reached = &mut self.reached[place as usize];
        reached.parent = parent;
        reached.length = length;
        reached.came = link.headings;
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
            came: 0,
        });
        let count = self.reached.len() as u32;
        self.slots[corner as usize].0 |= count;
        count - 1
    }
}
