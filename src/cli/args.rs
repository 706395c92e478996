//! The command line, as flags.

use std::path::PathBuf;
use std::time::Duration;

use crate::judge::Judge;
use crate::read::Format;
use crate::{Count, Goal, Pos, Rule};
use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};

const EXIT_CODES: &str =
    "Exit codes: 0 yes, 1 a proven no, 2 bad input or usage, 3 undecided (a limit or Ctrl-C).";

/// Finds the provably fastest way out of a grid map.
#[derive(Parser)]
#[command(name = "exeunt", version, after_help = EXIT_CODES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub shared: Shared,
}

#[derive(Subcommand)]
pub enum Command {
    /// Find the fastest way for one walker, or for a team that collects keys
    Route {
        /// The map, or - for standard input
        map: PathBuf,
        #[command(flatten)]
        walker: Walker,
        #[command(flatten)]
        deadline: Deadline,
    },
    /// Prove that levels can be won and that the player cannot get stuck
    Check(CheckArgs),
    /// Make an egress study: unguided times beside the least, distances, exit widths and a report
    Study(StudyArgs),
    /// Find the least time to get everyone out, a plan, and the bottleneck
    Evacuate {
        /// The map, or - for standard input
        map: PathBuf,
        #[command(flatten)]
        deadline: Deadline,
        #[command(flatten)]
        closures: Closures,
        /// Also answer with each exit and each stair out of use; with a deadline, find widths that meet it
        #[arg(long)]
        sweep: bool,
    },
    /// See how a map is read, mark it and ask about it in the browser
    Open(OpenArgs),
    /// Replay a result that was saved with --json, with no code from the solvers
    Verify {
        /// The map, or - for standard input
        map: PathBuf,
        /// The result, or - for standard input
        #[arg(value_name = "RESULT.json")]
        result: PathBuf,
        #[command(flatten)]
        walker: Walker,
        #[command(flatten)]
        deadline: Deadline,
        #[command(flatten)]
        closures: Closures,
    },
    /// Draw a map as it was understood
    Show {
        /// The map, or - for standard input
        map: PathBuf,
    },
    /// Answer an online judge's input in the judge's own format
    Judge {
        judge: JudgeName,
        /// The input; by default, standard input
        #[arg(default_value = "-", hide_default_value = true)]
        file: PathBuf,
    },
    /// Print the JSON Schema of scenario files
    Schema,
    /// Print a script that completes exeunt's commands and flags
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct OpenArgs {
    /// A map, a scenario, a project, or the plans of a building from the lowest up
    #[arg(value_name = "FILE", default_value = "exeunt.toml")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub walker: Walker,
    #[command(flatten)]
    pub deadline: Deadline,
    /// List each level of an LDtk project, or each map of a Tiled world, alone
    #[arg(long, conflicts_with = "level")]
    pub each_level: bool,
    /// Only print the address
    #[arg(long)]
    pub no_browser: bool,
}

#[derive(Args, Default)]
pub struct CheckArgs {
    /// The levels, or - for standard input [default: those that exeunt.toml names]
    #[arg(value_name = "MAP")]
    pub maps: Vec<PathBuf>,
    #[command(flatten)]
    pub walker: Walker,
    /// The par: each level must allow a win strictly before this time
    #[arg(long, value_name = "T", value_parser = non_negative)]
    pub before: Option<f64>,
    /// Make a rule an error: unbeatable, softlock, late, missing-key, locked-in-key, unreachable, skippable-door, not-understood
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = parsed::<Rule>)]
    pub deny: Vec<Rule>,
    /// Make a rule a note, so that it fails nothing
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = parsed::<Rule>)]
    pub allow: Vec<Rule>,
    /// Check each level of an LDtk project, or each map of a Tiled world, alone
    #[arg(long, conflicts_with = "level")]
    pub each_level: bool,
    /// Read this in place of exeunt.toml, or of the one that lists a map
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub project: Option<PathBuf>,
    /// Also print errors and warnings as annotations for GitHub Actions
    #[arg(long, conflicts_with = "json")]
    pub github: bool,
    /// Also write the findings as SARIF 2.1.0
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub sarif: Option<PathBuf>,
}

#[derive(Args)]
pub struct StudyArgs {
    /// The building, or - for standard input
    pub map: PathBuf,
    #[command(flatten)]
    pub deadline: Deadline,
    #[command(flatten)]
    pub closures: Closures,
    /// Run each case so many times, and judge the 95th percentile [default: the scenario's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    pub runs: Option<u32>,
    /// The seed of the random draws [default: the scenario's, or 1]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Show what has changed since a study that was saved with --json
    #[arg(long, value_name = "OLD.json", value_hint = ValueHint::FilePath)]
    pub against: Option<PathBuf>,
}

#[derive(Args, Clone, Copy, Default)]
pub struct Walker {
    /// What to reach [default: exit if the map has one, else keys if it has any, else plates]
    #[arg(long)]
    pub goal: Option<GoalName>,
    /// Start here, in place of the people on the map
    #[arg(long, value_name = "X,Y[,F]", value_parser = parsed::<Pos>)]
    pub from: Option<Pos>,
    /// End here, in place of the exits on the map
    #[arg(long, value_name = "X,Y[,F]", value_parser = parsed::<Pos>)]
    pub to: Option<Pos>,
    /// What a time counts [default: steps, unless the map says otherwise]
    #[arg(long)]
    pub count: Option<CountName>,
}

impl Walker {
    /// What it leaves open comes from another.
    pub fn or(self, other: Self) -> Self {
        Self {
            goal: self.goal.or(other.goal),
            from: self.from.or(other.from),
            to: self.to.or(other.to),
            count: self.count.or(other.count),
        }
    }

    /// Each flag, and its value as one types it.
    pub fn as_flags(self) -> [(&'static str, Option<String>); 4] {
        fn typed(value: impl ValueEnum) -> Option<String> {
            Some(value.to_possible_value()?.get_name().to_owned())
        }
        [
            ("--goal", self.goal.and_then(typed)),
            ("--from", self.from.map(|at| at.to_string())),
            ("--to", self.to.map(|at| at.to_string())),
            ("--count", self.count.and_then(typed)),
        ]
    }
}

#[derive(Args, Default)]
pub struct Deadline {
    /// Be out strictly before this time
    #[arg(long, value_name = "T", value_parser = non_negative)]
    pub before: Option<f64>,
}

#[derive(Args, Default)]
pub struct Closures {
    /// Wall up a gate, exit or empty cell, or take a stair out of use
    #[arg(long, value_name = "X,Y[,F]|LABEL")]
    pub close: Vec<String>,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Shared options")]
pub struct Shared {
    /// How to read the map [default: by its extension, else grid]
    #[arg(long, global = true)]
    pub format: Option<FormatName>,
    /// One case of a judge's input or a Sokoban file, counted from 1; or all of them, in order
    #[arg(long, global = true, value_name = "N|all", value_parser = case)]
    pub case: Option<Case>,
    /// People a square metre, for every room or crowd area that has no figure of its own
    #[arg(long, global = true, value_name = "PEOPLE")]
    pub density: Option<f64>,
    /// How to read an editor's level, a game's own grid, a picture or a drawing
    #[arg(long, global = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub rules: Option<PathBuf>,
    /// One level of an LDtk project, or one map of a Tiled world [default: all, joined]
    #[arg(long, global = true, value_name = "NAME")]
    pub level: Option<String>,
    /// Print one line of JSON a map
    #[arg(long, global = true, conflicts_with = "quiet")]
    pub json: bool,
    /// Print only the time (-1 for a proven no, ? if undecided); for check, only what fails
    #[arg(long, short, global = true)]
    pub quiet: bool,
    /// Also write a picture
    #[arg(long, global = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub svg: Option<PathBuf>,
    /// Also write a page that replays the answer; for check, a folder gets one for each failure; for study, the report
    #[arg(long, global = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub html: Option<PathBuf>,
    /// Also write CSV: for evacuate, the places or the rows of --sweep; for study, a file for each table
    #[arg(long, global = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub csv: Option<PathBuf>,
    /// Stop after this long, with the best answer so far; for check and --case all, this long a map
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Stop before needing more memory than this, such as 500M or 4GiB
    #[arg(long, global = true, value_name = "SIZE", default_value = "2GiB", value_parser = size)]
    pub memory_limit: usize,
    /// Threads to use [default: one a core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

#[derive(Clone, Copy, ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GoalName {
    /// Be out
    Exit,
    /// Have picked up every key
    Keys,
    /// Every key, and then out
    All,
    /// Have a block on every plate
    Plates,
    /// For check: always have a way back to the start
    Return,
}

#[derive(Clone, Copy, ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CountName {
    /// Every step
    Steps,
    /// Only the steps that the walker chooses: those that ice and conveyors force are free
    Moves,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Case {
    Number(usize),
    All,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum JudgeName {
    Hdu1429,
    Boj1194,
    Swea2383,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FormatName {
    Grid,
    #[value(alias = "toml")]
    Scenario,
    #[value(alias = "map")]
    Movingai,
    Ldtk,
    #[value(alias = "tmx")]
    Tiled,
    World,
    #[value(alias = "tscn")]
    Godot,
    Png,
    #[value(alias = "ifczip")]
    Ifc,
    Dxf,
    Dwg,
    #[value(aliases = ["sok", "sokoban"])]
    Xsb,
    Hdu1429,
    Boj1194,
    Swea2383,
}

impl From<GoalName> for Goal {
    fn from(name: GoalName) -> Self {
        match name {
            GoalName::Exit => Self::Exit,
            GoalName::Keys => Self::Keys,
            GoalName::All => Self::All,
            GoalName::Plates => Self::Plates,
            GoalName::Return => Self::Return,
        }
    }
}

impl From<CountName> for Count {
    fn from(name: CountName) -> Self {
        match name {
            CountName::Steps => Self::Steps,
            CountName::Moves => Self::Moves,
        }
    }
}

impl From<JudgeName> for Judge {
    fn from(name: JudgeName) -> Self {
        match name {
            JudgeName::Hdu1429 => Self::Hdu1429,
            JudgeName::Boj1194 => Self::Boj1194,
            JudgeName::Swea2383 => Self::Swea2383,
        }
    }
}

impl From<FormatName> for Format {
    fn from(name: FormatName) -> Self {
        match name {
            FormatName::Grid => Self::Grid,
            FormatName::Scenario => Self::Scenario,
            FormatName::Movingai => Self::MovingAi,
            FormatName::Ldtk => Self::Ldtk,
            FormatName::Tiled => Self::Tiled,
            FormatName::World => Self::World,
            FormatName::Godot => Self::Godot,
            FormatName::Ifc => Self::Ifc,
            FormatName::Dxf => Self::Dxf,
            FormatName::Dwg => Self::Dwg,
            FormatName::Png => Self::Picture,
            FormatName::Xsb => Self::Sokoban,
            FormatName::Hdu1429 => Self::Judge(Judge::Hdu1429),
            FormatName::Boj1194 => Self::Judge(Judge::Boj1194),
            FormatName::Swea2383 => Self::Judge(Judge::Swea2383),
        }
    }
}

fn parsed<T: std::str::FromStr<Err = crate::Error>>(text: &str) -> Result<T, String> {
    text.parse()
        .map_err(|error: crate::Error| crate::render::printable(error.message()))
}

fn case(text: &str) -> Result<Case, String> {
    if text == "all" {
        return Ok(Case::All);
    }
    text.parse()
        .map(Case::Number)
        .map_err(|_| "write a number, counted from 1, or all".to_owned())
}

fn non_negative(text: &str) -> Result<f64, String> {
    match text.trim().parse::<f64>() {
        Ok(number) if number.is_finite() && number >= 0.0 => Ok(number),
        _ => Err("write a number, 0 or more".to_owned()),
    }
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = non_negative(text.trim_end_matches('s'))?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

/// `K`, `M`, `G` and `KiB`, `MiB`, `GiB` are powers of 1024; `kB`, `MB`, `GB` are powers of 1000.
fn size(text: &str) -> Result<usize, String> {
    let text = text.trim();
    let parser = parse_size::Config::new();
    let parser = if text.ends_with(['b', 'B']) {
        parser.with_decimal()
    } else {
        parser.with_binary()
    };
    match parser.parse_size(text) {
        Ok(bytes) => Ok(bytes.try_into().unwrap_or(usize::MAX)),
        Err(parse_size::Error::PosOverflow) => Ok(usize::MAX),
        Err(_) => Err("write a size such as 500M, 1.5GiB or 200MB".to_owned()),
    }
}
