//! A DXF or DWG drawing as one storey. Its layers say what its shapes are.

mod blocks;
mod curves;
mod sketch;
mod starter;

pub(super) use sketch::Sketch;

use super::canvas::{Canvas, Ink};
use super::site::{Amendments, Note, Site, Storey, rule_for};
use super::units;
use crate::base::syntax::explain;
use crate::base::text::decimal;
use crate::base::{Error, ErrorKind, Result};
use crate::geometry::polygon::{RotatedRect, edges};
use crate::geometry::{Bounds, Point, Segment};
use crate::map::{DrawingIssue, KindSpec, Spec};
use crate::read::floor_plan::Marked;
use sketch::{Layer, Shape};

pub(super) use starter::starter;

/// A line on a layer of gates or exits is an area of twice so many metres across.
const HALF_A_LINE: f64 = 0.05;
/// An open outline of fewer metres than this is a slip of the mouse.
const STRAY: f64 = 1.0;

/// What the shapes of a layer are.
struct Meaning {
    /// `None` if they are ignored.
    spec: Option<Spec>,
    is_filled: bool,
    density: Option<f64>,
    written_at: Option<usize>,
}

pub(super) struct Layers {
    /// With no meaning, it matches no rule.
    all: Vec<(Layer, Option<Meaning>)>,
    /// The counts that JuPedSim's texts give, each with where it stands.
    counts: Vec<(Point, u32)>,
    assumes_metres: bool,
}

/// The layers of JuPedSim, which need no rules.
fn by_convention(name: &str) -> Option<Meaning> {
    let name = name.to_lowercase();
    let kind = match name.as_str() {
        "walkablearea" | "jps-walkablearea" => Some(KindSpec::Floor {
            cost: None,
            drops: None,
        }),
        "jps-obstacles" => Some(KindSpec::Wall {}),
        "jps-exits" => Some(KindSpec::plain_exit()),
        "jps-distributions" => Some(KindSpec::plain_person()),
        _ if name.starts_with("jps-") => None,
        _ => return None,
    };
    Some(Meaning {
        spec: kind.map(Spec::from),
        is_filled: true,
        density: None,
        written_at: None,
    })
}

fn meaning_of(layer: &Layer, amendments: &Amendments<'_>) -> Result<Option<Meaning>> {
    let Some(entry) = rule_for(amendments.layers, |rule| &rule.name, &[&layer.name]) else {
        return Ok(by_convention(&layer.name));
    };
    let (rule, offset) = (entry.get_ref(), entry.span().start);
    let spec = rule.spec().map_err(|cause| {
        explain(cause.message(), amendments.text, offset).at(amendments.text, offset)
    })?;
    Ok(Some(Meaning {
        spec,
        is_filled: rule.filled,
        density: rule.density,
        written_at: Some(offset),
    }))
}

impl Layers {
    /// Also returns the bounds of all that counts, in metres.
    pub(super) fn new(sketch: Sketch, amendments: &Amendments<'_>) -> Result<(Self, Bounds)> {
        let mut layers = Self {
            all: Vec::new(),
            counts: sketch.counts,
            assumes_metres: sketch.metres_a_unit.is_none() && amendments.scale.is_none(),
        };
        for layer in sketch.layers {
            let meaning = meaning_of(&layer, amendments)?;
            layers.all.push((layer, meaning));
        }
        let is_plain_floor = |(_, _, spec): (&Layer, &Meaning, &Spec)| is_ground(spec);
        if amendments.layers.is_empty() && !layers.in_use().any(is_plain_floor) {
            return Err(Error::of_kind(
                ErrorKind::LayersNeeded,
                "the drawing does not say which of its layers are walls and exits",
            )
            .with_help("name them in `layers` of a scenario"));
        }
        let points = layers.in_use().flat_map(|(layer, ..)| layer.points());
        let bounds = Bounds::of(points)
            .ok_or_else(|| Error::new("the layers that are read have no lines, arcs or hatches"))?;
        let length = bounds.size().x.max(bounds.size().y);
        let scale = amendments.scale.or(sketch.metres_a_unit).unwrap_or(1.0);
        let _ = length;
        let outlines = layers
            .all
            .iter_mut()
            .flat_map(|(layer, _)| &mut layer.shapes)
            .flat_map(|shape| &mut shape.outlines);
        for point in outlines
            .flatten()
            .chain(layers.counts.iter_mut().map(|(point, _)| point))
        {
            *point = *point * scale;
        }
        Ok((
            layers,
            Bounds::round(bounds.least * scale, bounds.most * scale),
        ))
    }

    fn in_use(&self) -> impl Iterator<Item = (&Layer, &Meaning, &Spec)> {
        self.all.iter().filter_map(|(layer, meaning)| {
            Some((layer, meaning.as_ref()?, meaning.as_ref()?.spec.as_ref()?))
        })
    }

    pub(super) fn draw(&self, site: &mut Site<'_>) -> Result<()> {
        self.note_what_is_left_out(site);
        let budget = site.sources.budget;
        let has_floor = self.in_use().any(|(_, _, spec)| is_ground(spec));
        let mut canvas = Canvas::new(
            site.frame,
            if has_floor { Ink::NoFloor } else { Ink::Floor },
            site.sources,
        )?;
        let mut floors = Vec::new();
        for (layer, ..) in self.in_use().filter(|(_, _, spec)| is_ground(spec)) {
            for shape in &layer.shapes {
                if is_closed(layer, shape, site) {
                    canvas.fill(shape.lines(), Ink::Floor, budget)?;
                    floors.push(shape);
                }
            }
        }
        let mut areas = Vec::new();
        for (layer, meaning, spec) in self.in_use().filter(|(_, _, spec)| !is_ground(spec)) {
            for shape in &layer.shapes {
                if spec.kind == (KindSpec::Wall {}) {
                    draw_wall(shape, meaning, &mut canvas, site)?;
                } else {
                    areas.extend(self.area(layer, shape, meaning, spec, site)?);
                }
            }
        }
        let has_crowds = self
            .in_use()
            .any(|(_, _, spec)| matches!(spec.kind, KindSpec::Person { .. }));
        if !has_crowds && site.amendments.density.is_some() {
            for shape in floors {
                areas.push(site.frame.mark(
                    &shape.outlines[0],
                    KindSpec::plain_person().into(),
                    budget,
                )?);
            }
        }
        site.storeys.push(Storey {
            areas,
            ..Storey::new(None, 0, canvas)
        });
        Ok(())
    }

    fn note_what_is_left_out(&self, site: &mut Site<'_>) {
        let mut note = |issue, name: &str, bears_on_time| {
            site.notes.push(Note {
                issue,
                name: name.to_owned(),
                global_id: None,
                spot: None,
                bears_on_time,
            });
        };
        if self.assumes_metres {
            note(DrawingIssue::UnitsAssumed, "The drawing", true);
        }
        for (layer, meaning) in &self.all {
            match meaning {
                None if layer.shapes.is_empty() => {}
                None => note(DrawingIssue::LayerNotUsed, &layer.name, true),
                Some(meaning) => {
                    site.used_rules.extend(meaning.written_at);
                    if meaning.spec.is_some() && layer.is_partly_read {
                        note(DrawingIssue::EntitiesNotRead, &layer.name, true);
                    }
                }
            }
        }
    }

    fn area(
        &self,
        layer: &Layer,
        shape: &Shape,
        meaning: &Meaning,
        spec: &Spec,
        site: &mut Site<'_>,
    ) -> Result<Option<Marked>> {
        let mut corners = shape.outlines[0].clone();
        let is_door = matches!(spec.kind, KindSpec::Gate { .. } | KindSpec::Exit { .. });
        if is_door && corners.len() == 2 {
            corners = RotatedRect::round(&corners)
                .grown(0.0, HALF_A_LINE)
                .corners()
                .to_vec();
        } else if !is_closed(layer, shape, site) {
            return Ok(None);
        }
        let mut area = site
            .frame
            .mark(&corners, spec.clone(), site.sources.budget)?;
        if is_door && spec.label.is_none() {
            let middle = RotatedRect::round(&corners).centre;
            let noun = if let KindSpec::Exit { .. } = spec.kind {
                "exit"
            } else {
                "gate"
            };
            let [x, y] =
                [middle.x, middle.y].map(|metres| decimal((10.0 * metres).round() / 10.0 + 0.0));
            area.spec.label = Some(format!("{noun} at ({x}, {y})"));
        }
        area.density = meaning.density;
        area.written_at = meaning.written_at;
        if let (KindSpec::Person { count, .. }, Some(outline)) =
            (&mut area.spec.kind, &area.outline)
            && count.is_none()
            && area.density.is_none()
        {
            let own = self
                .counts
                .iter()
                .find(|(point, _)| outline.stencil.holds(site.frame.pixel(*point)));
            *count = own.map(|&(_, count)| count);
            if *count == Some(0) {
                return Ok(None);
            }
            if count.is_none() && site.amendments.density.is_none() {
                site.notes
                    .push(note_on(layer, shape, DrawingIssue::RoomWithoutFigure, site));
                return Ok(None);
            }
        }
        Ok(Some(area))
    }
}

fn is_ground(spec: &Spec) -> bool {
    matches!(
        spec.kind,
        KindSpec::Floor {
            cost: None,
            drops: None
        }
    )
}

fn note_on(layer: &Layer, shape: &Shape, issue: DrawingIssue, site: &Site<'_>) -> Note {
    let bounds = Bounds::of(shape.outlines.iter().flatten().copied());
    Note {
        issue,
        name: layer.name.clone(),
        global_id: None,
        spot: bounds.map(|bounds| (site.storeys.len(), bounds)),
        bears_on_time: true,
    }
}

/// If it is not, the audit says so.
fn is_closed(layer: &Layer, shape: &Shape, site: &mut Site<'_>) -> bool {
    if !shape.is_closed && shape.lines().map(Segment::length).sum::<f64>() >= STRAY {
        site.notes
            .push(note_on(layer, shape, DrawingIssue::OpenOutline, site));
    }
    shape.is_closed
}

fn draw_wall(shape: &Shape, meaning: &Meaning, canvas: &mut Canvas, site: &Site<'_>) -> Result<()> {
    let budget = site.sources.budget;
    if shape.is_closed && (shape.is_solid || meaning.is_filled) {
        canvas.fill(shape.lines(), Ink::Wall, budget)?;
        // Its own pixels are enough, unless it is too thin to hold any.
        if shape
            .outlines
            .iter()
            .all(|corners| thickness(corners) >= 2.0 * site.frame.scale)
        {
            return Ok(());
        }
    }
    for line in shape.lines() {
        canvas.stroke(line, budget)?;
    }
    Ok(())
}

/// That of a strip with the same area and perimeter.
fn thickness(corners: &[Point]) -> f64 {
    let twice_the_area: f64 = edges(corners)
        .map(|edge| (edge.from - corners[0]).cross(edge.to - corners[0]))
        .sum();
    twice_the_area.abs() / edges(corners).map(Segment::length).sum::<f64>()
}
