//! Joins touching cells of one glyph into one door, gate, landing or exit.

use index_vec::{Idx, IndexVec};
use rustc_hash::FxHashMap;

use super::{Cell, Map, Origin, TileData};
use crate::algo::union_find::UnionFind;
use crate::base::{Budget, Limited, List, Table, index_type};

index_type!(
    /// A door, counted in reading order.
    pub(crate) DoorId
);
index_type!(
    /// An exit, counted in reading order.
    pub(crate) ExitId
);
index_type!(
    /// A gate, landing or exit, counted in reading order.
    pub(crate) PlaceId
);

/// Some kinds of cell, split into parts: cells of one tile family that touch side by side.
pub(crate) struct Parts<I: Idx> {
    /// The cells of all the parts in reading order, and the part of each.
    members: List<Cell>,
    owners: List<I>,
    /// The same cells part by part, and where each part's lie in that list.
    grouped: List<Cell>,
    spans: Table<I, Span>,
}

#[derive(Clone, Copy, Default)]
struct Span {
    start: u32,
    len: u32,
}

impl<I: Idx> Parts<I> {
    pub(crate) fn of(
        map: &Map,
        wanted: impl Fn(&TileData) -> bool,
        budget: &Budget,
    ) -> Limited<Self> {
        let members = List::collect(map.cells_where(wanted), budget)?;
        let mut touching = join_touching(map, &members, budget)?;

        // A set is named by its first member, so the parts are numbered in reading order.
        let mut owners: List<I> = List::with_capacity(members.len(), budget)?;
        let mut spans = Table::<I, Span>::new(budget);
        for member in 0..members.len() {
            let first = touching.find(member);
            let part = if first == member {
                spans.push(Span::default())
            } else {
                owners[first]
            };
            spans[part].len += 1;
            owners.push(part);
            budget.step()?;
        }

        let mut start = 0;
        for span in spans.iter_mut() {
            span.start = start;
            start += span.len;
            span.len = 0;
        }
        let mut grouped = List::mapped(&members, |&cell| cell, budget)?;
        for (&cell, &part) in members.iter().zip(&owners) {
            let span = &mut spans[part];
            grouped[(span.start + span.len) as usize] = cell;
            span.len += 1;
        }
        Ok(Self {
            members,
            owners,
            grouped,
            spans,
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.spans.len()
    }

    pub(crate) fn ids(&self) -> impl DoubleEndedIterator<Item = I> + ExactSizeIterator + use<I> {
        (0..self.len()).map(I::from_usize)
    }

    /// A table with the same value for every part.
    pub(crate) fn table<T: Clone>(&self, value: T) -> IndexVec<I, T> {
        IndexVec::from_vec(vec![value; self.len()])
    }

    /// In reading order.
    pub(crate) fn cells(&self, part: I) -> &[Cell] {
        let Span { start, len } = self.spans[part];
        &self.grouped[start as usize..][..len as usize]
    }

    /// The cell that names a part in reports.
    pub(crate) fn first(&self, part: I) -> Cell {
        self.cells(part)[0]
    }

    /// The cells of all the parts, in reading order.
    pub(crate) fn all_cells(&self) -> &[Cell] {
        &self.members
    }

    /// The part that a cell belongs to.
    pub(crate) fn at(&self, cell: Cell) -> Option<I> {
        let member = self.members.binary_search(&cell).ok()?;
        Some(self.owners[member])
    }
}

/// Joins each member to those on its left and above it that are of its family, and the cells of a plan's
/// place to each other.
fn join_touching(map: &Map, members: &[Cell], budget: &Budget) -> Limited<UnionFind> {
    let mut touching = UnionFind::new(members.len(), budget)?;
    let mut above = 0;
    let mut first_members = FxHashMap::default();
    for (member, &cell) in members.iter().enumerate() {
        if map.tile(cell).origin == Origin::Mark {
            let first = *first_members.entry(map.tile(cell).family).or_insert(member);
            touching.join(first, member);
        }
        let [north, _, _, west] = map.sides(cell);
        while members[above] < north {
            above += 1;
        }
        for (other, side) in [(above, north), (member.saturating_sub(1), west)] {
            if members[other] == side
                && map.tile(cell).origin != Origin::Separate
                && map.tile(side).family == map.tile(cell).family
            {
                touching.join(other, member);
            }
        }
        budget.step()?;
    }
    Ok(touching)
}

impl Map {
    /// An exit with a condition is among them.
    pub(crate) fn doors(&self, budget: &Budget) -> Limited<Parts<DoorId>> {
        Parts::of(self, |tile| tile.lock().is_some(), budget)
    }

    pub(crate) fn exits(&self, budget: &Budget) -> Limited<Parts<ExitId>> {
        Parts::of(self, |tile| tile.exit.is_some(), budget)
    }

    pub(crate) fn places(&self, budget: &Budget) -> Limited<Parts<PlaceId>> {
        Parts::of(self, |tile| tile.kind.place().is_some(), budget)
    }
}
