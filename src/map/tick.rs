//! The time of an evacuation: whole seconds.

use crate::algo::queue::Cost;
use std::ops::{Add, AddAssign, Range, Sub};

use super::{Map, Steps, TOLERANCE};

/// A moment, counted in whole seconds from 0, or the time between two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Tick(pub u32);

impl Tick {
    pub(crate) const ZERO: Self = Self(0);
    pub(crate) const ONE: Self = Self(1);
    /// The longest evacuation. A few hundred times that still fits 32 bits, so sums of ticks need no checks.
    pub(crate) const LONGEST: Self = Self(10_000_000);
    /// Stands for any time past the longest.
    pub(crate) const TOO_LONG: Self = Self(Self::LONGEST.0 + 1);
    /// The time of a way that does not exist.
    pub(crate) const NEVER: Self = Self(u32::MAX);

    /// The time of a walk, rounded up.
    #[inline]
    pub(crate) fn of_walk(map: &Map, steps: Steps) -> Self {
        let seconds = map.steps_to_seconds(steps) - TOLERANCE;
        // This is `ceil`, without the call that it takes on processors of the baseline.
        let whole = seconds as u32;
        let rounded_up = whole.saturating_add(u32::from(f64::from(whole) < seconds));
        Self(rounded_up).min(Self::TOO_LONG)
    }

    /// The last tick that is strictly before a deadline.
    pub(crate) fn last_before(deadline: f64) -> Option<Self> {
        Self((deadline - TOLERANCE).ceil() as u32).previous()
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(crate) fn next(self) -> Self {
        self + Self::ONE
    }

    pub(crate) fn previous(self) -> Option<Self> {
        self.0.checked_sub(1).map(Self)
    }

    #[inline]
    pub(crate) fn saturating_add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    #[inline]
    pub(crate) fn saturating_sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }

    pub(crate) fn midpoint(self, other: Self) -> Self {
        Self(self.0.midpoint(other.0))
    }

    pub(crate) fn each(ticks: Range<Self>) -> impl Iterator<Item = Self> {
        (ticks.start.0..ticks.end.0).map(Self)
    }
}

impl Cost for Tick {
    fn to_bits(self) -> u64 {
        self.0.into()
    }

    fn from_bits(bits: u64) -> Self {
        Self(bits as u32)
    }
}

impl Add for Tick {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl AddAssign for Tick {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Sub for Tick {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}
