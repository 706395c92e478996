//! Turns the layers and entities of LDtk levels into patches and entities.

use std::path::Path;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::document::{Definitions, Instance, Layer, Node};
use crate::base::{Error, Result};
use crate::map::{Size, Unclear};
use crate::read::level::shape::{is_whole, whole};
use crate::read::level::{
    self, Block, Entity, Fields, Level, Misfit, Patch, Remark, Room, RoomId, Squares, Terrain,
    TerrainId, Traits, Turn, Value, plain_values,
};
use crate::read::source::Sources;

/// What a layer holds on a square.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Content {
    Empty,
    Value(u32),
    Tile { id: u32, flips: u8 },
}

/// A layer's name, tileset and visibility, and what it holds.
type TerrainKey<'a> = (&'a str, Option<i64>, Option<bool>, Content);

pub(super) struct Builder<'a> {
    defs: &'a Definitions,
    /// Pixels a cell.
    grid: f64,
    /// The line of each `iid`.
    lines: &'a FxHashMap<String, usize>,
    pub level: Level,
    terrains: FxHashMap<TerrainKey<'a>, TerrainId>,
    sources: &'a Sources<'a>,
}

fn traits_of(layer: &Layer) -> Traits {
    let layer = level::Layer {
        name: layer.name.clone(),
        is_hidden: layer.visible == Some(false),
        ..level::Layer::default()
    };
    Traits {
        layer: Rc::new(layer),
        ..Traits::default()
    }
}

impl<'a> Builder<'a> {
    pub(super) fn new(
        defs: &'a Definitions,
        grid: f64,
        lines: &'a FxHashMap<String, usize>,
        sources: &'a Sources<'a>,
    ) -> Self {
        Self {
            defs,
            grid,
            lines,
            level: Level::default(),
            terrains: FxHashMap::default(),
            sources,
        }
    }

    pub(super) fn add(&mut self, level: &'a Node, file: &Path) -> Result<()> {
        let position = [level.world_x, level.world_y].map(|pixels| f64::from(pixels) / self.grid);
        let corner = position.map(|cells| whole(cells + 0.5));
        let size = [level.px_wid, level.px_hei]
            .map(|pixels| whole((f64::from(pixels) / self.grid).ceil()));
        let room = self.level.rooms.push(Room {
            file: file.to_owned(),
            name: level.identifier.clone(),
            zero: corner,
            blocks: vec![Block {
                corner,
                size,
                floor: level.world_depth.into(),
            }],
        });
        if !position.iter().all(|&cells| is_whole(cells)) {
            let message = format!(
                "{} lies between the cells of its world, so it is moved to the nearest",
                level.identifier
            );
            self.level.remarks.push(Remark {
                cause: Unclear::Approximated,
                room,
                message,
            });
        }
        for layer in level.layer_instances.iter().flatten() {
            match layer.kind.as_str() {
                "Entities" => {
                    for instance in layer.entity_instances.iter().rev() {
                        self.sources.budget.spend(256 + self.defs.entities.len())?;
                        let entity = self.entity(instance, layer, room);
                        self.level.entities.push(entity);
                    }
                }
                "IntGrid" | "Tiles" => self.add_terrain(layer, room)?,
                // An auto-layer only dresses an IntGrid layer, which is read itself.
                _ => {}
            }
        }
        Ok(())
    }

    /// In cells.
    fn offset_of(&self, layer: &Layer) -> [f64; 2] {
        [layer.offset_x / self.grid, layer.offset_y / self.grid]
    }

    fn add_terrain(&mut self, layer: &'a Layer, room: RoomId) -> Result<()> {
        let scale = f64::from(layer.grid_size) / self.grid;
        let offset = self.offset_of(layer);
        let mut misfit = None;
        if scale.fract() != 0.0 {
            let problem = format!(
                "the grid of layer {} is {} px, which is no multiple of {} px",
                layer.name, layer.grid_size, self.grid
            );
            misfit = Some(if layer.kind == "IntGrid" {
                Misfit::Refused(problem)
            } else {
                Misfit::LeftOut(problem)
            });
        } else if !offset.iter().all(|&cells| is_whole(cells)) {
            misfit = Some(Misfit::Shifted(format!(
                "the offset of layer {} is no whole number of cells",
                layer.name
            )));
        }
        let scale = whole(scale).max(1);
        let first = self.level.rooms[room].cell(offset.map(|cells| whole(cells + 0.5)));
        let block = Block {
            size: [layer.columns, layer.rows].map(|squares| i64::from(squares) * scale),
            ..first
        };
        for squares in self.sheets(layer)? {
            self.level.patches.push(Patch {
                room,
                block,
                scale,
                squares,
                misfit: misfit.clone(),
            });
        }
        Ok(())
    }

    /// The squares of a layer. Tiles that are stacked go on further sheets, the topmost first.
    fn sheets(&mut self, layer: &'a Layer) -> Result<Vec<Squares>> {
        Size::new(layer.columns.into(), layer.rows.into(), 1)?;
        let count = layer.columns as usize * layer.rows as usize;
        if let Some(values) = &layer.int_grid_csv
            && layer.kind == "IntGrid"
        {
            if values.len() != count {
                return Err(misfit(layer));
            }
            let mut squares = Vec::with_capacity(count);
            for &value in values {
                squares.push(self.terrain(
                    layer,
                    if value == 0 {
                        Content::Empty
                    } else {
                        Content::Value(value)
                    },
                )?);
            }
            return Ok(vec![Squares::All(squares)]);
        }
        let mut sheets = vec![FxHashMap::default()];
        let mut depths = FxHashMap::<usize, usize>::default();
        for (square, content) in listed_contents(layer)?.into_iter().rev() {
            let depth = depths.entry(square).or_default();
            if *depth == sheets.len() {
                sheets.push(FxHashMap::default());
            }
            sheets[*depth].insert(square, self.terrain(layer, content)?);
            *depth += 1;
        }
        let mut rest = if depths.len() < count {
            Some(self.terrain(layer, Content::Empty)?)
        } else {
            None
        };
        let mut all = Vec::new();
        for listed in sheets {
            all.push(Squares::Some { listed, rest });
            rest = None;
        }
        Ok(all)
    }

    fn terrain(&mut self, layer: &'a Layer, content: Content) -> Result<TerrainId> {
        self.sources.budget.step()?;
        let key = (layer.name.as_str(), layer.tileset, layer.visible, content);
        if let Some(&known) = self.terrains.get(&key) {
            return Ok(known);
        }
        self.sources.reserve(Terrain::BYTES)?;
        let mut terrain = Terrain {
            traits: traits_of(layer),
            ..Terrain::default()
        };
        match content {
            Content::Empty => {}
            Content::Value(value) => self.describe_value(layer, value.into(), &mut terrain),
            Content::Tile { id, flips } => {
                self.describe_tile(layer, id.into(), &mut terrain);
                for (bit, flip) in [(1, Turn::FLIP_X), (2, Turn::FLIP_Y)] {
                    if flips & bit != 0 {
                        terrain.traits.turn = terrain.traits.turn.then(flip);
                    }
                }
            }
        }
        let id = self.level.terrains.push(terrain);
        self.terrains.insert(key, id);
        Ok(id)
    }

    fn describe_value(&self, layer: &Layer, value: i64, terrain: &mut Terrain) {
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

    fn describe_tile(&self, layer: &Layer, id: i64, terrain: &mut Terrain) {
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
        let Traits { tags, fields, .. } = &mut terrain.traits;
        for tag in tileset
            .enum_tags
            .iter()
            .filter(|tag| tag.tile_ids.contains(&id))
        {
            tags.push(tag.enum_value_id.clone());
            fields
                .entry("tag".to_owned())
                .or_default()
                .push(Value::Text(tag.enum_value_id.clone()));
        }
        if let Some(custom) = tileset
            .custom_data
            .iter()
            .find(|custom| custom.tile_id == id)
        {
            fields.insert("data".to_owned(), plain_values(&custom.data.trim().into()));
            // It is any text, and often JSON.
            let members: serde_json::Map<String, serde_json::Value> =
                serde_json::from_str(&custom.data).unwrap_or_default();
            for (name, value) in &members {
                fields.insert(format!("data.{name}"), plain_values(value));
            }
        }
    }

    fn entity(&self, instance: &Instance, layer: &Layer, room: RoomId) -> Entity {
        let def = self
            .defs
            .entities
            .iter()
            .find(|def| def.identifier == instance.class);
        let pivot = instance
            .pivot
            .or(def.map(|def| [def.pivot_x, def.pivot_y]))
            .unwrap_or_default();
        let size = match (instance.width, instance.height, def) {
            (Some(width), Some(height), _) => [width / self.grid, height / self.grid],
            (_, _, Some(def)) => [def.width / self.grid, def.height / self.grid],
            (_, _, None) => [1.0, 1.0],
        };
        let offset = self.offset_of(layer);
        let zero = self.level.rooms[room].cell([0, 0]);
        let point = [0, 1]
            .map(|axis| zero.corner[axis] as f64 + offset[axis] + instance.px[axis] / self.grid);
        let corner = [0, 1].map(|axis| point[axis] - pivot[axis] * size[axis]);
        let cells_a_square = f64::from(layer.grid_size) / self.grid;
        let mut fields = Fields::new();
        for field in &instance.field_instances {
            fields.insert(
                field.name.clone(),
                field_values(&field.value, offset, cells_a_square),
            );
        }
        let tags = instance.tags.as_ref().or(def.map(|def| &def.tags));
        let (block, outline) = Block::covering(corner, size, zero.floor);
        Entity {
            id: instance.iid.clone(),
            room,
            line: self.lines.get(&instance.iid).copied(),
            class: instance.class.clone(),
            name: String::new(),
            traits: Traits {
                fields,
                tags: tags.cloned().unwrap_or_default(),
                ..traits_of(layer)
            },
            // The pivot is also where in its square the entity is pinned: (0.5, 1) is on the square's bottom edge.
            anchor: [0, 1]
                .map(|axis| whole(point[axis] + (0.5 - pivot[axis]) * cells_a_square.min(1.0))),
            block,
            outline,
        }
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
        let [x, y] = tile.px.map(|pixels| (pixels / layer.grid_size) as usize);
        if x >= columns || y >= rows {
            return Err(misfit(layer));
        }
        contents.push((
            y * columns + x,
            Content::Tile {
                id: tile.t,
                flips: tile.f,
            },
        ));
    }
    Ok(contents)
}

fn field_values(json: &serde_json::Value, offset: [f64; 2], square: f64) -> Vec<Value> {
    if let Some(items) = json.as_array() {
        items
            .iter()
            .flat_map(|item| field_values(item, offset, square))
            .collect()
    } else if let Some(id) = json["entityIid"].as_str() {
        vec![Value::Reference(id.to_owned())]
    } else if let (Some(x), Some(y)) = (json["cx"].as_f64(), json["cy"].as_f64()) {
        vec![Value::Point([
            whole(offset[0] + (x + 0.5) * square),
            whole(offset[1] + (y + 0.5) * square),
        ])]
    } else {
        plain_values(json)
    }
}
