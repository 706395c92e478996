//! Runs ever wider sweeps, until one proves that the best route is least.
//!
//! Keys that the goal can do without would double the states each, though few of them matter. So after the
//! first sweeps the walker is *lent* them all from the start. That can only make routes faster, so bounds on
//! the eased puzzle hold for the real one. If its route is a real one too, good; if it passes a door with a
//! lent key, that key is taken back and the search goes on.

use super::bounds::Bounds;
use super::landmarks::Landmarks;
use super::puzzle::Puzzle;
use super::sweep::{Standing, Sweep};
use crate::budget::Limited;
use crate::walk::sets;

/// The first sweeps find a route, and then a good one. From there on each is so much wider than the last that
/// all the others cost a fraction of the final one.
fn widths() -> impl Iterator<Item = usize> {
    [1, 32]
        .into_iter()
        .chain(std::iter::successors(Some(1024usize), |width| {
            Some(width.saturating_mul(4))
        }))
}

/// While keys are lent, the real puzzle is swept this many times as narrowly, so that a search that is
/// stopped has a good route to show.
const REAL_SHARE: usize = 8;

/// Improves `standing` until its bound meets its best, which is infinite if there is no route. `improved`
/// is called after each sweep, even one that is stopped.
pub(super) fn solve(
    puzzle: &Puzzle<'_>,
    standing: &mut Standing,
    improved: impl Fn(&Standing),
) -> Limited<()> {
    let landmarks = Landmarks::find(puzzle)?;
    let is_optional = |item: &u32| {
        !sets::has(&puzzle.first_set, *item)
            && landmarks.all.iter().all(|landmark| landmark.item != *item)
    };
    let mut lent: Vec<u32> = (0..puzzle.locks.items.len() as u32)
        .filter(is_optional)
        .collect();
    let mut bounds = Bounds::new(puzzle, &landmarks);
    let mut widest = 0;
    let mut sweep_real = |width: usize, standing: &mut Standing| {
        if width > widest && standing.is_open() {
            widest = width;
            sweep(puzzle, &mut bounds, width, standing).inspect_err(|_| improved(standing))?;
            improved(standing);
        }
        Ok(())
    };
    sweep_real(1, standing)?;
    while !lent.is_empty() && standing.is_open() {
        let mut eased = puzzle.clone();
        lent.iter()
            .for_each(|&item| sets::add(&mut eased.first_set, item));
        let eased_landmarks = Landmarks::find(&eased)?;
        let mut eased_bounds = Bounds::new(&eased, &eased_landmarks);
        for width in widths().skip(1) {
            sweep_real(width / REAL_SHARE, standing)?;
            let mut trial = Standing {
                walks: Vec::new(),
                ..*standing
            };
            let swept = sweep(&eased, &mut eased_bounds, width, &mut trial);
            standing.lower_bound = trial.lower_bound;
            let lacking = puzzle.keys_lacking(&trial.walks);
            if lacking.is_empty() && trial.best < standing.best {
                *standing = trial;
            }
            improved(standing);
            swept?;
            lent.retain(|&item| {
                !puzzle.locks.items[item as usize]
                    .iter()
                    .any(|key| lacking.contains(key))
            });
            if !lacking.is_empty() || !standing.is_open() {
                break;
            }
        }
    }
    let mut widths = widths();
    while let Some(width) = widths.next().filter(|_| standing.is_open()) {
        sweep_real(width, standing)?;
    }
    Ok(())
}

fn sweep(
    puzzle: &Puzzle<'_>,
    bounds: &mut Bounds<'_>,
    width: usize,
    standing: &mut Standing,
) -> Limited<()> {
    if !standing.is_open() {
        return Ok(());
    }
    // Tuning takes a small part of the work of the sweep that it serves.
    bounds.tune(puzzle, width.saturating_add(30))?;
    Sweep::new(puzzle).run(bounds, width, standing)
}
