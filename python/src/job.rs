//! Runs work without the GIL, and stops it on Ctrl-C.
//!
//! Python hears a signal only while its own thread asks for it, so work goes to other threads. No thread outlives its
//! job, which keeps the package safe across a `fork`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use exeunt::Options;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Nobody notices this wait after Ctrl-C.
const MOMENT: Duration = Duration::from_millis(20);
/// Up to so many cells, a map is likely to be answered in less time than it takes to start threads.
const SMALL_MAP: usize = 128 * 128;

thread_local! {
    /// A pool of just the calling thread. There is none if the thread is in a pool already.
    static OWN_POOL: Option<ThreadPool> = ThreadPoolBuilder::new().num_threads(1).use_current_thread().build().ok();
}

/// The keywords `time_limit`, `memory_limit` and `threads`.
#[derive(Clone, Copy, Default, FromPyObject)]
pub struct Limits(Option<f64>, Option<usize>, Option<usize>);

impl Limits {
    /// `cells` is the size of the map, if it is known.
    pub fn run<T: Send>(
        self,
        py: Python<'_>,
        mut options: Options,
        cells: Option<usize>,
        work: impl Fn(&Options) -> T + Sync,
    ) -> PyResult<T> {
        let Self(seconds, bytes, threads) = self;
        let time_limit = seconds.map(Duration::try_from_secs_f64).transpose();
        let time_limit = time_limit
            .map_err(|_| PyValueError::new_err("time_limit is a number of seconds, 0 or more"))?;
        options = options.counting_from(Instant::now());
        if let Some(bytes) = bytes {
            options = options.memory_limit(bytes);
        }
        if cells.is_some_and(|cells| cells <= SMALL_MAP)
            && time_limit.is_none_or(|limit| limit > 10 * MOMENT)
            && let Some(result) = py.detach(|| within_a_moment(&options, &work))
        {
            return Ok(result);
        }
        if let Some(limit) = time_limit {
            options = options.time_limit(limit);
        }
        py.detach(|| on_threads(options, threads, &work))
    }
}

/// Tries the work on this thread. If it ends before the moment is up, no limit has touched its result.
fn within_a_moment<T: Send>(
    options: &Options,
    work: &(impl Fn(&Options) -> T + Sync),
) -> Option<T> {
    let started = Instant::now();
    let options = options.clone().counting_from(started).time_limit(MOMENT);
    let result = OWN_POOL.with(|pool| Some(pool.as_ref()?.install(|| work(&options))));
    result.filter(|_| started.elapsed() < MOMENT)
}

fn on_threads<T: Send>(
    options: Options,
    threads: Option<usize>,
    work: &(impl Fn(&Options) -> T + Sync),
) -> PyResult<T> {
    let stop = Arc::new(AtomicBool::new(false));
    let options = options.stop_on(Arc::clone(&stop));
    let pool = ThreadPoolBuilder::new()
        .num_threads(threads.unwrap_or(0))
        .build();
    let pool =
        pool.map_err(|cause| PyRuntimeError::new_err(format!("cannot start threads: {cause}")))?;
    let (sender, receiver) = mpsc::channel();
    pool.in_place_scope(|scope| {
        scope.spawn(move |_| _ = sender.send(work(&options)));
        loop {
            match receiver.recv_timeout(MOMENT) {
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("the search failed"));
                }
                Err(RecvTimeoutError::Timeout) => {}
            }
            if let Err(interrupt) = Python::attach(|py| py.check_signals()) {
                stop.store(true, Ordering::Relaxed);
                return Err(interrupt);
            }
        }
    })
}
