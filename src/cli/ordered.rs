//! Does numbered jobs on all threads, and hands their results on in order as they come.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// The most results that wait for an earlier one, so that memory stays flat however many jobs there are.
const MOST_WAITING: usize = 256;

struct Line<T, F, E> {
    started: usize,
    reported: usize,
    waiting: BTreeMap<usize, T>,
    report: F,
    failure: Option<E>,
    /// A job has panicked, so its result will never come.
    is_broken: bool,
}

/// Wakes the other threads if a job panics.
struct Alarm<'a, T, F, E>(&'a Mutex<Line<T, F, E>>, &'a Condvar);

impl<T, F, E> Drop for Alarm<'_, T, F, E> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            locked(self.0).is_broken = true;
            self.1.notify_all();
        }
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns how many were done. Once `should_stop` says so, no more than the first [`MOST_WAITING`] are begun.
pub fn run<T: Send, E: Send>(
    count: usize,
    work: impl Fn(usize) -> T + Sync,
    mut report: impl FnMut(T) -> Result<(), E> + Send,
    should_stop: impl Fn() -> bool + Sync,
) -> Result<usize, E> {
    if count == 1 {
        return report(work(0)).map(|()| 1);
    }
    let line = Mutex::new(Line {
        started: 0,
        reported: 0,
        waiting: BTreeMap::new(),
        report,
        failure: None,
        is_broken: false,
    });
    let has_room = Condvar::new();
    // One loop a thread, which no other can steal, so that a thread never holds two jobs at once.
    rayon::broadcast(|_| {
        let _alarm = Alarm(&line, &has_room);
        loop {
            let is_full = |line: &mut Line<T, _, E>| {
                line.started >= line.reported + MOST_WAITING && !line.is_broken
            };
            let mut next = has_room
                .wait_while(locked(&line), is_full)
                .unwrap_or_else(PoisonError::into_inner);
            let index = next.started;
            if index == count
                || next.failure.is_some()
                || next.is_broken
                || (index >= MOST_WAITING && should_stop())
            {
                return;
            }
            next.started += 1;
            drop(next);

            let result = work(index);
            let line = &mut *locked(&line);
            line.waiting.insert(index, result);
            while let Some(result) = line.waiting.remove(&line.reported) {
                line.reported += 1;
                if line.failure.is_none() {
                    line.failure = (line.report)(result).err();
                }
            }
            has_room.notify_all();
        }
    });
    let line = line.into_inner().unwrap_or_else(PoisonError::into_inner);
    line.failure.map_or(Ok(line.reported), Err)
}
