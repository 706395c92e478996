//! Curves as runs of short straight lines, and the moves that blocks make.

use std::f64::consts::TAU;

use acadrust::entities::{BoundaryEdge, BoundaryPath};
use acadrust::types::{Vector2, Vector3};

use super::splines;
use crate::geometry::Point;

/// A chord of this angle is within 3 mm of an arc whose radius is 10 m.
const STRIDE: f64 = TAU / 128.0;

pub(super) fn flat(point: Vector3) -> Point {
    Point::new(point.x, point.y)
}

pub(super) fn plane(point: Vector2) -> Point {
    Point::new(point.x, point.y)
}

/// An affine map of the plane.
#[derive(Clone, Copy)]
pub(super) struct Transform {
    pub x_axis: Point,
    pub y_axis: Point,
    pub origin: Point,
}

impl Transform {
    pub(super) const NONE: Self = Self {
        x_axis: Point::new(1.0, 0.0),
        y_axis: Point::new(0.0, 1.0),
        origin: Point::new(0.0, 0.0),
    };

    /// From an entity's own coordinates. One that has been mirrored is drawn as seen from below.
    pub(super) fn of_normal(normal: Vector3) -> Self {
        Self {
            x_axis: Point::new(if normal.z < 0.0 { -1.0 } else { 1.0 }, 0.0),
            ..Self::NONE
        }
    }

    pub(super) fn scaling(factor: f64) -> Self {
        Self {
            x_axis: Point::new(factor, 0.0),
            y_axis: Point::new(0.0, factor),
            ..Self::NONE
        }
    }

    pub(super) fn apply(self, point: Point) -> Point {
        self.origin + self.x_axis * point.x + self.y_axis * point.y
    }

    /// First `inner`, and then this.
    pub(super) fn after(self, inner: Self) -> Self {
        let turn = |axis: Point| self.x_axis * axis.x + self.y_axis * axis.y;
        Self {
            x_axis: turn(inner.x_axis),
            y_axis: turn(inner.y_axis),
            origin: self.apply(inner.origin),
        }
    }
}

/// An arc of the ellipse with these half axes, turning from the first towards the second if `sweep` is above 0.
fn elliptic_arc(centre: Point, axes: [Point; 2], start: f64, sweep: f64) -> Vec<Point> {
    let strides = (sweep.abs() / STRIDE).ceil().max(1.0);
    let at = |stride: usize| {
        let (sine, cosine) = (start + sweep * stride as f64 / strides).sin_cos();
        centre + axes[0] * cosine + axes[1] * sine
    };
    (0..=strides as usize).map(at).collect()
}

/// From one angle on to another. Equal angles make a whole turn.
pub(super) fn ellipse(
    centre: Point,
    major: Point,
    ratio: f64,
    [start, end]: [f64; 2],
) -> Vec<Point> {
    let sweep = (end - start).rem_euclid(TAU);
    let minor = Point::new(-major.y, major.x) * ratio;
    elliptic_arc(
        centre,
        [major, minor],
        start,
        if sweep < 1e-9 { TAU } else { sweep },
    )
}

pub(super) fn arc(centre: Point, radius: f64, angles: [f64; 2]) -> Vec<Point> {
    ellipse(centre, Point::new(radius, 0.0), 1.0, angles)
}

/// A vertex's *bulge* is the tangent of a quarter of the angle that the arc to the next one turns by.
pub(super) fn polyline(vertices: &[(Point, f64)], is_closed: bool) -> Vec<Point> {
    let mut points = Vec::new();
    for (index, &(from, bulge)) in vertices.iter().enumerate() {
        points.push(from);
        let next = vertices
            .get(index + 1)
            .or(vertices.first().filter(|_| is_closed));
        if let Some(&(to, _)) = next.filter(|_| bulge.abs() > 1e-9) {
            let half = (to - from) * 0.5;
            let centre =
                from + half + Point::new(-half.y, half.x) * ((1.0 - bulge * bulge) / (2.0 * bulge));
            let radius = from - centre;
            let arc = elliptic_arc(
                centre,
                [radius, Point::new(-radius.y, radius.x)],
                0.0,
                4.0 * bulge.atan(),
            );
            points.extend(&arc[1..arc.len() - 1]);
        }
    }
    points
}

/// One outline of a hatch, unless it has a spline that cannot be read.
pub(super) fn boundary(path: &BoundaryPath) -> Option<Vec<Point>> {
    // The angles of a clockwise edge are measured clockwise, which is an ellipse with its minor axis the other way.
    let sense = |is_counter_clockwise: bool| if is_counter_clockwise { 1.0 } else { -1.0 };
    let mut points = Vec::new();
    for edge in &path.edges {
        points.extend(match edge {
            BoundaryEdge::Line(line) => vec![plane(line.start), plane(line.end)],
            BoundaryEdge::CircularArc(arc) => ellipse(
                plane(arc.center),
                Point::new(arc.radius, 0.0),
                sense(arc.counter_clockwise),
                [arc.start_angle, arc.end_angle],
            ),
            BoundaryEdge::EllipticArc(arc) => {
                let ratio = arc.minor_axis_ratio * sense(arc.counter_clockwise);
                ellipse(
                    plane(arc.center),
                    plane(arc.major_axis_endpoint),
                    ratio,
                    [arc.start_angle, arc.end_angle],
                )
            }
            BoundaryEdge::Spline(spline) => splines::of_edge(spline)?,
            BoundaryEdge::Polyline(line) => {
                let vertices: Vec<(Point, f64)> = line
                    .vertices
                    .iter()
                    .map(|&vertex| (flat(vertex), vertex.z))
                    .collect();
                polyline(&vertices, true)
            }
        });
    }
    Some(points)
}
