//! Maps, routes and checks as text.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::View;
use super::board::{self, Crop, Overlay};
use crate::map::{Kind, Map};
use crate::story::{Deed, Event, Story};
use crate::text::{capitalised, counted, decimal, printable};
use crate::{Finding, Goal, Report, Route, Severity, Status, Stopped};

/// The most of a map that `show` draws.
const SHOW_SIZE: u32 = 500;
/// The most lines that a list in a report takes.
pub(super) const LIST_LENGTH: usize = 20;
const LINE_WIDTH: usize = 100;

pub(super) const BOLD: Style = Style::new().bold();

/// Whether a time is a count of steps, so that seconds would be a needless unit.
fn counts_steps(map: &Map) -> bool {
    let takes_seconds = |tile: &crate::map::TileData| {
        matches!(tile.kind, Kind::Stairs { .. }) || tile.exit.is_some_and(|exit| exit.delay() > 0)
    };
    map.cell_size == 1.0
        && map.speed == 1.0
        && !map.diagonals
        && !map.has(|tile| tile.cost() > 1 || takes_seconds(tile))
}

fn duration(map: &Map, time: f64) -> String {
    if counts_steps(map) && time.fract() == 0.0 {
        counted(time as u64, "step", "steps")
    } else {
        format!("{} s", decimal(time))
    }
}

pub(super) fn cause(stopped: Option<Stopped>) -> &'static str {
    match stopped {
        Some(Stopped::TimeLimit) => "Stopped at the time limit",
        Some(Stopped::MemoryLimit) => "Stopped at the memory limit",
        _ => "Interrupted",
    }
}

/// Breaks a paragraph into lines.
pub(super) fn wrapped(text: &str) -> String {
    let (mut out, mut length) = (String::new(), 0);
    for word in printable(text).split(' ') {
        let size = word.chars().count();
        // A unit stays with its number.
        let breaks = length > 0
            && length + size >= LINE_WIDTH
            && word.trim_end_matches([',', '.', ':']) != "s";
        out += if breaks {
            "\n"
        } else if length > 0 {
            " "
        } else {
            ""
        };
        out += word;
        length = if breaks { size } else { length + size + 1 };
    }
    out + "\n"
}

/// Lines of a list, cut to a readable length.
pub(super) fn list(lines: impl ExactSizeIterator<Item = String>) -> String {
    let rest = lines.len().saturating_sub(LIST_LENGTH);
    let shown: String = lines
        .take(LIST_LENGTH)
        .map(|line| format!("  {}\n", printable(&line)))
        .collect();
    if rest > 0 {
        format!("{shown}  … and {rest} more; --json has them all\n")
    } else {
        shown
    }
}

pub(super) fn map_headline(map: &Map) -> String {
    let floors = if map.floors() > 1 {
        format!(" on each of {} floors", map.floors())
    } else {
        String::new()
    };
    let mut line = format!(
        "{} × {} cells{floors}, steps to {} neighbours",
        map.width(),
        map.height(),
        if map.diagonals { 8 } else { 4 }
    );
    if map.cell_size != 1.0 || map.speed != 1.0 {
        _ = write!(
            line,
            ", {} m a cell, {} m a second",
            decimal(map.cell_size),
            decimal(map.speed)
        );
    }
    map.before
        .into_iter()
        .for_each(|before| _ = write!(line, ", out before {}", decimal(before)));
    line + "."
}

pub(super) fn show(view: &View<'_>) -> String {
    let map = view.map;
    let crop = Crop {
        columns: 0..map.width().min(SHOW_SIZE),
        rows: 0..map.height().min(SHOW_SIZE),
        ..Crop::whole(map)
    };
    let mut out = format!(
        "{}\n\n{}",
        view.paint(BOLD, &view.headline()),
        board::draw(view, &crop, &Overlay::default(), true)
    );
    if map.width().max(map.height()) > SHOW_SIZE {
        _ = writeln!(
            out,
            "Only the first {SHOW_SIZE} columns and rows are drawn; --svg FILE and --json have them all."
        );
    }
    let legend = board::legend(map);
    out += if legend.is_empty() { "" } else { "\n" };
    legend.iter().for_each(|entry| {
        _ = writeln!(
            out,
            "{}  {} ({})",
            entry.glyph,
            entry.meaning,
            counted(entry.cells, "cell", "cells")
        )
    });
    out
}

pub(super) fn route_headline(map: &Map, route: &Route) -> String {
    let what = match route.goal {
        Goal::Exit => "out",
        Goal::Keys => "every key",
        Goal::All => "every key and out",
    };
    let bound = duration(map, route.lower_bound.unwrap_or(0.0));
    match (route.status, route.time, route.before) {
        (Status::Late, Some(time), Some(before)) => {
            let miss = if time - before < 1e-9 {
                "only ties with it".to_owned()
            } else {
                format!("misses it by {}", duration(map, time - before))
            };
            format!(
                "Late: {what} in {} at best. The deadline is strictly before {}, and that {miss}.",
                duration(map, time),
                decimal(before)
            )
        }
        (Status::Feasible, Some(time), _) => format!(
            "{}: {what} in {} so far, and no route takes less than {bound}.",
            cause(route.stopped),
            duration(map, time)
        ),
        (_, Some(_), _) if route.goal == Goal::Keys && !map.has_key() => {
            "The map has no key, so there is nothing to do.".to_owned()
        }
        (_, Some(time), _) => format!(
            "{} in {}. No route is faster.",
            capitalised(what),
            duration(map, time)
        ),
        (Status::Impossible, ..) if route.goal == Goal::Exit => {
            "Impossible: no walk gets out.".to_owned()
        }
        (Status::Impossible, ..) => format!("Impossible: no walk gets {what}."),
        _ => format!(
            "{}: no route so far, and none takes less than {bound}.",
            cause(route.stopped)
        ),
    }
}

/// What happens, without when.
pub(super) fn deed(map: &Map, event: &Event) -> String {
    let name = map.name(event.cell);
    let name = name.strip_prefix("the ").unwrap_or(&name);
    if event.deed == Deed::Climbs {
        format!("floor {}", map.pos(event.cell).floor)
    } else {
        name.to_owned()
    }
}

/// `key a at step 1, door A at step 3, out at 16`.
pub(super) fn retell(map: &Map, route: &Route, story: &Story) -> String {
    const MOST: usize = 150;
    let in_steps = counts_steps(map);
    let when = |seconds: f64| {
        if in_steps {
            format!("at step {seconds}")
        } else {
            format!("at {} s", decimal((seconds * 100.0).round() / 100.0))
        }
    };
    let mut mover = None;
    let mut tell = |event: &Event| {
        let is_new_turn =
            route.moves.is_some() && mover.replace(event.person) != Some(event.person);
        let who = if is_new_turn {
            format!("person {}: ", event.person)
        } else {
            String::new()
        };
        format!(
            "{who}{} {}",
            deed(map, event),
            when(story.frames[event.frame].seconds)
        )
    };
    let mut phrases: Vec<String> = story.events.iter().take(MOST).map(&mut tell).collect();
    phrases.extend((story.events.len() > MOST).then(|| "…".to_owned()));
    if let Some((time, last)) = route
        .time
        .zip(story.frames.last())
        .filter(|_| route.goal != Goal::Keys)
    {
        let label = map
            .tile(last.cell)
            .label
            .as_ref()
            .map(|_| format!(" by {}", map.name(last.cell)))
            .unwrap_or_default();
        phrases.push(format!(
            "out{label} at {}{}",
            decimal(time),
            if in_steps { "" } else { " s" }
        ));
    }
    phrases.join(", ")
}

pub(super) fn route(view: &View<'_>, route: &Route) -> String {
    let (map, story) = (view.map, view.story());
    let mut out = view.paint(BOLD, &view.headline()) + "\n";
    out += &list(
        route
            .obstacles
            .iter()
            .map(|obstacle| obstacle.message.clone()),
    );
    let told = retell(map, route, &story);
    if !told.is_empty() {
        out += &wrapped(&told);
    }
    let obstacles = route
        .obstacles
        .iter()
        .filter_map(|obstacle| map.cell_at(obstacle.at?));
    out + "\n"
        + &board::for_report(
            view,
            &board::trail(map, &story),
            story.frames.iter().map(|frame| frame.cell).chain(obstacles),
        )
}

pub(super) fn check_headline(map: &Map, report: &Report) -> String {
    let time = report
        .time
        .map(|time| format!(" in {}", duration(map, time)))
        .unwrap_or_default();
    let softlocks = report
        .findings
        .iter()
        .any(|finding| finding.rule == crate::Rule::Softlock);
    let mut line = match report.beatable {
        None => format!(
            "Undecided. {} before there was a verdict",
            cause(report.stopped)
        ),
        Some(false) => "Cannot be won".to_owned(),
        Some(true) if softlocks => format!("Can be won{time}, but the player can get stuck"),
        Some(true) => format!("Can be won{time}, and the player cannot get stuck"),
    };
    let count = |severity: Severity| {
        let found = report
            .findings
            .iter()
            .filter(|finding| finding.severity == severity)
            .count() as u64;
        (found > 0).then(|| counted(found, &severity.to_string(), &format!("{severity}s")))
    };
    let counts: Vec<String> = [Severity::Error, Severity::Warning, Severity::Note]
        .into_iter()
        .filter_map(count)
        .collect();
    if !counts.is_empty() {
        _ = write!(line, " ({})", counts.join(", "));
    }
    line + if report.stopped.is_some() && report.beatable.is_some() {
        ". The check was stopped, so there may be more."
    } else {
        "."
    }
}

pub(super) fn check(view: &View<'_>, report: &Report) -> String {
    let mut out = format!(
        "{}: {}\n",
        printable(view.name),
        view.paint(BOLD, &view.headline())
    );
    report
        .findings
        .iter()
        .for_each(|finding| out += &diagnostic(view, finding));
    out
}

fn diagnostic(view: &View<'_>, finding: &Finding) -> String {
    let map = view.map;
    let colour = [AnsiColor::BrightCyan, AnsiColor::Yellow, AnsiColor::Red]
        [finding.severity as usize]
        .on_default()
        .bold();
    let mut out = format!(
        "\n{}: {}\n",
        view.paint(colour, &format!("{}[{}]", finding.severity, finding.rule)),
        printable(&finding.message)
    );
    let Some(cell) = finding.at.and_then(|at| map.cell_at(at)) else {
        return out;
    };
    _ = writeln!(out, " --> {}:{}", printable(view.name), map.pos(cell));
    if let Some(witness) = &finding.witness {
        let story = Story::of(map, &[(0, witness)]);
        let mut overlay = board::trail(map, &story);
        overlay.insert(cell, ('✗', colour));
        out += &board::for_report(view, &overlay, story.frames.iter().map(|frame| frame.cell));
    } else if let Some(mut crop) =
        Crop::round(map, [cell].into_iter(), 12).filter(|_| finding.severity > Severity::Note)
    {
        let at = map.pos(cell);
        crop.rows = at.y.saturating_sub(2)..at.y + 1;
        let glyph = if map.start == Some(cell) {
            '@'
        } else {
            super::symbols::Symbols::of(map).glyph(map.tile(cell))
        };
        out += &board::draw(
            view,
            &crop,
            &Overlay::from_iter([(cell, (glyph, colour))]),
            true,
        );
        let indent = at.y.to_string().len() + 1 + (at.x - crop.columns.start) as usize;
        _ = writeln!(out, "{:indent$}{}", "", view.paint(colour, "^"));
    }
    out
}
