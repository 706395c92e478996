//! Maps of the Moving AI benchmarks: a four-line header, then rows. Steps go to 8 neighbours.

use crate::error::{Error, Result};
use crate::map::{FLOOR, Map, WALL};

pub(crate) fn read(text: &str) -> Result<Map> {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let (mut width, mut height) = (None, None);
    let malformed = |part: &str| {
        Error::new("not the header of a Moving AI map")
            .with_help("it is four lines: `type octile`, `height H`, `width W`, `map`")
            .at_part(text, part)
    };
    let last = loop {
        let line = lines.next().ok_or_else(|| malformed(&text[text.len()..]))?;
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["type", "octile"] => {}
            ["height", number] => {
                height = Some(number.parse::<u64>().map_err(|_| malformed(number))?)
            }
            ["width", number] => {
                width = Some(number.parse::<u64>().map_err(|_| malformed(number))?)
            }
            ["map"] => break line,
            _ => return Err(malformed(line)),
        }
    };
    let (width, height) = width.zip(height).ok_or_else(|| malformed(last))?;
    Map::check_size(width, height, 1).map_err(|error| error.at_part(text, last))?;
    let rows: Vec<&str> = lines.collect();
    let mismatch = |message: String, part: &str| {
        Error::new(message)
            .with_help("correct the header or the rows")
            .at_part(text, part)
    };
    if rows.len() as u64 != height {
        return Err(mismatch(
            format!(
                "the header promises {height} rows and there are {}",
                rows.len()
            ),
            rows.last().unwrap_or(&last),
        ));
    }
    if let Some(row) = rows.iter().find(|row| row.chars().count() as u64 != width) {
        return Err(mismatch(
            format!(
                "the header promises {width} columns and this row has {}",
                row.chars().count()
            ),
            row,
        ));
    }
    let mut map = Map::empty();
    map.diagonals = true;
    map.reshape(width as usize, height as usize, 1)?;
    for (y, row) in rows.into_iter().enumerate() {
        for (cell, (offset, glyph)) in map.row_mut(y, 0).iter_mut().zip(row.char_indices()) {
            *cell = match glyph {
                '.' | 'G' | 'S' => FLOOR,
                '@' | 'O' | 'T' | 'W' => WALL,
                _ => {
                    let error = Error::new(format!("unknown glyph `{glyph}`"))
                        .with_help(". G S are ground; @ O T W are not walkable");
                    return Err(error.at_part(text, &row[offset..]));
                }
            };
        }
    }
    Ok(map)
}
