//! Draws each level as a picture: its floor, and what stands on it.

use super::Floors;
use super::building::Building;
use super::exits::FlightUse;
use super::model::{Matter, Part, Role};
use crate::base::{Budget, Limited, List, Result};
use crate::read::cad::canvas::{Canvas, Ink};
use crate::read::cad::height_field::blocks::LIP;
use crate::read::cad::height_field::{HEADROOM, Millimetres, STEP};
use crate::read::cad::outdoors::{Outdoors, Square};
use crate::read::cad::runs::Run;
use crate::read::source::Sources;

/// Words for a row of seats, in English, German, French, Dutch and Spanish.
const SEATS: [&str; 9] = [
    "seat",
    "seats",
    "seating",
    "pew",
    "bestuhlung",
    "sitzreihe",
    "gradins",
    "stoelenrij",
    "butacas",
];
/// A chair of so many metres is a row of them.
const LEAST_ROW: f64 = 1.5;

/// What is drawn over the walls of one floor, in this order.
#[derive(Default)]
struct Layers {
    stairs: Vec<Run<Ink>>,
    fittings: Vec<Run<Ink>>,
    floor: Vec<Run<Millimetres>>,
}

/// One for each floor.
pub(super) fn canvases(
    building: &Building<'_>,
    uses: &[FlightUse],
    floors: &Floors,
    sources: &Sources<'_>,
) -> Result<Vec<Canvas>> {
    let _memory = sources
        .budget
        .hold(size_of_val(&building.field.spans[..]))?;
    let mut canvases = Vec::new();
    for (&level, layers) in floors.levels.iter().zip(layers(building, uses, floors)) {
        let mut canvas = Canvas::new(building.frame, Ink::NoFloor, sources)?;
        draw_walls(
            building,
            building.levels.all[level].height,
            &mut canvas,
            sources,
        )?;
        for run in layers.stairs.iter().chain(&layers.fittings) {
            canvas.paint(run, run.value);
        }
        for run in &layers.floor {
            canvas.paint(run, Ink::Floor);
        }
        draw_drops(&layers.floor, &mut canvas, sources)?;
        canvases.push(canvas);
    }
    Ok(canvases)
}

fn layers(building: &Building<'_>, uses: &[FlightUse], floors: &Floors) -> Vec<Layers> {
    let Building {
        model,
        field,
        terraces,
        levels,
        ..
    } = building;
    let mut layers: Vec<Layers> = floors.levels.iter().map(|_| Layers::default()).collect();
    for (flight, &usage) in terraces.flights.iter().zip(uses) {
        for (index, end) in flight.ends.iter().enumerate() {
            let Some(floor) = building
                .level_of_patch(end.patch)
                .and_then(|level| floors.only(level))
            else {
                continue;
            };
            layers[floor].stairs.extend(
                flight
                    .spans
                    .iter()
                    .map(|&span| field.spans[span].with(Ink::Stairs)),
            );
            if usage == FlightUse::Joins || usage == FlightUse::LeadsOut(index) {
                let pixel = |&pixel: &[usize; 2]| Run::of_pixel(pixel, end.z);
                layers[floor].floor.extend(end.apron.iter().map(pixel));
            }
        }
    }
    for (index, span) in field.spans.iter().enumerate() {
        if let Some(floor) = building
            .level_of(index)
            .and_then(|level| floors.only(level))
        {
            layers[floor].floor.push(span.with(span.value.floor));
        }
    }
    let inks: Vec<Option<Ink>> = model.parts.iter().map(ink_of).collect();
    for run in building.fabric.rows.iter().flatten() {
        let Some(ink) = inks[run.value.part as usize] else {
            continue;
        };
        let first = levels
            .all
            .partition_point(|level| level.height + HEADROOM <= run.value.low);
        let reached = (first..levels.all.len())
            .take_while(|&level| levels.all[level].height + LIP < run.value.high);
        for floor in reached.filter_map(|level| floors.only(level)) {
            layers[floor].fittings.push(run.with(ink));
        }
    }
    layers
}

/// Pavements can be larger than the building, and would be measured for nothing.
pub(super) fn drop_outdoors(
    outdoors: &Outdoors,
    canvas: &mut Canvas,
    budget: &Budget,
) -> Limited<()> {
    let side = outdoors.pixels_a_square as u32;
    for run in canvas.runs(|ink| (ink == Ink::Floor).then_some(()), budget)? {
        for start in (run.start - run.start % side..run.end).step_by(side as usize) {
            let square = outdoors.squares[outdoors.index([start as usize, run.row as usize])];
            if square.contains(Square::OUTDOORS) && !square.contains(Square::WALL) {
                canvas.paint(
                    &Run {
                        start: start.max(run.start),
                        end: (start + side).min(run.end),
                        ..run
                    },
                    Ink::NoFloor,
                );
            }
        }
    }
    Ok(())
}

/// That of a thing which people pass closer than they do a wall.
fn ink_of(part: &Part) -> Option<Ink> {
    let size = part.solid.bounds.size();
    let is_row =
        part.properties.kind.as_deref() == Some("CHAIR") && size.x.max(size.y) >= LEAST_ROW;
    match part.role {
        Role::Matter(Matter::Railing) => Some(Ink::Handrail),
        Role::Matter(Matter::Furniture)
            if is_row || (part.has_word(&SEATS) && !part.has_word(&["table", "desk"])) =>
        {
            Some(Ink::Seats)
        }
        Role::Matter(Matter::Furniture) => Some(Ink::Furniture),
        _ => None,
    }
}

fn draw_walls(
    building: &Building<'_>,
    height: Millimetres,
    canvas: &mut Canvas,
    sources: &Sources<'_>,
) -> Limited<()> {
    let field = &building.field;
    for row in 0..field.height() {
        sources.budget.spend(building.frame.size[0] / 4)?;
        for stretch in field.stretches(row) {
            let spans = &field.spans[stretch];
            let below = spans.partition_point(|span| span.value.floor <= height + STEP);
            if spans[..below]
                .last()
                .is_none_or(|span| span.value.ceiling < height + HEADROOM)
            {
                canvas.paint(&spans[0], Ink::Wall);
            }
        }
    }
    Ok(())
}

/// Where floor lies beside floor that is more than a step higher, it loses a pixel to a wall.
fn draw_drops(
    floor: &[Run<Millimetres>],
    canvas: &mut Canvas,
    sources: &Sources<'_>,
) -> Limited<()> {
    const NO_FLOOR: Millimetres = Millimetres::MIN;
    let heights = || floor.iter().map(|run| run.value);
    if heights()
        .max()
        .zip(heights().min())
        .is_none_or(|(highest, lowest)| highest - lowest <= STEP)
    {
        return Ok(());
    }
    let width = canvas.frame.size[0];
    let mut heights = List::filled(width * canvas.frame.size[1], NO_FLOOR, sources.budget)?;
    for run in floor {
        heights[run.row as usize * width..][run.columns()].fill(run.value);
    }
    for run in floor {
        sources.budget.spend(run.pixels())?;
        for index in run.columns().map(|x| run.row as usize * width + x) {
            let beside = [
                index + 1,
                index + width,
                index.wrapping_sub(1),
                index.wrapping_sub(width),
            ];
            if beside.iter().any(|&other| {
                heights
                    .get(other)
                    .is_some_and(|&z| z > heights[index] + STEP)
            }) {
                canvas.set([index % width, index / width], Ink::Wall);
            }
        }
    }
    Ok(())
}
