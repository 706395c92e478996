//! The commands that take one map.

use std::path::Path;

use exeunt::Status;
use exeunt::judge::Judge;
use exeunt::render::{View, decimal, printable};
use exeunt::verify::Verdict;

use crate::args::{Closures, Deadline, Walker};
use crate::output::{self, Failure, Outcome};
use crate::progress;
use crate::session::{Session, bytes_of, name_of};

pub fn route(session: &Session, path: &Path, walker: &Walker, deadline: &Deadline) -> Result<Outcome, Failure> {
    let (map, name) = (session.open(path, walker, &Closures::default())?, name_of(path));
    let route = progress::shown(session.options(walker, deadline), |options| exeunt::route(&map, options))
        .map_err(|error| error.in_file(&name))?;
    present(session, &View::new(&map).name(&name).route(&route), route.status, route.time)
}

pub fn evacuate(session: &Session, path: &Path, deadline: &Deadline, closures: &Closures) -> Result<Outcome, Failure> {
    let walker = Walker::default();
    let (map, name) = (session.open(path, &walker, closures)?, name_of(path));
    let (flags, options) = (&session.flags, session.options(&walker, deadline));
    let options =
        if flags.quiet && flags.svg.is_none() && flags.html.is_none() { options.time_only() } else { options };
    let result =
        progress::shown(options, |options| exeunt::evacuate(&map, options)).map_err(|error| error.in_file(&name))?;
    present(session, &View::new(&map).name(&name).evacuation(&result), result.status, result.time.map(f64::from))
}

fn present(session: &Session, view: &View<'_>, status: Status, time: Option<f64>) -> Result<Outcome, Failure> {
    let outcome = Outcome::from(status);
    match (outcome, time) {
        _ if session.flags.json => output::stream(|out| view.write_json(out)),
        _ if !session.flags.quiet => output::print(&view.colour(output::has_colour()).text()),
        (Outcome::Yes, Some(time)) => output::print(&(decimal(time) + "\n")),
        (Outcome::No, _) => output::print("-1\n"),
        _ => output::print("?\n"),
    }?;
    session.save_pictures(view).map(|()| outcome)
}

pub fn show(session: &Session, path: &Path) -> Result<Outcome, Failure> {
    session.protect(path)?;
    let (bytes, name) = (bytes_of(path)?, name_of(path));
    let loaded = session.reader.read(&bytes, &name)?;
    let view = View::new(&loaded.map).name(&name).colour(output::has_colour());
    if session.flags.json {
        output::stream(|out| view.write_json(out))?;
    } else if !session.flags.quiet {
        output::print(&view.text())?;
        if session.reader.lacks_rules(path) {
            output::print(&format!("\n{}", session.reader.starter_rules(&bytes, &name)?))?;
        }
    }
    session.mention(&name, &loaded.notes);
    session.mention_unused_rules();
    session.save_pictures(&view).map(|()| Outcome::Yes)
}

pub fn verify(
    session: &Session,
    path: &Path,
    result: &Path,
    walker: &Walker,
    deadline: &Deadline,
    closures: &Closures,
) -> Result<Outcome, Failure> {
    session.refuse_pictures("are for route, check, evacuate and show")?;
    if path == "-" && result == "-" {
        return Err(Failure::Other("only one of the map and the result can be standard input".to_owned()));
    }
    let (map, json) = (session.open(path, walker, closures)?, bytes_of(result)?);
    let verdict = exeunt::verify::json(&map, &json, &session.options(walker, deadline))
        .map_err(|error| error.in_file(&name_of(result)))?;
    let (outcome, verified, opening, message) = match verdict {
        Verdict::Holds(message) => (Outcome::Yes, Some(true), "Verified.", message),
        Verdict::Fails(message) => (Outcome::No, Some(false), "Does not verify:", message),
        Verdict::Undecided(message) => (Outcome::Undecided, None, "Undecided.", message),
    };
    if session.flags.json {
        output::print(&format!("{}\n", serde_json::json!({ "verified": verified, "message": message })))?;
    } else if !session.flags.quiet {
        output::print(&format!("{opening} {}\n", printable(&message)))?;
    }
    Ok(outcome)
}

pub fn judge(session: &Session, judge: Judge, path: &Path) -> Result<Outcome, Failure> {
    session.refuse_pictures("are for route, check, evacuate and show")?;
    if session.flags.json || session.flags.case.is_some() {
        return Err(Failure::Other("judge prints the judge's own output for every case; for --json or --case, use route or evacuate with --format".to_owned()));
    }
    let input = bytes_of(path)?;
    let options = session.options(&Walker::default(), &Deadline::default());
    match exeunt::judge::answer(judge, &input, &options).map_err(|error| error.in_file(&name_of(path)))? {
        Ok(answers) => output::print(&answers).map(|()| Outcome::Yes),
        Err(_) => {
            output::complain(&"Undecided: a limit or Ctrl-C ended the search before every case was answered.");
            Ok(Outcome::Undecided)
        }
    }
}
