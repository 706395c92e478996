//! Counts what became of each element of a model, and warns of those whose bodies are missing.

use std::collections::BTreeMap;

use super::Floors;
use super::building::Building;
use super::model::{Matter, Model, Part, Role};
use crate::map::{ClassCount, DrawingIssue};
use crate::read::cad::height_field::millimetres;
use crate::read::cad::site::Site;

/// Classes that a model has for their bodies, so that one with none has lost it.
const NEED_A_BODY: [&str; 5] = [
    "IfcSlab",
    "IfcColumn",
    "IfcWindow",
    "IfcPlate",
    "IfcBuildingElementPart",
];

pub(super) fn count(building: &Building<'_>, floors: &Floors, site: &mut Site<'_>) {
    let Building {
        model,
        field,
        terraces,
        levels,
        ..
    } = building;
    let mut carries = vec![false; model.parts.len()];
    let of_floors = (0..field.spans.len()).filter(|&span| {
        building
            .level_of(span)
            .is_some_and(|level| floors.only(level).is_some())
    });
    let of_flights = terraces
        .flights
        .iter()
        .flat_map(|flight| flight.spans.iter().copied());
    for span in of_floors.chain(of_flights) {
        carries[field.spans[span].value.part as usize] = true;
    }

    let mut counts: BTreeMap<(usize, &str), ClassCount> = BTreeMap::new();
    for (index, part) in model.parts.iter().enumerate() {
        let floor = floors.of(levels.at(millimetres(foot_of(model, index))));
        let count = counts.entry((floor, &part.class)).or_default();
        let has_body = !part.solid.is_empty() || has_a_body_elsewhere(model, part);
        count.count += 1;
        *match part.role {
            Role::Building | Role::Storey => &mut count.mark,
            _ if part.is_ignored || !has_body => &mut count.left_out,
            Role::Space | Role::Door | Role::Opening | Role::Terrain | Role::Immaterial => {
                &mut count.mark
            }
            Role::Matter(_) if part.solid.is_empty() => &mut count.mark,
            Role::Matter(_) if !site.frame.in_metres().overlaps(part.solid.bounds) => {
                &mut count.left_out
            }
            Role::Matter(_) if carries[index] => &mut count.carry,
            Role::Matter(_) => &mut count.block,
        } += 1;

        let needs_one = match part.role {
            Role::Space
            | Role::Door
            | Role::Matter(Matter::Wall | Matter::Stair | Matter::Ramp | Matter::Railing) => true,
            Role::Matter(_) => NEED_A_BODY
                .iter()
                .any(|class| part.class.starts_with(class)),
            _ => false,
        };
        let is_misread = part.is_misread && part.role != Role::Terrain;
        if is_misread || (needs_one && !has_body && !part.is_ignored) {
            site.note(part, DrawingIssue::NoGeometry, None, true);
        }
    }
    for ((floor, class), count) in counts {
        let class = class.to_owned();
        site.storeys[floor]
            .account
            .classes
            .push(ClassCount { class, ..count });
    }
}

/// A whole has its parts, and a door or a window has the opening that it fills.
fn has_a_body_elsewhere(model: &Model, part: &Part) -> bool {
    let is_matter = matches!(part.role, Role::Matter(_));
    let fills = part.role != Role::Opening
        && part
            .host
            .is_some_and(|host| !model.parts[host].solid.is_empty());
    fills || (is_matter && !part.parts.is_empty())
}

/// The height at which it stands, or else that of what it belongs with.
fn foot_of(model: &Model, index: usize) -> f64 {
    let part = &model.parts[index];
    let kin = [index]
        .into_iter()
        .chain(part.host)
        .chain(part.parts.iter().copied());
    let mut bodies = kin
        .map(|index| &model.parts[index].solid)
        .filter(|solid| !solid.is_empty());
    match bodies.next() {
        Some(solid) if part.role != Role::Storey => solid.heights.start,
        _ => part.base,
    }
}
