//! A check as text, with each finding laid out like a compiler's message.

use anstyle::{AnsiColor, Style};

use super::board::{self, Crop, Look, Overlay, TOO_LARGE};
use super::{cause, caveat, duration};
use crate::answer::story::{Story, Turn};
use crate::answer::{Finding, Report, Rule, Severity};
use crate::base::text::{counted, listed, printable};
use crate::base::{Goal, Limited};
use crate::map::{Cell, Location, Map, Pos};
use crate::render::context::Context;

/// An excerpt shows so many columns on each side of a finding, and so many rows above it.
const EXCERPT_COLUMNS: u32 = 12;
const EXCERPT_ROWS: u32 = 2;
/// The note on doors that can be skipped is one line.
const MOST_DOORS_NAMED: usize = 8;

pub(super) fn headline(map: &Map, report: &Report) -> String {
    let time = report
        .time
        .map(|time| format!(" in {}", duration(map, time)))
        .unwrap_or_default();
    let has = |rule: Rule| report.findings.iter().any(|finding| finding.rule == rule);
    let has_softlock = has(Rule::Softlock);
    let mut line = match report.beatable {
        None => format!(
            "Undecided. {} before there was a verdict",
            cause(report.stopped)
        ),
        Some(false) => "Cannot be won".to_owned(),
        Some(true) if report.goal == Some(Goal::Return) => {
            match (has_softlock, report.unsettled.contains(&Rule::Softlock)) {
                (true, _) => "The player can get stuck with no way back to the start".to_owned(),
                (false, true) => {
                    "Whether the player can always get back to the start is not settled".to_owned()
                }
                (false, false) => "The player can always get back to the start".to_owned(),
            }
        }
        Some(true) if has_softlock => format!("Can be won{time}, but the player can get stuck"),
        Some(true) if report.unsettled.contains(&Rule::Softlock) => {
            format!("Can be won{time}; whether the player can get stuck is not settled")
        }
        Some(true) => format!("Can be won{time}, and the player cannot get stuck"),
    };
    if let Some(before) = report.before.filter(|_| has(Rule::Late)) {
        line += &format!("; it misses its par of under {}", duration(map, before));
    }
    let is_open_doubt =
        |finding: &&Finding| finding.rule == Rule::NotUnderstood && finding.accepted.is_none();
    line += &caveat(report.findings.iter().filter(is_open_doubt).count());
    let mut counts = Vec::new();
    for severity in [Severity::Error, Severity::Warning, Severity::Note] {
        let count = report
            .findings
            .iter()
            .filter(|finding| finding.severity == severity)
            .count();
        if count > 0 {
            counts.push(counted(
                count as u64,
                &severity.to_string(),
                &format!("{severity}s"),
            ));
        }
    }
    if !counts.is_empty() {
        line += &format!(" ({})", counts.join(", "));
    }
    let rules: Vec<String> = report.unsettled.iter().map(Rule::to_string).collect();
    let rules = rules.join(", ");
    match (report.stopped, report.beatable) {
        (Some(_), None) => {}
        (Some(_), Some(_)) if rules.is_empty() => {
            line += ". The check was stopped, so there may be more"
        }
        (Some(_), Some(_)) => {
            line += &format!(". The check was stopped, so there may be more of {rules}")
        }
        (None, _) if rules.is_empty() => {}
        (None, _) => line += &format!(". The search was cut short for {rules}"),
    }
    if map.provenance.drawing.is_some() && report.beatable.is_some() {
        line += ". That is for a game seen from above";
    }
    line + "."
}

pub(super) fn write(context: &Context<'_>, report: &Report, out: &mut String) -> Limited<()> {
    let is_plain_note = |finding: &&Finding| {
        finding.rule == Rule::SkippableDoor
            && finding.severity == Severity::Note
            && finding.accepted.is_none()
    };
    for finding in report
        .findings
        .iter()
        .filter(|finding| !is_plain_note(finding))
    {
        write_finding(context, finding, out)?;
    }
    let doors = report.findings.iter().filter(is_plain_note);
    let spots: Vec<Pos> = doors.filter_map(|finding| finding.at).collect();
    if !spots.is_empty() {
        let title = context.paint(
            AnsiColor::BrightCyan.on_default().bold(),
            "note[skippable-door]",
        );
        let which = if spots.len() == 1 {
            "the door"
        } else {
            "any one of the doors"
        };
        let spots = listed(
            spots.iter().map(|&at| context.map.spot(at)),
            MOST_DOORS_NAMED,
        );
        *out += &format!(
            "\n{title}: the level can be won without {which} at {}\n",
            printable(&spots)
        );
    }
    if report.more_softlocks {
        *out += "\nThere may be other softlocks than those listed.\n";
    }
    Ok(())
}

fn write_finding(context: &Context<'_>, finding: &Finding, out: &mut String) -> Limited<()> {
    let colour = match finding.severity {
        Severity::Note => AnsiColor::BrightCyan,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Error => AnsiColor::Red,
    };
    let style = colour.on_default().bold();
    let title = context.paint(style, &format!("{}[{}]", finding.severity, finding.rule));
    context.charge(title.len() + finding.message.len() + context.view.name.len())?;
    *out += &format!("\n{title}: {}\n", printable(&finding.message));
    let cell = finding.at.and_then(|at| context.map.cell_at(at));
    let pointer = match (&finding.location, finding.at) {
        (Some(location), at) => pointer(location, at),
        (None, Some(at)) if cell.is_some() => format!("{}:{at}", context.view.name),
        (None, _) => return Ok(()),
    };
    *out += &format!(" --> {}\n", printable(&pointer));
    if let Some(reason) = &finding.accepted {
        *out += &format!("  = accepted: {}\n", printable(reason));
        return Ok(());
    }
    match (cell, &finding.witness) {
        (Some(cell), Some(witness)) => draw_witness(context, witness, cell, style, out)?,
        (Some(cell), None) if finding.severity > Severity::Note => {
            draw_excerpt(context, cell, style, out)?
        }
        _ => {}
    }
    if let Some(help) = finding.help() {
        *out += &format!("  = help: {}\n", printable(&help));
    }
    Ok(())
}

/// `game.ldtk:13,5 (level Cellar, id 7, line 90, 313,25 on the whole map)`
fn pointer(location: &Location, at: Option<Pos>) -> String {
    let mut pointer = location.file.clone();
    if let Some([x, y]) = location.cell {
        pointer += &format!(":{x},{y}");
    }
    let mut details = Vec::new();
    details.extend(location.level.iter().map(|level| format!("level {level}")));
    details.extend(location.entity.iter().map(|id| format!("id {id}")));
    details.extend(location.line.iter().map(|line| format!("line {line}")));
    if let Some(at) = at
        && (at.floor > 0 || location.cell != Some([at.x.into(), at.y.into()]))
    {
        details.push(format!("{at} on the whole map"));
    }
    if !details.is_empty() {
        pointer += &format!(" ({})", details.join(", "));
    }
    pointer
}

fn draw_witness(
    context: &Context<'_>,
    path: &[Pos],
    mistake: Cell,
    style: Style,
    out: &mut String,
) -> Limited<()> {
    let story = Story::of(context.map, &[Turn { person: 0, path }], context.budget)?;
    let Some(crop) = Crop::for_report(context.map, story.frames.iter().map(|frame| frame.cell))
    else {
        *out += TOO_LARGE;
        return Ok(());
    };
    let mut overlay = board::trail(context.map, &story);
    overlay.insert(
        mistake,
        Look {
            glyph: '✗', style
        },
    );
    board::draw(context, &crop, &overlay, out)
}

/// The cell's row and those above, with a caret under it.
fn draw_excerpt(context: &Context<'_>, cell: Cell, style: Style, out: &mut String) -> Limited<()> {
    let Some(mut crop) = Crop::round(context.map, [cell], EXCERPT_COLUMNS) else {
        return Ok(());
    };
    let at = context.map.pos(cell);
    crop.rows = at.y.saturating_sub(EXCERPT_ROWS)..at.y + 1;
    let glyph = board::look(context, cell).glyph;
    board::draw(
        context,
        &crop,
        &Overlay::from_iter([(cell, Look { glyph, style })]),
        out,
    )?;
    let indent = crop.gutter() + 1 + (at.x - crop.columns.start) as usize;
    *out += &format!("{:indent$}{}\n", "", context.paint(style, "^"));
    Ok(())
}
