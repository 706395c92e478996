//! Draws ice, conveyors, pits, hazards, plates, crumbling floor, the sides of cells, and blocks.

use maud::{Markup, html};

use super::layout::{Layout, short};
use super::marks::titled;
use super::shapes::label;
use crate::base::Limited;
use crate::map::{Cell, Direction, Features, Mechanic, TileData};
use crate::render::symbols::{Colour, hollow_arrow};

const ICE: &str = "#d5eefb";
const CONVEYOR: &str = "#e4e7eb";
const HAZARD: &str = "#f9d3cf";
const PIT: &str = "#4a3728";
const CRUMBLE: &str = "#eadbc8";
pub(in crate::render) const BLOCK: &str = "#a9744f";

pub(super) fn ground(layout: &Layout<'_>) -> Limited<Markup> {
    let map = layout.map;
    let has_hazard = map.tiles.iter().any(|tile| tile.kind.is_hazard());
    if !has_hazard && !map.uses(Features::MECHANICS | Features::SIDES) {
        return Ok(html! {});
    }
    Ok(html! {
        @for cell in map.cells_where(has_rule) {
            (titled(layout, cell, ground_of(layout, cell))?)
        }
        (sides(layout)?)
    })
}

fn has_rule(tile: &TileData) -> bool {
    tile.ground().mechanic() != Mechanic::None || !tile.drops.is_empty()
}

/// The ground of one cell, and the block on it.
pub(super) fn sample(layout: &Layout<'_>, cell: Cell) -> Markup {
    html! {
        @if has_rule(layout.map.tile(cell)) {
            (ground_of(layout, cell))
        }
        @if layout.map.kind(cell).is_block() {
            (block(layout, cell))
        }
    }
}

fn ground_of(layout: &Layout<'_>, cell: Cell) -> Markup {
    let centre = layout.centre(cell);
    let [x, y] = centre;
    let square =
        |fill: &str| html! { rect x=(x - 0.5) y=(y - 0.5) width="1" height="1" fill=(fill) {} };
    let sign = |glyph: char| label(centre, 0.6, Colour::SLATE.fill, &glyph.to_string());
    match layout.map.ground(cell).mechanic() {
        Mechanic::Slippery { dir: None, .. } => html! { (square(ICE)) (sign('~')) },
        Mechanic::Slippery { dir: Some(dir), .. } => {
            html! { (square(CONVEYOR)) (sign(hollow_arrow(dir))) }
        }
        Mechanic::Hazard { .. } => {
            html! { (square(HAZARD)) (label(centre, 0.8, Colour::RED.fill, "×")) }
        }
        Mechanic::Crumble => html! { (square(CRUMBLE)) (sign('∴')) },
        Mechanic::Pit { .. } => {
            html! { (square(PIT)) (label(centre, 0.42, Colour::WHITE.fill, "pit")) }
        }
        Mechanic::Plate(plate) => {
            let colour = plate
                .colour
                .map_or(Colour::of_key(plate.name), Colour::of_block)
                .fill;
            let letter = layout.context.symbols.letter(plate.name).to_string();
            html! {
                rect x=(short(x - 0.44)) y=(short(y - 0.44)) width="0.88" height="0.88" fill="none" stroke=(colour) stroke-width="0.08" {}
                (label(centre, 0.5, colour, &letter))
            }
        }
        // A switch is drawn with the keys.
        Mechanic::Switch(_) => html! {},
        // It drops names.
        Mechanic::None => sign('∅'),
    }
}

/// A side that is shut both ways is a solid line, and one that is shut one way is dashed.
fn sides(layout: &Layout<'_>) -> Limited<Markup> {
    let mut both_ways = String::new();
    let mut one_way = String::new();
    for cell in layout.map.cells_where(|tile| tile.sides.is_given) {
        let [x, y] = layout.centre(cell);
        let sides = layout.map.tile(cell).sides;
        for side in Direction::ALL {
            let lines = match (sides.lets_in(side), sides.lets_out(side)) {
                (true, true) => continue,
                (false, false) => &mut both_ways,
                (true, false) | (false, true) => &mut one_way,
            };
            layout.context.charge_numbers(3)?;
            *lines += &match side {
                Direction::North => format!("M{} {}h1", x - 0.5, y - 0.5),
                Direction::East => format!("M{} {}v1", x + 0.5, y - 0.5),
                Direction::South => format!("M{} {}h1", x - 0.5, y + 0.5),
                Direction::West => format!("M{} {}v1", x - 0.5, y - 0.5),
            };
        }
    }
    Ok(html! {
        g.sides stroke=(Colour::SLATE.fill) stroke-width="0.12" {
            path d=(both_ways) {}
            path d=(one_way) stroke-dasharray="0.2 0.2" {}
        }
    })
}

/// Where they start. A page moves them, and knows them by their order.
pub(super) fn blocks(layout: &Layout<'_>) -> Limited<Markup> {
    Ok(html! {
        @for cell in layout.map.cells_where(|tile| tile.kind.is_block()) {
            (titled(layout, cell, block(layout, cell))?)
        }
    })
}

fn block(layout: &Layout<'_>, cell: Cell) -> Markup {
    let [x, y] = layout.centre(cell);
    let colour = layout.map.kind(cell).colour();
    let fill = colour.map_or(BLOCK, |colour| Colour::of_block(colour).fill);
    html! {
        rect.block x=(short(x - 0.34)) y=(short(y - 0.34)) width="0.68" height="0.68" rx="0.06" fill=(fill) {}
    }
}
