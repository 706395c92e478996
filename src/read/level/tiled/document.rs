//! A Tiled file as it is stored. The JSON form reads straight into these types; `xml` fills in the same.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Default, Deserialize)]
pub(super) struct Document {
    pub orientation: String,
    pub width: u32,
    pub height: u32,
    pub tilewidth: u32,
    pub tileheight: u32,
    #[serde(default)]
    pub infinite: bool,
    #[serde(default)]
    pub tilesets: Vec<Tileset>,
    pub layers: Vec<Layer>,
    #[serde(default)]
    pub class: String,
    #[serde(default)]
    pub properties: Properties,
}

/// A tileset, or the reference to the file that holds it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tileset {
    pub firstgid: u32,
    pub source: Option<String>,
    pub name: String,
    pub class: String,
    pub properties: Properties,
    pub tilecount: Option<u32>,
    pub tilewidth: f64,
    pub tileheight: f64,
    pub tileoffset: Point,
    pub tilerendersize: String,
    pub objectalignment: String,
    pub tiles: Tiles,
    /// The older JSON keeps the properties of tiles apart, by their ids.
    pub tileproperties: BTreeMap<u32, Properties>,
}

/// A tileset lists only the tiles that it has something to say about.
#[derive(Default, Deserialize)]
#[serde(try_from = "StoredTiles")]
pub(super) struct Tiles(pub BTreeMap<u32, Tile>);

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "the tiles of a tileset are a list, or a table by id"
)]
enum StoredTiles {
    List(Vec<Tile>),
    Older(BTreeMap<String, Tile>),
}

impl TryFrom<StoredTiles> for Tiles {
    type Error = String;

    fn try_from(stored: StoredTiles) -> Result<Self, String> {
        let mut tiles = BTreeMap::new();
        match stored {
            StoredTiles::List(list) => tiles.extend(list.into_iter().map(|tile| (tile.id, tile))),
            StoredTiles::Older(by_id) => {
                for (id, tile) in by_id {
                    let id = id
                        .parse()
                        .map_err(|_| format!("`{id}` is not the id of a tile"))?;
                    tiles.insert(id, tile);
                }
            }
        }
        Ok(Self(tiles))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Tile {
    pub id: u32,
    /// Tiled 1.9 alone calls it `class`.
    #[serde(rename = "type", alias = "class")]
    pub class: String,
    pub properties: Properties,
    /// In a collection of images, each tile has a size of its own: that of its image, or of a part of that.
    pub imagewidth: Option<f64>,
    pub imageheight: Option<f64>,
    pub width: Option<f64>,
    pub height: Option<f64>,
    /// Its collision shapes.
    pub objectgroup: Option<Layer>,
}

#[derive(Default, Deserialize)]
#[serde(from = "StoredProperties")]
pub(super) struct Properties(pub Vec<Property>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "properties are a list, or a table by name")]
enum StoredProperties {
    List(Vec<Property>),
    Older(BTreeMap<String, serde_json::Value>),
}

impl From<StoredProperties> for Properties {
    fn from(stored: StoredProperties) -> Self {
        Self(match stored {
            StoredProperties::List(list) => list,
            StoredProperties::Older(by_name) => {
                let property = |(name, value)| Property {
                    name,
                    value,
                    ..Property::default()
                };
                by_name.into_iter().map(property).collect()
            }
        })
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Property {
    pub name: String,
    /// Empty where the file does not say.
    #[serde(rename = "type")]
    pub kind: String,
    /// The name of its class or enum.
    #[serde(alias = "propertyType")]
    pub propertytype: String,
    pub value: serde_json::Value,
    /// In XML, the members of a class or the items of a list. JSON has them in the value.
    #[serde(skip)]
    pub parts: Vec<Property>,
}

/// A tile layer, an object layer or a group: each has only its own fields filled.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Layer {
    pub name: String,
    pub class: String,
    pub visible: Option<bool>,
    pub properties: Properties,
    pub offsetx: f64,
    pub offsety: f64,
    pub compression: String,
    pub width: u32,
    pub height: u32,
    pub data: Option<Data>,
    pub chunks: Vec<Chunk>,
    pub objects: Vec<Object>,
    pub layers: Vec<Layer>,
}

#[derive(Deserialize)]
pub(super) struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: Data,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "tile data is a list of numbers or a base64 string"
)]
pub(super) enum Data {
    Numbers(Vec<u32>),
    Base64(String),
}

/// What an object leaves out comes from its template.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Object {
    pub id: u32,
    pub name: Option<String>,
    #[serde(rename = "type", alias = "class")]
    pub class: Option<String>,
    pub x: f64,
    pub y: f64,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub rotation: Option<f64>,
    pub visible: Option<bool>,
    pub gid: Option<u32>,
    pub template: Option<String>,
    pub point: bool,
    pub ellipse: bool,
    pub capsule: bool,
    pub text: Option<serde::de::IgnoredAny>,
    pub polygon: Option<Vec<Point>>,
    pub polyline: Option<Vec<Point>>,
    pub properties: Properties,
    /// The older JSON keeps the types of properties apart.
    pub propertytypes: BTreeMap<String, String>,
    /// In XML, the bytes from its start to the end of the file.
    #[serde(skip)]
    pub bytes_to_end: Option<usize>,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub(super) struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Deserialize, Default)]
pub(super) struct Template {
    pub tileset: Option<Tileset>,
    pub object: Object,
}
