//! Legs on a map with doors, where everyone has their own keys and so their own way to each exit.
//!
//! A walk has a first point of interest, and what follows depends only on that point and the keys held at
//! the start. So one field to each point and one search from it serve everybody.

use std::sync::{Mutex, PoisonError};

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::legs::{Approach, Approaches};
use crate::algo::sets::Set;
use crate::base::{Budget, Limited, List};
use crate::distance::field::Ground;
use crate::map::{Cell, Keys, Map, Parts, PlaceId, Steps, Tick};
use crate::solve::keys::graph::builder::{Floods, GraphBuilder, GraphSpec};
use crate::solve::keys::graph::locks::{Locks, Passage};
use crate::solve::keys::graph::states::KeySetSearch;
use crate::solve::keys::graph::{Graph, NodeId};
use crate::solve::keys::route;

/// About as many states as the plain search visits while a search with bounds sets itself up.
const STATES_AN_EXIT: usize = 64;

/// The time to each exit.
type ExitTimes = IndexVec<PlaceId, Steps>;

/// A point of interest that a walk can come to first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    cell: Cell,
    node: NodeId,
}

struct KeyedSearch<'a> {
    map: &'a Map,
    exits: &'a Parts<PlaceId>,
    graph: Graph,
    locks: Locks<'a>,
    budget: &'a Budget,
}

/// The approach to each place. Every place is an exit.
pub(crate) fn approaches<'a>(
    map: &'a Map,
    exits: &'a Parts<PlaceId>,
    starts: &[Cell],
    locks: Locks<'a>,
    budget: &'a Budget,
) -> Limited<Approaches> {
    // No field leads from a point of interest, so people who may start on one get nodes of their own.
    let may_be_point = |&start: &Cell| {
        map.pickups_from(start).next().is_some()
            || map.tile(start).exit.is_some()
            || map.kind(start).jump().is_some()
    };
    // So do people who are fewer than the points, since each node takes a search.
    let are_few = starts.len() <= locks.items.len();
    let starts_on_points: Vec<Cell> = starts
        .iter()
        .copied()
        .filter(|start| are_few || may_be_point(start))
        .collect();
    let spec = GraphSpec {
        starts: &starts_on_points,
        stops: exits.all_cells(),
        crosses_exits: false,
        fills_dead_ends: false,
        floods: Floods::FromAnywhere,
    };
    let (builder, graph) = GraphBuilder::build(map, &locks, spec, budget)?;
    let mut points = Vec::new();
    for cell in graph.nodes.iter().map(|node| node.cell) {
        if let Some(node) = builder.node_at(cell) {
            points.push(Point { cell, node });
        }
    }
    points.sort();
    points.dedup();
    drop(builder);

    let mut search = KeyedSearch {
        map,
        exits,
        graph,
        locks,
        budget,
    };
    let mut least = if are_few {
        List::filled(exits.len() * starts.len(), Steps::NEVER, budget)?
    } else {
        search.by_first_points(starts, &points)?
    };
    for (node, &start) in search.graph.starts().zip(&starts_on_points) {
        search.locks.start_with(map, &[start]);
        let times = search.times_to_exits(node, &search.locks.first_set(&[start]))?;
        let row = starts.partition_point(|&other| other < start);
        least[row * exits.len()..][..exits.len()].copy_from_slice(&times.raw);
    }

    let mut to = IndexVec::new();
    for exit in exits.ids() {
        let column = least.iter().skip(exit.index()).step_by(exits.len());
        let legs = column.map(|&steps| {
            if steps.is_finite() {
                Tick::of_walk(map, steps)
            } else {
                Tick::NEVER
            }
        });
        to.push(Approach::from_starts_alone(List::collect(legs, budget)?));
    }
    Ok(to)
}

impl KeyedSearch<'_> {
    /// The least time from each start to each exit, a row for each start.
    fn by_first_points(&mut self, starts: &[Cell], points: &[Point]) -> Limited<List<Steps>> {
        let map = self.map;
        let budget = self.budget;
        let exit_count = self.exits.len();
        // For each different holding of keys, the times on from each point.
        let mut onward: Vec<List<ExitTimes>> = Vec::new();
        let mut known = FxHashMap::<&Keys, usize>::default();
        let mut holdings = List::with_capacity(starts.len(), budget)?;
        for &start in starts {
            let holding = *known
                .entry(&map.people_on(start).holds)
                .or_insert(onward.len());
            if holding == onward.len() {
                self.locks.start_with(map, &[start]);
                let mut times = List::new(budget);
                for point in points {
                    times.push_owning(
                        self.times_on_from(point.node)?,
                        size_of::<Steps>() * exit_count,
                    );
                }
                onward.push(times);
            }
            holdings.push(holding);
        }

        let least = Mutex::new(List::filled(
            exit_count * starts.len(),
            Steps::NEVER,
            budget,
        )?);
        let targets: Vec<&[Cell]> = points
            .iter()
            .map(|point| std::slice::from_ref(&point.cell))
            .collect();
        let ground = Ground::new(map, points.iter().map(|point| point.cell), budget)?;
        ground.fields(&targets, budget, |point, field| {
            let mut least = least.lock().unwrap_or_else(PoisonError::into_inner);
            for row in field.span(starts) {
                let Some(walk) = field.time(starts[row]) else {
                    continue;
                };
                let times = &mut least[row * exit_count..][..exit_count];
                for (time, &rest) in times.iter_mut().zip(&onward[holdings[row]][point]) {
                    *time = time.min(walk + rest);
                }
                field.budget().spend(exit_count)?;
            }
            field.budget().spend(field.span(starts).len())
        })?;
        Ok(least.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    /// For a walker who comes to this node first, with only the keys held at the start.
    fn times_on_from(&self, node: NodeId) -> Limited<ExitTimes> {
        self.budget.spend(self.exits.len())?;
        let mut set = vec![0; self.locks.words()];
        if self
            .graph
            .passage(node, &self.locks, &set, &self.locks.held)
            == Passage::Shut
        {
            return Ok(self.exits.table(Steps::NEVER));
        }
        self.graph.enter(node, &self.locks, &mut set);
        self.times_to_exits(node, &set)
    }

    fn times_to_exits(&self, node: NodeId, set: &Set) -> Limited<ExitTimes> {
        let mut times = self.exits.table(Steps::NEVER);
        let mut missing = times.len();
        let exit_at = |node: NodeId| self.exits.at(self.graph.nodes[node].cell);
        // With few keys, one plain search finds all the exits. With many, only a search with bounds can find one.
        let mut states_left = STATES_AN_EXIT * times.len();
        let mut search = KeySetSearch::new(&self.locks, node, set, self.budget);
        while missing > 0
            && states_left > 0
            && let Some(state) = search.settle_next()?
        {
            if let Some(exit) = exit_at(state.node)
                && !times[exit].is_finite()
            {
                times[exit] = state.time;
                missing -= 1;
            }
            states_left -= 1;
            search.expand(state, &self.graph, |_| Steps::ZERO);
        }
        for exit in self.exits.ids() {
            if states_left == 0 && !times[exit].is_finite() {
                let is_end = |node| exit_at(node) == Some(exit);
                times[exit] = route::least_time_between(
                    &self.graph,
                    &self.locks,
                    (node, set),
                    is_end,
                    self.budget,
                )?;
            }
        }
        Ok(times)
    }
}
