//! Scenes of Godot 3 and 4 (`.tscn`): their tile maps are layers, and their other nodes entities.

mod files;
mod syntax;
mod things;
mod tile_map;
mod tile_set;
mod transform;
mod tree;

use std::collections::hash_map::Entry;
use std::path::Path;
use std::rc::Rc;

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::shape::{is_whole, whole};
use super::tiled::name_of;
use super::{
    Block, Fields, Layer, Level, Lines, Misfit, Patch, Remark, Room, RoomId, Rules, Squares,
    Terrain, Traits, Value,
};
use crate::base::{Error, Result};
use crate::geometry::Point;
use crate::map::{Size, Unclear};
use crate::read::source::Sources;
use files::{Document, Files, stem_of};
use syntax::Variant;
use tile_map::TileLayer;
use transform::{Transform, rounded};
use tree::{NodeId, ROOT, Tree};

/// A scene is a level of one room.
const ROOM: RoomId = RoomId::from_raw_unchecked(0);

struct Builder<'a> {
    tree: Tree,
    files: Files<'a>,
    rules: Option<&'a Rules>,
    name: String,
    /// From the scene's pixels to the level's cells.
    to_cells: Transform,
    /// For each node: whether it, or any below it, is a tile map.
    holds_tiles: IndexVec<NodeId, bool>,
    /// The nodes that have become entities.
    things: FxHashSet<NodeId>,
    /// Those of the root, which all else has too.
    level_fields: Fields,
    level: Level,
}

pub(in crate::read) fn read<'a>(
    text: &str,
    path: &Path,
    rules: Option<&'a Rules>,
    sources: &'a Sources<'a>,
) -> Result<Level> {
    let mut files = Files::new(path, sources);
    let document = Rc::new(Document::parse(text, path, sources)?);
    let mut builder = Builder {
        tree: Tree::of(&document, &mut files)?,
        files,
        rules,
        name: name_of(path),
        to_cells: Transform::IDENTITY,
        holds_tiles: IndexVec::new(),
        things: FxHashSet::default(),
        level_fields: Fields::new(),
        level: Level {
            is_tiled: true,
            is_unbounded: true,
            ..Level::default()
        },
    };
    let layers = builder.find_layers()?;
    builder.to_cells = builder.choose_grid(&layers)?;
    builder.level_fields = builder.fields_of(ROOT)?;
    builder.add_things_in(ROOT, None)?;
    let bounds = builder.bounds(&layers)?;
    // Godot draws the last node on top.
    for layer in layers.iter().rev() {
        builder.add_layer(layer, bounds)?;
    }

    let Builder {
        mut level,
        tree,
        name,
        ..
    } = builder;
    level.rooms.push(Room {
        file: path.to_owned(),
        name,
        zero: [0, 0],
        blocks: vec![bounds],
        shift: [0.0; 2],
    });
    for file in tree.unread {
        level.remarks.push(Remark {
            cause: Unclear::ClassDefaults,
            room: ROOM,
            message: format!(
                "the scene {file} is not there or is not text, so what it holds is unknown"
            ),
        });
    }
    Ok(level)
}

impl Builder<'_> {
    /// The layers in the order of the tree. A tile that is a scene becomes a node.
    fn find_layers(&mut self) -> Result<Vec<TileLayer>> {
        let mut layers = Vec::new();
        let mut open = vec![ROOT];
        while let Some(id) = open.pop() {
            self.files.sources.budget.step()?;
            if self.tree.nodes[id].is_apart() && id != ROOT {
                continue;
            }
            if self.tree.nodes[id].holds_tiles() {
                for mut layer in tile_map::layers_of(id, &self.tree, &mut self.files)? {
                    self.place_scenes(&mut layer)?;
                    layers.push(layer);
                }
            }
            open.extend(self.tree.nodes[id].children.iter().rev());
        }
        self.holds_tiles = self.tree.nodes.iter().map(|_| false).collect();
        for layer in &layers {
            // A thing may be drawn with tiles, and is still a thing if it is a body.
            let lineage = std::iter::successors(Some(layer.node), |&id| self.tree.nodes[id].parent);
            for id in lineage.filter(|&id| !self.tree.nodes[id].is_body()) {
                self.holds_tiles[id] = true;
            }
        }
        Ok(layers)
    }

    fn place_scenes(&mut self, layer: &mut TileLayer) -> Result<()> {
        let mut scenes = FxHashMap::default();
        for (cell @ [x, y], tile) in std::mem::take(&mut layer.cells) {
            self.files.sources.budget.step()?;
            let scene = match scenes.entry(tile) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(layer.tile_set.scene(tile, &mut self.files)?),
            };
            let Some((file, document)) = scene else {
                layer.cells.push((cell, tile));
                continue;
            };
            let node = self.tree.add_child(
                layer.node,
                &format!("{} {x},{y}", stem_of(file)),
                ROOT,
                &self.files,
            )?;
            self.tree
                .instance(node, file, document, &mut self.files, 0)?;
            let centre = layer.grid.apply(Point::new(x as f64 + 0.5, y as f64 + 0.5));
            self.tree.nodes[node].move_by(centre, document);
        }
        Ok(())
    }

    /// The cells are those of the finest layer, among those that rules make the most of.
    fn choose_grid(&self, layers: &[TileLayer]) -> Result<Transform> {
        let mut best: Option<((bool, f64, bool), Transform)> = None;
        for layer in layers {
            let grid = self.tree.transform(layer.node).holding(layer.grid);
            let (is_ignored, is_named) = self.rules.map_or((false, false), |rules| {
                rules.stance_on(&self.layer_in(layer))
            });
            let rank = (is_ignored, grid.area().abs(), !is_named);
            // Of equals the upper is taken, as walls lie over ground.
            if let Some(inverse) = grid.inverse()
                && best.is_none_or(|(known, _)| rank <= known)
            {
                best = Some((rank, inverse));
            }
        }
        best.map(|(_, to_cells)| to_cells).ok_or_else(|| {
            Error::new("the scene has no TileMap or TileMapLayer with tiles, so it has no cells")
                .with_help("open the scene of a level; one that a script builds from text can be read from that text, with rules")
        })
    }

    /// The first cell of a layer's square 0,0, the cells to a square, and how it fails to fit them.
    fn fit(&self, layer: &TileLayer) -> ([i64; 2], i64, Option<Misfit>) {
        let grid = self
            .to_cells
            .holding(self.tree.transform(layer.node))
            .holding(layer.grid);
        let [across, down, origin] = [grid.x, grid.y, grid.origin].map(rounded);
        let corner = [whole(origin.x + 0.5), whole(origin.y + 0.5)];
        let nests = across.y == 0.0
            && down.x == 0.0
            && across.x == down.y
            && across.x.fract() == 0.0
            && (1.0..=1024.0).contains(&across.x);
        if !nests {
            let problem = format!(
                "the layer {} is turned, or has cells of another size",
                layer.name
            );
            return (corner, 1, Some(Misfit::LeftOut(problem)));
        }
        let problem = format!(
            "the offset of layer {} is no whole number of cells",
            layer.name
        );
        let is_shifted = !is_whole(origin.x) || !is_whole(origin.y);
        (
            corner,
            whole(across.x),
            is_shifted.then_some(Misfit::Shifted(problem)),
        )
    }

    /// The rectangle round the tiles, and round the entities that take a cell.
    fn bounds(&self, layers: &[TileLayer]) -> Result<Block> {
        let mut blocks = Vec::new();
        for layer in layers {
            let (corner, scale, misfit) = self.fit(layer);
            if !matches!(misfit, Some(Misfit::LeftOut(_))) {
                blocks.extend(block_of(layer, corner, scale));
            }
        }
        for entity in &self.level.entities {
            let rule = self
                .rules
                .and_then(|rules| rules.for_entity(entity))
                .map(|found| found.rule);
            if rule.is_some_and(|rule| !rule.ignores() && !rule.is_relay() && !rule.makes_wall()) {
                blocks.push(entity.anchor_block());
            }
        }
        let bounds = blocks
            .into_iter()
            .reduce(|all, block| all.union(&block))
            .unwrap_or(Block::one([0, 0], 0));
        Size::new(bounds.size[0] as u64, bounds.size[1] as u64, 1)?;
        Ok(bounds)
    }

    fn add_layer(&mut self, layer: &TileLayer, bounds: Block) -> Result<()> {
        let (corner, scale, misfit) = self.fit(layer);
        let mut fields = self.level_fields.clone();
        fields.extend(self.fields_of(layer.node)?);
        let blank = Terrain {
            traits: Traits {
                layer: Rc::new(self.layer_in(layer)),
                fields,
                tags: self.tree.nodes[layer.node].groups.clone(),
                ..Traits::default()
            },
            tileset: Some(String::new()),
            ..Terrain::default()
        };
        // The patch covers the whole level, so that a rule can say what an empty square of the layer is.
        let first = [0, 1].map(|axis| (bounds.corner[axis] - corner[axis]).div_euclid(scale));
        let squares = [0, 1]
            .map(|axis| (bounds.end(axis) - 1 - corner[axis]).div_euclid(scale) + 1 - first[axis]);
        let has_shapes = !self.tree.nodes[layer.node].is_off("collision_enabled");
        let mut known = FxHashMap::default();
        let mut listed = FxHashMap::default();
        for &([x, y], tile) in &layer.cells {
            self.files.sources.budget.step()?;
            if let Entry::Vacant(new) = known.entry(tile) {
                self.files
                    .sources
                    .reserve(Terrain::BYTES + blank.traits.bytes())?;
                let mut terrain = blank.clone();
                layer
                    .tile_set
                    .describe(tile, &mut terrain, &mut self.files)?;
                terrain.traits.collision.take_if(|_| !has_shapes);
                new.insert(self.level.terrains.push(terrain));
            }
            listed.insert(
                ((y - first[1]) * squares[0] + x - first[0]) as usize,
                known[&tile],
            );
        }
        let has_gaps = (listed.len() as i64) < squares[0] * squares[1];
        let rest = has_gaps.then(|| self.level.terrains.push(blank));
        self.level.patches.push(Patch {
            room: ROOM,
            block: Block {
                corner: [0, 1].map(|axis| corner[axis] + first[axis] * scale),
                size: squares.map(|squares| squares * scale),
                floor: 0,
            },
            scale,
            squares: Squares::Some { listed, rest },
            misfit,
            lines: Lines::one(layer.line),
        });
        Ok(())
    }

    /// A node as the layer of those that it holds.
    fn layer_of(&self, node: NodeId) -> Layer {
        let mut groups = self.tree.names_down_to(node);
        Layer {
            name: groups.pop().unwrap_or(self.tree.nodes[ROOT].name.clone()),
            classes: Vec::new(),
            groups,
            level: self.name.clone(),
            is_hidden: self.tree.lineage(node).any(|node| node.is_off("visible")),
        }
    }

    /// A layer of a `TileMap` goes by the node's name too.
    fn layer_in(&self, layer: &TileLayer) -> Layer {
        let node = self.layer_of(layer.node);
        Layer {
            name: layer.name.clone(),
            classes: vec![node.name.clone()],
            is_hidden: node.is_hidden || !layer.is_enabled,
            ..node
        }
    }
}

/// The cells round a layer's tiles.
fn block_of(layer: &TileLayer, corner: [i64; 2], scale: i64) -> Option<Block> {
    let squares = layer.cells.iter().map(|(square, _)| Block {
        corner: [0, 1].map(|axis| corner[axis] + square[axis] * scale),
        size: [scale; 2],
        floor: 0,
    });
    squares.reduce(|all, block| all.union(&block))
}

/// A value as a field. A resource is its file's name, and a path to a node is still to be followed.
fn values_of(value: &Variant, document: &Document) -> Vec<Value> {
    if let Some(file) = document.file_of(value) {
        return vec![Value::Text(stem_of(file))];
    }
    let items = value.items();
    match value {
        Variant::Call(name, _) if name == "NodePath" => {
            let paths = items
                .iter()
                .filter_map(Variant::plain)
                .filter(|path| !path.is_empty());
            paths.map(Value::Reference).collect()
        }
        Variant::Call(name, _) if name == "Vector2i" => Vec::from_iter(
            value
                .point()
                .map(|Point { x, y }| Value::Point([whole(x), whole(y)])),
        ),
        Variant::Call(name, _) if !name.ends_with("Array") => {
            let parts: Vec<String> = items.iter().filter_map(Variant::plain).collect();
            vec![Value::Text(format!("{name}({})", parts.join(" ")))]
        }
        Variant::Call(..) | Variant::List(_) => items
            .iter()
            .flat_map(|item| values_of(item, document))
            .collect(),
        _ => Vec::from_iter(
            value
                .plain()
                .filter(|text| !text.is_empty())
                .map(Value::Text),
        ),
    }
}
