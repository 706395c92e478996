//! Findings as a code host shows them beside a file: GitHub's workflow commands, and SARIF 2.1.0.

use std::collections::BTreeSet;
use std::path::Path;

use crate::render::printable;
use crate::{Finding, Location, Severity};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::failure::Failure;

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
    accepted: Option<String>,
}

impl Annotation {
    /// `title` names the map, with its case or level.
    pub fn of_finding(finding: &Finding, file: &str, title: &str) -> Self {
        let mut annotation = Self::error(&finding.rule.to_string(), file, finding.message.clone());
        annotation.severity = finding.severity;
        annotation.accepted.clone_from(&finding.accepted);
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
            accepted: None,
        }
    }

    /// With `/` between folders, as a code host has it.
    fn path(&self) -> String {
        let path = self.file.replace(std::path::MAIN_SEPARATOR, "/");
        path.trim_start_matches("./").to_owned()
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
            property(&self.path()),
            data(&self.message)
        );
        (*severity != Severity::Note).then_some(command)
    }

    fn for_sarif(&self) -> Value {
        let path = self.path();
        let mut uri = utf8_percent_encode(&path, NOT_IN_A_PATH).to_string();
        if Path::new(&self.file).is_absolute() {
            uri = format!("file:///{}", uri.trim_start_matches('/'));
        }
        // SARIF's text has placeholders in braces, and links in brackets.
        let text = printable(&self.message)
            .replace('{', "{{")
            .replace('}', "}}")
            .replace('[', "\\[")
            .replace(']', "\\]");
        let mut result = json!({
            "ruleId": self.rule,
            "level": self.severity,
            "message": { "text": text },
            "locations": [{
                "physicalLocation": { "artifactLocation": { "uri": uri }, "region": { "startLine": self.line } },
            }],
        });
        if let Some(reason) = &self.accepted {
            result["suppressions"] = json!([{ "kind": "external", "status": "accepted", "justification": printable(reason) }]);
        }
        result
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

pub fn sarif(annotations: &[Annotation]) -> String {
    let names: BTreeSet<&str> = annotations
        .iter()
        .map(|annotation| annotation.rule.as_str())
        .collect();
    let rules: Vec<Value> = names
        .into_iter()
        .map(|name| json!({ "id": name, "shortDescription": { "text": summary_of(name) } }))
        .collect();
    let results: Vec<Value> = annotations.iter().map(Annotation::for_sarif).collect();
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

fn summary_of(rule: &str) -> &str {
    match rule {
        "unbeatable" => "No walk reaches the goal",
        "softlock" => "The player can get stuck",
        "missing-key" => "A door needs a key that the level lacks",
        "locked-in-key" => "A key lies behind a door that needs it",
        "unreachable" => "No walk reaches a key, a button or an exit",
        "skippable-door" => "The level can be won without a door",
        "not-understood" => "The verdict may rest on something that was not understood",
        "undecided" => "A limit ended the check before its verdict",
        "unreadable" => "The level cannot be read",
        other => other,
    }
}
