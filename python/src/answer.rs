//! An answer with its map. What is asked for most is given directly, and the rest goes through the JSON.

use std::sync::OnceLock;

use exeunt::render::View;
use exeunt::{Evacuation, Options, Report, Route, Status, Study};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use serde::{Deserialize, Serialize};

use crate::error::Error;
use crate::job::Limits;
use crate::map::Map;

#[derive(Serialize, Deserialize)]
pub enum Content {
    Show,
    Route(Box<Route>),
    /// With whether it passes.
    Check(Box<Report>, Option<bool>),
    Evacuate(Box<Evacuation>),
    Study(Box<Study>),
}

/// The map, the content as JSON, and a router's ends.
type Pickled = (Map, String, Option<[[u32; 3]; 2]>);

#[pyclass(frozen, module = "exeunt._native")]
pub struct Answer {
    map: Map,
    content: Content,
    /// A router's start and exit, and the copy of the map that has them, which is made when it is first drawn.
    ends: Option<[[u32; 3]; 2]>,
    with_ends: OnceLock<exeunt::Map>,
}

impl Answer {
    pub fn new(map: &Map, content: Content) -> Self {
        Self {
            map: map.clone(),
            content,
            ends: None,
            with_ends: OnceLock::new(),
        }
    }

    pub fn between(mut self, ends: [[u32; 3]; 2]) -> Self {
        self.ends = Some(ends);
        self
    }

    fn map(&self) -> &exeunt::Map {
        let Some([start, exit]) = self.ends else {
            return &self.map.inner;
        };
        self.with_ends.get_or_init(|| {
            let mut map = exeunt::Map::clone(&self.map.inner);
            let placed = map.set_start(start).and_then(|()| map.set_exit(exit));
            placed.expect("the router has taken these ends");
            map
        })
    }

    fn view(&self) -> View<'_> {
        let view = View::new(self.map()).name(self.map.name());
        match &self.content {
            Content::Show => view,
            Content::Route(route) => view.route(route),
            Content::Check(report, _) => view.check(report),
            Content::Evacuate(result) => view.evacuation(result),
            Content::Study(study) => view.study(study),
        }
    }

    fn draw(
        &self,
        py: Python<'_>,
        draw: impl Fn(&Options) -> Result<String, exeunt::Stopped> + Sync,
    ) -> PyResult<String> {
        let drawing = Limits::default().run(py, Options::new(), None, draw)?;
        drawing.map_err(|_| PyMemoryError::new_err("the drawing passes the memory limit"))
    }
}

#[pymethods]
impl Answer {
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Pickled)> {
        let content = serde_json::to_string(&self.content)
            .map_err(|cause| Error::new_err(cause.to_string()))?;
        Ok((
            py.get_type::<Self>().getattr("_unpickled")?,
            (self.map.clone(), content, self.ends),
        ))
    }

    #[staticmethod]
    fn _unpickled(map: &Map, content: &str, ends: Option<[[u32; 3]; 2]>) -> PyResult<Self> {
        let content =
            serde_json::from_str(content).map_err(|cause| Error::new_err(cause.to_string()))?;
        Ok(Self {
            ends,
            ..Self::new(map, content)
        })
    }

    #[getter]
    fn status(&self) -> Option<String> {
        let status: Status = match &self.content {
            Content::Route(route) => route.status,
            Content::Evacuate(result) => result.status,
            Content::Show | Content::Check(..) | Content::Study(_) => return None,
        };
        Some(serde_json::to_value(status).ok()?.as_str()?.to_owned())
    }

    #[getter]
    fn time(&self) -> Option<f64> {
        match &self.content {
            Content::Show => None,
            Content::Route(route) => route.time,
            Content::Check(report, _) => report.time,
            Content::Evacuate(result) => result.time.map(f64::from),
            Content::Study(study) => study.cases.first()?.time.map(f64::from),
        }
    }

    #[getter]
    fn passes(&self) -> Option<bool> {
        match &self.content {
            Content::Check(_, passes) => *passes,
            Content::Study(study) => study.passes,
            _ => None,
        }
    }

    /// Three numbers of four bytes for each position.
    fn path<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyByteArray>> {
        let Content::Route(route) = &self.content else {
            return None;
        };
        let path = route.path.as_ref()?;
        let positions: Vec<[[u8; 4]; 3]> = path
            .iter()
            .map(|at| [at.x, at.y, at.floor].map(u32::to_ne_bytes))
            .collect();
        Some(PyByteArray::new(
            py,
            positions.as_flattened().as_flattened(),
        ))
    }

    fn json(&self, py: Python<'_>) -> PyResult<String> {
        let mut line = Vec::new();
        py.detach(|| self.view().write_json(&mut line))?;
        Ok(String::from_utf8(line)?)
    }

    fn csv_tables(&self) -> Vec<(&'static str, String)> {
        self.view().csv_tables()
    }

    fn headline(&self) -> String {
        self.view().headline()
    }

    fn text(&self, py: Python<'_>) -> PyResult<String> {
        self.draw(py, |options| Ok(self.view().text_within(options)))
    }

    fn svg(&self, py: Python<'_>) -> PyResult<String> {
        self.draw(py, |options| self.view().svg_within(options))
    }

    fn html(&self, py: Python<'_>) -> PyResult<String> {
        self.draw(py, |options| self.view().html_within(options))
    }
}
