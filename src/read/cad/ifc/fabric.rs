//! Draws the floor and the walls of one storey.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Level;
use super::doors::Door;
use super::model::{Class, Model, Part};
use super::solid::{Vertex, area, on_plan};
use crate::base::Result;
use crate::geometry::Point;
use crate::geometry::polygon::{RotatedRect, convex_hull, edges};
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

/// Outlines on the plan, by the index of the element that they go through.
type Holes = FxHashMap<usize, Vec<Vec<Point>>>;

/// `approaches` are floor too, unless a wall stands on them.
pub(super) fn draw(
    model: &Model,
    level: &Level<'_>,
    doors: &[&Door<'_>],
    approaches: &[RotatedRect],
    site: &Site<'_>,
) -> Result<Canvas> {
    let budget = site.sources.budget;
    let mut canvas = Canvas::new(site.frame, Ink::NoFloor, site.sources)?;
    lay_floor(model, level, &mut canvas, site)?;
    let is_passable =
        |heights: Range<f64>| heights.start <= level.z + STEP && heights.end >= level.z + CUTS[1];
    let doorways = holes(model, Class::Wall, is_passable);
    for corners in doorways.values().flatten() {
        canvas.clear(corners, budget)?;
    }
    for rect in doors
        .iter()
        .map(|door| door.hole.grown(0.0, THRESHOLD))
        .chain(approaches.iter().copied())
    {
        canvas.clear(&rect.corners(), budget)?;
    }

    draw_walls(model, level, &doorways, &mut canvas, site)?;
    draw_railings(model, level, &mut canvas, site)?;
    for door in doors {
        canvas.clear(&door.passage().corners(), budget)?;
    }
    Ok(canvas)
}

/// The slabs are floor. So are the spaces, where the model has no slab: within a slab's outline a space may be the air
/// over an atrium.
fn lay_floor(model: &Model, level: &Level<'_>, canvas: &mut Canvas, site: &Site<'_>) -> Result<()> {
    let budget = site.sources.budget;
    let holes_in_slabs = holes(model, Class::Slab, |_| true);
    let is_floor = |triangle: &&[Vertex; 3]| {
        area(triangle) > 0.0
            && triangle
                .iter()
                .any(|vertex| (vertex.z - level.z).abs() <= STEP)
    };
    let mut voids = Vec::new();
    for (index, slab) in model
        .of_class(Class::Slab)
        .filter(|(_, slab)| !model.is_in_stair(slab))
    {
        let tops: Vec<[Point; 3]> = slab
            .solid
            .triangles
            .iter()
            .filter(is_floor)
            .map(on_plan)
            .collect();
        if tops.is_empty() {
            continue;
        }
        let spared = holes_in_slabs
            .get(&index)
            .map(|holes| site.frame.stencil(holes, budget))
            .transpose()?;
        for triangle in &tops {
            canvas.fill(edges(triangle), Ink::Floor, spared.as_ref(), budget)?;
        }
        voids.push(convex_hull(tops.as_flattened()));
    }
    let spared = site.frame.stencil(&voids, budget)?;
    for space in &level.spaces {
        for triangle in space.solid.footprint() {
            canvas.fill(edges(&triangle), Ink::Floor, Some(&spared), budget)?;
        }
    }
    Ok(())
}

fn draw_walls(
    model: &Model,
    level: &Level<'_>,
    doorways: &Holes,
    canvas: &mut Canvas,
    site: &Site<'_>,
) -> Result<()> {
    let budget = site.sources.budget;
    for (index, wall) in model
        .of_class(Class::Wall)
        .filter(|(_, wall)| !model.is_in_stair(wall))
    {
        budget.spend(wall.solid.triangles.len())?;
        let heights = wall.solid.heights();
        let mut cuts = CUTS.map(|height| level.z + height).to_vec();
        cuts.retain(|z| heights.contains(z));
        if cuts.is_empty() {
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
            let is_thin = RotatedRect::round(&points).breadth < 2.0 * site.frame.scale;
            if is_thin || is_light(wall, model) {
                for line in section {
                    canvas.stroke(line, spared.as_ref(), budget)?;
                }
            }
        }
    }
    Ok(())
}

fn draw_railings(
    model: &Model,
    level: &Level<'_>,
    canvas: &mut Canvas,
    site: &Site<'_>,
) -> Result<()> {
    let in_the_way = level.z + STEP..level.z + CUTS[1];
    for (_, railing) in model
        .of_class(Class::Railing)
        .filter(|(_, railing)| !model.is_in_stair(railing))
    {
        for triangle in &railing.solid.triangles {
            if triangle.iter().all(|vertex| in_the_way.contains(&vertex.z)) {
                for edge in edges(&on_plan(triangle)) {
                    canvas.stroke(edge, None, site.sources.budget)?;
                }
            }
        }
    }
    Ok(())
}

/// Whether it is a window, or a part of a curtain wall. Those are frames round thin panes.
fn is_light(wall: &Part, model: &Model) -> bool {
    wall.whole
        .is_some_and(|whole| model.parts[whole].class != Class::Storey)
}

/// For each element of a class, the outlines on the plan of those of its openings whose heights pass a test. An opening
/// that holds a window is none.
fn holes(model: &Model, host: Class, is_wanted: impl Fn(Range<f64>) -> bool) -> Holes {
    let mut is_glazed = vec![false; model.parts.len()];
    for opening in model
        .of_class(Class::Wall)
        .filter_map(|(_, window)| window.whole)
    {
        is_glazed[opening] = true;
    }
    let mut holes = Holes::default();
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
