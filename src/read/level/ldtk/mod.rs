//! LDtk projects (`.ldtk`) and levels in files of their own (`.ldtkl`).

mod document;

use std::path::Path;

use document::{Definitions, Instance, Layer, Node, SparseValue};
use rustc_hash::FxHashMap;

use super::{Block, Entity, Level, Patch, Terrain, Value, plain_values, whole};
use crate::error::{Error, Result};
use crate::map::Map;
use crate::read::source::{folder_of, parse_file};
use crate::read::syntax::from_json;
use crate::text::{listed, nearest};

pub(in crate::read) fn read(text: &str, path: &Path, wanted: Option<&str>) -> Result<Level> {
    let mut root: Node = from_json(text)?;
    let mut defs = std::mem::take(&mut root.defs);
    let (layout, mut levels) = if root.layer_instances.is_some() {
        // LDtk saves `Game.ldtk` beside the folder `Game` of its levels, and only the project names the values.
        let mut project = std::path::absolute(folder_of(path).join("."))
            .unwrap_or_default()
            .components()
            .as_path()
            .as_os_str()
            .to_owned();
        project.push(".ldtk");
        if Path::new(&project).is_file() {
            defs = parse_file(Path::new(&project), |text| from_json::<Node>(text))?.defs;
        }
        (None, pick(vec![root], wanted)?)
    } else {
        levels_of(root, wanted)?
    };
    for level in &mut levels {
        if let (None, Some(file)) = (&level.layer_instances, &level.external_rel_path) {
            level.layer_instances =
                parse_file(&folder_of(path).join(file), |text| from_json::<Node>(text))?
                    .layer_instances;
        }
    }
    arrange(&mut levels, layout.as_deref());

    let mut builder = Builder {
        defs: &defs,
        grid: cell_size(&levels)?,
        level: Level::default(),
        terrains: FxHashMap::default(),
    };
    levels.iter().try_for_each(|level| builder.add(level))?;
    Ok(builder.level)
}

/// The layout of the world, and the levels to read.
fn levels_of(mut project: Node, wanted: Option<&str>) -> Result<(Option<String>, Vec<Node>)> {
    let mut worlds = std::mem::take(&mut project.worlds);
    worlds.push(project);
    worlds.retain(|world| !world.levels.is_empty());
    if worlds.len() > 1 && wanted.is_none() {
        return Err(Error::new("the project has several worlds")
            .with_help("pick a world or a level by its name, with --level"));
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
        listed(names().map(str::to_owned), 20)
    )))
}

/// Linear layouts store no positions: their levels follow one another.
fn arrange(levels: &mut [Node], layout: Option<&str>) {
    let (mut x, mut y, alone) = (0i32, 0i32, levels.len() == 1);
    for level in levels {
        match layout {
            _ if alone => (level.world_x, level.world_y) = (0, 0),
            Some("LinearHorizontal") => (level.world_x, level.world_y) = (x, 0),
            Some("LinearVertical") => (level.world_x, level.world_y) = (0, y),
            _ => {}
        }
        (x, y) = (
            x.saturating_add_unsigned(level.px_wid),
            y.saturating_add_unsigned(level.px_hei),
        );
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
    terrains: FxHashMap<(&'a str, Option<i64>, u32), u32>,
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
                    let entities: Vec<_> = layer
                        .entity_instances
                        .iter()
                        .rev()
                        .map(|instance| self.entity(instance, layer, origin, room.floor))
                        .collect();
                    self.level.entities.extend(entities);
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
        let squares = values(layer)?
            .into_iter()
            .map(|value| self.terrain(layer, value))
            .collect();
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

    /// `stored` is 0 for an empty square, else an IntGrid value or one more than a tile's id.
    fn terrain(&mut self, layer: &'a Layer, stored: u32) -> u32 {
        *self
            .terrains
            .entry((&layer.name, layer.tileset, stored))
            .or_insert_with(|| {
                let mut terrain = Terrain {
                    layer: layer.name.clone(),
                    ..Terrain::default()
                };
                if stored > 0 && layer.kind == "IntGrid" {
                    terrain.value = Some(stored.into());
                    let known = self
                        .defs
                        .layers
                        .iter()
                        .filter(|def| def.identifier == layer.name)
                        .flat_map(|def| (1..).zip(&def.int_grid_values));
                    let found = known
                        .into_iter()
                        .find(|(place, def)| def.value.unwrap_or(*place) == i64::from(stored));
                    terrain.name = found
                        .and_then(|(_, def)| def.identifier.clone())
                        .unwrap_or_default();
                } else if stored > 0 {
                    let id = i64::from(stored) - 1;
                    terrain.value = Some(id);
                    if let Some(tileset) = self
                        .defs
                        .tilesets
                        .iter()
                        .find(|tileset| Some(tileset.uid) == layer.tileset)
                    {
                        terrain.tileset = tileset.identifier.clone();
                        for tag in tileset
                            .enum_tags
                            .iter()
                            .filter(|tag| tag.tile_ids.contains(&id))
                        {
                            terrain
                                .fields
                                .entry("tag".to_owned())
                                .or_default()
                                .push(Value::Text(tag.enum_value_id.clone()));
                        }
                    }
                }
                self.level.terrains.push(terrain);
                self.level.terrains.len() as u32 - 1
            })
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
        let pixels = instance
            .width
            .zip(instance.height)
            .or(def.map(|def| (def.width, def.height)));
        let size = pixels.map_or([1.0; 2], |(width, height)| {
            [width / self.grid, height / self.grid]
        });
        let point = [0, 1].map(|axis| origin[axis] + instance.px[axis] / self.grid);
        let square = f64::from(layer.grid_size) / self.grid;
        Entity {
            id: instance.iid.clone(),
            layer: layer.name.clone(),
            class: instance.class.clone(),
            name: String::new(),
            fields: instance
                .field_instances
                .iter()
                .map(|field| {
                    (
                        field.name.clone(),
                        field_values(&field.value, origin, square),
                    )
                })
                .collect(),
            // The pivot is also where in its cell the entity is pinned: (0.5, 1) is on the cell's bottom edge.
            anchor: [0, 1].map(|axis| whole(point[axis] + 0.5 - pivot[axis])),
            block: Block::covering(
                [0, 1].map(|axis| point[axis] - pivot[axis] * size[axis]),
                size,
                floor,
            ),
        }
    }
}

/// The stored value of each square of a layer, row by row.
fn values(layer: &Layer) -> Result<Vec<u32>> {
    Map::check_size(layer.columns.into(), layer.rows.into(), 1)?;
    let (columns, count) = (
        layer.columns as usize,
        layer.columns as usize * layer.rows as usize,
    );
    let misfit = || {
        Error::new(format!(
            "the data of layer {} does not fit its size of {columns} × {}",
            layer.name, layer.rows
        ))
    };
    if let Some(values) = layer
        .int_grid_csv
        .as_ref()
        .filter(|_| layer.kind == "IntGrid")
    {
        return if values.len() == count {
            Ok(values.clone())
        } else {
            Err(misfit())
        };
    }
    let mut values = vec![0; count];
    for &SparseValue { coord_id, v } in layer.int_grid.iter().flatten() {
        *values.get_mut(coord_id).ok_or_else(misfit)? = v.saturating_add(1);
    }
    for tile in &layer.grid_tiles {
        let [x, y] = tile.px.map(|pixels| (pixels / layer.grid_size) as usize);
        *values
            .get_mut(y * columns + x)
            .filter(|_| x < columns)
            .ok_or_else(misfit)? = tile.t.saturating_add(1);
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
