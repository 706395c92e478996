//! Guesses rules from the names of entities, layers, tiles and properties. Each is the inside of a TOML table.

use super::Seen;
use super::mechanic_names::guess_mechanic;
use crate::base::text::quoted;
use crate::read::level::{Entity, Terrain, Value};

const WALL_WORDS: [&str; 7] = [
    "wall", "solid", "colli", "block", "obstacle", "rock", "water",
];
const FLOOR_WORDS: [&str; 4] = ["floor", "ground", "path", "walkable"];
/// Properties that say what a tile is. In any other, `rock` may be only a sound.
const SORTS: [&str; 6] = ["tag", "type", "kind", "class", "name", "data"];
/// Values of a property that say that a tile lacks it.
const DENIALS: [&str; 6] = ["false", "no", "none", "off", "never", "null"];

fn mentions(name: &str, words: &[&str]) -> bool {
    let name = name.to_lowercase();
    words.iter().any(|word| name.contains(word))
}

/// The kind that a name alone suggests.
pub(in crate::read::level) fn guess_kind(name: &str) -> Option<String> {
    // `door_a_left` and `key_a` go together by the word after the first.
    let second_word = name.split(['_', '-', ' ']).nth(1);
    let suffix = second_word.filter(|word| !mentions(word, &["key", "door", "lock"]));
    let key = quoted(suffix.unwrap_or("key"));
    let kind = if let Some(kind) = guess_mechanic(name) {
        kind
    } else if mentions(name, &["player", "hero", "start"]) || name.eq_ignore_ascii_case("spawn") {
        "kind = \"person\"".to_owned()
    } else if mentions(name, &["exit", "goal", "finish"]) {
        "kind = \"exit\"".to_owned()
    } else if mentions(name, &["lock"]) && !mentions(name, &["block", "unlock", "clock"]) {
        format!("kind = \"door\", needs = {key}, spends = true")
    } else if mentions(name, &["door"]) && suffix.is_some_and(|word| word.len() == 1) {
        format!("kind = \"door\", needs = {key}")
    } else if mentions(name, &["key"]) {
        format!("kind = \"key\", name = {key}")
    } else if mentions(name, &WALL_WORDS) || mentions(name, &["crate", "barrel", "pillar"]) {
        "kind = \"wall\"".to_owned()
    } else if mentions(name, &FLOOR_WORDS) {
        "kind = \"floor\"".to_owned()
    } else {
        return None;
    };
    Some(kind)
}

/// Whether a name suggests one of these kinds.
pub(in crate::read::level) fn sounds_like(name: &str, kinds: &[&str]) -> bool {
    guess_kind(name).is_some_and(|guess| kinds.iter().any(|kind| guess.contains(&quoted(kind))))
}

/// Whether a property, such as `collides = true` or `type = "lava"`, suggests something other than floor.
pub(in crate::read::level) fn warns_of_terrain(name: &str, values: &[Value]) -> bool {
    let warns = |text: &str| sounds_like(text, &["wall", "hazard", "ice"]);
    values
        .iter()
        .map(Value::text)
        .any(|text| match text.as_str() {
            "true" | "1" => warns(name),
            _ => SORTS.contains(&name.to_lowercase().as_str()) && warns(&text),
        })
}

fn field_with<'a>(fields: &Seen<'a>, is_wanted: impl Fn(&Value) -> bool) -> Option<&'a str> {
    let (name, _) = fields
        .iter()
        .find(|(_, values)| values.iter().any(|value| is_wanted(value)))?;
    Some(name)
}

pub(super) fn guess_entity(class: &str, fields: &Seen<'_>, entities: &[&Entity]) -> Vec<String> {
    let selector = format!("entity = {}", quoted(class));
    if mentions(class, &["button", "switch", "lever"])
        && let Some(link) = field_with(fields, |value| {
            matches!(value, Value::Reference(_) | Value::Point(_))
        })
        && entities
            .iter()
            .all(|entity| entity.traits.fields.contains_key(link))
    {
        return vec![format!(
            "{selector}, kind = \"button\", reach = 1, opens = {}",
            quoted(link)
        )];
    }

    let naming_keys = field_with(
        fields,
        |value| matches!(value, Value::Text(text) if mentions(text, &["key"])),
    );
    let colour = fields
        .keys()
        .copied()
        .find(|name| mentions(name, &["key", "color", "colour", "lockedwith"]));
    if let Some(field) = naming_keys.or(colour)
        && entities.iter().all(|entity| {
            entity
                .traits
                .fields
                .get(field)
                .is_none_or(|values| values.len() <= 1)
        })
    {
        let value = quoted(&format!("{{{field}}}"));
        let rule = |pattern: &str, kind: &str| {
            format!(
                "{selector}, fields = {{ {} = {pattern} }}, {kind} = {value}",
                quoted(field)
            )
        };
        if mentions(class, &["door", "gate"]) {
            return vec![
                rule("\"*\"", "kind = \"door\", needs"),
                format!("{selector}, kind = \"floor\""),
            ];
        }
        if mentions(class, &["key"]) {
            return vec![rule("\"*\"", "kind = \"key\", name")];
        }
        if naming_keys.is_some() {
            return vec![rule("[\"*Key*\", \"*key*\"]", "kind = \"key\", name")];
        }
    }
    match guess_kind(class) {
        Some(kind) => vec![format!("{selector}, {kind}")],
        None => Vec::new(),
    }
}

/// One scene of Godot's often serves several things, which their nodes' names tell apart.
pub(super) fn guess_node(entity: &Entity) -> Option<String> {
    let kind = guess_kind(&entity.name).filter(|_| !entity.aliases.is_empty())?;
    Some(format!("entity = {}, {kind}", quoted(&entity.name)))
}

pub(in crate::read::level) fn says_no(value: &str) -> bool {
    value.parse() == Ok(0.0) || DENIALS.contains(&value.to_lowercase().as_str())
}

pub(super) fn guess_properties(fields: &Seen<'_>) -> Vec<String> {
    let mut guesses = Vec::new();
    for (name, values) in fields {
        let values: Vec<String> = values.iter().map(|value| value.text()).collect();
        let selector = |pattern: &str| format!("fields = {{ {} = {pattern} }}", quoted(name));
        if mentions(name, &WALL_WORDS) {
            for value in values.iter().filter(|value| !says_no(value)) {
                let pattern = if value == "true" {
                    value.clone()
                } else {
                    quoted(value)
                };
                guesses.push(format!("{}, kind = \"wall\"", selector(&pattern)));
            }
            continue;
        }
        for value in &values {
            if let Some(kind) = guess_kind(value).filter(|kind| {
                SORTS.contains(&name.to_lowercase().as_str()) || !kind.contains("\"wall\"")
            }) {
                guesses.push(format!("{}, {kind}", selector(&quoted(value))));
            }
        }
    }
    guesses
}

pub(super) fn guess_layer(layer: &str, terrains: &[&Terrain]) -> Vec<String> {
    let selector = format!("layer = {}", quoted(layer));
    let mut guesses = Vec::new();
    for terrain in terrains.iter().filter(|terrain| !terrain.name.is_empty()) {
        let Some(kind) = guess_kind(&terrain.name) else {
            continue;
        };
        let key = if terrain.tileset.is_none() {
            "value"
        } else {
            "tile"
        };
        guesses.push(format!(
            "{selector}, {key} = {}, {kind}",
            quoted(&terrain.name)
        ));
    }
    let is_bare = |terrain: &&Terrain| terrain.tileset.is_some() && terrain.name.is_empty();
    if mentions(layer, &WALL_WORDS) && guesses.len() < terrains.len() {
        // An IntGrid layer with several unnamed values tends to paint its floor too, so only the first is wall.
        let first_unnamed = terrains
            .iter()
            .find(|terrain| terrain.tileset.is_none() && terrain.name.is_empty());
        guesses.push(match first_unnamed.and_then(|terrain| terrain.value) {
            Some(value) => format!("{selector}, value = {value}, kind = \"wall\""),
            None => format!("{selector}, kind = \"wall\""),
        });
    } else if mentions(layer, &FLOOR_WORDS) && !terrains.is_empty() && terrains.iter().all(is_bare)
    {
        guesses.push(format!("{selector}, kind = \"floor\""));
    }
    guesses
}
