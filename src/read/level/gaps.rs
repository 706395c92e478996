//! What a level says of its tiles and entities that no rule uses or ignores, and the rule that would.

use index_vec::IndexVec;
use rustc_hash::FxHashSet;

use super::doubts::Words;
use super::rules::{Rule, Rules};
use super::selector::Selector;
use super::starter::{guess_kind, says_no, sounds_like};
use super::{Entity, Layer, Level, Outline, Source, Terrain, TerrainId, Value};
use crate::base::text::quoted;
use crate::base::{Budget, Result};
use crate::map::Unclear;

pub(super) struct Gap {
    pub cause: Unclear,
    /// That of a rule that closes it. Gaps of one selector are told once.
    pub selector: Option<String>,
    /// The name that the kind of that rule is guessed from.
    hint: String,
    problem: String,
}

impl Gap {
    fn new(cause: Unclear, selector: String, hint: &str, problem: &str) -> Self {
        Self {
            cause,
            selector: Some(selector),
            hint: hint.to_owned(),
            problem: problem.to_owned(),
        }
    }

    /// `subject` begins the message.
    pub(super) fn words(&self, subject: &str) -> Words {
        let kind = guess_kind(&self.hint).unwrap_or("kind = \"ignore\"".to_owned());
        Words {
            cause: self.cause,
            message: format!("{subject} {}", self.problem),
            topic: self.selector.as_ref().unwrap_or(&self.problem).clone(),
            rule: self
                .selector
                .as_ref()
                .map(|selector| format!("{{ {selector}, {kind} }}")),
        }
    }
}

/// The rule that passes over a layer.
pub(super) fn ignoring(layer: &Layer) -> String {
    format!("{{ layer = {}, kind = \"ignore\" }}", quoted(&layer.name))
}

/// For something on a hidden layer that changes the map.
pub(super) fn hidden(layer: &Layer, subject: &str) -> Words {
    Words {
        cause: Unclear::HiddenLayer,
        message: format!(
            "{subject} is on the hidden layer {}, and is taken to count",
            layer.name
        ),
        topic: layer.name.clone(),
        rule: Some(ignoring(layer)),
    }
}

/// For an entity that no rule matches.
pub(super) fn of_entity(entity: &Entity, rules: &Rules) -> Option<Gap> {
    let is_hidden = entity.traits.is_hidden || entity.traits.layer.is_hidden;
    if matches!(entity.outline, Outline::Caption) || (is_hidden && rules.ask_for_what_is_shown()) {
        return None;
    }
    let selector = if entity.class.is_empty() && entity.name.is_empty() {
        format!(
            "entity = \"\", layer = {}",
            quoted(&entity.traits.layer.name)
        )
    } else {
        format!("entity = {}", quoted(entity.title()))
    };
    Some(Gap::new(
        Unclear::Entity,
        selector,
        entity.title(),
        "matches no rule, so it is left out",
    ))
}

/// What the rules do with the tiles of each layer, by its name.
#[derive(Default)]
struct Usage<'a> {
    touched: FxHashSet<&'a str>,
    /// A rule picks a tile of it that has only its number to go by.
    numbered: FxHashSet<&'a str>,
}

pub(super) fn of_terrains(
    rules: &Rules,
    level: &Level,
    budget: &Budget,
) -> Result<IndexVec<TerrainId, Vec<Gap>>> {
    let mut usage = Usage::default();
    let mut matched = Vec::new();
    for terrain in &level.terrains {
        budget.steps(rules.list.len() * (1 + terrain.properties.len()))?;
        let rule = rules.for_terrain(terrain).map(|found| found.rule);
        if let Some(rule) = rule.filter(|_| terrain.value.is_some() && !terrain.is_automatic()) {
            let layer = terrain.traits.layer.name.as_str();
            // To pass over one property says nothing of the tiles that lack it.
            if !rule.ignores() || !rule.selector.asks_about_fields() {
                usage.touched.insert(layer);
            }
            if terrain.name.is_empty() && rule.selector.names_tiles() {
                usage.numbered.insert(layer);
            }
        }
        matched.push(rule);
    }
    let terrains = level.terrains.iter().zip(matched);
    Ok(terrains
        .map(|(terrain, rule)| of_terrain(terrain, rule, rules, &usage))
        .collect())
}

fn of_terrain(
    terrain: &Terrain,
    rule: Option<&Rule>,
    rules: &Rules,
    usage: &Usage<'_>,
) -> Vec<Gap> {
    let is_passed_over = match rule {
        Some(rule) => rule.ignores() && !rule.selector.asks_about_fields(),
        None => terrain.traits.layer.is_hidden && rules.ask_for_what_is_shown(),
    };
    if terrain.value.is_none() || is_passed_over {
        return Vec::new();
    }
    let rule = rule.filter(|rule| !rule.ignores());
    let mut gaps = Vec::from_iter(match rule {
        Some(rule) if rule.makes_plain_floor() => of_floor(terrain, rule, rules),
        Some(rule) => of_matched(terrain, rule),
        None => of_unmatched(terrain),
    });
    // No property makes a wall more of a wall.
    if !rule.is_some_and(Rule::makes_wall) {
        gaps.extend(unasked_properties(terrain, rule, rules));
    }
    if gaps.is_empty() && rule.is_none() && !terrain.is_automatic() {
        gaps.extend(of_bare_tile(terrain, rules, usage));
    }
    gaps
}

const TAKEN_FOR_FLOOR: &str = "matches no rule, so it is taken for floor";

fn of_unmatched(terrain: &Terrain) -> Option<Gap> {
    if terrain.traits.collision.is_some() {
        return Some(unasked_shape());
    }
    if terrain.is_missing {
        let problem = "is not in its tileset, and is taken for floor";
        return Some(Gap::new(Unclear::Terrain, picking(terrain)?, "", problem));
    }
    let selector = match &terrain.tileset {
        _ if terrain.source == Source::Typed => format!("tile = {}", quoted(&terrain.name)),
        None => format!(
            "layer = {}, value = {}",
            quoted(&terrain.traits.layer.name),
            terrain.value?
        ),
        Some(_) if terrain.name.is_empty() => return None,
        Some(_) => format!("tile = {}", quoted(&terrain.name)),
    };
    Some(Gap::new(
        Unclear::Terrain,
        selector,
        &terrain.name,
        TAKEN_FOR_FLOOR,
    ))
}

/// A tile of which nothing is said is floor among the tiles that rules know by their classes or properties.
fn of_bare_tile(terrain: &Terrain, rules: &Rules, usage: &Usage<'_>) -> Option<Gap> {
    let layer = &terrain.traits.layer;
    let selector = format!("layer = {}", quoted(&layer.name));
    if usage.numbered.contains(&*layer.name) {
        let problem = "matches no rule, though others of its layer are picked by number, so it is taken for floor";
        return Some(Gap::new(Unclear::Terrain, selector, "floor", problem));
    }
    if usage.touched.contains(&*layer.name) || rules.name(layer) {
        return None;
    }
    let problem = format!(
        "is on layer {}, which no rule touches, so it is taken for floor",
        layer.name
    );
    // A layer that is called `Above player` is no player.
    let hint = if sounds_like(&layer.name, &["wall", "floor", "hazard", "ice"]) {
        &layer.name
    } else {
        ""
    };
    Some(Gap::new(Unclear::Layer, selector, hint, &problem))
}

/// Floor for a whole layer was not meant for a tile that has a shape, or whose class sounds like something else.
fn of_floor(terrain: &Terrain, rule: &Rule, rules: &Rules) -> Option<Gap> {
    let is_known_by = |asks: fn(&Selector) -> bool| {
        let mut lenient = rules.list.iter().filter(|rule| rule.is_lenient());
        lenient.any(|rule| asks(&rule.selector) && rule.selector.fit_terrain(terrain).is_some())
    };
    if is_known_by(Selector::names_tiles) {
        return None;
    }
    if terrain.traits.collision.is_some() && !is_known_by(Selector::asks_about_shape) {
        return Some(unasked_shape());
    }
    let sounds_otherwise = guess_kind(&terrain.name).is_some_and(|kind| kind != "kind = \"floor\"");
    (sounds_otherwise && !rule.selector.asks_about_fields()).then(|| {
        let problem = "has a name that no earlier rule asks about, and is taken for floor with the rest of its layer";
        Gap::new(Unclear::Terrain, format!("tile = {}", quoted(&terrain.name)), &terrain.name, problem)
    })
}

fn of_matched(terrain: &Terrain, rule: &Rule) -> Option<Gap> {
    let selector = &rule.selector;
    let problem = match &terrain.traits.collision {
        Some(collision)
            if !collision.fills_tile
                && selector.asks_about_shape()
                && !selector.names_tiles()
                && rule.makes_wall() =>
        {
            "has a collision shape on a part of it, and is taken for wall as a whole"
        }
        _ if terrain.overhangs => {
            "is drawn over other squares than its own, and counts only for that"
        }
        _ => return None,
    };
    // To name the tile is to have looked at it, which settles a shape but not a size.
    Some(Gap {
        selector: Some(picking(terrain)?).filter(|_| !terrain.overhangs),
        ..Gap::new(Unclear::Approximated, String::new(), "wall", problem)
    })
}

/// The selector for just this tile.
fn picking(terrain: &Terrain) -> Option<String> {
    let tile = match terrain.codes.first() {
        Some(code) => quoted(code),
        None => terrain.value?.to_string(),
    };
    let tileset = quoted(terrain.tileset.as_deref()?);
    Some(format!("tileset = {tileset}, tile = {tile}"))
}

fn unasked_shape() -> Gap {
    let problem = "has a collision shape that no rule asks about, and is taken for floor";
    Gap::new(
        Unclear::CollisionShape,
        "shape = true".to_owned(),
        "wall",
        problem,
    )
}

fn unasked_properties(terrain: &Terrain, rule: Option<&Rule>, rules: &Rules) -> Vec<Gap> {
    let mut gaps = Vec::new();
    let fields = &terrain.traits.fields;
    // LDtk's custom data may be asked about as a whole, or by its members.
    let is_data_asked = fields
        .get("data")
        .into_iter()
        .flatten()
        .any(|value| is_asked("data", value, terrain, rule, rules));
    for name in &terrain.properties {
        if rule.is_some_and(|rule| rule.uses_field(name))
            || (is_data_asked && name.starts_with("data."))
        {
            continue;
        }
        for value in fields[name]
            .iter()
            .filter(|value| !is_asked(name, value, terrain, rule, rules))
        {
            let text = value.text();
            let is_plain = text == "true"
                || text == "false"
                || text
                    .parse::<i64>()
                    .is_ok_and(|number| number.to_string() == text);
            let pattern = if is_plain {
                text.clone()
            } else {
                quoted(&text)
            };
            let hint = match text.as_str() {
                "true" | "1" => name,
                _ => &text,
            };
            let selector = format!("fields = {{ {} = {pattern} }}", quoted(name));
            let is_overruled = rules
                .list
                .iter()
                .any(|rule| rule.selector.asks_about(name, value));
            let problem = match is_overruled {
                true => format!(
                    "has {name} = {text}, and the rule that asks about that is for other tiles or comes too late"
                ),
                false => format!("has {name} = {text}, which no rule asks about"),
            };
            gaps.push(Gap::new(Unclear::Property, selector, hint, &problem));
        }
    }
    gaps
}

/// `winner` is the rule that makes something of the tile.
fn is_asked(
    name: &str,
    value: &Value,
    terrain: &Terrain,
    winner: Option<&Rule>,
    rules: &Rules,
) -> bool {
    let text = value.text();
    // Floor for a whole layer was not meant to overrule a later rule for one property.
    let is_deliberate = winner.is_some_and(|winner| {
        !winner.is_lenient() || winner.selector.names_tiles() || winner.selector.asks_about_fields()
    });
    rules.list.iter().any(|rule| {
        let selector = &rule.selector;
        if selector.asks_about(name, value) {
            return (is_deliberate || rule.is_lenient()) && selector.fit_terrain(terrain).is_some();
        }
        // A rule that makes walls of `solid = true` has said what `solid = false` is too. One that makes floor has not.
        let asks_about = |text: &str| selector.asks_about(name, &Value::Text(text.to_owned()));
        let asks_the_opposite = match text.as_str() {
            "true" => asks_about("false"),
            "1" => asks_about("0"),
            _ => says_no(&text) && selector.mentions(name),
        };
        asks_the_opposite && !rule.is_lenient()
    })
}
