//! How many people take a link at each tick, with quick answers to "when is it next in use, or free?"

use super::tick_set::TickSet;
use crate::budget::{Budget, Limited};
use crate::evacuate::limit::Limit;
use crate::evacuate::tick::Tick;

pub(in crate::evacuate) struct Timeline {
    limit: Limit,
    is_unlimited: bool,
    horizon: Tick,
    /// Empty until somebody takes the link.
    counts: Vec<u32>,
    used: TickSet,
    /// Empty if there is no limit.
    free: TickSet,
}

impl Timeline {
    pub(in crate::evacuate) fn new(limit: Limit, horizon: Tick, budget: &Budget) -> Limited<Self> {
        let mut timeline = Self {
            limit,
            is_unlimited: limit.is_none(),
            horizon,
            counts: Vec::new(),
            used: TickSet::default(),
            free: TickSet::default(),
        };
        timeline.open_from(Tick::ZERO, budget)?;
        Ok(timeline)
    }

    /// The most memory that one takes: a count and two bits for each tick.
    pub(in crate::evacuate) fn bytes(horizon: Tick) -> usize {
        5 * horizon.index()
    }

    fn open_from(&mut self, first: Tick, budget: &Budget) -> Limited<()> {
        if self.is_unlimited {
            return budget.spend(8);
        }
        self.free.grow_to(self.horizon);
        for tick in Tick::each(first..self.horizon.next()) {
            self.free.set(tick, self.limit.room(tick, self.horizon) > 0);
        }
        budget.spend(2 * (self.horizon.next() - first).index())
    }

    /// Not for an exit of limited capacity, whose slots move with the horizon.
    pub(super) fn extend_to(&mut self, horizon: Tick, budget: &Budget) -> Limited<()> {
        let first_new = self.horizon.next();
        self.horizon = horizon;
        if !self.counts.is_empty() {
            self.allocate();
            budget.spend(horizon.index() / 8)?;
        }
        self.open_from(first_new, budget)
    }

    fn allocate(&mut self) {
        let ticks = self.horizon.next().index();
        self.counts.reserve_exact(ticks - self.counts.len());
        self.counts.resize(ticks, 0);
        self.used.grow_to(self.horizon);
    }

    #[inline]
    pub(super) fn count(&self, tick: Tick) -> u32 {
        self.counts.get(tick.index()).copied().unwrap_or(0)
    }

    #[inline]
    pub(in crate::evacuate) fn spare(&self, tick: Tick) -> u32 {
        self.limit.room(tick, self.horizon) - self.count(tick)
    }

    pub(in crate::evacuate) fn add(&mut self, tick: Tick, people: i32) {
        if self.counts.is_empty() {
            self.allocate();
        }
        let count = self.counts[tick.index()].strict_add_signed(people);
        self.counts[tick.index()] = count;
        self.used.set(tick, count > 0);
        if !self.is_unlimited {
            self.free.set(tick, self.spare(tick) > 0);
        }
    }

    #[inline]
    pub(super) fn next_used(&self, from: Tick) -> Option<Tick> {
        self.used.next(from)
    }

    #[inline]
    pub(in crate::evacuate) fn next_free(&self, from: Tick) -> Option<Tick> {
        if self.is_unlimited {
            Some(from)
        } else {
            self.free.next(from)
        }
    }
}
