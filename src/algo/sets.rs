//! What a walker has picked up and paid, as a set of bits in a slice of words.

use crate::base::index_type;

index_type!(
    /// An item that can be picked up, or a door that can be paid. The items come first.
    pub(crate) Bit
);

/// All the sets of one search have the same number of words.
pub(crate) type Set = [u64];

#[inline]
pub(crate) fn has(set: &Set, bit: Bit) -> bool {
    set[bit.index() / 64] >> (bit.index() % 64) & 1 == 1
}

#[inline]
pub(crate) fn add(set: &mut Set, bit: Bit) {
    set[bit.index() / 64] |= 1 << (bit.index() % 64);
}

#[inline]
pub(crate) fn is_subset(part: &Set, whole: &Set) -> bool {
    debug_assert_eq!(part.len(), whole.len());
    part.iter()
        .zip(whole)
        .all(|(part, whole)| part & !whole == 0)
}

pub(crate) fn overlap(a: &Set, b: &Set) -> bool {
    a.iter().zip(b).any(|(a, b)| a & b != 0)
}

pub(crate) fn is_empty(set: &Set) -> bool {
    set.iter().all(|&word| word == 0)
}

/// In rising order.
pub(crate) fn members(set: &Set) -> impl Iterator<Item = Bit> {
    let words = set.iter().enumerate();
    words.flat_map(|(index, &word)| Ones(word).map(move |bit| Bit::new(64 * index + bit)))
}

/// The positions of the ones in a word, lowest first.
pub(crate) struct Ones(pub u64);

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let lowest = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(lowest)
    }
}
