//! What happens if everyone takes their own fastest way and queues in order of arrival.

use index_vec::IndexVec;

use crate::base::{Budget, Limited};
use crate::map::Tick;
use crate::solve::flow::model::crowd::Crowd;
use crate::solve::flow::model::limit::Turnstile;
use crate::solve::flow::model::network::{Network, NodeId};
use crate::solve::flow::model::tally::{Tally, merged, running_total};

/// The people out by each tick at which somebody gets out, or `None` if some of them find their way closed
/// or it passes the longest evacuation.
///
/// Fastest ways form trees, and all who meet at a node go on alike, so counts by tick are enough.
pub(crate) fn out_over_time(
    network: &Network,
    crowd: &Crowd,
    budget: &Budget,
) -> Limited<Option<Vec<(u32, u64)>>> {
    let mut memory: IndexVec<NodeId, _> = network
        .nodes
        .iter()
        .map(|_| budget.hold_nothing())
        .collect();
    let mut arrivals: IndexVec<NodeId, Vec<Tally>> = network.table(Vec::new());
    for (id, group) in crowd.groups.iter_enumerated() {
        let arrival = crowd.arrival(id, group.fastest);
        let tally = Tally {
            tick: arrival.tick,
            people: group.people,
        };
        memory[arrival.node].push(&mut arrivals[arrival.node], tally)?;
    }
    for &node in network.order[1..].iter().rev() {
        let link = network.links[network.nodes[node].fastest];
        let mut turnstile = Turnstile::new(link.limit);
        memory[node].grow(size_of_val(&arrivals[node][..]))?;
        for mut waiting in merged(std::mem::take(&mut arrivals[node])) {
            while waiting.people > 0 {
                let Some(started) = turnstile.admit(waiting) else {
                    return Ok(None);
                };
                waiting.people -= started.people;
                let passed = Tally {
                    tick: started.tick + link.delay,
                    people: started.people,
                };
                memory[link.to].push(&mut arrivals[link.to], passed)?;
                budget.spend(8)?;
            }
        }
        memory[node].resize(0)?;
    }
    let out = std::mem::take(&mut arrivals[network.outside()]);
    if out.iter().any(|tally| tally.tick > Tick::LONGEST) {
        return Ok(None);
    }
    // The curve, and the merged list that it is made from.
    memory[network.outside()].grow(4 * size_of_val(&out[..]))?;
    Ok(Some(running_total(out)))
}
