//! A navigation mesh: the free space of a floor, cut into regions by sections across its narrowings and marks.
//!
//! To go from one region to another is to cross a section, so nobody can slip past one. The triangles of a region
//! form a tree, which gives any two of its points just one shortest line.

mod carver;
mod dead_ends;
mod doors;
mod gaps;
mod regions;

use index_vec::{IndexSlice, IndexVec};

use super::free_space::mesh::{Mesh, TriangleId};
use super::free_space::narrowings::{Chain, Narrowing};
use super::free_space::passages;
use super::{Bitmap, Figure, Fittings, Point, Segment};
use crate::base::{Budget, Limited, index_type};
use carver::Carver;

index_type!(pub(crate) RegionId);
index_type!(pub(crate) SectionId);
index_type!(pub(crate) PassageId);
index_type!(pub(crate) FixtureId);
index_type!(pub(crate) CrossingId);

/// A section has a lane for about so many metres, so that nobody goes far out of their way to cross it.
const LANE_WIDTH: f64 = 2.5;
const MOST_LANES: usize = 16;

/// A point of the mesh.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Port {
    pub at: Point,
    pub triangle: TriangleId,
}

/// A gate, exit or landing that is marked on the plan.
#[derive(Clone, PartialEq)]
pub(crate) struct Fixture {
    pub figure: Figure,
    /// The opening that it stands in.
    pub span: Option<Segment>,
    /// Walks end at an exit or a landing, and only pass a gate.
    pub is_destination: bool,
    /// Whether people can go on past its span.
    pub lets_through: bool,
    /// The most people a second whom it takes off the floor or through its span. It may be infinite.
    pub pace: f64,
}

/// A doorway, a gap or a whole corridor.
#[derive(PartialEq)]
pub(crate) struct Passage {
    pub narrowest: Narrowing,
    /// Whether it stays as narrow for 2 m, and for more than its width.
    pub is_long: bool,
    /// Whether some of it is not outdoors.
    pub is_indoors: bool,
    /// The metres that it gains because its sides are furniture or handrails, which people pass closer than walls.
    pub gain: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Owner {
    Passage(PassageId),
    Fixture(FixtureId),
    /// It only breaks a ring of triangles, and limits nobody.
    Nobody,
}

/// A line across the way.
#[derive(PartialEq)]
pub(crate) struct Section {
    pub span: Segment,
    /// In metres, to the centimetre.
    pub width: f64,
    pub owner: Owner,
    /// The point at which each lane is crossed, as seen from one side and from the other.
    pub lanes: Vec<[Port; 2]>,
}

/// One lane of a section, in one direction.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Crossing {
    pub section: SectionId,
    pub lane: usize,
    pub entry: Port,
    pub exit: Port,
}

#[derive(PartialEq)]
pub(crate) struct NavMesh {
    /// A side that lies on a section has nothing beyond it.
    pub mesh: Mesh,
    pub regions: IndexVec<TriangleId, RegionId>,
    /// In square pixels.
    pub areas: IndexVec<RegionId, f64>,
    /// Whether the picture's edge is reached from each triangle through no opening.
    pub is_outdoors: IndexVec<TriangleId, bool>,
    pub passages: IndexVec<PassageId, Passage>,
    pub sections: IndexVec<SectionId, Section>,
    pub crossings: IndexVec<CrossingId, Crossing>,
    /// The points at which each exit and landing is reached.
    pub ports: IndexVec<FixtureId, Vec<Port>>,
}

/// What is drawn and marked on a floor.
#[derive(Clone, Copy)]
pub(crate) struct Drawn<'a> {
    pub bitmap: &'a Bitmap,
    pub fittings: &'a Fittings,
    /// Metres a pixel.
    pub scale: f64,
    pub fixtures: &'a IndexSlice<FixtureId, [Fixture]>,
}

impl NavMesh {
    /// For a width in a passage that is long or not, `pace_of` gives the people a second who pass, and `margin_of` the
    /// metres that they keep from each wall.
    pub(crate) fn new(
        mesh: Mesh,
        chains: &[Chain],
        drawn: Drawn<'_>,
        pace_of: impl Fn(f64, bool) -> f64,
        margin_of: impl Fn(f64, bool) -> f64,
        budget: &Budget,
    ) -> Limited<Self> {
        let runs = passages::runs(chains, drawn.bitmap, drawn.scale, budget)?;
        let mut carver = Carver::new(mesh);
        let doors = doors::cut(&mut carver, drawn, budget)?;
        let mut sections = doors.sections;
        let gaps = gaps::Gaps {
            chains,
            marked: &doors.openings,
            drawn,
            margin_of: &margin_of,
        };
        let passages = gaps.cut(&mut carver, &runs, &mut sections, budget)?;
        let mut navmesh = Self {
            mesh: carver.into_mesh(),
            regions: IndexVec::new(),
            areas: IndexVec::new(),
            is_outdoors: IndexVec::new(),
            passages,
            sections,
            crossings: IndexVec::new(),
            ports: doors.ports,
        };
        navmesh.find_regions(drawn.scale, budget)?;
        navmesh.find_outdoors(drawn, budget)?;
        navmesh.open_dead_ends(drawn, pace_of, budget)?;
        navmesh.list_crossings(drawn);
        Ok(navmesh)
    }

    fn list_crossings(&mut self, drawn: Drawn<'_>) {
        for (id, section) in self.sections.iter_enumerated() {
            if !section.lets_through(drawn) {
                continue;
            }
            for (lane, &[one, other]) in section.lanes.iter().enumerate() {
                for (entry, exit) in [(one, other), (other, one)] {
                    self.crossings.push(Crossing {
                        section: id,
                        lane,
                        entry,
                        exit,
                    });
                }
            }
        }
    }

    pub(crate) fn region_of(&self, port: Port) -> RegionId {
        self.regions[port.triangle]
    }

    /// The regions on the two sides of a section.
    pub(crate) fn sides_of(&self, section: &Section) -> [RegionId; 2] {
        section.lanes[0].map(|port| self.region_of(port))
    }

    pub(crate) fn bytes(&self) -> usize {
        let ports: usize = self.ports.iter().map(Vec::len).sum();
        self.mesh.bytes()
            + (size_of::<RegionId>() + 1) * self.regions.len()
            + (size_of::<Section>() + size_of::<Passage>()) * self.sections.len()
            + 2 * size_of::<Crossing>() * self.crossings.len()
            + size_of::<Port>() * ports
    }
}

impl Section {
    /// One on a side that two triangles shared.
    fn on_side(span: Segment, between: [TriangleId; 2], owner: Owner, scale: f64) -> Self {
        let metres = span.length() * scale;
        let lane = |share: f64| {
            between.map(|triangle| Port {
                at: span.at(share),
                triangle,
            })
        };
        Self {
            span,
            width: (100.0 * metres).round() / 100.0,
            owner,
            lanes: lane_middles(metres, MOST_LANES).map(lane).collect(),
        }
    }

    fn lets_through(&self, drawn: Drawn<'_>) -> bool {
        match self.owner {
            Owner::Fixture(fixture) => drawn.fixtures[fixture].lets_through,
            Owner::Passage(_) | Owner::Nobody => true,
        }
    }
}

/// How far across a width in metres the middle of each lane lies, from 0 to 1.
fn lane_middles(metres: f64, most: usize) -> impl Iterator<Item = f64> {
    let lanes = ((metres / LANE_WIDTH).round() as usize).min(most).max(1);
    (0..lanes).map(move |lane| (lane as f64 + 0.5) / lanes as f64)
}
