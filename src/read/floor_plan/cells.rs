//! Lays the free space on the cells of a floor, so that no gap is lost and none is made.
//!
//! A cell stands for one point, its anchor, and is floor if that point is free. A step is barred if the line
//! between two anchors crosses a wall. An anchor is its cell's centre, but in a passage so narrow that the centres
//! could miss it, anchors move to its middle line.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::base::{Budget, Limited, List};
use crate::geometry::free_space::lattice;
use crate::geometry::free_space::mesh::{EnclosureId, Mesh, Triangle, TriangleId};
use crate::geometry::{Point, Segment};
use crate::map::{Anchors, Cell, FLOOR, Map, Placement, Square};

/// At any angle, a passage √2 cells wide holds a row of centres that lie side by side. This leaves a margin.
const NARROW_CELLS: f64 = 2.0;
/// The middle line is followed this many cells past a narrow rung, to where centres take over.
const LEAD_CELLS: f64 = 1.5;

/// The enclosure of each cell of a floor.
pub(super) struct Enclosures {
    columns: usize,
    of_cells: List<Option<EnclosureId>>,
}

impl Enclosures {
    pub(super) fn of(&self, [x, y]: Square) -> Option<EnclosureId> {
        self.of_cells[y * self.columns + x]
    }
}

struct Layer<'a> {
    map: &'a mut Map,
    floor: u32,
    placement: Placement,
    moved: &'a mut FxHashMap<Cell, Point>,
    enclosures: Enclosures,
}

/// Paints the floor and its thin walls, and adds the anchors that have moved.
pub(super) fn lay(
    mesh: &Mesh,
    placement: Placement,
    floor: u32,
    map: &mut Map,
    moved: &mut FxHashMap<Cell, Point>,
    budget: &Budget,
) -> Limited<Enclosures> {
    let [columns, rows] = placement.extent();
    let enclosures = Enclosures {
        columns,
        of_cells: List::filled(columns * rows, None, budget)?,
    };
    let mut layer = Layer {
        map,
        floor,
        placement,
        moved,
        enclosures,
    };
    for triangle in &mesh.triangles {
        layer.cover_centres(triangle, budget)?;
    }
    let is_corner = mesh.corners();
    let mut memory = budget.hold_nothing();
    for id in mesh.triangles.indices().filter(|&id| !is_corner[id]) {
        layer.follow_middle_line(&mesh.triangles[id], &is_corner);
        memory.resize(2 * size_of::<(Cell, Point)>() * layer.moved.capacity())?;
        budget.step()?;
    }
    for y in 0..rows {
        budget.spend(columns)?;
        for x in 0..columns {
            if layer.enclosures.of([x, y]).is_some() {
                layer.map.row_mut(y, floor as usize)[x] = FLOOR;
            }
        }
    }
    for triangle in &mesh.triangles {
        layer.add_walls(triangle, budget)?;
    }
    Ok(layer.enclosures)
}

impl Layer<'_> {
    fn cover_centres(&mut self, triangle: &Triangle, budget: &Budget) -> Limited<()> {
        let corners = triangle
            .corners
            .map(|corner| self.placement.to_centres(corner));
        let Enclosures {
            columns: width,
            of_cells,
            ..
        } = &mut self.enclosures;
        lattice::rows_in(corners, budget, |row, columns| {
            of_cells[row * *width..][columns].fill(Some(triangle.enclosure));
        })
    }

    /// The middle line runs from the middle of each rung to that of the next, or to the centroid at a branch.
    /// No way leads through a corner, and the rung before one may lie flat against the wall, so those are left out.
    fn follow_middle_line(&mut self, triangle: &Triangle, is_corner: &IndexVec<TriangleId, bool>) {
        let leads_on = |side: &usize| triangle.beyond[*side].is_some_and(|next| !is_corner[next]);
        let cell = self.placement.pixels_a_cell();
        for side in (0..3).filter(leads_on) {
            let rung = triangle.side(side);
            if rung.length() >= NARROW_CELLS * cell {
                continue;
            }
            let mut others = (0..3).filter(leads_on).filter(|&other| other != side);
            let towards = match (others.next(), others.next()) {
                (Some(only), None) => triangle.side(only).middle(),
                _ => triangle.centroid(),
            };
            let line = Segment::new(rung.middle(), towards);
            let line = Segment::new(
                line.from,
                line.at((LEAD_CELLS * cell / line.length()).min(1.0)),
            );
            let placement = self.placement;
            placement.squares_along(line, |square| {
                if let Some(inside) = placement.bounds(square).clip(line) {
                    self.offer_anchor(
                        square,
                        inside.nearest_to(placement.centre(square)),
                        triangle.enclosure,
                    );
                }
            });
        }
    }

    /// Of the points of middle lines in a cell, the nearest to its centre wins.
    fn offer_anchor(&mut self, [x, y]: Square, anchor: Point, enclosure: EnclosureId) {
        let centre = self.placement.centre([x, y]);
        let known = self
            .moved
            .entry(self.map.cell(x, y, self.floor as usize))
            .or_insert(anchor);
        if anchor.distance(centre) <= known.distance(centre) {
            *known = anchor;
            self.enclosures.of_cells[y * self.enclosures.columns + x] = Some(enclosure);
        }
    }

    fn add_walls(&mut self, triangle: &Triangle, budget: &Budget) -> Limited<()> {
        let anchors = Anchors {
            floor: self.floor,
            placement: self.placement,
            moved: self.moved,
        };
        for side in (0..3).filter(|&side| triangle.beyond[side].is_none()) {
            let wall = triangle.side(side);
            budget.steps(1 + (wall.length() * self.placement.cells_a_pixel) as usize)?;
            for [left, right] in anchors.crossings(self.map, wall) {
                self.map.add_thin_wall(left, right);
            }
        }
        Ok(())
    }
}
