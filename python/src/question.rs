//! The questions.

use std::cmp::Reverse;

use exeunt::verify::Verdict;
use exeunt::{Options, Rule, Severity, Study};
use pyo3::prelude::*;

use crate::answer::{Answer, Content};
use crate::error::{Error, parse, raise};
use crate::job::Limits;
use crate::map::Map;

pub fn options(goal: Option<&str>, before: Option<f64>) -> PyResult<Options> {
    let mut options = Options::new();
    if let Some(goal) = goal {
        options = options.goal(parse("goal", goal.into())?);
    }
    if let Some(before) = before {
        options = options.before(before);
    }
    Ok(options)
}

fn ask<T: Send>(
    py: Python<'_>,
    map: &Map,
    options: Options,
    limits: Limits,
    question: impl Fn(&exeunt::Map, &Options) -> exeunt::Result<T> + Sync,
) -> PyResult<Box<T>> {
    let answer = limits.run(py, options, Some(map.cells()), |options| {
        question(&map.inner, options)
    })?;
    answer
        .map(Box::new)
        .map_err(|error| raise(error.in_file(map.name())))
}

#[pyfunction]
pub fn route(
    py: Python<'_>,
    map: &Map,
    goal: Option<&str>,
    before: Option<f64>,
    limits: Limits,
) -> PyResult<Answer> {
    let route = ask(py, map, options(goal, before)?, limits, exeunt::route)?;
    Ok(Answer::new(map, Content::Route(route)))
}

#[pyfunction]
pub fn check(
    py: Python<'_>,
    map: &Map,
    goal: Option<&str>,
    before: Option<f64>,
    deny: Vec<String>,
    allow: Vec<String>,
    limits: Limits,
) -> PyResult<Answer> {
    let deny: Vec<Rule> = parse("deny", deny.into())?;
    let allow: Vec<Rule> = parse("allow", allow.into())?;
    if let Some(rule) = deny.iter().find(|rule| allow.contains(rule)) {
        return Err(Error::new_err(format!("{rule} is both denied and allowed")));
    }
    let mut options = options(goal, before)?;
    if allow.contains(&Rule::Softlock) {
        options = options.allow_softlock();
    }
    let mut report = ask(py, map, options, limits, exeunt::check)?;
    for finding in &mut report.findings {
        if deny.contains(&finding.rule) {
            finding.severity = Severity::Error;
        } else if allow.contains(&finding.rule) {
            finding.severity = Severity::Note;
        }
    }
    report
        .findings
        .sort_by_key(|finding| Reverse(finding.severity));
    let passes = report.passes(&deny, &allow);
    Ok(Answer::new(map, Content::Check(report, passes)))
}

#[pyfunction]
pub fn evacuate(
    py: Python<'_>,
    map: &Map,
    before: Option<f64>,
    sweep: bool,
    time_only: bool,
    limits: Limits,
) -> PyResult<Answer> {
    let mut options = options(None, before)?;
    if sweep {
        options = options.sweep();
    }
    if time_only {
        options = options.time_only();
    }
    let result = ask(py, map, options, limits, exeunt::evacuate)?;
    Ok(Answer::new(map, Content::Evacuate(result)))
}

/// `draws` are the runs and the seed, and `against` is the JSON of an earlier study.
#[pyfunction]
pub fn study(
    py: Python<'_>,
    map: &Map,
    before: Option<f64>,
    draws: (Option<u32>, Option<u64>),
    against: Option<&[u8]>,
    limits: Limits,
) -> PyResult<Answer> {
    let old = against.map(Study::from_json).transpose().map_err(raise)?;
    let mut options = options(None, before)?;
    if let Some(runs) = draws.0 {
        options = options.runs(runs);
    }
    if let Some(seed) = draws.1 {
        options = options.seed(seed);
    }
    let mut study = ask(py, map, options, limits, exeunt::study)?;
    if let Some(old) = &old {
        study.compare_with(old);
    }
    Ok(Answer::new(map, Content::Study(study)))
}

/// Returns whether the result holds, if that was decided, and the message.
#[pyfunction]
pub fn verify(
    py: Python<'_>,
    map: &Map,
    result: &[u8],
    goal: Option<&str>,
    before: Option<f64>,
    limits: Limits,
) -> PyResult<(Option<bool>, String)> {
    let question =
        |map: &exeunt::Map, options: &Options| exeunt::verify::json(map, result, options);
    Ok(
        match *ask(py, map, options(goal, before)?, limits, question)? {
            Verdict::Holds(message) => (Some(true), message),
            Verdict::Fails(message) => (Some(false), message),
            Verdict::Undecided(message) => (None, message),
        },
    )
}
