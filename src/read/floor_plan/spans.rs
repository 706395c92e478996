//! Finds the opening that a marked gate or exit spans, however it was drawn.

use crate::geometry::free_space::narrowings::{Narrowing, Shape};
use crate::geometry::{Bounds, Point, Segment};
use crate::map::Sheet;

/// A mark may be drawn this many metres beside its opening.
const BESIDE: f64 = 0.3;
/// A mark whose sides differ by less than this factor does not say which way it runs.
const SQUARISH: f64 = 1.5;
/// The cosine of 50 degrees. A doorway at 45 degrees runs along either side of the rectangle round it.
const ROUGHLY_PARALLEL: f64 = 0.64;
/// An exit that is drawn short spreads over at most this many metres, unless it is in a doorway. More is likely to
/// be the breadth of a room, and the answer would then be too hopeful.
const WIDEST_GUESS: f64 = 3.0;
/// An exit within this many metres of the picture's edge may stand in a doorway there.
const NEAR_EDGE: f64 = 1.0;

const RIGHT: Point = Point::new(1.0, 0.0);
const DOWN: Point = Point::new(0.0, 1.0);

/// The area of a gate or exit, in pixels.
#[derive(Clone, Copy)]
pub(super) struct DoorMark {
    pub bounds: Bounds,
    pub is_exit: bool,
}

impl DoorMark {
    /// Along its longer side.
    fn axis(self) -> Point {
        let size = self.bounds.size();
        if size.x >= size.y { RIGHT } else { DOWN }
    }

    fn runs_along(self, direction: Point) -> bool {
        let axis = self.axis();
        let is_squarish = self.bounds.extent(axis) < SQUARISH * self.bounds.extent(axis.normal());
        is_squarish || axis.dot(direction).abs() >= ROUGHLY_PARALLEL
    }

    /// `None` for an exit that stands in no opening, such as a strip along a wall. Each chain comes with its bounds.
    pub(super) fn span(self, sheet: &Sheet, chains: &[(Bounds, &[Narrowing])]) -> Option<Segment> {
        let centre = self.bounds.centre();
        let beside = BESIDE / sheet.placement.scale;
        let near = self.bounds.grown(beside);
        let chains = chains.iter().filter(|(bounds, _)| bounds.overlaps(near));
        let candidates = chains.flat_map(|&(_, chain)| chain).filter(|narrowing| {
            near.clip(narrowing.span).is_some() && self.can_span(sheet, narrowing)
        });
        let best = candidates.min_by_key(|narrowing| {
            let distance = narrowing.span.nearest_to(centre).distance(centre);
            let runs_across = !self.runs_along(narrowing.span.direction());
            // Neither width nor distance is below 0, so their bits sort as they do.
            (
                distance > beside,
                runs_across,
                narrowing.width.to_bits(),
                distance.to_bits(),
            )
        });
        match best {
            Some(narrowing) => Some(narrowing.span),
            None => self.chord(sheet),
        }
    }

    /// As [`DoorMark::span`] for a polygon, which says by its longer side which way it runs.
    pub(super) fn span_along(self, sheet: &Sheet, middle_line: Segment) -> Option<Segment> {
        /// In pixels. It misses no more than the corner of one.
        const STRIDE: f64 = 0.25;
        let slack = if self.is_exit { BESIDE } else { WIDEST_GUESS };
        let strides =
            ((middle_line.length() / 2.0 + slack / sheet.placement.scale) / STRIDE) as usize;
        let jamb = |direction: Point| {
            let mut along = (0..strides)
                .map(|stride| middle_line.middle() + direction * (stride as f64 * STRIDE));
            along.find(|&point| sheet.bitmap.is_dark_at(point + direction * (STRIDE / 2.0)))
        };
        match (
            jamb(middle_line.direction() * -1.0),
            jamb(middle_line.direction()),
        ) {
            (Some(from), Some(to)) if from.distance(to) > 0.0 => Some(Segment::new(from, to)),
            _ if self.is_exit => None,
            _ => Some(middle_line),
        }
    }

    fn can_span(self, sheet: &Sheet, narrowing: &Narrowing) -> bool {
        let Narrowing {
            span, width, shape, ..
        } = *narrowing;
        let centre = self.bounds.centre();
        let own_width = self.bounds.extent(span.direction()) * sheet.placement.scale;
        // A mark that is far longer, such as a strip along a whole front, is not this one opening.
        let is_before_door = shape == Shape::Doorway
            && own_width <= WIDEST_GUESS
            && self.runs_along(span.direction());
        let is_short_enough = own_width <= SQUARISH * width + BESIDE || is_before_door;
        let fits = (0.0..=1.0).contains(&span.share_of(centre)) && is_short_enough;
        if !fits
            || !sheet
                .bitmap
                .is_clear(Segment::new(centre, span.nearest_to(centre)))
        {
            return false;
        }
        let is_mostly_covered = 2.0 * own_width > width;
        let is_likely = width <= WIDEST_GUESS && self.runs_along(span.direction());
        !self.is_exit || shape == Shape::Doorway || is_mostly_covered || is_likely
    }

    /// The way from wall to wall through a mark that is on no narrowing.
    fn chord(self, sheet: &Sheet) -> Option<Segment> {
        let Sheet {
            bitmap, placement, ..
        } = sheet;
        let centre = self.bounds.centre();
        let axis = self.axis();
        let along = bitmap.chord(centre, axis);
        let across = bitmap.chord(centre, axis.normal());
        if !self.is_exit {
            let takes_across = self.runs_along(axis.normal()) && across.length() < along.length();
            return Some(if takes_across { across } else { along });
        }
        // A doorway in the picture's very edge has no floor beyond it, and so is no narrowing.
        let is_near_edge = |end: Point| {
            bitmap.is_on_edge(end)
                && self.bounds.nearest_to(end).distance(end) * placement.scale <= NEAR_EDGE
        };
        let has_jambs = !bitmap.is_on_edge(along.from) && !bitmap.is_on_edge(along.to);
        let is_in_edge = has_jambs && (is_near_edge(across.from) || is_near_edge(across.to));
        let is_filled = along.length() <= self.bounds.extent(axis) + 2.0;
        (is_in_edge || is_filled).then_some(along)
    }
}

/// The part of an opening that is a mark's own, where others stand beside it in the same one.
pub(super) fn own_part(
    span: Segment,
    own: Bounds,
    others: impl Iterator<Item = Bounds>,
) -> Segment {
    let half = |bounds: Bounds| bounds.extent(span.direction()) / span.length() / 2.0;
    let middle = span.share_of(own.centre());
    let mut first: f64 = 0.0;
    let mut last: f64 = 1.0;
    for other in others {
        let other_middle = span.share_of(other.centre());
        // One that stands in front of it is passed as well, and takes nothing away.
        if (other_middle - middle).abs() < half(own).max(half(other)) {
            continue;
        }
        if other_middle < middle {
            first = first.max((other_middle + half(other)).midpoint(middle - half(own)));
        } else {
            last = last.min((middle + half(own)).midpoint(other_middle - half(other)));
        }
    }
    Segment::new(span.at(first), span.at(last))
}
