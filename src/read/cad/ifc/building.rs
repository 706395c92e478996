//! A model as the solid that it is: where one can stand in it, and how those places hang together.

use std::collections::BTreeMap;

use super::doorways::{BEFORE, Doorway};
use super::fabric::{self, Fabric};
use super::flights::{End, Surveyor};
use super::levels::Levels;
use super::model::{Matter, Model, Role};
use super::patches::Patches;
use super::terraces::{self, Sign, Terraces};
use crate::base::{Error, Limited, Result};
use crate::geometry::Point;
use crate::read::cad::canvas::Frame;
use crate::read::cad::height_field::blocks::Block;
use crate::read::cad::height_field::raster::Raster;
use crate::read::cad::height_field::{HeightField, Millimetres, STEP, millimetres};
use crate::read::cad::runs::{Run, count};
use crate::read::cad::site::Site;

/// A space stands on floor that is within this of its own foot.
const UNDER_A_SPACE: Millimetres = 450;
/// It shows a patch to be floor if it has so many square metres of it.
const LEAST_UNDER_A_SPACE: f64 = 1.0;

pub(super) struct Building<'a> {
    pub model: &'a Model,
    pub frame: Frame,
    pub fabric: Fabric,
    pub field: HeightField,
    pub patches: Patches,
    pub terraces: Terraces,
    pub levels: Levels,
    pub spaces: Vec<Space>,
}

pub(super) struct Space {
    pub part: usize,
    pub footprint: Vec<Run<Block>>,
    /// The patch that most of it stands on, if it stands on any.
    pub patch: Option<usize>,
}

impl<'a> Building<'a> {
    pub(super) fn new(model: &'a Model, doorways: &[Doorway], site: &mut Site<'_>) -> Result<Self> {
        let (frame, budget) = (site.frame, site.sources.budget);
        let mut fabric = fabric::build(model, doorways, site)?;
        let is_stair = |part: usize| model.is(part, Matter::Stair) || model.is(part, Matter::Ramp);
        let field = HeightField::new(
            &mut fabric.rows,
            frame.size[0],
            frame.scale,
            is_stair,
            budget,
        )?;
        let patches = Patches::find(&field, model, frame.scale, budget)?;

        let mut signs = vec![Sign::Nothing; patches.all.len()];
        for door in doorways
            .iter()
            .filter(|doorway| doorway.is_door && !doorway.is_hatch)
        {
            for point in [
                door.hole.centre,
                door.before(1.0, BEFORE),
                door.before(-1.0, BEFORE),
            ] {
                let span = floor_at(&field, frame.pixel(point), millimetres(door.heights.start));
                if let Some(patch) = span.and_then(|span| patches.of(span)) {
                    signs[patch] = Sign::Door;
                }
            }
        }
        let mut spaces = Vec::new();
        for (part, _) in model.bodies(|role| role == Role::Space) {
            let space = Space::new(model, part, &field, &patches, site)?;
            site.sources.reserve(size_of_val(&space.footprint[..]))?;
            if let Some(patch) = space.patch {
                signs[patch] = Sign::Space;
            }
            spaces.push(space);
        }

        let surveyor = Surveyor {
            model,
            field: &field,
            patches: &patches,
            scale: frame.scale,
            margins: site.amendments.margins(),
            budget,
        };
        let terraces = terraces::find(&surveyor, &signs)?;
        let terrace_of = |space: &Space| Some((space.part, terraces.of_patches[space.patch?]?));
        let Some(levels) = Levels::new(
            model,
            &terraces,
            &spaces.iter().filter_map(terrace_of).collect(),
        ) else {
            return Err(Error::new("the model has no floor to stand on")
                .with_help("export the architectural model, with its slabs or its spaces"));
        };
        Ok(Self {
            model,
            frame,
            fabric,
            field,
            patches,
            terraces,
            levels,
            spaces,
        })
    }

    pub(super) fn terrace_of(&self, span: usize) -> Option<usize> {
        self.terraces.of_patches[self.patches.of(span)?]
    }

    pub(super) fn level_of_patch(&self, patch: Option<usize>) -> Option<usize> {
        self.levels.of_terraces[self.terraces.of_patches[patch?]?]
    }

    /// For a span that is floor.
    pub(super) fn level_of(&self, span: usize) -> Option<usize> {
        self.level_of_patch(self.patches.of(span))
    }

    pub(super) fn level_of_space(&self, space: &Space) -> usize {
        let foot = self.model.parts[space.part].solid.heights.start;
        self.level_of_patch(space.patch)
            .unwrap_or(self.levels.at(millimetres(foot)))
    }

    pub(super) fn level_of_end(&self, end: &End) -> usize {
        self.level_of_patch(end.patch)
            .unwrap_or(self.levels.at(end.z))
    }

    /// The span at a point in metres that is within a step of a doorway's threshold.
    pub(super) fn floor_at(&self, point: Point, doorway: &Doorway) -> Option<usize> {
        floor_at(
            &self.field,
            self.frame.pixel(point),
            millimetres(doorway.heights.start),
        )
    }

    pub(super) fn level_of_doorway(&self, doorway: &Doorway) -> usize {
        let own = self
            .floor_at(doorway.hole.centre, doorway)
            .and_then(|span| self.level_of(span));
        own.unwrap_or(self.levels.at(millimetres(doorway.heights.start)))
    }
}

fn floor_at(field: &HeightField, pixel: Point, z: Millimetres) -> Option<usize> {
    let span = field.below([pixel.x as usize, pixel.y as usize], z + STEP)?;
    let air = field.spans[span].value;
    (air.carries() && air.floor >= z - STEP).then_some(span)
}

impl Space {
    fn new(
        model: &Model,
        part: usize,
        field: &HeightField,
        patches: &Patches,
        site: &Site<'_>,
    ) -> Limited<Self> {
        let (frame, budget) = (site.frame, site.sources.budget);
        let raster = Raster {
            frame,
            part: part as u32,
            steepest: None,
            budget,
        };
        let mut footprint = Vec::new();
        for shell in &model.parts[part].solid.shells {
            footprint.extend(raster.inside(shell)?);
        }
        let mut pixels_on_patches: BTreeMap<usize, usize> = BTreeMap::new();
        for run in &footprint {
            let mut start = run.start;
            while start < run.end
                && let Some(index) = field.below(
                    [start as usize, run.row as usize],
                    run.value.low + UNDER_A_SPACE,
                )
            {
                budget.step()?;
                let span = field.spans[index];
                if let Some(patch) = patches
                    .of(index)
                    .filter(|_| span.value.floor >= run.value.low - UNDER_A_SPACE)
                {
                    *pixels_on_patches.entry(patch).or_default() +=
                        (span.end.min(run.end) - start) as usize;
                }
                start = span.end;
            }
        }
        let whole = count(&footprint);
        let least = (whole / 2).min((LEAST_UNDER_A_SPACE / frame.scale.powi(2)) as usize);
        let main = pixels_on_patches
            .into_iter()
            .max_by_key(|&(_, pixels)| pixels);
        let patch = main
            .filter(|&(_, pixels)| pixels >= least)
            .map(|(patch, _)| patch);
        Ok(Self {
            part,
            footprint,
            patch,
        })
    }
}
