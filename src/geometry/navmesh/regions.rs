//! Finds the regions between the sections, and which of them are outdoors.

use index_vec::{IndexVec, index_vec};

use super::{Drawn, NavMesh, Owner, RegionId, Section, SectionId};
use crate::algo::flood::{flood, mark};
use crate::base::{Budget, Limited, Lists};
use crate::geometry::Segment;
use crate::geometry::free_space::mesh::TriangleId;

/// A gap of more metres is more likely to lie between the building and a caption than to lead indoors.
const WIDEST_WAY_IN: f64 = 4.0;

/// An outer wall is up to this many metres thick.
const WALL: f64 = 0.5;

impl NavMesh {
    /// Grows a tree for each region. A side that would close a ring becomes a section.
    pub(super) fn find_regions(&mut self, scale: f64, budget: &Budget) -> Limited<()> {
        let mut regions: IndexVec<TriangleId, Option<RegionId>> =
            index_vec![None; self.mesh.triangles.len()];
        let mut open = Vec::new();
        for root in self.mesh.triangles.indices() {
            if regions[root].is_some() {
                continue;
            }
            let region = self.areas.push(0.0);
            regions[root] = Some(region);
            open.push((root, root));
            while let Some((id, parent)) = open.pop() {
                budget.step()?;
                let triangle = self.mesh.triangles[id];
                self.areas[region] += triangle.area();
                for (side, next) in triangle.beyond.into_iter().enumerate() {
                    let Some(next) = next.filter(|&next| next != parent) else {
                        continue;
                    };
                    if regions[next].replace(region).is_none() {
                        open.push((next, id));
                    } else {
                        self.mesh.sever([id, next]);
                        let span = triangle.side(side);
                        self.sections.push(Section::on_side(
                            span,
                            [id, next],
                            Owner::Nobody,
                            scale,
                        ));
                    }
                }
            }
        }
        self.regions = regions.into_iter().flatten().collect();
        Ok(())
    }

    /// The sections round each region.
    pub(crate) fn borders(&self, budget: &Budget) -> Limited<Lists<RegionId, SectionId>> {
        let mut borders = Lists::new(self.areas.len(), budget)?;
        for (id, section) in self.sections.iter_enumerated() {
            for region in self.sides_of(section) {
                borders.push(region, id);
            }
        }
        Ok(borders)
    }

    /// Floods from the picture's edge, up to any mark and any narrowing between two walls. One that ends at the edge
    /// is just the margin round the building.
    pub(super) fn find_outdoors(&mut self, drawn: Drawn<'_>, budget: &Budget) -> Limited<()> {
        let is_on_edge = |point| drawn.bitmap.is_on_edge(point);
        // A picture that is cropped to the outer wall has no outdoors beyond an exit in that wall.
        let is_in_exit = |point| {
            let mut exits = drawn
                .fixtures
                .iter()
                .filter(|fixture| fixture.is_destination);
            exits.any(|exit| {
                exit.span.is_some_and(|span| {
                    span.nearest_to(point).distance(point) * drawn.scale <= WALL
                })
            })
        };
        let mut on_edge = Vec::new();
        for (triangle, &region) in self.mesh.triangles.iter().zip(&self.regions) {
            let middles = (0..3).map(|side| triangle.side(side).middle());
            if middles
                .filter(|&middle| is_on_edge(middle))
                .any(|middle| !is_in_exit(middle))
            {
                on_edge.push(region);
            }
        }
        let is_open = |section: &&Section| {
            let Segment { from, to } = section.span;
            match section.owner {
                Owner::Passage(_) => {
                    is_on_edge(from) || is_on_edge(to) || section.width > WIDEST_WAY_IN
                }
                Owner::Fixture(_) => false,
                Owner::Nobody => true,
            }
        };
        let borders = self.borders(budget)?;
        let beside = |region: RegionId| {
            let sections = borders.of(region).iter().map(|&id| &self.sections[id]);
            sections
                .filter(is_open)
                .flat_map(|section| self.sides_of(section))
        };
        let mut is_outdoors = index_vec![false; self.areas.len()];
        flood(
            on_edge,
            beside,
            |region: RegionId| mark(&mut is_outdoors[region]),
            budget,
        )?;

        let is_outdoors: IndexVec<RegionId, bool> = is_outdoors;
        for section in &self.sections {
            if let Owner::Passage(passage) = section.owner {
                let sides = self.sides_of(section);
                self.passages[passage].is_indoors |=
                    sides.iter().any(|&region| !is_outdoors[region]);
            }
        }
        self.is_outdoors = self
            .regions
            .iter()
            .map(|&region| is_outdoors[region])
            .collect();
        Ok(())
    }
}
