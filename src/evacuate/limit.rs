//! How many people a gate, flight or exit lets start through, and when.

use std::collections::VecDeque;

use super::MAX_TICKS;
use crate::map::{Exit, ExitLimit, Rate};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Limit {
    None,
    /// Thousandths of a person a tick.
    Rate(u64),
    Capacity {
        people: u32,
        transit: u32,
    },
}

impl Limit {
    pub(super) fn of_rate(rate: Option<Rate>) -> Self {
        rate.map_or(Self::None, |rate| Self::Rate(rate.0.into()))
    }

    pub(super) fn of_exit(exit: Exit) -> Self {
        match exit.limit {
            None => Self::None,
            Some(ExitLimit::Rate(rate)) => Self::of_rate(Some(rate)),
            Some(ExitLimit::Capacity(people)) => Self::Capacity {
                people,
                transit: exit.transit,
            },
        }
    }

    /// The most who can start in the ticks from `first` up to, but not at, `end`.
    pub(super) fn within(self, first: u32, end: u32) -> u64 {
        match self {
            _ if end <= first => 0,
            Self::None => u64::from(u32::MAX),
            Self::Rate(rate) => u64::from(end) * rate / 1000 - u64::from(first) * rate / 1000,
            Self::Capacity { people, transit } => {
                u64::from(people) * u64::from((end - first).div_ceil(transit))
            }
        }
    }

    /// The room at a tick, if everyone is to be out by `horizon`.
    ///
    /// An exit of limited capacity is given fixed slots, one transit apart and ending at the horizon. That
    /// loses nothing: in any schedule, each person can be put off to the latest slot that is still free.
    pub(super) fn room(self, tick: u32, horizon: u32) -> u32 {
        match self {
            Self::Capacity { transit, .. }
                if tick + transit > horizon || !(horizon - tick).is_multiple_of(transit) =>
            {
                0
            }
            _ => self.within(tick, tick + 1) as u32,
        }
    }

    /// People a tick, in the long run.
    pub(super) fn pace(self) -> f64 {
        match self {
            Self::None => f64::INFINITY,
            Self::Rate(rate) => rate as f64 / 1000.0,
            Self::Capacity { people, transit } => f64::from(people) / f64::from(transit),
        }
    }
}

/// Lets people through in order of arrival, each as soon as there is room.
pub(super) struct Turnstile {
    limit: Limit,
    tick: u32,
    /// Those who have started at this tick or, with a capacity, who are in transit.
    taken: u32,
    /// With a capacity: when those in transit are out.
    leaving: VecDeque<(u32, u32)>,
}

impl Turnstile {
    pub(super) fn new(limit: Limit) -> Self {
        Self {
            limit,
            tick: 0,
            taken: 0,
            leaving: VecDeque::new(),
        }
    }

    /// Calls `start` with each tick at which some of these people start, and how many. Gives up, and says
    /// so, past the longest horizon.
    pub(super) fn admit(
        &mut self,
        arrival: u32,
        mut count: u32,
        mut start: impl FnMut(u32, u32),
    ) -> bool {
        self.move_to(arrival);
        while count > 0 && self.tick <= MAX_TICKS {
            let room = match self.limit {
                Limit::Capacity { people, .. } => people - self.taken,
                limit => limit.within(self.tick, self.tick + 1) as u32 - self.taken,
            };
            match (count.min(room), self.limit) {
                (0, Limit::Rate(rate)) => self.move_to(
                    (((u64::from(self.tick) + 1) * rate / 1000 + 1) * 1000).div_ceil(rate) as u32
                        - 1,
                ),
                (0, _) => self.move_to(self.leaving.front().map_or(u32::MAX, |&(out, _)| out)),
                (people, limit) => {
                    start(self.tick, people);
                    self.taken += people;
                    count -= people;
                    if let Limit::Capacity { transit, .. } = limit {
                        self.leaving.push_back((self.tick + transit, people));
                    }
                }
            }
        }
        count == 0
    }

    fn move_to(&mut self, tick: u32) {
        if tick > self.tick {
            self.tick = tick;
            while let Some((_, people)) = self.leaving.pop_front_if(|&mut (out, _)| out <= tick) {
                self.taken -= people;
            }
            if self.leaving.is_empty() {
                self.taken = 0;
            }
        }
    }
}
