//! The least number of people who must stay because places close, and the cut that proves it.
//!
//! A node is safe if it has a way out on which nothing closes: whoever gets there is out in the end. So the most
//! who can leave is a maximum flow to the safe nodes, and that is over once the last place has closed.

use index_vec::IndexVec;

use crate::algo::flood::{flood, mark};
use crate::answer::Proof;
use crate::base::{Budget, Limited, List, Table};
use crate::map::Tick;
use crate::solve::flow::model::building::Building;
use crate::solve::flow::model::limit::Limit;
use crate::solve::flow::model::network::{Link, Network, NodeId};
use crate::solve::flow::over_time::Flow;
use crate::solve::flow::over_time::cut::Cut;

#[derive(Default)]
pub(crate) struct Stranded {
    /// Those with no way out at all are no part of it.
    pub people: u64,
    pub proof: Option<Proof>,
}

pub(crate) fn anything_closes(network: &Network) -> bool {
    network
        .links
        .iter()
        .any(|link| link.limit.closes != Tick::NEVER)
}

pub(crate) fn find(building: &Building<'_>, budget: &Budget) -> Limited<Stranded> {
    let crowd = &building.crowd;
    let is_safe = safe_nodes(&building.network, budget)?;
    let network = to_safety(&building.network, &is_safe, budget)?;

    // The last step to a safe node is somebody's first leg, or a link that closes.
    let mut last = Tick::ZERO;
    for link in &network.links {
        if link.limit.closes != Tick::NEVER {
            last = last.max(link.limit.closes + link.delay);
        }
    }
    for zone in &crowd.zones {
        for (span, &node) in zone.spans.iter().zip(&zone.nodes) {
            if is_safe[node] {
                last = last.max(span.last);
            }
        }
    }

    // A place may close long after everyone is safe, so the horizon doubles up to that.
    let mut flow = Flow::by_own_ways(&network, crowd, last.min(crowd.longest_walk()), budget)?;
    loop {
        let people = flow.fill()?;
        if people == 0 {
            return Ok(Stranded::default());
        }
        if flow.horizon == last {
            let proof = Some(Cut::of_flow(&flow).proof(building, &network));
            return Ok(Stranded { people, proof });
        }
        let horizon = last.min(flow.horizon + flow.horizon.next());
        flow = flow.extended_to(horizon)?;
    }
}

fn safe_nodes(network: &Network, budget: &Budget) -> Limited<IndexVec<NodeId, bool>> {
    let before = |node: NodeId| {
        let links = network
            .incoming
            .of(node)
            .iter()
            .map(|&link| &network.links[link]);
        links
            .filter(|link| link.limit.closes == Tick::NEVER)
            .map(|link| link.from)
    };
    let mut is_safe = network.table(false);
    flood(
        [network.outside()],
        before,
        |node| mark(&mut is_safe[node]),
        budget,
    )?;
    Ok(is_safe)
}

/// The network in which each safe node leads straight outside.
fn to_safety(
    network: &Network,
    is_safe: &IndexVec<NodeId, bool>,
    budget: &Budget,
) -> Limited<Network> {
    let unsafe_links = network.links.iter().filter(|link| !is_safe[link.from]);
    let mut links = Table::from(List::collect(unsafe_links.copied(), budget)?);
    for from in network.nodes.indices() {
        if is_safe[from] && from != network.outside() {
            links.push(Link {
                from,
                to: network.outside(),
                delay: Tick::ZERO,
                limit: Limit::NONE,
                is_leg: true,
            });
        }
    }
    network.with_links(links, budget)
}
