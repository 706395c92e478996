//! A rectangle of bits, in which the next set bit of a row is found 64 at a time.

use crate::base::{Budget, Limited, List};

pub(super) struct Bits {
    pub words: List<u64>,
    pub words_a_row: usize,
}

impl Bits {
    /// All clear. The rows are a multiple of 64 too, so that it can be turned in whole squares.
    pub(super) fn new(width: usize, height: usize, budget: &Budget) -> Limited<Self> {
        let words_a_row = width.div_ceil(64);
        Ok(Self {
            words: List::filled(words_a_row * height.next_multiple_of(64), 0, budget)?,
            words_a_row,
        })
    }

    /// The word that holds a bit.
    #[inline]
    pub(super) fn word_of(&self, column: usize, row: usize) -> usize {
        row * self.words_a_row + column / 64
    }

    #[inline]
    pub(super) fn has(&self, column: usize, row: usize) -> bool {
        self.words[self.word_of(column, row)] >> (column % 64) & 1 == 1
    }

    /// How far it is from a bit to the next set one in its row, forwards or backwards. There must be one.
    #[inline(always)]
    pub(super) fn distance_to_next(&self, column: usize, row: usize, is_forwards: bool) -> u32 {
        let words = &self.words[..];
        let mut index = self.word_of(column, row);
        let offset = (column % 64) as u32;
        if is_forwards {
            let rest = words[index] >> offset >> 1;
            if rest != 0 {
                return rest.trailing_zeros() + 1;
            }
            let mut distance = 64 - offset;
            while words[index + 1] == 0 {
                index += 1;
                distance += 64;
            }
            distance + words[index + 1].trailing_zeros()
        } else {
            let rest = words[index] << (63 - offset) << 1;
            if rest != 0 {
                return rest.leading_zeros() + 1;
            }
            let mut distance = offset + 1;
            while words[index - 1] == 0 {
                index -= 1;
                distance += 64;
            }
            distance + words[index - 1].leading_zeros()
        }
    }

    /// The same bits with rows for columns.
    pub(super) fn transposed(&self, budget: &Budget) -> Limited<Self> {
        let rows = self.words.len() / self.words_a_row;
        let mut turned = Self::new(rows, 64 * self.words_a_row, budget)?;
        for top in (0..rows).step_by(64) {
            for left in (0..64 * self.words_a_row).step_by(64) {
                let mut square = [0; 64];
                for (row, word) in square.iter_mut().enumerate() {
                    *word = self.words[self.word_of(left, top + row)];
                }
                transpose(&mut square);
                for (column, word) in square.into_iter().enumerate() {
                    let index = turned.word_of(top, left + column);
                    turned.words[index] = word;
                }
                budget.spend(64)?;
            }
        }
        Ok(turned)
    }
}

/// Swaps the two quarters off the diagonal, then those of each quarter, and so on down to single bits.
fn transpose(square: &mut [u64; 64]) {
    let mut low_halves = u64::MAX;
    for side in [32, 16, 8, 4, 2, 1] {
        low_halves ^= low_halves << side;
        for rows in square.chunks_exact_mut(2 * side) {
            let (upper, lower) = rows.split_at_mut(side);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (*upper >> side ^ *lower) & low_halves;
                *upper ^= differing << side;
                *lower ^= differing;
            }
        }
    }
}
