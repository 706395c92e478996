//! Builds a map in memory, tile by tile.

use super::define::{bad_target, valid_ground};
use super::{Cell, FLOOR, Map, Pos, Size, Tile, TileData, TileId, WALL, valid_measure};
use crate::base::{Budget, Error, Limits, Result};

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

    /// Puts a tile on a cell of a map that is built or read already. Answers do not record this in their
    /// [`Edits`](super::Edits), so they verify against the changed map.
    ///
    /// # Errors
    /// As [`MapBuilder::build`]; if the walker was placed there by [`Map::set_start`]; and if the map is from a picture or a
    /// drawing. The map is then as it was.
    pub fn set(&mut self, at: impl Into<Pos>, tile: Tile) -> Result<()> {
        let cell = self.locate(at.into())?;
        if self.plans.is_some() {
            return Err(Error::new(
                "a picture or a drawing is measured as it is read, so its cells cannot be set",
            )
            .with_help("give its scenario another area, or close a place"));
        }
        if self.start == Some(cell) {
            return Err(Error::new(format!(
                "the start was placed at {}; move it first",
                self.pos(cell)
            )));
        }
        let key_names = self.key_names.clone();
        let outcome = self.put(cell, &tile);
        if outcome.is_err() {
            self.key_names = key_names;
        } else {
            self.forget_zones();
        }
        outcome
    }

    fn put(&mut self, cell: Cell, tile: &Tile) -> Result<()> {
        let at = self.pos(cell);
        let tile = self.data_of(tile, at)?;
        if !tile.kind.can_be_a_target()
            && self
                .portals()
                .any(|(portal, target)| target == cell && portal != cell)
        {
            return Err(bad_target(&format!(
                "{at}, which cannot be of kind {}",
                tile.kind.noun()
            )));
        }
        self.cells[cell] = self.shared_tile(tile)?;
        Ok(())
    }

    fn data_of(&mut self, tile: &Tile, at: Pos) -> Result<TileData> {
        tile.validate(at)?;
        let mut data = self.tile_of(&tile.spec)?;
        if let Some(ground) = &tile.beneath {
            data.stand_on(valid_ground(&self.data_of(ground, at)?)?);
        }
        if let Some(target) = tile.target {
            data.kind = self.portal_to(self.locate(target)?)?;
        }
        Ok(data)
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
        self.map.cells[cell] = self.id_of(tile, at)?;
        Ok(())
    }

    fn id_of(&mut self, tile: Tile, at: Pos) -> Result<TileId> {
        tile.validate(at)?;
        if let Some(&(_, id)) = self.defined.iter().find(|(other, _)| *other == tile) {
            return Ok(id);
        }
        let id = self.map.define(&tile.spec, None)?;
        if let Some(ground) = &tile.beneath {
            let ground = self.id_of(Tile::clone(ground), at)?;
            self.map.put_on(id, ground)?;
        }
        self.defined.push((tile, id));
        Ok(id)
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
        map.cells.note_bare_stretches();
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
