//! The triangles of an element, and what they come to on a plan.

use std::ops::Range;

use crate::geometry::{Point, Segment};

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub point: Point,
    pub z: f64,
}

/// In metres. The corners of a triangle go anticlockwise, seen from outside.
#[derive(Default)]
pub(super) struct Solid {
    pub triangles: Vec<[Vertex; 3]>,
}

/// A face that is this much out of level, in metres, is still level.
const LEVEL: f64 = 0.01;

/// On the plan. It is above 0 for a triangle that faces up.
pub(super) fn area([a, b, c]: &[Vertex; 3]) -> f64 {
    (b.point - a.point).cross(c.point - a.point) / 2.0
}

pub(super) fn on_plan(triangle: &[Vertex; 3]) -> [Point; 3] {
    triangle.map(|vertex| vertex.point)
}

impl Solid {
    pub(super) fn points(&self) -> Vec<Point> {
        self.triangles.iter().flat_map(on_plan).collect()
    }

    /// From its lowest point to its highest.
    pub(super) fn heights(&self) -> Range<f64> {
        let mut heights = f64::INFINITY..f64::NEG_INFINITY;
        for vertex in self.triangles.iter().flatten() {
            heights.start = heights.start.min(vertex.z);
            heights.end = heights.end.max(vertex.z);
        }
        heights
    }

    /// The outlines of a level cut through it.
    pub(super) fn section(&self, z: f64) -> Vec<Segment> {
        let mut lines = Vec::new();
        for &[a, b, c] in &self.triangles {
            let crossing = [(a, b), (b, c), (c, a)]
                .into_iter()
                .filter(|(from, to)| (from.z < z) != (to.z < z));
            // From the lower end always, so that two triangles agree to the last bit on the edge that they share.
            let mut ends = crossing.map(|(from, to)| {
                let (low, high) = if from.z < to.z {
                    (from, to)
                } else {
                    (to, from)
                };
                Segment::new(low.point, high.point).at((z - low.z) / (high.z - low.z))
            });
            if let (Some(from), Some(to)) = (ends.next(), ends.next()) {
                lines.push(Segment::new(from, to));
            }
        }
        lines
    }

    /// The triangles that are seen from above, as they lie on the plan.
    pub(super) fn footprint(&self) -> Vec<[Point; 3]> {
        self.triangles
            .iter()
            .filter(|triangle| area(triangle) > 0.0)
            .map(on_plan)
            .collect()
    }

    /// The area of its footprint, if no part of it overhangs another.
    pub(super) fn square_metres(&self) -> f64 {
        self.triangles
            .iter()
            .map(|triangle| area(triangle).abs())
            .sum::<f64>()
            / 2.0
    }

    /// The level faces that one could stand on, lowest first: each one's height and its triangles.
    pub(super) fn treads(&self) -> Vec<(f64, Vec<[Vertex; 3]>)> {
        let is_level =
            |[a, b, c]: &[Vertex; 3]| (a.z - b.z).abs() < LEVEL && (a.z - c.z).abs() < LEVEL;
        let mut faces: Vec<[Vertex; 3]> = self
            .triangles
            .iter()
            .copied()
            .filter(|face| is_level(face) && area(face) > 0.0)
            .collect();
        faces.sort_by(|a, b| a[0].z.total_cmp(&b[0].z));
        faces
            .chunk_by(|a, b| b[0].z - a[0].z < 2.0 * LEVEL)
            .map(|tread| (tread[0][0].z, tread.to_vec()))
            .collect()
    }
}
