//! Points, segments and rectangles on a plan. As in a picture, y grows downwards.

use std::ops::{Add, Mul, Sub};

/// A point, or the way from one point to another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub(crate) const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub(crate) fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub(crate) fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    pub(crate) fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub(crate) fn distance(self, other: Self) -> f64 {
        (self - other).length()
    }

    /// Turned by a right angle.
    pub(crate) fn normal(self) -> Self {
        Self::new(-self.y, self.x)
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Segment {
    pub from: Point,
    pub to: Point,
}

impl Segment {
    pub(crate) fn new(from: Point, to: Point) -> Self {
        Self { from, to }
    }

    pub(crate) fn length(self) -> f64 {
        self.from.distance(self.to)
    }

    /// Of length 1.
    pub(crate) fn direction(self) -> Point {
        (self.to - self.from) * (1.0 / self.length())
    }

    /// The point that lies a share of the way along.
    pub(crate) fn at(self, share: f64) -> Point {
        self.from + (self.to - self.from) * share
    }

    pub(crate) fn middle(self) -> Point {
        self.at(0.5)
    }

    /// How far along its line a point lies: 0 at the start, and 1 at the end.
    pub(crate) fn share_of(self, point: Point) -> f64 {
        let along = self.to - self.from;
        (point - self.from).dot(along) / along.dot(along).max(f64::MIN_POSITIVE)
    }

    pub(crate) fn nearest_to(self, point: Point) -> Point {
        self.at(self.share_of(point).clamp(0.0, 1.0))
    }

    /// A point on its line counts as on the left, so that a walk through it crosses just once.
    pub(crate) fn has_on_right(self, point: Point) -> bool {
        (self.to - self.from).cross(point - self.from) > 0.0
    }

    pub(crate) fn crosses(self, other: Self) -> bool {
        self.has_on_right(other.from) != self.has_on_right(other.to)
            && other.has_on_right(self.from) != other.has_on_right(self.to)
    }

    /// To within 25 degrees.
    pub(crate) fn is_parallel_to(self, other: Self) -> bool {
        self.direction().dot(other.direction()).abs() >= 0.9
    }

    pub(crate) fn reversed(self) -> Self {
        Self::new(self.to, self.from)
    }

    pub(crate) fn bounds(self) -> Bounds {
        Bounds::round(self.from, self.to)
    }

    /// Where its line is at a height.
    pub(crate) fn x_at(self, y: f64) -> f64 {
        let Self { from, to } = self;
        from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y)
    }

    /// Where it passes a height. Its end of greater y counts as short of it, so that a corner is met once.
    pub(crate) fn crossing(self, y: f64) -> Option<f64> {
        ((self.from.y <= y) != (self.to.y <= y)).then(|| self.x_at(y))
    }

    /// So much longer at each end.
    pub(crate) fn extended(self, by: f64) -> Self {
        let more = self.direction() * by;
        Self::new(self.from - more, self.to + more)
    }
}

/// A rectangle with level sides.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Bounds {
    pub least: Point,
    pub most: Point,
}

impl Bounds {
    pub(crate) fn round(a: Point, b: Point) -> Self {
        Self {
            least: Point::new(a.x.min(b.x), a.y.min(b.y)),
            most: Point::new(a.x.max(b.x), a.y.max(b.y)),
        }
    }

    /// The least that holds some points, if there are any.
    pub(crate) fn of(points: impl IntoIterator<Item = Point>) -> Option<Self> {
        points
            .into_iter()
            .map(|point| Self::round(point, point))
            .reduce(Self::union)
    }

    /// Clockwise from the top left.
    pub(crate) fn corners(self) -> [Point; 4] {
        let Self { least, most } = self;
        [
            least,
            Point::new(most.x, least.y),
            most,
            Point::new(least.x, most.y),
        ]
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            least: Self::round(self.least, other.least).least,
            most: Self::round(self.most, other.most).most,
        }
    }

    pub(crate) fn grown(self, margin: f64) -> Self {
        let margin = Point::new(margin, margin);
        Self {
            least: self.least - margin,
            most: self.most + margin,
        }
    }

    /// Its width and height.
    pub(crate) fn size(self) -> Point {
        self.most - self.least
    }

    pub(crate) fn centre(self) -> Point {
        (self.least + self.most) * 0.5
    }

    /// The length of its shadow on a line in a direction.
    pub(crate) fn extent(self, direction: Point) -> f64 {
        self.size().x * direction.x.abs() + self.size().y * direction.y.abs()
    }

    pub(crate) fn nearest_to(self, point: Point) -> Point {
        Point::new(
            point.x.clamp(self.least.x, self.most.x),
            point.y.clamp(self.least.y, self.most.y),
        )
    }

    pub(crate) fn contains(self, point: Point) -> bool {
        self.nearest_to(point) == point
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.least.x <= other.most.x
            && other.least.x <= self.most.x
            && self.least.y <= other.most.y
            && other.least.y <= self.most.y
    }

    /// The part of a segment that lies inside.
    pub(crate) fn clip(self, segment: Segment) -> Option<Segment> {
        let Segment { from, to } = segment;
        let mut first: f64 = 0.0;
        let mut last: f64 = 1.0;
        for (start, end, least, most) in [
            (from.x, to.x, self.least.x, self.most.x),
            (from.y, to.y, self.least.y, self.most.y),
        ] {
            if start == end {
                if start < least || start > most {
                    return None;
                }
                continue;
            }
            let [a, b] = [least, most].map(|side| (side - start) / (end - start));
            first = first.max(a.min(b));
            last = last.min(a.max(b));
        }
        (first <= last).then(|| Segment::new(segment.at(first), segment.at(last)))
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn a_segment_is_clipped_to_a_rectangle() {
        let square = Bounds::round(Point::new(2.0, 2.0), Point::new(0.0, 0.0));
        let level = |y: f64| Segment::new(Point::new(-2.0, y), Point::new(6.0, y));
        assert_eq!(
            square.clip(level(1.0)),
            Some(Segment::new(Point::new(0.0, 1.0), Point::new(2.0, 1.0)))
        );
        assert_eq!(square.clip(level(3.0)), None);
    }

    #[test]
    fn a_walk_that_stops_on_a_line_crosses_it_once() {
        let line = Segment::new(Point::new(1.0, -1.0), Point::new(1.0, 1.0));
        let step = |from: f64| Segment::new(Point::new(from, 0.0), Point::new(from + 1.0, 0.0));
        assert_ne!(line.crosses(step(0.0)), line.crosses(step(1.0)));
    }
}
