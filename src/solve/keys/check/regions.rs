//! The graph that a check works on. It asks only what can be reached, so all plain cells that lead to each other
//! are one node, a *region*. A ledge that one can walk round lies within a region, and costs nothing further.
//!
//! Each key, door, exit and portal cell is a node of its own. Edges take no time.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use crate::algo::components;
use crate::algo::sets::Ones;
use crate::base::{BATCH, Budget, Held, Limited, index_type};
use crate::map::{Cell, Features, Map, Steps, WALL};
use crate::solve::keys::graph::locks::Locks;
use crate::solve::keys::graph::{Edge, Finish, Graph, Node, NodeId};

index_type!(
    /// A point of interest, or plain cells that are joined by steps that go both ways.
    PatchId
);

const NO_PATCH: PatchId = PatchId::from_raw_unchecked(u32::MAX);
/// Its patch, its moves, and a share of the list of open cells.
const BYTES_A_CELL: usize = 9;
/// A node here, and in the tables of the searches.
const BYTES_A_PATCH: usize = 384;
/// The same step again as an edge each way, between patches and between nodes.
const BYTES_A_CROSSING: usize = 128;
const WORK_A_PATCH: usize = 64;

/// The walker before its first step. No edge leads here.
pub(super) const START: NodeId = NodeId::from_raw_unchecked(0);

/// A step from one node into another.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub from: NodeId,
    /// For a portal, the node of the step into it.
    pub to: NodeId,
    pub cell: Cell,
}

pub(super) struct Regions {
    patch_of: IndexVec<Cell, PatchId>,
    node_of: IndexVec<PatchId, NodeId>,
    /// For each portal cell, the node of the step into it. To stand on it is another node.
    portals: FxHashMap<Cell, NodeId>,
    pub crossings: Vec<Crossing>,
    _memory: Held,
}

struct Patches<'a> {
    map: &'a Map,
    budget: &'a Budget,
    of_cell: IndexVec<Cell, PatchId>,
    /// The first `points` are the points of interest.
    first_cells: IndexVec<PatchId, Cell>,
    points: usize,
    /// The steps that may lead out of a patch, from cell to cell.
    borders: Vec<[Cell; 2]>,
    memory: Held,
}

impl Regions {
    pub(super) fn build(
        map: &Map,
        locks: &Locks<'_>,
        start: Cell,
        crosses_exits: bool,
        budget: &Budget,
    ) -> Limited<(Self, Graph)> {
        let mut patches = Patches::find(map, locks, budget)?;
        let leaders = patches.leaders()?;
        let mut graph = Graph {
            walkers: 1,
            nodes: index_vec![plain_node(start)],
            edges: IndexVec::new(),
            finishes: IndexVec::new(),
            memory: budget.hold_nothing(),
        };
        let mut node_of: IndexVec<PatchId, NodeId> = index_vec![START; leaders.len()];
        let mut portals = FxHashMap::default();
        for (patch, &cell) in patches.first_cells.iter_enumerated() {
            if leaders[patch] != patch {
                continue;
            }
            budget.spend(WORK_A_PATCH)?;
            let mut node = plain_node(cell);
            if patch.index() < patches.points {
                node.door = locks.door_parts.at(cell);
                node.items = locks.items_at(map, cell);
            }
            if map.kind(cell).jump().is_some() {
                let entered = Node {
                    jumps: true,
                    ..node.clone()
                };
                portals.insert(cell, graph.nodes.push(entered));
            }
            node_of[patch] = graph.nodes.push(node);
        }
        for (patch, &leader) in leaders.iter_enumerated() {
            node_of[patch] = node_of[leader];
        }

        let borders = std::mem::take(&mut patches.borders);
        let mut regions = Self {
            patch_of: patches.of_cell,
            node_of,
            portals,
            crossings: Vec::new(),
            _memory: patches.memory,
        };
        let leads_on = |cell: Cell| crosses_exits || !map.tile(cell).ends_walks();
        for [from, to] in borders {
            if leads_on(from) {
                regions.add_crossing(regions.standing_on(from), to);
            }
        }
        if leads_on(start) {
            map.steps_from(start, |step| regions.add_crossing(START, step.neighbour));
        }
        regions.connect(map, &mut graph, budget)?;
        Ok((regions, graph))
    }

    /// The node of a walker on a cell that is not solid.
    pub(super) fn standing_on(&self, cell: Cell) -> NodeId {
        self.node_of[self.patch_of[cell]]
    }

    /// The node that a step into such a cell reaches.
    pub(super) fn entering(&self, cell: Cell) -> NodeId {
        match self.portals.get(&cell) {
            Some(&node) => node,
            None => self.standing_on(cell),
        }
    }

    fn add_crossing(&mut self, from: NodeId, cell: Cell) {
        let to = self.entering(cell);
        if from != to {
            self.crossings.push(Crossing { from, to, cell });
        }
    }

    fn connect(&mut self, map: &Map, graph: &mut Graph, budget: &Budget) -> Limited<()> {
        let edge = |to: NodeId| Edge {
            to,
            time: Steps::ZERO,
        };
        self.crossings
            .sort_unstable_by_key(|crossing| (crossing.from, crossing.to, crossing.cell));
        budget.spend(16 * self.crossings.len())?;
        graph.edges = graph.table(Vec::new());
        for alike in self.crossings_by_edge() {
            graph.edges[alike[0].from].push(edge(alike[0].to));
        }
        graph.finishes = graph.table(None);
        for (id, node) in graph.nodes.iter_enumerated() {
            match map.kind(node.cell).jump() {
                Some(target) if node.jumps => graph.edges[id].push(edge(self.standing_on(target))),
                _ if map.tile(node.cell).exit.is_some() => {
                    graph.finishes[id] = Some(Finish {
                        exit: node.cell,
                        time: Steps::ZERO,
                    });
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The crossings, in runs that join the same two nodes.
    pub(super) fn crossings_by_edge(&self) -> impl Iterator<Item = &[Crossing]> {
        self.crossings
            .chunk_by(|a, b| (a.from, a.to) == (b.from, b.to))
    }
}

fn plain_node(cell: Cell) -> Node {
    Node {
        cell,
        door: None,
        items: Vec::new(),
        jumps: false,
    }
}

impl<'a> Patches<'a> {
    fn find(map: &'a Map, locks: &Locks<'_>, budget: &'a Budget) -> Limited<Self> {
        let mut patches = Self {
            memory: budget.hold(BYTES_A_CELL * map.cells.len())?,
            map,
            budget,
            of_cell: map.table(budget, |_| NO_PATCH)?,
            first_cells: IndexVec::new(),
            points: 0,
            borders: Vec::new(),
        };
        let triggers = locks
            .pickups
            .iter()
            .flat_map(|&pickup| map.triggers(pickup));
        let ends = map.cells_where(|tile| tile.exit.is_some() || tile.kind.jump().is_some());
        let doors = locks.door_parts.all_cells().iter().copied();
        for cell in triggers.chain(ends).chain(doors) {
            if patches.is_unclaimed(cell) {
                patches.begin(cell)?;
                for neighbour in map.neighbours(cell) {
                    patches.add_border(cell, neighbour)?;
                }
            }
        }
        patches.points = patches.first_cells.len();

        let mut moves = map.table(budget, |_| 0)?;
        for (index, cell) in map.grid_cells().enumerate() {
            if map.cells[cell] != WALL {
                moves[cell] = map.moves_from(cell);
            }
            if index % BATCH == 0 {
                budget.spend(2 * BATCH)?;
            }
        }
        for cell in map.cells.indices() {
            if map.cells[cell] != WALL && patches.is_unclaimed(cell) {
                patches.fill(cell, &moves)?;
            }
        }
        for cell in map.cells_where(|tile| tile.features.contains(Features::STAIRS)) {
            for neighbour in map.neighbours(cell) {
                patches.add_border(cell, neighbour)?;
            }
        }
        Ok(patches)
    }

    #[inline]
    fn is_unclaimed(&self, cell: Cell) -> bool {
        self.of_cell[cell] == NO_PATCH && !self.map.kind(cell).is_solid()
    }

    fn begin(&mut self, cell: Cell) -> Limited<PatchId> {
        self.memory.grow(BYTES_A_PATCH)?;
        self.budget.spend(WORK_A_PATCH)?;
        self.of_cell[cell] = self.first_cells.push(cell);
        Ok(self.of_cell[cell])
    }

    fn add_border(&mut self, from: Cell, to: Cell) -> Limited<()> {
        self.memory.grow(BYTES_A_CROSSING)?;
        self.borders.push([from, to]);
        Ok(())
    }

    /// Floods a new patch over the steps that have a step back.
    fn fill(&mut self, first: Cell, moves: &IndexVec<Cell, u8>) -> Limited<()> {
        let patch = self.begin(first)?;
        let offsets = self.map.move_offsets();
        let mut open = vec![first];
        let mut unspent = 0;
        while let Some(cell) = open.pop() {
            for bit in Ones(moves[cell].into()) {
                let next = cell.shifted(offsets[bit]);
                if self.of_cell[next] == patch {
                    continue;
                }
                // Among the sides, and among the corners, the opposite move is two on.
                let has_step_back = moves[next] >> (bit ^ 2) & 1 == 1;
                if has_step_back && self.of_cell[next] == NO_PATCH {
                    self.of_cell[next] = patch;
                    open.push(next);
                } else {
                    self.add_border(cell, next)?;
                }
            }
            unspent += 2;
            if unspent > BATCH {
                self.budget.spend(unspent)?;
                unspent = 0;
            }
        }
        Ok(())
    }

    /// For each patch, the one that stands for its region.
    fn leaders(&self) -> Limited<IndexVec<PatchId, PatchId>> {
        let mut edges: IndexVec<PatchId, Vec<PatchId>> =
            index_vec![Vec::new(); self.first_cells.len()];
        for border in &self.borders {
            let [from, to] = border.map(|cell| self.of_cell[cell]);
            if from.min(to).index() >= self.points {
                edges[from].push(to);
            }
        }
        self.budget.spend(16 * (edges.len() + self.borders.len()))?;
        Ok(components::leaders(&edges))
    }
}
