//! Finds the points of a square lattice that lie in a triangle.

use std::ops::Range;

use crate::base::{Budget, Limited};
use crate::geometry::{Point, Segment};

/// Calls `visit` with each row and its columns, for the whole-numbered points from 0, 0 that lie in a triangle.
/// A point on a side that two triangles share is in just one of them.
pub(crate) fn rows_in(
    mut corners: [Point; 3],
    budget: &Budget,
    mut visit: impl FnMut(usize, Range<usize>),
) -> Limited<()> {
    corners.sort_by(|a, b| a.y.total_cmp(&b.y));
    let [top, middle, bottom] = corners;
    debug_assert!(top.y.is_finite() && bottom.y.is_finite());
    // Both triangles at a side work it out from its upper end, and so get the very same number.
    let x_on = |upper: Point, lower: Point, y: f64| Segment::new(upper, lower).x_at(y);
    for row in top.y.ceil() as usize..bottom.y.ceil() as usize {
        let y = row as f64;
        let long = x_on(top, bottom, y);
        let short = if y < middle.y {
            x_on(top, middle, y)
        } else {
            x_on(middle, bottom, y)
        };
        let columns = long.min(short).ceil() as usize..long.max(short).ceil() as usize;
        if !columns.is_empty() {
            budget.count(columns.len());
            visit(row, columns);
        }
    }
    budget.step()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Bounds, polygon};

    #[test]
    fn triangles_that_tile_a_square_share_no_point_and_miss_none() {
        let corners = Bounds::round(Point::default(), Point::new(8.0, 8.0)).corners();
        for middle in [
            Point::new(4.0, 4.0),
            Point::new(2.0, 5.0),
            Point::new(6.3, 0.7),
        ] {
            let mut counts = [[0; 8]; 8];
            for side in polygon::edges(&corners) {
                let count = |row: usize, columns: Range<usize>| {
                    columns.for_each(|column| counts[row][column] += 1)
                };
                rows_in([side.from, side.to, middle], &Budget::ample(), count).unwrap();
            }
            assert_eq!(counts, [[1; 8]; 8]);
        }
    }
}
