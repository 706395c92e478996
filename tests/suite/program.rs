//! Runs the program.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|_| panic!("not JSON: {}{}", self.out, self.err))
    }
}

pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_exeunt"));
    command
        .env_remove("CLICOLOR_FORCE")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

/// `line` is split at white space.
pub fn run_in(folder: &Path, line: &str, input: impl AsRef<[u8]>) -> Ran {
    let mut child = command()
        .current_dir(folder)
        .args(line.split_whitespace())
        .spawn()
        .unwrap();
    // The program may refuse before it has read its input.
    _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let done = child.wait_with_output().unwrap();
    let ran = Ran {
        code: done.status.code().unwrap(),
        out: String::from_utf8(done.stdout).unwrap(),
        err: String::from_utf8(done.stderr).unwrap(),
    };
    assert!(ran.code <= 3, "`{line}` crashed: {}", ran.err);
    ran
}

pub fn run(line: &str, input: impl AsRef<[u8]>) -> Ran {
    run_in(Path::new("."), line, input)
}

/// The rows of a table with a heading.
pub fn rows(path: impl AsRef<Path>) -> Vec<Vec<String>> {
    std::fs::read_to_string(path)
        .unwrap()
        .lines()
        .skip(1)
        .map(|line| line.split('\t').map(str::to_owned).collect())
        .collect()
}
