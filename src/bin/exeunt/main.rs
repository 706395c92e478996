//! The `exeunt` program: flags, files, the clock, signals and exit codes.

mod args;
mod check;
mod commands;
mod output;
mod progress;
mod settings;

use std::process::ExitCode;

use args::{Cli, Command};
use clap::{CommandFactory, Parser};
use output::{Failure, Outcome};
use settings::Settings;

fn main() -> ExitCode {
    let Cli { command, shared } = Cli::parse();
    let outcome = Settings::new(shared)
        .and_then(|settings| run(command, &settings))
        .unwrap_or_else(|failure| {
            output::complain(&failure);
            Outcome::BadInput
        });
    ExitCode::from(outcome.code())
}

fn run(command: Command, settings: &Settings) -> Result<Outcome, Failure> {
    match command {
        Command::Route {
            map,
            walker,
            deadline,
        } => commands::route(settings, &map, &walker, &deadline),
        Command::Check {
            maps,
            walker,
            deny,
            allow,
        } => check::run(settings, &maps, &walker, &deny, &allow),
        Command::Evacuate {
            map,
            deadline,
            closures,
        } => commands::evacuate(settings, &map, &deadline, &closures),
        Command::Verify {
            map,
            result,
            walker,
            deadline,
            closures,
        } => commands::verify(settings, &map, &result, &walker, &deadline, &closures),
        Command::Show { map } => commands::show(settings, &map),
        Command::Judge { judge, file } => commands::judge(settings, judge.into(), &file),
        Command::Schema => output::print(&exeunt::read::scenario_schema()).map(|()| Outcome::Yes),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "exeunt", &mut script);
            output::print(&String::from_utf8_lossy(&script)).map(|()| Outcome::Yes)
        }
    }
}
