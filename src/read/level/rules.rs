//! Rules files: a list that says what a level's layers, tiles and entities mean. The first match wins.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use serde::Deserialize;
use toml::{Spanned, Table};
use wildmatch::WildMatch;

use super::template::fill;
use super::{Entity, Fields, Terrain, Value};
use crate::error::{Error, Result};
use crate::map::{Map, Spec};
use crate::read::syntax::{explain, from_toml};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RulesFile {
    start: Option<Spanned<Vec<u32>>>,
    exit: Option<Spanned<Vec<u32>>>,
    moves: Option<Spanned<u32>>,
    rules: Vec<Spanned<Table>>,
}

/// Stands in for the name of a button that only opens its targets.
pub(super) const NAMELESS: &str = "\0";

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
    /// The field that holds a portal's target.
    pub to: Option<String>,
    used: AtomicBool,
}

impl Rules {
    pub(in crate::read) fn parse(text: &str, file: &str) -> Result<Self> {
        let parsed: RulesFile = from_toml(text)?;
        if let Some(moves) = &parsed.moves {
            Map::empty()
                .set_moves(*moves.get_ref())
                .map_err(|error| error.at(text, moves.span().start))?;
        }
        let rule = |table: Spanned<Table>| {
            let offset = table.span().start;
            Rule::parse(table.into_inner(), text, offset).map_err(|error| error.at(text, offset))
        };
        let list = parsed.rules.into_iter().map(rule).collect::<Result<_>>()?;
        let moves = parsed.moves.map_or(4, Spanned::into_inner);
        Ok(Self {
            start: parsed.start,
            exit: parsed.exit,
            moves,
            list,
            text: text.to_owned(),
            file: file.to_owned(),
        })
    }

    pub(in crate::read) fn unused(&self) -> impl Iterator<Item = String> {
        self.list
            .iter()
            .filter(|rule| !rule.used.load(Relaxed))
            .map(|rule| {
                let line = self.text[..rule.offset].matches('\n').count() + 1;
                let selectors: Vec<String> = rule
                    .selectors
                    .iter()
                    .map(|(key, value)| format!("{key} = {value}"))
                    .collect();
                format!(
                    "{}, line {line}: the rule for {} matches nothing",
                    self.file,
                    selectors.join(", ")
                )
            })
    }

    pub(super) fn blame(&self, error: Error, offset: usize) -> Error {
        error.at(&self.text, offset).in_file(&self.file)
    }

    /// The index of the first rule that matches.
    fn first(&self, matches: impl Fn(&Rule) -> bool) -> Option<usize> {
        self.list.iter().position(matches)
    }

    pub(super) fn for_terrain(&self, terrain: &Terrain) -> Option<usize> {
        self.first(|rule| rule.fits_terrain(terrain))
    }

    pub(super) fn for_entity(&self, entity: &Entity) -> Option<usize> {
        self.first(|rule| rule.fits_entity(entity))
    }
}

impl Rule {
    fn parse(mut table: Table, text: &str, offset: usize) -> Result<Self> {
        let selectors: Table = SELECTORS
            .iter()
            .filter_map(|key| table.remove_entry(*key))
            .collect();
        let mut field = |key: &str, kind: &str| match table.remove(key) {
            None => Ok(None),
            Some(toml::Value::String(name))
                if table.get("kind").and_then(toml::Value::as_str) == Some(kind) =>
            {
                Ok(Some(name.trim_matches(['{', '}']).to_owned()))
            }
            Some(_) => Err(Error::new(format!(
                "`{key}` is the name of a field, in a rule of kind \"{kind}\""
            ))),
        };
        let (opens, to) = (field("opens", "button")?, field("to", "portal")?);
        if opens.is_some() {
            table.entry("name").or_insert(NAMELESS.into());
        }
        if to.is_some() {
            table.insert("to".to_owned(), " ".into());
        }
        let ignores =
            table.len() == 1 && table.get("kind").and_then(toml::Value::as_str) == Some("ignore");
        if !ignores {
            // Fields are unknown until a level is read, so try the rule with a stand-in for each.
            let trial = fill(&table, &|key, _| {
                Ok(vec![
                    if key == "dir" {
                        "north"
                    } else if key == "spends" || key == "crossable" {
                        "true"
                    } else {
                        "1"
                    }
                    .to_owned(),
                ])
            })?;
            let spec: Spec = trial.try_into().map_err(|cause: toml::de::Error| {
                let message = cause.message();
                let others = SELECTORS.map(|key| format!(" `{key}`")).concat() + " `opens`";
                let more = if message.starts_with("unknown field") {
                    &others
                } else if message.contains("`wall`") {
                    " `ignore`"
                } else {
                    ""
                };
                explain(&format!("{message}{more}"), text, offset)
            })?;
            Map::empty().define(&spec, None)?;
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
            template: (!ignores).then_some(table),
            opens,
            to,
            used: AtomicBool::new(false),
        })
    }

    pub(super) fn note_use(&self) {
        self.used.store(true, Relaxed);
    }

    /// What the rule makes of something with these fields, or `None` if it says to ignore it.
    pub(super) fn spec(&self, fields: &Fields) -> Result<Option<Spec>> {
        let Some(template) = &self.template else {
            return Ok(None);
        };
        let filled = fill(template, &|_, name| match fields.get(name) {
            Some(values) => Ok(values.iter().map(text_of).collect()),
            None => Err(Error::new(format!("it has no field `{name}`"))),
        })?;
        filled
            .try_into()
            .map(Some)
            .map_err(|cause: toml::de::Error| Error::new(cause.message()))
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
                Some(values) => values.iter().any(|value| fits(pattern, &text_of(value))),
            },
        )
}

pub(super) fn text_of(value: &Value) -> String {
    match value {
        Value::Text(text) | Value::Reference(text) => text.clone(),
        Value::Point([x, y]) => format!("{x},{y}"),
    }
}
