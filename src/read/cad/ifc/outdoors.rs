//! What is outside a storey: all that can be reached from the edge of its picture, with the doors shut, past no wall and
//! through no room.

use super::doors::Door;
use super::rooms::Rooms;
use crate::algo::flood::flood;
use crate::base::{Budget, Limited};
use crate::geometry::Point;
use crate::read::cad::canvas::{Canvas, Frame, Ink};

/// The flood goes by squares of so many metres, so that it does not seep between the panels of a curtain wall.
const SQUARE: f64 = 0.2;
/// What lies before a door is looked for at these metres from its middle.
const PROBES: [f64; 4] = [0.4, 0.6, 0.8, 1.0];

#[derive(Clone, Copy, PartialEq)]
enum Square {
    Wall,
    Indoors,
    /// Not reached so far. After the flood, it is indoors.
    Unknown,
    Outdoors,
}

pub(super) struct Outdoors {
    frame: Frame,
    pixels_a_square: usize,
    columns: usize,
    squares: Vec<Square>,
}

impl Outdoors {
    pub(super) fn find(
        canvas: &Canvas,
        doors: &[&Door<'_>],
        rooms: &Rooms<'_>,
        budget: &Budget,
    ) -> Limited<Self> {
        let frame = canvas.frame;
        let pixels_a_square = (SQUARE / frame.scale).round() as usize;
        let [columns, rows] = frame.size.map(|pixels| pixels.div_ceil(pixels_a_square));
        let mut outdoors = Self {
            frame,
            pixels_a_square,
            columns,
            squares: vec![Square::Unknown; columns * rows],
        };
        for stencil in rooms.indoors() {
            budget.spend(stencil.columns.len() * stencil.rows.len())?;
            for pixel in stencil.pixels() {
                outdoors.set(pixel, Square::Indoors);
            }
        }
        for y in 0..frame.size[1] {
            budget.spend(frame.size[0])?;
            for x in (0..frame.size[0]).filter(|&x| canvas.get([x, y]) == Ink::Wall) {
                outdoors.set([x, y], Square::Wall);
            }
        }
        for door in doors {
            for pixel in frame.stencil(&[door.passage().corners()], budget)?.pixels() {
                outdoors.set(pixel, Square::Wall);
            }
        }
        // The picture has a margin, so its first square is outdoors and leads all round.
        let beside = |index: usize| {
            [
                index + 1,
                index + columns,
                index.saturating_sub(1),
                index.saturating_sub(columns),
            ]
        };
        let claim = |index: usize| {
            let is_new = outdoors.squares.get(index) == Some(&Square::Unknown);
            if is_new {
                outdoors.squares[index] = Square::Outdoors;
            }
            is_new
        };
        flood([0], beside, claim, budget)?;
        Ok(outdoors)
    }

    #[inline]
    fn index(&self, [x, y]: [usize; 2]) -> usize {
        y / self.pixels_a_square * self.columns + x / self.pixels_a_square
    }

    #[inline]
    fn set(&mut self, pixel: [usize; 2], square: Square) {
        let index = self.index(pixel);
        self.squares[index] = square;
    }

    pub(super) fn holds(&self, pixel: [usize; 2]) -> bool {
        self.squares[self.index(pixel)] == Square::Outdoors
    }

    /// Whether each side of a door is outdoors.
    pub(super) fn sides_of(&self, door: &Door<'_>) -> [bool; 2] {
        let square_at = |point: Point| {
            let pixel = self.frame.pixel(point);
            let index = self.index([pixel.x as usize, pixel.y as usize]);
            self.squares.get(index).copied().unwrap_or(Square::Outdoors)
        };
        [1.0, -1.0].map(|side| {
            let mut squares = PROBES
                .into_iter()
                .map(|metres| square_at(door.before(side * metres)));
            squares.find(|&square| square != Square::Wall) == Some(Square::Outdoors)
        })
    }

    /// Whether a door leads from indoors to outdoors.
    pub(super) fn is_beyond(&self, door: &Door<'_>) -> bool {
        let [one, other] = self.sides_of(door);
        one != other
    }
}
