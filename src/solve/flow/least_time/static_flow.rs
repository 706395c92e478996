//! A lower bound from a static flow, which ignores timing.
//!
//! A link is of use only from the first tick at which anybody can reach it to the last from which the
//! outside can be reached. Any plan is a flow within what each link passes in that time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use index_vec::IndexVec;

use crate::algo::max_flow::{EdgeId, MaxFlow, Vertex};
use crate::base::{Budget, Limited};
use crate::map::Tick;
use crate::solve::flow::model::crowd::Crowd;
use crate::solve::flow::model::network::{Link, LinkId, Network, NodeId};

/// More than any crowd, and safe to add to.
const UNLIMITED: u64 = u64::MAX / 2;
/// Two edges, with their entries in lists that grow by doubling.
const BYTES_A_LINK: usize = 96;

/// The network's nodes are the first vertices, and the zones follow.
fn vertex(node: NodeId) -> Vertex {
    Vertex::from_raw(node.raw())
}

/// The least horizon, from `first` on, at which such a flow carries all but `stranded` people. It may be
/// [`Tick::TOO_LONG`].
pub(crate) fn least_horizon(
    network: &Network,
    crowd: &Crowd,
    first: Tick,
    stranded: u64,
    budget: &Budget,
) -> Limited<Tick> {
    let _memory = budget.hold(BYTES_A_LINK * network.links.len())?;
    let earliest = earliest_arrivals(network, crowd, budget)?;
    let capacity = |link: &Link, horizon: Tick| {
        let too_late = horizon
            .next()
            .saturating_sub(link.delay + network.nodes[link.to].to_go);
        link.limit.within(earliest[link.from]..too_late)
    };
    let mut flow = MaxFlow::new(
        network.nodes.len() + crowd.zones.len(),
        vertex(network.outside()),
    );
    let mut edges = IndexVec::<LinkId, EdgeId>::new();
    for link in &network.links {
        edges.push(flow.add_edge(vertex(link.from), vertex(link.to), 0));
        budget.spend(8)?;
    }
    for (index, zone) in crowd.zones.iter().enumerate() {
        let source = Vertex::new(network.nodes.len() + index);
        flow.supply[source] = zone.people;
        for &node in &zone.nodes {
            flow.add_edge(source, vertex(node), UNLIMITED);
        }
        budget.spend(8 * zone.nodes.len())?;
    }

    let mut horizon = first;
    while horizon <= Tick::LONGEST {
        for (link, &edge) in network.links.iter().zip(&edges) {
            flow.widen(edge, capacity(link, horizon));
        }
        budget.spend(4 * network.links.len())?;
        let is_stuck = flow.fill(budget)?;
        let left = flow.supply.iter().sum::<u64>().saturating_sub(stranded);
        if left == 0 {
            break;
        }
        // The links out of where people are stuck must pass that many more.
        let cut: Vec<&Link> = network
            .links
            .iter()
            .filter(|link| is_stuck[vertex(link.from)] && !is_stuck[vertex(link.to)])
            .collect();
        let passes = |horizon: Tick| {
            cut.iter()
                .map(|link| capacity(link, horizon))
                .fold(0, u64::saturating_add)
        };
        let needed = passes(horizon) + left;
        horizon = first_after(horizon, |later| passes(later) >= needed);
    }
    Ok(horizon)
}

/// By bisection, the first tick after `too_soon` that is enough.
pub(crate) fn first_after(mut too_soon: Tick, is_enough: impl Fn(Tick) -> bool) -> Tick {
    let mut enough = Tick::TOO_LONG;
    while too_soon.next() < enough {
        let middle = too_soon.midpoint(enough);
        if is_enough(middle) {
            enough = middle;
        } else {
            too_soon = middle;
        }
    }
    enough
}

/// The first tick at which anybody can be at each node.
fn earliest_arrivals(
    network: &Network,
    crowd: &Crowd,
    budget: &Budget,
) -> Limited<IndexVec<NodeId, Tick>> {
    let mut earliest = network.table(Tick::NEVER);
    let mut queue = BinaryHeap::new();
    for zone in &crowd.zones {
        for (span, &node) in zone.spans.iter().zip(&zone.nodes) {
            if span.first < earliest[node].min(Tick::TOO_LONG) {
                earliest[node] = span.first;
                queue.push(Reverse((span.first, node)));
            }
        }
    }
    while let Some(Reverse((tick, node))) = queue.pop() {
        if tick > earliest[node] {
            continue;
        }
        budget.spend(16 + network.nodes[node].outgoing.len())?;
        for &link in &network.nodes[node].outgoing {
            let Link { to, delay, .. } = network.links[link];
            if tick + delay < earliest[to].min(Tick::TOO_LONG) {
                earliest[to] = tick + delay;
                queue.push(Reverse((tick + delay, to)));
            }
        }
    }
    Ok(earliest)
}
