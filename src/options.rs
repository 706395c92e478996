//! What a caller may set for a question: the goal, the deadline, limits, and who hears of progress.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::map::Map;

/// What a walker has to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Goal {
    /// Be out.
    Exit,
    /// Have picked up every key cell.
    Keys,
    /// Have picked up every key cell, and then be out.
    All,
}

impl Goal {
    pub(crate) fn wants_exit(self) -> bool {
        self != Self::Keys
    }

    pub(crate) fn wants_keys(self) -> bool {
        self != Self::Exit
    }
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

/// Settings for [`route`](fn@crate::route), [`check`](fn@crate::check) and [`evacuate`](fn@crate::evacuate).
///
/// ```
/// use std::time::Duration;
/// let options = exeunt::Options::new().goal(exeunt::Goal::All).time_limit(Duration::from_secs(5));
/// ```
#[derive(Clone)]
#[must_use]
pub struct Options {
    pub(crate) goal: Option<Goal>,
    pub(crate) before: Option<f64>,
    pub(crate) wants_plan: bool,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) memory_limit: usize,
    pub(crate) stop: Option<Arc<AtomicBool>>,
    pub(crate) listener: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl Options {
    /// The map's own goal and deadline, no time limit, and 2 GiB of memory.
    pub fn new() -> Self {
        Self {
            goal: None,
            before: None,
            wants_plan: true,
            time_limit: None,
            memory_limit: 2 << 30,
            stop: None,
            listener: None,
        }
    }

    /// Sets the goal. The default is [`Goal::Exit`] if the map has an exit, else [`Goal::Keys`].
    pub fn goal(self, goal: Goal) -> Self {
        Self {
            goal: Some(goal),
            ..self
        }
    }

    /// Sets a deadline in place of the map's: be out strictly before this many seconds.
    pub fn before(self, seconds: f64) -> Self {
        Self {
            before: Some(seconds),
            ..self
        }
    }

    /// Makes [`evacuate`](fn@crate::evacuate) find the time alone, which is quicker. Its answer then has no plan,
    /// proof or figures for places, and so does not verify.
    pub fn time_only(self) -> Self {
        Self {
            wants_plan: false,
            ..self
        }
    }

    /// Stops the search after this long, with what it has found and proven.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self {
            time_limit: Some(limit),
            ..self
        }
    }

    /// Stops the search before the map and the search together need more than this many bytes.
    pub fn memory_limit(self, bytes: usize) -> Self {
        Self {
            memory_limit: bytes,
            ..self
        }
    }

    /// Stops the search once `flag` is set, from a signal handler or another thread.
    pub fn stop_on(self, flag: Arc<AtomicBool>) -> Self {
        Self {
            stop: Some(flag),
            ..self
        }
    }

    /// Calls `listener` when the best answer or the lower bound may have improved.
    pub fn on_progress(self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self {
            listener: Some(Arc::new(listener)),
            ..self
        }
    }

    pub(crate) fn goal_for(&self, map: &Map) -> Result<Goal> {
        let has_exit = map.has_exit() || map.expects_exit;
        match self.goal {
            Some(goal) if goal.wants_exit() && !has_exit => Err(Error::new(
                "the goal is to get out, but the map has no exit",
            )
            .with_help("draw an exit (^), name one with --to X,Y, or use --goal keys")),
            Some(goal) => Ok(goal),
            None if has_exit => Ok(Goal::Exit),
            None if map.has_key() => Ok(Goal::Keys),
            None => Err(
                Error::new("the map has no exit and no key, so there is nothing to reach")
                    .with_help("draw an exit (^) or a key (a to z), or name an exit with --to X,Y"),
            ),
        }
    }

    pub(crate) fn deadline_for(&self, map: &Map) -> Result<Option<f64>> {
        self.before
            .map(crate::map::valid_deadline)
            .or(map.before.map(Ok))
            .transpose()
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Options")
            .field("goal", &self.goal)
            .field("before", &self.before)
            .field("time_limit", &self.time_limit)
            .field("memory_limit", &self.memory_limit)
            .finish_non_exhaustive()
    }
}
