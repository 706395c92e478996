//! A set of ticks that can quickly find its next member.

use crate::map::Tick;

#[derive(Default)]
pub(super) struct TickSet {
    /// A bit for each tick.
    words: Vec<u64>,
    /// A bit for each word that is not empty.
    summary: Vec<u64>,
}

#[inline]
fn set_bit(words: &mut [u64], bit: usize, is_on: bool) {
    let word = &mut words[bit / 64];
    *word &= !(1 << (bit % 64));
    *word |= u64::from(is_on) << (bit % 64);
}

impl TickSet {
    /// Makes room for the ticks up to this one.
    pub(super) fn grow_to(&mut self, last: Tick) {
        self.words.resize(last.next().index() / 64 + 1, 0);
        self.summary.resize(self.words.len().div_ceil(64), 0);
    }

    #[inline]
    pub(super) fn set(&mut self, tick: Tick, is_member: bool) {
        let word = tick.index() / 64;
        set_bit(&mut self.words, tick.index(), is_member);
        set_bit(&mut self.summary, word, self.words[word] != 0);
    }

    /// The first member at or after a tick.
    #[inline]
    pub(super) fn next(&self, from: Tick) -> Option<Tick> {
        let word = from.index() / 64;
        let rest = self.words.get(word)? >> (from.0 % 64);
        if rest != 0 {
            return Some(from + Tick(rest.trailing_zeros()));
        }
        let mut block = word / 64;
        let mut later_words = self.summary[block] & (!1 << (word % 64));
        while later_words == 0 {
            block += 1;
            later_words = *self.summary.get(block)?;
        }
        let word = 64 * block + later_words.trailing_zeros() as usize;
        Some(Tick(64 * word as u32 + self.words[word].trailing_zeros()))
    }
}

#[cfg(test)]
mod tests {

    use std::collections::BTreeSet;

    use fastrand::Rng;

    use super::*;

    #[test]
    fn it_finds_its_next_member_across_words_and_blocks() {
        let mut rng = Rng::with_seed(1);
        let mut set = TickSet::default();
        set.grow_to(Tick(20_000));
        let mut members = BTreeSet::new();
        for _ in 0..2000 {
            let tick = 499 * rng.u32(..40);
            let is_member = rng.u8(..4) == 0;
            set.set(Tick(tick), is_member);
            if is_member {
                members.insert(tick);
            } else {
                members.remove(&tick);
            }
            let from = rng.u32(..21_000);
            assert_eq!(
                set.next(Tick(from)),
                members.range(from..).next().copied().map(Tick)
            );
        }
    }
}
