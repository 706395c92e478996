//! Whether the steps that ice and conveyors force take time.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Map;

/// What the time of a walk counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Count {
    /// Every step.
    #[default]
    Steps,
    /// The steps that the walker chooses, as sliding puzzles count. Forced steps are free.
    Moves,
}

impl Map {
    /// Says what the time of a walk counts, in place of what the map's file says.
    pub fn set_count(&mut self, count: Count) {
        self.count = count;
        self.edits.count = Some(count);
    }

    #[inline]
    pub(crate) fn forced_steps_are_free(&self) -> bool {
        self.count == Count::Moves
    }
}
