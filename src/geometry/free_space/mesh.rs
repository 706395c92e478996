//! The free space of a plan as triangles.

use index_vec::{IndexVec, index_vec};
use spade::handles::{FaceHandle, InnerTag};
use spade::{DelaunayTriangulation, Point2, Triangulation};

use crate::algo::flood::{flood, mark};
use crate::base::{Budget, Limited, index_type};
use crate::geometry::{Bounds, Point, Segment};

index_type!(pub(crate) TriangleId);
index_type!(
    /// A stretch of floor within which people can walk anywhere, and which they cannot leave.
    pub(crate) EnclosureId
);

/// Loading points in bulk cannot be stopped, and takes about a tenth of a second for this many.
const MOST_IN_BULK: usize = 100_000;
/// The bytes of a vertex with its three edges and two faces, in the triangulation and in the lists made from it.
const FOR_EACH_POINT: usize = 320;
/// Widths within this many pixels of the least gap count as wide enough.
const SLACK: f64 = 1e-6;

type Delaunay = DelaunayTriangulation<Point2<f64>>;
type Face<'a> = FaceHandle<'a, InnerTag, Point2<f64>, (), (), ()>;

/// Its inside is on the right of each side.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Triangle {
    pub corners: [Point; 3],
    /// The triangle beyond each side, or `None` if that side is wall. A side begins at the corner of its number.
    pub beyond: [Option<TriangleId>; 3],
    pub enclosure: EnclosureId,
}

impl Triangle {
    pub(crate) fn side(&self, side: usize) -> Segment {
        Segment::new(self.corners[side], self.corners[(side + 1) % 3])
    }

    pub(crate) fn open_sides(&self) -> impl Iterator<Item = usize> {
        (0..3).filter(|&side| self.beyond[side].is_some())
    }

    /// The way on for who comes in by a side, unless there is none or a choice.
    pub(crate) fn only_other_side(&self, side: usize) -> Option<usize> {
        let mut others = self.open_sides().filter(|&other| other != side);
        others.next().filter(|_| others.next().is_none())
    }

    pub(crate) fn centroid(&self) -> Point {
        centroid(self.corners)
    }

    pub(crate) fn bounds(&self) -> Bounds {
        self.side(0).bounds().union(self.side(1).bounds())
    }

    pub(crate) fn area(&self) -> f64 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a) / 2.0
    }

    /// How far a point lies inside the nearest side. It is below 0 outside.
    pub(crate) fn depth_of(&self, point: Point) -> f64 {
        let inside = |side: Segment| side.direction().cross(point - side.from);
        (0..3)
            .map(|side| inside(self.side(side)))
            .fold(f64::INFINITY, f64::min)
    }
}

fn centroid([a, b, c]: [Point; 3]) -> Point {
    (a + b + c) * (1.0 / 3.0)
}

#[derive(PartialEq)]
pub(crate) struct Mesh {
    pub triangles: IndexVec<TriangleId, Triangle>,
    pub enclosures: usize,
}

impl Mesh {
    /// `points` line the walls, less than `least_gap` apart. `is_free` tells floor from the inside of a wall.
    pub(crate) fn new(
        points: &[Point],
        least_gap: f64,
        is_free: impl Fn(Point) -> bool,
        budget: &Budget,
    ) -> Limited<Self> {
        let _memory = budget.hold(FOR_EACH_POINT * points.len())?;
        let delaunay = triangulate(points, budget)?;
        let mut mesh = Self {
            triangles: IndexVec::new(),
            enclosures: 0,
        };
        let mut is_seen = vec![false; delaunay.num_all_faces()];
        let mut numbers = vec![TriangleId::new(0); is_seen.len()];
        for first in delaunay.inner_faces() {
            let faces = enclosure(first, least_gap, &mut is_seen, budget)?;
            // Two triangles alone are the diagonal of a gap that is just too narrow.
            if faces.len() <= 2 || !is_free(deepest_point(&faces)) {
                continue;
            }
            for (offset, face) in faces.iter().enumerate() {
                numbers[face.index()] = mesh.triangles.next_idx() + offset;
            }
            for &face in &faces {
                mesh.triangles.push(Triangle {
                    corners: corners(face),
                    beyond: neighbours(face, least_gap).map(|other| Some(numbers[other?.index()])),
                    enclosure: EnclosureId::new(mesh.enclosures),
                });
            }
            mesh.enclosures += 1;
        }
        mesh.triangles.raw.shrink_to_fit();
        Ok(mesh)
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of::<Triangle>() * self.triangles.raw.capacity()
    }

    /// The triangle beyond an open side, and its own number for that side.
    pub(crate) fn across(&self, id: TriangleId, side: usize) -> (TriangleId, usize) {
        let next = self.triangles[id].beyond[side].expect("an open side has a triangle beyond it");
        let back = self.triangles[next]
            .beyond
            .iter()
            .position(|&other| other == Some(id));
        (next, back.expect("neighbours know each other"))
    }

    /// Makes a wall of the side that two triangles share.
    pub(crate) fn sever(&mut self, [one, other]: [TriangleId; 2]) {
        for (id, next) in [(one, other), (other, one)] {
            for beyond in &mut self.triangles[id].beyond {
                beyond.take_if(|beyond| *beyond == next);
            }
        }
    }

    /// Undoes [`Mesh::sever`]. `span` is the side as the first triangle has it.
    pub(crate) fn rejoin(&mut self, [one, other]: [TriangleId; 2], span: Segment) {
        for (id, next, span) in [(one, other, span), (other, one, span.reversed())] {
            let triangle = &mut self.triangles[id];
            let side = (0..3).find(|&side| triangle.side(side) == span);
            triangle.beyond[side.expect("they shared this side")] = Some(next);
        }
    }

    /// Whether an open side has no point inside the circle of which it is the diameter. It is enough that the
    /// angles opposite it are acute.
    pub(crate) fn is_narrowing(&self, id: TriangleId, side: usize) -> bool {
        let (next, back) = self.across(id, side);
        let span = self.triangles[id].side(side);
        let apexes = [
            self.triangles[id].corners[(side + 2) % 3],
            self.triangles[next].corners[(back + 2) % 3],
        ];
        apexes
            .iter()
            .all(|&apex| (span.from - apex).dot(span.to - apex) > 0.0)
    }

    /// For each triangle, whether it is in a corner: a dead end that only gets narrower.
    pub(crate) fn corners(&self) -> IndexVec<TriangleId, bool> {
        let mut is_corner = index_vec![false; self.triangles.len()];
        for (tip, triangle) in self.triangles.iter_enumerated() {
            let mut id = tip;
            let mut way_on = triangle
                .open_sides()
                .next()
                .filter(|_| triangle.open_sides().count() == 1);
            while let Some(side) = way_on
                && !self.is_narrowing(id, side)
            {
                is_corner[id] = true;
                let (next, back) = self.across(id, side);
                id = next;
                way_on = self.triangles[next].only_other_side(back);
            }
        }
        is_corner
    }

    /// A table with the same value for every enclosure.
    pub(crate) fn table<T: Clone>(&self, value: T) -> IndexVec<EnclosureId, T> {
        index_vec![value; self.enclosures]
    }
}

fn triangulate(points: &[Point], budget: &Budget) -> Limited<Delaunay> {
    const IN_RANGE: &str =
        "the points are multiples of a fraction of a pixel, in or near the picture";
    let vertex = |point: &Point| Point2::new(point.x, point.y);
    let one_in = points.len().div_ceil(MOST_IN_BULK).max(1);
    let mut delaunay =
        Delaunay::bulk_load(points.iter().step_by(one_in).map(vertex).collect()).expect(IN_RANGE);
    budget.poll()?;
    for point in points.chunks(one_in).flat_map(|chunk| &chunk[1..]) {
        delaunay.insert(vertex(point)).expect(IN_RANGE);
        budget.step()?;
    }
    Ok(delaunay)
}

fn corners(face: Face<'_>) -> [Point; 3] {
    face.adjacent_edges().map(|edge| {
        let Point2 { x, y } = edge.from().position();
        Point::new(x, y)
    })
}

/// The faces beyond those sides that are wide enough to pass.
fn neighbours(face: Face<'_>, least_gap: f64) -> [Option<Face<'_>>; 3] {
    let least_square = (least_gap - SLACK).powi(2);
    face.adjacent_edges().map(|edge| {
        edge.rev()
            .face()
            .as_inner()
            .filter(|_| edge.length_2() >= least_square)
    })
}

/// The faces that can be reached from one, or none if it has been seen.
fn enclosure<'a>(
    first: Face<'a>,
    least_gap: f64,
    is_seen: &mut [bool],
    budget: &Budget,
) -> Limited<Vec<Face<'a>>> {
    let mut faces = Vec::new();
    let beyond = |face| {
        faces.push(face);
        neighbours(face, least_gap).into_iter().flatten()
    };
    flood(
        [first],
        beyond,
        |face| mark(&mut is_seen[face.index()]),
        budget,
    )?;
    Ok(faces)
}

/// The middle of the largest face, which is well clear of any outline.
fn deepest_point(faces: &[Face<'_>]) -> Point {
    let largest = faces.iter().max_by(|a, b| a.area().total_cmp(&b.area()));
    centroid(corners(*largest.expect("an enclosure has faces")))
}
