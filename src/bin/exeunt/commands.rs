//! The commands that take one map.

use std::path::Path;

use exeunt::Status;
use exeunt::judge::Judge;
use exeunt::render::{View, decimal, printable};
use exeunt::verify::Verdict;

use crate::args::{Closures, Deadline, Walker};
use crate::output::{self, Failure, Outcome};
use crate::progress;
use crate::settings::{Settings, bytes_of, name_of};

pub fn route(
    settings: &Settings,
    path: &Path,
    walker: &Walker,
    deadline: &Deadline,
) -> Result<Outcome, Failure> {
    let (map, name) = (
        settings.open(path, walker, &Closures::default())?,
        name_of(path),
    );
    let route = progress::shown(settings.options(walker, deadline), |options| {
        exeunt::route(&map, options)
    })
    .map_err(|error| error.in_file(&name))?;
    present(
        settings,
        &View::new(&map).name(&name).route(&route),
        route.status,
        route.time,
    )
}

pub fn evacuate(
    settings: &Settings,
    path: &Path,
    deadline: &Deadline,
    closures: &Closures,
) -> Result<Outcome, Failure> {
    let walker = Walker::default();
    let (map, name) = (settings.open(path, &walker, closures)?, name_of(path));
    let (flags, options) = (&settings.flags, settings.options(&walker, deadline));
    let options = if flags.quiet && flags.svg.is_none() && flags.html.is_none() {
        options.time_only()
    } else {
        options
    };
    let result = progress::shown(options, |options| exeunt::evacuate(&map, options))
        .map_err(|error| error.in_file(&name))?;
    present(
        settings,
        &View::new(&map).name(&name).evacuation(&result),
        result.status,
        result.time.map(f64::from),
    )
}

fn present(
    settings: &Settings,
    view: &View<'_>,
    status: Status,
    time: Option<f64>,
) -> Result<Outcome, Failure> {
    let outcome = Outcome::from(status);
    match (outcome, time) {
        _ if settings.flags.json => output::stream(|out| view.write_json(out)),
        _ if !settings.flags.quiet => output::print(&view.colour(output::has_colour()).text()),
        (Outcome::Yes, Some(time)) => output::print(&(decimal(time) + "\n")),
        (Outcome::No, _) => output::print("-1\n"),
        _ => output::print("?\n"),
    }?;
    settings.save_pictures(view).map(|()| outcome)
}

pub fn show(settings: &Settings, path: &Path) -> Result<Outcome, Failure> {
    settings.protect(path)?;
    let (bytes, name) = (bytes_of(path)?, name_of(path));
    let loaded = settings.reader.read(&bytes, &name)?;
    let view = View::new(&loaded.map)
        .name(&name)
        .colour(output::has_colour());
    if settings.flags.json {
        output::stream(|out| view.write_json(out))?;
    } else if !settings.flags.quiet {
        output::print(&view.text())?;
        if settings.reader.lacks_rules(path) {
            output::print(&format!(
                "\n{}",
                settings.reader.starter_rules(&bytes, &name)?
            ))?;
        }
    }
    settings.mention(&name, &loaded.notes);
    settings.mention_unused_rules();
    settings.save_pictures(&view).map(|()| Outcome::Yes)
}

pub fn verify(
    settings: &Settings,
    path: &Path,
    result: &Path,
    walker: &Walker,
    deadline: &Deadline,
    closures: &Closures,
) -> Result<Outcome, Failure> {
    settings.refuse_pictures("are for route, check, evacuate and show")?;
    if path == "-" && result == "-" {
        return Err(Failure::Other(
            "only one of the map and the result can be standard input".to_owned(),
        ));
    }
    let (map, json) = (settings.open(path, walker, closures)?, bytes_of(result)?);
    let verdict = exeunt::verify::json(&map, &json, &settings.options(walker, deadline))
        .map_err(|error| error.in_file(&name_of(result)))?;
    let (outcome, verified, opening, message) = match verdict {
        Verdict::Holds(message) => (Outcome::Yes, Some(true), "Verified.", message),
        Verdict::Fails(message) => (Outcome::No, Some(false), "Does not verify:", message),
        Verdict::Undecided(message) => (Outcome::Undecided, None, "Undecided.", message),
    };
    if settings.flags.json {
        output::print(&format!(
            "{}\n",
            serde_json::json!({ "verified": verified, "message": message })
        ))?;
    } else if !settings.flags.quiet {
        output::print(&format!("{opening} {}\n", printable(&message)))?;
    }
    Ok(outcome)
}

pub fn judge(settings: &Settings, judge: Judge, path: &Path) -> Result<Outcome, Failure> {
    settings.refuse_pictures("are for route, check, evacuate and show")?;
    if settings.flags.json || settings.flags.case.is_some() {
        return Err(Failure::Other("judge prints the judge's own output for every case; for --json or --case, use route or evacuate with --format".to_owned()));
    }
    let input = bytes_of(path)?;
    let options = settings.options(&Walker::default(), &Deadline::default());
    match exeunt::judge::answer(judge, &input, &options)
        .map_err(|error| error.in_file(&name_of(path)))?
    {
        Ok(answers) => output::print(&answers).map(|()| Outcome::Yes),
        Err(_) => {
            output::complain(
                &"Undecided: a limit or Ctrl-C ended the search before every case was answered.",
            );
            Ok(Outcome::Undecided)
        }
    }
}
