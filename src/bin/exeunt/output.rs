//! Where results and complaints go, and the exit codes.

use std::fmt;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use exeunt::Status;
use exeunt::render::printable;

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

/// Bad input or usage.
pub enum Failure {
    Input(exeunt::Error),
    Other(String),
}

impl From<exeunt::Error> for Failure {
    fn from(error: exeunt::Error) -> Self {
        Self::Input(error)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(error) => error.fmt(out),
            Self::Other(message) => write!(out, "error: {}", printable(message)),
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
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    settled(write(&mut out).and_then(|()| out.flush()))
}

/// A reader that has seen enough and closed the pipe is no failure.
fn settled(written: io::Result<()>) -> Result<(), Failure> {
    match written {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Other(format!("cannot write the result: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Writes a file whole or not at all: it gets its name only once it is complete.
pub fn save(path: &Path, content: &str) -> Result<(), Failure> {
    let write = || -> io::Result<()> {
        // A link keeps pointing where it did, and a device or pipe is not replaced by a file.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if path.metadata().is_ok_and(|known| !known.is_file()) {
            return std::fs::write(path, content);
        }
        let folder = path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        // Made as any new file is, it gets the usual permissions and not a temporary file's.
        let mut draft =
            tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?;
        draft.write_all(content.as_bytes())?;
        draft.as_file().sync_all()?;
        draft.persist(path).map(drop).map_err(|failed| failed.error)
    };
    write().map_err(|cause| Failure::Other(format!("cannot write {}: {cause}", path.display())))
}
