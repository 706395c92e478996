//! A level in the form that the checks work on.

use crate::budget::{Budget, Limited};
use crate::map::{Cell, Kind, Map};
use crate::options::Goal;
use crate::walk::graph::{Brief, Edge, Graph, Surveyor};
use crate::walk::locks::Locks;
use crate::walk::sets;

pub(super) struct Level<'a> {
    pub map: &'a Map,
    pub locks: &'a Locks,
    pub goal: Goal,
    pub graph: Graph,
    pub reversed: Vec<Vec<Edge>>,
    pub first_set: Vec<u64>,
    /// The node that stands for the start. If it can, it is one that walks come back to.
    pub origin: u32,
    /// The nodes at which a step that cannot be undone may end, payments aside.
    pub is_risky: Vec<bool>,
    pub budget: &'a Budget<'a>,
}

impl<'a> Level<'a> {
    pub(super) fn survey(
        map: &'a Map,
        locks: &'a Locks,
        start: Cell,
        goal: Goal,
        budget: &'a Budget<'a>,
    ) -> Limited<(Self, Surveyor<'a>)> {
        let mut risky: Vec<Cell> = map
            .cells_where(|tile| matches!(tile.kind, Kind::Oneway { .. }))
            .collect();
        let landings: Vec<Cell> = map.portals().map(|(_, to)| to).collect();
        // Stepping off a portal cannot be undone, as stepping back on jumps.
        for &cell in landings
            .iter()
            .chain([&start])
            .filter(|&&cell| matches!(map.kind(cell), Kind::Portal { .. }))
        {
            map.moves(cell, |step| risky.push(step.to));
        }
        risky.extend(landings);
        risky.sort_unstable();

        let exits = map.cells_where(|tile| tile.exit.is_some());
        let pickups = locks
            .pickups
            .iter()
            .flat_map(|&pickup| map.triggers(pickup));
        let stops: Vec<Cell> = risky
            .iter()
            .copied()
            .chain(exits)
            .chain(pickups)
            .chain([start])
            .collect();
        let brief = Brief {
            starts: &[start],
            stops: &stops,
            crosses_exits: goal != Goal::Exit,
            from_anywhere: true,
        };
        let (surveyor, graph) = Surveyor::survey(map, locks, &brief, budget)?;
        let first_set = locks.first_set(&[start]);
        let changes_nothing = |&node: &u32| {
            !graph.nodes[node as usize].jumps
                && map.pickups_from(start).all(|pickup| pickup == start)
        };
        let origin = surveyor.node_at(start).filter(changes_nothing).unwrap_or(0);
        let is_risky = graph
            .nodes
            .iter()
            .map(|node| !node.jumps && risky.binary_search(&node.cell).is_ok())
            .collect();
        Ok((
            Self {
                map,
                locks,
                goal,
                reversed: graph.reversed(),
                graph,
                first_set,
                origin,
                is_risky,
                budget,
            },
            surveyor,
        ))
    }

    pub(super) fn has_all_keys(&self, set: &[u64]) -> bool {
        sets::is_subset(&self.locks.wanted, set)
    }

    /// Whether a walker who has all the keys that the goal asks for wins by standing here.
    pub(super) fn wins_at(&self, node: u32) -> bool {
        !self.goal.wants_exit() || self.graph.finishes[node as usize].is_some()
    }

    /// As [`Level::wins_at`], and with no choice of walking on.
    pub(super) fn ends_at(&self, node: u32) -> bool {
        !self.goal.wants_exit()
            || self
                .map
                .tile(self.graph.nodes[node as usize].cell)
                .exit
                .is_some_and(|exit| !exit.crossable)
    }
}
