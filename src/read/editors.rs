//! What a reader does for editors' levels: it joins a level to its rules, or writes rules to start from.

use std::path::Path;

use super::Reader;
use super::level::tiled::{self, Request};
use super::level::{self, Level, Rules, ldtk};
use super::source::Sources;
use crate::base::{Budget, Error, ErrorKind, Format, Result};
use crate::map::{Doubt, Location, Map, Unclear};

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
    /// If one is not a valid LDtk or Tiled file.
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

    /// The names that [`level`](Self::level) takes for a file, in the file's order.
    ///
    /// # Errors
    /// If the bytes are not a valid LDtk or Tiled file.
    pub fn level_names(&self, bytes: &[u8], path: impl AsRef<Path>) -> Result<Vec<String>> {
        let path = path.as_ref();
        let budget = Budget::for_io(&self.limits, bytes.len());
        let sources = self.sources(&budget);
        let names = sources
            .decode(bytes)
            .and_then(|text| match self.editor_of(path, &text)? {
                Format::Ldtk => ldtk::level_names(&text, &sources),
                _ => tiled::level_names(&text, &self.request(path, None), &sources),
            });
        names.map_err(|error| error.in_file(&path.to_string_lossy()))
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

    /// The map, and the notes on it.
    pub(super) fn read_level(
        &self,
        bytes: &[u8],
        path: &Path,
        sources: &Sources<'_>,
    ) -> Result<(Map, Vec<String>)> {
        let (mut map, unused) = match &self.rules_file {
            Some(file) => {
                let rules = self.cached_rules(file, sources)?;
                level::paint(
                    rules,
                    &self.parse_level(bytes, path, Some(rules), sources)?,
                    sources,
                )?
            }
            None => (self.read_by_guesses(bytes, path, sources)?, Vec::new()),
        };
        let notes = map
            .doubts()
            .iter()
            .map(|doubt| doubt.message.clone())
            .collect();
        if !self.shares_rules {
            map.provenance.doubts.extend(unused);
        }
        Ok((map, notes))
    }

    fn read_by_guesses(&self, bytes: &[u8], path: &Path, sources: &Sources<'_>) -> Result<Map> {
        let levels = [self.parse_level(bytes, path, None, sources)?];
        let mut guesses = Rules::parse(
            &level::starter_rules(&levels, sources)?,
            "the guessed rules",
            sources,
        )?;
        guesses.is_strict = false;
        let (mut map, _) = level::paint(&guesses, &levels[0], sources)?;
        let doubt = Doubt {
            cause: Unclear::Guessed,
            at: None,
            location: Location {
                file: path.to_string_lossy().into_owned(),
                ..Location::default()
            },
            message: "there are no rules, so the level was read by guesses from its names"
                .to_owned(),
        };
        map.provenance.doubts.insert(0, doubt);
        Ok(map)
    }

    fn editor_of(&self, path: &Path, text: &str) -> Result<Format> {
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
                "only LDtk and Tiled files have levels and take rules",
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
            Format::Ldtk => ldtk::read(&text, path, self.level.as_deref(), rules, sources),
            _ => tiled::read(&text, &self.request(path, rules), sources),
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
