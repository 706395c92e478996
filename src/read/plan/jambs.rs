//! Keeps a gate or exit that is drawn too long from wiping out its own jambs.

use std::ops::Range;

use super::Rect;
use crate::bitmap::Bitmap;

/// The rectangle without those slices at its ends that hold wall. If that leaves no opening, the area is meant to
/// make one, and stays whole. `least_gap` is in pixels.
pub(super) fn between_jambs(bitmap: &Bitmap, rect: Rect, least_gap: f64) -> Rect {
    let columns = rect.columns();
    let rows = rect.rows();
    let is_dark = |x: usize, y: usize| bitmap.dark[y * bitmap.width + x];
    // A slanted doorway has jambs in most slices, but room in its middle.
    let size = bitmap.bounds().size();
    let radius = (0.5 * least_gap).min(size.length());
    let centre = rect.bounds().centre();
    let has_room = !bitmap.is_dark_near(centre, radius);
    let is_opening = |slices: &Range<usize>| {
        slices.len() as f64 >= least_gap || (has_room && !slices.is_empty())
    };

    if columns.len() >= rows.len() {
        let clear = trimmed(columns.clone(), |x| rows.clone().any(|y| is_dark(x, y)));
        if is_opening(&clear) {
            return Rect::new(clear, rows);
        }
    }
    if rows.len() >= columns.len() {
        let clear = trimmed(rows.clone(), |y| columns.clone().any(|x| is_dark(x, y)));
        if is_opening(&clear) {
            return Rect::new(columns, clear);
        }
    }
    rect
}

fn trimmed(mut slices: Range<usize>, holds_wall: impl Fn(usize) -> bool) -> Range<usize> {
    while !slices.is_empty() && holds_wall(slices.start) {
        slices.start += 1;
    }
    while !slices.is_empty() && holds_wall(slices.end - 1) {
        slices.end -= 1;
    }
    slices
}
