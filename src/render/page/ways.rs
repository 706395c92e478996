//! The lines along which the page moves people, from each stop to the next.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use rustc_hash::FxHashMap;

use crate::base::Limited;
use crate::distance::legs::{Leg, follow_legs};
use crate::distance::shortest_lines::ShortestLines;
use crate::geometry::navmesh::Port;
use crate::map::{Cell, Map, Pos, SurveyedFloor};
use crate::render::picture::layout::{Layout, short};

/// The corners of a line: `x`, `y`, and the cells walked up to it. One corner alone is a flight of stairs.
pub(super) type Way = Vec<f64>;

/// Where a walk begins or ends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum End {
    Start(Cell),
    Place(Cell),
    Crossing(Cell, NonZeroU32),
}

impl End {
    fn cell(self) -> Cell {
        let (Self::Start(cell) | Self::Place(cell) | Self::Crossing(cell, _)) = self;
        cell
    }
}

/// Numbers the walks that the sampled people take.
#[derive(Default)]
pub(super) struct Walks {
    list: Vec<[End; 2]>,
    numbers: FxHashMap<[End; 2], u32>,
}

impl Walks {
    pub(super) fn number(&mut self, walk: [End; 2]) -> u32 {
        let number = *self.numbers.entry(walk).or_insert(self.list.len() as u32);
        if number as usize == self.list.len() {
            self.list.push(walk);
        }
        number
    }

    pub(super) fn ways(&self, layout: &Layout<'_>) -> Limited<Vec<Way>> {
        let context = layout.context;
        let mut ways = vec![Way::new(); self.list.len()];
        self.follow_cells(layout, &mut ways)?;
        for floor in layout.map.surveyed_floors(context.budget)?.values() {
            self.follow_lines(layout, floor, &mut ways)?;
        }
        let places = context.places()?;
        for (way, [_, to]) in ways.iter_mut().zip(&self.list) {
            context.charge(8 * (3 + way.len()))?;
            if way.is_empty() {
                let middle = places
                    .at(to.cell())
                    .map(|place| layout.middle(places.cells(place)));
                way.extend(middle.unwrap_or(layout.centre(to.cell())).map(short));
                way.push(0.0);
            }
        }
        Ok(ways)
    }

    fn follow_cells(&self, layout: &Layout<'_>, ways: &mut [Way]) -> Limited<()> {
        let map = layout.map;
        let places = layout.context.places()?;
        let mut numbers = Vec::new();
        let mut legs = Vec::new();
        for (number, [from, to]) in self.list.iter().enumerate() {
            if let Some(place) = places.at(to.cell())
                && !map.is_surveyed(map.pos(to.cell()).floor)
            {
                numbers.push(number);
                legs.push(Leg {
                    from: from.cell(),
                    to: place,
                });
            }
        }
        let read = |_, cells: &[Cell]| corners_of(map, cells);
        let followed = follow_legs(map, places, &legs, layout.context.budget, read)?;
        for (number, corners) in numbers.into_iter().zip(followed) {
            for (cell, walked) in corners {
                ways[number].extend(layout.centre(cell));
                ways[number].push(short(walked));
            }
        }
        Ok(())
    }

    fn follow_lines(
        &self,
        layout: &Layout<'_>,
        floor: &SurveyedFloor,
        ways: &mut [Way],
    ) -> Limited<()> {
        let map = layout.map;
        let budget = layout.context.budget;
        let is_here = |end: &End| map.pos(end.cell()).floor == floor.number;
        let mut by_end = BTreeMap::<End, FxHashMap<End, usize>>::new();
        let mut beginnings = Vec::new();
        for (number, walk) in self
            .list
            .iter()
            .enumerate()
            .filter(|(_, walk)| walk.iter().all(is_here))
        {
            by_end.entry(walk[1]).or_default().insert(walk[0], number);
            beginnings.push(walk[0]);
        }
        beginnings.sort_unstable();
        beginnings.dedup();
        let starts = beginnings
            .iter()
            .take_while(|end| matches!(end, End::Start(_)));
        let starts: Vec<Cell> = starts.map(|end| end.cell()).collect();
        let start_ports = floor.ports_of(map, &starts, budget)?;
        let mut lines = ShortestLines::new(map, floor, budget)?;
        for (index, &beginning) in beginnings.iter().enumerate() {
            let as_start = start_ports.get(index).copied().flatten();
            for port in ports_of(floor, beginning, true).into_iter().chain(as_start) {
                lines.add_source(beginning, port);
            }
        }

        let mut seconds = vec![f64::INFINITY; ways.len()];
        for (end, numbers) in by_end {
            for port in ports_of(floor, end, false) {
                let mut found = Vec::new();
                lines.to(port, |line| {
                    found.extend(numbers.get(&line.source).map(|&number| (number, line)))
                })?;
                for (number, line) in found {
                    if line.seconds < seconds[number] {
                        seconds[number] = line.seconds;
                        let corners = lines.corners(line).into_iter();
                        ways[number] = way_through(
                            corners.filter_map(|corner| layout.of_pixel(floor.number, corner)),
                        );
                    }
                }
            }
        }
        Ok(())
    }
}

/// Those at which a crossing or a marked place is left, or reached.
fn ports_of(floor: &SurveyedFloor, end: End, is_left: bool) -> Vec<Port> {
    let navmesh = &floor.navmesh;
    match end {
        End::Start(_) => Vec::new(),
        End::Place(cell) => {
            let fixture = floor.marked.places.position(|&(first, _)| first == cell);
            fixture.map_or(Vec::new(), |fixture| navmesh.ports[fixture].clone())
        }
        End::Crossing(_, number) => {
            let crossing = floor
                .crossing_numbered(number)
                .map(|id| navmesh.crossings[id]);
            Vec::from_iter(crossing.map(|crossing| {
                if is_left {
                    crossing.exit
                } else {
                    crossing.entry
                }
            }))
        }
    }
}

fn way_through(corners: impl Iterator<Item = [f64; 2]>) -> Way {
    let mut way = Way::new();
    let mut walked = 0.0;
    let mut last: Option<[f64; 2]> = None;
    for [x, y] in corners {
        walked += last.map_or(0.0, |[last_x, last_y]| (x - last_x).hypot(y - last_y));
        way.extend([x, y, walked].map(short));
        last = Some([x, y]);
    }
    way
}

/// The ends of a walk and the cells at which it turns or jumps, each with the distance walked up to it.
fn corners_of(map: &Map, cells: &[Cell]) -> Vec<(Cell, f64)> {
    let mut corners = Vec::new();
    let mut walked = 0.0;
    for (index, &cell) in cells.iter().enumerate() {
        let before = cells[index.saturating_sub(1)];
        let length = step_length(map.pos(before), map.pos(cell));
        walked += length;
        let goes_straight = cells
            .get(index + 1)
            .is_some_and(|next| before.index() + next.index() == 2 * cell.index());
        if length == 0.0 || !goes_straight {
            corners.push((cell, walked));
        }
    }
    corners
}

/// In cells, and 0 for a jump.
fn step_length(from: Pos, to: Pos) -> f64 {
    let (across, down) = (from.x.abs_diff(to.x), from.y.abs_diff(to.y));
    if from.floor != to.floor || across > 1 || down > 1 {
        return 0.0;
    }
    f64::from(across + down).sqrt()
}
