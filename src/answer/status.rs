//! What the answers to all three questions have in common.

use serde::{Deserialize, Serialize, Serializer};

use crate::base::Result;
use crate::map::TOLERANCE;

/// The version of the JSON that answers are written in.
pub(crate) const RESULT_VERSION: u32 = 1;

/// How a search for the least time ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// The time is proven least.
    Optimal,
    /// The time is proven least, and is not under the deadline.
    Late,
    /// No walk reaches the goal.
    Impossible,
    /// Some people must stay. The time is the least for all the others.
    Trapped,
    /// Stopped early: the time is the best found, and the lower bound is proven.
    Feasible,
    /// Stopped early with only a lower bound.
    Unknown,
}

impl Status {
    /// The status of a time that is proven least.
    pub(crate) fn of_least(time: f64, before: Option<f64>) -> Self {
        if before.is_some_and(|deadline| time >= deadline - TOLERANCE) {
            Self::Late
        } else {
            Self::Optimal
        }
    }
}

/// Up to here, every whole number is exact as an `f64`.
const LARGEST_EXACT: f64 = 9e15;

/// Writes a whole time as `16`, not `16.0`, so that typed readers can take steps as integers.
pub(crate) fn whole_if_possible<T, S>(time: &T, out: S) -> Result<S::Ok, S::Error>
where
    T: Copy + Into<Option<f64>>,
    S: Serializer,
{
    match (*time).into() {
        Some(time) if time.fract() == 0.0 && (0.0..LARGEST_EXACT).contains(&time) => {
            out.serialize_u64(time as u64)
        }
        other => other.serialize(out),
    }
}
