//! Picks gaps in walls to serve as extra nodes, so that each flood fills a room and not a whole wing.
//!
//! Any cell may be a node without changing a distance, so this choice affects speed alone.

use super::flood::{FREE, NOTABLE, SEEN};
use super::union::Union;
use crate::budget::{Budget, Limited};
use crate::map::{Cell, Map};

/// A node costs the searches about as much as flooding this many cells.
const NODE_COST: u64 = 2000;

/// The doorways that are worth a node. `marks` comes back as it was.
pub(super) fn worthwhile(
    map: &Map,
    marks: &mut [u8],
    nodes: &[Cell],
    budget: &Budget<'_>,
) -> Limited<Vec<Cell>> {
    let run_count = marks
        .windows(2)
        .filter(|pair| pair[0] != FREE && pair[1] == FREE)
        .count();
    // With runs this short there are no rooms to speak of.
    let Some(_memory) = budget
        .hold(128 * run_count)
        .ok()
        .filter(|_| run_count < marks.len() / 8)
    else {
        return Ok(Vec::new());
    };
    let gaps = mark_gaps(map, marks);
    let mut rooms = Rooms::label(map, marks);
    gaps.iter().for_each(|gap| marks[gap.cell as usize] = FREE);
    budget.spend(marks.len() / 4)?;

    for &node in nodes {
        let mut beside: Vec<usize> = map
            .sides(node)
            .into_iter()
            .filter_map(|side| rooms.of(side))
            .collect();
        beside.sort_unstable();
        beside.dedup();
        beside.into_iter().for_each(|room| rooms.floods[room] += 1);
    }
    let mut links: Vec<(Cell, usize, usize)> = gaps
        .iter()
        .filter_map(|gap| Some((gap.cell, rooms.of(gap.sides[0])?, rooms.of(gap.sides[1])?)))
        .collect();
    for &(_, a, b) in &links {
        rooms.floods[a] += 1;
        rooms.floods[b] += 1;
    }
    links.sort_by_key(|&(_, a, b)| rooms.sizes[a].min(rooms.sizes[b]));
    links.retain(|&(_, a, b)| {
        !rooms.merge_if(a, b, |apart, together| together <= apart + NODE_COST)
    });
    let with_doorways = rooms.cost() + links.len() as u64 * NODE_COST;
    links
        .iter()
        .for_each(|&(_, a, b)| _ = rooms.merge_if(a, b, |_, _| true));
    Ok(if with_doorways < rooms.cost() {
        links.into_iter().map(|(cell, ..)| cell).collect()
    } else {
        Vec::new()
    })
}

struct Gap {
    cell: Cell,
    sides: [Cell; 2],
}

/// Finds and marks the cells that have wall on two opposite sides and open out on another.
fn mark_gaps(map: &Map, marks: &mut [u8]) -> Vec<Gap> {
    let row = map.stride();
    let mut gaps = Vec::new();
    // Every gap has a wall just before or after it in memory, or just above and below.
    let is_pinched = |marks: &[u8], cell: usize, across: usize| {
        marks[cell - across] & marks[cell + across] == SEEN && marks[cell] == FREE
    };
    for first in (row + 1..marks.len() - row - 1).step_by(32) {
        let length = 32.min(marks.len() - row - 1 - first);
        let view = |start: usize| marks[start..][..length].iter();
        let pinched = |across: usize| {
            view(first)
                .zip(view(first - across).zip(view(first + across)))
                .fold(0, |any, (own, (a, b))| any | (a & b & !own))
        };
        if (pinched(1) | pinched(row)) & SEEN == 0 {
            continue;
        }
        for cell in first..first + length {
            for (across, along) in [(1, row), (row, 1)] {
                let sides = [cell - along, cell + along];
                let opens_out =
                    |&side: &usize| marks[side - across] == FREE || marks[side + across] == FREE;
                if is_pinched(marks, cell, across)
                    && sides.iter().all(|&side| marks[side] == FREE)
                    && sides.iter().any(opens_out)
                {
                    marks[cell] = NOTABLE;
                    gaps.push(Gap {
                        cell: cell as Cell,
                        sides: sides.map(|side| side as Cell),
                    });
                }
            }
        }
    }
    gaps
}

/// Connected free cells, found by joining the runs of each row to those above.
struct Rooms {
    runs: Vec<(Cell, Cell)>,
    union: Union,
    /// Cells, by each room's first run.
    sizes: Vec<u64>,
    /// The nodes that would flood it, by each room's first run.
    floods: Vec<u64>,
}

impl Rooms {
    fn label(map: &Map, marks: &[u8]) -> Self {
        let row = map.stride() as Cell;
        let (mut runs, mut union) = (Vec::<(Cell, Cell)>::new(), Union::default());
        let (mut end, mut above) = (0, 0);
        while let Some(skipped) = marks[end..].iter().position(|&mark| mark == FREE) {
            let start = end + skipped;
            end = start
                + 8 * marks[start..]
                    .as_chunks::<8>()
                    .0
                    .iter()
                    .take_while(|&&eight| eight == [FREE; 8])
                    .count();
            end += marks[end..]
                .iter()
                .take_while(|&&mark| mark == FREE)
                .count();
            let run = union.add();
            runs.push((start as Cell, end as Cell));
            while runs[above].1 + row <= start as Cell {
                above += 1;
            }
            (above..run)
                .take_while(|&other| runs[other].0 + row < end as Cell)
                .for_each(|other| _ = union.join(other, run));
        }
        let mut sizes = vec![0; runs.len()];
        runs.iter()
            .enumerate()
            .for_each(|(run, (start, end))| sizes[union.find(run)] += u64::from(end - start));
        Self {
            floods: vec![0; runs.len()],
            runs,
            union,
            sizes,
        }
    }

    fn of(&mut self, cell: Cell) -> Option<usize> {
        let run = self.runs.partition_point(|&(_, end)| end <= cell);
        self.runs
            .get(run)
            .filter(|&&(start, _)| start <= cell)
            .is_some()
            .then(|| self.union.find(run))
    }

    fn cost(&self) -> u64 {
        self.sizes
            .iter()
            .zip(&self.floods)
            .map(|(size, floods)| size * floods)
            .sum()
    }

    /// Removes a doorway if `wanted` says so, given the cost of flooding its rooms apart and together.
    fn merge_if(&mut self, a: usize, b: usize, wanted: impl Fn(u64, u64) -> bool) -> bool {
        let (a, b) = (self.union.find(a), self.union.find(b));
        if a == b {
            self.floods[a] -= 2;
            return true;
        }
        let (size, floods) = (
            self.sizes[a] + self.sizes[b],
            self.floods[a] + self.floods[b] - 2,
        );
        let merges = wanted(
            self.sizes[a] * self.floods[a] + self.sizes[b] * self.floods[b],
            size * floods,
        );
        if merges {
            let room = self.union.join(a, b);
            (self.sizes[a], self.sizes[b]) = (0, 0);
            (self.sizes[room], self.floods[room]) = (size, floods);
        }
        merges
    }
}
