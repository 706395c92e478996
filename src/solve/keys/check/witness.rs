//! Finds a fastest walk into a lost state, by A* over the graph of points of interest.
//!
//! The first lost state of a walk follows a payment or a risky drop, so only those are tested. The bound is the
//! time to the nearest of them with every door open, and a node gets its edges only when the search comes to it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use index_vec::{IndexVec, index_vec};

use super::explore::Explorer;
use super::level::Level;
use super::regions::START;
use crate::base::{Goal, Limited, growing_bytes};
use crate::distance::field::Ground;
use crate::map::{Cell, Features, Steps, Stock};
use crate::solve::keys::graph::builder::{Floods, GraphBuilder, GraphSpec};
use crate::solve::keys::graph::locks::Passage;
use crate::solve::keys::graph::state_table::{StateId, StateTable};
use crate::solve::keys::graph::states::{WORK_A_STATE, WORK_AN_EDGE, Way, nodes_to};
use crate::solve::keys::graph::{Graph, NodeId};

/// The least bound first, and among equals the latest state, which is nearest its end. Times are never negative, so
/// their bits sort as they do.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    bound: Reverse<u64>,
    time: u64,
    state: Reverse<StateId>,
}

struct Search<'a> {
    level: &'a Level<'a>,
    landings: &'a [Cell],
    builder: GraphBuilder<'a>,
    graph: Graph,
}

/// The cells of the walk. `landings` are those of the risky drops, in order.
pub(super) fn find(
    level: &Level<'_>,
    landings: &[Cell],
    explorer: &mut Explorer<'_>,
) -> Limited<Option<Vec<Cell>>> {
    let Level {
        map, locks, budget, ..
    } = level;
    // An exit is a node, since to cross one with all the keys ends the game.
    let exits = map.cells_where(|tile| tile.exit.is_some());
    let mut memory = budget.hold_nothing();
    let stops = budget.collect(exits.chain(landings.iter().copied()), &mut memory)?;
    let spec = GraphSpec {
        starts: &[level.start],
        stops: &stops,
        crosses_exits: level.goal != Goal::Exit,
        fills_dead_ends: false,
        floods: Floods::OnDemand,
    };
    let (builder, graph) = GraphBuilder::build(map, locks, spec, budget)?;
    let mut search = Search {
        level,
        landings,
        builder,
        graph,
    };
    let Some(nodes) = search.run(explorer)? else {
        return Ok(None);
    };
    let path = budget.finishing(|| {
        search
            .builder
            .path(&search.graph, &nodes, None, &mut memory)
    });
    path.map(Some)
}

impl Search<'_> {
    /// Whether a walker who comes to this node may have made a mistake.
    fn is_risky(&self, node: NodeId) -> bool {
        let node_data = &self.graph.nodes[node];
        let spends = node_data
            .door
            .is_some_and(|door| self.level.locks.doors[door].payment.is_some());
        node != START
            && !node_data.jumps
            && (spends || self.landings.binary_search(&node_data.cell).is_ok())
    }

    /// For each node, a lower bound on the time to a risky one.
    fn bounds(&self) -> Limited<IndexVec<NodeId, Steps>> {
        let Level { map, budget, .. } = self.level;
        let risky = self
            .graph
            .nodes
            .indices()
            .filter(|&node| self.is_risky(node));
        // A field knows no flights, so it takes each landing for a target.
        let stairs = map.cells_where(|tile| tile.features.contains(Features::STAIRS));
        let mut memory = budget.hold_nothing();
        let targets = risky.map(|node| self.graph.nodes[node].cell).chain(stairs);
        let mut targets = budget.collect(targets, &mut memory)?;
        targets.sort_unstable();
        targets.dedup();
        let ground = Ground::new(map, std::iter::empty(), budget)?;
        let mut bounds = ground.fields(&[&targets], budget, |_, field| {
            let mut bounds = IndexVec::new();
            for node in &self.graph.nodes {
                let jump = map.kind(node.cell).jump().filter(|_| node.jumps);
                bounds.push(
                    field
                        .time(jump.unwrap_or(node.cell))
                        .unwrap_or(Steps::NEVER),
                );
            }
            Ok(bounds)
        })?;
        Ok(bounds.remove(0))
    }

    fn run(&mut self, explorer: &mut Explorer<'_>) -> Limited<Option<Vec<NodeId>>> {
        let level = self.level;
        let Level {
            locks,
            budget,
            first_set,
            ..
        } = level;
        let bounds = self.bounds()?;
        let rank = |node: NodeId, time: Steps, state: StateId| Rank {
            bound: Reverse((time + bounds[node]).0.to_bits()),
            time: time.0.to_bits(),
            state: Reverse(state),
        };
        let mut memory = budget.hold_nothing();
        let mut has_edges = self.graph.table(false);
        let mut states = StateTable::new(locks.words());
        let mut ways: IndexVec<StateId, Way> = index_vec![Way::FIRST];
        let mut queue =
            BinaryHeap::from([rank(START, Steps::ZERO, states.intern(START, first_set).id)]);
        let (mut set, mut next_set, mut stock) =
            (first_set.clone(), first_set.clone(), Stock::new());
        while let Some(Rank {
            time,
            state: Reverse(state),
            ..
        }) = queue.pop()
        {
            let time = Steps(f64::from_bits(time));
            if time > ways[state].time {
                continue;
            }
            let node = states.node(state);
            set.copy_from_slice(states.set(state));
            if !self.graph.nodes[node].jumps {
                let region = level.regions.standing_on(self.graph.nodes[node].cell);
                if level.has_all_keys(&set) && level.ends_at(region) {
                    continue;
                }
                if self.is_risky(node) && !explorer.can_win(region, &set)? {
                    return Ok(Some(nodes_to(state, &states, &ways)));
                }
            }
            if !has_edges[node] {
                has_edges[node] = true;
                self.builder.add_edges(&mut self.graph, node)?;
            }
            locks.take_stock(&set, &mut stock);
            for edge in &self.graph.edges[node] {
                if !bounds[edge.to].is_finite()
                    || self.graph.passage(edge.to, locks, &set, &stock) == Passage::Shut
                {
                    continue;
                }
                next_set.copy_from_slice(&set);
                self.graph.enter(edge.to, locks, &mut next_set);
                let next = states.intern(edge.to, &next_set).id;
                let way = Way {
                    time: time + edge.time,
                    previous: Some(state),
                };
                if way.improves(next, &mut ways) {
                    queue.push(rank(edge.to, way.time, next));
                }
            }
            budget.spend(WORK_A_STATE + WORK_AN_EDGE * self.graph.edges[node].len())?;
            let queue_bytes = 2 * size_of::<Rank>() * queue.capacity();
            memory.resize(states.bytes() + growing_bytes(&ways.raw) + queue_bytes)?;
        }
        Ok(None)
    }
}
