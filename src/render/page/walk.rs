//! The page's panel and data for a map, a route, a check or a study.

use maud::{Markup, html};
use serde::Serialize;

use super::scenery::Scenery;
use super::{chip, reading, spot};
use crate::answer::story::Story;
use crate::answer::{Action, Event, Report};
use crate::base::Limited;
use crate::base::text::{decimal, printable};
use crate::map::{Map, Pos};
use crate::render::context::Context;
use crate::render::picture::layout::{Layout, Point, short};
use crate::render::picture::scene::{finding_sign, severity_colour};
use crate::render::symbols::Colour;
use crate::render::text::route::event_name;
use crate::render::text::{counts_steps, step_noun};
use crate::render::{Answer, study};

/// A walk has many frames, so these are lists in the JSON and not objects.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct WalkData {
    walkers: Vec<Walker>,
    /// What the clock counts, if that is not seconds.
    unit: Option<&'static str>,
    /// `x, y, floor, person, seconds`
    frames: Vec<(f64, f64, u32, usize, f64)>,
    /// `name, letter, fill, ink`
    keys: Vec<(String, char, &'static str, &'static str)>,
    /// `frame, key, change`
    changes: Vec<(usize, usize, i64)>,
    ends_badly: bool,
    scenery: Scenery,
}

#[derive(Serialize)]
struct Walker {
    start: Point,
    fill: &'static str,
    ink: &'static str,
}

fn is_team(map: &Map) -> bool {
    map.starts().nth(1).is_some()
}

impl WalkData {
    pub(super) fn of(layout: &Layout<'_>, story: &Story) -> Limited<Self> {
        let Layout { context, map, .. } = layout;
        let mut data = Self {
            walkers: Vec::new(),
            unit: counts_steps(map).then(|| step_noun(map)),
            frames: Vec::new(),
            keys: Vec::new(),
            changes: story
                .key_changes
                .iter()
                .map(|change| (change.frame, change.key.index(), change.by))
                .collect(),
            ends_badly: context.witness().is_some(),
            scenery: Scenery::of(layout, story)?,
        };
        let is_team = is_team(map);
        for (person, start) in map.starts().enumerate() {
            let Colour { fill, ink, .. } = if is_team {
                Colour::of_person(person)
            } else {
                Colour::DARK
            };
            data.walkers.push(Walker {
                start: layout.centre(start),
                fill,
                ink,
            });
        }
        for frame in &story.frames {
            context.charge_numbers(4)?;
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

pub(super) fn panel(layout: &Layout<'_>, story: &Story) -> Limited<Markup> {
    let context = layout.context;
    let mut summary = String::new();
    if let Answer::Study(result) = context.view.answer {
        study::write(result, &mut summary)?;
    }
    Ok(html! {
        @if !summary.is_empty() {
            pre.summary { (summary.trim_start_matches('\n')) }
        }
        @if let Answer::Check(report) = context.view.answer {
            (findings(layout, report)?)
        }
        @if let Answer::Route(route) = context.view.answer {
            @if !route.obstacles.is_empty() {
                h2 { "What is in the way" }
            }
            ul.findings {
                @for obstacle in &route.obstacles {
                    li { (remark(layout, obstacle.at, &chip(Colour::RED, "✕"), &obstacle.message)?) }
                }
            }
        }
        (reading::grave_warnings(layout)?)
        @if !story.frames.is_empty() {
            (events(context, story)?)
        }
        (reading::other_warnings(layout)?)
        (reading::ledger(layout)?)
        (reading::contents(layout)?)
    })
}

fn row_text(context: &Context<'_>, text: &str) -> Limited<String> {
    context.charge_elements(1, text)?;
    Ok(printable(text))
}

/// A sign and a sentence. If it is about a cell, a click shows that.
fn remark(layout: &Layout<'_>, at: Option<Pos>, sign: &Markup, message: &str) -> Limited<Markup> {
    let content = html! { (sign) (row_text(layout.context, message)?) };
    Ok(match at.zip(at.and_then(|at| layout.map.cell_at(at))) {
        Some((at, cell)) => spot(layout.centre(cell), &at.to_string(), &content),
        None => content,
    })
}

fn findings(layout: &Layout<'_>, report: &Report) -> Limited<Markup> {
    Ok(html! {
        h2 { "Findings" }
        @if report.findings.is_empty() {
            p { "None." }
        }
        ul.findings {
            @for (index, finding) in report.findings.iter().enumerate() {
                @let sign = format!("{} {}", finding_sign(index, finding.severity), finding.rule);
                li data-finding=(index) {
                    (remark(layout, finding.at, &chip(severity_colour(finding.severity), &sign), &finding.message)?)
                }
            }
        }
    })
}

/// A list has room to say what is done to a thing, where a sentence only names it.
fn deed(map: &Map, event: &Event) -> String {
    let name = event_name(map, event);
    let door = map.cell_at(event.at).and_then(|cell| map.kind(cell).door());
    match (event.action, door) {
        (Action::Takes, _) => format!("took {name}"),
        (Action::Presses, _) => format!("pressed {name}"),
        (Action::Opens, _) => format!("opened {name}"),
        (Action::Pays, Some(door)) => {
            format!(
                "spent key {} on {name}",
                map.describe_condition(&door.condition)
            )
        }
        _ => name,
    }
}

fn events(context: &Context<'_>, story: &Story) -> Limited<Markup> {
    let is_team = is_team(context.map);
    let unit = if counts_steps(context.map) { "" } else { " s" };
    Ok(html! {
        p #mistake hidden { "This step is the mistake: the goal is now out of reach." }
        h2 { "Keys held" }
        p #keys {}
        h2 { "What happens" }
        ol #events {
            @for event in &story.events {
                li {
                    button data-frame=(event.step) {
                        span.when { (decimal(short(story.frames[event.step].seconds))) (unit) }
                        @if is_team {
                            (chip(Colour::of_person(event.person), &event.person.to_string()))
                        }
                        (row_text(context, &deed(context.map, event))?)
                    }
                }
            }
        }
    })
}
