//! Keeps work within its limits. Readers, engines and renderers report their work and memory here, and
//! stop when told to.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::{Limited, Limits, Listener, Options, Progress, Stopped};

/// Code, stacks, the allocator's slack and whatever is too small to count.
const UNCOUNTED_BYTES: usize = 8 << 20;

/// The part of the uncounted memory that reading and drawing may always use, so that a small map gets a
/// whole report under any limit.
const SMALL_MAP_BYTES: usize = 1 << 20;

/// How long after the time is up the answer may still be written out, and how long it may still be drawn. That
/// leaves a moment of the second that is promised for saving files and freeing memory.
const GRACE_FOR_ANSWER: Duration = Duration::from_millis(500);
const GRACE_FOR_DRAWING: Duration = Duration::from_millis(800);
/// Nobody says when the stop flag was set, so each of the answer, the text, the picture and the page gets this
/// long from when it sees the flag.
const GRACE_AFTER_INTERRUPT: Duration = Duration::from_millis(200);

/// A unit of work is a few nanoseconds, so the clock is read a few times a millisecond.
const UNITS_BETWEEN_POLLS: u64 = 1 << 16;

/// Loops over items that take a unit or two each report them in batches of this many.
pub(crate) const BATCH: usize = 4096;

pub(crate) struct Budget {
    deadline: Option<Instant>,
    stop: Option<Arc<AtomicBool>>,
    listener: Option<Listener>,
    work: AtomicU64,
    work_limit: AtomicU64,
    next_poll: AtomicU64,
    free_bytes: Arc<AtomicUsize>,
    is_finishing: AtomicBool,
    grace: Duration,
    interrupted_at: OnceLock<Instant>,
}

impl Budget {
    fn new(limits: &Limits, free_bytes: usize) -> Self {
        let started = limits.started.unwrap_or_else(Instant::now);
        Self {
            deadline: limits.time.and_then(|limit| started.checked_add(limit)),
            stop: limits.stop.clone(),
            listener: None,
            work: AtomicU64::new(0),
            work_limit: AtomicU64::new(u64::MAX),
            next_poll: AtomicU64::new(UNITS_BETWEEN_POLLS),
            free_bytes: Arc::new(AtomicUsize::new(free_bytes)),
            is_finishing: AtomicBool::new(false),
            grace: GRACE_FOR_ANSWER,
            interrupted_at: OnceLock::new(),
        }
    }

    /// The budget of a search, whose map takes `bytes_in_use`.
    pub(crate) fn for_search(options: &Options, bytes_in_use: usize) -> Self {
        let limits = &options.limits;
        let mut budget = Self::new(
            limits,
            limits.memory.saturating_sub(UNCOUNTED_BYTES + bytes_in_use),
        );
        budget.listener = options.listener.clone();
        if let Some(units) = limits.work {
            budget.allow_only(units);
        }
        budget
    }

    /// The budget of reading. The limit on work is for searches alone.
    pub(crate) fn for_io(limits: &Limits, bytes_in_use: usize) -> Self {
        let free_bytes = limits.memory.saturating_sub(UNCOUNTED_BYTES + bytes_in_use);
        Self::new(limits, free_bytes.max(SMALL_MAP_BYTES))
    }

    /// As [`Budget::for_io`], for the last step of all.
    pub(crate) fn for_drawing(limits: &Limits, bytes_in_use: usize) -> Self {
        Self {
            grace: GRACE_FOR_DRAWING,
            ..Self::for_io(limits, bytes_in_use)
        }
    }

    /// The budget of one of `parts` side questions, which may run on threads. It shares the time and the memory,
    /// has its part of the work that is left, and reports no progress.
    pub(crate) fn share(&self, parts: usize) -> Self {
        let share = Self {
            deadline: self.deadline,
            stop: self.stop.clone(),
            free_bytes: Arc::clone(&self.free_bytes),
            ..Self::new(&Limits::default(), 0)
        };
        let work_left = self.work_limit.load(Relaxed).saturating_sub(self.spent());
        share.allow_only(work_left / parts as u64);
        share
    }

    /// For the public functions that take no limits.
    pub(crate) fn unlimited<T>(work: impl FnOnce(&Self) -> Limited<T>) -> T {
        work(&Self::for_io(&Limits::default(), 0)).expect("nothing stops work that has no limits")
    }

    /// Counts work, and now and then looks at the clock and the stop flag.
    #[inline]
    pub(crate) fn spend(&self, units: usize) -> Limited<()> {
        let units = units as u64;
        let total = self.work.fetch_add(units, Relaxed) + units;
        if total < self.next_poll.load(Relaxed) {
            Ok(())
        } else {
            self.poll()
        }
    }

    /// Looks at the clock and the stop flag now.
    #[cold]
    pub(crate) fn poll(&self) -> Limited<()> {
        let is_finishing = self.is_finishing.load(Relaxed);
        let mut next_poll = self.spent() + UNITS_BETWEEN_POLLS;
        if !is_finishing {
            let work_limit = self.work_limit.load(Relaxed);
            if self.spent() > work_limit {
                return Err(Stopped::WorkLimit);
            }
            next_poll = next_poll.min(work_limit.saturating_add(1));
        }
        if self.stop.as_ref().is_some_and(|flag| flag.load(Relaxed)) {
            let since = self.interrupted_at.get_or_init(Instant::now);
            if !is_finishing || since.elapsed() > GRACE_AFTER_INTERRUPT {
                return Err(Stopped::Interrupted);
            }
        }
        if let Some(deadline) = self.deadline
            && let Some(overdue) = Instant::now().checked_duration_since(deadline)
            && (!is_finishing || overdue > self.grace)
        {
            return Err(Stopped::TimeLimit);
        }
        self.next_poll.store(next_poll, Relaxed);
        Ok(())
    }

    /// Runs a last step that writes out what was found. It may go on for a moment after the time is up, and
    /// the limit on work does not bind it.
    pub(crate) fn finishing<T>(&self, finish: impl FnOnce() -> T) -> T {
        let was_finishing = self.is_finishing.swap(true, Relaxed);
        let result = finish();
        self.is_finishing.store(was_finishing, Relaxed);
        result
    }

    /// The work so far. Unlike the clock, it is the same on every run.
    pub(crate) fn spent(&self) -> u64 {
        self.work.load(Relaxed)
    }

    /// Lowers the limit on work to `units` more.
    pub(crate) fn allow_only(&self, units: u64) {
        let limit = self.spent().saturating_add(units);
        self.work_limit.fetch_min(limit, Relaxed);
        self.next_poll.fetch_min(limit.saturating_add(1), Relaxed);
    }

    /// Counts `bytes` against the memory limit until the result is dropped.
    pub(crate) fn hold(&self, bytes: usize) -> Limited<Held> {
        let mut held = self.hold_nothing();
        held.resize(bytes)?;
        Ok(held)
    }

    /// An empty share of the memory limit, to grow later.
    pub(crate) fn hold_nothing(&self) -> Held {
        Held {
            free_bytes: Arc::clone(&self.free_bytes),
            bytes: 0,
        }
    }

    /// The memory that nobody holds.
    pub(crate) fn room(&self) -> usize {
        self.free_bytes.load(Relaxed)
    }

    /// Collects items whose number only the size of the map bounds, and adds their memory to `held`.
    pub(crate) fn collect<T>(
        &self,
        items: impl Iterator<Item = T>,
        held: &mut Held,
    ) -> Limited<Vec<T>> {
        let mut list = Vec::new();
        for item in items {
            held.push(&mut list, item)?;
            if list.len().is_multiple_of(BATCH) {
                self.spend(BATCH)?;
            }
        }
        Ok(list)
    }

    /// Tells the caller how far a search has come. Times are in seconds.
    pub(crate) fn report(&self, best: Option<f64>, lower_bound: f64) {
        if let Some(listener) = &self.listener {
            listener(Progress { best, lower_bound });
        }
    }
}

/// A share of the memory limit.
pub(crate) struct Held {
    free_bytes: Arc<AtomicUsize>,
    bytes: usize,
}

impl Held {
    pub(crate) fn resize(&mut self, bytes: usize) -> Limited<()> {
        if bytes > self.bytes {
            let more = bytes - self.bytes;
            let taken = self
                .free_bytes
                .fetch_update(Relaxed, Relaxed, |free| free.checked_sub(more));
            taken.map_err(|_| Stopped::MemoryLimit)?;
        } else if bytes < self.bytes {
            self.free_bytes.fetch_add(self.bytes - bytes, Relaxed);
        }
        self.bytes = bytes;
        Ok(())
    }

    pub(crate) fn grow(&mut self, bytes: usize) -> Limited<()> {
        self.resize(self.bytes.saturating_add(bytes))
    }

    pub(crate) fn shrink(&mut self, bytes: usize) {
        let bytes = bytes.min(self.bytes);
        self.free_bytes.fetch_add(bytes, Relaxed);
        self.bytes -= bytes;
    }

    /// Pushes an item, and first counts the memory if the list has to grow for it.
    #[inline]
    pub(crate) fn push<T>(&mut self, list: &mut Vec<T>, item: T) -> Limited<()> {
        if list.len() == list.capacity() {
            let more = list.capacity().max(4);
            self.grow(more * size_of::<T>())?;
            list.reserve_exact(more);
        }
        list.push(item);
        Ok(())
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.free_bytes.fetch_add(self.bytes, Relaxed);
    }
}

/// The most memory that a vector takes up to and during its next growth, when the old block and the new
/// one may both be live.
pub(crate) fn growing_bytes<T>(items: &Vec<T>) -> usize {
    2 * items.capacity() * size_of::<T>()
}
