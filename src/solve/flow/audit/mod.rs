//! Finds where the model fits the map badly.

mod passages;
mod places;
mod walks;

use std::cmp::Reverse;

use super::least_time::rounds::Model;
use super::least_time::search::Found;
use crate::answer::Evacuation;
use crate::base::{Budget, Held, Limited};
use crate::map::{Cell, Concern, Map, Warning};

/// A warning, with its sentence twice.
const BYTES_A_WARNING: usize = 768;

/// Warnings, with their sentences still empty.
pub(super) struct Audit {
    warnings: Vec<Warning>,
    memory: Held,
}

impl Audit {
    /// It begins with the reader's warnings.
    pub(super) fn new(map: &Map, budget: &Budget) -> Self {
        Self {
            warnings: map
                .plans
                .as_ref()
                .map(|plans| plans.warnings.clone())
                .unwrap_or_default(),
            memory: budget.hold_nothing(),
        }
    }

    /// Adds the warnings about a model and its plan. `found` is `None` if the search did not end.
    pub(super) fn examine(
        &mut self,
        model: &Model<'_>,
        answer: &Evacuation,
        found: Option<&Found>,
        budget: &Budget,
    ) -> Limited<()> {
        let building = &model.building;
        places::examine(building, answer, self, budget)?;
        if let (Some(found), Some(time)) = (found, answer.time) {
            passages::examine(building, found, time, self, budget)?;
            walks::examine(building, &model.walks, answer, self, budget)?;
        }
        Ok(())
    }

    /// What bears on the time comes first.
    pub(super) fn take(&mut self) -> Vec<Warning> {
        let mut warnings = std::mem::take(&mut self.warnings);
        warnings.sort_by_key(|warning| Reverse(warning.bears_on_time));
        warnings
    }

    fn add(
        &mut self,
        map: &Map,
        cells: &[Cell],
        concern: Concern,
        bears_on_time: bool,
    ) -> Limited<()> {
        self.memory.grow(BYTES_A_WARNING)?;
        self.warnings.push(Warning::new(
            concern,
            map.pos(cells[0]),
            map.rect_of(cells),
            bears_on_time,
        ));
        Ok(())
    }
}
