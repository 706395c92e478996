//! Floors from plans: dark pixels are wall, and marked areas say the rest. It is all the same what file the
//! pixels came from.

mod area;
mod crowd;

use std::ops::Range;

pub(super) use area::{Area, Rect};
use toml::Spanned;

use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::map::{Cell, FLOOR, Footprint, Kind, Map, WALL};

/// An edge of a pixel this close to that of a cell, in cells, is on it.
const SLACK: f64 = 1e-6;
/// Far past the limit on a map's size, and still exact as a whole number.
const FAR: f64 = 1e12;

/// Whether each pixel is dark, row by row.
pub(super) struct Bitmap {
    pub width: usize,
    pub dark: Vec<bool>,
}

impl Bitmap {
    fn height(&self) -> usize {
        self.dark.len() / self.width
    }

    fn check(&self, rect: Rect) -> Result<()> {
        let is_empty = rect.columns().is_empty() || rect.rows().is_empty();
        if is_empty || rect.columns().end > self.width || rect.rows().end > self.height() {
            let size = format!("{} × {}", self.width, self.height());
            return Err(Error::new(format!(
                "this rectangle is empty, or leaves the image of {size} pixels"
            ))
            .with_help("write it as [x, y, width, height], in pixels from the top left"));
        }
        Ok(())
    }

    fn fill(&mut self, rect: Rect, is_dark: bool) {
        for y in rect.rows() {
            self.dark[y * self.width..][rect.columns()].fill(is_dark);
        }
    }
}

/// Where a bitmap lies on the map.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub cells_a_pixel: f64,
    /// In pixels, right and down.
    pub offset: [f64; 2],
}

impl Placement {
    /// The cells that some pixels overlap, along one axis. It is never empty, so no wall is lost.
    fn span(self, axis: usize, pixels: Range<usize>) -> Range<usize> {
        let edge =
            |pixel: usize| ((pixel as f64 + self.offset[axis]) * self.cells_a_pixel).min(FAR);
        let start = (edge(pixels.start) + SLACK) as usize;
        let end = (edge(pixels.end) - SLACK).ceil() as usize;
        start..end.max(start + 1)
    }

    fn columns(self, pixels: Range<usize>) -> Range<usize> {
        self.span(0, pixels)
    }

    fn rows(self, pixels: Range<usize>) -> Range<usize> {
        self.span(1, pixels)
    }
}

/// What a user has marked on a plan, and the text in which that is written.
#[derive(Clone, Copy)]
pub(super) struct Marks<'a> {
    pub erase: &'a [Spanned<Rect>],
    pub areas: &'a [Spanned<Area>],
    pub text: &'a str,
}

impl Marks<'_> {
    fn blame<T>(&self, error: Error, mark: &Spanned<T>) -> Error {
        error.at(self.text, mark.span().start)
    }
}

pub(super) struct Plan<'a> {
    bitmap: Bitmap,
    placement: Placement,
    marks: Marks<'a>,
    /// The areas that are no crowds, and then the crowds, which stand on what floor the rest leaves.
    areas: Vec<&'a Spanned<Area>>,
}

impl<'a> Plan<'a> {
    /// Wipes what is erased or lies under an area, and draws the areas that are wall.
    pub(super) fn new(
        mut bitmap: Bitmap,
        placement: Placement,
        marks: Marks<'a>,
        budget: &Budget,
    ) -> Result<Self> {
        let work = |rect: Rect| rect.columns().len() * rect.rows().len() / 16;
        for patch in marks.erase {
            bitmap
                .check(*patch.get_ref())
                .map_err(|error| marks.blame(error, patch))?;
            bitmap.fill(*patch.get_ref(), false);
            budget.spend(work(*patch.get_ref()))?;
        }
        let mut areas = Vec::new();
        let mut crowds = Vec::new();
        for area in marks.areas {
            let Area { rect, spec, .. } = area.get_ref();
            bitmap
                .check(*rect)
                .map_err(|error| marks.blame(error, area))?;
            let kind = Map::empty()
                .kind_of(&spec.kind)
                .map_err(|error| marks.blame(error, area))?;
            if kind.people().is_some() {
                crowds.push(area);
            } else {
                bitmap.fill(*rect, kind == Kind::Wall);
                budget.spend(work(*rect))?;
                areas.push(area);
            }
        }
        areas.append(&mut crowds);
        Ok(Self {
            bitmap,
            placement,
            marks,
            areas,
        })
    }

    /// In cells.
    pub(super) fn width(&self) -> usize {
        self.placement
            .columns(self.bitmap.width - 1..self.bitmap.width)
            .end
    }

    pub(super) fn height(&self) -> usize {
        self.placement
            .rows(self.bitmap.height() - 1..self.bitmap.height())
            .end
    }

    pub(super) fn paint(&self, map: &mut Map, floor: usize, budget: &Budget) -> Result<()> {
        let Self {
            bitmap, placement, ..
        } = self;
        map.is_pictured = true;
        for y in placement.rows(0..bitmap.height()) {
            map.row_mut(y, floor)[placement.columns(0..bitmap.width)].fill(FLOOR);
        }
        // One dark pixel makes its cell a wall, so a line stays unbroken however coarse the cells are.
        for (row, pixels) in bitmap.dark.chunks(bitmap.width).enumerate() {
            let rows = placement.rows(row..row + 1);
            for column in (0..bitmap.width).filter(|&column| pixels[column]) {
                for y in rows.clone() {
                    map.row_mut(y, floor)[placement.columns(column..column + 1)].fill(WALL);
                }
            }
            budget.spend(bitmap.width * rows.len())?;
        }
        for &area in &self.areas {
            self.place(area.get_ref(), map, floor, budget)
                .map_err(|error| self.marks.blame(error, area))?;
        }
        Ok(())
    }

    fn place(&self, area: &Area, map: &mut Map, floor: usize, budget: &Budget) -> Result<()> {
        let columns = self.placement.columns(area.rect.columns());
        let rows = self.placement.rows(area.rect.rows());
        let covered = rows.flat_map(|y| columns.clone().map(move |x| (x, y)));
        let free = covered
            .map(|(x, y)| map.cell(x, y, floor))
            .filter(|&cell| map.cells[cell] != WALL);
        let mut memory = budget.hold_nothing();
        let mut cells: Vec<Cell> = budget.collect(free, &mut memory)?;

        let kind = map.kind_of(&area.spec.kind)?;
        if let Some(people) = kind.people() {
            return crowd::spread(map, cells, area, people, budget);
        }
        if area.density.is_some() {
            return Err(Error::new("only kind = \"person\" takes a density"));
        }
        if kind == Kind::Wall {
            return Ok(());
        }
        if kind.jump().is_some() {
            return Err(Error::new(
                "a portal needs glyphs, so it cannot be an area of an image",
            ));
        }
        if cells.is_empty() {
            return Err(
                Error::new("every cell under this area also holds a piece of wall").with_help(
                    "set a smaller `cell`, widen the rectangle, or erase the lines beside it",
                ),
            );
        }
        if kind.footprint() == Footprint::Point {
            cells = vec![cells[cells.len() / 2]];
        }
        let tile = map.add_tile(kind, area.spec.label.clone(), None)?;
        for cell in cells {
            map.cells[cell] = tile;
        }
        Ok(())
    }
}
