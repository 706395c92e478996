//! The `check` command.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::render::{View, printable};
use crate::{Finding, Options, Rule, Severity};

use super::annotation::{self, Annotation};
use super::args::{CheckArgs, Closures, Deadline};
use super::batch::{self, Answered, Batch, Entry, Subject, Tally};
use super::failure::Failure;
use super::input::{bytes_of, name_of};
use super::output::{self, Outcome};
use super::project::Project;
use super::save::Kind;
use super::settings::{Settings, needs_rules};
use super::unread::Asked;

struct Checker<'a> {
    settings: &'a Settings,
    args: &'a CheckArgs,
    project: Project,
    deny: Vec<Rule>,
    allow: Vec<Rule>,
    has_colour: bool,
}

pub fn run(settings: &Settings, args: &CheckArgs) -> Result<Outcome, Failure> {
    let mut project = Project::default();
    if args.maps.is_empty() {
        project = Project::read(args.project.as_deref(), settings)?;
    }
    // A flag goes before the project.
    let merged = |flagged: &[Rule], kept: &[Rule], overruled: &[Rule]| -> Vec<Rule> {
        kept.iter()
            .filter(|rule| !overruled.contains(rule))
            .chain(flagged)
            .copied()
            .collect()
    };
    let checker = Checker {
        settings,
        args,
        deny: merged(&args.deny, &project.deny, &args.allow),
        allow: merged(&args.allow, &project.allow, &args.deny),
        project,
        has_colour: output::has_colour(),
    };
    if let Some(rule) = checker
        .deny
        .iter()
        .find(|rule| checker.allow.contains(rule))
    {
        return Err(Failure::Usage(format!("{rule} is both denied and allowed")));
    }
    checker.check_all(&checker.entries()?)
}

impl Checker<'_> {
    fn entries(&self) -> Result<Vec<Entry>, Failure> {
        let args = self.args;
        let mut entries = if args.maps.is_empty() {
            self.project.entries(self.settings, args.walker)?
        } else {
            let settings = Arc::new(self.settings.clone());
            args.maps
                .iter()
                .map(|path| Entry::new(path, &settings, args.walker))
                .collect()
        };
        print_starter_if_needed(&entries)?;
        if args.each_level {
            entries = each_level(entries)?;
        }
        // Rules that serve several maps need not all match in each.
        let mut maps_of_rules = BTreeMap::<Option<PathBuf>, usize>::new();
        for entry in &entries {
            *maps_of_rules
                .entry(entry.settings.flags.rules.clone())
                .or_default() += 1;
        }
        for entry in &mut entries {
            let rules = &entry.settings.flags.rules;
            if rules.is_some() && maps_of_rules[rules] > 1 {
                Arc::make_mut(&mut entry.settings).share_rules();
            }
        }
        Ok(entries)
    }

    fn check_all(&self, entries: &[Entry]) -> Result<Outcome, Failure> {
        let settings = self.settings;
        let mut inputs = vec![self.project.path.as_path()];
        for entry in entries {
            inputs.push(&entry.path);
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
            unused = self.unused_rules(entries);
            self.mention(&unused);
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

    /// The findings of the rules that several maps share, and none has used.
    fn unused_rules(&self, entries: &[Entry]) -> Vec<Finding> {
        let sharing = entries
            .iter()
            .map(|entry| &entry.settings)
            .filter(|settings| settings.shares_rules);
        let readers: BTreeMap<_, _> = sharing
            .map(|settings| (&settings.flags.rules, &settings.reader))
            .collect();
        let mut findings = Vec::new();
        for reader in readers.into_values() {
            for doubt in reader.doubts_about_rules() {
                let mut finding = Finding::from_doubt(&doubt, reader.is_strict());
                self.weigh(&mut finding, &doubt.location.file);
                findings.push(finding);
            }
        }
        findings
    }

    /// Tells of unused rules, and of accepted findings that are gone. They belong to no map's report.
    fn mention(&self, unused: &[Finding]) {
        for finding in unused.iter().filter(|finding| finding.accepted.is_none()) {
            let location = finding.location.clone().unwrap_or_default();
            let Finding {
                severity,
                rule,
                message,
                ..
            } = finding;
            output::complain(&printable(&format!(
                "{severity}[{rule}]: {}, line {}: {message}",
                location.file,
                location.line.unwrap_or(1)
            )));
        }
        for accepted in self
            .project
            .accept
            .iter()
            .filter(|accepted| accepted.is_stale())
        {
            let project = self.project.path.display();
            output::complain(&printable(&format!(
                "warning: {project} accepts a finding of {} that is not there: {}",
                accepted.rule, accepted.reason.0
            )));
        }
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
        let mut options = settings.question(walker, &par, subject.limits);
        if self.allow.contains(&Rule::Softlock) {
            options = options.allow_softlock();
        }
        let mut report = crate::check_past(subject.map, &options, |finding| {
            self.is_one_of_several(finding, subject)
        })
        .map_err(|error| error.in_file(&title))?;
        for finding in &mut report.findings {
            self.weigh(finding, subject.file);
        }
        report
            .findings
            .sort_by_key(|finding| Reverse(finding.severity));
        let outcome = match report.passes(&self.deny, &self.allow) {
            Some(true) => Outcome::Yes,
            Some(false) => Outcome::No,
            None => Outcome::Undecided,
        };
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
        Ok(Answered {
            report: self.write_report(&view, &title, outcome, &options)?,
            outcome: outcome.max(settings.save_files(&view, &options)?),
            stopped: report.stopped,
            annotations,
        })
    }

    /// Whether a softlock is accepted, and another of the same map might not be.
    fn is_one_of_several(&self, softlock: &Finding, subject: &Subject<'_>) -> bool {
        let folder = self.project.folder();
        let level = subject.entry.settings.flags.level.as_deref();
        let mut entries = self.project.accept.iter();
        let takes_all = entries
            .clone()
            .any(|accepted| accepted.takes_every_softlock(subject.file, level, folder));
        !takes_all && entries.any(|accepted| accepted.takes(softlock, subject.file, folder))
    }

    /// Gives a finding the severity that the flags and the project ask for.
    fn weigh(&self, finding: &mut Finding, file: &str) {
        if let Some(accepted) = self
            .project
            .accept
            .iter()
            .find(|accepted| accepted.takes(finding, file, self.project.folder()))
        {
            finding.accepted = Some(accepted.reason.0.clone());
            finding.severity = Severity::Note;
        } else if self.deny.contains(&finding.rule) {
            finding.severity = Severity::Error;
        } else if self.allow.contains(&finding.rule) {
            finding.severity = Severity::Note;
        }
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

/// Prints one starter for all the levels that have no rules, and then fails.
fn print_starter_if_needed(entries: &[Entry]) -> Result<(), Failure> {
    let mut lacking: Vec<&Entry> = entries
        .iter()
        .filter(|entry| entry.settings.lacks_rules(&entry.path))
        .collect();
    lacking.dedup_by_key(|entry| &entry.path);
    let Some(Entry {
        path: first,
        settings,
        ..
    }) = lacking.first()
    else {
        return Ok(());
    };
    let mut files = Vec::new();
    for Entry { path, .. } in &lacking {
        files.push((bytes_of(path, settings, settings.limits)?, name_of(path)));
    }
    let files: Vec<(&[u8], &Path)> = files
        .iter()
        .map(|(bytes, name)| (&bytes[..], Path::new(name)))
        .collect();
    output::print(
        &settings
            .reader(settings.limits)
            .starter_rules_for_all(&files)?,
    )?;
    Err(needs_rules(&name_of(first)))
}

fn each_level(files: Vec<Entry>) -> Result<Vec<Entry>, Failure> {
    let mut levels = Vec::new();
    for file in files {
        if file.settings.flags.level.is_some() {
            levels.push(file);
            continue;
        }
        for name in file.settings.level_names(&file.path)? {
            levels.push(Entry {
                settings: Arc::new(file.settings.for_level(name)),
                ..file.clone()
            });
        }
    }
    Ok(levels)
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
