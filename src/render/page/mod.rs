//! The replay page: the picture, controls, and the data that the script plays.

mod chart;
mod crowd;
mod reading;
mod replay;
mod ruler;
mod scenery;
pub(crate) mod script;
mod walk;
mod ways;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde::Serialize;

use super::Answer;
use super::context::Context;
use super::picture::layout::{Layout, Medium, Point, short};
use super::picture::scene::scene;
use super::symbols::Colour;
use super::text::headline;
use crate::base::Limited;
use crate::base::text::printable;
use replay::Replay;
use ruler::Ruler;
use walk::WalkData;

const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

pub(crate) const STYLE: &str = include_str!("page.css");

/// All that the viewer shows of one answer.
#[derive(Serialize)]
pub(crate) struct Parts {
    headline: String,
    /// These two are markup.
    scene: String,
    panel: String,
    data: Data,
}

/// What the script is given. `script/data.js` has its types.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data {
    size: Point,
    mark: f64,
    least_shrink: f64,
    floor_size: [u32; 2],
    floors: Vec<Floor>,
    gap: f64,
    /// The places that have a label.
    names: Vec<(Point, String)>,
    last_moment: usize,
    walk: Option<WalkData>,
    crowd: Option<Replay>,
}

#[derive(Serialize)]
struct Floor {
    name: String,
    origin: Point,
    ruler: Option<Ruler>,
}

pub(super) fn parts(context: &Context<'_>) -> Limited<Parts> {
    let map = context.map;
    let layout = Layout::of(context, Medium::Page);
    let story = context.story()?;
    let scene = scene(&layout, &story)?;
    let floor = |floor: u32| Floor {
        name: printable(&map.floor_heading(floor)),
        origin: layout.origin(floor),
        ruler: Ruler::of(&layout, floor),
    };
    let mut data = Data {
        size: layout.size,
        mark: layout.mark,
        least_shrink: layout.least_shrink(),
        floor_size: [map.width(), map.height()],
        floors: (0..map.floors()).map(floor).collect(),
        gap: layout.gap(),
        names: names(&layout)?,
        last_moment: 0,
        walk: None,
        crowd: None,
    };
    let panel;
    if let Answer::Evacuate(result) = context.view.answer {
        panel = crowd::panel(&layout, result)?;
        if !result.plan.is_empty() {
            data.last_moment = result.time.unwrap_or(0) as usize;
            data.crowd = Some(Replay::of(&layout, result)?);
        }
    } else {
        panel = walk::panel(&layout, &story)?;
        if !story.frames.is_empty() {
            data.last_moment = story.frames.len() - 1;
            data.walk = Some(WalkData::of(&layout, &story)?);
        }
    }
    Ok(Parts {
        headline: printable(&headline(context.view)),
        scene: scene.into_string(),
        panel: panel.into_string(),
        data,
    })
}

pub(super) fn page(context: &Context<'_>) -> Limited<Markup> {
    if let Answer::Study(study) = context.view.answer {
        return super::study::document(context, study);
    }
    let parts = parts(context)?;
    // No tag can start inside the data, whatever the labels hold.
    let json = serde_json::to_string(&parts.data)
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
                style { (PreEscaped(STYLE)) }
            }
            body {
                header {
                    p { (name) }
                    h1 { (parts.headline) }
                }
                main { (viewer(PreEscaped(parts.scene))) }
                aside { (PreEscaped(parts.panel)) }
                script #data type="application/json" { (PreEscaped(json)) }
                script { (PreEscaped(script::joined())) }
            }
        }
    })
}

fn names(layout: &Layout<'_>) -> Limited<Vec<(Point, String)>> {
    let Layout { context, map, .. } = layout;
    let places = context.places()?;
    let mut names = Vec::new();
    for place in places.ids() {
        if let Some(label) = &map.tile(places.first(place)).label {
            context.charge(16 + label.len())?;
            names.push((
                layout.middle(places.cells(place)).map(short),
                printable(label),
            ));
        }
    }
    Ok(names)
}

/// A button in the panel that shows a point of the map, with a name under it.
fn spot(point: Point, name: &str, content: &Markup) -> Markup {
    let [x, y] = point.map(short);
    html! {
        button data-spot=(format!("{x} {y}")) data-name=(name) title=(name) { (content) }
    }
}

fn chip(colour: Colour, text: &str) -> Markup {
    html! {
        span.chip style={ "background:" (colour.fill) ";color:" (colour.ink) } { (text) }
    }
}

/// The map's layers and their controls, which the script fits to the data.
pub(crate) fn viewer(scene: Markup) -> Markup {
    html! {
        div #stage {
            svg #scene role="img" aria-label="The map" { (scene) }
            svg #live aria-hidden="true" {}
            canvas #overlay aria-hidden="true" {}
            svg #titles aria-hidden="true" {}
            output #position {}
        }
        nav {
            div.time hidden {
                button #back title="Step back (←)" aria-label="Step back" { "‹" }
                button #play title="Play or pause (space)" { "Play" }
                button #forward title="Step forward (→)" aria-label="Step forward" { "›" }
                input #scrub type="range" min="0" value="0" aria-label="Time";
                output #clock {}
                select #speed aria-label="Speed" title="Speed ([ and ])" {}
            }
            div.view {
                select #floor aria-label="Floor" title="Floor (page up, page down)" hidden {
                    option value="-1" {}
                }
                button #out title="Zoom out (−)" aria-label="Zoom out" { "−" }
                button #in title="Zoom in (+)" aria-label="Zoom in" { "+" }
                button #fit title="Fit (0)" { "Fit" }
                button #theme title="Light or dark" aria-label="Light or dark" { "◐" }
            }
        }
    }
}
