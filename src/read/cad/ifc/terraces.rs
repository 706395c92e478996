//! Tells floors from the steps between them. A *terrace* is all the floor that hangs together with no more than single
//! steps, and that lies nowhere over itself. What is left between terraces makes flights.

use std::collections::{BTreeMap, BTreeSet};

use super::flights::{Flight, Surveyor};
use super::patches::{Heights, Patch, Patches, Slope};
use crate::algo::union_find::UnionFind;
use crate::base::{Budget, Limited};
use crate::geometry::Bounds;
use crate::read::cad::height_field::{HeightField, Millimetres, STEP};

/// A patch with no door or space on it is floor from so many square metres up, if it is so many metres across. A
/// narrower slope is a ramp.
const LEAST_FLOOR: f64 = 15.0;
const NARROWEST_FLOOR: f64 = 0.5;
const NARROWEST_SLOPING_FLOOR: f64 = 3.0;

/// What shows a patch to be floor, the weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sign {
    Nothing,
    Door,
    Space,
}

pub(super) struct Terrace {
    pub sign: Sign,
    /// That of its main patch.
    pub height: Millimetres,
    /// In pixels.
    pub bounds: Bounds,
    /// Those that lie over or under it.
    pub overlaps: BTreeSet<usize>,
}

pub(super) struct Terraces {
    pub all: Vec<Terrace>,
    pub of_patches: Vec<Option<usize>>,
    pub flights: Vec<Flight>,
    /// The patches at which floors meet that could not be joined.
    pub unjoined: Vec<usize>,
}

struct Sorter<'a> {
    field: &'a HeightField,
    patches: &'a Patches,
    signs: &'a [Sign],
    is_floor: Vec<bool>,
    /// Those that must stay steps, since the floors that they join lie over each other.
    is_demoted: Vec<bool>,
    budget: &'a Budget,
}

/// `signs` is by patch.
pub(super) fn find(surveyor: &Surveyor<'_>, signs: &[Sign]) -> Limited<Terraces> {
    let Surveyor {
        field,
        patches,
        budget,
        ..
    } = *surveyor;
    let is_floor = |(patch, &sign): (&Patch, &Sign)| {
        let narrowest = if patch.slope == Slope::Level {
            NARROWEST_FLOOR
        } else {
            NARROWEST_SLOPING_FLOOR
        };
        let is_large = patch.square_metres >= LEAST_FLOOR && patch.breadth >= narrowest;
        patch.slope != Slope::Steep && (sign > Sign::Nothing || is_large)
    };
    let mut sorter = Sorter {
        field,
        patches,
        signs,
        is_floor: patches.all.iter().zip(signs).map(is_floor).collect(),
        is_demoted: vec![false; signs.len()],
        budget,
    };
    // Each round demotes a patch for good, or makes floor of one that is not demoted, so they come to an end.
    loop {
        let groups = sorter.groups_of_steps()?;
        let Some(mut terraces) = sorter.join_floors()? else {
            continue;
        };
        let mut landings = Vec::new();
        for spans in sorter.spans_of(&groups) {
            let survey = surveyor.survey(&spans, &sorter.is_floor)?;
            terraces.flights.extend(survey.flights);
            landings.extend(
                survey
                    .forks
                    .into_iter()
                    .filter(|&patch| !sorter.is_demoted[patch]),
            );
        }
        if landings.is_empty() {
            return Ok(terraces);
        }
        for landing in landings {
            sorter.is_floor[landing] = true;
        }
    }
}

impl Sorter<'_> {
    /// For each patch that is no floor but is reached from one, the first patch of its group. A group that stays within
    /// one step of the floor, such as a threshold or a plinth, becomes floor itself.
    fn groups_of_steps(&mut self) -> Limited<Vec<Option<usize>>> {
        let Patches { all, steps, .. } = self.patches;
        let mut groups = UnionFind::new(all.len(), self.budget)?;
        self.budget.steps(all.len() + steps.len())?;
        for &[one, other] in steps
            .keys()
            .filter(|pair| pair.iter().all(|&patch| !self.is_floor[patch]))
        {
            groups.join(one, other);
        }
        let mut ranges: BTreeMap<usize, Heights> = BTreeMap::new();
        for (&[one, other], &heights) in steps
            .iter()
            .filter(|([one, other], _)| self.is_floor[*one] != self.is_floor[*other])
        {
            let range = ranges
                .entry(groups.find(if self.is_floor[one] { other } else { one }))
                .or_insert(heights);
            *range = range.with(heights);
        }
        for (index, patch) in all.iter().enumerate() {
            if let Some(range) = ranges.get_mut(&groups.find(index)) {
                *range = range.with(patch.heights);
            }
        }
        let mut of_patches = vec![None; all.len()];
        for (index, own) in of_patches.iter_mut().enumerate() {
            let group = groups.find(index);
            match ranges.get(&group) {
                Some(range) if range.rise() <= STEP && !self.is_demoted[index] => {
                    self.is_floor[index] = true
                }
                Some(_) => *own = Some(group),
                None => {}
            }
        }
        Ok(of_patches)
    }

    fn spans_of(&self, groups: &[Option<usize>]) -> impl Iterator<Item = Vec<usize>> + use<> {
        let mut spans: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for span in 0..self.field.spans.len() {
            if let Some(group) = self.patches.of(span).and_then(|patch| groups[patch]) {
                spans.entry(group).or_default().push(span);
            }
        }
        spans.into_values()
    }

    /// For each patch of floor, the others that are next above or below it somewhere.
    fn overlaps(&self) -> Limited<Vec<Vec<usize>>> {
        let mut overlaps = vec![Vec::new(); self.signs.len()];
        for row in 0..self.field.height() {
            for stretch in self.field.stretches(row) {
                self.budget.spend(stretch.len())?;
                let mut floors = stretch
                    .filter_map(|span| self.patches.of(span))
                    .filter(|&patch| self.is_floor[patch]);
                let Some(mut lower) = floors.next() else {
                    continue;
                };
                for upper in floors {
                    if !overlaps[upper].contains(&lower) {
                        overlaps[upper].push(lower);
                        overlaps[lower].push(upper);
                    }
                    lower = upper;
                }
            }
        }
        Ok(overlaps)
    }

    /// It is `None` if a patch had to be demoted.
    fn join_floors(&mut self) -> Limited<Option<Terraces>> {
        let all = &self.patches.all;
        let mut overlaps = self.overlaps()?;
        let mut joined = UnionFind::new(all.len(), self.budget)?;
        let mut unjoined = Vec::new();
        let mut has_demoted = false;
        for &pair in self.patches.steps.keys() {
            let mut sets = pair.map(|patch| joined.find(patch));
            if sets[0] == sets[1] || pair.iter().any(|&patch| !self.is_floor[patch]) {
                continue;
            }
            sets.sort_by_key(|&set| overlaps[set].len());
            self.budget.steps(overlaps[sets[0]].len())?;
            if overlaps[sets[0]]
                .iter()
                .all(|&patch| joined.find(patch) != sets[1])
            {
                let [few, mut many] = sets.map(|set| std::mem::take(&mut overlaps[set]));
                many.extend(few);
                overlaps[joined.join(sets[0], sets[1])] = many;
                continue;
            }
            let smaller =
                pair[usize::from(all[pair[1]].square_metres < all[pair[0]].square_metres)];
            let can_be_steps = |&patch: &usize| all[patch].slope != Slope::Level;
            let is_plain = self.signs[smaller] == Sign::Nothing;
            match pair
                .into_iter()
                .find(can_be_steps)
                .or(is_plain.then_some(smaller))
            {
                Some(patch) => {
                    (self.is_floor[patch], self.is_demoted[patch]) = (false, true);
                    has_demoted = true;
                }
                None => unjoined.push(smaller),
            }
        }
        Ok((!has_demoted).then(|| self.terraces(&mut joined, &overlaps, unjoined)))
    }

    fn terraces(
        &self,
        joined: &mut UnionFind,
        overlaps: &[Vec<usize>],
        unjoined: Vec<usize>,
    ) -> Terraces {
        let patches = &self.patches.all;
        let mut floors: Vec<usize> = (0..patches.len())
            .filter(|&patch| self.is_floor[patch])
            .collect();
        // The main patch of each terrace comes first, and so do the main terraces.
        floors.sort_by(|&a, &b| {
            self.signs[b].cmp(&self.signs[a]).then(
                patches[b]
                    .square_metres
                    .total_cmp(&patches[a].square_metres),
            )
        });
        let mut all: Vec<Terrace> = Vec::new();
        let mut of_patches = vec![None; patches.len()];
        for &index in &floors {
            let Patch { height, bounds, .. } = patches[index];
            let id = *of_patches[joined.find(index)].get_or_insert(all.len());
            if id == all.len() {
                all.push(Terrace {
                    sign: self.signs[index],
                    height,
                    bounds,
                    overlaps: BTreeSet::new(),
                });
            }
            of_patches[index] = Some(id);
            all[id].bounds = all[id].bounds.union(bounds);
        }
        for &index in &floors {
            if let Some(id) = of_patches[index] {
                all[id].overlaps.extend(
                    overlaps[index]
                        .iter()
                        .filter_map(|&other| of_patches[other]),
                );
            }
        }
        Terraces {
            all,
            of_patches,
            flights: Vec::new(),
            unjoined,
        }
    }
}
