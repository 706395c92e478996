//! Turns files into maps: plain grids, scenarios, pictures, judge inputs, Moving AI maps, LDtk and Tiled.

pub(crate) mod contest;
mod crowd;
mod grid;
mod level;
mod movingai;
mod picture;
mod scenario;
pub(crate) mod source;
pub(crate) mod syntax;
mod tokens;

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use contest::{Batch, Judge};
use level::{Level, Rules};
pub use scenario::scenario_schema;
use source::{bytes_of, decode, folder_of, parse_file};

use crate::error::{Error, Result};
use crate::map::Map;

/// A file format that holds a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One character a cell. The default for unknown extensions.
    Grid,
    /// A legend and floors in TOML: `.toml`.
    Scenario,
    /// A Moving AI benchmark map: `.map`.
    MovingAi,
    /// An LDtk project or level: `.ldtk`, `.ldtkl`. It needs rules.
    Ldtk,
    /// A Tiled map in XML or JSON: `.tmx`, `.tmj`, `.json`, `.xml`. It needs rules.
    Tiled,
    /// A floor plan: `.png`. Its rules are a scenario whose floor names no image.
    Picture,
    /// The input of an online judge.
    Judge(Judge),
}

impl Format {
    /// The format that a file's extension stands for.
    pub fn of(path: impl AsRef<Path>) -> Self {
        match path
            .as_ref()
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase()
            .as_str()
        {
            "toml" => Self::Scenario,
            "map" => Self::MovingAi,
            "ldtk" | "ldtkl" => Self::Ldtk,
            "tmx" | "tmj" | "json" | "xml" => Self::Tiled,
            "png" => Self::Picture,
            _ => Self::Grid,
        }
    }
}

/// A map, with what the reader has to say about it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The map.
    pub map: Map,
    /// Things that were passed over, such as entities that no rule matches.
    pub notes: Vec<String>,
}

/// Reads map files. One reader can serve many files, on many threads.
///
/// ```
/// let map = exeunt::read::Reader::new().open("examples/vault.txt")?.map;
/// assert_eq!(map.floors(), 1);
/// # Ok::<(), exeunt::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Reader {
    format: Option<Format>,
    case: Option<usize>,
    level: Option<String>,
    rules_file: Option<PathBuf>,
    rules: Arc<OnceLock<Result<Rules>>>,
}

impl Reader {
    /// A reader that goes by the extension.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads every file as this format.
    pub fn format(self, format: Format) -> Self {
        Self {
            format: Some(format),
            ..self
        }
    }

    /// Picks one case of a judge's input, counted from 1.
    pub fn case(self, number: usize) -> Self {
        Self {
            case: Some(number),
            ..self
        }
    }

    /// Picks one level of an LDtk project by its name. By default they are joined by world position.
    pub fn level(self, name: &str) -> Self {
        Self {
            level: Some(name.to_owned()),
            ..self
        }
    }

    /// Names the file that says how to read editors' levels or a picture. It is read when first needed.
    pub fn rules(self, path: impl Into<PathBuf>) -> Self {
        Self {
            rules_file: Some(path.into()),
            rules: Arc::default(),
            ..self
        }
    }

    /// Reads a file. An editor's level with no [`rules`](Self::rules) is read by guesses, and a note says so.
    ///
    /// # Errors
    /// If the file, or one that it refers to, cannot be read or is not valid.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Loaded> {
        self.read(&bytes_of(path.as_ref())?, path)
    }

    /// Reads bytes as if they were the file at `path`, which gives the format and the folder of other files.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn read(&self, bytes: &[u8], path: impl AsRef<Path>) -> Result<Loaded> {
        let path = path.as_ref();
        self.load(bytes, path)
            .map_err(|error| error.in_file(&path.to_string_lossy()))
    }

    /// Whether the file is an editor's level, and this reader has no rules for it.
    pub fn lacks_rules(&self, path: impl AsRef<Path>) -> bool {
        self.rules_file.is_none()
            && matches!(self.format_of(path.as_ref()), Format::Ldtk | Format::Tiled)
    }

    /// A rules file to start from for an editor's level: all that is in it, and guesses from the names.
    ///
    /// # Errors
    /// If the bytes are not a valid LDtk or Tiled file.
    pub fn starter_rules(&self, bytes: &[u8], path: impl AsRef<Path>) -> Result<String> {
        let path = path.as_ref();
        let level = decode(bytes).and_then(|text| self.parse_level(&text, path));
        level
            .map(|level| level::starter_rules(&level))
            .map_err(|error| error.in_file(&path.to_string_lossy()))
    }

    /// The rules that have matched nothing in any level read so far, each described with its line.
    pub fn unused_rules(&self) -> Vec<String> {
        self.rules
            .get()
            .into_iter()
            .flatten()
            .flat_map(Rules::unused)
            .collect()
    }

    fn format_of(&self, path: &Path) -> Format {
        self.format.unwrap_or_else(|| Format::of(path))
    }

    fn load(&self, bytes: &[u8], path: &Path) -> Result<Loaded> {
        let format = self.format_of(path);
        if self.case.is_some() && !matches!(format, Format::Judge(_)) {
            return Err(Error::new("only a judge's input has cases")
                .with_help("add --format hdu1429, boj1194 or swea2383"));
        }
        if self.level.is_some() && format != Format::Ldtk {
            return Err(Error::new("only an LDtk project has levels to pick from")
                .with_help("leave out --level"));
        }
        let map = match format {
            Format::Grid => grid::read(&decode(bytes)?)?,
            Format::Scenario => scenario::read(&decode(bytes)?, folder_of(path), None)?,
            Format::MovingAi => movingai::read(&decode(bytes)?)?,
            Format::Judge(judge) => Batch::read(judge, &decode(bytes)?)?.map(self.case)?,
            Format::Ldtk | Format::Tiled => {
                return self.load_level(&self.parse_level(&decode(bytes)?, path)?);
            }
            Format::Picture => {
                let rules = self.rules_file.as_ref().ok_or_else(|| {
                    Error::new("a picture needs a scale, exits and people")
                        .with_help("write a scenario with [[floors]], image = \"FILE.png\" and scale = METRES A PIXEL, and open that")
                })?;
                parse_file(rules, |text| {
                    scenario::read(text, folder_of(rules), Some(bytes))
                })?
            }
        };
        Ok(Loaded {
            map,
            notes: Vec::new(),
        })
    }

    fn parse_level(&self, text: &str, path: &Path) -> Result<Level> {
        match self.format_of(path) {
            Format::Ldtk => level::ldtk::read(text, path, self.level.as_deref()),
            Format::Tiled => level::tiled::read(text, folder_of(path)),
            _ => Err(Error::new("only LDtk and Tiled levels take rules")),
        }
    }

    fn load_level(&self, level: &Level) -> Result<Loaded> {
        let Some(file) = &self.rules_file else {
            let mut loaded =
                Rules::parse(&level::starter_rules(level), "the guessed rules")?.apply(level)?;
            loaded.notes.insert(
                0,
                "there are no rules, so the level was read by guesses from its names".to_owned(),
            );
            return Ok(loaded);
        };
        let rules = self
            .rules
            .get_or_init(|| parse_file(file, |text| Rules::parse(text, &file.to_string_lossy())));
        rules.as_ref().map_err(Error::clone)?.apply(level)
    }
}

/// Reads a plain grid.
impl FromStr for Map {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        grid::read(&decode(text.as_bytes())?)
    }
}
