//! A tile from a table of its fields.

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::{Pos, Tile};

/// The table is an entry of a scenario's legend. As there are no glyphs, a portal's `to` is a position, and `on` is a
/// table itself.
impl<'de> Deserialize<'de> for Tile {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        from_fields(Map::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

fn from_fields(mut fields: Map<String, Value>) -> serde_json::Result<Tile> {
    // A glyph stays in its place, so that other kinds still refuse the field.
    let target = match fields.get_mut("to") {
        Some(to) => Some(position(std::mem::replace(to, " ".into()))?),
        None => None,
    };
    let ground = fields.remove("on");
    let tile = Tile {
        spec: serde_json::from_value(fields.into())?,
        target,
        beneath: None,
        misplaced: None,
    };
    match ground {
        Some(ground) => Ok(tile.on(serde_json::from_value(ground)?)),
        None => Ok(tile),
    }
}

fn position(value: Value) -> serde_json::Result<Pos> {
    match serde_json::from_value::<Vec<u32>>(value).as_deref() {
        Ok(&[x, y]) => Ok([x, y].into()),
        Ok(&[x, y, floor]) => Ok([x, y, floor].into()),
        _ => Err(Error::custom("`to` is a position: [x, y] or [x, y, floor]")),
    }
}
