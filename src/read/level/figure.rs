//! The figures that editors draw entities as, and where one lies among the cells.

use std::f64::consts::{FRAC_PI_2, TAU};

use super::shape::whole;
use super::{Block, Outline};
use crate::geometry::{Bounds, Point};

/// An ellipse is a polygon of this many corners, which lies within a ten-thousandth of its size.
const CORNERS_OF_AN_ELLIPSE: u32 = 256;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Figure {
    Rectangle,
    Polygon,
    Line,
}

pub(super) struct Placed {
    pub anchor: [i64; 2],
    pub block: Block,
    pub outline: Outline,
}

impl Placed {
    /// The points are in cells. An upright rectangle has its sides along the rows and columns.
    pub(super) fn of(figure: Figure, points: &[Point], is_upright: bool) -> Self {
        let bounds = Bounds::of(points.iter().copied()).unwrap_or_default();
        let anchor = [whole(bounds.centre().x), whole(bounds.centre().y)];
        let size = bounds.size();
        let is_point = size.x == 0.0 && size.y == 0.0;
        if is_point || (figure == Figure::Rectangle && is_upright) {
            let (block, outline) =
                Block::covering([bounds.least.x, bounds.least.y], [size.x, size.y], 0);
            return Self {
                anchor,
                block,
                outline,
            };
        }
        let (block, points) = Block::round(points);
        let outline = if figure == Figure::Line {
            Outline::Line(points)
        } else {
            Outline::Polygon(points)
        };
        Self {
            anchor,
            block,
            outline,
        }
    }
}

pub(super) fn rectangle([width, height]: [f64; 2]) -> Vec<Point> {
    vec![
        Point::new(0.0, 0.0),
        Point::new(width, 0.0),
        Point::new(width, height),
        Point::new(0.0, height),
    ]
}

pub(super) fn rounded_rectangle([width, height]: [f64; 2], [across, down]: [f64; 2]) -> Vec<Point> {
    let centres = [
        [width - across, height - down],
        [across, height - down],
        [across, down],
        [width - across, down],
    ];
    let mut points = Vec::new();
    for (quarter, [x, y]) in (0..).zip(centres) {
        for step in 0..=CORNERS_OF_AN_ELLIPSE / 4 {
            let angle = f64::from(quarter) * FRAC_PI_2
                + f64::from(step) * TAU / f64::from(CORNERS_OF_AN_ELLIPSE);
            points.push(Point::new(x + across * angle.cos(), y + down * angle.sin()));
        }
    }
    points
}
