//! Draws a map in characters.

use std::collections::BTreeSet;
use std::ops::Range;

use anstyle::{AnsiColor, Style};
use rustc_hash::FxHashMap;

use crate::answer::story::Story;
use crate::base::Limited;
use crate::base::text::printable;
use crate::map::{Cell, Direction, Footprint, Map};
use crate::render::context::Context;
use crate::render::symbols::{Colour, first_key};

/// The most columns, and rows of all floors together, that a report spends on a map: a few screens.
const REPORT_COLUMNS: usize = 160;
const REPORT_ROWS: usize = 100;
/// The cells that are shown round a walk, so that its walls are.
const MARGIN: u32 = 2;
/// The ruler has a number at every so many columns, which leaves room for four digits.
const RULER_STEP: u32 = 5;
const DIM: Style = Style::new().dimmed();

pub(super) const TOO_LARGE: &str =
    "The map is too large to draw here; use --svg FILE or --html FILE.\n";

#[derive(Clone, Copy)]
pub(super) struct Look {
    pub glyph: char,
    pub style: Style,
}

/// What is drawn over the map's own glyphs.
pub(super) type Overlay = FxHashMap<Cell, Look>;

/// A part of a map.
pub(super) struct Crop {
    pub columns: Range<u32>,
    pub rows: Range<u32>,
    pub floors: Vec<u32>,
    pub has_rulers: bool,
}

impl Crop {
    pub(super) fn whole(map: &Map) -> Self {
        Self {
            columns: 0..map.width(),
            rows: 0..map.height(),
            floors: (0..map.floors()).collect(),
            has_rulers: false,
        }
    }

    /// The whole map if it fits a report, else the part round some cells if that does.
    pub(super) fn for_report(map: &Map, cells: impl IntoIterator<Item = Cell>) -> Option<Self> {
        let fits = |columns: usize, rows: usize, floors: usize| {
            columns <= REPORT_COLUMNS && rows * floors <= REPORT_ROWS
        };
        if fits(
            map.width() as usize,
            map.height() as usize,
            map.floors() as usize,
        ) {
            return Some(Self::whole(map));
        }
        let mut crop = Self::round(map, cells, MARGIN)?;
        crop.has_rulers =
            crop.columns.len() < map.width() as usize || crop.rows.len() < map.height() as usize;
        Some(crop).filter(|crop| fits(crop.columns.len(), crop.rows.len(), crop.floors.len()))
    }

    pub(super) fn round(
        map: &Map,
        cells: impl IntoIterator<Item = Cell>,
        margin: u32,
    ) -> Option<Self> {
        let mut low = [u32::MAX; 2];
        let mut high = [0; 2];
        let mut floors = BTreeSet::new();
        for at in cells.into_iter().map(|cell| map.pos(cell)) {
            low = [low[0].min(at.x), low[1].min(at.y)];
            high = [high[0].max(at.x), high[1].max(at.y)];
            floors.insert(at.floor);
        }
        if floors.is_empty() {
            return None;
        }
        Some(Self {
            columns: low[0].saturating_sub(margin)..map.width().min(high[0] + margin + 1),
            rows: low[1].saturating_sub(margin)..map.height().min(high[1] + margin + 1),
            floors: floors.into_iter().collect(),
            has_rulers: true,
        })
    }

    /// The width of the numbers of its rows.
    pub(super) fn gutter(&self) -> usize {
        self.rows.end.saturating_sub(1).to_string().len()
    }

    fn ruler(&self) -> String {
        let mut ruler = String::new();
        for x in self.columns.clone().filter(|x| x % RULER_STEP == 0) {
            let column = (x - self.columns.start) as usize;
            if let Some(gap) = column.checked_sub(ruler.len()) {
                ruler += &format!("{:gap$}{x}", "");
            }
        }
        format!("{} {ruler}", " ".repeat(self.gutter()))
            .trim_end()
            .to_owned()
    }
}

/// The way that a story takes, as lines on the bare floor.
pub(super) fn trail(map: &Map, story: &Story) -> Overlay {
    /// By the sides that a line leaves through, a bit each, clockwise from north.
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
            let opposite = (side + 2) % 4;
            *sides.entry(pair[0].cell).or_default() |= 1 << side;
            *sides.entry(pair[1].cell).or_default() |= 1 << opposite;
        }
    }
    let style = AnsiColor::BrightCyan.on_default().bold();
    let mut overlay = Overlay::default();
    for (cell, sides) in sides {
        if map.kind(cell).is_bare_floor() && map.tile(cell).exit.is_none() && !map.is_start(cell) {
            overlay.insert(
                cell,
                Look {
                    glyph: LINES[sides],
                    style,
                },
            );
        }
    }
    overlay
}

/// A cell as it is with no overlay.
pub(super) fn look(context: &Context<'_>, cell: Cell) -> Look {
    let tile = context.map.tile(cell);
    if context.map.start == Some(cell) {
        return Look {
            glyph: '@',
            style: Style::new().bold(),
        };
    }
    let colour = tile.kind.colour().map(Colour::of_block);
    let style = match colour.or(first_key(&tile.kind).map(Colour::of_key)) {
        Some(colour) => colour.style(),
        None if tile.kind.footprint() == Footprint::Terrain && tile.exit.is_none() => DIM,
        None => Style::new().bold(),
    };
    let has_thin_wall =
        |side: Direction| tile.kind.is_bare_floor() && context.map.has_thin_wall(cell, side);
    let glyph = if has_thin_wall(Direction::East) {
        '|'
    } else if has_thin_wall(Direction::South) {
        '_'
    } else {
        context.symbols.glyph(tile)
    };
    Look { glyph, style }
}

pub(super) fn draw(
    context: &Context<'_>,
    crop: &Crop,
    overlay: &Overlay,
    out: &mut String,
) -> Limited<()> {
    let map = context.map;
    let gutter = crop.gutter();
    for (index, &floor) in crop.floors.iter().enumerate() {
        if index > 0 {
            out.push('\n');
        }
        if map.floors() > 1 {
            *out += &format!("{}\n", printable(&map.floor_heading(floor)));
        }
        if crop.has_rulers {
            *out += &context.paint(DIM, &crop.ruler());
            out.push('\n');
        }
        for y in crop.rows.clone() {
            context.charge(gutter + crop.columns.len())?;
            if crop.has_rulers {
                *out += &context.paint(DIM, &format!("{y:gutter$} "));
            }
            let cells = crop
                .columns
                .clone()
                .map(|x| map.cell(x as usize, y as usize, floor as usize));
            let row: Vec<Look> = cells
                .map(|cell| {
                    overlay
                        .get(&cell)
                        .copied()
                        .unwrap_or_else(|| look(context, cell))
                })
                .collect();
            for run in row.chunk_by(|a, b| a.style == b.style) {
                let glyphs: String = run.iter().map(|look| look.glyph).collect();
                *out += &context.paint(run[0].style, &glyphs);
            }
            out.push('\n');
        }
    }
    Ok(())
}
