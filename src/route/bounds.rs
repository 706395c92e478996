//! Joins the lower bounds on the time that a state still has to go.

use super::landmarks::Landmarks;
use super::puzzle::Puzzle;
use super::tour::{Scratch, Tour};
use crate::budget::Limited;
use crate::walk::sets;
use crate::walk::union::Union;

/// Walkers who share no landmark do their work apart and their times add up, so their bounds do too.
pub(super) struct Bounds<'a> {
    tours: Vec<(Tour<'a>, Scratch, f64)>,
    /// The penalty of each item that is a landmark of a lone walker.
    pub penalties: Vec<Option<f64>>,
}

impl<'a> Bounds<'a> {
    pub(super) fn new(puzzle: &Puzzle<'_>, landmarks: &'a Landmarks<'_>) -> Self {
        let visitors = |index: usize| {
            (0..puzzle.walkers)
                .filter(move |&walker| landmarks.all[index].times[walker].is_finite())
        };
        let mut teams = Union::new(puzzle.walkers);
        for index in 0..landmarks.all.len() {
            visitors(index)
                .zip(visitors(index).skip(1))
                .for_each(|(a, b)| _ = teams.join(a, b));
        }
        let mut tours = Vec::new();
        for leader in 0..puzzle.walkers {
            let walkers: Vec<usize> = (0..puzzle.walkers)
                .filter(|&walker| teams.find(walker) == leader)
                .collect();
            let stops = (0..landmarks.all.len())
                .filter(|&index| visitors(index).any(|walker| walkers.contains(&walker)));
            let stops = stops.map(|index| &landmarks.all[index]).collect();
            if !walkers.is_empty() {
                tours.push((
                    Tour::new(walkers, stops, landmarks, puzzle.locks.words()),
                    Scratch::default(),
                    0.0,
                ));
            }
        }
        Self {
            tours,
            penalties: vec![None; puzzle.locks.items.len()],
        }
    }

    pub(super) fn tune(&mut self, puzzle: &Puzzle<'_>, rounds: usize) -> Limited<()> {
        for (tour, ..) in &mut self.tours {
            tour.tune(&puzzle.first_set, rounds, puzzle.budget)?;
            tour.penalties()
                .filter(|_| puzzle.walkers == 1)
                .for_each(|(item, penalty)| self.penalties[item as usize] = Some(penalty));
        }
        Ok(())
    }

    /// Does the work that all the states of a set share. Returns the length of the trees, and the work done.
    pub(super) fn prepare(&mut self, set: &[u64]) -> (f64, usize) {
        self.tours
            .iter_mut()
            .fold((0.0, 0), |(total, work), (tour, scratch, tree)| {
                *tree = tour.tree(set, scratch);
                (total + *tree, work + 16 + tour.len() * tour.len() / 8)
            })
    }

    /// The least penalty of a lone walker's landmarks that are not in the set.
    pub(super) fn least_penalty(&self, set: &[u64]) -> Option<f64> {
        (0..)
            .zip(&self.penalties)
            .filter(|&(item, _)| !sets::has(set, item))
            .filter_map(|(_, &penalty)| penalty)
            .reduce(f64::min)
    }

    /// The bound for walkers on these nodes, with the set last prepared.
    pub(super) fn to_go(&self, nodes: &[u64]) -> f64 {
        self.tours
            .iter()
            .map(|(tour, scratch, tree)| tour.bound(*tree, nodes, scratch))
            .sum()
    }
}
