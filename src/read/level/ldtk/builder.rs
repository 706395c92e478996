//! Turns the layers and entities of LDtk levels into patches and entities.

use std::rc::Rc;

use super::Placed;
use super::document::{Definitions, Field, Instance, Layer};
use super::tiles::Sheets;
use crate::base::Result;
use crate::read::level::shape::{Offsets, whole};
use crate::read::level::{
    self, Block, Entity, Fields, Level, Misfit, Patch, Room, RoomId, Traits, Value, plain_values,
};
use crate::read::source::Sources;

pub(super) struct Builder<'a> {
    defs: &'a Definitions,
    /// Pixels a cell.
    grid: f64,
    pub level: Level,
    sources: &'a Sources<'a>,
}

/// A layer, with what it has from its level.
struct Surroundings<'a> {
    room: RoomId,
    traits: Traits,
    offsets: &'a Offsets,
    placed: &'a Placed<'a>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(defs: &'a Definitions, grid: f64, sources: &'a Sources<'a>) -> Self {
        Self {
            defs,
            grid,
            level: Level::default(),
            sources,
        }
    }

    pub(super) fn add(&mut self, placed: &Placed<'_>) -> Result<()> {
        let level = placed.level;
        let position = placed.corner.map(|pixels| pixels / self.grid);
        let corner = position.map(|cells| whole(cells + 0.5));
        let size = [level.px_wid, level.px_hei]
            .map(|pixels| whole((f64::from(pixels) / self.grid).ceil()));
        let room = self.level.rooms.push(Room {
            file: placed.file.to_owned(),
            name: level.identifier.clone(),
            zero: corner,
            blocks: vec![Block {
                corner,
                size,
                floor: level.world_depth.into(),
            }],
            shift: [0, 1].map(|axis| position[axis] - corner[axis] as f64),
        });
        let layers = level.layer_instances.as_deref().unwrap_or_default();
        let mut offsets = Offsets::default();
        for layer in layers {
            match layer.kind.as_str() {
                "Entities" => offsets.of_entities.push(self.offset_of(layer)),
                "AutoLayer" => {}
                _ => offsets.of_terrain.push(self.offset_of(layer)),
            }
        }
        let mut fields = Fields::new();
        add_fields(&level.field_instances, [0.0; 2], 1.0, &mut fields);
        for layer in layers {
            let own = level::Layer {
                name: layer.name.clone(),
                level: level.identifier.clone(),
                is_hidden: layer.visible == Some(false),
                ..level::Layer::default()
            };
            let traits = Traits {
                layer: Rc::new(own),
                fields: fields.clone(),
                ..Traits::default()
            };
            let around = Surroundings {
                room,
                traits,
                offsets: &offsets,
                placed,
            };
            for instance in layer.entity_instances.iter().rev() {
                self.sources.budget.spend(256 + self.defs.entities.len())?;
                self.sources.reserve(around.traits.bytes())?;
                let entity = self.entity(instance, layer, &around);
                self.level.entities.push(entity);
            }
            if layer.kind != "Entities" {
                self.add_terrain(layer, &around)?;
            }
        }
        Ok(())
    }

    /// In cells.
    fn offset_of(&self, layer: &Layer) -> [f64; 2] {
        [layer.offset_x / self.grid, layer.offset_y / self.grid]
    }

    fn add_terrain(&mut self, layer: &Layer, around: &Surroundings<'_>) -> Result<()> {
        let room = around.room;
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
        } else if around.offsets.is_out_of_line(offset) {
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
        let lines = around.placed.lines.get(&layer.iid);
        let sheets = Sheets::new(
            layer,
            self.defs,
            &around.traits,
            &mut self.level.terrains,
            self.sources,
        );
        for squares in sheets.read()? {
            self.level.patches.push(Patch {
                room,
                block,
                scale,
                squares,
                misfit: misfit.clone(),
                lines: lines.cloned().unwrap_or_default(),
            });
        }
        Ok(())
    }

    fn entity(&self, instance: &Instance, layer: &Layer, around: &Surroundings<'_>) -> Entity {
        let room = around.room;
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
        let offset = around.offsets.for_entities(self.offset_of(layer));
        let zero = self.level.rooms[room].cell([0, 0]);
        let point = [0, 1]
            .map(|axis| zero.corner[axis] as f64 + offset[axis] + instance.px[axis] / self.grid);
        let corner = [0, 1].map(|axis| point[axis] - pivot[axis] * size[axis]);
        let cells_a_square = f64::from(layer.grid_size) / self.grid;
        let mut traits = around.traits.clone();
        add_fields(
            &instance.field_instances,
            offset,
            cells_a_square,
            &mut traits.fields,
        );
        let tags = instance.tags.as_ref().or(def.map(|def| &def.tags));
        traits.tags = tags.cloned().unwrap_or_default();
        let (block, outline) = Block::covering(corner, size, zero.floor);
        Entity {
            id: instance.iid.clone(),
            room,
            line: around
                .placed
                .lines
                .get(&instance.iid)
                .and_then(|lines| lines.of(0)),
            class: instance.class.clone(),
            name: String::new(),
            aliases: Vec::new(),
            traits,
            // The pivot is also where in its square the entity is pinned: (0.5, 1) is on the square's bottom edge.
            anchor: [0, 1]
                .map(|axis| whole(point[axis] + (0.5 - pivot[axis]) * cells_a_square.min(1.0))),
            block,
            outline,
        }
    }
}

/// `square` is the cells to a square of the layer's grid, in which points are given.
fn add_fields(instances: &[Field], offset: [f64; 2], square: f64, fields: &mut Fields) {
    for field in instances {
        fields.insert(
            field.name.clone(),
            field_values(&field.value, offset, square),
        );
    }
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
