//! Reads the map and answers it, again after each change.

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;

use super::files::Drafts;
use super::opened::Opened;
use super::outline::Outline;
use super::preview;
use super::state::{Bench, Listed, Question, State, Verdict};
use crate::cli::args::Deadline;
use crate::cli::batch::{Entry, Subject};
use crate::cli::failure::Failure;
use crate::cli::output::Outcome;
use crate::cli::settings::{Changes, Limits, Settings};
use crate::cli::{check, progress};
use crate::read::Format;
use crate::render::View;
use crate::render::page::Parts;
use crate::{Detail, ErrorKind, Map, Options, Report, Unclear, Warning};

/// Each of the maps that are only listed gets so long, unless it has a time limit of its own.
const TIME_FOR_A_VERDICT: Duration = Duration::from_secs(10);
/// A check has its verdict already, so the search for a route to replay is kept short.
const TIME_FOR_A_REPLAY: Duration = Duration::from_secs(1);

struct Run<'a> {
    bench: &'static Bench,
    opened: &'a Opened,
    number: u64,
    settings: Settings,
}

/// All that the page gets for one view.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Shown<'a> {
    title: String,
    #[serde(flatten)]
    parts: Parts,
    outline: Outline<'a>,
    /// In the order of the panel.
    warnings: Vec<Warning>,
    /// For each finding that is a doubt.
    mends: Vec<Option<Mend>>,
    question: Option<Question>,
    /// It shows a plan that cannot be read yet, so that it can be marked.
    is_preview: bool,
}

#[derive(Serialize)]
struct Mend {
    cause: Unclear,
    /// One that would settle it.
    rule: Option<toml::Value>,
}

pub fn work(bench: &'static Bench, opened: &Opened) {
    let mut done = 0;
    while let Some((number, stop)) = bench.run_after(done) {
        let mut settings = opened.settings.stopped_by(stop);
        settings.reader = settings.reader.resolver(Drafts(bench));
        settings.limits.started = Instant::now();
        let run = Run {
            bench,
            opened,
            number,
            settings,
        };
        // A fault of the program's own must not take the unsaved work with it.
        let ended =
            panic::catch_unwind(AssertUnwindSafe(|| run.answer_all())).unwrap_or_else(|_| {
                Err(Failure::Usage(
                    "exeunt has failed on this map; the terminal has the cause".to_owned(),
                ))
            });
        run.tell(|state| {
            state.news.progress = None;
            if let Err(failure) = ended {
                state.news.problem = Some(in_words(&failure));
            }
        });
        done = number;
    }
}

fn in_words(failure: &Failure) -> String {
    match failure {
        Failure::Unread(crate::Stopped::Interrupted) => {
            "Stopped before the map was read.".to_owned()
        }
        other => other.to_string(),
    }
}

/// Here a plan gets its people by a tool or a field, and not by a flag.
fn with_help_for_plans(failure: Failure, map: &Map) -> Failure {
    let Failure::Input(error) = &failure else {
        return failure;
    };
    let help = match error.kind() {
        ErrorKind::DensityNeeded => {
            "give the people a square metre below, or draw them with the tool Crowd"
        }
        ErrorKind::NoStart if map.plans.is_some() => {
            "draw them with the tool Crowd, or give a drawing's layer the kind person"
        }
        _ => return failure,
    };
    Failure::Input(error.clone().with_help(help))
}

fn suited_to(entry: &Entry, map: &Map, is_listed: bool) -> Question {
    let has_crowd =
        map.starts().nth(1).is_some() || map.starts().any(|start| map.people_on(start).count > 1);
    let has_exit = map.tiles.iter().any(|tile| tile.exit.is_some());
    match entry.settings.reader.format_of(&entry.path) {
        format if is_listed || format.is_an_editors() => Question::Check,
        Format::Sokoban | Format::MovingAi => Question::Route,
        _ if map.plans.is_some() || (has_crowd && has_exit) => Question::Evacuate,
        _ if has_crowd => Question::Route,
        _ => Question::Check,
    }
}

fn mends_of(report: &Report) -> Vec<Option<Mend>> {
    let mend = |detail: &Option<Detail>| match detail {
        Some(Detail::NotUnderstood { cause, rule }) => Some(Mend {
            cause: *cause,
            rule: rule.as_ref().and_then(|rule| rule.parse().ok()),
        }),
        _ => None,
    };
    report
        .findings
        .iter()
        .map(|finding| mend(&finding.detail))
        .collect()
}

impl Run<'_> {
    /// Nothing is told of a run that a later one has replaced.
    fn tell(&self, change: impl FnOnce(&mut State)) {
        tell(self.bench, self.number, change);
    }

    fn announce(&self, progress: &str) {
        self.tell(|state| state.news.progress = Some(progress.to_owned()));
    }

    fn limits(&self) -> Limits {
        Limits {
            started: Instant::now(),
            ..self.settings.limits
        }
    }

    fn answer_all(&self) -> Result<(), Failure> {
        let entries = self.opened.entries(&self.settings, self.bench)?;
        let titles: Vec<String> = entries.iter().map(|entry| entry.title(None)).collect();
        let wanted = self.bench.lock().news.chosen.clone();
        let chosen = titles
            .iter()
            .position(|title| Some(title) == wanted.as_ref())
            .unwrap_or(0);
        let entry = entries
            .get(chosen)
            .ok_or(Failure::Usage("there is no map to show".to_owned()))?;
        let document = self.opened.document_of(entry, self.bench);
        self.tell(|state| {
            if !state.has_verdicts {
                let unjudged = |title: &String| Listed {
                    title: title.clone(),
                    verdict: None,
                };
                state.news.maps = titles.iter().map(unjudged).collect();
            }
            // A level that is added to the folder may fit a pattern of the project.
            for entry in entries
                .iter()
                .filter(|_| self.opened.args.project.is_some())
            {
                state.watch(entry.path.parent().unwrap_or(Path::new("")));
            }
            state.news.chosen = Some(titles[chosen].clone());
            state.news.has_own_ends =
                !entry.settings.shares_rules && entry.walker.from.or(entry.walker.to).is_none();
            (state.entry, state.document) = (Some(entry.clone()), document);
        });

        let is_listed = entries.len() > 1 || self.opened.args.project.is_some();
        if let Err(failure) = self.answer(entry, is_listed) {
            self.tell(|state| state.news.problem = Some(in_words(&failure)));
        }
        if is_listed && !self.bench.lock().has_verdicts {
            self.judge_all(&entries);
        }
        Ok(())
    }

    fn read(&self, entry: &Entry, limits: Limits) -> Result<Map, Failure> {
        let mut map = entry.settings.reader(limits).open(&entry.path)?.map;
        Changes::by(&entry.walker).apply(&mut map)?;
        Ok(map)
    }

    fn answer(&self, entry: &Entry, is_listed: bool) -> Result<(), Failure> {
        let title = entry.title(None);
        let (is_first_view, chosen, wants_report) = {
            let state = self.bench.lock();
            (
                state.viewed.as_ref() != Some(&title),
                state.question,
                state.wants_report,
            )
        };
        let limits = self.limits();
        let map = match self.read(entry, limits) {
            Ok(map) => map,
            Err(failure) => {
                if let Some(map) = preview::of(entry, self.bench, is_first_view, limits) {
                    self.show(entry, &map, View::new(&map), |shown| {
                        shown.is_preview = true
                    })?;
                }
                return Err(failure);
            }
        };
        let question = chosen.unwrap_or_else(|| suited_to(entry, &map, is_listed));
        if is_first_view {
            self.show(entry, &map, View::new(&map), |_| ())?;
        }
        let mut asked = self.ask(entry, &map, question, limits);
        // Speeds by room, lifts and the like are for a study alone.
        if (chosen, question) == (None, Question::Evacuate)
            && matches!(&asked, Err(Failure::Input(error)) if error.kind() == ErrorKind::Unsupported)
        {
            asked = self.ask(entry, &map, Question::Study, limits);
        }
        if let Err(failure) = asked {
            self.show(entry, &map, View::new(&map), |_| ())?;
            return Err(with_help_for_plans(failure, &map));
        }
        if wants_report {
            self.announce("Making the study");
            let made = self.report(entry);
            self.tell(|state| match made {
                Ok(report) => {
                    (state.report, state.news.report) = (Some(report), state.news.report + 1)
                }
                Err(failure) => state.news.report_problem = Some(in_words(&failure)),
            });
        }
        Ok(())
    }

    fn options(&self, entry: &Entry, limits: Limits) -> Options {
        let before = self.opened.args.before.or(entry.before);
        entry
            .settings
            .question(&entry.walker, &Deadline { before }, limits)
    }

    fn ask(
        &self,
        entry: &Entry,
        map: &Map,
        question: Question,
        limits: Limits,
    ) -> Result<(), Failure> {
        self.tell(|state| {
            state.news.command = self.opened.command(entry, question);
            state.news.progress = Some("Searching".to_owned());
        });
        let (bench, number) = (self.bench, self.number);
        let last_told = Mutex::new(Instant::now());
        let options = self.options(entry, limits).on_progress(move |progress| {
            let mut last_told = last_told.lock().unwrap_or_else(PoisonError::into_inner);
            if last_told.elapsed() < progress::REFRESH {
                return;
            }
            *last_told = Instant::now();
            let line = format!("Searching: {}", progress::in_words(Some(progress)));
            tell(bench, number, |state| state.news.progress = Some(line));
        });
        let view = View::new(map);
        let answered = |shown: &mut Shown<'_>| shown.question = Some(question);
        match question {
            Question::Route => self.show(
                entry,
                map,
                view.route(&crate::route(map, &options)?),
                answered,
            ),
            Question::Evacuate => self.show(
                entry,
                map,
                view.evacuation(&crate::evacuate(map, &options)?),
                answered,
            ),
            Question::Study => self.show(
                entry,
                map,
                view.study(&crate::study(map, &options)?),
                answered,
            ),
            Question::Check => {
                let (report, _) = self.check(entry, map, &options, limits)?;
                let has_witness = report
                    .findings
                    .iter()
                    .any(|finding| finding.witness.is_some());
                let mut win = None;
                if report.beatable == Some(true) && !has_witness {
                    let options = self
                        .options(entry, self.limits())
                        .time_limit(TIME_FOR_A_REPLAY);
                    win = crate::route(map, &options).ok();
                }
                self.show(
                    entry,
                    map,
                    view.check(&report).replaying(win.as_ref()),
                    |shown| {
                        answered(shown);
                        shown.mends = mends_of(&report);
                    },
                )
            }
        }
    }

    fn check(
        &self,
        entry: &Entry,
        map: &Map,
        options: &Options,
        limits: Limits,
    ) -> Result<(Report, Outcome), Failure> {
        let file = entry.path.to_string_lossy();
        let subject = Subject {
            map,
            trip: None,
            entry,
            file: &file,
            case: None,
            limits,
        };
        check::weighed(&self.opened.args, &subject, options)
    }

    fn show(
        &self,
        entry: &Entry,
        map: &Map,
        view: View<'_>,
        finish: impl FnOnce(&mut Shown<'_>),
    ) -> Result<(), Failure> {
        if self.bench.lock().run != self.number {
            return Ok(());
        }
        // What a stopped search has found is still drawn.
        let options = Options::new().memory_limit(self.settings.limits.memory);
        let (parts, warnings) = view.parts_within(&options).map_err(crate::Error::from)?;
        let mut shown = Shown {
            title: entry.title(None),
            parts,
            outline: Outline::of(map),
            warnings,
            mends: Vec::new(),
            question: None,
            is_preview: false,
        };
        finish(&mut shown);
        let json = serde_json::to_string(&shown).expect("its keys are all strings or numbers");
        self.tell(|state| {
            (state.view, state.viewed) = (Some(json), Some(shown.title));
            state.news.view += 1;
            state.news.is_current = !shown.is_preview;
            state.news.problem = None;
        });
        Ok(())
    }

    /// That of `study --html`.
    fn report(&self, entry: &Entry) -> Result<String, Failure> {
        let limits = self.limits();
        let with_checksums = Entry {
            settings: Arc::new(entry.settings.with_checksums()),
            ..entry.clone()
        };
        let map = self.read(&with_checksums, limits)?;
        let options = self.options(entry, limits);
        let study = crate::study(&map, &options)?;
        if entry.settings.is_interrupted() {
            return Err(Failure::Usage(
                "the study was stopped, so there is no report".to_owned(),
            ));
        }
        let name = entry.path.to_string_lossy();
        let view = View::new(&map).name(&name).study(&study);
        Ok(view.html_within(&options).map_err(crate::Error::from)?)
    }

    fn judge_all(&self, entries: &[Entry]) {
        let mut are_all_read = true;
        for (index, entry) in entries.iter().enumerate() {
            if self.settings.is_interrupted() {
                return;
            }
            self.announce(&format!("Checking map {} of {}", index + 1, entries.len()));
            let verdict = self.verdict(entry).unwrap_or_else(|failure| {
                are_all_read = false;
                let words = in_words(&failure);
                let headline = words.lines().next().unwrap_or_default().to_owned();
                Verdict {
                    code: Outcome::BadInput.code(),
                    headline,
                }
            });
            self.tell(|state| state.news.maps[index].verdict = Some(verdict));
        }
        let unused = check::unused_rules(&self.opened.args, entries).into_iter();
        let unused = unused.filter(|finding| are_all_read && finding.accepted.is_none());
        let unused = unused.map(|finding| finding.message).collect();
        self.tell(|state| {
            (state.news.unused_rules, state.has_verdicts) =
                (unused, !self.settings.is_interrupted())
        });
    }

    fn verdict(&self, entry: &Entry) -> Result<Verdict, Failure> {
        let limits = self.limits();
        let map = self.read(entry, limits)?;
        let time = entry
            .settings
            .flags
            .time_limit
            .unwrap_or(TIME_FOR_A_VERDICT);
        let (report, outcome) = self.check(
            entry,
            &map,
            &self.options(entry, limits).time_limit(time),
            limits,
        )?;
        Ok(Verdict {
            code: outcome.code(),
            headline: View::new(&map).check(&report).headline(),
        })
    }
}

fn tell(bench: &Bench, run: u64, change: impl FnOnce(&mut State)) {
    bench.change(|state| {
        if state.run == run {
            change(state);
        }
    });
}
