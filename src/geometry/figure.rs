//! Some pixels of a plan: a rectangle, or part of one.

use std::collections::BTreeMap;

use super::polygon::edges;
use super::stencil::Stencil;
use super::{Bounds, Point, Segment};

/// A line is followed in strides of this many pixels.
const STRIDE: f64 = 0.5;
/// What only touches the outline is outside by this many pixels.
const TOUCH: f64 = 0.01;

#[derive(Clone, PartialEq)]
pub(crate) struct Figure {
    pub bounds: Bounds,
    /// Row by row, whether each pixel of the bounds belongs to it. It is empty if all do.
    mask: Vec<bool>,
}

impl Figure {
    pub(crate) fn rectangle(bounds: Bounds) -> Self {
        Self {
            bounds,
            mask: Vec::new(),
        }
    }

    pub(crate) fn of_stencil(stencil: &Stencil) -> Self {
        let corner = |x: usize, y: usize| Point::new(x as f64, y as f64);
        let Stencil { columns, rows, .. } = stencil;
        Self {
            bounds: Bounds::round(
                corner(columns.start, rows.start),
                corner(columns.end, rows.end),
            ),
            mask: stencil.mask().to_vec(),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>() + self.mask.len()
    }

    pub(crate) fn holds(&self, point: Point) -> bool {
        let Point { x, y } = point - self.bounds.least;
        self.bounds.grown(-TOUCH).contains(point)
            && (self.mask.is_empty()
                || self.mask[y as usize * self.bounds.size().x as usize + x as usize])
    }

    /// The pixels of a line that lie inside.
    pub(crate) fn length_within(&self, line: Segment) -> f64 {
        let Some(part) = self.bounds.grown(-TOUCH).clip(line) else {
            return 0.0;
        };
        if self.mask.is_empty() {
            return part.length();
        }
        let strides = (part.length() / STRIDE).ceil().max(1.0);
        let inside = (0..strides as usize)
            .filter(|&stride| self.holds(part.at((stride as f64 + 0.5) / strides)));
        part.length() * inside.count() as f64 / strides
    }

    /// Points just inside its outline, about so many pixels apart.
    pub(crate) fn rim(&self, spacing: f64) -> Vec<Point> {
        if self.mask.is_empty() {
            let mut points = Vec::new();
            for edge in edges(&self.bounds.grown(-2.0 * TOUCH).corners()) {
                // An even number puts one in the middle, where a doorway's corners cannot hide it.
                let pieces = 2.0 * (edge.length() / spacing / 2.0).ceil();
                points.extend((0..pieces as usize).map(|piece| edge.at(piece as f64 / pieces)));
            }
            return points;
        }
        let sides =
            [(1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0)].map(|(x, y)| Point::new(x, y));
        let mut by_square = BTreeMap::new();
        for centre in centres(self.bounds).filter(|&centre| self.holds(centre)) {
            if let Some(side) = sides.iter().position(|&side| !self.holds(centre + side)) {
                let square = [centre.x, centre.y].map(|pixels| (pixels / spacing) as u32);
                by_square.entry((square, side)).or_insert(centre);
            }
        }
        by_square.into_values().collect()
    }
}

fn centres(bounds: Bounds) -> impl Iterator<Item = Point> {
    let size = bounds.size();
    (0..size.y as usize).flat_map(move |y| {
        (0..size.x as usize).map(move |x| bounds.least + Point::new(x as f64 + 0.5, y as f64 + 0.5))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_along_the_outline_is_outside_and_one_across_is_measured() {
        let bounds = Bounds::round(Point::new(10.0, 10.0), Point::new(30.0, 20.0));
        let level = |y: f64| Segment::new(Point::new(0.0, y), Point::new(40.0, y));
        let mut stencil = Stencil::new(bounds, [40, 40], &crate::base::Budget::ample()).unwrap();
        (10..20).for_each(|y| stencil.add_run(y, 0..20));
        let left_half = Figure::of_stencil(&stencil);
        for (figure, across) in [(Figure::rectangle(bounds), 20.0), (left_half, 10.0)] {
            assert_eq!(figure.length_within(level(10.0)), 0.0);
            assert!((figure.length_within(level(15.0)) - across).abs() < 0.1);
            assert!(figure.rim(4.0).iter().all(|&point| figure.holds(point)));
        }
    }
}
