//! How many people take a link at each tick, with quick answers to "when is it next in use, or free?"

use std::ops::Index;

use super::tick_set::TickSet;
use crate::base::{Budget, Held, Limited, List, Table};
use crate::map::Tick;
use crate::solve::flow::model::limit::Limit;
use crate::solve::flow::model::network::{Link, LinkId, Network};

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

/// That of each link of a network.
pub(crate) struct Timelines {
    of_links: Table<LinkId, Timeline>,
    memory: Held,
}

impl Timelines {
    pub(crate) fn new(network: &Network, horizon: Tick, budget: &Budget) -> Limited<Self> {
        let of_link = |link: &Link| Timeline::new(link.limit, horizon);
        Ok(Self {
            of_links: List::mapped(&network.links.raw, of_link, budget)?.into(),
            memory: budget.hold_nothing(),
        })
    }

    /// Has more people take a link at a tick, or fewer.
    #[inline]
    pub(crate) fn add(&mut self, link: LinkId, tick: Tick, people: i32) -> Limited<()> {
        let timeline = &mut self.of_links[link];
        if tick.index() >= timeline.counts.len() {
            timeline.grow(tick, &mut self.memory)?;
        }
        timeline.add(tick, people);
        Ok(())
    }

    /// Takes some of the people off a link.
    pub(super) fn remove(&mut self, link: LinkId, tick: Tick, people: u32) {
        self.of_links[link].add(tick, -(people as i32));
    }

    /// Not for an exit of limited capacity, whose slots move with the horizon.
    pub(super) fn extend_to(&mut self, link: LinkId, horizon: Tick) {
        self.of_links[link].horizon = horizon;
    }

    /// Empties a link's timeline for a new horizon, and returns the old one.
    pub(super) fn start_afresh(&mut self, link: LinkId, horizon: Tick) -> Timeline {
        let timeline = &mut self.of_links[link];
        self.memory.shrink(Timeline::bytes(timeline.counts.len()));
        std::mem::replace(timeline, Timeline::new(timeline.limit, horizon))
    }
}

impl Index<LinkId> for Timelines {
    type Output = Timeline;

    #[inline]
    fn index(&self, link: LinkId) -> &Timeline {
        &self.of_links[link]
    }
}

impl Timeline {
    /// A tick has a count and two bits.
    fn bytes(ticks: usize) -> usize {
        (size_of::<u32>() + 1) * ticks
    }

    fn new(limit: Limit, horizon: Tick) -> Self {
        Self {
            limit,
            is_unlimited: limit.is_none(),
            horizon,
            counts: Vec::new(),
            used: TickSet::default(),
            free: TickSet::default(),
        }
    }

    /// Makes the tables reach a tick.
    #[cold]
    fn grow(&mut self, tick: Tick, memory: &mut Held) -> Limited<()> {
        let old = self.counts.len();
        let ticks = (2 * tick.index())
            .max(FEWEST_TICKS)
            .min(self.horizon.next().index());
        memory.grow(Self::bytes(ticks - old))?;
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
        memory.budget.spend(ticks - old)
    }

    #[inline]
    pub(super) fn count(&self, tick: Tick) -> u32 {
        self.counts.get(tick.index()).copied().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn spare(&self, tick: Tick) -> u32 {
        self.limit.room(tick, self.horizon) - self.count(tick)
    }

    fn add(&mut self, tick: Tick, people: i32) {
        let count = self.counts[tick.index()].strict_add_signed(people);
        debug_assert!(
            count <= self.limit.room(tick, self.horizon),
            "a link is overfull"
        );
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
