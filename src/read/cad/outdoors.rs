//! What is outside a level: all that the air reaches from the edge of its picture at the height of a head, with the
//! doors shut, past no wall and through no room.

use bitflags::bitflags;

use crate::algo::flood::{flood, mark};
use crate::base::{Budget, Limited, List};
use crate::geometry::Point;
use crate::read::cad::canvas::Frame;
use crate::read::cad::runs::Run;

/// The floods go by squares of so many metres, so that they do not seep between the panels of a curtain wall.
pub(super) const SQUARE: f64 = 0.2;

bitflags! {
    #[derive(Clone, Copy, PartialEq)]
    pub(super) struct Square: u8 {
        /// It has matter at the height of a head, or a doorway.
        const WALL = 1;
        /// It has wall over that height.
        const LINTEL = 2;
        /// It has matter at the height of the waist.
        const FENCE = 4;
        const FLOOR = 8;
        const SPACE = 16;
        const OUTDOORS = 32;
        /// It is outdoors, and no fence parts it from the world.
        const OPEN = 64;
    }
}

pub(super) struct Outdoors {
    pub pixels_a_square: usize,
    pub columns: usize,
    pub squares: List<Square>,
}

impl Outdoors {
    pub(super) fn new(frame: Frame, budget: &Budget) -> Limited<Self> {
        let pixels_a_square = (SQUARE / frame.scale).round() as usize;
        let [columns, rows] = frame.size.map(|pixels| pixels.div_ceil(pixels_a_square));
        Ok(Self {
            pixels_a_square,
            columns,
            squares: List::filled(columns * rows, Square::empty(), budget)?,
        })
    }

    /// The indices of the squares that a run touches.
    pub(super) fn under<T>(&self, run: &Run<T>) -> std::ops::RangeInclusive<usize> {
        let row = run.row as usize;
        self.index([run.start as usize, row])..=self.index([run.end as usize - 1, row])
    }

    pub(super) fn add<T>(&mut self, run: &Run<T>, what: Square) {
        let squares = self.under(run);
        for square in &mut self.squares[squares] {
            square.insert(what);
        }
    }

    #[inline]
    pub(super) fn index(&self, [x, y]: [usize; 2]) -> usize {
        y / self.pixels_a_square * self.columns + x / self.pixels_a_square
    }

    /// That of a point in pixels, or of the nearest that is on the picture.
    pub(super) fn index_of(&self, point: Point) -> usize {
        let square =
            |pixels: f64, count: usize| (pixels as usize / self.pixels_a_square).min(count - 1);
        square(point.y, self.squares.len() / self.columns) * self.columns
            + square(point.x, self.columns)
    }

    /// In pixels.
    pub(super) fn centre(&self, index: usize) -> Point {
        Point::new(
            (index % self.columns) as f64 + 0.5,
            (index / self.columns) as f64 + 0.5,
        ) * self.pixels_a_square as f64
    }

    /// The squares that share a side with one. At the picture's edge, it stands in for those that are missing.
    #[inline]
    pub(super) fn beside(&self, index: usize) -> [usize; 4] {
        let (column, columns) = (index % self.columns, self.columns);
        [
            if column + 1 < columns {
                index + 1
            } else {
                index
            },
            if index + columns < self.squares.len() {
                index + columns
            } else {
                index
            },
            if column > 0 { index - 1 } else { index },
            index.checked_sub(columns).unwrap_or(index),
        ]
    }

    /// The picture has a margin, so these are outside the building.
    pub(super) fn edge(&self) -> impl Iterator<Item = usize> {
        (0..self.squares.len()).filter(|&index| self.beside(index).contains(&index))
    }

    /// Whether each square is reached from some others over those that pass a test.
    pub(super) fn reached(
        &self,
        from: impl IntoIterator<Item = usize>,
        is_open: impl Fn(usize) -> bool,
        budget: &Budget,
    ) -> Limited<Vec<bool>> {
        let mut is_reached = vec![false; self.squares.len()];
        let claim = |index: usize| is_open(index) && mark(&mut is_reached[index]);
        flood(from, |index| self.beside(index), claim, budget)?;
        Ok(is_reached)
    }

    /// Whether the air reaches each square.
    pub(super) fn air(&self, budget: &Budget) -> Limited<Vec<bool>> {
        self.reached(
            self.edge(),
            |index| !self.squares[index].intersects(Square::WALL | Square::SPACE),
            budget,
        )
    }

    /// Marks what is outdoors, and what of that is open, once all else is marked.
    pub(super) fn flood(&mut self, budget: &Budget) -> Limited<()> {
        let is_outdoors = self.air(budget)?;
        let is_open = self.reached(
            self.edge(),
            |index| is_outdoors[index] && !self.squares[index].contains(Square::FENCE),
            budget,
        )?;
        for index in 0..self.squares.len() {
            // A square of wall has floor too, which is outdoors unless there is an inside next to it.
            let is_inside =
                |&other: &usize| !is_outdoors[other] && !self.squares[other].contains(Square::WALL);
            let beside = self.beside(index);
            let is_outer_wall = !is_inside(&index)
                && !beside.iter().any(is_inside)
                && beside.iter().any(|&other| is_outdoors[other]);
            self.squares[index].set(Square::OUTDOORS, is_outdoors[index] || is_outer_wall);
            self.squares[index].set(Square::OPEN, is_open[index]);
        }
        Ok(())
    }

    pub(super) fn holds(&self, pixel: [usize; 2]) -> bool {
        self.squares[self.index(pixel)].contains(Square::OUTDOORS)
    }

    /// What lies beyond a wall, along some points in pixels. A space that takes in its walls reaches a little past them,
    /// so a square outdoors counts before any other, up to the next wall.
    pub(super) fn beyond(&self, points: impl IntoIterator<Item = Point>) -> Option<usize> {
        let has = |index: &usize, what: Square| self.squares[*index].contains(what);
        let squares = points.into_iter().map(|point| self.index_of(point));
        let free = squares
            .skip_while(|index| has(index, Square::WALL))
            .take_while(|index| !has(index, Square::WALL));
        free.min_by_key(|index| !has(index, Square::OUTDOORS))
    }

    /// Whether the open air is within two squares of one, with no wall between.
    pub(super) fn is_near_the_open(&self, index: usize) -> bool {
        let free = |index: usize| {
            self.beside(index)
                .into_iter()
                .filter(|&next| !self.squares[next].contains(Square::WALL))
        };
        free(index)
            .flat_map(free)
            .any(|near| self.squares[near].contains(Square::OPEN))
    }
}
