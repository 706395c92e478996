//! How the script turns a point of the page into a plan's own pixels, or a drawing's own metres.

use serde::Serialize;

use crate::geometry;
use crate::render::picture::layout::{Layout, Point};

/// Along each axis, a point at `x` cells lies at `at_zero + x * a_cell`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Ruler {
    at_zero: Point,
    a_cell: Point,
    is_in_metres: bool,
}

impl Ruler {
    pub(super) fn of(layout: &Layout<'_>, floor: u32) -> Option<Self> {
        let placement = layout.map.sheet(floor)?.placement;
        let corner = layout.of_pixel(floor, geometry::Point::default())?;
        let pixels = 1.0 / placement.cells_a_pixel;
        let metres = pixels * placement.scale;
        let (at_corner, a_cell) = match placement.origin {
            Some(origin) => ([origin.x, origin.y], [metres, -metres]),
            None => ([0.0; 2], [pixels; 2]),
        };
        Some(Self {
            at_zero: [0, 1].map(|axis| at_corner[axis] - corner[axis] * a_cell[axis]),
            a_cell,
            is_in_metres: placement.origin.is_some(),
        })
    }
}
