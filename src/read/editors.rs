//! What a reader does for editors' levels: it joins a level to its rules, or writes rules to start from.

use std::path::Path;
use std::sync::Arc;

use super::level::tiled::{self, Request};
use super::level::{self, Level, Rules, glyphs, godot, ldtk};
use super::source::Sources;
use super::{Reader, foreign};
use crate::base::{Budget, Error, ErrorKind, Format, Result};
use crate::map::{Doubt, Location, Map, Unclear};

/// What a level is read from.
#[derive(Clone, Copy)]
pub(super) enum Input<'a> {
    Bytes(&'a [u8]),
    Project(&'a ldtk::Project),
}

/// The map with more doubts, and the notes on it. [`Reader::unused_rules`] tells of rules.
fn with_doubts(mut map: Map, more: Vec<Doubt>) -> (Map, Vec<String>) {
    for doubt in more {
        Arc::make_mut(&mut map.provenance.suspicions).add_for_all_zones(doubt);
    }
    map.select_doubts();
    let doubts = map
        .doubts()
        .iter()
        .filter(|doubt| doubt.cause != Unclear::UnusedRule);
    let notes = doubts.map(|doubt| doubt.message.clone()).collect();
    (map, notes)
}

impl Reader {
    /// Whether the file is an editor's level, and this reader has no rules for it.
    pub fn lacks_rules(&self, path: impl AsRef<Path>) -> bool {
        self.rules_file.is_none() && self.format_of(path.as_ref()).is_an_editors()
    }

    /// A rules file to start from for an editor's level: all that is in it, and guesses from the names. For a
    /// DXF or DWG drawing, a scenario.
    ///
    /// # Errors
    /// If the bytes are not a valid file of one of those formats.
    pub fn starter_rules(&self, bytes: &[u8], path: impl AsRef<Path>) -> Result<String> {
        let path = path.as_ref();
        #[cfg(feature = "cad")]
        if let format @ (Format::Dxf | Format::Dwg) = self.format_of(path) {
            let budget = Budget::for_io(&self.limits, bytes.len());
            let starter = super::cad::starter(bytes, path, format, &self.sources(&budget));
            return starter.map_err(|error| error.in_file(&path.to_string_lossy()));
        }
        self.starter_rules_for_all(&[(bytes, path)])
    }

    /// As [`starter_rules`](Self::starter_rules), for the bytes and paths of several levels together.
    ///
    /// # Errors
    /// If one is not a valid file of an editor.
    pub fn starter_rules_for_all(&self, files: &[(&[u8], &Path)]) -> Result<String> {
        let budget = Budget::for_io(
            &self.limits,
            files.iter().map(|(bytes, _)| bytes.len()).sum(),
        );
        let sources = self.sources(&budget);
        let mut levels = Vec::new();
        for &(bytes, path) in files {
            let level =
                sources.for_a_moment(|sources| self.parse_level(bytes, path, None, sources));
            let level = level.map_err(|error| error.in_file(&path.to_string_lossy()))?;
            sources.reserve(level.bytes())?;
            levels.push(level);
        }
        level::starter_rules(&levels, &sources)
    }

    /// The rules that have matched nothing in any level read so far, each described with its line.
    pub fn unused_rules(&self) -> Vec<String> {
        let with_line = |Doubt {
                             location, message, ..
                         }: Doubt| {
            format!(
                "{}, line {}: {message}",
                location.file,
                location.line.unwrap_or(1)
            )
        };
        self.doubts_about_rules()
            .into_iter()
            .map(with_line)
            .collect()
    }

    /// As [`unused_rules`](Self::unused_rules), as data.
    pub fn doubts_about_rules(&self) -> Vec<Doubt> {
        match self.rules.get() {
            Some(Ok(rules)) => rules.never_used(),
            Some(Err(_)) | None => Vec::new(),
        }
    }

    /// Whether the rules have been read, and make what is not understood an error.
    pub fn is_strict(&self) -> bool {
        matches!(self.rules.get(), Some(Ok(rules)) if rules.is_strict)
    }

    /// What a level has on a cell or, with none, its layers and classes. The rules are read afresh.
    #[cfg(feature = "cli")]
    pub(crate) fn things(
        &self,
        path: &Path,
        at: Option<crate::map::Pos>,
    ) -> Result<Vec<level::inventory::Thing>> {
        let Some(file) = &self.rules_file else {
            return Ok(Vec::new());
        };
        let budget = Budget::for_io(&self.limits, 0);
        let sources = self.sources(&budget);
        let rules = sources.parse(file, |text| {
            Rules::parse(text, &file.to_string_lossy(), &sources)
        })?;
        let bytes = sources.bytes(path)?;
        let level = match self.format_of(path) {
            Format::Grid => {
                glyphs::read(&sources.decode(&bytes)?, path, &rules, &sources)?.unwrap_or_default()
            }
            _ => self.parse_level(&bytes, path, Some(&rules), &sources)?,
        };
        Ok(match at {
            Some(at) => level::inventory::on_cell(&level, &rules, at),
            None => level::inventory::of_level(&level, &rules),
        })
    }

    /// The map, and the notes on it.
    pub(super) fn read_level(
        &self,
        input: Input<'_>,
        path: &Path,
        sources: &Sources<'_>,
    ) -> Result<(Map, Vec<String>)> {
        let Some(file) = &self.rules_file else {
            return self.read_by_guesses(input, path, sources);
        };
        let rules = self.cached_rules(file, sources)?;
        let level = match input {
            Input::Bytes(bytes) => self.parse_level(bytes, path, Some(rules), sources)?,
            Input::Project(project) => project.read(self.level.as_deref(), Some(rules), sources)?,
        };
        self.paint(rules, &level, sources)
    }

    /// A grid of a game's own glyphs or numbers, if the rules name any of them.
    pub(super) fn read_glyphs(
        &self,
        text: &str,
        path: &Path,
        sources: &Sources<'_>,
    ) -> Result<Option<(Map, Vec<String>)>> {
        let Some(file) = &self.rules_file else {
            return Ok(None);
        };
        let rules = self.cached_rules(file, sources)?;
        let level = glyphs::read(text, path, rules, sources)?;
        level
            .map(|level| self.paint(rules, &level, sources))
            .transpose()
    }

    fn paint(
        &self,
        rules: &Rules,
        level: &Level,
        sources: &Sources<'_>,
    ) -> Result<(Map, Vec<String>)> {
        let (map, mut unused) = level::paint(rules, level, sources)?;
        if self.shares_rules {
            unused.clear();
        }
        Ok(with_doubts(map, unused))
    }

    fn read_by_guesses(
        &self,
        input: Input<'_>,
        path: &Path,
        sources: &Sources<'_>,
    ) -> Result<(Map, Vec<String>)> {
        let levels = [match input {
            Input::Bytes(bytes) => self.parse_level(bytes, path, None, sources)?,
            Input::Project(project) => project.read(self.level.as_deref(), None, sources)?,
        }];
        let guesses = Rules::parse(
            &level::starter_rules(&levels, sources)?,
            "the guessed rules",
            sources,
        )?;
        let (map, _) = level::paint(&guesses, &levels[0], sources)?;
        let doubt = Doubt {
            cause: Unclear::Guessed,
            at: None,
            location: Location {
                file: path.to_string_lossy().into_owned(),
                ..Location::default()
            },
            message: "there are no rules, so the level was read by guesses from its names"
                .to_owned(),
            rule: None,
        };
        Ok(with_doubts(map, vec![doubt]))
    }

    pub(super) fn editor_of(&self, path: &Path, text: &str) -> Result<Format> {
        match self.format_of(path) {
            Format::Tiled
                if self.format.is_none()
                    && text.trim_start().starts_with('{')
                    && ldtk::is_ldtk(text) =>
            {
                Ok(Format::Ldtk)
            }
            format if format.is_an_editors() => Ok(format),
            _ => Err(Error::of_kind(
                ErrorKind::NoLevels,
                "only the files of LDtk, Tiled and Godot have levels and a starter",
            )),
        }
    }

    fn request<'a>(&'a self, path: &'a Path, rules: Option<&'a Rules>) -> Request<'a> {
        Request {
            path,
            is_world: self.format_of(path) == Format::World,
            only: self.level.as_deref(),
            rules,
            folders: &self.folders,
        }
    }

    fn parse_level(
        &self,
        bytes: &[u8],
        path: &Path,
        rules: Option<&Rules>,
        sources: &Sources<'_>,
    ) -> Result<Level> {
        let text = sources.decode(bytes)?;
        match self.editor_of(path, &text)? {
            Format::Ldtk => ldtk::Project::parse(&text, path, sources)?.read(
                self.level.as_deref(),
                rules,
                sources,
            ),
            Format::Godot => {
                tiled::pick(&[path], self.level.as_deref())?;
                godot::read(&text, path, rules, sources)
            }
            _ => tiled::read(&text, &self.request(path, rules), sources)
                .map_err(|error| foreign::named(path, bytes, sources).unwrap_or(error)),
        }
    }

    /// The rules are read once for all levels, unless a limit of one level's reading gets in the way.
    fn cached_rules(&self, file: &Path, sources: &Sources<'_>) -> Result<&Rules> {
        sources.note_input(file);
        let rules = match self.rules.get() {
            Some(known) => known,
            None => match sources.parse(file, |text| {
                Rules::parse(text, &file.to_string_lossy(), sources)
            }) {
                Err(error) if error.stopped().is_some() => return Err(error),
                parsed => self.rules.get_or_init(|| parsed),
            },
        };
        rules.as_ref().map_err(Error::clone)
    }
}
