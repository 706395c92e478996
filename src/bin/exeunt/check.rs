//! The `check` command.

use std::cmp::Reverse;
use std::path::PathBuf;

use exeunt::render::{View, printable};
use exeunt::{Options, Report, Rule, Severity};

use crate::args::{Deadline, Walker};
use crate::batch::{self, Answered, Batch, Subject, Tally};
use crate::failure::Failure;
use crate::output::{self, Outcome};
use crate::settings::{Changes, Settings};
use crate::unread::Asked;

pub struct Checker<'a> {
    pub settings: &'a Settings,
    pub walker: &'a Walker,
    pub deny: &'a [Rule],
    pub allow: &'a [Rule],
    pub has_colour: bool,
}

impl Checker<'_> {
    pub fn run(&self, paths: &[PathBuf]) -> Result<Outcome, Failure> {
        let settings = self.settings;
        if let Some(rule) = self.deny.iter().find(|rule| self.allow.contains(rule)) {
            return Err(Failure::Usage(format!("{rule} is both denied and allowed")));
        }
        // One starter is printed, and not one for each level.
        if let Some(path) = paths.iter().find(|path| settings.lacks_rules(path)) {
            settings.load(path, Changes::default(), settings.limits)?;
        }
        let batch = Batch {
            settings,
            changes: Changes::by(self.walker),
            asked: Asked::Check,
            answer: &|subject| self.check(subject),
        };
        let tally = batch.run(paths)?;
        if !tally.contains_key(&Outcome::BadInput) && !settings.is_interrupted() {
            settings.mention_unused_rules();
        }
        let maps: usize = tally.values().sum();
        if maps > 1 && !settings.flags.json && !settings.flags.quiet {
            output::print(&summary(maps, &tally))?;
        }
        Ok(batch::outcome_of(&tally))
    }

    fn check(&self, subject: &Subject<'_>) -> Result<Answered, Failure> {
        let settings = self.settings;
        let mut options = settings.question(self.walker, &Deadline::default(), subject.limits);
        if self.allow.contains(&Rule::Softlock) {
            options = options.allow_softlock();
        }
        let mut report = exeunt::check(subject.map, &options)
            .map_err(|error| error.in_file(&subject.title()))?;
        self.set_severities(&mut report);
        let outcome = self.outcome_of(&report);
        let view = subject.view().colour(self.has_colour).check(&report);
        Ok(Answered {
            report: self.write_report(&view, &subject.title(), outcome, &options)?,
            outcome: outcome.max(settings.save_files(&view, &options)?),
            stopped: report.stopped,
        })
    }

    /// A level passes only if every rule that could fail it is settled.
    fn outcome_of(&self, report: &Report) -> Outcome {
        let could_fail = |rule: &Rule| {
            self.deny.contains(rule) || (*rule == Rule::Softlock && !self.allow.contains(rule))
        };
        if report.has_errors() {
            Outcome::No
        } else if report.unsettled.iter().any(could_fail) {
            Outcome::Undecided
        } else if report.is_sound()
            || (report.beatable == Some(true) && !report.unsettled.is_empty())
        {
            Outcome::Yes
        } else {
            Outcome::Undecided
        }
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
            batch::json_line(view)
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
