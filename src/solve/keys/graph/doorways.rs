//! Picks gaps in walls to serve as extra nodes, so that each flood fills a room and not a whole wing.
//!
//! Any cell may be a node without changing a distance, so this choice affects speed alone.

use super::flood::{FREE, NOTABLE, SEEN};
use super::rooms::Rooms;
use crate::base::{Budget, Limited};
use crate::map::{Cell, Map};

/// A node costs the searches about as much as flooding this many cells.
const NODE_COST: u64 = 2000;
/// With fewer cells than this to a run of free ones, a map is a maze and has no rooms to speak of.
const CELLS_A_RUN: usize = 8;
/// The most bytes for each run: its own, its room's figures, and the gaps and doorways beside it.
const FOR_EACH_RUN: usize = 128;
/// Cells that are tested together for holding a gap, in a few vector instructions.
const BLOCK: usize = 32;

/// A cell with wall on two opposite sides, which opens out on another.
struct Gap {
    cell: Cell,
    sides: [Cell; 2],
}

struct Doorway {
    cell: Cell,
    rooms: [usize; 2],
}

/// The doorways that are worth a node. `marks` comes back as it was.
pub(super) fn worthwhile(
    map: &Map,
    marks: &mut [u8],
    nodes: &[Cell],
    budget: &Budget,
) -> Limited<Vec<Cell>> {
    let run_count = marks
        .windows(2)
        .filter(|pair| pair[0] != FREE && pair[1] == FREE)
        .count();
    if run_count >= marks.len() / CELLS_A_RUN {
        return Ok(Vec::new());
    }
    let Ok(_memory) = budget.hold(FOR_EACH_RUN * run_count) else {
        return Ok(Vec::new());
    };
    let gaps = mark_gaps(marks, map.stride());
    let mut rooms = Rooms::find(marks, map.stride(), budget)?;
    for gap in &gaps {
        marks[gap.cell.index()] = FREE;
    }

    for &node in nodes {
        let mut beside: Vec<usize> = map
            .sides(node)
            .into_iter()
            .filter_map(|side| rooms.at(side))
            .collect();
        beside.sort_unstable();
        beside.dedup();
        for room in beside {
            rooms.add_flood(room);
        }
        budget.step()?;
    }
    let mut doorways = Vec::new();
    for gap in &gaps {
        if let (Some(a), Some(b)) = (rooms.at(gap.sides[0]), rooms.at(gap.sides[1])) {
            rooms.add_flood(a);
            rooms.add_flood(b);
            doorways.push(Doorway {
                cell: gap.cell,
                rooms: [a, b],
            });
        }
        budget.step()?;
    }

    // The smallest rooms are merged first, as their doorways save least.
    doorways.sort_by_key(|doorway| {
        rooms
            .size(doorway.rooms[0])
            .min(rooms.size(doorway.rooms[1]))
    });
    let mut kept = Vec::new();
    for doorway in doorways {
        if !rooms.merge(doorway.rooms, NODE_COST) {
            kept.push(doorway);
        }
    }
    let cost_with_doorways = rooms.cost() + kept.len() as u64 * NODE_COST;
    for doorway in &kept {
        rooms.merge(doorway.rooms, u64::MAX);
    }
    if cost_with_doorways >= rooms.cost() {
        return Ok(Vec::new());
    }
    Ok(kept.iter().map(|doorway| doorway.cell).collect())
}

/// Finds the gaps, and marks them notable so that they part the rooms.
fn mark_gaps(marks: &mut [u8], row: usize) -> Vec<Gap> {
    let mut gaps = Vec::new();
    let end = marks.len() - row - 1;
    for first in (row + 1..end).step_by(BLOCK) {
        let length = BLOCK.min(end - first);
        if !has_pinched_cell(marks, first, length, 1)
            && !has_pinched_cell(marks, first, length, row)
        {
            continue;
        }
        for cell in first..first + length {
            for (across, along) in [(1, row), (row, 1)] {
                if is_gap(marks, cell, across, along) {
                    marks[cell] = NOTABLE;
                    gaps.push(Gap {
                        cell: Cell::new(cell),
                        sides: [Cell::new(cell - along), Cell::new(cell + along)],
                    });
                }
            }
        }
    }
    gaps
}

/// Whether any cell of a block is no wall, and has wall `across` before and after it.
#[inline]
fn has_pinched_cell(marks: &[u8], first: usize, length: usize, across: usize) -> bool {
    let own = &marks[first..][..length];
    let before = &marks[first - across..][..length];
    let after = &marks[first + across..][..length];
    let mut pinched = 0;
    for index in 0..length {
        pinched |= before[index] & after[index] & !own[index];
    }
    pinched & SEEN != 0
}

fn is_gap(marks: &[u8], cell: usize, across: usize, along: usize) -> bool {
    let is_pinched = marks[cell] == FREE && marks[cell - across] & marks[cell + across] == SEEN;
    let sides = [cell - along, cell + along];
    let opens_out = |&side: &usize| marks[side - across] == FREE || marks[side + across] == FREE;
    is_pinched && sides.iter().all(|&side| marks[side] == FREE) && sides.iter().any(opens_out)
}
