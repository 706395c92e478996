//! Rules files: a list that says what a level's layers, tiles and entities mean. The first match wins.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use serde::Deserialize;
use toml::{Spanned, Table};

use super::link::{Link, Within};
use super::selector::{self, Selector};
use super::template::{fill, values_in};
use super::{Entity, Fields, Layer, Terrain, Traits, Turn, Value, plain_values};
use crate::base::syntax::{explain, plain};
use crate::base::{Error, Result};
use crate::map::{Count, Doubt, Kind, KindSpec, Location, Map, Spec, TileData, Unclear};
use crate::read::source::{Sources, folder_of};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RulesFile {
    start: Option<Spanned<Vec<u32>>>,
    exit: Option<Spanned<Vec<u32>>>,
    moves: Option<Spanned<u32>>,
    #[serde(default)]
    count: Count,
    strict: Option<bool>,
    #[serde(default)]
    priority: Priority,
    project: Option<PathBuf>,
    rules: Vec<Spanned<Table>>,
}

/// Which of two tiles on one square counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Priority {
    /// That of the earlier rule.
    #[default]
    Rule,
    /// That of the upper layer.
    Layer,
}

#[derive(Debug)]
pub(in crate::read) struct Rules {
    pub(super) start: Option<Spanned<Vec<u32>>>,
    pub(super) exit: Option<Spanned<Vec<u32>>>,
    pub(super) moves: u32,
    pub(super) count: Count,
    pub(in crate::read) is_strict: bool,
    pub(super) priority: Priority,
    /// The Tiled project that has the defaults of classes.
    pub(super) project: Option<PathBuf>,
    pub(super) list: Vec<Rule>,
    text: String,
    file: String,
}

#[derive(Debug)]
pub(super) struct Rule {
    pub offset: usize,
    pub selector: Selector,
    /// The kind of cell, with `{field}` still to be filled in. `None` for what takes no cell.
    template: Option<Table>,
    /// What a button or a relay opens.
    pub opens: Option<Link>,
    /// It is a button that opens its targets, and gives no key that a door could name.
    only_opens: bool,
    /// Where a portal leads.
    pub to: Option<Link>,
    /// Where the other end of a link is looked for.
    pub within: Within,
    /// The values of fields that a tile or an entity lacks.
    defaults: Fields,
    /// It need not match anything.
    is_optional: bool,
    /// A flipped tile has its `dir` and sides flipped too.
    turns: bool,
    is_used: AtomicBool,
}

/// A rule that fits, and the fields that it can name: those of what it fits, and its own regular expressions' groups.
pub(super) struct Match<'a> {
    pub index: usize,
    pub rule: &'a Rule,
    pub fields: Fields,
    turn: Turn,
}

impl Rules {
    pub(in crate::read) fn parse(text: &str, file: &str, sources: &Sources<'_>) -> Result<Self> {
        let parsed: RulesFile = sources.toml(text)?;
        let mut rules = Self {
            start: parsed.start,
            exit: parsed.exit,
            moves: 4,
            count: parsed.count,
            is_strict: parsed.strict.unwrap_or(true),
            priority: parsed.priority,
            project: parsed
                .project
                .map(|project| folder_of(Path::new(file)).join(project)),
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

    /// A doubt for each rule that has matched nothing in any level so far.
    pub(in crate::read) fn never_used(&self) -> Vec<Doubt> {
        self.unused(|index| self.list[index].is_used.load(Relaxed))
    }

    /// A rule that ignores what is not there, or makes plain floor of it, raises no doubt: if it is misspelt, what it
    /// was meant for does.
    pub(super) fn unused(&self, is_used: impl Fn(usize) -> bool) -> Vec<Doubt> {
        let mut unused = Vec::new();
        for (index, rule) in self.list.iter().enumerate() {
            if is_used(index) || rule.is_optional || rule.is_lenient() {
                continue;
            }
            let line = self.text[..rule.offset].matches('\n').count() + 1;
            unused.push(Doubt {
                cause: Unclear::UnusedRule,
                at: None,
                location: Location {
                    file: self.file.clone(),
                    line: Some(line),
                    ..Location::default()
                },
                message: format!("the rule for {} matches nothing", rule.selector.written),
                rule: None,
            });
        }
        unused
    }

    pub(super) fn blame(&self, error: Error, offset: usize) -> Error {
        error.at(&self.text, offset).in_file(&self.file)
    }

    /// Whether any rule could make something of a layer's squares.
    pub(super) fn may_use_layer(&self, name: &str) -> bool {
        self.list
            .iter()
            .any(|rule| !rule.ignores() && rule.selector.may_fit_layer(name))
    }

    /// Whether some rule is written for this layer.
    pub(super) fn name(&self, layer: &Layer) -> bool {
        self.list
            .iter()
            .any(|rule| rule.selector.names_layer(layer))
    }

    /// Whether the first rule that is written for a layer passes over all of it, and whether it makes more than floor.
    pub(super) fn stance_on(&self, layer: &Layer) -> (bool, bool) {
        match self
            .list
            .iter()
            .find(|rule| rule.selector.names_layer(layer))
        {
            Some(rule) if rule.ignores() => (!rule.selector.names_tiles(), false),
            rule => (false, rule.is_some_and(|rule| !rule.makes_plain_floor())),
        }
    }

    /// Whether a layer is hidden, and no rule says whether it counts.
    pub(super) fn leave_open(&self, layer: &Layer) -> bool {
        layer.is_hidden && !self.name(layer) && !self.ask_about_visibility()
    }

    pub(super) fn ask_about_visibility(&self) -> bool {
        self.list
            .iter()
            .any(|rule| rule.selector.visible().is_some())
    }

    /// Whether some rule says `visible = true`, and so leaves hidden things out on purpose.
    pub(super) fn ask_for_what_is_shown(&self) -> bool {
        self.list
            .iter()
            .any(|rule| rule.selector.visible() == Some(true))
    }

    pub(super) fn for_empty_cells(&self, traits: &Traits) -> Option<Match<'_>> {
        self.first_match(traits, |selector| selector.fit_empty_cells(traits))
    }

    pub(super) fn for_terrain(&self, terrain: &Terrain) -> Option<Match<'_>> {
        self.first_match(&terrain.traits, |selector| selector.fit_terrain(terrain))
    }

    pub(super) fn for_entity(&self, entity: &Entity) -> Option<Match<'_>> {
        self.first_match(&entity.traits, |selector| selector.fit_entity(entity))
    }

    fn first_match(
        &self,
        traits: &Traits,
        fit: impl Fn(&Selector) -> Option<Fields>,
    ) -> Option<Match<'_>> {
        for (index, rule) in self.list.iter().enumerate() {
            let Some(groups) = fit(&rule.selector) else {
                continue;
            };
            let mut fields = Fields::new();
            if !rule.ignores() {
                fields.clone_from(&traits.fields);
                fields.extend(groups);
                for (name, default) in &rule.defaults {
                    let values = fields.entry(name.clone()).or_default();
                    if values.is_empty() {
                        values.clone_from(default);
                    }
                }
            }
            let turn = if rule.turns {
                traits.turn
            } else {
                Turn::default()
            };
            return Some(Match {
                index,
                rule,
                fields,
                turn,
            });
        }
        None
    }
}

fn kind_of(table: &Table) -> &str {
    table
        .get("kind")
        .and_then(toml::Value::as_str)
        .unwrap_or_default()
}

/// Takes out a key that points at other entities, and that only rules of some kinds may have.
fn take_link(
    table: &mut Table,
    key: &str,
    kinds: &[&str],
    text: &str,
    offset: usize,
) -> Result<Option<Link>> {
    let Some(written) = table.remove(key) else {
        return Ok(None);
    };
    if !kinds.contains(&kind_of(table)) {
        return Err(Error::new(format!(
            "`{key}` is for a rule of kind {}",
            kinds.join(" or ")
        )));
    }
    Link::parse(written, key, text, offset).map(Some)
}

fn take_flag(table: &mut Table, key: &str) -> Result<Option<bool>> {
    match table.remove(key) {
        None => Ok(None),
        Some(toml::Value::Boolean(flag)) => Ok(Some(flag)),
        Some(_) => Err(Error::new(format!("`{key}` is true or false"))),
    }
}

fn take_defaults(table: &mut Table) -> Result<Fields> {
    let Some(written) = table.remove("defaults") else {
        return Ok(Fields::new());
    };
    let values: BTreeMap<String, serde_json::Value> =
        written.try_into().map_err(|cause: toml::de::Error| {
            Error::new("`defaults` is a table")
                .with_help("write defaults = { FIELD = VALUE }")
                .caused_by(cause)
        })?;
    Ok(values
        .into_iter()
        .map(|(name, value)| (name, plain_values(&value)))
        .collect())
}

fn take_within(table: &mut Table, has_link: bool) -> Result<Within> {
    match table.remove("within").as_ref().map(toml::Value::as_str) {
        None => Ok(Within::World),
        Some(_) if !has_link => Err(Error::new("`within` is for a rule with `to` or `opens`")),
        Some(Some("layer")) => Ok(Within::Layer),
        Some(Some("group")) => Ok(Within::Group),
        Some(_) => Err(Error::new("`within` is \"layer\" or \"group\"")),
    }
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
                    for key in selector::KEYS
                        .into_iter()
                        .chain(["opens", "optional", "turns", "defaults", "within"])
                    {
                        message += &format!(" `{key}`");
                    }
                } else if message.contains("`wall`") {
                    message += " `ignore` `relay`";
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
    fn parse(mut table: Table, text: &str, offset: usize) -> Result<Self> {
        let selector = Selector::take(&mut table)?;
        let opens = take_link(&mut table, "opens", &["button", "relay"], text, offset)?;
        let to = take_link(&mut table, "to", &["portal"], text, offset)?;
        let within = take_within(&mut table, opens.is_some() || to.is_some())?;
        let defaults = take_defaults(&mut table)?;
        let is_optional = take_flag(&mut table, "optional")?.unwrap_or(false);
        let turns = take_flag(&mut table, "turns")?.unwrap_or(true);
        let only_opens = opens.is_some() && !table.contains_key("name");
        let template = match kind_of(&table) {
            "relay" if opens.is_none() => {
                return Err(Error::new("a relay does not say what it opens")
                    .with_help("add opens = \"FIELD\""));
            }
            kind @ ("ignore" | "relay") => {
                if let Some(key) = table.keys().find(|key| *key != "kind") {
                    return Err(
                        Error::new(format!("a rule of kind {kind} takes no `{key}`"))
                            .with_help(format!("the selectors are {}", selector::KEYS.join(", "))),
                    );
                }
                None
            }
            _ => {
                // A legend's button must have a name and its portal a glyph. These fill the gaps, and are never used.
                if only_opens {
                    table.insert("name".to_owned(), "unused".into());
                }
                if to.is_some() {
                    table.insert("to".to_owned(), " ".into());
                }
                try_template(&table, text, offset)?;
                Some(table)
            }
        };
        if selector.written.is_empty() {
            return Err(Error::new("this rule does not say what it applies to")
                .with_help(format!("add one of {}", selector::KEYS.join(", "))));
        }
        Ok(Self {
            offset,
            selector,
            template,
            opens,
            only_opens,
            to,
            within,
            defaults,
            is_optional,
            turns,
            is_used: AtomicBool::new(false),
        })
    }

    pub(super) fn ignores(&self) -> bool {
        self.template.is_none() && self.opens.is_none()
    }

    /// Whether it passes a button's signal on, and takes no cell.
    pub(super) fn is_relay(&self) -> bool {
        self.template.is_none() && self.opens.is_some()
    }

    /// Whether its kind has this field.
    pub(super) fn says(&self, key: &str) -> bool {
        self.template
            .as_ref()
            .is_some_and(|template| template.contains_key(key))
    }

    /// Whether its kind fills in a field of the level's.
    pub(super) fn uses_field(&self, name: &str) -> bool {
        self.kind_as_written().contains(&format!("{{{name}}}"))
    }

    fn kind_as_written(&self) -> String {
        let pairs = self
            .template
            .iter()
            .flatten()
            .map(|(key, value)| format!("{key} = {value}"));
        pairs.collect::<Vec<_>>().join(", ")
    }

    /// The rule for a tile, with one more field.
    pub(super) fn written_with(&self, field: &str) -> String {
        format!(
            "{{ {}, {}, {field} }}",
            self.selector.written,
            self.kind_as_written()
        )
    }

    pub(super) fn makes_plain_floor(&self) -> bool {
        self.template.as_ref().is_some_and(|template| {
            kind_of(template) == "floor"
                && template.keys().all(|key| key == "kind" || key == "label")
        })
    }

    /// Whether what it matches bars no way and opens none.
    pub(super) fn is_lenient(&self) -> bool {
        self.ignores() || self.makes_plain_floor()
    }

    pub(super) fn makes_wall(&self) -> bool {
        self.makes_any(&["wall"])
    }

    pub(super) fn makes_any(&self, kinds: &[&str]) -> bool {
        self.template
            .as_ref()
            .is_some_and(|template| kinds.contains(&kind_of(template)))
    }
}

impl Match<'_> {
    /// What the rule makes of what it fits, or `None` if that takes no cell.
    pub(super) fn apply(&self, map: &mut Map) -> Result<Option<TileData>> {
        self.rule.is_used.store(true, Relaxed);
        let Some(template) = &self.rule.template else {
            return Ok(None);
        };
        let filled = fill(template, &|_, name| {
            Ok(values_in(&self.fields, name)?
                .iter()
                .map(Value::text)
                .collect())
        })?;
        let mut spec: Spec = filled.try_into().map_err(|cause: toml::de::Error| {
            Error::new(plain(cause.message())).caused_by(cause)
        })?;
        self.turn.apply(&mut spec);
        match spec.kind {
            KindSpec::Button { reach, .. } if self.rule.only_opens => {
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
}
