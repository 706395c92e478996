//! A finding that a project accepts, with its reason.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Finding, Location, Rule};
use serde::Deserialize;
use wildmatch::WildMatch;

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

impl Accepted {
    /// `file` is the one that was checked, which may be a world, and `folder` is the project's.
    pub fn takes(&self, finding: &Finding, file: &str, folder: &Path) -> bool {
        let location = finding.location.clone().unwrap_or_default();
        let Location {
            level,
            cell,
            entity,
            ..
        } = &location;
        let cell = cell.or(finding.at.map(|at| [at.x.into(), at.y.into()]));
        let wanted_entity = self.entity.as_ref().map(|id| match id {
            Id::Number(number) => number.to_string(),
            Id::Text(text) => text.clone(),
        });
        let takes = finding.rule == self.rule
            && (self.fits_file(file, folder) || self.fits_file(&location.file, folder))
            && fits(&self.level, level.as_deref().unwrap_or_default())
            && fits(&wanted_entity, entity.as_deref().unwrap_or_default())
            && fits(&self.message, &finding.message)
            && self.cell.is_none_or(|wanted| cell == Some(wanted));
        self.is_used.fetch_or(takes, Ordering::Relaxed);
        takes
    }

    /// `level` is the one that was checked alone.
    pub fn takes_every_softlock(&self, file: &str, level: Option<&str>, folder: &Path) -> bool {
        let is_narrow = self.cell.is_some() || self.entity.is_some() || self.message.is_some();
        self.rule == Rule::Softlock
            && !is_narrow
            && self.fits_file(file, folder)
            && fits(&self.level, level.unwrap_or_default())
    }

    fn fits_file(&self, file: &str, folder: &Path) -> bool {
        let within = Path::new(file)
            .strip_prefix(folder)
            .unwrap_or(Path::new(file));
        fits(
            &self.file,
            &within
                .to_string_lossy()
                .replace(std::path::MAIN_SEPARATOR, "/"),
        )
    }

    pub fn is_stale(&self) -> bool {
        !self.is_used.load(Ordering::Relaxed)
    }
}

fn fits(pattern: &Option<String>, text: &str) -> bool {
    pattern
        .as_ref()
        .is_none_or(|pattern| WildMatch::new(pattern).matches(text))
}
