//! What a user marks on a plan.

use std::ops::Range;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::geometry::{Bounds, Point};
use crate::map::Spec;

/// `[x, y, width, height]`, in pixels of the image.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub(in crate::read) struct Rect([u32; 4]);

impl Rect {
    pub(super) fn new(columns: Range<usize>, rows: Range<usize>) -> Self {
        Self([columns.start, rows.start, columns.len(), rows.len()].map(|pixels| pixels as u32))
    }

    pub(super) fn bounds(self) -> Bounds {
        let [x, y, width, height] = self.0.map(f64::from);
        Bounds::round(Point::new(x, y), Point::new(x + width, y + height))
    }

    pub(super) fn columns(self) -> Range<usize> {
        let [x, _, width, _] = self.0;
        x as usize..x as usize + width as usize
    }

    pub(super) fn rows(self) -> Range<usize> {
        let [_, y, _, height] = self.0;
        y as usize..y as usize + height as usize
    }
}

/// A rectangle of the image, and what it is.
#[derive(Deserialize, JsonSchema)]
pub(in crate::read) struct Area {
    pub(super) rect: Rect,
    /// For `kind = "person"`: people a square metre of free floor, in place of a count.
    pub(super) density: Option<f64>,
    #[serde(flatten)]
    pub(in crate::read) spec: Spec,
}
