//! The picture: a caption, the map with the answer on it, and notes. Sizes here are in pixels.

pub(super) mod floor_plan;
pub(super) mod heat;
pub(super) mod layout;
pub(super) mod marks;
pub(super) mod mechanics;
pub(super) mod scene;
mod shapes;
mod trail;
pub(super) mod warnings;

use maud::{Markup, html};

use super::Answer;
use super::context::Context;
use super::explain::{CAVEAT, assumptions};
use super::symbols::Colour;
use super::text::evacuation::{self, tables};
use super::text::route::{MOST_EVENTS, event_name};
use super::text::{headline, lines_of, lines_within, show};
use crate::answer::story::Story;
use crate::answer::{Evacuation, Report, Route};
use crate::base::Limited;
use crate::base::text::{capitalised, printable, thousands};
use layout::{Layout, Medium, short};
use scene::{finding_sign, scene, severity_colour};

/// It holds a line of the notes, and fits a laptop's screen.
const PAGE_WIDTH: f64 = 960.0;
const MOST_MAP_HEIGHT: f64 = 900.0;
/// A tiny map does not fill the page with a few huge cells.
const LARGEST_CELL: f64 = 56.0;
const PADDING: f64 = 20.0;
const LINE_HEIGHT: f64 = 21.0;
/// The first column of a table in pixels, and the second in letters.
const SUBJECT_WIDTH: f64 = 180.0;
const VALUE_LETTERS: usize = 88;
/// The notes take no more room than the map.
const MOST_NOTES: usize = 24;

/// A paragraph under the map.
struct Note {
    margin: Margin,
    text: String,
}

/// What stands to the left of a note.
enum Margin {
    Nothing,
    Swatch(Colour),
    /// Notes with these are the rows of a table.
    Subject(String),
}

impl Note {
    fn plain(text: String) -> Self {
        Self {
            margin: Margin::Nothing,
            text,
        }
    }
}

pub(super) fn document(context: &Context<'_>) -> Limited<Markup> {
    let layout = Layout::of(context, Medium::Picture);
    let story = context.story()?;
    let name = printable(context.view.name);
    let headline = headline(context.view);
    let headline_lines = lines_of(&headline);

    // Room for the rings and badges at the map's edge, in cells.
    let margin = layout.mark * if layout.is_wide() { 2.5 } else { 1.1 };
    let [width, height] = layout.size.map(|size| size + 2.0 * margin);
    let zoom = ((PAGE_WIDTH - 2.0 * PADDING) / width)
        .min(MOST_MAP_HEIGHT / height)
        .min(LARGEST_CELL);
    let top = PADDING + LINE_HEIGHT * (headline_lines.len() + 1) as f64;
    let left = (PAGE_WIDTH - zoom * layout.size[0]) / 2.0;
    let placement = format!(
        "translate({} {}) scale({})",
        short(left),
        short(top + zoom * margin),
        (zoom * 1e5).round() / 1e5
    );
    let bottom = (top + zoom * height).ceil();
    let (notes, note_lines) = write_notes(&notes(context, &story)?, bottom);
    let page_height = bottom + LINE_HEIGHT * note_lines as f64 + PADDING;

    Ok(html! {
        svg
            xmlns="http://www.w3.org/2000/svg"
            width=(PAGE_WIDTH)
            height=(page_height)
            viewBox=(format!("0 0 {PAGE_WIDTH} {page_height}"))
            font-family="system-ui, sans-serif"
            role="img"
        {
            title { (name) ": " (headline) }
            rect width="100%" height="100%" fill="#fff" {}
            (caption(&name, &headline_lines))
            g transform=(placement) {
                (scene(&layout, &story)?)
            }
            (notes)
        }
    })
}

fn caption(name: &str, headline: &[String]) -> Markup {
    html! {
        text x=(PADDING) y=(PADDING + 8.0) font-size="13" fill="#616e7c" {
            (name)
        }
        @for (index, line) in headline.iter().enumerate() {
            @let y = PADDING + 10.0 + LINE_HEIGHT * (index + 1) as f64;
            text x=(PADDING) y=(y) font-size="16" font-weight="700" fill=(Colour::DARK.fill) {
                (line)
            }
        }
    }
}

/// Sets the notes from `top` down. Also returns the lines that they take.
fn write_notes(notes: &[Note], top: f64) -> (Markup, usize) {
    let mut lines = Vec::new();
    for note in notes {
        let (x, text) = match note.margin {
            Margin::Nothing => (PADDING, lines_of(&note.text)),
            Margin::Swatch(_) => (PADDING + 20.0, lines_of(&note.text)),
            Margin::Subject(_) => (
                PADDING + SUBJECT_WIDTH,
                lines_within(&note.text, VALUE_LETTERS),
            ),
        };
        for (index, line) in text.into_iter().enumerate() {
            let y = top + LINE_HEIGHT * (lines.len() as f64 + 0.7);
            lines.push(html! {
                @match (index, &note.margin) {
                    (0, Margin::Swatch(colour)) => {
                        circle cx=(PADDING + 6.0) cy=(short(y - 5.0)) r="6" fill=(colour.fill) {}
                    }
                    (0, Margin::Subject(subject)) => {
                        path d=(format!("M{PADDING} {}H{}", short(y - 15.0), PAGE_WIDTH - PADDING)) stroke="#d9dee3" {}
                        text x=(PADDING) y=(short(y)) font-size="14" font-weight="700" fill=(Colour::DARK.fill) { (subject) }
                    }
                    _ => {}
                }
                text x=(x) y=(short(y)) font-size="14" fill=(Colour::DARK.fill) {
                    (line)
                }
            });
        }
    }
    let markup = html! {
        @for line in &lines {
            (line)
        }
    };
    (markup, lines.len())
}

fn notes(context: &Context<'_>, story: &Story) -> Limited<Vec<Note>> {
    let mut notes = match context.view.answer {
        Answer::Show => show::warnings(context)
            .into_iter()
            .map(Note::plain)
            .collect(),
        Answer::Study(study) => study
            .failures
            .iter()
            .chain([&study.caveat])
            .cloned()
            .map(Note::plain)
            .collect(),
        Answer::Route(route) => route_notes(context, route, story),
        Answer::Check(report) => check_notes(report),
        Answer::Evacuate(result) => evacuation_notes(context, result)?,
    };
    if notes.len() > MOST_NOTES {
        let hidden = notes.len() - MOST_NOTES;
        notes.truncate(MOST_NOTES);
        notes.push(Note::plain(format!("… and {hidden} more")));
    }
    if let Answer::Evacuate(result) = context.view.answer {
        notes.extend(sweep_notes(context, result));
        notes.extend(heat::key(context.map, result).map(Note::plain));
        if !result.assumptions.is_empty() {
            notes.push(Note::plain("Assumptions:".to_owned()));
            notes.extend(assumptions::table(context.map).into_iter().map(|row| Note {
                margin: Margin::Subject(printable(&row.subject)),
                text: row.value,
            }));
        }
        notes.push(Note::plain(CAVEAT.to_owned()));
    }
    Ok(notes)
}

fn route_notes(context: &Context<'_>, route: &Route, story: &Story) -> Vec<Note> {
    let mut notes = Vec::new();
    for obstacle in &route.obstacles {
        notes.push(Note {
            margin: Margin::Swatch(Colour::RED),
            text: obstacle.message.clone(),
        });
    }
    let mut stops = Vec::new();
    for (index, event) in trail::numbered(story).enumerate().take(MOST_EVENTS) {
        // No line breaks inside a stop.
        let stop = format!("({}) {}", index + 1, event_name(context.map, event));
        stops.push(stop.replace(' ', "\u{a0}"));
    }
    if !stops.is_empty() {
        notes.push(Note::plain(stops.join(", ")));
    }
    notes
}

fn check_notes(report: &Report) -> Vec<Note> {
    let mut notes = Vec::new();
    for (index, finding) in report.findings.iter().enumerate() {
        let sign = finding_sign(index, finding.severity);
        notes.push(Note {
            margin: Margin::Swatch(severity_colour(finding.severity)),
            text: format!("{sign} {}: {}", finding.rule, finding.message),
        });
    }
    notes
}

fn evacuation_notes(context: &Context<'_>, result: &Evacuation) -> Limited<Vec<Note>> {
    let mut notes: Vec<Note> = evacuation::remarks(context.map, result)
        .into_iter()
        .map(Note::plain)
        .collect();
    for row in tables::floors(context.map, result, MOST_NOTES).rows {
        let [floor, people, out, walk, from] = &row[..] else {
            continue;
        };
        notes.push(Note::plain(format!(
            "{}: {people} people, all out: {out}; longest walk: {walk} {from}",
            capitalised(floor)
        )));
    }
    let mut exits = Vec::new();
    for place in &result.places {
        if let Some(exit) = context.exit_at(place.at)? {
            exits.push((exit, place));
        }
    }
    exits.sort_by_key(|&(exit, _)| exit);
    for (exit, place) in exits {
        let text = format!(
            "E{}, {}: {} people",
            exit.index() + 1,
            place.name,
            thousands(place.count)
        );
        notes.push(Note {
            margin: Margin::Swatch(Colour::of_exit(exit)),
            text,
        });
    }
    Ok(notes)
}

fn sweep_notes(context: &Context<'_>, result: &Evacuation) -> Vec<Note> {
    let mut notes = Vec::new();
    for row in tables::sweep(result).rows {
        if let [closed, time, change, left_behind, bottleneck] = &row[..] {
            notes.push(format!("Without {closed}: {time} ({change}); left behind: {left_behind}; bottleneck: {bottleneck}"));
        }
    }
    notes.extend(tables::sweep_remarks(context.map, result));
    notes.into_iter().map(Note::plain).collect()
}
