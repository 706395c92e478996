//! Names cells in words.

use super::{Cell, KeyId, Kind, Map};
use crate::text::listed;

impl Kind {
    pub(crate) fn noun(&self) -> &'static str {
        match self {
            Self::Wall => "wall",
            Self::Floor { .. } => "floor",
            Self::Person { .. } => "person",
            Self::Key { .. } => "key",
            Self::Button { .. } => "button",
            Self::Door { .. } => "door",
            Self::Oneway { .. } => "one-way cell",
            Self::Portal { .. } => "portal",
            Self::Stairs { .. } => "stairs",
            Self::Gate { .. } => "gate",
            Self::Exit(_) => "exit",
        }
    }
}

impl Map {
    /// `key a`, `door A`, `the east exit`.
    pub(crate) fn name(&self, cell: Cell) -> String {
        let tile = self.tile(cell);
        let noun = tile.kind.noun();
        match (&tile.label, &tile.kind, tile.glyph) {
            (Some(label), ..) => {
                let lower = label.to_lowercase();
                let article = if lower.starts_with("the ") {
                    ""
                } else {
                    "the "
                };
                let has_noun = [noun.trim_end_matches('s'), "door", "exit"]
                    .iter()
                    .any(|word| lower.contains(word));
                if has_noun {
                    format!("{article}{label}")
                } else {
                    format!("{article}{label} {noun}")
                }
            }
            (None, Kind::Key { name }, _) => format!("key {}", self.key_name(*name)),
            (None, Kind::Door { needs, .. }, Some(glyph))
                if self.describe_keys(needs).to_uppercase() == glyph.to_string() =>
            {
                format!("door {glyph}")
            }
            _ => format!("the {noun}"),
        }
    }

    /// `key a at 3,0`.
    pub(crate) fn describe(&self, cell: Cell) -> String {
        format!("{} at {}", self.name(cell), self.pos(cell))
    }

    pub(crate) fn key_name(&self, key: KeyId) -> &str {
        &self.key_names[key as usize]
    }

    /// `a and 3 × gem`.
    pub(crate) fn describe_keys(&self, keys: &[(KeyId, u32)]) -> String {
        let one = |&(key, count): &(KeyId, u32)| match count {
            1 => self.key_name(key).to_owned(),
            _ => format!("{count} × {}", self.key_name(key)),
        };
        if keys.is_empty() {
            "no key".to_owned()
        } else {
            listed(keys.iter().map(one), 8)
        }
    }
}
