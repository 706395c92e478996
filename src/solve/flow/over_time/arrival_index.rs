//! The groups of one zone that have been sent to one node, by their tick of arrival. It answers: of those
//! who arrive in these ticks, how soon could one be at each of the zone's other nodes instead?

use std::ops::Range;

use index_vec::{IndexVec, index_vec};
use multiversion::multiversion;

use crate::base::{Budget, index_type};
use crate::map::Tick;
use crate::solve::flow::model::crowd::{Column, Crowd, GroupId, Span, Zone, ZoneId};

index_type!(pub(super) ArrivalIndexId);

/// So many people of a group.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub group: GroupId,
    pub people: u32,
}

#[derive(Clone, Copy, Default)]
struct Position {
    bucket: usize,
    entry: usize,
}

/// The buckets that some ticks touch, and those among them that they fill.
struct Cover {
    touched: Range<usize>,
    filled: Range<usize>,
}

pub(super) struct ArrivalIndex {
    pub zone: ZoneId,
    pub column: Column,
    /// The zone's number of columns.
    width: usize,
    first_tick: Tick,
    /// A bucket spans 2 to this power ticks, which is one unless there are few groups.
    shift: u32,
    pub buckets: Vec<Vec<Entry>>,
    /// A segment tree over the buckets, with a row for each of its nodes: the least arrival for each column.
    /// Empty until it is first asked.
    least: Vec<Tick>,
    /// For each bucket and column, how many entries have that least arrival. While one is left, it stands.
    ties: Vec<u32>,
    /// The buckets whose rows of the tree are out of date.
    stale: Vec<usize>,
    is_stale: Vec<bool>,
    /// For each column, the entry that was last found. The next is mostly close by.
    hints: IndexVec<Column, Position>,
}

impl ArrivalIndex {
    pub(super) fn new(id: ZoneId, zone: &Zone, column: Column) -> Self {
        let Span { first, last } = zone.spans[column];
        let width = zone.nodes.len();
        // This keeps the trees of a zone within the size of its arrivals.
        let most_buckets = (zone.groups / (2 * width)).max(1);
        let mut shift = 0;
        while (last - first).index() >> shift >= most_buckets {
            shift += 1;
        }
        Self {
            zone: id,
            column,
            width,
            first_tick: first,
            shift,
            buckets: vec![Vec::new(); ((last - first).index() >> shift) + 1],
            least: Vec::new(),
            ties: Vec::new(),
            stale: Vec::new(),
            is_stale: Vec::new(),
            hints: index_vec![Position::default(); width],
        }
    }

    /// The most memory that one of a zone's comes to own.
    pub(super) fn most_bytes(zone: &Zone) -> usize {
        /// A group's share of the tree and the ties.
        const IN_TREE: usize = 6;
        /// Its entries and its share of the buckets, in all the zone's together.
        const IN_BUCKETS: usize = 48;
        let width = zone.nodes.len();
        size_of::<Vec<Entry>>()
            + size_of::<Position>() * width
            + (IN_TREE + IN_BUCKETS.div_ceil(width)) * zone.groups
    }

    fn bucket(&self, tick: Tick) -> usize {
        tick.saturating_sub(self.first_tick).index() >> self.shift
    }

    /// A node's row of the tree. The buckets are its last nodes.
    fn row(&self, node: usize) -> &[Tick] {
        &self.least[node * self.width..][..self.width]
    }

    /// Sends more people of a group here, or fewer.
    pub(super) fn add(&mut self, crowd: &Crowd, group: GroupId, people: i32) {
        let arrivals = crowd.arrivals_of(group);
        let index = self.bucket(arrivals[self.column.index()]);
        let bucket = &mut self.buckets[index];
        // A group that comes whole cannot be here already, which spares the search.
        let is_whole = people == crowd.groups[group].people as i32;
        let known = if is_whole {
            None
        } else {
            bucket.iter().rposition(|entry| entry.group == group)
        };
        if let Some(entry) = known {
            bucket[entry].people = bucket[entry].people.strict_add_signed(people);
            if bucket[entry].people > 0 {
                return;
            }
            bucket.swap_remove(entry);
        } else {
            bucket.push(Entry {
                group,
                people: people as u32,
            });
        }
        if self.is_stale.get(index) == Some(&false) {
            self.count_ties(index, arrivals, people.signum());
        }
    }

    /// Notes that an entry has joined a bucket or left it, and whether that changes a least arrival.
    fn count_ties(&mut self, bucket: usize, arrivals: &[Tick], change: i32) {
        let leaf = &self.least[(self.buckets.len() + bucket) * self.width..];
        let ties = &mut self.ties[bucket * self.width..];
        let mut has_changed = false;
        for ((ties, &least), &arrival) in ties.iter_mut().zip(leaf).zip(arrivals) {
            *ties = ties.wrapping_add_signed(if arrival == least { change } else { 0 });
            has_changed |= arrival < least || *ties == 0;
        }
        if has_changed {
            self.is_stale[bucket] = true;
            self.stale.push(bucket);
        }
    }

    fn cover(&self, ticks: &Range<Tick>) -> Cover {
        let count = self.buckets.len();
        let rounded_down = |tick: Tick| self.bucket(tick).min(count);
        let rounded_up = |tick: Tick| {
            tick.saturating_sub(self.first_tick)
                .index()
                .div_ceil(1 << self.shift)
                .min(count)
        };
        let touched = rounded_down(ticks.start)..rounded_up(ticks.end);
        // A lone bucket is read sooner than a tree is kept up for it.
        if count == 1 {
            return Cover {
                touched,
                filled: 0..0,
            };
        }
        let first_filled = rounded_up(ticks.start);
        Cover {
            touched,
            filled: first_filled..rounded_down(ticks.end).max(first_filled),
        }
    }

    /// Sets `soonest` to the least arrival, for each column, of the groups that arrive here in these ticks.
    pub(super) fn soonest_elsewhere(
        &mut self,
        crowd: &Crowd,
        ticks: &Range<Tick>,
        soonest: &mut Vec<Tick>,
        budget: &Budget,
    ) {
        let rows = least_arrivals(self, crowd, ticks, soonest);
        // A vector instruction takes eight of a row at once.
        budget.count(rows * (4 + self.width / 8));
    }

    /// Returns the rows that it has read.
    #[inline(always)]
    fn read_least_arrivals(
        &mut self,
        crowd: &Crowd,
        ticks: &Range<Tick>,
        soonest: &mut Vec<Tick>,
    ) -> usize {
        soonest.clear();
        soonest.resize(self.width, Tick::NEVER);
        let Cover { touched, filled } = self.cover(ticks);
        let before = touched.start..filled.start.min(touched.end);
        let after = filled.end.max(touched.start)..touched.end;
        let mut rows = 1;
        for bucket in before.chain(after) {
            rows += self.buckets[bucket].len();
            for entry in &self.buckets[bucket] {
                let arrivals = crowd.arrivals_of(entry.group);
                if ticks.contains(&arrivals[self.column.index()]) {
                    lower(soonest, arrivals);
                }
            }
        }
        if filled.is_empty() {
            return rows;
        }

        rows += self.refresh(crowd);
        let mut left = self.buckets.len() + filled.start;
        let mut right = self.buckets.len() + filled.end;
        while left < right {
            if left % 2 == 1 {
                lower(soonest, self.row(left));
            }
            if right % 2 == 1 {
                lower(soonest, self.row(right - 1));
            }
            left = left.div_ceil(2);
            right /= 2;
            rows += 1;
        }
        rows
    }

    /// Brings the tree up to date, and returns the rows that it has read.
    #[inline(always)]
    fn refresh(&mut self, crowd: &Crowd) -> usize {
        let count = self.buckets.len();
        let width = self.width;
        if self.least.is_empty() {
            self.least = vec![Tick::NEVER; 2 * count * width];
            self.ties = vec![0; count * width];
            self.is_stale = vec![true; count];
            self.stale = (0..count).collect();
        }
        let mut rows = 0;
        for bucket in self.stale.drain(..) {
            self.is_stale[bucket] = false;
            let leaf = &mut self.least[(count + bucket) * width..][..width];
            let ties = &mut self.ties[bucket * width..][..width];
            leaf.fill(Tick::NEVER);
            for entry in &self.buckets[bucket] {
                for ((least, ties), &arrival) in leaf
                    .iter_mut()
                    .zip(&mut *ties)
                    .zip(crowd.arrivals_of(entry.group))
                {
                    *ties = if arrival < *least {
                        1
                    } else {
                        *ties + u32::from(arrival == *least)
                    };
                    least.0 = arrival.0.min(least.0);
                }
            }
            rows += self.buckets[bucket].len();

            let mut node = (count + bucket) / 2;
            while node > 0 {
                let (parents, children) = self.least.split_at_mut(2 * node * width);
                let (left, right) = children.split_at(width);
                let row = &mut parents[node * width..][..width];
                for ((least, &left), &right) in row.iter_mut().zip(left).zip(right) {
                    least.0 = left.0.min(right.0);
                }
                node /= 2;
                rows += 1;
            }
        }
        rows
    }

    /// The entry behind a value that [`ArrivalIndex::soonest_elsewhere`] has just given.
    pub(super) fn find(
        &mut self,
        crowd: &Crowd,
        ticks: &Range<Tick>,
        column: Column,
        arrival: Tick,
    ) -> Option<Entry> {
        let Cover { touched, filled } = self.cover(ticks);
        let hint = self.hints[column];
        let hinted = Some(hint.bucket).filter(|bucket| touched.contains(bucket));
        for bucket in hinted.into_iter().chain(touched.rev()) {
            if filled.contains(&bucket)
                && self.row(self.buckets.len() + bucket)[column.index()] != arrival
            {
                continue;
            }
            let entries = &self.buckets[bucket];
            let middle = hint.entry.min(entries.len());
            for entry in (middle..entries.len()).chain(0..middle) {
                let arrivals = crowd.arrivals_of(entries[entry].group);
                if arrivals[column.index()] == arrival
                    && ticks.contains(&arrivals[self.column.index()])
                {
                    self.hints[column] = Position { bucket, entry };
                    return Some(entries[entry]);
                }
            }
        }
        None
    }
}

/// The baseline has no instruction for the least of unsigned numbers, which is most of this work.
#[multiversion(targets("x86_64+avx2"))]
fn least_arrivals(
    index: &mut ArrivalIndex,
    crowd: &Crowd,
    ticks: &Range<Tick>,
    soonest: &mut Vec<Tick>,
) -> usize {
    index.read_least_arrivals(crowd, ticks, soonest)
}

#[inline(always)]
fn lower(least: &mut [Tick], row: &[Tick]) {
    for (least, &arrival) in least.iter_mut().zip(row) {
        least.0 = arrival.0.min(least.0);
    }
}
