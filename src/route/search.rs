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

/// Each sweep is this many times as wide as the last, so all the others cost a fraction of the final one.
const WIDENING: usize = 4;
/// Narrower sweeps than this find a first route, and settle most maps.
const LENDING_WIDTH: usize = 64;

/// Improves `standing` until its bound meets its best, which is infinite if there is no route. `improved`
/// is called after each sweep, even one that is stopped.
pub(super) fn solve(puzzle: &Puzzle<'_>, standing: &mut Standing, improved: impl Fn(&Standing)) -> Limited<()> {
    let landmarks = Landmarks::find(puzzle)?;
    let is_optional = |item: &u32| {
        !sets::has(&puzzle.first_set, *item) && landmarks.all.iter().all(|landmark| landmark.item != *item)
    };
    let mut lent: Vec<u32> = (0..puzzle.locks.items.len() as u32).filter(is_optional).collect();
    let mut bounds = Bounds::new(puzzle, &landmarks);
    let mut width = 1;
    while standing.lower_bound < standing.best {
        if width < LENDING_WIDTH || lent.is_empty() {
            sweep(puzzle, &mut bounds, width, standing).inspect_err(|_| improved(standing))?;
            width = width.saturating_mul(WIDENING);
        } else {
            sweep_eased(puzzle, &mut lent, &mut width, standing, &improved)?;
        }
        improved(standing);
    }
    Ok(())
}

fn sweep(puzzle: &Puzzle<'_>, bounds: &mut Bounds<'_>, width: usize, standing: &mut Standing) -> Limited<()> {
    bounds.tune(puzzle, 30 * width.min(1000))?;
    let r = Sweep::new(puzzle).run(bounds, width, standing);
    if std::env::var_os("TRACE").is_some() {
        eprintln!(
            "w {width} best {} lb {} work {} lent {}",
            standing.best,
            standing.lower_bound,
            puzzle.budget.spent(),
            sets::members(&puzzle.first_set).count()
        );
    }
    r
}

/// Sweeps with the items `lent`, until the search is over or some of them have to be taken back.
fn sweep_eased(
    puzzle: &Puzzle<'_>,
    lent: &mut Vec<u32>,
    width: &mut usize,
    standing: &mut Standing,
    improved: &impl Fn(&Standing),
) -> Limited<()> {
    let mut eased = puzzle.clone();
    lent.iter().for_each(|&item| sets::add(&mut eased.first_set, item));
    let landmarks = Landmarks::find(&eased)?;
    let mut bounds = Bounds::new(&eased, &landmarks);
    // Most routes that need a lent key are found by a narrow sweep.
    *width = LENDING_WIDTH;
    while standing.lower_bound < standing.best {
        let mut trial = Standing { walks: Vec::new(), ..*standing };
        let swept = sweep(&eased, &mut bounds, *width, &mut trial);
        standing.lower_bound = trial.lower_bound;
        let lacking = puzzle.keys_lacking(&trial.walks);
        if lacking.is_empty() && trial.best < standing.best {
            *standing = trial;
        }
        improved(standing);
        swept?;
        if !lacking.is_empty() {
            lent.retain(|&item| !puzzle.locks.items[item as usize].iter().any(|key| lacking.contains(key)));
            break;
        }
        *width = width.saturating_mul(WIDENING);
    }
    Ok(())
}
