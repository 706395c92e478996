//! Sets points along the outlines between dark and light.

use crate::base::{Budget, Limited, List};
use crate::geometry::{Bitmap, Point, Segment};

/// Points lie on multiples of a pixel over this, which are short and exact in JSON.
const FINENESS: f64 = 32.0;

#[derive(Clone, Copy)]
pub(super) struct Sampling {
    /// The most pixels from one point to the next.
    pub spacing: f64,
    /// Whether steps of one pixel are taken for a slanted wall. On a coarse picture they are meant as drawn.
    pub smooths: bool,
}

#[derive(Clone, Copy)]
struct Corner {
    at: Point,
    turns_right: bool,
}

#[derive(Clone, Copy)]
struct Vertex {
    at: Point,
    /// Without it the wall would lose a corner.
    is_needed: bool,
}

/// The picture's edge counts as wall.
pub(super) fn points(bitmap: &Bitmap, sampling: Sampling, budget: &Budget) -> Limited<List<Point>> {
    // For each light pixel, whether an outline has run along its top.
    let mut is_traced = List::filled(bitmap.dark.len(), false, budget)?;
    let mut points = List::new(budget);
    let all_dark = vec![true; bitmap.width];
    let mut above = &all_dark[..];
    for (y, row) in bitmap.dark.chunks(bitmap.width).enumerate() {
        budget.spend(bitmap.width / 2)?;
        if row == above {
            continue;
        }
        for x in 0..bitmap.width {
            if above[x] && !row[x] && !is_traced[y * bitmap.width + x] {
                let corners = trace(bitmap, [x as i64, y as i64], &mut is_traced, budget)?;
                let vertices = vertices(&corners, sampling.smooths);
                sample(&vertices, sampling.spacing, &mut points)?;
            }
        }
        above = row;
    }
    Ok(points)
}

/// Walks once round an outline with the light on the right, eastwards from the top left of a pixel.
fn trace(
    bitmap: &Bitmap,
    start: [i64; 2],
    is_traced: &mut [bool],
    budget: &Budget,
) -> Limited<List<Corner>> {
    const EAST: [i64; 2] = [1, 0];
    let mut corners = List::new(budget);
    let [mut x, mut y] = start;
    let mut heading = EAST;
    loop {
        budget.step()?;
        if heading == EAST {
            is_traced[y as usize * bitmap.width + x as usize] = true;
        }
        let [dx, dy] = heading;
        x += dx;
        y += dy;
        let right = [-dy, dx];
        let left = [dy, -dx];
        let is_dark_ahead =
            |[sx, sy]: [i64; 2]| bitmap.is_dark(x + (dx + sx - 1) / 2, y + (dy + sy - 1) / 2);
        let turns_right = is_dark_ahead(right);
        if turns_right || !is_dark_ahead(left) {
            heading = if turns_right { right } else { left };
            let at = Point::new(x as f64, y as f64);
            corners.push(Corner { at, turns_right });
        }
        if [x, y] == start && heading == EAST {
            return Ok(corners);
        }
    }
}

/// A slanted wall is drawn as a staircase, whose corners would make each gap a pixel too narrow. So a riser, a
/// run of one pixel between opposite turns, gives its middle in place of its ends.
fn vertices(corners: &List<Corner>, smooths: bool) -> List<Vertex> {
    let corner = |index: usize| corners[index % corners.len()];
    let run = |index: usize| Segment::new(corner(index).at, corner(index + 1).at);
    let is_tread = |index: usize| corner(index).turns_right != corner(index + 1).turns_right;
    let is_riser = |index: usize| smooths && is_tread(index) && run(index).length() == 1.0;

    let mut vertices = List::new(corners.budget());
    let mut add = |at: Point, is_needed: bool| vertices.push(Vertex { at, is_needed });
    for index in corners.len()..2 * corners.len() {
        if is_riser(index) {
            add(run(index).middle(), false);
            continue;
        }
        // A face, such as that of a jamb, keeps its place even if its corners are rounded off.
        let face = run(index).extended(-0.5);
        let is_rounded = [is_riser(index - 1), is_riser(index + 1)];
        if !is_rounded[0] {
            add(corner(index).at, true);
        } else if !is_tread(index) {
            add(face.from, true);
        }
        if is_tread(index) && is_rounded != [false; 2] {
            add(run(index).middle(), false);
        } else if is_rounded[1] {
            add(face.to, true);
        }
    }
    vertices
}

/// Drops vertices that lie close, and adds points between those that lie far apart.
fn sample(vertices: &[Vertex], spacing: f64, points: &mut List<Point>) -> Limited<()> {
    let mut last = vertices[0].at;
    for index in 1..=vertices.len() {
        let vertex = vertices[index % vertices.len()];
        let next = vertices[(index + 1) % vertices.len()];
        if !vertex.is_needed && index < vertices.len() && last.distance(next.at) <= spacing {
            continue;
        }
        let stretch = Segment::new(last, vertex.at);
        let pieces = (stretch.length() / spacing).ceil() as usize;
        for piece in 1..=pieces {
            let fine = stretch.at(piece as f64 / pieces as f64) * FINENESS;
            points.push(Point::new(fine.x.round(), fine.y.round()) * (1.0 / FINENESS));
            points.budget().step()?;
        }
        last = vertex.at;
    }
    Ok(())
}
