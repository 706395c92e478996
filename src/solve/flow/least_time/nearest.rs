//! What happens if everyone takes their own fastest way and queues in order of arrival.

use crate::base::{Budget, Limited, Lists};
use crate::map::Tick;
use crate::solve::flow::model::crowd::Crowd;
use crate::solve::flow::model::limit::Turnstile;
use crate::solve::flow::model::network::Network;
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
    let mut arrivals = Lists::new(network.nodes.len(), budget)?;
    for (id, group) in crowd.groups.iter_enumerated() {
        let arrival = crowd.arrival(id, group.fastest);
        let tally = Tally {
            tick: arrival.tick,
            people: group.people,
        };
        arrivals.push(arrival.node, tally);
        budget.spend(1)?;
    }
    for &node in network.order[1..].iter().rev() {
        let link = network.links[network.nodes[node].fastest];
        let mut turnstile = Turnstile::new(link.limit);
        for mut waiting in merged(arrivals.take(node)) {
            while waiting.people > 0 {
                let Some(started) = turnstile.admit(waiting) else {
                    return Ok(None);
                };
                waiting.people -= started.people;
                let passed = Tally {
                    tick: started.tick + link.delay,
                    people: started.people,
                };
                arrivals.push(link.to, passed);
                budget.step()?;
            }
        }
    }
    let out = arrivals.take(network.outside());
    if out.iter().any(|tally| tally.tick > Tick::LONGEST) {
        return Ok(None);
    }
    // The list, and the curve that is made from it.
    let _memory = budget.hold(4 * size_of_val(&out[..]))?;
    Ok(Some(running_total(out)))
}
