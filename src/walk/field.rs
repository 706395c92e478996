//! Distance fields: from every cell, the time to walk to some target cells without crossing a stop.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::queue::TimeQueue;
use crate::budget::{Budget, Limited};
use crate::map::{Cell, Kind, Map};

const UNSEEN: u32 = u32::MAX;
const UNSEEN_STOP: u32 = u32::MAX - 1;
const WALL: u32 = u32::MAX - 2;

/// Below this many cells and targets together, threads cost more than they save.
const THREADS_FROM: usize = 1 << 20;

/// The ground that fields are laid over. Flights of stairs are no part of it.
pub(crate) struct Ground<'a> {
    map: &'a Map,
    /// Cells at which a walk may start or end, but which it may not cross.
    stops: Vec<Cell>,
    /// The portals that lead to each cell, unless they are stops.
    portals: FxHashMap<Cell, Vec<Cell>>,
    is_even: bool,
}

pub(crate) struct Field<'a> {
    ground: &'a Ground<'a>,
    /// Whole steps on even ground. Otherwise only whether a cell is seen.
    steps: Vec<u32>,
    times: Vec<f64>,
    crossed: Vec<Cell>,
    /// The stops from which a walk leads to the targets.
    pub met: Vec<Cell>,
    targets: Vec<(Cell, u32)>,
}

impl<'a> Ground<'a> {
    /// `stops` are in reading order.
    pub(crate) fn new(map: &'a Map, stops: Vec<Cell>) -> Self {
        let mut portals = FxHashMap::<Cell, Vec<Cell>>::default();
        for (cell, to) in map
            .portals()
            .filter(|(cell, _)| stops.binary_search(cell).is_err())
        {
            portals.entry(to).or_default().push(cell);
        }
        Self {
            map,
            stops,
            is_even: map.has_even_steps() && portals.is_empty(),
            portals,
        }
    }

    /// Lays a field to each set of targets, on threads, and collects what `read` makes of each.
    pub(crate) fn fields<T: Send>(
        &self,
        targets: &[&[Cell]],
        budget: &Budget<'_>,
        read: impl Fn(usize, &Field<'_>) -> Limited<T> + Sync,
    ) -> Limited<Vec<T>> {
        let cells = self.map.cells.len();
        let bytes = cells * if self.is_even { 8 } else { 17 };
        // Threads take at most a quarter of the room, so that their number does not decide what else fits.
        let workers = if cells * targets.len() < THREADS_FROM {
            1
        } else {
            rayon::current_num_threads()
                .min(budget.room() / 4 / bytes)
                .max(1)
        };
        let _memory = budget.hold(workers * bytes)?;
        let share = targets.len().div_ceil(workers).max(1);
        let work = |(worker, targets): (usize, &[&[Cell]])| {
            let mut field = Field::new(self);
            let each = (worker * share..).zip(targets).map(|(index, targets)| {
                field
                    .lay(targets, budget)
                    .and_then(|()| read(index, &field))
            });
            each.collect::<Limited<Vec<T>>>()
        };
        if workers == 1 {
            return work((0, targets));
        }
        let shares: Vec<Vec<T>> = targets
            .par_chunks(share)
            .enumerate()
            .map(work)
            .collect::<Limited<_>>()?;
        Ok(shares.into_iter().flatten().collect())
    }
}

impl<'a> Field<'a> {
    fn new(ground: &'a Ground<'a>) -> Self {
        let map = ground.map;
        let by_tile: Vec<u32> = map
            .tiles
            .iter()
            .map(|tile| if tile.is_solid() { WALL } else { UNSEEN })
            .collect();
        let mut steps: Vec<u32> = map
            .cells
            .iter()
            .map(|&tile| by_tile[usize::from(tile)])
            .collect();
        ground
            .stops
            .iter()
            .for_each(|&stop| steps[stop as usize] = UNSEEN_STOP);
        let times = vec![0.0; if ground.is_even { 0 } else { steps.len() }];
        Self {
            ground,
            crossed: Vec::with_capacity(steps.len()),
            steps,
            times,
            met: Vec::new(),
            targets: Vec::new(),
        }
    }

    /// The steps from a cell to the nearest target.
    #[inline]
    pub(crate) fn time(&self, cell: Cell) -> Option<f64> {
        let steps = self.steps[cell as usize];
        (steps < WALL).then(|| {
            if self.ground.is_even {
                steps.into()
            } else {
                self.times[cell as usize]
            }
        })
    }

    /// The stretch of `cells`, which are in reading order, outside which the field reaches none.
    pub(crate) fn span(&self, cells: &[Cell]) -> Range<usize> {
        let (low, high) = [&self.crossed, &self.met]
            .into_iter()
            .flatten()
            .fold((Cell::MAX, 0), |(low, high), &cell| {
                (low.min(cell), high.max(cell))
            });
        cells.partition_point(|&cell| cell < low)..cells.partition_point(|&cell| cell <= high)
    }

    fn lay(&mut self, targets: &[Cell], budget: &Budget<'_>) -> Limited<()> {
        if self.crossed.len() > self.steps.len() / 8 {
            // One pass in order beats as many scattered writes.
            self.steps
                .iter_mut()
                .for_each(|steps| *steps = if *steps < WALL { UNSEEN } else { *steps });
            self.crossed.clear();
        }
        self.crossed
            .drain(..)
            .for_each(|cell| self.steps[cell as usize] = UNSEEN);
        self.met
            .drain(..)
            .for_each(|cell| self.steps[cell as usize] = UNSEEN_STOP);
        self.targets
            .drain(..)
            .for_each(|(cell, mark)| self.steps[cell as usize] = mark);
        self.targets.extend(
            targets
                .iter()
                .map(|&cell| (cell, std::mem::take(&mut self.steps[cell as usize]))),
        );
        self.crossed.extend(targets);
        if self.ground.is_even {
            self.breadth_first(budget)
        } else {
            self.least_time_first(budget)
        }
    }

    fn breadth_first(&mut self, budget: &Budget<'_>) -> Limited<()> {
        let (map, steps, crossed) = (self.ground.map, &mut self.steps[..], &mut self.crossed);
        let (mut done, mut time) = (0, 0);
        while done < crossed.len() {
            let end = crossed.len();
            time += 1;
            for index in done..end {
                for side in map.sides(crossed[index]) {
                    let mark = &mut steps[side as usize];
                    if *mark > WALL {
                        if *mark == UNSEEN {
                            crossed.push(side)
                        } else {
                            self.met.push(side)
                        }
                        *mark = time;
                    }
                }
            }
            budget.spend(end - done)?;
            done = end;
        }
        Ok(())
    }

    fn least_time_first(&mut self, budget: &Budget<'_>) -> Limited<()> {
        /// The mark of a stop that has been met.
        const MET: u32 = 1;
        let Ground { map, portals, .. } = self.ground;
        let mut queue = TimeQueue::default();
        for &(cell, _) in &self.targets {
            self.times[cell as usize] = 0.0;
            queue.push(0.0, cell);
        }
        let mut settled = 0;
        while let Some((time, cell)) = queue.pop() {
            if time > self.times[cell as usize] {
                continue;
            }
            settled += 1;
            if settled % 64 == 0 {
                budget.spend(64 * 16)?;
            }
            // Nobody comes to stand on a portal by stepping into it.
            let by_step =
                (time == 0.0 || !matches!(map.kind(cell), Kind::Portal { .. })).then_some(&cell);
            for &entered in by_step
                .into_iter()
                .chain(portals.get(&cell).into_iter().flatten())
            {
                map.walks(entered, true, |step| {
                    let (from, time) = (step.to as usize, time + map.steps(step.takes));
                    match self.steps[from] {
                        UNSEEN => (self.steps[from], ()) = (0, self.crossed.push(step.to)),
                        UNSEEN_STOP => (self.steps[from], ()) = (MET, self.met.push(step.to)),
                        _ if time < self.times[from] => {}
                        _ => return,
                    }
                    self.times[from] = time;
                    if self.steps[from] != MET {
                        queue.push(time, step.to);
                    }
                });
            }
        }
        Ok(())
    }
}
