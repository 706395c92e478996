//! The best route so far, and what is proven about it.

use super::walks::Walk;
use crate::map::Steps;

pub(super) struct Incumbent {
    /// [`Steps::NEVER`] until there is a route.
    pub time: Steps,
    pub walks: Vec<Walk>,
    pub lower_bound: Steps,
}

impl Incumbent {
    pub(super) fn none() -> Self {
        Self {
            time: Steps::NEVER,
            walks: Vec::new(),
            lower_bound: Steps::ZERO,
        }
    }

    /// Whether a faster route may still exist.
    pub(super) fn is_open(&self) -> bool {
        self.lower_bound < self.time
    }

    /// Takes a route, if it is faster.
    pub(super) fn offer(&mut self, time: Steps, walks: Vec<Walk>) {
        if time < self.time {
            self.time = time;
            self.walks = walks;
        }
    }

    pub(super) fn raise_bound(&mut self, proven: Steps) {
        self.lower_bound = self.lower_bound.max(proven.min(self.time));
    }
}
