//! Cuts a mesh along lines that are not its sides.

use rustc_hash::FxHashMap;

use crate::base::{Budget, Limited};
use crate::geometry::free_space::mesh::{Mesh, Triangle, TriangleId};
use crate::geometry::{Point, Segment};

/// Near its end, a cut that passes within this many metres of a wall ends there. It would else run along the wall's face.
const SNAP: f64 = 0.08;
/// That is from this many metres before the end of its line.
const NEAR_END: f64 = 0.15;
/// A cut may run this many metres past its line to reach a wall.
const REACH: f64 = 1.0;

/// A straight piece of a cut, with the triangles on its right and on its left.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub line: Segment,
    pub between: [TriangleId; 2],
}

/// Where a cut leaves a triangle.
struct Hit {
    triangle: TriangleId,
    at: Point,
    /// The side that it crosses, unless it ends at a corner.
    side: Option<Segment>,
}

pub(super) struct Carver {
    mesh: Mesh,
    /// A triangle that is split keeps its number for one half. These are the others.
    halves: FxHashMap<TriangleId, Vec<TriangleId>>,
}

impl Carver {
    pub(super) fn new(mesh: Mesh) -> Self {
        Self {
            mesh,
            halves: FxHashMap::default(),
        }
    }

    pub(super) fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    pub(super) fn into_mesh(self) -> Mesh {
        self.mesh
    }

    /// All that has become of a triangle.
    fn parts_of(&self, whole: TriangleId) -> Vec<TriangleId> {
        let mut parts = vec![whole];
        let mut done = 0;
        while let Some(part) = parts.get(done) {
            done += 1;
            parts.extend(self.halves.get(part).into_iter().flatten());
        }
        parts
    }

    /// The part of a triangle that now holds a point.
    pub(super) fn part_with(&self, whole: TriangleId, point: Point) -> TriangleId {
        self.deepest(self.parts_of(whole), point).unwrap_or(whole)
    }

    /// The triangles that now hold a point of a piece, on its right and on its left.
    pub(super) fn parts_beside(&self, piece: &Piece, point: Point) -> [TriangleId; 2] {
        let is_left = |id: TriangleId| {
            let centroid = self.mesh.triangles[id].centroid();
            piece.line.direction().cross(centroid - piece.line.from) < 0.0
        };
        piece.between.map(|whole| {
            // The cut itself has halved the triangle, so some of its parts lie across the line.
            let mut parts = self.parts_of(whole);
            parts.retain(|&part| is_left(part) == is_left(whole));
            self.deepest(parts, point).unwrap_or(whole)
        })
    }

    fn deepest(&self, triangles: Vec<TriangleId>, point: Point) -> Option<TriangleId> {
        let depth = |id: &TriangleId| self.mesh.triangles[*id].depth_of(point);
        triangles
            .into_iter()
            .max_by(|a, b| depth(a).total_cmp(&depth(b)))
    }

    /// The part of a triangle that has a side, and its number for it.
    fn find_side(&self, whole: TriangleId, line: Segment) -> Option<(TriangleId, usize)> {
        let in_part = |part: TriangleId| {
            let side = (0..3).find(|&side| self.mesh.triangles[part].side(side) == line)?;
            Some((part, side))
        };
        in_part(whole).or_else(|| self.parts_of(whole).into_iter().find_map(in_part))
    }

    /// The triangles on the right and left of a side, unless it has been split or cut.
    pub(super) fn beside(&self, whole: TriangleId, line: Segment) -> Option<[TriangleId; 2]> {
        let (part, side) = self.find_side(whole, line)?;
        Some([part, self.mesh.triangles[part].beyond[side]?])
    }

    pub(super) fn sever(&mut self, between: [TriangleId; 2]) {
        self.mesh.sever(between);
    }

    /// A region of no size, for who is between two marks on one line.
    pub(super) fn add_point_region(&mut self, like: TriangleId) -> TriangleId {
        let triangle = self.mesh.triangles[like];
        self.mesh.triangles.push(Triangle {
            corners: [triangle.corners[0]; 3],
            beyond: [None; 3],
            ..triangle
        })
    }

    /// Cuts from wall to wall along a line whose middle lay in a triangle. There are no pieces if the line stands free.
    /// `scale` is metres a pixel.
    pub(super) fn cut(
        &mut self,
        line: Segment,
        whole: TriangleId,
        scale: f64,
        budget: &Budget,
    ) -> Limited<Vec<Piece>> {
        let first = self.part_with(whole, line.middle());
        // From just inside the triangle, the line leaves it by a side each way.
        let middle = Segment::new(line.middle(), self.mesh.triangles[first].centroid()).at(1e-6);
        let half = (line.to - line.from) * 0.5;
        let back = self.trace(first, Segment::new(middle, middle - half), scale);
        let on = self.trace(first, Segment::new(middle, middle + half), scale);
        let (Some(back), Some(on)) = (back, on) else {
            return Ok(Vec::new());
        };
        budget.steps(back.len() + on.len())?;

        // The cut runs through each of these triangles in turn, from one hit to the next.
        let strip = back.iter().rev().chain(&on[1..]).map(|hit| hit.triangle);
        let hits: Vec<&Hit> = back.iter().rev().chain(&on).collect();
        for hit in &hits {
            if let Some((part, side)) = hit.side.and_then(|side| self.find_side(hit.triangle, side))
            {
                self.split(part, side, hit.at);
            }
        }
        let mut pieces = Vec::new();
        for (triangle, ends) in strip.zip(hits.windows(2)) {
            let line = Segment::new(ends[0].at, ends[1].at);
            let from_left = || {
                self.beside(triangle, line.reversed())
                    .map(|[left, right]| [right, left])
            };
            if let Some(between) = self.beside(triangle, line).or_else(from_left) {
                self.sever(between);
                pieces.push(Piece { line, between });
            }
        }
        Ok(pieces)
    }

    /// Follows a line from its start in a triangle to the first wall.
    fn trace(&self, mut id: TriangleId, line: Segment, scale: f64) -> Option<Vec<Hit>> {
        let direction = line.direction();
        let off = |point: Point| direction.cross(point - line.from);
        let past_end = |point: Point| direction.dot(point - line.to) * scale;
        let mut hits = Vec::new();
        loop {
            let triangle = &self.mesh.triangles[id];
            let leads_on = |side: Segment| off(side.from) <= 0.0 && off(side.to) > 0.0;
            let number = (0..3).find(|&side| leads_on(triangle.side(side)))?;
            let side = triangle.side(number);
            let at = side.at(off(side.from) / (off(side.from) - off(side.to)));
            let corner = if -off(side.from) < off(side.to) {
                side.from
            } else {
                side.to
            };
            let is_near_end = (-NEAR_END..=REACH).contains(&past_end(corner))
                && direction.dot(corner - line.from) > 0.0;
            if at == corner || (is_near_end && off(corner).abs() * scale <= SNAP) {
                hits.push(Hit {
                    triangle: id,
                    at: corner,
                    side: None,
                });
                return Some(hits);
            }
            if past_end(at) > REACH {
                return None;
            }
            hits.push(Hit {
                triangle: id,
                at,
                side: Some(side),
            });
            match triangle.beyond[number] {
                Some(next) => id = next,
                None => return Some(hits),
            }
        }
    }

    /// Puts a corner on a side, which halves the triangles on both sides of it.
    fn split(&mut self, id: TriangleId, side: usize, at: Point) {
        let other = self.mesh.triangles[id].beyond[side].map(|_| self.mesh.across(id, side));
        let half = self.halve(id, side, at);
        if let Some((other, back)) = other {
            let other_half = self.halve(other, back, at);
            let triangles = &mut self.mesh.triangles;
            triangles[id].beyond[side] = Some(other_half);
            triangles[other_half].beyond[back] = Some(id);
            triangles[half].beyond[side] = Some(other);
            triangles[other].beyond[back] = Some(half);
        }
    }

    /// The triangle keeps the start of the side. Returns the half that has its end.
    fn halve(&mut self, id: TriangleId, side: usize, at: Point) -> TriangleId {
        let triangles = &mut self.mesh.triangles;
        let (next, last) = ((side + 1) % 3, (side + 2) % 3);
        let mut second = triangles[id];
        second.corners[side] = at;
        second.beyond[last] = Some(id);
        let half = triangles.push(second);
        if let Some(neighbour) = second.beyond[next] {
            for beyond in &mut triangles[neighbour].beyond {
                if *beyond == Some(id) {
                    *beyond = Some(half);
                }
            }
        }
        triangles[id].corners[next] = at;
        triangles[id].beyond[next] = Some(half);
        self.halves.entry(id).or_default().push(half);
        half
    }
}
