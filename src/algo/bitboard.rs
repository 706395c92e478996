//! A set of cells of a map of up to 32 × 32, in which one step of a flood is a few vector instructions.

use std::array::from_fn;

use wide::u32x4;

/// A row is one 32-bit lane.
pub(crate) const SIDE: usize = 32;
/// Every processor has vectors of this many lanes.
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
    pub(crate) fn add(&mut self, x: usize, y: usize) {
        *self.row(y) |= 1 << x;
    }

    /// The column and row of the first cell in reading order.
    pub(crate) fn first(mut self) -> Option<(usize, usize)> {
        let y = (0..LANES * N).find(|&y| *self.row(y) != 0)?;
        Some((self.row(y).trailing_zeros() as usize, y))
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
        let [_, first_1, first_2, first_3] = self.0[0].to_array();
        let [last_0, last_1, last_2, _] = self.0[N - 1].to_array();
        let above_first = u32x4::from_array([0, last_0, last_1, last_2]);
        let below_last = u32x4::from_array([first_1, first_2, first_3, 0]);
        Self(from_fn(|vector| {
            let above = if vector == 0 {
                above_first
            } else {
                self.0[vector - 1]
            };
            let below = if vector == N - 1 {
                below_last
            } else {
                self.0[vector + 1]
            };
            self.0[vector] << 1 | self.0[vector] >> 1 | above | below
        }))
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn a_cell_has_its_four_neighbours_across_vectors_and_lanes() {
        for (x, y) in (0..SIDE * 20).map(|cell| (cell % SIDE, cell / SIDE)) {
            let mut board = Board::<5>::EMPTY;
            board.add(x, y);
            assert_eq!(board.first(), Some((x, y)));
            let round = board.neighbours();
            for (other_x, other_y) in (0..SIDE * 20).map(|cell| (cell % SIDE, cell / SIDE)) {
                assert_eq!(
                    round.has(other_x, other_y),
                    x.abs_diff(other_x) + y.abs_diff(other_y) == 1
                );
            }
        }
    }
}
