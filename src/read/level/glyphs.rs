//! A grid of a game's own characters or numbers, as text or CSV. Each is a tile, whose meaning rules give.

use std::path::Path;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::tiled::name_of;
use super::{Block, Layer, Level, Lines, Patch, Room, Rules, Source, Squares, Terrain, Traits};
use crate::base::{Error, Result};
use crate::map::Size;
use crate::read::source::Sources;

/// The first of these that every row has, and that no rule takes for a tile, stands between the cells.
const SEPARATORS: [char; 4] = [',', ';', '\t', ' '];

/// `None` if no rule names any of its cells, as when the rules are for a project's other levels.
pub(in crate::read) fn read(
    text: &str,
    path: &Path,
    rules: &Rules,
    sources: &Sources<'_>,
) -> Result<Option<Level>> {
    let layer = Rc::new(Layer {
        level: name_of(path),
        ..Layer::default()
    });
    let terrain_of = |token: &str| Terrain {
        value: (!token.is_empty()).then(|| token.parse().unwrap_or(-1)),
        name: token.to_owned(),
        source: Source::Typed,
        traits: Traits {
            layer: Rc::clone(&layer),
            ..Traits::default()
        },
        ..Terrain::default()
    };
    let is_named = |terrain: &Terrain| {
        rules
            .for_terrain(terrain)
            .is_some_and(|found| found.rule.selector.names_tiles())
    };

    let blank_lines = text
        .lines()
        .take_while(|line| line.trim().is_empty())
        .count();
    let lines: Vec<&str> = text
        .trim_end()
        .lines()
        .skip(blank_lines)
        .map(str::trim_end)
        .collect();
    let separator = SEPARATORS.into_iter().find(|&separator| {
        let parts_cells =
            |line: &&str| line.is_empty() || line.trim_start_matches(' ').contains(separator);
        lines.iter().all(parts_cells) && !is_named(&terrain_of(&separator.to_string()))
    });

    let mut level = Level {
        is_tiled: true,
        ..Level::default()
    };
    let mut known = FxHashMap::default();
    let mut rows = Vec::new();
    for line in &lines {
        sources.reserve(2 * size_of::<u32>() * (line.len() + 8))?;
        let mut row = Vec::new();
        for token in cells_of(line, separator) {
            sources.budget.step()?;
            if !known.contains_key(&token) {
                sources.reserve(Terrain::BYTES)?;
                known.insert(token.clone(), level.terrains.push(terrain_of(&token)));
            }
            row.push(known[&token]);
        }
        rows.push(row);
    }
    sources
        .budget
        .steps(level.terrains.len() * rules.list.len())?;
    if !level.terrains.iter().any(is_named) {
        return Ok(None);
    }
    if let Some(blank) = lines.iter().find(|line| line.is_empty()) {
        let error = Error::new("a blank line inside the grid")
            .with_help("keep one level in a file, with no title");
        return Err(error.at_part(text, blank));
    }

    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    sources.reserve(
        size_of::<u32>() * Size::new(width as u64, rows.len() as u64, 1)?.stored_cells(),
    )?;
    // What a short row lacks is unpainted.
    let rest = level.terrains.push(terrain_of(""));
    let mut squares = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        squares.extend(row);
        squares.resize((index + 1) * width, rest);
    }
    let block = Block {
        corner: [0, 0],
        size: [width as i64, rows.len() as i64],
        floor: 0,
    };
    let room = level.rooms.push(Room {
        file: path.to_owned(),
        name: layer.level.clone(),
        zero: [0, 0],
        blocks: vec![block],
        shift: [0.0; 2],
    });
    level.patches.push(Patch {
        room,
        block,
        scale: 1,
        squares: Squares::All(squares),
        misfit: None,
        lines: Lines::of_rows(rows.len(), width, blank_lines + 1),
    });
    Ok(Some(level))
}

/// An empty text is a cell with nothing in it.
fn cells_of(line: &str, separator: Option<char>) -> Vec<String> {
    let separator = match separator {
        None => return line.chars().map(String::from).collect(),
        Some(' ') => return line.split_whitespace().map(str::to_owned).collect(),
        Some(separator) => separator,
    };
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .delimiter(separator as u8)
        .trim(csv::Trim::All)
        .from_reader(line.trim_end_matches(separator).as_bytes());
    let record = reader.records().flatten().next().unwrap_or_default();
    // A spreadsheet may write whole numbers with a point.
    let whole = |cell: &str| match cell.strip_suffix(".0") {
        Some(number) if number.parse::<i64>().is_ok() => number.to_owned(),
        _ => cell.to_owned(),
    };
    record.iter().map(whole).collect()
}
