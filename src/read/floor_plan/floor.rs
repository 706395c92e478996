//! One floor of a measured plan while it is read, and the cells that lie at a rectangle of it.

use super::Patch;
use crate::base::{Budget, Result};
use crate::geometry::{Bounds, Segment};
use crate::map::{Account, Anchors, Cell, Concern, Element, Map, Pos, Sheet, Square, Warning};

pub(super) struct Floor<'a> {
    pub map: &'a mut Map,
    pub sheet: &'a Sheet,
    pub anchors: Anchors<'a>,
    pub warnings: &'a mut Vec<Warning>,
    pub elements: &'a mut [Element],
    /// Only a drawing has one.
    pub account: Option<&'a mut Account>,
    pub budget: &'a Budget,
}

impl Floor<'_> {
    pub(super) fn cell(&self, square: Square) -> Cell {
        self.anchors.cell(self.map, square)
    }

    /// The floor cells whose anchors are in an area.
    pub(super) fn squares_in(&self, patch: &Patch) -> Result<Vec<Square>> {
        let bounds = patch.rect.bounds();
        let mut squares = Vec::new();
        for square in self.sheet.placement.squares_under(bounds) {
            self.budget.step()?;
            let anchor = self.anchors.of(self.map, square);
            if !self.map.kind(self.cell(square)).is_solid()
                && bounds.contains(anchor)
                && patch.holds(anchor)
            {
                squares.push(square);
            }
        }
        Ok(squares)
    }

    /// The floor cells within so many cells of a rectangle whose anchors have no wall between them and it.
    pub(super) fn squares_in_sight(&self, bounds: Bounds, cells: f64) -> Result<Vec<Square>> {
        let placement = self.sheet.placement;
        let mut squares = Vec::new();
        for square in placement.squares_under(bounds.grown(cells * placement.pixels_a_cell())) {
            self.budget.step()?;
            let anchor = self.anchors.of(self.map, square);
            if !self.map.kind(self.cell(square)).is_solid()
                && self
                    .sheet
                    .bitmap
                    .is_clear(Segment::new(anchor, bounds.nearest_to(anchor)))
            {
                squares.push(square);
            }
        }
        Ok(squares)
    }

    /// The cells for an area too thin to hold an anchor.
    pub(super) fn squares_at(&self, bounds: Bounds) -> Result<Vec<Square>> {
        let touched = self.squares_in_sight(bounds, 0.0)?;
        if touched.is_empty() {
            self.squares_in_sight(bounds, 1.0)
        } else {
            Ok(touched)
        }
    }

    pub(super) fn warn(&mut self, concern: Concern, bounds: Bounds, bears_on_time: bool) {
        let placement = self.sheet.placement;
        let middle = placement.to_cells(bounds.centre());
        let at = Pos::from([middle.x as u32, middle.y as u32, self.anchors.floor]);
        self.warnings.push(Warning::new(
            concern,
            at,
            Some(placement.rect(bounds)),
            bears_on_time,
        ));
    }
}
