//! Where each door and each empty opening of a wall lies, how deep it is, and whether it is one to walk through.

use std::ops::Range;

use super::model::{Matter, Model, Part, Role};
use crate::base::{Budget, Limited};
use crate::geometry::polygon::RotatedRect;
use crate::geometry::{Bounds, Point};
use crate::read::cad::canvas::Frame;
use crate::read::cad::height_field::raster::Raster;
use crate::read::cad::runs::Run;
use crate::read::cad::solid::{Shell, Vertex};

/// In metres, as are all below. A narrower or lower doorway is a hatch, and so is one with a higher sill.
pub(super) const NARROWEST: f64 = 0.4;
const LOWEST: f64 = 1.5;
const HIGHEST_SILL: f64 = 0.35;
/// An opening may be drawn far deeper than its wall, and must not cut through what stands beside it.
const DEEPEST_OPENING: f64 = 0.4;
/// The thickest wall that a door cuts if it is not the door's own, and the widest cavity between two leaves of a wall.
const THICKEST: f64 = 1.0;
const CAVITY: f64 = 0.12;
/// The walls and floors of a doorway are looked for within this distance of it.
const NEAR: f64 = 1.5;
/// The floor before a doorway is looked for so far from its wall, and so far above and below its foot.
pub(super) const BEFORE: f64 = 0.15;
const FLOOR_WITHIN: f64 = 0.45;
/// A threshold is never further than this from the higher of its two floors.
const THRESHOLD_STEP: f64 = 0.2;

pub(super) struct Doorway {
    /// The door, or the empty opening. A gap between two walls has none.
    pub part: Option<usize>,
    pub is_door: bool,
    /// On the plan, with its axis along the wall, and as broad as the wall is thick.
    pub hole: RotatedRect,
    /// From its threshold to its lintel.
    pub heights: Range<f64>,
    pub is_hatch: bool,
    /// Whether it is given a threshold, since floors often end at the walls.
    pub has_threshold: bool,
    /// The elements through which a door makes its way.
    pub walls: Vec<usize>,
}

impl Doorway {
    /// Those that its hole covers or passes through.
    pub(super) fn pixels(&self, frame: Frame, budget: &Budget) -> Limited<Vec<Run<()>>> {
        let raster = Raster {
            frame,
            part: 0,
            steepest: None,
            budget,
        };
        let runs = raster.matter(&[Shell::prism(&self.hole.corners(), 0.0..1.0)])?;
        Ok(runs.iter().map(|run| run.with(())).collect())
    }

    /// The point so many metres before one face of its wall. `side` is 1 or -1.
    pub(super) fn before(&self, side: f64, metres: f64) -> Point {
        self.hole.centre + self.hole.axis.normal() * (side * (self.hole.breadth / 2.0 + metres))
    }
}

impl Model {
    /// Whether nothing fills an opening. One that has a door or a window is not cut: a door makes its own way.
    pub(super) fn is_empty_opening(&self, part: &Part) -> bool {
        part.role == Role::Opening
            && part
                .guests
                .iter()
                .all(|&guest| self.parts[guest].is_ignored)
    }
}

pub(super) fn find(model: &Model, budget: &Budget) -> Limited<Vec<Doorway>> {
    let mut doorways = Vec::new();
    for (index, part) in model
        .parts
        .iter()
        .enumerate()
        .filter(|(_, part)| !part.is_ignored)
    {
        if part.role == Role::Door {
            doorways.extend(of_door(model, index));
        } else if model.is_empty_opening(part) {
            doorways.extend(
                part.solid
                    .shells
                    .iter()
                    .filter_map(|shell| of_opening(model, index, shell)),
            );
        }
    }
    for doorway in &mut doorways {
        budget.spend(4 * model.parts.len())?;
        let near = Bounds::of(doorway.hole.corners())
            .unwrap_or_default()
            .grown(NEAR);
        let is_near = |(_, part): &(usize, &Part)| {
            part.solid.bounds.overlaps(near)
                && part.solid.heights.start < doorway.heights.end
                && part.solid.heights.end > doorway.heights.start - FLOOR_WITHIN
        };
        let is_built = |role| {
            matches!(
                role,
                Role::Space
                    | Role::Matter(Matter::Wall | Matter::Other | Matter::Stair | Matter::Ramp)
            )
        };
        let neighbours: Vec<(usize, &Part)> = model.bodies(is_built).filter(is_near).collect();
        find_walls(doorway, model, &neighbours);
        find_sill(doorway, &neighbours);
    }
    Ok(doorways)
}

/// Each leaf of a wall may have an opening of its own, and a door may stand in an opening without the model saying so.
/// Of all that are one way through, this keeps the doors, or else the narrowest opening.
pub(super) fn drop_doubles(doorways: &mut Vec<Doorway>, budget: &Budget) -> Limited<()> {
    /// In metres.
    const ONE_WALL: f64 = 0.7;
    let mut is_double = vec![false; doorways.len()];
    for (index, opening) in doorways
        .iter()
        .enumerate()
        .filter(|(_, doorway)| !doorway.is_door)
    {
        budget.spend(doorways.len())?;
        let is_in_it = |other: &Doorway| {
            let offset = other.hole.centre - opening.hole.centre;
            offset.dot(opening.hole.axis).abs() <= opening.hole.length / 2.0
                && offset.cross(opening.hole.axis).abs()
                    <= (opening.hole.breadth + other.hole.breadth) / 2.0 + ONE_WALL
                && opening.hole.axis.cross(other.hole.axis).abs() < 0.2
                && other.heights.start < opening.heights.end
                && opening.heights.start < other.heights.end
        };
        let wins = |(rank, other): (usize, &Doorway)| {
            other.is_door || (other.hole.length, rank) < (opening.hole.length, index)
        };
        is_double[index] = doorways
            .iter()
            .enumerate()
            .any(|(rank, other)| !other.is_hatch && wins((rank, other)) && is_in_it(other));
    }
    let mut is_double = is_double.into_iter();
    doorways.retain(|_| is_double.next() == Some(false));
    Ok(())
}

fn bare(
    part: usize,
    is_door: bool,
    hole: RotatedRect,
    heights: Range<f64>,
    wall: Option<usize>,
) -> Doorway {
    Doorway {
        part: Some(part),
        is_door,
        hole: RotatedRect {
            breadth: hole.breadth.min(DEEPEST_OPENING),
            ..hole
        },
        heights,
        is_hatch: false,
        has_threshold: false,
        walls: Vec::from_iter(wall),
    }
}

/// The least rectangle round some points, with the side that is nearest to a direction for its length.
fn rect_along(direction: Point, points: &[Point]) -> RotatedRect {
    let rect = RotatedRect::round(points);
    let is_across = rect.axis.dot(direction).abs() < rect.axis.normal().dot(direction).abs();
    if is_across && rect.breadth >= NARROWEST {
        rect.turned()
    } else {
        rect
    }
}

/// It is where both its body and its opening are. The frame may be wider than the opening, and the opening may also
/// hold a sidelight.
fn of_door(model: &Model, index: usize) -> Option<Doorway> {
    let door = &model.parts[index];
    let opening = door.host.map(|host| &model.parts[host]);
    let wall = opening.and_then(|opening| opening.host);
    let mut solids = opening
        .into_iter()
        .chain([door])
        .map(|part| &part.solid)
        .filter(|solid| !solid.is_empty());
    let first = solids.next()?;
    let (mut hole, mut heights) = (
        rect_along(door.axis, &first.points()),
        first.heights.clone(),
    );
    if let Some(body) = solids.next() {
        let own = RotatedRect::along(hole.axis, &body.points());
        let offset = (own.centre - hole.centre).dot(hole.axis);
        let from = (offset - own.length / 2.0).max(-hole.length / 2.0);
        let to = (offset + own.length / 2.0).min(hole.length / 2.0);
        hole.centre = hole.centre + hole.axis * from.midpoint(to);
        hole.length = (to - from).max(0.0);
        heights = heights.start.max(body.heights.start)..heights.end.min(body.heights.end);
    }
    Some(bare(index, true, hole, heights, wall))
}

fn of_opening(model: &Model, index: usize, shell: &Shell) -> Option<Doorway> {
    let host = model.parts[index].host?;
    let wall = &model.parts[host].solid;
    if !model.is(host, Matter::Wall) && wall.heights.end - wall.heights.start < LOWEST {
        return None;
    }
    let points = shell.points();
    let mut hole = RotatedRect::round(&points);
    if !wall.is_empty() && hole.breadth >= NARROWEST {
        // Of its two axes, the one along which the wall goes on is that of the wall.
        let is_in_wall = |rect: RotatedRect| {
            let ends = rect.grown(0.05, 0.0).middle_line();
            [ends.from, ends.to]
                .iter()
                .filter(|&&end| !wall.heights_at(end).is_empty())
                .count()
        };
        if is_in_wall(hole.turned()) > is_in_wall(hole) {
            hole = hole.turned();
        }
    }
    Some(bare(index, false, hole, shell.heights(), Some(host)))
}

/// Follows three lines through a doorway, to find the walls that stand in it and how thick they are together.
fn find_walls(doorway: &mut Doorway, model: &Model, neighbours: &[(usize, &Part)]) {
    let RotatedRect {
        centre,
        axis,
        length,
        breadth,
    } = doorway.hole;
    let across = axis.normal();
    let z = doorway.heights.start.midpoint(doorway.heights.end);
    let starts = [-0.3, 0.0, 0.3].map(|share| Vertex {
        point: centre + axis * (share * length),
        z,
    });
    let mut layers: Vec<(usize, Range<f64>)> = Vec::new();
    for &(index, part) in neighbours {
        let is_host = model
            .lineage(index)
            .any(|whole| doorway.walls.contains(&whole));
        let may_be_wall = matches!(part.role, Role::Matter(Matter::Wall | Matter::Other));
        if !(is_host || may_be_wall && doorway.is_door) || !part.solid.heights.contains(&z) {
            continue;
        }
        let lines = starts.map(|from| {
            let shells = part.solid.shells.iter();
            Vec::from_iter(
                shells
                    .flat_map(|shell| stretches(&shell.meetings(from, [across.x, across.y, 0.0]))),
            )
        });
        // A column or a cupboard before a door is not for the door to cut.
        if is_host || model.is(index, Matter::Wall) || lines.iter().all(|line| !line.is_empty()) {
            let thickest = if model.is(index, Matter::Wall) {
                THICKEST
            } else {
                DEEPEST_OPENING
            };
            let is_thin = |stretch: &Range<f64>| is_host || stretch.end - stretch.start <= thickest;
            layers.extend(
                lines
                    .into_iter()
                    .flatten()
                    .filter(is_thin)
                    .map(|stretch| (index, stretch)),
            );
        }
    }
    let mut depth = -breadth / 2.0..breadth / 2.0;
    let touches = |depth: &Range<f64>, layer: &Range<f64>| {
        layer.start <= depth.end + CAVITY && layer.end >= depth.start - CAVITY
    };
    if !layers.iter().any(|(_, layer)| touches(&depth, layer)) {
        depth = between_jambs(doorway.hole, z, neighbours).unwrap_or(depth);
    }
    while let Some(next) = layers.iter().position(|(_, layer)| touches(&depth, layer)) {
        let (part, layer) = layers.swap_remove(next);
        depth = depth.start.min(layer.start.max(-NEAR))..depth.end.max(layer.end.min(NEAR));
        doorway.walls.push(part);
    }
    doorway.hole.centre = centre + across * depth.start.midpoint(depth.end);
    doorway.hole.breadth = depth.end - depth.start;
}

/// How far a wall that has its hole already reaches before and behind it, going by what both jambs have in common.
fn between_jambs(hole: RotatedRect, z: f64, neighbours: &[(usize, &Part)]) -> Option<Range<f64>> {
    let across = hole.axis.normal();
    let jamb = |point: Point| {
        let matter = neighbours
            .iter()
            .filter(|(_, part)| part.role != Role::Space && part.solid.heights.contains(&z));
        let shells = matter.flat_map(|(_, part)| &part.solid.shells);
        let mut inside = shells.flat_map(|shell| {
            stretches(&shell.meetings(Vertex { point, z }, [across.x, across.y, 0.0]))
        });
        inside.find(|stretch| stretch.contains(&0.0))
    };
    let ends = hole.grown(0.05, 0.0).middle_line();
    let (one, other) = (jamb(ends.from)?, jamb(ends.to)?);
    Some(one.start.max(other.start)..one.end.min(other.end))
        .filter(|depth| depth.end - depth.start <= THICKEST)
}

/// The parts of a line that are inside a shell.
fn stretches(meetings: &[(f64, bool)]) -> Vec<Range<f64>> {
    let mut stretches = Vec::new();
    let mut entered = None;
    for &(distance, enters) in meetings {
        if enters {
            entered.get_or_insert(distance);
        } else {
            stretches.push(entered.take().unwrap_or(distance)..distance);
        }
    }
    stretches.extend(entered.map(|distance| distance..distance));
    stretches
}

/// Doors are often placed on the bare slab, under the finished floor, or on a finished floor that is not drawn.
fn find_sill(doorway: &mut Doorway, neighbours: &[(usize, &Part)]) {
    let foot = doorway.heights.start;
    let floor_at = |point: Point, of_spaces: bool| {
        let parts = neighbours
            .iter()
            .filter(|(_, part)| (part.role == Role::Space) == of_spaces);
        let heights = parts.flat_map(|(_, part)| part.solid.heights_at(point));
        heights
            .filter(|z| (z - foot).abs() <= FLOOR_WITHIN)
            .reduce(f64::max)
    };
    let points = [1.0, -1.0].map(|side| doorway.before(side, BEFORE));
    let floors = Vec::from_iter(
        points
            .into_iter()
            .filter_map(|point| floor_at(point, false).or_else(|| floor_at(point, true))),
    );
    let lower = floors.iter().copied().fold(f64::INFINITY, f64::min);
    let higher = floors.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let has_floor = foot - higher <= HIGHEST_SILL;
    if has_floor && doorway.is_door {
        doorway.heights.start = foot
            .max(lower)
            .clamp(higher - THRESHOLD_STEP, higher + THRESHOLD_STEP);
    } else if has_floor {
        doorway.heights.start = foot.max(lower);
    }
    doorway.is_hatch = !has_floor
        || doorway.hole.length < NARROWEST
        || doorway.heights.end - doorway.heights.start < LOWEST;
    // An empty opening may have a stair in it.
    doorway.has_threshold = !doorway.is_hatch
        && (doorway.is_door || (floors.len() == 2 && higher - lower <= THRESHOLD_STEP));
}
