//! Writes a first rules file for a level: a list of all that is in it, and guesses from the names.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::mechanic_names::guess_mechanic;
use super::{Entity, Fields, Level, Terrain, Value};
use crate::text::{is_printable, listed, printable};

/// The values that each field takes.
type Seen<'a> = BTreeMap<&'a str, BTreeSet<&'a Value>>;

const WALL_WORDS: [&str; 7] = [
    "wall", "solid", "colli", "block", "obstacle", "rock", "water",
];
const FLOOR_WORDS: [&str; 4] = ["floor", "ground", "path", "walkable"];

/// A comment lists this many of a layer's or a field's values, and cuts each after this many characters.
const MOST_TILES_LISTED: usize = 24;
const MOST_VALUES_LISTED: usize = 16;
const LONGEST_VALUE: usize = 30;

/// A rules file, in its two parts.
#[derive(Default)]
struct Starter {
    comments: Vec<String>,
    guesses: Vec<String>,
}

pub(in crate::read) fn starter_rules(level: &Level) -> String {
    let mut starter = Starter::default();
    starter.add_entities(level);
    starter.add_layers(level);
    starter.into_toml()
}

impl Starter {
    fn add_entities(&mut self, level: &Level) {
        let mut classes = BTreeMap::<&str, Vec<&Entity>>::new();
        for entity in &level.entities {
            classes.entry(entity.title()).or_default().push(entity);
        }
        for (class, entities) in &classes {
            let fields = seen(entities.iter().map(|entity| &entity.fields));
            self.comments.push(format!(
                "entity {class}: {} on layer {}",
                entities.len(),
                entities[0].layer
            ));
            self.describe(&fields);
            self.guesses.extend(guess_entity(class, &fields, entities));
        }
    }

    fn add_layers(&mut self, level: &Level) {
        let mut layers = BTreeMap::<&str, Vec<&Terrain>>::new();
        for terrain in level
            .terrains
            .iter()
            .filter(|terrain| terrain.value.is_some())
        {
            layers.entry(&terrain.layer).or_default().push(terrain);
        }
        // A guess from a tile's properties is surer than one from its layer, so it comes first.
        let mut by_layer = Vec::new();
        for (layer, terrains) in &mut layers {
            terrains.sort_by_key(|terrain| terrain.value);
            let values = terrains.iter().map(|terrain| {
                let line = format!("{} {}", terrain.value.unwrap_or(0), terrain.name);
                line.trim_end().to_owned()
            });
            let what = if terrains[0].tileset.is_empty() {
                "values"
            } else {
                "tiles"
            };
            self.comments.push(format!(
                "layer {layer}: {what} {}",
                listed(values, MOST_TILES_LISTED)
            ));
            let fields = seen(terrains.iter().map(|terrain| &terrain.fields));
            self.describe(&fields);
            self.guesses.extend(guess_properties(&fields));
            by_layer.extend(guess_layer(layer, terrains));
        }
        self.guesses.append(&mut by_layer);
    }

    fn describe(&mut self, fields: &Seen<'_>) {
        for (name, values) in fields {
            let holds = match values.first() {
                None => "empty".to_owned(),
                Some(Value::Reference(_)) => "other entities".to_owned(),
                Some(Value::Point(_)) => "cells".to_owned(),
                Some(Value::Text(_)) => {
                    let texts = values
                        .iter()
                        .map(|value| value.text().chars().take(LONGEST_VALUE).collect());
                    listed(texts, MOST_VALUES_LISTED)
                }
            };
            self.comments.push(format!("  field {name}: {holds}"));
        }
    }

    fn into_toml(self) -> String {
        let mut file = String::from("# Found in the level:\n");
        for line in &self.comments {
            _ = writeln!(file, "#   {}", printable(line));
        }
        file += "\n# The rules below are guesses from those names. The first that matches wins, entities cover terrain,\n";
        file += "# and what no rule matches is floor. See the result with: exeunt show LEVEL --rules THIS-FILE\n\n";
        for (kind, setting) in [("\"person\"", "start"), ("\"exit\"", "exit")] {
            let rule_for_it = format!("kind = {kind}");
            if !self.guesses.iter().any(|rule| rule.contains(&rule_for_it)) {
                _ = writeln!(
                    file,
                    "# Nothing looks like the {setting}. Give it a rule of kind {kind}, or name its cell:"
                );
                _ = writeln!(file, "# {setting} = [0, 0]\n");
            }
        }
        file += "rules = [\n";
        let mut written = BTreeSet::new();
        for rule in &self.guesses {
            if written.insert(rule) {
                _ = writeln!(file, "  {{ {rule} }},");
            }
        }
        file + "]\n"
    }
}

fn seen<'a>(all: impl Iterator<Item = &'a Fields>) -> Seen<'a> {
    let mut seen = Seen::new();
    for (name, values) in all.flatten() {
        seen.entry(name).or_default().extend(values);
    }
    seen
}

/// A TOML string that is safe on a terminal too.
fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        if matches!(c, '"' | '\\') || !is_printable(c) {
            _ = write!(quoted, "\\u{:04X}", c as u32);
        } else {
            quoted.push(c);
        }
    }
    quoted + "\""
}

fn mentions(name: &str, words: &[&str]) -> bool {
    let name = name.to_lowercase();
    words.iter().any(|word| name.contains(word))
}

/// The kind that a name alone suggests.
fn guess_kind(name: &str) -> Option<String> {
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
    } else {
        return None;
    };
    Some(kind)
}

fn field_with<'a>(fields: &Seen<'a>, is_wanted: impl Fn(&Value) -> bool) -> Option<&'a str> {
    let (name, _) = fields
        .iter()
        .find(|(_, values)| values.iter().any(|value| is_wanted(value)))?;
    Some(name)
}

fn guess_entity(class: &str, fields: &Seen<'_>, entities: &[&Entity]) -> Vec<String> {
    let selector = format!("entity = {}", quoted(class));
    if mentions(class, &["button", "switch", "lever"])
        && let Some(link) = field_with(fields, |value| !matches!(value, Value::Text(_)))
        && entities
            .iter()
            .all(|entity| entity.fields.contains_key(link))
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

fn guess_properties(fields: &Seen<'_>) -> Vec<String> {
    let mut guesses = Vec::new();
    for (name, values) in fields {
        for value in values.iter().map(|value| value.text()) {
            if mentions(name, &WALL_WORDS) && value != "false" {
                let pattern = if value == "true" { "true" } else { "\"*\"" };
                guesses.push(format!(
                    "fields = {{ {} = {pattern} }}, kind = \"wall\"",
                    quoted(name)
                ));
            } else if let Some(kind) =
                guess_kind(&value).filter(|kind| *name == "tag" || !kind.contains("\"wall\""))
            {
                guesses.push(format!(
                    "fields = {{ {} = {} }}, {kind}",
                    quoted(name),
                    quoted(&value)
                ));
            }
        }
    }
    guesses
}

fn guess_layer(layer: &str, terrains: &[&Terrain]) -> Vec<String> {
    let selector = format!("layer = {}", quoted(layer));
    let mut guesses = Vec::new();
    for terrain in terrains.iter().filter(|terrain| !terrain.name.is_empty()) {
        let kind = match guess_kind(&terrain.name) {
            Some(kind) => kind,
            None if mentions(&terrain.name, &FLOOR_WORDS) => "kind = \"floor\"".to_owned(),
            None => continue,
        };
        let key = if terrain.tileset.is_empty() {
            "value"
        } else {
            "tile"
        };
        guesses.push(format!(
            "{selector}, {key} = {}, {kind}",
            quoted(&terrain.name)
        ));
    }
    if mentions(layer, &WALL_WORDS) && guesses.len() < terrains.len() {
        // An IntGrid layer with several unnamed values tends to paint its floor too, so only the first is wall.
        let first_unnamed = terrains
            .iter()
            .find(|terrain| terrain.tileset.is_empty() && terrain.name.is_empty());
        guesses.push(match first_unnamed.and_then(|terrain| terrain.value) {
            Some(value) => format!("{selector}, value = {value}, kind = \"wall\""),
            None => format!("{selector}, kind = \"wall\""),
        });
    }
    guesses
}
