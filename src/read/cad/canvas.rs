//! A storey as pixels, drawn from shapes in metres.

use super::runs::Run;
use super::site::Margins;
use crate::base::text::decimal;
use crate::base::{Budget, Error, Limited, Result};
use crate::geometry::polygon::{RotatedRect, edges};
use crate::geometry::stencil;
use crate::geometry::{Bitmap, Bounds, Fittings, Point, Segment};
use crate::map::{Placement, Spec};
use crate::read::floor_plan::Marked;
use crate::read::picture::png;
use crate::read::source::Sources;

/// Metres a pixel. The finest is taken that keeps a storey within so many pixels.
const SCALES: [(f64, f64); 3] = [(0.025, 16e6), (0.05, 64e6), (0.1, 100e6)];
/// The metres round a building.
const MARGIN: f64 = 1.0;

/// Where a drawing's metres lie on the pixels. All storeys have one of the same size.
#[derive(Clone, Copy)]
pub(in crate::read) struct Frame {
    /// The top left corner.
    origin: Point,
    pub scale: f64,
    pub size: [usize; 2],
}

impl Frame {
    pub(in crate::read) fn round(bounds: Bounds) -> Result<Self> {
        let Bounds { least, most } = bounds.grown(MARGIN);
        // Whole metres put walls at round coordinates on the edges of pixels and cells.
        let origin = Point::new(least.x.floor(), most.y.ceil());
        let metres = [most.x.ceil() - origin.x, origin.y - least.y.floor()];
        for (scale, most_pixels) in SCALES {
            if metres[0] * metres[1] / (scale * scale) <= most_pixels {
                return Ok(Self {
                    origin,
                    scale,
                    size: metres.map(|length| (length / scale).round() as usize),
                });
            }
        }
        let [width, height] = metres.map(decimal);
        Err(Error::too_large(format!(
            "a drawing of {width} m × {height} m passes the limit of 1,000,000 square metres"
        ))
        .with_help("check its units, and look for stray shapes far from the building"))
    }

    /// That of a storey which is drawn so far from the first.
    pub(in crate::read) fn shifted(self, by: Point) -> Self {
        Self {
            origin: self.origin + by,
            ..self
        }
    }

    pub(in crate::read) fn placement(self, cell_size: f64) -> Placement {
        Placement {
            pixels: self.size,
            scale: self.scale,
            cells_a_pixel: self.scale / cell_size,
            offset: [0.0; 2],
            origin: Some(self.origin),
        }
    }

    pub(super) fn pixel(self, point: Point) -> Point {
        Point::new(point.x - self.origin.x, self.origin.y - point.y) * (1.0 / self.scale)
    }

    /// The other way round: where a point in pixels lies in the drawing.
    pub(super) fn point(self, pixel: Point) -> Point {
        self.origin + Point::new(pixel.x, -pixel.y) * self.scale
    }

    pub(super) fn in_metres(self) -> Bounds {
        Bounds::round(
            self.origin,
            self.point(Point::new(self.size[0] as f64, self.size[1] as f64)),
        )
    }

    pub(super) fn segment(self, segment: Segment) -> Segment {
        Segment::new(self.pixel(segment.from), self.pixel(segment.to))
    }

    pub(super) fn bounds(self, bounds: Bounds) -> Bounds {
        Bounds::round(self.pixel(bounds.least), self.pixel(bounds.most))
    }

    pub(super) fn rect(self, rect: RotatedRect) -> RotatedRect {
        RotatedRect {
            centre: self.pixel(rect.centre),
            axis: Point::new(rect.axis.x, -rect.axis.y),
            length: rect.length / self.scale,
            breadth: rect.breadth / self.scale,
        }
    }

    pub(in crate::read) fn mark(
        self,
        corners: &[Point],
        spec: Spec,
        budget: &Budget,
    ) -> Result<Marked> {
        let corners: Vec<Point> = corners.iter().map(|&corner| self.pixel(corner)).collect();
        Marked::polygon(&corners, spec, self.size, budget)
    }
}

/// Each is the grey that the picture of the storey has for it.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
pub(super) enum Ink {
    Wall = 40,
    Handrail = 90,
    Seats = 130,
    Furniture = 150,
    Stairs = 185,
    NoFloor = 215,
    Floor = 255,
}

pub(in crate::read) struct Canvas {
    pub frame: Frame,
    pixels: Vec<Ink>,
}

impl Canvas {
    pub(super) fn new(frame: Frame, ink: Ink, sources: &Sources<'_>) -> Result<Self> {
        let count = frame.size[0] * frame.size[1];
        sources.reserve(2 * count)?;
        sources.budget.spend(count / 8)?;
        Ok(Self {
            frame,
            pixels: vec![ink; count],
        })
    }

    /// That at a point in metres. Off the picture there is no floor.
    pub(super) fn at(&self, point: Point) -> Ink {
        let Point { x, y } = self.frame.pixel(point);
        let [width, height] = self.frame.size;
        let is_on_it = (0.0..width as f64).contains(&x) && (0.0..height as f64).contains(&y);
        if is_on_it {
            self.pixels[y as usize * width + x as usize]
        } else {
            Ink::NoFloor
        }
    }

    #[inline]
    pub(super) fn set(&mut self, [x, y]: [usize; 2], ink: Ink) {
        if x < self.frame.size[0] && y < self.frame.size[1] {
            self.pixels[y * self.frame.size[0] + x] = ink;
        }
    }

    pub(super) fn paint<T>(&mut self, run: &Run<T>, ink: Ink) {
        self.pixels[run.row as usize * self.frame.size[0]..][run.columns()].fill(ink);
    }

    pub(super) fn count<T>(&self, run: &Run<T>, ink: Ink) -> usize {
        let pixels = &self.pixels[run.row as usize * self.frame.size[0]..][run.columns()];
        pixels.iter().filter(|&&own| own == ink).count()
    }

    /// In reading order, the runs of the pixels whose ink has some value.
    pub(super) fn runs<T: PartialEq>(
        &self,
        value_of: impl Fn(Ink) -> Option<T>,
        budget: &Budget,
    ) -> Limited<Vec<Run<T>>> {
        let mut runs: Vec<Run<T>> = Vec::new();
        for (row, mut rest) in (0..).zip(self.pixels.chunks(self.frame.size[0])) {
            budget.spend(rest.len() / 4)?;
            let mut start = 0;
            while let Some(&ink) = rest.first() {
                // Whole chunks are compared first, which is many times quicker.
                let chunks = rest
                    .as_chunks::<16>()
                    .0
                    .iter()
                    .take_while(|&&chunk| chunk.map(|own| own as u8) == [ink as u8; 16])
                    .count();
                let length = 16 * chunks
                    + rest[16 * chunks..]
                        .iter()
                        .take_while(|&&own| own == ink)
                        .count();
                let end = start + length as u32;
                match (value_of(ink), runs.last_mut()) {
                    (Some(value), Some(last))
                        if (last.row, last.end) == (row, start) && last.value == value =>
                    {
                        last.end = end
                    }
                    (Some(value), _) => runs.push(Run {
                        row,
                        start,
                        end,
                        value,
                    }),
                    (None, _) => {}
                }
                (start, rest) = (end, &rest[length..]);
            }
        }
        Ok(runs)
    }

    pub(in crate::read) fn fittings(&self, margins: Margins, budget: &Budget) -> Limited<Fittings> {
        let clearance = |ink: Ink| match ink {
            Ink::Handrail => Some(margins.handrail),
            Ink::Seats => Some(margins.seats),
            Ink::Furniture => Some(margins.furniture),
            Ink::Wall | Ink::Stairs | Ink::NoFloor | Ink::Floor => None,
        };
        let mut fittings = Fittings::default();
        for run in self.runs(clearance, budget)? {
            fittings.push(run.row as usize, run.columns(), run.value);
        }
        Ok(fittings)
    }

    /// Fills closed outlines.
    pub(super) fn fill(
        &mut self,
        outlines: impl IntoIterator<Item = Segment>,
        ink: Ink,
        budget: &Budget,
    ) -> Limited<()> {
        let frame = self.frame;
        stencil::runs_in(
            outlines.into_iter().map(|edge| frame.segment(edge)),
            frame.size,
            budget,
            |y, columns| self.pixels[y * frame.size[0]..][columns].fill(ink),
        )
    }

    /// Makes a polygon floor, whatever was there.
    pub(in crate::read) fn clear(&mut self, corners: &[Point], budget: &Budget) -> Limited<()> {
        self.fill(edges(corners), Ink::Floor, budget)
    }

    /// Draws a line of wall, one pixel thick.
    pub(super) fn stroke(&mut self, line: Segment, budget: &Budget) -> Limited<()> {
        let [width, height] = self.frame.size.map(|pixels| pixels as f64);
        let Some(line) = Bounds::round(Point::default(), Point::new(width, height))
            .clip(self.frame.segment(line))
        else {
            return Ok(());
        };
        let strides = (2.0 * line.length()).ceil().max(1.0);
        for stride in 0..=strides as usize {
            let point = line.at(stride as f64 / strides);
            self.set([point.x as usize, point.y as usize], Ink::Wall);
        }
        budget.spend(2 * strides as usize)
    }

    pub(in crate::read) fn png(&self) -> Result<Vec<u8>> {
        let greys: Vec<u8> = self.pixels.iter().map(|&ink| ink as u8).collect();
        png::write(self.frame.size[0], &greys)
    }

    pub(in crate::read) fn into_bitmap(self) -> Bitmap {
        Bitmap {
            width: self.frame.size[0],
            dark: self
                .pixels
                .into_iter()
                .map(|ink| ink != Ink::Floor)
                .collect(),
        }
    }
}

impl RotatedRect {
    pub(super) fn corners(self) -> [Point; 4] {
        let Segment { from, to } = self.middle_line();
        let half = self.axis.normal() * (self.breadth / 2.0);
        [from - half, to - half, to + half, from + half]
    }

    /// Longer and broader by so much at each side.
    pub(super) fn grown(self, along: f64, across: f64) -> Self {
        Self {
            length: self.length + 2.0 * along,
            breadth: self.breadth + 2.0 * across,
            ..self
        }
    }
}
