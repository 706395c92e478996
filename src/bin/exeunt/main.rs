//! The `exeunt` program: flags, files, the clock, signals and exit codes.

mod args;
mod check;
mod commands;
mod output;
mod progress;
mod session;

use std::process::ExitCode;

use args::{Cli, Command};
use clap::{CommandFactory, Parser};
use output::{Failure, Outcome};
use session::Session;

fn main() -> ExitCode {
    let Cli { command, shared } = Cli::parse();
    let outcome = Session::new(shared).and_then(|session| run(command, &session)).unwrap_or_else(|failure| {
        output::complain(&failure);
        Outcome::BadInput
    });
    ExitCode::from(outcome.code())
}

fn run(command: Command, session: &Session) -> Result<Outcome, Failure> {
    match command {
        Command::Route { map, walker, deadline } => commands::route(session, &map, &walker, &deadline),
        Command::Check { maps, walker, deny, allow } => check::run(session, &maps, &walker, &deny, &allow),
        Command::Evacuate { map, deadline, closures } => commands::evacuate(session, &map, &deadline, &closures),
        Command::Verify { map, result, walker, deadline, closures } => {
            commands::verify(session, &map, &result, &walker, &deadline, &closures)
        }
        Command::Show { map } => commands::show(session, &map),
        Command::Judge { judge, file } => commands::judge(session, judge.into(), &file),
        Command::Schema => output::print(&exeunt::read::scenario_schema()).map(|()| Outcome::Yes),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "exeunt", &mut script);
            output::print(&String::from_utf8_lossy(&script)).map(|()| Outcome::Yes)
        }
    }
}
