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

/// One parse of each file, with all that it depends on.
#[derive(Default)]
pub(in crate::read) struct Shelf(Mutex<BTreeMap<PathBuf, (Vec<u8>, Choices, Parsed)>>);

impl Shelf {
    pub(super) fn get_or_parse(
        &self,
        path: &Path,
        bytes: &[u8],
        choices: &Choices,
        parse: impl FnOnce() -> Result<Parsed>,
    ) -> Result<Parsed> {
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((own_bytes, own_choices, parsed)) = kept().get(path)
            && own_bytes == bytes
            && own_choices == choices
        {
            return Ok(parsed.clone());
        }
        let parsed = parse()?;
        kept().insert(
            path.to_owned(),
            (bytes.to_vec(), choices.clone(), parsed.clone()),
        );
        Ok(parsed)
    }
}

impl fmt::Debug for Shelf {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Shelf")
    }
}
