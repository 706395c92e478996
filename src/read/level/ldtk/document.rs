//! The parts of an LDtk file that matter here. Fields that older versions lack have defaults.

use serde::Deserialize;

/// A project, a world in it, or a level. A file may be the first or the last.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Node {
    pub identifier: String,
    pub defs: Definitions,
    pub world_layout: Option<String>,
    pub worlds: Vec<Node>,
    pub levels: Vec<Node>,
    pub world_x: i32,
    pub world_y: i32,
    pub world_depth: i32,
    pub px_wid: u32,
    pub px_hei: u32,
    pub field_instances: Vec<Field>,
    pub external_rel_path: Option<String>,
    pub layer_instances: Option<Vec<Layer>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Definitions {
    pub layers: Vec<LayerDefinition>,
    pub entities: Vec<EntityDefinition>,
    pub tilesets: Vec<Tileset>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct LayerDefinition {
    pub identifier: String,
    #[serde(default)]
    pub int_grid_values: Vec<IntGridValue>,
    #[serde(default)]
    pub int_grid_values_groups: Vec<IntGridGroup>,
}

#[derive(Deserialize)]
pub(super) struct IntGridGroup {
    pub uid: i64,
    pub identifier: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct IntGridValue {
    /// Old files leave it out, and go by the place in the list.
    pub value: Option<i64>,
    #[serde(rename = "groupUid")]
    pub group: Option<i64>,
    pub identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EntityDefinition {
    pub identifier: String,
    pub width: f64,
    pub height: f64,
    pub pivot_x: f64,
    pub pivot_y: f64,
    #[serde(default)]
    pub tags: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Tileset {
    pub uid: i64,
    pub identifier: String,
    pub enum_tags: Vec<EnumTag>,
    pub tile_grid_size: u32,
    pub custom_data: Vec<CustomData>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct CustomData {
    pub tile_id: i64,
    pub data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct EnumTag {
    pub enum_value_id: String,
    pub tile_ids: Vec<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Layer {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(rename = "__cWid")]
    pub columns: u32,
    #[serde(rename = "__cHei")]
    pub rows: u32,
    #[serde(rename = "__gridSize")]
    pub grid_size: u32,
    #[serde(rename = "__pxTotalOffsetX", default)]
    pub offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY", default)]
    pub offset_y: f64,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<i64>,
    #[serde(default)]
    pub iid: String,
    pub visible: Option<bool>,
    pub int_grid_csv: Option<Vec<u32>>,
    pub int_grid: Option<Vec<SparseValue>>,
    #[serde(default)]
    pub grid_tiles: Vec<PlacedTile>,
    #[serde(default)]
    pub auto_layer_tiles: Vec<PlacedTile>,
    #[serde(default)]
    pub entity_instances: Vec<Instance>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SparseValue {
    pub coord_id: usize,
    /// Counted from 0, where today's values count from 1.
    pub v: u32,
}

#[derive(Deserialize)]
pub(super) struct PlacedTile {
    pub px: [f64; 2],
    #[serde(default)]
    pub t: u32,
    /// Bit 0 flips it from side to side, and bit 1 from top to bottom.
    #[serde(default)]
    pub f: u8,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Instance {
    #[serde(rename = "__identifier")]
    pub class: String,
    #[serde(default)]
    pub iid: String,
    #[serde(rename = "__tags")]
    pub tags: Option<Vec<String>>,
    pub px: [f64; 2],
    #[serde(rename = "__pivot")]
    pub pivot: Option<[f64; 2]>,
    pub width: Option<f64>,
    pub height: Option<f64>,
    #[serde(default)]
    pub field_instances: Vec<Field>,
}

#[derive(Deserialize)]
pub(super) struct Field {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__value", default)]
    pub value: serde_json::Value,
}
