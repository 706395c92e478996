//! Where a body can stand. Over each pixel, solid matter leaves spans of air, and those tall enough to stand in are
//! kept. Pixels side by side that have the same spans share them.

pub(super) mod blocks;
mod cracks;
pub(super) mod raster;

use super::runs::{Run, overlay};
use crate::base::{Budget, Held, Limited};
use crate::geometry::Point;
use blocks::{Block, CANNOT_CARRY};

pub(super) type Millimetres = i32;

/// People stand where there is so much air. They duck under a little less, on a stair or from one span to the next.
pub(super) const HEADROOM: Millimetres = 1750;
const DUCKING: Millimetres = 1500;
/// The highest step up or down.
pub(super) const STEP: Millimetres = 250;
/// The steepest gradient that is a floor or a ramp, in percent.
pub(super) const STEEPEST: u8 = 20;
/// Further than any building reaches, and still safe to subtract.
const ENDLESS: Millimetres = 1_000_000_000;

pub(super) fn millimetres(metres: f64) -> Millimetres {
    ((1000.0 * metres).round() as Millimetres).clamp(-ENDLESS / 2, ENDLESS / 2)
}

pub(super) fn metres(height: Millimetres) -> f64 {
    f64::from(height) / 1000.0
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Air {
    pub floor: Millimetres,
    pub ceiling: Millimetres,
    /// That of the floor, in percent, and the element that it belongs to.
    pub gradient: u8,
    pub part: u32,
}

pub(super) type Span = Run<Air>;

impl Air {
    /// That below all matter, or where there is none.
    const BOTTOMLESS: Self = Self {
        floor: -ENDLESS,
        ceiling: ENDLESS,
        gradient: CANNOT_CARRY,
        part: u32::MAX,
    };

    pub(super) fn carries(self) -> bool {
        self.gradient != CANNOT_CARRY
    }

    pub(super) fn is_covered(self) -> bool {
        self.ceiling < ENDLESS
    }

    /// The element under it.
    pub(super) fn ground(self) -> Option<usize> {
        (self.floor > -ENDLESS).then_some(self.part as usize)
    }

    /// Whether a body fits from one into the other, the step aside.
    pub(super) fn opens_into(self, other: Self) -> bool {
        self.ceiling.min(other.ceiling) - self.floor.max(other.floor) >= DUCKING
    }
}

pub(super) struct HeightField {
    /// In reading order, and over one stretch from the lowest up. Every pixel has one at least.
    pub spans: Vec<Span>,
    /// Where each row begins in them, and where the last ends.
    rows: Vec<usize>,
    memory: Held,
}

/// Two spans side by side, of which the first is on the left or in the row before.
#[derive(Clone, Copy)]
pub(super) struct Border {
    pub spans: [usize; 2],
    /// The pixels of the first that touch the second.
    pub along: Run<()>,
}

impl HeightField {
    /// `matter` is by row. `is_stair` says so of an element.
    pub(super) fn new(
        matter: &mut [Vec<Run<Block>>],
        width: usize,
        scale: f64,
        is_stair: impl Fn(usize) -> bool,
        budget: &Budget,
    ) -> Limited<Self> {
        let mut field = Self::empty(budget);
        for (row, blocks) in (0..).zip(&mut *matter) {
            field.add_row(row, width as u32, blocks, &is_stair, budget)?;
        }
        let mut is_changed = vec![false; matter.len()];
        for plug in cracks::plugs(&field, scale, &is_stair, budget)? {
            is_changed[plug.row as usize] = true;
            matter[plug.row as usize].push(plug);
        }
        let mut mended = Self::empty(budget);
        for (row, blocks) in matter.iter_mut().enumerate() {
            if is_changed[row] {
                mended.add_row(row as u32, width as u32, blocks, &is_stair, budget)?;
            } else {
                mended
                    .spans
                    .extend_from_slice(&field.spans[field.rows[row]..field.rows[row + 1]]);
                mended.end_row()?;
            }
        }
        Ok(mended)
    }

    fn empty(budget: &Budget) -> Self {
        Self {
            spans: Vec::new(),
            rows: vec![0],
            memory: budget.hold_nothing(),
        }
    }

    fn add_row(
        &mut self,
        row: u32,
        width: u32,
        blocks: &mut [Run<Block>],
        is_stair: impl Fn(usize) -> bool,
        budget: &Budget,
    ) -> Limited<()> {
        let spans = &mut self.spans;
        let mut last = spans.len();
        let mut add = |start: u32, end: u32, airs: &[Air]| {
            if spans[last..].iter().map(|span| &span.value).eq(airs) {
                for span in &mut spans[last..] {
                    span.end = end;
                }
            } else if start < end {
                last = spans.len();
                spans.extend(airs.iter().map(|&value| Run {
                    row,
                    start,
                    end,
                    value,
                }));
            }
        };
        let (mut reached, mut airs) = (0, Vec::new());
        overlay(blocks, budget, |stretch, blocks| {
            add(reached, stretch.start, &[Air::BOTTOMLESS]);
            airs.clear();
            let mut below = Air::BOTTOMLESS;
            for block in blocks::merged(blocks, DUCKING) {
                if block.low - below.floor >= HEADROOM || below.ground().is_some_and(&is_stair) {
                    airs.push(Air {
                        ceiling: block.low,
                        ..below
                    });
                }
                below = Air {
                    floor: block.high,
                    ceiling: ENDLESS,
                    gradient: block.gradient,
                    part: block.part,
                };
            }
            airs.push(below);
            add(stretch.start, stretch.end, &airs);
            reached = stretch.end;
        })?;
        add(reached, width, &[Air::BOTTOMLESS]);
        self.end_row()
    }

    fn end_row(&mut self) -> Limited<()> {
        self.rows.push(self.spans.len());
        self.memory
            .resize(size_of::<Span>() * self.spans.capacity())
    }

    /// The indices of the spans of a row that lie over any of some columns.
    fn over(&self, row: usize, start: u32, end: u32) -> std::ops::Range<usize> {
        let Some(&[first, last]) = self.rows.get(row..).and_then(<[usize]>::first_chunk) else {
            return 0..0;
        };
        let spans = &self.spans[first..last];
        first + spans.partition_point(|span| span.end <= start)
            ..first + spans.partition_point(|span| span.start < end)
    }

    /// The highest span over a pixel whose floor is not above a height.
    pub(super) fn below(&self, [x, y]: [usize; 2], height: Millimetres) -> Option<usize> {
        let column = u32::try_from(x).ok()?;
        let over = self.over(y, column, column.saturating_add(1));
        let lower = self.spans[over.clone()].partition_point(|span| span.value.floor <= height);
        lower.checked_sub(1).map(|rank| over.start + rank)
    }

    /// Whether a body fits at a point in pixels, if it stands at a height or a step above that.
    pub(super) fn has_room(&self, point: Point, height: Millimetres) -> bool {
        let span = self.below([point.x as usize, point.y as usize], height + STEP);
        span.is_some_and(|span| self.spans[span].value.ceiling >= height + DUCKING)
    }

    /// The indices of the spans of each stretch of a row.
    pub(super) fn stretches(&self, row: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
        let mut start = self.rows[row];
        let stretches = self.spans[start..self.rows[row + 1]].chunk_by(|a, b| a.start == b.start);
        stretches.map(move |spans| {
            start += spans.len();
            start - spans.len()..start
        })
    }

    pub(super) fn height(&self) -> usize {
        self.rows.len() - 1
    }

    /// Calls `visit` with each two spans side by side that open into each other.
    pub(super) fn for_each_border(
        &self,
        budget: &Budget,
        mut visit: impl FnMut(Border),
    ) -> Limited<()> {
        let mut between = |mut ones: std::ops::Range<usize>,
                           mut others: std::ops::Range<usize>,
                           along: Run<()>| {
            while !ones.is_empty() && !others.is_empty() {
                let spans = [ones.start, others.start];
                let [one, other] = spans.map(|index| self.spans[index].value);
                if one.opens_into(other) {
                    visit(Border { spans, along });
                }
                if one.ceiling < other.ceiling {
                    ones.start += 1;
                } else {
                    others.start += 1;
                }
            }
        };
        let mut before: Vec<std::ops::Range<usize>> = Vec::new();
        for row in 0..self.height() {
            budget.spend(8 * (self.rows[row + 1] - self.rows[row]))?;
            let stretches: Vec<_> = self.stretches(row).collect();
            for pair in stretches.windows(2) {
                let left = self.spans[pair[0].start].with(());
                between(
                    pair[0].clone(),
                    pair[1].clone(),
                    Run {
                        start: left.end - 1,
                        ..left
                    },
                );
            }
            let (mut uppers, mut lowers) = (&before[..], &stretches[..]);
            while let ([upper, next_uppers @ ..], [lower, next_lowers @ ..]) = (uppers, lowers) {
                let [one, other] = [upper, lower].map(|spans| self.spans[spans.start].with(()));
                let along = Run {
                    start: one.start.max(other.start),
                    end: one.end.min(other.end),
                    ..one
                };
                between(upper.clone(), lower.clone(), along);
                if one.end == along.end {
                    uppers = next_uppers;
                }
                if other.end == along.end {
                    lowers = next_lowers;
                }
            }
            before = stretches;
        }
        Ok(())
    }
}
