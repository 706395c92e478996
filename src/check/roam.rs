//! Roaming: taking every key that can be fetched with a way back.
//!
//! More keys never close a way, and a walker who comes back has lost nothing. So for the question of what
//! can still be reached, a state is as good as the state after roaming, and only two kinds of move are left
//! to choose from: paying a door, and a step that cannot be undone.

use super::level::Level;
use crate::map::KeyId;
use crate::walk::graph::Edge;
use crate::walk::locks::Passage;
use crate::walk::sets;

/// A change to the level, to ask "what if".
#[derive(Clone, Copy, Default)]
pub(super) struct Variant<'a> {
    /// A door that is never entered.
    pub barred: Option<u32>,
    /// Doors that need any of these keys stand open.
    pub unlocked: &'a [KeyId],
    /// A key that is taken only once all the others are, so that the game ends at a known move.
    pub last: Option<u32>,
}

/// One direction of the search: from the anchor, or towards it.
#[derive(Default)]
struct Side {
    is_met: Vec<bool>,
    /// Met, and passable.
    is_in: Vec<bool>,
    open: Vec<u32>,
    /// Met, and shut so far.
    waiting: Vec<u32>,
}

pub(super) struct Roamer<'a> {
    level: &'a Level<'a>,
    variant: Variant<'a>,
    sides: [Side; 2],
    stock: Vec<i64>,
    /// The nodes that the last roam could walk to.
    pub reached: Vec<u32>,
}

impl<'a> Roamer<'a> {
    pub(super) fn new(level: &'a Level<'a>, variant: Variant<'a>) -> Self {
        Self {
            level,
            variant,
            sides: Default::default(),
            stock: Vec::new(),
            reached: Vec::new(),
        }
    }

    /// `Pay` is any entry that is possible but cannot be undone.
    fn passage(&self, node: u32, set: &[u64]) -> Passage {
        let (locks, node) = (self.level.locks, &self.level.graph.nodes[node as usize]);
        if let Some(last) = self
            .variant
            .last
            .filter(|&last| node.items.contains(&last) && !sets::has(set, last))
        {
            return if sets::members(&locks.wanted).all(|item| item == last || sets::has(set, item))
            {
                Passage::Pay(last)
            } else {
                Passage::Shut
            };
        }
        match node.door {
            None => Passage::Open,
            door if door == self.variant.barred => Passage::Shut,
            Some(door) => match &locks.doors[door as usize] {
                door if door
                    .needs
                    .iter()
                    .any(|(key, _)| self.variant.unlocked.contains(key)) =>
                {
                    Passage::Open
                }
                door => door.passage(set, &self.stock),
            },
        }
    }

    /// Adds to the set all that roaming from `anchor` takes. Returns the first node that can be reached with a
    /// way back, which names the state, and the work done.
    pub(super) fn roam(&mut self, anchor: u32, set: &mut [u64]) -> (u32, usize) {
        let level = self.level;
        let (nodes, edges): (_, [&[Vec<Edge>]; 2]) =
            (&level.graph.nodes, [&level.graph.edges, &level.reversed]);
        level.locks.stock(set, &mut self.stock);
        // If the last key could come in the middle of roaming, the end of the game is ignored. That can
        // only add to what is reached after a win.
        let may_end = level.has_all_keys(if self.variant.last.is_some() {
            set
        } else {
            &level.first_set
        });
        for side in &mut self.sides {
            for flags in [&mut side.is_met, &mut side.is_in] {
                flags.clear();
                flags.resize(nodes.len(), false);
            }
            side.waiting.clear();
            side.is_met[anchor as usize] = true;
            side.open.push(anchor);
        }
        self.reached.clear();
        let (mut name, mut work) = (anchor, nodes.len() / 8);
        loop {
            let mut gained = false;
            for (direction, edges) in edges.into_iter().enumerate() {
                while let Some(node) = self.sides[direction].open.pop() {
                    if node != anchor && self.passage(node, set) != Passage::Open {
                        self.sides[direction].waiting.push(node);
                        continue;
                    }
                    self.reached.extend((direction == 0).then_some(node));
                    if may_end && level.ends_at(node) {
                        continue;
                    }
                    let Side {
                        is_met,
                        is_in,
                        open,
                        ..
                    } = &mut self.sides[direction];
                    is_in[node as usize] = true;
                    work += 4 + edges[node as usize].len();
                    for edge in &edges[node as usize] {
                        if !std::mem::replace(&mut is_met[edge.to as usize], true) {
                            open.push(edge.to);
                        }
                    }
                    if self.sides[1 - direction].is_in[node as usize] {
                        name = name.min(node);
                        for &item in &nodes[node as usize].items {
                            if !sets::has(set, item) {
                                sets::add(set, item);
                                level.locks.items[item as usize]
                                    .iter()
                                    .for_each(|&key| self.stock[key as usize] += 1);
                                gained = true;
                            }
                        }
                    }
                }
            }
            if !gained {
                return (name, work);
            }
            self.sides
                .iter_mut()
                .for_each(|side| side.open.append(&mut side.waiting));
        }
    }

    /// The nodes that the moves left to choose from lead to, after a roam that ended with this set.
    pub(super) fn choices(&self, set: &[u64]) -> Vec<u32> {
        let is_home = |node: u32| self.sides.iter().all(|side| side.is_in[node as usize]);
        let edges = self
            .reached
            .iter()
            .filter(|&&node| is_home(node))
            .flat_map(|&node| &self.level.graph.edges[node as usize]);
        let mut choices: Vec<u32> = edges
            .map(|edge| edge.to)
            .filter(|&to| !is_home(to) && self.passage(to, set) != Passage::Shut)
            .collect();
        // An exit that leads nowhere and gives nothing is no choice: roaming has reached it.
        choices.retain(|&to| {
            !self.level.graph.edges[to as usize].is_empty()
                || !self.level.wins_at(to)
                || self.passage(to, set) != Passage::Open
                || !self.level.graph.nodes[to as usize].items.is_empty()
        });
        choices.sort_unstable();
        choices.dedup();
        choices
    }

    /// Adds to the set what choosing a node picks up and pays.
    pub(super) fn choose(&self, node: u32, set: &mut [u64]) {
        let node = &self.level.graph.nodes[node as usize];
        let door = node.door.map(|door| &self.level.locks.doors[door as usize]);
        let paid = door
            .filter(|door| {
                !door
                    .needs
                    .iter()
                    .any(|(key, _)| self.variant.unlocked.contains(key))
            })
            .and_then(|door| door.paid);
        node.items
            .iter()
            .copied()
            .chain(paid)
            .for_each(|bit| sets::add(set, bit));
    }
}
