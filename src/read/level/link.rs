//! How a rule says what a portal leads to or a button opens, and what that is in a level.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;

use super::shape::whole;
use super::template::{expand, values_in};
use super::{Block, Entity, Fields, Level, RoomId, Value, items_of};
use crate::base::syntax::explain;
use crate::base::{Budget, Error, Result};
use crate::read::resolver::normalised;
use crate::read::source::folder_of;

#[derive(Debug)]
pub(super) enum Link {
    /// The name of a field that holds entities, their names, or cells.
    Field(String),
    Query(Query),
}

/// Where a link looks for the entities that it names. One that it refers to by its id is found anywhere.
#[derive(Clone, Copy, Debug)]
pub(super) enum Within {
    World,
    Layer,
    /// The innermost group of layers that holds the link's own.
    Group,
}

impl Within {
    fn holds(self, from: &Entity, other: &Entity) -> bool {
        let [own, theirs] = [from, other].map(|entity| &entity.traits.layer);
        match self {
            Self::World => true,
            Self::Layer => own.groups == theirs.groups && own.name == theirs.name,
            Self::Group => theirs.groups.starts_with(&own.groups),
        }
    }
}

/// Each text may have `{field}`s.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Query {
    /// A Tiled map's file, or an LDtk level's name.
    map: Option<String>,
    x: Option<toml::Value>,
    y: Option<toml::Value>,
    /// The target's class or name.
    entity: Option<String>,
    #[serde(default)]
    fields: BTreeMap<String, toml::Value>,
}

/// What a link points at.
#[derive(Default)]
pub(super) struct Targets {
    /// Indices into the level's entities.
    pub entities: Vec<usize>,
    /// The cells that it names, whatever stands on them.
    pub cells: Vec<Block>,
    /// What it names that is not there, in words.
    pub missing: Vec<String>,
    /// It names a map or level that has not been read.
    pub leaves_world: bool,
}

impl Link {
    pub(super) fn parse(
        written: toml::Value,
        key: &str,
        text: &str,
        offset: usize,
    ) -> Result<Self> {
        let query: Query = match written {
            toml::Value::String(name) => {
                return Ok(Self::Field(name.trim_matches(['{', '}']).to_owned()));
            }
            toml::Value::Table(table) => table.try_into().map_err(|cause: toml::de::Error| {
                explain(cause.message(), text, offset).caused_by(cause)
            })?,
            _ => {
                return Err(Error::new(format!(
                    "`{key}` is the name of a field, or a table"
                )));
            }
        };
        let names_entity = query.entity.is_some() || !query.fields.is_empty();
        match (&query.x, &query.y, names_entity) {
            (Some(_), Some(_), false) | (None, None, true) => Ok(Self::Query(query)),
            _ => Err(
                Error::new(format!("`{key}` does not name one cell or one entity"))
                    .with_help("give it x and y, or else entity or fields; map may go with either"),
            ),
        }
    }

    /// The file of another Tiled map that it names.
    pub(super) fn file(
        &self,
        from: &Entity,
        fields: &Fields,
        level: &Level,
    ) -> Result<Option<PathBuf>> {
        let Self::Query(query) = self else {
            return Ok(None);
        };
        Ok(query
            .map_name(fields)?
            .map(|name| file_named(&name, from, level)))
    }

    /// `fields` are those of the entity `from`, with the groups of its rule's regular expressions.
    pub(super) fn targets(
        &self,
        from: usize,
        fields: &Fields,
        within: Within,
        level: &Level,
        budget: &Budget,
    ) -> Result<Targets> {
        match self {
            Self::Field(name) => {
                let values = values_in(fields, name)?;
                budget.spend(values.len() * level.entities.len())?;
                Ok(targets_of_values(
                    values,
                    &level.entities[from],
                    within,
                    level,
                ))
            }
            Self::Query(query) => {
                budget.spend(4 * level.entities.len() + 64 * level.rooms.len())?;
                query.targets(from, fields, within, level)
            }
        }
    }
}

fn file_named(name: &str, from: &Entity, level: &Level) -> PathBuf {
    normalised(&folder_of(&level.rooms[from.room].file).join(name))
}

fn targets_of_values(values: &[Value], from: &Entity, within: Within, level: &Level) -> Targets {
    let mut targets = Targets::default();
    let find = |is_named: &dyn Fn(&Entity) -> bool| -> Vec<usize> {
        let is_in_reach = |other: &Entity| !level.is_tiled || other.room == from.room;
        let entities = level.entities.iter().enumerate();
        entities
            .filter(|(_, other)| is_in_reach(other) && is_named(other))
            .map(|(index, _)| index)
            .collect()
    };
    let is_called = |other: &Entity, name: &str| other.name == name && within.holds(from, other);
    for value in values {
        let mut found = Vec::new();
        match value {
            Value::Point(cell) => {
                targets.add_cell(level.rooms[from.room].cell(*cell), level);
                continue;
            }
            Value::Reference(id) => found.push((id.clone(), find(&|other| other.id == *id))),
            // Object 0 is none.
            Value::Untyped(id) if id == "0" => {}
            Value::Untyped(id) => found.push((
                id.clone(),
                find(&|other| other.id == *id || is_called(other, id)),
            )),
            Value::Text(_) | Value::Enum { .. } => {
                let text = value.text();
                let is_one_name = !find(&|other| is_called(other, &text)).is_empty();
                let names = if is_one_name {
                    vec![text.as_str()]
                } else {
                    items_of(&text).collect()
                };
                for name in names {
                    found.push((name.to_owned(), find(&|other| is_called(other, name))));
                }
            }
        }
        for (name, entities) in found {
            if entities.is_empty() {
                targets.missing.push(format!("`{name}`"));
            }
            targets.entities.extend(entities);
        }
    }
    targets
}

impl Targets {
    fn add_cell(&mut self, cell: Block, level: &Level) {
        self.cells.push(cell);
        for (index, other) in level.entities.iter().enumerate() {
            if other.block.overlap(&cell).is_some() {
                self.entities.push(index);
            }
        }
    }
}

/// The texts that a value of a rule stands for, with lists taken apart.
fn texts_of(written: &toml::Value, fields: &Fields) -> Result<Vec<String>> {
    let template = written
        .as_str()
        .map_or_else(|| written.to_string(), str::to_owned);
    let texts = expand(&template, &|name| {
        Ok(values_in(fields, name)?.iter().map(Value::text).collect())
    })?;
    Ok(texts
        .iter()
        .flat_map(|text| items_of(text))
        .map(str::to_owned)
        .collect())
}

impl Query {
    fn map_name(&self, fields: &Fields) -> Result<Option<String>> {
        let Some(template) = &self.map else {
            return Ok(None);
        };
        let names = expand(template, &|name| {
            Ok(values_in(fields, name)?.iter().map(Value::text).collect())
        })?;
        Ok(names.into_iter().next())
    }

    fn targets(
        &self,
        from: usize,
        fields: &Fields,
        within: Within,
        level: &Level,
    ) -> Result<Targets> {
        let entity = &level.entities[from];
        let mut targets = Targets::default();
        let mut named_room: Option<RoomId> = None;
        if let Some(name) = self.map_name(fields)? {
            let file = file_named(&name, entity, level);
            named_room = level.rooms.position(|room| {
                if level.is_tiled {
                    normalised(&room.file) == file
                } else {
                    room.name == name
                }
            });
            if named_room.is_none() {
                targets.missing.push(name);
                targets.leaves_world = true;
                return Ok(targets);
            }
        }
        let room = named_room.unwrap_or(entity.room);
        if let (Some(x), Some(y)) = (&self.x, &self.y) {
            let cell = [coordinate(x, fields)?, coordinate(y, fields)?];
            targets.add_cell(level.rooms[room].cell(cell), level);
            return Ok(targets);
        }

        let mut wanted = Vec::new();
        for (name, written) in &self.fields {
            wanted.push((name, texts_of(written, fields)?));
        }
        let titles = match &self.entity {
            Some(template) => Some(texts_of(&template.as_str().into(), fields)?),
            None => None,
        };
        let is_wanted = |other: &Entity| {
            let has_title = titles
                .as_ref()
                .is_none_or(|titles| titles.contains(&other.class) || titles.contains(&other.name));
            has_title
                && wanted
                    .iter()
                    .all(|(name, texts)| has_one_of(&other.traits.fields, name, texts))
        };
        let others = level.entities.iter().enumerate();
        let found: Vec<usize> = others
            .filter(|&(index, other)| {
                index != from && within.holds(entity, other) && is_wanted(other)
            })
            .map(|(index, _)| index)
            .collect();
        // Designers number things anew in each level, so those of the link's own come first.
        targets.entities = found
            .iter()
            .copied()
            .filter(|&index| level.entities[index].room == room)
            .collect();
        if targets.entities.is_empty() && named_room.is_none() {
            targets.entities = found;
        }
        let asks_for_nothing = wanted.iter().any(|(_, texts)| texts.is_empty());
        if targets.entities.is_empty() && !asks_for_nothing {
            let conditions = wanted
                .iter()
                .map(|(name, texts)| format!("{name} = {}", texts.join(" or ")));
            let words: Vec<String> = titles.into_iter().flatten().chain(conditions).collect();
            targets.missing.push(format!("`{}`", words.join(", ")));
        }
        Ok(targets)
    }
}

fn has_one_of(fields: &Fields, name: &str, texts: &[String]) -> bool {
    let mut values = fields.get(name).into_iter().flatten();
    values.any(|value| items_of(&value.text()).any(|item| texts.iter().any(|text| text == item)))
}

fn coordinate(written: &toml::Value, fields: &Fields) -> Result<i64> {
    let texts = texts_of(written, fields)?;
    if let [text] = &texts[..]
        && let Ok(number) = text.parse::<f64>()
        && number.is_finite()
    {
        return Ok(whole(number));
    }
    Err(Error::new(format!(
        "{written} is `{}`, which is not one column or row",
        texts.join(",")
    )))
}
