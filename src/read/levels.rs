//! A file of several levels, parsed once.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Reader;
use super::level::{ldtk, tiled};
use crate::base::{Budget, Format, Result};

/// The levels of an LDtk project or the maps of a Tiled world, from [`Reader::levels`]. Copies share them.
#[derive(Clone)]
pub struct Levels(pub(super) Arc<Parsed>);

pub(super) struct Parsed {
    pub path: PathBuf,
    names: Vec<String>,
    pub content: Content,
}

pub(super) enum Content {
    Ldtk(Box<ldtk::Project>),
    /// The file of each map, by its name.
    Files(FxHashMap<String, PathBuf>),
}

impl Levels {
    /// The names that [`Reader::level`] takes, in the file's order.
    pub fn names(&self) -> &[String] {
        &self.0.names
    }
}

impl fmt::Debug for Levels {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_list().entries(self.names()).finish()
    }
}

impl Reader {
    /// Parses the bytes of an editor's file once, for all its levels. Give them to [`knowing`](Self::knowing).
    ///
    /// # Errors
    /// If the bytes are not a valid file of an editor.
    pub fn levels(&self, bytes: &[u8], path: impl AsRef<Path>) -> Result<Levels> {
        let path = path.as_ref();
        self.parse_levels(bytes, path)
            .map_err(|error| error.in_file(&path.to_string_lossy()))
    }

    /// The names that [`level`](Self::level) takes for a file, in the file's order.
    ///
    /// # Errors
    /// As for [`levels`](Self::levels).
    pub fn level_names(&self, bytes: &[u8], path: impl AsRef<Path>) -> Result<Vec<String>> {
        Ok(self.levels(bytes, path)?.names().to_vec())
    }

    /// Makes [`open`](Self::open) take a [`level`](Self::level) from these, and not read their file again.
    ///
    /// ```
    /// use exeunt::read::Reader;
    ///
    /// let (reader, path) = (Reader::new().rules("tests/levels/rules.toml"), "tests/levels/world.ldtk");
    /// let levels = reader.levels(&reader.bytes(path)?, path)?;
    /// for name in levels.names() {
    ///     assert_eq!(reader.clone().knowing(&levels).level(name).open(path)?.map.height(), 3);
    /// }
    /// # Ok::<(), exeunt::Error>(())
    /// ```
    pub fn knowing(mut self, levels: &Levels) -> Self {
        self.known = Some(levels.clone());
        self
    }

    fn parse_levels(&self, bytes: &[u8], path: &Path) -> Result<Levels> {
        let budget = Budget::for_io(&self.limits, bytes.len());
        let sources = self.sources(&budget);
        let text = sources.decode(bytes)?;
        let (names, content) = match self.editor_of(path, &text)? {
            Format::Ldtk => {
                let project = ldtk::Project::parse(&text, path, &sources)?;
                (
                    project.level_names().map(str::to_owned).collect(),
                    Content::Ldtk(Box::new(project)),
                )
            }
            Format::World => {
                let files = tiled::maps_of_world(&text, path, &sources)?;
                let names: Vec<String> = files.iter().map(|file| tiled::name_of(file)).collect();
                // Of two maps with one name, the first counts.
                let by_name = names.iter().cloned().zip(files).rev().collect();
                (names, Content::Files(by_name))
            }
            _ => (
                vec![tiled::name_of(path)],
                Content::Files(FxHashMap::default()),
            ),
        };
        Ok(Levels(Arc::new(Parsed {
            path: path.to_owned(),
            names,
            content,
        })))
    }
}
