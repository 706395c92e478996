//! The map with the answer on it, in cells. The picture and the page both show it.

use maud::{Markup, html};
use rustc_hash::FxHashMap;

use super::layout::{Layout, Medium};
use super::marks::{self, MOST_MARKERS};
use super::{floor_plan, heat, mechanics, shapes, trail, warnings};
use crate::answer::story::Story;
use crate::answer::{Evacuation, Report, Route, Severity};
use crate::base::Limited;
use crate::base::text::decimal;
use crate::map::{Cell, Pos};
use crate::render::Answer;
use crate::render::symbols::Colour;
use crate::render::text::evacuation::main_exits;

/// The radius of a ring that just holds a cell, in markers.
const TIGHT_RING: f64 = 0.72;

pub(in crate::render) fn scene(layout: &Layout<'_>, story: &Story) -> Limited<Markup> {
    Ok(html! {
        (marks::terrain(layout)?)
        g class="trail" {
            (trail::line(layout, story)?)
        }
        @match layout.context.view.answer {
            Answer::Show | Answer::Study(_) => {
                (floor_plan::thin_walls(layout)?)
                (walk(layout, story)?)
                (floor_plan::openings(layout, &layout.map.openings())?)
                @for doubt in layout.map.doubts() {
                    (ring(layout, doubt.at, ring_radius(layout), Colour::AMBER, "?", &doubt.message)?)
                }
            }
            Answer::Route(route) => {
                (walk(layout, story)?)
                (obstacles(layout, route)?)
            }
            Answer::Check(report) => {
                (walk(layout, story)?)
                (findings(layout, report)?)
            }
            Answer::Evacuate(result) => {
                (evacuation(layout, result)?)
            }
        }
        (warnings::badges(layout)?)
    })
}

fn walk(layout: &Layout<'_>, story: &Story) -> Limited<Markup> {
    Ok(html! {
        (marks::fixtures(layout, false)?)
        (mechanics::blocks(layout)?)
        (marks::starts(layout)?)
        (trail::numbers(layout, story)?)
    })
}

/// In markers.
fn ring_radius(layout: &Layout<'_>) -> f64 {
    if layout.is_wide() { 1.5 } else { TIGHT_RING }
}

fn ring(
    layout: &Layout<'_>,
    at: Option<Pos>,
    radius: f64,
    colour: Colour,
    sign: &str,
    title: &str,
) -> Limited<Markup> {
    let Some(cell) = at.and_then(|at| layout.map.cell_at(at)) else {
        return Ok(html! {});
    };
    layout.context.charge_elements(2, title)?;
    let centre = layout.centre(cell);
    Ok(layout.sign(
        centre,
        shapes::ring(centre, radius * layout.mark, colour, sign, title, 0),
    ))
}

fn obstacles(layout: &Layout<'_>, route: &Route) -> Limited<Markup> {
    let radius = ring_radius(layout);
    Ok(html! {
        @for obstacle in &route.obstacles {
            (ring(layout, obstacle.at, radius, Colour::RED, "✕", &obstacle.message)?)
        }
    })
}

/// The most severe finding on a cell comes first, and gives the ring its colour.
fn findings(layout: &Layout<'_>, report: &Report) -> Limited<Markup> {
    let radius = ring_radius(layout) * layout.mark;
    let mut on_cell = FxHashMap::<Cell, usize>::default();
    let mut rings = Vec::new();
    for (index, finding) in report.findings.iter().enumerate() {
        let Some(cell) = finding.at.and_then(|at| layout.map.cell_at(at)) else {
            continue;
        };
        layout.context.charge_elements(2, &finding.message)?;
        let earlier = on_cell.entry(cell).or_default();
        let centre = layout.centre(cell);
        let colour = severity_colour(finding.severity);
        let sign = finding_sign(index, finding.severity);
        rings.push(layout.sign(
            centre,
            shapes::ring(centre, radius, colour, &sign, &finding.message, *earlier),
        ));
        *earlier += 1;
    }
    Ok(html! {
        @for ring in &rings {
            (ring)
        }
    })
}

pub(in crate::render) fn severity_colour(severity: Severity) -> Colour {
    match severity {
        Severity::Note => Colour::SLATE,
        Severity::Warning => Colour::AMBER,
        Severity::Error => Colour::RED,
    }
}

/// `E1`, `W2`, `N3`: how severe a finding is, and its place in the list.
pub(in crate::render) fn finding_sign(index: usize, severity: Severity) -> String {
    let letter = match severity {
        Severity::Note => 'N',
        Severity::Warning => 'W',
        Severity::Error => 'E',
    };
    format!("{letter}{}", index + 1)
}

fn evacuation(layout: &Layout<'_>, result: &Evacuation) -> Limited<Markup> {
    let trapped = result
        .trapped
        .iter()
        .filter_map(|&at| layout.map.cell_at(at));
    Ok(html! {
        (heat::bands(layout, result)?)
        @if layout.medium == Medium::Picture {
            (people_by_exit(layout, result)?)
        }
        (floor_plan::openings(layout, &result.openings)?)
        @for walk in result.floors.iter().filter_map(|floor| floor.longest_walk) {
            @let title = format!("longest walk: {} m", decimal(walk.metres));
            (ring(layout, Some(walk.from), ring_radius(layout), Colour::SLATE, "L", &title)?)
        }
        // The exits come after the rings, which would hide the busiest.
        (bottleneck(layout, result)?)
        (marks::fixtures(layout, true)?)
        (marks::dots(layout, trapped, "#000")?)
        @for &at in result.trapped.iter().take(MOST_MARKERS) {
            (ring(layout, Some(at), TIGHT_RING, Colour::RED, "✕", "trapped")?)
        }
        @for &at in &result.edits.closed {
            (ring(layout, Some(at), ring_radius(layout), Colour::DARK, "✕", "closed")?)
        }
    })
}

fn people_by_exit(layout: &Layout<'_>, result: &Evacuation) -> Limited<Markup> {
    let mut starts = layout.context.exits()?.table(Vec::new());
    for (start, exit) in main_exits(layout.context, result)? {
        starts[exit].push(start);
    }
    Ok(html! {
        @for (exit, cells) in starts.into_iter_enumerated() {
            (marks::dots(layout, cells, Colour::of_exit(exit).fill)?)
        }
    })
}

fn bottleneck(layout: &Layout<'_>, result: &Evacuation) -> Limited<Markup> {
    let context = layout.context;
    // A little wider than other rings, to hold an exit's badge.
    let radius = 1.25 * ring_radius(layout) * layout.mark;
    let mut rings = Vec::new();
    let choices = result
        .bottleneck
        .iter()
        .flat_map(|bottleneck| &bottleneck.choices);
    for place in choices.flat_map(|remedy| &remedy.places) {
        context.charge_elements(2, "")?;
        let middle = match (&place.opening, context.place_at(place.at)?) {
            (Some(opening), _) => layout.of_pixel(opening.at.floor, opening.span().middle()),
            (None, Some(id)) => Some(layout.middle(context.places()?.cells(id))),
            (None, None) => None,
        };
        let Some(middle) = middle else {
            continue;
        };
        let title = format!("bottleneck: {}", place.name);
        rings.push(layout.sign(
            middle,
            shapes::ring(middle, radius, Colour::RED, "!", &title, 0),
        ));
    }
    Ok(html! {
        @for ring in rings {
            (ring)
        }
    })
}
