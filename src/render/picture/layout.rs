//! Where the floors of a map lie in a picture, and how large its markers are. One unit is one cell.

use maud::{Markup, html};

use crate::base::{Limited, List};
use crate::geometry;
use crate::map::{Cell, Map};
use crate::render::Answer;
use crate::render::context::Context;

pub(in crate::render) type Point = [f64; 2];

/// Floors go side by side until they would make a strip this many times as wide as it is high. A map that is
/// lower than a few lines of text counts as that high.
const WIDEST_STRIP: f64 = 4.0;
const LEAST_HEIGHT: f64 = 12.0;
/// Past that they go in rows, to about the shape of a screen, with room for a title over each.
const SCREEN_SHAPE: f64 = 1.6;
const TITLE_HEIGHT: f64 = 4.0;
/// A marker is never smaller than the picture's width over this, which is about ten pixels. A picture is shown
/// less high than wide, so its height counts for more.
const MARKERS_ACROSS: f64 = 90.0;
const HEIGHT_WEIGHT: f64 = 1.4;
/// On a floor wider than this a cell is small on the screen, and signs are drawn larger than one.
const WIDE_FLOOR: u32 = 30;

/// In markers.
pub(super) const SCALE_BAR_HEIGHT: f64 = 2.5;

/// A page can be zoomed, and moves the people of an evacuation itself.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::render) enum Medium {
    Picture,
    Page,
}

pub(in crate::render) struct Layout<'a> {
    pub medium: Medium,
    pub context: &'a Context<'a>,
    pub map: &'a Map,
    floors_across: u32,
    /// The size of a marker: a cell, or more where cells would be too small to see.
    pub mark: f64,
    pub size: Point,
}

/// Cells that follow one another in a row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    first: Cell,
    length: usize,
}

impl<'a> Layout<'a> {
    pub(in crate::render) fn of(context: &'a Context<'a>, medium: Medium) -> Self {
        let map = context.map;
        let [width, height, floors] = [map.width(), map.height(), map.floors()].map(f64::from);
        let mut across = floors;
        if floors * width > WIDEST_STRIP * height.max(LEAST_HEIGHT) {
            let ideal = (floors * (height + TITLE_HEIGHT) * SCREEN_SHAPE / width).sqrt();
            across = ideal.round().clamp(1.0, floors);
        }
        let down = (floors / across).ceil();
        let extent = (across * width).max(HEIGHT_WEIGHT * down * height);
        let mut layout = Self {
            medium,
            context,
            map,
            floors_across: across as u32,
            mark: (extent / MARKERS_ACROSS).max(1.0),
            size: [0.0; 2],
        };
        let gap = layout.gap();
        layout.size = [across * (width + gap) - gap, down * (height + gap)];
        if layout.has_scale_bar() {
            layout.size[1] += SCALE_BAR_HEIGHT * layout.mark;
        }
        layout
    }

    /// Metres matter in a building, and not in a maze.
    pub(super) fn has_scale_bar(&self) -> bool {
        self.map.plans.is_some() || matches!(self.context.view.answer, Answer::Evacuate(_))
    }

    /// Where a pixel of a floor's plan lies.
    pub(in crate::render) fn of_pixel(&self, floor: u32, pixel: geometry::Point) -> Option<Point> {
        let on_floor = self.map.sheet(floor)?.placement.to_cells(pixel);
        let [left, top] = self.origin(floor);
        Some([left + on_floor.x, top + on_floor.y])
    }

    pub(super) fn is_wide(&self) -> bool {
        self.map.width() > WIDE_FLOOR
    }

    /// What a page scales its markers by when it is zoomed right in, so that each fits its cell.
    pub(in crate::render) fn least_shrink(&self) -> f64 {
        if self.mark > 1.0 || self.is_wide() {
            1.0 / (1.3 * self.mark)
        } else {
            1.0
        }
    }

    /// Lets a page shrink a marker towards a point as it is zoomed.
    pub(super) fn sign(&self, [x, y]: Point, marker: Markup) -> Markup {
        if self.medium == Medium::Picture {
            return marker;
        }
        html! {
            g.sign style=(format!("transform-origin:{}px {}px", short(x), short(y))) { (marker) }
        }
    }

    /// The same for the width of some lines.
    pub(super) fn lines(&self, width: f64, lines: Markup) -> Markup {
        html! {
            g.thin stroke-width=(short(width)) style=(format!("--width:{}px", short(width))) { (lines) }
        }
    }

    pub(super) fn has_titles(&self) -> bool {
        self.map.floors() > 1 || self.map.floor_name(0).is_some()
    }

    /// The room between floors, which also holds each one's title.
    pub(in crate::render) fn gap(&self) -> f64 {
        if self.has_titles() {
            (2.0 * self.mark).ceil()
        } else {
            0.0
        }
    }

    pub(in crate::render) fn origin(&self, floor: u32) -> Point {
        let column = f64::from(floor % self.floors_across);
        let row = f64::from(floor / self.floors_across);
        let left = column * (f64::from(self.map.width()) + self.gap());
        let top = row * (f64::from(self.map.height()) + self.gap()) + self.gap();
        [left, top]
    }

    pub(in crate::render) fn centre(&self, cell: Cell) -> Point {
        let at = self.map.pos(cell);
        let [left, top] = self.origin(at.floor);
        [left + f64::from(at.x) + 0.5, top + f64::from(at.y) + 0.5]
    }

    /// The middle of some cells.
    pub(in crate::render) fn middle(&self, cells: &[Cell]) -> Point {
        let mut sum = [0.0; 2];
        for &cell in cells {
            let [x, y] = self.centre(cell);
            sum = [sum[0] + x, sum[1] + y];
        }
        sum.map(|total| total / cells.len() as f64)
    }

    /// Path data that fills cells, which are in reading order. Equal runs in following rows join up, so that
    /// walls take few bytes.
    pub(super) fn outline(&self, cells: impl IntoIterator<Item = Cell>) -> Limited<String> {
        let budget = self.context.budget;
        let mut runs: List<Run> = List::new(budget);
        for cell in cells {
            budget.step()?;
            match runs.last_mut() {
                Some(run) if run.first + run.length == cell => run.length += 1,
                _ => runs.push(Run {
                    first: cell,
                    length: 1,
                }),
            }
        }
        let mut is_drawn = vec![false; runs.len()];
        let mut data = String::new();
        for (index, &Run { first, length }) in runs.iter().enumerate() {
            if is_drawn[index] {
                continue;
            }
            let mut rows = 1;
            while let Ok(below) = runs.binary_search(&Run {
                first: first + rows * self.map.stride(),
                length,
            }) {
                is_drawn[below] = true;
                rows += 1;
            }
            budget.steps(rows)?;
            self.context.charge_numbers(3)?;
            let [x, y] = self.centre(first).map(f64::floor);
            data += &format!("M{x} {y}h{length}v{rows}h-{length}z");
        }
        Ok(data)
    }
}

/// A coordinate to two decimals, which is finer than a pixel at any zoom that shows a whole cell.
pub(in crate::render) fn short(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}
