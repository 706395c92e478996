//! Draws what stands on a map: walls, keys, doors, places and people.

use maud::{Markup, html};

use super::board::meaning;
use super::layout::{Layout, Point, short};
use super::symbols::{Colour, Symbols, arrow};
use crate::map::{Cell, Kind, Parts, TileData};

pub(super) const INK: &str = "#1f2933";
/// Light enough for a route to stand out beside it.
const WALL: &str = "#9aa5b1";
const FLOOR: &str = "#fdfcf9";

/// A letter or number on a disc, or on a square.
pub(super) fn badge(
    [x, y]: Point,
    size: f64,
    (fill, ink): (&str, &str),
    is_round: bool,
    text: &str,
) -> Markup {
    let font = size * [0.66, 0.52, 0.36][text.chars().count().clamp(1, 3) - 1];
    html! {
        rect x=(short(x - size / 2.0)) y=(short(y - size / 2.0)) width=(short(size)) height=(short(size))
            rx=(short(size * if is_round { 0.5 } else { 0.12 }))
            fill=(fill) stroke=(if fill == "#fff" { INK } else { "#fff" }) stroke-width=(short(size * 0.06)) {}
        (label([x, y], font, ink, text))
    }
}

fn label([x, y]: Point, font: f64, ink: &str, text: &str) -> Markup {
    // Browsers round small font sizes, so text is set large and scaled down.
    html! { text transform={ "translate(" (short(x)) " " (short(y)) ") scale(" ((font / 20.0 * 1e4).round() / 1e4) ")"
    } y="7" font-size="20" font-weight="700" text-anchor="middle" fill=(ink) { (text) } }
}

pub(super) fn terrain(layout: &Layout<'_>) -> Markup {
    let map = layout.map;
    let rows = (0..map.floors() as usize)
        .flat_map(|floor| (0..map.height() as usize).map(move |y| map.cell(0, y, floor)));
    let walls = rows
        .flat_map(|first| first..first + map.width())
        .filter(|&cell| map.tile(cell).is_solid());
    html! {
        @for floor in 0..map.floors() {
            @let [x, y] = layout.origin(floor);
            rect x=(x) y=(y) width=(map.width()) height=(map.height()) fill=(FLOOR) stroke="#9aa5b1"
                stroke-width=(short(0.05 * layout.mark)) {}
            @if map.floors() > 1 { (label([x + f64::from(map.width()) / 2.0, y - 0.35 * layout.gap()], 0.4 *
                layout.gap(), INK, &format!("Floor {floor}"))) }
        }
        path d=(layout.outline(walls)) fill=(WALL) shape-rendering="crispEdges" {}
        path d=(layout.outline(map.cells_where(|tile| tile.cost() > 1))) fill="#d9c9a3" {}
    }
}

/// Keys, doors and places. In an evacuation, exits have the colours of their people.
pub(super) fn fixtures(layout: &Layout<'_>, symbols: &Symbols, colours_exits: bool) -> Markup {
    let map = layout.map;
    let is_point = |tile: &TileData| {
        matches!(
            tile.kind,
            Kind::Key { .. } | Kind::Button { .. } | Kind::Oneway { .. } | Kind::Portal { .. }
        )
    };
    let areas = Parts::of(map, |tile| {
        matches!(
            tile.kind,
            Kind::Door { .. } | Kind::Gate { .. } | Kind::Stairs { .. }
        )
    });
    let titled = |cell: Cell, shape: Markup| {
        html! { g { title { (meaning(map, map.tile(cell))) " at " (map.pos(cell))
        } (shape) } }
    };
    let size = 0.86 * layout.mark.max(1.0) * if layout.mark > 1.0 { 1.3 } else { 1.0 };
    html! {
        @for area in &areas.all { (titled(area.first(), self::area(layout, symbols, &area.cells, size))) }
        @for cell in map.cells_where(is_point) { (titled(cell, point(layout, symbols, cell, size))) }
        @for (index, exit) in symbols.exits.all.iter().enumerate() {
            @let (fill, ink) =
                if colours_exits { (Colour(index).fill(), Colour(index).ink()) } else { (INK, "#fff") };
            @let text = if colours_exits { format!("E{}", index + 1) } else { "OUT".to_owned() };
            (titled(exit.first(), html! {
                @if exit.cells.len() > 1 { path d=(layout.outline(exit.cells.iter().copied())) fill=(fill) {} }
                (badge(layout.middle(&exit.cells), size * if colours_exits && map.width() > 30 { 2.0 } else { 1.12 },
                    (fill, ink), false, &text))
            }))
        }
    }
}

fn area(layout: &Layout<'_>, symbols: &Symbols, cells: &[Cell], size: f64) -> Markup {
    let (tile, outline, middle) = (
        layout.map.tile(cells[0]),
        layout.outline(cells.iter().copied()),
        layout.middle(cells),
    );
    match &tile.kind {
        Kind::Door { needs, .. } => {
            let colour = Symbols::colour(tile)
                .map_or(("#9aa5b1", "#000"), |colour| (colour.fill(), colour.ink()));
            let letters = needs.iter().take(3).map(|&(key, count)| {
                format!(
                    "{}{}",
                    if count > 1 {
                        count.to_string()
                    } else {
                        String::new()
                    },
                    symbols.letter(key).to_uppercase()
                )
            });
            html! { @if cells.len() > 1 { path d=(outline) fill=(colour.0) {} }
            (badge(middle, size * 1.1, colour, false, &letters.collect::<String>())) }
        }
        Kind::Stairs { .. } => {
            html! { path d=(outline) fill="#dcd3ee" {} (label(middle, size * 1.1, INK, "≡")) }
        }
        _ => html! { path d=(outline) fill="#a7d3ee" {} },
    }
}

fn point(layout: &Layout<'_>, symbols: &Symbols, cell: Cell, size: f64) -> Markup {
    let (tile, [x, y]) = (layout.map.tile(cell), layout.centre(cell));
    match (&tile.kind, Symbols::keys(tile).first()) {
        (Kind::Oneway { dir }, _) => {
            label([x, y], 0.7, "#616e7c", &format!("{}\u{fe0e}", arrow(*dir)))
        }
        (Kind::Portal { to }, _) => html! {
            @let [to_x, to_y] = layout.centre(*to);
            path d={ "M" (x) " " (y) "L" (to_x) " " (to_y) } stroke="#7b61a8" stroke-width=(short(0.05 * size))
                stroke-dasharray=(short(0.2 * size)) {}
            circle cx=(to_x) cy=(to_y) r=(short(0.14 * size)) fill="#7b61a8" {}
            circle cx=(x) cy=(y) r=(short(0.4 * size)) fill="#fff" stroke="#7b61a8" stroke-width=(short(0.16 * size)) {}
        },
        (_, Some(&key)) => badge(
            [x, y],
            size,
            (Colour(key as usize).fill(), Colour(key as usize).ink()),
            true,
            &symbols.letter(key).to_string(),
        ),
        _ => badge([x, y], size, ("#fff", INK), true, "?"),
    }
}

/// The starts: a marker each if they are few, else dots.
pub(super) fn starts(layout: &Layout<'_>) -> Markup {
    let starts = layout.map.starts();
    let size = 0.9 * layout.mark * if layout.mark > 1.0 { 1.4 } else { 1.0 };
    html! {
        @if starts.len() <= 64 {
            @for &start in &starts { (badge(layout.centre(start), size, ("#fff", INK), true, "@")) }
        } @else { (dots(layout, starts.iter().copied(), INK)) }
    }
}

pub(super) fn dots(layout: &Layout<'_>, cells: impl Iterator<Item = Cell>, colour: &str) -> Markup {
    let data: String = cells
        .map(|cell| layout.centre(cell))
        .map(|[x, y]| format!("M{x} {y}h0"))
        .collect();
    html! { path d=(data) stroke=(colour) stroke-width=(if layout.mark > 2.0 { 1.3 } else { 0.72 })
    stroke-linecap="round" {} }
}

/// A ring round a finding or a bottleneck, with a sign at its upper right.
pub(super) fn ring([x, y]: Point, radius: f64, colour: &str, sign: &str, title: &str) -> Markup {
    html! {
        g {
            title { (crate::text::printable(title)) }
            circle cx=(short(x)) cy=(short(y)) r=(short(radius)) fill="none" stroke="#fff"
                stroke-width=(short(0.3 * radius)) {}
            circle cx=(short(x)) cy=(short(y)) r=(short(radius)) fill="none" stroke=(colour)
                stroke-width=(short(0.17 * radius)) {}
            (badge([x + 0.8 * radius, y - 0.8 * radius], 0.85 * radius, (colour, "#fff"), true, sign))
        }
    }
}
