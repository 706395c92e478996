//! Small Tiled and LDtk files for tests, in memory.

use exeunt::read::{MemoryFiles, Reader};
use exeunt::render::View;
use exeunt::{Map, Options, Unclear};
use serde_json::{Value, json};

/// Every rules file here begins with these.
const START_AND_EXIT: &str = "{ entity = 'Player', kind = 'person', optional = true }, { entity = 'Exit', kind = 'exit', optional = true }";

pub fn rules(list: &str) -> String {
    format!("rules = [{START_AND_EXIT}, {list}]")
}

pub fn tmx([width, height]: [u32; 2], inside: &str) -> String {
    format!(
        "<map orientation='orthogonal' width='{width}' height='{height}' tilewidth='16' tileheight='16'>\n{inside}</map>"
    )
}

pub fn tileset(tiles: &str) -> String {
    format!("<tileset firstgid='1' name='set' tilewidth='16' tileheight='16'>{tiles}</tileset>")
}

pub fn layer(name: &str, [width, height]: [u32; 2], csv: &str) -> String {
    format!(
        "<layer name='{name}' width='{width}' height='{height}'><data encoding='csv'>{csv}</data></layer>"
    )
}

pub fn properties(pairs: &[(&str, &str)]) -> String {
    let each: String = pairs
        .iter()
        .map(|(name, value)| format!("<property name='{name}' value='{value}'/>"))
        .collect();
    format!("<properties>{each}</properties>")
}

/// An object on one cell, on a line of its own.
pub fn object(id: u32, class: &str, [x, y]: [u32; 2], inside: &str) -> String {
    format!(
        "<object id='{id}' type='{class}' x='{}' y='{}' width='16' height='16'>{inside}</object>\n",
        16 * x,
        16 * y
    )
}

pub fn objects(all: &[String]) -> String {
    format!("<objectgroup name='Things'>{}</objectgroup>", all.concat())
}

/// A level of one row, with its entities as (class, column, fields).
pub fn ldtk_level(
    name: &str,
    column: i64,
    walls: &[u32],
    entities: &[(&str, u32, Value)],
) -> Value {
    let instances: Vec<Value> = entities
        .iter()
        .map(|(class, x, fields)| {
            let fields: Vec<Value> = fields.as_object().unwrap().iter().map(|(name, value)| json!({"__identifier": name, "__value": value})).collect();
            json!({"__identifier": class, "iid": format!("{name}-{x}"), "px": [16 * x, 0], "fieldInstances": fields})
        })
        .collect();
    json!({"identifier": name, "worldX": 16 * column, "pxWid": 16 * walls.len(), "pxHei": 16, "layerInstances": [
        {"__identifier": "Things", "__type": "Entities", "__cWid": walls.len(), "__cHei": 1, "__gridSize": 16, "entityInstances": instances},
        {"__identifier": "Walls", "__type": "IntGrid", "__cWid": walls.len(), "__cHei": 1, "__gridSize": 16, "intGridCsv": walls},
    ]})
}

pub fn ldtk(defs: Value, levels: &[Value]) -> String {
    format!(
        "{:#}",
        json!({"jsonVersion": "1.5.3", "worldLayout": "Free", "defs": defs, "levels": levels})
    )
}

pub fn reader(files: &[(&str, &str)], rules: &str) -> Reader {
    let mut memory = MemoryFiles::new();
    for (path, text) in files {
        memory.insert(path, *text);
    }
    memory.insert("rules.toml", rules);
    Reader::new().resolver(memory).rules("rules.toml")
}

/// Opens the first of some files.
pub fn open(files: &[(&str, &str)], list: &str) -> Map {
    reader(files, &rules(list)).open(files[0].0).unwrap().map
}

pub fn time(map: &Map) -> Option<f64> {
    exeunt::route(map, &Options::new()).unwrap().time
}

pub fn doubts(map: &Map) -> Vec<Unclear> {
    map.doubts().iter().map(|doubt| doubt.cause).collect()
}

/// The rows of the lowest floor.
pub fn rows(map: &Map) -> Vec<String> {
    let mut line = Vec::new();
    View::new(map).write_json(&mut line).unwrap();
    serde_json::from_value(serde_json::from_slice::<Value>(&line).unwrap()["floors"][0].clone())
        .unwrap()
}
