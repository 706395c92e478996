//! The part of a rule that picks what it applies to.

use toml::Table;
use wildmatch::WildMatch;

use super::pattern::Pattern;
use super::{Entity, Fields, Layer, Level, Source, Terrain, Traits, Value};
use crate::base::{Error, Result};

pub(super) const KEYS: [&str; 12] = [
    "level", "empty", "layer", "group", "visible", "value", "tileset", "tile", "shape", "entity",
    "tag", "fields",
];

/// All that it has must fit.
#[derive(Debug)]
pub(super) struct Selector {
    level: Option<Pattern>,
    /// It is for cells that have nothing: on its layer if it names one, or else on any.
    is_for_empty: bool,
    layer: Option<Pattern>,
    group: Option<Pattern>,
    visible: Option<bool>,
    value: Option<Pattern>,
    tileset: Option<Pattern>,
    tile: Option<Pattern>,
    shape: Option<Shape>,
    entity: Option<Pattern>,
    tag: Option<Pattern>,
    fields: Vec<FieldPattern>,
    /// As the file has it.
    pub written: String,
}

#[derive(Debug)]
enum Shape {
    /// Whether the tile has a collision shape.
    Present(bool),
    /// The class or name of one.
    Named(Pattern),
}

#[derive(Debug)]
struct FieldPattern {
    name: String,
    /// For a name with `*` or `?`, which stands for all the fields that it fits.
    names: Option<WildMatch>,
    pattern: Pattern,
}

impl Selector {
    /// Takes its keys out of a rule.
    pub(super) fn take(rule: &mut Table) -> Result<Self> {
        let mut keys = Table::new();
        for key in KEYS {
            if let Some(pattern) = rule.remove(key) {
                keys.insert(key.to_owned(), pattern);
            }
        }
        let pattern = |key: &str| keys.get(key).map(Pattern::parse).transpose();
        let visible = match keys.get("visible") {
            None => None,
            Some(toml::Value::Boolean(visible)) => Some(*visible),
            Some(_) => return Err(Error::new("`visible` is true or false")),
        };
        let is_for_empty = match keys.get("empty") {
            None => false,
            Some(toml::Value::Boolean(true)) => true,
            Some(_) => return Err(Error::new("`empty` is true, or left out")),
        };
        let shape = match keys.get("shape") {
            None => None,
            Some(toml::Value::Boolean(is_present)) => Some(Shape::Present(*is_present)),
            Some(name) => Some(Shape::Named(Pattern::parse(name)?)),
        };
        let written: Vec<String> = keys
            .iter()
            .map(|(key, value)| format!("{key} = {value}"))
            .collect();
        Ok(Self {
            level: pattern("level")?,
            is_for_empty,
            layer: pattern("layer")?,
            group: pattern("group")?,
            visible,
            value: pattern("value")?,
            tileset: pattern("tileset")?,
            tile: pattern("tile")?,
            shape,
            entity: pattern("entity")?,
            tag: pattern("tag")?,
            fields: keys.get("fields").map_or(Ok(Vec::new()), field_patterns)?,
            written: written.join(", "),
        })
    }

    pub(super) fn asks_about_shape(&self) -> bool {
        self.shape.is_some()
    }

    pub(super) fn asks_about_fields(&self) -> bool {
        !self.fields.is_empty() || self.tag.is_some()
    }

    pub(super) fn visible(&self) -> Option<bool> {
        self.visible
    }

    /// Whether it could pick a tile by this value of a property.
    pub(super) fn asks_about(&self, name: &str, value: &Value) -> bool {
        let values = Some(std::slice::from_ref(value));
        self.patterns_for(name)
            .any(|pattern| pattern.fits_field(values, &mut Fields::new()))
    }

    /// Whether it could pick a tile by some value of a property.
    pub(super) fn mentions(&self, name: &str) -> bool {
        self.patterns_for(name).next().is_some()
    }

    fn patterns_for(&self, name: &str) -> impl Iterator<Item = &Pattern> {
        let is_named = move |field: &&FieldPattern| {
            field.name == name
                || field
                    .names
                    .as_ref()
                    .is_some_and(|names| names.matches(name))
        };
        let patterns = self
            .fields
            .iter()
            .filter(is_named)
            .map(|field| &field.pattern);
        patterns
            .chain(self.tag.as_ref().filter(|_| name == "tag"))
            .filter(|_| self.entity.is_none())
    }

    /// Whether its author had this layer in mind.
    pub(super) fn names_layer(&self, layer: &Layer) -> bool {
        let groups = &mut Fields::new();
        let mut patterns = [&self.layer, &self.group]
            .into_iter()
            .flatten()
            .filter(|pattern| !pattern.is_a_wildcard());
        patterns.any(|pattern| layer.names().any(|name| pattern.fits(name, groups)))
    }

    /// Whether it is for some room of a level.
    pub(super) fn is_for_any(&self, level: &Level) -> bool {
        level.rooms.iter().any(|room| {
            let layer = Layer {
                level: room.name.clone(),
                ..Layer::default()
            };
            fits_any(self.level.as_ref(), layer.level_names(), &mut Fields::new())
        })
    }

    /// Whether it picks tiles one by one, so that its author has looked at them.
    pub(super) fn names_tiles(&self) -> bool {
        self.tile.is_some() || self.value.is_some()
    }

    /// Whether it could match a square of a layer that has this name and is in no group.
    pub(super) fn may_fit_layer(&self, name: &str) -> bool {
        let layer = self.layer.as_ref();
        self.entity.is_none() && layer.is_none_or(|layer| layer.fits(name, &mut Fields::new()))
    }

    /// The named groups of its regular expressions, if it fits.
    pub(super) fn fit_terrain(&self, terrain: &Terrain) -> Option<Fields> {
        // A rule for an IntGrid layer is not for the tiles that dress it, unless it asks about tiles.
        let asks_for_tiles =
            self.tile.is_some() || self.tileset.is_some() || self.asks_about_fields();
        let is_for_other_things = self.entity.is_some()
            || (terrain.is_automatic() && self.value.is_some())
            || (terrain.source == Source::OwnValues && !asks_for_tiles);
        if is_for_other_things {
            return None;
        }
        let mut groups = Fields::new();
        let fits_value = match terrain.value {
            // An empty square matches only when it is asked for, or as IntGrid value 0.
            None if self.is_for_empty => self.layer.is_some(),
            Some(_) if self.is_for_empty => false,
            None => self.tile.is_none() && self.value.as_ref().is_some_and(Pattern::asks_for_zero),
            Some(value) => [&self.value, &self.tile]
                .into_iter()
                .flatten()
                .all(|pattern| {
                    if terrain.source == Source::Typed {
                        return pattern.fits_glyph(&terrain.name, &mut groups);
                    }
                    let mut names = [&terrain.name].into_iter().chain(&terrain.codes);
                    pattern.fits(&value.to_string(), &mut groups)
                        || names.any(|name| pattern.fits(name, &mut groups))
                }),
        };
        let fits = fits_value
            && fits_any(
                self.tileset.as_ref(),
                [terrain.tileset.as_deref().unwrap_or_default()],
                &mut groups,
            )
            && self.fits_traits(&terrain.traits, terrain.group.as_slice(), &mut groups);
        fits.then_some(groups)
    }

    /// As [`Selector::fit_terrain`], for the cells on which no layer has anything.
    pub(super) fn fit_empty_cells(&self, traits: &Traits) -> Option<Fields> {
        let mut groups = Fields::new();
        (self.is_for_empty && self.layer.is_none() && self.fits_traits(traits, &[], &mut groups))
            .then_some(groups)
    }

    /// As [`Selector::fit_terrain`].
    pub(super) fn fit_entity(&self, entity: &Entity) -> Option<Fields> {
        if self.names_tiles() || self.tileset.is_some() || self.is_for_empty {
            return None;
        }
        let mut groups = Fields::new();
        let own_name = Some(entity.name.as_str()).filter(|name| !name.is_empty());
        let aliases = entity.aliases.iter().map(String::as_str);
        let names = [entity.class.as_str()]
            .into_iter()
            .chain(own_name)
            .chain(aliases);
        let fits = fits_any(self.entity.as_ref(), names, &mut groups)
            && self.fits_traits(&entity.traits, &entity.traits.tags, &mut groups);
        fits.then_some(groups)
    }

    fn fits_traits(&self, traits: &Traits, own_groups: &[String], groups: &mut Fields) -> bool {
        let layer = &traits.layer;
        let group_names = layer.groups.iter().chain(own_groups).map(String::as_str);
        let is_visible = !layer.is_hidden && !traits.is_hidden;
        let fits_shape = match (&self.shape, &traits.collision) {
            (None, _) => true,
            (Some(Shape::Present(wanted)), collision) => *wanted == collision.is_some(),
            (Some(Shape::Named(_)), None) => false,
            (Some(Shape::Named(pattern)), Some(collision)) => fits_any(
                Some(pattern),
                collision.names.iter().map(String::as_str),
                groups,
            ),
        };
        fits_shape
            && self.visible.is_none_or(|wanted| wanted == is_visible)
            && fits_any(self.level.as_ref(), layer.level_names(), groups)
            && fits_any(self.layer.as_ref(), layer.names(), groups)
            && fits_any(self.group.as_ref(), group_names, groups)
            && fits_any(
                self.tag.as_ref(),
                traits.tags.iter().map(String::as_str),
                groups,
            )
            && self
                .fields
                .iter()
                .all(|field| field.fits(&traits.fields, groups))
    }
}

/// With no pattern, anything fits.
fn fits_any<'a>(
    pattern: Option<&Pattern>,
    texts: impl IntoIterator<Item = &'a str>,
    groups: &mut Fields,
) -> bool {
    pattern.is_none_or(|pattern| texts.into_iter().any(|text| pattern.fits(text, groups)))
}

fn field_patterns(written: &toml::Value) -> Result<Vec<FieldPattern>> {
    let Some(table) = written.as_table() else {
        return Err(Error::new("`fields` is a table")
            .with_help("write fields = { NAME = VALUE }; \"*\" is any value"));
    };
    let mut patterns = Vec::new();
    for (name, pattern) in table {
        patterns.push(FieldPattern {
            name: name.clone(),
            names: name.contains(['*', '?']).then(|| WildMatch::new(name)),
            pattern: Pattern::parse(pattern)?,
        });
    }
    Ok(patterns)
}

impl FieldPattern {
    fn fits(&self, fields: &Fields, groups: &mut Fields) -> bool {
        let own = fields.get(&self.name);
        let (None, Some(names)) = (own, &self.names) else {
            return self.pattern.fits_field(own.map(Vec::as_slice), groups);
        };
        let mut named = fields
            .iter()
            .filter(|(name, _)| names.matches(name))
            .peekable();
        if named.peek().is_none() {
            return self.pattern.fits_field(None, groups);
        }
        named.any(|(_, values)| self.pattern.fits_field(Some(values), groups))
    }
}
