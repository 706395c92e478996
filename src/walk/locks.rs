//! Keys and doors, reduced to the bits that a search has to remember.
//!
//! A bit is an *item* that was picked up or a spending door that was paid. Two reductions keep them few:
//! a key that neither a door nor the goal needs is no item, as it changes nothing; and all the keys of a
//! name that is never spent and never needed twice are one item, as the second changes nothing.

use rustc_hash::FxHashMap;

use super::sets;
use crate::error::{Error, Result};
use crate::map::{Cell, KeyId, Keys, Kind, Map, Parts};

/// The limit on key and button cells, and that on spending doors.
const MAX_BITS: usize = 1024;

pub(crate) struct Door {
    pub needs: Keys,
    /// The bit of a door that spends its keys.
    pub paid: Option<u32>,
    /// It stays shut unless its keys are held, and another door can spend them.
    pub fragile: bool,
}

pub(crate) struct Locks {
    /// The keys that each item gives. An item's index is its bit.
    pub items: Vec<Vec<KeyId>>,
    pub doors: Vec<Door>,
    pub door_parts: Parts,
    /// Every key and button cell, in reading order.
    pub pickups: Vec<Cell>,
    /// The items that the goal asks for.
    pub wanted: Vec<u64>,
    item_of: FxHashMap<Cell, u32>,
    /// The spending doors, in the order of their bits.
    spenders: Vec<u32>,
    /// What the walkers start with, by key.
    pub held: Vec<i64>,
}

impl Locks {
    pub(crate) fn new(map: &Map, wants_keys: bool, starts: &[Cell]) -> Result<Self> {
        let pickups: Vec<Cell> = map
            .cells_where(|tile| matches!(tile.kind, Kind::Key { .. } | Kind::Button { .. }))
            .take(MAX_BITS + 1)
            .collect();
        if pickups.len() > MAX_BITS {
            return Err(Error::new(
                "the map passes the limit of 1,024 key and button cells",
            ));
        }
        let door_parts = Parts::of(map, |tile| matches!(tile.kind, Kind::Door { .. }));
        let rules = || {
            door_parts.all.iter().filter_map(|part| {
                if let Kind::Door { needs, spends } = map.kind(part.first()) {
                    Some((needs, *spends))
                } else {
                    None
                }
            })
        };
        let mut most_needed = vec![0; map.key_names.len()];
        let mut is_spent = vec![false; map.key_names.len()];
        for (needs, spends) in rules() {
            for &(key, count) in needs {
                most_needed[key as usize] = count.max(most_needed[key as usize]);
                is_spent[key as usize] |= spends;
            }
        }

        let (mut items, mut item_of, mut twins, mut wanted) = (
            Vec::new(),
            FxHashMap::default(),
            FxHashMap::default(),
            Vec::new(),
        );
        for &cell in &pickups {
            let gives: Vec<KeyId> = map
                .gifts(cell)
                .iter()
                .copied()
                .filter(|&key| most_needed[key as usize] > 0)
                .collect();
            let next = items.len() as u32;
            let item = match gives[..] {
                _ if wants_keys && matches!(map.kind(cell), Kind::Key { .. }) => {
                    wanted.push(next);
                    next
                }
                [] => continue,
                [key] if most_needed[key as usize] == 1 && !is_spent[key as usize] => {
                    *twins.entry(key).or_insert(next)
                }
                _ => next,
            };
            if item == next {
                items.push(gives);
            }
            item_of.insert(cell, item);
        }

        let (mut doors, mut spenders) = (Vec::new(), Vec::new());
        for (needs, spends) in rules() {
            let paid =
                (spends && !needs.is_empty()).then_some((items.len() + spenders.len()) as u32);
            spenders.extend(paid.map(|_| doors.len() as u32));
            doors.push(Door {
                needs: needs.clone(),
                paid,
                fragile: !spends && needs.iter().any(|&(key, _)| is_spent[key as usize]),
            });
        }
        if spenders.len() > MAX_BITS {
            return Err(Error::new(
                "the map passes the limit of 1,024 doors that spend keys",
            ));
        }
        let mut mask = vec![0; (items.len() + spenders.len()).div_ceil(64).max(1)];
        wanted
            .into_iter()
            .for_each(|item| sets::add(&mut mask, item));
        let mut locks = Self {
            items,
            doors,
            door_parts,
            pickups,
            wanted: mask,
            item_of,
            spenders,
            held: vec![0; map.key_names.len()],
        };
        locks.start_with(map, starts);
        Ok(locks)
    }

    pub(crate) fn start_with(&mut self, map: &Map, starts: &[Cell]) {
        self.held.fill(0);
        for &(key, count) in starts.iter().flat_map(|&start| map.people_on(start).1) {
            self.held[key as usize] += i64::from(count);
        }
    }

    /// The words in a set of bits.
    pub(crate) fn words(&self) -> usize {
        self.wanted.len()
    }

    pub(crate) fn bits(&self) -> usize {
        self.items.len() + self.spenders.len()
    }

    pub(crate) fn spends(&self) -> bool {
        !self.spenders.is_empty()
    }

    /// The item that a key or button cell is, if it matters.
    pub(crate) fn item(&self, pickup: Cell) -> Option<u32> {
        self.item_of.get(&pickup).copied()
    }

    /// The items that entering a cell picks up.
    pub(crate) fn items_at(&self, map: &Map, cell: Cell) -> Vec<u32> {
        map.pickups_from(cell)
            .filter_map(|pickup| self.item(pickup))
            .collect()
    }

    /// The set at the start. A walker who is put on a key has it.
    pub(crate) fn first_set(&self, starts: &[Cell]) -> Vec<u64> {
        let mut set = vec![0; self.words()];
        starts
            .iter()
            .filter_map(|&start| self.item(start))
            .for_each(|item| sets::add(&mut set, item));
        set
    }

    /// Counts the keys in hand, by key.
    pub(crate) fn stock(&self, set: &[u64], stock: &mut Vec<i64>) {
        stock.clone_from(&self.held);
        for bit in sets::members(set) {
            match self.items.get(bit as usize) {
                Some(gives) => gives.iter().for_each(|&key| stock[key as usize] += 1),
                None => {
                    let door = &self.doors[self.spenders[bit as usize - self.items.len()] as usize];
                    door.needs
                        .iter()
                        .for_each(|&(key, count)| stock[key as usize] -= i64::from(count));
                }
            }
        }
    }
}

/// What a door does when a walker comes to it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Passage {
    Shut,
    Open,
    /// It opens for good, and sets this bit.
    Pay(u32),
}

impl Door {
    /// The first key of which there are too few.
    #[inline]
    pub(crate) fn lacks(&self, stock: &[i64]) -> Option<KeyId> {
        self.needs
            .iter()
            .find(|&&(key, count)| stock[key as usize] < i64::from(count))
            .map(|&(key, _)| key)
    }

    #[inline]
    pub(crate) fn passage(&self, set: &[u64], stock: &[i64]) -> Passage {
        match self.paid {
            Some(bit) if sets::has(set, bit) => Passage::Open,
            _ if self.lacks(stock).is_some() => Passage::Shut,
            Some(bit) => Passage::Pay(bit),
            None => Passage::Open,
        }
    }
}
