//! Files that hold several maps: a judge's input, Sokoban collections and Moving AI scenarios.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::contest::Batch;
use super::questions::{self, Questions};
use super::sokoban;
use crate::base::text::counted;
use crate::base::{Budget, Error, ErrorKind, Format, Limits, Result};
use crate::map::{Map, Pos};
use crate::read::source::Sources;
use crate::read::{Loaded, MemoryFiles};

/// The cases of one file, from [`Reader::cases`](crate::read::Reader::cases). The file is parsed once, and each map is
/// made when it is asked for.
pub struct Cases {
    pub(crate) list: CaseList,
    pub(crate) file: String,
    pub(crate) limits: Limits,
}

pub(crate) enum CaseList {
    Judge(Batch),
    Questions(Questions),
    Sokoban {
        text: String,
        levels: Vec<Range<usize>>,
    },
}

impl Cases {
    /// How many there are.
    pub fn count(&self) -> usize {
        self.list.count()
    }

    /// For a Moving AI scenario: its map, and the start and the exit of each case. A [`Router`](crate::Router) answers
    /// them with no copy of the map.
    pub fn questions(&self) -> Option<(&Arc<Map>, &[[Pos; 2]])> {
        match &self.list {
            CaseList::Questions(questions) => Some((&questions.map, &questions.ends)),
            _ => None,
        }
    }

    /// One case, counted from 1.
    ///
    /// # Errors
    /// If there is no such case, or it is not a valid level. The others can still be read.
    pub fn get(&self, number: usize) -> Result<Loaded> {
        let budget = Budget::for_io(&self.limits, 0);
        let read = self
            .list
            .read(Some(number), &Sources::new(&MemoryFiles::new(), &budget));
        let (map, notes) = read.map_err(|error| error.in_file(&self.file))?;
        Ok(Loaded {
            map,
            notes,
            inputs: Vec::new(),
        })
    }
}

impl fmt::Debug for Cases {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} cases of {}", self.count(), self.file)
    }
}

pub(in crate::read) fn no_cases() -> Error {
    Error::of_kind(
        ErrorKind::NoCases,
        "only a judge's input, a Sokoban file and a Moving AI scenario have cases",
    )
    .with_help("read it in the format hdu1429, boj1194, swea2383 or xsb")
}

/// Whether a file is a Moving AI scenario, and no map.
pub(in crate::read) fn are_questions(
    format: Format,
    bytes: &[u8],
    path: &Path,
    sources: &Sources<'_>,
) -> Result<bool> {
    let is_named_so = path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("scen"));
    Ok((is_named_so || format == Format::MovingAi) && questions::are_in(&sources.decode(bytes)?))
}

impl CaseList {
    pub(in crate::read) fn parse(
        format: Format,
        bytes: &[u8],
        path: &Path,
        sources: &Sources<'_>,
    ) -> Result<Self> {
        if are_questions(format, bytes, path, sources)? {
            return Questions::read(&sources.decode(bytes)?, path, sources).map(Self::Questions);
        }
        match format {
            Format::Judge(judge) => Ok(Self::Judge(Batch::read(
                judge,
                &sources.decode(bytes)?,
                sources.budget,
            )?)),
            Format::Sokoban => {
                sources.reserve(bytes.len())?;
                let text = sources.decode(bytes)?.into_owned();
                let levels = sokoban::find_levels(&text, sources)?;
                Ok(Self::Sokoban { text, levels })
            }
            _ => Err(no_cases()),
        }
    }

    fn count(&self) -> usize {
        match self {
            Self::Judge(batch) => batch.cases.len(),
            Self::Questions(questions) => questions.ends.len(),
            Self::Sokoban { levels, .. } => levels.len(),
        }
    }

    /// The map of one case, and the notes on it. With no number, the file must have only one.
    pub(in crate::read) fn read(
        &self,
        number: Option<usize>,
        sources: &Sources<'_>,
    ) -> Result<(Map, Vec<String>)> {
        let count = self.count();
        let index = match number {
            Some(number) if (1..=count).contains(&number) => number - 1,
            None if count == 1 => 0,
            _ => {
                let message = format!("the file has {}", counted(count as u64, "case", "cases"));
                return Err(Error::of_kind(ErrorKind::CaseNeeded, message)
                    .with_help("pick one, counted from 1"));
            }
        };
        match self {
            Self::Judge(batch) => Ok((batch.map(index, sources.budget)?, Vec::new())),
            Self::Questions(questions) => Ok((questions.map(index, sources)?, Vec::new())),
            Self::Sokoban { text, levels } => {
                sokoban::read(&text[levels[index].clone()], text, sources)
            }
        }
    }
}
