//! Where results and complaints go, and the exit codes.

use std::fmt;
use std::io::{self, BufWriter, Write};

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

/// Writes a line to standard error. If that is closed there is nobody left to tell.
pub fn complain(message: &impl fmt::Display) {
    _ = writeln!(io::stderr(), "{message}");
}

/// Whether standard output takes colour: it is a terminal, and `NO_COLOR` and its like allow it.
pub fn has_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

pub fn print(text: &str) -> Result<(), Failure> {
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
