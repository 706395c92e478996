//! The `check` command: many maps, on threads, reported in the order given.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use exeunt::render::View;
use exeunt::{Options, Rule, Severity};
use rayon::prelude::*;

use crate::args::{Closures, Walker};
use crate::output::{self, Failure, Outcome};
use crate::settings::{Settings, name_of};

/// Maps whose reports are held at once, so that memory stays flat however many there are.
const BATCH: usize = 256;

struct Checked {
    outcome: Outcome,
    report: String,
    notes: Vec<String>,
    ran_out_of_memory: bool,
}

pub fn run(
    settings: &Settings,
    paths: &[PathBuf],
    walker: &Walker,
    deny: &[Rule],
    allow: &[Rule],
) -> Result<Outcome, Failure> {
    if let Some(rule) = deny.iter().find(|rule| allow.contains(rule)) {
        return Err(Failure::Other(format!("{rule} is both denied and allowed")));
    }
    if paths.len() > 1 {
        settings.refuse_pictures("take one map")?;
    }
    settings.protect(&paths[0])?;
    if let Some(path) = paths.iter().find(|path| settings.reader.lacks_rules(path)) {
        settings.load(path, walker, &Closures::default())?;
    }
    let checker = Checker {
        settings,
        walker,
        deny,
        allow,
        colour: output::has_colour(),
    };
    let whole = settings.flags.memory_limit;
    let mut tally = BTreeMap::<Outcome, usize>::new();
    for batch in paths
        .chunks(BATCH)
        .take_while(|_| !settings.is_interrupted())
    {
        let results: Vec<_> = match batch {
            [only] => vec![checker.check(only, whole)],
            _ => batch
                .par_iter()
                .map(|path| checker.check(path, whole / rayon::current_num_threads()))
                .collect(),
        };
        let mut reports = String::new();
        for (path, result) in batch.iter().zip(results) {
            // A map that outgrew one thread's share gets all the memory, so threads never change a verdict.
            let needs_more = batch.len() > 1
                && path != "-"
                && result
                    .as_ref()
                    .is_ok_and(|checked| checked.ran_out_of_memory);
            let result = if needs_more {
                checker.check(path, whole)
            } else {
                result
            };
            *tally
                .entry(
                    result
                        .as_ref()
                        .map_or(Outcome::BadInput, |checked| checked.outcome),
                )
                .or_default() += 1;
            if !result
                .as_ref()
                .is_ok_and(|checked| checked.notes.is_empty())
            {
                output::print(&std::mem::take(&mut reports))?;
            }
            match result {
                Ok(Checked { report, notes, .. }) => {
                    settings.mention(&name_of(path), &notes);
                    reports += &report;
                    reports += if paths.len() > 1 && !settings.flags.json && report.contains("\n\n")
                    {
                        "\n"
                    } else {
                        ""
                    };
                }
                Err(failure) => output::complain(&failure),
            }
        }
        output::print(&reports)?;
    }
    let skipped = paths.len() - tally.values().sum::<usize>();
    if skipped > 0 {
        *tally.entry(Outcome::Undecided).or_default() += skipped;
    } else if !tally.contains_key(&Outcome::BadInput) {
        settings.mention_unused_rules();
    }
    if paths.len() > 1 && !settings.flags.json && !settings.flags.quiet {
        let words = |(outcome, count): (&Outcome, &usize)| {
            format!(
                "{count} {}",
                ["passed", "undecided", "failed", "not readable"][*outcome as usize]
            )
        };
        output::print(&format!(
            "{} maps checked: {}.\n",
            paths.len(),
            tally.iter().map(words).collect::<Vec<_>>().join(", ")
        ))?;
    }
    Ok(tally.into_keys().max().unwrap_or(Outcome::Yes))
}

struct Checker<'a> {
    settings: &'a Settings,
    walker: &'a Walker,
    deny: &'a [Rule],
    allow: &'a [Rule],
    colour: bool,
}

impl Checker<'_> {
    fn check(&self, path: &Path, memory: usize) -> Result<Checked, Failure> {
        let (settings, name) = (self.settings, name_of(path));
        let loaded = settings.load(path, self.walker, &Closures::default())?;
        let options = self
            .walker
            .goal
            .into_iter()
            .map(Into::into)
            .fold(settings.limits().memory_limit(memory), Options::goal);
        let mut report =
            exeunt::check(&loaded.map, &options).map_err(|error| error.in_file(&name))?;
        for finding in &mut report.findings {
            if self.deny.contains(&finding.rule) {
                finding.severity = Severity::Error;
            } else if self.allow.contains(&finding.rule) {
                finding.severity = Severity::Note;
            }
        }
        report
            .findings
            .sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        let outcome = if report.has_errors() {
            Outcome::No
        } else if report.is_sound() {
            Outcome::Yes
        } else {
            Outcome::Undecided
        };
        let view = View::new(&loaded.map)
            .name(&name)
            .colour(self.colour)
            .check(&report);
        settings.save_pictures(&view)?;
        let text = if settings.flags.json {
            let mut line = Vec::new();
            view.write_json(&mut line)
                .map_err(|cause| Failure::Other(cause.to_string()))?;
            String::from_utf8_lossy(&line).into_owned()
        } else if !settings.flags.quiet {
            view.text()
        } else {
            view.text()
                .split_inclusive('\n')
                .take(usize::from(outcome != Outcome::Yes))
                .collect()
        };
        Ok(Checked {
            outcome,
            report: text,
            notes: loaded.notes,
            ran_out_of_memory: report.stopped == Some(exeunt::Stopped::MemoryLimit),
        })
    }
}
