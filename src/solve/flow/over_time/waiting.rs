//! How many people wait at a node from each tick to the next.

use std::ops::Range;

use crate::base::{Budget, Limited, List};
use crate::map::Tick;

/// A block has at least 2 to this power ticks, which is a line of the cache.
const LEAST_SHIFT: u32 = 4;

/// Ticks are kept in blocks of about the square root of their number, so a long wait costs little.
pub(super) struct Waiting {
    /// A block has 2 to this power ticks.
    shift: u32,
    /// The count at a tick is its own here plus its block's `shared`. It reaches as far as anybody has waited.
    own: List<i32>,
    blocks: List<Block>,
}

#[derive(Clone, Copy, Default)]
struct Block {
    /// Those who wait at all its ticks.
    shared: i32,
    /// The least of its `own` counts.
    least: i32,
}

/// Some ticks, as the blocks that they fill and the parts of blocks at each end.
struct Split {
    blocks: Range<usize>,
    ends: [Range<usize>; 2],
}

impl Waiting {
    pub(super) fn new(horizon: Tick, budget: &Budget) -> Self {
        Self {
            shift: (horizon.next().0.ilog2() / 2).max(LEAST_SHIFT),
            own: List::new(budget),
            blocks: List::new(budget),
        }
    }

    /// Makes the tables reach a tick, so that people can wait up to it.
    #[inline]
    fn reach(&mut self, end: Tick) -> Limited<()> {
        if end.index() <= self.own.len() {
            return Ok(());
        }
        // A quarter to spare makes growing rare.
        let blocks = ((end.index() + end.index() / 4) >> self.shift) + 1;
        self.own.lengthen(blocks << self.shift, 0)?;
        self.blocks.lengthen(blocks, Block::default())
    }

    fn split(&self, ticks: Range<Tick>) -> Split {
        let start = ticks.start.index();
        let end = ticks.end.index();
        let first_block = start.div_ceil(1 << self.shift);
        let end_block = end >> self.shift;
        if first_block > end_block {
            return Split {
                blocks: 0..0,
                ends: [start..end, 0..0],
            };
        }
        Split {
            blocks: first_block..end_block,
            ends: [
                start..first_block << self.shift,
                end_block << self.shift..end,
            ],
        }
    }

    pub(super) fn add(&mut self, ticks: Range<Tick>, people: i32) -> Limited<()> {
        if ticks.is_empty() {
            return Ok(());
        }
        self.reach(ticks.end)?;
        let Split { blocks, ends } = self.split(ticks);
        for block in &mut self.blocks[blocks] {
            block.shared += people;
        }
        for part in ends.into_iter().filter(|part| !part.is_empty()) {
            let block = part.start >> self.shift;
            for own in &mut self.own[part] {
                *own += people;
            }
            let counts = &self.own[block << self.shift..][..1 << self.shift];
            self.blocks[block].least = counts.iter().copied().fold(i32::MAX, i32::min);
            debug_assert!(
                self.blocks[block].least + self.blocks[block].shared >= 0,
                "fewer than nobody wait"
            );
        }
        self.own
            .budget()
            .spend((self.blocks.len() + (2 << self.shift)) / 8)
    }

    /// The fewest who wait at any of these ticks, at all of which somebody does. No ticks set no limit.
    pub(super) fn least(&self, ticks: Range<Tick>) -> u32 {
        if ticks.is_empty() {
            return u32::MAX;
        }
        let Split { blocks, ends } = self.split(ticks);
        let mut least = i32::MAX;
        for block in &self.blocks[blocks] {
            least = least.min(block.least + block.shared);
        }
        for part in ends {
            if let Some(own) = self.own[part.clone()].iter().min() {
                least = least.min(own + self.blocks[part.start >> self.shift].shared);
            }
        }
        least as u32
    }

    /// The earliest tick since which somebody has been waiting, without a break, up to this one.
    #[inline]
    pub(super) fn start_of_queue(&self, tick: Tick) -> Tick {
        if tick.index() > self.own.len() {
            return tick;
        }
        let mut end = tick.index();
        while end > 0 {
            let index = (end - 1) >> self.shift;
            let start = index << self.shift;
            let Block { shared, least } = self.blocks[index];
            if least + shared == 0
                && let Some(gap) = self.own[start..end]
                    .iter()
                    .rposition(|own| own + shared == 0)
            {
                return Tick((start + gap + 1) as u32);
            }
            end = start;
        }
        Tick::ZERO
    }
}

#[cfg(test)]
mod tests {

    use fastrand::Rng;

    use super::*;

    #[test]
    fn it_agrees_with_a_count_for_each_tick() {
        for seed in 0..50 {
            let mut rng = Rng::with_seed(seed);
            let mut waiting = Waiting::new(Tick(200), &Budget::ample());
            let mut counts = [0; 200];
            for _ in 0..40 {
                let first = rng.usize(..199);
                let end = rng.usize(first + 1..200.min(first + 60));
                let ticks = Tick(first as u32)..Tick(end as u32);
                let fewest = *counts[first..end].iter().min().unwrap();
                if fewest > 0 {
                    assert_eq!(waiting.least(ticks.clone()), fewest as u32);
                }
                let people = rng.i32(-fewest..3);
                waiting.add(ticks, people).unwrap();
                counts[first..end]
                    .iter_mut()
                    .for_each(|count| *count += people);
                let tick = rng.usize(..200);
                let start = counts[..tick]
                    .iter()
                    .rposition(|&count| count == 0)
                    .map_or(0, |gap| gap + 1);
                assert_eq!(
                    waiting.start_of_queue(Tick(tick as u32)).index(),
                    start,
                    "seed {seed}"
                );
            }
        }
    }
}
