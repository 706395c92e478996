//! The rooms of a map: its connected free cells, found by joining the runs of each row to those above.

use std::ops::Range;

use super::flood::FREE;
use crate::algo::union_find::UnionFind;
use crate::base::{Budget, Limited};
use crate::map::Cell;

/// A room is named by the index of its first run.
pub(super) struct Rooms {
    runs: Vec<Range<usize>>,
    joined: UnionFind,
    /// The cells of each room.
    sizes: Vec<u64>,
    /// The nodes that would flood each room.
    floods: Vec<u64>,
}

impl Rooms {
    pub(super) fn find(marks: &[u8], stride: usize, budget: &Budget) -> Limited<Self> {
        let mut runs: Vec<Range<usize>> = Vec::new();
        let mut joined = UnionFind::new(0, budget)?;
        let mut first_above = 0;
        let mut done = 0;
        while let Some(run) = next_run(marks, done) {
            budget.spend((run.end - done) / 4)?;
            done = run.end;
            let index = joined.add();
            runs.push(run.clone());
            while runs[first_above].end + stride <= run.start {
                first_above += 1;
            }
            let mut above = first_above;
            while above < index && runs[above].start + stride < run.end {
                joined.join(above, index);
                above += 1;
            }
        }
        let mut sizes = vec![0; runs.len()];
        for (index, run) in runs.iter().enumerate() {
            sizes[joined.find(index)] += run.len() as u64;
        }
        Ok(Self {
            floods: vec![0; runs.len()],
            runs,
            joined,
            sizes,
        })
    }

    pub(super) fn at(&mut self, cell: Cell) -> Option<usize> {
        let index = self.runs.partition_point(|run| run.end <= cell.index());
        if self.runs.get(index)?.contains(&cell.index()) {
            Some(self.joined.find(index))
        } else {
            None
        }
    }

    pub(super) fn size(&self, room: usize) -> u64 {
        self.sizes[room]
    }

    pub(super) fn add_flood(&mut self, room: usize) {
        self.floods[room] += 1;
    }

    /// The cells that all the floods cover.
    pub(super) fn cost(&self) -> u64 {
        self.sizes
            .iter()
            .zip(&self.floods)
            .map(|(size, floods)| size * floods)
            .sum()
    }

    /// Removes a doorway between two rooms, unless flooding them together costs over `allowance` more than
    /// flooding them apart. Returns whether it is gone.
    pub(super) fn merge(&mut self, [a, b]: [usize; 2], allowance: u64) -> bool {
        let a = self.joined.find(a);
        let b = self.joined.find(b);
        if a == b {
            self.floods[a] -= 2;
            return true;
        }
        let size = self.sizes[a] + self.sizes[b];
        let floods = self.floods[a] + self.floods[b] - 2;
        let apart = self.sizes[a] * self.floods[a] + self.sizes[b] * self.floods[b];
        if size * floods > apart.saturating_add(allowance) {
            return false;
        }
        let room = self.joined.join(a, b);
        self.sizes[a] = 0;
        self.sizes[b] = 0;
        self.sizes[room] = size;
        self.floods[room] = floods;
        true
    }
}

/// The first run of free cells at or after `from`.
fn next_run(marks: &[u8], from: usize) -> Option<Range<usize>> {
    let start = from + marks[from..].iter().position(|&mark| mark == FREE)?;
    // Eight marks are compared at once, as rooms are mostly wide.
    let (words, _) = marks[start..].as_chunks::<8>();
    let mut end = start + 8 * words.iter().take_while(|&&word| word == [FREE; 8]).count();
    end += marks[end..]
        .iter()
        .take_while(|&&mark| mark == FREE)
        .count();
    Some(start..end)
}
