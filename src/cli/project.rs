//! `exeunt.toml`: the levels of a game, how to read and ask each, and the findings that its makers accept.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::read::Reader;
use crate::{Pos, Rule};
use serde::Deserialize;

use super::accepted::Accepted;
use super::args::{CountName, GoalName, Walker};
use super::batch::Entry;
use super::failure::Failure;
use super::settings::Settings;

pub const FILE_NAME: &str = "exeunt.toml";

const EXAMPLE: &str = r#"give the levels, or write an exeunt.toml such as: rules = "rules.toml", time_limit = 60 and levels = [{ files = "levels/*.tmx" }], each on a line"#;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Project {
    rules: Option<PathBuf>,
    time_limit: Option<Seconds>,
    #[serde(default)]
    pub deny: Vec<Rule>,
    #[serde(default)]
    pub allow: Vec<Rule>,
    levels: Vec<Levels>,
    #[serde(default)]
    pub accept: Vec<Accepted>,
    #[serde(skip)]
    pub path: PathBuf,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Levels {
    files: Globs,
    exclude: Option<Globs>,
    level: Option<String>,
    #[serde(default)]
    each_level: bool,
    rules: Option<PathBuf>,
    start: Option<Cell>,
    exit: Option<Cell>,
    goal: Option<GoalName>,
    count: Option<CountName>,
    before: Option<f64>,
    time_limit: Option<Seconds>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "files are written \"levels/*.tmx\", or as a list of such"
)]
enum Globs {
    One(String),
    Each(Vec<String>),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Vec<u32>")]
struct Cell(Pos);

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
struct Seconds(Duration);

impl TryFrom<Vec<u32>> for Cell {
    type Error = &'static str;

    fn try_from(numbers: Vec<u32>) -> Result<Self, Self::Error> {
        match numbers[..] {
            [x, y] => Ok(Self([x, y].into())),
            [x, y, floor] => Ok(Self([x, y, floor].into())),
            _ => Err("a position is [x, y] or [x, y, floor]"),
        }
    }
}

impl TryFrom<f64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        Duration::try_from_secs_f64(seconds)
            .map(Self)
            .map_err(|_| "a time limit is seconds, 0 or more")
    }
}

/// One map to check, as the entries so far describe it.
#[derive(Default)]
struct Chosen {
    rules: Option<PathBuf>,
    walker: Walker,
    before: Option<f64>,
    time_limit: Option<Seconds>,
}

/// The maps of one file: the whole of it, or levels by name.
type MapsOfFile = Vec<(Option<String>, Chosen)>;

impl Project {
    pub fn read(named: Option<&Path>, settings: &Settings) -> Result<Self, Failure> {
        let path = named.unwrap_or(Path::new(FILE_NAME));
        if named.is_none() && !path.exists() {
            return Err(Failure::Usage(format!(
                "there is no map to check, and no {FILE_NAME} in this folder; {EXAMPLE}"
            )));
        }
        let project = settings.reader(settings.limits).toml(path)?;
        Ok(Self {
            path: path.to_owned(),
            ..project
        })
    }

    /// The folder that its paths start from.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Each map comes once, where it is first named. A later entry amends an earlier one, and flags amend all.
    pub fn entries(&self, settings: &Settings, flags: Walker) -> Result<Vec<Entry>, Failure> {
        let mut order = Vec::new();
        let mut maps = BTreeMap::<PathBuf, MapsOfFile>::new();
        for levels in &self.levels {
            for path in self.files_of(levels)? {
                if !maps.contains_key(&path) {
                    order.push(path.clone());
                }
                let names = match levels.each_level {
                    true => settings.level_names(&path)?,
                    false => Vec::from_iter(levels.level.clone()),
                };
                levels.amend(maps.entry(path).or_default(), names);
            }
        }
        if order.is_empty() {
            return Err(self.fault("it names no levels"));
        }

        let mut readers = BTreeMap::<PathBuf, Reader>::new();
        let mut entries = Vec::new();
        for path in order {
            for (level, chosen) in maps.remove(&path).unwrap_or_default() {
                let mut own = settings.clone();
                if let (None, Some(rules)) = (
                    &own.flags.rules,
                    chosen.rules.as_ref().or(self.rules.as_ref()),
                ) {
                    let rules = self.folder().join(rules);
                    // Maps that share rules share a reader, which then knows the rules that none has used.
                    own.reader = readers
                        .entry(rules.clone())
                        .or_insert_with(|| own.reader.clone().rules(&rules))
                        .clone();
                    own.flags.rules = Some(rules);
                }
                if let Some(level) = level {
                    own = own.for_level(level);
                }
                let time_limit = chosen
                    .time_limit
                    .or(self.time_limit)
                    .map(|Seconds(limit)| limit);
                own.flags.time_limit = own.flags.time_limit.or(time_limit);
                entries.push(Entry {
                    before: chosen.before,
                    ..Entry::new(&path, &Arc::new(own), flags.or(chosen.walker))
                });
            }
        }
        Ok(entries)
    }

    fn files_of(&self, levels: &Levels) -> Result<Vec<PathBuf>, Failure> {
        let mut excluded = Vec::new();
        for pattern in levels.exclude.iter().flat_map(Globs::patterns) {
            excluded.extend(self.find(pattern)?);
        }
        let mut files = Vec::new();
        for pattern in levels.files.patterns() {
            let found = self.find(pattern)?;
            if found.is_empty() {
                return Err(self.fault(&format!("no file fits `{pattern}`")));
            }
            files.extend(
                found
                    .into_iter()
                    .filter(|path| !excluded.contains(path) && *path != self.path),
            );
        }
        Ok(files)
    }

    /// The files that fit a pattern, in the order of their names.
    fn find(&self, pattern: &str) -> Result<Vec<PathBuf>, Failure> {
        let folder = glob::Pattern::escape(&self.folder().to_string_lossy());
        let whole = Path::new(&folder).join(pattern.trim_start_matches("./"));
        let paths = glob::glob(&whole.to_string_lossy())
            .map_err(|cause| self.fault(&format!("`{pattern}` is not a pattern: {}", cause.msg)))?;
        let mut files = Vec::new();
        for path in paths {
            let path = path.map_err(|cause| self.fault(&cause.to_string()))?;
            if path.is_file() {
                files.push(path);
            }
        }
        Ok(files)
    }

    fn fault(&self, problem: &str) -> Failure {
        Failure::Usage(format!("{}: {problem}", self.path.display()))
    }
}

impl Globs {
    fn patterns(&self) -> &[String] {
        match self {
            Self::One(pattern) => std::slice::from_ref(pattern),
            Self::Each(patterns) => patterns,
        }
    }
}

impl Levels {
    /// With no names, it applies to all the maps that the file has so far, or else to the whole file.
    fn amend(&self, maps: &mut MapsOfFile, names: Vec<String>) {
        if names.is_empty() && maps.is_empty() {
            maps.push((None, Chosen::default()));
        }
        for name in &names {
            if maps.iter().all(|(known, _)| known.as_ref() != Some(name)) {
                maps.push((Some(name.clone()), Chosen::default()));
            }
        }
        let walker = Walker {
            goal: self.goal,
            count: self.count,
            from: self.start.map(|Cell(at)| at),
            to: self.exit.map(|Cell(at)| at),
        };
        for (level, chosen) in maps {
            if names.is_empty() || level.as_ref().is_some_and(|level| names.contains(level)) {
                chosen.rules = self.rules.clone().or(chosen.rules.take());
                chosen.walker = walker.or(chosen.walker);
                chosen.before = self.before.or(chosen.before);
                chosen.time_limit = self.time_limit.or(chosen.time_limit);
            }
        }
    }
}
