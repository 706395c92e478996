//! Closed outlines: what they hold, their convex hulls, and the least rectangle round some points at any angle.

use super::{Bounds, Point, Segment};

/// A rectangle at any angle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RotatedRect {
    pub centre: Point,
    /// Of length 1.
    pub axis: Point,
    /// Along the axis.
    pub length: f64,
    pub breadth: f64,
}

impl RotatedRect {
    /// The least one that has this axis.
    pub(crate) fn along(axis: Point, points: &[Point]) -> Self {
        let turned = |point: &Point| Point::new(point.dot(axis), point.dot(axis.normal()));
        let bounds = Bounds::of(points.iter().map(turned)).unwrap_or_default();
        let middle = bounds.centre();
        Self {
            centre: axis * middle.x + axis.normal() * middle.y,
            axis,
            length: bounds.size().x,
            breadth: bounds.size().y,
        }
    }

    /// The one of least area, with its axis along its longer side. One of its sides lies on an edge of the hull.
    pub(crate) fn round(points: &[Point]) -> Self {
        let hull = convex_hull(points);
        let axes = edges(&hull)
            .filter(|edge| edge.length() > 0.0)
            .map(Segment::direction);
        let least = axes
            .map(|axis| Self::along(axis, &hull))
            .min_by(|a, b| (a.length * a.breadth).total_cmp(&(b.length * b.breadth)));
        let least = least.unwrap_or(Self::along(Point::new(1.0, 0.0), points));
        if least.length < least.breadth {
            least.turned()
        } else {
            least
        }
    }

    /// The same rectangle, with its other axis.
    pub(crate) fn turned(self) -> Self {
        Self {
            axis: self.axis.normal(),
            length: self.breadth,
            breadth: self.length,
            ..self
        }
    }

    /// From the middle of one end to that of the other.
    pub(crate) fn middle_line(self) -> Segment {
        let half = self.axis * (self.length / 2.0);
        Segment::new(self.centre - half, self.centre + half)
    }
}

/// Those of a closed outline.
pub(crate) fn edges(corners: &[Point]) -> impl Iterator<Item = Segment> {
    let next = corners.iter().cycle().skip(1);
    corners
        .iter()
        .zip(next)
        .map(|(&from, &to)| Segment::new(from, to))
}

/// Where a closed outline passes a height, from left to right. By the even-odd rule, it holds what lies between the
/// first two, the next two, and so on.
pub(crate) fn crossings(corners: &[Point], y: f64) -> Vec<f64> {
    let mut crossings: Vec<f64> = edges(corners).filter_map(|edge| edge.crossing(y)).collect();
    crossings.sort_by(f64::total_cmp);
    crossings
}

pub(crate) fn holds(corners: &[Point], point: Point) -> bool {
    crossings(corners, point.y).partition_point(|&x| x <= point.x) % 2 == 1
}

/// It is above 0 for an outline that turns from the x axis towards the y axis.
#[cfg(feature = "cad")]
pub(crate) fn area(corners: &[Point]) -> f64 {
    edges(corners)
        .map(|edge| (edge.from - corners[0]).cross(edge.to - corners[0]))
        .sum::<f64>()
        / 2.0
}

/// Andrew's monotone chain.
pub(crate) fn convex_hull(points: &[Point]) -> Vec<Point> {
    let mut sorted = points.to_vec();
    sorted.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull = Vec::new();
    for _ in 0..2 {
        let mut chain: Vec<Point> = Vec::new();
        for &point in &sorted {
            while let [.., before, last] = chain[..]
                && (last - before).cross(point - before) <= 0.0
            {
                chain.pop();
            }
            chain.push(point);
        }
        chain.pop();
        hull.extend(chain);
        sorted.reverse();
    }
    hull
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn the_least_rectangle_round_a_turned_one_is_that_one() {
        for degrees in (0..180).step_by(7) {
            let (sine, cosine) = f64::from(degrees).to_radians().sin_cos();
            let axis = Point::new(cosine, sine);
            let at = |[along, across]: [f64; 2]| axis * along + axis.normal() * across;
            let points = [[0.0, 0.0], [4.0, 0.0], [2.0, 0.5], [4.0, 1.0], [0.0, 1.0]].map(at);
            assert_eq!(convex_hull(&points).len(), 4);
            let rect = RotatedRect::round(&points);
            assert!((rect.length - 4.0).abs() < 1e-9 && (rect.breadth - 1.0).abs() < 1e-9);
            assert!(rect.centre.distance(at([2.0, 0.5])) < 1e-9);
        }
    }

    #[test]
    fn an_outline_holds_its_arms_and_not_the_notch_between_them() {
        let outline = [
            [0, 0],
            [3, 0],
            [3, 3],
            [2, 3],
            [2, 1],
            [1, 1],
            [1, 3],
            [0, 3],
        ]
        .map(|[x, y]| Point::new(x.into(), y.into()));
        assert_eq!(crossings(&outline, 2.0), [0.0, 1.0, 2.0, 3.0]);
        let held = [0.5, 1.5, 2.5, 3.5].map(|x| holds(&outline, Point::new(x, 2.0)));
        assert_eq!(held, [true, false, true, false]);
        // A row through corners is met once by each side.
        assert_eq!(crossings(&outline, 1.0).len(), 4);
    }
}
