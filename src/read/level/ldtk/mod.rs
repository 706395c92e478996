//! LDtk projects (`.ldtk`) and levels in files of their own (`.ldtkl`).

mod document;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use document::{Definitions, Instance, Layer, Node};
use rustc_hash::FxHashMap;

use super::{
    Block, Entity, Fields, Level, Patch, Squares, Terrain, TerrainId, Value, plain_values, whole,
};
use crate::error::{Error, ErrorKind, Result};
use crate::map::Size;
use crate::read::resolver::normalised;
use crate::read::source::{Sources, folder_of};
use crate::text::{listed, nearest};

/// What a layer stores for a square with nothing on it. Otherwise it is an IntGrid value, or one more than a
/// tile's id.
const EMPTY: u32 = 0;
/// The levels that an error names, which is a few lines.
const MOST_LEVELS_NAMED: usize = 20;

pub(in crate::read) fn read(
    text: &str,
    path: &Path,
    wanted: Option<&str>,
    sources: &Sources<'_>,
) -> Result<Level> {
    let read_file = |path: &Path| sources.parse(path, |text| sources.json::<Node>(text));
    let mut root: Node = sources.json(text)?;
    let mut defs = std::mem::take(&mut root.defs);
    let is_one_level = root.layer_instances.is_some();
    if is_one_level {
        // Only the project names the values.
        let project = project_of(path);
        if sources.exists(&project) {
            defs = read_file(&project)?.defs;
        }
    }
    let (layout, mut levels) = if is_one_level {
        (None, pick(vec![root], wanted)?)
    } else {
        levels_of(root, wanted)?
    };
    for level in &mut levels {
        if let (None, Some(file)) = (&level.layer_instances, &level.external_rel_path) {
            level.layer_instances = read_file(&folder_of(path).join(file))?.layer_instances;
        }
    }
    arrange(&mut levels, layout.as_deref());

    let mut builder = Builder {
        defs: &defs,
        grid: cell_size(&levels)?,
        level: Level::default(),
        terrains: FxHashMap::default(),
        sources,
    };
    for level in &levels {
        builder.add(level)?;
    }
    Ok(builder.level)
}

/// LDtk saves `Game.ldtk` beside the folder `Game` of its levels.
fn project_of(level: &Path) -> PathBuf {
    let mut folder = normalised(folder_of(level));
    if folder.file_name().is_none() {
        folder = normalised(&std::path::absolute(folder.join(".")).unwrap_or_default());
    }
    folder.with_added_extension("ldtk")
}

/// The layout of the world, and the levels to read.
fn levels_of(mut project: Node, wanted: Option<&str>) -> Result<(Option<String>, Vec<Node>)> {
    let mut worlds = std::mem::take(&mut project.worlds);
    worlds.push(project);
    worlds.retain(|world| !world.levels.is_empty());
    if worlds.len() > 1 && wanted.is_none() {
        return Err(
            Error::of_kind(ErrorKind::LevelNeeded, "the project has several worlds")
                .with_help("pick a world or a level by its name"),
        );
    }
    match worlds
        .iter()
        .position(|world| wanted.is_none_or(|name| world.identifier == name))
    {
        Some(index) => {
            let world = worlds.swap_remove(index);
            Ok((world.world_layout, world.levels))
        }
        None if worlds.is_empty() => Err(Error::new(
            "this is not an LDtk project or level: it has no levels and no layers",
        )),
        None => Ok((
            None,
            pick(
                worlds.into_iter().flat_map(|world| world.levels).collect(),
                wanted,
            )?,
        )),
    }
}

fn pick(mut levels: Vec<Node>, wanted: Option<&str>) -> Result<Vec<Node>> {
    let Some(name) = wanted else {
        return Ok(levels);
    };
    if let Some(index) = levels.iter().position(|level| level.identifier == name) {
        return Ok(vec![levels.swap_remove(index)]);
    }
    let names = || levels.iter().map(|level| level.identifier.as_str());
    Err(Error::new(format!(
        "there is no level `{name}`, perhaps `{}`",
        nearest(name, names()).unwrap_or_default()
    ))
    .with_help(format!(
        "the levels are {}",
        listed(names().map(str::to_owned), MOST_LEVELS_NAMED)
    )))
}

/// Linear layouts store no positions: their levels follow one another.
fn arrange(levels: &mut [Node], layout: Option<&str>) {
    let is_alone = levels.len() == 1;
    let mut right = 0i32;
    let mut bottom = 0i32;
    for level in levels {
        let corner = match layout {
            _ if is_alone => [0, 0],
            Some("LinearHorizontal") => [right, 0],
            Some("LinearVertical") => [0, bottom],
            _ => continue,
        };
        level.world_x = corner[0];
        level.world_y = corner[1];
        right = right.saturating_add_unsigned(level.px_wid);
        bottom = bottom.saturating_add_unsigned(level.px_hei);
    }
}

/// The side of a cell in pixels: that of the finest IntGrid layer or, with none, of the finest tile layer.
fn cell_size(levels: &[Node]) -> Result<f64> {
    let layers = || {
        levels
            .iter()
            .flat_map(|level| level.layer_instances.iter().flatten())
    };
    let finest = layers()
        .map(|layer| {
            (
                layer.kind != "IntGrid",
                layer.kind != "Tiles",
                layer.grid_size,
            )
        })
        .min();
    match finest {
        Some((.., size)) if layers().all(|layer| layer.grid_size > 0) => Ok(size.into()),
        _ => Err(Error::new(
            "the level has no layers, or one with a grid size of 0",
        )),
    }
}

struct Builder<'a> {
    defs: &'a Definitions,
    grid: f64,
    level: Level,
    /// By layer, tileset and stored value.
    terrains: FxHashMap<(&'a str, Option<i64>, u32), TerrainId>,
    sources: &'a Sources<'a>,
}

impl<'a> Builder<'a> {
    fn add(&mut self, level: &'a Node) -> Result<()> {
        // A level that lies between cells of the world moves to the nearest, with all that is in it.
        let corner =
            [level.world_x, level.world_y].map(|pixels| whole(f64::from(pixels) / self.grid + 0.5));
        let size = [level.px_wid, level.px_hei]
            .map(|pixels| whole((f64::from(pixels) / self.grid).ceil()));
        let room = Block {
            corner,
            size,
            floor: level.world_depth.into(),
        };
        self.level.rooms.push(room);
        for layer in level.layer_instances.iter().flatten() {
            let origin = [
                corner[0] as f64 + layer.offset_x / self.grid,
                corner[1] as f64 + layer.offset_y / self.grid,
            ];
            match layer.kind.as_str() {
                "Entities" => {
                    for instance in layer.entity_instances.iter().rev() {
                        self.sources.budget.spend(256 + self.defs.entities.len())?;
                        let entity = self.entity(instance, layer, origin, room.floor);
                        self.level.entities.push(entity);
                    }
                }
                "IntGrid" | "Tiles" => self.add_terrain(layer, origin, room.floor)?,
                // An auto-layer only dresses an IntGrid layer, which is read itself.
                _ => {}
            }
        }
        Ok(())
    }

    fn add_terrain(&mut self, layer: &'a Layer, origin: [f64; 2], floor: i64) -> Result<()> {
        let scale = f64::from(layer.grid_size) / self.grid;
        if scale.fract() != 0.0 {
            let problem = format!(
                "the grid of layer {} is {} px, which is no multiple of {} px",
                layer.name, layer.grid_size, self.grid
            );
            if layer.kind == "IntGrid" {
                return Err(
                    Error::new(problem).with_help("give the IntGrid layers grids that nest")
                );
            }
            self.level
                .notes
                .push(format!("{problem}, so it is left out"));
            return Ok(());
        }
        let squares = self.squares(layer)?;
        let scale = whole(scale);
        let size = [layer.columns, layer.rows].map(|squares| i64::from(squares) * scale);
        self.level.patches.push(Patch {
            block: Block {
                corner: origin.map(|cells| whole(cells + 0.5)),
                size,
                floor,
            },
            scale,
            squares,
        });
        Ok(())
    }

    fn squares(&mut self, layer: &'a Layer) -> Result<Squares> {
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
                squares.push(self.terrain(layer, value)?);
            }
            return Ok(Squares::All(squares));
        }
        let mut listed = FxHashMap::default();
        for (square, value) in listed_values(layer)? {
            listed.insert(square, self.terrain(layer, value)?);
        }
        let rest = if listed.len() < count {
            Some(self.terrain(layer, EMPTY)?)
        } else {
            None
        };
        Ok(Squares::Some { listed, rest })
    }

    fn terrain(&mut self, layer: &'a Layer, stored: u32) -> Result<TerrainId> {
        self.sources.budget.spend(4)?;
        let key = (layer.name.as_str(), layer.tileset, stored);
        if let Some(&known) = self.terrains.get(&key) {
            return Ok(known);
        }
        self.sources.reserve(Terrain::BYTES)?;
        let mut terrain = Terrain {
            layer: layer.name.clone(),
            ..Terrain::default()
        };
        if stored != EMPTY && layer.kind == "IntGrid" {
            terrain.value = Some(stored.into());
            terrain.name = self.value_name(layer, stored.into()).unwrap_or_default();
        } else if stored != EMPTY {
            self.describe_tile(layer, i64::from(stored) - 1, &mut terrain);
        }
        let id = self.level.terrains.push(terrain);
        self.terrains.insert(key, id);
        Ok(id)
    }

    fn value_name(&self, layer: &Layer, value: i64) -> Option<String> {
        for layer_def in self
            .defs
            .layers
            .iter()
            .filter(|def| def.identifier == layer.name)
        {
            for (position, def) in (1..).zip(&layer_def.int_grid_values) {
                if def.value.unwrap_or(position) == value {
                    return def.identifier.clone();
                }
            }
        }
        None
    }

    fn describe_tile(&self, layer: &Layer, id: i64, terrain: &mut Terrain) {
        terrain.value = Some(id);
        let Some(tileset) = self
            .defs
            .tilesets
            .iter()
            .find(|tileset| Some(tileset.uid) == layer.tileset)
        else {
            return;
        };
        terrain.tileset = tileset.identifier.clone();
        for tag in tileset
            .enum_tags
            .iter()
            .filter(|tag| tag.tile_ids.contains(&id))
        {
            let tags = terrain.fields.entry("tag".to_owned()).or_default();
            tags.push(Value::Text(tag.enum_value_id.clone()));
        }
    }

    fn entity(&self, instance: &Instance, layer: &Layer, origin: [f64; 2], floor: i64) -> Entity {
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
        let point = [0, 1].map(|axis| origin[axis] + instance.px[axis] / self.grid);
        let corner = [0, 1].map(|axis| point[axis] - pivot[axis] * size[axis]);
        let cells_a_square = f64::from(layer.grid_size) / self.grid;
        let mut fields = Fields::new();
        for field in &instance.field_instances {
            fields.insert(
                field.name.clone(),
                field_values(&field.value, origin, cells_a_square),
            );
        }
        Entity {
            id: instance.iid.clone(),
            layer: layer.name.clone(),
            class: instance.class.clone(),
            name: String::new(),
            fields,
            // The pivot is also where in its cell the entity is pinned: (0.5, 1) is on the cell's bottom edge.
            anchor: [0, 1].map(|axis| whole(point[axis] + 0.5 - pivot[axis])),
            block: Block::covering(corner, size, floor),
        }
    }
}

fn misfit(layer: &Layer) -> Error {
    Error::new(format!(
        "the data of layer {} does not fit its size of {} × {}",
        layer.name, layer.columns, layer.rows
    ))
}

/// The stored value of each square that is not empty, for a layer that lists only those.
fn listed_values(layer: &Layer) -> Result<BTreeMap<usize, u32>> {
    let columns = layer.columns as usize;
    let rows = layer.rows as usize;
    let mut values = BTreeMap::new();
    for sparse in layer.int_grid.iter().flatten() {
        if sparse.coord_id >= columns * rows {
            return Err(misfit(layer));
        }
        values.insert(sparse.coord_id, sparse.v.saturating_add(1));
    }
    for tile in &layer.grid_tiles {
        let [x, y] = tile.px.map(|pixels| (pixels / layer.grid_size) as usize);
        if x >= columns || y >= rows {
            return Err(misfit(layer));
        }
        values.insert(y * columns + x, tile.t.saturating_add(1));
    }
    Ok(values)
}

fn field_values(json: &serde_json::Value, origin: [f64; 2], square: f64) -> Vec<Value> {
    if let Some(items) = json.as_array() {
        items
            .iter()
            .flat_map(|item| field_values(item, origin, square))
            .collect()
    } else if let Some(id) = json["entityIid"].as_str() {
        vec![Value::Reference(id.to_owned())]
    } else if let (Some(x), Some(y)) = (json["cx"].as_f64(), json["cy"].as_f64()) {
        vec![Value::Point([
            whole(origin[0] + (x + 0.5) * square),
            whole(origin[1] + (y + 0.5) * square),
        ])]
    } else {
        plain_values(json)
    }
}
