//! Builds a map in memory.

use super::{
    Direction, FLOOR, KeysSpec, KindSpec, Map, Pos, Size, Spec, TileId, WALL, valid_measure,
};
use crate::budget::{Budget, Limits};
use crate::error::{Error, Result};

/// What a cell is, for [`MapBuilder`]. It has the kinds and fields of a scenario's legend.
///
/// Equal tiles that touch are one door, gate, landing or exit; give them different labels to keep them apart.
/// Setting a field that the kind does not have makes [`MapBuilder::build`] fail.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Tile {
    spec: Spec,
    target: Option<Pos>,
    misplaced: Option<&'static str>,
}

impl Tile {
    fn of(kind: KindSpec) -> Self {
        Self {
            spec: kind.into(),
            target: None,
            misplaced: None,
        }
    }

    /// Never entered.
    pub fn wall() -> Self {
        Self::of(KindSpec::Wall {})
    }

    /// Open ground.
    pub fn floor() -> Self {
        Self::of(KindSpec::Floor { cost: None })
    }

    /// Floor on which a person starts.
    pub fn person() -> Self {
        Self::of(KindSpec::Person {
            count: None,
            holds: None,
        })
    }

    /// Floor that gives one key the first time it is entered.
    pub fn key(name: &str) -> Self {
        Self::of(KindSpec::Key {
            name: name.to_owned(),
        })
    }

    /// A key that no goal asks for.
    pub fn button(name: &str) -> Self {
        Self::of(KindSpec::Button {
            name: name.to_owned(),
            reach: 0,
        })
    }

    /// Entered only while holding all of these keys. Repeat a name to ask for several of it.
    pub fn door<S: Into<String>>(needs: impl IntoIterator<Item = S>) -> Self {
        Self::of(KindSpec::Door {
            needs: keys(needs),
            spends: false,
        })
    }

    /// Entered and left only by a step in this direction.
    pub fn oneway(dir: Direction) -> Self {
        Self::of(KindSpec::Oneway { dir })
    }

    /// Puts the walker on another cell, which must be a floor or a portal.
    pub fn portal(to: impl Into<Pos>) -> Self {
        Self {
            target: Some(to.into()),
            ..Self::of(KindSpec::Portal { to: ' ' })
        }
    }

    /// Floor with a flight of `transit` seconds to the stairs below it.
    pub fn stairs(transit: u32) -> Self {
        Self::of(KindSpec::Stairs {
            transit: Some(transit),
            rate: None,
            width: None,
        })
    }

    /// A doorway; give it a [`rate`](Self::rate) or a [`width`](Self::width).
    pub fn gate() -> Self {
        Self::of(KindSpec::Gate {
            rate: None,
            width: None,
        })
    }

    /// A way out.
    pub fn exit() -> Self {
        Self::of(KindSpec::plain_exit())
    }

    /// Names the tile in reports.
    pub fn label(mut self, label: &str) -> Self {
        self.spec.label = Some(label.to_owned());
        self
    }

    /// Floor: a step into it is this many times as long.
    pub fn cost(mut self, times: u32) -> Self {
        match &mut self.spec.kind {
            KindSpec::Floor { cost, .. } => *cost = Some(times),
            _ => self.misplaced = Some("cost"),
        }
        self
    }

    /// Person: how many start here.
    pub fn count(mut self, people: u32) -> Self {
        match &mut self.spec.kind {
            KindSpec::Person { count, .. } => *count = Some(people),
            _ => self.misplaced = Some("count"),
        }
        self
    }

    /// Person: the keys that each has.
    pub fn holds(mut self, names: &[&str]) -> Self {
        match &mut self.spec.kind {
            KindSpec::Person { holds, .. } => *holds = Some(keys(names.iter().copied())),
            _ => self.misplaced = Some("holds"),
        }
        self
    }

    /// Button: with 1 it is wall, and works from beside it.
    pub fn reach(mut self, cells: u32) -> Self {
        match &mut self.spec.kind {
            KindSpec::Button { reach, .. } => *reach = cells,
            _ => self.misplaced = Some("reach"),
        }
        self
    }

    /// Door: the first entry uses the keys up, and it stays open.
    pub fn spends(mut self) -> Self {
        match &mut self.spec.kind {
            KindSpec::Door { spends, .. } => *spends = true,
            _ => self.misplaced = Some("spends"),
        }
        self
    }

    /// Gate, exit or stairs: people a second.
    pub fn rate(mut self, people: f64) -> Self {
        match &mut self.spec.kind {
            KindSpec::Gate { rate, .. }
            | KindSpec::Exit { rate, .. }
            | KindSpec::Stairs { rate, .. } => *rate = Some(people),
            _ => self.misplaced = Some("rate"),
        }
        self
    }

    /// Gate, exit or stairs: clear width in metres.
    pub fn width(mut self, metres: f64) -> Self {
        match &mut self.spec.kind {
            KindSpec::Gate { width, .. }
            | KindSpec::Exit { width, .. }
            | KindSpec::Stairs { width, .. } => *width = Some(metres),
            _ => self.misplaced = Some("width"),
        }
        self
    }

    /// Exit: seconds before one can start through.
    pub fn wait(mut self, seconds: u32) -> Self {
        match &mut self.spec.kind {
            KindSpec::Exit { wait, .. } => *wait = seconds,
            _ => self.misplaced = Some("wait"),
        }
        self
    }

    /// Exit: seconds from starting through to being out.
    pub fn transit(mut self, seconds: u32) -> Self {
        match &mut self.spec.kind {
            KindSpec::Exit { transit, .. } => *transit = seconds,
            _ => self.misplaced = Some("transit"),
        }
        self
    }

    /// Exit: the most people in transit at once.
    pub fn capacity(mut self, people: u32) -> Self {
        match &mut self.spec.kind {
            KindSpec::Exit { capacity, .. } => *capacity = Some(people),
            _ => self.misplaced = Some("capacity"),
        }
        self
    }

    /// Exit: it can be walked across.
    pub fn crossable(mut self) -> Self {
        match &mut self.spec.kind {
            KindSpec::Exit { crossable, .. } => *crossable = true,
            _ => self.misplaced = Some("crossable"),
        }
        self
    }
}

fn keys<S: Into<String>>(names: impl IntoIterator<Item = S>) -> KeysSpec {
    KeysSpec::Each(names.into_iter().map(Into::into).collect())
}

/// A map under construction, from [`Map::builder`]. The first mistake is reported by [`build`](Self::build).
#[derive(Clone, Debug)]
pub struct MapBuilder {
    map: Map,
    defined: Vec<(Tile, TileId)>,
    mistake: Option<Error>,
}

impl Map {
    /// Starts a map of this many columns, rows and floors, all of it floor.
    ///
    /// ```
    /// use exeunt::{Map, Options, Tile};
    ///
    /// let mut level = Map::builder(5, 1, 1);
    /// level.set([0, 0], Tile::key("gold")).set([1, 0], Tile::person());
    /// level.set([3, 0], Tile::door(["gold"])).set([4, 0], Tile::exit());
    /// assert_eq!(exeunt::route(&level.build()?, &Options::new())?.time, Some(5.0));
    /// # Ok::<(), exeunt::Error>(())
    /// ```
    pub fn builder(width: u32, height: u32, floors: u32) -> MapBuilder {
        let mut builder = MapBuilder {
            map: Self::empty(),
            defined: vec![(Tile::wall(), WALL), (Tile::floor(), FLOOR)],
            mistake: None,
        };
        builder.attempt(|builder| builder.lay_floor(width, height, floors));
        builder
    }
}

impl MapBuilder {
    fn attempt(&mut self, change: impl FnOnce(&mut Self) -> Result<()>) -> &mut Self {
        if self.mistake.is_none() {
            self.mistake = change(self).err();
        }
        self
    }

    fn lay_floor(&mut self, width: u32, height: u32, floors: u32) -> Result<()> {
        let size = Size::new(width.into(), height.into(), floors.into())?;
        self.map
            .reshape(size, &Budget::for_io(&Limits::default(), 0))?;
        for floor in 0..floors as usize {
            for y in 0..height as usize {
                self.map.row_mut(y, floor).fill(FLOOR);
            }
        }
        Ok(())
    }

    /// Puts a tile on a cell.
    pub fn set(&mut self, at: impl Into<Pos>, tile: Tile) -> &mut Self {
        self.attempt(|builder| builder.put(at.into(), tile))
    }

    fn put(&mut self, at: Pos, tile: Tile) -> Result<()> {
        let cell = self.map.locate(at)?;
        if let Some(field) = tile.misplaced {
            return Err(Error::new(format!(
                "the tile at {at} is of a kind that has no `{field}`"
            )));
        }
        let id = match self.defined.iter().find(|(other, _)| *other == tile) {
            Some(&(_, id)) => id,
            None => {
                let id = self.map.define(&tile.spec, None)?;
                self.defined.push((tile, id));
                id
            }
        };
        self.map.cells[cell] = id;
        Ok(())
    }

    /// Allows steps to 4 neighbours (the default) or 8.
    pub fn moves(&mut self, neighbours: u32) -> &mut Self {
        self.attempt(|builder| builder.map.set_moves(neighbours))
    }

    /// Sets the side of a cell in metres. The default is 1.
    pub fn cell(&mut self, metres: f64) -> &mut Self {
        self.attempt(|builder| {
            builder.map.cell_size = valid_measure("cell", metres)?;
            Ok(())
        })
    }

    /// Sets the walking speed in metres a second. The default is 1.
    pub fn speed(&mut self, metres: f64) -> &mut Self {
        self.attempt(|builder| {
            builder.map.speed = valid_measure("speed", metres)?;
            Ok(())
        })
    }

    /// The map as it stands. The builder can go on to make variations of it.
    ///
    /// # Errors
    /// The first position that was off the map or field that was out of range, or a portal with a bad target.
    pub fn build(&self) -> Result<Map> {
        if let Some(mistake) = &self.mistake {
            return Err(mistake.clone());
        }
        let mut map = self.map.clone();
        for (tile, id) in &self.defined {
            if let Some(target) = tile.target
                && map.cells.contains(id)
            {
                map.link(*id, map.locate(target)?)?;
            }
        }
        Ok(map)
    }
}
