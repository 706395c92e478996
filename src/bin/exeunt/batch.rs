//! Many maps, answered on threads and reported in the order given.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

use exeunt::read::Loaded;
use exeunt::render::View;
use exeunt::{Error, Map, Stopped};
use rayon::prelude::*;

use crate::failure::Failure;
use crate::input::{bytes_of, name_of};
use crate::output::{self, Outcome};
use crate::settings::{Changes, Limits, Settings, mention};
use crate::unread::{self, Asked};

/// Maps whose reports are held at once, so that memory stays flat however many there are.
const BATCH: usize = 256;

/// A file, or one of its cases.
struct Job<'a> {
    path: &'a Path,
    case: Option<(usize, Result<Loaded, Error>)>,
}

/// A map to answer.
pub struct Subject<'a> {
    pub map: &'a Map,
    pub file: &'a str,
    pub case: Option<usize>,
    pub limits: Limits,
}

impl<'a> Subject<'a> {
    pub fn view(&self) -> View<'a> {
        let view = View::new(self.map).name(self.file);
        match self.case {
            Some(number) => view.case(number),
            None => view,
        }
    }

    /// `levels.xsb, case 3`
    pub fn title(&self) -> String {
        title(self.file, self.case)
    }
}

fn title(file: &str, case: Option<usize>) -> String {
    match case {
        Some(number) => format!("{file}, case {number}"),
        None => file.to_owned(),
    }
}

pub struct Answered {
    pub outcome: Outcome,
    pub report: String,
    pub stopped: Option<Stopped>,
}

/// With the notes of the reader.
type Attempt = Result<(Answered, Vec<String>), Failure>;

/// How many maps have had each outcome.
pub type Tally = BTreeMap<Outcome, usize>;

pub struct Batch<'a> {
    pub settings: &'a Settings,
    pub changes: Changes<'a>,
    pub asked: Asked,
    pub answer: &'a (dyn Fn(&Subject<'_>) -> Result<Answered, Failure> + Sync),
}

impl Batch<'_> {
    /// Maps that Ctrl-C has kept from their turn count as undecided.
    pub fn run(&self, paths: &[PathBuf]) -> Result<Tally, Failure> {
        let is_many = paths.len() > 1 || self.settings.wants_all_cases();
        if is_many {
            self.settings.refuse_pictures("take one map")?;
        }
        let mut tally = Tally::new();
        if self.settings.wants_all_cases() {
            for path in paths {
                self.run_cases(path, &mut tally)?;
            }
        } else {
            let job = |index: usize| Job {
                path: &paths[index],
                case: None,
            };
            self.run_jobs(paths.len(), job, is_many, &mut tally)?;
        }
        Ok(tally)
    }

    fn run_cases(&self, path: &Path, tally: &mut Tally) -> Result<(), Failure> {
        let settings = self.settings;
        let limits = Limits {
            started: Instant::now(),
            ..settings.limits
        };
        let read = bytes_of(path, settings, limits)
            .and_then(|bytes| Ok(settings.reader(limits).cases(&bytes, name_of(path))?));
        match read {
            Ok(cases) => {
                let job = |index: usize| Job {
                    path,
                    case: Some((index + 1, cases.get(index + 1))),
                };
                self.run_jobs(cases.count(), job, true, tally)
            }
            Err(failure) => {
                output::complain(&failure);
                let is_unread = matches!(failure, Failure::Unread(_));
                let outcome = if is_unread {
                    Outcome::Undecided
                } else {
                    Outcome::BadInput
                };
                *tally.entry(outcome).or_default() += 1;
                Ok(())
            }
        }
    }

    fn run_jobs<'a>(
        &self,
        count: usize,
        job: impl Fn(usize) -> Job<'a>,
        is_many: bool,
        tally: &mut Tally,
    ) -> Result<(), Failure> {
        for first in (0..count).step_by(BATCH) {
            if first > 0 && self.settings.is_interrupted() {
                *tally.entry(Outcome::Undecided).or_default() += count - first;
                break;
            }
            let jobs: Vec<Job<'_>> = (first..count.min(first + BATCH)).map(&job).collect();
            self.print(&jobs, self.attempt_each(&jobs), is_many, tally)?;
        }
        Ok(())
    }

    fn attempt_each(&self, jobs: &[Job<'_>]) -> Vec<Attempt> {
        let whole = self.settings.limits.memory;
        let fresh = |memory: usize| Limits {
            started: Instant::now(),
            memory,
        };
        if let [only] = jobs {
            return vec![self.attempt(only, fresh(whole))];
        }
        let share = whole / rayon::current_num_threads();
        let attempt_timed = |job: &Job<'_>| {
            let limits = fresh(share);
            (self.attempt(job, limits), limits.started.elapsed())
        };
        let tries: Vec<_> = jobs.par_iter().map(attempt_timed).collect();
        let mut attempts = Vec::new();
        for (job, (mut attempt, spent)) in jobs.iter().zip(tries) {
            // A map that outgrew one thread's share gets all the memory for the rest of its time, so threads
            // never change a verdict.
            let is_outgrown = attempt
                .as_ref()
                .is_ok_and(|(answered, _)| answered.stopped == Some(Stopped::MemoryLimit));
            let can_be_read_again = job.path != "-" || job.case.is_some();
            if is_outgrown && share < whole && can_be_read_again {
                attempt = self.attempt(
                    job,
                    Limits {
                        started: Instant::now() - spent,
                        memory: whole,
                    },
                );
            }
            attempts.push(attempt);
        }
        attempts
    }

    fn attempt(&self, job: &Job<'_>, limits: Limits) -> Attempt {
        let loaded = match self.load(job, limits) {
            Err(Failure::Unread(why)) => {
                let report =
                    unread::result(self.settings, self.asked, job.path, why).unwrap_or_default();
                return Ok((
                    Answered {
                        outcome: Outcome::Undecided,
                        report,
                        stopped: Some(why),
                    },
                    Vec::new(),
                ));
            }
            other => other?,
        };
        let subject = Subject {
            map: &loaded.map,
            file: &name_of(job.path),
            case: job.number(),
            limits,
        };
        Ok(((self.answer)(&subject)?, loaded.notes))
    }

    fn load(&self, job: &Job<'_>, limits: Limits) -> Result<Loaded, Failure> {
        if self.settings.is_interrupted() {
            return Err(Failure::Unread(Stopped::Interrupted));
        }
        let Some((_, read)) = &job.case else {
            return self.settings.load(job.path, self.changes, limits);
        };
        let mut loaded = read.clone()?;
        self.changes
            .apply(&mut loaded.map)
            .map_err(|error| error.in_file(&job.title()))?;
        Ok(loaded)
    }

    /// Reports are printed together, but before anything of a later map goes to standard error.
    fn print(
        &self,
        jobs: &[Job<'_>],
        attempts: Vec<Attempt>,
        is_many: bool,
        tally: &mut Tally,
    ) -> Result<(), Failure> {
        let mut pending = String::new();
        for (job, attempt) in jobs.iter().zip(attempts) {
            if !attempt.as_ref().is_ok_and(|(_, notes)| notes.is_empty()) {
                output::print(&pending)?;
                pending.clear();
            }
            let outcome = match attempt {
                Ok((answered, notes)) => {
                    mention(&job.title(), &notes);
                    pending += &answered.report;
                    // A report of several paragraphs is set off from the next.
                    if is_many && answered.report.contains("\n\n") {
                        pending.push('\n');
                    }
                    answered.outcome
                }
                Err(failure) => {
                    output::complain(&failure);
                    // Bare times are told apart only by their lines.
                    if self.settings.flags.quiet && !matches!(self.asked, Asked::Check) {
                        pending += "?\n";
                    }
                    Outcome::BadInput
                }
            };
            *tally.entry(outcome).or_default() += 1;
        }
        output::print(&pending)
    }
}

impl Job<'_> {
    fn number(&self) -> Option<usize> {
        self.case.as_ref().map(|&(number, _)| number)
    }

    fn title(&self) -> String {
        title(&name_of(self.path), self.number())
    }
}

/// The greatest outcome stands for all.
pub fn outcome_of(tally: &Tally) -> Outcome {
    tally.keys().copied().max().unwrap_or(Outcome::Yes)
}

pub fn json_line(view: &View<'_>) -> Result<String, Failure> {
    let mut line = Vec::new();
    view.write_json(&mut line)
        .map_err(|cause| Failure::Usage(cause.to_string()))?;
    Ok(String::from_utf8(line).expect("JSON is UTF-8"))
}
