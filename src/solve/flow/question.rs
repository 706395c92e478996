//! An evacuation as the flow is asked it.

use crate::answer::Evacuation;
use crate::map::{Map, Tick};

/// A question that is known to fit its map.
#[derive(Clone, Copy)]
pub(crate) struct Question<'a> {
    pub map: &'a Map,
    pub people: u64,
    pub before: Option<f64>,
    pub effort: Effort,
    pub wants_sweep: bool,
    /// The least time, if a faster engine has found it. The flow then only makes the schedule and the proof.
    pub known_time: Option<Tick>,
}

/// How much of an answer is wanted.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effort {
    TimeOnly,
    /// What a row of a sweep shows.
    Row,
    Full,
}

impl Question<'_> {
    /// The answer before anything is known.
    pub(crate) fn undecided(self) -> Evacuation {
        Evacuation::undecided(self.map, self.people, self.before)
    }

    /// For the time alone, with other widths than the map's.
    pub(crate) fn as_trial(self) -> Self {
        Self {
            effort: Effort::TimeOnly,
            known_time: None,
            ..self
        }
    }
}
