//! Levels from game editors. A reader gives the level as drawn; rules then say what it means.

mod apply;
pub(super) mod ldtk;
mod rules;
mod starter;
mod template;
pub(super) mod tiled;

use std::collections::BTreeMap;

pub(super) use rules::Rules;
pub(super) use starter::starter_rules;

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
    terrains: Vec<Terrain>,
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
    /// An index into `Level::terrains` for each square, row by row.
    squares: Vec<u32>,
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

/// Coordinates are cut to this, so that no sum of them overflows.
const FAR: f64 = 1e9;

fn whole(cells: f64) -> i64 {
    cells.clamp(-FAR, FAR).floor() as i64
}

impl Block {
    /// The cells whose centres lie in a rectangle, which is measured in cells. Along an axis where there
    /// is none, as for a thin door, it is the cell of the rectangle's centre.
    fn covering(corner: [f64; 2], size: [f64; 2], floor: i64) -> Self {
        let span = |axis: usize| {
            let first = |edge: f64| -whole(0.5 - edge);
            let (start, end) = (first(corner[axis]), first(corner[axis] + size[axis]));
            if end > start {
                (start, end - start)
            } else {
                (whole(corner[axis] + size[axis] / 2.0), 1)
            }
        };
        let (x, y) = (span(0), span(1));
        Self {
            corner: [x.0, y.0],
            size: [x.1, y.1],
            floor,
        }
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
