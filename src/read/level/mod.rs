//! Levels from game editors. A reader gives the level as drawn; rules then say what it means.

mod entities;
pub(super) mod ldtk;
mod mechanic_names;
mod painter;
mod rules;
mod starter;
mod template;
mod terrain;
pub(super) mod tiled;

use std::collections::BTreeMap;

use index_vec::IndexVec;
pub(super) use painter::paint;
pub(super) use rules::Rules;
use rustc_hash::FxHashMap;
pub(super) use starter::starter_rules;

use crate::index::index_type;

index_type!(TerrainId);

/// Fields or properties. A field has any number of values: none if it is null, several if it is a list.
type Fields = BTreeMap<String, Vec<Value>>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Value {
    Text(String),
    /// The `id` of an entity.
    Reference(String),
    /// A cell of the world, on the floor of the entity that has the field.
    Point([i64; 2]),
}

/// A level as its editor describes it, with positions in cells of the editor's world.
#[derive(Debug, Default)]
pub(super) struct Level {
    /// The rectangles that are part of the level. All else is wall.
    rooms: Vec<Block>,
    /// The topmost first.
    patches: Vec<Patch>,
    terrains: IndexVec<TerrainId, Terrain>,
    /// The topmost first.
    entities: Vec<Entity>,
    notes: Vec<String>,
}

/// A rectangle of cells on one floor.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Block {
    corner: [i64; 2],
    size: [i64; 2],
    floor: i64,
}

/// A rectangle of one layer.
#[derive(Debug)]
struct Patch {
    block: Block,
    /// Each of its squares is this many cells wide.
    scale: i64,
    squares: Squares,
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

impl Squares {
    fn get(&self, square: usize) -> TerrainId {
        match self {
            Self::All(squares) => squares[square],
            Self::Some { listed, rest } => listed
                .get(&square)
                .copied()
                .or(*rest)
                .expect("with no rest, all are listed"),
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

/// One value of one layer.
#[derive(Clone, Debug, Default)]
struct Terrain {
    layer: String,
    /// An IntGrid value or a tile's id; none where the layer is empty.
    value: Option<i64>,
    /// The IntGrid value's identifier, or the tile's class.
    name: String,
    tileset: String,
    fields: Fields,
}

#[derive(Clone, Debug)]
struct Entity {
    id: String,
    layer: String,
    /// What it is: LDtk's identifier, or a Tiled object's class.
    class: String,
    /// A Tiled object's own name.
    name: String,
    fields: Fields,
    /// The one cell that it stands on.
    anchor: [i64; 2],
    /// The cells that it covers.
    block: Block,
}

impl Terrain {
    /// The memory of one, with its names, its entry in a table, and a few fields.
    const BYTES: usize = 512;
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
        Block {
            corner: self.anchor,
            size: [1, 1],
            floor: self.block.floor,
        }
    }
}

impl Value {
    fn text(&self) -> String {
        match self {
            Self::Text(text) | Self::Reference(text) => text.clone(),
            Self::Point([x, y]) => format!("{x},{y}"),
        }
    }
}

/// Coordinates are cut to this, so that no sum of them overflows.
const FAR: f64 = 1e9;

fn whole(cells: f64) -> i64 {
    cells.clamp(-FAR, FAR).floor() as i64
}

impl Block {
    /// The cells whose centres lie in a rectangle, which is measured in cells. Along an axis where there
    /// is none, as for a thin door, it is the cell of the rectangle's centre.
    fn covering(corner: [f64; 2], size: [f64; 2], floor: i64) -> Self {
        let first_centre_from = |edge: f64| -whole(0.5 - edge);
        let mut block = Self {
            corner: [0; 2],
            size: [1; 2],
            floor,
        };
        for axis in 0..2 {
            let start = first_centre_from(corner[axis]);
            let end = first_centre_from(corner[axis] + size[axis]);
            if end > start {
                block.corner[axis] = start;
                block.size[axis] = end - start;
            } else {
                block.corner[axis] = whole(corner[axis] + size[axis] / 2.0);
            }
        }
        block
    }

    fn end(&self, axis: usize) -> i64 {
        self.corner[axis] + self.size[axis]
    }

    fn contains(&self, [x, y]: [i64; 2]) -> bool {
        (self.corner[0]..self.end(0)).contains(&x) && (self.corner[1]..self.end(1)).contains(&y)
    }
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
