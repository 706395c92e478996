//! TOML and JSON, with their parsers' complaints put in the words and places of the file.

use serde::Deserialize;

use crate::error::{Error, Result};
use crate::text::nearest;

pub(crate) fn from_toml<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    toml::from_str(text).map_err(|cause| {
        explain(
            cause.message(),
            text,
            cause.span().map_or(0, |span| span.start),
        )
    })
}

pub(crate) fn from_json<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|cause| {
        let whole = cause.to_string();
        let message = whole
            .rsplit_once(" at line ")
            .map_or(&*whole, |(message, _)| message);
        let line_start: usize = text
            .split_inclusive('\n')
            .take(cause.line().saturating_sub(1))
            .map(str::len)
            .sum();
        let error = if cause.is_eof() {
            Error::new("the JSON ends too soon").with_help("is the file cut short?")
        } else {
            Error::new(plain(message))
        };
        error.at(text, line_start + cause.column().saturating_sub(1))
    })
}

/// Turns a serde complaint about the entry that starts at `offset` into an error.
pub(crate) fn explain(message: &str, text: &str, offset: usize) -> Error {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let unknown = [("unknown field", "field"), ("unknown variant", "value")]
        .into_iter()
        .find(|(start, _)| message.starts_with(start));
    let (Some((_, what)), Some(word)) = (unknown, quoted.next()) else {
        let error = Error::new(plain(message)).at(text, offset);
        return match message {
            _ if text.trim_start().starts_with("```") => {
                error.with_help("remove the lines of ``` round the file")
            }
            _ if message.starts_with("missing field") => error.with_help("add it here"),
            _ if text[text.floor_char_boundary(offset)..].starts_with(['“', '”', '‘', '’']) => {
                error.with_help("use straight quotes")
            }
            _ => error,
        };
    };
    let mut known: Vec<&str> = quoted.collect();
    // The label is read apart from the fields of each kind, so serde leaves it out of their list.
    if what == "field"
        && !known.contains(&"floors")
        && !known.contains(&"grid")
        && !known.contains(&"rules")
    {
        known.push("label");
    }
    let guess = nearest(word, known.iter().copied())
        .map(|guess| format!(", perhaps `{guess}`"))
        .unwrap_or_default();
    let rest = &text[text.floor_char_boundary(offset)..];
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let whole_word = |&(at, _): &(usize, &str)| {
        !rest[..at].ends_with(is_name) && !rest[at + word.len()..].starts_with(is_name)
    };
    let within = rest
        .match_indices(word)
        .find(whole_word)
        .map_or(0, |(at, _)| at);
    Error::new(format!("unknown {what} `{word}`{guess}"))
        .with_help(format!("known here: {}", known.join(", ")))
        .at(text, offset + within)
}

/// Rust's type names mean nothing to the author of a map.
fn plain(message: &str) -> String {
    message
        .replace("expected u32", "expected a whole number, 0 or more")
        .replace("expected u64", "expected a whole number, 0 or more")
        .replace("expected f64", "expected a number")
        .replace("floating point", "the fraction")
}
