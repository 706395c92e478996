//! Runs ever wider sweeps, until one proves that the best route is least.
//!
//! Keys that the goal can do without would double the states each, though few of them matter. So after the
//! first sweeps the walker is *lent* them all from the start. That can only make routes faster, so bounds on
//! the relaxed puzzle hold for the real one. If its route is a real one too, good; if it passes a door with a
//! lent key, that key is taken back and the search goes on.

use super::bounds::Bounds;
use super::incumbent::Incumbent;
use super::landmarks::Landmarks;
use super::puzzle::Puzzle;
use super::sweep::Sweep;
use crate::budget::Limited;
use crate::walk::sets::{self, Bit};

/// The first sweep finds a route, and the second a good one.
const FIRST_WIDTH: usize = 1;
const SECOND_WIDTH: usize = 32;
const THIRD_WIDTH: usize = 1024;
/// From there on each is so much wider than the last that all the others cost a third of the final one.
const WIDENING: usize = 4;

/// While keys are lent, the real puzzle is swept this many times as narrowly, so that a search that is
/// stopped has a good route to show.
const REAL_SHARE: usize = 8;

/// Tuning gets a round for each set of a layer, which is a small part of the sweep's work, and this many more,
/// so that even the first sweep has a useful bound.
const EXTRA_TUNING_ROUNDS: usize = 30;

fn wider(width: usize) -> usize {
    match width {
        FIRST_WIDTH => SECOND_WIDTH,
        SECOND_WIDTH => THIRD_WIDTH,
        _ => width.saturating_mul(WIDENING),
    }
}

struct Search<'a, F> {
    puzzle: &'a Puzzle<'a>,
    bounds: Bounds<'a>,
    incumbent: &'a mut Incumbent,
    /// The widest sweep of the real puzzle so far.
    widest: usize,
    report: F,
}

/// Improves the incumbent until its bound meets its time, which is never if there is no route. `report` is
/// called after each sweep, even one that is stopped.
pub(super) fn solve(
    puzzle: &Puzzle<'_>,
    incumbent: &mut Incumbent,
    report: impl Fn(&Incumbent),
) -> Limited<()> {
    let landmarks = Landmarks::find(puzzle)?;
    let mut needed = puzzle.first_set.clone();
    for landmark in &landmarks.all {
        sets::add(&mut needed, landmark.item);
    }
    let mut lent: Vec<Bit> = puzzle
        .locks
        .items
        .indices()
        .filter(|&item| !sets::has(&needed, item))
        .collect();
    let mut search = Search {
        puzzle,
        bounds: Bounds::new(puzzle, &landmarks)?,
        incumbent,
        widest: 0,
        report,
    };

    search.sweep_real(FIRST_WIDTH)?;
    while !lent.is_empty() && search.incumbent.is_open() {
        search.sweep_relaxed(&mut lent)?;
    }
    let mut width = FIRST_WIDTH;
    while search.incumbent.is_open() {
        width = wider(width);
        search.sweep_real(width)?;
    }
    Ok(())
}

impl<F: Fn(&Incumbent)> Search<'_, F> {
    fn sweep_real(&mut self, width: usize) -> Limited<()> {
        if width <= self.widest || !self.incumbent.is_open() {
            return Ok(());
        }
        self.widest = width;
        let swept = sweep(self.puzzle, &mut self.bounds, width, self.incumbent);
        (self.report)(self.incumbent);
        swept
    }

    /// Sweeps ever wider with these items lent, until the incumbent is proven or some have to be taken back.
    fn sweep_relaxed(&mut self, lent: &mut Vec<Bit>) -> Limited<()> {
        let mut relaxed = self.puzzle.clone();
        for &item in lent.iter() {
            sets::add(&mut relaxed.first_set, item);
        }
        let landmarks = Landmarks::find(&relaxed)?;
        let mut bounds = Bounds::new(&relaxed, &landmarks)?;
        let mut width = FIRST_WIDTH;
        while self.incumbent.is_open() {
            width = wider(width);
            self.sweep_real(width / REAL_SHARE)?;
            let mut trial = Incumbent {
                walks: Vec::new(),
                ..*self.incumbent
            };
            let swept = sweep(&relaxed, &mut bounds, width, &mut trial);
            self.incumbent.lower_bound = trial.lower_bound;
            let lacking = self.puzzle.keys_lacking(&trial.walks);
            if lacking.is_empty() && trial.time < self.incumbent.time {
                *self.incumbent = trial;
            }
            (self.report)(self.incumbent);
            swept?;
            if !lacking.is_empty() {
                let items = &self.puzzle.locks.items;
                lent.retain(|&item| !items[item].iter().any(|key| lacking.contains(key)));
                break;
            }
        }
        Ok(())
    }
}

fn sweep(
    puzzle: &Puzzle<'_>,
    bounds: &mut Bounds<'_>,
    width: usize,
    incumbent: &mut Incumbent,
) -> Limited<()> {
    if !incumbent.is_open() {
        return Ok(());
    }
    bounds.tune(puzzle, width.saturating_add(EXTRA_TUNING_ROUNDS))?;
    Sweep::new(puzzle, incumbent).run(bounds, width)
}
