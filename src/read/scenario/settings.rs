//! The top-level keys of a scenario.

use super::ScenarioReader;
use super::document::Scenario;
use crate::base::{Error, Result};
use crate::map::{valid_deadline, valid_measure};

/// In metres. Nobody's shoulders are narrower.
const DEFAULT_MIN_WIDTH: f64 = 0.4;
/// A gap must be this many metres wider than the boundary layers to have a rate.
const LEAST_IN_USE: f64 = 0.01;

impl ScenarioReader<'_> {
    /// Cells of 0.25 m lead through any doorway, and 1.19 m a second is the SFPE Handbook's speed on the level.
    pub(super) fn apply_defaults_of_drawings(&mut self) {
        self.map.diagonals = true;
        self.map.cell_size = 0.25;
        self.map.speed = 1.19;
    }

    pub(super) fn apply_settings(&mut self, scenario: &Scenario) -> Result<()> {
        if let Some(moves) = &scenario.moves {
            self.map
                .set_moves(*moves.get_ref())
                .map_err(|error| self.blame(error, moves))?;
        }
        self.map.count = scenario.count;
        if let Some(before) = &scenario.before {
            let seconds =
                valid_deadline(*before.get_ref()).map_err(|error| self.blame(error, before))?;
            self.map.before = Some(seconds);
        }
        if let Some(cell) = &scenario.cell {
            self.map.cell_size =
                valid_measure("cell", *cell.get_ref()).map_err(|error| self.blame(error, cell))?;
        }
        if let Some(speed) = &scenario.speed {
            self.map.speed = valid_measure("speed", *speed.get_ref())
                .map_err(|error| self.blame(error, speed))?;
        }
        Ok(())
    }

    pub(super) fn apply_flows(&mut self, scenario: &Scenario) -> Result<()> {
        let mut flows = self.map.flows;
        if let Some(flow) = &scenario.door_flow {
            flows
                .door
                .set("door_flow", *flow.get_ref())
                .map_err(|error| self.blame(error, flow))?;
        }
        if let Some(flow) = &scenario.stair_flow {
            flows
                .stair
                .set("stair_flow", *flow.get_ref())
                .map_err(|error| self.blame(error, flow))?;
        }
        if let Some(boundary) = &scenario.boundary {
            flows
                .set_boundary(*boundary.get_ref())
                .map_err(|error| self.blame(error, boundary))?;
        }
        self.map.flows = flows;
        Ok(())
    }

    /// A gap that is all boundary layer passes nobody either.
    pub(super) fn min_width(&self, scenario: &Scenario) -> Result<f64> {
        let mut metres = DEFAULT_MIN_WIDTH;
        if let Some(given) = &scenario.min_width {
            metres = *given.get_ref();
            if !(0.0..=10.0).contains(&metres) {
                return Err(self.blame(Error::new("min_width must be from 0 to 10 m"), given));
            }
        }
        Ok(metres.max(self.map.flows.door.boundary() + LEAST_IN_USE))
    }
}
