//! A set of cells of a map of up to 32 × 32, in which one step of a flood is a few vector instructions.

use std::array::from_fn;

use wide::u32x4;

pub(crate) const SIDE: usize = 32;
pub(crate) const LANES: usize = 4;

/// Row `y` is lane `y / N` of vector `y % N`. The rows above and below a vector are then whole vectors
/// too, and only the first and last need their lanes moved. It holds `LANES × N` rows.
#[derive(Clone, Copy)]
pub(crate) struct Board<const N: usize>([u32x4; N]);

impl<const N: usize> Board<N> {
    pub(crate) const EMPTY: Self = Self([u32x4::ZERO; N]);

    #[inline(always)]
    pub(crate) fn row(&mut self, y: usize) -> &mut u32 {
        &mut self.0[y % N].as_mut_array()[y / N % LANES]
    }

    #[inline(always)]
    pub(crate) fn has(&self, x: usize, y: usize) -> bool {
        self.0[y % N].as_array()[y / N % LANES] >> x & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn and(self, other: Self) -> Self {
        Self(from_fn(|vector| self.0[vector] & other.0[vector]))
    }

    #[inline(always)]
    pub(crate) fn or(self, other: Self) -> Self {
        Self(from_fn(|vector| self.0[vector] | other.0[vector]))
    }

    #[inline(always)]
    pub(crate) fn without(self, other: Self) -> Self {
        Self(from_fn(|vector| self.0[vector] & !other.0[vector]))
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.0
            .into_iter()
            .fold(u32x4::ZERO, |all, vector| all | vector)
            == u32x4::ZERO
    }

    /// The cells beside these.
    #[inline(always)]
    pub(crate) fn neighbours(self) -> Self {
        let ([_, b, c, d], [e, f, g, _]) = (self.0[0].to_array(), self.0[N - 1].to_array());
        Self(from_fn(|vector| {
            let above = if vector == 0 {
                u32x4::from_array([0, e, f, g])
            } else {
                self.0[vector - 1]
            };
            let below = if vector == N - 1 {
                u32x4::from_array([b, c, d, 0])
            } else {
                self.0[vector + 1]
            };
            self.0[vector] << 1 | self.0[vector] >> 1 | above | below
        }))
    }
}
