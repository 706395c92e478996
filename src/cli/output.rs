//! Where results and complaints go, and the exit codes.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, BufWriter, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::Status;

use super::failure::Failure;

/// A pipe holds this many bytes.
const BUFFER: usize = 1 << 16;

/// How a command ends. Among many maps, the greatest stands for all.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Yes,
    Undecided,
    No,
    BadInput,
}

impl Outcome {
    pub fn code(self) -> u8 {
        match self {
            Self::Yes => 0,
            Self::No => 1,
            Self::BadInput => 2,
            Self::Undecided => 3,
        }
    }
}

impl From<Status> for Outcome {
    fn from(status: Status) -> Self {
        match status {
            Status::Optimal => Self::Yes,
            Status::Late | Status::Impossible | Status::Trapped => Self::No,
            _ => Self::Undecided,
        }
    }
}

/// Whether GitHub Actions reads the output.
static IS_FOR_GITHUB: AtomicBool = AtomicBool::new(false);

pub fn set_for_github(is_for_github: bool) {
    IS_FOR_GITHUB.store(is_for_github, Ordering::Relaxed);
}

/// GitHub obeys a line that begins with `::` or holds `##[`, and a file's name or a label could make one.
fn defused(text: &str) -> Cow<'_, str> {
    if !IS_FOR_GITHUB.load(Ordering::Relaxed) {
        return text.into();
    }
    let mut safe = String::new();
    for line in text.split_inclusive('\n') {
        let commands = usize::from(line.trim_start().starts_with("::"));
        safe += &line
            .replacen(':', r"\u{3a}", commands)
            .replace("##[", r"##\u{5b}");
    }
    safe.into()
}

/// Writes a line to standard error. If that is closed there is nobody left to tell.
pub fn complain(message: &impl fmt::Display) {
    _ = writeln!(io::stderr(), "{}", defused(&message.to_string()));
}

/// Whether standard output takes colour: it is a terminal, and `NO_COLOR` and its like allow it.
pub fn has_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

pub fn print(text: &str) -> Result<(), Failure> {
    let text = defused(text);
    // The adapter makes colour work on older Windows consoles, and costs time where there is none.
    if text.contains('\x1b') {
        settled(anstream::stdout().write_all(text.as_bytes()))
    } else {
        stream(|out| out.write_all(text.as_bytes()))
    }
}

pub fn stream(
    write: impl FnOnce(&mut BufWriter<io::StdoutLock<'_>>) -> io::Result<()>,
) -> Result<(), Failure> {
    let mut out = BufWriter::with_capacity(BUFFER, io::stdout().lock());
    settled(write(&mut out).and_then(|()| out.flush()))
}

/// A reader that has seen enough and closed the pipe is no failure.
fn settled(written: io::Result<()>) -> Result<(), Failure> {
    match written {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Usage(format!("cannot write the result: {cause}")))
        }
        _ => Ok(()),
    }
}
