//! `route` and `evacuate` with `--case all`.

use std::path::Path;
use std::sync::Arc;

use crate::render::{View, printable};
use crate::{Goal, Options};

use super::args::{Closures, Deadline, Walker};
use super::batch::{self, Answered, Batch, Entry, Subject};
use super::commands::bare_time;
use super::failure::Failure;
use super::output::{self, Outcome};
use super::settings::Settings;
use super::unread::Asked;

pub fn route(
    settings: &Settings,
    path: &Path,
    walker: &Walker,
    deadline: &Deadline,
) -> Result<Outcome, Failure> {
    let answer = |subject: &Subject<'_>| {
        let options = settings.question(walker, deadline, subject.limits);
        let route =
            crate::route(subject.map, &options).map_err(|error| error.in_file(&subject.title()))?;
        let outcome = Outcome::from(route.status);
        let view = subject.view().route(&route);
        let report = write_report(
            settings,
            subject,
            view,
            &options,
            bare_time(outcome, route.time),
        )?;
        Ok(Answered {
            outcome,
            report,
            stopped: route.stopped,
            annotations: Vec::new(),
        })
    };
    let asked = Asked::Route(walker.goal.map_or(Goal::Exit, Goal::from));
    let batch = Batch {
        settings,
        closures: &Closures::default(),
        asked,
        prints_annotations: false,
        keeps_annotations: false,
        answer: &answer,
    };
    Ok(batch
        .run(&[Entry::new(path, &Arc::new(settings.clone()), *walker)])?
        .outcome())
}

pub fn evacuate(
    settings: &Settings,
    path: &Path,
    deadline: &Deadline,
    closures: &Closures,
    sweeps: bool,
) -> Result<Outcome, Failure> {
    let answer = |subject: &Subject<'_>| {
        let mut options = settings.question(&Walker::default(), deadline, subject.limits);
        if sweeps {
            options = options.sweep();
        } else if settings.flags.quiet {
            options = options.time_only();
        }
        let result = crate::evacuate(subject.map, &options)
            .map_err(|error| error.in_file(&subject.title()))?;
        let mut outcome = Outcome::from(result.status);
        let time = bare_time(outcome, result.time.map(f64::from));
        if sweeps && result.unfinished.is_some() {
            outcome = outcome.max(Outcome::Undecided);
        }
        let report = write_report(
            settings,
            subject,
            subject.view().evacuation(&result),
            &options,
            time,
        )?;
        Ok(Answered {
            outcome,
            report,
            stopped: result.stopped,
            annotations: Vec::new(),
        })
    };
    let batch = Batch {
        settings,
        closures,
        asked: Asked::Evacuate,
        prints_annotations: false,
        keeps_annotations: false,
        answer: &answer,
    };
    Ok(batch
        .run(&[Entry::new(
            path,
            &Arc::new(settings.clone()),
            Walker::default(),
        )])?
        .outcome())
}

fn write_report(
    settings: &Settings,
    subject: &Subject<'_>,
    view: View<'_>,
    options: &Options,
    bare_time: String,
) -> Result<String, Failure> {
    if settings.flags.quiet {
        Ok(bare_time)
    } else if settings.flags.json {
        batch::json_line(&view)
    } else {
        let text = view.colour(output::has_colour()).text_within(options);
        Ok(format!("{}\n{text}", printable(&subject.title())))
    }
}
