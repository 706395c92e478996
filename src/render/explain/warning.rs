//! The audit's warnings, in words.

use super::describe;
use super::names::Names;
use crate::evacuate::audit::{POINT_LIKE, QUEUE_DENSITY};
use crate::map::Map;
use crate::text::{capitalised, decimal, people};
use crate::{Concern, Warning};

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
        Concern::LongPlace { metres } => format!("{subject}: {} m long or deep, over {POINT_LIKE} m. A place is crossed for free, so the time may be too short.", decimal(metres)),
        Concern::StairsLeadNowhere => format!("{subject}: no flight to the same cells of the floor above or below, so they lead nowhere."),
        Concern::UnlimitedExit { people: count } => format!("{subject}: no limit, and {} leave by it. Give it a width or a rate.", people(count)),
        Concern::UnlimitedFlight { people: count } => format!("{subject}: the flight down has no limit, and {} take it. Give it a width, or `down = false` if these landings line up by accident.", people(count)),
        Concern::UntimedFlight { people: count } => format!("{subject}: the flight down has no `transit`, so it takes 1 s for {}. Give it one, or `down = false` if these landings line up by accident.", people(count)),
        Concern::WayOutdoors { people: count } => format!("{subject}: no exit, but the way outdoors for {}, who then walk round to one. Mark it as an exit, or as wall.", people(count)),
        Concern::WidthDiffers { given, drawn } => format!("{subject}: its width is given as {} m, which counts, but it is drawn {} m wide.", decimal(given), decimal(drawn)),
        Concern::QueueDoesNotFit { people: count, square_metres } => format!("{subject}: a queue of {} has only {} m² to stand on, which is over {QUEUE_DENSITY} a square metre.", people(count), decimal(square_metres)),
        Concern::SealedFloor { square_metres } => format!("The floor at {pixels}: {} m² of a crowd's area is sealed off, and got nobody. If it is a room, erase what closes its door.", decimal(square_metres)),
        Concern::LostGap { metres } => format!("The gap of {} m at {pixels}: the cells are too coarse to lead through it. Set a smaller `cell`.", decimal(metres)),
        Concern::AreaWithoutFloor => format!("The area at {pixels}: it has no floor wide enough to stand on, and is left out."),
        Concern::NotMeasured { has_keys: true } => "A plan with keys, buttons or doors is not measured, so only what is marked limits the flow.".to_owned(),
        Concern::NotMeasured { has_keys: false } => "With `measure = false`, only what is marked limits the flow.".to_owned(),
    }
}

/// `pixels [210, 100, 5, 20] of floor 1`.
fn pixels(map: &Map, warning: &Warning) -> String {
    let rect = warning.rect.unwrap_or_default();
    if map.floors() > 1 {
        format!("pixels {rect:?} of {}", map.floor_title(warning.at.floor))
    } else {
        format!("pixels {rect:?}")
    }
}
