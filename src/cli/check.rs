//! The `check` command.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::render::{View, printable};
use crate::{Finding, Location, Options, Report, Rule, Severity};

use super::annotation::{self, Annotation};
use super::args::{CheckArgs, Closures, Deadline};
use super::batch::{self, Answered, Batch, Entry, Subject, Tally};
use super::failure::Failure;
use super::output::{self, Outcome};
use super::project::Project;
use super::replays::Replays;
use super::save::Kind;
use super::selection;
use super::settings::Settings;
use super::unread::Asked;

struct Checker<'a> {
    settings: &'a Settings,
    args: &'a CheckArgs,
    replays: Option<Replays>,
    has_colour: bool,
}

/// What the flags and a project make of findings.
struct Policy<'a> {
    project: &'a Project,
    deny: Vec<Rule>,
    allow: Vec<Rule>,
}

pub fn run(settings: &Settings, args: &CheckArgs) -> Result<Outcome, Failure> {
    let mut settings = settings.clone();
    let may_be_many = args.maps.len() != 1 || args.each_level || settings.wants_all_cases();
    let replays = Replays::take_from(&mut settings, may_be_many);
    let entries = selection::entries(&settings, args)?;
    for entry in &entries {
        let Policy { deny, allow, .. } = Policy::new(args, &entry.project);
        if let Some(rule) = deny.iter().find(|rule| allow.contains(rule)) {
            return Err(Failure::Usage(format!("{rule} is both denied and allowed")));
        }
    }
    let checker = Checker {
        settings: &settings,
        args,
        replays,
        has_colour: output::has_colour(),
    };
    checker.check_all(&entries)
}

impl<'a> Policy<'a> {
    fn new(args: &CheckArgs, project: &'a Project) -> Self {
        // A flag goes before the project.
        let merged = |flagged: &[Rule], kept: &[Rule], overruled: &[Rule]| -> Vec<Rule> {
            kept.iter()
                .filter(|rule| !overruled.contains(rule))
                .chain(flagged)
                .copied()
                .collect()
        };
        Self {
            project,
            deny: merged(&args.deny, &project.deny, &args.allow),
            allow: merged(&args.allow, &project.allow, &args.deny),
        }
    }

    /// Whether a softlock is accepted, and another of the same map might not be.
    fn may_hide_others(&self, softlock: &Finding, subject: &Subject<'_>) -> bool {
        let (accept, folder) = (&self.project.accept, self.project.folder());
        let level = subject.entry.settings.flags.level.as_deref();
        !accept.take_every_softlock(subject.file, level, folder)
            && accept.of(softlock, subject.file, folder).is_some()
    }

    /// Gives a finding its severity.
    fn weigh(&self, finding: &mut Finding, file: &str) {
        if let Some(accepted) = self.project.accept.of(finding, file, self.project.folder()) {
            finding.accepted = Some(accepted.reason.0.clone());
            finding.severity = Severity::Note;
        } else if self.deny.contains(&finding.rule) {
            finding.severity = Severity::Error;
        } else if self.allow.contains(&finding.rule) {
            finding.severity = Severity::Note;
        }
    }
}

impl Checker<'_> {
    fn check_all(&self, entries: &[Entry]) -> Result<Outcome, Failure> {
        let settings = self.settings;
        let mut inputs = Vec::new();
        for entry in entries {
            inputs.extend([&*entry.path, &entry.project.path]);
            inputs.extend(entry.settings.flags.rules.as_deref());
        }
        settings.outputs.protect(&inputs)?;
        let batch = Batch {
            settings,
            closures: &Closures::default(),
            asked: Asked::Check,
            prints_annotations: self.args.github,
            keeps_annotations: self.args.sarif.is_some(),
            answer: &|subject| self.check(subject),
        };
        let mut tally = batch.run(entries)?;
        let mut outcome = tally.outcome();
        let mut unused = Vec::new();
        if outcome != Outcome::BadInput && !settings.is_interrupted() {
            unused = unused_rules(self.args, entries);
            mention_unused(&unused);
            if let (Some(entry), true) = (entries.first(), self.args.maps.is_empty()) {
                mention_stale(&entry.project);
            }
            let annotations = unused
                .iter()
                .map(|finding| Annotation::of_finding(finding, "", ""))
                .collect();
            batch.annotate(annotations, &mut tally)?;
        }
        if unused
            .iter()
            .any(|finding| finding.severity == Severity::Error)
        {
            outcome = outcome.max(Outcome::No);
        }
        if tally.outcomes.values().sum::<usize>() > 1
            && !settings.flags.json
            && !settings.flags.quiet
        {
            output::print(&summary(&tally, &unused))?;
        }
        settings
            .outputs
            .save(Kind::Sarif, &annotation::sarif(&tally.annotations))?;
        Ok(outcome)
    }

    fn check(&self, subject: &Subject<'_>) -> Result<Answered, Failure> {
        let Entry {
            settings,
            walker,
            before,
            ..
        } = subject.entry;
        let title = subject.title();
        let par = Deadline {
            before: self.args.before.or(*before),
        };
        let options = settings.question(walker, &par, subject.limits);
        let (report, outcome) = weighed(self.args, subject, &options)?;
        let view = subject.view().colour(self.has_colour).check(&report);
        let mut annotations = Vec::new();
        if self.args.github || self.args.sarif.is_some() {
            annotations.extend(
                report
                    .findings
                    .iter()
                    .map(|finding| Annotation::of_finding(finding, subject.file, &title)),
            );
            if outcome == Outcome::Undecided {
                annotations.push(Annotation::undecided(
                    subject.file,
                    &title,
                    &view.headline(),
                ));
            }
        }
        let mut saved = settings.save_files(&view, &options)?;
        if let Some(replays) = self.replays.as_ref().filter(|_| outcome == Outcome::No) {
            saved = saved.max(replays.keep(subject, &view, &options)?);
        }
        Ok(Answered {
            report: self.write_report(&view, &title, outcome, &options)?,
            outcome: outcome.max(saved),
            stopped: report.stopped,
            annotations,
        })
    }

    fn write_report(
        &self,
        view: &View<'_>,
        name: &str,
        outcome: Outcome,
        options: &Options,
    ) -> Result<String, Failure> {
        if self.settings.flags.json {
            Ok(batch::written(|out| view.write_json(out)))
        } else if !self.settings.flags.quiet {
            Ok(view.text_within(options))
        } else if outcome == Outcome::Yes {
            Ok(String::new())
        } else {
            Ok(format!("{}: {}\n", printable(name), view.headline()))
        }
    }
}

/// The findings of a map as the flags and its project weigh them, and the verdict.
pub fn weighed(
    args: &CheckArgs,
    subject: &Subject<'_>,
    options: &Options,
) -> Result<(Report, Outcome), Failure> {
    let policy = Policy::new(args, &subject.entry.project);
    let mut options = options.clone();
    if policy.allow.contains(&Rule::Softlock) {
        options = options.allow_softlock();
    }
    let mut report = crate::check_past(subject.map, &options, |finding| {
        policy.may_hide_others(finding, subject)
    })
    .map_err(|error| error.in_file(&subject.title()))?;
    for finding in &mut report.findings {
        policy.weigh(finding, subject.file);
    }
    report
        .findings
        .sort_by_key(|finding| Reverse(finding.severity));
    let outcome = match report.passes(&policy.deny, &policy.allow) {
        Some(true) => Outcome::Yes,
        Some(false) => Outcome::No,
        None => Outcome::Undecided,
    };
    Ok((report, outcome))
}

/// The findings of the rules that several maps share, and none has used.
pub fn unused_rules(args: &CheckArgs, entries: &[Entry]) -> Vec<Finding> {
    let mut sharing = BTreeMap::new();
    for entry in entries {
        if entry.settings.shares_rules && !entry.is_part_of_a_project(args) {
            sharing.insert(&entry.settings.flags.rules, entry);
        }
    }
    let mut findings = Vec::new();
    for Entry {
        settings, project, ..
    } in sharing.into_values()
    {
        for doubt in settings.reader.doubts_about_rules() {
            let mut finding = Finding::from_doubt(&doubt, settings.reader.is_strict());
            Policy::new(args, project).weigh(&mut finding, &doubt.location.file);
            findings.push(finding);
        }
    }
    findings
}

/// Unused rules belong to no map's report.
fn mention_unused(unused: &[Finding]) {
    for finding in unused.iter().filter(|finding| finding.accepted.is_none()) {
        let Location { file, line, .. } = finding.location.clone().unwrap_or_default();
        let Finding {
            severity,
            rule,
            message,
            ..
        } = finding;
        let (line, help) = (line.unwrap_or(1), finding.help().unwrap_or_default());
        output::complain(&printable(&format!(
            "{severity}[{rule}]: {file}, line {line}: {message}; {help}"
        )));
    }
}

fn mention_stale(project: &Project) {
    for accepted in project.accept.stale() {
        output::complain(&printable(&format!(
            "warning: {} accepts a finding of {} that is not there: {}",
            project.path.display(),
            accepted.rule,
            accepted.reason.0
        )));
    }
}

fn summary(tally: &Tally, unused: &[Finding]) -> String {
    let mut counts = Vec::new();
    for (outcome, count) in &tally.outcomes {
        let word = match outcome {
            Outcome::Yes => "passed",
            Outcome::Undecided => "undecided",
            Outcome::No => "failed",
            Outcome::BadInput => "not readable",
        };
        counts.push(format!("{count} {word}"));
    }
    let caveat = match unused
        .iter()
        .filter(|finding| finding.accepted.is_none())
        .count()
    {
        0 => String::new(),
        1 => " A rule matches nothing, so they may have been misread.".to_owned(),
        count => format!(" {count} rules match nothing, so they may have been misread."),
    };
    format!(
        "{} maps checked: {}.{caveat}\n",
        tally.outcomes.values().sum::<usize>(),
        counts.join(", ")
    )
}
