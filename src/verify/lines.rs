//! Measures shortest lines on a navigation mesh, one pair of points at a time, by pulling a string taut.

use index_vec::{IndexVec, index_vec};

use crate::geometry::free_space::mesh::{Mesh, TriangleId};
use crate::geometry::navmesh::Port;
use crate::geometry::{Point, Segment};

#[derive(Clone, Copy)]
struct Branch {
    root: TriangleId,
    parent: TriangleId,
    depth: u32,
}

/// The trees of triangles between which one can walk without crossing a section.
pub(super) struct Forest<'a> {
    mesh: &'a Mesh,
    branches: IndexVec<TriangleId, Branch>,
}

impl<'a> Forest<'a> {
    pub(super) fn of(mesh: &'a Mesh) -> Self {
        let mut branches: IndexVec<TriangleId, Option<Branch>> =
            index_vec![None; mesh.triangles.len()];
        for root in mesh.triangles.indices() {
            let mut open = vec![(
                root,
                Branch {
                    root,
                    parent: root,
                    depth: 0,
                },
            )];
            while let Some((id, branch)) = open.pop() {
                if branches[id].is_some() {
                    continue;
                }
                branches[id] = Some(branch);
                for next in mesh.triangles[id].beyond.into_iter().flatten() {
                    open.push((
                        next,
                        Branch {
                            root,
                            parent: id,
                            depth: branch.depth + 1,
                        },
                    ));
                }
            }
        }
        Self {
            mesh,
            branches: branches.into_iter().flatten().collect(),
        }
    }

    /// It is the same for all the ports of a tree.
    pub(super) fn root(&self, port: Port) -> TriangleId {
        self.branches[port.triangle].root
    }

    /// The sides that lie between two ports of one tree, in order.
    pub(super) fn sides_between(&self, from: Port, to: Port) -> Vec<Segment> {
        let mut up = vec![from.triangle];
        let mut down = vec![to.triangle];
        while let (Some(&one), Some(&other)) = (up.last(), down.last())
            && one != other
        {
            if self.branches[one].depth > self.branches[other].depth {
                up.push(self.branches[one].parent);
            } else {
                down.push(self.branches[other].parent);
            }
        }
        up.extend(down.iter().rev().skip(1));
        let shared = |pair: &[TriangleId]| {
            let triangle = &self.mesh.triangles[pair[0]];
            let side = (0..3).find(|&side| triangle.beyond[side] == Some(pair[1]));
            triangle.side(side.expect("a tree joins neighbours"))
        };
        up.windows(2).map(shared).collect()
    }
}

/// The corners of the shortest line that passes through each of some sides. All their starts are on its one hand.
pub(super) fn taut(from: Point, mut sides: Vec<Segment>, to: Point) -> Vec<Point> {
    sides.push(Segment::new(to, to));
    let mut corners = vec![from];
    let mut apex = from;
    // On each hand, the side whose end narrows the view from the apex most.
    let mut limits: [Option<(usize, Point)>; 2] = [None; 2];
    let mut index = 0;
    'sides: while let Some(side) = sides.get(index) {
        for (hand, end, inwards) in [(0, side.from, 1.0), (1, side.to, -1.0)] {
            let past = |limit: Point| inwards * (limit - apex).cross(end - apex);
            if limits[hand].is_some_and(|(_, limit)| past(limit) < 0.0) {
                continue;
            }
            // A view that would close altogether shows that the line bends round the other hand.
            if let Some((at, corner)) = limits[1 - hand]
                && past(corner) > 0.0
            {
                corners.push(corner);
                apex = corner;
                limits = [None; 2];
                index = at + 1;
                continue 'sides;
            }
            limits[hand] = Some((index, end));
        }
        index += 1;
    }
    corners.push(to);
    corners
}
