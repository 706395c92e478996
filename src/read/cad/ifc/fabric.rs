//! All the matter of a model, row by row: its bodies less their openings and doorways, and the floor that it implies.

use rustc_hash::FxHashMap;

use super::doorways::Doorway;
use super::model::{Matter, Model, Part, Role};
use crate::base::{Held, Limited};
use crate::geometry::Point;
use crate::geometry::polygon::{RotatedRect, convex_hull};
use crate::map::DrawingIssue;
use crate::read::cad::height_field::blocks::{self, Block};
use crate::read::cad::height_field::raster::Raster;
use crate::read::cad::height_field::{HEADROOM, STEEPEST, metres};
use crate::read::cad::runs::Run;
use crate::read::cad::site::Site;
use crate::read::cad::solid::{self, Shell};

/// The steepest gradient of a stair that is drawn with no steps, in percent.
const STEEPEST_STAIR: u8 = 120;
/// A space stands on a slab whose top is within so many metres of its own foot.
const SLAB_WITHIN: f64 = 0.45;
/// A threshold reaches so many metres past its wall.
const OVERLAP: f64 = 0.05;

pub(super) struct Fabric {
    pub rows: Vec<Vec<Run<Block>>>,
    memory: Held,
}

struct Builder<'a> {
    model: &'a Model,
    site: &'a Site<'a>,
    fabric: Fabric,
    /// What each opening and door cuts out, by the element that it is in.
    holes: FxHashMap<usize, Vec<Run<Block>>>,
}

pub(super) fn build(model: &Model, doorways: &[Doorway], site: &mut Site<'_>) -> Limited<Fabric> {
    let floorless = floorless_spaces(model, site)?;
    for &space in &floorless {
        site.note(&model.parts[space], DrawingIssue::FloorAssumed, None, false);
    }
    let fabric = Fabric {
        rows: vec![Vec::new(); site.frame.size[1]],
        memory: site.sources.budget.hold_nothing(),
    };
    let mut builder = Builder {
        model,
        site,
        fabric,
        holes: FxHashMap::default(),
    };
    for (index, opening) in model.bodies(|role| role == Role::Opening) {
        if let Some(host) = opening.host.filter(|_| model.is_empty_opening(opening)) {
            for shell in &opening.solid.shells {
                builder.add_hole(&deepened(shell, site.frame.scale), index, &[host])?;
            }
        }
    }
    for doorway in doorways {
        builder.add_doorway(doorway)?;
    }
    for (index, part) in model.matter() {
        builder.add_body(index, part)?;
    }
    for space in floorless {
        builder.add_floor_of(space)?;
    }
    Ok(builder.fabric)
}

/// An opening in a thin pane must take in the pixels that the pane passes through.
fn deepened(shell: &Shell, scale: f64) -> Shell {
    let rect = RotatedRect::round(&shell.points());
    let factor = (rect.breadth + 0.01).max(3.0 * scale) / rect.breadth.max(1e-6);
    let across = rect.axis.normal();
    shell.moved(|point| point + across * ((point - rect.centre).dot(across) * (factor - 1.0)))
}

impl Builder<'_> {
    fn raster(&self, part: usize) -> Raster<'_> {
        let steepest = match self.model.parts[part].role {
            Role::Matter(Matter::Stair) => Some(STEEPEST_STAIR),
            Role::Matter(Matter::Furniture | Matter::Railing | Matter::Machine) => None,
            _ => Some(STEEPEST),
        };
        Raster {
            frame: self.site.frame,
            part: part as u32,
            steepest,
            budget: self.site.sources.budget,
        }
    }

    fn add(&mut self, runs: Vec<Run<Block>>) -> Limited<()> {
        self.fabric.memory.grow(2 * size_of_val(&runs[..]))?;
        for run in runs {
            self.fabric.rows[run.row as usize].push(run);
        }
        Ok(())
    }

    fn add_hole(&mut self, shell: &Shell, part: usize, hosts: &[usize]) -> Limited<()> {
        let runs = self.raster(part).inside(shell)?;
        for &host in hosts {
            self.fabric.memory.grow(2 * size_of_val(&runs[..]))?;
            self.holes.entry(host).or_default().extend(&runs);
        }
        Ok(())
    }

    fn add_doorway(&mut self, doorway: &Doorway) -> Limited<()> {
        let Doorway {
            part: Some(part),
            hole,
            ref heights,
            ..
        } = *doorway
        else {
            return Ok(());
        };
        if doorway.is_door && doorway.is_hatch {
            // Its wall may have been drawn with the hole in it.
            let shut = Shell::prism(&hole.corners(), heights.clone());
            self.add(
                Raster {
                    steepest: None,
                    ..self.raster(part)
                }
                .matter(&[shut])?,
            )?;
        } else if doorway.is_door {
            let head = heights.end.max(heights.start + metres(HEADROOM) + 0.25);
            let way = hole.grown(0.0, 2.0 * self.site.frame.scale);
            let mut walls = doorway.walls.clone();
            walls.sort_unstable();
            walls.dedup();
            self.add_hole(
                &Shell::prism(&way.corners(), heights.start..head),
                part,
                &walls,
            )?;
        }
        if doorway.has_threshold {
            let threshold = Shell::prism(
                &hole.grown(0.0, OVERLAP).corners(),
                heights.start - 0.01..heights.start,
            );
            self.add(self.raster(part).inside(&threshold)?)?;
        }
        Ok(())
    }

    fn add_body(&mut self, index: usize, part: &Part) -> Limited<()> {
        if !self.site.frame.in_metres().overlaps(part.solid.bounds) {
            return Ok(());
        }
        let mut matter = self.raster(index).matter(&part.solid.shells)?;
        for holes in self
            .model
            .lineage(index)
            .filter_map(|whole| self.holes.get(&whole))
        {
            matter = blocks::difference(&matter, holes, self.site.sources.budget)?;
        }
        self.add(matter)
    }

    /// It leaves room for the stairs that come up through it.
    fn add_floor_of(&mut self, index: usize) -> Limited<()> {
        let space = &self.model.parts[index].solid;
        let raster = self.raster(index);
        let mut floor = Vec::new();
        for shell in &space.shells {
            let underside = |run: Run<Block>| {
                run.with(Block {
                    high: run.value.low,
                    gradient: 0,
                    ..run.value
                })
            };
            floor.extend(raster.inside(shell)?.into_iter().map(underside));
        }
        let z = space.heights.start;
        let mut wells = Vec::new();
        for (_, stair) in self
            .model
            .bodies(|role| matches!(role, Role::Matter(Matter::Stair | Matter::Ramp)))
        {
            let heights = &stair.solid.heights;
            if heights.start < z - SLAB_WITHIN
                && heights.end > z - metres(HEADROOM)
                && stair.solid.bounds.overlaps(space.bounds)
            {
                wells.extend(raster.inside(&Shell::prism(
                    &convex_hull(&stair.solid.points()),
                    z - 1.0..z + 1.0,
                ))?);
            }
        }
        let floor =
            blocks::difference(&blocks::union(floor, raster.budget)?, &wells, raster.budget)?;
        self.add(floor)
    }
}

/// The spaces that are their own floor, as the model has none for them. One that lacks a slab where others of its
/// height have one, and has something further down, is the air of an atrium or a stairwell.
fn floorless_spaces(model: &Model, site: &Site<'_>) -> Limited<Vec<usize>> {
    let (mut heights_of_slabs, mut floorless) = (Vec::new(), Vec::new());
    for (index, space) in model.bodies(|role| role == Role::Space) {
        site.sources.budget.spend(4 * model.parts.len())?;
        let z = space.solid.heights.start;
        let points = inner_points(space);
        let (mut has_slab, mut has_something_below) = (false, false);
        for (_, part) in model.bodies(|role| {
            matches!(
                role,
                Role::Matter(Matter::Other | Matter::Ramp | Matter::Stair)
            )
        }) {
            if part.solid.heights.start <= z + SLAB_WITHIN && !has_slab {
                let heights = points
                    .iter()
                    .flat_map(|&point| part.solid.heights_at(point));
                for height in heights {
                    has_slab |= (height - z).abs() <= SLAB_WITHIN;
                    has_something_below |= height < z;
                }
            }
        }
        if has_slab {
            heights_of_slabs.push(z);
        } else {
            floorless.push((index, z, has_something_below));
        }
    }
    floorless.retain(|&(_, z, has_something_below)| {
        !has_something_below
            || heights_of_slabs
                .iter()
                .all(|height| (height - z).abs() > SLAB_WITHIN)
    });
    Ok(floorless.into_iter().map(|(index, ..)| index).collect())
}

/// The middles of the largest triangles of its underside.
fn inner_points(space: &Part) -> Vec<Point> {
    let mut triangles: Vec<_> = space
        .solid
        .shells
        .iter()
        .flat_map(Shell::triangles)
        .collect();
    triangles.sort_by(|a, b| solid::normal(a)[2].total_cmp(&solid::normal(b)[2]));
    triangles.retain(|triangle| solid::normal(triangle)[2] < 0.0);
    let middle = |[a, b, c]: &solid::Triangle| (a.point + b.point + c.point) * (1.0 / 3.0);
    triangles.iter().take(4).map(middle).collect()
}
