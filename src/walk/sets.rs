//! Bit sets as slices of words, and a table that gives each different one a number.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use crate::budget::growing_bytes;

#[inline]
pub(crate) fn has(set: &[u64], bit: u32) -> bool {
    set[bit as usize / 64] >> (bit % 64) & 1 == 1
}

#[inline]
pub(crate) fn add(set: &mut [u64], bit: u32) {
    set[bit as usize / 64] |= 1 << (bit % 64);
}

#[inline]
pub(crate) fn is_subset(part: &[u64], whole: &[u64]) -> bool {
    part.iter()
        .zip(whole)
        .all(|(part, whole)| part & !whole == 0)
}

pub(crate) fn members(set: &[u64]) -> impl Iterator<Item = u32> {
    (0..).zip(set).flat_map(|(index, &word): (u32, _)| {
        let rest = std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
        rest.take_while(|&word| word != 0)
            .map(move |word| 64 * index + word.trailing_zeros())
    })
}

/// Numbers rows of words from 0, in the order in which they are first seen.
#[derive(Clone)]
pub(crate) struct Table {
    width: usize,
    words: Vec<u64>,
    index: HashTable<u32>,
}

impl Table {
    pub(crate) fn new(width: usize) -> Self {
        Self {
            width,
            words: Vec::new(),
            index: HashTable::new(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.index.len()
    }

    #[inline]
    pub(crate) fn get(&self, id: u32) -> &[u64] {
        &self.words[id as usize * self.width..][..self.width]
    }

    /// The row's number, and whether it is new.
    #[inline]
    pub(crate) fn intern(&mut self, row: &[u64]) -> (u32, bool) {
        let next = self.index.len() as u32;
        let Self {
            width,
            words,
            index,
        } = self;
        let get = |id: u32| &words[id as usize * *width..][..*width];
        match index.entry(
            FxBuildHasher.hash_one(row),
            |&id| same(get(id), row),
            |&id| FxBuildHasher.hash_one(get(id)),
        ) {
            Entry::Occupied(known) => (*known.get(), false),
            Entry::Vacant(slot) => {
                slot.insert(next);
                words.extend(row.iter().copied());
                (next, true)
            }
        }
    }

    pub(crate) fn clear(&mut self) {
        self.words.clear();
        self.index.clear();
    }

    /// The most memory that it takes up to and during its next growth.
    pub(crate) fn bytes(&self) -> usize {
        growing_bytes(&self.words) + 3 * self.index.allocation_size()
    }
}

/// Rows are a word or two, for which a loop beats the call that `==` makes.
#[inline]
fn same(a: &[u64], b: &[u64]) -> bool {
    a.iter().zip(b).all(|(a, b)| a == b)
}
