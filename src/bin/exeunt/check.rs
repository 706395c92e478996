//! The `check` command: many maps, on threads, reported in the order given.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

use exeunt::render::{View, printable};
use exeunt::{Options, Report, Rule, Severity, Stopped};
use rayon::prelude::*;

use crate::args::Walker;
use crate::failure::Failure;
use crate::input::name_of;
use crate::output::{self, Outcome};
use crate::settings::{Changes, Limits, Settings, mention};
use crate::unread::{self, Asked};

/// Maps whose reports are held at once, so that memory stays flat however many there are.
const BATCH: usize = 256;

pub struct Checker<'a> {
    pub settings: &'a Settings,
    pub walker: &'a Walker,
    pub deny: &'a [Rule],
    pub allow: &'a [Rule],
    pub has_colour: bool,
}

struct Checked {
    outcome: Outcome,
    report: String,
    notes: Vec<String>,
    stopped: Option<Stopped>,
}

/// How many maps have had each outcome.
type Tally = BTreeMap<Outcome, usize>;

impl Checker<'_> {
    pub fn run(&self, paths: &[PathBuf]) -> Result<Outcome, Failure> {
        let settings = self.settings;
        if let Some(rule) = self.deny.iter().find(|rule| self.allow.contains(rule)) {
            return Err(Failure::Usage(format!("{rule} is both denied and allowed")));
        }
        let is_many = paths.len() > 1;
        if is_many {
            settings.refuse_pictures("take one map")?;
        }
        // One starter is printed, and not one for each level.
        if let Some(path) = paths.iter().find(|path| settings.lacks_rules(path)) {
            settings.load(path, Changes::default(), settings.limits)?;
        }
        let mut tally = Tally::new();
        for (index, batch) in paths.chunks(BATCH).enumerate() {
            if index > 0 && settings.is_interrupted() {
                break;
            }
            self.print_batch(batch, self.check_batch(batch), is_many, &mut tally)?;
        }

        let skipped = paths.len() - tally.values().sum::<usize>();
        if skipped > 0 {
            *tally.entry(Outcome::Undecided).or_default() += skipped;
        } else if !tally.contains_key(&Outcome::BadInput) {
            settings.mention_unused_rules();
        }
        if is_many && !settings.flags.json && !settings.flags.quiet {
            output::print(&summary(paths.len(), &tally))?;
        }
        Ok(tally.into_keys().max().unwrap_or(Outcome::Yes))
    }

    fn check_batch(&self, batch: &[PathBuf]) -> Vec<Result<Checked, Failure>> {
        let whole = self.settings.limits.memory;
        let fresh = |memory: usize| Limits {
            started: Instant::now(),
            memory,
        };
        if let [only] = batch {
            return vec![self.check(only, fresh(whole))];
        }
        let share = whole / rayon::current_num_threads();
        let check_timed = |path: &PathBuf| {
            let limits = fresh(share);
            (self.check(path, limits), limits.started.elapsed())
        };
        let tries: Vec<_> = batch.par_iter().map(check_timed).collect();
        let mut results = Vec::new();
        for (path, (mut result, spent)) in batch.iter().zip(tries) {
            // A map that outgrew one thread's share gets all the memory for the rest of its time, so threads
            // never change a verdict.
            let is_outgrown = result
                .as_ref()
                .is_ok_and(|checked| checked.stopped == Some(Stopped::MemoryLimit));
            if is_outgrown && share < whole && path != "-" {
                result = self.check(
                    path,
                    Limits {
                        started: Instant::now() - spent,
                        memory: whole,
                    },
                );
            }
            results.push(result);
        }
        results
    }

    /// Reports are printed together, but before anything of a later map goes to standard error.
    fn print_batch(
        &self,
        batch: &[PathBuf],
        results: Vec<Result<Checked, Failure>>,
        is_many: bool,
        tally: &mut Tally,
    ) -> Result<(), Failure> {
        let mut pending = String::new();
        for (path, result) in batch.iter().zip(results) {
            if !result
                .as_ref()
                .is_ok_and(|checked| checked.notes.is_empty())
            {
                output::print(&pending)?;
                pending.clear();
            }
            let outcome = match result {
                Ok(checked) => {
                    mention(&name_of(path), &checked.notes);
                    pending += &checked.report;
                    // A report of several paragraphs is set off from the next.
                    if is_many && checked.report.contains("\n\n") {
                        pending.push('\n');
                    }
                    checked.outcome
                }
                Err(failure) => {
                    output::complain(&failure);
                    Outcome::BadInput
                }
            };
            *tally.entry(outcome).or_default() += 1;
        }
        output::print(&pending)
    }

    fn check(&self, path: &Path, limits: Limits) -> Result<Checked, Failure> {
        let settings = self.settings;
        let loaded = if settings.is_interrupted() {
            Err(Failure::Unread(Stopped::Interrupted))
        } else {
            settings.load(path, Changes::by(self.walker), limits)
        };
        let loaded = match loaded {
            Err(Failure::Unread(why)) => {
                let report = unread::result(settings, Asked::Check, path, why).unwrap_or_default();
                return Ok(Checked {
                    outcome: Outcome::Undecided,
                    report,
                    notes: Vec::new(),
                    stopped: Some(why),
                });
            }
            other => other?,
        };
        let name = name_of(path);
        let mut options = settings.options(limits);
        if let Some(goal) = self.walker.goal {
            options = options.goal(goal.into());
        }
        let mut report =
            exeunt::check(&loaded.map, &options).map_err(|error| error.in_file(&name))?;
        self.set_severities(&mut report);
        let outcome = if report.has_errors() {
            Outcome::No
        } else if report.is_sound() {
            Outcome::Yes
        } else {
            Outcome::Undecided
        };
        let view = View::new(&loaded.map)
            .name(&name)
            .colour(self.has_colour)
            .check(&report);
        let text = self.write_report(&view, &name, outcome, &options)?;
        let outcome = outcome.max(settings.save_files(&view, &options)?);
        Ok(Checked {
            outcome,
            report: text,
            notes: loaded.notes,
            stopped: report.stopped,
        })
    }

    fn set_severities(&self, report: &mut Report) {
        for finding in &mut report.findings {
            if self.deny.contains(&finding.rule) {
                finding.severity = Severity::Error;
            } else if self.allow.contains(&finding.rule) {
                finding.severity = Severity::Note;
            }
        }
        report
            .findings
            .sort_by_key(|finding| Reverse(finding.severity));
    }

    fn write_report(
        &self,
        view: &View<'_>,
        name: &str,
        outcome: Outcome,
        options: &Options,
    ) -> Result<String, Failure> {
        if self.settings.flags.json {
            let mut line = Vec::new();
            view.write_json(&mut line)
                .map_err(|cause| Failure::Usage(cause.to_string()))?;
            Ok(String::from_utf8(line).expect("JSON is UTF-8"))
        } else if !self.settings.flags.quiet {
            Ok(view.text_within(options))
        } else if outcome == Outcome::Yes {
            Ok(String::new())
        } else {
            Ok(format!("{}: {}\n", printable(name), view.headline()))
        }
    }
}

fn summary(maps: usize, tally: &Tally) -> String {
    let mut counts = Vec::new();
    for (outcome, count) in tally {
        let word = match outcome {
            Outcome::Yes => "passed",
            Outcome::Undecided => "undecided",
            Outcome::No => "failed",
            Outcome::BadInput => "not readable",
        };
        counts.push(format!("{count} {word}"));
    }
    format!("{maps} maps checked: {}.\n", counts.join(", "))
}
