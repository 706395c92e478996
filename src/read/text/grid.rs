//! Grids drawn with one character a cell: plain files, and the floors of a scenario.

use std::collections::BTreeMap;

use super::glyphs::{Glyphs, PLAIN_GLYPHS};
use crate::base::Judge;
use crate::base::{Budget, Error, Format, Result};
use crate::map::{Kind, Map};
use crate::read::foreign;
use crate::read::source::Sources;

const SEPARATORS: [char; 4] = [' ', ',', ';', '\t'];
const NO_TITLES: &str = "a grid has no title or comment: remove the line";
/// A row's text in a list that grows by doubling, and its length.
const BYTES_A_ROW: usize = 40;

pub(in crate::read) fn read(text: &str, sources: &Sources<'_>) -> Result<Map> {
    let mut glyphs = Glyphs::default();
    let first_row = text.trim_start().lines().next().unwrap_or_default();
    if let Some(error) = other_format(first_row.trim()) {
        return Err(error.at_part(text, first_row));
    }
    let mut drawing = Drawing::new(text, text, None, sources)?;
    drop_margins(&mut [&mut drawing], |_| false);
    let mut map = Map::empty();
    sources.shape(&mut map, [drawing.width(), drawing.height(), 1])?;
    drawing.paint(&mut map, 0, &mut glyphs, sources.budget)?;
    Ok(map)
}

/// Names the format that a file seems to be in, if that is not a plain grid.
fn other_format(first_row: &str) -> Option<Error> {
    let is_all_numbers = first_row
        .split_whitespace()
        .all(|token| token.parse::<u64>().is_ok());
    let numbers = if is_all_numbers {
        first_row.split_whitespace().count()
    } else {
        0
    };
    let (what, format) = match numbers {
        1 => ("a judge input", Format::Judge(Judge::Swea2383)),
        2 => ("a judge input", Format::Judge(Judge::Boj1194)),
        3 => ("a judge input", Format::Judge(Judge::Hdu1429)),
        _ if first_row.starts_with("type octile") => ("a Moving AI map", Format::MovingAi),
        _ if first_row.starts_with("<?xml") => ("a Tiled map", Format::Tiled),
        _ => return None,
    };
    Some(foreign::other_format(what, format))
}

/// The rows of one floor, as text.
pub(crate) struct Drawing<'a> {
    file: &'a str,
    /// Where to point in the file if the rows are not slices of it, as after TOML escapes.
    anchor: Option<usize>,
    pub(super) rows: Vec<&'a str>,
    /// Characters from one cell to the next: 2 if there are separators.
    pub(super) pitch: usize,
}

/// Drops the indent that all the drawings share, and each one's separators. A glyph that the user has put
/// in the legend separates nothing.
pub(in crate::read) fn drop_margins(
    drawings: &mut [&mut Drawing<'_>],
    is_in_legend: impl Fn(char) -> bool,
) {
    let Some(first) = drawings.first().map(|drawing| drawing.rows[0]) else {
        return;
    };
    let rows = drawings.iter().flat_map(|drawing| &drawing.rows);
    let indent = rows.map(|row| shared_indent(first, row)).min().unwrap_or(0);
    for drawing in drawings {
        for row in &mut drawing.rows {
            *row = &row[indent..];
        }
        let separates =
            |&separator: &char| !is_in_legend(separator) && drawing.is_separated_by(separator);
        drawing.pitch = if SEPARATORS.iter().any(separates) {
            2
        } else {
            1
        };
    }
}

fn shared_indent(a: &str, b: &str) -> usize {
    let pairs = a.bytes().zip(b.bytes());
    pairs
        .take_while(|&(a, b)| a == b && matches!(a, b' ' | b'\t'))
        .count()
}

impl<'a> Drawing<'a> {
    pub(in crate::read) fn new(
        grid: &'a str,
        file: &'a str,
        anchor: Option<usize>,
        sources: &Sources<'_>,
    ) -> Result<Self> {
        let mut rows = Vec::new();
        for row in grid
            .lines()
            .map(str::trim_end)
            .skip_while(|row| row.is_empty())
        {
            sources.reserve(BYTES_A_ROW)?;
            sources.budget.spend(8 + row.len() / 8)?;
            rows.push(row);
        }
        while rows.last() == Some(&"") {
            rows.pop();
        }
        let drawing = Self {
            file,
            anchor,
            rows,
            pitch: 1,
        };
        if drawing.rows.is_empty() {
            let error =
                Error::new("the grid is empty").with_help(format!("draw it with {PLAIN_GLYPHS}"));
            return Err(drawing.blame(error, grid));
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

    fn is_separated_by(&self, separator: char) -> bool {
        let mut between_cells = self
            .rows
            .iter()
            .flat_map(|row| row.chars().skip(1).step_by(2));
        between_cells.all(|glyph| glyph == separator)
    }

    pub(super) fn length(&self, row: &str) -> usize {
        row.chars().count().div_ceil(self.pitch)
    }

    pub(in crate::read) fn width(&self) -> usize {
        self.rows
            .iter()
            .map(|row| self.length(row))
            .max()
            .unwrap_or(0)
    }

    pub(in crate::read) fn height(&self) -> usize {
        self.rows.len()
    }

    pub(in crate::read) fn paint(
        &self,
        map: &mut Map,
        floor: usize,
        glyphs: &mut Glyphs,
        budget: &Budget,
    ) -> Result<()> {
        for (y, row) in self.rows.iter().enumerate() {
            budget.spend(row.len())?;
            if self.pitch == 1
                && row.is_ascii()
                && glyphs.translate(row.as_bytes(), map.row_mut(y, floor))
            {
                continue;
            }
            for (x, (offset, glyph)) in row.char_indices().step_by(self.pitch).enumerate() {
                let Some(tile) = glyphs.tile(glyph, map)? else {
                    return Err(self.blame(unknown_glyph(glyph, row), &row[offset..]));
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
            let last = map.tile(map.cell(lengths[y] - 1, y, floor));
            last.kind == Kind::Wall || last.exit.is_some()
        };
        if lengths.iter().all(|&length| length == lengths[0]) || (0..lengths.len()).all(is_closed) {
            return Ok(());
        }

        let mut rows_by_length = BTreeMap::<usize, usize>::new();
        for (row, &length) in self.rows.iter().zip(&lengths) {
            if !is_prose(row) {
                *rows_by_length.entry(length).or_default() += 1;
            }
        }
        let commonest = rows_by_length.into_iter().max_by_key(|&(_, rows)| rows);
        let usual = commonest.map_or(lengths[0], |(length, _)| length);
        let odd_rows = (0..lengths.len()).filter(|&y| lengths[y] != usual);
        let odd = odd_rows.min_by_key(|&y| is_closed(y)).unwrap_or(0);
        let row = self.rows[odd];
        if is_prose(row) {
            return Err(self.blame(
                Error::new("this line is not a row of the grid").with_help(NO_TITLES),
                row,
            ));
        }
        let end = row
            .char_indices()
            .nth(usual * self.pitch)
            .map_or(row.len(), |(offset, _)| offset);
        let error = Error::new(format!("this row is {} cells long, but others are {usual}", lengths[odd]))
            .with_help("make the rows equal (spaces at the end are dropped, so use dots), or end every row in a wall");
        Err(self.blame(error, &row[end..]))
    }
}

/// Whether a line is mostly letters, as a title is.
fn is_prose(row: &str) -> bool {
    let letters = row.chars().filter(|c| c.is_alphanumeric()).count();
    letters >= 3 && 2 * letters > row.chars().count() && !row.contains(['@', '^'])
}

fn unknown_glyph(glyph: char, row: &str) -> Error {
    let mut message = format!("unknown glyph `{glyph}`");
    if !glyph.is_ascii_graphic() {
        message += &format!(" (U+{:04X})", glyph as u32);
    }
    let help = if glyph.is_ascii_digit() && !row.contains(char::is_alphabetic) && is_prose(row) {
        "a grid of a game's own numbers is read with rules that say what each is".to_owned()
    } else if is_prose(row) {
        NO_TITLES.to_owned()
    } else if SEPARATORS.contains(&glyph) {
        "a separator must stand between every two cells of every row, and no cell may be empty"
            .to_owned()
    } else {
        format!(
            "a grid has {PLAIN_GLYPHS}; a scenario's [legend] adds others, and rules say what a game's own glyphs or numbers are"
        )
    };
    Error::new(message).with_help(help)
}
