//! A set of cells of a map of up to 32 × 32, in which one step of a flood is a few vector instructions.

use std::array::from_fn;

pub(crate) const SIDE: usize = 32;
const LANES: usize = 8;

/// Row `y` is lane `y / N` of vector `y % N`. The rows above and below a vector are then whole vectors
/// too, and only the first and last need their lanes moved. It holds `8 × N` rows.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(crate) struct Board<const N: usize>([[u32; LANES]; N]);

impl<const N: usize> Board<N> {
    pub(crate) const EMPTY: Self = Self([[0; LANES]; N]);

    #[inline(always)]
    pub(crate) fn row(&mut self, y: usize) -> &mut u32 {
        &mut self.0[y % N][y / N % LANES]
    }

    #[inline(always)]
    pub(crate) fn has(&self, x: usize, y: usize) -> bool {
        self.0[y % N][y / N % LANES] >> x & 1 == 1
    }

    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(u32, u32) -> u32) -> Self {
        for vector in 0..N {
            for lane in 0..LANES {
                self.0[vector][lane] = combine(self.0[vector][lane], other.0[vector][lane]);
            }
        }
        self
    }

    #[inline(always)]
    pub(crate) fn and(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }

    #[inline(always)]
    pub(crate) fn or(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }

    #[inline(always)]
    pub(crate) fn without(self, other: Self) -> Self {
        self.zip(other, |a, b| a & !b)
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        let mut any = [0; LANES];
        for vector in &self.0 {
            for lane in 0..LANES {
                any[lane] |= vector[lane];
            }
        }
        any.iter().fold(0, |all, lane| all | lane) == 0
    }

    /// The cells beside these.
    #[inline(always)]
    pub(crate) fn neighbours(self) -> Self {
        let (first, last) = (self.0[0], self.0[N - 1]);
        let above_first: [u32; LANES] = from_fn(|lane| if lane == 0 { 0 } else { last[lane - 1] });
        let below_last: [u32; LANES] = from_fn(|lane| if lane == LANES - 1 { 0 } else { first[lane + 1] });
        let above = Self(from_fn(|vector| if vector == 0 { above_first } else { self.0[vector - 1] }));
        let below = Self(from_fn(|vector| if vector == N - 1 { below_last } else { self.0[vector + 1] }));
        self.zip(above.or(below), |own, upright| own << 1 | own >> 1 | upright)
    }
}
