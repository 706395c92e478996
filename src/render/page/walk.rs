//! The page's panel and data for a map, a route or a check.

use maud::{Markup, html};
use serde::Serialize;

use super::BYTES_A_ROW;
use super::scenery::Scenery;
use crate::Report;
use crate::budget::Limited;
use crate::render::Answer;
use crate::render::context::Context;
use crate::render::legend::legend;
use crate::render::picture::layout::{Layout, Point, short};
use crate::render::picture::scene::{finding_sign, severity_colour};
use crate::render::symbols::Colour;
use crate::render::text::route::event_name;
use crate::story::Story;
use crate::text::{decimal, printable, thousands};

const BYTES_A_FRAME: usize = 32;

/// A walk has many frames, so these are lists in the JSON and not objects.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct WalkData {
    starts: Vec<Point>,
    /// `x, y, floor, person, seconds`
    frames: Vec<(f64, f64, u32, usize, f64)>,
    /// `name, letter, fill, ink`
    keys: Vec<(String, char, &'static str, &'static str)>,
    /// `frame, key, change`
    changes: Vec<(usize, usize, i64)>,
    ends_badly: bool,
    scenery: Scenery,
}

impl WalkData {
    pub(super) fn of(layout: &Layout<'_>, story: &Story) -> Limited<Self> {
        let Layout { context, map, .. } = layout;
        let mut data = Self {
            starts: map.starts().map(|start| layout.centre(start)).collect(),
            frames: Vec::new(),
            keys: Vec::new(),
            changes: story
                .key_changes
                .iter()
                .map(|change| (change.frame, change.key.index(), change.by))
                .collect(),
            ends_badly: matches!(context.view.answer, Answer::Check(_)),
            scenery: Scenery::of(layout, story)?,
        };
        for frame in &story.frames {
            context.charge(BYTES_A_FRAME)?;
            let [x, y] = layout.centre(frame.cell);
            data.frames.push((
                x,
                y,
                map.pos(frame.cell).floor,
                frame.person,
                short(frame.seconds),
            ));
        }
        for (key, name) in map.key_names.all().iter_enumerated() {
            let colour = Colour::of_key(key);
            data.keys.push((
                printable(name),
                context.symbols.letter(key),
                colour.fill,
                colour.ink,
            ));
        }
        Ok(data)
    }
}

pub(super) fn panel(context: &Context<'_>, story: &Story) -> Limited<Markup> {
    Ok(html! {
        @if let Answer::Check(report) = context.view.answer {
            (findings(context, report)?)
        }
        @if let Answer::Route(route) = context.view.answer {
            @for obstacle in &route.obstacles {
                p { (row_text(context, &obstacle.message)?) }
            }
        }
        @if story.frames.is_empty() {
            (contents(context))
        } @else {
            (events(context, story)?)
        }
    })
}

fn row_text(context: &Context<'_>, text: &str) -> Limited<String> {
    context.charge(BYTES_A_ROW + text.len())?;
    Ok(printable(text))
}

fn findings(context: &Context<'_>, report: &Report) -> Limited<Markup> {
    Ok(html! {
        h2 { "Findings" }
        @if report.findings.is_empty() {
            p { "None." }
        }
        ul.findings {
            @for (index, finding) in report.findings.iter().enumerate() {
                li {
                    b style={ "color:" (severity_colour(finding.severity).fill) } {
                        (finding_sign(index, finding.severity)) " " (finding.rule)
                    }
                    " " (row_text(context, &finding.message)?)
                }
            }
        }
    })
}

fn contents(context: &Context<'_>) -> Markup {
    html! {
        h2 { "On the map" }
        ul.findings {
            @for entry in legend(context.map, &context.symbols) {
                li { (entry.meaning) " (" (thousands(entry.cells)) ")" }
            }
        }
    }
}

fn events(context: &Context<'_>, story: &Story) -> Limited<Markup> {
    Ok(html! {
        p #mistake hidden { "This step is the mistake: the goal is now out of reach." }
        h2 { "Keys held" }
        p #keys {}
        h2 { "What happens" }
        ol #events {
            @for event in &story.events {
                li {
                    button data-frame=(event.step) {
                        span { (decimal(short(story.frames[event.step].seconds))) }
                        (row_text(context, &event_name(context.map, event))?)
                    }
                }
            }
        }
    })
}
