//! Keeps work within its limits.
//!
//! Containers count their own memory, and queues and the shared searches count their own work. So an algorithm
//! meets the budget only where it takes from a queue or calls [`Budget::step`], which is where it can be stopped.

use std::panic::AssertUnwindSafe;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::{Limited, Limits, Listener, Options, Progress, Stopped};

/// Code, stacks, the allocator's slack and whatever is too small to count.
const UNCOUNTED_BYTES: usize = 8 << 20;

/// The program's own code can take twice `UNCOUNTED_BYTES`, by how the system pages it in. That is allowed for as far
/// as a limit has room, so that a small one still reads a small map.
fn free_bytes(limits: &Limits, bytes_in_use: usize) -> usize {
    let allowance = (limits.memory / 3).clamp(UNCOUNTED_BYTES, 2 * UNCOUNTED_BYTES);
    limits.memory.saturating_sub(allowance + bytes_in_use)
}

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

/// A turn of an ordinary loop, which looks something up in a table or two.
const UNITS_A_STEP: usize = 16;

/// A handle on the limits of one job. A thread takes a [fork](Budget::fork) or a [share](Budget::share) of its own, so
/// that counting needs no lock and gives the same total on every run.
#[derive(Clone)]
pub(crate) struct Budget(Arc<Account>);

struct Account {
    work: AtomicU64,
    next_poll: AtomicU64,
    work_limit: AtomicU64,
    deadline: Option<Instant>,
    stop: Option<Arc<AtomicBool>>,
    /// It is only ever called, so a panic cannot leave it half changed.
    listener: AssertUnwindSafe<Option<Listener>>,
    free_bytes: Arc<AtomicUsize>,
    /// A container has grown past the memory limit, and the next look at the limits says so.
    is_overdrawn: AtomicBool,
    is_finishing: AtomicBool,
    grace: Duration,
    interrupted_at: OnceLock<Instant>,
}

impl Account {
    fn new(limits: &Limits, free_bytes: usize) -> Self {
        let started = limits.started.unwrap_or_else(Instant::now);
        Self {
            work: AtomicU64::new(0),
            next_poll: AtomicU64::new(UNITS_BETWEEN_POLLS),
            work_limit: AtomicU64::new(u64::MAX),
            deadline: limits.time.and_then(|limit| started.checked_add(limit)),
            stop: limits.stop.clone(),
            listener: AssertUnwindSafe(None),
            free_bytes: Arc::new(AtomicUsize::new(free_bytes)),
            is_overdrawn: AtomicBool::new(false),
            is_finishing: AtomicBool::new(false),
            grace: GRACE_FOR_ANSWER,
            interrupted_at: OnceLock::new(),
        }
    }

    fn for_io(limits: &Limits, bytes_in_use: usize) -> Self {
        let free_bytes = free_bytes(limits, bytes_in_use);
        Self::new(limits, free_bytes.max(SMALL_MAP_BYTES))
    }

    /// One with the same clock and the same memory.
    fn beside(&self) -> Self {
        Self {
            deadline: self.deadline,
            stop: self.stop.clone(),
            free_bytes: Arc::clone(&self.free_bytes),
            ..Self::new(&Limits::default(), 0)
        }
    }
}

impl Budget {
    /// The budget of a search, whose map takes `bytes_in_use`.
    pub(crate) fn for_search(options: &Options, bytes_in_use: usize) -> Self {
        let limits = &options.limits;
        let free_bytes = free_bytes(limits, bytes_in_use);
        let budget = Self(Arc::new(Account {
            listener: AssertUnwindSafe(options.listener.clone()),
            ..Account::new(limits, free_bytes)
        }));
        budget.allow_only(limits.work.unwrap_or(u64::MAX));
        budget
    }

    /// The budget of reading. The limit on work is for searches alone.
    pub(crate) fn for_io(limits: &Limits, bytes_in_use: usize) -> Self {
        Self(Arc::new(Account::for_io(limits, bytes_in_use)))
    }

    /// As [`Budget::for_io`], for the last step of all.
    pub(crate) fn for_drawing(limits: &Limits, bytes_in_use: usize) -> Self {
        Self(Arc::new(Account {
            grace: GRACE_FOR_DRAWING,
            ..Account::for_io(limits, bytes_in_use)
        }))
    }

    /// The budget of one of `parts` side questions. It has its part of the work that is left, and reports no progress.
    pub(crate) fn share(&self, parts: usize) -> Self {
        let share = Self(Arc::new(self.0.beside()));
        share.allow_only(self.work_left() / parts as u64);
        share
    }

    /// The same budget for another thread. The caller adds what it has spent to this one afterwards.
    pub(crate) fn fork(&self) -> Self {
        let fork = Self(Arc::new(Account {
            is_finishing: AtomicBool::new(self.0.is_finishing.load(Relaxed)),
            grace: self.0.grace,
            interrupted_at: self.0.interrupted_at.clone(),
            ..self.0.beside()
        }));
        fork.allow_only(self.work_left());
        fork
    }

    /// For the public functions that take no limits.
    pub(crate) fn unlimited<T>(work: impl FnOnce(&Self) -> Limited<T>) -> T {
        work(&Self::for_io(&Limits::default(), 0)).expect("nothing stops work that has no limits")
    }

    #[cfg(test)]
    pub(crate) fn with_room(bytes: usize) -> Self {
        Self(Arc::new(Account::new(&Limits::default(), bytes)))
    }

    #[cfg(test)]
    pub(crate) fn ample() -> Self {
        Self::with_room(usize::MAX)
    }

    /// Counts so many items of a tight loop, for the next look at the limits.
    #[inline]
    pub(crate) fn count(&self, units: usize) {
        self.0.work.store(self.spent() + units as u64, Relaxed);
    }

    /// Counts them, and now and then looks at the limits.
    #[inline]
    pub(crate) fn spend(&self, units: usize) -> Limited<()> {
        let total = self.spent() + units as u64;
        self.0.work.store(total, Relaxed);
        if total < self.0.next_poll.load(Relaxed) {
            Ok(())
        } else {
            self.poll()
        }
    }

    /// A turn of a loop whose length the input decides.
    #[inline]
    pub(crate) fn step(&self) -> Limited<()> {
        self.steps(1)
    }

    #[inline]
    pub(crate) fn steps(&self, turns: usize) -> Limited<()> {
        self.spend(UNITS_A_STEP * turns)
    }

    /// Looks at the limits now.
    #[cold]
    pub(crate) fn poll(&self) -> Limited<()> {
        let account = &*self.0;
        if account.is_overdrawn.swap(false, Relaxed) {
            return Err(Stopped::MemoryLimit);
        }
        let is_finishing = account.is_finishing.load(Relaxed);
        let mut next_poll = self.spent() + UNITS_BETWEEN_POLLS;
        if !is_finishing {
            let work_limit = account.work_limit.load(Relaxed);
            if self.spent() > work_limit {
                return Err(Stopped::WorkLimit);
            }
            next_poll = next_poll.min(work_limit.saturating_add(1));
        }
        if account.stop.as_ref().is_some_and(|flag| flag.load(Relaxed)) {
            let since = account.interrupted_at.get_or_init(Instant::now);
            if !is_finishing || since.elapsed() > GRACE_AFTER_INTERRUPT {
                return Err(Stopped::Interrupted);
            }
        }
        if let Some(deadline) = account.deadline
            && let Some(overdue) = Instant::now().checked_duration_since(deadline)
            && (!is_finishing || overdue > account.grace)
        {
            return Err(Stopped::TimeLimit);
        }
        account.next_poll.store(next_poll, Relaxed);
        Ok(())
    }

    /// Runs a last step that writes out what was found. It may go on for a moment after the time is up, and
    /// the limit on work does not bind it.
    pub(crate) fn finishing<T>(&self, finish: impl FnOnce() -> T) -> T {
        // What has been found is not lost over the last few bytes that finding it took.
        self.0.is_overdrawn.store(false, Relaxed);
        let was_finishing = self.0.is_finishing.swap(true, Relaxed);
        let result = finish();
        self.0.is_finishing.store(was_finishing, Relaxed);
        result
    }

    /// The work so far. Unlike the clock, it is the same on every run.
    #[inline]
    pub(crate) fn spent(&self) -> u64 {
        self.0.work.load(Relaxed)
    }

    fn work_left(&self) -> u64 {
        self.0.work_limit.load(Relaxed).saturating_sub(self.spent())
    }

    /// Lowers the limit on work to `units` more.
    pub(crate) fn allow_only(&self, units: u64) {
        let limit = self.spent().saturating_add(units);
        self.0.work_limit.fetch_min(limit, Relaxed);
        self.0.next_poll.fetch_min(limit.saturating_add(1), Relaxed);
    }

    /// Counts `bytes` against the memory limit until the result is dropped.
    pub(crate) fn hold(&self, bytes: usize) -> Limited<Held> {
        let mut held = self.hold_nothing();
        held.grow(bytes)?;
        Ok(held)
    }

    /// An empty share of the memory limit, to grow later.
    pub(crate) fn hold_nothing(&self) -> Held {
        Held {
            budget: self.clone(),
            bytes: 0,
        }
    }

    /// The memory that nobody holds.
    pub(crate) fn room(&self) -> usize {
        self.0.free_bytes.load(Relaxed)
    }

    /// Tells the caller how far a search has come. Times are in seconds.
    pub(crate) fn report(&self, best: Option<f64>, lower_bound: f64) {
        if let Some(listener) = &*self.0.listener {
            listener(Progress { best, lower_bound });
        }
    }
}

/// A share of the memory limit.
pub(crate) struct Held {
    pub budget: Budget,
    bytes: usize,
}

impl Held {
    /// Counts memory before it is allocated.
    pub(crate) fn grow(&mut self, bytes: usize) -> Limited<()> {
        let free_bytes = &self.budget.0.free_bytes;
        let taken = free_bytes.fetch_update(Relaxed, Relaxed, |free| free.checked_sub(bytes));
        taken.map_err(|_| Stopped::MemoryLimit)?;
        self.bytes += bytes;
        Ok(())
    }

    pub(crate) fn shrink(&mut self, bytes: usize) {
        let bytes = bytes.min(self.bytes);
        self.budget.0.free_bytes.fetch_add(bytes, Relaxed);
        self.bytes -= bytes;
    }

    #[cfg(feature = "cad")]
    pub(crate) fn take_over(&mut self, mut other: Self) {
        self.bytes += std::mem::take(&mut other.bytes);
    }

    pub(crate) fn resize(&mut self, bytes: usize) -> Limited<()> {
        self.shrink(self.bytes.saturating_sub(bytes));
        self.grow(bytes - self.bytes)
    }

    /// For a container that must take an item come what may. If the memory is not there, it says so, and the work
    /// stops at its next step.
    pub(crate) fn charge(&mut self, bytes: usize) -> bool {
        let fits = self.grow(bytes).is_ok();
        if !fits {
            self.budget.0.is_overdrawn.store(true, Relaxed);
            self.budget.0.next_poll.store(0, Relaxed);
        }
        fits
    }

    /// Charges for a full list of `capacity` items to grow, and returns by how many it may. Past the limit that is just
    /// enough to last until the next step.
    #[cold]
    pub(crate) fn charge_growth<T>(&mut self, capacity: usize) -> usize {
        let more = capacity.max(4);
        if self.charge(more * size_of::<T>()) {
            more
        } else {
            more.div_ceil(64)
        }
    }

    /// Charges for a hash table that has just been rebuilt at a new size. The next time it will take twice as much
    /// again, all at once, so that is counted ahead.
    #[cold]
    pub(crate) fn charge_hash_table(&mut self, bytes: usize) {
        self.charge((3 * bytes).saturating_sub(self.bytes));
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        if self.bytes > 0 {
            self.shrink(self.bytes);
        }
    }
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn work_stops_just_past_its_limit_but_a_last_step_goes_on() {
        let budget = Budget::ample();
        budget.allow_only(10);
        assert_eq!(budget.spend(10), Ok(()));
        assert_eq!(budget.spend(1), Err(Stopped::WorkLimit));
        assert_eq!(budget.finishing(|| budget.poll()), Ok(()));
        assert_eq!(budget.finishing(|| budget.fork().steps(1 << 20)), Ok(()));
    }

    #[test]
    fn shares_divide_the_work_and_have_one_memory() {
        let budget = Budget::with_room(100);
        budget.allow_only(40);
        let share = budget.share(4);
        assert_eq!(share.spend(11), Err(Stopped::WorkLimit));
        let held = share.hold(60);
        assert!(budget.hold(60).is_err());
        drop(held);
        assert_eq!(budget.room(), 100);
    }
}
