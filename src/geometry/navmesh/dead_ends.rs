//! Takes away the sections that can hold nobody up, such as the breadth of a room behind its door.
//!
//! All who cross a section out of a dead end must then leave the region before it by one of its other ways. If the
//! section passes more than those do together, they can cross it just in time for their turns there, and nobody is later.

use index_vec::{IndexVec, index_vec};

use super::{Drawn, NavMesh, Owner, RegionId, Section, SectionId};
use crate::base::{Budget, Limited};

/// A section must pass so many times as much, so that it still holds nobody up when the way on is tried wider.
const MARGIN: f64 = 2.0;

/// A section, with the dead end behind it and the region before it.
struct Mouth {
    section: SectionId,
    inner: RegionId,
    outer: RegionId,
}

impl NavMesh {
    pub(super) fn open_dead_ends(
        &mut self,
        drawn: Drawn<'_>,
        pace_of: impl Fn(f64, bool) -> f64,
        budget: &Budget,
    ) -> Limited<()> {
        let pace = |section: &Section| match section.owner {
            Owner::Passage(passage) => {
                let passage = &self.passages[passage];
                pace_of(section.width + passage.gain, passage.is_long)
            }
            Owner::Fixture(fixture) if !drawn.fixtures[fixture].is_destination => {
                drawn.fixtures[fixture].pace
            }
            Owner::Fixture(_) | Owner::Nobody => f64::INFINITY,
        };
        // The people a second who can leave each region other than into a dead end.
        let mut outflow: IndexVec<RegionId, f64> = index_vec![0.0; self.areas.len()];
        for (fixture, ports) in drawn.fixtures.iter().zip(&self.ports) {
            let mut regions: Vec<RegionId> =
                ports.iter().map(|&port| self.region_of(port)).collect();
            regions.sort_unstable();
            regions.dedup();
            for region in regions {
                outflow[region] += fixture.pace;
            }
        }
        let mut is_left: IndexVec<SectionId, bool> = self
            .sections
            .iter()
            .map(|section| section.lets_through(drawn))
            .collect();
        let mouths = self.peel(&outflow, &mut is_left, budget)?;
        for (section, _) in self
            .sections
            .iter()
            .zip(&is_left)
            .filter(|(_, is_left)| **is_left)
        {
            for region in self.sides_of(section) {
                outflow[region] += pace(section);
            }
        }

        let mut merged: IndexVec<RegionId, RegionId> = self.areas.indices().collect();
        let mut is_needless: IndexVec<SectionId, bool> = index_vec![false; self.sections.len()];
        for &Mouth {
            section: id,
            inner,
            outer,
        } in mouths.iter().rev()
        {
            let section = &self.sections[id];
            outflow[inner] = outflow[outer].min(pace(section));
            let [one, other] = section.lanes[0].map(|port| self.is_outdoors[port.triangle]);
            // With room for one at every tick, it makes nobody wait for a turn either.
            let is_ample = pace(section) >= (MARGIN * outflow[outer]).max(1.0);
            if matches!(section.owner, Owner::Passage(_)) && is_ample && one == other {
                is_needless[id] = true;
                merged[inner] = merged[outer];
                self.areas[merged[outer]] += self.areas[inner];
                self.mesh
                    .rejoin(section.lanes[0].map(|port| port.triangle), section.span);
            }
        }
        for region in &mut self.regions {
            *region = merged[*region];
        }
        let mut is_needless = is_needless.into_iter();
        self.sections.retain(|_| is_needless.next() == Some(false));
        Ok(())
    }

    /// Takes off each region that has one section left and no `outflow`, the innermost first.
    fn peel(
        &self,
        outflow: &IndexVec<RegionId, f64>,
        is_left: &mut IndexVec<SectionId, bool>,
        budget: &Budget,
    ) -> Limited<Vec<Mouth>> {
        let borders = self.borders(budget)?;
        let count = |region: RegionId| borders.of(region).iter().filter(|&&id| is_left[id]).count();
        let mut ways: IndexVec<RegionId, usize> = self.areas.indices().map(count).collect();
        let mut open: Vec<RegionId> = self.areas.indices().collect();
        let mut mouths = Vec::new();
        while let Some(inner) = open.pop() {
            budget.step()?;
            if ways[inner] != 1 || outflow[inner] > 0.0 {
                continue;
            }
            let only = borders.of(inner).iter().find(|&&id| is_left[id]);
            let section = *only.expect("one way is left");
            let [one, other] = self.sides_of(&self.sections[section]);
            let outer = if one == inner { other } else { one };
            is_left[section] = false;
            ways[inner] -= 1;
            ways[outer] -= 1;
            mouths.push(Mouth {
                section,
                inner,
                outer,
            });
            open.push(outer);
        }
        Ok(mouths)
    }
}
