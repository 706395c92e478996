//! The picture: a caption, the map with the answer on it, and a key.

use maud::{Markup, html};

use super::layout::{Layout, short};
use super::marks::{self, INK};
use super::symbols::{Colour, Symbols};
use super::words::wrapped;
use super::{Answer, View, crowd, evacuation, trail, words};
use crate::evacuate::CAVEAT;
use crate::map::Pos;
use crate::story::Story;
use crate::text::{printable, thousands};
use crate::{Evacuation, Severity};

pub(super) const ALARM: &str = "#c92a2a";
const PAGE_WIDTH: f64 = 960.0;
const PADDING: f64 = 20.0;
const LINE_HEIGHT: f64 = 21.0;
const MOST_NOTES: usize = 24;

/// The map and the answer, in cells. A page moves the people itself, so it leaves them out.
pub(super) fn scene(
    view: &View<'_>,
    layout: &Layout<'_>,
    story: &Story,
    with_crowd: bool,
) -> Markup {
    let (map, symbols) = (view.map, Symbols::of(view.map));
    let ring = |at: Pos, scale: f64, colour: &str, sign: &str, title: &str| {
        html! {
            @if let Some(cell) = map.cell_at(at) { (marks::ring(layout.centre(cell), scale * layout.mark, colour, sign,
                title)) }
        }
    };
    let scale = if map.width() > 30 { 1.5 } else { 0.72 };
    html! {
        (marks::terrain(layout))
        g class="trail" { (trail::line(layout, story)) }
        @match view.answer {
            Answer::Evacuate(result) => {
                @if with_crowd { (people(layout, &symbols, result)) }
                (marks::fixtures(layout, &symbols, true))
                (marks::dots(layout, result.trapped.iter().filter_map(|&at| map.cell_at(at)), "#000"))
                @for &at in result.trapped.iter().take(64) { (ring(at, 0.72, ALARM, "✕", "trapped")) }
                @for place in result.places.iter().filter(|place| place.bottleneck) {
                    @if let Some(middle) = crowd::middle_of(layout, place.at) {
                        (marks::ring(middle, 1.25 * scale * layout.mark, ALARM, "!",
                        &format!("bottleneck: {}", place.name))) }
                }
            }
            _ => { (marks::fixtures(layout, &symbols, false)) (marks::starts(layout)) (trail::numbers(layout, story)) }
        }
        @match view.answer {
            Answer::Check(report) => @for (index, finding) in report.findings.iter().enumerate().rev() {
                @if let Some(at) = finding.at { (ring(at, scale, severity_colour(finding.severity),
                    &finding_sign(index, finding.severity), &finding.message)) }
            },
            Answer::Route(route) => @for obstacle in &route.obstacles {
                @if let Some(at) = obstacle.at { (ring(at, scale, ALARM, "✕", &obstacle.message)) }
            },
            _ => {}
        }
    }
}

pub(super) fn severity_colour(severity: Severity) -> &'static str {
    ["#52606d", "#9c6500", ALARM][severity as usize]
}

/// `E1`, `W2`, `N3`: how severe a finding is, and its place in the list.
pub(super) fn finding_sign(index: usize, severity: Severity) -> String {
    format!("{}{}", ['N', 'W', 'E'][severity as usize], index + 1)
}

fn people(layout: &Layout<'_>, symbols: &Symbols, result: &Evacuation) -> Markup {
    let mut by_exit = vec![Vec::new(); symbols.exits.all.len()];
    crowd::main_exits(layout.map, symbols, result)
        .for_each(|(start, exit)| by_exit[exit].extend(layout.map.cell_at(start)));
    html! { @for (exit, cells) in by_exit.into_iter().enumerate() {
    (marks::dots(layout, cells.into_iter(), Colour(exit).fill())) } }
}

/// The lines under the map, each with the colour of its swatch if it has one.
fn notes(view: &View<'_>, story: &Story) -> Vec<(Option<&'static str>, String)> {
    let (map, symbols) = (view.map, Symbols::of(view.map));
    let mut notes: Vec<(Option<&str>, String)> = match view.answer {
        Answer::Show => Vec::new(),
        Answer::Route(route) => {
            let stops: Vec<String> = trail::numbered(story)
                .enumerate()
                .take(150)
                .map(|(index, event)| {
                    format!(
                        "({})\u{a0}{}",
                        index + 1,
                        words::deed(map, event).replace(' ', "\u{a0}")
                    )
                })
                .collect();
            route
                .obstacles
                .iter()
                .map(|obstacle| (Some(ALARM), obstacle.message.clone()))
                .chain((!stops.is_empty()).then(|| (None, stops.join(", "))))
                .collect()
        }
        Answer::Check(report) => (report.findings.iter().enumerate())
            .map(|(index, finding)| {
                (
                    Some(severity_colour(finding.severity)),
                    format!(
                        "{} {}: {}",
                        finding_sign(index, finding.severity),
                        finding.rule,
                        finding.message
                    ),
                )
            })
            .collect(),
        Answer::Evacuate(result) => {
            let mut exits: Vec<_> = result
                .places
                .iter()
                .filter(|place| place.to.is_none())
                .filter_map(|place| Some((symbols.exit_at(map, place.at)?, place)))
                .collect();
            exits.sort_by_key(|&(exit, _)| exit);
            let exits = exits.into_iter().map(|(exit, place)| {
                (
                    Some(Colour(exit).fill()),
                    format!(
                        "E{}, {}: {} people",
                        exit + 1,
                        place.name,
                        thousands(place.count)
                    ),
                )
            });
            evacuation::remarks(map, result)
                .into_iter()
                .map(|remark| (None, remark))
                .chain(exits)
                .collect()
        }
    };
    if notes.len() > MOST_NOTES {
        let rest = notes.split_off(MOST_NOTES).len();
        notes.push((None, format!("… and {rest} more")));
    }
    notes.extend(matches!(view.answer, Answer::Evacuate(_)).then(|| (None, CAVEAT.to_owned())));
    notes
}

pub(super) fn document(view: &View<'_>) -> Markup {
    let (layout, story) = (Layout::of(view.map), view.story());
    let margin = layout.mark * if view.map.width() > 30 { 2.5 } else { 1.1 };
    let [width, height] = layout.size.map(|size| size + 2.0 * margin);
    let zoom = ((PAGE_WIDTH - 2.0 * PADDING) / width)
        .min(900.0 / height)
        .min(56.0);
    let headline: Vec<String> = wrapped(&view.headline())
        .lines()
        .map(str::to_owned)
        .collect();
    let top = PADDING + LINE_HEIGHT * (headline.len() + 1) as f64;
    let lines: Vec<(Option<&str>, bool, String)> = (notes(view, &story).into_iter())
        .flat_map(|(swatch, note)| {
            wrapped(&note)
                .lines()
                .enumerate()
                .map(|(index, line)| (swatch, index == 0, line.to_owned()))
                .collect::<Vec<_>>()
        })
        .collect();
    let bottom = (top + zoom * height).ceil();
    let page_height = bottom + LINE_HEIGHT * lines.len() as f64 + PADDING;
    html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(PAGE_WIDTH) height=(page_height) viewBox={ "0 0 " (PAGE_WIDTH)
            " " (page_height) } font-family="system-ui, sans-serif" role="img" {
            title { (printable(view.name)) ": " (view.headline()) }
            rect width="100%" height="100%" fill="#fff" {}
            text x=(PADDING) y=(PADDING + 8.0) font-size="13" fill="#616e7c" { (printable(view.name)) }
            @for (index, line) in headline.iter().enumerate() {
                text x=(PADDING) y=(PADDING + 10.0 + LINE_HEIGHT * (index + 1) as f64) font-size="16" font-weight="700"
                    fill=(INK) { (line) }
            }
            g transform={ "translate(" (short((PAGE_WIDTH - zoom * layout.size[0]) / 2.0)) " "
                (short(top + zoom * margin)) ") scale(" ((zoom * 1e5).round() / 1e5) ")" } {
                (scene(view, &layout, &story, true))
            }
            @for (index, (swatch, is_first, line)) in lines.iter().enumerate() {
                @let y = bottom + LINE_HEIGHT * (index as f64 + 0.7);
                @if let Some(fill) = swatch.filter(|_| *is_first) { circle cx=(PADDING + 6.0) cy=(short(y - 5.0)) r="6"
                    fill=(fill) {} }
                text x=(PADDING + if swatch.is_some() { 20.0 } else { 0.0 }) y=(short(y)) font-size="14" fill=(INK) {
                    (line) }
            }
        }
    }
}
