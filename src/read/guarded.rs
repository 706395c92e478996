//! Runs the parser of a drawing so that a limit can stop it, and so that a damaged file is an error.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use rayon::ThreadPoolBuilder;

use super::MemoryFiles;
use super::source::Sources;
use crate::base::syntax::shortened;
use crate::base::{Error, ErrorKind, Result};

/// How often the limits are looked at while a parser runs, and the bytes of each thread's stack.
const PATIENCE: Duration = Duration::from_millis(20);
const STACK: usize = 16 << 20;

/// The parsers are large and not ours, and cannot be stopped. So they run on threads that are left behind if a limit
/// comes first. If a damaged file trips one up, that is an error like any other.
pub(super) fn guarded<T: Send + 'static>(
    bytes: &[u8],
    sources: &Sources<'_>,
    read: impl FnOnce(&[u8], &Sources<'_>) -> Result<T> + Send + 'static,
) -> Result<T> {
    sources.reserve(bytes.len())?;
    let bytes = bytes.to_vec();
    let budget = sources.budget.fork();
    let (sender, receiver) = mpsc::channel();
    let work = move || {
        let no_files = MemoryFiles::new();
        let own = Sources::new(&no_files, &budget);
        _ = sender.send(read(&bytes, &own).map(|value| (value, own.into_memory())));
    };
    // The parsers share out their work too. The caller's pool may have no thread but this one, which only waits.
    let pool = ThreadPoolBuilder::new()
        .num_threads(rayon::current_num_threads())
        .stack_size(STACK)
        .panic_handler(drop)
        .build();
    let pool = pool.map_err(|cause| {
        Error::of_kind(ErrorKind::Io, format!("cannot start a thread: {cause}"))
    })?;
    pool.spawn(work);
    loop {
        match receiver.recv_timeout(PATIENCE) {
            Ok(read) => {
                let (value, memory) = read?;
                sources.keep(memory);
                return Ok(value);
            }
            Err(RecvTimeoutError::Timeout) => sources.budget.poll()?,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(damaged("its geometry cannot be read"));
            }
        }
    }
}

pub(super) fn damaged(what: impl std::fmt::Display) -> Error {
    let what = shortened(&what.to_string());
    Error::new(format!("the file is damaged: {what}")).with_help("export it again")
}
