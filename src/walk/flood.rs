//! Floods outwards from a cell, nearest cells first, and reports the notable cells that it meets.

use super::queue::TimeQueue;
use crate::budget::{Budget, Held, Limited};
use crate::map::{Cell, Kind, Map};

/// A cell's mark. The four bits above these say where the flood came from.
pub(super) const FREE: u8 = 0;
pub(super) const NOTABLE: u8 = 1;
/// Walls are seen from the outset, so one test turns both away.
pub(super) const SEEN: u8 = 2;
const ORIGIN_SHIFT: u8 = 2;

/// What to do at a notable cell.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Visit {
    Cross,
    Halt,
    EndFlood,
}

pub(super) struct Flood<'a> {
    map: &'a Map,
    budget: &'a Budget<'a>,
    pub marks: Vec<u8>,
    /// The cells that the last flood touched.
    touched: Vec<Cell>,
    /// Times in steps. Empty if all steps are alike and go both ways, when breadth first is enough.
    times: Vec<f64>,
    queue: TimeQueue,
    /// Every difference between the two cells of a step.
    offsets: [Cell; 10],
    _memory: Held<'a>,
}

impl<'a> Flood<'a> {
    pub(super) fn new(map: &'a Map, budget: &'a Budget<'a>) -> Limited<Self> {
        let cells = map.cells.len();
        let uneven =
            !map.has_even_steps() || map.has(|tile| matches!(tile.kind, Kind::Stairs { .. }));
        let memory = budget.hold(cells * if uneven { 14 } else { 5 })?;
        let mut marks: Vec<u8> = map
            .cells
            .iter()
            .map(|&tile| if tile == crate::map::WALL { SEEN } else { FREE })
            .collect();
        map.cells_where(|tile| tile.is_solid())
            .for_each(|cell| marks[cell as usize] = SEEN);
        let (row, floor) = (map.stride() as i32, map.plane() as i32);
        let offsets = [
            -row,
            1,
            row,
            -1,
            1 - row,
            1 + row,
            row - 1,
            -row - 1,
            floor,
            -floor,
        ]
        .map(i32::cast_unsigned);
        let times = vec![0.0; if uneven { cells } else { 0 }];
        Ok(Self {
            map,
            budget,
            marks,
            touched: Vec::with_capacity(cells),
            times,
            queue: TimeQueue::default(),
            offsets,
            _memory: memory,
        })
    }

    /// Calls `visit` with each notable cell but the source, and its time in steps.
    pub(super) fn run(
        &mut self,
        source: Cell,
        visit: impl FnMut(Cell, f64) -> Visit,
    ) -> Limited<()> {
        for cell in self.touched.drain(..) {
            self.marks[cell as usize] &= NOTABLE;
        }
        self.marks[source as usize] |= SEEN;
        self.touched.push(source);
        if self.times.is_empty() {
            self.breadth_first(visit)
        } else {
            self.least_time_first(source, visit)
        }
    }

    fn breadth_first(&mut self, mut visit: impl FnMut(Cell, f64) -> Visit) -> Limited<()> {
        let (marks, touched, offsets) = (&mut self.marks[..], &mut self.touched, self.offsets);
        let mut halted = Vec::new();
        let (mut done, mut time, mut unspent) = (0, 0.0, 0);
        'flood: while done < touched.len() {
            let end = touched.len();
            time += 1.0;
            for index in done..end {
                let cell = touched[index];
                for origin in 0..4 {
                    let next = cell.wrapping_add(offsets[usize::from(origin)]);
                    let mark = marks[next as usize];
                    if mark & SEEN == 0 {
                        marks[next as usize] = mark | SEEN | origin << ORIGIN_SHIFT;
                        match if mark == FREE {
                            Visit::Cross
                        } else {
                            visit(next, time)
                        } {
                            Visit::Cross => touched.push(next),
                            Visit::Halt => halted.push(next),
                            Visit::EndFlood => {
                                halted.push(next);
                                break 'flood;
                            }
                        }
                    }
                }
            }
            unspent += end - done;
            if unspent > 4096 {
                self.budget.spend(std::mem::take(&mut unspent))?;
            }
            done = end;
        }
        touched.append(&mut halted);
        self.budget.spend(unspent)
    }

    fn least_time_first(
        &mut self,
        source: Cell,
        mut visit: impl FnMut(Cell, f64) -> Visit,
    ) -> Limited<()> {
        self.queue.clear();
        self.queue.push(0.0, source);
        self.times[source as usize] = 0.0;
        while let Some((time, cell)) = self.queue.pop() {
            if time > self.times[cell as usize] {
                continue;
            }
            self.budget.spend(16)?;
            match if cell == source || self.marks[cell as usize] & NOTABLE == 0 {
                Visit::Cross
            } else {
                visit(cell, time)
            } {
                Visit::Cross => {}
                Visit::Halt => continue,
                Visit::EndFlood => break,
            }
            self.map.moves(cell, |step| {
                let (next, time) = (step.to as usize, time + self.map.steps(step.takes));
                let is_new = self.marks[next] & SEEN == 0;
                if is_new || time < self.times[next] {
                    let origin = self
                        .offsets
                        .iter()
                        .position(|&offset| cell.wrapping_add(offset) == step.to)
                        .unwrap_or(0);
                    self.marks[next] =
                        self.marks[next] & NOTABLE | SEEN | (origin as u8) << ORIGIN_SHIFT;
                    self.times[next] = time;
                    self.queue.push(time, step.to);
                    self.touched.extend(is_new.then_some(step.to));
                }
            });
        }
        Ok(())
    }

    /// Appends the way that the last flood took to a cell, without its source.
    pub(super) fn append_path(&self, mut cell: Cell, path: &mut Vec<Cell>) {
        let start = path.len();
        while cell != self.touched[0] {
            path.push(cell);
            cell = cell
                .wrapping_sub(self.offsets[usize::from(self.marks[cell as usize] >> ORIGIN_SHIFT)]);
        }
        path[start..].reverse();
    }
}
