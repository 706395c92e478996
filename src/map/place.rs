//! Places, where people can hold each other up: gates, stairs landings and exits, and what they let through.

use super::Features;
use super::define::MAX_FIELD;
use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    Gate(Gate),
    Landing(Stairs),
    Exit(Exit),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Gate {
    pub rate: Option<Rate>,
}

/// A landing, and the flight that leads down from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stairs {
    /// In seconds.
    pub transit: u32,
    pub rate: Option<Rate>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Exit {
    /// Seconds from reaching it to being able to start through.
    pub wait: u32,
    /// Seconds from starting through to being out.
    pub transit: u32,
    pub limit: Option<ExitLimit>,
    pub crossable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ExitLimit {
    Rate(Rate),
    /// The most people in transit at once.
    Capacity(u32),
}

impl Exit {
    /// Seconds from reaching it to being out, with no queue.
    pub(crate) fn delay(self) -> u32 {
        self.wait + self.transit
    }

    pub(crate) fn capacity(self) -> Option<u32> {
        match self.limit? {
            ExitLimit::Capacity(people) => Some(people),
            ExitLimit::Rate(_) => None,
        }
    }

    pub(super) fn features(self) -> Features {
        if self.delay() == 0 {
            Features::INSTANT_EXITS
        } else if self.crossable && self.capacity().is_some() {
            Features::CAPACITY_EXITS
        } else {
            Features::SLOW_EXITS
        }
    }
}

impl ExitLimit {
    pub(super) fn new(
        rate: Option<Rate>,
        capacity: Option<u32>,
        transit: u32,
    ) -> Result<Option<Self>> {
        match (rate, capacity) {
            (None, None) => Ok(None),
            (Some(rate), None) => Ok(Some(Self::Rate(rate))),
            (Some(_), Some(_)) => Err(Error::new("give a rate or a capacity, not both").with_help(
                "a rate (or width) is people a second; a capacity is people in transit at once",
            )),
            (None, Some(0)) => Err(Error::new("the capacity must be at least 1")
                .with_help("draw an exit that is shut as wall")),
            (None, Some(_)) if transit == 0 => {
                Err(Error::new("a capacity needs a transit of at least 1")
                    .with_help("add transit = SECONDS: how long each person takes to pass"))
            }
            (None, Some(people)) => Ok(Some(Self::Capacity(people))),
        }
    }
}

/// People a second, in thousandths, so that the arithmetic is exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rate {
    pub thousandths: u32,
}

/// The SFPE hydraulic model's specific flows, in thousandths of a person a second for each metre.
pub(super) const DOOR_FLOW: u64 = 1300;
pub(super) const STAIR_FLOW: u64 = 1010;

const NANOMETRES_A_METRE: u64 = 1_000_000_000;

/// The width along both edges that people do not use, in nanometres.
const BOUNDARY_LAYER: u64 = 300_000_000;

impl Rate {
    pub(crate) fn per_second(self) -> f64 {
        f64::from(self.thousandths) / 1000.0
    }

    /// The rate of a place that gives a rate, a width, or neither.
    pub(super) fn new(rate: Option<f64>, width: Option<f64>, flow: u64) -> Result<Option<Self>> {
        let thousandths = match (rate, width) {
            (None, None) => return Ok(None),
            (Some(_), Some(_)) => return Err(Error::new("give a rate or a width, not both")),
            (Some(rate), None) => thousandths_of_rate(rate)?,
            (None, Some(width)) => thousandths_of_width(width, flow)?,
        };
        if thousandths > u64::from(MAX_FIELD) * 1000 {
            return Err(
                Error::too_large("the rate passes the limit of 1,000,000 people a second")
                    .with_help("for no limit, leave it out"),
            );
        }
        Ok(Some(Self {
            thousandths: thousandths as u32,
        }))
    }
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

fn thousandths_of_width(width: f64, flow: u64) -> Result<u64> {
    // Whole nanometres make the arithmetic decimal: 1.0 m gives 0.910, where floats give 0.909.
    let nanometres = (width * NANOMETRES_A_METRE as f64).round() as u64;
    let effective = nanometres.saturating_sub(BOUNDARY_LAYER);
    let thousandths = effective.saturating_mul(flow) / NANOMETRES_A_METRE;
    if thousandths == 0 {
        return Err(
            Error::new("the width must be above 0.30 m, by enough for a rate of 0.001")
                .with_help("0.15 m along each edge goes unused"),
        );
    }
    Ok(thousandths)
}
