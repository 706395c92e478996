//! Many routes on one map.

use exeunt::Options;
use pyo3::prelude::*;

use crate::answer::{Answer, Content};
use crate::error::raise;
use crate::job::Limits;
use crate::map::Map;
use crate::question::options;

#[pyclass(frozen, module = "exeunt._native")]
pub struct Router {
    map: Map,
    inner: exeunt::Router,
}

#[pymethods]
impl Router {
    #[new]
    fn new(py: Python<'_>, map: &Map, limits: Limits) -> PyResult<Self> {
        let inner = limits.run(py, Options::new(), Some(map.cells()), |options| {
            exeunt::Router::new(map.inner.clone(), options)
        })?;
        Ok(Self {
            map: map.clone(),
            inner,
        })
    }

    fn route(
        &self,
        py: Python<'_>,
        start: [u32; 3],
        exit: [u32; 3],
        before: Option<f64>,
        limits: Limits,
    ) -> PyResult<Answer> {
        // However large the map, a question is likely to be over in a moment.
        let route = limits.run(py, options(None, before)?, Some(0), |options| {
            self.inner.route(start, exit, options)
        })?;
        let route = route.map_err(|error| raise(error.in_file(self.map.name())))?;
        Ok(Answer::new(&self.map, Content::Route(Box::new(route))).between([start, exit]))
    }
}
