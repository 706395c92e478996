//! The command `study`.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use crate::Study;
use crate::render::View;

use super::args::{StudyArgs, Walker};
use super::commands::{mention_warnings, print_view};
use super::failure::Failure;
use super::input::{bytes_of, name_of};
use super::output::{self, Outcome};
use super::save::{Kind, Outputs};
use super::settings::{Changes, Settings};

/// No table has a longer first line.
const LONGEST_HEADINGS: u64 = 1024;

pub fn run(settings: &Settings, args: &StudyArgs) -> Result<Outcome, Failure> {
    let mut old = None;
    if let Some(path) = &args.against {
        settings.outputs.protect(&[path])?;
        let json = bytes_of(path, settings, settings.limits)?;
        old = Some(Study::from_json(&json).map_err(|error| error.in_file(&name_of(path)))?);
    }
    let walker = Walker::default();
    let map = settings
        .with_checksums()
        .open(&args.map, Changes::by(&walker).closing(&args.closures))?;
    let name = name_of(&args.map);
    let mut options = settings.question(&walker, &args.deadline, settings.limits);
    if let Some(runs) = args.runs {
        options = options.runs(runs);
    }
    if let Some(seed) = args.seed {
        options = options.seed(seed);
    }
    let mut study = crate::study(&map, &options).map_err(|error| error.in_file(&name))?;
    if let Some(old) = &old {
        study.compare_with(old);
    }

    let view = View::new(&map).name(&name).study(&study);
    if settings.flags.quiet {
        mention_warnings(&name, &study.audit);
        output::print(&match (study.passes, study.cases[0].time) {
            (Some(true), Some(time)) => format!("{time}\n"),
            (Some(false), _) => "-1\n".to_owned(),
            _ => "?\n".to_owned(),
        })?;
    } else {
        print_view(settings, view, &options)?;
    }
    let drawn = settings.outputs.draw(&view, &options)?;
    if let Some(path) = &settings.flags.csv {
        save_tables(settings, path, &view)?;
    }
    Ok(drawn.max(match study.passes {
        Some(true) => Outcome::Yes,
        Some(false) => Outcome::No,
        None => Outcome::Undecided,
    }))
}

/// A folder gets a file for each table. A file gets the cases, and the other tables go beside it. Anything else, such as
/// a pipe, gets them all in a row.
fn save_tables(settings: &Settings, path: &Path, view: &View<'_>) -> Result<(), Failure> {
    let tables = view.csv_tables();
    let is_folder = path.is_dir();
    if !is_folder
        && (path.starts_with("/dev")
            || path.starts_with("/proc")
            || (path.exists() && !path.is_file()))
    {
        let all: Vec<&str> = tables.iter().map(|(_, table)| table.as_str()).collect();
        return settings.outputs.save(Kind::Csv, &all.join("\n"));
    }
    let mut files: Vec<(PathBuf, &str)> = Vec::new();
    for (name, table) in tables.iter().skip(usize::from(!is_folder)) {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let file = if is_folder {
            path.join(format!("{name}.csv"))
        } else {
            path.with_file_name(format!("{stem}-{name}.csv"))
        };
        // The user has not named this file, so it must be the same table from an earlier study.
        if file.exists() && first_line(&file).as_deref() != table.lines().next() {
            let file = file.display();
            return Err(Failure::Usage(format!(
                "{file} is in use for something else; give --csv another name"
            )));
        }
        files.push((file, table));
    }
    if !is_folder {
        settings.outputs.save(Kind::Csv, &tables[0].1)?;
    }
    for (file, table) in files {
        Outputs::new(vec![(Kind::Csv, file)])?.save(Kind::Csv, table)?;
    }
    Ok(())
}

fn first_line(path: &Path) -> Option<String> {
    let file = File::open(Some(path).filter(|path| path.is_file())?).ok()?;
    BufReader::new(file.take(LONGEST_HEADINGS))
        .lines()
        .next()?
        .ok()
}
