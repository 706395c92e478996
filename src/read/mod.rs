//! Turns files into maps: plain grids, scenarios, pictures, judge inputs, Moving AI maps, Sokoban, LDtk, Tiled and
//! Godot and, with the feature `cad`, IFC, DXF and DWG.

mod amendments;
#[cfg(feature = "cad")]
mod cad;
mod editors;
mod floor_plan;
mod foreign;
#[cfg(feature = "cad")]
mod guarded;
mod level;
mod levels;
mod picture;
mod resolver;
mod scenario;
mod source;
mod syntax;
pub(crate) mod text;

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use crate::base::{Budget, Error, ErrorKind, Limits, Options, Result};
use crate::map::Map;
use editors::Input;
use level::Rules;
use level::tiled::KnownFolders;
use levels::Content;
use scenario::Pictures;
use source::{Sources, folder_of};
use text::cases::{self, CaseList};
use text::{grid, movingai};

pub use crate::base::Format;
pub use levels::Levels;
pub use resolver::{FileSystem, MemoryFiles, Resolver};
pub use scenario::scenario_schema;
pub use text::cases::Cases;

/// A map, with what the reader has to say about it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The map.
    pub map: Map,
    /// Things that were passed over, such as entities that no rule matches. [`Map::doubts`] has them as data.
    pub notes: Vec<String>,
    /// Every file that the resolver was asked for and gave: the map's own if it was opened, its rules, pictures,
    /// tilesets, templates and levels.
    pub inputs: Vec<PathBuf>,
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
    known: Option<Levels>,
    density: Option<f64>,
    rules_file: Option<PathBuf>,
    rules: Arc<OnceLock<Result<Rules>>>,
    /// Whether a rule may match nothing in one level, as it serves others too.
    shares_rules: bool,
    keeps_checksums: bool,
    folders: Arc<KnownFolders>,
    #[cfg(feature = "cad")]
    shelf: Option<Arc<cad::Shelf>>,
    resolver: SharedResolver,
    limits: Limits,
}

/// A reader only ever asks it for files, so a panic leaves nothing of the reader's half changed.
struct SharedResolver(AssertUnwindSafe<Arc<dyn Resolver>>);

impl Default for SharedResolver {
    fn default() -> Self {
        Self(AssertUnwindSafe(Arc::new(FileSystem)))
    }
}

impl Clone for SharedResolver {
    fn clone(&self) -> Self {
        Self(AssertUnwindSafe(Arc::clone(&self.0)))
    }
}

impl fmt::Debug for SharedResolver {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Resolver")
    }
}

impl Reader {
    /// A reader that goes by the extension, reads the machine's files, and has no limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads every file as this format.
    pub fn format(mut self, format: Format) -> Self {
        self.format = Some(format);
        self
    }

    /// Picks one case of a judge's input or a Moving AI scenario, or one Sokoban level, counted from 1.
    pub fn case(mut self, number: usize) -> Self {
        self.case = Some(number);
        self
    }

    /// Picks one level of an LDtk project or one map of a Tiled world, by its name. By default they are joined.
    pub fn level(mut self, name: &str) -> Self {
        self.level = Some(name.to_owned());
        self
    }

    /// Gives so many people a square metre to every room and crowd area that has no figure of its own.
    pub fn density(mut self, people_a_square_metre: f64) -> Self {
        self.density = Some(people_a_square_metre);
        self
    }

    /// Names the file that says how to read editors' levels, a game's own grids, a picture or a drawing. It is read when first needed.
    pub fn rules(mut self, path: impl Into<PathBuf>) -> Self {
        self.rules_file = Some(path.into());
        self.rules = Arc::default();
        self
    }

    /// Says that the rules are for many levels, so that one which matches nothing in a level raises no doubt there.
    /// Ask [`doubts_about_rules`](Self::doubts_about_rules) once all are read.
    pub fn shared_rules(mut self) -> Self {
        self.shares_rules = true;
        self
    }

    /// Keeps the SHA-256 of each file that a map is read from, for the report of a [`study`](fn@crate::study).
    pub fn checksums(mut self) -> Self {
        self.keeps_checksums = true;
        self
    }

    /// Gets every file from this resolver, rules included, and none from the machine.
    pub fn resolver(mut self, resolver: impl Resolver + 'static) -> Self {
        self.resolver = SharedResolver(AssertUnwindSafe(Arc::new(resolver)));
        self.folders = Arc::default();
        self.rules = Arc::default();
        self
    }

    /// Reads within the time limit, memory limit and stop flag of these options. Past them, reading ends with an
    /// error of kind [`ErrorKind::Stopped`].
    pub fn limits(mut self, options: &Options) -> Self {
        self.limits = options.limits.clone();
        self
    }

    /// Reads a file. An editor's level with no [`rules`](Self::rules) is read by guesses, and a note says so.
    ///
    /// # Errors
    /// If the file, or one that it refers to, cannot be read or is not valid.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Loaded> {
        self.load(None, path.as_ref())
    }

    /// Reads bytes as if they were the file at `path`, which gives the format and the folder of other files.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn read(&self, bytes: &[u8], path: impl AsRef<Path>) -> Result<Loaded> {
        self.load(Some(bytes), path.as_ref())
    }

    /// Every case of a judge's input or a Moving AI scenario, or every level of a Sokoban file, from the bytes of the file at `path`.
    ///
    /// ```
    /// let text = "; First\n#####\n#@$.#\n#####\n\n; Second\n6#|#@$-.#|6#\n";
    /// let levels = exeunt::read::Reader::new().cases(text.as_bytes(), "levels.xsb")?;
    /// let route = exeunt::route(&levels.get(2)?.map, &exeunt::Options::new())?;
    /// assert_eq!(route.lurd.as_deref(), Some("RR"));
    /// # Ok::<(), exeunt::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the file is of another format, or is not valid as a whole.
    pub fn cases(&self, bytes: &[u8], path: impl AsRef<Path>) -> Result<Cases> {
        let file = path.as_ref().to_string_lossy().into_owned();
        let budget = Budget::for_io(&self.limits, bytes.len());
        let list = CaseList::parse(
            self.format_of(path.as_ref()),
            bytes,
            path.as_ref(),
            &self.sources(&budget),
        )
        .map_err(|error| error.in_file(&file))?;
        // The time limit was for the file, and its cases may be asked for long after.
        let mut limits = self.limits.clone();
        limits.started = None;
        Ok(Cases { list, file, limits })
    }

    /// The bytes of a file, from this reader's resolver and within its limits.
    ///
    /// # Errors
    /// If the file cannot be read.
    pub fn bytes(&self, path: impl AsRef<Path>) -> Result<Vec<u8>> {
        let budget = Budget::for_io(&self.limits, 0);
        self.sources(&budget).bytes(path.as_ref())
    }

    /// Reads a TOML file of a program's own, with errors that point into it as those of a map do.
    ///
    /// # Errors
    /// If the file cannot be read, or is not a valid `T`.
    pub fn toml<T: serde::de::DeserializeOwned>(&self, path: impl AsRef<Path>) -> Result<T> {
        let budget = Budget::for_io(&self.limits, 0);
        let sources = self.sources(&budget);
        sources.parse(path.as_ref(), |text| sources.toml(text))
    }

    fn sources<'a>(&'a self, budget: &'a Budget) -> Sources<'a> {
        let sources = Sources::new(&**self.resolver.0, budget);
        #[cfg(feature = "cad")]
        let sources = sources.with_shelf(self.shelf.as_deref());
        sources
    }

    /// This reader and its copies parse a drawing once, for as long as its bytes stay the same.
    #[cfg(feature = "cli")]
    pub(crate) fn keeping_drawings(self) -> Self {
        Self {
            #[cfg(feature = "cad")]
            shelf: Some(Arc::default()),
            ..self
        }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn without_density(self) -> Self {
        Self {
            density: None,
            ..self
        }
    }

    pub(crate) fn format_of(&self, path: &Path) -> Format {
        self.format.unwrap_or_else(|| Format::of(path))
    }

    fn load(&self, given: Option<&[u8]>, path: &Path) -> Result<Loaded> {
        let budget = Budget::for_io(&self.limits, given.map_or(0, <[u8]>::len));
        let mut sources = self.sources(&budget);
        if self.keeps_checksums {
            sources.keep_checksums();
        }
        let parsed = match given {
            Some(bytes) => {
                sources.note_checksum(path, bytes);
                self.parse(bytes, path, &sources)
            }
            None => self.parse_file(path, &sources),
        };
        let (mut map, notes) = parsed.map_err(|error| error.in_file(&path.to_string_lossy()))?;
        map.cells.note_bare_stretches();
        map.checksums.0 = sources.take_checksums();
        Ok(Loaded {
            map,
            notes,
            inputs: sources.into_inputs(),
        })
    }

    fn parse_file(&self, path: &Path, sources: &Sources<'_>) -> Result<(Map, Vec<String>)> {
        let known = self
            .known
            .as_ref()
            .filter(|known| known.0.path == path && self.case.is_none());
        match (known.map(|known| &known.0.content), &self.level) {
            (Some(Content::Ldtk(project)), _) => {
                sources.note_input(path);
                self.read_level(Input::Project(project), path, sources)
            }
            (Some(Content::Files(files)), Some(name)) if files.contains_key(name) => {
                sources.note_input(path);
                let file = &files[name];
                let parsed =
                    self.clone()
                        .format(Format::Tiled)
                        .parse(&sources.bytes(file)?, file, sources);
                parsed.map_err(|error| error.in_file(&file.to_string_lossy()))
            }
            _ => self.parse(&sources.bytes(path)?, path, sources),
        }
    }

    /// The map, and the notes on it.
    fn parse(
        &self,
        bytes: &[u8],
        path: &Path,
        sources: &Sources<'_>,
    ) -> Result<(Map, Vec<String>)> {
        let format = self.format_of(path);
        let are_questions = cases::are_questions(format, bytes, path, sources)?;
        if self.case.is_some()
            && !are_questions
            && !matches!(format, Format::Judge(_) | Format::Sokoban)
        {
            return Err(cases::no_cases());
        }
        if self.level.is_some() && !format.is_an_editors() {
            return Err(Error::of_kind(
                ErrorKind::NoLevels,
                "only an LDtk project or a Tiled world has levels to pick from",
            ));
        }
        let read_case = || CaseList::parse(format, bytes, path, sources)?.read(self.case, sources);
        let map = match format {
            _ if are_questions => return read_case(),
            Format::Grid => {
                let read = self.parse_grid(bytes, path, sources);
                return read.map_err(|error| match error.kind() {
                    ErrorKind::Invalid | ErrorKind::OtherFormat(Format::Judge(_)) => {
                        foreign::named(path, bytes, sources).unwrap_or(error)
                    }
                    _ => error,
                });
            }
            Format::Scenario => scenario::read(
                &sources.decode(bytes)?,
                Pictures::Named(folder_of(path)),
                self.density,
                sources,
            )?,
            Format::MovingAi => movingai::read(&sources.decode(bytes)?, sources)?,
            Format::Judge(_) | Format::Sokoban => return read_case(),
            Format::Picture => self.parse_picture(bytes, sources)?,
            Format::Ifc | Format::Dxf | Format::Dwg => {
                let read = |text: &str| {
                    scenario::read(
                        text,
                        Pictures::Drawing(bytes, path, format),
                        self.density,
                        sources,
                    )
                };
                match &self.rules_file {
                    Some(rules) => sources.parse(rules, read)?,
                    None => read("")?,
                }
            }
            Format::Ldtk | Format::Tiled | Format::World | Format::Godot => {
                return self.read_level(Input::Bytes(bytes), path, sources);
            }
        };
        Ok((map, Vec::new()))
    }

    fn parse_grid(
        &self,
        bytes: &[u8],
        path: &Path,
        sources: &Sources<'_>,
    ) -> Result<(Map, Vec<String>)> {
        let text = sources.decode(bytes)?;
        match self.read_glyphs(&text, path, sources)? {
            Some(read) => Ok(read),
            None => Ok((grid::read(&text, sources)?, Vec::new())),
        }
    }

    fn parse_picture(&self, png: &[u8], sources: &Sources<'_>) -> Result<Map> {
        let Some(rules) = &self.rules_file else {
            return Err(Error::new("a picture needs a scale, exits and people")
                .with_help("write a scenario with [[floors]], image = \"FILE.png\" and scale = METRES A PIXEL, and open that"));
        };
        sources.parse(rules, |text| {
            scenario::read(text, Pictures::Given(png), self.density, sources)
        })
    }
}

#[cfg(not(feature = "cad"))]
fn built_without_cad() -> Error {
    Error::of_kind(
        ErrorKind::Unsupported,
        "this build of exeunt cannot read IFC, DXF, DWG, PDF or SVG",
    )
    .with_help("build it with the feature `cad`: cargo install --locked --path . --features cad")
}

/// Reads a plain grid.
impl FromStr for Map {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let budget = Budget::for_io(&Limits::default(), 0);
        let sources = Sources::new(&FileSystem, &budget);
        let mut map = grid::read(&sources.decode(text.as_bytes())?, &sources)?;
        map.cells.note_bare_stretches();
        Ok(map)
    }
}
