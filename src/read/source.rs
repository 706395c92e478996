//! Files and bytes as text.

use std::borrow::Cow;
use std::path::Path;

use crate::error::{Error, Result};

/// The bytes of a file. Errors name it.
pub(crate) fn bytes_of(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|cause| {
        Error::new(format!("cannot read the file: {cause}")).in_file(&path.to_string_lossy())
    })
}

/// Text with no byte-order mark and `\n` line ends.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        return Err(Error::new("the file is not UTF-8 text")
            .with_help("save it as UTF-8")
            .at(&text, offset));
    }
    Ok(if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text
    })
}

/// Reads a text file and parses it. Errors name it.
pub(crate) fn parse_file<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    decode(&bytes_of(path)?)
        .and_then(|text| parse(&text))
        .map_err(|error| error.in_file(&path.to_string_lossy()))
}

/// The folder that a file's relative references start from.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}
