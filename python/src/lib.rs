//! The native half of the Python package, on exeunt's public API alone. `exeunt/_native.pyi` has its types.

mod answer;
mod error;
mod files;
mod job;
mod map;
mod origin;
mod question;
mod router;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use super::answer::Answer;
    #[pymodule_export]
    use super::error::Error;
    #[pymodule_export]
    use super::map::{Map, starter};
    #[pymodule_export]
    use super::question::{check, evacuate, route, study, verify};
    #[pymodule_export]
    use super::router::Router;

    /// Runs the `exeunt` command, and returns its exit code.
    #[pyfunction]
    fn main(py: Python<'_>, words: Vec<OsString>) -> u8 {
        py.detach(|| exeunt::cli::main(words))
    }
}
