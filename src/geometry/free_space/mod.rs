//! Measures a plan on its own pixels: where people fit, and where the way narrows.
//!
//! Points are set closely along every wall and joined into Delaunay triangles. An edge that is shorter than
//! `min_width` is wall, which closes cracks and hatching. A longer one that has no point inside the circle of
//! which it is the diameter is a narrowing: clearance along the medial axis has a local minimum at its middle.

pub(crate) mod area;
pub(crate) mod lattice;
pub(crate) mod locate;
pub(crate) mod mesh;
pub(crate) mod narrowings;
mod outline;
pub(crate) mod passages;

use super::Bitmap;
use crate::base::{Budget, Limited};
use mesh::Mesh;

/// Points this many metres apart misjudge a gap of 0.4 m by 3 mm at most.
const SPACING: f64 = 0.1;
/// No gap is narrower than a pixel, so a lower threshold would only make more points.
const LEAST_GAP_PIXELS: f64 = 0.9;

/// How far outside the picture the corners of the triangulation lie.
const FRAME_PIXELS: f64 = 1024.0;

/// The space in which people fit. `scale` is metres a pixel, and `min_width` is in metres.
pub(crate) fn free_space(
    bitmap: &Bitmap,
    scale: f64,
    min_width: f64,
    budget: &Budget,
) -> Limited<Mesh> {
    let least_gap = (min_width / scale).max(LEAST_GAP_PIXELS);
    // Neighbours must be nearer than the least gap, or the wall between them would be one.
    let spacing = (SPACING / scale)
        .min(least_gap / 4.0)
        .max(1.0)
        .min(0.8 * least_gap);
    let sampling = outline::Sampling {
        spacing,
        smooths: least_gap >= 3.0,
    };
    let mut points = outline::points(bitmap, sampling, budget)?;
    // Without a frame, a slanted outer wall would be lined with slivers too thin to tell dark from light.
    points.extend(bitmap.bounds().grown(FRAME_PIXELS).corners());
    Mesh::new(
        &points,
        least_gap,
        |point| !bitmap.is_dark_at(point),
        budget,
    )
}

#[cfg(test)]
mod tests {

    use super::*;

    /// Two rooms of 3 m, with a gap of so many pixels in the wall between them.
    fn rooms(gap: usize) -> Mesh {
        let is_dark = |pixel: usize| {
            (60..64).contains(&(pixel % 124)) && !(20..20 + gap).contains(&(pixel / 124))
        };
        let bitmap = Bitmap {
            width: 124,
            dark: (0..124 * 60).map(is_dark).collect(),
        };
        free_space(&bitmap, 0.05, 0.4, &Budget::ample()).unwrap()
    }

    #[test]
    fn a_doorway_joins_two_rooms_and_a_crack_does_not() {
        assert_eq!((rooms(18).enclosures, rooms(6).enclosures), (1, 2));
        let chains = narrowings::find(&rooms(18), 0.05, &Budget::ample()).unwrap();
        let doorways = chains
            .iter()
            .map(|chain| narrowings::narrowest(chain))
            .filter(|narrowing| narrowing.shape == narrowings::Shape::Doorway);
        assert_eq!(Vec::from_iter(doorways.map(|doorway| doorway.width)), [0.9]);
    }
}
