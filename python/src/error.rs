//! Bad input, as an exception.

use exeunt::ErrorKind;
use pyo3::exceptions::{PyMemoryError, PyTimeoutError, PyValueError};
use pyo3::{PyErr, create_exception};

create_exception!(
    exeunt,
    Error,
    PyValueError,
    "Bad input. The message says where, and what to do."
);

/// Where the program would name a flag, this names a keyword or a method.
pub fn raise(error: exeunt::Error) -> PyErr {
    let own = error.help().unwrap_or_default();
    let help = match error.kind() {
        ErrorKind::Stopped(exeunt::Stopped::MemoryLimit) => return PyMemoryError::new_err(error.to_string()),
        ErrorKind::Stopped(_) => return PyTimeoutError::new_err(error.to_string()),
        ErrorKind::OtherFormat(format) => format!("try format=\"{}\"", format.name()),
        ErrorKind::CaseNeeded => "pick one with Map.open(path, case=N), counted from 1".to_owned(),
        ErrorKind::NoCases => "give format=\"hdu1429\", \"boj1194\", \"swea2383\" or \"xsb\"".to_owned(),
        ErrorKind::LevelNeeded => format!("{own}, with Map.open(path, level=NAME)"),
        ErrorKind::DensityNeeded => "give the people a square metre, such as density=0.1 for offices".to_owned(),
        ErrorKind::LayersNeeded => "save the scenario that exeunt.starter(path) returns beside the drawing, correct it, and open that".to_owned(),
        ErrorKind::NoStart => format!("{own} or, for route and check, give start=(x, y)"),
        ErrorKind::SeveralStarts => "use evacuate to get them all out, start=(x, y) to pick one, or goal=\"keys\" for a team".to_owned(),
        ErrorKind::NoGoal => format!("{own}; exit=(x, y) names an exit"),
        _ => return Error::new_err(error.to_string()),
    };
    Error::new_err(error.with_help(help).to_string())
}

/// A goal, a rule or a tile, from its JSON.
pub fn parse<T: serde::de::DeserializeOwned>(
    what: &str,
    json: serde_json::Value,
) -> Result<T, PyErr> {
    serde_json::from_value(json).map_err(|cause| Error::new_err(format!("{what}: {cause}")))
}
