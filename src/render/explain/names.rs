//! The names of gates, flights, exits and openings.

use rustc_hash::FxHashMap;

use crate::base::{Budget, Limited};
use crate::map::{Map, Opening, Pos};

/// Names places by their labels, with a position where the label alone would not say which.
pub(in crate::render) struct Names<'a> {
    pub map: &'a Map,
    openings: FxHashMap<Pos, String>,
    /// How many places have each label, on the whole map and on each floor.
    namesakes: FxHashMap<(&'a str, Option<u32>), usize>,
}

impl<'a> Names<'a> {
    pub(in crate::render) fn of(map: &'a Map, openings: &[Opening], budget: &Budget) -> Self {
        let mut names = Self {
            map,
            openings: openings
                .iter()
                .map(|opening| (opening.at, opening.name.clone()))
                .collect(),
            namesakes: FxHashMap::default(),
        };
        // Without the count of labels, each name has its position, and so is still clear.
        _ = names.count_labels(budget);
        names
    }

    fn count_labels(&mut self, budget: &Budget) -> Limited<()> {
        let map = self.map;
        if map.tiles.iter().all(|tile| tile.label.is_none()) {
            return Ok(());
        }
        let places = map.places(budget)?;
        for cell in places.ids().map(|place| places.first(place)) {
            if let Some(label) = &map.tile(cell).label {
                for floor in [None, Some(map.pos(cell).floor)] {
                    *self.namesakes.entry((label, floor)).or_default() += 1;
                }
            }
        }
        Ok(())
    }

    /// `the east exit`, `the gate at 3,4`, `the north stairs from floor 1`.
    pub(super) fn passage(&self, at: Pos, to: Option<Pos>) -> String {
        if let Some(name) = self.openings.get(&at) {
            return name.clone();
        }
        let Some(cell) = self.map.cell_at(at) else {
            return String::new();
        };
        // A flight's name says its floor, so only that floor's labels can be mixed up with it.
        let floor = to.map(|_| at.floor);
        let label = self.map.tile(cell).label.as_deref();
        let is_unique = self.map.has_own_name(cell)
            || label.is_some_and(|label| self.namesakes.get(&(label, floor)) == Some(&1));
        let name = self.map.name(cell);
        let Some(to) = to else {
            return if is_unique {
                name
            } else {
                self.map.describe(cell)
            };
        };
        let position = if is_unique {
            String::new()
        } else {
            format!(" at {}", self.map.spot_on_floor(at))
        };
        let up = if to.floor > at.floor { "up " } else { "" };
        format!(
            "{name}{position} {up}from {}",
            self.map.floor_title(at.floor)
        )
    }

    /// As [`Names::passage`], where a landing stands for the flight down from it.
    pub(super) fn place(&self, at: Pos) -> String {
        let is_landing = self
            .map
            .cell_at(at)
            .is_some_and(|cell| self.map.kind(cell).stairs().is_some());
        self.passage(at, is_landing.then_some(at))
    }

    /// A whole stair by its lowest landing, or else as [`Names::passage`].
    pub(super) fn stair_or_exit(&self, at: Pos) -> String {
        let Some(cell) = self
            .map
            .cell_at(at)
            .filter(|&cell| self.map.kind(cell).stairs().is_some())
        else {
            return self.passage(at, None);
        };
        let label = self.map.tile(cell).label.as_deref();
        let is_unique =
            label.is_some_and(|label| self.namesakes.get(&(label, Some(at.floor))) == Some(&1));
        if is_unique {
            self.map.name(cell)
        } else {
            self.map.describe(cell)
        }
    }
}
