//! The answer of `check`, as plain data.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::answer::{Stopped, whole_if_possible};
use crate::error::Error;
use crate::map::{Edits, Pos};
use crate::options::Goal;

/// What is right and wrong with a level. It serialises to the JSON of `exeunt check --json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// Whether some walk reaches the goal. `None` if a limit ended the check before it had a verdict.
    pub beatable: Option<bool>,
    /// The least time to the goal in seconds, if a short search proves it.
    #[serde(default, serialize_with = "whole_if_possible")]
    pub time: Option<f64>,
    /// The goal that was checked. Only a result from another program can lack it.
    #[serde(default)]
    pub goal: Option<Goal>,
    /// Errors first, then warnings, then notes.
    pub findings: Vec<Finding>,
    /// Why the check ended early, if it did. There may then be more findings than are listed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Stopped>,
    /// How the map was changed after it was read.
    #[serde(default, skip_serializing_if = "Edits::is_empty")]
    pub edits: Edits,
}

impl Report {
    /// Whether the check ran to its end and found no error.
    pub fn is_sound(&self) -> bool {
        self.stopped.is_none() && !self.has_errors()
    }

    /// Whether any finding is an error.
    pub fn has_errors(&self) -> bool {
        self.findings
            .iter()
            .any(|finding| finding.severity == Severity::Error)
    }
}

/// One thing that a designer should know.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// The rule that it breaks.
    pub rule: Rule,
    /// How much it matters.
    pub severity: Severity,
    /// The key, door or exit; the mistake for a softlock; the start for an unbeatable level.
    pub at: Option<Pos>,
    /// The finding in words.
    #[serde(default)]
    pub message: String,
    /// For a softlock, a fastest walk into it. Its last step is the mistake.
    #[serde(default)]
    pub witness: Option<Vec<Pos>>,
}

/// A kind of finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Rule {
    /// No walk reaches the goal.
    Unbeatable,
    /// The level can be won, but some walk leads to a state from which it no longer can.
    Softlock,
    /// A door needs more of a key than the map and the walker hold in all.
    MissingKey,
    /// No walk reaches this key, but one would if the doors that need it were open.
    LockedInKey,
    /// Any other key or exit that no walk reaches.
    Unreachable,
    /// The level can be won without ever entering this door.
    SkippableDoor,
}

const RULES: [(Rule, &str, Severity); 6] = [
    (Rule::Unbeatable, "unbeatable", Severity::Error),
    (Rule::Softlock, "softlock", Severity::Error),
    (Rule::MissingKey, "missing-key", Severity::Warning),
    (Rule::LockedInKey, "locked-in-key", Severity::Warning),
    (Rule::Unreachable, "unreachable", Severity::Warning),
    (Rule::SkippableDoor, "skippable-door", Severity::Note),
];

impl Rule {
    pub(crate) fn severity(self) -> Severity {
        RULES[self as usize].2
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(RULES[*self as usize].1)
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = RULES.iter().find(|rule| rule.1 == name).map(|rule| rule.0);
        found.ok_or_else(|| {
            Error::new(format!(
                "the rules are {}",
                RULES.map(|rule| rule.1).join(", ")
            ))
        })
    }
}

/// How much a finding matters. Only errors fail a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It may well be meant.
    Note,
    /// It is likely a mistake, but the player is not harmed.
    Warning,
    /// The level fails.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(["note", "warning", "error"][*self as usize])
    }
}
