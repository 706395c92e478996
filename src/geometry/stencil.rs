//! Shapes as pixels. A shape holds the pixels whose centres are in it.

use std::ops::Range;

use super::{Bounds, Point, Segment};
use crate::base::{Budget, Limited, List};

/// Calls `visit` with each run of pixels that some closed outlines hold, by the even-odd rule. `size` is that of the
/// picture.
pub(crate) fn runs_in(
    outlines: impl IntoIterator<Item = Segment>,
    size: [usize; 2],
    budget: &Budget,
    mut visit: impl FnMut(usize, Range<usize>),
) -> Limited<()> {
    let first_after = |edge: f64, axis: usize| ((edge - 0.5).ceil() as usize).min(size[axis]);
    let mut crossings = List::new(budget);
    for edge in outlines {
        let Segment { from, to } = edge;
        let rows = first_after(from.y.min(to.y), 1)..first_after(from.y.max(to.y), 1);
        budget.steps(1 + rows.len())?;
        for row in rows {
            crossings.push((row, first_after(edge.x_at(row as f64 + 0.5), 0)));
        }
    }
    crossings.sort_unstable();
    // A row with an odd number of crossings passes through a gap in the outline, and would be filled wrongly.
    for row in crossings
        .chunk_by(|a, b| a.0 == b.0)
        .filter(|row| row.len().is_multiple_of(2))
    {
        for pair in row.chunks(2) {
            budget.spend((pair[1].1 - pair[0].1) / 4)?;
            visit(pair[0].0, pair[0].1..pair[1].1);
        }
    }
    Ok(())
}

/// Some pixels of a picture.
pub(crate) struct Stencil {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
    size: [usize; 2],
    inside: List<bool>,
}

impl Stencil {
    /// An empty one, with room for the pixels that a rectangle touches in a picture of this size.
    pub(crate) fn new(bounds: Bounds, size: [usize; 2], budget: &Budget) -> Limited<Self> {
        let span = |least: f64, most: f64, end: usize| {
            (least as usize).min(end)..(most.ceil() as usize).min(end)
        };
        let columns = span(bounds.least.x, bounds.most.x, size[0]);
        let rows = span(bounds.least.y, bounds.most.y, size[1]);
        Ok(Self {
            inside: List::filled(columns.len() * rows.len(), false, budget)?,
            columns,
            rows,
            size,
        })
    }

    /// Adds all that some closed outlines hold.
    pub(crate) fn add(
        &mut self,
        outlines: impl IntoIterator<Item = Segment>,
        budget: &Budget,
    ) -> Limited<()> {
        runs_in(outlines, self.size, budget, |y, columns| {
            self.add_run(y, columns)
        })
    }

    pub(crate) fn add_run(&mut self, y: usize, columns: Range<usize>) {
        let columns = columns.start.max(self.columns.start)..columns.end.min(self.columns.end);
        if let Some(first) = self.index(columns.start, y) {
            self.inside[first..][..columns.len()].fill(true);
        }
    }

    /// Takes away the pixels of another.
    #[cfg(feature = "cad")]
    pub(crate) fn remove(&mut self, other: &Self) {
        let common = |one: &Range<usize>, other: &Range<usize>| {
            one.start.max(other.start)..one.end.min(other.end)
        };
        for y in common(&self.rows, &other.rows) {
            for x in common(&self.columns, &other.columns) {
                if let Some(index) = self.index(x, y).filter(|_| other.has(x, y)) {
                    self.inside[index] = false;
                }
            }
        }
    }

    /// Row by row, whether it has each pixel that it has room for.
    pub(super) fn mask(&self) -> &[bool] {
        &self.inside
    }

    #[inline]
    fn index(&self, x: usize, y: usize) -> Option<usize> {
        let is_within = self.columns.contains(&x) && self.rows.contains(&y);
        is_within.then(|| (y - self.rows.start) * self.columns.len() + x - self.columns.start)
    }

    #[inline]
    pub(crate) fn has(&self, x: usize, y: usize) -> bool {
        self.index(x, y).is_some_and(|index| self.inside[index])
    }

    pub(crate) fn holds(&self, point: Point) -> bool {
        point.x >= 0.0 && point.y >= 0.0 && self.has(point.x as usize, point.y as usize)
    }

    /// Each as its column and row.
    pub(crate) fn pixels(&self) -> impl Iterator<Item = [usize; 2]> {
        let all = self
            .rows
            .clone()
            .flat_map(|y| self.columns.clone().map(move |x| [x, y]));
        all.zip(&self.inside)
            .filter_map(|(pixel, &is_inside)| is_inside.then_some(pixel))
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::geometry::polygon;

    #[test]
    fn a_stencil_has_the_pixels_whose_centres_its_outline_holds() {
        let budget = Budget::ample();
        for seed in 0..100 {
            let mut rng = Rng::with_seed(seed);
            let outline: Vec<Point> = (0..6)
                .map(|_| Point::new(rng.f64(), rng.f64()) * 12.0)
                .collect();
            let mut stencil =
                Stencil::new(Bounds::of(outline.clone()).unwrap(), [10, 10], &budget).unwrap();
            stencil.add(polygon::edges(&outline), &budget).unwrap();
            for (x, y) in (0..100).map(|pixel| (pixel % 10, pixel / 10)) {
                let centre = Point::new(x as f64 + 0.5, y as f64 + 0.5);
                assert_eq!(
                    stencil.has(x, y),
                    polygon::holds(&outline, centre),
                    "seed {seed}"
                );
            }
        }
    }
}
