//! A map. Each change gives a new one, so an answer keeps the map that it is about.

use std::path::PathBuf;
use std::sync::Arc;

use exeunt::Options;
use exeunt::read::Reader;
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Content};
use crate::error::{Error, parse, raise};
use crate::job::Limits;
use crate::origin::{Origin, Reading, Recipe, tile_from};

#[pyclass(frozen, module = "exeunt._native")]
#[derive(Clone)]
pub struct Map {
    pub inner: Arc<exeunt::Map>,
    origin: Arc<Origin>,
    /// All since then, each as JSON.
    changes: Arc<str>,
}

#[derive(Serialize, Deserialize)]
enum Change {
    /// The tile is JSON.
    Tile([u32; 3], String),
    Start([u32; 3]),
    Exit([u32; 3]),
    Count(String),
    Without([u32; 3]),
    WithoutLabel(String),
}

impl Map {
    fn new(origin: Arc<Origin>) -> Self {
        Self {
            inner: Arc::clone(&origin.map),
            origin,
            changes: "".into(),
        }
    }

    pub fn cells(&self) -> usize {
        let (width, height, floors) = self.size();
        width as usize * height as usize * floors as usize
    }

    fn apply(&mut self, change: &Change) -> PyResult<()> {
        let map = Arc::make_mut(&mut self.inner);
        let applied = match change {
            Change::Tile(at, tile) => map.set(*at, tile_from(tile)?),
            Change::Start(at) => map.set_start(*at),
            Change::Exit(at) => map.set_exit(*at),
            Change::Count(count) => {
                map.set_count(parse("count", count.as_str().into())?);
                Ok(())
            }
            Change::Without(at) => map.close(*at),
            Change::WithoutLabel(label) => map.close_labelled(label),
        };
        applied.map_err(|error| raise(error.in_file(self.name())))
    }

    fn changed(&self, change: Change) -> PyResult<Self> {
        let mut map = self.clone();
        map.apply(&change)?;
        let json = serde_json::to_string(&change).expect("it is all numbers and strings");
        map.changes = [&self.changes, json.as_str()].concat().into();
        Ok(map)
    }
}

#[pymethods]
impl Map {
    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf, reading: Reading, limits: Limits) -> PyResult<Self> {
        Origin::read(py, path, None, reading, limits).map(Self::new)
    }

    #[staticmethod]
    fn from_text(py: Python<'_>, text: &str, reading: Reading) -> PyResult<Self> {
        Origin::read(py, "map".into(), Some(text), reading, Limits::default()).map(Self::new)
    }

    /// The arguments are those of [`Recipe::Cells`].
    #[staticmethod]
    fn from_cells(
        py: Python<'_>,
        size: [u32; 3],
        cells: &[u8],
        tiles: Vec<String>,
        moves: u32,
        cell: f64,
        speed: f64,
    ) -> PyResult<Self> {
        Origin::made_by(
            py,
            Recipe::Cells(size, cells.to_vec(), tiles, moves, cell, speed),
        )
        .map(Self::new)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (Recipe, String))> {
        self.origin.remember();
        let state = (self.origin.recipe.clone(), self.changes.to_string());
        Ok((py.get_type::<Self>().getattr("_unpickled")?, state))
    }

    #[staticmethod]
    fn _unpickled(py: Python<'_>, recipe: Recipe, changes: &str) -> PyResult<Self> {
        let mut map = Self::new(Origin::unpickled(py, recipe)?);
        for change in serde_json::Deserializer::from_str(changes).into_iter() {
            map.apply(&change.map_err(|cause| Error::new_err(cause.to_string()))?)?;
        }
        map.changes = changes.into();
        Ok(map)
    }

    #[getter]
    pub fn name(&self) -> &str {
        &self.origin.name
    }

    #[getter]
    fn notes(&self) -> Vec<String> {
        self.origin.notes.clone()
    }

    #[getter]
    fn size(&self) -> (u32, u32, u32) {
        (self.inner.width(), self.inner.height(), self.inner.floors())
    }

    fn with_tile(&self, at: [u32; 3], tile: String) -> PyResult<Self> {
        self.changed(Change::Tile(at, tile))
    }

    fn with_start(&self, at: [u32; 3]) -> PyResult<Self> {
        self.changed(Change::Start(at))
    }

    fn with_exit(&self, at: [u32; 3]) -> PyResult<Self> {
        self.changed(Change::Exit(at))
    }

    fn with_count(&self, count: String) -> PyResult<Self> {
        self.changed(Change::Count(count))
    }

    fn without(&self, at: [u32; 3]) -> PyResult<Self> {
        self.changed(Change::Without(at))
    }

    fn without_label(&self, label: String) -> PyResult<Self> {
        self.changed(Change::WithoutLabel(label))
    }

    fn show(&self) -> Answer {
        Answer::new(self, Content::Show)
    }
}

/// Rules for an editor's level, or a scenario for a CAD drawing, to start from.
#[pyfunction]
pub fn starter(py: Python<'_>, path: PathBuf) -> PyResult<String> {
    let read = |options: &Options| {
        let reader = Reader::new().limits(options);
        reader.starter_rules(&reader.bytes(&path)?, &path)
    };
    Limits::default()
        .run(py, Options::new(), None, read)?
        .map_err(raise)
}
