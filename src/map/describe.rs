//! Names cells in words, for errors and reports.

use super::{Cell, Condition, KeyId, Map, Mechanic};
use crate::base::text::listed;

/// A list of keys is cut after this many, which is about a line.
const MOST_KEYS_NAMED: usize = 8;

impl Map {
    /// `key a`, `door A`, `the east exit`.
    pub(crate) fn name(&self, cell: Cell) -> String {
        let tile = self.tile(cell);
        let noun = tile.kind.noun();
        if let Some(label) = &tile.label {
            return labelled(label, noun);
        }
        if tile.kind.is_key() {
            return format!("key {}", self.key_name(self.gifts(cell)[0]));
        }
        if let Mechanic::Switch(switch) = tile.kind.mechanic() {
            return format!("switch {}", self.key_name(switch.name));
        }
        if let (Some(door), Some(glyph)) = (tile.kind.door(), tile.glyph)
            && self.describe_condition(&door.condition).to_uppercase() == glyph.to_string()
        {
            return format!("door {glyph}");
        }
        format!("the {noun}")
    }

    /// `key a at 3,0`.
    pub(crate) fn describe(&self, cell: Cell) -> String {
        if self.has_own_name(cell) {
            return self.name(cell);
        }
        format!("{} at {}", self.name(cell), self.spot(self.pos(cell)))
    }

    /// Whether it is a place of a drawing that the reader has named, and so told apart from the others.
    pub(crate) fn has_own_name(&self, cell: Cell) -> bool {
        let is_placed = self.floors() == 1
            && self
                .tile(cell)
                .label
                .as_ref()
                .is_some_and(|label| label.contains(" at ("));
        self.is_from_drawing()
            && self
                .mark(cell)
                .is_some_and(|mark| mark.element.is_some() || is_placed)
    }

    /// `floor 1`, or its own name.
    pub(crate) fn floor_title(&self, floor: u32) -> String {
        match self.floor_name(floor) {
            Some(name) => name.to_owned(),
            None => format!("floor {floor}"),
        }
    }

    /// The title where it starts a line. A name from an editor stays as it is, since it may be a file's.
    pub(crate) fn floor_heading(&self, floor: u32) -> String {
        let title = self.floor_title(floor);
        if self.provenance.drawing.is_some() && self.floor_name(floor).is_some() {
            title
        } else {
            crate::base::text::capitalised(&title)
        }
    }

    pub(crate) fn key_name(&self, key: KeyId) -> &str {
        self.key_names.name(key)
    }

    /// `key`, `switch` or `plate`.
    pub(crate) fn noun_of_name(&self, name: &str) -> &'static str {
        let key = self.key_names.all().position(|known| known == name);
        key.map_or("key", |key| self.key_names.sort(key).noun())
    }

    /// `a and 3 × gem`, `boat, or plank and rope`, `no red`.
    pub(crate) fn describe_condition(&self, condition: &Condition) -> String {
        let mut parts = Vec::new();
        if !condition.needs().is_empty() || *condition == Condition::default() {
            parts.push(self.describe_keys(condition.needs()));
        }
        if !condition.any().is_empty() {
            let alternatives = condition
                .any()
                .iter()
                .take(MOST_KEYS_NAMED)
                .map(|keys| self.describe_keys(keys));
            let more = if condition.any().len() > MOST_KEYS_NAMED {
                ", or others"
            } else {
                ""
            };
            parts.push(alternatives.collect::<Vec<_>>().join(", or ") + more);
        }
        if !condition.unless().is_empty() {
            parts.push(listed(
                condition
                    .unless()
                    .iter()
                    .map(|&key| format!("no {}", self.key_name(key))),
                MOST_KEYS_NAMED,
            ));
        }
        parts.join("; ")
    }

    /// `a and 3 × gem`.
    pub(crate) fn describe_keys(&self, keys: &[(KeyId, u32)]) -> String {
        if keys.is_empty() {
            return "no key".to_owned();
        }
        let names = keys.iter().map(|&(key, count)| match count {
            1 => self.key_name(key).to_owned(),
            _ => format!("{count} × {}", self.key_name(key)),
        });
        listed(names, MOST_KEYS_NAMED)
    }
}

/// A label with an article and a noun, where it lacks them.
fn labelled(label: &str, noun: &str) -> String {
    let lower = label.to_lowercase();
    let article = if lower.starts_with("the ") {
        ""
    } else {
        "the "
    };
    let nouns = [
        noun.trim_end_matches('s'),
        "door",
        "exit",
        "ramp ",
        "archway ",
        "stairs ",
    ];
    if nouns.iter().any(|word| lower.contains(word)) {
        format!("{article}{label}")
    } else {
        format!("{article}{label} {noun}")
    }
}
