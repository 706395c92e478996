//! The parts of a maze that are trees. Those that hold nothing are walled up, since no fastest walk enters them.
//! In the rest the forks become nodes, so that each corridor is flooded only from its two ends.

use index_vec::IndexSlice;

use super::flood::{FREE, SEEN};
use crate::base::{Budget, Limited, Table};
use crate::map::{Cell, Map};

/// Stands for the open sides of a cell that is wall, or has been taken off.
const GONE: u8 = u8::MAX;

struct Tree<'a> {
    map: &'a Map,
    open_sides: Table<Cell, u8>,
}

/// For a map whose steps are all alike. A cell whose mark is not [`FREE`] is kept, as are the starts. Returns the
/// forks.
pub(super) fn fill(
    map: &Map,
    marks: &mut IndexSlice<Cell, [u8]>,
    starts: &[Cell],
    budget: &Budget,
) -> Limited<Vec<Cell>> {
    // It only saves time, so with no room it is left undone.
    let Ok(mut open_sides) = Table::filled(marks.len(), GONE, budget) else {
        return Ok(Vec::new());
    };
    count_open_sides(&marks.raw, map.stride(), &mut open_sides.raw);
    let mut tree = Tree { map, open_sides };
    if !tree.open_sides.contains(&1) {
        return Ok(Vec::new());
    }
    for &start in starts {
        // More sides than it can lose.
        tree.open_sides[start] = 8;
    }

    let mut kept_leaves = Vec::new();
    for leaf in tree.open_sides.indices() {
        if tree.open_sides[leaf] != 1 {
            continue;
        }
        let mut cell = leaf;
        while tree.open_sides[cell] == 1 && marks[cell] == FREE {
            marks[cell] = SEEN;
            cell = tree.take_off(cell)?;
        }
        if tree.open_sides[cell] == 1 {
            kept_leaves.push(cell);
        }
    }

    let mut forks = Vec::new();
    for mut cell in kept_leaves {
        while tree.open_sides[cell] == 1 {
            cell = tree.take_off(cell)?;
            if tree.open_sides[cell] > 1 {
                forks.push(cell);
            }
        }
    }
    Ok(forks)
}

fn count_open_sides(marks: &[u8], row: usize, counts: &mut [u8]) {
    let length = marks.len() - 2 * row;
    let [above, left, own, right, below] =
        [0, row - 1, row, row + 1, 2 * row].map(|first| &marks[first..][..length]);
    let inner = &mut counts[row..][..length];
    for index in 0..length {
        let walls = (above[index] & SEEN)
            + (left[index] & SEEN)
            + (right[index] & SEEN)
            + (below[index] & SEEN);
        inner[index] = if own[index] & SEEN == 0 {
            4 - walls / SEEN
        } else {
            GONE
        };
    }
}

impl Tree<'_> {
    /// Takes off a leaf, and returns the cell that it hung on.
    #[inline]
    fn take_off(&mut self, leaf: Cell) -> Limited<Cell> {
        self.open_sides.budget().spend(1)?;
        self.open_sides[leaf] = GONE;
        let sides = self.map.sides(leaf);
        let parent = sides
            .into_iter()
            .find(|&side| self.open_sides[side] != GONE)
            .unwrap_or(leaf);
        self.open_sides[parent] -= 1;
        Ok(parent)
    }
}
