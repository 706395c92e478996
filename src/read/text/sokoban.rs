//! Sokoban collections: levels among titles and comments, perhaps with run lengths.

use std::ops::Range;

use crate::base::{Error, Result};
use crate::map::{FLOOR, KindSpec, Map, TileId, WALL};
use crate::read::source::Sources;

const GLYPHS: &str =
    "# wall, space - _ floor, $ box, . goal, * box on goal, @ player, + player on goal";
/// Run lengths can make a short line stand for any number of cells. This is 4,096 squared.
const MOST_CELLS: usize = 1 << 24;

#[derive(Clone, Copy, PartialEq)]
enum Square {
    Wall,
    Floor,
    Goal,
    Box,
    BoxOnGoal,
    Player,
    PlayerOnGoal,
}

impl Square {
    fn of(glyph: char) -> Option<Self> {
        Some(match glyph {
            '#' => Self::Wall,
            // Levels that are copied from web pages have no-break spaces.
            ' ' | '-' | '_' | '\u{a0}' => Self::Floor,
            '.' => Self::Goal,
            '$' | 'b' => Self::Box,
            '*' | 'B' => Self::BoxOnGoal,
            '@' | 'p' => Self::Player,
            '+' | 'P' => Self::PlayerOnGoal,
            _ => return None,
        })
    }

    fn has_player(self) -> bool {
        self == Self::Player || self == Self::PlayerOnGoal
    }

    fn has_box(self) -> bool {
        self == Self::Box || self == Self::BoxOnGoal
    }

    fn has_goal(self) -> bool {
        self == Self::Goal || self == Self::BoxOnGoal || self == Self::PlayerOnGoal
    }
}

/// A line without the comment and the blanks at its end.
fn content(line: &str) -> &str {
    line.split(';').next().unwrap_or_default().trim_end()
}

/// Whether a line is drawn rather than written. One with a wrong glyph between walls counts, so that it gets an
/// error and does not cut its level in two.
fn is_row(line: &str, follows_row: bool) -> bool {
    let is_padding =
        |glyph: char| glyph.is_whitespace() || glyph.is_ascii_digit() || "-_()|".contains(glyph);
    let drawn = line.trim_matches(is_padding);
    // `#12` is a title, and `-` alone is an empty row.
    if drawn.is_empty() || line.ends_with(|glyph: char| glyph.is_ascii_digit()) {
        return follows_row && line.trim() == "-";
    }
    // A box on a goal that can never move serves as a wall.
    let is_closed = drawn.starts_with(['*', 'B']) && drawn.ends_with(['*', 'B']);
    let is_all_glyphs = drawn
        .chars()
        .all(|glyph| is_padding(glyph) || Square::of(glyph).is_some());
    if is_all_glyphs {
        drawn.contains('#')
            || (is_closed && (follows_row || drawn.len() > 1))
            || (drawn.contains('*') && drawn.contains(['$', '.', '@', '+', ' ']))
    } else {
        follows_row && drawn.starts_with('#') && drawn.ends_with('#')
    }
}

/// Where each level lies in the text.
pub(in crate::read) fn find_levels(text: &str, sources: &Sources<'_>) -> Result<Vec<Range<usize>>> {
    let mut drawings: Vec<Range<usize>> = Vec::new();
    let mut offset = 0;
    let mut is_in_comment = false;
    for line in text.split_inclusive('\n') {
        sources.budget.spend(8 + line.len())?;
        let range = offset..offset + line.len();
        offset = range.end;
        let key = line.trim().to_lowercase();
        if key == "comment:" && text[offset..].lines().any(ends_comment) {
            is_in_comment = true;
        } else if ends_comment(line) {
            is_in_comment = false;
        }
        let previous = drawings.last_mut().filter(|last| last.end == range.start);
        if is_in_comment || !is_row(content(line), previous.is_some()) {
            continue;
        }
        if let Some(previous) = previous {
            previous.end = range.end;
        } else {
            sources.reserve(2 * size_of::<Range<usize>>())?;
            drawings.push(range);
        }
    }
    // A rule or a frame round a title is no level.
    drawings.retain(|range| {
        text[range.clone()]
            .lines()
            .any(|line| content(line).contains(['$', '.', '@', '+', 'b', 'p', 'P']))
    });
    if drawings.is_empty() {
        return Err(Error::new("the file has no Sokoban level")
            .with_help(format!("draw one with {GLYPHS}")));
    }
    Ok(drawings)
}

fn ends_comment(line: &str) -> bool {
    let key = line.trim().trim_end_matches(':');
    key.eq_ignore_ascii_case("comment-end") || key.eq_ignore_ascii_case("comment_end")
}

/// The map of one level, and the notes on it. `level` is a part of `text`.
pub(in crate::read) fn read(
    level: &str,
    text: &str,
    sources: &Sources<'_>,
) -> Result<(Map, Vec<String>)> {
    let blame = |error: Error| error.at_part(text, level);
    let rows = rows_of(level, text, sources)?;
    let count = |test: fn(Square) -> bool| {
        rows.iter()
            .flatten()
            .filter(|&&square| test(square))
            .count()
    };
    let [players, boxes, goals] =
        [Square::has_player, Square::has_box, Square::has_goal].map(count);
    if players != 1 {
        let error = Error::new(format!("this level has {players} players"));
        return Err(blame(error.with_help(
            "draw one @ or +, with no blank line inside a level and one between two",
        )));
    }
    if goals == 0 {
        return Err(blame(
            Error::new("this level has no goal").with_help(GLYPHS),
        ));
    }
    let mut map = Map::empty();
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    sources
        .shape(&mut map, [width, rows.len(), 1])
        .map_err(blame)?;
    sources.reserve(2 * width * rows.len())?;
    if let Err([x, y]) = flood(
        &rows,
        |square| square != Square::Wall && !square.has_box(),
        true,
    ) {
        let error = Error::new(format!("the walls of this level are open at {x},{y}"));
        return Err(blame(error.with_help(
            "close them; the level may be cut off, or have lost its indents",
        )));
    }
    let inside = flood(&rows, |square| square != Square::Wall, false).unwrap_or_default();
    paint(&rows, &inside, &mut map)?;
    let mut notes = Vec::new();
    if boxes != goals {
        notes.push(format!(
            "the level has {boxes} boxes for {goals} goals; it is won with a box on every goal"
        ));
    }
    Ok((map, notes))
}

fn rows_of(level: &str, text: &str, sources: &Sources<'_>) -> Result<Vec<Vec<Square>>> {
    let mut rows = Vec::new();
    let mut cells = 0;
    // Tabs are of no known width, so they are only an indent that all the rows share.
    let tabs = level
        .lines()
        .map(|line| line.len() - line.trim_start_matches('\t').len())
        .min()
        .unwrap_or(0);
    for line in level.lines() {
        let glyphs = expand(&content(line)[tabs..], MOST_CELLS - cells, text)?;
        cells += glyphs.len();
        sources
            .reserve(2 * glyphs.len() + size_of::<Vec<Square>>() * glyphs.matches('|').count())?;
        sources.budget.spend(glyphs.len())?;
        for row in glyphs.split_terminator('|') {
            rows.push(row.chars().filter_map(Square::of).collect());
        }
    }
    Ok(rows)
}

/// Writes out run lengths and groups: `3#2(-$)` is `###-$-$`.
fn expand(line: &str, room: usize, text: &str) -> Result<String> {
    let mut glyphs = String::new();
    // For each open group: where it starts, and how often it stands.
    let mut groups: Vec<(usize, usize)> = Vec::new();
    let mut count: Option<usize> = None;
    for (offset, glyph) in line.char_indices() {
        let blame = |error: Error| error.at_part(text, &line[offset..]);
        if let Some(digit) = glyph.to_digit(10) {
            count = Some(
                count
                    .unwrap_or(0)
                    .saturating_mul(10)
                    .saturating_add(digit as usize),
            );
            continue;
        }
        let mut run = (glyphs.len(), count.take().unwrap_or(1));
        if run.1 == 0 {
            return Err(blame(Error::new("a run of length 0").with_help(GLYPHS)));
        }
        match glyph {
            '(' => {
                groups.push(run);
                continue;
            }
            ')' => {
                run = groups
                    .pop()
                    .ok_or_else(|| blame(Error::new("this `)` closes no group")))?
            }
            _ if glyph == '|' || Square::of(glyph).is_some() => glyphs.push(glyph),
            '\t' => {
                return Err(blame(
                    Error::new("a tab in a level").with_help("write spaces or -"),
                ));
            }
            _ => {
                return Err(blame(
                    Error::new(format!("unknown glyph `{glyph}`")).with_help(GLYPHS),
                ));
            }
        }
        let (start, times) = run;
        if (glyphs.len() - start)
            .saturating_mul(times)
            .saturating_add(start)
            > room
        {
            return Err(blame(Error::too_large(
                "the level passes the limit of 16,777,216 cells",
            )));
        }
        if times > 1 {
            let more = glyphs[start..].repeat(times - 1);
            glyphs += &more;
        }
    }
    if !groups.is_empty() {
        return Err(Error::new("a `(` in this row is not closed").at_part(text, line));
    }
    Ok(glyphs)
}

/// The squares that join the player's through those that `passes`. If they `must_be_closed`, the error is one
/// at the edge of the drawing.
fn flood(
    rows: &[Vec<Square>],
    passes: fn(Square) -> bool,
    must_be_closed: bool,
) -> std::result::Result<Vec<Vec<bool>>, [usize; 2]> {
    let mut reached: Vec<Vec<bool>> = Vec::new();
    let mut open = Vec::new();
    for (y, row) in rows.iter().enumerate() {
        reached.push(row.iter().map(|square| square.has_player()).collect());
        open.extend(
            row.iter()
                .position(|square| square.has_player())
                .map(|x| [x, y]),
        );
    }
    while let Some([x, y]) = open.pop() {
        for [next_x, next_y] in [
            [x.wrapping_sub(1), y],
            [x + 1, y],
            [x, y.wrapping_sub(1)],
            [x, y + 1],
        ] {
            match rows.get(next_y).and_then(|row| row.get(next_x)) {
                None if must_be_closed => return Err([x, y]),
                Some(&square) if passes(square) && !reached[next_y][next_x] => {
                    reached[next_y][next_x] = true;
                    open.push([next_x, next_y]);
                }
                None | Some(_) => {}
            }
        }
    }
    Ok(reached)
}

/// Floor outside the walls is left as wall.
fn paint(rows: &[Vec<Square>], inside: &[Vec<bool>], map: &mut Map) -> Result<()> {
    let goal = KindSpec::Plate {
        name: "goal".to_owned(),
        walker: Some(false),
        colour: None,
    };
    let goal = map.define(&goal.into(), None)?;
    let mut define = |kind: KindSpec| -> Result<[TileId; 2]> {
        let spec = kind.into();
        let on_floor = map.define(&spec, None)?;
        let on_goal = map.define(&spec, None)?;
        map.put_on(on_goal, goal)?;
        Ok([on_floor, on_goal])
    };
    let [block, block_on_goal] = define(KindSpec::Block {
        on: None,
        colour: None,
    })?;
    let [player, player_on_goal] = define(KindSpec::plain_person())?;
    for (y, row) in rows.iter().enumerate() {
        for (x, square) in row.iter().enumerate() {
            map.row_mut(y, 0)[x] = match square {
                Square::Floor if inside[y][x] => FLOOR,
                Square::Floor | Square::Wall => WALL,
                Square::Goal => goal,
                Square::Box => block,
                Square::BoxOnGoal => block_on_goal,
                Square::Player => player,
                Square::PlayerOnGoal => player_on_goal,
            };
        }
    }
    Ok(())
}
