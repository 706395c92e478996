//! How many people wait at a node from each tick to the next.

use std::ops::Range;

/// Ticks are kept in blocks of about the square root of their number, so a long wait costs little.
#[derive(Default)]
pub(super) struct Waiting {
    ticks: usize,
    shift: u32,
    /// The count at a tick is its own here plus its block's `lift`. Empty until somebody waits.
    own: Vec<i32>,
    blocks: Vec<Block>,
}

#[derive(Clone, Copy, Default)]
struct Block {
    lift: i32,
    /// The least of its `own` counts.
    least: i32,
}

impl Waiting {
    pub(super) fn extend_to(&mut self, horizon: u32) {
        self.ticks = horizon as usize + 1;
        if !self.own.is_empty() {
            self.allocate();
        }
    }

    fn allocate(&mut self) {
        if self.own.is_empty() {
            self.shift = (self.ticks.ilog2() / 2).max(4);
        }
        let blocks = (self.ticks >> self.shift) + 1;
        self.own
            .reserve_exact((blocks << self.shift) - self.own.len());
        self.own.resize(blocks << self.shift, 0);
        self.blocks.resize(blocks, Block::default());
    }

    /// Splits ticks into the blocks that they fill, and the parts of blocks at each end.
    fn split(&self, ticks: Range<u32>) -> (Range<usize>, [Range<usize>; 2]) {
        let (start, end) = (ticks.start as usize, ticks.end as usize);
        let whole = start.div_ceil(1 << self.shift)..end >> self.shift;
        if whole.start > whole.end {
            (0..0, [start..end, 0..0])
        } else {
            (
                whole.clone(),
                [
                    start..whole.start << self.shift,
                    whole.end << self.shift..end,
                ],
            )
        }
    }

    pub(super) fn add(&mut self, ticks: Range<u32>, people: i32) {
        if ticks.is_empty() {
            return;
        }
        if self.own.is_empty() {
            self.allocate();
        }
        let (whole, parts) = self.split(ticks);
        self.blocks[whole]
            .iter_mut()
            .for_each(|block| block.lift += people);
        for part in parts.into_iter().filter(|part| !part.is_empty()) {
            let block = part.start >> self.shift;
            self.own[part].iter_mut().for_each(|own| *own += people);
            self.blocks[block].least = self.own[block << self.shift..][..1 << self.shift]
                .iter()
                .fold(i32::MAX, |least, &own| least.min(own));
        }
    }

    /// The fewest who wait at any of these ticks, at all of which somebody does.
    pub(super) fn least(&self, ticks: Range<u32>) -> u32 {
        if ticks.is_empty() {
            return u32::MAX;
        }
        let (whole, parts) = self.split(ticks);
        let in_blocks = self.blocks[whole]
            .iter()
            .map(|block| block.least + block.lift);
        let in_parts = parts.into_iter().filter_map(|part| {
            Some(self.own[part.clone()].iter().min()? + self.blocks[part.start >> self.shift].lift)
        });
        in_blocks.chain(in_parts).min().unwrap_or(0) as u32
    }

    /// The earliest tick since which somebody has been waiting, without a break, up to this one.
    #[inline]
    pub(super) fn start_of_queue(&self, tick: u32) -> u32 {
        let mut end = tick as usize;
        while end > 0 && !self.own.is_empty() {
            let index = (end - 1) >> self.shift;
            let (Block { lift, least }, start) = (self.blocks[index], index << self.shift);
            if least + lift == 0
                && let Some(gap) = self.own[start..end].iter().rposition(|own| own + lift == 0)
            {
                return (start + gap + 1) as u32;
            }
            end = start;
        }
        end as u32
    }
}
