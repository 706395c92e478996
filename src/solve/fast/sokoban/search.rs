//! A* over the states just after pushes.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use super::Aim;
use super::board::{Board, NONE, Square, Squares, opposite};
use super::bound::{is_frozen_off_plate, least_pushes};
use super::groups::{Groups, affordable_size};
use super::symmetry::Position;
use crate::base::{Budget, Held, Limited, List, Table, index_type};
use crate::map::Cell;

index_type!(LayoutId);
index_type!(NodeId);

const NO_NODE: NodeId = NodeId::from_raw_unchecked(u32::MAX);
/// The greedy search counts a push that is still needed as this many moves.
const GREEDY_WEIGHT: u32 = 24;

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

struct Push<const WORDS: usize> {
    /// Where the walker pushes from, and where the block comes to.
    behind: Square,
    to: Square,
    /// With the walk to it.
    moves: u32,
    after: Position<WORDS>,
}

pub(super) struct PushSearch<'a, const WORDS: usize> {
    board: &'a Board,
    budget: &'a Budget,
    weight: u32,
    groups: Option<Groups<WORDS>>,
    layouts: Table<LayoutId, Layout<WORDS>>,
    index: HashTable<LayoutId>,
    nodes: Table<NodeId, Node>,
    /// The open states by priority. The last in goes first, which is the one that has got furthest.
    buckets: Vec<List<NodeId>>,
    first_bucket: usize,
    won: Option<NodeId>,
    steps: Vec<u16>,
    reached: Vec<Square>,
    /// That of the index.
    memory: Held,
}

impl<'a, const WORDS: usize> PushSearch<'a, WORDS> {
    pub(super) fn new(board: &'a Board, aim: Aim, budget: &'a Budget) -> Limited<Self> {
        let mut search = Self {
            board,
            budget,
            weight: if aim == Aim::Fastest {
                1
            } else {
                GREEDY_WEIGHT
            },
            groups: None,
            layouts: Table::new(budget),
            index: HashTable::new(),
            nodes: Table::new(budget),
            buckets: Vec::new(),
            first_bucket: usize::MAX,
            won: None,
            steps: vec![NONE; board.cells.len()],
            reached: Vec::new(),
            memory: budget.hold_nothing(),
        };
        search.offer(search.first(), 0, NO_NODE);
        Ok(search)
    }

    fn first(&self) -> Position<WORDS> {
        Position {
            blocks: Squares::of(&self.board.blocks),
            walker: self.board.start,
        }
    }

    /// Makes a table of larger groups, if there is a size with at most so many.
    pub(super) fn learn_groups(&mut self, most: usize) -> Limited<()> {
        let size = affordable_size(self.board, most);
        if size > self.groups.as_ref().map_or(1, |groups| groups.size) {
            self.groups = Some(Groups::new(self.board, size, self.budget)?);
        }
        Ok(())
    }

    /// For the fastest: no solution has fewer moves.
    pub(super) fn lower_bound(&self) -> u32 {
        self.first_bucket.min(self.buckets.len()) as u32
    }

    /// Goes on for so many states, and returns whether it has ended.
    pub(super) fn run(&mut self, states: usize) -> Limited<bool> {
        for _ in 0..states {
            let Some(node) = self.pop() else {
                return Ok(true);
            };
            if self.layouts[self.nodes[node].layout].pushes_left == 0 {
                self.won = Some(node);
                return Ok(true);
            }
            // Most of the work is in matching the blocks of each successor to the plates.
            self.budget.steps(self.board.plates.len().pow(2))?;
            self.expand(node);
        }
        Ok(false)
    }

    fn pop(&mut self) -> Option<NodeId> {
        loop {
            let bucket = self.buckets.get_mut(self.first_bucket)?;
            let Some(node) = bucket.pop() else {
                *bucket = List::new(self.budget);
                self.first_bucket += 1;
                continue;
            };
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
            for heading in 0..4 {
                let Some(push) = self.push(blocks, block, heading) else {
                    continue;
                };
                let is_lost = is_frozen_off_plate(board, push.after.blocks, push.to)
                    || self
                        .groups
                        .as_ref()
                        .is_some_and(|groups| groups.is_lost(push.after, push.to));
                if !is_lost {
                    self.offer(push.after, moves + push.moves, id);
                }
            }
        }
    }

    /// The push of a block in a direction, if the last flood allows it and the block stays of use.
    #[inline]
    fn push(&self, blocks: Squares<WORDS>, block: Square, heading: usize) -> Option<Push<WORDS>> {
        let sides = self.board.sides[usize::from(block)];
        let (behind, to) = (sides[opposite(heading)], sides[heading]);
        let steps = *self.steps.get(usize::from(behind))?;
        if steps == NONE || !*self.board.is_live.get(usize::from(to))? || blocks.has(to) {
            return None;
        }
        let after = Position {
            blocks: blocks.toggled(block).toggled(to),
            walker: block,
        };
        Some(Push {
            behind,
            to,
            moves: u32::from(steps) + 1,
            after,
        })
    }

    #[inline]
    fn layout(&mut self, blocks: Squares<WORDS>) -> LayoutId {
        let layouts = &mut self.layouts;
        let hash_of = |id: &LayoutId| FxBuildHasher.hash_one(layouts[*id].blocks);
        if self.index.len() == self.index.capacity() {
            self.index.reserve(1, hash_of);
            self.memory.charge_hash_table(self.index.allocation_size());
        }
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

    fn offer(&mut self, position: Position<WORDS>, moves: u32, parent: NodeId) {
        let Position { blocks, walker } = position.least_image(&self.board.symmetries);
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
            self.buckets
                .resize_with(priority + 1, || List::new(self.budget));
        }
        self.buckets[priority].push(id);
        self.first_bucket = self.first_bucket.min(priority);
    }

    /// The cells of the solution, once the search has ended with one.
    pub(super) fn path(&mut self) -> Option<Vec<Cell>> {
        let board = self.board;
        let mut images = Vec::new();
        let mut id = self.won?;
        while let Some(node) = self.nodes.get(id) {
            images.push(Position {
                blocks: self.layouts[node.layout].blocks,
                walker: node.walker,
            });
            id = node.parent;
        }
        // The states are kept turned or mirrored, so each push is found again from the real start.
        let mut now = self.first();
        let mut squares = vec![now.walker];
        for &image in images.iter().rev().skip(1) {
            board.flood(now.blocks, now.walker, &mut self.steps, &mut self.reached);
            let mut pushes = Vec::new();
            for block in now.blocks.iter() {
                pushes.extend((0..4).filter_map(|heading| self.push(now.blocks, block, heading)));
            }
            pushes.retain(|push| push.after.least_image(&board.symmetries) == image);
            let push = pushes.into_iter().min_by_key(|push| push.moves)?;
            squares.extend(self.walk_to(push.behind)?);
            now = push.after;
            squares.push(now.walker);
        }
        Some(
            squares
                .into_iter()
                .map(|square| board.cells[usize::from(square)])
                .collect(),
        )
    }

    /// The squares that a walker steps into, by the last flood.
    fn walk_to(&self, mut square: Square) -> Option<Vec<Square>> {
        let mut walk = Vec::new();
        for nearer in (0..self.steps[usize::from(square)]).rev() {
            walk.push(square);
            square = self.board.sides[usize::from(square)]
                .into_iter()
                .find(|&side| self.steps.get(usize::from(side)) == Some(&nearer))?;
        }
        walk.reverse();
        Some(walk)
    }
}
