//! A picture as dark and light pixels. Pixel x, y is the square from that point to x + 1, y + 1.

use super::{Bounds, Point, Segment};

/// A line is followed in strides of this many pixels, which miss no more than the corner of one.
const STRIDE: f64 = 0.25;

#[derive(Clone, PartialEq)]
pub(crate) struct Bitmap {
    pub width: usize,
    /// Row by row.
    pub dark: Vec<bool>,
}

impl Bitmap {
    pub(crate) fn height(&self) -> usize {
        self.dark.len() / self.width
    }

    pub(crate) fn bounds(&self) -> Bounds {
        Bounds::round(
            Point::default(),
            Point::new(self.width as f64, self.height() as f64),
        )
    }

    /// All beyond the picture's edge is dark.
    #[inline]
    pub(crate) fn is_dark(&self, x: i64, y: i64) -> bool {
        if x < 0 || y < 0 || x >= self.width as i64 {
            return true;
        }
        let index = (y as usize)
            .saturating_mul(self.width)
            .saturating_add(x as usize);
        self.dark.get(index).copied().unwrap_or(true)
    }

    pub(crate) fn is_dark_at(&self, point: Point) -> bool {
        self.is_dark(point.x.floor() as i64, point.y.floor() as i64)
    }

    /// Whether a dark pixel lies within so many pixels of a point.
    pub(crate) fn is_dark_near(&self, point: Point, radius: f64) -> bool {
        let Bounds { least, most } = Bounds::round(point, point).grown(radius);
        for y in least.y.floor() as i64..=most.y.floor() as i64 {
            for x in least.x.floor() as i64..=most.x.floor() as i64 {
                let corner = Point::new(x as f64, y as f64);
                let pixel = Bounds::round(corner, corner + Point::new(1.0, 1.0));
                if self.is_dark(x, y) && pixel.nearest_to(point).distance(point) <= radius {
                    return true;
                }
            }
        }
        false
    }

    pub(crate) fn is_on_edge(&self, point: Point) -> bool {
        let Point { x, y } = point;
        x <= 0.0 || y <= 0.0 || x >= self.width as f64 || y >= self.height() as f64
    }

    /// Whether all is light along a segment, its very ends aside.
    pub(crate) fn is_clear(&self, segment: Segment) -> bool {
        let strides = (segment.length() / STRIDE).ceil() as usize;
        (0..strides)
            .all(|stride| !self.is_dark_at(segment.at((stride as f64 + 0.5) / strides as f64)))
    }

    /// Where the light ends, going from a point along a row or a column.
    pub(crate) fn end_of_light(&self, from: Point, direction: Point) -> Point {
        let mut centre = Point::new(from.x.floor() + 0.5, from.y.floor() + 0.5);
        while !self.is_dark_at(centre + direction) {
            centre = centre + direction;
        }
        centre + direction * 0.5
    }

    /// The light that runs through a point, along a row or a column.
    pub(crate) fn chord(&self, through: Point, direction: Point) -> Segment {
        Segment::new(
            self.end_of_light(through, direction * -1.0),
            self.end_of_light(through, direction),
        )
    }
}
