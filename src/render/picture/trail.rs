//! Draws a walk. It keeps to the right of each cell, and further out on ground that it has walked before, so
//! that it can be followed where it doubles back.

use maud::{Markup, html};
use rustc_hash::FxHashMap;

use super::layout::{Layout, Medium, Point, short};
use super::shapes::{Shape, badge};
use crate::answer::story::{Frame, Story};
use crate::answer::{Action, Event};
use crate::base::Limited;
use crate::map::Cell;
use crate::render::symbols::Colour;

/// Stretches between numbered stops take these in turn.
const SHADES: [&str; 3] = ["#c2255c", "#1864ab", "#5f3dc4"];
/// So many lanes fit in half a cell, the first this far from its middle and the others this far apart.
const LANES: u32 = 3;
const FIRST_LANE: f64 = 0.11;
const LANE_WIDTH: f64 = 0.13;
/// Lanes spread with the markers only up to this many cells, or they would leave the corridors.
const WIDEST_LANES: f64 = 4.0;
/// On a floor wider than this, the line and its numbers are drawn bolder.
const WIDE_FLOOR: u32 = 40;
/// An arrowhead stands every so many markers.
const ARROW_SPACING: f64 = 6.0;

/// Steps that follow one another on one floor.
struct Stretch {
    shade: &'static str,
    points: Vec<Point>,
    /// How far right of the middles of its cells it runs.
    lane: f64,
}

/// The events that get a number: keys, buttons and switches, pushes, jumps, and changes of floor.
pub(super) fn numbered(story: &Story) -> impl Iterator<Item = &Event> {
    story.events.iter().filter(|event| match event.action {
        Action::Takes
        | Action::Presses
        | Action::Jumps
        | Action::Climbs
        | Action::Pushes
        | Action::Fills
        | Action::SwitchesOn
        | Action::SwitchesOff => true,
        Action::Opens
        | Action::Pays
        | Action::Drops
        | Action::Slides
        | Action::Loses
        | Action::Crumbles => false,
    })
}

pub(super) fn line(layout: &Layout<'_>, story: &Story) -> Limited<Markup> {
    layout.context.charge_numbers(4 * story.frames.len())?;
    let boldness = if layout.map.width() > WIDE_FLOOR {
        1.6
    } else {
        1.0
    };
    let width = 0.11 * layout.mark * boldness;
    // Arrowheads cannot shrink with the line as a page is zoomed, and there the walker shows the way.
    let has_arrows = layout.medium == Medium::Picture || layout.mark == 1.0;
    let lines = html! {
        @for stretch in stretches(layout, story)? {
            path d=(stretch.path()) fill="none" stroke=(stretch.shade) stroke-linejoin="round" stroke-linecap="round" {}
            @if has_arrows {
                path d=(stretch.arrows(width, layout.mark)) fill=(stretch.shade) {}
            }
        }
    };
    Ok(layout.lines(width, lines))
}

pub(super) fn numbers(layout: &Layout<'_>, story: &Story) -> Limited<Markup> {
    layout
        .context
        .charge_elements(numbered(story).count(), "")?;
    let size = layout.mark
        * if layout.map.width() > WIDE_FLOOR {
            1.15
        } else {
            0.5
        };
    // Up and to the left, so that it leaves the key's own letter clear.
    let away = 0.3 * layout.mark + 0.3 * size;
    Ok(html! {
        @for (index, event) in numbered(story).enumerate() {
            @if let Some(cell) = layout.map.cell_at(event.at) {
                @let [x, y] = layout.centre(cell);
                @let number = (index + 1).to_string();
                (layout.sign([x, y], badge([x - away, y - away], size, Colour::WHITE, Shape::Disc, &number)))
            }
        }
    })
}

fn stretches(layout: &Layout<'_>, story: &Story) -> Limited<Vec<Stretch>> {
    let mut ends: Vec<usize> = numbered(story).map(|event| event.step).collect();
    if !story.frames.is_empty() {
        ends.push(story.frames.len() - 1);
    }
    ends.dedup();
    let floor_of = |frame: &Frame| layout.map.pos(frame.cell).floor;
    let is_step = |a: &Frame, b: &Frame| {
        a.person == b.person && a.seconds < b.seconds && floor_of(a) == floor_of(b)
    };
    // How many lanes are taken on each step from one cell to another.
    let mut lanes_taken = FxHashMap::<(Cell, Cell), u32>::default();
    // Zoomed in, a line outside its own cells would run through walls.
    let spread = if layout.medium == Medium::Page {
        1.0
    } else {
        layout.mark.min(WIDEST_LANES)
    };
    let mut stretches = Vec::new();
    let mut first = 0;
    for (index, last) in ends.into_iter().enumerate() {
        for frames in story.frames[first..=last]
            .chunk_by(is_step)
            .filter(|frames| frames.len() > 1)
        {
            layout.context.charge_elements(1, "")?;
            layout.context.budget.steps(frames.len())?;
            let steps = || frames.windows(2).map(|pair| (pair[0].cell, pair[1].cell));
            let lane = steps()
                .filter_map(|step| lanes_taken.get(&step).copied())
                .max()
                .unwrap_or(0);
            for step in steps() {
                lanes_taken.insert(step, lane + 1);
            }
            stretches.push(Stretch {
                shade: SHADES[index % SHADES.len()],
                points: frames
                    .iter()
                    .map(|frame| layout.centre(frame.cell))
                    .collect(),
                lane: spread * (FIRST_LANE + LANE_WIDTH * f64::from(lane % LANES)),
            });
        }
        first = last;
    }
    Ok(stretches)
}

fn coordinates([x, y]: Point) -> String {
    format!("{} {}", short(x), short(y))
}

impl Stretch {
    /// The direction of a step, of length 1.
    fn heading(&self, step: usize) -> Point {
        let from = self.points[step];
        let to = self.points[step + 1];
        let length = (to[0] - from[0]).hypot(to[1] - from[1]);
        [(to[0] - from[0]) / length, (to[1] - from[1]) / length]
    }

    /// Path data for the line in its lane.
    fn path(&self) -> String {
        let last = self.points.len() - 1;
        let mut corners = Vec::new();
        for (index, &[x, y]) in self.points.iter().enumerate() {
            let before = self.heading(index.saturating_sub(1));
            let after = self.heading(index.min(last - 1));
            // From 0 for a turn back to 2 for none. A mitre at a sharp turn would reach far out.
            let straightness = 1.0 + before[0] * after[0] + before[1] * after[1];
            if straightness < 0.5 {
                for [dx, dy] in [before, after] {
                    corners.push(coordinates([x - self.lane * dy, y + self.lane * dx]));
                }
            } else if before != after || index == 0 || index == last {
                let right = self.lane * (before[1] + after[1]) / straightness;
                let down = self.lane * (before[0] + after[0]) / straightness;
                corners.push(coordinates([x - right, y + down]));
            }
        }
        format!("M{}", corners.join("L"))
    }

    /// Path data for arrowheads along that line.
    fn arrows(&self, width: f64, mark: f64) -> String {
        /// The corners of a head, ahead and aside, in widths of the line.
        const HEAD: [Point; 3] = [[1.8, 0.0], [-1.2, 1.5], [-1.2, -1.5]];
        let steps = self.points.len() - 1;
        let spacing = (ARROW_SPACING * mark) as usize;
        let first = (steps / 2).min(spacing / 2);
        let mut data = String::new();
        for step in (first..steps).step_by(spacing) {
            let [dx, dy] = self.heading(step);
            let from = self.points[step];
            let to = self.points[step + 1];
            let x = from[0].midpoint(to[0]) - self.lane * dy;
            let y = from[1].midpoint(to[1]) + self.lane * dx;
            let corners = HEAD.map(|[ahead, aside]| {
                coordinates([
                    x + width * (ahead * dx - aside * dy),
                    y + width * (ahead * dy + aside * dx),
                ])
            });
            data += &format!("M{}z", corners.join("L"));
        }
        data
    }
}
