//! A DXF or DWG drawing as one storey. Its layers say what its shapes are.

mod blocks;
mod clip;
mod curves;
mod evidence;
mod exits;
mod layers;
mod shapes;
mod sketch;
mod splines;
mod starter;

pub(super) use layers::Layers;
pub(super) use sketch::Sketch;
pub(super) use starter::starter;

use super::canvas::{Canvas, Ink};
use super::site::{Note, Site, Storey, centimetres, decimetres};
use crate::base::Result;
use crate::base::text::decimal;
use crate::geometry::polygon::{self, RotatedRect, edges};
use crate::geometry::stencil::Stencil;
use crate::geometry::{Bounds, Point, Segment};
use crate::map::{ClassCount, DrawingIssue, KindSpec, OutsideDoor, Spec, WhyExit};
use crate::read::floor_plan::{Marked, Outline};
use layers::{Meaning, is_door, is_ground, is_wall};
use shapes::Shape;
use sketch::Layer;

/// A line on a layer of gates or exits is an area of twice so many metres across.
const HALF_A_LINE: f64 = 0.05;
/// An open outline of fewer metres than this is a slip of the mouse.
const STRAY: f64 = 1.0;

/// One storey while it is drawn.
struct Painter<'a, 'b> {
    site: &'a mut Site<'b>,
    storey: Storey,
    /// JuPedSim's counts that no crowd has taken yet.
    counts: Vec<(Point, u32)>,
    /// In metres.
    exits: Vec<RotatedRect>,
}

impl Layers {
    pub(super) fn draw(&self, site: &mut Site<'_>) -> Result<()> {
        let of_kind = |is_wanted: fn(&Spec) -> bool| {
            let layers = self.in_use().filter(move |(.., spec)| is_wanted(spec));
            layers.flat_map(|(layer, meaning, spec)| {
                layer
                    .shapes
                    .iter()
                    .map(move |shape| (layer, shape, meaning, spec))
            })
        };
        let ink = if self.in_use().any(|(.., spec)| is_ground(spec)) {
            Ink::NoFloor
        } else {
            Ink::Floor
        };
        let storey = Storey::new(
            None,
            site.storeys.len(),
            Canvas::new(site.frame, ink, site.sources)?,
        );
        let mut painter = Painter {
            site,
            storey,
            counts: self.counts.clone(),
            exits: Vec::new(),
        };
        painter.account_for_layers(self);

        let mut floors = Vec::new();
        for (layer, shape, ..) in of_kind(is_ground) {
            if painter.is_closed(layer, shape) {
                painter.storey.canvas.fill(
                    shape.edges(),
                    Ink::Floor,
                    painter.site.sources.budget,
                )?;
                floors.push(shape);
            }
        }
        for (_, shape, meaning, _) in of_kind(is_wall) {
            painter.draw_wall(shape, meaning)?;
        }
        for (layer, shape, meaning, spec) in of_kind(|spec| !is_ground(spec) && !is_wall(spec)) {
            if is_door(spec) {
                painter.add_doors(layer, shape, meaning, spec)?;
            } else if painter.is_closed(layer, shape) {
                painter.add_area(layer, shape, meaning, spec)?;
            }
        }
        let has_crowds = self
            .in_use()
            .any(|(.., spec)| matches!(spec.kind, KindSpec::Person { .. }));
        if !has_crowds && painter.site.amendments.density.is_some() {
            for shape in floors {
                let area = painter.area(shape, KindSpec::plain_person().into())?;
                painter.add_crowd(area);
            }
        }
        let Painter { site, storey, .. } = painter;
        site.storeys.push(Storey {
            has_rooms: false,
            ..storey
        });
        Ok(())
    }
}

impl Painter<'_, '_> {
    fn note(
        &mut self,
        issue: DrawingIssue,
        name: &str,
        shape: Option<&Shape>,
        bears_on_time: bool,
    ) {
        let bounds = shape.and_then(|shape| Bounds::of(shape.points()));
        let spot = bounds.map(|bounds| (self.site.storeys.len(), bounds));
        let note = Note {
            issue,
            name: name.to_owned(),
            global_id: None,
            spot,
            bears_on_time,
        };
        // Storeys that are cropped from one drawing share its faults.
        if spot.is_some()
            || !self
                .site
                .notes
                .iter()
                .any(|known| (known.issue, &known.name) == (issue, &note.name))
        {
            self.site.notes.push(note);
        }
    }

    fn account_for_layers(&mut self, layers: &Layers) {
        if let Some(unit) = layers.guessed_unit {
            self.note(DrawingIssue::UnitsAssumed, unit.name(), None, true);
        }
        for (layer, meaning) in &layers.all {
            self.site
                .used_rules
                .extend(meaning.as_ref().and_then(|meaning| meaning.written_at));
            let spec = meaning.as_ref().and_then(|meaning| meaning.spec.as_ref());
            if meaning.is_none() && layer.shapes.len() + layer.not_read > 0 {
                self.note(DrawingIssue::LayerNotUsed, &layer.name, None, true);
            } else if spec.is_some() && layer.not_read > 0 {
                self.note(DrawingIssue::EntitiesNotRead, &layer.name, None, true);
            } else if spec.is_some() && layer.is_hidden {
                self.note(DrawingIssue::LayerHidden, &layer.name, None, false);
            }
            let mut count = ClassCount {
                class: layer.name.clone(),
                left_out: (layer.hidden + layer.not_read + layer.annotations) as u64,
                ..ClassCount::default()
            };
            count.count = count.left_out + layer.shapes.len() as u64;
            *match spec {
                Some(spec) if is_wall(spec) => &mut count.block,
                Some(spec) if is_ground(spec) => &mut count.carry,
                Some(_) => &mut count.mark,
                None => &mut count.left_out,
            } += layer.shapes.len() as u64;
            self.storey.account.classes.push(count);
        }
    }

    /// If it is not, the audit says so.
    fn is_closed(&mut self, layer: &Layer, shape: &Shape) -> bool {
        if !shape.is_closed && shape.edges().map(Segment::length).sum::<f64>() >= STRAY {
            self.note(DrawingIssue::OpenOutline, &layer.name, Some(shape), true);
        }
        shape.is_closed
    }

    fn draw_wall(&mut self, shape: &Shape, meaning: &Meaning) -> Result<()> {
        let (canvas, budget) = (&mut self.storey.canvas, self.site.sources.budget);
        // What is filled needs no line round it, unless it is too thin to hold a pixel.
        let least = 2.0 * self.site.frame.scale;
        let mut lines = shape.lines();
        if shape.is_closed && (shape.is_solid || meaning.is_filled) {
            canvas.fill(shape.edges(), Ink::Wall, budget)?;
            if shape
                .outlines
                .iter()
                .all(|corners| thickness(corners) >= least)
            {
                lines.clear();
            }
        }
        for band in &shape.bands {
            canvas.fill(edges(band), Ink::Wall, budget)?;
            lines.extend(edges(band).filter(|_| thickness(band) < least));
        }
        for line in lines {
            canvas.stroke(line, budget)?;
        }
        Ok(())
    }

    /// Each loop of a hatch is a door of its own. JuPedSim's exits are areas, and may lie anywhere.
    fn add_doors(
        &mut self,
        layer: &Layer,
        shape: &Shape,
        meaning: &Meaning,
        spec: &Spec,
    ) -> Result<()> {
        let is_exit = matches!(spec.kind, KindSpec::Exit { .. });
        for outline in &shape.outlines {
            let drawn = RotatedRect::round(outline);
            let is_line = outline.len() == 2 || (!shape.is_closed && drawn.breadth <= HALF_A_LINE);
            let needs_opening = is_exit && (meaning.written_at.is_some() || !shape.is_closed);
            if !is_line
                && (!is_exit || meaning.written_at.is_none())
                && !self.is_closed(layer, shape)
            {
                continue;
            }
            let placed = match needs_opening {
                true if is_line || shape.is_closed => {
                    exits::in_an_opening(drawn, &self.storey.canvas)
                }
                true => None,
                false => Some(drawn),
            };
            let Some(placed) = placed else {
                self.list_exit(&label("shape", drawn), drawn, WhyExit::InNoOpening);
                self.note(
                    DrawingIssue::ExitInNoOpening,
                    &layer.name,
                    Some(shape),
                    false,
                );
                continue;
            };
            let rect = placed.grown(0.0, if is_line { HALF_A_LINE } else { 0.0 });
            let holds = |one: RotatedRect, other: RotatedRect| {
                polygon::holds(&one.grown(0.0, HALF_A_LINE).corners(), other.centre)
            };
            if is_exit
                && self
                    .exits
                    .iter()
                    .any(|&known| holds(known, rect) && holds(rect, known))
            {
                // It is drawn twice, such as with an outline and a hatch.
                continue;
            }
            let corners = if is_line {
                rect.corners().to_vec()
            } else {
                outline
                    .iter()
                    .map(|&corner| corner + placed.centre - drawn.centre)
                    .collect()
            };
            let mut area =
                self.site
                    .frame
                    .mark(&corners, spec.clone(), self.site.sources.budget)?;
            let name = area
                .spec
                .label
                .get_or_insert(label(if is_exit { "exit" } else { "gate" }, placed))
                .clone();
            if is_exit {
                self.exits.push(rect);
                self.list_exit(&name, placed, WhyExit::Layer);
            }
            self.storey.areas.push(Marked {
                density: meaning.density,
                written_at: meaning.written_at,
                ..area
            });
        }
        Ok(())
    }

    fn list_exit(&mut self, name: &str, rect: RotatedRect, why: WhyExit) {
        self.storey.account.doors.push(OutsideDoor {
            name: name.to_owned(),
            global_id: None,
            point: [rect.centre.x, rect.centre.y].map(centimetres),
            width: centimetres(rect.length),
            is_exit: why == WhyExit::Layer,
            why,
        });
    }

    /// All that its outlines hold.
    fn area(&self, shape: &Shape, spec: Spec) -> Result<Marked> {
        let (frame, budget) = (self.site.frame, self.site.sources.budget);
        let corners: Vec<Point> = shape
            .outlines
            .iter()
            .flatten()
            .map(|&corner| frame.pixel(corner))
            .collect();
        let mut stencil = Stencil::new(
            Bounds::of(corners.iter().copied()).unwrap_or_default(),
            frame.size,
            budget,
        )?;
        stencil.add(shape.edges().map(|edge| frame.segment(edge)), budget)?;
        Ok(Marked::shaped(
            Outline {
                stencil,
                rect: RotatedRect::round(&corners),
            },
            spec,
        ))
    }

    fn add_area(
        &mut self,
        layer: &Layer,
        shape: &Shape,
        meaning: &Meaning,
        spec: &Spec,
    ) -> Result<()> {
        let mut area = Marked {
            density: meaning.density,
            written_at: meaning.written_at,
            ..self.area(shape, spec.clone())?
        };
        let (KindSpec::Person { count, .. }, Some(outline)) = (&mut area.spec.kind, &area.outline)
        else {
            self.storey.areas.push(area);
            return Ok(());
        };
        if count.is_none() && area.density.is_none() {
            let frame = self.site.frame;
            let own = self
                .counts
                .extract_if(.., |(point, _)| outline.stencil.holds(frame.pixel(*point)));
            *count = own.map(|(_, count)| count).reduce(u32::saturating_add);
            if *count == Some(0) {
                return Ok(());
            }
            if count.is_none() && self.site.amendments.density.is_none() {
                self.note(
                    DrawingIssue::RoomWithoutFigure,
                    &layer.name,
                    Some(shape),
                    true,
                );
                return Ok(());
            }
        }
        self.add_crowd(area);
        Ok(())
    }

    /// A density is only for the floor that no earlier crowd of its layer has, as rooms are often both outlined and
    /// hatched.
    fn add_crowd(&mut self, mut area: Marked) {
        if let (false, Some(outline)) = (area.spec.kind.has_count(), &mut area.outline) {
            let earlier = self.storey.areas.iter().filter(|other| {
                other.written_at == area.written_at
                    && matches!(other.spec.kind, KindSpec::Person { .. })
            });
            for other in earlier.filter_map(|other| other.outline.as_ref()) {
                outline.stencil.remove(&other.stencil);
            }
            // What is left along the edges is no room.
            if outline.stencil.pixels().count() as f64 * self.site.frame.scale.powi(2) < 0.25 {
                return;
            }
        }
        self.storey.areas.push(area);
    }
}

fn label(noun: &str, rect: RotatedRect) -> String {
    let [x, y] = [rect.centre.x, rect.centre.y].map(|metres| decimal(decimetres(metres)));
    format!("{noun} at ({x}, {y})")
}

/// That of a strip with the same area and perimeter.
fn thickness(corners: &[Point]) -> f64 {
    2.0 * polygon::area(corners).abs() / edges(corners).map(Segment::length).sum::<f64>()
}
