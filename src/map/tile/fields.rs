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
    // A glyph stays in the place of each, so that kinds without the field still refuse it.
    let mut take = |name: &str| fields.get_mut(name).map(|value| std::mem::replace(value, " ".into()));
    let target = take("to").map(position).transpose()?;
    let beneath = take("on").map(serde_json::from_value).transpose()?;
    Ok(Tile { spec: serde_json::from_value(fields.into())?, target, beneath, misplaced: None })
}

fn position(value: Value) -> serde_json::Result<Pos> {
    match serde_json::from_value::<Vec<u32>>(value).as_deref() {
        Ok(&[x, y]) => Ok([x, y].into()),
        Ok(&[x, y, floor]) => Ok([x, y, floor].into()),
        _ => Err(Error::custom("`to` is a position: [x, y] or [x, y, floor]")),
    }
}
