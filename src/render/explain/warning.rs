//! The audit's warnings, in words.

use super::describe;
use super::names::Names;
use crate::base::text::{capitalised, decimal, listed, people, printable, thousands};
use crate::map::{Concern, DrawingIssue, Map, Warning};
use crate::map::{POINT_LIKE, QUEUE_DENSITY};

pub(in crate::render) fn sentence(names: &Names<'_>, warning: &Warning) -> String {
    let map = names.map;
    let pixels = pixels(map, warning);
    // On a plan the rectangle says where, and a cell's position would only confuse.
    let place = match (warning.rect, map.cell_at(warning.at)) {
        (Some(_), Some(cell)) if map.kind(cell).place().is_some() => {
            format!("{} at {pixels}", map.name(cell))
        }
        (Some(_), _) => format!("the opening at {pixels}"),
        (None, _) => describe(map, warning.at),
    };
    let subject = capitalised(&place);
    match warning.concern {
        Concern::Drawing { issue, ref name, .. } => about_drawing(issue, &printable(name), warning.rect.map(|_| pixels)),
        Concern::LongPlace { metres } => format!("{subject}: {} m long or deep, over {POINT_LIKE} m. A place is crossed for free, so the time may be too short.", decimal(metres)),
        Concern::StairsLeadNowhere => format!("{subject}: no flight to the same cells of the floor above or below, so they lead nowhere."),
        Concern::UnlimitedExit { people: count } => format!("{subject}: no limit, and {} leave by it. Give it a width or a rate.", people(count)),
        Concern::UnlimitedFlight { people: count } => format!("{subject}: the flight down has no limit, and {} take it. Give it a width, or `down = false` if these landings line up by accident.", people(count)),
        Concern::WayOutdoors { people: count } => format!("{subject}: no exit, but the way outdoors for {}, who then walk round to one. Mark it as an exit, or as wall.", people(count)),
        Concern::WidthDiffers { given, drawn } => format!("{subject}: its width is given as {} m, which counts, but it is drawn {} m wide.", decimal(given), decimal(drawn)),
        Concern::QueueDoesNotFit { people: count, square_metres } => format!("{subject}: a queue of {} has only {} m² to stand on, which is over {QUEUE_DENSITY} a square metre.", people(count), decimal(square_metres)),
        Concern::AreaWithoutFloor => format!("The area at {pixels}: it has no floor wide enough to stand on, and is left out."),
        Concern::NotMeasured { has_keys: true } => "A plan with keys, buttons or doors is not measured, so only what is marked limits the flow.".to_owned(),
        Concern::NotMeasured { has_keys: false } => "With `measure = false`, only what is marked limits the flow.".to_owned(),
        Concern::UntimedFlight { .. } | Concern::SealedFloor { .. } | Concern::LostGap { .. } => warning.message.clone(),
    }
}

/// The indices of some warnings, with those that bear on the time first. On a drawing, all of a kind are one group.
pub(in crate::render) fn groups(map: &Map, warnings: &[Warning]) -> Vec<Vec<usize>> {
    let kind_of = |warning: &Warning| {
        let issue = if let Concern::Drawing { issue, .. } = warning.concern {
            Some(issue)
        } else {
            None
        };
        (
            std::mem::discriminant(&warning.concern),
            issue,
            warning.bears_on_time,
        )
    };
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (index, warning) in warnings.iter().enumerate() {
        let known = if map.is_from_drawing() {
            groups
                .iter_mut()
                .find(|group| kind_of(&warnings[group[0]]) == kind_of(warning))
        } else {
            None
        };
        match known {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    groups.sort_by_key(|group| !warnings[group[0]].bears_on_time);
    groups
}

/// What a warning is about.
pub(in crate::render) fn subject(map: &Map, warning: &Warning) -> String {
    match &warning.concern {
        Concern::Drawing { name, .. } => format!("\"{}\"", printable(name)),
        _ => describe(map, warning.at),
    }
}

/// One sentence for each of the [`groups`], and whether it bears on the time.
pub(in crate::render) fn grouped(map: &Map, warnings: &[Warning]) -> Vec<(bool, String)> {
    /// About a line.
    const MOST_NAMED: usize = 3;
    let of_group = |group: Vec<usize>| {
        let first = &warnings[group[0]];
        let mut words = first.message.clone();
        if group.len() > 1 {
            let others = group[1..]
                .iter()
                .map(|&index| subject(map, &warnings[index]));
            words += &format!(
                " There are {} of this kind, with {}.",
                thousands(group.len() as u64),
                listed(others, MOST_NAMED)
            );
        }
        (first.bears_on_time, words)
    };
    groups(map, warnings).into_iter().map(of_group).collect()
}

fn about_drawing(issue: DrawingIssue, name: &str, spot: Option<String>) -> String {
    let problem = match issue {
        DrawingIssue::NoGeometry => "it has no geometry that could be read, and is left out.",
        DrawingIssue::StairJoinsNothing => {
            "one cannot walk this stair or ramp from one floor to another, so nobody uses it."
        }
        DrawingIssue::RoomWithoutDoor => "no door leads from this room to a way out.",
        DrawingIssue::RoomLeftEmpty => {
            "it is outdoors, or nobody can enter it, so it got nobody. An entry in `rooms` can fill it."
        }
        DrawingIssue::RoomWithoutFloor => {
            "this room lies over a gap in the slab, so it got nobody."
        }
        DrawingIssue::RoomWithoutFigure => "this room has no count or density, and got nobody.",
        DrawingIssue::StoreyWithoutRooms => {
            "this floor indoors lies in no space, and counts as a room of its own."
        }
        DrawingIssue::DoorIsIndoors => {
            "the model calls this door external, but it has rooms on both sides, so it is no exit. An entry in `doors` settles it."
        }
        DrawingIssue::DoorLeadsOutside => {
            "the model calls this door internal, but it leads outside, so it is an exit. An entry in `doors` settles it."
        }
        DrawingIssue::DoorOffTheGround => {
            "this door leads outside but not at ground level, so it is no exit. An entry in `doors` settles it."
        }
        DrawingIssue::DoorWidthDiffers => {
            "the stated width of this door is more than a fifth off its geometry, and the lesser counts."
        }
        DrawingIssue::EntitiesNotRead => {
            "this layer has objects that cannot be read, such as 3D bodies, pictures or a program's own walls. Explode them into lines, and export it again."
        }
        DrawingIssue::DoorIsNoExit => {
            "this door leads outside but is no exit; `show` says why. An entry in `doors` settles it."
        }
        DrawingIssue::FloorAssumed => "this space has no slab under it, so it is its own floor.",
        DrawingIssue::OpenToTheAir => {
            "floor under a roof is open to the air here, and got nobody. A wall may be missing."
        }
        DrawingIssue::FloorsNotJoined => {
            "this floor leads on to one that it also lies over, and the two are not joined."
        }
        DrawingIssue::LayerHidden => "this layer is frozen or off, so it is left out.",
        DrawingIssue::ExitInNoOpening => "this shape lies in no opening, so it is no exit.",
        DrawingIssue::OpenOutline => "this outline is not closed, and is left out.",
        DrawingIssue::LayerNotUsed => "no entry of `layers` matches this layer, so it is left out.",
        DrawingIssue::UnitsAssumed => {
            return format!(
                "The drawing states no unit, and `units = \"{name}\"` is assumed. Say that, or another unit, in a scenario."
            );
        }
    };
    match spot {
        Some(spot) => format!("\"{name}\" at {spot}: {problem}"),
        None => format!("\"{name}\": {problem}"),
    }
}

/// `pixels [210, 100, 5, 20] of floor 1` or, on a drawing, `[10.5, 5, 0.25, 1] m of Level 2`.
fn pixels(map: &Map, warning: &Warning) -> String {
    let in_metres = map
        .sheet(warning.at.floor)
        .and_then(|sheet| sheet.placement.rect_in_metres(warning.rect?));
    let spot = match in_metres {
        Some(rect) => format!("[{}] m", rect.map(decimal).join(", ")),
        None => format!("pixels {:?}", warning.rect.unwrap_or_default()),
    };
    if map.floors() > 1 {
        format!("{spot} of {}", map.floor_title(warning.at.floor))
    } else {
        spot
    }
}

/// Adds the spot in metres, and the sentence.
pub(in crate::render) fn write(names: &Names<'_>, warning: &mut Warning) {
    if let (Some(rect), Some(sheet)) = (warning.rect, names.map.sheet(warning.at.floor)) {
        warning.rect_in_metres = sheet.placement.rect_in_metres(rect);
    }
    warning.message = sentence(names, warning);
}
