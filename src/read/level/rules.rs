//! Rules files: a list that says what a level's layers, tiles and entities mean. The first match wins.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use serde::Deserialize;
use toml::{Spanned, Table};
use wildmatch::WildMatch;

use super::template::fill;
use super::{Entity, Fields, Terrain, Value};
use crate::error::{Error, Result};
use crate::map::{Kind, KindSpec, Map, Spec, TileData};
use crate::read::source::Sources;
use crate::read::syntax::explain;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RulesFile {
    start: Option<Spanned<Vec<u32>>>,
    exit: Option<Spanned<Vec<u32>>>,
    moves: Option<Spanned<u32>>,
    rules: Vec<Spanned<Table>>,
}

/// The keys of a rule that pick what it applies to. All the others describe a kind of cell.
const SELECTORS: [&str; 6] = ["layer", "value", "tileset", "tile", "entity", "fields"];

#[derive(Debug)]
pub(in crate::read) struct Rules {
    pub(super) start: Option<Spanned<Vec<u32>>>,
    pub(super) exit: Option<Spanned<Vec<u32>>>,
    pub(super) moves: u32,
    pub(super) list: Vec<Rule>,
    text: String,
    file: String,
}

#[derive(Debug)]
pub(super) struct Rule {
    pub offset: usize,
    selectors: Table,
    /// The kind of cell, with `{field}` still to be filled in. `None` for `kind = "ignore"`.
    template: Option<Table>,
    /// The field that lists the entities that a button opens.
    pub opens: Option<String>,
    /// It is a button that opens its targets, and gives no key that a door could name.
    only_opens: bool,
    /// The field that holds a portal's target.
    pub to: Option<String>,
    is_used: AtomicBool,
}

impl Rules {
    pub(in crate::read) fn parse(text: &str, file: &str, sources: &Sources<'_>) -> Result<Self> {
        let parsed: RulesFile = sources.toml(text)?;
        let mut rules = Self {
            start: parsed.start,
            exit: parsed.exit,
            moves: 4,
            list: Vec::new(),
            text: text.to_owned(),
            file: file.to_owned(),
        };
        if let Some(moves) = parsed.moves {
            rules.moves = *moves.get_ref();
            Map::empty()
                .set_moves(rules.moves)
                .map_err(|error| error.at(text, moves.span().start))?;
        }
        for table in parsed.rules {
            let offset = table.span().start;
            let rule = Rule::parse(table.into_inner(), text, offset)
                .map_err(|error| error.at(text, offset))?;
            rules.list.push(rule);
        }
        Ok(rules)
    }

    pub(in crate::read) fn unused(&self) -> Vec<String> {
        let mut unused = Vec::new();
        for rule in self.list.iter().filter(|rule| !rule.is_used.load(Relaxed)) {
            let line = self.text[..rule.offset].matches('\n').count() + 1;
            let selectors: Vec<String> = rule
                .selectors
                .iter()
                .map(|(key, value)| format!("{key} = {value}"))
                .collect();
            unused.push(format!(
                "{}, line {line}: the rule for {} matches nothing",
                self.file,
                selectors.join(", ")
            ));
        }
        unused
    }

    pub(super) fn blame(&self, error: Error, offset: usize) -> Error {
        error.at(&self.text, offset).in_file(&self.file)
    }

    /// The index of the first rule that matches.
    pub(super) fn for_terrain(&self, terrain: &Terrain) -> Option<usize> {
        self.list.iter().position(|rule| rule.fits_terrain(terrain))
    }

    pub(super) fn for_entity(&self, entity: &Entity) -> Option<usize> {
        self.list.iter().position(|rule| rule.fits_entity(entity))
    }
}

/// Takes out a key that names a field, and that only a rule of one kind may have.
fn take_field_name(table: &mut Table, key: &str, kind: &str) -> Result<Option<String>> {
    match table.remove(key) {
        None => Ok(None),
        Some(toml::Value::String(name)) if is_of_kind(table, kind) => {
            Ok(Some(name.trim_matches(['{', '}']).to_owned()))
        }
        Some(_) => Err(Error::new(format!(
            "`{key}` is the name of a field, in a rule of kind \"{kind}\""
        ))),
    }
}

fn is_of_kind(table: &Table, kind: &str) -> bool {
    table.get("kind").and_then(toml::Value::as_str) == Some(kind)
}

/// Fields are unknown until a level is read, so this tries a rule's kind with a likely value for each.
fn try_template(template: &Table, text: &str, offset: usize) -> Result<()> {
    let likely_value = |key: &str, _: &str| {
        let value = match key {
            "dir" | "walls" | "enter" | "leave" => "north",
            "sets" => "flip",
            "closes" => "2",
            "spends" | "crossable" | "separate" | "walker" | "down" => "true",
            _ => "1",
        };
        Ok(vec![value.to_owned()])
    };
    let spec: Spec =
        fill(template, &likely_value)?
            .try_into()
            .map_err(|cause: toml::de::Error| {
                // A rule knows more words than a legend does.
                let mut message = cause.message().to_owned();
                if message.starts_with("unknown field") {
                    for key in SELECTORS.into_iter().chain(["opens"]) {
                        message += &format!(" `{key}`");
                    }
                } else if message.contains("`wall`") {
                    message += " `ignore`";
                }
                explain(&message, text, offset).caused_by(cause)
            })?;
    if spec.kind.stands_on().is_some() {
        return Err(Error::new("a rule takes no `on`").with_help("a block or a person stands on the terrain, plate, ice or conveyor that is drawn under it"));
    }
    Map::empty().define(&spec, None)?;
    Ok(())
}

impl Rule {
    /// Each pattern is compiled as it is tried.
    pub(super) const WORK_TO_MATCH: usize = 64;

    fn parse(mut table: Table, text: &str, offset: usize) -> Result<Self> {
        let mut selectors = Table::new();
        for key in SELECTORS {
            if let Some(pattern) = table.remove(key) {
                selectors.insert(key.to_owned(), pattern);
            }
        }
        let opens = take_field_name(&mut table, "opens", "button")?;
        let to = take_field_name(&mut table, "to", "portal")?;
        // A legend's button must have a name and its portal a glyph. These fill the gaps, and are never used.
        let only_opens = opens.is_some() && !table.contains_key("name");
        if only_opens {
            table.insert("name".to_owned(), "unused".into());
        }
        if to.is_some() {
            table.insert("to".to_owned(), " ".into());
        }
        let mut template = None;
        if table.len() > 1 || !is_of_kind(&table, "ignore") {
            try_template(&table, text, offset)?;
            template = Some(table);
        }
        if selectors.is_empty() {
            return Err(Error::new("this rule does not say what it applies to")
                .with_help(format!("add one of {}", SELECTORS.join(", "))));
        }
        if selectors
            .get("fields")
            .is_some_and(|fields| !fields.is_table())
        {
            return Err(Error::new("`fields` is a table")
                .with_help("write fields = { NAME = VALUE }; \"*\" is any value"));
        }
        Ok(Self {
            offset,
            selectors,
            template,
            opens,
            only_opens,
            to,
            is_used: AtomicBool::new(false),
        })
    }

    /// What the rule makes of something with these fields, or `None` if it says to ignore it.
    pub(super) fn apply(&self, fields: &Fields, map: &mut Map) -> Result<Option<TileData>> {
        self.is_used.store(true, Relaxed);
        let Some(template) = &self.template else {
            return Ok(None);
        };
        let filled = fill(template, &|_, name| match fields.get(name) {
            Some(values) => Ok(values.iter().map(Value::text).collect()),
            None => Err(Error::new(format!("it has no field `{name}`"))),
        })?;
        let spec: Spec = filled
            .try_into()
            .map_err(|cause: toml::de::Error| Error::new(cause.message()).caused_by(cause))?;
        match spec.kind {
            KindSpec::Button { reach, .. } if self.only_opens => {
                // Its name only fills a gap, so a map of its own takes that.
                let kind = Kind::button(Vec::new(), reach)?;
                Ok(Some(TileData {
                    kind,
                    ..Map::empty().tile_of(&spec)?
                }))
            }
            _ => map.tile_of(&spec).map(Some),
        }
    }

    fn fits_terrain(&self, terrain: &Terrain) -> bool {
        // An empty square matches only when it is asked for, as IntGrid value 0.
        let asks_for_empty = self.selectors.contains_key("value");
        let number = terrain.value.map(|value| value.to_string());
        (number.is_some() || asks_for_empty)
            && self
                .selectors
                .iter()
                .all(|(key, pattern)| match (key.as_str(), &number) {
                    ("layer", _) => fits(pattern, &terrain.layer),
                    ("tileset", _) => fits(pattern, &terrain.tileset),
                    ("value", None) => !pattern.is_str() && fits(pattern, "0"),
                    ("value" | "tile", Some(number)) => {
                        fits(pattern, number) || fits(pattern, &terrain.name)
                    }
                    ("fields", _) => fields_fit(pattern, &terrain.fields),
                    _ => false,
                })
    }

    fn fits_entity(&self, entity: &Entity) -> bool {
        self.selectors
            .iter()
            .all(|(key, pattern)| match key.as_str() {
                "layer" => fits(pattern, &entity.layer),
                "entity" => {
                    fits(pattern, &entity.class)
                        || (!entity.name.is_empty() && fits(pattern, &entity.name))
                }
                "fields" => fields_fit(pattern, &entity.fields),
                _ => false,
            })
    }
}

/// A pattern is a string with `*` and `?`, a number, a boolean, or a list of which any may fit.
fn fits(pattern: &toml::Value, text: &str) -> bool {
    match pattern {
        toml::Value::String(pattern) => WildMatch::new(pattern).matches(text),
        toml::Value::Array(patterns) => patterns.iter().any(|pattern| fits(pattern, text)),
        toml::Value::Float(number) => text.parse() == Ok(*number),
        other => other.to_string() == text,
    }
}

/// A field with no value fits only the empty string.
fn fields_fit(patterns: &toml::Value, fields: &Fields) -> bool {
    patterns
        .as_table()
        .into_iter()
        .flatten()
        .all(
            |(name, pattern)| match fields.get(name).map(Vec::as_slice) {
                None | Some([]) => pattern.as_str() == Some(""),
                Some(values) => values.iter().any(|value| fits(pattern, &value.text())),
            },
        )
}
