//! What happens if everyone takes their own fastest way and queues in order of arrival.

use super::MAX_TICKS;
use super::crowd::Crowd;
use super::limit::Turnstile;
use super::network::Network;
use crate::budget::{Budget, Limited};

/// The people out by each tick at which somebody gets out, or `None` if that passes the longest horizon.
///
/// Fastest ways form trees, and all who meet at a node go on alike, so counts by tick are enough.
pub(super) fn out_over_time(
    network: &Network,
    crowd: &Crowd,
    budget: &Budget<'_>,
) -> Limited<Option<Vec<(u32, u64)>>> {
    let mut memory = budget.hold(16 * crowd.groups.len())?;
    let mut arrivals = vec![Vec::new(); network.nodes.len()];
    for (index, group) in (0..).zip(&crowd.groups) {
        let (node, tick) = crowd.entry(index, group.fastest);
        arrivals[node as usize].push((tick, group.people));
    }
    for &node in network.order[1..].iter().rev() {
        let arc = network.arcs[network.nodes[node as usize].fastest as usize];
        let waiting = merged(std::mem::take(&mut arrivals[node as usize]));
        let people: usize = waiting.iter().map(|&(_, count)| count as usize).sum();
        let most = 16
            * people
                .min(waiting.len() + (people as f64 / arc.limit.pace()) as usize + 1)
                .min(waiting.len() + MAX_TICKS as usize);
        memory.resize(
            most + arrivals
                .iter()
                .map(|list| 8 * list.capacity())
                .sum::<usize>(),
        )?;
        let (mut turnstile, next) = (Turnstile::new(arc.limit), &mut arrivals[arc.to as usize]);
        for (tick, count) in waiting {
            if !turnstile.admit(tick, count, |tick, count| {
                next.push((tick + arc.delay, count))
            }) {
                return Ok(None);
            }
        }
        budget.spend(most / 4 + 16)?;
    }
    Ok(Some(running_total(std::mem::take(
        &mut arrivals[network.outside() as usize],
    )))
    .filter(|curve| curve.last().is_none_or(|last| last.0 <= MAX_TICKS)))
}

/// Counts by tick, in order and one to a tick.
fn merged(mut counts: Vec<(u32, u32)>) -> Vec<(u32, u32)> {
    counts.sort_unstable_by_key(|&(tick, _)| tick);
    counts.dedup_by(|next, kept| {
        kept.1 += if next.0 == kept.0 { next.1 } else { 0 };
        next.0 == kept.0
    });
    counts
}

pub(super) fn running_total(counts: Vec<(u32, u32)>) -> Vec<(u32, u64)> {
    let add = |total: &mut u64, (tick, count): (u32, u32)| {
        *total += u64::from(count);
        Some((tick, *total))
    };
    merged(counts).into_iter().scan(0, add).collect()
}
