//! Tells the exits on a layer of exits from its arrows, signs and door leaves.

use crate::geometry::polygon::RotatedRect;
use crate::geometry::{Point, Segment};
use crate::read::cad::canvas::{Canvas, Ink};

/// In metres. An exit may be drawn so far beside its opening, and so far short of each jamb.
const SLACK: f64 = 0.3;
/// One that is drawn on a wall with no gap for it is at least so wide. A smaller shape there is a sign.
const NARROWEST_ON_A_WALL: f64 = 0.6;
const NARROWEST: f64 = 0.3;

/// Where a shape lies in an opening, if it does: between two jambs, on a wall, or along the edge of the floor. It is
/// given as its least rectangle, in metres.
pub(super) fn in_an_opening(rect: RotatedRect, canvas: &Canvas) -> Option<RotatedRect> {
    if rect.length < NARROWEST {
        return None;
    }
    let scale = canvas.frame.scale;
    let shifted = |pixels: i32| RotatedRect {
        centre: rect.centre + rect.axis.normal() * (f64::from(pixels) * scale),
        ..rect
    };
    let within = |metres: f64| {
        let most = (metres / scale).ceil().min(1000.0) as i32;
        (0..=most).flat_map(|pixels| [pixels, -pixels]).map(shifted)
    };
    let own_half = rect.breadth / 2.0;
    if within(own_half).any(|near| is_between_jambs(near.middle_line(), canvas)) {
        return Some(rect);
    }
    if let Some(near) =
        within(own_half + SLACK).find(|near| is_between_jambs(near.middle_line(), canvas))
    {
        return Some(near);
    }
    let is_along = |ink: Ink, metres: f64| {
        within(metres).any(|near| is_mostly(ink, near.middle_line(), canvas))
    };
    let is_on_a_wall = rect.length >= NARROWEST_ON_A_WALL && is_along(Ink::Wall, own_half + scale);
    (is_on_a_wall || is_along(Ink::NoFloor, own_half + SLACK)).then_some(rect)
}

fn samples(line: Segment, canvas: &Canvas) -> impl Iterator<Item = Point> {
    let strides = (3.0 * line.length() / canvas.frame.scale)
        .ceil()
        .clamp(1.0, 1e5);
    (0..=strides as usize).map(move |stride| line.at(stride as f64 / strides))
}

fn is_mostly(ink: Ink, line: Segment, canvas: &Canvas) -> bool {
    let others = samples(line, canvas)
        .filter(|&point| canvas.at(point) != ink)
        .count();
    10 * others <= samples(line, canvas).count()
}

fn is_between_jambs(line: Segment, canvas: &Canvas) -> bool {
    let longer = line.extended(SLACK);
    let has_jamb = |end: Point| {
        samples(Segment::new(line.middle(), end), canvas)
            .any(|point| canvas.at(point) != Ink::Floor)
    };
    let middle = Segment::new(line.middle(), line.middle() + line.direction() * 1e-9)
        .extended(NARROWEST / 2.0);
    is_mostly(Ink::Floor, middle, canvas) && has_jamb(longer.from) && has_jamb(longer.to)
}
