//! One Tiled map: its layers, tiles and objects.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::document::{self, Data, Document, Object, Properties};
use super::files::{Files, parse};
use super::grid::Grid;
use super::lists::LinesOfData;
use super::object::Resolved;
use super::properties::FieldMaker;
use super::tiles::{TileRef, Tilesets, without_flips};
use super::{data, name_of, xml};
use crate::base::Result;
use crate::base::text::listed;
use crate::geometry::Point;
use crate::map::Unclear;
use crate::read::level::figure::Placed;
use crate::read::level::shape::{Offsets, whole};
use crate::read::level::starter::{sounds_like, warns_of_terrain};
use crate::read::level::{
    Block, Entity, Fields, Layer, Level, Misfit, Outline, Patch, Remark, Room, RoomId, Squares,
    Terrain, TerrainId, Traits,
};
use crate::read::source::folder_of;

/// A map is a level of one room.
const ROOM: RoomId = RoomId::from_raw_unchecked(0);
/// An entity with its names, apart from its fields and outline.
const BYTES_AN_ENTITY: usize = 512;
/// The classes or projects that one doubt names, which is about a line.
const MOST_NAMED: usize = 8;

pub(super) fn read(text: &str, path: &Path, files: &mut Files<'_>) -> Result<(Level, Grid)> {
    let mut map: Document = parse(text, "map", xml::map, files.sources)?;
    let grid = Grid::of(&map)?;
    let projects = files.projects_of(path)?;
    let mut builder = Builder {
        is_infinite: map.infinite,
        grid,
        folder: folder_of(path),
        tilesets: files.tilesets(std::mem::take(&mut map.tilesets), folder_of(path))?,
        maker: FieldMaker {
            types: projects
                .first()
                .map_or(&[], |(_, project)| &project.property_types),
            sources: files.sources,
            unknown_classes: RefCell::default(),
            made: 0.into(),
            made_earlier: 0.into(),
        },
        files,
        line_ends: text
            .match_indices('\n')
            .map(|(offset, _)| text.len() - offset)
            .collect(),
        lines: LinesOfData::find(text, &map.layers),
        offsets: Offsets::default(),
        level: Level {
            is_tiled: true,
            ..Level::default()
        },
    };
    let name = name_of(path);
    let whole_map = Surroundings {
        fields: builder.fields_of(&map.class, &map.properties)?,
        layer: Rc::new(Layer {
            level: name.clone(),
            ..Layer::default()
        }),
        ..Surroundings::default()
    };
    builder.note_offsets(&map.layers, [0.0; 2]);
    builder.add_layers(&map.layers, &whole_map)?;

    let mut level = builder.level;
    let mut blocks: Vec<Block> = level
        .patches
        .iter()
        .filter(|_| map.infinite)
        .map(|patch| patch.block)
        .collect();
    if blocks.is_empty() {
        blocks.push(Block {
            corner: [0; 2],
            size: [map.width.into(), map.height.into()],
            floor: 0,
        });
    }

    level.rooms.push(Room {
        file: path.to_owned(),
        name,
        zero: [0, 0],
        blocks,
        shift: [0.0; 2],
    });

    let mut remark = |message: String| {
        level.remarks.push(Remark {
            cause: Unclear::ClassDefaults,
            room: ROOM,
            message,
        })
    };
    let unknown_classes = builder.maker.unknown_classes.into_inner();
    if !unknown_classes.is_empty() {
        let classes = listed(unknown_classes, MOST_NAMED);
        remark(format!(
            "no Tiled project was found that defines {classes}, so members that keep their defaults are unknown"
        ));
    }
    if let Some(file) = projects
        .first()
        .and_then(|(_, project)| project.missing.as_ref())
    {
        remark(format!(
            "the project's object types are in {}, which is not there, so their defaults are unknown",
            file.display()
        ));
    }
    if projects.len() > 1 {
        let names = listed(
            projects.iter().map(|(path, _)| path.display().to_string()),
            MOST_NAMED,
        );
        remark(format!(
            "the map lies in the Tiled projects {names}, and the defaults of classes are those of the first"
        ));
    }
    Ok((level, grid))
}

/// A layer, with all that it has from the groups round it.
#[derive(Default)]
struct Surroundings {
    layer: Rc<Layer>,
    fields: Fields,
    /// The names of those that are not the whole map's.
    properties: Vec<String>,
    /// On the screen.
    offset: [f64; 2],
}

struct Builder<'a, 'files> {
    is_infinite: bool,
    grid: Grid,
    folder: &'a Path,
    tilesets: Tilesets,
    maker: FieldMaker<'a>,
    files: &'a mut Files<'files>,
    /// For each line end, the bytes from it to the end of the file.
    line_ends: Vec<usize>,
    lines: LinesOfData,
    offsets: Offsets,
    level: Level,
}

/// The terrain of each global id that a layer has used.
type KnownTiles = FxHashMap<u32, TerrainId>;

impl Builder<'_, '_> {
    fn in_cells(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let Point { x, y } = self.grid.cells_of_screen(Point::new(x, y));
        [x, y]
    }

    fn note_offsets(&mut self, layers: &[document::Layer], outer: [f64; 2]) {
        for layer in layers {
            let offset = [outer[0] + layer.offsetx, outer[1] + layer.offsety];
            let cells = self.in_cells(offset);
            if layer.data.is_some() || !layer.chunks.is_empty() {
                self.offsets.of_terrain.push(cells);
            } else if !layer.objects.is_empty() {
                self.offsets.of_entities.push(cells);
            }
            self.note_offsets(&layer.layers, offset);
        }
    }

    /// Tiled stores the bottom layer first.
    fn add_layers(&mut self, layers: &[document::Layer], group: &Surroundings) -> Result<()> {
        for layer in layers.iter().rev() {
            let own = self.surroundings_of(layer, group)?;
            self.add_layers(&layer.layers, &own)?;
            self.add_tiles(layer, &own)?;
            for object in layer.objects.iter().rev() {
                self.add_object(object, &own)?;
            }
        }
        Ok(())
    }

    fn surroundings_of(
        &self,
        layer: &document::Layer,
        group: &Surroundings,
    ) -> Result<Surroundings> {
        let own = self.fields_of(&layer.class, &layer.properties)?;
        let properties = group.properties.iter().chain(own.keys()).cloned().collect();
        let mut fields = self.maker.copy(&group.fields)?;
        fields.extend(own);
        let with = |outer: &[String], own: &String| {
            outer
                .iter()
                .chain([own])
                .filter(|name| !name.is_empty())
                .cloned()
                .collect()
        };
        Ok(Surroundings {
            layer: Rc::new(Layer {
                name: layer.name.clone(),
                classes: with(&group.layer.classes, &layer.class),
                groups: with(&group.layer.groups, &group.layer.name),
                level: group.layer.level.clone(),
                is_hidden: group.layer.is_hidden || layer.visible == Some(false),
            }),
            fields,
            properties,
            offset: [
                group.offset[0] + layer.offsetx,
                group.offset[1] + layer.offsety,
            ],
        })
    }

    fn fields_of(&self, class: &str, properties: &Properties) -> Result<Fields> {
        let mut fields = Fields::new();
        self.maker.add_defaults(class, &mut fields)?;
        self.maker.add(&properties.0, &mut fields)?;
        Ok(fields)
    }

    fn add_tiles(&mut self, layer: &document::Layer, around: &Surroundings) -> Result<()> {
        let mut rectangles: Vec<(&Data, [i32; 2], [u32; 2])> = Vec::new();
        for chunk in &layer.chunks {
            rectangles.push((&chunk.data, [chunk.x, chunk.y], [chunk.width, chunk.height]));
        }
        if let Some(data) = &layer.data
            && !self.is_infinite
        {
            rectangles.push((data, [0, 0], [layer.width, layer.height]));
        }
        let offset = self.in_cells(around.offset);
        let misfit = self.offsets.is_out_of_line(offset).then(|| {
            Misfit::Shifted(format!(
                "the offset of layer {} is no whole number of cells",
                layer.name
            ))
        });
        let mut known = KnownTiles::default();
        for (data, [x, y], size) in rectangles {
            let gids = data::tiles(layer, data, size, self.files.sources)?;
            // Collected like this, the terrains take the place of the ids in memory.
            let squares = gids
                .into_iter()
                .map(|gid| self.terrain(around, gid, &mut known));
            let squares = Squares::All(squares.collect::<Result<_>>()?);
            let corner = [
                whole(offset[0] + 0.5) + i64::from(x),
                whole(offset[1] + 0.5) + i64::from(y),
            ];
            let block = Block {
                corner,
                size: size.map(i64::from),
                floor: 0,
            };
            self.level.patches.push(Patch {
                room: ROOM,
                block,
                scale: 1,
                squares,
                misfit: misfit.clone(),
                lines: self.lines.take(data),
            });
        }
        Ok(())
    }

    fn terrain(
        &mut self,
        around: &Surroundings,
        gid: u32,
        known: &mut KnownTiles,
    ) -> Result<TerrainId> {
        self.files.sources.budget.step()?;
        if let Some(&id) = known.get(&gid) {
            return Ok(id);
        }
        self.files.sources.reserve(Terrain::BYTES)?;
        let mut terrain = Terrain {
            value: Some(i64::from(without_flips(gid))).filter(|&gid| gid != 0),
            tileset: Some(String::new()),
            traits: Traits {
                turn: self.grid.turn_of(gid),
                ..self.traits_of(around)?
            },
            ..Terrain::default()
        };
        if let Some(found) = self.tilesets.look_up(gid) {
            self.describe(found, around, &mut terrain)?;
        }
        let id = self.level.terrains.push(terrain);
        known.insert(gid, id);
        Ok(id)
    }

    /// Layers and tilesets mostly have properties for drawing them. Only those that sound like terrain need a rule.
    fn describe(
        &self,
        found: TileRef<'_>,
        around: &Surroundings,
        terrain: &mut Terrain,
    ) -> Result<()> {
        let tileset = found.tileset;
        terrain.value = Some(found.id.into());
        terrain.tileset = Some(tileset.name.clone());
        terrain.name = found.class().to_owned();
        if terrain.name.is_empty() && sounds_like(&tileset.class, &["wall", "hazard", "ice"]) {
            terrain.name.clone_from(&tileset.class);
        }
        terrain.is_missing = found.is_missing();
        terrain.overhangs = self.grid.is_overhung_by(found);
        terrain.traits.collision = found.collision();

        let of_tileset = self.fields_of(&tileset.class, &tileset.properties)?;
        let shared: BTreeSet<String> = around
            .properties
            .iter()
            .chain(of_tileset.keys())
            .cloned()
            .collect();
        terrain.traits.fields.extend(of_tileset);
        if let Some(tile) = found.tile {
            terrain.add_properties(self.fields_of(&tile.class, &tile.properties)?);
        }
        for name in shared {
            if !terrain.properties.contains(&name)
                && warns_of_terrain(&name, &terrain.traits.fields[&name])
            {
                terrain.properties.push(name);
            }
        }
        Ok(())
    }

    fn traits_of(&self, around: &Surroundings) -> Result<Traits> {
        Ok(Traits {
            layer: Rc::clone(&around.layer),
            fields: self.maker.copy(&around.fields)?,
            ..Traits::default()
        })
    }

    fn add_object(&mut self, own: &Object, around: &Surroundings) -> Result<()> {
        let base = match &own.template {
            Some(file) => self.files.template(&self.folder.join(file))?,
            None => Rc::default(),
        };
        let object = Resolved::new(own, &base, &self.tilesets);
        let mut traits = Traits {
            collision: object.tile.and_then(|tile| tile.collision()),
            turn: object.turn(self.grid),
            is_hidden: object.is_hidden(),
            ..self.traits_of(around)?
        };
        object.add_fields(&self.maker, &mut traits.fields)?;
        let [x, y] = self.offsets.for_entities(self.in_cells(around.offset));
        let Placed {
            anchor,
            block,
            outline,
        } = object.place(self.grid, Point::new(x, y));
        let bytes = match &outline {
            Outline::Polygon(points) | Outline::Line(points) => {
                BYTES_AN_ENTITY + size_of_val(&points[..])
            }
            Outline::Rectangle | Outline::Sliver | Outline::Caption => BYTES_AN_ENTITY,
        };
        self.files.sources.reserve(bytes)?;
        self.files.sources.budget.spend(bytes)?;
        self.level.entities.push(Entity {
            id: own.id.to_string(),
            room: ROOM,
            line: own
                .bytes_to_end
                .map(|to_end| 1 + self.line_ends.partition_point(|&end| end > to_end)),
            class: object.class().to_owned(),
            name: object.name().to_owned(),
            aliases: Vec::new(),
            traits,
            anchor,
            block,
            outline,
        });
        Ok(())
    }
}
