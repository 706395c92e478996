//! The findings that a project accepts, each with its reason.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Finding, Location, Rule};
use serde::Deserialize;
use wildmatch::WildMatch;

use super::paths;

/// All that it gives must fit. Its texts may have `*` and `?`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Accepted {
    pub rule: Rule,
    file: Option<String>,
    level: Option<String>,
    cell: Option<[i64; 2]>,
    entity: Option<Id>,
    message: Option<String>,
    pub reason: Reason,
    #[serde(skip)]
    is_used: AtomicBool,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "an entity is given by its id, a number or a text"
)]
enum Id {
    Number(u64),
    Text(String),
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Reason(pub String);

impl TryFrom<String> for Reason {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.trim().is_empty() {
            Err("say why the finding is accepted")
        } else {
            Ok(Self(text))
        }
    }
}

/// A project's entries, with an index, as it may have one for each of thousands of levels.
#[derive(Default, Deserialize)]
#[serde(from = "Vec<Accepted>")]
pub struct Acceptances {
    entries: Vec<Accepted>,
    /// By their file and level, where those have no wildcard.
    by_place: HashMap<[Option<String>; 2], Vec<usize>>,
}

impl From<Vec<Accepted>> for Acceptances {
    fn from(entries: Vec<Accepted>) -> Self {
        let mut by_place = HashMap::<_, Vec<usize>>::new();
        for (index, entry) in entries.iter().enumerate() {
            let place = [&entry.file, &entry.level]
                .map(|pattern| pattern.clone().filter(|text| !text.contains(['*', '?'])));
            by_place.entry(place).or_default().push(index);
        }
        Self { entries, by_place }
    }
}

impl Acceptances {
    /// The first entry that takes a finding. `file` is the one that was checked, which may be a world, and `folder`
    /// is the project's.
    pub fn of(&self, finding: &Finding, file: &str, folder: &Path) -> Option<&Accepted> {
        let location = finding.location.clone().unwrap_or_default();
        let level = location.level.as_deref().unwrap_or_default();
        let mut indices = self.at(file, level, folder);
        indices.extend(self.at(&location.file, level, folder));
        let index = indices
            .into_iter()
            .filter(|&index| self.entries[index].takes(finding, &location))
            .min()?;
        self.entries[index].is_used.store(true, Ordering::Relaxed);
        Some(&self.entries[index])
    }

    /// Whether one entry takes all the softlocks of a file, or of a level of it that is checked alone.
    pub fn take_every_softlock(&self, file: &str, level: Option<&str>, folder: &Path) -> bool {
        let indices = self.at(file, level.unwrap_or_default(), folder);
        indices
            .into_iter()
            .map(|index| &self.entries[index])
            .any(|entry| {
                entry.rule == Rule::Softlock
                    && entry.cell.is_none()
                    && entry.entity.is_none()
                    && entry.message.is_none()
            })
    }

    /// Those that have taken no finding.
    pub fn stale(&self) -> impl Iterator<Item = &Accepted> {
        self.entries
            .iter()
            .filter(|entry| !entry.is_used.load(Ordering::Relaxed))
    }

    /// The indices of the entries that fit a file and a level.
    fn at(&self, file: &str, level: &str, folder: &Path) -> Vec<usize> {
        if self.entries.is_empty() {
            return Vec::new();
        }
        let path = Path::new(file);
        let file = paths::within(path, folder)
            .unwrap_or_else(|| paths::with_slashes(path.strip_prefix(folder).unwrap_or(path)));
        let mut indices: Vec<usize> = Vec::new();
        for own_file in [None, Some(file.clone())] {
            for own_level in [None, Some(level.to_owned())] {
                indices.extend(
                    self.by_place
                        .get(&[own_file.clone(), own_level])
                        .into_iter()
                        .flatten(),
                );
            }
        }
        indices.retain(|&index| {
            fits(&self.entries[index].file, &file) && fits(&self.entries[index].level, level)
        });
        indices
    }
}

impl Accepted {
    /// For a finding in a file and a level that it fits.
    fn takes(&self, finding: &Finding, location: &Location) -> bool {
        let cell = location
            .cell
            .or(finding.at.map(|at| [at.x.into(), at.y.into()]));
        let wanted_entity = self.entity.as_ref().map(|id| match id {
            Id::Number(number) => number.to_string(),
            Id::Text(text) => text.clone(),
        });
        finding.rule == self.rule
            && self.cell.is_none_or(|wanted| cell == Some(wanted))
            && fits(
                &wanted_entity,
                location.entity.as_deref().unwrap_or_default(),
            )
            && fits(&self.message, &finding.message)
    }
}

fn fits(pattern: &Option<String>, text: &str) -> bool {
    pattern
        .as_ref()
        .is_none_or(|pattern| WildMatch::new(pattern).matches(text))
}
