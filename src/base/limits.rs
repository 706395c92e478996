//! The limits that a caller sets, why they end a search, and what a caller hears meanwhile.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

/// A value, unless a limit ended the work on it.
pub(crate) type Limited<T> = std::result::Result<T, Stopped>;

pub(crate) type Listener = Arc<dyn Fn(Progress) + Send + Sync>;

/// Why a search ended before it had a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Stopped {
    /// The time limit passed.
    TimeLimit,
    /// The memory limit would have been passed.
    MemoryLimit,
    /// The stop flag was set.
    Interrupted,
    /// The [limit on counted work](crate::Options::work_limit) passed.
    WorkLimit,
}

/// How far a search has come. Times are in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The time of the best answer so far.
    pub best: Option<f64>,
    /// No answer is faster than this.
    pub lower_bound: f64,
}

/// The limits that a caller has set.
#[derive(Clone, Debug)]
pub(crate) struct Limits {
    pub time: Option<Duration>,
    /// When the time limit began to run, if that is before the call.
    pub started: Option<Instant>,
    pub work: Option<u64>,
    pub memory: usize,
    pub stop: Option<Arc<AtomicBool>>,
}

impl Default for Limits {
    /// No limit at all.
    fn default() -> Self {
        Self {
            time: None,
            started: None,
            work: None,
            memory: usize::MAX,
            stop: None,
        }
    }
}
