//! Draws what stands on a map: walls, keys, doors, places and people.

#![deny(clippy::wildcard_enum_match_arm)]

use maud::{Markup, html};

use super::layout::{Layout, Medium};
use super::shapes::{Shape, badge, label, portal};
use super::{floor_plan, mechanics};
use crate::base::Limited;
use crate::base::text::printable;
use crate::map::{Cell, Door, ExitId, Kind, Parts, PlaceId, TileData};
use crate::render::legend::meaning;
use crate::render::symbols::{Colour, arrow, first_key};

pub(in crate::render) const FLOOR: &str = "#fdfcf9";
const COSTLY_FLOOR: &str = "#d9c9a3";
const STAIRS: &str = "#cfe3d3";
const GATE: &str = "#a7d3ee";
const ARROW: &str = "#616e7c";

/// Up to the size of a team, each start gets a marker. A crowd gets dots.
pub(super) const MOST_MARKERS: usize = 64;
/// With markers of so many cells, a cell of the picture is about three pixels.
const SHARP_UP_TO: f64 = 3.5;
/// A bold letter is at most about this share of its height wide.
const LETTER_WIDTH: f64 = 0.66;
/// A door's badge has room for the letters of this many keys.
const MOST_LETTERS: usize = 3;

pub(super) fn terrain(layout: &Layout<'_>) -> Limited<Markup> {
    let map = layout.map;
    layout.context.charge_elements(map.floors() as usize, "")?;
    let walls = layout.outline(map.grid_cells().filter(|&cell| map.kind(cell).is_solid()))?;
    // A plan shows through the cells that were read as wall.
    let opacity = if map.plans.is_some() { 0.45 } else { 1.0 };
    // Sharp edges drop the walls that fall between two pixels. A page softens them itself, as it is zoomed out.
    let is_far = layout.medium == Medium::Picture && layout.mark > SHARP_UP_TO;
    let edges = if is_far { "auto" } else { "crispEdges" };
    let costly = layout.outline(map.cells_where(|tile| tile.ground().cost() > 1))?;
    Ok(html! {
        @for floor in 0..map.floors() {
            (floor_frame(layout, floor))
        }
        (floor_plan::images(layout)?)
        path.walls d=(walls) fill=(Colour::GREY.fill) opacity=(opacity) shape-rendering=(edges) {}
        path d=(costly) fill=(COSTLY_FLOOR) {}
        (mechanics::ground(layout)?)
        @if layout.has_scale_bar() {
            (floor_plan::scale_bar(layout))
        }
    })
}

fn floor_frame(layout: &Layout<'_>, floor: u32) -> Markup {
    let map = layout.map;
    let [x, y] = layout.origin(floor);
    let title_at = [x + f64::from(map.width()) / 2.0, y - 0.35 * layout.gap()];
    let frame = html! {
        rect x=(x) y=(y) width=(map.width()) height=(map.height()) fill=(FLOOR) stroke=(Colour::GREY.fill) {}
    };
    html! {
        (layout.lines(0.05 * layout.mark, frame))
        // A page writes the titles itself, at one size.
        @if layout.has_titles() && layout.medium == Medium::Picture {
            @let font = 0.6 * layout.gap();
            @let letters = (f64::from(map.width()) + layout.gap()) / (LETTER_WIDTH * font);
            g.title {
                (label(title_at, font, Colour::DARK.fill, &elided(&printable(&map.floor_heading(floor)), letters as usize)))
            }
        }
    }
}

/// A text with its middle left out, since the names of floors often differ only at one end.
fn elided(text: &str, most: usize) -> String {
    let letters: Vec<char> = text.chars().collect();
    if letters.len() <= most.max(3) {
        return text.to_owned();
    }
    let kept = most.max(3) - 1;
    let (head, tail) = (
        &letters[..kept / 2],
        &letters[letters.len() - kept.div_ceil(2)..],
    );
    head.iter().chain(&['…']).chain(tail).collect()
}

/// What a cell looks like, for a legend.
pub(in crate::render) fn sample(layout: &Layout<'_>, cell: Cell) -> Limited<Markup> {
    layout.context.charge_elements(1, "")?;
    let (map, centre) = (layout.map, layout.centre(cell));
    let kind = map.kind(cell);
    Ok(html! {
        svg viewBox=(format!("{} {} 1 1", centre[0] - 0.5, centre[1] - 0.5)) aria-hidden="true" {
            (mechanics::sample(layout, cell))
            @if map.start == Some(cell) || kind.people().is_some() {
                (badge(centre, 0.86, Colour::WHITE, Shape::Disc, "@"))
            } @else if map.tile(cell).exit.is_some() {
                (badge(centre, 1.0, Colour::DARK, Shape::Square, "OUT"))
            } @else if map.ground(cell).cost() > 1 {
                (filled(layout, &[cell], COSTLY_FLOOR)?)
            } @else {
                (fixture(layout, &[cell], 0.86)?)
            }
        }
    })
}

/// How a kind of cell is drawn.
#[derive(PartialEq)]
enum Drawn {
    /// With the terrain, the blocks, the starts or the exits.
    Elsewhere,
    /// A sign on each cell.
    EachCell,
    /// One shape for the cells that touch.
    AsOne,
}

fn drawn(tile: &TileData) -> Drawn {
    match tile.kind {
        Kind::Wall
        | Kind::Floor { .. }
        | Kind::Person(_)
        | Kind::Exit(_)
        | Kind::Ice(_)
        | Kind::Conveyor(..)
        | Kind::Pit(_)
        | Kind::Hazard(_)
        | Kind::Plate(_)
        | Kind::Block(_)
        | Kind::Crumble => Drawn::Elsewhere,
        Kind::Key(_) | Kind::Button(_) | Kind::Switch(_) | Kind::Oneway(_) | Kind::Portal(_) => {
            Drawn::EachCell
        }
        Kind::Door(_) | Kind::Stairs(_) | Kind::Gate(_) => Drawn::AsOne,
    }
}

/// Keys, doors and places. In an evacuation, exits have the colours of their people.
pub(super) fn fixtures(layout: &Layout<'_>, colours_exits: bool) -> Limited<Markup> {
    let map = layout.map;
    let areas = Parts::<PlaceId>::of(
        map,
        |tile| drawn(tile) == Drawn::AsOne,
        layout.context.budget,
    )?;
    let exits = layout.context.exits()?;
    // A sign stays just inside its cell, and is a little larger where it is not bound by one.
    let size = 0.86 * layout.mark * if layout.mark > 1.0 { 1.3 } else { 1.0 };
    Ok(html! {
        @for cells in areas.ids().map(|area| areas.cells(area)) {
            (titled(layout, cells[0], fixture(layout, cells, size)?)?)
        }
        @for cell in map.cells_where(|tile| drawn(tile) == Drawn::EachCell) {
            (titled(layout, cell, fixture(layout, &[cell], size)?)?)
        }
        @for id in exits.ids() {
            (titled(layout, exits.first(id), exit(layout, id, size, colours_exits)?)?)
        }
    })
}

/// A shape, with its rule and position as a tooltip.
pub(super) fn titled(layout: &Layout<'_>, cell: Cell, shape: Markup) -> Limited<Markup> {
    let map = layout.map;
    let title = format!("{} at {}", meaning(map, map.tile(cell)), map.pos(cell));
    layout.context.charge_elements(1, &title)?;
    // A page knows by this which key to take away.
    let [x, y] = layout.centre(cell);
    let key =
        (layout.medium == Medium::Page && map.kind(cell).is_key()).then(|| format!("{x} {y}"));
    Ok(html! {
        g data-key=[key] {
            title { (title) }
            (shape)
        }
    })
}

fn fixture(layout: &Layout<'_>, cells: &[Cell], size: f64) -> Limited<Markup> {
    let kind = layout.map.kind(cells[0]);
    let middle = layout.middle(cells);
    let badge = |size: f64, colour: Colour, shape: Shape, text: &str| {
        layout.sign(middle, badge(middle, size, colour, shape, text))
    };
    Ok(match kind {
        Kind::Key(_) | Kind::Button(_) => match first_key(kind) {
            Some(key) => {
                let letter = layout.context.symbols.letter(key).to_string();
                badge(size, Colour::of_key(key), Shape::Disc, &letter)
            }
            None => badge(size, Colour::WHITE, Shape::Disc, "?"),
        },
        // The selector asks for the arrow as text, not as an emoji.
        Kind::Oneway(dir) => label(middle, 0.7, ARROW, &format!("{}\u{fe0e}", arrow(*dir))),
        Kind::Portal(target) => portal(layout, middle, layout.centre(*target), size),
        Kind::Door(door) => {
            let colour = first_key(kind).map_or(Colour::GREY, Colour::of_key);
            html! {
                @if cells.len() > 1 {
                    (filled(layout, cells, colour.fill)?)
                }
                (badge(size * 1.1, colour, Shape::Square, &door_letters(layout, door)))
            }
        }
        Kind::Stairs(_) => html! {
            (filled(layout, cells, STAIRS)?)
            (layout.sign(middle, label(middle, size * 1.1, Colour::DARK.fill, "≡")))
        },
        Kind::Gate(_) => filled(layout, cells, GATE)?,
        Kind::Switch(switch) => {
            let letter = layout.context.symbols.letter(switch.name);
            badge(
                size,
                Colour::of_key(switch.name),
                Shape::Disc,
                &format!("{letter}!"),
            )
        }
        Kind::Wall
        | Kind::Floor { .. }
        | Kind::Person(_)
        | Kind::Exit(_)
        | Kind::Ice(_)
        | Kind::Conveyor(..)
        | Kind::Pit(_)
        | Kind::Hazard(_)
        | Kind::Plate(_)
        | Kind::Block(_)
        | Kind::Crumble => html! {},
    })
}

fn filled(layout: &Layout<'_>, cells: &[Cell], fill: &str) -> Limited<Markup> {
    let outline = layout.outline(cells.iter().copied())?;
    Ok(html! { path d=(outline) fill=(fill) {} })
}

/// `A`, `AB`, `3G`, and `¬R` for a door that `r` shuts.
fn door_letters(layout: &Layout<'_>, door: &Door) -> String {
    let mut letters = String::new();
    for (key, count) in door.condition.wants().take(MOST_LETTERS) {
        if count > 1 {
            letters += &count.to_string();
        }
        letters.extend(layout.context.symbols.letter(key).to_uppercase());
    }
    if let Some(&key) = door.condition.unless().first() {
        letters.push('¬');
        letters.extend(layout.context.symbols.letter(key).to_uppercase());
    }
    letters
}

fn exit(layout: &Layout<'_>, id: ExitId, size: f64, is_coloured: bool) -> Limited<Markup> {
    let cells = layout.context.exits()?.cells(id);
    let colour = if is_coloured {
        Colour::of_exit(id)
    } else {
        Colour::DARK
    };
    let text = if is_coloured {
        format!("E{}", id.index() + 1)
    } else {
        "OUT".to_owned()
    };
    // It has to stand out from a crowd of its own colour.
    let size = size
        * if is_coloured && layout.is_wide() {
            2.0
        } else {
            1.12
        };
    Ok(html! {
        @if cells.len() > 1 {
            (filled(layout, cells, colour.fill)?)
        }
        @let middle = layout.middle(cells);
        (layout.sign(middle, badge(middle, size, colour, Shape::Square, &text)))
    })
}

/// The starts: a marker each if they are few, else dots.
pub(super) fn starts(layout: &Layout<'_>) -> Limited<Markup> {
    if layout.map.starts().nth(MOST_MARKERS).is_some() {
        return dots(layout, layout.map.starts(), Colour::DARK.fill);
    }
    let size = 0.9 * layout.mark * if layout.mark > 1.0 { 1.4 } else { 1.0 };
    Ok(html! {
        @for start in layout.map.starts() {
            @let centre = layout.centre(start);
            (layout.sign(centre, badge(centre, size, Colour::WHITE, Shape::Disc, "@")))
        }
    })
}

/// A dot on each cell: a line of no length, with round ends.
pub(super) fn dots(
    layout: &Layout<'_>,
    cells: impl IntoIterator<Item = Cell>,
    colour: &str,
) -> Limited<Markup> {
    let mut data = String::new();
    for cell in cells {
        layout.context.charge_numbers(2)?;
        let [x, y] = layout.centre(cell);
        data += &format!("M{x} {y}h0");
    }
    // Where a cell is a few pixels, dots merge into an even colour.
    let width = if layout.mark > 2.0 { 1.3 } else { 0.72 };
    Ok(html! { path d=(data) stroke=(colour) stroke-width=(width) stroke-linecap="round" {} })
}
