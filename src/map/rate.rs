//! Rates, and the rate of a clear width. All is in whole numbers, so that 1.0 m gives 0.910 where floats give 0.909.

use super::define::MAX_FIELD;
use crate::base::text::decimal;
use crate::base::{Error, Result};

const NANOMETRES_A_METRE: u64 = 1_000_000_000;
const NANOMETRES_A_CENTIMETRE: u64 = 10_000_000;

/// A long passage is a corridor from this many metres up.
pub(super) const LEAST_CORRIDOR: f64 = 0.8;

/// People a second, in thousandths.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rate {
    pub thousandths: u32,
}

/// What turns a width into a rate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SpecificFlow {
    /// Thousandths of a person a second, for each metre.
    thousandths: u64,
    /// The width along both edges together that people do not use, in nanometres.
    boundary: u64,
}

/// The specific flows of a map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Flows {
    pub door: SpecificFlow,
    pub stair: SpecificFlow,
    /// In nanometres. A corridor is otherwise as a door.
    corridor_boundary: u64,
}

impl Default for Flows {
    /// Those of the SFPE hydraulic model.
    fn default() -> Self {
        let flow = |thousandths: u64| SpecificFlow {
            thousandths,
            boundary: 30 * NANOMETRES_A_CENTIMETRE,
        };
        Self {
            door: flow(1300),
            stair: flow(1010),
            corridor_boundary: 40 * NANOMETRES_A_CENTIMETRE,
        }
    }
}

impl Flows {
    pub(crate) fn set_boundary(&mut self, metres: f64) -> Result<()> {
        if !(0.0..=10.0).contains(&metres) {
            return Err(Error::new("boundary must be from 0 to 10 m"));
        }
        self.door.boundary = nanometres(metres);
        self.stair.boundary = nanometres(metres);
        self.corridor_boundary = nanometres(metres);
        Ok(())
    }

    pub(crate) fn corridor(self) -> SpecificFlow {
        SpecificFlow {
            boundary: self.corridor_boundary,
            ..self.door
        }
    }

    /// The metres that people keep from each wall of a passage.
    pub(crate) fn margin(self, width: f64, is_long: bool) -> f64 {
        let is_corridor = is_long && width >= LEAST_CORRIDOR;
        let flow = if is_corridor {
            self.corridor()
        } else {
            self.door
        };
        flow.boundary() / 2.0
    }

    /// The rate of a measured width in metres. A long passage that is too narrow for a corridor passes no more than
    /// the narrowest corridor, or narrowing it would help.
    pub(crate) fn of_passage(self, width: f64, is_long: bool) -> Rate {
        let as_door = self.door.rate_of_measured(width);
        if !is_long {
            return as_door;
        }
        let as_corridor = self.corridor().rate_of_measured(width.max(LEAST_CORRIDOR));
        Rate {
            thousandths: as_corridor.thousandths.min(as_door.thousandths),
        }
    }
}

impl SpecificFlow {
    /// `field` names it in the error.
    pub(crate) fn set(&mut self, field: &str, people: f64) -> Result<()> {
        let thousandths = (people * 1000.0).round();
        if !(0.1..=100.0).contains(&people) || thousandths / 1000.0 != people {
            return Err(Error::new(format!(
                "{field} must be from 0.1 to 100, with at most three decimals"
            ))
            .with_help("it is people a second for each metre of width"));
        }
        self.thousandths = thousandths as u64;
        Ok(())
    }

    /// The same boundary, with so many people a second for each metre.
    #[cfg(feature = "cad")]
    pub(crate) fn passing(self, people: f64) -> Self {
        Self {
            thousandths: (people * 1000.0).round() as u64,
            ..self
        }
    }

    /// People a second for each metre.
    pub(crate) fn per_metre(self) -> f64 {
        self.thousandths as f64 / 1000.0
    }

    /// In metres.
    pub(crate) fn boundary(self) -> f64 {
        self.boundary as f64 / NANOMETRES_A_METRE as f64
    }

    /// The rate of a place that gives a rate, a width, or neither.
    pub(crate) fn rate(self, rate: Option<f64>, width: Option<f64>) -> Result<Option<Rate>> {
        let thousandths = match (rate, width) {
            (None, None) => return Ok(None),
            (Some(_), Some(_)) => return Err(Error::new("give a rate or a width, not both")),
            (Some(rate), None) => thousandths_of_rate(rate)?,
            (None, Some(width)) => self.thousandths_of_width(width)?,
        };
        if thousandths > Rate::MOST.thousandths.into() {
            return Err(
                Error::too_large("the rate passes the limit of 1,000,000 people a second")
                    .with_help("for no limit, leave it out"),
            );
        }
        Ok(Some(Rate {
            thousandths: thousandths as u32,
        }))
    }

    /// The rate of a width that was measured, and so cannot be refused.
    pub(crate) fn rate_of_measured(self, metres: f64) -> Rate {
        Rate::clamped(self.thousandths_of_width(metres).unwrap_or(1))
    }

    fn thousandths_of_width(self, width: f64) -> Result<u64> {
        let effective = nanometres(width).saturating_sub(self.boundary);
        let thousandths = effective.saturating_mul(self.thousandths) / NANOMETRES_A_METRE;
        if thousandths == 0 {
            return Err(Error::new(format!(
                "the width must be above {:.2} m, by enough for a rate of 0.001",
                self.boundary()
            ))
            .with_help(format!(
                "{} m along each edge goes unused",
                decimal(self.boundary() / 2.0)
            )));
        }
        Ok(thousandths)
    }

    /// The least width in use, in centimetres, that has this rate.
    pub(crate) fn centimetres_in_use(self, rate: Rate) -> u64 {
        (u64::from(rate.thousandths) * 100).div_ceil(self.thousandths)
    }

    /// The rate of a place once it is so much wider.
    pub(crate) fn widened(self, rate: Rate, centimetres: u64) -> Rate {
        let in_use = self.centimetres_in_use(rate).saturating_add(centimetres);
        Rate::clamped(in_use.saturating_mul(self.thousandths) / 100)
    }
}

impl Rate {
    const MOST: Self = Self {
        thousandths: MAX_FIELD * 1000,
    };

    fn clamped(thousandths: u64) -> Self {
        Self {
            thousandths: thousandths.clamp(1, Self::MOST.thousandths.into()) as u32,
        }
    }

    pub(crate) fn per_second(self) -> f64 {
        f64::from(self.thousandths) / 1000.0
    }
}

fn nanometres(metres: f64) -> u64 {
    (metres * NANOMETRES_A_METRE as f64).round() as u64
}

fn thousandths_of_rate(rate: f64) -> Result<u64> {
    if rate.is_nan() || rate <= 0.0 {
        return Err(Error::new("the rate must be above 0")
            .with_help("for no limit leave it out; draw a place that is shut as wall"));
    }
    let thousandths = (rate * 1000.0).round();
    if thousandths / 1000.0 != rate {
        return Err(Error::new("a rate has at most three decimals"));
    }
    Ok(thousandths as u64)
}
