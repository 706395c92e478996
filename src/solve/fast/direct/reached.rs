//! How soon A* has come to each cell of a floor, and by which move.

use crate::base::{Budget, Held, Limited};
use crate::map::Map;

/// A table for the whole floor would cost more to set up than an easy search takes, so it is made in squares of
/// this side as the search comes to them. A square then fits one page of memory.
const SIDE: usize = 16;

#[derive(Clone)]
struct Square {
    steps: [f64; SIDE * SIDE],
    came_by: [u8; SIDE * SIDE],
}

impl Square {
    #[cold]
    fn unreached() -> Box<Self> {
        Box::new(Self {
            steps: [f64::INFINITY; SIDE * SIDE],
            came_by: [0; SIDE * SIDE],
        })
    }
}

pub(super) struct Reached {
    squares: Vec<Option<Box<Square>>>,
    squares_across: usize,
    memory: Held,
}

impl Reached {
    pub(super) fn nothing(map: &Map, budget: &Budget) -> Limited<Self> {
        let [across, down] =
            [map.width(), map.height()].map(|cells| (cells as usize).div_ceil(SIDE));
        Ok(Self {
            memory: budget.hold(size_of::<usize>() * across * down)?,
            squares: vec![None; across * down],
            squares_across: across,
        })
    }

    /// The square of a cell, and its place in that square.
    #[inline]
    fn locate(&self, at: [i64; 2]) -> (usize, usize) {
        let (x, y) = (at[0] as usize, at[1] as usize);
        (
            y / SIDE * self.squares_across + x / SIDE,
            y % SIDE * SIDE + x % SIDE,
        )
    }

    /// Infinite for a cell that has not been reached.
    #[inline]
    pub(super) fn steps(&self, at: [i64; 2]) -> f64 {
        let (square, place) = self.locate(at);
        match &self.squares[square] {
            Some(square) => square.steps[place],
            None => f64::INFINITY,
        }
    }

    /// The last move of the fastest way to a cell that has been reached.
    pub(super) fn came_by(&self, at: [i64; 2]) -> usize {
        let (square, place) = self.locate(at);
        let square = self.squares[square].as_ref().expect("it was reached");
        square.came_by[place].into()
    }

    /// Takes a way to a cell if it is the fastest so far, and says whether it was.
    #[inline]
    pub(super) fn improve(&mut self, at: [i64; 2], steps: f64, came_by: usize) -> bool {
        let (square, place) = self.locate(at);
        let square = self.squares[square].get_or_insert_with(|| {
            self.memory.charge(size_of::<Square>());
            Square::unreached()
        });
        let is_faster = steps < square.steps[place];
        if is_faster {
            square.steps[place] = steps;
            square.came_by[place] = came_by as u8;
        }
        is_faster
    }
}
