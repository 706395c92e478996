//! Splines as runs of short straight lines. Each function gives `None` for numbers that make no curve.

use acadrust::entities::{Spline, SplineEdge};

use super::curves::{flat, plane};
use crate::geometry::Point;

/// The straight lines for each stretch between two knots. A quarter circle of 10 m is then true to 3 mm.
const STRIDES: usize = 32;
/// No CAD program makes a higher one.
const HIGHEST_DEGREE: usize = 25;

pub(super) fn of_entity(spline: &Spline) -> Option<Vec<Point>> {
    if spline.control_points.is_empty() {
        return through(
            &Vec::from_iter(spline.fit_points.iter().map(|&point| flat(point))),
            spline.flags.closed,
        );
    }
    let weights = spline.weights.iter().copied().chain(std::iter::repeat(1.0));
    let controls: Vec<(Point, f64)> = spline
        .control_points
        .iter()
        .map(|&point| flat(point))
        .zip(weights)
        .collect();
    nurbs(spline.degree, &spline.knots, &controls)
}

/// In a hatch, the third number of a control point is its weight.
pub(super) fn of_edge(spline: &SplineEdge) -> Option<Vec<Point>> {
    if spline.control_points.is_empty() {
        return through(
            &Vec::from_iter(spline.fit_points.iter().map(|&point| plane(point))),
            spline.periodic,
        );
    }
    let weight = |z: f64| if spline.rational && z > 0.0 { z } else { 1.0 };
    let controls: Vec<(Point, f64)> = spline
        .control_points
        .iter()
        .map(|&point| (flat(point), weight(point.z)))
        .collect();
    nurbs(spline.degree, &spline.knots, &controls)
}

/// De Boor's algorithm.
fn nurbs(degree: i32, knots: &[f64], controls: &[(Point, f64)]) -> Option<Vec<Point>> {
    let degree = usize::try_from(degree)
        .ok()
        .filter(|degree| (1..=HIGHEST_DEGREE).contains(degree))?;
    if knots.len() != controls.len() + degree + 1
        || !knots.is_sorted()
        || controls.iter().any(|&(_, weight)| weight <= 0.0)
    {
        return None;
    }
    let mut points = Vec::new();
    for span in (degree..controls.len()).filter(|&span| knots[span] < knots[span + 1]) {
        for stride in usize::from(!points.is_empty())..=STRIDES {
            let at = knots[span] + (knots[span + 1] - knots[span]) * stride as f64 / STRIDES as f64;
            let mut mixed: Vec<(Point, f64)> = controls[span - degree..=span]
                .iter()
                .map(|&(point, weight)| (point * weight, weight))
                .collect();
            for round in 1..=degree {
                for index in (round..=degree).rev() {
                    let (from, to) = (
                        knots[span - degree + index],
                        knots[span + 1 + index - round],
                    );
                    let share = (at - from) / (to - from);
                    let ((one, one_weight), (other, other_weight)) =
                        (mixed[index - 1], mixed[index]);
                    mixed[index] = (
                        one + (other - one) * share,
                        one_weight + (other_weight - one_weight) * share,
                    );
                }
            }
            points.push(mixed[degree].0 * (1.0 / mixed[degree].1));
        }
    }
    (points.len() > 1).then_some(points)
}

/// The natural cubic spline through some points, spaced by their distances. A closed one is begun and ended a few
/// points beyond, so that its ends meet smoothly.
fn through(fits: &[Point], is_closed: bool) -> Option<Vec<Point>> {
    let mut fits = fits.to_vec();
    fits.dedup();
    if is_closed && fits.first() == fits.last() {
        fits.pop();
    }
    let count = fits.len();
    if count < 2 {
        return None;
    }
    let (beyond, stretches) = if is_closed {
        (4, count)
    } else {
        (0, count - 1)
    };
    let knots: Vec<Point> = (0..=stretches + 2 * beyond)
        .map(|index| fits[(index + beyond * (count - 1)) % count])
        .collect();
    let lengths: Vec<f64> = knots
        .windows(2)
        .map(|pair| pair[0].distance(pair[1]))
        .collect();
    let slope = |index: usize| (knots[index + 1] - knots[index]) * (1.0 / lengths[index]);

    // The second derivatives, by the Thomas algorithm. They are 0 at both ends.
    let (mut bends, mut factors) = (vec![Point::default(); knots.len()], vec![0.0; knots.len()]);
    for index in 1..lengths.len() {
        let pivot =
            2.0 * (lengths[index - 1] + lengths[index]) - lengths[index - 1] * factors[index - 1];
        factors[index] = lengths[index] / pivot;
        bends[index] = ((slope(index) - slope(index - 1)) * 6.0
            - bends[index - 1] * lengths[index - 1])
            * (1.0 / pivot);
    }
    for index in (1..lengths.len()).rev() {
        bends[index] = bends[index] - bends[index + 1] * factors[index];
    }
    let mut points = vec![knots[beyond]];
    for index in beyond..beyond + stretches {
        for stride in 1..=STRIDES {
            let ahead = stride as f64 / STRIDES as f64;
            let behind = 1.0 - ahead;
            let sag = bends[index] * (behind.powi(3) - behind)
                + bends[index + 1] * (ahead.powi(3) - ahead);
            points.push(
                knots[index] * behind
                    + knots[index + 1] * ahead
                    + sag * (lengths[index].powi(2) / 6.0),
            );
        }
    }
    Some(points)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_make_a_true_circle_and_fit_points_nearly_one() {
        let corner = (Point::new(1.0, 1.0), std::f64::consts::FRAC_1_SQRT_2);
        let controls = [
            (Point::new(1.0, 0.0), 1.0),
            corner,
            (Point::new(0.0, 1.0), 1.0),
        ];
        let quarter = nurbs(2, &[0.0, 0.0, 0.0, 1.0, 1.0, 1.0], &controls).unwrap();
        assert!(
            quarter.len() > 30
                && quarter
                    .iter()
                    .all(|point| (point.length() - 1.0).abs() < 1e-9)
        );
        assert_eq!(nurbs(2, &[0.0, 1.0], &controls), None);

        let on_circle = |eighths: i32| (f64::from(eighths) * std::f64::consts::FRAC_PI_4).sin_cos();
        let fits: Vec<Point> = (0..8)
            .map(on_circle)
            .map(|(y, x)| Point::new(x, y))
            .collect();
        let whole = through(&fits, true).unwrap();
        assert!(
            whole.len() > 250
                && whole
                    .iter()
                    .all(|point| (point.length() - 1.0).abs() < 0.003)
        );
    }
}
