//! The answer of `check`, as plain data.

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Event, whole_if_possible};
use crate::base::text::quoted;
use crate::base::{Error, Goal, Result, Stopped};
use crate::map::{Doubt, Edits, Location, Map, Pos, Unclear};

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
    /// The par: the level must allow a win strictly before this time.
    #[serde(
        default,
        serialize_with = "whole_if_possible",
        skip_serializing_if = "Option::is_none"
    )]
    pub before: Option<f64>,
    /// Errors first, then warnings, then notes. Softlocks are in order of time.
    pub findings: Vec<Finding>,
    /// Whether there may be other softlocks than those listed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub more_softlocks: bool,
    /// The rules whose search ran out of its effort or was stopped, so that findings of them may be missing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unsettled: Vec<Rule>,
    /// Why the check ended early, if it did. There may then be more findings than are listed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stopped: Option<Stopped>,
    /// Whether the map has a plan that was measured.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub measured: bool,
    /// How the map was changed after it was read.
    #[serde(default, skip_serializing_if = "Edits::is_empty")]
    pub edits: Edits,
}

impl Report {
    /// The answer before anything is known.
    pub(crate) fn undecided(map: &Map, goal: Option<Goal>) -> Self {
        Self {
            beatable: None,
            time: None,
            goal,
            before: None,
            findings: Vec::new(),
            more_softlocks: false,
            unsettled: Rule::SEARCHED.to_vec(),
            stopped: None,
            measured: map.is_measured(),
            edits: map.edits.clone(),
        }
    }

    /// Whether the check ran to its end and found no error.
    pub fn is_sound(&self) -> bool {
        self.stopped.is_none() && !self.has_errors()
    }

    /// Whether the level passes, once the findings of the rules in `deny` have been made errors and those in `allow`
    /// notes. It is `None` if a limit left a rule unsettled that could fail it.
    pub fn passes(&self, deny: &[Rule], allow: &[Rule]) -> Option<bool> {
        let could_fail = |rule: &Rule| {
            deny.contains(rule) || (rule.severity() == Severity::Error && !allow.contains(rule))
        };
        if self.has_errors() {
            return Some(false);
        }
        if self.unsettled.iter().any(could_fail) {
            return None;
        }
        let only_harmless_rules_are_left =
            self.beatable == Some(true) && !self.unsettled.is_empty();
        (self.is_sound() || only_harmless_rules_are_left).then_some(true)
    }

    /// Records that a limit ended the check.
    pub(crate) fn stop(&mut self, why: Stopped) {
        self.stopped = Some(why);
        if !self.has_errors() && self.unsettled.contains(&Rule::Softlock) {
            // "Beatable, with no findings" would read as "fine".
            self.beatable = None;
            self.time = None;
        }
    }

    /// Makes a finding of each thing that the reader of the map did not understand.
    pub(crate) fn add_doubts(&mut self, map: &Map) {
        for doubt in map.doubts() {
            self.findings
                .push(Finding::from_doubt(doubt, map.provenance.is_strict));
        }
        self.findings
            .sort_by_key(|finding| Reverse(finding.severity));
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
    /// For a softlock, a fastest walk into it. Its last step is the mistake. If the rule is
    /// [unsettled](Report::unsettled), it ends in a lost state, but there may be a faster one or an earlier mistake.
    #[serde(default)]
    pub witness: Option<Vec<Pos>>,
    /// What the message says beyond the rule and the position, as data.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Detail>,
    /// Where the level's editor shows it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// The reason for which a project has accepted it. It is then a note.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted: Option<String>,
}

impl Finding {
    /// A finding whose message is still to be written.
    pub(crate) fn new(rule: Rule, at: Pos) -> Self {
        Self {
            rule,
            severity: rule.severity(),
            at: Some(at),
            message: String::new(),
            witness: None,
            detail: None,
            location: None,
            accepted: None,
        }
    }

    /// How to settle a doubt: with a rule or, where none can, in the level or the project.
    pub fn help(&self) -> Option<String> {
        let Some(Detail::NotUnderstood { cause, rule }) = &self.detail else {
            return None;
        };
        Some(match (cause, rule) {
            (Unclear::Guessed, _) => "write rules, from the starter".to_owned(),
            (Unclear::UnusedRule, _) => "correct the rule, or add optional = true to it".to_owned(),
            (Unclear::TouchingDoors, Some(rule)) => format!("say `separate` either way: {rule}"),
            (Unclear::HiddenLayer, Some(rule)) => {
                format!("name the layer in its rules, or put this rule first: {rule}")
            }
            (_, Some(rule)) => format!("add this rule, with the kind that is right: {rule}"),
            (_, None) => {
                let cell = self.location.as_ref().and_then(|location| location.cell);
                let which = match cell {
                    Some([x, y]) => format!("cell = [{x}, {y}]"),
                    None => format!("message = {}", quoted(&self.message)),
                };
                format!(
                    "mend the level, or accept it in exeunt.toml: {{ rule = \"not-understood\", {which}, reason = \"…\" }}"
                )
            }
        })
    }

    /// The finding [`Rule::NotUnderstood`], which is only a warning if the rules say `strict = false`.
    pub fn from_doubt(doubt: &Doubt, is_strict: bool) -> Self {
        Self {
            rule: Rule::NotUnderstood,
            severity: if is_strict {
                Severity::Error
            } else {
                Severity::Warning
            },
            at: doubt.at,
            message: doubt.message.clone(),
            witness: None,
            detail: Some(Detail::NotUnderstood {
                cause: doubt.cause,
                rule: doubt.rule.clone(),
            }),
            location: Some(doubt.location.clone()),
            accepted: None,
        }
    }
}

/// The particulars of a [`Finding`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Detail {
    /// What a door lacks.
    #[non_exhaustive]
    MissingKey {
        /// The first key of which there are too few.
        key: String,
        /// How many of it the map and the walker hold in all.
        available: u64,
    },
    /// How the player gets stuck.
    #[non_exhaustive]
    Softlock {
        /// What happens along the witness.
        events: Vec<Event>,
    },
    /// What the reader was unsure of.
    #[non_exhaustive]
    NotUnderstood {
        /// The sort of thing.
        cause: Unclear,
        /// A rule that settles it, if one can.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        rule: Option<String>,
    },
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
    /// The level can be won, but not before its par.
    Late,
    /// A door needs more of a key than the map and the walker hold in all.
    MissingKey,
    /// No walk reaches this key, but one would if the doors that need it were open.
    LockedInKey,
    /// Any other key or exit that no walk reaches.
    Unreachable,
    /// The level can be won without ever entering this door.
    SkippableDoor,
    /// The verdict may rest on something in an editor's level that was not understood.
    NotUnderstood,
}

impl Rule {
    /// The rules that take a search, in the order in which they are settled.
    pub(crate) const SEARCHED: [Self; 4] = [
        Self::Softlock,
        Self::LockedInKey,
        Self::Unreachable,
        Self::SkippableDoor,
    ];

    const ALL: [Self; 8] = [
        Self::Unbeatable,
        Self::Softlock,
        Self::Late,
        Self::MissingKey,
        Self::LockedInKey,
        Self::Unreachable,
        Self::SkippableDoor,
        Self::NotUnderstood,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Unbeatable => "unbeatable",
            Self::Softlock => "softlock",
            Self::Late => "late",
            Self::MissingKey => "missing-key",
            Self::LockedInKey => "locked-in-key",
            Self::Unreachable => "unreachable",
            Self::SkippableDoor => "skippable-door",
            Self::NotUnderstood => "not-understood",
        }
    }

    fn severity(self) -> Severity {
        match self {
            Self::Unbeatable | Self::Softlock | Self::Late | Self::NotUnderstood => Severity::Error,
            Self::MissingKey | Self::LockedInKey | Self::Unreachable => Severity::Warning,
            Self::SkippableDoor => Severity::Note,
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|rule| rule.name() == name);
        found.ok_or_else(|| {
            Error::new(format!(
                "the rules are {}",
                Self::ALL.map(Self::name).join(", ")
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
        out.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}
