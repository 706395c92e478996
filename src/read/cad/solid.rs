//! Bodies as triangles, in metres.

use std::ops::Range;

use crate::geometry::{Bounds, Point};

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub point: Point,
    pub z: f64,
}

/// Its corners go anticlockwise, seen from outside.
pub(super) type Triangle = [Vertex; 3];

/// One closed surface, or one that should be.
pub(super) struct Shell {
    vertices: Vec<Vertex>,
    corners: Vec<[u32; 3]>,
}

/// Shells add up, however they overlap.
#[derive(Default)]
pub(super) struct Solid {
    pub shells: Vec<Shell>,
    pub bounds: Bounds,
    /// From its lowest point to its highest.
    pub heights: Range<f64>,
}

/// The three parts of a direction, or of the way from one vertex to another.
type Vector = [f64; 3];

fn between(from: Vertex, to: Vertex) -> Vector {
    [
        to.point.x - from.point.x,
        to.point.y - from.point.y,
        to.z - from.z,
    ]
}

fn cross(a: Vector, b: Vector) -> Vector {
    [
        a[1] * b[2] - a[2] * b[1],
        a[2] * b[0] - a[0] * b[2],
        a[0] * b[1] - a[1] * b[0],
    ]
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// It points outwards, and is as long as twice the area.
pub(super) fn normal(&[a, b, c]: &Triangle) -> Vector {
    cross(between(a, b), between(a, c))
}

impl Shell {
    /// Each of `corners` is an index of `vertices`. A shell that is inside out is turned.
    pub(super) fn new(vertices: Vec<Vertex>, corners: Vec<[u32; 3]>) -> Self {
        let mut shell = Self { vertices, corners };
        let to_apex =
            |triangle: Triangle| dot(normal(&triangle), between(shell.vertices[0], triangle[0]));
        let volume: f64 = shell.triangles().map(to_apex).sum();
        if volume < 0.0 {
            for corners in &mut shell.corners {
                corners.swap(0, 1);
            }
        }
        shell
    }

    /// That over a convex outline that goes anticlockwise.
    pub(super) fn prism(outline: &[Point], heights: Range<f64>) -> Self {
        let at = |z: f64| outline.iter().map(move |&point| Vertex { point, z });
        let count = outline.len() as u32;
        let mut corners = Vec::new();
        for one in 0..count {
            let next = (one + 1) % count;
            corners.extend([[one, next, count + next], [one, count + next, count + one]]);
            if one > 0 && next > 0 {
                corners.extend([[0, next, one], [count, count + one, count + next]]);
            }
        }
        Self::new(at(heights.start).chain(at(heights.end)).collect(), corners)
    }

    pub(super) fn triangles(&self) -> impl Iterator<Item = Triangle> {
        self.corners
            .iter()
            .map(|corners| corners.map(|index| self.vertices[index as usize]))
    }

    pub(super) fn points(&self) -> Vec<Point> {
        self.vertices.iter().map(|vertex| vertex.point).collect()
    }

    pub(super) fn heights(&self) -> Range<f64> {
        heights_of(self.vertices.iter())
    }

    /// A copy with its points moved on the plan.
    pub(super) fn moved(&self, to: impl Fn(Point) -> Point) -> Self {
        let moved = |vertex: &Vertex| Vertex {
            point: to(vertex.point),
            ..*vertex
        };
        Self {
            vertices: self.vertices.iter().map(moved).collect(),
            corners: self.corners.clone(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.vertices[..]) + size_of_val(&self.corners[..])
    }

    /// How far along an endless line it meets each face, and whether it enters there. They come in order.
    pub(super) fn meetings(&self, from: Vertex, direction: Vector) -> Vec<(f64, bool)> {
        let mut meetings = Vec::new();
        for triangle in self.triangles() {
            let [a, b, c] = triangle.map(|corner| between(from, corner));
            let sides = [cross(a, b), cross(b, c), cross(c, a)].map(|side| dot(side, direction));
            let facing = dot(normal(&triangle), direction);
            if facing != 0.0 && sides.iter().all(|side| side * facing >= 0.0) {
                meetings.push((dot(normal(&triangle), a) / facing, facing < 0.0));
            }
        }
        meetings.sort_by(|a, b| a.0.total_cmp(&b.0));
        meetings
    }
}

fn heights_of<'a>(vertices: impl Iterator<Item = &'a Vertex>) -> Range<f64> {
    let mut heights = f64::INFINITY..f64::NEG_INFINITY;
    for vertex in vertices {
        heights.start = heights.start.min(vertex.z);
        heights.end = heights.end.max(vertex.z);
    }
    heights
}

impl Solid {
    pub(super) fn new(shells: Vec<Shell>) -> Self {
        let vertices = || shells.iter().flat_map(|shell| &shell.vertices);
        Self {
            bounds: Bounds::of(vertices().map(|vertex| vertex.point)).unwrap_or_default(),
            heights: heights_of(vertices()),
            shells,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.shells.is_empty()
    }

    pub(super) fn points(&self) -> Vec<Point> {
        self.shells.iter().flat_map(Shell::points).collect()
    }

    /// The area of its footprint, if no part of it overhangs another.
    pub(super) fn square_metres(&self) -> f64 {
        let triangles = self.shells.iter().flat_map(Shell::triangles);
        triangles
            .map(|triangle| normal(&triangle)[2].abs())
            .sum::<f64>()
            / 4.0
    }

    /// The heights at which a plumb line meets it.
    pub(super) fn heights_at(&self, point: Point) -> Vec<f64> {
        if !self.bounds.contains(point) {
            return Vec::new();
        }
        let from = Vertex { point, z: 0.0 };
        let meetings = self
            .shells
            .iter()
            .flat_map(|shell| shell.meetings(from, [0.0, 0.0, 1.0]));
        meetings.map(|(z, _)| z).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_enters_and_leaves_a_box_whichever_way_its_outline_goes() {
        let mut outline = Bounds::round(Point::new(1.0, 0.0), Point::new(3.0, 2.0)).corners();
        for _ in 0..2 {
            let shell = Shell::prism(&outline, 0.0..2.0);
            let from = Vertex {
                point: Point::new(0.0, 0.3),
                z: 0.9,
            };
            assert_eq!(
                shell.meetings(from, [1.0, 0.0, 0.0]),
                [(1.0, true), (3.0, false)]
            );
            assert_eq!(Solid::new(vec![shell]).square_metres(), 4.0);
            outline.reverse();
        }
    }
}
