//! Findings as a code host shows them beside a file: GitHub's workflow commands, and SARIF 2.1.0.

use std::collections::BTreeSet;
use std::path::Path;

use crate::render::printable;
use crate::{Finding, Location, Severity};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::failure::Failure;
use super::paths;

/// All that a path must escape in a URI.
const NOT_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

pub struct Annotation {
    /// A rule's name, or `undecided` or `unreadable` for a map with no verdict.
    rule: String,
    severity: Severity,
    message: String,
    file: String,
    line: usize,
    /// How to settle it.
    help: Option<String>,
}

impl Annotation {
    /// `title` names the map, with its case or level.
    pub fn of_finding(finding: &Finding, file: &str, title: &str) -> Self {
        let mut annotation = Self::error(&finding.rule.to_string(), file, finding.message.clone());
        annotation.severity = finding.severity;
        annotation.help = finding.help();
        match &finding.location {
            Some(location) => {
                annotation.file.clone_from(&location.file);
                annotation.line = location.line.unwrap_or(1);
                annotation.message += &in_words(location);
            }
            None if title != file => annotation.message += &format!(" ({title})"),
            None => {}
        }
        annotation
    }

    pub fn undecided(file: &str, title: &str, headline: &str) -> Self {
        Self::error("undecided", file, format!("{title}: {headline}"))
    }

    pub fn of_failure(failure: &Failure, file: &str, title: &str) -> Self {
        match failure {
            Failure::Input(error) => Self {
                line: error.line().unwrap_or(1),
                ..Self::error(
                    "unreadable",
                    if error.line().is_some() {
                        error.file().unwrap_or(file)
                    } else {
                        file
                    },
                    format!("{title}: {}", error.message()),
                )
            },
            Failure::Usage(message) => Self::error("unreadable", file, message.clone()),
            Failure::Unread(_) => Self::undecided(file, title, &failure.to_string()),
        }
    }

    fn error(rule: &str, file: &str, message: String) -> Self {
        Self {
            rule: rule.to_owned(),
            severity: Severity::Error,
            message,
            file: file.to_owned(),
            line: 1,
            help: None,
        }
    }

    fn text(&self) -> String {
        match &self.help {
            Some(help) => format!("{}; {help}", self.message),
            None => self.message.clone(),
        }
    }

    /// A note has none, as GitHub shows only a few annotations of a run.
    pub fn for_github(&self) -> Option<String> {
        let data = |text: &str| printable(text).replace('%', "%25");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let Self {
            rule,
            severity,
            line,
            ..
        } = self;
        let command = format!(
            "::{severity} file={},line={line},title=exeunt {rule}::{}\n",
            property(&paths::in_repository(Path::new(&self.file))),
            data(&self.text())
        );
        (*severity != Severity::Note).then_some(command)
    }

    fn for_sarif(&self) -> Value {
        let path = paths::in_repository(Path::new(&self.file));
        let mut uri = utf8_percent_encode(&path, NOT_IN_A_PATH).to_string();
        if Path::new(&path).is_absolute() {
            uri = format!("file:///{}", uri.trim_start_matches('/'));
        }
        // SARIF's text has placeholders in braces, and links in brackets.
        let text = printable(&self.text())
            .replace('{', "{{")
            .replace('}', "}}")
            .replace('[', "\\[")
            .replace(']', "\\]");
        json!({
        "ruleId": self.rule,
        "level": self.severity,
        "message": { "text": text },
        "locations": [{
            "physicalLocation": { "artifactLocation": { "uri": uri }, "region": { "startLine": self.line } },
        }]})
    }
}

/// ` (level Cellar, cell 13,5, id 7)`
fn in_words(location: &Location) -> String {
    let mut parts = Vec::new();
    parts.extend(location.level.iter().map(|level| format!("level {level}")));
    parts.extend(location.cell.iter().map(|[x, y]| format!("cell {x},{y}")));
    parts.extend(location.entity.iter().map(|id| format!("id {id}")));
    if parts.is_empty() {
        String::new()
    } else {
        format!(" ({})", parts.join(", "))
    }
}

/// Notes are left out. GitHub makes an alert of every result, even of one that is marked as suppressed.
pub fn sarif(annotations: &[Annotation]) -> String {
    let alerts = || {
        annotations
            .iter()
            .filter(|annotation| annotation.severity != Severity::Note)
    };
    let names: BTreeSet<&str> = alerts()
        .map(|annotation| annotation.rule.as_str())
        .collect();
    let rules: Vec<Value> = names.into_iter().map(rule_for_sarif).collect();
    let results: Vec<Value> = alerts().map(Annotation::for_sarif).collect();
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "exeunt", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "results": results,
        }],
    });
    format!("{log:#}\n")
}

fn rule_for_sarif(name: &str) -> Value {
    let [short, full, help] = match name {
        "unbeatable" => [
            "No walk reaches the goal",
            "Every walk from the start was tried or ruled out, and none wins.",
            "Run `exeunt route` on the level to see which doors stay shut.",
        ],
        "softlock" => [
            "The player can get stuck",
            "The level can be won, but some walk leads to where it no longer can.",
            "Replay the walk with `exeunt check --html`. If it is meant, accept it in exeunt.toml.",
        ],
        "late" => [
            "The level misses its par",
            "The level can be won, but no walk wins strictly before the par.",
            "Run `exeunt route` on the level for its least time, and shorten the way or raise the par.",
        ],
        "missing-key" => [
            "A door needs a key that the level lacks",
            "A door needs more of a key, switch or plate than the whole level has.",
            "Add the key, or correct the name that the door asks for.",
        ],
        "locked-in-key" => [
            "A key lies behind a door that needs it",
            "No walk reaches this key or button, but one would if the doors that need it were open.",
            "Move the key in front of its door.",
        ],
        "unreachable" => [
            "No walk reaches a key, a button or an exit",
            "No walk from the start comes to it, whatever is picked up or opened on the way.",
            "Open a way to it or remove it. If it is meant, accept it in exeunt.toml.",
        ],
        "skippable-door" => [
            "The level can be won without a door",
            "Some walk wins and never enters this door.",
            "Close the way round it, if the door is meant to bar the way.",
        ],
        "not-understood" => [
            "The verdict may rest on something that was not understood",
            "The level's file says something that no rule uses or ignores, so the level may have been misread.",
            "Add the rule that the message gives, with the right kind. `exeunt show` draws the level as it was read.",
        ],
        "undecided" => [
            "A limit ended the check before its verdict",
            "The level has more states than could be searched within the limits on time and memory.",
            "Raise the limits, or allow softlocks if the game has a reset key.",
        ],
        _ => [
            "The level cannot be read",
            "The level's file, or one that it needs, is missing, damaged or in a format that is not read.",
            "Run `exeunt show` on the level for the full message.",
        ],
    };
    json!({
        "id": name,
        "shortDescription": { "text": short },
        "fullDescription": { "text": full },
        "help": { "text": help },
    })
}
