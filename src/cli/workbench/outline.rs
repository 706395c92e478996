//! What can be clicked on a plan: its rooms, doors, stairs, marked places and measured openings.
//!
//! Points are in cells from the top left of their floor.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::geometry::{Figure, Point};
use crate::map::{Cell, Placement, TileId};
use crate::{Element, Map, WhyExit};

#[derive(Default, Serialize)]
pub struct Outline<'a> {
    /// By floor, the name by which a scenario knows each storey of a model.
    storeys: BTreeMap<u32, &'a str>,
    /// Those of a DXF or DWG drawing, with the number of things on each.
    layers: BTreeMap<&'a str, u64>,
    parts: Vec<Part<'a>>,
    places: Vec<Place>,
    openings: Vec<Opening>,
}

/// An element of a model.
#[derive(Serialize)]
struct Part<'a> {
    #[serde(flatten)]
    element: &'a Element,
    /// The `name` of the entry of `rooms`, `doors` or `stairs` that takes it.
    entry: Option<&'a str>,
    /// It is a hatch or a blocked door, which no entry can make an exit.
    is_impassable: bool,
    /// For a room: a row, a first column and a length for each run of its cells.
    runs: Vec<[usize; 3]>,
}

/// A gate, an exit or a landing.
#[derive(Serialize)]
struct Place {
    /// As `close` takes it. One that is closed has none.
    name: Option<String>,
    floor: u32,
    corners: [[f64; 2]; 2],
    /// The index of its part.
    part: Option<usize>,
}

#[derive(Serialize)]
struct Opening {
    name: String,
    floor: u32,
    width: f64,
    ends: [[f64; 2]; 2],
}

fn in_cells(placement: Placement, pixel: Point) -> [f64; 2] {
    let Point { x, y } = placement.to_cells(pixel);
    [x, y]
}

impl<'a> Outline<'a> {
    pub fn of(map: &'a Map) -> Self {
        let mut outline = Self::default();
        let Some(plans) = &map.plans else {
            return outline;
        };
        let placement = |floor: u32| plans.sheets[&floor].placement;
        outline.storeys.extend(
            map.floor_names
                .iter()
                .map(|(&floor, name)| (floor, name.as_str())),
        );
        if plans.elements.is_empty() {
            for layer in plans.ledger.iter().flat_map(|account| &account.classes) {
                *outline.layers.entry(&layer.class).or_default() += layer.count;
            }
        }
        let doors = plans.ledger.iter().flat_map(|account| &account.doors);
        let impassable: BTreeSet<&str> = doors
            .filter(|door| matches!(door.why, WhyExit::Hatch | WhyExit::Blocked))
            .filter_map(|door| door.global_id.as_deref())
            .collect();
        for (index, element) in plans.elements.iter().enumerate() {
            let room = plans.rooms.get(&index);
            outline.parts.push(Part {
                element,
                is_impassable: impassable.contains(element.global_id.as_str()),
                entry: plans.entries.get(&index).map(String::as_str),
                runs: room.map_or(Vec::new(), |(floor, figure)| {
                    runs_of(figure, placement(*floor))
                }),
            });
        }
        let names = names_of_places(map);
        for (tile, mark) in &plans.marks {
            outline.places.push(Place {
                name: names.get(tile).cloned(),
                floor: mark.floor,
                corners: [mark.bounds.least, mark.bounds.most]
                    .map(|corner| in_cells(placement(mark.floor), corner)),
                part: mark.element,
            });
        }
        for opening in map.openings() {
            let (floor, span) = (opening.at.floor, opening.span());
            outline.openings.push(Opening {
                name: opening.name,
                floor,
                width: opening.width,
                ends: [span.from, span.to].map(|end| in_cells(placement(floor), end)),
            });
        }
        outline
    }
}

fn runs_of(figure: &Figure, placement: Placement) -> Vec<[usize; 3]> {
    let mut runs: Vec<[usize; 3]> = Vec::new();
    for [x, y] in placement
        .squares_under(figure.bounds)
        .filter(|&square| figure.holds(placement.centre(square)))
    {
        match runs.last_mut() {
            Some([row, first, length]) if *row == y && *first + *length == x => *length += 1,
            _ => runs.push([y, x, 1]),
        }
    }
    runs
}

/// A place goes by its label if that closes no other, since a position does not follow it when it is moved.
fn names_of_places(map: &Map) -> BTreeMap<TileId, String> {
    let mut firsts = BTreeMap::<TileId, Cell>::new();
    for cell in map.cells_where(|tile| tile.kind.place().is_some()) {
        firsts.entry(map.cells[cell]).or_insert(cell);
    }
    // The landings of one stair share a name, and are on different floors.
    let key = |cell: Cell| {
        (
            map.name(cell),
            map.kind(cell).stairs().map(|_| map.pos(cell).floor),
        )
    };
    let mut namesakes = BTreeMap::<_, usize>::new();
    for &cell in firsts.values() {
        *namesakes.entry(key(cell)).or_default() += 1;
    }
    let name = |cell: Cell| {
        if map.tile(cell).label.is_some() && namesakes[&key(cell)] == 1 {
            map.name(cell)
        } else {
            map.describe(cell)
        }
    };
    firsts
        .iter()
        .map(|(&tile, &cell)| (tile, name(cell)))
        .collect()
}
