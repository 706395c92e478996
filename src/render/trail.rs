//! Draws a walk. It keeps to the right of each cell, and further out on ground that it has walked before, so
//! that it can be followed where it doubles back.

use maud::{Markup, html};
use rustc_hash::FxHashMap;

use super::layout::{Layout, Point, short};
use super::marks::{INK, badge};
use crate::story::{Deed, Event, Frame, Story};

/// Stretches between numbered stops take these in turn.
const SHADES: [&str; 3] = ["#c2255c", "#1864ab", "#5f3dc4"];

/// The events that get a number: keys and buttons, jumps, and changes of floor.
pub(super) fn numbered(story: &Story) -> impl Iterator<Item = &Event> {
    story
        .events
        .iter()
        .filter(|event| matches!(event.deed, Deed::Takes | Deed::Jumps | Deed::Climbs))
}

pub(super) fn line(layout: &Layout<'_>, story: &Story) -> Markup {
    let mut ends: Vec<usize> = numbered(story)
        .map(|event| event.frame)
        .chain(story.frames.len().checked_sub(1))
        .collect();
    ends.dedup();
    let mut passes = FxHashMap::<_, u32>::default();
    let is_step = |a: &Frame, b: &Frame| {
        let (from, to) = (layout.map.pos(a.cell), layout.map.pos(b.cell));
        a.person == b.person && a.seconds < b.seconds && from.floor == to.floor
    };
    let mut stretches = Vec::new();
    for (index, (&first, &last)) in [0].iter().chain(&ends).zip(&ends).enumerate() {
        for frames in story.frames[first..=last]
            .chunk_by(is_step)
            .filter(|frames| frames.len() > 1)
        {
            let earlier = frames
                .windows(2)
                .map(|pair| {
                    std::mem::replace(passes.entry((pair[0].cell, pair[1].cell)).or_default(), 0)
                        + 1
                })
                .max()
                .unwrap_or(1);
            frames
                .windows(2)
                .for_each(|pair| _ = passes.insert((pair[0].cell, pair[1].cell), earlier));
            let lane = layout.mark.min(4.0) * (0.11 + 0.13 * f64::from((earlier - 1) % 3));
            stretches.push((
                SHADES[index % SHADES.len()],
                frames
                    .iter()
                    .map(|frame| layout.centre(frame.cell))
                    .collect::<Vec<_>>(),
                lane,
            ));
        }
    }
    let width = 0.11 * layout.mark * if layout.map.width() > 40 { 1.6 } else { 1.0 };
    html! {
        @for (shade, points, lane) in stretches {
            path d=(shifted(&points, lane)) fill="none" stroke=(shade) stroke-width=(short(width))
                stroke-linejoin="round" stroke-linecap="round" {}
            path d=(arrows(&points, lane, width, layout.mark)) fill=(shade) {}
        }
    }
}

pub(super) fn numbers(layout: &Layout<'_>, story: &Story) -> Markup {
    let size = layout.mark * if layout.map.width() > 40 { 1.15 } else { 0.5 };
    html! {
        @for (index, event) in numbered(story).enumerate() {
            @let [x, y] = layout.centre(event.cell);
            @let away = 0.3 * layout.mark + 0.3 * size;
            (badge([x - away, y - away], size, ("#fff", INK), true, &(index + 1).to_string()))
        }
    }
}

fn heading(from: Point, to: Point) -> Point {
    let length = (to[0] - from[0]).hypot(to[1] - from[1]);
    [(to[0] - from[0]) / length, (to[1] - from[1]) / length]
}

/// Path data for the line that runs `lane` to the right of some points.
fn shifted(points: &[Point], lane: f64) -> String {
    let mut corners: Vec<Point> = Vec::new();
    for (index, &[x, y]) in points.iter().enumerate() {
        let step = |index: usize| heading(points[index], points[index + 1]);
        let (before, after) = (
            step(index.saturating_sub(1)),
            step(index.min(points.len() - 2)),
        );
        let alike = 1.0 + before[0] * after[0] + before[1] * after[1];
        if alike < 0.5 {
            corners.extend([before, after].map(|[dx, dy]| [x - lane * dy, y + lane * dx]));
        } else if before != after || index == 0 || index + 1 == points.len() {
            corners.push([
                x - lane * (before[1] + after[1]) / alike,
                y + lane * (before[0] + after[0]) / alike,
            ]);
        }
    }
    format!(
        "M{}",
        corners
            .iter()
            .map(|&[x, y]| format!("{} {}", short(x), short(y)))
            .collect::<Vec<_>>()
            .join("L")
    )
}

/// Path data for arrowheads along that line.
fn arrows(points: &[Point], lane: f64, width: f64, mark: f64) -> String {
    let every = (6.0 * mark) as usize;
    let head = |pair: &[Point]| {
        let [dx, dy] = heading(pair[0], pair[1]);
        let [x, y] = [
            f64::midpoint(pair[0][0], pair[1][0]) - lane * dy,
            f64::midpoint(pair[0][1], pair[1][1]) + lane * dx,
        ];
        let corner = |ahead: f64, aside: f64| {
            format!(
                "{} {}",
                short(x + width * (ahead * dx - aside * dy)),
                short(y + width * (ahead * dy + aside * dx))
            )
        };
        format!(
            "M{}L{}L{}z",
            corner(1.8, 0.0),
            corner(-1.2, 1.5),
            corner(-1.2, -1.5)
        )
    };
    points
        .windows(2)
        .skip(((points.len() - 1) / 2).min(every / 2))
        .step_by(every)
        .map(head)
        .collect()
}
