//! Cuts shapes to what an outline shows of them: the XCLIP of a block, or the `crop` of a floor.

use acadrust::CadDocument;
use acadrust::entities::Insert;
use acadrust::objects::ObjectType;

use super::curves::{Transform, plane};
use super::shapes::Shape;
use crate::geometry::polygon::{self, edges};
use crate::geometry::{Bounds, Point, Segment};

/// The outline that clips a block's reference, in the block's own coordinates.
pub(super) fn of_insert(document: &CadDocument, insert: &Insert) -> Option<Vec<Point>> {
    let mut object = document.objects.get(&insert.common.xdictionary_handle?)?;
    for key in ["ACAD_FILTER", "SPATIAL"] {
        let ObjectType::Dictionary(dictionary) = object else {
            return None;
        };
        object = document.objects.get(&dictionary.get(key)?)?;
    }
    let ObjectType::SpatialFilter(filter) = object else {
        return None;
    };
    let mut outline: Vec<Point> = filter
        .boundary_points
        .iter()
        .map(|&point| plane(point))
        .collect();
    if let [one, other] = outline[..] {
        outline = Bounds::round(one, other).corners().to_vec();
    }
    let [x, y, ..] = filter.inverse_block_transform.m;
    let to_block = Transform {
        x_axis: Point::new(x[0], y[0]),
        y_axis: Point::new(x[1], y[1]),
        origin: Point::new(x[3], y[3]),
    };
    (filter.display_enabled && outline.len() > 2).then(|| {
        outline
            .into_iter()
            .map(|point| to_block.apply(point))
            .collect()
    })
}

/// It is `None` if nothing of it is shown.
pub(super) fn clipped(shape: Shape, window: &[Point]) -> Option<Shape> {
    let lines = shape.lines();
    let shown: Vec<Segment> = lines
        .iter()
        .flat_map(|&line| inside(line, window))
        .collect();
    if shown == lines && shape.points().all(|point| polygon::holds(window, point)) {
        return Some(shape);
    }
    let areas = |outlines: &[Vec<Point>]| {
        Vec::from_iter(outlines.iter().flat_map(|outline| common(outline, window)))
    };
    let bands = areas(&shape.bands);
    let outlines = if shape.is_closed {
        areas(&shape.outlines)
    } else {
        shown.iter().map(|line| vec![line.from, line.to]).collect()
    };
    let is_shown = !outlines.is_empty() || !bands.is_empty();
    is_shown.then_some(Shape {
        outlines,
        strokes: Some(shown),
        bands,
        ..shape
    })
}

/// The parts of a line that an outline holds.
fn inside(line: Segment, window: &[Point]) -> Vec<Segment> {
    let mut shares = vec![0.0, 1.0];
    for edge in edges(window).filter(|&edge| line.crosses(edge)) {
        let along = edge.to - edge.from;
        shares.push(
            ((edge.from - line.from).cross(along) / (line.to - line.from).cross(along))
                .clamp(0.0, 1.0),
        );
    }
    if shares.len() == 2 {
        return Vec::from_iter(polygon::holds(window, line.middle()).then_some(line));
    }
    shares.sort_by(f64::total_cmp);
    let parts = shares
        .windows(2)
        .map(|pair| Segment::new(line.at(pair[0]), line.at(pair[1])));
    parts
        .filter(|part| part.length() > 0.0 && polygon::holds(window, part.middle()))
        .collect()
}

/// Outlines that hold, by the even-odd rule, what two others both do. By that rule a window is the sum of the
/// triangles that fan out from one of its corners, and a triangle clips as any convex outline does.
fn common(outline: &[Point], window: &[Point]) -> Vec<Vec<Point>> {
    let turns: Vec<f64> = edges(window)
        .zip(edges(window).skip(1).chain(edges(window)))
        .map(|(one, next)| (one.to - one.from).cross(next.to - next.from))
        .collect();
    let is_convex = turns.iter().all(|&turn| turn >= 0.0) || turns.iter().all(|&turn| turn <= 0.0);
    let mut parts = if is_convex {
        vec![within_convex(outline, window)]
    } else {
        window[1..]
            .windows(2)
            .map(|pair| within_convex(outline, &[window[0], pair[0], pair[1]]))
            .collect()
    };
    parts.retain(|part| part.len() > 2 && polygon::area(part) != 0.0);
    parts
}

/// The algorithm of Sutherland and Hodgman.
fn within_convex(outline: &[Point], window: &[Point]) -> Vec<Point> {
    let sense = polygon::area(window);
    let mut corners = if sense == 0.0 {
        Vec::new()
    } else {
        outline.to_vec()
    };
    for side in edges(window) {
        let depth = |point: Point| (side.to - side.from).cross(point - side.from) * sense;
        let mut kept = Vec::new();
        for edge in edges(&corners) {
            let (from, to) = (depth(edge.from), depth(edge.to));
            kept.extend((from >= 0.0).then_some(edge.from));
            kept.extend(((from < 0.0) != (to < 0.0)).then(|| edge.at(from / (from - to))));
        }
        corners = kept;
    }
    corners
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clipped_area_holds_what_both_it_and_its_window_do() {
        for seed in 0..100 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut points =
                |count: usize| Vec::from_iter((0..count).map(|_| Point::new(rng.f64(), rng.f64())));
            let (outline, window, probes) = (points(5), points(4), points(50));
            let parts = common(&outline, &window);
            for probe in probes {
                let is_held = parts
                    .iter()
                    .filter(|part| polygon::holds(part, probe))
                    .count()
                    % 2
                    == 1;
                assert_eq!(
                    is_held,
                    polygon::holds(&outline, probe) && polygon::holds(&window, probe),
                    "seed {seed}"
                );
            }
        }
    }
}
