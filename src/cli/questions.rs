//! The commands `route` and `evacuate`, for one map or with `--case all`.

use std::path::Path;
use std::sync::Arc;

use crate::render::{View, decimal, printable};
use crate::{Evacuation, Map, Options, Route, Stopped};

use super::args::{Closures, Deadline, Walker};
use super::batch::{self, Answered, Batch, Entry, Subject, Trip};
use super::commands::{mention_warnings, print_view};
use super::failure::Failure;
use super::input::name_of;
use super::output::{self, Outcome};
use super::progress;
use super::settings::{Changes, Limits, Settings};
use super::unread::Asked;

enum Answer {
    Route(Box<Route>),
    Evacuation(Box<Evacuation>),
}

struct Question<'a> {
    settings: &'a Settings,
    asked: Asked,
    walker: Walker,
    closures: &'a Closures,
    deadline: &'a Deadline,
    sweeps: bool,
}

pub fn route(
    settings: &Settings,
    path: &Path,
    walker: &Walker,
    deadline: &Deadline,
) -> Result<Outcome, Failure> {
    let question = Question {
        settings,
        asked: Asked::route(walker),
        walker: *walker,
        closures: &Closures::default(),
        deadline,
        sweeps: false,
    };
    question.put(path)
}

pub fn evacuate(
    settings: &Settings,
    path: &Path,
    deadline: &Deadline,
    closures: &Closures,
    sweeps: bool,
) -> Result<Outcome, Failure> {
    let question = Question {
        settings,
        asked: Asked::Evacuate,
        walker: Walker::default(),
        closures,
        deadline,
        sweeps,
    };
    question.put(path)
}

impl Question<'_> {
    fn put(&self, path: &Path) -> Result<Outcome, Failure> {
        if !self.settings.wants_all_cases() {
            return self.put_to_one_map(path);
        }
        let batch = Batch {
            settings: self.settings,
            closures: self.closures,
            asked: self.asked,
            prints_annotations: false,
            keeps_annotations: false,
            answer: &|subject| self.put_to_case(subject),
        };
        let entry = Entry::new(path, &Arc::new(self.settings.clone()), self.walker);
        Ok(batch.run(&[entry])?.outcome())
    }

    fn put_to_one_map(&self, path: &Path) -> Result<Outcome, Failure> {
        let settings = self.settings;
        let map = settings.open(path, Changes::by(&self.walker).closing(self.closures))?;
        let name = name_of(path);
        let options = self.options(settings.limits);
        let answer = progress::shown(&options, |options| self.answer(&map, options))
            .map_err(|error| error.in_file(&name))?;
        let view = answer.shown_in(View::new(&map).name(&name));
        if settings.flags.quiet {
            if let Answer::Evacuation(result) = &answer {
                mention_warnings(&name, &result.audit);
            }
            output::print(&answer.bare_time())?;
        } else {
            print_view(settings, view, &options)?;
        }
        Ok(self
            .outcome(&answer)
            .max(settings.save_files(&view, &options)?))
    }

    fn put_to_case(&self, subject: &Subject<'_>) -> Result<Answered, Failure> {
        let options = self.options(subject.limits);
        let answer = match subject.trip {
            Some(Trip {
                router,
                ends: [from, to],
            }) => router
                .route(from, to, &options)
                .map(Box::new)
                .map(Answer::Route),
            None => self.answer(subject.map, &options),
        };
        let answer = answer.map_err(|error| error.in_file(&subject.title()))?;
        let view = answer.shown_in(subject.view());
        let report = if self.settings.flags.quiet {
            answer.bare_time()
        } else if self.settings.flags.json {
            batch::written(|out| view.write_json(out))
        } else {
            let text = view.colour(output::has_colour()).text_within(&options);
            format!("{}\n{text}", printable(&subject.title()))
        };
        Ok(Answered {
            outcome: self.outcome(&answer),
            report,
            stopped: answer.stopped(),
            annotations: Vec::new(),
        })
    }

    fn options(&self, limits: Limits) -> Options {
        let options = self.settings.question(&self.walker, self.deadline, limits);
        if self.sweeps {
            options.sweep()
        } else if self.settings.flags.quiet && !self.settings.wants_files() {
            options.time_only()
        } else {
            options
        }
    }

    fn answer(&self, map: &Map, options: &Options) -> crate::Result<Answer> {
        match self.asked {
            Asked::Evacuate => Ok(Answer::Evacuation(Box::new(crate::evacuate(map, options)?))),
            _ => Ok(Answer::Route(Box::new(crate::route(map, options)?))),
        }
    }

    fn outcome(&self, answer: &Answer) -> Outcome {
        match answer {
            Answer::Evacuation(result) if self.sweeps && result.unfinished.is_some() => {
                answer.verdict().max(Outcome::Undecided)
            }
            _ => answer.verdict(),
        }
    }
}

impl Answer {
    fn verdict(&self) -> Outcome {
        match self {
            Self::Route(route) => route.status.into(),
            Self::Evacuation(result) => result.status.into(),
        }
    }

    fn stopped(&self) -> Option<Stopped> {
        match self {
            Self::Route(route) => route.stopped,
            Self::Evacuation(result) => result.stopped,
        }
    }

    fn shown_in<'a>(&'a self, view: View<'a>) -> View<'a> {
        match self {
            Self::Route(route) => view.route(route),
            Self::Evacuation(result) => view.evacuation(result),
        }
    }

    fn bare_time(&self) -> String {
        let time = match self {
            Self::Route(route) => route.time,
            Self::Evacuation(result) => result.time.map(f64::from),
        };
        match (self.verdict(), time) {
            (Outcome::Yes, Some(time)) => decimal(time) + "\n",
            (Outcome::No, _) => "-1\n".to_owned(),
            _ => "?\n".to_owned(),
        }
    }
}
