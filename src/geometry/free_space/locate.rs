//! Finds the triangles that hold some points.

use super::mesh::{Mesh, TriangleId};
use crate::base::{Budget, Limited, List};
use crate::geometry::{Bounds, Point};

/// The points are sorted into level bands of this many pixels, so that a triangle looks only at those near it.
const BAND: f64 = 32.0;
/// A point this many pixels outside a triangle is on its side.
const SLACK: f64 = 1e-6;

/// For each point its triangle, or `None` if it lies in a wall or a nook.
pub(crate) fn locate(
    mesh: &Mesh,
    points: &[Point],
    budget: &Budget,
) -> Limited<List<Option<TriangleId>>> {
    let band_of = |y: f64| (y / BAND) as usize;
    let mut found = List::filled(points.len(), None, budget)?;
    let _memory = budget.hold(2 * size_of::<(Point, usize)>() * points.len())?;
    let mut bands: Vec<Vec<(Point, usize)>> = Vec::new();
    for (index, &point) in points.iter().enumerate() {
        let band = band_of(point.y);
        bands.resize(bands.len().max(band + 1), Vec::new());
        bands[band].push((point, index));
    }
    for band in &mut bands {
        budget.steps(band.len())?;
        band.sort_unstable_by(|a, b| a.0.x.total_cmp(&b.0.x));
    }

    for (id, triangle) in mesh.triangles.iter_enumerated() {
        budget.spend(8)?;
        let whole = triangle.bounds().grown(SLACK);
        let numbers = band_of(whole.least.y)..=band_of(whole.most.y);
        for (number, band) in numbers.map_while(|number| Some((number, bands.get(number)?))) {
            let first = band.partition_point(|(point, _)| point.x < whole.least.x);
            if band
                .get(first)
                .is_none_or(|(point, _)| point.x > whole.most.x)
            {
                continue;
            }
            let top = number as f64 * BAND;
            let strip = Bounds::round(
                Point::new(whole.least.x, top),
                Point::new(whole.most.x, top + BAND),
            );
            let parts = (0..3).filter_map(|side| strip.grown(SLACK).clip(triangle.side(side)));
            let Some(part) = parts.map(|part| part.bounds()).reduce(Bounds::union) else {
                continue;
            };
            let part = part.grown(SLACK);
            let first = band.partition_point(|(point, _)| point.x < part.least.x);
            for &(point, index) in &band[first..] {
                if point.x > part.most.x {
                    break;
                }
                budget.count(1);
                if found[index].is_none()
                    && part.contains(point)
                    && triangle.depth_of(point) >= -SLACK
                {
                    found[index] = Some(id);
                }
            }
        }
    }
    Ok(found)
}
