//! The dark pixels of a plan that people pass closer than they do a wall: furniture, seats and handrails.

use std::ops::Range;

use super::{Bitmap, Point};

/// The end of a measured line is within so many pixels of what it meets.
const REACH: i64 = 1;

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Fittings {
    /// In reading order. No two overlap.
    runs: Vec<Fitting>,
}

#[derive(Clone, PartialEq)]
struct Fitting {
    row: usize,
    columns: Range<usize>,
    /// The metres that people keep from it.
    clearance: f64,
}

impl Fittings {
    /// They come in reading order.
    #[cfg(feature = "cad")]
    pub(crate) fn push(&mut self, row: usize, columns: Range<usize>, clearance: f64) {
        self.runs.push(Fitting {
            row,
            columns,
            clearance,
        });
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// The metres that people keep from what is at a point. It is `None` if any of that is plain wall.
    pub(crate) fn clearance_at(&self, point: Point, bitmap: &Bitmap) -> Option<f64> {
        let [column, row] = [point.x, point.y].map(|pixels| pixels.round() as i64);
        let mut most = None;
        for y in row - REACH..row + REACH {
            for x in (column - REACH..column + REACH).filter(|&x| bitmap.is_dark(x, y)) {
                let own = self.of_pixel(usize::try_from(x).ok()?, usize::try_from(y).ok()?)?;
                most = Some(own.max(most.unwrap_or(0.0)));
            }
        }
        most
    }

    fn of_pixel(&self, x: usize, y: usize) -> Option<f64> {
        let index = self
            .runs
            .partition_point(|run| (run.row, run.columns.end) <= (y, x));
        let run = self.runs.get(index)?;
        (run.row == y && run.columns.contains(&x)).then_some(run.clearance)
    }
}
