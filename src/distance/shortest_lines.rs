//! The shortest lines to a point from all others of its region, by the funnel algorithm on a tree of triangles.

use index_vec::IndexVec;

use crate::base::{Budget, Limited, Table, index_type};
use crate::geometry::free_space::mesh::TriangleId;
use crate::geometry::navmesh::Port;
use crate::geometry::{Point, Segment};
use crate::map::{Ground, Map, SurveyedFloor};

index_type!(BendId);
index_type!(SourceId);

/// A corner, with the next on its shortest line to the target.
#[derive(Clone, Copy)]
struct Bend {
    at: Point,
    next: BendId,
    seconds: f64,
}

/// The lines from the two ends of a side, which part at the apex.
#[derive(Clone, Copy)]
struct Funnel {
    apex: BendId,
    ends: [BendId; 2],
}

/// A source's line to the target.
#[derive(Clone, Copy)]
pub(crate) struct Line<T> {
    pub source: T,
    /// Infinite if it runs against an arrow.
    pub seconds: f64,
    from: Point,
    first_bend: BendId,
}

struct Source<T> {
    name: T,
    at: Point,
    /// Another in the same triangle.
    next: Option<SourceId>,
}

/// Finds lines from some sources, each named by a `T`, to one target after another.
pub(crate) struct ShortestLines<'a, T> {
    floor: &'a SurveyedFloor,
    seconds_a_pixel: f64,
    sources: Table<SourceId, Source<T>>,
    first_sources: Table<TriangleId, Option<SourceId>>,
    bends: IndexVec<BendId, Bend>,
}

impl<'a, T: Copy> ShortestLines<'a, T> {
    pub(crate) fn new(map: &Map, floor: &'a SurveyedFloor, budget: &Budget) -> Limited<Self> {
        let scale = map
            .sheet(floor.number)
            .map_or(0.0, |sheet| sheet.placement.scale);
        Ok(Self {
            floor,
            seconds_a_pixel: scale / map.speed,
            sources: Table::new(budget),
            first_sources: Table::filled(floor.navmesh.mesh.triangles.len(), None, budget)?,
            bends: IndexVec::new(),
        })
    }

    pub(crate) fn add_source(&mut self, name: T, port: Port) {
        let next = self.first_sources[port.triangle];
        self.first_sources[port.triangle] = Some(self.sources.push(Source {
            name,
            at: port.at,
            next,
        }));
    }

    /// Calls `visit` with the line from each source in the target's region.
    pub(crate) fn to(&mut self, target: Port, mut visit: impl FnMut(Line<T>)) -> Limited<()> {
        let mesh = &self.floor.navmesh.mesh;
        self.bends.clear();
        let root = self.bends.push(Bend {
            at: target.at,
            next: BendId::new(0),
            seconds: 0.0,
        });
        let in_plain_sight = Funnel {
            apex: root,
            ends: [root; 2],
        };
        self.visit_sources(target.triangle, in_plain_sight, &mut visit);
        let first = &mesh.triangles[target.triangle];
        let corners = first.corners.map(|corner| self.add_bend(corner, root));
        let mut open = Vec::new();
        for side in first.open_sides() {
            let ends = [corners[side], corners[(side + 1) % 3]];
            open.push((
                mesh.across(target.triangle, side),
                Funnel { apex: root, ends },
            ));
        }

        while let Some(((id, back), funnel)) = open.pop() {
            self.visit_sources(id, funnel, &mut visit);
            let triangle = &mesh.triangles[id];
            let tip = triangle.corners[(back + 2) % 3];
            let (next, wall) = self.tangent(funnel, tip);
            let tip = self.add_bend(tip, next);
            for end in 0..2 {
                let side = (back + 1 + end) % 3;
                if triangle.beyond[side].is_some() {
                    let mut narrower = funnel;
                    narrower.ends[1 - end] = tip;
                    if wall == Some(end) {
                        narrower.apex = next;
                    }
                    open.push((mesh.across(id, side), narrower));
                }
            }
        }
        self.sources.budget().steps(self.bends.len())
    }

    /// The corners of a line to the last target, from its source on.
    pub(crate) fn corners(&self, line: Line<T>) -> Vec<Point> {
        let bends = std::iter::successors(Some(line.first_bend), |&bend| {
            (bend != 0).then(|| self.bends[bend].next)
        });
        std::iter::once(line.from)
            .chain(bends.map(|bend| self.bends[bend].at))
            .collect()
    }

    fn visit_sources(&self, id: TriangleId, funnel: Funnel, visit: &mut impl FnMut(Line<T>)) {
        let mut next = self.first_sources[id];
        while let Some(source) = next.map(|source| &self.sources[source]) {
            let (first_bend, _) = self.tangent(funnel, source.at);
            self.sources.budget().count(8);
            visit(Line {
                source: source.name,
                seconds: self.seconds_by(source.at, first_bend),
                from: source.at,
                first_bend,
            });
            next = source.next;
        }
    }

    /// The first bend from a point beyond the funnel's mouth and, unless it is the apex, which wall it is on.
    #[inline]
    fn tangent(&self, funnel: Funnel, point: Point) -> (BendId, Option<usize>) {
        for (wall, outwards) in [-1.0, 1.0].into_iter().enumerate() {
            let mut id = funnel.ends[wall];
            while id != funnel.apex {
                let bend = self.bends[id];
                let before = self.bends[bend.next].at;
                if outwards * (bend.at - before).cross(point - before) > 0.0 {
                    return (id, Some(wall));
                }
                id = bend.next;
            }
        }
        (funnel.apex, None)
    }

    #[inline]
    fn add_bend(&mut self, at: Point, next: BendId) -> BendId {
        let seconds = self.seconds_by(at, next);
        self.bends.push(Bend { at, next, seconds })
    }

    #[inline]
    fn seconds_by(&self, from: Point, next: BendId) -> f64 {
        let line = Segment::new(from, self.bends[next].at);
        let mut pixels = line.length();
        for (figure, ground) in &self.floor.marked.grounds {
            let within = figure.length_within(line);
            match *ground {
                Ground::Costly(times) => pixels += within * f64::from(times - 1),
                Ground::OneWay(way)
                    if within > 0.0 && way.on_a_plan().dot(line.to - line.from) <= 0.0 =>
                {
                    return f64::INFINITY;
                }
                Ground::OneWay(_) => {}
            }
        }
        self.bends[next].seconds + pixels * self.seconds_a_pixel
    }
}
