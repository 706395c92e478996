//! Finds the lines of a map's file that hold the tiles of each layer and chunk.

use rustc_hash::FxHashMap;

use super::document::{Data, Layer};
use crate::read::level::Lines;

/// By the address of each layer's or chunk's data.
pub(super) struct LinesOfData(FxHashMap<*const Data, Lines>);

impl LinesOfData {
    /// The parsers keep no positions, so the lists of the text are paired with those of the layers by their order.
    pub(super) fn find(text: &str, layers: &[Layer]) -> Self {
        let mut all = Vec::new();
        gather(layers, &mut all);
        let is_xml = text.trim_start().starts_with('<');
        let has_chunks = is_xml && text.contains("<chunk");
        let (opening, closing) = match (is_xml, has_chunks) {
            (true, true) => ("<chunk", '<'),
            (true, false) => ("<data", '<'),
            (false, _) => ("\"data\":", ']'),
        };
        let mut parts = text.split(opening);
        let mut line = 1 + parts.next().unwrap_or_default().matches('\n').count();
        let mut found = Vec::new();
        for part in parts {
            let content = if is_xml {
                part.split_once('>').map_or("", |(_, rest)| rest)
            } else {
                part
            };
            let list = content.split([closing, '"']).next().unwrap_or_default();
            found.push(if list.contains(',') {
                Lines::of_list(list, line)
            } else {
                Lines::one(Some(line))
            });
            line += part.matches('\n').count();
        }
        if found.len() != all.len() {
            found.clear();
        }
        Self(all.into_iter().zip(found).collect())
    }

    pub(super) fn take(&mut self, data: &Data) -> Lines {
        self.0.remove(&std::ptr::from_ref(data)).unwrap_or_default()
    }
}

fn gather(layers: &[Layer], all: &mut Vec<*const Data>) {
    for layer in layers {
        all.extend(
            layer
                .data
                .iter()
                .filter(|_| layer.chunks.is_empty())
                .map(std::ptr::from_ref),
        );
        all.extend(
            layer
                .chunks
                .iter()
                .map(|chunk| std::ptr::from_ref(&chunk.data)),
        );
        gather(&layer.layers, all);
    }
}
