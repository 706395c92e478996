//! The replay page: the picture, controls, and the data that the script plays.

use std::collections::BTreeMap;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::{Value, json};

use super::crowd::Replay;
use super::layout::{Layout, short};
use super::symbols::{Colour, Symbols};
use super::{Answer, View, evacuation, svg, words};
use crate::Evacuation;
use crate::evacuate::CAVEAT;
use crate::map::{KeyId, Kind};
use crate::story::{Deed, Story};
use crate::text::{decimal, printable, thousands};

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

pub(super) fn page(view: &View<'_>) -> Markup {
    let (map, layout, story) = (view.map, Layout::of(view.map), view.story());
    let crowd = if let Answer::Evacuate(result) = view.answer {
        Some((result, Replay::of(&layout, result)))
    } else {
        None
    };
    let last = crowd
        .as_ref()
        .map_or(story.frames.len().saturating_sub(1), |(result, _)| {
            result.time.unwrap_or(0) as usize
        });
    let data = json!({
        "size": layout.size,
        "mark": layout.mark,
        "floorSize": [map.width(), map.height()],
        "floors": (0..map.floors()).map(|floor| layout.origin(floor)).collect::<Vec<_>>(),
        "walk": (!story.frames.is_empty()).then(|| walk(view, &layout, &story)),
        "crowd": crowd.as_ref().map(|(_, replay)| replay),
    });
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (printable(view.name)) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header { p { (printable(view.name)) } h1 { (view.headline()) } }
                main {
                    div #stage { svg #scene role="img" aria-label="The map" {
                        (svg::scene(view, &layout, &story, false)) } svg #live aria-hidden="true" {} }
                    (controls(map.floors(), last))
                }
                aside {
                    @match (view.answer, &crowd) {
                        (_, Some((result, replay))) => (crowd_panel(view, result, replay)),
                        _ => (walk_panel(view, &story)),
                    }
                }
                // No tag can start inside the data, whatever the labels hold.
                script #data type="application/json" { (PreEscaped(data.to_string().replace('<', "\\u003c"))) }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    }
}

fn controls(floors: u32, last: usize) -> Markup {
    html! {
        nav {
            div.time hidden[last == 0] {
                button #back title="Step back (←)" aria-label="Step back" { "‹" }
                button #play title="Play or pause (space)" { "Play" }
                button #forward title="Step forward (→)" aria-label="Step forward" { "›" }
                input #scrub type="range" min="0" max=(last) value="0" aria-label="Time";
                output #clock {}
            }
            div.view {
                select #floor aria-label="Floor" title="Floor (page up, page down)" hidden[floors == 1] {
                    option value="-1" { "All floors" }
                    @for floor in 0..floors { option value=(floor) { "Floor " (floor) } }
                }
                button #out title="Zoom out (−)" aria-label="Zoom out" { "−" }
                button #in title="Zoom in (+)" aria-label="Zoom in" { "+" }
                button #fit title="Fit (0)" { "Fit" }
            }
        }
    }
}

/// The frames of a walk, and the keys in hand from each frame at which they change.
fn walk(view: &View<'_>, layout: &Layout<'_>, story: &Story) -> Value {
    let (map, symbols, starts) = (view.map, Symbols::of(view.map), view.map.starts());
    let mut stock = BTreeMap::<KeyId, i64>::new();
    starts
        .iter()
        .flat_map(|&start| map.people_on(start).1)
        .for_each(|&(key, count)| *stock.entry(key).or_default() += i64::from(count));
    let mut changes: Vec<(usize, KeyId, i64)> = stock
        .into_iter()
        .map(|(key, count)| (0, key, count))
        .collect();
    for event in &story.events {
        match (event.deed, map.kind(event.cell)) {
            (Deed::Takes, _) => changes.extend(
                map.gifts(event.cell)
                    .iter()
                    .map(|&key| (event.frame, key, 1)),
            ),
            (
                Deed::Opens,
                Kind::Door {
                    needs,
                    spends: true,
                },
            ) => changes.extend(
                needs
                    .iter()
                    .map(|&(key, count)| (event.frame, key, -i64::from(count))),
            ),
            _ => {}
        }
    }
    let key = |(key, name): (KeyId, &String)| {
        json!([
            printable(name),
            symbols.letter(key),
            Colour(key as usize).fill(),
            Colour(key as usize).ink()
        ])
    };
    let frame = |frame: &crate::story::Frame| {
        let [x, y] = layout.centre(frame.cell);
        json!([
            x,
            y,
            map.pos(frame.cell).floor,
            frame.person,
            short(frame.seconds)
        ])
    };
    json!({
        "starts": starts.iter().map(|&start| layout.centre(start)).collect::<Vec<_>>(),
        "frames": story.frames.iter().map(frame).collect::<Vec<_>>(),
        "keys": (0..).zip(&map.key_names).map(key).collect::<Vec<_>>(),
        "changes": changes,
        "endsBadly": matches!(view.answer, Answer::Check(_)),
    })
}

fn walk_panel(view: &View<'_>, story: &Story) -> Markup {
    let map = view.map;
    html! {
        @if let Answer::Check(report) = view.answer {
            h2 { "Findings" }
            @if report.findings.is_empty() { p { "None." } }
            ul.findings {
                @for (index, finding) in report.findings.iter().enumerate() {
                    li { b style={ "color:" (svg::severity_colour(finding.severity)) } {
                        (svg::finding_sign(index, finding.severity)) " " (finding.rule) } " "
                        (printable(&finding.message)) }
                }
            }
        }
        @if let Answer::Route(route) = view.answer {
            @for obstacle in &route.obstacles { p { (printable(&obstacle.message)) } }
        }
        @if story.frames.is_empty() {
            h2 { "On the map" }
            ul.findings { @for entry in super::board::legend(map) { li { (entry.meaning) " (" (thousands(entry.cells))
                ")" } } }
        } @else {
            p #mistake hidden { "This step is the mistake: the goal is now out of reach." }
            h2 { "Keys held" }
            p #keys {}
            h2 { "What happens" }
            ol #events {
                @for event in &story.events {
                    li { button data-frame=(event.frame) { span { (decimal(short(story.frames[event.frame].seconds))) }
                        (printable(&words::deed(map, event))) } }
                }
            }
        }
    }
}

fn crowd_panel(view: &View<'_>, result: &Evacuation, replay: &Replay) -> Markup {
    let symbols = Symbols::of(view.map);
    html! {
        @for remark in evacuation::remarks(view.map, result) { p { (printable(&remark)) } }
        p.small { "A dot has the colour of its exit. A grey disc grows with a queue, and a red ring marks the bottleneck." }
        h2 { "People out: " output #count {} }
        (chart(result, replay))
        h2 { "Places" }
        table {
            thead { tr { th { "Place" } th { "People" } th { "Busy (s)" } th { "Longest queue" } th { "Queue now" } } }
            tbody {
                @for place in &result.places {
                    tr.bottleneck[place.bottleneck] {
                        td {
                            @if let Some(exit) = symbols.exit_at(view.map, place.at) { span.chip style={ "background:"
                                (Colour(exit).fill()) ";color:" (Colour(exit).ink()) } { "E" (exit + 1) } }
                            (printable(&place.name)) @if place.bottleneck { " " b { "bottleneck" } }
                        }
                        td { (thousands(place.count)) } td { (thousands(place.busy.into())) } td {
                            (thousands(place.longest_queue)) } td.queue {}
                    }
                }
            }
        }
        p.small { @if replay.is_sample { "The dots are an even sample of the people; all numbers count everyone. " }
            (CAVEAT) }
    }
}

/// People out against time, for the plan and for everyone's own fastest way.
fn chart(result: &Evacuation, replay: &Replay) -> Markup {
    let ticks = result
        .time
        .max(result.nearest_exit_time)
        .unwrap_or(0)
        .max(1);
    let curve = |points: &[(u32, u64)]| {
        let step = |&(tick, out): &(u32, u64)| {
            format!(
                "H{}V{}",
                short(300.0 * f64::from(tick) / f64::from(ticks)),
                short(120.0 - 120.0 * out as f64 / result.people.max(1) as f64)
            )
        };
        format!("M0 120{}H300", points.iter().map(step).collect::<String>())
    };
    html! {
        svg #chart viewBox="-56 -10 370 170" data-ticks=(ticks) role="img" aria-label="People out over time" {
            path d="M0 0V120H300" fill="none" stroke="#9aa5b1" {}
            path d=(curve(&replay.nearest)) fill="none" stroke="#d55e00" stroke-width="2" stroke-dasharray="5 3" {}
            path d=(curve(&replay.out)) fill="none" stroke="#0072b2" stroke-width="2" {}
            path #cursor d="M0 0V120" stroke="#1f2933" {}
            text x="-5" y="4" text-anchor="end" { (thousands(result.people)) }
            text x="-5" y="124" text-anchor="end" { "0" }
            text x="300" y="134" text-anchor="end" { (thousands(ticks.into())) " s" }
            path d="M0 150h22" stroke="#0072b2" stroke-width="2" {}
            text x="27" y="154" { "this plan" }
            path d="M110 150h22" stroke="#d55e00" stroke-width="2" stroke-dasharray="5 3" {}
            text x="137" y="154" { "nearest exits" }
        }
    }
}
