//! Tiled maps, in XML or JSON, with their external tilesets and templates.

mod data;
mod document;
mod xml;

use std::path::Path;
use std::rc::Rc;

use document::{Document, Layer, Object, Property, Template, Tile, Tileset};
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use super::{Block, Entity, Fields, Level, Patch, Terrain, Value, plain_values, whole};
use crate::error::{Error, Result};
use crate::read::source::{folder_of, parse_file};
use crate::read::syntax::from_json;

/// The top four bits of a global tile id flip and rotate the tile.
const TILE_BITS: u32 = 0x0fff_ffff;

pub(in crate::read) fn read(text: &str, folder: &Path) -> Result<Level> {
    let mut map: Document = parse(text, "map", xml::map)?;
    if map.orientation != "orthogonal" {
        return Err(
            Error::new(format!("the map's orientation is `{}`", map.orientation))
                .with_help("only orthogonal maps can be read"),
        );
    }
    if map.tilewidth == 0 || map.tileheight == 0 {
        return Err(Error::new("the map's tiles have no size"));
    }
    let tilesets = map
        .tilesets
        .drain(..)
        .map(|tileset| resolve(tileset, folder))
        .collect::<Result<_>>()?;
    let mut builder = Builder {
        map: &map,
        folder,
        tilesets,
        templates: FxHashMap::default(),
        level: Level::default(),
    };
    builder.add_layers(&map.layers, [0.0; 2])?;
    let mut level = builder.level;
    let whole_map = Block {
        corner: [0; 2],
        size: [map.width.into(), map.height.into()],
        floor: 0,
    };
    level.rooms = if map.infinite {
        level.patches.iter().map(|patch| patch.block).collect()
    } else {
        Vec::new()
    };
    if level.rooms.is_empty() {
        level.rooms.push(whole_map);
    }
    Ok(level)
}

/// A map may refer to tilesets and templates in either form, whatever its own.
fn parse<T: DeserializeOwned>(
    text: &str,
    tag: &str,
    from_xml: fn(roxmltree::Node<'_, '_>) -> Result<T>,
) -> Result<T> {
    if text.trim_start().starts_with('<') {
        xml::parse(text, tag, from_xml)
    } else {
        from_json(text)
    }
}

fn resolve(tileset: Tileset, folder: &Path) -> Result<Tileset> {
    let Some(file) = &tileset.source else {
        return Ok(tileset);
    };
    Ok(Tileset {
        firstgid: tileset.firstgid,
        ..parse_file(&folder.join(file), |text| {
            parse(text, "tileset", xml::tileset)
        })?
    })
}

/// The tileset that holds a global id, the id within it, and what it says of that tile.
fn look_up(tilesets: &[Tileset], gid: u32) -> Option<(&Tileset, u32, Option<&Tile>)> {
    let gid = gid & TILE_BITS;
    let tileset = tilesets
        .iter()
        .filter(|tileset| gid > 0 && tileset.firstgid <= gid)
        .max_by_key(|tileset| tileset.firstgid)?;
    let id = gid - tileset.firstgid;
    Some((tileset, id, tileset.tiles.iter().find(|tile| tile.id == id)))
}

/// Later properties override earlier ones. The members of a class become `name.member`.
fn fields<'a>(properties: impl IntoIterator<Item = &'a Property>) -> Fields {
    let mut fields = Fields::new();
    for Property { name, kind, value } in properties {
        if let Some(members) = value.as_object() {
            fields.extend(
                members
                    .iter()
                    .map(|(member, value)| (format!("{name}.{member}"), plain_values(value))),
            );
            continue;
        }
        let values = plain_values(value)
            .into_iter()
            .filter_map(|value| match value {
                Value::Text(id) if kind == "object" => (id != "0").then_some(Value::Reference(id)),
                other => Some(other),
            });
        fields.insert(name.clone(), values.collect());
    }
    fields
}

struct Builder<'a> {
    map: &'a Document,
    folder: &'a Path,
    tilesets: Vec<Tileset>,
    templates: FxHashMap<String, Rc<Template>>,
    level: Level,
}

impl Builder<'_> {
    fn in_cells(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [
            x / f64::from(self.map.tilewidth),
            y / f64::from(self.map.tileheight),
        ]
    }

    /// Tiled stores the bottom layer first, and the offsets of groups add up.
    fn add_layers(&mut self, layers: &[Layer], offset: [f64; 2]) -> Result<()> {
        for layer in layers.iter().rev() {
            let offset = [offset[0] + layer.offsetx, offset[1] + layer.offsety];
            self.add_layers(&layer.layers, offset)?;
            self.add_tiles(layer, self.in_cells(offset).map(|cells| whole(cells + 0.5)))?;
            for object in layer.objects.iter().rev() {
                self.add_object(object, &layer.name, offset)?;
            }
        }
        Ok(())
    }

    fn add_tiles(&mut self, layer: &Layer, origin: [i64; 2]) -> Result<()> {
        let chunks = layer
            .chunks
            .iter()
            .map(|chunk| ([chunk.x, chunk.y], chunk.width, chunk.height, &chunk.data));
        let in_one_piece = layer
            .data
            .iter()
            .filter(|_| !self.map.infinite)
            .map(|data| ([0, 0], layer.width, layer.height, data));
        let mut terrains = FxHashMap::default();
        for (corner, width, height, stored) in chunks.chain(in_one_piece) {
            let mut squares = data::tiles(layer, stored, width, height)?;
            for square in &mut squares {
                let gid = *square & TILE_BITS;
                *square = *terrains.entry(gid).or_insert_with(|| {
                    self.level
                        .terrains
                        .push(terrain(&self.tilesets, &layer.name, gid));
                    self.level.terrains.len() as u32 - 1
                });
            }
            let corner = [0, 1].map(|axis| origin[axis] + i64::from(corner[axis]));
            self.level.patches.push(Patch {
                block: Block {
                    corner,
                    size: [width.into(), height.into()],
                    floor: 0,
                },
                scale: 1,
                squares,
            });
        }
        Ok(())
    }

    fn template(&mut self, file: &str) -> Result<Rc<Template>> {
        if !self.templates.contains_key(file) {
            let path = self.folder.join(file);
            let mut template: Template =
                parse_file(&path, |text| parse(text, "template", xml::template))?;
            template.tileset = template
                .tileset
                .map(|tileset| resolve(tileset, folder_of(&path)))
                .transpose()?;
            self.templates.insert(file.to_owned(), Rc::new(template));
        }
        Ok(Rc::clone(&self.templates[file]))
    }

    fn add_object(&mut self, own: &Object, layer: &str, offset: [f64; 2]) -> Result<()> {
        let template = own
            .template
            .as_deref()
            .map(|file| self.template(file))
            .transpose()?;
        let blank = Object::default();
        let base = template
            .as_ref()
            .map_or(&blank, |template| &template.object);
        // A template numbers its tile by a tileset of its own.
        let tile = match (own.gid, &template) {
            (Some(gid), _) => look_up(&self.tilesets, gid),
            (None, Some(template)) => base
                .gid
                .and_then(|gid| look_up(template.tileset.as_slice(), gid)),
            (None, None) => None,
        };
        let (tileset, tile) = tile.map_or((None, None), |(tileset, _, tile)| (Some(tileset), tile));
        let size = [
            own.width
                .or(base.width)
                .or(tileset.map(|tileset| tileset.tilewidth))
                .unwrap_or(0.0),
            own.height
                .or(base.height)
                .or(tileset.map(|tileset| tileset.tileheight))
                .unwrap_or(0.0),
        ];
        let points = [&own.polygon, &own.polyline, &base.polygon, &base.polyline]
            .into_iter()
            .find_map(Option::as_ref);
        let pivot = tileset.map_or([0.0; 2], |tileset| alignment(&tileset.objectalignment));
        let outline: Vec<[f64; 2]> = match points.filter(|points| !points.is_empty()) {
            Some(points) => points.iter().map(|point| [point.x, point.y]).collect(),
            None => [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]
                .map(|corner| [0, 1].map(|axis| (corner[axis] - pivot[axis]) * size[axis]))
                .to_vec(),
        };
        let degrees = own.rotation.or(base.rotation).unwrap_or(0.0);
        let (low, high) = bounds(&outline, degrees);
        let corner = self.in_cells([offset[0] + own.x + low[0], offset[1] + own.y + low[1]]);
        let size = self.in_cells([high[0] - low[0], high[1] - low[1]]);

        let classes = [
            own.class.as_ref(),
            base.class.as_ref(),
            tile.map(|tile| &tile.class),
        ];
        let inherited = tile
            .into_iter()
            .flat_map(|tile| &tile.properties)
            .chain(&base.properties);
        let entity = Entity {
            id: own.id.to_string(),
            layer: layer.to_owned(),
            class: classes
                .into_iter()
                .flatten()
                .find(|class| !class.is_empty())
                .cloned()
                .unwrap_or_default(),
            name: own.name.clone().or(base.name.clone()).unwrap_or_default(),
            fields: fields(inherited.chain(&own.properties)),
            anchor: [0, 1].map(|axis| whole(corner[axis] + size[axis] / 2.0)),
            block: Block::covering(corner, size, 0),
        };
        let is_box = points.is_none() && !own.ellipse && !base.ellipse && degrees % 90.0 == 0.0;
        if !is_box && entity.block.size.iter().all(|&cells| cells > 1) {
            self.level.notes.push(format!(
                "object {} of layer {layer} is no upright rectangle, and counts as the one round it",
                own.id
            ));
        }
        self.level.entities.push(entity);
        Ok(())
    }
}

fn terrain(tilesets: &[Tileset], layer: &str, gid: u32) -> Terrain {
    let mut terrain = Terrain {
        layer: layer.to_owned(),
        value: (gid > 0).then_some(gid.into()),
        ..Terrain::default()
    };
    if let Some((tileset, id, tile)) = look_up(tilesets, gid) {
        terrain.value = Some(id.into());
        terrain.tileset = tileset.name.clone();
        if let Some(tile) = tile {
            (terrain.name, terrain.fields) = (tile.class.clone(), fields(&tile.properties));
        }
    }
    terrain
}

/// The point of a tile object that its position gives, as shares of its size. By default, bottom left.
fn alignment(name: &str) -> [f64; 2] {
    if name.is_empty() || name == "unspecified" {
        return [0.0, 1.0];
    }
    let share = |start: bool, end: bool| {
        if start {
            0.0
        } else if end {
            1.0
        } else {
            0.5
        }
    };
    [
        share(name.ends_with("left"), name.ends_with("right")),
        share(name.starts_with("top"), name.starts_with("bottom")),
    ]
}

/// The least and greatest corners of some points, turned clockwise about the origin.
fn bounds(points: &[[f64; 2]], degrees: f64) -> ([f64; 2], [f64; 2]) {
    let (sin, cos) = degrees.to_radians().sin_cos();
    // Rounding keeps a quarter turn exact.
    let turned = points.iter().map(|[x, y]| {
        [x * cos - y * sin, x * sin + y * cos].map(|pixels| (pixels * 1e6).round() / 1e6)
    });
    turned.fold(([f64::MAX; 2], [f64::MIN; 2]), |(low, high), [x, y]| {
        (
            [low[0].min(x), low[1].min(y)],
            [high[0].max(x), high[1].max(y)],
        )
    })
}
