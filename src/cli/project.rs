//! `exeunt.toml`: the levels of a game, how to read and ask each, and the findings that its makers accept.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::read::{self, Reader};
use crate::{Pos, Rule};
use serde::Deserialize;

use super::accepted::Acceptances;
use super::args::{CountName, GoalName, Walker};
use super::batch::Entry;
use super::failure::Failure;
use super::paths;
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
    pub accept: Acceptances,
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
#[derive(Default)]
struct MapsOfFile {
    maps: Vec<(Option<String>, Chosen)>,
    by_name: HashMap<String, usize>,
    /// The file, parsed once for all its levels.
    parsed: Option<read::Levels>,
}

/// The maps that a project names, by their files.
pub struct Listing {
    project: Arc<Project>,
    order: Vec<PathBuf>,
    files: BTreeMap<PathBuf, MapsOfFile>,
    /// Maps that share rules share a reader, which then knows the rules that none has used.
    readers: BTreeMap<PathBuf, Reader>,
}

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

    /// Each map comes once, where it is first named, and a later entry amends an earlier one. With `wanted`, it is
    /// only for those files, which are given in full, and a pattern may fit no file.
    pub fn list(
        self,
        settings: &Settings,
        wanted: Option<&HashSet<PathBuf>>,
    ) -> Result<Listing, Failure> {
        let mut order = Vec::new();
        let mut files = BTreeMap::<PathBuf, MapsOfFile>::new();
        for levels in &self.levels {
            for mut path in self.files_of(levels, wanted.is_some())? {
                if let Some(wanted) = wanted {
                    match paths::in_full(&path).filter(|whole| wanted.contains(whole)) {
                        Some(whole) => path = whole,
                        None => continue,
                    }
                }
                if !files.contains_key(&path) {
                    order.push(path.clone());
                }
                let maps = files.entry(path.clone()).or_default();
                if levels.each_level && maps.parsed.is_none() {
                    maps.parsed = Some(settings.levels(&path)?);
                }
                levels.amend(maps);
            }
        }
        if order.is_empty() && wanted.is_none() {
            return Err(self.fault("it names no levels"));
        }
        Ok(Listing {
            project: Arc::new(self),
            order,
            files,
            readers: BTreeMap::new(),
        })
    }

    fn files_of(&self, levels: &Levels, may_be_none: bool) -> Result<Vec<PathBuf>, Failure> {
        let mut excluded = HashSet::from([self.path.clone()]);
        for pattern in levels.exclude.iter().flat_map(Globs::patterns) {
            excluded.extend(self.find(pattern)?);
        }
        let mut files = Vec::new();
        for pattern in levels.files.patterns() {
            let found = self.find(pattern)?;
            if found.is_empty() && !may_be_none {
                return Err(self.fault(&format!("no file fits `{pattern}`")));
            }
            files.extend(found.into_iter().filter(|path| !excluded.contains(path)));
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

impl Listing {
    pub fn all_entries(mut self, settings: &Settings, flags: Walker) -> Vec<Entry> {
        let mut entries = Vec::new();
        for path in std::mem::take(&mut self.order) {
            entries.extend(
                self.entries(&path, &path, settings, flags)
                    .unwrap_or_default(),
            );
        }
        entries
    }

    /// Those of a file that is listed as `key`, if it is. Flags amend them all.
    pub fn entries(
        &mut self,
        key: &Path,
        path: &Path,
        settings: &Settings,
        flags: Walker,
    ) -> Option<Vec<Entry>> {
        let Self {
            project,
            files,
            readers,
            ..
        } = self;
        let file = files.get(key)?;
        let mut parsed = file.parsed.clone().filter(|_| key == path);
        if parsed.is_none() && file.maps.len() > 1 {
            // If it cannot be parsed, each of its levels says so.
            parsed = settings.levels(path).ok();
        }
        let mut entries = Vec::new();
        for (level, chosen) in file.picked(settings.flags.level.as_deref()) {
            let mut own = settings.clone();
            if let (None, Some(rules)) = (
                &own.flags.rules,
                chosen.rules.as_ref().or(project.rules.as_ref()),
            ) {
                let rules = project.folder().join(rules);
                let reader = readers
                    .entry(rules.clone())
                    .or_insert_with(|| own.reader.clone().rules(&rules));
                own.reader = reader.clone();
                own.flags.rules = Some(rules);
            }
            if let Some(level) = settings.flags.level.clone().or(level.clone()) {
                own = own.for_level(level, parsed.as_ref());
            }
            let time_limit = chosen.time_limit.or(project.time_limit);
            own.flags.time_limit = own
                .flags
                .time_limit
                .or(time_limit.map(|Seconds(limit)| limit));
            entries.push(Entry {
                before: chosen.before,
                project: Arc::clone(project),
                ..Entry::new(path, &Arc::new(own), flags.or(chosen.walker))
            });
        }
        Some(entries)
    }
}

impl MapsOfFile {
    /// A level that a flag names is read as it is listed, or else as the file's first map is.
    fn picked(&self, level: Option<&str>) -> &[(Option<String>, Chosen)] {
        match level {
            Some(name) => {
                let index = self.by_name.get(name).copied().unwrap_or(0);
                self.maps.get(index..=index).unwrap_or_default()
            }
            None => &self.maps,
        }
    }
}

impl Levels {
    /// With no names, it applies to all the maps that the file has so far, or else to the whole file.
    fn amend(&self, file: &mut MapsOfFile) {
        let names = match &file.parsed {
            Some(parsed) if self.each_level => parsed.names(),
            _ => self.level.as_slice(),
        };
        if names.is_empty() && file.maps.is_empty() {
            file.maps.push((None, Chosen::default()));
        }
        let mut indices = Vec::new();
        if names.is_empty() {
            indices.extend(0..file.maps.len());
        }
        for name in names {
            indices.push(*file.by_name.entry(name.clone()).or_insert_with(|| {
                file.maps.push((Some(name.clone()), Chosen::default()));
                file.maps.len() - 1
            }));
        }
        let walker = Walker {
            goal: self.goal,
            count: self.count,
            from: self.start.map(|Cell(at)| at),
            to: self.exit.map(|Cell(at)| at),
        };
        for index in indices {
            let (_, chosen) = &mut file.maps[index];
            chosen.rules = self.rules.clone().or(chosen.rules.take());
            chosen.walker = walker.or(chosen.walker);
            chosen.before = self.before.or(chosen.before);
            chosen.time_limit = self.time_limit.or(chosen.time_limit);
        }
    }
}
