//! Grids drawn with one character a cell: plain files, and the floors of a scenario.

use std::collections::BTreeMap;

use crate::error::{Error, Result};
use crate::map::{Exit, FLOOR, Kind, Map, TileId, WALL};

const SEPARATORS: [char; 4] = [' ', ',', ';', '\t'];
const PLAIN_GLYPHS: &str = "# * wall, . floor, @ person, ^ exit, a-z keys, A-Z doors";

pub(crate) fn read(text: &str) -> Result<Map> {
    let mut map = Map::empty();
    let mut glyphs = Glyphs::default();
    let mut drawing = Drawing::new(text, text, None)?;
    if let Some(error) = other_format(drawing.rows[0].trim(), text) {
        return Err(error.at_part(text, drawing.rows[0]));
    }
    drop_margins(&mut [&mut drawing], &glyphs);
    map.reshape(drawing.width(), drawing.height(), 1)?;
    drawing.paint(&mut map, 0, &mut glyphs)?;
    Ok(map)
}

/// Names the format that a file seems to be in, if that is not a plain grid.
fn other_format(first: &str, text: &str) -> Option<Error> {
    let numbers = first
        .split_whitespace()
        .map(|token| token.parse::<u64>().ok())
        .collect::<Option<Vec<_>>>();
    let (what, format) = match numbers.map(|numbers| numbers.len()) {
        Some(1) => ("a judge input", "swea2383"),
        Some(2) => ("a judge input", "boj1194"),
        Some(3) => ("a judge input", "hdu1429"),
        _ if first.starts_with("type octile") => ("a Moving AI map", "movingai"),
        _ if first.starts_with("<?xml") => ("a Tiled map", "tiled"),
        _ if text.contains('[') && text.contains("[[floors]]") => ("a scenario", "scenario"),
        _ => return None,
    };
    Some(
        Error::new(format!("this looks like {what}, not a plain grid"))
            .with_help(format!("try --format {format}")),
    )
}

/// The tile of each glyph. Plain glyphs get theirs when they are first met.
pub(crate) struct Glyphs {
    ascii: [TileId; 128],
    others: BTreeMap<char, TileId>,
    /// Separators that the legend gives a meaning, and that therefore separate nothing.
    taken: Vec<char>,
}

const UNSEEN: TileId = TileId::MAX;

impl Default for Glyphs {
    fn default() -> Self {
        Self {
            ascii: [UNSEEN; 128],
            others: BTreeMap::new(),
            taken: Vec::new(),
        }
    }
}

impl Glyphs {
    pub(crate) fn define(&mut self, glyph: char, tile: TileId) {
        self.taken
            .extend(SEPARATORS.iter().filter(|&&separator| separator == glyph));
        self.remember(glyph, tile);
    }

    fn remember(&mut self, glyph: char, tile: TileId) {
        match self.ascii.get_mut(glyph as usize) {
            Some(slot) => *slot = tile,
            None => drop(self.others.insert(glyph, tile)),
        }
    }

    #[inline]
    pub(crate) fn known(&self, glyph: char) -> Option<TileId> {
        self.ascii
            .get(glyph as usize)
            .or_else(|| self.others.get(&glyph))
            .copied()
            .filter(|&tile| tile != UNSEEN)
    }

    /// The tile of a glyph, or `None` if it means nothing.
    pub(crate) fn tile(&mut self, glyph: char, map: &mut Map) -> Result<Option<TileId>> {
        if let Some(tile) = self.known(glyph) {
            return Ok(Some(tile));
        }
        let mut key = || map.key_id(glyph.to_ascii_lowercase().encode_utf8(&mut [0; 4]));
        let kind = match glyph {
            '#' | '*' => Kind::Wall,
            '.' | ' ' => Kind::Floor { cost: 1 },
            '@' => Kind::Person {
                count: 1,
                holds: Vec::new(),
            },
            '^' | '↑' => Kind::Exit(Exit::default()),
            'a'..='z' => Kind::Key { name: key()? },
            'A'..='Z' => Kind::Door {
                needs: vec![(key()?, 1)],
                spends: false,
            },
            _ => return Ok(None),
        };
        let tile = match kind {
            Kind::Wall => WALL,
            Kind::Floor { .. } => FLOOR,
            _ => map.add_tile(kind, None, Some(glyph))?,
        };
        self.remember(glyph, tile);
        Ok(Some(tile))
    }
}

/// The rows of one floor, as text.
pub(crate) struct Drawing<'a> {
    file: &'a str,
    /// Where to point in the file if the rows are not slices of it, as after TOML escapes.
    anchor: Option<usize>,
    rows: Vec<&'a str>,
    /// Characters from one cell to the next: 2 if there are separators.
    pitch: usize,
}

/// Drops the indent that all the drawings share, and each one's separators.
pub(crate) fn drop_margins(drawings: &mut [&mut Drawing<'_>], glyphs: &Glyphs) {
    let shared = |a: &'_ str, b: &str| {
        a.bytes()
            .zip(b.bytes())
            .take_while(|&(a, b)| a == b && matches!(a, b' ' | b'\t'))
            .count()
    };
    let mut rows = drawings.iter().flat_map(|drawing| &drawing.rows).peekable();
    let Some(&&first) = rows.peek() else { return };
    let indent = rows.map(|row| shared(first, row)).min().unwrap_or(0);
    for drawing in drawings {
        drawing
            .rows
            .iter_mut()
            .for_each(|row| *row = &row[indent..]);
        let separates = |separator: &char| {
            !glyphs.taken.contains(separator)
                && drawing
                    .rows
                    .iter()
                    .all(|row| row.chars().skip(1).step_by(2).all(|c| c == *separator))
        };
        drawing.pitch = if SEPARATORS.iter().any(separates) {
            2
        } else {
            1
        };
    }
}

impl<'a> Drawing<'a> {
    pub(crate) fn new(grid: &'a str, file: &'a str, anchor: Option<usize>) -> Result<Self> {
        let mut rows: Vec<&str> = grid
            .lines()
            .map(str::trim_end)
            .skip_while(|row| row.is_empty())
            .collect();
        rows.truncate(
            rows.iter()
                .rposition(|row| !row.is_empty())
                .map_or(0, |last| last + 1),
        );
        let drawing = Self {
            file,
            anchor,
            rows,
            pitch: 1,
        };
        if drawing.rows.is_empty() {
            return Err(drawing.blame(
                Error::new("the grid is empty").with_help(format!("draw it with {PLAIN_GLYPHS}")),
                grid,
            ));
        }
        if let Some(blank) = drawing.rows.iter().find(|row| row.is_empty()) {
            let error = Error::new("a blank line inside the grid")
                .with_help("remove it and any title; write a row of floor as dots, and several floors as a scenario");
            return Err(drawing.blame(error, blank));
        }
        Ok(drawing)
    }

    fn blame(&self, error: Error, part: &str) -> Error {
        match self.anchor {
            Some(offset) => error.at(self.file, offset),
            None => error.at_part(self.file, part),
        }
    }

    fn length(&self, row: &str) -> usize {
        row.chars().count().div_ceil(self.pitch)
    }

    pub(crate) fn width(&self) -> usize {
        self.rows
            .iter()
            .map(|row| self.length(row))
            .max()
            .unwrap_or(0)
    }

    pub(crate) fn height(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn paint(&self, map: &mut Map, floor: usize, glyphs: &mut Glyphs) -> Result<()> {
        for (y, row) in self.rows.iter().enumerate() {
            if self.pitch == 1 && row.is_ascii() {
                let cells = &mut map.row_mut(y, floor)[..row.len()];
                cells
                    .iter_mut()
                    .zip(row.bytes())
                    .for_each(|(cell, byte)| *cell = glyphs.ascii[usize::from(byte & 127)]);
                if !cells.contains(&UNSEEN) {
                    continue;
                }
            }
            for (x, (offset, glyph)) in row.char_indices().step_by(self.pitch).enumerate() {
                let tile = match glyphs.known(glyph) {
                    Some(tile) => tile,
                    None => glyphs
                        .tile(glyph, map)?
                        .ok_or_else(|| self.blame(unknown_glyph(glyph, row), &row[offset..]))?,
                };
                map.row_mut(y, floor)[x] = tile;
            }
        }
        self.check_lengths(map, floor)
    }

    /// A short row is only safe to pad with wall if no row could have lost floor at its end.
    fn check_lengths(&self, map: &Map, floor: usize) -> Result<()> {
        let lengths: Vec<usize> = self.rows.iter().map(|row| self.length(row)).collect();
        let is_closed = |y: usize| {
            matches!(
                map.kind(map.cell(lengths[y] - 1, y, floor)),
                Kind::Wall | Kind::Exit(_)
            )
        };
        if lengths.iter().all(|&length| length == lengths[0]) || (0..lengths.len()).all(is_closed) {
            return Ok(());
        }
        let mut tally = BTreeMap::<usize, usize>::new();
        (0..lengths.len())
            .filter(|&y| !is_prose(self.rows[y]))
            .for_each(|y| *tally.entry(lengths[y]).or_default() += 1);
        let usual = tally
            .into_iter()
            .max_by_key(|&(_, rows)| rows)
            .map_or(lengths[0], |(length, _)| length);
        let odd = (0..lengths.len())
            .filter(|&y| lengths[y] != usual)
            .min_by_key(|&y| is_closed(y))
            .unwrap_or(0);
        let row = self.rows[odd];
        Err(if is_prose(row) {
            self.blame(
                Error::new("this line is not a row of the grid").with_help(NO_TITLES),
                row,
            )
        } else {
            let end = row
                .char_indices()
                .nth(usual * self.pitch)
                .map_or(row.len(), |(offset, _)| offset);
            let error = Error::new(format!("this row is {} cells long, but others are {usual}", lengths[odd]))
                .with_help(
                    "make the rows equal (spaces at the end are dropped, so use dots), or end every row in a wall",
                );
            self.blame(error, &row[end..])
        })
    }
}

const NO_TITLES: &str = "a grid has no title or comment: remove the line";

fn is_prose(row: &str) -> bool {
    let letters = row.chars().filter(|c| c.is_alphanumeric()).count();
    letters >= 3 && 2 * letters > row.chars().count() && !row.contains(['@', '^'])
}

fn unknown_glyph(glyph: char, row: &str) -> Error {
    let shown = if glyph.is_ascii_graphic() {
        format!("`{glyph}`")
    } else {
        format!("`{glyph}` (U+{:04X})", glyph as u32)
    };
    let help = match glyph {
        _ if is_prose(row) => NO_TITLES.to_owned(),
        _ if SEPARATORS.contains(&glyph) => {
            "a separator must stand between every two cells of every row, and no cell may be empty"
                .to_owned()
        }
        _ => format!("a grid has {PLAIN_GLYPHS}; a scenario's [legend] adds others"),
    };
    Error::new(format!("unknown glyph {shown}")).with_help(help)
}
