//! Floods outwards from a cell, nearest cells first, and reports the notable cells that it meets.

use std::f64::consts::SQRT_2;

use crate::algo::queue::TwoQueues;
use crate::algo::sets::Ones;
use crate::base::{Budget, Dictionary, Limited, List, Table};
use crate::distance::moves::Moves;
use crate::map::{Cell, Features, Map, Step, Steps, TimeQueue, WALL};

/// A cell's mark. The four bits above these say where the flood came from.
pub(super) const FREE: u8 = 0;
pub(super) const NOTABLE: u8 = 1;
/// Walls are seen from the outset, so one test turns both away.
pub(super) const SEEN: u8 = 2;
const ORIGIN_SHIFT: u8 = 2;
/// The origins that are flights. They follow those of the steps on a floor.
const FROM_BELOW: usize = 8;
const FROM_ABOVE: usize = 9;
const BY_A_SLIDE: usize = 10;

/// The marks of the last flood are cleared so many at a time, with a look at the limits between.
const CLEARED_AT_ONCE: usize = 1 << 20;

/// What to do at a notable cell.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Visit {
    Cross,
    Halt,
    EndFlood,
}

pub(super) struct NodeFlood<'a> {
    map: &'a Map,
    budget: &'a Budget,
    /// Empty unless the ground is level and not even.
    moves: Moves,
    pub marks: Table<Cell, u8>,
    /// The cells that the last flood touched, its source first.
    touched: List<Cell>,
    /// Empty if all steps take as long, when breadth first is enough.
    times: Table<Cell, Steps>,
    queue: TimeQueue<Cell>,
    /// For a cell that was come to by a slide: where that began, and its first step.
    slides: Dictionary<Cell, (Cell, Step)>,
    /// All steps are alike, go both ways and stay on their floor.
    pub is_even: bool,
    /// Every step is a plain straight or diagonal one.
    is_level: bool,
    /// The difference between the two cells of each step on a floor: the sides, and then the corners.
    offsets: [i32; 8],
}

impl<'a> NodeFlood<'a> {
    pub(super) fn new(map: &'a Map, budget: &'a Budget) -> Limited<Self> {
        let is_level =
            !map.uses(Features::COSTLY_FLOOR | Features::STAIRS | Features::OTHER_MECHANICS);
        let is_timed = map.diagonals || !is_level;
        let mut marks = map.table(budget, |tile| if tile == WALL { SEEN } else { FREE })?;
        for cell in map.cells_where(|tile| tile.kind.is_solid()) {
            marks[cell] = SEEN;
        }
        let is_even = !is_timed && map.has_even_steps();
        Ok(Self {
            map,
            budget,
            moves: Moves::new(map, is_level && !is_even, budget)?,
            touched: List::with_capacity(marks.len(), budget)?,
            times: Table::filled(if is_timed { marks.len() } else { 0 }, Steps::ZERO, budget)?,
            marks,
            queue: TimeQueue::new(budget),
            slides: Dictionary::new(budget),
            is_even,
            is_level,
            offsets: map.move_offsets(),
        })
    }

    /// Calls `visit` with each notable cell but the source, and its time.
    pub(super) fn run(
        &mut self,
        source: Cell,
        visit: impl FnMut(Cell, Steps) -> Visit,
    ) -> Limited<()> {
        for batch in self.touched.chunks(CLEARED_AT_ONCE) {
            for &cell in batch {
                self.marks[cell] &= NOTABLE;
            }
            self.budget.spend(batch.len() / 8)?;
        }
        self.touched.clear();
        self.marks[source] |= SEEN;
        self.touched.push(source);
        if self.is_even {
            self.breadth_first::<true>(visit)
        } else if self.times.is_empty() {
            self.breadth_first::<false>(visit)
        } else if self.is_level {
            self.over_level_ground(source, visit)
        } else {
            self.least_time_first(source, visit)
        }
    }

    fn breadth_first<const IS_EVEN: bool>(
        &mut self,
        mut visit: impl FnMut(Cell, Steps) -> Visit,
    ) -> Limited<()> {
        let marks = &mut *self.marks;
        let touched = &mut self.touched;
        let offsets = self.offsets;
        let mut halted = Vec::new();
        let mut time = Steps::ZERO;
        let mut done = 0;
        'flood: while done < touched.len() {
            let end = touched.len();
            time += Steps(1.0);
            for index in done..end {
                let cell = touched[index];
                let moves = if IS_EVEN {
                    u8::MAX
                } else {
                    self.moves.of(self.map, cell)
                };
                for origin in 0..4 {
                    let next = cell.shifted(offsets[usize::from(origin)]);
                    let mark = marks[next];
                    if mark & SEEN != 0 || moves >> origin & 1 == 0 {
                        continue;
                    }
                    marks[next] = mark | SEEN | origin << ORIGIN_SHIFT;
                    let action = if mark == FREE {
                        Visit::Cross
                    } else {
                        visit(next, time)
                    };
                    match action {
                        Visit::Cross => touched.push(next),
                        Visit::Halt => halted.push(next),
                        Visit::EndFlood => {
                            halted.push(next);
                            break 'flood;
                        }
                    }
                }
            }
            self.budget.spend(end - done)?;
            done = end;
        }
        touched.extend(halted);
        Ok(())
    }

    /// Dijkstra's search with no heap: with only two lengths of step, the cells that each reaches come in order.
    fn over_level_ground(
        &mut self,
        source: Cell,
        mut visit: impl FnMut(Cell, Steps) -> Visit,
    ) -> Limited<()> {
        let mut queue = TwoQueues::new(self.budget);
        queue.push(false, Steps::ZERO, source);
        self.times[source] = Steps::ZERO;
        while let Some((time, cell)) = queue.pop()? {
            if time > self.times[cell] {
                continue;
            }
            if cell != source && self.marks[cell] & NOTABLE != 0 {
                match visit(cell, time) {
                    Visit::Cross => {}
                    Visit::Halt => continue,
                    Visit::EndFlood => break,
                }
            }
            for origin in Ones(self.moves.of(self.map, cell).into()) {
                let is_diagonal = origin >= 4;
                let next = cell.shifted(self.offsets[origin]);
                let later = time + Steps(if is_diagonal { SQRT_2 } else { 1.0 });
                if self.improve(next, origin, later) {
                    queue.push(is_diagonal, later, next);
                }
            }
        }
        Ok(())
    }

    fn least_time_first(
        &mut self,
        source: Cell,
        mut visit: impl FnMut(Cell, Steps) -> Visit,
    ) -> Limited<()> {
        self.queue.clear();
        self.queue.push(Steps::ZERO, source);
        self.times[source] = Steps::ZERO;
        while let Some((time, cell)) = self.queue.pop()? {
            if time > self.times[cell] {
                continue;
            }
            if cell != source && self.marks[cell] & NOTABLE != 0 {
                match visit(cell, time) {
                    Visit::Cross => {}
                    Visit::Halt => continue,
                    Visit::EndFlood => break,
                }
            }
            let map = self.map;
            map.steps_from(cell, |step| {
                let next = step.neighbour;
                if map.is_slippery(next) {
                    return self.slide(cell, step, time);
                }
                let later = time + map.steps(step.takes);
                let walk = self
                    .offsets
                    .iter()
                    .position(|&offset| cell.shifted(offset) == next);
                let origin = match walk {
                    Some(origin) => origin,
                    None if map.stairs_above(cell) == Some(next) => FROM_BELOW,
                    None => FROM_ABOVE,
                };
                if self.improve(next, origin, later) {
                    self.queue.push(later, next);
                }
            });
        }
        Ok(())
    }

    fn slide(&mut self, from: Cell, first: Step, time: Steps) {
        let Some(whole) = self.map.slide(from, first, |_| self.budget.count(4)) else {
            return;
        };
        let later = time + self.map.steps(whole.takes);
        if self.improve(whole.neighbour, BY_A_SLIDE, later) {
            self.slides.insert(whole.neighbour, (from, first));
            self.queue.push(later, whole.neighbour);
        }
    }

    /// Takes a way to a cell, if it is the first or the fastest so far.
    #[inline]
    fn improve(&mut self, cell: Cell, origin: usize, time: Steps) -> bool {
        if self.marks[cell] & SEEN == 0 {
            self.touched.push(cell);
        } else if time >= self.times[cell] {
            return false;
        }
        self.marks[cell] = self.marks[cell] & NOTABLE | SEEN | (origin as u8) << ORIGIN_SHIFT;
        self.times[cell] = time;
        true
    }

    /// Appends the way that the last flood took to a cell, without its source.
    pub(super) fn append_path(&self, mut cell: Cell, path: &mut List<Cell>) {
        let start = path.len();
        while cell != self.touched[0] {
            let origin = usize::from(self.marks[cell] >> ORIGIN_SHIFT);
            if origin == BY_A_SLIDE {
                let (from, first) = self.slides[&cell];
                let known = path.len();
                self.map.slide(from, first, |passed| path.push(passed));
                path[known..].reverse();
                cell = from;
                continue;
            }
            path.push(cell);
            let before = match origin {
                FROM_BELOW => self.map.stairs_below(cell),
                FROM_ABOVE => self.map.stairs_above(cell),
                _ => Some(cell.shifted(-self.offsets[origin])),
            };
            cell = before.expect("a flight leads both ways");
        }
        path[start..].reverse();
    }
}
