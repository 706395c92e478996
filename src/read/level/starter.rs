//! Writes a first rules file for a level: a list of all that is in it, and guesses from the names.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::rules::text_of;
use super::{Entity, Fields, Level, Terrain, Value};
use crate::text::{listed, printable};

/// The values that each field takes.
type Seen<'a> = BTreeMap<&'a str, BTreeSet<&'a Value>>;

const WALL_WORDS: [&str; 7] = [
    "wall", "solid", "colli", "block", "obstacle", "rock", "water",
];
const FLOOR_WORDS: [&str; 4] = ["floor", "ground", "path", "walkable"];

pub(in crate::read) fn starter_rules(level: &Level) -> String {
    let mut layers = BTreeMap::<&str, Vec<&Terrain>>::new();
    for terrain in level
        .terrains
        .iter()
        .filter(|terrain| terrain.value.is_some())
    {
        layers.entry(&terrain.layer).or_default().push(terrain);
    }
    let mut classes = BTreeMap::<&str, Vec<&Entity>>::new();
    level
        .entities
        .iter()
        .for_each(|entity| classes.entry(entity.title()).or_default().push(entity));

    let mut comments = Vec::new();
    let mut guesses = Vec::new();
    for (class, entities) in &classes {
        let fields = seen(entities.iter().map(|entity| &entity.fields));
        comments.push(format!(
            "entity {class}: {} on layer {}",
            entities.len(),
            entities[0].layer
        ));
        comments.extend(describe(&fields));
        guesses.extend(guess_entity(class, &fields, entities));
    }
    let mut scenery = Vec::new();
    for (layer, terrains) in &mut layers {
        terrains.sort_by_key(|terrain| terrain.value);
        let values = terrains.iter().map(|terrain| {
            format!("{} {}", terrain.value.unwrap_or(0), terrain.name)
                .trim_end()
                .to_owned()
        });
        let what = if terrains[0].tileset.is_empty() {
            "values"
        } else {
            "tiles"
        };
        comments.push(format!("layer {layer}: {what} {}", listed(values, 24)));
        let fields = seen(terrains.iter().map(|terrain| &terrain.fields));
        comments.extend(describe(&fields));
        guesses.extend(guess_properties(&fields));
        scenery.extend(guess_layer(layer, terrains));
    }
    guesses.extend(scenery);

    let mut file = String::from("# Found in the level:\n");
    comments
        .iter()
        .for_each(|line| _ = writeln!(file, "#   {}", printable(line)));
    file += "\n# The rules below are guesses from those names. The first that matches wins, entities cover terrain,\n";
    file += "# and what no rule matches is floor. See the result with: exeunt show LEVEL --rules THIS-FILE\n\n";
    for (kind, setting) in [("\"person\"", "start"), ("\"exit\"", "exit")] {
        if !guesses
            .iter()
            .any(|rule| rule.contains(&format!("kind = {kind}")))
        {
            _ = writeln!(
                file,
                "# Nothing looks like the {setting}. Give it a rule of kind {kind}, or name its cell:\n# {setting} = [0, 0]\n"
            );
        }
    }
    file += "rules = [\n";
    let mut written = BTreeSet::new();
    guesses
        .iter()
        .filter(|rule| written.insert(*rule))
        .for_each(|rule| _ = writeln!(file, "  {{ {rule} }},"));
    file + "]\n"
}

fn seen<'a>(all: impl Iterator<Item = &'a Fields>) -> Seen<'a> {
    let mut seen = Seen::new();
    all.flatten()
        .for_each(|(name, values)| seen.entry(name).or_default().extend(values));
    seen
}

fn describe(fields: &Seen<'_>) -> Vec<String> {
    let line = |(name, values): (&&str, &BTreeSet<&Value>)| match values.first() {
        None => format!("  field {name}: empty"),
        Some(Value::Reference(_)) => format!("  field {name}: other entities"),
        Some(Value::Point(_)) => format!("  field {name}: cells"),
        Some(Value::Text(_)) => format!(
            "  field {name}: {}",
            listed(
                values
                    .iter()
                    .map(|value| text_of(value).chars().take(30).collect()),
                16
            )
        ),
    };
    fields.iter().map(line).collect()
}

/// A TOML string that is safe on a terminal too.
fn quoted(text: &str) -> String {
    let escape = |c: char| {
        if matches!(c, '"' | '\\') || printable(&c.to_string()) != c.to_string() {
            format!("\\u{:04X}", c as u32)
        } else {
            c.to_string()
        }
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

fn mentions(name: &str, words: &[&str]) -> bool {
    let name = name.to_lowercase();
    words.iter().any(|word| name.contains(word))
}

/// The kind that a name alone suggests.
fn guess_kind(name: &str) -> Option<String> {
    // `door_a_left` and `key_a` go together by the word after the first.
    let suffix = name
        .split(['_', '-', ' '])
        .nth(1)
        .filter(|word| !mentions(word, &["key", "door", "lock"]));
    let key = quoted(suffix.unwrap_or("key"));
    Some(match name {
        _ if mentions(name, &["player", "hero", "start"]) || name.eq_ignore_ascii_case("spawn") => {
            "kind = \"person\"".to_owned()
        }
        _ if mentions(name, &["exit", "goal", "finish"]) => "kind = \"exit\"".to_owned(),
        _ if mentions(name, &["lock"]) && !mentions(name, &["block", "unlock", "clock"]) => {
            format!("kind = \"door\", needs = {key}, spends = true")
        }
        _ if mentions(name, &["door"]) && suffix.is_some_and(|word| word.len() == 1) => {
            format!("kind = \"door\", needs = {key}")
        }
        _ if mentions(name, &["key"]) => format!("kind = \"key\", name = {key}"),
        _ if mentions(name, &WALL_WORDS) || mentions(name, &["crate", "barrel", "pillar"]) => {
            "kind = \"wall\"".to_owned()
        }
        _ => return None,
    })
}

fn guess_entity(class: &str, fields: &Seen<'_>, entities: &[&Entity]) -> Vec<String> {
    let entity = format!("entity = {}", quoted(class));
    let field_where = |test: &dyn Fn(&Value) -> bool| {
        fields
            .iter()
            .find(|(_, values)| values.iter().any(|value| test(value)))
            .map(|(name, _)| *name)
    };
    let link = field_where(&|value| !matches!(value, Value::Text(_))).filter(|link| {
        entities
            .iter()
            .all(|entity| entity.fields.contains_key(*link))
    });
    let naming_keys =
        field_where(&|value| matches!(value, Value::Text(text) if mentions(text, &["key"])));
    let colour = fields
        .keys()
        .copied()
        .find(|name| mentions(name, &["key", "color", "colour", "lockedwith"]));
    let single = |field: &&str| {
        entities.iter().all(|entity| {
            entity
                .fields
                .get(*field)
                .is_none_or(|values| values.len() <= 1)
        })
    };
    let by_field = |field: &str, pattern: &str, kind: &str| {
        format!(
            "{entity}, fields = {{ {} = {pattern} }}, {kind} = {}",
            quoted(field),
            quoted(&format!("{{{field}}}"))
        )
    };
    match (link, naming_keys.or(colour).filter(single)) {
        (Some(link), _) if mentions(class, &["button", "switch", "lever"]) => {
            vec![format!(
                "{entity}, kind = \"button\", reach = 1, opens = {}",
                quoted(link)
            )]
        }
        (_, Some(field)) if mentions(class, &["door", "gate"]) => {
            vec![
                by_field(field, "\"*\"", "kind = \"door\", needs"),
                format!("{entity}, kind = \"floor\""),
            ]
        }
        (_, Some(field)) if mentions(class, &["key"]) => {
            vec![by_field(field, "\"*\"", "kind = \"key\", name")]
        }
        (_, Some(field)) if naming_keys.is_some() => {
            vec![by_field(
                field,
                "[\"*Key*\", \"*key*\"]",
                "kind = \"key\", name",
            )]
        }
        _ => guess_kind(class)
            .map(|kind| format!("{entity}, {kind}"))
            .into_iter()
            .collect(),
    }
}

fn guess_properties(fields: &Seen<'_>) -> Vec<String> {
    let mut guesses = Vec::new();
    for (name, values) in fields {
        for value in values.iter().map(|value| text_of(value)) {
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
    let mut guesses = Vec::new();
    for terrain in terrains.iter().filter(|terrain| !terrain.name.is_empty()) {
        let kind = guess_kind(&terrain.name)
            .or(mentions(&terrain.name, &FLOOR_WORDS).then(|| "kind = \"floor\"".to_owned()));
        let key = if terrain.tileset.is_empty() {
            "value"
        } else {
            "tile"
        };
        guesses.extend(kind.map(|kind| {
            format!(
                "layer = {}, {key} = {}, {kind}",
                quoted(layer),
                quoted(&terrain.name)
            )
        }));
    }
    if mentions(layer, &WALL_WORDS) && guesses.len() < terrains.len() {
        // An IntGrid layer with several unnamed values tends to paint its floor too, so only the first is wall.
        let first = terrains
            .iter()
            .find(|terrain| terrain.tileset.is_empty() && terrain.name.is_empty())
            .and_then(|terrain| terrain.value);
        guesses.push(format!(
            "layer = {}, {}kind = \"wall\"",
            quoted(layer),
            first
                .map(|value| format!("value = {value}, "))
                .unwrap_or_default()
        ));
    }
    guesses
}
