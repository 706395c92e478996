//! Stairs as landings and flights.
//!
//! A *run* is all of a stair from one storey to the next. On both storeys its footprint is one landing, walled in but
//! for the tread by which it is entered there. The time of its flight covers the whole walk along it.

use std::ops::Range;

use super::model::{Class, Model, Part};
use super::solid::{Solid, area, on_plan};
use super::{BELOW_FLOOR, Level, centimetres, floor_at, median};
use crate::base::Result;
use crate::base::text::decimal;
use crate::geometry::polygon::{RotatedRect, convex_hull, edges};
use crate::geometry::{Bounds, Point};
use crate::map::{DrawingIssue, ElementKind, KindSpec, Spec};
use crate::read::cad::canvas::{Canvas, Ink};
use crate::read::cad::site::Site;
use crate::read::floor_plan::flights::{SHARE_DOWN, SHARE_UP};
use crate::read::floor_plan::{Marked, Outline};

/// Pieces that are in no stair make one run if they are within so many metres of each other.
const NEAR: f64 = 1.5;
/// In metres. One can walk under what is higher.
const HEADROOM: f64 = 2.1;
/// Steps that rise less than so many metres are walked over like floor.
const FEW_STEPS: f64 = 1.0;
/// The metres of floor that are laid before the first and the last tread.
const APPROACH: f64 = 0.6;

/// A level face of a stair.
#[derive(Clone, Copy)]
struct Tread {
    rect: RotatedRect,
    z: f64,
}

/// The flights and half landings of a run, while it is put together.
struct Pieces<'a> {
    stair: &'a Part,
    lower: usize,
    parts: Vec<&'a Part>,
    points: Vec<Point>,
    heights: Range<f64>,
}

pub(super) struct Run<'a> {
    stair: &'a Part,
    lower: usize,
    element: usize,
    width: f64,
    length: f64,
    /// All of it, and the part that is too low to walk under.
    footprint: Vec<Point>,
    low_footprint: Vec<Point>,
    /// The lowest and the highest tread, with the floor before each.
    ends: [RotatedRect; 2],
}

pub(super) fn find<'a>(
    model: &'a Model,
    levels: &[Level<'_>],
    site: &mut Site<'_>,
) -> Vec<Run<'a>> {
    let mut runs = Vec::new();
    for pieces in group(model, levels) {
        let Pieces {
            stair,
            lower,
            heights,
            ..
        } = &pieces;
        let meets = |z: f64, floor: usize| {
            levels
                .get(floor)
                .is_some_and(|level| (level.z - z).abs() <= BELOW_FLOOR)
        };
        // A stair that is one solid may have its handrail on top.
        let treads = treads_of(&pieces.parts);
        let top = treads
            .iter()
            .map(|tread| tread.z)
            .rfind(|&z| meets(z, lower + 1))
            .unwrap_or(heights.end);
        if meets(heights.start, *lower) && meets(top, lower + 1) {
            runs.push(Run::new(
                &pieces,
                treads.into_iter().filter(|tread| tread.z <= top).collect(),
                levels[*lower].z,
                site,
            ));
        } else if heights.end - heights.start >= FEW_STEPS {
            site.note(
                stair,
                DrawingIssue::StairJoinsNothing,
                Some((*lower, &pieces.points)),
                true,
            );
        }
    }
    if !runs.is_empty() {
        let speeds =
            [SHARE_DOWN, SHARE_UP].map(|share| decimal(centimetres(share * site.amendments.speed)));
        site.assumptions.push(format!(
            "Along a stair, people go {} m a second down and {} up.",
            speeds[0], speeds[1]
        ));
    }
    runs
}

fn group<'a>(model: &'a Model, levels: &[Level<'_>]) -> Vec<Pieces<'a>> {
    let is_piece = |part: &&Part| match part.class {
        Class::Flight | Class::Stair => true,
        Class::Slab => model.is_in_stair(part),
        _ => false,
    };
    let mut parts: Vec<&Part> = model
        .parts
        .iter()
        .filter(is_piece)
        .filter(|part| !part.solid.triangles.is_empty())
        .collect();
    parts.sort_by(|a, b| a.solid.heights().start.total_cmp(&b.solid.heights().start));
    let mut groups: Vec<Pieces<'a>> = Vec::new();
    for part in parts {
        let (heights, points) = (part.solid.heights(), convex_hull(&part.solid.points()));
        // A landing at a storey's own height ends the run below it.
        let lower = floor_at(
            levels,
            heights.start.midpoint(heights.end) - BELOW_FLOOR - 0.1,
        );
        let stair = part
            .whole
            .map(|whole| &model.parts[whole])
            .filter(|whole| whole.class == Class::Stair)
            .unwrap_or(part);
        let goes_on_from = |group: &&mut Pieces<'_>| {
            let is_near = || {
                points.iter().any(|point| {
                    group
                        .points
                        .iter()
                        .any(|other| point.distance(*other) <= NEAR)
                })
            };
            let begins_at_its_top = (heights.start - group.heights.end).abs() <= BELOW_FLOOR;
            group.lower == lower
                && (std::ptr::eq(group.stair, stair) || (begins_at_its_top && is_near()))
        };
        match groups.iter_mut().find(goes_on_from) {
            Some(group) => {
                group.parts.push(part);
                group.points.extend(points);
                group.heights.end = group.heights.end.max(heights.end);
            }
            None => groups.push(Pieces {
                stair,
                lower,
                parts: vec![part],
                points,
                heights,
            }),
        }
    }
    groups
}

/// Lowest first. A flight that is drawn as a ramp has its two ends for treads.
fn treads_of(parts: &[&Part]) -> Vec<Tread> {
    /// In square metres. A smaller face is the top of a post or of a string.
    const LEAST_TREAD: f64 = 0.08;
    let mut treads = Vec::new();
    for part in parts {
        let before = treads.len();
        for (z, faces) in part.solid.treads() {
            if faces.iter().map(area).sum::<f64>() >= LEAST_TREAD {
                let points: Vec<Point> = faces.iter().flat_map(on_plan).collect();
                treads.push(Tread {
                    rect: RotatedRect::round(&points),
                    z,
                });
            }
        }
        if part.class != Class::Slab && treads.len() < before + 2 {
            treads.truncate(before);
            treads.extend(ends_of_ramp(&part.solid));
        }
    }
    treads.sort_by(|a, b| a.z.total_cmp(&b.z));
    treads
}

fn ends_of_ramp(solid: &Solid) -> [Tread; 2] {
    let (mut whole, heights) = (RotatedRect::round(&solid.points()), solid.heights());
    let middle = heights.start.midpoint(heights.end);
    let offsets = solid
        .triangles
        .iter()
        .flatten()
        .map(|vertex| (vertex.point - whole.centre) * (vertex.z - middle));
    let uphill = offsets.fold(Point::default(), |sum, offset| sum + offset);
    if (uphill.dot(whole.axis) / whole.length).abs()
        < (uphill.dot(whole.axis.normal()) / whole.breadth).abs()
    {
        whole = whole.turned();
    }
    let half = whole.axis * (whole.length / 2.0).copysign(uphill.dot(whole.axis));
    let tread = |centre: Point, z: f64| Tread {
        rect: RotatedRect {
            centre,
            breadth: 0.0,
            ..whole.turned()
        },
        z,
    };
    [
        tread(whole.centre - half, heights.start),
        tread(whole.centre + half, heights.end),
    ]
}

impl<'a> Run<'a> {
    fn new(pieces: &Pieces<'a>, mut treads: Vec<Tread>, floor_z: f64, site: &mut Site<'_>) -> Self {
        if treads.is_empty() {
            treads.extend(ends_of_ramp(&pieces.parts[0].solid));
        }
        let upper = pieces.lower + 1;
        let mut width = f64::INFINITY;
        for flight in pieces.parts.iter().filter(|part| part.class != Class::Slab) {
            let own_width = median(
                treads_of(&[flight])
                    .iter()
                    .map(|tread| tread.rect.length)
                    .collect(),
            );
            width = width.min(own_width);
            let (points, heights) = (flight.solid.points(), flight.solid.heights());
            let index = site.add_element(flight, ElementKind::Flight, upper, &points);
            let element = &mut site.elements[index];
            element.width = Some(centimetres(own_width));
            element.length = Some(centimetres(RotatedRect::round(&points).length));
            element.height = Some(centimetres(heights.end - heights.start));
        }
        let stride = |pair: &[Tread]| {
            pair[0]
                .rect
                .centre
                .distance(pair[1].rect.centre)
                .hypot(pair[1].z - pair[0].z)
        };
        let (first, last) = (treads[0], treads[treads.len() - 1]);
        // There is a step on to the first tread, and one off the last.
        let length =
            treads.windows(2).map(stride).sum::<f64>() + first.rect.breadth + last.rect.breadth;
        let width = centimetres(width.min(first.rect.length.max(last.rect.length)));

        let element = site.add_element(pieces.stair, ElementKind::Stairs, upper, &pieces.points);
        site.elements[element].width = Some(width);
        site.elements[element].length = Some(centimetres(length));
        site.elements[element].height =
            Some(centimetres(pieces.heights.end - pieces.heights.start));
        let vertices = pieces
            .parts
            .iter()
            .flat_map(|part| part.solid.triangles.iter().flatten());
        let mut low: Vec<Point> = vertices
            .filter(|vertex| vertex.z < floor_z + HEADROOM)
            .map(|vertex| vertex.point)
            .collect();
        if RotatedRect::round(&low).breadth < width / 2.0 {
            low.clone_from(&pieces.points);
        }
        Self {
            stair: pieces.stair,
            lower: pieces.lower,
            element,
            width,
            length,
            footprint: convex_hull(&pieces.points),
            low_footprint: convex_hull(&low),
            ends: [first, last].map(|tread| tread.rect.grown(0.0, APPROACH)),
        }
    }

    /// Its footprint and its end on a floor, if it has one there.
    fn on_floor(&self, floor: usize) -> Option<(&[Point], RotatedRect)> {
        match floor.checked_sub(self.lower)? {
            0 => Some((&self.low_footprint, self.ends[0])),
            1 => Some((&self.footprint, self.ends[1])),
            _ => None,
        }
    }

    fn label(&self) -> String {
        format!("stairs {}", self.stair.short_name())
    }

    /// The stairs down from its upper landing. `extra` is the metres to walk at its foot, to the next run down.
    fn flight(&self, extra: f64, speed: f64) -> KindSpec {
        let seconds = |share: f64| ((self.length + extra) / (share * speed)).ceil() as u32;
        stairs(
            Some(self.width),
            Some([seconds(SHARE_DOWN), seconds(SHARE_UP)]),
        )
    }
}

/// With no times, a landing from which no flight leads down.
fn stairs(width: Option<f64>, times: Option<[u32; 2]>) -> KindSpec {
    KindSpec::Stairs {
        transit: times.map(|[down, _]| down),
        transit_up: times.map(|[_, up]| up),
        down: Some(times.is_some()),
        rate: None,
        width,
        opens: 0,
        closes: None,
    }
}

pub(super) fn approaches(runs: &[Run<'_>], floor: usize) -> Vec<RotatedRect> {
    runs.iter()
        .filter_map(|run| Some(run.on_floor(floor)?.1))
        .collect()
}

/// Whether one run stands on another, so that they share a landing.
fn stands_on(upper: &Run<'_>, lower: &Run<'_>) -> bool {
    let inside = |point: Point, hull: &[Point]| {
        edges(hull).all(|edge| (edge.to - edge.from).cross(point - edge.from) > 0.0)
    };
    let middle = |points: &[Point]| {
        Bounds::of(points.iter().copied())
            .map(|bounds| bounds.centre())
            .unwrap_or_default()
    };
    let overlaps = inside(middle(&upper.low_footprint), &lower.footprint)
        || inside(middle(&lower.footprint), &upper.low_footprint);
    upper.lower == lower.lower + 1 && overlaps
}

/// Draws the landings of one floor, and returns their areas.
pub(super) fn mark(
    runs: &[Run<'_>],
    floor: usize,
    canvas: &mut Canvas,
    site: &Site<'_>,
) -> Result<Vec<Marked>> {
    let budget = site.sources.budget;
    let mut areas = Vec::new();
    for run in runs.iter().filter(|run| run.on_floor(floor).is_some()) {
        let goes_down = run.lower < floor;
        if !goes_down && runs.iter().any(|lower| stands_on(run, lower)) {
            continue;
        }
        let sharers = runs
            .iter()
            .filter(|&other| std::ptr::eq(other, run) || stands_on(other, run));
        let (footprints, ends): (Vec<&[Point]>, Vec<RotatedRect>) =
            sharers.filter_map(|run| run.on_floor(floor)).unzip();
        let stencil = site.frame.stencil(&footprints, budget)?;
        let open = site.frame.stencil(
            &ends.iter().map(|end| end.corners()).collect::<Vec<_>>(),
            budget,
        )?;
        budget.spend(8 * stencil.columns.len() * stencil.rows.len())?;
        for [x, y] in stencil.pixels() {
            canvas.set([x, y], Ink::Floor);
            for [x, y] in [
                [x + 1, y],
                [x, y + 1],
                [x.saturating_sub(1), y],
                [x, y.saturating_sub(1)],
            ] {
                if !stencil.has(x, y) && !open.has(x, y) {
                    canvas.set([x, y], Ink::Wall);
                }
            }
        }
        if stencil.pixels().next().is_none() {
            continue;
        }
        let mut kind = stairs(Some(run.width), None);
        if goes_down {
            let next = runs.iter().find(|lower| stands_on(run, lower));
            let extra = next.map_or(0.0, |next| next.ends[1].centre.distance(run.ends[0].centre));
            kind = run.flight(extra, site.amendments.speed);
        }
        let outline = Outline {
            stencil,
            rect: site.frame.rect(RotatedRect::round(&run.footprint)),
        };
        let area = Marked::shaped(
            outline,
            Spec {
                label: Some(run.label()),
                ..kind.into()
            },
        );
        areas.push(Marked {
            element: Some(run.element),
            ..area
        });
    }
    Ok(areas)
}
