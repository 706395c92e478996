//! A Moving AI `.scen` file: a list of starts and goals on a map that lies beside it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::movingai;
use crate::base::{Error, ErrorKind, Result};
use crate::map::{Map, Pos};
use crate::read::source::{Sources, folder_of};

/// The width, the height, the start, the goal and the length.
const LAST_COLUMNS: usize = 7;

pub(crate) struct Questions {
    pub map: Arc<Map>,
    pub ends: Vec<[Pos; 2]>,
}

struct Row<'a> {
    map: &'a str,
    size: [u32; 2],
    ends: [Pos; 2],
}

/// Whether a text begins as such a file does.
pub(in crate::read) fn are_in(text: &str) -> bool {
    text.trim_start().starts_with("version")
}

impl Questions {
    pub(in crate::read) fn read(text: &str, path: &Path, sources: &Sources<'_>) -> Result<Self> {
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let mut first: Option<(&str, Map)> = None;
        let mut ends = Vec::new();
        for line in lines.skip(1) {
            sources.budget.spend(line.len())?;
            sources.reserve(2 * size_of::<[Pos; 2]>())?;
            let row = row_of(line).ok_or_else(|| {
                Error::new("not a question of a Moving AI scenario")
                    .with_help("a line has a bucket, the map, its width and height, x and y of the start and of the goal, and a length")
                    .at_part(text, line)
            })?;
            let (name, map) = match &first {
                Some(first) => first,
                None => first.insert((row.map, open_map(row.map, path, sources)?)),
            };
            check(&row, name, map).map_err(|error| error.at_part(text, line))?;
            ends.push(row.ends);
        }
        let (_, mut map) = first.ok_or_else(|| Error::new("the scenario lists no questions"))?;
        map.cells.note_bare_stretches();
        Ok(Self {
            map: Arc::new(map),
            ends,
        })
    }

    pub(super) fn map(&self, index: usize, sources: &Sources<'_>) -> Result<Map> {
        sources.reserve(self.map.bytes())?;
        let [from, to] = self.ends[index];
        self.map.between(from, to)
    }
}

/// The columns are taken from both ends, as the map's name may have spaces.
fn row_of(line: &str) -> Option<Row<'_>> {
    let (_bucket, mut rest) = line.split_once([' ', '\t'])?;
    let mut columns = [""; LAST_COLUMNS];
    for column in columns.iter_mut().rev() {
        (rest, *column) = rest.trim_ascii_end().rsplit_once([' ', '\t'])?;
    }
    let pair = |first: usize| {
        Some([
            columns[first].parse::<u32>().ok()?,
            columns[first + 1].parse().ok()?,
        ])
    };
    Some(Row {
        map: rest.trim_ascii(),
        size: pair(0)?,
        ends: [pair(2)?.into(), pair(4)?.into()],
    })
}

fn check(row: &Row<'_>, name: &str, map: &Map) -> Result<()> {
    if row.map != name {
        return Err(Error::new(format!(
            "this question is about {}, and the first about {name}",
            row.map
        ))
        .with_help("keep the questions of each map in a file of their own"));
    }
    let ([width, height], own) = (row.size, [map.width(), map.height()]);
    if row.size != own {
        return Err(Error::new(format!(
            "this question is for a map of {width} × {height}, and {name} is {} × {}",
            own[0], own[1]
        ))
        .with_help("use the map that the scenario was made for"));
    }
    Ok(())
}

/// Published scenarios name a folder of their maker's, so the map is looked for by its bare name too.
fn open_map(name: &str, scenario: &Path, sources: &Sources<'_>) -> Result<Map> {
    let bare_name = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let places: [PathBuf; 2] = [bare_name, name].map(|name| folder_of(scenario).join(name));
    for place in &places {
        match sources.parse(place, |text| movingai::read(text, sources)) {
            Err(error) if error.kind() == ErrorKind::Io => {}
            read => return read,
        }
    }
    Err(Error::of_kind(
        ErrorKind::Io,
        format!(
            "cannot read {}, the map of this Moving AI scenario",
            places[0].display()
        ),
    )
    .with_help("put the map in the scenario's folder"))
}
