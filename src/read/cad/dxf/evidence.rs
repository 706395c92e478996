//! Finds the doors and the walls of a drawing, from which its unit can be told.

use super::sketch::Layer;
use crate::geometry::polygon::RotatedRect;
use crate::geometry::{Bounds, Segment};
use crate::read::cad::units::Evidence;

/// So many of the longest lines of wall are looked at.
const MOST_LINES: usize = 1000;
/// Two lines are the faces of a wall if they run side by side for so many times their distance.
const SLENDER: f64 = 5.0;

/// `whole` are the layers that the building reaches over.
pub(super) fn gather(
    whole: &[&Layer],
    walls: &[&Layer],
    doors: &[&Layer],
    swings: &[f64],
) -> Evidence {
    let size = Bounds::of(whole.iter().flat_map(|layer| layer.points()))
        .unwrap_or_default()
        .size();
    let shapes = doors.iter().flat_map(|layer| &layer.shapes);
    let widths = shapes.map(|shape| RotatedRect::round(&Vec::from_iter(shape.points())).length);
    let mut doors: Vec<f64> = widths.filter(|&width| width > 0.0).collect();
    // A layer of exits may have arrows too, and a few arcs may be anything.
    if swings.len() > doors.len().max(2) {
        doors = swings.to_vec();
    }
    Evidence {
        length: size.x.max(size.y),
        doors,
        walls: thicknesses(walls),
    }
}

/// There are none if the walls are mostly single lines.
fn thicknesses(layers: &[&Layer]) -> Vec<f64> {
    let mut lines: Vec<Segment> = Vec::new();
    for shape in layers.iter().flat_map(|layer| &layer.shapes) {
        lines.extend(shape.lines());
        lines.extend(
            shape
                .bands
                .iter()
                .flat_map(|band| crate::geometry::polygon::edges(band)),
        );
    }
    lines.retain(|line| line.length() > 0.0);
    lines.sort_by(|a, b| b.length().total_cmp(&a.length()));
    lines.truncate(MOST_LINES);
    let distance_to = |line: Segment, other: Segment| {
        let [from, to] = [other.from, other.to].map(|end| line.share_of(end).clamp(0.0, 1.0));
        let distance = (other.middle() - line.from).cross(line.direction()).abs();
        let is_parallel = line.direction().cross(other.direction()).abs() < 0.01;
        let is_apart = distance > 1e-4 * line.length();
        (is_parallel && is_apart && (to - from).abs() * line.length() >= SLENDER * distance)
            .then_some(distance)
    };
    let nearest = |&line: &Segment| {
        lines
            .iter()
            .filter_map(|&other| distance_to(line, other))
            .reduce(f64::min)
    };
    let found: Vec<f64> = lines.iter().filter_map(nearest).collect();
    if 3 * found.len() >= lines.len() {
        found
    } else {
        Vec::new()
    }
}
