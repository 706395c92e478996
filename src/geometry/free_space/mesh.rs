//! The free space of a plan as triangles.

use index_vec::{IndexVec, index_vec};
use spade::handles::{FaceHandle, InnerTag};
use spade::{DelaunayTriangulation, Point2, Triangulation};

use crate::algo::flood::{flood, mark};
use crate::base::{Budget, Limited, Table, index_type};
use crate::geometry::{Point, Segment};

index_type!(pub(crate) TriangleId);
index_type!(
    /// A stretch of floor within which people can walk anywhere, and which they cannot leave.
    pub(crate) RegionId
);

/// Loading points in bulk cannot be stopped, and takes about a tenth of a second for this many.
const MOST_IN_BULK: usize = 100_000;
/// The bytes of a vertex with its three edges and two faces, in the triangulation and in the lists made from it.
const FOR_EACH_POINT: usize = 320;
/// Widths within this many pixels of the least gap count as wide enough.
const SLACK: f64 = 1e-6;

type Delaunay = DelaunayTriangulation<Point2<f64>>;
type Face<'a> = FaceHandle<'a, InnerTag, Point2<f64>, (), (), ()>;

pub(crate) struct Triangle {
    pub corners: [Point; 3],
    /// The triangle beyond each side, or `None` if that side is wall. A side begins at the corner of its number.
    pub beyond: [Option<TriangleId>; 3],
    pub region: RegionId,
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
}

fn centroid([a, b, c]: [Point; 3]) -> Point {
    (a + b + c) * (1.0 / 3.0)
}

pub(crate) struct Mesh {
    pub triangles: Table<TriangleId, Triangle>,
    pub regions: usize,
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
            triangles: Table::new(budget),
            regions: 0,
        };
        let mut is_seen = vec![false; delaunay.num_all_faces()];
        let mut numbers = vec![TriangleId::new(0); is_seen.len()];
        for first in delaunay.inner_faces() {
            let faces = region(first, least_gap, &mut is_seen, budget)?;
            // Two triangles alone are the diagonal of a gap that is just too narrow.
            if faces.len() <= 2 || !is_free(deepest_point(&faces)) {
                continue;
            }
            for (offset, face) in faces.iter().enumerate() {
                numbers[face.index()] = mesh.triangles.next_index() + offset;
            }
            for &face in &faces {
                mesh.triangles.push(Triangle {
                    corners: corners(face),
                    beyond: neighbours(face, least_gap).map(|other| Some(numbers[other?.index()])),
                    region: RegionId::new(mesh.regions),
                });
            }
            mesh.regions += 1;
        }
        Ok(mesh)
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

    /// A table with the same value for every region.
    pub(crate) fn table<T: Clone>(&self, value: T) -> IndexVec<RegionId, T> {
        index_vec![value; self.regions]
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
fn region<'a>(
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
    centroid(corners(*largest.expect("a region has faces")))
}
