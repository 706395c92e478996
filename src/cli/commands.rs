//! The commands `show`, `verify` and `judge`.

use std::path::Path;

use crate::judge::Judge;
use crate::render::{View, printable, write_json_line};
use crate::verify::Verdict;
use crate::{Options, Warning};

use super::failure::{Failure, limit_name};
use super::input::{bytes_of, name_of};
use super::output::{self, Outcome};
use super::settings::{Changes, Settings, mention};

const NO_PICTURES: &str = "are for route, check, study, evacuate and show";

pub fn print_view(settings: &Settings, view: View<'_>, options: &Options) -> Result<(), Failure> {
    if settings.flags.json {
        output::stream(|out| view.write_json(out))
    } else {
        output::print(&view.colour(output::has_colour()).text_within(options))
    }
}

/// Under --quiet no report has them, so those that bear on the time go to standard error.
pub fn mention_warnings(name: &str, audit: &[Warning]) {
    for warning in audit.iter().filter(|warning| warning.bears_on_time) {
        output::complain(&printable(&format!("warning: {name}: {}", warning.message)));
    }
}

pub fn show(settings: &Settings, path: &Path) -> Result<Outcome, Failure> {
    let bytes = bytes_of(path, settings, settings.limits)?;
    let loaded = settings.read(&bytes, path, settings.limits)?;
    let name = name_of(path);
    let mut starter = String::new();
    if settings.lacks_rules(path) && !settings.flags.json {
        starter = format!(
            "\n{}",
            settings
                .reader(settings.limits)
                .starter_rules(&bytes, &name)?
        );
    }
    drop(bytes);
    let view = View::new(&loaded.map).name(&name);
    let options = settings.options(settings.limits);
    if !settings.flags.quiet {
        print_view(settings, view, &options)?;
        output::print(&starter)?;
    }
    mention(&name, &loaded.notes);
    settings.mention_unused_rules();
    settings.save_files(&view, &options)
}

pub fn verify(
    settings: &Settings,
    path: &Path,
    result: &Path,
    changes: Changes<'_>,
    options: &Options,
) -> Result<Outcome, Failure> {
    settings.refuse_pictures(NO_PICTURES)?;
    if path == "-" && result == "-" {
        return Err(Failure::Usage(
            "only one of the map and the result can be standard input".to_owned(),
        ));
    }
    let json = bytes_of(result, settings, settings.limits)?;
    let map = settings
        .falling_back_on(crate::verify::density_of(&json))
        .open(path, changes)?;
    let verdict = crate::verify::json(&map, &json, options)
        .map_err(|error| error.in_file(&name_of(result)))?;
    let (outcome, opening, message) = match verdict {
        Verdict::Holds(message) => (Outcome::Yes, "Verified.", message),
        Verdict::Fails(message) => (Outcome::No, "Does not verify:", message),
        Verdict::Undecided(message) => (Outcome::Undecided, "Undecided.", message),
    };
    if settings.flags.json {
        let verified = (outcome != Outcome::Undecided).then_some(outcome == Outcome::Yes);
        let line = serde_json::json!({ "verified": verified, "message": message });
        output::stream(|out| write_json_line(&line, out))?;
    } else if !settings.flags.quiet {
        output::print(&format!("{opening} {}\n", printable(&message)))?;
    }
    Ok(outcome)
}

pub fn judge(settings: &Settings, judge: Judge, path: &Path) -> Result<Outcome, Failure> {
    settings.refuse_pictures(NO_PICTURES)?;
    if settings.flags.json || settings.flags.case.is_some() {
        let message = "judge prints the judge's own output for every case; for --json or --case, use route or evacuate with --format";
        return Err(Failure::Usage(message.to_owned()));
    }
    let input = bytes_of(path, settings, settings.limits)?;
    let answers = crate::judge::answer(judge, &input, &settings.options(settings.limits));
    match answers.map_err(|error| error.in_file(&name_of(path)))? {
        Ok(answers) => {
            output::print(&answers)?;
            Ok(Outcome::Yes)
        }
        Err(why) => {
            output::complain(&format!(
                "Undecided. Stopped by {} before every case was answered.",
                limit_name(why)
            ));
            Ok(Outcome::Undecided)
        }
    }
}
