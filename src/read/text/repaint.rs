//! Changes cells in the text of a grid, and leaves its indent and its separators as they are.

use std::collections::BTreeSet;

use super::grid::{Drawing, drop_margins};
use crate::base::{Budget, Error, Limits, Result};
use crate::read::MemoryFiles;
use crate::read::source::Sources;

/// `grids` are all the floors of one file, since they share an indent. Returns the new text of that of `floor`.
/// A cell is a column and a row, and those off the grid are passed over.
pub(crate) fn repainted(
    grids: &[&str],
    floor: usize,
    is_in_legend: impl Fn(char) -> bool,
    cells: &BTreeSet<[usize; 2]>,
    glyph: char,
) -> Result<String> {
    if glyph.is_whitespace() || glyph.is_control() {
        return Err(Error::new(
            "white space cannot be drawn with, as it is dropped at the end of a row",
        ));
    }
    let (budget, no_files) = (Budget::for_io(&Limits::default(), 0), MemoryFiles::new());
    let sources = Sources::new(&no_files, &budget);
    let mut drawings = Vec::new();
    for grid in grids {
        drawings.push(Drawing::new(grid, grid, None, &sources)?);
    }
    drop_margins(&mut Vec::from_iter(&mut drawings), is_in_legend);
    let (drawing, old) = (&drawings[floor], grids[floor]);
    let (pitch, width) = (drawing.pitch, drawing.width());
    let separator = drawing
        .rows
        .iter()
        .find_map(|row| row.chars().nth(1))
        .filter(|_| pitch > 1);
    // Rows may differ in length only while each ends in wall, so they are filled up before an end is changed.
    let changes_an_end = cells.iter().any(|&[x, y]| {
        let row = drawing.rows.get(y);
        x < width && row.is_some_and(|row| x + 1 >= drawing.length(row))
    });

    let mut new = String::new();
    let mut copied = 0;
    for (y, row) in drawing.rows.iter().enumerate() {
        let start = row.as_ptr().addr() - old.as_ptr().addr();
        new += &old[copied..start];
        copied = start + row.len();
        let mut glyphs: Vec<char> = row.chars().collect();
        while changes_an_end && glyphs.len() <= (width - 1) * pitch {
            let is_between = !glyphs.len().is_multiple_of(pitch);
            glyphs.push(separator.filter(|_| is_between).unwrap_or('#'));
        }
        for (x, own) in glyphs.iter_mut().step_by(pitch).enumerate() {
            if cells.contains(&[x, y]) {
                *own = glyph;
            }
        }
        new.extend(glyphs);
    }
    Ok(new + &old[copied..])
}
