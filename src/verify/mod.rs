//! A second opinion on an answer. It is slow and plain, and shares no code with the searches.

mod evacuation;
mod legs;
mod proof;
mod walker;
mod walks;

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::answer::RESULT_VERSION;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::map::{Edits, Map};
use crate::read::source::decode;
use crate::read::syntax::from_json;
use crate::{Evacuation, Options, Report, Route, Stopped};

/// What came of a verification. Each case says in words what was checked, or what is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Verdict {
    /// All that was checked is true.
    Holds(String),
    /// The answer is false.
    Fails(String),
    /// The answer has nothing that could be checked within the limits.
    Undecided(String),
}

/// Why a check ends early.
enum Halt {
    False(String),
    Open(String),
}

type Checked<T> = std::result::Result<T, Halt>;

impl From<Stopped> for Halt {
    fn from(_: Stopped) -> Self {
        Self::Open("A limit ended the verification.".to_owned())
    }
}

/// Fails the answer, with a message, unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        if !($condition) {
            return Err($crate::verify::Halt::False(format!($($message)+)));
        }
    };
}
use require;

fn verdict(
    map: &Map,
    (edits, before): (&Edits, Option<f64>),
    options: &Options,
    check: impl FnOnce(&Map, &Budget<'_>) -> Checked<String>,
) -> Verdict {
    let mut map = Cow::Borrowed(map);
    if !edits.is_empty()
        && let Err(error) = map.to_mut().apply(edits)
    {
        return Verdict::Fails(format!(
            "the result is for another map: {}",
            error.message()
        ));
    }
    let Edits { from, to, closed } = &map.edits;
    let changes = [
        ("--from", from.as_slice()),
        ("--to", to.as_slice()),
        ("--close", closed),
    ];
    let mut changes: Vec<String> = changes
        .iter()
        .flat_map(|(flag, cells)| cells.iter().map(move |at| format!("{flag} {at}")))
        .collect();
    changes.extend(
        before
            .filter(|_| before != map.before)
            .map(|before| format!("--before {before}")),
    );
    match check(&map, &Budget::new(options, &map)) {
        Ok(checked) if changes.is_empty() => Verdict::Holds(checked),
        Ok(checked) => Verdict::Holds(format!(
            "{checked} This is for the map with {}.",
            changes.join(" ")
        )),
        Err(Halt::False(why)) => Verdict::Fails(why),
        Err(Halt::Open(why)) => Verdict::Undecided(why),
    }
}

/// Replays a route cell by cell. That checks the walk and its time, not that it is least. A claim that there
/// is no route is checked by trying every state, if they are few enough.
///
/// A goal or deadline in `options` must be the answer's too.
pub fn route(map: &Map, route: &Route, options: &Options) -> Verdict {
    verdict(map, (&route.edits, route.before), options, |map, budget| {
        walks::route(map, route, options, budget)
    })
}

/// Replays the witnesses of a check. If the states are few enough, it also tries them all, to confirm the
/// verdict and that each witness ends with the step that loses.
pub fn check(map: &Map, report: &Report, options: &Options) -> Verdict {
    verdict(map, (&report.edits, None), options, |map, budget| {
        walks::report(map, report, options, budget)
    })
}

/// Replays a plan against every limit, and checks the cut that shows one tick less to be impossible.
pub fn evacuation(map: &Map, evacuation: &Evacuation, options: &Options) -> Verdict {
    verdict(
        map,
        (&evacuation.edits, evacuation.before),
        options,
        |map, budget| evacuation::evacuation(map, evacuation, options, budget),
    )
}

/// Verifies what `route`, `check` or `evacuate` printed with `--json`.
///
/// # Errors
/// If the bytes are not one such result.
pub fn json(map: &Map, result: &[u8], options: &Options) -> Result<Verdict> {
    #[derive(Deserialize)]
    struct Outline {
        version: Option<u32>,
        plan: Option<IgnoredAny>,
        findings: Option<IgnoredAny>,
        status: Option<IgnoredAny>,
    }
    let text = decode(result)?;
    let help = "give one result, as route, check or evacuate print it for one map with --json";
    match from_json(&text).map_err(|error| error.with_help(help))? {
        Outline {
            version: Some(version),
            ..
        } if version > RESULT_VERSION => Err(Error::new(format!(
            "the result has version {version}, from a later exeunt"
        ))
        .with_help("upgrade exeunt")),
        Outline { plan: Some(_), .. } => Ok(evacuation(map, &from_json(&text)?, options)),
        Outline {
            findings: Some(_), ..
        } => Ok(check(map, &from_json(&text)?, options)),
        Outline {
            status: Some(_), ..
        } => Ok(route(map, &from_json(&text)?, options)),
        _ => Err(Error::new("this JSON is not a result").with_help(help)),
    }
}

/// Checks `optimal` and `late` against the deadline: the caller's, else the answer's, else the map's.
fn check_deadline(
    map: &Map,
    options: &Options,
    own: Option<f64>,
    status: crate::Status,
    time: f64,
) -> Checked<()> {
    let before = options.before.or(own).or(map.before);
    let is_late = before.is_some_and(|before| time >= before - 1e-9);
    require!(
        status != crate::Status::Optimal || !is_late,
        "the status is optimal, but the time is not under the deadline"
    );
    require!(
        status != crate::Status::Late || is_late,
        "the status is late, but no deadline is missed"
    );
    Ok(())
}
