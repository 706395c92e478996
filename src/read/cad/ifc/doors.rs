//! Names doorways, finds their clear widths, and marks them as gates and exits.

use std::collections::BTreeMap;

use super::building::Building;
use super::centimetres;
use super::doorways::{Doorway, NARROWEST};
use super::exits::{Use, Way};
use super::model::Part;
use crate::base::Result;
use crate::base::text::decimal;
use crate::geometry::Bounds;
use crate::geometry::polygon::{RotatedRect, edges};
use crate::geometry::stencil::Stencil;
use crate::map::{DrawingIssue, ElementKind, KindSpec, OutsideDoor, Spec, WhyExit};
use crate::read::cad::canvas::Ink;
use crate::read::cad::site::{DoorMark, Site, decimetres};
use crate::read::floor_plan::{Marked, Outline};

/// The stated width may be off the geometry by this share of it, which allows for the frame.
const WIDTH_TOLERANCE: f64 = 0.2;
/// So many metres of floor are laid outside an exit, for it to be reached from wall to wall.
const DOORSTEP: f64 = 0.45;

/// A door goes by the smaller of the rooms that it joins. The larger is mostly a corridor.
pub(super) fn label(building: &Building<'_>, doorway: &Doorway) -> String {
    let parts = &building.model.parts;
    let Some(door) = doorway
        .part
        .filter(|_| doorway.is_door)
        .map(|part| &parts[part])
    else {
        return placed("archway", doorway);
    };
    let points = [1.0, -1.0].map(|side| doorway.before(side, 0.4));
    let z = doorway.heights.start.midpoint(doorway.heights.end);
    let is_beside = |room: &&Part| {
        room.solid.heights.contains(&z)
            && points
                .iter()
                .any(|&point| !room.solid.heights_at(point).is_empty())
    };
    let rooms = building
        .spaces
        .iter()
        .map(|space| &parts[space.part])
        .filter(is_beside);
    match rooms.min_by(|a, b| a.solid.square_metres().total_cmp(&b.solid.square_metres())) {
        Some(room) => format!("door {} of {}", door.short_name(), room.title()),
        None => format!("door {}", door.short_name()),
    }
}

/// A label with where the doorway is.
pub(super) fn placed(label: &str, doorway: &Doorway) -> String {
    let [x, y, z] = [
        doorway.hole.centre.x,
        doorway.hole.centre.y,
        doorway.heights.start,
    ]
    .map(|metres| decimal(decimetres(metres)));
    if z == "0" {
        format!("{label} at ({x}, {y})")
    } else {
        format!("{label} at ({x}, {y}, {z})")
    }
}

/// Gives each of several with the same label one of its own.
pub(super) fn tell_apart(ways: &mut [Way<'_>]) {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for way in &*ways {
        *counts.entry(way.label.clone()).or_default() += 1;
    }
    for way in ways
        .iter_mut()
        .filter(|way| counts[&way.label] > 1 && way.doorway.is_door)
    {
        way.label = placed(&way.label, &way.doorway);
    }
}

/// What the model states as such, or else what its linings and fixed panels leave.
fn clear_width(door: &Part, drawn: f64, allowance: f64) -> f64 {
    let properties = &door.properties;
    let overall = properties.overall_width.unwrap_or(drawn).min(drawn);
    let is_half_fixed = properties
        .operation
        .as_deref()
        .is_some_and(|operation| operation.starts_with("SWING_FIXED"));
    let fixed_share = properties
        .fixed_share
        .unwrap_or(if is_half_fixed { 0.5 } else { 0.0 });
    let linings = 2.0 * properties.lining.unwrap_or(0.0);
    // One that cannot be true is in the wrong unit.
    match properties
        .clear_width
        .filter(|stated| (0.1 * drawn..=1.1 * drawn).contains(stated))
    {
        Some(stated) => stated.min(drawn),
        None => (overall * (1.0 - fixed_share) - linings.max(allowance)).max(0.0),
    }
}

impl Way<'_> {
    pub(super) fn mark(
        &self,
        building: &Building<'_>,
        floor: usize,
        site: &mut Site<'_>,
    ) -> Result<()> {
        let (doorway, budget) = (&self.doorway, site.sources.budget);
        let part = doorway.part.map(|part| &building.model.parts[part]);
        let door = part.filter(|_| doorway.is_door);
        let own_width = door.map_or(doorway.hole.length, |door| {
            clear_width(door, doorway.hole.length, site.amendments.door_allowance)
        });
        let given = self.rule.and_then(|rule| rule.get_ref().width);
        let width = given.unwrap_or(centimetres(if self.usage == Use::Shut {
            own_width
        } else {
            own_width.min(self.free.length)
        }));
        let (mut usage, mut why) = (self.usage, self.why);
        if width < NARROWEST && usage != Use::Shut {
            (usage, why) = (Use::Shut, why.map(|_| WhyExit::Hatch));
        }
        if let Some(door) = door {
            self.note_doubts(door, why, floor, site);
        }

        let kind = if usage == Use::Exit {
            ElementKind::Exit
        } else {
            ElementKind::Door
        };
        let (name, global_id) = (
            door.map_or(self.label.clone(), Part::title),
            part.map(|part| part.global_id.clone()),
        );
        let element = site.add_element(
            kind,
            name,
            global_id.clone().unwrap_or_default(),
            floor,
            &doorway.hole.corners(),
        );
        site.elements[element].width = Some(width);
        site.entries
            .extend(self.rule.map(|rule| (element, rule.get_ref().name.clone())));
        let storey = &mut site.storeys[floor];
        let entry = why.map(|_| storey.account.doors.len());
        if let Some(why) = why {
            let inside = doorway.before(-self.outward.unwrap_or(1.0), 0.3);
            storey.account.doors.push(OutsideDoor {
                name: self.label.clone(),
                global_id,
                point: [inside.x, inside.y].map(centimetres),
                width,
                is_exit: usage == Use::Exit,
                why,
            });
        }
        if doorway.is_hatch {
            return Ok(());
        }
        storey.doors.push(DoorMark {
            centre: doorway.hole.centre,
            width,
            element,
            entry,
        });
        if usage == Use::Shut {
            return Ok(storey.canvas.fill(
                edges(&doorway.hole.grown(0.03, 0.0).corners()),
                Ink::Wall,
                budget,
            )?);
        }
        // The hole must not be narrower than a width that the scenario gives.
        let mut hole = self.free;
        if width > hole.length + 0.01 {
            hole.length = width;
            storey.canvas.clear(&hole.corners(), budget)?;
        }
        if let Some(side) = self.outward.filter(|_| usage == Use::Exit) {
            let centre = hole.centre + hole.axis.normal() * (side * DOORSTEP / 2.0);
            storey.canvas.clear(
                &RotatedRect {
                    centre,
                    ..hole.grown(0.0, DOORSTEP / 2.0)
                }
                .corners(),
                budget,
            )?;
        }
        self.add_area(usage, hole, width, element, floor, site)
    }

    /// It has no pixels of its own, and takes the cells along its middle line.
    fn add_area(
        &self,
        usage: Use,
        hole: RotatedRect,
        width: f64,
        element: usize,
        floor: usize,
        site: &mut Site<'_>,
    ) -> Result<()> {
        let (opens, closes) = self.rule.map_or((0, None), |rule| {
            (rule.get_ref().opens, rule.get_ref().closes)
        });
        let mut kind = KindSpec::Gate {
            rate: None,
            width: Some(width),
            opens,
            closes,
        };
        if usage == Use::Exit {
            let steps = self.rule.is_some_and(|rule| rule.get_ref().steps);
            kind = KindSpec::timed_exit(0, steps, None, Some(width), opens, closes);
        }
        let rect = site.frame.rect(hole);
        let stencil = Stencil::new(
            Bounds::round(rect.middle_line().from, rect.middle_line().to).grown(1.0),
            site.frame.size,
            site.sources.budget,
        )?;
        if stencil.columns.is_empty() || stencil.rows.is_empty() {
            return Ok(());
        }
        let area = Marked::shaped(
            Outline { stencil, rect },
            Spec {
                label: Some(self.label.clone()),
                ..kind.into()
            },
        );
        site.storeys[floor].areas.push(Marked {
            element: Some(element),
            written_at: self.rule.map(|rule| rule.span().start),
            ..area
        });
        Ok(())
    }

    /// To take a door for no exit can only make the time longer, so that does not bear on it.
    fn note_doubts(&self, door: &Part, why: Option<WhyExit>, floor: usize, site: &mut Site<'_>) {
        let corners = self.doorway.hole.corners();
        let issue = match (why, door.properties.is_external) {
            (None, Some(true)) if self.is_indoors => Some(DrawingIssue::DoorIsIndoors),
            (Some(WhyExit::OpenGround), Some(false)) => Some(DrawingIssue::DoorLeadsOutside),
            (None | Some(WhyExit::OpenGround | WhyExit::OutsideStair | WhyExit::Scenario), _) => {
                None
            }
            (Some(WhyExit::OffTheGround), _) if self.usage == Use::Through => None,
            (Some(WhyExit::OffTheGround), _) => Some(DrawingIssue::DoorOffTheGround),
            (Some(_), _) => Some(DrawingIssue::DoorIsNoExit),
        };
        if let Some(issue) = issue {
            site.note(
                door,
                issue,
                Some((floor, &corners)),
                issue == DrawingIssue::DoorLeadsOutside,
            );
        }
        let drawn = self.doorway.hole.length;
        let is_given = self.rule.is_some_and(|rule| rule.get_ref().width.is_some());
        if !is_given
            && door
                .properties
                .overall_width
                .is_some_and(|stated| (stated - drawn).abs() > WIDTH_TOLERANCE * drawn)
        {
            site.note(
                door,
                DrawingIssue::DoorWidthDiffers,
                Some((floor, &corners)),
                false,
            );
        }
    }
}
