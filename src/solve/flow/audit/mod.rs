//! Finds where the model fits the map badly.

mod passages;
mod places;
mod regions;

use std::cmp::Reverse;

use super::least_time::search::LeastTime;
use super::model::building::Building;
use crate::answer::Evacuation;
use crate::base::{Budget, Limited, List};
use crate::map::{Cell, Concern, Map, Warning};

/// The bytes of the sentence that each warning gets later, and of its copy.
const SENTENCES: usize = 512;

/// Warnings, with their sentences still empty.
pub(super) struct Audit {
    warnings: List<Warning>,
}

impl Audit {
    /// It begins with the reader's warnings.
    pub(super) fn new(map: &Map, budget: &Budget) -> Self {
        let mut warnings = List::new(budget);
        warnings.extend(map.plans.iter().flat_map(|plans| plans.warnings.clone()));
        Self { warnings }
    }

    /// Adds the warnings about a building and its plan. `found` is `None` if the search did not end.
    pub(super) fn examine(
        &mut self,
        building: &Building<'_>,
        answer: &Evacuation,
        found: Option<&LeastTime>,
        budget: &Budget,
    ) -> Limited<()> {
        places::examine(building, answer, self, budget)?;
        if let (Some(found), Some(time)) = (found, answer.time) {
            passages::examine(building, found, time, self, budget)?;
            regions::examine(building, answer, self, budget)?;
        }
        Ok(())
    }

    /// What bears on the time comes first.
    pub(super) fn into_warnings(self) -> Vec<Warning> {
        let mut warnings = self.warnings.into_vec();
        warnings.sort_by_key(|warning| Reverse(warning.bears_on_time));
        warnings
    }

    fn add(&mut self, map: &Map, cells: &[Cell], concern: Concern, bears_on_time: bool) {
        let warning = Warning::new(
            concern,
            map.pos(cells[0]),
            map.rect_of(cells),
            bears_on_time,
        );
        self.warnings.push_owning(warning, SENTENCES);
    }
}
