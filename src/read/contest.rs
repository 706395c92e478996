//! The inputs of the three online judges. A file is checked whole before any case becomes a map.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::grid::Glyphs;
use super::tokens::Tokens;
use crate::error::{Error, Result};
use crate::map::{FLOOR, KindSpec, Map, TileId, WALL};
use crate::text::counted;

/// An online judge's problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Judge {
    /// HDU 1429: mazes with ten keys and a deadline.
    Hdu1429,
    /// Baekjoon 1194: a maze with six keys and several exits.
    Boj1194,
    /// SW Expert Academy 2383: a crowd, and stairs that hold three.
    Swea2383,
}

/// The cases of one file.
pub(crate) struct Batch {
    judge: Judge,
    pub cases: Vec<Case>,
    marks: Vec<Mark>,
}

pub(crate) struct Case {
    width: usize,
    height: usize,
    before: Option<f64>,
    marks: Range<usize>,
}

/// A cell that is not floor.
#[derive(Clone, Copy)]
struct Mark {
    /// Its index in a map of the case's size.
    cell: u32,
    /// A plain glyph in a maze; the number in the cell for `swea2383`.
    value: u32,
}

/// The longest `swea2383` stair.
const MAX_STAIR: u64 = 1_000_000;

impl Batch {
    pub(crate) fn read(judge: Judge, text: &str) -> Result<Self> {
        let mut batch = Self {
            judge,
            cases: Vec::new(),
            marks: Vec::new(),
        };
        let mut tokens = Tokens::new(text);
        match judge {
            Judge::Hdu1429 => {
                while batch.cases.is_empty() || !tokens.at_end() {
                    batch.read_maze(&mut tokens)?;
                }
            }
            Judge::Boj1194 => batch.read_maze(&mut tokens)?,
            Judge::Swea2383 => {
                let promised = tokens.number("the number of cases")?;
                for done in 0..promised {
                    if tokens.at_end() {
                        return Err(tokens.cut_short(format!(
                            "the file promises {promised} cases and has {done}"
                        )));
                    }
                    batch.read_room(&mut tokens)?;
                }
            }
        }
        if tokens.at_end() {
            return Ok(batch);
        }
        Err(tokens.blame(
            Error::new("there is more after the last case")
                .with_help("remove it, or correct the sizes above it"),
        ))
    }

    fn read_maze(&mut self, tokens: &mut Tokens<'_>) -> Result<()> {
        let number = self.cases.len() + 1;
        let header = tokens.rest();
        let (height, width) = (
            tokens.number("the number of rows")?,
            tokens.number("the number of columns")?,
        );
        let before = if self.judge == Judge::Hdu1429 {
            Some(tokens.number("the deadline")? as f64)
        } else {
            None
        };
        Map::check_size(width, height, 1)
            .map_err(|error| tokens.blame_part(error.with_help(CHECK_SIZES), header))?;
        let (width, height, first) = (width as usize, height as usize, self.marks.len());
        for y in 0..height {
            let next_case = self.judge == Judge::Hdu1429
                && tokens.rest().starts_with(|c: char| c.is_ascii_digit());
            if tokens.at_end() || next_case {
                let promised = counted(height as u64, "row", "rows");
                return Err(
                    tokens.cut_short(format!("case {number} promises {promised} and has {y}"))
                );
            }
            self.read_row(tokens, width, (y + 1) * (width + 1) + 1)?;
        }
        let starts = self.marks[first..]
            .iter()
            .filter(|mark| mark.value == u32::from('@'))
            .count();
        if starts != 1 {
            let glyph = if self.judge == Judge::Hdu1429 {
                '@'
            } else {
                '0'
            };
            let error = Error::new(format!("case {number} has {starts} starts"))
                .with_help(format!("draw exactly one `{glyph}`"));
            return Err(tokens.blame_part(error, header));
        }
        self.cases.push(Case {
            width,
            height,
            before,
            marks: first..self.marks.len(),
        });
        Ok(())
    }

    /// Reads `width` glyphs, which may have spaces between them but no line end.
    fn read_row(&mut self, tokens: &mut Tokens<'_>, width: usize, first_cell: usize) -> Result<()> {
        let row = tokens.rest();
        let mut chars = row.chars();
        let mut x = 0;
        let wrong_length = |problem: String, rest: &str| {
            tokens.blame_part(Error::new(problem).with_help(CHECK_SIZES), rest)
        };
        while x < width {
            let rest = chars.as_str();
            let plain = match (self.judge, chars.next()) {
                (_, Some('.')) => {
                    x += 1;
                    continue;
                }
                (Judge::Hdu1429, Some(glyph @ ('*' | '@' | '^' | 'a'..='j' | 'A'..='J'))) => glyph,
                (Judge::Boj1194, Some(glyph @ ('#' | 'a'..='f' | 'A'..='F'))) => glyph,
                (Judge::Hdu1429, Some('↑')) | (Judge::Boj1194, Some('1')) => '^',
                (Judge::Boj1194, Some('0')) => '@',
                (_, None | Some('\n')) => {
                    return Err(wrong_length(
                        format!("this row has {x} cells and the header promises {width}"),
                        rest,
                    ));
                }
                (_, Some(space)) if space.is_whitespace() => continue,
                (judge, Some(glyph)) => {
                    let known = if judge == Judge::Hdu1429 {
                        ". * @ ^ a-j A-J"
                    } else {
                        ". # 0 1 a-f A-F"
                    };
                    let error = Error::new(format!("unknown glyph `{glyph}`"))
                        .with_help(format!("this judge's glyphs are {known}"));
                    return Err(tokens.blame_part(error, rest));
                }
            };
            self.marks.push(Mark {
                cell: (first_cell + x) as u32,
                value: plain.into(),
            });
            x += 1;
        }
        if chars.as_str().starts_with(|c: char| !c.is_whitespace()) {
            return Err(wrong_length(
                format!("this row has more than the {width} cells that the header promises"),
                chars.as_str(),
            ));
        }
        tokens.skip(row.len() - chars.as_str().len());
        Ok(())
    }

    fn read_room(&mut self, tokens: &mut Tokens<'_>) -> Result<()> {
        let header = tokens.rest();
        let side = tokens.number("the size of the room")?;
        Map::check_size(side, side, 1)
            .map_err(|error| tokens.blame_part(error.with_help(CHECK_SIZES), header))?;
        let (side, first) = (side as usize, self.marks.len());
        for y in 0..side {
            let mut x = tokens.skip_zeros(side);
            while x < side {
                if tokens.at_end() {
                    let (number, found) = (self.cases.len() + 1, y * side + x);
                    return Err(tokens.cut_short(format!(
                        "case {number} promises {} numbers and has {found}",
                        side * side
                    )));
                }
                let token = tokens.rest();
                match tokens.number("0, 1 or the length of a stair")? {
                    0 => {}
                    value @ 1..=MAX_STAIR => self.marks.push(Mark {
                        cell: ((y + 1) * (side + 1) + x + 1) as u32,
                        value: value as u32,
                    }),
                    _ => {
                        return Err(tokens.blame_part(
                            Error::new("this stair passes the limit of 1,000,000"),
                            token,
                        ));
                    }
                }
                x += 1 + tokens.skip_zeros(side - x - 1);
            }
        }
        self.cases.push(Case {
            width: side,
            height: side,
            before: None,
            marks: first..self.marks.len(),
        });
        Ok(())
    }

    /// The map of one case, counted from 1. With no number, the file must have only one.
    pub(crate) fn map(&self, number: Option<usize>) -> Result<Map> {
        let case = match (number, &self.cases[..]) {
            (Some(number), cases) => number.checked_sub(1).and_then(|index| cases.get(index)),
            (None, [only]) => Some(only),
            (None, _) => None,
        };
        let case = case.ok_or_else(|| {
            Error::new(format!(
                "the file has {}",
                counted(self.cases.len() as u64, "case", "cases")
            ))
            .with_help(
                "pick one with --case N, counted from 1, or answer them all with `exeunt judge`",
            )
        })?;
        let mut canvas = Canvas::default();
        canvas.draw(self, case)?;
        Ok(canvas.map)
    }
}

const CHECK_SIZES: &str = "check the sizes at the head of the case";

/// A map that case after case is drawn on, so that its cells and tiles are allocated once.
pub(crate) struct Canvas {
    map: Map,
    glyphs: Glyphs,
    stairs: FxHashMap<(u32, bool), TileId>,
}

impl Default for Canvas {
    fn default() -> Self {
        Self {
            map: Map::empty(),
            glyphs: Glyphs::default(),
            stairs: FxHashMap::default(),
        }
    }
}

impl Canvas {
    pub(crate) fn draw(&mut self, batch: &Batch, case: &Case) -> Result<&Map> {
        // Stairs of earlier cases must not count against the limit on tiles.
        if self.stairs.len() > 64 {
            *self = Self::default();
        }
        self.map.reshape(case.width, case.height, 1)?;
        self.map.before = case.before;
        self.map.expects_exit = true;
        (0..case.height).for_each(|y| self.map.row_mut(y, 0).fill(FLOOR));
        for &Mark { cell, value } in &batch.marks[case.marks.clone()] {
            let glyph = match (batch.judge, value) {
                (Judge::Swea2383, 1) => '@',
                (Judge::Swea2383, length) => {
                    self.map.cells[cell as usize] = self.stair(length, cell)?;
                    continue;
                }
                (_, glyph) => char::from(glyph as u8),
            };
            self.map.cells[cell as usize] = match self.glyphs.known(glyph) {
                Some(tile) => tile,
                None => self.glyphs.tile(glyph, &mut self.map)?.unwrap_or(WALL),
            };
        }
        Ok(&self.map)
    }

    /// Stairs that touch stay two: cells of the two colours of a chessboard get different tiles.
    fn stair(&mut self, length: u32, cell: u32) -> Result<TileId> {
        let stride = self.map.stride() as u32;
        let key = (length, (cell / stride + cell % stride).is_multiple_of(2));
        if let Some(&tile) = self.stairs.get(&key) {
            return Ok(tile);
        }
        let exit = KindSpec::Exit {
            wait: 1,
            transit: length,
            capacity: Some(3),
            rate: None,
            width: None,
            crossable: true,
        };
        let tile = self.map.define(&exit.into(), None)?;
        self.stairs.insert(key, tile);
        Ok(tile)
    }
}
