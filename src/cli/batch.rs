//! Many maps, answered on threads. Each is reported as soon as it and all before it are done.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Instant;

use crate::read::{Cases, Loaded};
use crate::render::View;
use crate::{Map, Pos, Router, Stopped};

use super::annotation::Annotation;
use super::args::{Closures, Walker};
use super::failure::Failure;
use super::input::{bytes_of, name_of};
use super::ordered;
use super::output::{self, Outcome};
use super::project::Project;
use super::settings::{Changes, Limits, Settings, mention};
use super::unread::{self, Asked};

/// A file or one of its levels, and how to read and ask it.
#[derive(Clone)]
pub struct Entry {
    pub path: PathBuf,
    pub settings: Arc<Settings>,
    pub walker: Walker,
    /// The par that a project gives it.
    pub before: Option<f64>,
    /// The one that lists it, or else an empty one.
    pub project: Arc<Project>,
}

/// An entry, or one of its cases.
struct Job<'a> {
    entry: &'a Entry,
    case: Option<(usize, &'a Cases)>,
    trip: Option<Trip<'a>>,
}

/// A case that is only a start and an exit on the map of all the others.
#[derive(Clone, Copy)]
pub struct Trip<'a> {
    pub router: &'a Router,
    pub ends: [Pos; 2],
}

/// A map to answer.
pub struct Subject<'a> {
    /// For a trip whose time alone is asked for, it is the router's own.
    pub map: &'a Map,
    pub trip: Option<Trip<'a>>,
    pub entry: &'a Entry,
    pub file: &'a str,
    pub case: Option<usize>,
    pub limits: Limits,
}

impl Entry {
    pub fn new(path: &Path, settings: &Arc<Settings>, walker: Walker) -> Self {
        Self {
            path: path.to_owned(),
            settings: Arc::clone(settings),
            walker,
            before: None,
            project: Arc::default(),
        }
    }

    /// `levels.xsb, case 3`, `game.ldtk, level Cellar`
    pub fn title(&self, case: Option<usize>) -> String {
        let file = name_of(&self.path);
        match (case, &self.settings.flags.level) {
            (Some(number), _) => format!("{file}, case {number}"),
            (None, Some(level)) => format!("{file}, level {level}"),
            (None, None) => file,
        }
    }
}

impl<'a> Subject<'a> {
    pub fn view(&self) -> View<'a> {
        let view = View::new(self.map).name(self.file);
        match (self.case, &self.entry.settings.flags.level) {
            (Some(number), _) => view.case(number),
            (None, Some(level)) => view.level(level),
            (None, None) => view,
        }
    }

    pub fn title(&self) -> String {
        self.entry.title(self.case)
    }
}

pub struct Answered {
    pub outcome: Outcome,
    pub report: String,
    pub stopped: Option<Stopped>,
    pub annotations: Vec<Annotation>,
}

/// With the notes of the reader.
type Attempt = Result<(Answered, Vec<String>), Failure>;

#[derive(Default)]
pub struct Tally {
    /// How many maps have had each outcome.
    pub outcomes: BTreeMap<Outcome, usize>,
    pub annotations: Vec<Annotation>,
}

pub struct Batch<'a> {
    pub settings: &'a Settings,
    pub closures: &'a Closures,
    pub asked: Asked,
    /// Whether to print annotations for GitHub, and whether to keep them in the tally.
    pub prints_annotations: bool,
    pub keeps_annotations: bool,
    pub answer: &'a (dyn Fn(&Subject<'_>) -> Result<Answered, Failure> + Sync),
}

impl Batch<'_> {
    /// Maps that Ctrl-C has kept from their turn count as undecided.
    pub fn run(&self, entries: &[Entry]) -> Result<Tally, Failure> {
        let is_many = entries.len() > 1 || self.settings.wants_all_cases();
        if is_many {
            self.settings.refuse_pictures(
                "take one map; `check --html FOLDER` keeps a page for each that fails",
            )?;
        }
        let mut tally = Tally::default();
        if self.settings.wants_all_cases() {
            for entry in entries {
                self.run_cases(entry, &mut tally)?;
            }
        } else {
            let job = |index: usize| Job {
                entry: &entries[index],
                case: None,
                trip: None,
            };
            self.run_jobs(entries.len(), job, is_many, &mut tally)?;
        }
        Ok(tally)
    }

    fn run_cases(&self, entry: &Entry, tally: &mut Tally) -> Result<(), Failure> {
        let Entry { path, settings, .. } = entry;
        let limits = Limits {
            started: Instant::now(),
            ..settings.limits
        };
        let read = bytes_of(path, settings, limits)
            .and_then(|bytes| Ok(settings.reader(limits).cases(&bytes, name_of(path))?));
        match read {
            Ok(cases) => {
                let Walker {
                    from, to, count, ..
                } = entry.walker;
                let keeps_the_map = from.is_none() && to.is_none() && count.is_none();
                let questions = cases
                    .questions()
                    .filter(|_| keeps_the_map && matches!(self.asked, Asked::Route(_)))
                    .map(|(map, ends)| {
                        (
                            Router::new(Arc::clone(map), &settings.options(limits)),
                            ends,
                        )
                    });
                let job = |index: usize| Job {
                    entry,
                    case: Some((index + 1, &cases)),
                    trip: questions.as_ref().map(|(router, ends)| Trip {
                        router,
                        ends: ends[index],
                    }),
                };
                self.run_jobs(cases.count(), job, true, tally)
            }
            Err(failure) => {
                output::complain(&failure);
                let is_unread = matches!(failure, Failure::Unread(_));
                tally.count(
                    if is_unread {
                        Outcome::Undecided
                    } else {
                        Outcome::BadInput
                    },
                    1,
                );
                self.annotate(
                    vec![Annotation::of_failure(
                        &failure,
                        &name_of(path),
                        &entry.title(None),
                    )],
                    tally,
                )
            }
        }
    }

    fn run_jobs<'a>(
        &self,
        count: usize,
        job: impl Fn(usize) -> Job<'a> + Sync,
        is_many: bool,
        tally: &mut Tally,
    ) -> Result<(), Failure> {
        let memory = RwLock::new(());
        let work = |index: usize| {
            let job = job(index);
            let attempt = match count {
                1 => self.attempt(
                    &job,
                    Limits {
                        started: Instant::now(),
                        ..self.settings.limits
                    },
                ),
                _ => self.attempt_beside_others(&job, &memory),
            };
            (job.entry, job.number(), attempt)
        };
        let report = |(entry, case, attempt)| self.print(entry, case, attempt, is_many, tally);
        let done = ordered::run(count, work, report, || self.settings.is_interrupted())?;
        if done < count {
            tally.count(Outcome::Undecided, count - done);
        }
        Ok(())
    }

    /// A map that outgrows one thread's share waits for the others in hand, and then gets all the memory for the rest
    /// of its time. So threads never change a verdict.
    fn attempt_beside_others(&self, job: &Job<'_>, memory: &RwLock<()>) -> Attempt {
        let whole = self.settings.limits.memory;
        let share = whole / rayon::current_num_threads();
        let shared = memory.read().unwrap_or_else(PoisonError::into_inner);
        let started = Instant::now();
        let attempt = self.attempt(
            job,
            Limits {
                started,
                memory: share,
            },
        );
        let spent = started.elapsed();
        drop(shared);
        let is_outgrown = attempt
            .as_ref()
            .is_ok_and(|(answered, _)| answered.stopped == Some(Stopped::MemoryLimit));
        let can_be_read_again = job.entry.path != Path::new("-") || job.case.is_some();
        if !(is_outgrown && share < whole && can_be_read_again) {
            return attempt;
        }
        let _alone = memory.write().unwrap_or_else(PoisonError::into_inner);
        self.attempt(
            job,
            Limits {
                started: Instant::now() - spent,
                memory: whole,
            },
        )
    }

    fn attempt(&self, job: &Job<'_>, limits: Limits) -> Attempt {
        let entry = job.entry;
        let file = name_of(&entry.path);
        let answer = |map: &Map| {
            (self.answer)(&Subject {
                map,
                trip: job.trip,
                entry,
                file: &file,
                case: job.number(),
                limits,
            })
        };
        if let Some(trip) = job.trip
            && self.settings.flags.quiet
            && !self.settings.is_interrupted()
        {
            return Ok((answer(trip.router.map())?, Vec::new()));
        }
        let mut loaded = match self.load(job, limits) {
            Err(failure @ Failure::Unread(why)) => {
                let answered = Answered {
                    outcome: Outcome::Undecided,
                    report: unread::result(
                        &entry.settings,
                        self.asked,
                        &entry.path,
                        job.number(),
                        why,
                    ),
                    stopped: Some(why),
                    annotations: vec![Annotation::of_failure(
                        &failure,
                        &file,
                        &entry.title(job.number()),
                    )],
                };
                return Ok((answered, Vec::new()));
            }
            other => other?,
        };
        // A check's report has the doubts among its findings.
        if matches!(self.asked, Asked::Check)
            && !self.settings.flags.quiet
            && !loaded.map.doubts().is_empty()
        {
            loaded.notes.clear();
        }
        Ok((answer(&loaded.map)?, loaded.notes))
    }

    fn load(&self, job: &Job<'_>, limits: Limits) -> Result<Loaded, Failure> {
        let Entry {
            path,
            settings,
            walker,
            ..
        } = job.entry;
        if settings.is_interrupted() {
            return Err(Failure::Unread(Stopped::Interrupted));
        }
        let changes = Changes::by(walker).closing(self.closures);
        let Some((number, cases)) = job.case else {
            return settings.load(path, changes, limits);
        };
        let mut loaded = cases.get(number)?;
        changes
            .apply(&mut loaded.map)
            .map_err(|error| error.in_file(&job.entry.title(job.number())))?;
        Ok(loaded)
    }

    fn print(
        &self,
        entry: &Entry,
        case: Option<usize>,
        attempt: Attempt,
        is_many: bool,
        tally: &mut Tally,
    ) -> Result<(), Failure> {
        match attempt {
            Ok((mut answered, notes)) => {
                if !notes.is_empty() {
                    mention(&entry.title(case), &notes);
                }
                // A report of several paragraphs is set off from the next.
                if is_many && answered.report.contains("\n\n") {
                    answered.report.push('\n');
                }
                output::print(&answered.report)?;
                tally.count(answered.outcome, 1);
                self.annotate(answered.annotations, tally)
            }
            Err(failure) => {
                output::complain(&failure);
                // Bare times are told apart only by their lines.
                if self.settings.flags.quiet && !matches!(self.asked, Asked::Check) {
                    output::print("?\n")?;
                }
                tally.count(Outcome::BadInput, 1);
                self.annotate(
                    vec![Annotation::of_failure(
                        &failure,
                        &name_of(&entry.path),
                        &entry.title(case),
                    )],
                    tally,
                )
            }
        }
    }

    pub fn annotate(&self, annotations: Vec<Annotation>, tally: &mut Tally) -> Result<(), Failure> {
        if self.prints_annotations {
            let commands: String = annotations
                .iter()
                .filter_map(Annotation::for_github)
                .collect();
            output::stream(|out| out.write_all(commands.as_bytes()))?;
        }
        if self.keeps_annotations {
            tally.annotations.extend(annotations);
        }
        Ok(())
    }
}

impl Job<'_> {
    fn number(&self) -> Option<usize> {
        self.case.as_ref().map(|&(number, _)| number)
    }
}

impl Tally {
    fn count(&mut self, outcome: Outcome, maps: usize) {
        *self.outcomes.entry(outcome).or_default() += maps;
    }

    /// The greatest outcome stands for all.
    pub fn outcome(&self) -> Outcome {
        self.outcomes.keys().copied().max().unwrap_or(Outcome::Yes)
    }
}

/// The JSON that `write` writes.
pub fn written(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut line = Vec::new();
    write(&mut line).expect("memory takes all that is written");
    String::from_utf8(line).expect("JSON is UTF-8")
}
