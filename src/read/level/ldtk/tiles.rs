//! The squares of one LDtk layer: its IntGrid values, its tiles, and the tiles that its rules have made.

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use super::document::{Definitions, Layer, PlacedTile};
use crate::base::{Error, Result};
use crate::map::Size;
use crate::read::level::{
    Fields, Source, Squares, Terrain, TerrainId, Traits, Turn, Value, plain_values,
};
use crate::read::source::Sources;

/// What a layer holds on a square.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Content {
    Empty,
    Value(u32),
    Tile { id: u32, flips: u8 },
}

pub(super) struct Sheets<'a> {
    layer: &'a Layer,
    defs: &'a Definitions,
    traits: &'a Traits,
    terrains: &'a mut IndexVec<TerrainId, Terrain>,
    known: FxHashMap<Content, TerrainId>,
    sources: &'a Sources<'a>,
}

impl<'a> Sheets<'a> {
    pub(super) fn new(
        layer: &'a Layer,
        defs: &'a Definitions,
        traits: &'a Traits,
        terrains: &'a mut IndexVec<TerrainId, Terrain>,
        sources: &'a Sources<'a>,
    ) -> Self {
        Self {
            layer,
            defs,
            traits,
            terrains,
            known: FxHashMap::default(),
            sources,
        }
    }

    /// Tiles that are stacked go on further sheets, the topmost first.
    pub(super) fn read(mut self) -> Result<Vec<Squares>> {
        let layer = self.layer;
        Size::new(layer.columns.into(), layer.rows.into(), 1)?;
        let count = layer.columns as usize * layer.rows as usize;
        // An automatic tile may be drawn beside the level.
        let automatic = layer
            .auto_layer_tiles
            .iter()
            .filter_map(|tile| placed(layer, tile));
        let mut sheets = self.stack(automatic.collect(), None)?;
        match (layer.kind.as_str(), &layer.int_grid_csv) {
            ("AutoLayer", _) => {}
            ("IntGrid", Some(values)) if values.len() != count => return Err(misfit(layer)),
            ("IntGrid", Some(values)) => {
                let mut squares = Vec::with_capacity(count);
                for &value in values {
                    squares.push(self.terrain(if value == 0 {
                        Content::Empty
                    } else {
                        Content::Value(value)
                    })?);
                }
                sheets.push(Squares::All(squares));
            }
            _ => sheets.extend(self.stack(listed_contents(layer)?, Some(count))?),
        }
        Ok(sheets)
    }

    /// `contents` are from the bottom up. With a `count` of squares, those that have none are empty.
    fn stack(
        &mut self,
        contents: Vec<(usize, Content)>,
        count: Option<usize>,
    ) -> Result<Vec<Squares>> {
        let mut sheets = Vec::from_iter(count.map(|_| FxHashMap::default()));
        let mut depths = FxHashMap::<usize, usize>::default();
        for (square, content) in contents.into_iter().rev() {
            let depth = depths.entry(square).or_default();
            if *depth == sheets.len() {
                sheets.push(FxHashMap::default());
            }
            sheets[*depth].insert(square, self.terrain(content)?);
            *depth += 1;
        }
        let mut rest = match count {
            Some(count) if depths.len() < count => Some(self.terrain(Content::Empty)?),
            _ => None,
        };
        Ok(sheets
            .into_iter()
            .map(|listed| Squares::Some {
                listed,
                rest: rest.take(),
            })
            .collect())
    }

    fn terrain(&mut self, content: Content) -> Result<TerrainId> {
        self.sources.budget.step()?;
        if let Some(&known) = self.known.get(&content) {
            return Ok(known);
        }
        self.sources.reserve(Terrain::BYTES + self.traits.bytes())?;
        let mut terrain = Terrain {
            traits: self.traits.clone(),
            ..Terrain::default()
        };
        match content {
            Content::Empty => {}
            Content::Value(value) => self.describe_value(value.into(), &mut terrain),
            Content::Tile { id, flips } => {
                self.describe_tile(id.into(), &mut terrain);
                terrain.traits.turn =
                    Turn::of_flips([false, flips & 1 != 0, flips & 2 != 0], false);
                terrain.source = match self.layer.kind.as_str() {
                    "AutoLayer" => Source::AutoLayer,
                    "IntGrid" => Source::OwnValues,
                    _ => Source::Painted,
                };
            }
        }
        let id = self.terrains.push(terrain);
        self.known.insert(content, id);
        Ok(id)
    }

    fn describe_value(&self, value: i64, terrain: &mut Terrain) {
        let layer = self.layer;
        terrain.value = Some(value);
        let Some(layer_def) = self
            .defs
            .layers
            .iter()
            .find(|def| def.identifier == layer.name)
        else {
            return;
        };
        for (position, def) in (1..).zip(&layer_def.int_grid_values) {
            if def.value.unwrap_or(position) == value {
                let group = layer_def
                    .int_grid_values_groups
                    .iter()
                    .find(|group| Some(group.uid) == def.group);
                terrain.name = def.identifier.clone().unwrap_or_default();
                terrain.group = group.and_then(|group| group.identifier.clone());
                return;
            }
        }
    }

    fn describe_tile(&self, id: i64, terrain: &mut Terrain) {
        let layer = self.layer;
        terrain.value = Some(id);
        terrain.tileset = Some(String::new());
        let Some(tileset) = self
            .defs
            .tilesets
            .iter()
            .find(|tileset| Some(tileset.uid) == layer.tileset)
        else {
            return;
        };
        terrain.tileset = Some(tileset.identifier.clone());
        terrain.overhangs = f64::from(tileset.tile_grid_size) > 1.5 * f64::from(layer.grid_size);
        let mut own = Fields::new();
        for tag in tileset
            .enum_tags
            .iter()
            .filter(|tag| tag.tile_ids.contains(&id))
        {
            terrain.traits.tags.push(tag.enum_value_id.clone());
            own.entry("tag".to_owned())
                .or_default()
                .push(Value::Text(tag.enum_value_id.clone()));
        }
        if let Some(custom) = tileset
            .custom_data
            .iter()
            .find(|custom| custom.tile_id == id)
        {
            // It is any text, and often JSON.
            let members: serde_json::Map<String, serde_json::Value> =
                serde_json::from_str(&custom.data).unwrap_or_default();
            for (name, value) in &members {
                own.insert(format!("data.{name}"), plain_values(value));
            }
            let whole = if members.is_empty() {
                &mut own
            } else {
                &mut terrain.traits.fields
            };
            whole.insert("data".to_owned(), plain_values(&custom.data.trim().into()));
        }
        terrain.add_properties(own);
    }
}

fn misfit(layer: &Layer) -> Error {
    Error::new(format!(
        "the data of layer {} does not fit its size of {} × {}",
        layer.name, layer.columns, layer.rows
    ))
}

/// What is on each square, from the bottom up, for a layer that lists only those that are not empty.
fn listed_contents(layer: &Layer) -> Result<Vec<(usize, Content)>> {
    let columns = layer.columns as usize;
    let rows = layer.rows as usize;
    let mut contents = Vec::new();
    for sparse in layer.int_grid.iter().flatten() {
        if sparse.coord_id >= columns * rows {
            return Err(misfit(layer));
        }
        contents.push((sparse.coord_id, Content::Value(sparse.v.saturating_add(1))));
    }
    for tile in &layer.grid_tiles {
        contents.push(placed(layer, tile).ok_or_else(|| misfit(layer))?);
    }
    Ok(contents)
}

/// The square that holds the middle of a tile, unless that is outside its layer.
fn placed(layer: &Layer, tile: &PlacedTile) -> Option<(usize, Content)> {
    let [x, y] = tile
        .px
        .map(|pixels| (pixels / f64::from(layer.grid_size)).round());
    let is_inside =
        (0.0..layer.columns.into()).contains(&x) && (0.0..layer.rows.into()).contains(&y);
    let content = Content::Tile {
        id: tile.t,
        flips: tile.f,
    };
    is_inside.then(|| (y as usize * layer.columns as usize + x as usize, content))
}
