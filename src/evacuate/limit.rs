//! How many people a gate, flight or exit lets start through, and when.

use std::collections::VecDeque;
use std::ops::Range;

use super::tick::{Tally, Tick};
use crate::map::{Exit, ExitLimit, Rate};

/// The room where there is no limit: more than any crowd.
const ANY_NUMBER: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Limit {
    None,
    Rate(Rate),
    Capacity { people: u32, transit: Tick },
}

/// The people whom a rate has let through before a tick.
#[inline]
fn passed_before(rate: Rate, tick: Tick) -> u64 {
    u64::from(tick.0) * u64::from(rate.thousandths) / 1000
}

impl Limit {
    pub(super) fn of_rate(rate: Option<Rate>) -> Self {
        rate.map_or(Self::None, Self::Rate)
    }

    pub(super) fn of_exit(exit: Exit) -> Self {
        match exit.limit {
            None => Self::None,
            Some(ExitLimit::Rate(rate)) => Self::Rate(rate),
            Some(ExitLimit::Capacity(people)) => Self::Capacity {
                people,
                transit: Tick(exit.transit),
            },
        }
    }

    /// The most who can start in some ticks.
    #[inline]
    pub(super) fn within(self, ticks: Range<Tick>) -> u64 {
        if ticks.is_empty() {
            return 0;
        }
        match self {
            Self::None => ANY_NUMBER.into(),
            Self::Rate(rate) => passed_before(rate, ticks.end) - passed_before(rate, ticks.start),
            Self::Capacity { people, transit } => {
                let rounds = (ticks.end - ticks.start).0.div_ceil(transit.0);
                u64::from(people) * u64::from(rounds)
            }
        }
    }

    /// The room at a tick, if everyone is to be out by `horizon`.
    ///
    /// An exit of limited capacity is given fixed slots, one transit apart and ending at the horizon. That
    /// loses nothing: in any schedule, each person can be put off to the latest slot that is still free.
    #[inline]
    pub(super) fn room(self, tick: Tick, horizon: Tick) -> u32 {
        if let Self::Capacity { transit, .. } = self {
            let is_slot = tick + transit <= horizon && (horizon - tick).0.is_multiple_of(transit.0);
            if !is_slot {
                return 0;
            }
        }
        self.within(tick..tick.next()) as u32
    }

    /// People a tick, in the long run.
    pub(super) fn pace(self) -> f64 {
        match self {
            Self::None => f64::INFINITY,
            Self::Rate(rate) => rate.per_second(),
            Self::Capacity { people, transit } => f64::from(people) / f64::from(transit.0),
        }
    }
}

/// Lets people through in order of arrival, each as soon as there is room.
pub(super) struct Turnstile {
    limit: Limit,
    now: Tick,
    /// Those who have started at this tick or, with a capacity, who are in transit.
    taken: u32,
    /// With a capacity: when those in transit are out.
    leaving: VecDeque<Tally>,
}

impl Turnstile {
    pub(super) fn new(limit: Limit) -> Self {
        Self {
            limit,
            now: Tick::ZERO,
            taken: 0,
            leaving: VecDeque::new(),
        }
    }

    /// Starts as many of these people as can go together, at the first tick with room. Gives up past the
    /// longest evacuation.
    pub(super) fn admit(&mut self, waiting: Tally) -> Option<Tally> {
        self.move_to(waiting.tick);
        while self.now <= Tick::LONGEST && self.room() == 0 {
            self.move_to(self.next_room());
        }
        if self.now > Tick::LONGEST {
            return None;
        }
        let people = waiting.people.min(self.room());
        self.taken += people;
        if let Limit::Capacity { transit, .. } = self.limit {
            self.leaving.push_back(Tally {
                tick: self.now + transit,
                people,
            });
        }
        Some(Tally {
            tick: self.now,
            people,
        })
    }

    fn room(&self) -> u32 {
        self.limit.within(self.now..self.now.next()) as u32 - self.taken
    }

    /// The first later tick that can have room.
    fn next_room(&self) -> Tick {
        match self.limit {
            Limit::None => self.now.next(),
            Limit::Rate(rate) => {
                let one_more = passed_before(rate, self.now.next()) + 1;
                let ticks_needed = (one_more * 1000).div_ceil(rate.thousandths.into());
                Tick(ticks_needed as u32 - 1)
            }
            Limit::Capacity { .. } => self.leaving.front().map_or(Tick::NEVER, |out| out.tick),
        }
    }

    fn move_to(&mut self, tick: Tick) {
        if tick <= self.now {
            return;
        }
        self.now = tick;
        while let Some(out) = self.leaving.pop_front_if(|out| out.tick <= tick) {
            self.taken -= out.people;
        }
        if self.leaving.is_empty() {
            self.taken = 0;
        }
    }
}
