//! Runs of pixels along rows, each with a value. A storey has millions of pixels, and far fewer runs.

use std::ops::Range;

use crate::base::{Budget, Limited};
use crate::geometry::{Bounds, Point};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Run<T> {
    pub row: u32,
    pub start: u32,
    pub end: u32,
    pub value: T,
}

impl<T> Run<T> {
    pub(super) fn of_pixel([x, y]: [usize; 2], value: T) -> Self {
        Self {
            row: y as u32,
            start: x as u32,
            end: x as u32 + 1,
            value,
        }
    }

    /// In pixels.
    pub(super) fn bounds(&self) -> Bounds {
        let corner = |x: u32, y: u32| Point::new(x.into(), y.into());
        Bounds::round(corner(self.start, self.row), corner(self.end, self.row + 1))
    }

    pub(super) fn columns(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub(super) fn pixels(&self) -> usize {
        self.columns().len()
    }

    pub(super) fn middle(&self) -> [usize; 2] {
        [self.start.midpoint(self.end) as usize, self.row as usize]
    }

    /// The same pixels with another value.
    pub(super) fn with<U>(&self, value: U) -> Run<U> {
        Run {
            row: self.row,
            start: self.start,
            end: self.end,
            value,
        }
    }
}

/// The pixels of some runs.
pub(super) fn count<T>(runs: &[Run<T>]) -> usize {
    runs.iter().map(Run::pixels).sum()
}

/// Lays runs over each other. In reading order, it calls `visit` with each stretch of pixels that the same runs cover,
/// and with their values, the least first.
pub(super) fn overlay<T: Copy + Ord>(
    runs: &mut [Run<T>],
    budget: &Budget,
    mut visit: impl FnMut(Run<()>, &[T]),
) -> Limited<()> {
    runs.sort_unstable_by_key(|run| (u64::from(run.row) << 32) | u64::from(run.start));
    let (mut values, mut ends): (Vec<T>, Vec<u32>) = (Vec::new(), Vec::new());
    for mut waiting in runs.chunk_by(|a, b| a.row == b.row) {
        let (row, mut start) = (waiting[0].row, 0);
        while !(waiting.is_empty() && values.is_empty()) {
            if values.is_empty() {
                start = waiting[0].start;
            }
            while let [run, later @ ..] = waiting
                && run.start == start
            {
                let place = values.partition_point(|value| *value < run.value);
                values.insert(place, run.value);
                ends.insert(place, run.end);
                waiting = later;
            }
            let next_start = waiting.first().map_or(u32::MAX, |run| run.start);
            let end = ends.iter().copied().fold(next_start, u32::min);
            budget.spend(4 + values.len())?;
            if start < end {
                visit(
                    Run {
                        row,
                        start,
                        end,
                        value: (),
                    },
                    &values,
                );
            }
            let mut goes_on = ends.iter().map(|&own| own > end);
            values.retain(|_| goes_on.next() == Some(true));
            ends.retain(|&own| own > end);
            start = end;
        }
    }
    Ok(())
}

/// Collects the values of stretches that come in reading order, and makes one run of like values side by side.
pub(super) struct Joiner<T> {
    pub runs: Vec<Run<T>>,
    /// The runs of the stretch before, and those of this one so far.
    before: Vec<usize>,
    current: Vec<usize>,
}

impl<T: PartialEq> Joiner<T> {
    pub(super) fn new() -> Self {
        Self {
            runs: Vec::new(),
            before: Vec::new(),
            current: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, stretch: Run<()>, values: impl IntoIterator<Item = T>) {
        for value in values {
            let goes_on = |&index: &usize| {
                let run = &self.runs[index];
                run.row == stretch.row && run.end == stretch.start && run.value == value
            };
            let index = self
                .before
                .iter()
                .copied()
                .find(goes_on)
                .unwrap_or(self.runs.len());
            match self.runs.get_mut(index) {
                Some(run) => run.end = stretch.end,
                None => self.runs.push(stretch.with(value)),
            }
            self.current.push(index);
        }
        std::mem::swap(&mut self.before, &mut self.current);
        self.current.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pixel_is_visited_once_with_all_that_covers_it() {
        for seed in 0..100 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut random = || {
                let start = rng.u32(0..12);
                Run {
                    row: rng.u32(0..3),
                    start,
                    end: start + rng.u32(0..8),
                    value: rng.u8(0..4),
                }
            };
            let mut runs: Vec<Run<u8>> = (0..12).map(|_| random()).collect();
            let mut wanted = vec![Vec::new(); 60];
            for run in &runs {
                for x in run.columns() {
                    wanted[20 * run.row as usize + x].push(run.value);
                }
            }
            let mut joiner = Joiner::new();
            overlay(&mut runs, &Budget::ample(), |stretch, values| {
                assert!(values.is_sorted());
                joiner.add(stretch, values.iter().copied());
            })
            .unwrap();
            let mut found = vec![Vec::new(); 60];
            for run in &joiner.runs {
                for x in run.columns() {
                    found[20 * run.row as usize + x].push(run.value);
                }
            }
            wanted
                .iter_mut()
                .chain(&mut found)
                .for_each(|values| values.sort_unstable());
            assert_eq!(found, wanted, "seed {seed}");
        }
    }
}
