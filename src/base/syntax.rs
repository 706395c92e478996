//! Bytes as text, and the complaints of parsers put in the words and places of the file.

use std::borrow::Cow;

use serde::Deserialize;

use super::text::nearest;
use super::{Error, Held, Result};

/// Text with no byte-order mark and `\n` line ends. If that takes a copy, `memory` counts it.
pub(crate) fn decode_within<'a>(bytes: &'a [u8], memory: &mut Held) -> Result<Cow<'a, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        return Err(Error::new("the file is not UTF-8 text")
            .with_help("save it as UTF-8")
            .at(&text, offset));
    }
    if let Cow::Owned(copy) = &text {
        memory.grow(copy.len())?;
    }
    if !text.contains('\r') {
        return Ok(text);
    }
    memory.grow(2 * text.len())?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n").into())
}

pub(crate) fn from_json<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|cause| {
        let whole = cause.to_string();
        let message = whole
            .rsplit_once(" at line ")
            .map_or(&*whole, |(message, _)| message);
        let earlier_lines = text
            .split_inclusive('\n')
            .take(cause.line().saturating_sub(1));
        let line_start: usize = earlier_lines.map(str::len).sum();
        let error = if cause.is_eof() {
            Error::new("the JSON ends too soon").with_help("is the file cut short?")
        } else {
            Error::new(plain(message))
        };
        error
            .at(text, line_start + cause.column().saturating_sub(1))
            .caused_by(cause)
    })
}

/// Turns a serde complaint about the entry that starts at `offset` into an error.
pub(crate) fn explain(message: &str, text: &str, offset: usize) -> Error {
    let rest = &text[text.floor_char_boundary(offset)..];
    // Serde quotes the word that it does not know, and then those that it does.
    let mut quoted = message.split('`').skip(1).step_by(2);
    let (what, word) = match quoted.next() {
        Some(word) if message.starts_with("unknown field") => ("field", word),
        Some(word) if message.starts_with("unknown variant") => ("value", word),
        _ => {
            let error = Error::new(plain(message)).at(text, offset);
            return match advice(message, text, rest) {
                Some(help) => error.with_help(help),
                None => error,
            };
        }
    };
    let mut known: Vec<&str> = quoted.collect();
    // These are read apart from the fields of each kind, so serde leaves them out of their list.
    let is_of_a_kind = !["floors", "grid", "rules", "reason", "map"]
        .iter()
        .any(|field| known.contains(field));
    if what == "field" && is_of_a_kind {
        known.extend(["label", "walls", "enter", "leave"]);
    }
    let mut complaint = format!("unknown {what} `{word}`");
    if let Some(guess) = nearest(word, known.iter().copied()) {
        complaint += &format!(", perhaps `{guess}`");
    }
    Error::new(complaint)
        .with_help(format!("known here: {}", known.join(", ")))
        .at(text, offset + find_word(rest, word).unwrap_or(0))
}

/// Help for the slips that come of pasting a file. `rest` begins at the fault.
fn advice(message: &str, text: &str, rest: &str) -> Option<&'static str> {
    if text.trim_start().starts_with("```") {
        Some("remove the lines of ``` round the file")
    } else if message.starts_with("missing field") {
        Some("add it here")
    } else if rest.starts_with(['“', '”', '‘', '’']) {
        Some("use straight quotes")
    } else {
        None
    }
}

/// Where a word first stands on its own.
fn find_word(text: &str, word: &str) -> Option<usize> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let mut offsets = text.match_indices(word).map(|(offset, _)| offset);
    offsets.find(|&offset| {
        !text[..offset].ends_with(is_name) && !text[offset + word.len()..].starts_with(is_name)
    })
}

/// A parser's complaint, kept short and with no names of Rust's types, which mean nothing to the author of a map.
pub(crate) fn plain(message: &str) -> String {
    let message = match message.rsplit_once(", expected struct ") {
        Some((found, _)) => format!("{found}, expected a table"),
        None => message.to_owned(),
    };
    shortened(&message)
        .replace("expected u32", "expected a whole number, 0 or more")
        .replace("expected u64", "expected a whole number, 0 or more")
        .replace("expected f64", "expected a number")
        .replace("expected a sequence", "expected a list")
        .replace("expected a map", "expected a table")
        .replace("type: sequence", "type: list")
        .replace("type: map", "type: table")
        .replace("floating point", "the fraction")
}

/// A parser may quote the value or the line that it stopped at, and that can be the whole file. The ends of its
/// complaint say what was found and what was expected.
pub(crate) fn shortened(message: &str) -> String {
    const BYTES_AT_AN_END: usize = 100;
    if message.len() <= 2 * BYTES_AT_AN_END {
        return message.to_owned();
    }
    let head = &message[..message.floor_char_boundary(BYTES_AT_AN_END)];
    let tail = &message[message.ceil_char_boundary(message.len() - BYTES_AT_AN_END)..];
    format!("{head}…{tail}")
}
