//! The text of an IFC file, unpacked and known to be whole. The parser would take a cut file for a smaller building.

use std::borrow::Cow;
use std::io::{Cursor, Read};

use ifc_lite_core::{EntityIndex, EntityScanner, Token, find_keyword, parse_entity};

use crate::base::{Error, Result};
use crate::read::cad::damaged;
use crate::read::source::Sources;

const MOST_UNPACKED_BYTES: u64 = 2 << 30;
const PIECE: u64 = 1 << 20;
/// The index, and the records that the parser keeps, for each byte of the text.
const BYTES_A_BYTE: usize = 8;

pub(super) fn unpack<'a>(bytes: &'a [u8], sources: &Sources<'_>) -> Result<Cow<'a, [u8]>> {
    if !bytes.starts_with(b"PK") {
        return Ok(Cow::Borrowed(bytes));
    }
    let broken = |cause: zip::result::ZipError| damaged(&cause).caused_by(cause);
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(broken)?;
    let mut models = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(broken)?;
        let name = entry.name_raw().to_ascii_lowercase();
        // A Mac adds a shadow of each file.
        if name.ends_with(b".ifc") && !name.starts_with(b"__macosx/") {
            models.push(index);
        }
    }
    let [index] = models[..] else {
        return Err(Error::new(format!(
            "the archive holds {} .ifc files, and must hold one",
            models.len()
        )));
    };
    let entry = archive.by_index(index).map_err(broken)?;
    let size = entry.size();
    if size > MOST_UNPACKED_BYTES {
        return Err(Error::too_large(
            "unpacked, the model passes the limit of 2 GiB",
        ));
    }
    sources.reserve(size as usize)?;
    // One byte more shows a size that is not true, and lets the reader come to its checksum.
    let mut entry = entry.take(size + 1);
    let mut text = Vec::new();
    while entry
        .by_ref()
        .take(PIECE)
        .read_to_end(&mut text)
        .map_err(|cause| damaged(&cause).caused_by(cause))?
        > 0
    {
        sources.budget.poll()?;
    }
    if text.len() as u64 != size {
        return Err(damaged("it is not of the size that its archive states"));
    }
    Ok(Cow::Owned(text))
}

/// A record's number and its keyword, such as `IFCWALL`.
pub(super) type Listed<'a> = (u32, &'a str);

/// Lists the records, once each is known to parse and to refer only to others that are there.
pub(super) fn records<'a>(
    text: &'a [u8],
    sources: &Sources<'_>,
) -> Result<(Vec<Listed<'a>>, EntityIndex)> {
    if find_keyword(&text[..text.len().min(4096)], b"ISO-10303-21").is_none() {
        return Err(
            Error::new("this is no IFC file: it does not begin with ISO-10303-21")
                .with_help("export the model as IFC 2x3 or IFC 4, and not as XML"),
        );
    }
    if find_keyword(
        &text[text.len().saturating_sub(4096)..],
        b"END-ISO-10303-21",
    )
    .is_none()
    {
        return Err(
            Error::new("the file is cut short: it does not end with END-ISO-10303-21")
                .with_help("export or copy it again"),
        );
    }
    sources.reserve(BYTES_A_BYTE * text.len())?;
    let mut scanner = EntityScanner::new(text);
    let (mut listed, mut index, mut references) = (Vec::new(), EntityIndex::default(), Vec::new());
    let mut last_end = None;
    while let Some((id, keyword, start, end)) = scanner.next_entity() {
        sources.budget.spend(64 + 2 * (end - start))?;
        let before = text[last_end.unwrap_or(start)..start].trim_ascii();
        let is_between_records =
            before.is_empty() || before.starts_with(b"/*") || before.starts_with(b"ENDSEC");
        let parsed = parse_entity(&text[start..end])
            .ok()
            .filter(|_| is_between_records);
        let Some((_, _, tokens)) = parsed.filter(|_| index.insert(id, (start, end)).is_none())
        else {
            return Err(damaged(format!("at or just before the record #{id}")));
        };
        add_references(&tokens, &mut references);
        listed.push((id, keyword));
        last_end = Some(end);
    }
    let rest = text[last_end.unwrap_or(0)..].trim_ascii();
    if last_end.is_some() && !rest.starts_with(b"ENDSEC") && !rest.starts_with(b"/*") {
        return Err(damaged("its last records cannot be read"));
    }
    if let Some(missing) = references.into_iter().find(|id| !index.contains_key(id)) {
        return Err(damaged(format!(
            "it refers to a record #{missing}, which it does not have"
        )));
    }
    Ok((listed, index))
}

fn add_references(tokens: &[Token<'_>], references: &mut Vec<u32>) {
    for token in tokens {
        match token {
            Token::EntityRef(id) => references.push(*id),
            Token::List(items) | Token::TypedValue(_, items) => add_references(items, references),
            _ => {}
        }
    }
}
