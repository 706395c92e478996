//! Keeps parsed drawings, so that a change to a scenario does not parse them again.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::dxf::Sketch;
use super::ifc::{Choices, Model};
use crate::base::Result;
use crate::geometry::Bounds;

#[derive(Clone)]
pub(super) enum Parsed {
    Model(Arc<Model>, Bounds),
    Sketch(Arc<Sketch>),
}

/// A parse, with all that it depends on.
struct Kept {
    bytes: Vec<u8>,
    choices: Choices,
    parsed: Parsed,
}

/// The latest of each file.
#[derive(Default)]
pub(in crate::read) struct Shelf(Mutex<BTreeMap<PathBuf, Kept>>);

impl Shelf {
    pub(super) fn get_or_parse(
        &self,
        path: &Path,
        bytes: &[u8],
        choices: &Choices,
        parse: impl FnOnce() -> Result<Parsed>,
    ) -> Result<Parsed> {
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(kept) = all().get(path)
            && kept.bytes == bytes
            && kept.choices == *choices
        {
            return Ok(kept.parsed.clone());
        }
        let parsed = parse()?;
        let kept = Kept {
            bytes: bytes.to_vec(),
            choices: choices.clone(),
            parsed: parsed.clone(),
        };
        all().insert(path.to_owned(), kept);
        Ok(parsed)
    }
}

impl fmt::Debug for Shelf {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Shelf")
    }
}
