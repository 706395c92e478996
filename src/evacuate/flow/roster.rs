//! The groups of one zone that have been sent to one node, by their tick of arrival. It answers: of those
//! who arrive in these ticks, how soon could one be at each of the zone's other nodes instead?

use std::cell::Cell;
use std::ops::Range;

use crate::evacuate::crowd::{Crowd, Zone};

pub(super) struct Roster {
    pub zone: u32,
    pub column: u32,
    first_tick: u32,
    /// A bucket spans 2 to this power ticks, which is one unless there are few groups.
    shift: u32,
    /// `(group, people)`
    pub buckets: Vec<Vec<(u32, u32)>>,
    /// A segment tree over the buckets: the least arrival for each column. Empty until it is first asked.
    least: Vec<u32>,
    /// For each bucket and column, how many entries have that least arrival. While one is left, it stands.
    ties: Vec<u32>,
    /// For each column, the bucket and entry that were last found. The next is mostly close by.
    hints: Vec<Cell<(usize, usize)>>,
    stale: Vec<u32>,
    is_stale: Vec<bool>,
}

impl Roster {
    pub(super) fn new(index: u32, zone: &Zone, column: u32) -> Self {
        let (first_tick, last_tick) = zone.spans[column as usize];
        // This keeps the trees of a zone within the size of its arrivals.
        let most = (zone.groups / (2 * zone.nodes.len())).max(1) as u32;
        let shift = (0..32)
            .find(|shift| (last_tick - first_tick) >> shift < most)
            .unwrap_or(31);
        let buckets = vec![Vec::new(); ((last_tick - first_tick) >> shift) as usize + 1];
        Self {
            zone: index,
            column,
            first_tick,
            shift,
            buckets,
            least: Vec::new(),
            ties: Vec::new(),
            hints: vec![Cell::default(); zone.nodes.len()],
            stale: Vec::new(),
            is_stale: Vec::new(),
        }
    }

    fn bucket(&self, tick: u32) -> usize {
        (tick.saturating_sub(self.first_tick) >> self.shift) as usize
    }

    /// Sends more people of a group here, or fewer.
    pub(super) fn add(&mut self, crowd: &Crowd, group: u32, people: i32) {
        let row = crowd.arrivals_of(group);
        let index = self.bucket(row[self.column as usize]);
        let bucket = &mut self.buckets[index];
        let is_whole = people == crowd.groups[group as usize].people as i32;
        match if is_whole {
            None
        } else {
            bucket.iter().rposition(|entry| entry.0 == group)
        } {
            Some(entry) if bucket[entry].1 as i32 == -people => _ = bucket.swap_remove(entry),
            Some(entry) => return bucket[entry].1 = bucket[entry].1.strict_add_signed(people),
            None => bucket.push((group, people as u32)),
        }
        if self.is_stale.get(index) == Some(&false) {
            let leaf = &self.least[(self.buckets.len() + index) * row.len()..];
            let mut has_changed = false;
            for ((ties, &least), &arrival) in
                self.ties[index * row.len()..].iter_mut().zip(leaf).zip(row)
            {
                *ties =
                    ties.wrapping_add_signed(if arrival == least { people.signum() } else { 0 });
                has_changed |= arrival < least || *ties == 0;
            }
            self.is_stale[index] = has_changed;
            self.stale.extend(has_changed.then_some(index as u32));
        }
    }

    fn entries(
        &self,
        crowd: &Crowd,
        bucket: usize,
        ticks: &Range<u32>,
    ) -> impl Iterator<Item = (u32, u32)> {
        self.buckets[bucket]
            .iter()
            .copied()
            .filter(|&(group, _)| ticks.contains(&crowd.arrivals_of(group)[self.column as usize]))
    }

    /// The buckets that some ticks touch, and those that they fill.
    fn cover(&self, ticks: &Range<u32>) -> (Range<usize>, Range<usize>) {
        let count = self.buckets.len();
        let up = |tick: u32| {
            (tick
                .saturating_sub(self.first_tick)
                .div_ceil(1 << self.shift) as usize)
                .min(count)
        };
        let touched = self.bucket(ticks.start).min(count)..up(ticks.end);
        let filled = up(ticks.start)..self.bucket(ticks.end).min(count).max(up(ticks.start));
        (touched, if count == 1 { 0..0 } else { filled })
    }

    /// Sets `soonest` to the least arrival, for each column, of the groups that arrive here in these ticks.
    pub(super) fn soonest_elsewhere(
        &mut self,
        crowd: &Crowd,
        ticks: &Range<u32>,
        soonest: &mut Vec<u32>,
    ) {
        let width = crowd.zones[self.zone as usize].nodes.len();
        soonest.clear();
        soonest.resize(width, u32::MAX);
        let (touched, filled) = self.cover(ticks);
        for bucket in (touched.start..filled.start.min(touched.end))
            .chain(filled.end.max(touched.start)..touched.end)
        {
            self.entries(crowd, bucket, ticks)
                .for_each(|(group, _)| lower(soonest, crowd.arrivals_of(group)));
        }
        if filled.is_empty() {
            return;
        }
        self.refresh(crowd, width);
        let (mut left, mut right) = (
            filled.start + self.buckets.len(),
            filled.end + self.buckets.len(),
        );
        while left < right {
            for node in [
                (left % 2 == 1).then_some(left),
                (right % 2 == 1).then(|| right - 1),
            ]
            .into_iter()
            .flatten()
            {
                lower(soonest, &self.least[node * width..][..width]);
            }
            (left, right) = (left.div_ceil(2), right / 2);
        }
    }

    fn refresh(&mut self, crowd: &Crowd, width: usize) {
        let count = self.buckets.len();
        if self.least.is_empty() {
            self.ties = vec![0; count * width];
            (self.least, self.is_stale, self.stale) = (
                vec![u32::MAX; 2 * count * width],
                vec![true; count],
                (0..count as u32).collect(),
            );
        }
        for bucket in self.stale.drain(..).map(|bucket| bucket as usize) {
            self.is_stale[bucket] = false;
            let leaf = &mut self.least[(count + bucket) * width..][..width];
            leaf.fill(u32::MAX);
            let ties = &mut self.ties[bucket * width..][..width];
            for &(group, _) in &self.buckets[bucket] {
                for ((least, ties), &arrival) in leaf
                    .iter_mut()
                    .zip(&mut *ties)
                    .zip(crowd.arrivals_of(group))
                {
                    *ties = if arrival < *least {
                        1
                    } else {
                        *ties + u32::from(arrival == *least)
                    };
                    *least = arrival.min(*least);
                }
            }
            let mut node = (count + bucket) / 2;
            while node > 0 {
                let (parents, children) = self.least.split_at_mut(2 * node * width);
                let (left, right) = children.split_at(width);
                parents[node * width..][..width]
                    .iter_mut()
                    .zip(left.iter().zip(right))
                    .for_each(|(least, (a, b))| *least = *a.min(b));
                node /= 2;
            }
        }
    }

    /// The `(group, people)` behind a value that [`Roster::soonest_elsewhere`] has just given.
    pub(super) fn find(
        &self,
        crowd: &Crowd,
        ticks: &Range<u32>,
        column: u32,
        arrival: u32,
    ) -> Option<(u32, u32)> {
        let (width, (touched, filled)) = (
            crowd.zones[self.zone as usize].nodes.len(),
            self.cover(ticks),
        );
        let may_hold = |bucket: &usize| {
            !filled.contains(bucket)
                || self.least[(self.buckets.len() + bucket) * width + column as usize] == arrival
        };
        let (last_bucket, last_entry) = self.hints[column as usize].get();
        let hinted = touched.contains(&last_bucket).then_some(last_bucket);
        hinted
            .into_iter()
            .chain(touched.rev())
            .filter(may_hold)
            .find_map(|bucket| {
                let entries = &self.buckets[bucket];
                let is_it = |&entry: &usize| {
                    let row = crowd.arrivals_of(entries[entry].0);
                    row[column as usize] == arrival && ticks.contains(&row[self.column as usize])
                };
                let middle = last_entry.min(entries.len());
                let entry = (middle..entries.len()).chain(0..middle).find(is_it)?;
                self.hints[column as usize].set((bucket, entry));
                Some(entries[entry])
            })
    }
}

#[inline]
fn lower(least: &mut [u32], row: &[u32]) {
    least
        .iter_mut()
        .zip(row)
        .for_each(|(least, &arrival)| *least = arrival.min(*least));
}
