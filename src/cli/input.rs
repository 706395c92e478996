//! Files and standard input, read within the limits.

use std::io::{self, Read};
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use crate::Stopped;

use super::failure::Failure;
use super::settings::{Limits, Settings};

/// How often the limits are looked at while standard input keeps the program waiting.
const PATIENCE: Duration = Duration::from_millis(20);

/// How a path is named in reports.
pub fn name_of(path: &Path) -> String {
    if path == "-" {
        "<stdin>".to_owned()
    } else {
        path.to_string_lossy().into_owned()
    }
}

pub fn bytes_of(path: &Path, settings: &Settings, limits: Limits) -> Result<Vec<u8>, Failure> {
    if path == "-" {
        standard_input(settings, limits)
    } else {
        Ok(settings.reader(limits).bytes(path)?)
    }
}

/// A read from a pipe may never return, so another thread does it, and is left behind if a limit comes first.
fn standard_input(settings: &Settings, limits: Limits) -> Result<Vec<u8>, Failure> {
    /// A small map is read under any limit, as it is from a file.
    const ALWAYS_ALLOWED: usize = 1 << 20;
    // A map takes more memory than its text, so a text of over half the limit cannot be of use.
    let most = (limits.memory / 2).max(ALWAYS_ALLOWED);
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        let read = io::stdin().take(most as u64 + 1).read_to_end(&mut bytes);
        _ = sender.send(read.map(|_| bytes));
    });
    let deadline = settings
        .flags
        .time_limit
        .and_then(|limit| limits.started.checked_add(limit));
    loop {
        match receiver.recv_timeout(PATIENCE) {
            Ok(Ok(bytes)) if bytes.len() > most => {
                return Err(Failure::Unread(Stopped::MemoryLimit));
            }
            Ok(Ok(bytes)) => return Ok(bytes),
            Ok(Err(cause)) => {
                return Err(Failure::Usage(format!(
                    "cannot read standard input: {cause}"
                )));
            }
            Err(_) if settings.is_interrupted() => {
                return Err(Failure::Unread(Stopped::Interrupted));
            }
            Err(_) if deadline.is_some_and(|deadline| Instant::now() > deadline) => {
                return Err(Failure::Unread(Stopped::TimeLimit));
            }
            Err(_) => {}
        }
    }
}
