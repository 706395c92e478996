//! Turns shells into blocks. A shell holds the pixels whose centres are in it, and those that its upright faces pass
//! through, since a pane of glass may hold no centre at all.

use super::blocks::{self, Block, CANNOT_CARRY};
use super::{Millimetres, millimetres};
use crate::base::{Budget, Limited, List};
use crate::geometry::Point;
use crate::read::cad::canvas::Frame;
use crate::read::cad::runs::{Joiner, Run, overlay};
use crate::read::cad::solid::{self, Shell, Triangle};

/// A slope is cut into runs that each rise by so many metres.
const RISE_OF_A_RUN: f64 = 0.01;
/// A face is upright if it rises by so many metres a metre.
const UPRIGHT: f64 = 1.5;
/// An upright face that is this many metres tall blocks a pixel, however narrow it is.
const TALL: f64 = 0.3;
/// Centres are moved by this share of a pixel, which keeps them off the round numbers at which things end.
const CENTRE: f64 = 0.5037;

/// A face that a plumb line meets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Face {
    z: Millimetres,
    is_top: bool,
    gradient: u8,
}

/// A vertex as its column, its row and its height in metres.
type Corner = [f64; 3];

pub(in crate::read::cad) struct Raster<'a> {
    pub frame: Frame,
    /// The element that the blocks belong to.
    pub part: u32,
    /// The gradient of the steepest top that can carry, in percent, if any can.
    pub steepest: Option<u8>,
    pub budget: &'a Budget,
}

impl Raster<'_> {
    /// All that some shells hold or pass through.
    pub(in crate::read::cad) fn matter(&self, shells: &[Shell]) -> Limited<Vec<Run<Block>>> {
        let mut blocks = Vec::new();
        for shell in shells {
            blocks.extend(self.inside(shell)?);
            for triangle in shell.triangles() {
                self.add_upright(&triangle, &mut blocks)?;
            }
        }
        blocks::union(blocks, self.budget)
    }

    /// What a shell holds.
    pub(in crate::read::cad) fn inside(&self, shell: &Shell) -> Limited<Vec<Run<Block>>> {
        let mut faces = List::new(self.budget);
        for triangle in shell.triangles() {
            self.add_faces(&triangle, &mut faces)?;
        }
        let mut joiner = Joiner::new();
        let mut found = Vec::new();
        overlay(&mut faces, self.budget, |stretch, faces| {
            self.pair_up(faces, &mut found);
            joiner.add(stretch, found.drain(..));
        })?;
        Ok(joiner.runs)
    }

    /// Each underside begins matter, and each top ends it. Where they do not balance, the shell is open or its faces
    /// are turned anyhow: they are then paired as they come, and one that is left over is a sheet.
    fn pair_up(&self, faces: &[Face], found: &mut Vec<Block>) {
        let block = |low: &Face, high: &Face| Block {
            low: low.z,
            high: high.z,
            gradient: high.gradient,
            part: self.part,
        };
        if 2 * faces.iter().filter(|face| face.is_top).count() != faces.len() {
            let size = 2 - faces.len() % 2;
            return found.extend(
                faces
                    .chunks(size)
                    .map(|pair| block(&pair[0], &pair[size - 1])),
            );
        }
        let (mut depth, mut first) = (0, 0);
        for (index, face) in faces.iter().enumerate() {
            depth += if face.is_top { -1 } else { 1 };
            if depth == 0 {
                found.push(block(&faces[first], face));
                first = index + 1;
            }
        }
    }

    fn corners(&self, triangle: &Triangle) -> [Corner; 3] {
        triangle.map(|vertex| {
            let Point { x, y } = self.frame.pixel(vertex.point);
            [x, y, vertex.z]
        })
    }

    /// The pixels along an axis whose centres lie from one number up to another.
    fn centres(&self, from: f64, to: f64, axis: usize) -> std::ops::Range<u32> {
        let first_after =
            |edge: f64| ((edge - CENTRE).ceil() as u32).min(self.frame.size[axis] as u32);
        first_after(from)..first_after(to)
    }

    fn centres_under(&self, [a, b, c]: &[Corner; 3], axis: usize) -> std::ops::Range<u32> {
        self.centres(
            a[axis].min(b[axis]).min(c[axis]),
            a[axis].max(b[axis]).max(c[axis]),
            axis,
        )
    }

    fn add_faces(&self, triangle: &Triangle, faces: &mut List<Run<Face>>) -> Limited<()> {
        let corners = self.corners(triangle);
        let rows = self.centres_under(&corners, 1);
        self.budget.spend(4 + 4 * rows.len())?;
        let [east, north, up] = solid::normal(triangle);
        if rows.is_empty() || up == 0.0 {
            return Ok(());
        }
        let percent = (100.0 * east.hypot(north) / up.abs()).round();
        let can_carry = self
            .steepest
            .is_some_and(|steepest| percent <= f64::from(steepest));
        let gradient = if can_carry {
            percent as u8
        } else {
            CANNOT_CARRY
        };
        for row in rows {
            let Some([mut left, mut right]) = section(&corners, 1, f64::from(row) + CENTRE) else {
                continue;
            };
            if left[0] > right[0] {
                std::mem::swap(&mut left, &mut right);
            }
            let columns = self.centres(left[0], right[0], 0);
            let rise_a_pixel = (right[2] - left[2]) / (right[0] - left[0]);
            let length = ((RISE_OF_A_RUN / rise_a_pixel.abs()) as u32).max(1);
            self.budget.spend(columns.len() / length as usize)?;
            for start in columns.clone().step_by(length as usize) {
                let end = start.saturating_add(length).min(columns.end);
                let middle = f64::from(start + end - 1) / 2.0 + CENTRE;
                let z = millimetres(left[2] + rise_a_pixel * (middle - left[0]));
                let value = Face {
                    z,
                    is_top: up > 0.0,
                    gradient,
                };
                faces.push(Run {
                    row,
                    start,
                    end,
                    value,
                });
            }
        }
        Ok(())
    }

    /// The face is first moved inwards, just so far that it passes through no pixel whose centre is outside. So a thick
    /// wall gets no thicker, and widths stay true.
    fn add_upright(&self, triangle: &Triangle, blocks: &mut Vec<Run<Block>>) -> Limited<()> {
        let [east, north, up] = solid::normal(triangle);
        // Rows count southwards.
        let outwards = [east, -north];
        let across = usize::from(north.abs() > east.abs());
        if outwards[across].abs() <= UPRIGHT * up.abs() {
            return Ok(());
        }
        let along = 1 - across;
        let corners = self.corners(triangle);
        let mut add = |place: f64, offset: f64, [one, other]: [f64; 2]| {
            let mut pixel = [0.0; 2];
            pixel[along] = place;
            pixel[across] = offset - 0.5_f64.copysign(outwards[across]) - (CENTRE - 0.5);
            if (0..2).all(|axis| (0.0..self.frame.size[axis] as f64).contains(&pixel[axis])) {
                let value = Block {
                    low: millimetres(one.min(other)),
                    high: millimetres(one.max(other)),
                    gradient: CANNOT_CARRY,
                    part: self.part,
                };
                let [start, row] = pixel.map(|pixels| pixels as u32);
                blocks.push(Run {
                    row,
                    start,
                    end: start + 1,
                    value,
                });
            }
        };
        let places = self.centres_under(&corners, along);
        self.budget.spend(8 * places.len())?;
        let [a, b, c] = corners;
        let heights = [a[2].min(b[2]).min(c[2]), a[2].max(b[2]).max(c[2])];
        if places.is_empty() && heights[1] - heights[0] >= TALL {
            let middle = |axis: usize| (a[axis] + b[axis] + c[axis]) / 3.0;
            add(middle(along), middle(across), heights);
        }
        for place in places.map(|place| f64::from(place) + CENTRE) {
            // A face that leans over more than a pixel holds centres of its own.
            if let Some([one, other]) = section(&corners, along, place)
                && (one[across] - other[across]).abs() <= 1.0
            {
                add(
                    place,
                    one[across].midpoint(other[across]),
                    [one[2], other[2]],
                );
            }
        }
        Ok(())
    }
}

/// The two ends of the line in which a triangle meets an upright plane.
#[inline]
fn section(&[a, b, c]: &[Corner; 3], axis: usize, place: f64) -> Option<[Corner; 2]> {
    // From the lesser end always, so that two triangles agree to the last bit on the edge that they share.
    let between = |from: Corner, to: Corner| {
        let share = (place - from[axis]) / (to[axis] - from[axis]);
        let mix = |part: usize| from[part] + share * (to[part] - from[part]);
        [mix(0), mix(1), mix(2)]
    };
    match (a[axis] <= place, b[axis] <= place, c[axis] <= place) {
        (true, false, false) => Some([between(a, b), between(a, c)]),
        (false, true, false) => Some([between(b, a), between(b, c)]),
        (false, false, true) => Some([between(c, a), between(c, b)]),
        (false, true, true) => Some([between(b, a), between(c, a)]),
        (true, false, true) => Some([between(a, b), between(c, b)]),
        (true, true, false) => Some([between(a, c), between(b, c)]),
        (true, true, true) | (false, false, false) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Bounds;
    use crate::geometry::polygon::{self, RotatedRect};

    fn matter_of(rect: RotatedRect) -> (Frame, Vec<Run<Block>>) {
        let frame = Frame::round(Bounds::default().grown(2.0)).unwrap();
        let raster = Raster {
            frame,
            part: 0,
            steepest: Some(20),
            budget: &Budget::ample(),
        };
        (
            frame,
            raster
                .matter(&[Shell::prism(&rect.corners(), 0.0..2.0)])
                .unwrap(),
        )
    }

    #[test]
    fn a_thick_wall_keeps_its_thickness_and_a_thin_pane_has_no_gap_at_any_angle() {
        for degrees in (0..180).step_by(7) {
            let (sine, cosine) = f64::from(degrees).to_radians().sin_cos();
            let axis = Point::new(cosine, sine);
            let wall = RotatedRect {
                centre: Point::new(0.11, 0.07),
                axis,
                length: 3.0,
                breadth: 0.3,
            };
            let (frame, runs) = matter_of(wall);
            let outline = frame.rect(wall.grown(0.02, 0.002)).corners();
            // A corner may take one pixel more.
            let is_at_corner =
                |point: Point| outline.iter().any(|corner| corner.distance(point) < 2.5);
            for run in &runs {
                let centre = |x: usize| Point::new(x as f64 + 0.5, f64::from(run.row) + 0.5);
                assert!(
                    run.columns()
                        .all(|x| polygon::holds(&outline, centre(x)) || is_at_corner(centre(x))),
                    "{degrees}"
                );
            }

            let pane = RotatedRect {
                breadth: 0.004,
                ..wall
            };
            let (frame, runs) = matter_of(pane);
            for share in 2..98 {
                let at = frame.pixel(pane.middle_line().at(f64::from(share) / 100.0));
                let is_there = |run: &&Run<Block>| {
                    (f64::from(run.row) + 0.5 - at.y).abs() <= 1.2
                        && (f64::from(run.start) - 0.7..f64::from(run.end) + 0.7).contains(&at.x)
                };
                let is_whole = |run: &Run<Block>| (run.value.low, run.value.high) == (0, 2000);
                assert!(
                    runs.iter().filter(is_there).any(is_whole),
                    "{degrees} {share}"
                );
            }
        }
    }
}
