//! Doors as gates of their own width, and which of them are exits.

use super::centimetres;
use super::model::{Class, Model, Part};
use super::outdoors::Outdoors;
use super::rooms::Rooms;
use crate::base::Result;
use crate::geometry::polygon::{RotatedRect, edges};
use crate::geometry::stencil::Stencil;
use crate::geometry::{Bounds, Point};
use crate::map::{DrawingIssue, ElementKind, KindSpec, Spec};
use crate::read::cad::canvas::Ink;
use crate::read::cad::site::{Site, rule_for};
use crate::read::floor_plan::{Marked, Outline};

/// In metres. An opening may be drawn far deeper than its wall, and must not cut through what stands beside it.
const DEEPEST_PASSAGE: f64 = 0.4;
/// Narrower than this, a door is a hatch, or has been placed along its other axis.
const NARROWEST: f64 = 0.4;
/// The stated width may be off the geometry by this share of it, which allows for the frame.
const WIDTH_TOLERANCE: f64 = 0.2;

pub(super) struct Door<'a> {
    part: &'a Part,
    /// On the plan, with its axis along the wall.
    pub hole: RotatedRect,
    /// The height of its threshold.
    pub foot: f64,
}

pub(super) fn find(model: &Model) -> Vec<Door<'_>> {
    let mut doors = Vec::new();
    for (_, part) in model.of_class(Class::Door) {
        let opening = part
            .whole
            .map(|whole| &model.parts[whole])
            .filter(|_| part.solid.triangles.is_empty());
        let solid = &opening.unwrap_or(part).solid;
        if solid.triangles.is_empty() {
            continue;
        }
        let mut hole = RotatedRect::round(&solid.points());
        if hole.axis.dot(part.axis).abs() < hole.axis.normal().dot(part.axis).abs()
            && hole.breadth >= NARROWEST
        {
            hole = hole.turned();
        }
        doors.push(Door {
            part,
            hole,
            foot: solid.heights().start,
        });
    }
    doors
}

impl Door<'_> {
    /// The floor that it keeps clear.
    pub(super) fn passage(&self) -> RotatedRect {
        RotatedRect {
            breadth: self.hole.breadth.min(DEEPEST_PASSAGE),
            ..self.hole
        }
        .grown(0.0, 0.05)
    }

    /// The point so many metres before its middle, or behind it.
    pub(super) fn before(&self, metres: f64) -> Point {
        self.hole.centre + self.hole.axis.normal() * metres
    }

    pub(super) fn mark(
        &self,
        floor: usize,
        is_ground: bool,
        rooms: &Rooms<'_>,
        outdoors: &Outdoors,
        site: &mut Site<'_>,
    ) -> Result<()> {
        let Self { part, hole, .. } = *self;
        let budget = site.sources.budget;
        let label = match rooms.beside(self, site.frame) {
            Some(room) => format!("door {} of {room}", part.short_name()),
            None => format!("door {}", part.short_name()),
        };
        let entry = rule_for(
            site.amendments.doors,
            |rule| &rule.name,
            &[&part.name, part.short_name(), &part.global_id, &label],
        );
        site.used_rules
            .extend(entry.map(|entry| entry.span().start));
        let rule = entry.map(toml::Spanned::get_ref);
        let is_exit = match rule.and_then(|rule| rule.exit) {
            Some(is_exit) => is_exit,
            None => self.is_exit(floor, is_ground, outdoors, site),
        };
        let width = match rule.and_then(|rule| rule.width) {
            Some(width) => width,
            None => self.width(floor, site),
        };
        let element = site.add_element(
            part,
            if is_exit {
                ElementKind::Exit
            } else {
                ElementKind::Door
            },
            floor,
            &hole.corners(),
        );
        site.elements[element].width = Some(width);
        let storey = &mut site.storeys[floor];
        if width < NARROWEST || (is_ground && !is_exit && outdoors.is_beyond(self)) {
            return Ok(storey.canvas.fill(
                edges(&self.passage().corners()),
                Ink::Wall,
                None,
                budget,
            )?);
        }
        // The hole must not be narrower than a width that the scenario gives.
        let hole = RotatedRect {
            length: hole.length.max(width),
            ..hole
        };
        storey.canvas.clear(
            &RotatedRect {
                length: hole.length,
                ..self.passage()
            }
            .corners(),
            budget,
        )?;

        let mut kind = KindSpec::Gate {
            rate: None,
            width: Some(width),
            opens: 0,
            closes: None,
        };
        if is_exit {
            kind = KindSpec::plain_exit();
            if let KindSpec::Exit { width: own, .. } = &mut kind {
                *own = Some(width);
            }
        }
        // It has no pixels of its own, and takes the cells along its middle line.
        let rect = site.frame.rect(hole);
        let line = rect.middle_line();
        let stencil = Stencil::new(
            Bounds::round(line.from, line.to).grown(1.0),
            site.frame.size,
            budget,
        )?;
        if stencil.columns.is_empty() || stencil.rows.is_empty() {
            return Ok(());
        }
        let area = Marked::shaped(
            Outline { stencil, rect },
            Spec {
                label: Some(label),
                ..kind.into()
            },
        );
        storey.areas.push(Marked {
            element: Some(element),
            written_at: entry.map(|entry| entry.span().start),
            ..area
        });
        Ok(())
    }

    /// The geometry decides, and the model's word counts only where the geometry shows no inside.
    fn is_exit(
        &self,
        floor: usize,
        is_ground: bool,
        outdoors: &Outdoors,
        site: &mut Site<'_>,
    ) -> bool {
        let stated = self.part.is_external;
        let (leads_outside, issue) = match outdoors.sides_of(self) {
            [true, true] => (stated == Some(true), None),
            [false, false] => (
                false,
                (stated == Some(true)).then_some(DrawingIssue::DoorIsIndoors),
            ),
            _ if !is_ground => (true, Some(DrawingIssue::DoorOffTheGround)),
            _ => (
                true,
                (stated == Some(false)).then_some(DrawingIssue::DoorLeadsOutside),
            ),
        };
        if let Some(issue) = issue {
            // To take a door for no exit can only make the time longer.
            site.note(
                self.part,
                issue,
                Some((floor, &self.hole.corners())),
                issue == DrawingIssue::DoorLeadsOutside,
            );
        }
        leads_outside && is_ground
    }

    fn width(&self, floor: usize, site: &mut Site<'_>) -> f64 {
        let drawn = self.hole.length;
        let stated = self
            .part
            .stated_length
            .filter(|&width| width > 0.0)
            .unwrap_or(drawn);
        if (stated - drawn).abs() > WIDTH_TOLERANCE * drawn {
            site.note(
                self.part,
                DrawingIssue::DoorWidthDiffers,
                Some((floor, &self.hole.corners())),
                false,
            );
        }
        centimetres(stated.min(drawn))
    }
}
