//! Levels from game editors. A reader gives the level as drawn; rules then say what it means.

mod doubts;
mod entities;
mod figure;
mod gaps;
pub(super) mod glyphs;
pub(super) mod godot;
#[cfg(feature = "cli")]
pub(super) mod inventory;
pub(super) mod ldtk;
mod lines;
mod link;
mod painter;
mod pattern;
mod portals;
mod rules;
mod selector;
mod shape;
mod starter;
mod template;
mod terrain;
mod terrain_doubts;
pub(super) mod tiled;
mod turn;
mod wiring;
mod zones;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use index_vec::IndexVec;
use rustc_hash::FxHashMap;

use crate::base::index_type;
use crate::geometry::{Point, polygon};
use crate::map::Unclear;
use lines::Lines;
use shape::{Block, Outline};
use turn::Turn;

pub(super) use painter::paint;
pub(super) use rules::Rules;
pub(super) use starter::starter_rules;

index_type!(TerrainId);
index_type!(RoomId);

/// Fields or properties. A field has any number of values: none if it is null, several if it is a list.
type Fields = BTreeMap<String, Vec<Value>>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Value {
    Text(String),
    /// The `id` of an entity.
    Reference(String),
    /// A whole number whose type the file does not give. It may be the `id` of an entity.
    Untyped(String),
    /// An enum that is stored as a number, and the names that it stands for.
    Enum {
        number: String,
        names: String,
    },
    /// A cell, counted from the `zero` of the room of the entity that has the field.
    Point([i64; 2]),
}

/// What an editor has drawn, with positions in cells of its world.
#[derive(Debug, Default)]
pub(super) struct Level {
    rooms: IndexVec<RoomId, Room>,
    /// The topmost first.
    patches: Vec<Patch>,
    terrains: IndexVec<TerrainId, Terrain>,
    /// The topmost first.
    entities: Vec<Entity>,
    remarks: Vec<Remark>,
    /// Each room is a file of its own, within which ids count. Floors are then no storeys, so no stairs join them.
    is_tiled: bool,
    /// The game's world goes on past the edge of what is drawn.
    is_unbounded: bool,
    /// The name of each floor, if warps join several.
    floor_names: Vec<String>,
}

/// A level of an LDtk project, or a Tiled map.
#[derive(Debug)]
struct Room {
    file: PathBuf,
    name: String,
    /// The cell that the editor calls 0,0.
    zero: [i64; 2],
    /// The rectangles that are part of it, at least one. What lies in no room is wall.
    blocks: Vec<Block>,
    /// How far it truly lies from there, in parts of a cell.
    shift: [f64; 2],
}

/// A doubt that the reader has, before any rule is applied.
#[derive(Debug)]
struct Remark {
    cause: Unclear,
    room: RoomId,
    message: String,
}

/// A rectangle of one layer.
#[derive(Debug)]
struct Patch {
    room: RoomId,
    block: Block,
    /// Each of its squares is this many cells wide.
    scale: i64,
    squares: Squares,
    /// What to say if a rule uses it.
    misfit: Option<Misfit>,
    lines: Lines,
}

/// How a layer fails to fit the cells.
#[derive(Clone, Debug)]
enum Misfit {
    /// It is moved to the nearest cell.
    Shifted(String),
    LeftOut(String),
    Refused(String),
}

/// The terrain of each square of a patch, row by row.
#[derive(Debug)]
enum Squares {
    All(Vec<TerrainId>),
    /// For a layer that lists only what is on it, and so may declare any size in a few bytes.
    Some {
        listed: FxHashMap<usize, TerrainId>,
        rest: Option<TerrainId>,
    },
}

impl Patch {
    /// The index of the square under a cell, which is counted from the patch's corner.
    fn square_at(&self, column: i64, row: i64) -> usize {
        (row / self.scale * (self.block.size[0] / self.scale) + column / self.scale) as usize
    }
}

impl Squares {
    fn get(&self, square: usize) -> Option<TerrainId> {
        match self {
            Self::All(squares) => squares.get(square).copied(),
            Self::Some { listed, rest } => listed.get(&square).copied().or(*rest),
        }
    }

    /// Every terrain in it, some more than once.
    fn terrains(&self) -> Box<dyn Iterator<Item = TerrainId> + '_> {
        match self {
            Self::All(squares) => Box::new(squares.iter().copied()),
            Self::Some { listed, rest } => Box::new(listed.values().copied().chain(*rest)),
        }
    }
}

#[derive(Debug, Default)]
struct Layer {
    name: String,
    /// Its own class, and those of the groups round it.
    classes: Vec<String>,
    /// The names of those groups.
    groups: Vec<String>,
    /// The name of its level.
    level: String,
    is_hidden: bool,
}

/// All that rules can ask of a terrain and of an entity alike.
#[derive(Clone, Debug, Default)]
struct Traits {
    layer: Rc<Layer>,
    fields: Fields,
    tags: Vec<String>,
    collision: Option<Collision>,
    turn: Turn,
    is_hidden: bool,
}

/// The collision shapes of a tile.
#[derive(Clone, Debug)]
struct Collision {
    /// The classes and names of the shapes.
    names: Vec<String>,
    fills_tile: bool,
}

/// One value of one layer.
#[derive(Clone, Debug, Default)]
struct Terrain {
    /// An IntGrid value or a tile's id; none where the layer is empty.
    value: Option<i64>,
    /// The IntGrid value's identifier, or the tile's class.
    name: String,
    /// `None` for an IntGrid value.
    tileset: Option<String>,
    /// The group of an IntGrid value.
    group: Option<String>,
    /// Other ways to write which tile it is, such as its place in an atlas.
    codes: Vec<String>,
    /// The names of the fields that are its own, and not its layer's or its level's.
    properties: Vec<String>,
    source: Source,
    /// It is drawn over other squares than its own.
    overhangs: bool,
    /// Its tileset has no such tile.
    is_missing: bool,
    traits: Traits,
}

/// How a terrain has come onto its layer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Source {
    #[default]
    Painted,
    /// It is a character or a number of a text.
    Typed,
    /// An LDtk auto-layer has made it from the values of another layer.
    AutoLayer,
    /// An IntGrid layer has made it from its own values.
    OwnValues,
}

#[derive(Clone, Debug)]
struct Entity {
    id: String,
    room: RoomId,
    /// The line of its room's file.
    line: Option<usize>,
    /// What it is: LDtk's identifier, or a Tiled object's class.
    class: String,
    /// A Tiled object's own name.
    name: String,
    /// What else a rule may call it: a Godot node's type, scenes and groups.
    aliases: Vec<String>,
    traits: Traits,
    /// The one cell that it stands on.
    anchor: [i64; 2],
    /// The cells that it covers or, if it is no upright rectangle, those round its outline.
    block: Block,
    outline: Outline,
}

impl Level {
    /// About the memory that it takes.
    pub(super) fn bytes(&self) -> usize {
        let squares: usize = self
            .patches
            .iter()
            .map(|patch| patch.squares.terrains().count())
            .sum();
        size_of::<TerrainId>() * squares
            + Terrain::BYTES * (self.terrains.len() + self.entities.len())
    }

    /// Adds another level, moved by so many cells and onto a floor.
    fn append(&mut self, other: Self, by: [i64; 2], floor: i64) {
        let rooms_before = self.rooms.len();
        let terrains_before = self.terrains.len();
        let moved = |[x, y]: [i64; 2]| [x + by[0], y + by[1]];
        let placed = |block: Block| Block {
            corner: moved(block.corner),
            floor,
            ..block
        };
        for mut room in other.rooms {
            room.zero = moved(room.zero);
            room.blocks = room.blocks.into_iter().map(placed).collect();
            self.rooms.push(room);
        }
        for mut patch in other.patches {
            patch.room += rooms_before;
            patch.block = placed(patch.block);
            let terrains: Box<dyn Iterator<Item = &mut TerrainId>> = match &mut patch.squares {
                Squares::All(squares) => Box::new(squares.iter_mut()),
                Squares::Some { listed, rest } => Box::new(listed.values_mut().chain(rest)),
            };
            for terrain in terrains {
                *terrain += terrains_before;
            }
            self.patches.push(patch);
        }
        self.terrains.extend(other.terrains);
        for mut entity in other.entities {
            entity.room += rooms_before;
            entity.anchor = moved(entity.anchor);
            entity.block = placed(entity.block);
            self.entities.push(entity);
        }
        for mut remark in other.remarks {
            remark.room += rooms_before;
            self.remarks.push(remark);
        }
    }
}

impl Room {
    /// The rectangle round all of it.
    fn bounds(&self) -> Block {
        self.blocks
            .iter()
            .fold(self.blocks[0], |all, block| all.union(block))
    }

    /// A cell that is counted as the editor counts.
    fn cell(&self, [x, y]: [i64; 2]) -> Block {
        Block::one([self.zero[0] + x, self.zero[1] + y], self.blocks[0].floor)
    }
}

impl Terrain {
    /// The memory of one, with its names, its entry in a table, and a few fields.
    const BYTES: usize = 512;

    fn add_properties(&mut self, own: Fields) {
        self.properties.extend(own.keys().cloned());
        self.traits.fields.extend(own);
    }

    /// Whether it is a tile with no class and no collision shape.
    fn is_bare(&self) -> bool {
        self.tileset.is_some() && self.name.is_empty() && self.traits.collision.is_none()
    }

    fn is_automatic(&self) -> bool {
        matches!(self.source, Source::AutoLayer | Source::OwnValues)
    }

    /// `value 2 (water) of layer Ground`, `tile 7 of tileset Cave`.
    fn title(&self) -> String {
        let value = self.value.unwrap_or(0);
        let name = if self.name.is_empty() {
            String::new()
        } else {
            format!(" ({})", self.name)
        };
        let code = self.codes.first().cloned().unwrap_or(value.to_string());
        match &self.tileset {
            _ if self.source == Source::Typed => format!("`{}`", self.name),
            Some(tileset) => format!("tile {code}{name} of tileset {tileset}"),
            None => format!("value {value}{name} of layer {}", self.traits.layer.name),
        }
    }
}

impl Entity {
    /// The word for it in reports, and in rules.
    fn title(&self) -> &str {
        if !self.class.is_empty() {
            &self.class
        } else if !self.name.is_empty() {
            &self.name
        } else {
            "unnamed object"
        }
    }

    fn anchor_block(&self) -> Block {
        Block::one(self.anchor, self.block.floor)
    }
}

impl Traits {
    /// A field's name, its list and a value, in a tree.
    const BYTES_A_FIELD: usize = 256;

    /// About the memory of a copy.
    fn bytes(&self) -> usize {
        Self::BYTES_A_FIELD
            * self
                .fields
                .values()
                .map(|values| values.len().max(1))
                .sum::<usize>()
    }
}

impl Collision {
    /// `polygons` are in shares of the tile's width and height.
    fn new(names: Vec<String>, polygons: &[Vec<Point>]) -> Self {
        /// The shapes fill their tile if they hold the points at these shares.
        const PROBES: [f64; 3] = [0.15, 0.5, 0.85];
        let is_held = |x: f64, y: f64| {
            polygons
                .iter()
                .any(|polygon| polygon::holds(polygon, Point::new(x, y)))
        };
        Self {
            names,
            fills_tile: PROBES
                .iter()
                .all(|&y| PROBES.iter().all(|&x| is_held(x, y))),
        }
    }
}

impl Layer {
    /// All that the selector `layer` may call it.
    fn names(&self) -> impl Iterator<Item = &str> {
        [&self.name]
            .into_iter()
            .chain(&self.classes)
            .chain(&self.groups)
            .map(String::as_str)
    }

    /// The name of its level, which may be a file's, with and without an extension.
    fn level_names(&self) -> [&str; 2] {
        let stem = self
            .level
            .rsplit_once('.')
            .map_or(&*self.level, |(stem, _)| stem);
        [&self.level, stem]
    }
}

impl Value {
    fn text(&self) -> String {
        match self {
            Self::Text(text) | Self::Reference(text) | Self::Untyped(text) => text.clone(),
            Self::Enum { names, .. } => names.clone(),
            Self::Point([x, y]) => format!("{x},{y}"),
        }
    }
}

/// The items of a list that is written with commas.
fn items_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(',')
        .map(str::trim)
        .filter(|item| !item.is_empty())
}

/// The values of a JSON field that is plain, null, or a list of plain values.
fn plain_values(json: &serde_json::Value) -> Vec<Value> {
    match json {
        serde_json::Value::Null => Vec::new(),
        serde_json::Value::String(text) if text.is_empty() => Vec::new(),
        serde_json::Value::String(text) => vec![Value::Text(text.clone())],
        serde_json::Value::Array(items) => items.iter().flat_map(plain_values).collect(),
        other => vec![Value::Text(other.to_string())],
    }
}
