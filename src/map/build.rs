//! Builds a map in memory.

use super::{Direction, FLOOR, KeysSpec, KindSpec, Map, Pos, Spec, TileId, valid_measure};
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

/// Defines a method that sets one field on the kinds that have it.
macro_rules! field {
    ($(#[$doc:meta])* $name:ident($($argument:ident: $type:ty)?) on $($kind:ident)|+ = $value:expr) => {
        $(#[$doc])*
        pub fn $name(mut self $(, $argument: $type)?) -> Self {
            match &mut self.spec.kind {
                $(KindSpec::$kind { $name: field, .. })|+ => *field = $value,
                _ => self.misplaced = Some(stringify!($name)),
            }
            self
        }
    };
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
        Self::of(KindSpec::Exit {
            wait: 0,
            transit: 0,
            capacity: None,
            rate: None,
            width: None,
            crossable: false,
        })
    }

    /// Names the tile in reports.
    pub fn label(mut self, label: &str) -> Self {
        self.spec.label = Some(label.to_owned());
        self
    }

    field!(/** Floor: a step into it is this many times as long. */ cost(times: u32) on Floor = Some(times));
    field!(/** Person: how many start here. */ count(people: u32) on Person = Some(people));
    field!(/** Person: the keys that each has. */ holds(names: &[&str]) on Person = Some(keys(names.iter().copied())));
    field!(/** Button: with 1 it is wall, and works from beside it. */ reach(cells: u32) on Button = cells);
    field!(/** Door: the first entry uses the keys up, and it stays open. */ spends() on Door = true);
    field!(/** Gate, exit or stairs: people a second. */ rate(people: f64) on Gate | Exit | Stairs = Some(people));
    field!(/** Gate, exit or stairs: clear width in metres. */ width(metres: f64) on Gate | Exit | Stairs = Some(metres));
    field!(/** Exit: seconds before one can start through. */ wait(seconds: u32) on Exit = seconds);
    field!(/** Exit: seconds from starting through to being out. */ transit(seconds: u32) on Exit = seconds);
    field!(/** Exit: the most people in transit at once. */ capacity(people: u32) on Exit = Some(people));
    field!(/** Exit: it can be walked across. */ crossable() on Exit = true);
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
        let defined = vec![(Tile::wall(), super::WALL), (Tile::floor(), FLOOR)];
        let mut builder = MapBuilder {
            map: Self::empty(),
            defined,
            mistake: None,
        };
        builder.attempt(|MapBuilder { map, .. }| {
            map.reshape(width as usize, height as usize, floors as usize)?;
            for floor in 0..floors as usize {
                (0..height as usize).for_each(|y| map.row_mut(y, floor).fill(FLOOR));
            }
            Ok(())
        });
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

    /// Puts a tile on a cell.
    pub fn set(&mut self, at: impl Into<Pos>, tile: Tile) -> &mut Self {
        let at = at.into();
        self.attempt(|Self { map, defined, .. }| {
            let cell = map.locate(at)?;
            if let Some(field) = tile.misplaced {
                return Err(Error::new(format!(
                    "the tile at {at} is of a kind that has no `{field}`"
                )));
            }
            map.cells[cell as usize] = match defined.iter().find(|(other, _)| *other == tile) {
                Some(&(_, id)) => id,
                None => {
                    let id = map.define(&tile.spec, None)?;
                    defined.push((tile, id));
                    id
                }
            };
            Ok(())
        })
    }

    /// Allows steps to 4 neighbours (the default) or 8.
    pub fn moves(&mut self, neighbours: u32) -> &mut Self {
        self.attempt(|builder| builder.map.set_moves(neighbours))
    }

    /// Sets the side of a cell in metres. The default is 1.
    pub fn cell(&mut self, metres: f64) -> &mut Self {
        self.attempt(|builder| {
            valid_measure("cell", metres).map(|metres| builder.map.cell_size = metres)
        })
    }

    /// Sets the walking speed in metres a second. The default is 1.
    pub fn speed(&mut self, metres: f64) -> &mut Self {
        self.attempt(|builder| {
            valid_measure("speed", metres).map(|metres| builder.map.speed = metres)
        })
    }

    /// The map as it stands. The builder can go on to make variations of it.
    ///
    /// # Errors
    /// The first position that was off the map or field that was out of range, or a portal with a bad target.
    pub fn build(&self) -> Result<Map> {
        self.mistake.clone().map_or(Ok(()), Err)?;
        let mut map = self.map.clone();
        for (tile, id) in &self.defined {
            if let Some(target) = tile.target.filter(|_| map.cells.contains(id)) {
                map.link(*id, map.locate(target)?)?;
            }
        }
        Ok(map)
    }
}
