//! Draws the floor and the walls of one storey.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Level;
use super::doors::Door;
use super::model::{Class, Model, Part};
use super::solid::{area, on_plan};
use crate::error::Result;
use crate::geometry::Point;
use crate::polygon::{Oblong, convex_hull, edges};
use crate::read::cad::canvas::{Canvas, Ink};
use crate::read::cad::site::Site;

/// A slab is floor if its top is within so many metres of the storey's, and an opening can be walked through if it
/// reaches so low.
const STEP: f64 = 0.35;
/// The metres above the floor at which walls are cut: the knee and the shoulder. The odd millimetre keeps a cut off the
/// round heights at which things end.
const CUTS: [f64; 2] = [0.501, 1.401];
/// Floor is laid so many metres to each side of a doorway, since spaces end at the walls.
const THRESHOLD: f64 = 0.3;

/// `approaches` are floor too, unless a wall stands on them.
pub(super) fn draw(
    model: &Model,
    level: &Level<'_>,
    doors: &[&Door<'_>],
    approaches: &[Oblong],
    site: &Site<'_>,
) -> Result<Canvas> {
    let budget = site.sources.budget;
    let mut canvas = Canvas::new(site.frame, Ink::NoFloor, site.sources)?;
    let holes_in_slabs = holes(model, Class::Slab, |_| true);
    for (index, slab) in model
        .of_class(Class::Slab)
        .filter(|(_, slab)| !model.is_in_stair(slab))
    {
        let is_floor = |triangle: &&[_; 3]| {
            area(triangle) > 0.0
                && triangle
                    .iter()
                    .any(|vertex| (vertex.z - level.z).abs() <= STEP)
        };
        let tops: Vec<_> = slab.solid.triangles.iter().filter(is_floor).collect();
        if tops.is_empty() {
            continue;
        }
        let spared = holes_in_slabs
            .get(&index)
            .map(|holes| site.frame.stencil(holes, budget))
            .transpose()?;
        for triangle in tops {
            canvas.fill(
                edges(&on_plan(triangle)),
                Ink::Floor,
                spared.as_ref(),
                budget,
            )?;
        }
    }
    for triangle in level
        .spaces
        .iter()
        .flat_map(|space| space.solid.footprint())
    {
        canvas.clear(&triangle, budget)?;
    }
    let is_passable =
        |heights: Range<f64>| heights.start <= level.z + STEP && heights.end >= level.z + CUTS[1];
    let doorways = holes(model, Class::Wall, is_passable);
    for corners in doorways.values().flatten() {
        canvas.clear(corners, budget)?;
    }
    for oblong in doors
        .iter()
        .map(|door| door.hole.grown(0.0, THRESHOLD))
        .chain(approaches.iter().copied())
    {
        canvas.clear(&oblong.corners(), budget)?;
    }

    for (index, wall) in model
        .of_class(Class::Wall)
        .filter(|(_, wall)| !model.is_in_stair(wall))
    {
        budget.spend(4 * wall.solid.triangles.len())?;
        let heights = wall.solid.heights();
        let mut cuts = CUTS
            .map(|height| level.z + height)
            .into_iter()
            .filter(|z| heights.contains(z))
            .peekable();
        if cuts.peek().is_none() {
            continue;
        }
        let spared = doorways
            .get(&index)
            .map(|holes| site.frame.stencil(holes, budget))
            .transpose()?;
        for z in cuts {
            let section = wall.solid.section(z);
            canvas.fill(section.iter().copied(), Ink::Wall, spared.as_ref(), budget)?;
            // A pane of glass may hold the centre of no pixel.
            let points: Vec<Point> = section.iter().map(|line| line.from).collect();
            let is_thin = Oblong::round(&points).breadth < 2.0 * site.frame.scale;
            for line in section
                .into_iter()
                .filter(|_| is_thin || is_light(wall, model))
            {
                canvas.stroke(line, spared.as_ref(), budget)?;
            }
        }
    }
    for (_, railing) in model
        .of_class(Class::Railing)
        .filter(|(_, railing)| !model.is_in_stair(railing))
    {
        for triangle in &railing.solid.triangles {
            if triangle
                .iter()
                .all(|vertex| (level.z + STEP..level.z + CUTS[1]).contains(&vertex.z))
            {
                for edge in edges(&on_plan(triangle)) {
                    canvas.stroke(edge, None, budget)?;
                }
            }
        }
    }
    for door in doors {
        canvas.clear(&door.passage().corners(), budget)?;
    }
    Ok(canvas)
}

/// Whether it is a window, or a part of a curtain wall. Those are frames round thin panes.
fn is_light(wall: &Part, model: &Model) -> bool {
    wall.whole
        .is_some_and(|whole| model.parts[whole].class != Class::Storey)
}

/// For each element of a class, the outlines on the plan of those of its openings whose heights pass a test. An opening
/// that holds a window is none.
fn holes(
    model: &Model,
    host: Class,
    is_wanted: impl Fn(Range<f64>) -> bool,
) -> FxHashMap<usize, Vec<Vec<Point>>> {
    let mut is_glazed = vec![false; model.parts.len()];
    for opening in model
        .of_class(Class::Wall)
        .filter_map(|(_, window)| window.whole)
    {
        is_glazed[opening] = true;
    }
    let mut holes = FxHashMap::<usize, Vec<Vec<Point>>>::default();
    for (index, opening) in model.of_class(Class::Opening) {
        if let Some(whole) = opening
            .whole
            .filter(|&whole| model.parts[whole].class == host)
            && !is_glazed[index]
            && is_wanted(opening.solid.heights())
        {
            holes
                .entry(whole)
                .or_default()
                .push(convex_hull(&opening.solid.points()));
        }
    }
    holes
}
