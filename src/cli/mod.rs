//! The `exeunt` program: flags, files, the clock, signals and exit codes.

mod accepted;
mod annotation;
mod args;
mod batch;
mod check;
mod commands;
mod failure;
mod input;
mod ordered;
mod output;
mod paths;
mod progress;
mod project;
mod questions;
mod replays;
mod save;
mod selection;
mod settings;
mod study;
mod unread;
mod workbench;

use std::ffi::OsString;

use args::{Cli, Command};
use clap::{CommandFactory, Parser};
use failure::Failure;
use output::Outcome;
use settings::{Changes, Settings};
use unread::Asked;

/// Runs the program on a command line, whose first word is its name, and returns the exit code.
///
/// It prints, takes over Ctrl-C and may end the process, so call it once and from a `main`.
pub fn main(words: impl IntoIterator<Item = OsString>) -> u8 {
    let Cli { command, shared } = Cli::parse_from(words);
    let mut sarif = None;
    if let Command::Check(args) = &command {
        sarif.clone_from(&args.sarif);
        output::set_for_github(args.github);
    }
    let outcome =
        match Settings::new(shared, sarif).and_then(|settings| answer(&command, &settings)) {
            Ok(outcome) => outcome,
            Err(failure) => {
                output::complain(&failure);
                Outcome::BadInput
            }
        };
    outcome.code()
}

/// Runs a command. To be stopped while reading is to be undecided, as it is later.
fn answer(command: &Command, settings: &Settings) -> Result<Outcome, Failure> {
    let why = match run(command, settings) {
        Err(Failure::Unread(why)) => why,
        other => return other,
    };
    let (asked, path) = match command {
        Command::Route { map, walker, .. } => (Asked::route(walker), map),
        Command::Evacuate { map, .. } => (Asked::Evacuate, map),
        Command::Study(args) => (Asked::Study, &args.map),
        Command::Verify { map, .. } => (Asked::Verify, map),
        _ => {
            output::complain(&Failure::Unread(why));
            return Ok(Outcome::Undecided);
        }
    };
    output::print(&unread::result(settings, asked, path, None, why))?;
    Ok(Outcome::Undecided)
}

fn run(command: &Command, settings: &Settings) -> Result<Outcome, Failure> {
    if settings.flags.csv.is_some()
        && !matches!(command, Command::Evacuate { .. } | Command::Study(_))
    {
        return Err(Failure::Usage("--csv is for evacuate and study".to_owned()));
    }
    let wants_all = settings.wants_all_cases();
    match command {
        Command::Verify { .. } | Command::Show { .. } | Command::Study(_) | Command::Open(_)
            if wants_all =>
        {
            Err(Failure::Usage(
                "--case all is for route, check and evacuate".to_owned(),
            ))
        }
        Command::Route {
            map,
            walker,
            deadline,
        } => questions::route(settings, map, walker, deadline),
        Command::Open(args) => workbench::run(settings, args),
        Command::Study(args) => study::run(settings, args),
        Command::Check(args) => check::run(settings, args),
        Command::Evacuate {
            map,
            deadline,
            closures,
            sweep,
        } => questions::evacuate(settings, map, deadline, closures, *sweep),
        Command::Verify {
            map,
            result,
            walker,
            deadline,
            closures,
        } => {
            let changes = Changes::by(walker).closing(closures);
            commands::verify(
                settings,
                map,
                result,
                changes,
                &settings.question(walker, deadline, settings.limits),
            )
        }
        Command::Show { map } => commands::show(settings, map),
        Command::Judge { judge, file } => commands::judge(settings, (*judge).into(), file),
        Command::Schema => {
            output::print(&crate::read::scenario_schema())?;
            Ok(Outcome::Yes)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "exeunt", &mut script);
            output::print(&String::from_utf8_lossy(&script))?;
            Ok(Outcome::Yes)
        }
    }
}
