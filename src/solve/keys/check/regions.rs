//! The graph that a check works on. It asks only what can be reached, so all plain cells that lead to each other
//! are one node, a *region*. A ledge that one can walk round lies within a region, and costs nothing further.
//!
//! Each key, door, exit and portal cell is a node of its own. Edges take no time.

use crate::algo::components;
use crate::algo::queue::Stack;
use crate::algo::sets::Ones;
use crate::base::{Budget, Dictionary, Limited, List, Table, index_type};
use crate::map::{Cell, Direction, Features, Map, Step, Steps, WALL};
use crate::solve::keys::graph::locks::Locks;
use crate::solve::keys::graph::{Edge, Finish, Graph, Node, NodeId, Nodes};

index_type!(
    /// A point of interest, or plain cells that are joined by steps that go both ways.
    PatchId
);

const NO_PATCH: PatchId = PatchId::from_raw_unchecked(u32::MAX);

/// The walker before its first step. No edge leads here.
pub(super) const START: NodeId = NodeId::from_raw_unchecked(0);

/// A step from one node into another.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub from: NodeId,
    /// For a portal, the node of the step into it.
    pub to: NodeId,
    pub cell: Cell,
    pub slides: bool,
}

/// A step from one cell to where it comes to rest.
#[derive(Clone, Copy)]
struct Border {
    from: Cell,
    to: Cell,
    slides: bool,
}

impl Border {
    fn of(map: &Map, from: Cell, step: Step, budget: &Budget) -> Option<Self> {
        Some(Self {
            from,
            to: map.slide(from, step, |_| budget.count(4))?.neighbour,
            slides: map.is_slippery(step.neighbour),
        })
    }
}

pub(super) struct Regions {
    patch_of: Table<Cell, PatchId>,
    node_of: Table<PatchId, NodeId>,
    /// For each portal cell, the node of the step into it. To stand on it is another node.
    portals: Dictionary<Cell, NodeId>,
    pub crossings: List<Crossing>,
}

struct Patches<'a> {
    map: &'a Map,
    budget: &'a Budget,
    of_cell: Table<Cell, PatchId>,
    /// The first `points` are the points of interest.
    first_cells: Table<PatchId, Cell>,
    points: usize,
    /// The steps that may lead out of a patch.
    borders: List<Border>,
}

impl Regions {
    pub(super) fn build(
        map: &Map,
        locks: &Locks<'_>,
        start: Cell,
        crosses_exits: bool,
        budget: &Budget,
    ) -> Limited<(Self, Graph)> {
        let patches = Patches::find(map, locks, budget)?;
        let leaders = patches.leaders()?;
        let mut nodes = Nodes(Table::new(budget));
        nodes.add(Node::plain(start));
        let mut node_of = Table::filled(leaders.len(), START, budget)?;
        let mut portals = Dictionary::new(budget);
        for (patch, &cell) in patches.first_cells.iter_enumerated() {
            if leaders[patch] != patch {
                continue;
            }
            budget.step()?;
            let mut node = Node::plain(cell);
            if patch.index() < patches.points {
                node.door = locks.door_parts.at(cell);
                node.items = locks.items_at(map, cell);
            }
            if map.kind(cell).jump().is_some() {
                let entered = Node {
                    jumps: true,
                    ..node.clone()
                };
                portals.insert(cell, nodes.add(entered));
            }
            node_of[patch] = nodes.add(node);
        }
        for (patch, &leader) in leaders.iter_enumerated() {
            node_of[patch] = node_of[leader];
        }

        let mut regions = Self {
            patch_of: patches.of_cell,
            node_of,
            portals,
            crossings: List::new(budget),
        };
        let leads_on = |cell: Cell| crosses_exits || !map.tile(cell).ends_walks();
        for &border in &patches.borders {
            budget.step()?;
            if leads_on(border.from) {
                regions.add_crossing(regions.standing_on(border.from), border);
            }
        }
        if leads_on(start) {
            map.steps_from(start, |step| {
                if let Some(border) = Border::of(map, start, step, budget) {
                    regions.add_crossing(START, border);
                }
            });
        }
        let mut graph = nodes.into_graph(1)?;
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

    fn add_crossing(
        &mut self,
        from: NodeId,
        Border {
            to: cell, slides, ..
        }: Border,
    ) {
        let to = self.entering(cell);
        if from != to {
            self.crossings.push(Crossing {
                from,
                to,
                cell,
                slides,
            });
        }
    }

    fn connect(&mut self, map: &Map, graph: &mut Graph, budget: &Budget) -> Limited<()> {
        let edge = |to: NodeId| Edge {
            to,
            time: Steps::ZERO,
        };
        self.crossings
            .sort_unstable_by_key(|crossing| (crossing.from, crossing.to, crossing.cell));
        for alike in self.crossings_by_edge() {
            graph.edges.push(alike[0].from, edge(alike[0].to));
            budget.step()?;
        }
        for (id, node) in graph.nodes.iter_enumerated() {
            match map.kind(node.cell).jump() {
                Some(target) if node.jumps => graph.edges.push(id, edge(self.standing_on(target))),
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

impl<'a> Patches<'a> {
    fn find(map: &'a Map, locks: &Locks<'_>, budget: &'a Budget) -> Limited<Self> {
        let mut patches = Self {
            map,
            budget,
            of_cell: map.table(budget, |_| NO_PATCH)?,
            first_cells: Table::new(budget),
            points: 0,
            borders: List::new(budget),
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
                patches.add_borders_round(cell)?;
            }
        }
        patches.points = patches.first_cells.len();

        let mut moves = map.table(budget, |_| 0)?;
        for cell in map.grid_cells() {
            if map.cells[cell] != WALL {
                moves[cell] = map.moves_from(cell);
            }
            budget.spend(1)?;
        }
        patches.part_at_slides(&mut moves)?;
        let mut open = Stack::of([], budget);
        for cell in map.cells.indices() {
            if map.cells[cell] != WALL && patches.is_unclaimed(cell) {
                patches.fill(cell, &mut open, &moves)?;
            }
        }
        for cell in map.cells_where(|tile| tile.features.contains(Features::STAIRS)) {
            patches.add_borders_round(cell)?;
        }
        Ok(patches)
    }

    #[inline]
    fn is_unclaimed(&self, cell: Cell) -> bool {
        self.of_cell[cell] == NO_PATCH && !self.map.kind(cell).is_solid()
    }

    fn begin(&mut self, cell: Cell) -> Limited<PatchId> {
        self.budget.step()?;
        self.of_cell[cell] = self.first_cells.push(cell);
        Ok(self.of_cell[cell])
    }

    fn add_borders_round(&mut self, cell: Cell) -> Limited<()> {
        let Self { map, budget, .. } = *self;
        map.steps_from(cell, |step| {
            self.borders.extend(Border::of(map, cell, step, budget))
        });
        budget.step()
    }

    /// Makes each step onto ice or a conveyor a border, so that no patch grows over those.
    fn part_at_slides(&mut self, moves: &mut Table<Cell, u8>) -> Limited<()> {
        let Self { map, budget, .. } = *self;
        for slippery in map.cells_where(|tile| tile.ground().is_slippery()) {
            budget.step()?;
            for (from, side) in map.sides(slippery).into_iter().zip(Direction::ALL) {
                let bit = 1 << side.opposite() as u8;
                if moves[from] & bit == 0 {
                    continue;
                }
                moves[from] &= !bit;
                let is_blocked = |heading: Direction| map.step_towards(from, heading).is_none();
                let can_rest = !map.is_slippery(from)
                    || map.is_start(from)
                    || Direction::ALL.into_iter().any(is_blocked);
                if can_rest && let Some(step) = map.step_towards(from, side.opposite()) {
                    self.borders.extend(Border::of(map, from, step, budget));
                }
            }
        }
        Ok(())
    }

    /// Floods a new patch over the steps that have a step back.
    fn fill(
        &mut self,
        first: Cell,
        open: &mut Stack<Cell>,
        moves: &Table<Cell, u8>,
    ) -> Limited<()> {
        let patch = self.begin(first)?;
        let offsets = self.map.move_offsets();
        open.push(first);
        while let Some(cell) = open.pop()? {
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
                    self.borders.push(Border {
                        from: cell,
                        to: next,
                        slides: false,
                    });
                }
            }
        }
        Ok(())
    }

    /// For each patch, the one that stands for its region.
    fn leaders(&self) -> Limited<Table<PatchId, PatchId>> {
        let edges = self
            .borders
            .iter()
            .map(|border| [self.of_cell[border.from], self.of_cell[border.to]]);
        let joins_plain_cells = |&[from, to]: &[PatchId; 2]| from.min(to).index() >= self.points;
        let edges = List::collect(edges.filter(joins_plain_cells), self.budget)?;
        components::leaders(self.first_cells.len(), &edges, self.budget)
    }
}
