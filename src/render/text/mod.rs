//! Maps and answers as text, and the sentences that pictures and pages share with it.

mod board;
mod check;
pub(super) mod evacuation;
pub(super) mod route;
pub(super) mod show;

use anstyle::Style;
use textwrap::{WordSeparator, WordSplitter, WrapAlgorithm};

use super::context::Context;
use super::{Answer, View};
use crate::base::Stopped;
use crate::base::text::{counted, decimal, printable};
use crate::map::{Features, Map};

/// The most lines that a list in a report takes, which leaves the answer on the same screen.
const LIST_LENGTH: usize = 20;
/// It fits a wide terminal, and the picture's caption.
const LINE_WIDTH: usize = 100;

const BOLD: Style = Style::new().bold();

/// The answer comes first, so a report that a limit cuts short still has it.
pub(super) fn report(context: &Context<'_>) -> String {
    let mut out = String::new();
    if let Answer::Check(_) = context.view.answer {
        out += &printable(context.view.name);
        if let Some(number) = context.view.case {
            out += &format!(", case {number}");
        }
        if let Some(level) = context.view.level {
            out += &format!(", level {}", printable(level));
        }
        out += ": ";
    }
    out += &context.paint(BOLD, &headline(context.view));
    out.push('\n');
    let written = match context.view.answer {
        Answer::Show => show::write(context, &mut out),
        Answer::Route(answer) => route::write(context, answer, &mut out),
        Answer::Check(report) => check::write(context, report, &mut out),
        Answer::Evacuate(result) => evacuation::write(context, result, &mut out),
        Answer::Study(result) => super::study::write(result, &mut out),
    };
    if let Err(why) = written {
        out += &format!(
            "\n{}: the rest of this report is left out.\n",
            cause(Some(why))
        );
    }
    out
}

pub(super) fn headline(view: &View<'_>) -> String {
    let line = match view.answer {
        Answer::Show => return show::headline(view.map),
        Answer::Check(report) => return check::headline(view.map, report),
        Answer::Route(answer) => route::headline(view.map, answer),
        Answer::Evacuate(result) => evacuation::headline(result),
        Answer::Study(result) => super::study::headline(result),
    };
    match view.map.doubts().len() {
        0 => line,
        doubts => format!(
            "{line} That is for the level{}.",
            caveat(doubts).trim_start_matches(',')
        ),
    }
}

/// What an answer adds if it may rest on a misreading.
fn caveat(doubts: usize) -> String {
    if doubts == 0 {
        return String::new();
    }
    format!(
        ", as it was read: {} not understood",
        counted(doubts as u64, "thing was", "things were")
    )
}

/// Whether a time is a count of steps, so that seconds would be a needless unit.
pub(super) fn counts_steps(map: &Map) -> bool {
    let in_seconds =
        Features::COSTLY_FLOOR | Features::STAIRS | Features::CAPACITY_EXITS | Features::SLOW_EXITS;
    map.cell_size == 1.0 && map.speed == 1.0 && !map.diagonals && !map.uses(in_seconds)
}

pub(super) fn step_noun(map: &Map) -> &'static str {
    if map.forced_steps_are_free() {
        "move"
    } else {
        "step"
    }
}

fn duration(map: &Map, time: f64) -> String {
    if time.fract() == 0.0 && counts_steps(map) {
        let unit = step_noun(map);
        counted(time as u64, unit, &format!("{unit}s"))
    } else {
        format!("{} s", decimal(time))
    }
}

pub(super) fn cause(stopped: Option<Stopped>) -> &'static str {
    match stopped {
        Some(Stopped::TimeLimit) => "Stopped at the time limit",
        Some(Stopped::MemoryLimit) => "Stopped at the memory limit",
        Some(Stopped::WorkLimit) => "Stopped at the limit on work",
        Some(Stopped::Interrupted) | None => "Interrupted",
    }
}

/// Printable text in which each word has a space before it, but for these units, which have `tie`.
pub(super) fn tie_units(text: &str, units: &[&str], tie: char) -> String {
    let mut tied = String::new();
    for word in printable(text).split(' ') {
        let is_unit = units.contains(&word.trim_end_matches([',', '.', ':', ';']));
        tied.push(if is_unit { tie } else { ' ' });
        tied += word;
    }
    tied
}

/// The lines of a paragraph.
pub(super) fn lines_of(text: &str) -> Vec<String> {
    lines_within(text, LINE_WIDTH - 1)
}

pub(super) fn lines_within(text: &str, letters: usize) -> Vec<String> {
    /// Joins a unit to its number. No user's text holds it, as it cannot be printed.
    const TIE: char = '\u{ffff}';
    let tied = tie_units(text, &["s", "m"], TIE);
    let options = textwrap::Options::new(letters)
        .wrap_algorithm(WrapAlgorithm::FirstFit)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .break_words(false);
    let lines = textwrap::wrap(tied.trim_start_matches([' ', TIE]), options);
    lines.iter().map(|line| line.replace(TIE, " ")).collect()
}

pub(super) fn paragraph(text: &str) -> String {
    lines_of(text).join("\n") + "\n"
}

/// Lines of a list, cut to a readable length.
fn list(lines: impl ExactSizeIterator<Item = String>) -> String {
    let hidden = lines.len().saturating_sub(LIST_LENGTH);
    let mut out = String::new();
    for line in lines.take(LIST_LENGTH) {
        out += &format!("  {}\n", printable(&line));
    }
    if hidden > 0 {
        out += &format!("  … and {hidden} more; --json has them all\n");
    }
    out
}
