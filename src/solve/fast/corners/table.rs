//! What pays for itself over many questions: the corners that each corner sees, and its distances from a few
//! landmarks, which bound the way that is left much better than the octile distance does.

use super::ground::{ALL_HEADINGS, Ground, Headings, Length, Link};
use crate::algo::queue::Heap;
use crate::algo::union_find::UnionFind;
use crate::base::{Budget, Limited, List};

const LANDMARKS: usize = 8;

/// The distance from each landmark. It is 0 for a corner that the landmarks do not reach.
pub(super) type Bearings = [Length; LANDMARKS];

/// No way between two cells is shorter, by the triangle inequality.
#[inline]
pub(super) fn bound(one: &Bearings, other: &Bearings) -> Length {
    let mut most = 0;
    for (one, other) in one.iter().zip(other) {
        most = most.max(one.abs_diff(*other));
    }
    most
}

pub(super) struct Table {
    links: List<Link>,
    /// Where the links of each corner begin, and last where they all end.
    first_links: List<usize>,
    bearings: List<Bearings>,
}

impl Table {
    pub(super) fn of(ground: &Ground, budget: &Budget) -> Limited<Self> {
        let mut table = Self {
            links: List::new(budget),
            first_links: List::collect([0], budget)?,
            bearings: List::filled(ground.corners.len(), [0; LANDMARKS], budget)?,
        };
        for &corner in ground.corners.iter() {
            budget.spend(ground.look(corner, ALL_HEADINGS, &mut table.links))?;
            table.first_links.push(table.links.len());
        }
        if let Some(first) = table.corner_of_largest_part(budget)? {
            table.place_landmarks(first, ground, budget)?;
        }
        Ok(table)
    }

    #[inline]
    pub(super) fn links(&self, corner: u32) -> &[Link] {
        let corner = corner as usize;
        &self.links[self.first_links[corner]..self.first_links[corner + 1]]
    }

    #[inline]
    pub(super) fn bearings(&self, corner: u32) -> &Bearings {
        &self.bearings[corner as usize]
    }

    /// Those of a cell, from the corners by which it is entered.
    pub(super) fn bearings_beyond(&self, links: &[Link]) -> Bearings {
        let mut least = [Length::MAX; LANDMARKS];
        for link in links {
            for (least, distance) in least.iter_mut().zip(self.bearings(link.corner)) {
                *least = (*least).min(distance + link.length);
            }
        }
        least
    }

    /// Most questions are about the largest of the parts that walls divide a floor into.
    fn corner_of_largest_part(&self, budget: &Budget) -> Limited<Option<u32>> {
        let count = self.bearings.len();
        let mut parts = UnionFind::new(count, budget)?;
        for corner in 0..count {
            let links = self.links(corner as u32);
            budget.spend(links.len())?;
            for link in links.iter().filter(|link| (link.corner as usize) < corner) {
                parts.join(corner, link.corner as usize);
            }
        }
        let mut sizes = List::filled(count, 0_u32, budget)?;
        for corner in 0..count {
            sizes[parts.find(corner)] += 1;
        }
        Ok((0..count as u32).max_by_key(|&corner| sizes[corner as usize]))
    }

    /// Each is the corner that is furthest from `first` and from the landmarks so far.
    fn place_landmarks(&mut self, first: u32, ground: &Ground, budget: &Budget) -> Limited<()> {
        let mut nearest = self.distances_from(first, ground, budget)?;
        for landmark in 0..LANDMARKS {
            let furthest = (0..nearest.len()).max_by_key(|&corner| nearest[corner]);
            let distances =
                self.distances_from(furthest.unwrap_or_default() as u32, ground, budget)?;
            for (corner, &distance) in distances.iter().enumerate() {
                nearest[corner] = nearest[corner].min(distance);
                self.bearings[corner][landmark] = distance.unwrap_or(0);
            }
        }
        Ok(())
    }

    fn distances_from(
        &self,
        source: u32,
        ground: &Ground,
        budget: &Budget,
    ) -> Limited<List<Option<Length>>> {
        let mut distances = List::filled(self.bearings.len(), None, budget)?;
        distances[source as usize] = Some(0);
        let mut queue = Heap::new(budget);
        queue.push((0, source, 0 as Headings));
        while let Some((distance, corner, came)) = queue.pop()? {
            if distances[corner as usize] != Some(distance) {
                continue;
            }
            let onward = ground.onward(corner, came);
            for link in self.links(corner) {
                let known = &mut distances[link.corner as usize];
                let further = distance + link.length;
                if link.headings & !onward == 0 && known.is_none_or(|known| further < known) {
                    *known = Some(further);
                    queue.push((further, link.corner, link.headings));
                }
            }
        }
        Ok(distances)
    }
}
