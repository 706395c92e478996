//! Tells the unit of a drawing by its doors and walls, whose sizes differ little from one building to the next. Its
//! extent says much less: a house and a factory are a factor of thirty apart.

use std::ops::RangeInclusive;

use crate::base::text::decimal;
use crate::base::{Error, Result};
use crate::read::amendments::Unit;

/// In metres: the longest side of a building, the width of a door, and the thickness of a wall.
const BUILDING: Size = Size {
    plausible: 3.0..=1000.0,
    typical: 30.0,
};
const DOOR: Size = Size {
    plausible: 0.5..=6.0,
    typical: 1.0,
};
const WALL: Size = Size {
    plausible: 0.04..=1.2,
    typical: 0.2,
};

struct Size {
    plausible: RangeInclusive<f64>,
    typical: f64,
}

/// In the file's own numbers.
#[derive(Default)]
pub(super) struct Evidence {
    /// The longest side of the building.
    pub length: f64,
    pub doors: Vec<f64>,
    pub walls: Vec<f64>,
}

fn median(values: &[f64]) -> Option<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.get(sorted.len() / 2).copied()
}

impl Evidence {
    /// Each thing that is known: its size in the file, what that should be, and how much it weighs.
    fn sizes(&self) -> impl Iterator<Item = (f64, Size, f64)> {
        let sizes = [
            (median(&self.doors), DOOR, 3.0),
            (median(&self.walls), WALL, 2.0),
            (Some(self.length), BUILDING, 0.3),
        ];
        sizes
            .into_iter()
            .filter_map(|(own, size, weight)| Some((own?, size, weight)))
    }

    /// Whether there is more to go by than the extent.
    pub(super) fn is_telling(&self) -> bool {
        !self.doors.is_empty() || !self.walls.is_empty()
    }

    /// The unit that makes it most like a building. Feet and inches are the rarer, so they must fit clearly better.
    pub(super) fn likeliest(&self) -> Unit {
        let oddness = |unit: &Unit| {
            let of_size = |(own, size, weight): (f64, Size, f64)| {
                let metres = own * unit.metres();
                weight * (metres / size.typical).ln().abs()
                    + if size.plausible.contains(&metres) {
                        0.0
                    } else {
                        2.0
                    }
            };
            self.sizes().map(of_size).sum::<f64>()
                + if matches!(unit, Unit::In | Unit::Ft) {
                    0.5
                } else {
                    0.0
                }
        };
        Unit::ALL
            .into_iter()
            .min_by(|a, b| oddness(a).total_cmp(&oddness(b)))
            .unwrap_or(Unit::M)
    }

    /// Whether it could be a building at so many metres a unit. Doors and walls are only guessed at, so one of them that
    /// is off is no proof, unless a far other unit suits everything.
    pub(super) fn allows(&self, scale: f64) -> bool {
        let fits = |scale: f64| {
            self.sizes()
                .all(|(own, size, _)| size.plausible.contains(&(own * scale)))
        };
        let other = self.likeliest().metres();
        let is_far_off = (other / scale).ln().abs() > 5_f64.ln();
        let is_contradicted = self.is_telling() && is_far_off && !fits(scale) && fits(other);
        BUILDING.plausible.contains(&(self.length * scale)) && !is_contradicted
    }

    /// `the building is 12 m long, and its doors 0.9 m wide`.
    pub(super) fn in_words(&self, scale: f64) -> String {
        let metres = |own: f64| decimal((1000.0 * own * scale).round() / 1000.0);
        let mut words = format!("the building is {} m long", metres(self.length));
        if let Some(width) = median(&self.doors) {
            words += &format!(", and its doors {} m wide", metres(width));
        } else if let Some(thickness) = median(&self.walls) {
            words += &format!(", and its walls {} m thick", metres(thickness));
        }
        words
    }
}

/// Refuses the metres a unit that a file states, if they make no building of it.
pub(super) fn question(stated: f64, evidence: &Evidence) -> Result<()> {
    if evidence.allows(stated) {
        return Ok(());
    }
    let unit = evidence.likeliest();
    let help = format!(
        "say `units = \"{}\"` in a scenario if {}; or name the stated unit, if that is right",
        unit.name(),
        evidence.in_words(unit.metres())
    );
    Err(Error::new(format!(
        "in the unit that the file states, {}",
        evidence.in_words(stated)
    ))
    .with_help(help))
}
