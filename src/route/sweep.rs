//! Dynamic programming over sets of keys, one layer of events at a time.
//!
//! An event only ever adds to the set, so each layer is complete before it is expanded. A state is dropped
//! when its bound cannot beat the best route, which loses nothing. Beyond that, a sweep keeps only the most
//! promising sets of each layer. If it never has to drop one, it is exhaustive; if it does, no route that it
//! missed is faster than the least bound that it dropped.

use super::bounds::Bounds;
use super::horizon::{Arrival, Horizon};
use super::layer::{Hop, Layer, NONE, State};
use super::puzzle::Puzzle;
use super::walks::Walk;
use crate::budget::{Limited, growing_bytes};
use crate::walk::sets::{self, Table};

/// The best route so far, and what is proven. Times are in steps.
pub(super) struct Standing {
    pub best: f64,
    pub walks: Vec<Walk>,
    pub lower_bound: f64,
}

impl Standing {
    /// Whether a faster route may still exist.
    pub(super) fn is_open(&self) -> bool {
        self.lower_bound < self.best
    }
}

pub(super) struct Sweep<'a> {
    puzzle: &'a Puzzle<'a>,
    horizon: Horizon<'a>,
    next: Layer,
    /// Each state that was expanded: the hop that led to it, and the index here of the state before.
    history: Vec<(Hop, u32)>,
    /// For a team, the rows of nodes that its walkers stand on.
    spots: Table,
    /// The states of the set in hand.
    states: Vec<State>,
    successor: Vec<u64>,
    row: Vec<u64>,
    /// The best route of this sweep. If it ends outside, its last hop is to the node that it leaves from.
    found: Vec<Hop>,
}

/// A set of the layer, as ranked for expansion.
struct Ranked {
    bound: f64,
    tree: f64,
    set: u32,
}

impl<'a> Sweep<'a> {
    pub(super) fn new(puzzle: &'a Puzzle<'a>) -> Self {
        Self {
            puzzle,
            horizon: Horizon::new(puzzle),
            next: Layer::new(puzzle.locks.words()),
            history: Vec::new(),
            spots: Table::new(puzzle.walkers),
            states: Vec::new(),
            successor: Vec::new(),
            row: Vec::new(),
            found: Vec::new(),
        }
    }

    /// Sweeps once, keeping `width` sets a layer, and improves `standing` as it goes.
    pub(super) fn run(
        mut self,
        bounds: &mut Bounds<'_>,
        width: usize,
        standing: &mut Standing,
    ) -> Limited<()> {
        let swept = self.sweep(bounds, width, standing);
        if !self.found.is_empty() {
            standing.walks = self.puzzle.walks(&self.found);
        }
        swept
    }

    fn sweep(
        &mut self,
        bounds: &mut Bounds<'_>,
        width: usize,
        standing: &mut Standing,
    ) -> Limited<()> {
        let puzzle = self.puzzle;
        let mut memory = puzzle.budget.hold(0)?;
        let mut layer = Layer::new(puzzle.locks.words());
        let spot = self
            .spots
            .intern(&(0..puzzle.walkers as u64).collect::<Vec<_>>())
            .0;
        layer.offer(
            &puzzle.first_set,
            State {
                time: 0.0,
                bound: 0.0,
                spot,
                hop: Hop {
                    walker: 0,
                    to: NONE,
                },
                parent: NONE,
            },
        );
        let mut least_dropped = f64::INFINITY;
        let mut ranked = Vec::new();
        while layer.sets.len() > 0 {
            self.rank(
                &mut layer,
                bounds,
                puzzle.cutoff(standing.best),
                &mut ranked,
            )?;
            let least_left = ranked
                .iter()
                .map(|set| set.bound)
                .fold(least_dropped, f64::min);
            standing.lower_bound = standing
                .lower_bound
                .max(puzzle.tightened(least_left).min(standing.best));
            if ranked.len() > width {
                ranked.select_nth_unstable_by(width, |a, b| {
                    a.bound.total_cmp(&b.bound).then(a.set.cmp(&b.set))
                });
                least_dropped = least_dropped.min(ranked[width].bound);
                ranked.truncate(width);
            }
            for &Ranked { set, tree, .. } in &ranked {
                self.states.clear();
                layer.for_each_state(set, |state| {
                    self.states
                        .extend((state.bound <= puzzle.cutoff(standing.best)).then_some(*state))
                });
                let set = layer.sets.get(set);
                self.horizon.take_stock(set);
                let work = if puzzle.walkers == 1 {
                    self.expand_alone(set, tree, bounds, standing)
                } else {
                    self.expand_team(set, standing)
                };
                puzzle.budget.spend(work)?;
                let ranking = size_of::<Ranked>() * (self.next.sets.len() + ranked.capacity());
                memory.resize(
                    layer.bytes()
                        + self.next.bytes()
                        + self.spots.bytes()
                        + growing_bytes(&self.history)
                        + ranking,
                )?;
            }
            std::mem::swap(&mut layer, &mut self.next);
            self.next.clear();
        }
        let proven = if least_dropped > puzzle.cutoff(standing.best) {
            standing.best
        } else {
            puzzle.tightened(least_dropped)
        };
        standing.lower_bound = standing.lower_bound.max(proven);
        Ok(())
    }

    /// Gives each state its bound, and lists the sets that have a state worth expanding.
    fn rank(
        &self,
        layer: &mut Layer,
        bounds: &mut Bounds<'_>,
        cutoff: f64,
        ranked: &mut Vec<Ranked>,
    ) -> Limited<()> {
        ranked.clear();
        for set in 0..layer.sets.len() as u32 {
            let (tree, work) = bounds.prepare(layer.sets.get(set));
            self.puzzle.budget.spend(work)?;
            let mut bound = f64::INFINITY;
            layer.for_each_state(set, |state| {
                let alone = [u64::from(state.spot)];
                let nodes = if self.puzzle.walkers == 1 {
                    &alone
                } else {
                    self.spots.get(state.spot)
                };
                state.bound = state.time + bounds.to_go(nodes);
                bound = bound.min(state.bound);
            });
            ranked.extend((bound <= cutoff && bound.is_finite()).then_some(Ranked {
                bound,
                tree,
                set,
            }));
        }
        Ok(())
    }

    /// All the states of a set share one scan, since only the fastest way to each event matters.
    fn expand_alone(
        &mut self,
        set: &[u64],
        tree: f64,
        bounds: &Bounds<'_>,
        standing: &mut Standing,
    ) -> usize {
        let first = self.history.len() as u32;
        self.history
            .extend(self.states.iter().map(|state| (state.hop, state.parent)));
        let cutoff = self.puzzle.cutoff(standing.best);
        // Wherever the walker is, it has yet to reach some landmark and then to cover the tree from there.
        let limit = cutoff
            - bounds
                .least_penalty(set)
                .map_or(0.0, |penalty| (tree + penalty).max(0.0));
        let work = self.horizon.scan(
            set,
            self.states.iter().map(|state| (state.spot, state.time)),
            limit,
            true,
        );
        if let Some(Arrival { node, time, source }) = self.horizon.exit {
            self.finish(
                time,
                Hop {
                    walker: 0,
                    to: node,
                },
                first + source,
                standing,
            );
        }
        for index in 0..self.horizon.events.len() {
            let Arrival { node, time, source } = self.horizon.events[index];
            // The set's own tree already bounds a step onto one of its landmarks, at no cost.
            let mut new_items = self.puzzle.graph.nodes[node as usize]
                .items
                .iter()
                .filter(|&&item| !sets::has(set, item));
            if new_items
                .find_map(|&item| bounds.penalties[item as usize])
                .is_none_or(|penalty| time + tree + penalty <= cutoff)
            {
                self.advance(
                    set,
                    State {
                        time,
                        bound: time,
                        spot: node,
                        hop: Hop {
                            walker: 0,
                            to: node,
                        },
                        parent: first + source,
                    },
                    standing,
                );
            }
        }
        work + 16 * self.horizon.events.len()
    }

    fn expand_team(&mut self, set: &[u64], standing: &mut Standing) -> usize {
        let (mut done, mut work) = (0, 0);
        while let Some(&state) = self.states.get(done) {
            done += 1;
            let parent = self.history.len() as u32;
            self.history.push((state.hop, state.parent));
            for walker in 0..self.puzzle.walkers {
                let source = (self.spots.get(state.spot)[walker] as u32, state.time);
                work += self.horizon.scan(
                    set,
                    [source].into_iter(),
                    self.puzzle.cutoff(standing.best),
                    true,
                );
                let events = self.horizon.events.len();
                for index in 0..events + self.horizon.rests.len() {
                    let Arrival { node, time, .. } = *self
                        .horizon
                        .events
                        .get(index)
                        .unwrap_or_else(|| &self.horizon.rests[index - events]);
                    self.row.clear();
                    self.row.extend(self.spots.get(state.spot));
                    self.row[walker] = node.into();
                    let moved = State {
                        time,
                        bound: time,
                        spot: self.spots.intern(&self.row).0,
                        hop: Hop {
                            walker: walker as u32,
                            to: node,
                        },
                        parent,
                    };
                    if index < events {
                        self.advance(set, moved, standing);
                    } else if self
                        .states
                        .iter()
                        .all(|other| other.spot != moved.spot || time < other.time)
                    {
                        self.states.push(moved);
                    }
                    work += 32;
                }
            }
        }
        work
    }

    /// Takes a state that has just come to an event on to the next layer, or to the end.
    fn advance(&mut self, set: &[u64], state: State, standing: &mut Standing) {
        self.successor.clear();
        self.successor.extend(set.iter().copied());
        self.puzzle.enter(state.hop.to, &mut self.successor);
        if !self.puzzle.goal.wants_exit()
            && sets::is_subset(&self.puzzle.locks.wanted, &self.successor)
        {
            self.finish(state.time, state.hop, state.parent, standing);
        } else {
            self.next.offer(&self.successor, state);
        }
    }

    fn finish(&mut self, time: f64, last: Hop, parent: u32, standing: &mut Standing) {
        if time <= self.puzzle.cutoff(standing.best) {
            let back = std::iter::successors(Some((last, parent)), |&(_, parent)| {
                self.history.get(parent as usize).copied()
            });
            self.found = back
                .map(|(hop, _)| hop)
                .filter(|hop| hop.to != NONE)
                .collect();
            self.found.reverse();
            standing.best = time;
        }
    }
}
