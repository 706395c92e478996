//! What a level has, on one cell or in all: what its file says of each thing, and which rule takes it.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::{Block, Entity, Layer, Level, Outline, Patch, Rules, Source, Terrain, Traits, Value};
use crate::geometry::{Point, polygon};
use crate::map::Pos;

/// A tile, a value, an entity or a layer.
#[derive(Serialize)]
pub(crate) struct Thing {
    title: String,
    /// Names and values.
    facts: Vec<(String, String)>,
    /// The indices of the rules that take it or, for a layer or a class, some of it.
    rules: Vec<usize>,
    /// What a new rule may select, with words for each.
    selectors: Vec<(String, Json)>,
}

/// The topmost first.
pub(in crate::read) fn on_cell(level: &Level, rules: &Rules, at: Pos) -> Vec<Thing> {
    let blocks = level.rooms.iter().flat_map(|room| &room.blocks);
    let lowest = blocks.clone().map(|block| block.floor).min().unwrap_or(0);
    let Some(whole) = blocks.copied().reduce(|all, block| all.union(&block)) else {
        return Vec::new();
    };
    let corner = [
        whole.corner[0] + i64::from(at.x),
        whole.corner[1] + i64::from(at.y),
    ];
    let cell = Block::one(corner, lowest + i64::from(at.floor));

    let mut things = Vec::new();
    for entity in level.entities.iter().filter(|entity| covers(entity, &cell)) {
        things.push(of_entity(entity, rules));
    }
    let mut has_tile = false;
    for patch in &level.patches {
        let Some(terrain) = terrain_on(level, patch, &cell) else {
            continue;
        };
        has_tile |= terrain.value.is_some();
        if terrain.value.is_some() || rules.for_terrain(terrain).is_some() {
            things.push(of_terrain(terrain, rules));
        }
    }
    let room = level.rooms.iter().find(|room| {
        room.blocks
            .iter()
            .any(|block| block.overlap(&cell).is_some())
    });
    if let (false, Some(room)) = (has_tile, room) {
        let layer = Layer {
            level: room.name.clone(),
            ..Layer::default()
        };
        let traits = Traits {
            layer: layer.into(),
            ..Traits::default()
        };
        things.push(Thing {
            title: "an empty cell".to_owned(),
            facts: Vec::new(),
            rules: Vec::from_iter(rules.for_empty_cells(&traits).map(|found| found.index)),
            selectors: vec![("every empty cell".to_owned(), json!({ "empty": true }))],
        });
    }
    // Doubts name a cell as its editor does.
    if let Some(room) = room {
        let own = format!("{},{}", corner[0] - room.zero[0], corner[1] - room.zero[1]);
        for thing in things
            .iter_mut()
            .filter(|_| own != format!("{},{}", at.x, at.y))
        {
            thing
                .facts
                .insert(0, ("cell in the editor".to_owned(), own.clone()));
        }
    }
    things
}

/// Each class of entities, and then each layer of tiles.
pub(in crate::read) fn of_level(level: &Level, rules: &Rules) -> Vec<Thing> {
    let mut classes = BTreeMap::<&str, Vec<&Entity>>::new();
    for entity in &level.entities {
        classes.entry(entity.title()).or_default().push(entity);
    }
    let mut things = Vec::new();
    for (class, entities) in classes {
        let found = entities
            .iter()
            .filter_map(|entity| rules.for_entity(entity));
        things.push(Thing {
            title: format!("entity {class}"),
            facts: vec![("count".to_owned(), entities.len().to_string())],
            rules: distinct(found.map(|found| found.index)),
            selectors: vec![class_selector(entities[0])],
        });
    }
    let mut layers = BTreeMap::<&str, Vec<&Terrain>>::new();
    for terrain in level
        .terrains
        .iter()
        .filter(|terrain| terrain.value.is_some())
    {
        layers
            .entry(&terrain.traits.layer.name)
            .or_default()
            .push(terrain);
    }
    for (name, terrains) in layers {
        let found = terrains
            .iter()
            .filter_map(|terrain| rules.for_terrain(terrain));
        things.push(Thing {
            title: format!("layer {name}"),
            facts: facts_of_layer(&terrains[0].traits.layer),
            rules: distinct(found.map(|found| found.index)),
            selectors: vec![layer_selector(&terrains[0].traits.layer)],
        });
    }
    things
}

fn distinct(indices: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut indices: Vec<usize> = indices.collect();
    indices.sort_unstable();
    indices.dedup();
    indices
}

fn covers(entity: &Entity, cell: &Block) -> bool {
    let [x, y] = cell.within(&entity.block).corner;
    let is_within = match &entity.outline {
        Outline::Polygon(corners) => {
            polygon::holds(corners, Point::new(x as f64 + 0.5, y as f64 + 0.5))
        }
        _ => true,
    };
    (is_within && entity.block.overlap(cell).is_some())
        || entity.anchor_block().overlap(cell).is_some()
}

fn terrain_on<'a>(level: &'a Level, patch: &Patch, cell: &Block) -> Option<&'a Terrain> {
    let shown = patch.block.overlap(&level.rooms[patch.room].bounds())?;
    let [x, y] = shown.overlap(cell)?.within(&patch.block).corner;
    Some(&level.terrains[patch.squares.get(patch.square_at(x, y))?])
}

fn of_entity(entity: &Entity, rules: &Rules) -> Thing {
    let mut facts = Vec::new();
    for (name, value) in [
        ("name", &entity.name),
        ("id", &entity.id),
        ("also called", &entity.aliases.join(", ")),
    ] {
        if !value.is_empty() {
            facts.push((name.to_owned(), value.clone()));
        }
    }
    facts.extend(
        entity
            .line
            .map(|line| ("line".to_owned(), line.to_string())),
    );
    facts.extend(facts_of(&entity.traits));

    let class = class_selector(entity);
    let mut selectors = vec![class.clone()];
    if !entity.name.is_empty() && entity.name != entity.title() {
        selectors.push((
            format!("all that is named {}", entity.name),
            json!({ "entity": entity.name }),
        ));
    }
    for (name, value) in plain_fields(&entity.traits) {
        let mut selector = class.1.clone();
        selector["fields"] = json!({ name: value });
        selectors.push((format!("{} with {name} = {value}", class.0), selector));
    }
    selectors.push(layer_selector(&entity.traits.layer));
    Thing {
        title: format!("entity {}", entity.title()),
        facts,
        rules: Vec::from_iter(rules.for_entity(entity).map(|found| found.index)),
        selectors,
    }
}

fn of_terrain(terrain: &Terrain, rules: &Rules) -> Thing {
    let layer = &terrain.traits.layer;
    let mut title = terrain.title();
    let own = match (terrain.value, &terrain.tileset) {
        _ if terrain.source == Source::Typed => json!({ "tile": terrain.name }),
        (None, _) => {
            title = format!("an empty square of layer {}", layer.name);
            json!({ "layer": layer.name, "empty": true })
        }
        (Some(value), None) => json!({ "layer": layer.name, "value": value }),
        (Some(value), Some(tileset)) => {
            let tile = terrain
                .codes
                .first()
                .map_or(json!(value), |code| json!(code));
            json!({ "tileset": tileset, "tile": tile })
        }
    };
    let mut selectors = vec![(title.clone(), own)];
    if terrain.source != Source::Typed {
        if terrain.tileset.is_some() && !terrain.name.is_empty() {
            selectors.push((
                format!("every tile of class {}", terrain.name),
                json!({ "tile": terrain.name }),
            ));
        }
        for (name, value) in plain_fields(&terrain.traits) {
            selectors.push((
                format!("all with {name} = {value}"),
                json!({ "fields": { name: value } }),
            ));
        }
        if terrain.traits.collision.is_some() {
            selectors.push((
                "all with a collision shape".to_owned(),
                json!({ "shape": true }),
            ));
        }
        selectors.push(layer_selector(layer));
    }
    Thing {
        title,
        facts: facts_of(&terrain.traits),
        rules: Vec::from_iter(rules.for_terrain(terrain).map(|found| found.index)),
        selectors,
    }
}

fn class_selector(entity: &Entity) -> (String, Json) {
    let selector = if entity.class.is_empty() && entity.name.is_empty() {
        json!({ "entity": "", "layer": entity.traits.layer.name })
    } else {
        json!({ "entity": entity.title() })
    };
    (format!("every {}", entity.title()), selector)
}

fn layer_selector(layer: &Layer) -> (String, Json) {
    (
        format!("all of layer {}", layer.name),
        json!({ "layer": layer.name }),
    )
}

/// Those that have one value, which is no link.
fn plain_fields(traits: &Traits) -> impl Iterator<Item = (&str, String)> {
    traits
        .fields
        .iter()
        .filter_map(|(name, values)| match &values[..] {
            [] | [Value::Reference(_) | Value::Point(_)] | [_, _, ..] => None,
            [value] => Some((name.as_str(), value.text())),
        })
}

fn facts_of_layer(layer: &Layer) -> Vec<(String, String)> {
    let facts = [
        ("layer", layer.name.clone()),
        ("layer's classes", layer.classes.join(", ")),
        ("groups", layer.groups.join(", ")),
        (
            "layer is",
            if layer.is_hidden { "hidden" } else { "" }.to_owned(),
        ),
    ];
    let given = facts.into_iter().filter(|(_, value)| !value.is_empty());
    given
        .map(|(name, value)| (name.to_owned(), value))
        .collect()
}

fn facts_of(traits: &Traits) -> Vec<(String, String)> {
    let mut facts = facts_of_layer(&traits.layer);
    if traits.is_hidden {
        facts.push(("it is".to_owned(), "hidden".to_owned()));
    }
    if !traits.tags.is_empty() {
        facts.push(("tags".to_owned(), traits.tags.join(", ")));
    }
    if let Some(collision) = &traits.collision {
        let extent = if collision.fills_tile {
            "fills the tile"
        } else {
            "covers part of the tile"
        };
        facts.push(("collision shape".to_owned(), extent.to_owned()));
    }
    for (name, values) in &traits.fields {
        let values: Vec<String> = values.iter().map(Value::text).collect();
        facts.push((format!("field {name}"), values.join(", ")));
    }
    facts
}
