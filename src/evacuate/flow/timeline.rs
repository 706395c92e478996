//! How many people take an arc at each tick, with quick answers to "when is it next in use, or free?"

use crate::evacuate::limit::Limit;

/// A set of ticks. A second level of bits says which words are not empty.
#[derive(Default)]
struct Ticks {
    words: Vec<u64>,
    summary: Vec<u64>,
}

impl Ticks {
    fn grow(&mut self, ticks: usize) {
        self.words.resize(ticks / 64 + 1, 0);
        self.summary.resize(ticks / 4096 + 1, 0);
    }

    fn set(&mut self, tick: u32, member: bool) {
        let put = |word: &mut u64, bit: usize, on: bool| {
            *word = *word & !(1 << (bit % 64)) | u64::from(on) << (bit % 64)
        };
        let word = tick as usize / 64;
        put(&mut self.words[word], tick as usize, member);
        put(&mut self.summary[word / 64], word, self.words[word] != 0);
    }

    #[inline]
    fn next(&self, from: u32) -> Option<u32> {
        let word = from as usize / 64;
        let rest = self.words.get(word)? >> (from % 64);
        if rest != 0 {
            return Some(from + rest.trailing_zeros());
        }
        let mut block = word / 64;
        let mut later = self.summary[block] & !1 << (word % 64);
        while later == 0 {
            block += 1;
            later = *self.summary.get(block)?;
        }
        let word = 64 * block + later.trailing_zeros() as usize;
        Some(64 * word as u32 + self.words[word].trailing_zeros())
    }
}

pub(in crate::evacuate) struct Timeline {
    limit: Limit,
    horizon: u32,
    /// Empty until somebody takes the arc.
    counts: Vec<u32>,
    used: Ticks,
    free: Ticks,
}

impl Timeline {
    pub(in crate::evacuate) fn new(limit: Limit, horizon: u32) -> Self {
        let mut timeline = Self {
            limit,
            horizon,
            counts: Vec::new(),
            used: Ticks::default(),
            free: Ticks::default(),
        };
        timeline.open_from(0);
        timeline
    }

    fn open_from(&mut self, first: u32) {
        if self.limit != Limit::None {
            self.free.grow(self.horizon as usize + 1);
            (first..=self.horizon)
                .for_each(|tick| self.free.set(tick, self.limit.room(tick, self.horizon) > 0));
        }
    }

    /// Not for an exit of limited capacity, whose slots move with the horizon.
    pub(super) fn extend_to(&mut self, horizon: u32) {
        let first = std::mem::replace(&mut self.horizon, horizon) + 1;
        self.open_from(first);
        if !self.counts.is_empty() {
            self.allocate();
        }
    }

    fn allocate(&mut self) {
        self.counts
            .reserve_exact(self.horizon as usize + 1 - self.counts.len());
        self.counts.resize(self.horizon as usize + 1, 0);
        self.used.grow(self.horizon as usize + 1);
    }

    pub(super) fn count(&self, tick: u32) -> u32 {
        self.counts.get(tick as usize).copied().unwrap_or(0)
    }

    pub(in crate::evacuate) fn spare(&self, tick: u32) -> u32 {
        self.limit.room(tick, self.horizon) - self.count(tick)
    }

    pub(in crate::evacuate) fn add(&mut self, tick: u32, people: i32) {
        if self.counts.is_empty() {
            self.allocate();
        }
        let count = &mut self.counts[tick as usize];
        *count = count.strict_add_signed(people);
        self.used.set(tick, *count > 0);
        if self.limit != Limit::None {
            self.free.set(tick, self.spare(tick) > 0);
        }
    }

    #[inline]
    pub(super) fn next_used(&self, from: u32) -> Option<u32> {
        self.used.next(from)
    }

    #[inline]
    pub(in crate::evacuate) fn next_free(&self, from: u32) -> Option<u32> {
        if self.limit == Limit::None {
            Some(from)
        } else {
            self.free.next(from)
        }
    }
}
