//! Keeps a gate or exit that is drawn too large from wiping out its own jambs, or the pier between two doors.

use std::ops::Range;

use super::Rect;
use crate::geometry::Bitmap;

/// A pier fills this share of the rectangle round it. Lettering and door arcs fill less.
const SOLID_SHARE: f64 = 0.75;

/// A mark, cut into slices across the way in which its wall may run.
#[derive(Clone)]
struct Slices<'a> {
    bitmap: &'a Bitmap,
    are_columns: bool,
    along: Range<usize>,
    across: Range<usize>,
    /// In pixels.
    least_gap: f64,
}

/// The rectangle without those slices at its ends that hold wall. If that leaves no opening, the area is meant to
/// make one, and stays whole. `least_gap` is in pixels.
pub(super) fn between_jambs(bitmap: &Bitmap, rect: Rect, least_gap: f64) -> Rect {
    let both_ways = Slices::both_ways(bitmap, rect, least_gap);
    for slices in &both_ways {
        let [first, last] = slices.straight_jambs();
        let clear = slices.along.start + first..slices.along.end.saturating_sub(last);
        if first > 0 && last > 0 && clear.len() as f64 >= least_gap {
            return slices.rect(clear);
        }
    }

    // A slanted doorway has jambs in most slices, but room in its middle.
    let radius = (0.5 * least_gap).min(bitmap.bounds().size().length());
    let has_room = !bitmap.is_dark_near(rect.bounds().centre(), radius);
    let mut best = None;
    for slices in &both_ways {
        let clear = slices.without_dark_ends();
        let is_opening = clear.len() as f64 >= least_gap || (has_room && !clear.is_empty());
        let is_longer_way = slices.along.len() >= slices.across.len();
        let is_all_light = clear.clone().all(|slice| slices.dark_in(slice) == 0);
        if is_opening && is_all_light && (is_longer_way || slices.straight_jambs() != [0, 0]) {
            return slices.rect(clear);
        }
        if is_opening && is_longer_way {
            best.get_or_insert(slices.rect(clear));
        }
    }
    best.unwrap_or(rect)
}

/// The parts of a mark that lies over several openings, or else the whole of it.
pub(super) fn between_piers(bitmap: &Bitmap, rect: Rect, least_gap: f64) -> Vec<Rect> {
    let [slices, _] = Slices::both_ways(bitmap, rect, least_gap);
    let all: Vec<usize> = slices.along.clone().collect();
    let is_light = |&slice: &usize| slices.dark_in(slice) == 0;
    let runs: Vec<Range<usize>> = all
        .chunk_by(|a, b| is_light(a) == is_light(b))
        .map(|run| run[0]..run[0] + run.len())
        .collect();
    let mut parts = Vec::new();
    let mut start = slices.along.start;
    for three in runs.windows(3) {
        let has_gaps = three[0].len().min(three[2].len()) as f64 >= least_gap;
        if has_gaps && slices.is_pier(three[1].clone()) {
            parts.push(slices.rect(start..three[1].start));
            start = three[1].end;
        }
    }
    parts.push(slices.rect(start..slices.along.end));
    parts
}

impl<'a> Slices<'a> {
    /// Along the longer side first.
    fn both_ways(bitmap: &'a Bitmap, rect: Rect, least_gap: f64) -> [Self; 2] {
        let columns = Self {
            bitmap,
            are_columns: true,
            along: rect.columns(),
            across: rect.rows(),
            least_gap,
        };
        let rows = Self {
            bitmap,
            are_columns: false,
            along: rect.rows(),
            across: rect.columns(),
            least_gap,
        };
        if columns.along.len() >= rows.along.len() {
            [columns, rows]
        } else {
            [rows, columns]
        }
    }

    fn rect(&self, along: Range<usize>) -> Rect {
        if self.are_columns {
            Rect::new(along, self.across.clone())
        } else {
            Rect::new(self.across.clone(), along)
        }
    }

    fn is_dark(&self, slice: i64, line: usize) -> bool {
        if self.are_columns {
            self.bitmap.is_dark(slice, line as i64)
        } else {
            self.bitmap.is_dark(line as i64, slice)
        }
    }

    fn dark_in(&self, slice: usize) -> usize {
        self.across
            .clone()
            .filter(|&line| self.is_dark(slice as i64, line))
            .count()
    }

    fn without_dark_ends(&self) -> Range<usize> {
        let mut slices = self.along.clone();
        while !slices.is_empty() && self.dark_in(slices.start) > 0 {
            slices.start += 1;
        }
        while !slices.is_empty() && self.dark_in(slices.end - 1) > 0 {
            slices.end -= 1;
        }
        slices
    }

    /// How far a wall that comes from outside runs straight in at each end. One that runs right through is no jamb:
    /// it is a line across the doorway, or a wall that the mark is to open.
    fn straight_jambs(&self) -> [usize; 2] {
        let length = self.along.len();
        let outside = self.least_gap.min(length as f64).ceil() as i64;
        let ends = [
            (self.along.start as i64, 1),
            (self.along.end as i64 - 1, -1),
        ];
        ends.map(|(end, inwards)| {
            let mut longest = 0;
            for line in self.across.clone() {
                let is_dark = |depth: i64| self.is_dark(end + inwards * depth, line);
                let run = (0..length as i64)
                    .take_while(|&depth| is_dark(depth))
                    .count();
                if run < length && (-outside..0).all(is_dark) {
                    longest = longest.max(run);
                }
            }
            longest
        })
    }

    /// Whether the dark pixels of these slices are one solid piece, and more than a stroke.
    fn is_pier(&self, slices: Range<usize>) -> bool {
        let is_touched =
            |&line: &usize| slices.clone().any(|slice| self.is_dark(slice as i64, line));
        let thickness = self.across.clone().filter(is_touched).count();
        let dark: usize = slices.clone().map(|slice| self.dark_in(slice)).sum();
        thickness >= 2
            && slices.len() >= 2
            && dark as f64 >= SOLID_SHARE * (thickness * slices.len()) as f64
    }
}
