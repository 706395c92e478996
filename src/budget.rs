//! Keeps a search within its limits. Engines report their work and memory here, and stop when told to.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use crate::answer::Stopped;
use crate::map::Map;
use crate::options::{Options, Progress};

/// A value, unless a limit ended the work on it.
pub(crate) type Limited<T> = Result<T, Stopped>;

/// Code, stacks, the allocator's slack and whatever is too small to count.
const UNCOUNTED_BYTES: usize = 8 << 20;

/// How long writing out an answer may go on past a time limit or an interruption.
const GRACE: Duration = Duration::from_secs(1);

/// The clock is read once in 2^16 units of work; a unit is a few nanoseconds.
const POLL_SHIFT: u32 = 16;

pub(crate) struct Budget<'a> {
    options: &'a Options,
    deadline: Option<Instant>,
    work: AtomicU64,
    work_limit: AtomicU64,
    held: AtomicUsize,
    is_finishing: AtomicBool,
    overdue_since: OnceLock<Instant>,
}

impl<'a> Budget<'a> {
    pub(crate) fn new(options: &'a Options, map: &Map) -> Self {
        Self {
            options,
            deadline: options
                .time_limit
                .and_then(|limit| Instant::now().checked_add(limit)),
            work: AtomicU64::new(0),
            work_limit: AtomicU64::new(u64::MAX),
            held: AtomicUsize::new(UNCOUNTED_BYTES + map.bytes()),
            is_finishing: AtomicBool::new(false),
            overdue_since: OnceLock::new(),
        }
    }

    /// Counts work, and now and then looks at the clock and the stop flag.
    #[inline]
    pub(crate) fn spend(&self, units: usize) -> Limited<()> {
        let before = self.work.fetch_add(units as u64, Relaxed);
        let after = before + units as u64;
        if before >> POLL_SHIFT == after >> POLL_SHIFT {
            Ok(())
        } else {
            self.poll(after)
        }
    }

    #[cold]
    fn poll(&self, work: u64) -> Limited<()> {
        let stopped = if self
            .options
            .stop
            .as_ref()
            .is_some_and(|flag| flag.load(Relaxed))
        {
            Stopped::Interrupted
        } else if work > self.work_limit.load(Relaxed)
            || self.deadline.is_some_and(|end| Instant::now() >= end)
        {
            Stopped::TimeLimit
        } else {
            return Ok(());
        };
        let is_in_grace = self.is_finishing.load(Relaxed)
            && self.overdue_since.get_or_init(Instant::now).elapsed() < GRACE;
        if is_in_grace { Ok(()) } else { Err(stopped) }
    }

    /// Runs a last step that writes out what was found. It may go on for a moment after the time is up.
    pub(crate) fn finishing<T>(&self, finish: impl FnOnce() -> T) -> T {
        self.is_finishing.store(true, Relaxed);
        let result = finish();
        self.is_finishing.store(false, Relaxed);
        result
    }

    /// The work so far. Unlike the clock, it is the same on every run.
    pub(crate) fn spent(&self) -> u64 {
        self.work.load(Relaxed)
    }

    /// Treats `units` more work as the time limit.
    pub(crate) fn allow_only(&self, units: u64) {
        self.work_limit
            .store(self.spent().saturating_add(units), Relaxed);
    }

    /// Counts `bytes` against the memory limit until the result is dropped.
    pub(crate) fn hold(&self, bytes: usize) -> Limited<Held<'_>> {
        let mut held = Held {
            budget: self,
            bytes: 0,
        };
        held.resize(bytes)?;
        Ok(held)
    }

    /// The memory that nobody holds.
    pub(crate) fn room(&self) -> usize {
        self.options
            .memory_limit
            .saturating_sub(self.held.load(Relaxed))
    }

    pub(crate) fn report(&self, best: Option<f64>, lower_bound: f64) {
        if let Some(listener) = &self.options.listener {
            listener(Progress { best, lower_bound });
        }
    }
}

/// A share of the memory limit.
pub(crate) struct Held<'a> {
    budget: &'a Budget<'a>,
    bytes: usize,
}

impl Held<'_> {
    pub(crate) fn resize(&mut self, bytes: usize) -> Limited<()> {
        if bytes.saturating_sub(self.bytes) > self.budget.room() {
            return Err(Stopped::MemoryLimit);
        }
        self.budget
            .held
            .fetch_add(bytes.wrapping_sub(self.bytes), Relaxed);
        self.bytes = bytes;
        Ok(())
    }

    pub(crate) fn grow(&mut self, bytes: usize) -> Limited<()> {
        self.resize(self.bytes.saturating_add(bytes))
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        self.budget.held.fetch_sub(self.bytes, Relaxed);
    }
}

/// The most memory that a vector takes up to and during its next growth, when the old block and the new
/// one may both be live.
pub(crate) fn growing_bytes<T>(items: &Vec<T>) -> usize {
    2 * items.capacity() * size_of::<T>()
}
