//! What each glyph of a map means, in words and as JSON.

#![deny(clippy::wildcard_enum_match_arm)]

use std::collections::BTreeMap;

use index_vec::{IndexVec, index_vec};
use serde::{Serialize, Serializer};

use super::symbols::Symbols;
use crate::base::text::{counted, decimal, printable};
use crate::map::{
    Account, Cell, Direction, Element, Exit, ExitLimit, KeyId, Kind, Map, Opening, Origin, Pos,
    Rate, Sets, TileData, TileId, Timetable,
};

#[derive(Serialize)]
pub(super) struct LegendEntry {
    pub glyph: char,
    pub meaning: String,
    pub cells: u64,
    /// One of them.
    #[serde(skip)]
    pub first: Cell,
}

/// Bare wall and floor are left out.
pub(super) fn legend(map: &Map, symbols: &Symbols) -> Vec<LegendEntry> {
    let mut counts: IndexVec<TileId, Option<(Cell, u64)>> = index_vec![None; map.tiles.len()];
    for cell in map.special_cells() {
        counts[map.cells[cell]].get_or_insert((cell, 0)).1 += 1;
    }
    // By kind, glyph and meaning, which is also the order.
    let mut entries = BTreeMap::<(&str, char, String), (Cell, u64)>::new();
    for (tile, count) in map.tiles.iter().zip(counts) {
        if let Some((first, count)) = count {
            let key = (tile.kind.noun(), symbols.glyph(tile), meaning(map, tile));
            entries.entry(key).or_insert((first, 0)).1 += count;
        }
    }
    if let Some(start) = map.start {
        entries.insert(("person", '@', "the start".to_owned()), (start, 1));
    }
    entries
        .into_iter()
        .map(|((_, glyph, meaning), (first, cells))| LegendEntry {
            glyph,
            meaning,
            cells,
            first,
        })
        .collect()
}

/// A tile's rule, in words.
pub(super) fn meaning(map: &Map, tile: &TileData) -> String {
    let mut words = tile.kind.noun().to_owned();
    if let Some(label) = &tile.label {
        words += &format!(" \"{label}\"");
    }
    let mut details = details(map, &tile.kind);
    add_fields(map, tile, &mut details);
    if !details.is_empty() {
        words += &format!(": {}", details.join(", "));
    }
    printable(&words)
}

fn details(map: &Map, kind: &Kind) -> Vec<String> {
    let mut details = Vec::from_iter(
        kind.colour()
            .map(|colour| format!("colour {}", map.colours[colour])),
    );
    match kind {
        Kind::Wall | Kind::Floor { cost: 1 } | Kind::Block(_) | Kind::Crumble => {}
        Kind::Ice(unless) | Kind::Pit(unless) | Kind::Hazard(unless) => {
            add_names(map, "plain floor with", unless, &mut details)
        }
        Kind::Conveyor(dir, unless) => {
            details.push(dir.name().to_owned());
            add_names(map, "plain floor with", unless, &mut details);
        }
        Kind::Switch(switch) => {
            let verb = match switch.sets {
                Sets::Flip => "flips",
                Sets::On => "turns on",
                Sets::Off => "turns off",
            };
            details.push(format!("{verb} {}", map.key_name(switch.name)));
        }
        Kind::Plate(plate) => {
            details.push(map.key_name(plate.name).to_owned());
            if !plate.feels_walker {
                details.push("for blocks only".to_owned());
            }
        }
        Kind::Floor { cost } => details.push(format!("{cost} times as slow")),
        Kind::Person(people) => {
            if people.count > 1 {
                details.push(counted(people.count.into(), "person", "people"));
            }
            if !people.holds.is_empty() {
                details.push(format!("holds {}", map.describe_keys(&people.holds)));
            }
            if people.delay.is_spread() {
                details.push(format!(
                    "delay {} to {} s",
                    people.delay.first, people.delay.last
                ));
            } else {
                add_seconds("delay", people.delay.first, &mut details);
            }
        }
        Kind::Key(key) => details.push(map.key_name(*key).to_owned()),
        Kind::Button(button) => {
            if let Some(&key) = button.gives.first() {
                details.push(map.key_name(key).to_owned());
            }
            if button.in_wall {
                details.push("works from beside it".to_owned());
            }
        }
        Kind::Door(door) => {
            let verb = if door.spends { "spends" } else { "needs" };
            details.push(format!(
                "{verb} {}",
                map.describe_condition(&door.condition)
            ));
        }
        Kind::Oneway(dir) => details.push(dir.name().to_owned()),
        Kind::Portal(target) => details.push(format!("to {}", map.pos(*target))),
        Kind::Stairs(stairs) if !stairs.leads_down => details.push("no flight down".to_owned()),
        Kind::Stairs(stairs) => {
            add_seconds("transit", stairs.transit, &mut details);
            if stairs.transit_up != stairs.transit {
                details.push(format!("{} s up", stairs.transit_up));
            }
            add_rate(stairs.rate, &mut details);
            add_timetable(stairs.timetable, &mut details);
        }
        Kind::Gate(gate) => {
            add_rate(gate.rate, &mut details);
            add_timetable(gate.timetable, &mut details);
        }
        Kind::Exit(exit) => add_exit(exit, &mut details),
    }
    details
}

/// The fields that are the tile's, and not its kind's.
fn add_fields(map: &Map, tile: &TileData, list: &mut Vec<String>) {
    if let Some(lock) = &tile.exit_lock {
        list.push(format!("needs {}", map.describe_condition(&lock.condition)));
    }
    if tile.origin == Origin::Separate {
        list.push("each cell its own".to_owned());
    }
    if let Some(ground) = &tile.beneath {
        let details = details(map, ground);
        if details.is_empty() {
            list.push(format!("on {}", ground.noun()));
        } else {
            list.push(format!("on {} ({})", ground.noun(), details.join(", ")));
        }
    }
    add_names(map, "drops", &tile.drops, list);
    for side in Direction::ALL {
        let rule = match (tile.sides.lets_in(side), tile.sides.lets_out(side)) {
            (true, true) => continue,
            (false, false) => "wall to the",
            (false, true) => "no way in from the",
            (true, false) => "no way out to the",
        };
        list.push(format!("{rule} {}", side.name()));
    }
}

fn add_names(map: &Map, verb: &str, names: &[KeyId], details: &mut Vec<String>) {
    if !names.is_empty() {
        let names: Vec<&str> = names.iter().map(|&name| map.key_name(name)).collect();
        details.push(format!("{verb} {}", names.join(" or ")));
    }
}

fn add_exit(exit: &Exit, details: &mut Vec<String>) {
    add_seconds("wait", exit.wait, details);
    add_seconds("transit", exit.transit, details);
    match exit.limit {
        None => {}
        Some(ExitLimit::Rate(rate)) => add_rate(Some(rate), details),
        Some(ExitLimit::Capacity(people)) => details.push(format!("{people} at once")),
    }
    if exit.crossable {
        details.push("crossable".to_owned());
    }
    add_timetable(exit.timetable, details);
}

fn add_timetable(timetable: Timetable, details: &mut Vec<String>) {
    add_seconds("opens at", timetable.opens, details);
    add_seconds("closes at", timetable.closes.unwrap_or(0), details);
}

fn add_seconds(field: &str, seconds: u32, details: &mut Vec<String>) {
    if seconds > 0 {
        details.push(format!("{field} {seconds} s"));
    }
}

fn add_rate(rate: Option<Rate>, details: &mut Vec<String>) {
    if let Some(rate) = rate {
        details.push(format!("{} people a second", decimal(rate.per_second())));
    }
}

/// A map as JSON.
#[derive(Serialize)]
pub(super) struct Outline<'a> {
    width: u32,
    height: u32,
    floors: Floors<'a>,
    legend: Vec<LegendEntry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    openings: Option<Vec<Opening>>,
    #[serde(skip_serializing_if = "<[Element]>::is_empty")]
    elements: &'a [Element],
    #[serde(skip_serializing_if = "<[Account]>::is_empty")]
    ledger: &'a [Account],
    /// Each as the two cells that it parts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    thin_walls: Vec<[Pos; 2]>,
}

impl<'a> Outline<'a> {
    pub(super) fn of(map: &'a Map) -> Self {
        let symbols = Symbols::of(map);
        let glyphs = map.tiles.iter().map(|tile| symbols.glyph(tile)).collect();
        Self {
            width: map.width(),
            height: map.height(),
            floors: Floors { map, glyphs },
            legend: legend(map, &symbols),
            openings: map.is_measured().then(|| map.openings()),
            elements: map.elements(),
            ledger: map.ledger(),
            thin_walls: map
                .thin_walls()
                .map(|cells| cells.map(|cell| map.pos(cell)))
                .collect(),
        }
    }
}

/// The rows are made as they are written, so that a large map is not held twice.
struct Floors<'a> {
    map: &'a Map,
    glyphs: IndexVec<TileId, char>,
}

struct Rows<'a> {
    floors: &'a Floors<'a>,
    floor: usize,
}

impl Serialize for Floors<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq((0..self.map.floors() as usize).map(|floor| Rows {
            floors: self,
            floor,
        }))
    }
}

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Floors { map, glyphs } = self.floors;
        let glyph = |x: usize, y: usize| {
            let cell = map.cell(x, y, self.floor);
            if map.start == Some(cell) {
                '@'
            } else {
                glyphs[map.cells[cell]]
            }
        };
        let row = |y: usize| {
            (0..map.width() as usize)
                .map(|x| glyph(x, y))
                .collect::<String>()
        };
        out.collect_seq((0..map.height() as usize).map(row))
    }
}
