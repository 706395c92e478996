//! Why a command could not answer, and which flag would mend it.

use std::fmt;

use crate::render::printable;
use crate::{Error, ErrorKind, Stopped};

pub enum Failure {
    Input(Error),
    Usage(String),
    /// A limit or Ctrl-C came before the input was read.
    Unread(Stopped),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        if let ErrorKind::Stopped(why) = error.kind() {
            return Self::Unread(why);
        }
        match help_with_flags(&error) {
            Some(help) => Self::Input(error.with_help(help)),
            None => Self::Input(error),
        }
    }
}

/// The library knows nothing of flags, so its help is replaced or added to here.
fn help_with_flags(error: &Error) -> Option<String> {
    let own = error.help().unwrap_or_default();
    let help = match error.kind() {
        ErrorKind::OtherFormat(format) => format!("try --format {}", format.name()),
        ErrorKind::CaseNeeded => "pick one with --case N, counted from 1, or answer each with --case all".to_owned(),
        ErrorKind::NoCases => "add --format hdu1429, boj1194, swea2383 or xsb".to_owned(),
        ErrorKind::LevelNeeded => format!("{own}, with --level"),
        ErrorKind::DensityNeeded => "add --density with the people a square metre, such as 0.1 for offices".to_owned(),
        ErrorKind::LayersNeeded => "save the scenario that is printed on standard output beside the drawing, correct it, and open that".to_owned(),
        ErrorKind::NoLevels => "leave out --level".to_owned(),
        ErrorKind::NoStart => format!("{own} or, for route and check, name the start with --from X,Y"),
        ErrorKind::SeveralStarts => "use `exeunt evacuate` to get them all out, --from X,Y to pick one, or `route --goal keys` for a team".to_owned(),
        ErrorKind::NoGoal => format!("{own}; --to X,Y names an exit, and --goal sets the goal"),
        ErrorKind::BadPosition => format!("{own}; `exeunt show` draws the map"),
        _ => return None,
    };
    Some(help)
}

/// `the time limit`
pub fn limit_name(why: Stopped) -> &'static str {
    match why {
        Stopped::TimeLimit => "the time limit",
        Stopped::MemoryLimit => "the memory limit",
        Stopped::Interrupted => "Ctrl-C",
        _ => "a limit",
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(error) => error.fmt(out),
            Self::Usage(message) => write!(out, "error: {}", printable(message)),
            Self::Unread(why) => write!(
                out,
                "Undecided. Stopped by {} before the input was read.",
                limit_name(*why)
            ),
        }
    }
}
