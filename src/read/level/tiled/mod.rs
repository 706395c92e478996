//! Tiled maps, in XML or JSON, with their external tilesets and templates.

mod data;
mod document;
mod object;
mod xml;

use std::path::Path;
use std::rc::Rc;

use document::{Data, Document, Layer, Object, Property, Template, Tile, Tileset};
use object::Resolved;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use super::{
    Block, Entity, Fields, Level, Patch, Squares, Terrain, TerrainId, Value, plain_values, whole,
};
use crate::error::{Error, Result};
use crate::read::source::{Sources, folder_of};

/// The top four bits of a global tile id flip and rotate the tile.
const TILE_BITS: u32 = 0x0fff_ffff;

/// An entity's copy of a property that it may have from its tile or template.
const BYTES_A_FIELD: usize = 256;

pub(in crate::read) fn read(text: &str, folder: &Path, sources: &Sources<'_>) -> Result<Level> {
    let mut map: Document = parse(text, "map", xml::map, sources)?;
    if map.orientation != "orthogonal" {
        return Err(
            Error::new(format!("the map's orientation is `{}`", map.orientation))
                .with_help("only orthogonal maps can be read"),
        );
    }
    if map.tilewidth == 0 || map.tileheight == 0 {
        return Err(Error::new("the map's tiles have no size"));
    }
    let mut tilesets = Vec::new();
    for tileset in std::mem::take(&mut map.tilesets) {
        tilesets.push(resolve(tileset, folder, sources)?);
    }
    let mut builder = Builder {
        map: &map,
        folder,
        sources,
        tilesets,
        templates: FxHashMap::default(),
        level: Level::default(),
    };
    builder.add_layers(&map.layers, [0.0; 2])?;
    let mut level = builder.level;
    if map.infinite {
        level.rooms = level.patches.iter().map(|patch| patch.block).collect();
    }
    if level.rooms.is_empty() {
        level.rooms.push(Block {
            corner: [0; 2],
            size: [map.width.into(), map.height.into()],
            floor: 0,
        });
    }
    Ok(level)
}

/// A map may refer to tilesets and templates in either form, whatever its own.
fn parse<T: DeserializeOwned>(
    text: &str,
    tag: &str,
    from_xml: fn(roxmltree::Node<'_, '_>) -> Result<T>,
    sources: &Sources<'_>,
) -> Result<T> {
    if !text.trim_start().starts_with('<') {
        return sources.json(text);
    }
    sources.reserve_tree(text, xml::NODES)?;
    xml::parse(text, tag, from_xml)
}

/// Reads a tileset that has a file of its own.
fn resolve(tileset: Tileset, folder: &Path, sources: &Sources<'_>) -> Result<Tileset> {
    let Some(file) = &tileset.source else {
        return Ok(tileset);
    };
    let mut external = sources.parse(&folder.join(file), |text| {
        parse(text, "tileset", xml::tileset, sources)
    })?;
    external.firstgid = tileset.firstgid;
    Ok(external)
}

/// What a global tile id stands for.
#[derive(Clone, Copy)]
struct TileRef<'a> {
    tileset: &'a Tileset,
    /// Within the tileset.
    id: u32,
    /// A tileset lists only the tiles that it has something to say about.
    tile: Option<&'a Tile>,
}

fn look_up(tilesets: &[Tileset], gid: u32) -> Option<TileRef<'_>> {
    let gid = gid & TILE_BITS;
    if gid == 0 {
        return None;
    }
    let candidates = tilesets.iter().filter(|tileset| tileset.firstgid <= gid);
    let tileset = candidates.max_by_key(|tileset| tileset.firstgid)?;
    let id = gid - tileset.firstgid;
    Some(TileRef {
        tileset,
        id,
        tile: tileset.tiles.iter().find(|tile| tile.id == id),
    })
}

/// Later properties override earlier ones. The members of a class become `name.member`.
fn fields<'a>(properties: impl IntoIterator<Item = &'a Property>) -> Fields {
    let mut fields = Fields::new();
    for Property { name, kind, value } in properties {
        if let Some(members) = value.as_object() {
            for (member, value) in members {
                fields.insert(format!("{name}.{member}"), plain_values(value));
            }
            continue;
        }
        let mut values = plain_values(value);
        if kind == "object" {
            // Object 0 is none.
            let ids = values.iter().map(Value::text).filter(|id| id != "0");
            values = ids.map(Value::Reference).collect();
        }
        fields.insert(name.clone(), values);
    }
    fields
}

struct Builder<'a> {
    map: &'a Document,
    folder: &'a Path,
    sources: &'a Sources<'a>,
    tilesets: Vec<Tileset>,
    templates: FxHashMap<String, Rc<Template>>,
    level: Level,
}

/// The terrain of each global id that a layer has used.
type KnownTiles = FxHashMap<u32, TerrainId>;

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
        let mut known = KnownTiles::default();
        for chunk in &layer.chunks {
            let corner = [
                origin[0] + i64::from(chunk.x),
                origin[1] + i64::from(chunk.y),
            ];
            self.add_patch(
                layer,
                &chunk.data,
                corner,
                [chunk.width, chunk.height],
                &mut known,
            )?;
        }
        if let Some(data) = &layer.data
            && !self.map.infinite
        {
            self.add_patch(layer, data, origin, [layer.width, layer.height], &mut known)?;
        }
        Ok(())
    }

    fn add_patch(
        &mut self,
        layer: &Layer,
        data: &Data,
        corner: [i64; 2],
        size: [u32; 2],
        known: &mut KnownTiles,
    ) -> Result<()> {
        let gids = data::tiles(layer, data, size, self.sources)?;
        // Collected like this, the terrains take the place of the ids in memory.
        let squares = gids
            .into_iter()
            .map(|gid| self.terrain(&layer.name, gid & TILE_BITS, known));
        let squares = Squares::All(squares.collect::<Result<_>>()?);
        let block = Block {
            corner,
            size: size.map(i64::from),
            floor: 0,
        };
        self.level.patches.push(Patch {
            block,
            scale: 1,
            squares,
        });
        Ok(())
    }

    fn terrain(&mut self, layer: &str, gid: u32, known: &mut KnownTiles) -> Result<TerrainId> {
        self.sources.budget.spend(4)?;
        if let Some(&id) = known.get(&gid) {
            return Ok(id);
        }
        self.sources.reserve(Terrain::BYTES)?;
        let mut terrain = Terrain {
            layer: layer.to_owned(),
            ..Terrain::default()
        };
        if let Some(TileRef { tileset, id, tile }) = look_up(&self.tilesets, gid) {
            self.sources.budget.spend(tileset.tiles.len())?;
            terrain.value = Some(id.into());
            terrain.tileset = tileset.name.clone();
            if let Some(tile) = tile {
                terrain.name = tile.class.clone();
                terrain.fields = fields(&tile.properties);
            }
        } else if gid > 0 {
            terrain.value = Some(gid.into());
        }
        let id = self.level.terrains.push(terrain);
        known.insert(gid, id);
        Ok(id)
    }

    fn template(&mut self, file: &str) -> Result<Rc<Template>> {
        if let Some(known) = self.templates.get(file) {
            return Ok(Rc::clone(known));
        }
        let sources = self.sources;
        let path = self.folder.join(file);
        let mut template: Template = sources.parse(&path, |text| {
            parse(text, "template", xml::template, sources)
        })?;
        if let Some(tileset) = template.tileset {
            template.tileset = Some(resolve(tileset, folder_of(&path), sources)?);
        }
        let template = Rc::new(template);
        self.templates.insert(file.to_owned(), Rc::clone(&template));
        Ok(template)
    }

    fn add_object(&mut self, own: &Object, layer: &str, offset: [f64; 2]) -> Result<()> {
        let template = match &own.template {
            Some(file) => self.template(file)?,
            None => Rc::default(),
        };
        let object = Resolved::new(own, &template, &self.tilesets);
        let [low, high] = object.bounds();
        let corner = self.in_cells([offset[0] + own.x + low[0], offset[1] + own.y + low[1]]);
        let size = self.in_cells([high[0] - low[0], high[1] - low[1]]);
        let entity = Entity {
            id: own.id.to_string(),
            layer: layer.to_owned(),
            class: object.class().to_owned(),
            name: object.name().to_owned(),
            fields: fields(object.properties()),
            anchor: [0, 1].map(|axis| whole(corner[axis] + size[axis] / 2.0)),
            block: Block::covering(corner, size, 0),
        };
        self.sources.reserve(BYTES_A_FIELD * entity.fields.len())?;
        self.sources
            .budget
            .spend(BYTES_A_FIELD * (1 + entity.fields.len()))?;
        if !object.is_upright_rectangle() && entity.block.size.iter().all(|&cells| cells > 1) {
            let id = own.id;
            self.level.notes.push(format!("object {id} of layer {layer} is no upright rectangle, and counts as the one round it"));
        }
        self.level.entities.push(entity);
        Ok(())
    }
}
