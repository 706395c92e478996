//! The `exeunt` program.

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(exeunt::cli::main(std::env::args_os()))
}
