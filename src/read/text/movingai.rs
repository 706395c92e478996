//! Maps of the Moving AI benchmarks: a four-line header, then rows. Steps go to 8 neighbours.

use crate::base::{Error, Result};
use crate::map::{FLOOR, Map, Size, WALL};
use crate::read::source::Sources;

const WATER: u8 = b'W';

struct Header<'a> {
    width: usize,
    height: usize,
    last_line: &'a str,
}

pub(in crate::read) fn read(text: &str, sources: &Sources<'_>) -> Result<Map> {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let header = read_header(&mut lines, text)?;
    check_rows(lines.clone(), &header, text)?;
    let mut map = Map::empty();
    map.diagonals = true;
    sources.shape(&mut map, [header.width, header.height, 1])?;
    for (y, row) in lines.clone().enumerate() {
        sources.budget.spend(row.len())?;
        for (cell, (offset, glyph)) in map.row_mut(y, 0).iter_mut().zip(row.char_indices()) {
            *cell = match glyph {
                '.' | 'G' | 'S' | 'W' => FLOOR,
                '@' | 'O' | 'T' => WALL,
                _ => {
                    let error = Error::new(format!("unknown glyph `{glyph}`"))
                        .with_help(". G S are ground, W is water, and @ O T are not walkable");
                    return Err(error.at_part(text, &row[offset..]));
                }
            };
        }
    }
    if lines.clone().any(|row| row.as_bytes().contains(&WATER)) {
        add_shores(
            &mut map,
            &lines.map(str::as_bytes).collect::<Vec<_>>(),
            sources,
        )?;
    }
    Ok(map)
}

/// Water can be walked within, but no step leads between it and the land.
fn add_shores(map: &mut Map, rows: &[&[u8]], sources: &Sources<'_>) -> Result<()> {
    sources.allow_thin_walls(map)?;
    for (y, row) in rows.iter().enumerate() {
        sources.budget.spend(row.len())?;
        for (x, &glyph) in row.iter().enumerate() {
            let cell = map.cell(x, y, 0);
            for [next_x, next_y] in [[x + 1, y], [x, y + 1]] {
                let next = map.cell(next_x, next_y, 0);
                let is_step = map.cells[cell] == FLOOR && map.cells[next] == FLOOR;
                if is_step && (glyph == WATER) != (rows[next_y][next_x] == WATER) {
                    map.add_thin_wall(cell, next);
                }
            }
        }
    }
    Ok(())
}

fn read_header<'a>(lines: &mut impl Iterator<Item = &'a str>, text: &str) -> Result<Header<'a>> {
    let malformed = |part: &str| {
        Error::new("not the header of a Moving AI map")
            .with_help("it is four lines: `type octile`, `height H`, `width W`, `map`")
            .at_part(text, part)
    };
    let mut width = None;
    let mut height = None;
    for line in lines {
        let words: Vec<&str> = line.split_whitespace().take(3).collect();
        match words[..] {
            ["type", "octile"] => {}
            ["height", number] => height = Some(number.parse().map_err(|_| malformed(number))?),
            ["width", number] => width = Some(number.parse().map_err(|_| malformed(number))?),
            ["map"] => {
                let (width, height) = width.zip(height).ok_or_else(|| malformed(line))?;
                Size::new(width, height, 1).map_err(|error| error.at_part(text, line))?;
                return Ok(Header {
                    width: width as usize,
                    height: height as usize,
                    last_line: line,
                });
            }
            _ => return Err(malformed(line)),
        }
    }
    Err(malformed(&text[text.len()..]))
}

fn check_rows<'a>(
    rows: impl Iterator<Item = &'a str> + Clone,
    header: &Header<'a>,
    text: &str,
) -> Result<()> {
    let Header {
        width,
        height,
        last_line,
    } = *header;
    let mismatch = |message: String, part: &str| {
        Error::new(message)
            .with_help("correct the header or the rows")
            .at_part(text, part)
    };
    let count = rows.clone().count();
    if count != height {
        let message = format!("the header promises {height} rows and there are {count}");
        return Err(mismatch(message, rows.last().unwrap_or(last_line)));
    }
    for row in rows {
        let length = row.chars().count();
        if length != width {
            return Err(mismatch(
                format!("the header promises {width} columns and this row has {length}"),
                row,
            ));
        }
    }
    Ok(())
}
