//! How long walks take. Searches add up [`Steps`], and answers are in seconds.

use std::cmp::Ordering;
use std::f64::consts::SQRT_2;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use super::Map;
use crate::algo::queue::{Cost, CostQueue};

/// Times within this many seconds of each other are equal.
pub(crate) const TOLERANCE: f64 = 1e-9;

/// A time in plain steps: one is a straight step onto plain floor. Whole numbers of them add up exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Steps(pub f64);

impl Steps {
    pub(crate) const ZERO: Self = Self(0.0);
    /// The time to what cannot be reached.
    pub(crate) const NEVER: Self = Self(f64::INFINITY);

    #[inline]
    pub(crate) fn is_finite(self) -> bool {
        self.0.is_finite()
    }

    pub(crate) fn is_whole(self) -> bool {
        self.0 == (self.0 as u64) as f64
    }

    /// No time is ever NaN, so a comparison is enough, and it is one instruction where `f64::min` is four.
    #[inline]
    pub(crate) fn min(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    #[inline]
    pub(crate) fn max(self, other: Self) -> Self {
        if other > self { other } else { self }
    }

    #[inline]
    pub(crate) fn total_cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl Cost for Steps {
    #[inline]
    fn to_bits(self) -> u64 {
        debug_assert!(self.0 >= 0.0, "only then do the bits sort as the times do");
        self.0.to_bits()
    }

    #[inline]
    fn from_bits(bits: u64) -> Self {
        Self(f64::from_bits(bits))
    }
}

pub(crate) type TimeQueue<I> = CostQueue<Steps, I>;

/// The derived comparisons go by way of `partial_cmp`, which turns one instruction into two branches.
impl PartialOrd for Steps {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.0.partial_cmp(&other.0)
    }

    #[inline]
    fn lt(&self, other: &Self) -> bool {
        self.0 < other.0
    }

    #[inline]
    fn le(&self, other: &Self) -> bool {
        self.0 <= other.0
    }

    #[inline]
    fn gt(&self, other: &Self) -> bool {
        self.0 > other.0
    }

    #[inline]
    fn ge(&self, other: &Self) -> bool {
        self.0 >= other.0
    }
}

impl Add for Steps {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Steps {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Mul<f64> for Steps {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self(self.0 * factor)
    }
}

impl AddAssign for Steps {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl SubAssign for Steps {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        self.0 -= other.0;
    }
}

impl Sum for Steps {
    fn sum<I: Iterator<Item = Self>>(times: I) -> Self {
        times.fold(Self::ZERO, Add::add)
    }
}

/// A time in whole parts, so that a long walk gathers no rounding error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ExactTime {
    straight: u64,
    diagonal: u64,
    seconds: u64,
}

impl ExactTime {
    pub(crate) fn straight(cost: u32) -> Self {
        Self {
            straight: cost.into(),
            ..Self::default()
        }
    }

    pub(crate) fn diagonal(cost: u32) -> Self {
        Self {
            diagonal: cost.into(),
            ..Self::default()
        }
    }

    pub(crate) fn seconds(seconds: u32) -> Self {
        Self {
            seconds: seconds.into(),
            ..Self::default()
        }
    }

    #[inline]
    fn walked(self) -> Steps {
        Steps(self.straight as f64 + self.diagonal as f64 * SQRT_2)
    }
}

impl AddAssign for ExactTime {
    fn add_assign(&mut self, other: Self) {
        self.straight += other.straight;
        self.diagonal += other.diagonal;
        self.seconds += other.seconds;
    }
}

impl Map {
    pub(crate) fn seconds(&self, time: ExactTime) -> f64 {
        self.steps_to_seconds(time.walked()) + time.seconds as f64
    }

    #[inline]
    pub(crate) fn steps(&self, time: ExactTime) -> Steps {
        if time.seconds == 0 {
            return time.walked();
        }
        time.walked() + Steps(time.seconds as f64 * self.speed / self.cell_size)
    }

    #[inline]
    pub(crate) fn steps_to_seconds(&self, steps: Steps) -> f64 {
        steps.0 * self.cell_size / self.speed
    }
}
