//! Draws a map in characters.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use anstyle::{AnsiColor, Style};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::View;
use super::symbols::Symbols;
use crate::map::{Cell, ExitLimit, Kind, Map, Rate, TileData};
use crate::story::Story;
use crate::text::{counted, decimal, printable};

/// What is drawn over the map's own glyphs.
pub(super) type Overlay = FxHashMap<Cell, (char, Style)>;

/// The most columns, and rows of all floors together, that a report spends on a map.
const REPORT_SIZE: (u32, u32) = (160, 100);
const MARGIN: u32 = 2;

/// A part of a map.
pub(super) struct Crop {
    pub columns: Range<u32>,
    pub rows: Range<u32>,
    pub floors: Vec<u32>,
}

impl Crop {
    pub(super) fn whole(map: &Map) -> Self {
        Self {
            columns: 0..map.width(),
            rows: 0..map.height(),
            floors: (0..map.floors()).collect(),
        }
    }

    /// The whole map if it fits a report, else the part round some cells if that does.
    pub(super) fn for_report(map: &Map, cells: impl Iterator<Item = Cell> + Clone) -> Option<Self> {
        let fits = |crop: &Self| {
            crop.columns.len() as u32 <= REPORT_SIZE.0
                && (crop.rows.len() * crop.floors.len()) as u32 <= REPORT_SIZE.1
        };
        Some(Self::whole(map))
            .filter(fits)
            .or_else(|| Self::round(map, cells, MARGIN).filter(fits))
    }

    pub(super) fn round(
        map: &Map,
        cells: impl Iterator<Item = Cell> + Clone,
        margin: u32,
    ) -> Option<Self> {
        let positions = cells.map(|cell| map.pos(cell));
        let span = |of: fn(crate::Pos) -> u32, size: u32| {
            Some(
                positions.clone().map(of).min()?.saturating_sub(margin)
                    ..size.min(positions.clone().map(of).max()? + margin + 1),
            )
        };
        let floors: std::collections::BTreeSet<u32> =
            positions.clone().map(|at| at.floor).collect();
        Some(Self {
            columns: span(|at| at.x, map.width())?,
            rows: span(|at| at.y, map.height())?,
            floors: floors.into_iter().collect(),
        })
    }
}

/// The way that a story takes, as lines on the bare floor.
pub(super) fn trail(map: &Map, story: &Story) -> Overlay {
    const LINES: [char; 16] = [
        '•', '╵', '╶', '└', '╷', '│', '┌', '├', '╴', '┘', '─', '┴', '┐', '┤', '┬', '┼',
    ];
    let mut sides: FxHashMap<Cell, usize> =
        story.frames.iter().map(|frame| (frame.cell, 0)).collect();
    for pair in story
        .frames
        .windows(2)
        .filter(|pair| pair[0].person == pair[1].person)
    {
        if let Some(side) = map
            .sides(pair[0].cell)
            .iter()
            .position(|&side| side == pair[1].cell)
        {
            *sides.entry(pair[0].cell).or_default() |= 1 << side;
            *sides.entry(pair[1].cell).or_default() |= 1 << ((side + 2) % 4);
        }
    }
    let style = AnsiColor::BrightCyan.on_default().bold();
    let is_bare = |cell: &Cell| {
        matches!(map.kind(*cell), Kind::Floor { .. })
            && map.tile(*cell).exit.is_none()
            && Some(cell) != map.start.as_ref()
    };
    sides
        .into_iter()
        .filter(|(cell, _)| is_bare(cell))
        .map(|(cell, sides)| (cell, (LINES[sides], style)))
        .collect()
}

/// The map for a report, or a line that says why it is left out.
pub(super) fn for_report(
    view: &View<'_>,
    overlay: &Overlay,
    cells: impl Iterator<Item = Cell> + Clone,
) -> String {
    match Crop::for_report(view.map, cells) {
        Some(crop) => draw(
            view,
            &crop,
            overlay,
            crop.columns.len() < view.map.width() as usize
                || crop.rows.len() < view.map.height() as usize,
        ),
        None => "The map is too large to draw here; use --svg FILE or --html FILE.\n".to_owned(),
    }
}

pub(super) fn draw(view: &View<'_>, crop: &Crop, overlay: &Overlay, rulers: bool) -> String {
    let (map, dim) = (view.map, Style::new().dimmed());
    let symbols = Symbols::of(map);
    let look = |tile: &TileData| match tile.kind {
        Kind::Wall | Kind::Floor { .. } if tile.exit.is_none() => (symbols.glyph(tile), dim),
        _ => (
            symbols.glyph(tile),
            Symbols::colour(tile).map_or(Style::new().bold(), |colour| colour.style()),
        ),
    };
    let looks: Vec<(char, Style)> = map.tiles.iter().map(look).collect();
    let gutter = crop.rows.end.saturating_sub(1).to_string().len();
    let mut out = String::new();
    for &floor in &crop.floors {
        if map.floors() > 1 {
            _ = writeln!(
                out,
                "{}Floor {floor}",
                if out.is_empty() { "" } else { "\n" }
            );
        }
        if rulers {
            let mut ruler = String::new();
            for x in crop.columns.clone().filter(|x| x % 5 == 0) {
                let gap = ((x - crop.columns.start) as usize).checked_sub(ruler.len());
                gap.into_iter()
                    .for_each(|gap| _ = write!(ruler, "{:gap$}{x}", ""));
            }
            _ = writeln!(
                out,
                "{}",
                view.paint(dim, format!("{:gutter$} {ruler}", "").trim_end())
            );
        }
        for y in crop.rows.clone() {
            if rulers {
                out += &view.paint(dim, &format!("{y:gutter$} "));
            }
            let cells = crop
                .columns
                .clone()
                .map(|x| map.cell(x as usize, y as usize, floor as usize));
            let start =
                |cell: Cell| (map.start == Some(cell)).then_some(('@', Style::new().bold()));
            let row: Vec<(char, Style)> = cells
                .map(|cell| {
                    overlay
                        .get(&cell)
                        .copied()
                        .or(start(cell))
                        .unwrap_or(looks[usize::from(map.cells[cell as usize])])
                })
                .collect();
            row.chunk_by(|a, b| a.1 == b.1).for_each(|run| {
                out += &view.paint(run[0].1, &run.iter().map(|look| look.0).collect::<String>())
            });
            out.push('\n');
        }
    }
    out
}

/// A map as JSON.
#[derive(Serialize)]
pub(super) struct Outline {
    width: u32,
    height: u32,
    floors: Vec<Vec<String>>,
    legend: Vec<LegendEntry>,
}

#[derive(Serialize)]
pub(super) struct LegendEntry {
    pub glyph: char,
    pub meaning: String,
    pub cells: u64,
}

impl Outline {
    pub(super) fn of(map: &Map) -> Self {
        let symbols = Symbols::of(map);
        let glyphs: Vec<char> = map.tiles.iter().map(|tile| symbols.glyph(tile)).collect();
        let glyph = |cell: Cell| {
            if map.start == Some(cell) {
                '@'
            } else {
                glyphs[usize::from(map.cells[cell as usize])]
            }
        };
        let rows = |floor| {
            (0..map.height() as usize)
                .map(|y| {
                    (0..map.width() as usize)
                        .map(|x| glyph(map.cell(x, y, floor)))
                        .collect()
                })
                .collect()
        };
        Self {
            width: map.width(),
            height: map.height(),
            floors: (0..map.floors() as usize).map(rows).collect(),
            legend: legend(map),
        }
    }
}

/// What each glyph on the map means, bare wall and floor aside.
pub(super) fn legend(map: &Map) -> Vec<LegendEntry> {
    let symbols = Symbols::of(map);
    let mut counts = vec![0; map.tiles.len()];
    map.cells_where(|_| true)
        .for_each(|cell| counts[usize::from(map.cells[cell as usize])] += 1);
    let mut entries = BTreeMap::<(&str, char, String), u64>::new();
    for (tile, count) in map.tiles.iter().zip(counts).filter(|&(_, count)| count > 0) {
        *entries
            .entry((tile.kind.noun(), symbols.glyph(tile), meaning(map, tile)))
            .or_default() += count;
    }
    entries.extend(
        map.start
            .map(|_| (("person", '@', "the start".to_owned()), 1)),
    );
    entries
        .into_iter()
        .map(|((_, glyph, meaning), cells)| LegendEntry {
            glyph,
            meaning,
            cells,
        })
        .collect()
}

/// A tile's rule, in words.
pub(super) fn meaning(map: &Map, tile: &TileData) -> String {
    let rate = |rate: Option<Rate>| {
        rate.map(|Rate(rate)| format!("{} people a second", decimal(f64::from(rate) / 1000.0)))
    };
    let seconds = |what: &str, seconds: u32| (seconds > 0).then(|| format!("{what} {seconds} s"));
    let details: Vec<Option<String>> = match &tile.kind {
        Kind::Wall => Vec::new(),
        Kind::Floor { cost } => vec![(*cost > 1).then(|| format!("{cost} times as slow"))],
        Kind::Person { count, holds } => vec![
            (*count > 1).then(|| counted((*count).into(), "person", "people")),
            (!holds.is_empty()).then(|| format!("holds {}", map.describe_keys(holds))),
        ],
        Kind::Key { name } => vec![Some(map.key_name(*name).to_owned())],
        Kind::Button { names, in_wall } => vec![
            names.first().map(|&key| map.key_name(key).to_owned()),
            in_wall.then(|| "works from beside it".to_owned()),
        ],
        Kind::Door { needs, spends } => {
            vec![Some(format!(
                "{} {}",
                if *spends { "spends" } else { "needs" },
                map.describe_keys(needs)
            ))]
        }
        Kind::Oneway { dir } => vec![Some(format!("{dir:?}").to_lowercase())],
        Kind::Portal { to } => vec![Some(format!("to {}", map.pos(*to)))],
        Kind::Stairs {
            transit,
            rate: limit,
        } => vec![seconds("transit", *transit), rate(*limit)],
        Kind::Gate { rate: limit } => vec![rate(*limit)],
        Kind::Exit(exit) => {
            let limit = exit.limit.and_then(|limit| match limit {
                ExitLimit::Rate(limit) => rate(Some(limit)),
                ExitLimit::Capacity(people) => Some(format!("{people} at once")),
            });
            vec![
                seconds("wait", exit.wait),
                seconds("transit", exit.transit),
                limit,
                exit.crossable.then(|| "crossable".to_owned()),
            ]
        }
    };
    let details: Vec<String> = details.into_iter().flatten().collect();
    let label = tile
        .label
        .as_ref()
        .map(|label| format!(" \"{label}\""))
        .unwrap_or_default();
    printable(&format!(
        "{}{label}{}{}",
        tile.kind.noun(),
        if details.is_empty() { "" } else { ": " },
        details.join(", ")
    ))
}
