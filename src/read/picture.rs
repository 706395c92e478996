//! Floors from pictures: dark pixels are wall, and rectangles say the rest.

use std::io::Cursor;
use std::ops::Range;

use schemars::JsonSchema;
use serde::Deserialize;

use super::crowd;
use super::scenario::Floor;
use crate::error::{Error, Result};
use crate::map::{Cell, FLOOR, KindSpec, Map, Spec, WALL};

/// Light enough to keep a thin line that anti-aliasing has spread over two pixels.
const DEFAULT_THRESHOLD: f64 = 0.75;
const MAX_PIXELS: u64 = 100_000_000;

/// `[x, y, width, height]`, in pixels of the image.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub(super) struct Rect([u32; 4]);

/// A rectangle of the image, and what it is.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Area {
    rect: Rect,
    /// For `kind = "person"`: people a square metre of free floor, in place of a count.
    density: Option<f64>,
    #[serde(flatten)]
    spec: Spec,
}

pub(super) struct Picture<'a> {
    floor: &'a Floor,
    file: &'a str,
    columns: usize,
    dark: Vec<bool>,
    cells_per_pixel: f64,
    offset: [f64; 2],
}

impl<'a> Picture<'a> {
    pub(super) fn new(png: &[u8], floor: &'a Floor, file: &'a str, cell_size: f64) -> Result<Self> {
        let scale = floor
            .scale
            .filter(|scale| scale.is_finite() && *scale > 0.0)
            .ok_or_else(|| {
                Error::new("an image needs a scale above 0").with_help(
                    "add scale = METRES A PIXEL: a known length over its length in pixels",
                )
            })?;
        let offset = floor.offset.unwrap_or_default();
        if !offset.iter().all(|pixels| (0.0..1e9).contains(pixels)) {
            return Err(Error::new("an offset must be 0 or more")
                .with_help("move the other floors right or down instead"));
        }
        let threshold = floor.threshold.unwrap_or(DEFAULT_THRESHOLD);
        if !(0.0..=1.0).contains(&threshold) {
            return Err(Error::new(
                "the threshold must be from 0 (black) to 1 (white)",
            ));
        }
        let (columns, dark) = dark_pixels(png, threshold)?;
        let mut picture = Self {
            floor,
            file,
            columns,
            dark,
            cells_per_pixel: scale / cell_size,
            offset,
        };
        for patch in &floor.erase {
            picture
                .fill(*patch.get_ref(), Some(false))
                .map_err(|error| error.at(file, patch.span().start))?;
        }
        for area in &floor.areas {
            let Area { rect, spec, .. } = area.get_ref();
            let dark = match spec.kind {
                KindSpec::Person { .. } => None,
                KindSpec::Wall {} => Some(true),
                _ => Some(false),
            };
            picture
                .fill(*rect, dark)
                .map_err(|error| error.at(file, area.span().start))?;
        }
        Ok(picture)
    }

    fn rows(&self) -> usize {
        self.dark.len() / self.columns
    }

    /// Checks that a rectangle is on the image, and makes its pixels dark or light.
    fn fill(&mut self, Rect(rect): Rect, dark: Option<bool>) -> Result<()> {
        let [x, y, width, height] = rect.map(|pixels| pixels as usize);
        if width == 0 || height == 0 || x + width > self.columns || y + height > self.rows() {
            return Err(Error::new(format!(
                "this rectangle is empty, or leaves the image of {} × {} pixels",
                self.columns,
                self.rows()
            ))
            .with_help("write it as [x, y, width, height], in pixels from the top left"));
        }
        if let Some(dark) = dark {
            (y..y + height).for_each(|y| self.dark[y * self.columns + x..][..width].fill(dark));
        }
        Ok(())
    }

    /// The cells that some pixels overlap, along one axis. It is never empty, so no wall is lost.
    fn span(&self, axis: usize, first: usize, count: usize) -> Range<usize> {
        const SLACK: f64 = 1e-6;
        let edge =
            |pixel: usize| ((pixel as f64 + self.offset[axis]) * self.cells_per_pixel).min(1e12);
        let start = (edge(first) + SLACK) as usize;
        start..((edge(first + count) - SLACK).ceil() as usize).max(start + 1)
    }

    pub(super) fn width(&self) -> usize {
        self.span(0, self.columns - 1, 1).end
    }

    pub(super) fn height(&self) -> usize {
        self.span(1, self.rows() - 1, 1).end
    }

    fn cells(&self, map: &Map, floor: usize, [x, y, width, height]: [usize; 4]) -> Vec<Cell> {
        let row = |y: usize| self.span(0, x, width).map(move |x| map.cell(x, y, floor));
        self.span(1, y, height).flat_map(row).collect()
    }

    pub(super) fn paint(&self, map: &mut Map, floor: usize) -> Result<()> {
        map.is_pictured = true;
        for y in self.span(1, 0, self.rows()) {
            map.row_mut(y, floor)[self.span(0, 0, self.columns)].fill(FLOOR);
        }
        // One dark pixel makes its cell a wall, so a line stays unbroken however coarse the cells are.
        for (row, pixels) in self.dark.chunks(self.columns).enumerate() {
            for column in (0..self.columns).filter(|&column| pixels[column]) {
                self.span(1, row, 1)
                    .for_each(|y| map.row_mut(y, floor)[self.span(0, column, 1)].fill(WALL));
            }
        }
        // Crowds come last, to stand on what floor the rest leaves.
        let mut areas: Vec<_> = self.floor.areas.iter().collect();
        areas.sort_by_key(|area| matches!(area.get_ref().spec.kind, KindSpec::Person { .. }));
        for area in areas {
            self.place(area.get_ref(), map, floor)
                .map_err(|error| error.at(self.file, area.span().start))?;
        }
        Ok(())
    }

    fn place(&self, area: &Area, map: &mut Map, floor: usize) -> Result<()> {
        let mut cells = self.cells(map, floor, area.rect.0.map(|pixels| pixels as usize));
        cells.retain(|&cell| map.cells[cell as usize] != WALL);
        match area.spec.kind {
            KindSpec::Person { .. } => return crowd::spread(map, cells, &area.spec, area.density),
            _ if area.density.is_some() => {
                return Err(Error::new("only kind = \"person\" takes a density"));
            }
            KindSpec::Wall {} => return Ok(()),
            KindSpec::Portal { .. } => {
                return Err(Error::new(
                    "a portal needs glyphs, so it cannot be an area of an image",
                ));
            }
            _ if cells.is_empty() => {
                return Err(
                    Error::new("every cell under this area also holds a piece of wall").with_help(
                        "set a smaller `cell`, widen the rectangle, or erase the lines beside it",
                    ),
                );
            }
            KindSpec::Key { .. } | KindSpec::Button { .. } => cells = vec![cells[cells.len() / 2]],
            _ => {}
        }
        let tile = map.define(&area.spec, None)?;
        cells
            .into_iter()
            .for_each(|cell| map.cells[cell as usize] = tile);
        Ok(())
    }
}

/// The width of a PNG, and whether each pixel is dark when laid on white.
fn dark_pixels(png: &[u8], threshold: f64) -> Result<(usize, Vec<bool>)> {
    let unreadable = |cause| {
        Error::new(format!("the image is not a readable PNG: {cause}"))
            .with_help("export the plan as PNG")
    };
    let mut decoder = png::Decoder::new(Cursor::new(png));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().map_err(unreadable)?;
    let (width, height) = reader.info().size();
    let size = reader
        .output_buffer_size()
        .filter(|_| u64::from(width) * u64::from(height) <= MAX_PIXELS);
    let too_large = || {
        Error::new(format!(
            "an image of {width} × {height} passes the limit of 100,000,000 pixels"
        ))
    };
    let mut pixels = vec![0; size.ok_or_else(too_large)?];
    let frame = reader.next_frame(&mut pixels).map_err(unreadable)?;
    let is_dark = |pixel: &[u8]| {
        let level = |channel: usize| f64::from(pixel[channel]) / 255.0;
        let light = if pixel.len() < 3 {
            level(0)
        } else {
            0.299 * level(0) + 0.587 * level(1) + 0.114 * level(2)
        };
        let opacity = if pixel.len().is_multiple_of(2) {
            level(pixel.len() - 1)
        } else {
            1.0
        };
        1.0 - opacity * (1.0 - light) < threshold
    };
    Ok((
        frame.width as usize,
        pixels[..frame.buffer_size()]
            .chunks(frame.color_type.samples())
            .map(is_dark)
            .collect(),
    ))
}
