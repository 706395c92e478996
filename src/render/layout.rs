//! Where the floors of a map lie in a picture. One unit is one cell.

use crate::map::{Cell, Map};

pub(super) type Point = [f64; 2];

pub(super) struct Layout<'a> {
    pub map: &'a Map,
    across: u32,
    /// The size of a marker: a cell, or more where cells would be too small to see.
    pub mark: f64,
    pub size: Point,
}

impl<'a> Layout<'a> {
    pub(super) fn of(map: &'a Map) -> Self {
        let (width, height, floors) = (
            f64::from(map.width()),
            f64::from(map.height()),
            f64::from(map.floors()),
        );
        // Floors go side by side, and on to more rows when that would make a thin strip.
        let across = if floors * width <= 4.0 * height.max(12.0) {
            floors
        } else {
            (floors * (height + 4.0) * 1.6 / width)
                .sqrt()
                .round()
                .clamp(1.0, floors)
        };
        let down = (floors / across).ceil();
        let mark = ((across * width).max(1.4 * down * height) / 90.0).max(1.0);
        let mut layout = Self {
            map,
            across: across as u32,
            mark,
            size: [0.0; 2],
        };
        layout.size = [
            across * (width + layout.gap()) - layout.gap(),
            down * (height + layout.gap()),
        ];
        layout
    }

    /// The room between floors, which also holds each one's title.
    pub(super) fn gap(&self) -> f64 {
        if self.map.floors() > 1 {
            (2.0 * self.mark).ceil()
        } else {
            0.0
        }
    }

    pub(super) fn origin(&self, floor: u32) -> Point {
        let (column, row) = (
            f64::from(floor % self.across),
            f64::from(floor / self.across),
        );
        [
            column * (f64::from(self.map.width()) + self.gap()),
            row * (f64::from(self.map.height()) + self.gap()) + self.gap(),
        ]
    }

    pub(super) fn centre(&self, cell: Cell) -> Point {
        let at = self.map.pos(cell);
        let [left, top] = self.origin(at.floor);
        [left + f64::from(at.x) + 0.5, top + f64::from(at.y) + 0.5]
    }

    /// The middle of some cells.
    pub(super) fn middle(&self, cells: &[Cell]) -> Point {
        [0, 1].map(|axis| {
            cells
                .iter()
                .map(|&cell| self.centre(cell)[axis])
                .sum::<f64>()
                / cells.len() as f64
        })
    }

    /// Path data that fills cells, which are in reading order. Equal runs in following rows join up, so that
    /// walls take few bytes.
    pub(super) fn outline(&self, cells: impl Iterator<Item = Cell>) -> String {
        let mut runs: Vec<(Cell, u32)> = Vec::new();
        for cell in cells {
            match runs.last_mut() {
                Some((first, length)) if *first + *length == cell => *length += 1,
                _ => runs.push((cell, 1)),
            }
        }
        let mut is_drawn = vec![false; runs.len()];
        let mut data = String::new();
        for (index, &(first, length)) in runs.iter().enumerate() {
            if !is_drawn[index] {
                let below = (1..).map_while(|rows| {
                    runs.binary_search(&(first + rows * self.map.stride() as Cell, length))
                        .ok()
                });
                let rows = 1 + below.map(|run| is_drawn[run] = true).count();
                let [x, y] = self.centre(first).map(f64::floor);
                data += &format!("M{x} {y}h{length}v{rows}h-{length}z");
            }
        }
        data
    }
}

/// A coordinate, short.
pub(super) fn short(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}
