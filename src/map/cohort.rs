//! When people set off.

use std::collections::BTreeMap;

use super::{Cell, Map, TileId};
use crate::base::{Budget, Limited, List};

/// 2^64 over the golden ratio. Its multiples spread evenly, and form no stripes.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// The seconds before the first of a crowd sets off, and before the last.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Delay {
    pub first: u32,
    pub last: u32,
}

/// People who set off from one cell at one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cohort {
    pub start: Cell,
    pub delay: u32,
    pub people: u32,
}

/// A sort key that scatters the items of a list evenly.
pub(crate) fn scattered(index: usize) -> u64 {
    (index as u64).wrapping_mul(GOLDEN)
}

impl Delay {
    pub(crate) fn is_spread(self) -> bool {
        self.first < self.last
    }

    /// That of the person of this rank, from 0, to the nearest second. One alone goes in the middle.
    fn of_rank(self, rank: u128, people: u128) -> u32 {
        if people == 1 {
            return self.first.midpoint(self.last);
        }
        let span = u128::from(self.last - self.first);
        let gaps = people - 1;
        self.first + ((2 * rank * span + gaps) / (2 * gaps)) as u32
    }

    /// The first rank that sets off later than `delay`.
    fn first_rank_after(self, delay: u32, people: u128) -> u128 {
        let span = u128::from(self.last - self.first);
        let half_seconds = 2 * u128::from(delay - self.first) + 1;
        (half_seconds * (people - 1)).div_ceil(2 * span).max(1)
    }
}

impl Map {
    /// Everyone on the map, by cell and then by delay. A crowd is all the cells of one tile family.
    pub(crate) fn cohorts(&self, budget: &Budget) -> Limited<List<Cohort>> {
        let mut cohorts = List::new(budget);
        let mut spread_crowds = BTreeMap::<TileId, List<Cell>>::new();
        for start in self.starts() {
            budget.spend(2)?;
            let people = self.people_on(start);
            if people.delay.is_spread() {
                let crowd = spread_crowds.entry(self.tile(start).family);
                crowd.or_insert_with(|| List::new(budget)).push(start);
            } else {
                let cohort = Cohort {
                    start,
                    delay: people.delay.first,
                    people: people.count,
                };
                cohorts.push(cohort);
            }
        }
        for cells in spread_crowds.values() {
            self.spread_in_time(cells, &mut cohorts, budget)?;
        }
        cohorts.sort_unstable();
        Ok(cohorts)
    }

    /// The cells take turns to send one person each, in a scattered order, so that no end of a room goes first.
    /// Their counts differ by one at most, so with the fuller cells first no turn is ever skipped.
    fn spread_in_time(
        &self,
        cells: &[Cell],
        cohorts: &mut List<Cohort>,
        budget: &Budget,
    ) -> Limited<()> {
        let count_on = |index: usize| self.people_on(cells[index]).count;
        let mut order = List::collect(0..cells.len(), budget)?;
        order.sort_unstable_by_key(|&index| (std::cmp::Reverse(count_on(index)), scattered(index)));

        let span = self.people_on(cells[0]).delay;
        let everyone: u128 = order.iter().map(|&index| u128::from(count_on(index))).sum();
        let round = cells.len() as u128;
        for (turn, &index) in (0..).zip(&order) {
            let count = u128::from(count_on(index));
            let mut sent = 0;
            while sent < count {
                budget.step()?;
                let delay = span.of_rank(sent * round + turn, everyone);
                let later = span.first_rank_after(delay, everyone);
                let sent_by_then = (later - turn).div_ceil(round).min(count);
                let cohort = Cohort {
                    start: cells[index],
                    delay,
                    people: (sent_by_then - sent) as u32,
                };
                cohorts.push(cohort);
                sent = sent_by_then;
            }
        }
        Ok(())
    }
}
