//! What a map was made from. A pickle holds that and the changes since, and the map is made again from them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use exeunt::read::{Format, Loaded, Reader};
use exeunt::{Options, Tile};
use pyo3::prelude::*;

use crate::error::{Error, parse, raise};
use crate::files::{Files, Recorder};
use crate::job::Limits;

/// The keywords `format`, `rules`, `level`, `case` and `density`.
#[derive(Clone, PartialEq, FromPyObject, IntoPyObject)]
pub struct Reading(
    Option<String>,
    Option<PathBuf>,
    Option<String>,
    Option<usize>,
    Option<f64>,
);

#[derive(Clone, PartialEq, FromPyObject, IntoPyObject)]
pub enum Recipe {
    Files(PathBuf, Reading, Files),
    /// The size; each cell's index among the tiles, as four bytes with the lowest first; the tiles, as JSON; and
    /// `moves`, `cell` and `speed`.
    Cells([u32; 3], Vec<u8>, Vec<String>, u32, f64, f64),
}

pub struct Origin {
    pub recipe: Recipe,
    pub map: Arc<exeunt::Map>,
    pub name: String,
    pub notes: Vec<String>,
}

/// The maps that have been pickled or unpickled here. One that comes again, or comes back in an answer, is not read again.
struct Known {
    in_use: Vec<Weak<Origin>>,
    /// A worker drops each task's map before the next task brings the same.
    latest: Option<Arc<Origin>>,
}

static KNOWN: Mutex<Known> = Mutex::new(Known {
    in_use: Vec::new(),
    latest: None,
});

impl Reading {
    fn reader(self, path: &Path) -> PyResult<Reader> {
        let Self(format, rules, level, case, density) = self;
        let mut reader = Reader::new().checksums();
        if let Some(name) = format {
            reader = reader.format(name.parse::<Format>().map_err(raise)?);
        }
        if let Some(rules) = rules {
            reader = reader.rules(rules);
        }
        if let Some(level) = level {
            reader = reader.level(&level);
        }
        if let Some(case) = case {
            reader = reader.case(case);
        }
        if let Some(density) = density {
            reader = reader.density(density);
        }
        // An answer from guesses could pass a broken level.
        if reader.lacks_rules(path) {
            return Err(Error::new_err(format!(
                "{} needs rules that say what its layers and entities mean; save what exeunt.starter(path) returns, correct it, and give it as rules=FILE",
                path.display()
            )));
        }
        Ok(reader)
    }
}

pub fn tile_from(json: &str) -> PyResult<Tile> {
    let fields = serde_json::from_str(json).map_err(|cause| Error::new_err(cause.to_string()))?;
    parse(json, fields)
}

impl Origin {
    /// With a text, that is read in place of the file.
    pub fn read(
        py: Python<'_>,
        path: PathBuf,
        text: Option<&str>,
        reading: Reading,
        limits: Limits,
    ) -> PyResult<Arc<Self>> {
        let recorder = Recorder::default();
        let reader = reading.clone().reader(&path)?.resolver(recorder.clone());
        // A small file with no pictures is read at once, and that is not known beforehand.
        let is_plain = matches!(Format::of(&path), Format::Grid | Format::Scenario);
        let file = || {
            std::fs::metadata(&path)
                .ok()
                .filter(|file| is_plain && file.is_file())
        };
        let cells = text.map(str::len).or_else(|| Some(file()?.len() as usize));
        let loaded = limits.run(py, Options::new(), cells, |options| {
            let reader = reader.clone().limits(options);
            text.map_or_else(
                || reader.open(&path),
                |text| reader.read(text.as_bytes(), &path),
            )
        })?;
        let mut files = std::mem::take(&mut *recorder.files());
        files.0.extend(text.map(|text| (path.clone(), text.into())));
        Self::loaded(
            loaded,
            &reader,
            Recipe::Files(path.clone(), reading, files),
            &path,
        )
    }

    fn loaded(
        loaded: exeunt::Result<Loaded>,
        reader: &Reader,
        recipe: Recipe,
        path: &Path,
    ) -> PyResult<Arc<Self>> {
        let Loaded { map, mut notes, .. } = loaded.map_err(raise)?;
        notes.extend(reader.unused_rules());
        Ok(Arc::new(Self {
            recipe,
            map: Arc::new(map),
            name: path.display().to_string(),
            notes,
        }))
    }

    pub fn made_by(py: Python<'_>, recipe: Recipe) -> PyResult<Arc<Self>> {
        match &recipe {
            Recipe::Files(path, reading, files) => {
                let (path, reader) = (
                    path.clone(),
                    reading.clone().reader(path)?.resolver(files.clone()),
                );
                let read = |options: &Options| reader.clone().limits(options).open(&path);
                Self::loaded(
                    Limits::default().run(py, Options::new(), None, read)?,
                    &reader,
                    recipe,
                    &path,
                )
            }
            &Recipe::Cells([width, height, floors], ref cells, ref tiles, moves, cell, speed) => {
                let tiles: Vec<Tile> = tiles
                    .iter()
                    .map(|json| tile_from(json))
                    .collect::<PyResult<_>>()?;
                let mut builder = exeunt::Map::builder(width, height, floors);
                builder.moves(moves).cell(cell).speed(speed);
                let plain_floor = tiles.iter().position(|tile| *tile == Tile::floor());
                for (row, cells) in
                    (0..).zip(cells.as_chunks::<4>().0.chunks(width.max(1) as usize))
                {
                    py.check_signals()?;
                    for (x, &bytes) in (0..).zip(cells) {
                        let index = u32::from_le_bytes(bytes) as usize;
                        if Some(index) != plain_floor {
                            builder.set([x, row % height, row / height], tiles[index].clone());
                        }
                    }
                }
                let map = Arc::new(builder.build().map_err(raise)?);
                Ok(Arc::new(Self {
                    recipe,
                    map,
                    name: "map".to_owned(),
                    notes: Vec::new(),
                }))
            }
        }
    }

    pub fn remember(self: &Arc<Self>) {
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        known
            .in_use
            .retain(|other| other.strong_count() > 0 && other.as_ptr() != Arc::as_ptr(self));
        known.in_use.push(Arc::downgrade(self));
    }

    pub fn unpickled(py: Python<'_>, recipe: Recipe) -> PyResult<Arc<Self>> {
        let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let same = known()
            .in_use
            .iter()
            .filter_map(Weak::upgrade)
            .find(|other| other.recipe == recipe);
        let origin = same.map_or_else(|| Self::made_by(py, recipe), Ok)?;
        origin.remember();
        known().latest = Some(Arc::clone(&origin));
        Ok(origin)
    }
}
