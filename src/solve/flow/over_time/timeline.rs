//! How many people take a link at each tick, with quick answers to "when is it next in use, or free?"

use super::tick_set::TickSet;
use crate::base::{Budget, Held, Limited};
use crate::map::Tick;
use crate::solve::flow::model::limit::Limit;

/// A count and two bits.
const BYTES_A_TICK: usize = 5;
/// The tables begin with room for so many ticks.
const FEWEST_TICKS: usize = 64;

/// Its tables reach only as far as people have taken the link. Most gates of a large building are idle after the
/// first minute, and cost no more for a longer evacuation.
pub(crate) struct Timeline {
    limit: Limit,
    is_unlimited: bool,
    horizon: Tick,
    counts: Vec<u32>,
    used: TickSet,
    /// Empty if there is no limit.
    free: TickSet,
}

impl Timeline {
    pub(crate) fn new(limit: Limit, horizon: Tick) -> Self {
        Self {
            limit,
            is_unlimited: limit.is_none(),
            horizon,
            counts: Vec::new(),
            used: TickSet::default(),
            free: TickSet::default(),
        }
    }

    /// Not for an exit of limited capacity, whose slots move with the horizon.
    pub(super) fn extend_to(&mut self, horizon: Tick) {
        self.horizon = horizon;
    }

    /// The memory that it has been given.
    pub(super) fn bytes(&self) -> usize {
        BYTES_A_TICK * self.counts.len()
    }

    /// Makes the tables reach a tick, so that people can be added at it.
    #[inline]
    pub(crate) fn reach(&mut self, tick: Tick, memory: &mut Held, budget: &Budget) -> Limited<()> {
        if tick.index() < self.counts.len() {
            Ok(())
        } else {
            self.grow(tick, memory, budget)
        }
    }

    #[cold]
    fn grow(&mut self, tick: Tick, memory: &mut Held, budget: &Budget) -> Limited<()> {
        let old = self.counts.len();
        let ticks = (2 * tick.index())
            .max(FEWEST_TICKS)
            .min(self.horizon.next().index());
        memory.grow(BYTES_A_TICK * (ticks - old))?;
        self.counts.reserve_exact(ticks - old);
        self.counts.resize(ticks, 0);
        let end = Tick(ticks as u32);
        self.used.grow_to(end);
        if !self.is_unlimited {
            self.free.grow_to(end);
            for tick in Tick::each(Tick(old as u32)..end) {
                self.free.set(tick, self.limit.room(tick, self.horizon) > 0);
            }
        }
        budget.spend(2 * (ticks - old))
    }

    #[inline]
    pub(super) fn count(&self, tick: Tick) -> u32 {
        self.counts.get(tick.index()).copied().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn spare(&self, tick: Tick) -> u32 {
        self.limit.room(tick, self.horizon) - self.count(tick)
    }

    pub(crate) fn add(&mut self, tick: Tick, people: i32) {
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
    pub(crate) fn next_free(&self, from: Tick) -> Option<Tick> {
        if self.is_unlimited {
            return Some(from);
        }
        let beyond_tables = || {
            self.limit
                .first_room(from.max(Tick(self.counts.len() as u32)), self.horizon)
        };
        self.free.next(from).or_else(beyond_tables)
    }
}
