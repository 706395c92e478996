//! A* over the states just after pushes.

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use index_vec::IndexVec;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

use super::Aim;
use super::board::{Board, NONE, Square, Squares, opposite};
use super::bound::{is_frozen_off_plate, least_pushes};
use crate::budget::{Budget, Held, Limited, growing_bytes};
use crate::index::index_type;
use crate::map::Cell;

index_type!(LayoutId);
index_type!(NodeId);

const NO_NODE: NodeId = NodeId::from_raw_unchecked(u32::MAX);
/// The greedy search counts a push that is still needed as this many moves.
const GREEDY_WEIGHT: u32 = 24;
/// The work and memory are reported after this many states.
const STATES_A_REPORT: usize = 128;

/// Where the blocks are. All its states share a bound.
struct Layout<const WORDS: usize> {
    blocks: Squares<WORDS>,
    /// [`NONE`] if it is lost.
    pushes_left: u16,
    first_node: NodeId,
}

/// A state: a layout, and where the walker stands.
struct Node {
    layout: LayoutId,
    /// The next of the same layout.
    sibling: NodeId,
    parent: NodeId,
    moves: u32,
    walker: Square,
    is_open: bool,
}

pub(super) struct Search<'a, const WORDS: usize> {
    board: &'a Board,
    budget: &'a Budget,
    weight: u32,
    layouts: IndexVec<LayoutId, Layout<WORDS>>,
    index: HashTable<LayoutId>,
    nodes: IndexVec<NodeId, Node>,
    /// The open states by priority. The last in goes first, which is the one that has got furthest.
    buckets: Vec<Vec<NodeId>>,
    first_bucket: usize,
    queued: usize,
    won: Option<NodeId>,
    steps: Vec<u16>,
    reached: Vec<Square>,
    memory: Held,
}

impl<'a, const WORDS: usize> Search<'a, WORDS> {
    pub(super) fn new(board: &'a Board, aim: Aim, budget: &'a Budget) -> Limited<Self> {
        let mut search = Self {
            board,
            budget,
            weight: if aim == Aim::Fastest {
                1
            } else {
                GREEDY_WEIGHT
            },
            layouts: IndexVec::new(),
            index: HashTable::new(),
            nodes: IndexVec::new(),
            buckets: Vec::new(),
            first_bucket: usize::MAX,
            queued: 0,
            won: None,
            steps: vec![NONE; board.cells.len()],
            reached: Vec::new(),
            memory: budget.hold_nothing(),
        };
        search.offer(Squares::of(&board.blocks), board.start, 0, NO_NODE);
        Ok(search)
    }

    /// For the fastest: no solution has fewer moves.
    pub(super) fn lower_bound(&self) -> u32 {
        self.first_bucket.min(self.buckets.len()) as u32
    }

    /// Goes on for so many states, and returns whether it has ended.
    pub(super) fn run(&mut self, states: usize) -> Limited<bool> {
        for done in 0..states {
            let Some(node) = self.pop() else {
                return Ok(true);
            };
            if self.layouts[self.nodes[node].layout].pushes_left == 0 {
                self.won = Some(node);
                return Ok(true);
            }
            if done % STATES_A_REPORT == 0 {
                let work = self.board.cells.len() + 16 * self.board.plates.len().pow(2);
                self.budget.spend(STATES_A_REPORT * work)?;
                let tables = growing_bytes(&self.layouts.raw)
                    + growing_bytes(&self.nodes.raw)
                    + 3 * self.index.allocation_size();
                self.memory
                    .resize(tables + 3 * size_of::<NodeId>() * self.queued)?;
            }
            self.expand(node);
        }
        Ok(false)
    }

    fn pop(&mut self) -> Option<NodeId> {
        loop {
            let bucket = self.buckets.get_mut(self.first_bucket)?;
            let Some(node) = bucket.pop() else {
                *bucket = Vec::new();
                self.first_bucket += 1;
                continue;
            };
            self.queued -= 1;
            if std::mem::take(&mut self.nodes[node].is_open) {
                return Some(node);
            }
        }
    }

    fn expand(&mut self, id: NodeId) {
        let board = self.board;
        let Node {
            layout,
            moves,
            walker,
            ..
        } = self.nodes[id];
        let Layout {
            blocks, first_node, ..
        } = self.layouts[layout];
        board.flood(blocks, walker, &mut self.steps, &mut self.reached);

        // A state of this layout that the walker can walk to from here in no more moves has nothing more to offer.
        let mut sibling = first_node;
        while let Some(other) = self.nodes.get_mut(sibling) {
            let steps = self.steps[usize::from(other.walker)];
            if steps != NONE && (moves + u32::from(steps) <= other.moves || self.weight > 1) {
                other.is_open = false;
            }
            sibling = other.sibling;
        }

        for block in blocks.iter() {
            let sides = board.sides[usize::from(block)];
            for (heading, to) in sides.into_iter().enumerate() {
                let behind = sides[opposite(heading)];
                let Some(&steps) = self
                    .steps
                    .get(usize::from(behind))
                    .filter(|&&steps| steps != NONE)
                else {
                    continue;
                };
                if board.is_live.get(usize::from(to)) != Some(&true) || blocks.has(to) {
                    continue;
                }
                let pushed = blocks.toggled(block).toggled(to);
                if !is_frozen_off_plate(board, pushed, to) {
                    self.offer(pushed, block, moves + u32::from(steps) + 1, id);
                }
            }
        }
    }

    #[inline]
    fn layout(&mut self, blocks: Squares<WORDS>) -> LayoutId {
        let layouts = &mut self.layouts;
        let hash_of = |id: &LayoutId| FxBuildHasher.hash_one(layouts[*id].blocks);
        match self.index.entry(
            FxBuildHasher.hash_one(blocks),
            |&id| layouts[id].blocks == blocks,
            hash_of,
        ) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(slot) => {
                let pushes_left = least_pushes(self.board, blocks).unwrap_or(NONE);
                *slot
                    .insert(layouts.push(Layout {
                        blocks,
                        pushes_left,
                        first_node: NO_NODE,
                    }))
                    .get()
            }
        }
    }

    fn offer(&mut self, blocks: Squares<WORDS>, walker: Square, moves: u32, parent: NodeId) {
        let layout = self.layout(blocks);
        let Layout {
            pushes_left,
            first_node,
            ..
        } = self.layouts[layout];
        if pushes_left == NONE {
            return;
        }
        let mut id = first_node;
        while self.nodes.get(id).is_some_and(|node| node.walker != walker) {
            id = self.nodes[id].sibling;
        }
        match self.nodes.get_mut(id) {
            Some(known) if known.moves <= moves || !known.is_open && self.weight > 1 => return,
            Some(known) => {
                known.moves = moves;
                known.parent = parent;
                known.is_open = true;
            }
            None => {
                id = self.nodes.push(Node {
                    layout,
                    sibling: first_node,
                    parent,
                    moves,
                    walker,
                    is_open: true,
                });
                self.layouts[layout].first_node = id;
            }
        }
        let priority = (moves + self.weight * u32::from(pushes_left)) as usize;
        if priority >= self.buckets.len() {
            self.buckets.resize(priority + 1, Vec::new());
        }
        self.buckets[priority].push(id);
        self.first_bucket = self.first_bucket.min(priority);
        self.queued += 1;
    }

    /// The cells of the solution, once the search has ended with one.
    pub(super) fn path(&mut self) -> Option<Vec<Cell>> {
        let board = self.board;
        let mut node = &self.nodes[self.won?];
        let mut backwards = Vec::new();
        while let Some(parent) = self.nodes.get(node.parent) {
            let before = self.layouts[parent.layout].blocks;
            let sides = board.sides[usize::from(node.walker)];
            let is_new_block = |side: &Square| {
                *side != NONE && self.layouts[node.layout].blocks.has(*side) && !before.has(*side)
            };
            let heading = sides.iter().position(is_new_block)?;
            board.flood(before, parent.walker, &mut self.steps, &mut self.reached);
            backwards.push(node.walker);
            let mut square = sides[opposite(heading)];
            while square != parent.walker {
                backwards.push(square);
                let nearer = self.steps[usize::from(square)] - 1;
                square = board.sides[usize::from(square)]
                    .into_iter()
                    .find(|&side| self.steps.get(usize::from(side)) == Some(&nearer))?;
            }
            node = parent;
        }
        backwards.push(board.start);
        Some(
            backwards
                .into_iter()
                .rev()
                .map(|square| board.cells[usize::from(square)])
                .collect(),
        )
    }
}
