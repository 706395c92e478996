//! The replay page: the picture, controls, and the data that the script plays.

mod crowd;
mod replay;
mod scenery;
mod walk;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use replay::Replay;
use serde::Serialize;
use walk::WalkData;

use super::Answer;
use super::context::Context;
use super::picture::layout::{Layout, Point};
use super::picture::scene::{People, scene};
use super::text::headline;
use crate::budget::Limited;
use crate::map::Map;
use crate::text::printable;

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// About the bytes of markup for a row of a list or table, apart from its text.
const BYTES_A_ROW: usize = 150;

/// What the script is given.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data {
    size: Point,
    mark: f64,
    floor_size: [u32; 2],
    floors: Vec<Point>,
    walk: Option<WalkData>,
    crowd: Option<Replay>,
}

pub(super) fn page(context: &Context<'_>) -> Limited<Markup> {
    let map = context.map;
    let layout = Layout::of(context);
    let story = context.story()?;
    let scene = scene(&layout, &story, People::LeftOut)?;
    let mut data = Data {
        size: layout.size,
        mark: layout.mark,
        floor_size: [map.width(), map.height()],
        floors: (0..map.floors())
            .map(|floor| layout.origin(floor))
            .collect(),
        walk: None,
        crowd: None,
    };
    let last_moment;
    let panel;
    if let Answer::Evacuate(result) = context.view.answer {
        let replay = Replay::of(&layout, result)?;
        last_moment = result.time.unwrap_or(0) as usize;
        panel = crowd::panel(context, result, &replay)?;
        data.crowd = Some(replay);
    } else {
        last_moment = story.frames.len().saturating_sub(1);
        panel = walk::panel(context, &story)?;
        if !story.frames.is_empty() {
            data.walk = Some(WalkData::of(&layout, &story)?);
        }
    }
    // No tag can start inside the data, whatever the labels hold.
    let json = serde_json::to_string(&data)
        .expect("it is all numbers and strings")
        .replace('<', "\\u003c");
    let name = printable(context.view.name);

    Ok(html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (name) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    p { (name) }
                    h1 { (printable(&headline(context.view))) }
                }
                main {
                    div #stage {
                        svg #scene role="img" aria-label="The map" { (scene) }
                        svg #live aria-hidden="true" {}
                    }
                    (controls(map, last_moment))
                }
                aside { (panel) }
                script #data type="application/json" { (PreEscaped(json)) }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    })
}

fn controls(map: &Map, last_moment: usize) -> Markup {
    let floors = map.floors();
    html! {
        nav {
            div.time hidden[last_moment == 0] {
                button #back title="Step back (←)" aria-label="Step back" { "‹" }
                button #play title="Play or pause (space)" { "Play" }
                button #forward title="Step forward (→)" aria-label="Step forward" { "›" }
                input #scrub type="range" min="0" max=(last_moment) value="0" aria-label="Time";
                output #clock {}
            }
            div.view {
                select #floor aria-label="Floor" title="Floor (page up, page down)" hidden[floors == 1] {
                    option value="-1" { "All floors" }
                    @for floor in 0..floors {
                        option value=(floor) { (printable(&map.floor_heading(floor))) }
                    }
                }
                button #out title="Zoom out (−)" aria-label="Zoom out" { "−" }
                button #in title="Zoom in (+)" aria-label="Zoom in" { "+" }
                button #fit title="Fit (0)" { "Fit" }
            }
        }
    }
}
