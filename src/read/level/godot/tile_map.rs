//! The layers of a `TileMap` or `TileMapLayer` node: their grid, and the tile on each cell.

use std::rc::Rc;

use base64::Engine;

use super::files::Files;
use super::syntax::Variant;
use super::tile_set::{TileId, TileSet};
use super::transform::Transform;
use super::tree::{Node, NodeId, Tree};
use crate::base::{Error, ErrorKind, Result};
use crate::geometry::Point;

/// A cell is stored as six numbers of 16 bits. Godot 3.0 has only the first four.
const WORDS_A_CELL: usize = 6;
const OLDER_WORDS_A_CELL: usize = 4;
/// The bits of an alternative tile that flip it, in the order of [`TileId::flips`]; and those that number it.
const FLIPS: [u16; 3] = [1 << 14, 1 << 12, 1 << 13];
const ALTERNATIVE: u16 = (1 << 12) - 1;
/// The same for the upper half of a tile's number in Godot 3.
const OLDER_FLIPS: [u16; 3] = [1 << 15, 1 << 13, 1 << 14];
const OLDER_NUMBER: u16 = (1 << 13) - 1;

pub(super) struct TileLayer {
    pub node: NodeId,
    /// That of a layer within a `TileMap`, or else the node's.
    pub name: String,
    pub is_enabled: bool,
    pub tile_set: Rc<TileSet>,
    /// From its cells to the node's pixels.
    pub grid: Transform,
    pub cells: Vec<([i64; 2], TileId)>,
    pub line: Option<usize>,
}

/// Those that have any tile, the lowest first.
pub(super) fn layers_of(id: NodeId, tree: &Tree, files: &mut Files<'_>) -> Result<Vec<TileLayer>> {
    let node = &tree.nodes[id];
    let fault = |problem: &str| Error::new(format!("the tile map {} {problem}", node.name));
    let mut keys: Vec<&String> = node
        .properties
        .keys()
        .filter(|key| key.ends_with("tile_data") || *key == "tile_map_data")
        .collect();
    keys.sort_by_key(|key| key.len());
    let mut layers = Vec::new();
    for key in keys {
        let data = &node.properties[key];
        let is_older = data.document.is_godot_3 || key == "tile_data";
        let has_atlas = !is_older || node.number("format").is_some_and(|format| format > 0.0);
        let words =
            words_of(key, &data.value).ok_or_else(|| fault("has data that cannot be unpacked"))?;
        let words_a_cell = if has_atlas {
            WORDS_A_CELL
        } else {
            OLDER_WORDS_A_CELL
        };
        if !words.len().is_multiple_of(words_a_cell) {
            return Err(
                fault("has data that is cut short").with_help("save the scene again from Godot")
            );
        }
        if words.is_empty() {
            continue;
        }
        files
            .sources
            .reserve(size_of::<([i64; 2], TileId)>() * words.len())?;
        let tile_set =
            tile_set_of(id, tree, files)?.ok_or_else(|| fault("has tiles and no tile set"))?;
        let of_layer = |property: &str| {
            format!(
                "{}{property}",
                key.strip_suffix("tile_data").unwrap_or_default()
            )
        };
        layers.push(TileLayer {
            node: id,
            name: node
                .get(&of_layer("name"))
                .and_then(Variant::plain)
                .filter(|name| !name.is_empty())
                .unwrap_or(node.name.clone()),
            is_enabled: !node.is_off(&of_layer("enabled")),
            grid: grid_of(node, &tile_set)?,
            tile_set: Rc::new(tile_set),
            cells: words
                .chunks(words_a_cell)
                .map(|words| cell_of(words, is_older))
                .collect(),
            line: node.tile_lines.get(key).copied(),
        });
    }
    Ok(layers)
}

fn words_of(key: &str, data: &Variant) -> Option<Vec<u16>> {
    if key != "tile_map_data" {
        let halves = |number: f64| [number as i64 as u16, (number as i64 >> 16) as u16];
        return Some(data.numbers().into_iter().flat_map(halves).collect());
    }
    let bytes = match data.items() {
        [Variant::Text(text)] => base64::engine::general_purpose::STANDARD
            .decode(text)
            .ok()?,
        _ => data.numbers().into_iter().map(|byte| byte as u8).collect(),
    };
    let mut words = bytes
        .as_chunks()
        .0
        .iter()
        .map(|&pair| u16::from_le_bytes(pair));
    // The first is the version of the rest.
    words
        .next()
        .is_none_or(|version| version == 0)
        .then(|| words.collect())
}

fn cell_of(words: &[u16], is_older: bool) -> ([i64; 2], TileId) {
    let signed = |index: usize| i32::from(words.get(index).map_or(0, |&word| word as i16));
    let tile = if is_older {
        TileId {
            source: i32::from(words[2]) | i32::from(words[3] & OLDER_NUMBER) << 16,
            atlas: [signed(4), signed(5)],
            alternative: 0,
            flips: OLDER_FLIPS.map(|flip| words[3] & flip != 0),
        }
    } else {
        TileId {
            source: signed(2),
            atlas: [signed(3), signed(4)],
            alternative: (words[5] & ALTERNATIVE).into(),
            flips: FLIPS.map(|flip| words[5] & flip != 0),
        }
    };
    ([signed(0).into(), signed(1).into()], tile)
}

fn tile_set_of(id: NodeId, tree: &Tree, files: &mut Files<'_>) -> Result<Option<TileSet>> {
    let node = &tree.nodes[id];
    let Some(reference) = node.properties.get("tile_set") else {
        return Ok(None);
    };
    let Some(resource) = files.resource(&reference.value, &reference.document)? else {
        return Ok(None);
    };
    let (size, usual, shape) = if resource.document.is_godot_3 {
        (node.get("cell_size"), 64.0, node.get("mode"))
    } else {
        (resource.get("tile_size"), 16.0, resource.get("tile_shape"))
    };
    let size = size
        .and_then(Variant::point)
        .unwrap_or(Point::new(usual, usual));
    let shape = shape.and_then(Variant::number).unwrap_or(0.0);
    if shape > 1.0
        || node
            .number("cell_half_offset")
            .is_some_and(|offset| offset != 2.0)
    {
        return Err(no_grid(node));
    }
    Ok(Some(TileSet {
        resource,
        size,
        is_isometric: shape == 1.0,
    }))
}

fn no_grid(node: &Node) -> Error {
    let message = format!(
        "the cells of the tile map {} are hexagonal, or their rows are shifted against each other",
        node.name
    );
    Error::of_kind(ErrorKind::Unsupported, message)
        .with_help("only square cells and isometric ones in a diamond layout can be read")
}

fn grid_of(node: &Node, tile_set: &TileSet) -> Result<Transform> {
    const DIAMOND_RIGHT: f64 = 4.0;
    const DIAMOND_DOWN: f64 = 5.0;
    let Point {
        x: width,
        y: height,
    } = tile_set.size;
    let [right, down] = [width / 2.0, height / 2.0];
    let numbers = match tile_set
        .resource
        .get("tile_layout")
        .and_then(Variant::number)
    {
        _ if !tile_set.is_isometric => [width, 0.0, 0.0, height, 0.0, 0.0],
        _ if tile_set.resource.document.is_godot_3 => [right, down, -right, down, 0.0, 0.0],
        Some(DIAMOND_DOWN) => [right, down, -right, down, right, 0.0],
        Some(DIAMOND_RIGHT) => [right, -down, right, down, 0.0, down],
        _ => return Err(no_grid(node)),
    };
    Transform::of(&numbers).ok_or_else(|| no_grid(node))
}
