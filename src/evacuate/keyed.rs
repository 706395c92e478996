//! Legs on a map with doors, where everyone has their own keys and so their own way to each exit.
//!
//! A walk has a first point of interest, and what follows depends only on that point and the keys held at
//! the start. So one field to each point and one search from it serve everybody.

use std::sync::{Mutex, PoisonError};

use super::legs::{Approach, NO_LEG, ticks};
use crate::budget::{Budget, Held, Limited};
use crate::map::{Cell, Map, Parts};
use crate::walk::field::Ground;
use crate::walk::graph::{Brief, Graph, Surveyor};
use crate::walk::locks::{Locks, Passage};
use crate::walk::states::{Next, fastest_first};

/// The approach to each place. Every place is an exit.
pub(super) fn approaches(
    map: &Map,
    exits: &Parts,
    starts: &[Cell],
    mut locks: Locks,
    budget: &Budget<'_>,
    memory: &mut Held<'_>,
) -> Limited<Vec<Approach>> {
    let exit_cells: Vec<Cell> = exits
        .all
        .iter()
        .flat_map(|exit| &exit.cells)
        .copied()
        .collect();
    // No field leads from a point of interest, so people who may start on one get nodes of their own.
    let by_portal = |start: Cell| matches!(map.kind(start), crate::map::Kind::Portal { .. });
    let on_points: Vec<Cell> = starts
        .iter()
        .copied()
        .filter(|&start| {
            map.pickups_from(start).next().is_some()
                || map.tile(start).exit.is_some()
                || by_portal(start)
        })
        .collect();
    let brief = Brief {
        starts: &on_points,
        stops: &exit_cells,
        crosses_exits: false,
        from_anywhere: true,
    };
    let (surveyor, graph) = Surveyor::survey(map, &locks, &brief, budget)?;
    let mut points: Vec<(Cell, u32)> = graph
        .nodes
        .iter()
        .filter_map(|node| Some((node.cell, surveyor.node_at(node.cell)?)))
        .collect();
    points.sort_unstable();
    points.dedup();
    drop(surveyor);

    // One start stands for each different holding.
    let mut holders: Vec<Cell> = Vec::new();
    let holdings: Vec<usize> = (starts.iter())
        .map(|&start| {
            holders
                .iter()
                .position(|&other| map.people_on(other).1 == map.people_on(start).1)
                .unwrap_or_else(|| {
                    holders.push(start);
                    holders.len() - 1
                })
        })
        .collect();
    let count = exits.all.len();
    memory.grow(12 * count * starts.len() + 8 * count * holders.len() * points.len())?;
    let mut onward = Vec::new();
    for &holder in &holders {
        locks.start_with(map, &[holder]);
        let from_point = |&(_, node): &(Cell, u32)| {
            let mut set = vec![0; locks.words()];
            if graph.nodes[node as usize].door.is_some_and(|door| {
                locks.doors[door as usize].passage(&set, &locks.held) == Passage::Shut
            }) {
                return Ok(vec![f64::INFINITY; count]);
            }
            graph.enter(node, &locks, &mut set);
            times_to_exits(&graph, &locks, exits, (node, &set), budget)
        };
        onward.push(points.iter().map(from_point).collect::<Limited<Vec<_>>>()?);
    }

    let least = Mutex::new(vec![f64::INFINITY; count * starts.len()]);
    let targets: Vec<&[Cell]> = points
        .iter()
        .map(|(cell, _)| std::slice::from_ref(cell))
        .collect();
    Ground::new(map, points.iter().map(|&(cell, _)| cell).collect()).fields(
        &targets,
        budget,
        |point, field| {
            let mut least = least.lock().unwrap_or_else(PoisonError::into_inner);
            for (index, walk) in field
                .span(starts)
                .filter_map(|index| Some((index, field.time(starts[index])?)))
            {
                least[index * count..]
                    .iter_mut()
                    .zip(&onward[holdings[index]][point])
                    .for_each(|(least, rest)| *least = least.min(walk + rest));
            }
            Ok(())
        },
    )?;
    let mut least = least.into_inner().unwrap_or_else(PoisonError::into_inner);
    for (node, &start) in (0..).zip(&on_points) {
        locks.start_with(map, &[start]);
        let index = starts.partition_point(|&other| other < start);
        least[index * count..][..count].copy_from_slice(&times_to_exits(
            &graph,
            &locks,
            exits,
            (node, &locks.first_set(&[start])),
            budget,
        )?);
    }
    let leg = |&steps: &f64| {
        if steps.is_finite() {
            ticks(map, steps)
        } else {
            NO_LEG
        }
    };
    Ok((0..count)
        .map(|exit| Approach {
            first_start: 0,
            from_starts: least.iter().skip(exit).step_by(count).map(leg).collect(),
            from_places: Vec::new(),
        })
        .collect())
}

/// The steps from a state to each exit.
fn times_to_exits(
    graph: &Graph,
    locks: &Locks,
    exits: &Parts,
    state: (u32, &[u64]),
    budget: &Budget<'_>,
) -> Limited<Vec<f64>> {
    let mut times = vec![f64::INFINITY; exits.all.len()];
    let mut missing = times.len();
    fastest_first(graph, locks, state, budget, |node, _, time| {
        if let Some(exit) = exits
            .index_of(graph.nodes[node as usize].cell)
            .filter(|&exit| times[exit].is_infinite())
        {
            times[exit] = time;
            missing -= 1;
        }
        Ok(if missing == 0 {
            Next::EndSearch
        } else {
            Next::WalkOn
        })
    })?;
    Ok(times)
}
