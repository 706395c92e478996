//! Iterated local search for a short order of stops between a fixed start and end.
//!
//! A move swaps two neighbouring stretches (Or-opt and its longer kin) or, where times are the same both ways, turns
//! one round (2-opt). When no move helps, a *kick* shuffles three short stretches, and the search goes on from there.

use std::ops::Range;

use crate::base::{Budget, Limited, List};

/// A move makes new edges only from a stop to so many of its nearest.
const NEIGHBOURS: usize = 8;
/// The longest stretch of a kick. Short ones are soon repaired.
const KICK_LENGTH: usize = 24;
/// A smaller gain is rounding.
const LEAST_GAIN: f64 = 1e-7;
/// Stands for a leg that cannot be walked. Sums of it must stay exact enough to compare.
const FAR: f64 = 1e7;

pub(crate) struct Order {
    /// With the start and the end.
    count: usize,
    /// A row for each stop.
    times: List<f64>,
    is_symmetric: bool,
    /// For each stop, those that must come later.
    followers: List<Vec<usize>>,
    nearest_after: Vec<Vec<usize>>,
    nearest_before: Vec<Vec<usize>>,
    stops: Vec<usize>,
    positions: Vec<usize>,
    best: Vec<usize>,
    /// The stops beside edges that have changed since they were last looked at.
    open: Vec<usize>,
    random: fastrand::Rng,
}

impl Order {
    /// Stop 0 is the start, and stop `between + 1` the end. `precedes` is asked of the others only.
    pub(crate) fn new(
        between: usize,
        time: impl Fn(usize, usize) -> f64,
        precedes: impl Fn(usize, usize) -> bool,
        budget: &Budget,
    ) -> Limited<Self> {
        let count = between + 2;
        let mut times = List::filled(count * count, FAR, budget)?;
        let mut followers = List::filled(count, Vec::new(), budget)?;
        for from in 0..=between {
            for to in (1..count).filter(|&to| to != from) {
                times[from * count + to] = time(from, to).min(FAR);
                if from > 0 && to <= between && precedes(from, to) {
                    followers[from].push(to);
                }
            }
            budget.steps(count)?;
        }
        let nearest = |time_of: &dyn Fn(usize) -> f64| {
            let mut others: Vec<usize> = (0..count).filter(|&other| time_of(other) < FAR).collect();
            others.sort_by(|&a, &b| time_of(a).total_cmp(&time_of(b)));
            others[..others.len().min(NEIGHBOURS)].to_vec()
        };
        let is_alike = |a: usize, b: usize| {
            (times[a * count + b] - times[b * count + a]).abs() < LEAST_GAIN / count as f64
        };
        Ok(Self {
            count,
            is_symmetric: (1..=between).all(|a| (1..a).all(|b| is_alike(a, b))),
            followers,
            nearest_after: (0..count)
                .map(|stop| nearest(&|other| times[stop * count + other]))
                .collect(),
            nearest_before: (0..count)
                .map(|stop| nearest(&|other| times[other * count + stop]))
                .collect(),
            times,
            stops: Vec::new(),
            positions: vec![0; count],
            best: Vec::new(),
            open: Vec::new(),
            // Any fixed seed gives the same route on every run.
            random: fastrand::Rng::with_seed(1),
        })
    }

    /// The best order so far, without the start and the end.
    pub(crate) fn stops(&self) -> impl Iterator<Item = usize> {
        self.best
            .iter()
            .copied()
            .filter(|&stop| stop != 0 && stop != self.count - 1)
    }

    #[inline]
    fn time(&self, from: usize, to: usize) -> f64 {
        self.times[from * self.count + to]
    }

    fn length(&self, stops: &[usize]) -> f64 {
        stops
            .windows(2)
            .map(|pair| self.time(pair[0], pair[1]))
            .sum()
    }

    /// Goes on from this order of all the stops between, if it is the best so far.
    pub(crate) fn offer(&mut self, between: &[usize]) {
        let stops = [&[0], between, &[self.count - 1]].concat();
        if self.best.is_empty() || self.length(&stops) < self.length(&self.best) {
            self.open.clone_from(&stops);
            self.best = stops;
        }
    }

    pub(crate) fn search(&mut self, kicks: usize, budget: &Budget) -> Limited<()> {
        let mut shortest = self.length(&self.best);
        self.go_back_to_best();
        for _ in 0..=kicks {
            while let Some(stop) = self.open.pop() {
                budget.steps(NEIGHBOURS)?;
                if self.turn_round(stop) || self.swap_stretches(stop) {
                    self.open.push(stop);
                }
            }
            budget.spend(self.count)?;
            let length = self.length(&self.stops);
            // An order that is as good is taken too, which lets the search drift across the many ties of a grid.
            if length <= shortest {
                shortest = length;
                self.best.clone_from(&self.stops);
            } else {
                self.go_back_to_best();
            }
            self.kick();
        }
        self.open.clear();
        Ok(())
    }

    fn go_back_to_best(&mut self) {
        self.stops.clone_from(&self.best);
        self.renumber(0..self.count);
    }

    fn renumber(&mut self, changed: Range<usize>) {
        for position in changed {
            self.positions[self.stops[position]] = position;
        }
    }

    /// Whether the stops at some positions may come after all those at others.
    fn may_pass(&self, moved: Range<usize>, passed: Range<usize>) -> bool {
        let mut followers = self.stops[moved]
            .iter()
            .flat_map(|&stop| &self.followers[stop]);
        !followers.any(|&follower| passed.contains(&self.positions[follower]))
    }

    /// Marks the stops on both sides of the edges that end at these positions.
    fn reopen(&mut self, cuts: &[usize]) {
        for &cut in cuts {
            self.open.extend_from_slice(&self.stops[cut - 1..=cut]);
        }
    }

    /// Tries to bring a stop next to a near one by reversing the stretch between them.
    fn turn_round(&mut self, stop: usize) -> bool {
        if !self.is_symmetric {
            return false;
        }
        for index in 0..self.nearest_after[stop].len() {
            let pair = [stop, self.nearest_after[stop][index]].map(|stop| self.positions[stop]);
            let (low, high) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
            for stretch in [low + 1..high + 1, low..high] {
                if stretch.start == 0 || stretch.end == self.count || stretch.len() < 2 {
                    continue;
                }
                let [before, first, last, after] = [
                    stretch.start - 1,
                    stretch.start,
                    stretch.end - 1,
                    stretch.end,
                ]
                .map(|position| self.stops[position]);
                let gain = self.time(before, first) + self.time(last, after)
                    - self.time(before, last)
                    - self.time(first, after);
                if gain > LEAST_GAIN && self.may_pass(stretch.clone(), stretch.clone()) {
                    self.reopen(&[stretch.start, stretch.end]);
                    self.stops[stretch.clone()].reverse();
                    self.renumber(stretch);
                    return true;
                }
            }
        }
        false
    }

    /// Tries to cut three edges, the first after this stop, and to swap the two stretches between the cuts.
    fn swap_stretches(&mut self, stop: usize) -> bool {
        let first_cut = self.positions[stop] + 1;
        let Some(&next) = self.stops.get(first_cut) else {
            return false;
        };
        let count = self.count;
        let after_first = |cut: usize| (cut + count - first_cut) % count;
        for &new_next in &self.nearest_after[stop] {
            let second_cut = self.positions[new_next];
            let first_gain = self.time(stop, next) - self.time(stop, new_next);
            if first_gain <= 0.0 {
                break;
            }
            let loose = self.stops[second_cut - 1];
            for &new_previous in &self.nearest_before[next] {
                let third_cut = self.positions[new_previous] + 1;
                // In any other order round the route, the new edges would close a loop.
                if after_first(third_cut) <= after_first(second_cut) {
                    continue;
                }
                let last = self.stops[third_cut];
                let gain = first_gain + self.time(loose, new_next) + self.time(new_previous, last)
                    - self.time(new_previous, next)
                    - self.time(loose, last);
                let mut cuts = [first_cut, second_cut, third_cut];
                cuts.sort_unstable();
                if gain > LEAST_GAIN && self.may_pass(cuts[0]..cuts[1], cuts[1]..cuts[2]) {
                    self.swap(cuts);
                    return true;
                }
            }
        }
        false
    }

    fn swap(&mut self, cuts: [usize; 3]) {
        self.reopen(&cuts);
        self.stops[cuts[0]..cuts[2]].rotate_left(cuts[1] - cuts[0]);
        self.renumber(cuts[0]..cuts[2]);
    }

    /// The double bridge: three stretches in a row change to the opposite order, which no single move undoes.
    fn kick(&mut self) {
        let longest = KICK_LENGTH.min((self.count - 2) / 3).max(1);
        let [first, second, third] = [(); 3].map(|()| self.random.usize(1..=longest));
        let Some(room) = (self.count - 1)
            .checked_sub(first + second + third)
            .filter(|&room| room > 0)
        else {
            return;
        };
        let start = self.random.usize(1..=room);
        let end = start + first + second + third;
        for cuts in [
            [start, start + first, end],
            [start, start + second, end - first],
        ] {
            if self.may_pass(cuts[0]..cuts[1], cuts[1]..cuts[2]) {
                self.swap(cuts);
            }
        }
    }
}
