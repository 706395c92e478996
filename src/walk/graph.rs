//! The graph of points of interest: starts, items, door cells and portals, joined by the fastest walks that
//! touch no other. Every walk on the map is a chain of such stretches, so no route is lost.

use rustc_hash::FxHashMap;

use super::doorways;
use super::flood::{Flood, NOTABLE, Visit};
use super::locks::Locks;
use super::sets;
use crate::budget::{Budget, Held, Limited};
use crate::map::{Cell, Duration, Kind, Map};

/// Below this many cells, floods are too quick for doorways to pay.
const DOORWAYS_FROM: usize = 1 << 16;

#[derive(Clone)]
pub(crate) struct Node {
    pub cell: Cell,
    pub door: Option<u32>,
    /// The items that entering it picks up.
    pub items: Vec<u32>,
    /// It is the step into a portal, which only the jump can follow.
    pub jumps: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub to: u32,
    /// In steps.
    pub time: f64,
}

/// The fastest way out from a node that touches no other.
#[derive(Clone, Copy)]
pub(crate) struct Finish {
    pub exit: Cell,
    /// In steps, until the walker is out.
    pub time: f64,
}

pub(crate) struct Graph {
    /// The first so many nodes are the starts. No edge leads to them.
    pub walkers: usize,
    pub nodes: Vec<Node>,
    pub edges: Vec<Vec<Edge>>,
    pub finishes: Vec<Option<Finish>>,
}

/// What a graph is for.
#[derive(Default)]
pub(crate) struct Brief<'a> {
    pub starts: &'a [Cell],
    /// More cells to make nodes of.
    pub stops: &'a [Cell],
    /// Whether every exit can be walked across.
    pub crosses_exits: bool,
    /// Whether nodes that no start leads to need their edges too.
    pub from_anywhere: bool,
}

/// Builds the graph, and afterwards turns its edges back into cells.
pub(crate) struct Surveyor<'a> {
    map: &'a Map,
    flood: Flood<'a>,
    /// The node that a step into a cell reaches.
    entered: FxHashMap<Cell, u32>,
    crosses_exits: bool,
    memory: Held<'a>,
}

impl<'a> Surveyor<'a> {
    pub(crate) fn survey(
        map: &'a Map,
        locks: &Locks,
        brief: &Brief<'_>,
        budget: &'a Budget<'a>,
    ) -> Limited<(Self, Graph)> {
        let Brief {
            starts,
            stops,
            crosses_exits,
            from_anywhere,
        } = *brief;
        let mut surveyor = Self {
            map,
            flood: Flood::new(map, budget)?,
            entered: FxHashMap::default(),
            crosses_exits,
            memory: budget.hold(0)?,
        };
        let mut nodes: Vec<Node> = starts
            .iter()
            .map(|&cell| Node {
                cell,
                door: None,
                items: Vec::new(),
                jumps: false,
            })
            .collect();
        let mut cells: Vec<Cell> = map
            .cells_where(|tile| matches!(tile.kind, Kind::Door { .. } | Kind::Portal { .. }))
            .collect();
        let targets: Vec<Cell> = map.portals().map(|(_, to)| to).collect();
        cells.extend(targets.iter().chain(stops));
        cells.extend(
            locks
                .pickups
                .iter()
                .filter(|&&pickup| locks.item(pickup).is_some())
                .flat_map(|&pickup| map.triggers(pickup)),
        );
        // No flood meets its own source. Where stepping off a cell and on again does something, as for a walker
        // who stands on a portal or starts beside a button, the cells round it are nodes.
        let on_portals = starts
            .iter()
            .chain(&targets)
            .filter(|&&cell| matches!(map.kind(cell), Kind::Portal { .. }));
        let by_buttons = starts
            .iter()
            .filter(|&&start| map.pickups_from(start).any(|pickup| pickup != start));
        on_portals
            .chain(by_buttons)
            .for_each(|&cell| map.moves(cell, |step| cells.push(step.to)));
        surveyor.add_nodes(cells, locks, &mut nodes)?;
        map.cells_where(|tile| tile.exit.is_some())
            .for_each(|exit| surveyor.flood.marks[exit as usize] = NOTABLE);
        if map.cells.len() >= DOORWAYS_FROM && nodes.len() > 4 {
            let cells: Vec<Cell> = nodes.iter().map(|node| node.cell).collect();
            let doorways = doorways::worthwhile(map, &mut surveyor.flood.marks, &cells, budget)?;
            surveyor.add_nodes(doorways, locks, &mut nodes)?;
        }
        // To land on a portal is not to enter it, so it takes a second node.
        let mut landings = FxHashMap::default();
        for cell in targets {
            landings
                .entry(cell)
                .or_insert_with(|| match surveyor.entered.get(&cell) {
                    Some(&node) if !nodes[node as usize].jumps => node,
                    _ => {
                        nodes.push(Node {
                            cell,
                            door: None,
                            items: locks.items_at(map, cell),
                            jumps: false,
                        });
                        nodes.len() as u32 - 1
                    }
                });
        }
        let graph = surveyor.connect(nodes, starts.len(), from_anywhere, &landings)?;
        Ok((surveyor, graph))
    }

    fn add_nodes(
        &mut self,
        mut cells: Vec<Cell>,
        locks: &Locks,
        nodes: &mut Vec<Node>,
    ) -> Limited<()> {
        cells.retain(|&cell| !self.map.tile(cell).is_solid());
        cells.sort_unstable();
        cells.dedup();
        // This covers each node here and in the searches' own tables.
        self.memory.grow(cells.len() * 512)?;
        for cell in cells {
            self.flood.marks[cell as usize] = NOTABLE;
            self.entered.insert(cell, nodes.len() as u32);
            let door = locks.door_parts.index_of(cell).map(|door| door as u32);
            nodes.push(Node {
                cell,
                door,
                items: locks.items_at(self.map, cell),
                jumps: matches!(self.map.kind(cell), Kind::Portal { .. }),
            });
        }
        Ok(())
    }

    /// Floods from each node that a walker could come to if all doors were open.
    fn connect(
        &mut self,
        nodes: Vec<Node>,
        walkers: usize,
        from_anywhere: bool,
        landings: &FxHashMap<Cell, u32>,
    ) -> Limited<Graph> {
        let mut graph = Graph {
            walkers,
            edges: vec![Vec::new(); nodes.len()],
            finishes: vec![None; nodes.len()],
            nodes,
        };
        let mut is_met = vec![from_anywhere; graph.nodes.len()];
        let mut open: Vec<usize> = (0..if from_anywhere {
            graph.nodes.len()
        } else {
            walkers
        })
            .collect();
        while let Some(index) = open.pop() {
            let (node, edges, finish) = (
                &graph.nodes[index],
                &mut graph.edges[index],
                &mut graph.finishes[index],
            );
            let map = self.map;
            match *map.kind(node.cell) {
                Kind::Portal { to } if node.jumps => edges.push(Edge {
                    to: landings[&to],
                    time: 0.0,
                }),
                _ => self.explore(node.cell, |cell, node, time| {
                    match (node, map.tile(cell).exit) {
                        (Some(to), _) => edges.push(Edge { to, time }),
                        (None, Some(exit)) => {
                            let time = time + map.steps(Duration::of_seconds(exit.delay()));
                            *finish = finish
                                .filter(|best| best.time <= time)
                                .or(Some(Finish { exit: cell, time }));
                        }
                        (None, None) => {}
                    }
                    false
                })?,
            }
            self.memory.grow(3 * size_of_val(&edges[..]))?;
            open.extend(
                edges
                    .iter()
                    .map(|edge| edge.to as usize)
                    .filter(|&to| !std::mem::replace(&mut is_met[to], true)),
            );
        }
        Ok(graph)
    }

    /// Calls `meet` with the source and each exit and node that a walk from it comes to first, until it says
    /// that it is done.
    fn explore(
        &mut self,
        source: Cell,
        mut meet: impl FnMut(Cell, Option<u32>, f64) -> bool,
    ) -> Limited<()> {
        let Self {
            map,
            flood,
            entered,
            crosses_exits,
            ..
        } = self;
        let is_crossable = |cell: Cell| {
            map.tile(cell)
                .exit
                .is_none_or(|exit| exit.crossable || *crosses_exits)
        };
        if meet(source, None, 0.0) || !is_crossable(source) {
            return Ok(());
        }
        flood.run(source, |cell, time| {
            let node = entered.get(&cell).copied();
            match meet(cell, node, time) {
                true => Visit::EndFlood,
                false if node.is_none() && is_crossable(cell) => Visit::Cross,
                false => Visit::Halt,
            }
        })
    }

    /// The node that a step into a cell reaches.
    pub(crate) fn node_at(&self, cell: Cell) -> Option<u32> {
        self.entered.get(&cell).copied()
    }

    /// The cells of a walk over nodes.
    pub(crate) fn path(&mut self, graph: &Graph, nodes: &[u32]) -> Limited<Vec<Cell>> {
        let node = |index: u32| &graph.nodes[index as usize];
        let mut path = vec![node(nodes[0]).cell];
        nodes
            .windows(2)
            .try_for_each(|pair| self.append_path(node(pair[0]), node(pair[1]).cell, &mut path))?;
        Ok(path)
    }

    /// Appends the cells after `from` on its edge or finish to the cell `to`.
    pub(crate) fn append_path(
        &mut self,
        from: &Node,
        to: Cell,
        path: &mut Vec<Cell>,
    ) -> Limited<()> {
        if from.jumps {
            path.push(to);
        } else if from.cell != to {
            self.explore(from.cell, |cell, _, _| cell == to)?;
            self.flood.append_path(to, path);
        }
        Ok(())
    }
}

impl Graph {
    /// Adds to the set what entering a node picks up and pays.
    pub(crate) fn enter(&self, node: u32, locks: &Locks, set: &mut [u64]) {
        let node = &self.nodes[node as usize];
        let paid = node.door.and_then(|door| locks.doors[door as usize].paid);
        node.items
            .iter()
            .copied()
            .chain(paid)
            .for_each(|bit| sets::add(set, bit));
    }

    /// Drops each edge that is no faster than two shorter ones by way of a node that is no door. Going by
    /// way of it can only add keys, and more keys never slow a walker down.
    pub(crate) fn drop_implied_edges(&mut self, budget: &Budget<'_>) -> Limited<()> {
        let mut direct = vec![f64::NEG_INFINITY; self.nodes.len()];
        for from in 0..self.nodes.len() {
            self.edges[from]
                .iter()
                .for_each(|edge| direct[edge.to as usize] = edge.time);
            for first in &self.edges[from] {
                if self.nodes[first.to as usize].door.is_some()
                    || first.time == 0.0
                    || direct[first.to as usize] < 0.0
                {
                    continue;
                }
                budget.spend(self.edges[first.to as usize].len() / 2 + 1)?;
                for second in self.edges[first.to as usize]
                    .iter()
                    .filter(|second| second.time > 0.0)
                {
                    if first.time + second.time <= direct[second.to as usize] {
                        direct[second.to as usize] = f64::NEG_INFINITY;
                    }
                }
            }
            self.edges[from].retain(|edge| {
                std::mem::replace(&mut direct[edge.to as usize], f64::NEG_INFINITY) >= 0.0
            });
        }
        Ok(())
    }

    /// The same edges, each listed at its head and pointing at its tail.
    pub(crate) fn reversed(&self) -> Vec<Vec<Edge>> {
        let mut reversed = vec![Vec::new(); self.nodes.len()];
        for (from, edges) in (0..).zip(&self.edges) {
            edges.iter().for_each(|edge| {
                reversed[edge.to as usize].push(Edge {
                    to: from,
                    time: edge.time,
                })
            });
        }
        reversed
    }
}
