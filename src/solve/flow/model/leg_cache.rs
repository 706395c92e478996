//! Keeps legs for the next building of a sweep, which has one exit or stair less.
//!
//! Those of measured floors stay as they are. With no portals, the legs to a place over cells depend only on the layout of its floor: which cells a walk may cross, and
//! which of the others are gates and landings that legs begin at. Closing an exit changes neither.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::floor_legs::FloorLegs;
use super::legs::Legs;
use crate::base::{Budget, Limited, List};
use crate::map::{Cell, Features, Map, Parts, PlaceId, TileData};

/// What a cell is to a walk, beside its own rule, which no gate or closure changes without changing this too.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Crossed,
    CrossableExit,
    /// Wall, or an exit that ends a walk.
    Barred,
    /// The first cell of the gate or landing that it belongs to.
    Stop(Cell),
}

/// The roles of a floor's cells, as runs.
struct Layout {
    floor: u32,
    runs: List<(Role, u32)>,
}

/// The number of each floor's layout. It is empty if nothing is kept.
pub(crate) struct Layouts(Vec<usize>);

/// The legs of all the measured floors.
pub(crate) struct PlanLegs {
    pub floors: Vec<FloorLegs>,
    /// All the starts of the map, in the order by which legs count them.
    pub starts: List<Cell>,
}

/// A copy shares what is kept so far.
#[derive(Clone)]
pub(crate) struct LegCache {
    is_wanted: bool,
    layouts: Vec<Arc<Layout>>,
    /// By layout, and the cells of the place.
    legs: FxHashMap<(usize, Vec<Cell>), Arc<Legs>>,
    plan_legs: Option<Arc<PlanLegs>>,
}

impl LegCache {
    /// One that is not wanted keeps nothing, and costs nothing.
    pub(crate) fn new(is_wanted: bool) -> Self {
        Self {
            is_wanted,
            layouts: Vec::new(),
            legs: FxHashMap::default(),
            plan_legs: None,
        }
    }

    /// `starts` are in reading order.
    pub(crate) fn plan_legs(
        &mut self,
        map: &Map,
        mut starts: List<Cell>,
        budget: &Budget,
    ) -> Limited<Arc<PlanLegs>> {
        if let Some(known) = &self.plan_legs {
            return Ok(Arc::clone(known));
        }
        let mut floors = Vec::new();
        for (number, floor) in map.surveyed_floors(budget)? {
            let first = starts.partition_point(|&start| map.pos(start).floor < number);
            let end = starts.partition_point(|&start| map.pos(start).floor <= number);
            floors.push(FloorLegs::new(
                map,
                floor,
                &mut starts[first..end],
                first,
                budget,
            )?);
        }
        let legs = Arc::new(PlanLegs { floors, starts });
        self.plan_legs = self.is_wanted.then(|| Arc::clone(&legs));
        Ok(legs)
    }

    pub(crate) fn layouts_of(
        &mut self,
        map: &Map,
        places: &Parts<PlaceId>,
        budget: &Budget,
    ) -> Limited<Layouts> {
        let mut numbers = Vec::new();
        if !self.is_wanted || map.uses(Features::PORTALS) {
            return Ok(Layouts(numbers));
        }
        for floor in 0..map.floors() {
            let layout = Layout::of(map, places, floor, budget)?;
            let known = self
                .layouts
                .iter()
                .position(|known| known.floor == floor && *known.runs == *layout.runs);
            numbers.push(known.unwrap_or(self.layouts.len()));
            if known.is_none() {
                self.layouts.push(Arc::new(layout));
            }
        }
        Ok(Layouts(numbers))
    }

    pub(crate) fn get(&self, map: &Map, layouts: &Layouts, place: &[Cell]) -> Option<Arc<Legs>> {
        self.legs.get(&layouts.key(map, place)?).cloned()
    }

    pub(crate) fn insert(
        &mut self,
        map: &Map,
        layouts: &Layouts,
        place: &[Cell],
        legs: &Arc<Legs>,
    ) {
        if let Some(key) = layouts.key(map, place) {
            self.legs.insert(key, Arc::clone(legs));
        }
    }
}

impl Layouts {
    fn key(&self, map: &Map, place: &[Cell]) -> Option<(usize, Vec<Cell>)> {
        let layout = self.0.get(map.pos(place[0]).floor as usize)?;
        Some((*layout, place.to_vec()))
    }
}

impl Layout {
    fn of(map: &Map, places: &Parts<PlaceId>, floor: u32, budget: &Budget) -> Limited<Self> {
        let mut runs: List<(Role, u32)> = List::new(budget);
        let rows = if map.is_surveyed(floor) {
            0
        } else {
            map.height()
        };
        for y in 0..rows as usize {
            budget.spend(map.width() as usize)?;
            let mut cell = map.cell(0, y, floor as usize);
            for tiles in map.row(y, floor as usize).chunk_by(|a, b| a == b) {
                let role = role(map.tile(cell), || {
                    places.at(cell).map(|place| places.first(place))
                });
                match runs.last_mut() {
                    Some((last, length)) if *last == role => *length += tiles.len() as u32,
                    _ => runs.push((role, tiles.len() as u32)),
                }
                cell += tiles.len();
            }
        }
        Ok(Self { floor, runs })
    }
}

fn role(tile: &TileData, first_of_place: impl Fn() -> Option<Cell>) -> Role {
    if tile.kind.is_solid() || tile.ends_walks() {
        Role::Barred
    } else if tile.exit.is_some() {
        Role::CrossableExit
    } else if tile.kind.place().is_some() {
        first_of_place().map_or(Role::Barred, Role::Stop)
    } else {
        Role::Crossed
    }
}
