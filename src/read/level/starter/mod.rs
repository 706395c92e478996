//! Writes a first rules file for some levels: a list of all that is in them, and guesses from the names.

mod guess;
mod mechanic_names;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::{Entity, Fields, Level, Rules, Terrain, Value, gaps};
use crate::base::Result;
use crate::base::text::{listed, printable};
use crate::map::Unclear;
use crate::read::source::Sources;
use guess::{guess_entity, guess_layer, guess_node, guess_properties};
pub(super) use guess::{guess_kind, says_no, sounds_like, warns_of_terrain};
use mechanic_names::suggests_gravity;

/// The values that each field takes.
type Seen<'a> = BTreeMap<&'a str, BTreeSet<&'a Value>>;

/// A comment lists this many of a layer's or a field's values, and cuts each after this many characters.
const MOST_TILES_LISTED: usize = 24;
const MOST_VALUES_LISTED: usize = 16;
const LONGEST_VALUE: usize = 30;

const ADVICE: &str = "
# The rules below are guesses from those names. The first that matches wins, entities cover terrain,
# and what no rule speaks of fails the check. See the result with: exeunt show LEVEL --rules THIS-FILE
#
# For CI, save it as rules.toml and put this beside it as exeunt.toml. A bare `exeunt check` then reads both.
#   rules = \"rules.toml\"
#   time_limit = 60  # seconds a map
#   levels = [{ files = \"levels/*\" }]

";

/// A rules file, in its two parts.
#[derive(Default)]
struct Starter {
    comments: Vec<String>,
    guesses: Vec<String>,
}

pub(in crate::read) fn starter_rules(levels: &[Level], sources: &Sources<'_>) -> Result<String> {
    let mut starter = Starter::default();
    starter.add_entities(levels);
    starter.add_layers(levels);
    let mut guesses = Vec::new();
    let mut written = BTreeSet::new();
    for guess in starter
        .guesses
        .iter()
        .filter(|&guess| written.insert(guess))
    {
        if !walls_up_a_layer(&guesses, guess, levels, sources)? {
            guesses.push(guess.clone());
        }
    }

    let mut file = format!(
        "# Found in the level{}:\n",
        if levels.len() > 1 { "s" } else { "" }
    );
    for line in &starter.comments {
        _ = writeln!(file, "#   {}", printable(line));
    }
    file += &question_about_gravity(levels);
    file += ADVICE;
    for (kind, setting) in [("\"person\"", "start"), ("\"exit\"", "exit")] {
        let rule_for_it = format!("kind = {kind}");
        if !guesses.iter().any(|rule| rule.contains(&rule_for_it)) {
            _ = writeln!(
                file,
                "# Nothing looks like the {setting}. Give it a rule of kind {kind}, or name its cell:"
            );
            _ = writeln!(file, "# {setting} = [0, 0]\n");
        }
    }
    Ok(file + &list_of_rules(&guesses, levels, sources)?)
}

/// A comment, or nothing if no name suggests a game that is seen from the side.
fn question_about_gravity(levels: &[Level]) -> String {
    let mut names = BTreeSet::new();
    for level in levels {
        names.extend(
            level
                .entities
                .iter()
                .map(|entity| entity.title().to_owned()),
        );
        for terrain in &level.terrains {
            names.extend([terrain.name.clone(), terrain.traits.layer.name.clone()]);
            for property in &terrain.properties {
                names.insert(property.clone());
                names.extend(terrain.traits.fields[property].iter().map(Value::text));
            }
        }
    }
    names.retain(|name| suggests_gravity(name));
    if names.is_empty() {
        return String::new();
    }
    format!(
        "\n# Is this game seen from the side? It has {}.\n# A verdict holds only for a game seen from above: gravity and jumping are not modelled.\n",
        printable(&listed(names, MOST_VALUES_LISTED))
    )
}

fn parsed<'a>(
    guesses: impl IntoIterator<Item = &'a String>,
    sources: &Sources<'_>,
) -> Result<Rules> {
    let list: Vec<String> = guesses
        .into_iter()
        .map(|guess| format!("{{ {guess} }}"))
        .collect();
    sources.for_a_moment(|sources| {
        Rules::parse(
            &format!("rules = [{}]", list.join(",")),
            "the guessed rules",
            sources,
        )
    })
}

/// Whether a guess, after the earlier ones, makes every square of some layer a wall.
fn walls_up_a_layer(
    earlier: &[String],
    guess: &String,
    levels: &[Level],
    sources: &Sources<'_>,
) -> Result<bool> {
    if guess.starts_with("entity") || !guess.ends_with("\"wall\"") {
        return Ok(false);
    }
    let rules = parsed(earlier.iter().chain([guess]), sources)?;
    let mut is_all_wall = BTreeMap::<&str, bool>::new();
    for level in levels {
        sources
            .budget
            .spend(level.terrains.len() * rules.list.len())?;
        for terrain in level
            .terrains
            .iter()
            .filter(|terrain| !terrain.is_automatic())
        {
            let is_wall = rules
                .for_terrain(terrain)
                .is_some_and(|found| found.rule.makes_wall());
            *is_all_wall
                .entry(&terrain.traits.layer.name)
                .or_insert(true) &= is_wall;
        }
    }
    Ok(is_all_wall.into_values().any(|is_all_wall| is_all_wall))
}

/// The guesses that match something, and then a line to fill in for each thing that none matches.
fn list_of_rules(guesses: &[String], levels: &[Level], sources: &Sources<'_>) -> Result<String> {
    let rules = parsed(guesses, sources)?;
    let mut levels_matched = vec![0; guesses.len()];
    let mut open_questions = BTreeSet::new();
    for level in levels {
        sources
            .budget
            .spend((level.terrains.len() + level.entities.len()) * rules.list.len())?;
        let mut matched = BTreeSet::new();
        for entity in &level.entities {
            match rules.for_entity(entity) {
                Some(found) => _ = matched.insert(found.index),
                None => open_questions
                    .extend(gaps::of_entity(entity, &rules).and_then(|gap| gap.selector)),
            }
        }
        for terrain in &level.terrains {
            matched.extend(rules.for_terrain(terrain).map(|found| found.index));
        }
        let gaps = gaps::of_terrains(&rules, level, sources.budget)?
            .into_iter()
            .flatten();
        open_questions.extend(
            gaps.filter(|gap| gap.cause != Unclear::Approximated)
                .filter_map(|gap| gap.selector),
        );
        for index in matched {
            levels_matched[index] += 1;
        }
    }
    let mut list = String::from("rules = [\n");
    for (guess, count) in guesses
        .iter()
        .zip(levels_matched)
        .filter(|&(_, count)| count > 0)
    {
        let optional = if count < levels.len() {
            ", optional = true"
        } else {
            ""
        };
        _ = writeln!(list, "  {{ {guess}{optional} }},");
    }
    if !open_questions.is_empty() {
        list += "  # There is no guess for these. Give each a kind, or \"ignore\" if it does not bear on the way.\n";
    }
    for selector in open_questions {
        _ = writeln!(list, "  # {{ {selector}, kind = \"ignore\" }},");
    }
    Ok(list + "]\n")
}

impl Starter {
    fn add_entities(&mut self, levels: &[Level]) {
        let mut classes = BTreeMap::<&str, Vec<&Entity>>::new();
        for entity in levels.iter().flat_map(|level| &level.entities) {
            classes.entry(entity.title()).or_default().push(entity);
        }
        for (class, entities) in &classes {
            let fields = seen(entities.iter().map(|entity| &entity.traits.fields));
            let first = &entities[0].traits;
            self.comments.push(format!(
                "entity {class}: {} on layer {}",
                entities.len(),
                first.layer.name
            ));
            if !first.tags.is_empty() {
                self.comments.push(format!(
                    "  tags: {}",
                    listed(first.tags.iter().cloned(), MOST_VALUES_LISTED)
                ));
            }
            self.describe(&fields);
            let guesses = guess_entity(class, &fields, entities);
            if guesses.is_empty() {
                self.guesses
                    .extend(entities.iter().filter_map(|entity| guess_node(entity)));
            }
            self.guesses.extend(guesses);
        }
    }

    fn add_layers(&mut self, levels: &[Level]) {
        let mut layers = BTreeMap::<&str, Vec<&Terrain>>::new();
        for terrain in levels
            .iter()
            .flat_map(|level| &level.terrains)
            // An automatic tile that has no property only dresses a value.
            .filter(|terrain| {
                terrain.value.is_some()
                    && !(terrain.is_automatic() && terrain.properties.is_empty())
            })
        {
            layers
                .entry(&terrain.traits.layer.name)
                .or_default()
                .push(terrain);
        }
        // A guess from a tile's properties is surer than one from its layer, so it comes first.
        let mut by_layer = Vec::new();
        for (layer, terrains) in &mut layers {
            terrains.sort_by_key(|&terrain| (terrain.value, &terrain.tileset, &terrain.codes));
            let fields = seen(terrains.iter().map(|terrain| &terrain.traits.fields));
            terrains.dedup_by_key(|terrain| {
                (
                    terrain.value,
                    terrain.tileset.clone(),
                    terrain.codes.first().cloned(),
                )
            });
            let values = terrains.iter().map(|terrain| {
                let number = match (terrain.codes.first(), &terrain.tileset) {
                    (Some(code), Some(tileset)) => format!("{code} of {tileset}"),
                    _ => terrain.value.unwrap_or(0).to_string(),
                };
                let line = format!("{number} {}", terrain.name);
                line.trim_end().to_owned()
            });
            let what = if terrains[0].tileset.is_none() {
                "values"
            } else {
                "tiles"
            };
            self.comments.push(format!(
                "layer {layer}: {what} {}",
                listed(values, MOST_TILES_LISTED)
            ));
            self.describe(&fields);
            self.guesses.extend(guess_properties(&fields));
            terrains.retain(|terrain| !terrain.is_automatic());
            by_layer.extend(guess_layer(layer, terrains));
            if terrains
                .iter()
                .any(|terrain| terrain.traits.collision.is_some())
            {
                self.comments
                    .push("  some tiles have collision shapes".to_owned());
                self.guesses
                    .push("shape = true, kind = \"wall\"".to_owned());
            }
        }
        self.guesses.append(&mut by_layer);
        // The earlier rule wins a cell, and ground must not cover what stands on it.
        self.guesses
            .sort_by_key(|guess| !guess.starts_with("entity") && guess.ends_with("\"floor\""));
    }

    fn describe(&mut self, fields: &Seen<'_>) {
        for (name, values) in fields {
            let holds = match values.first() {
                None => "empty".to_owned(),
                Some(Value::Reference(_)) => "other entities".to_owned(),
                Some(Value::Point(_)) => "cells".to_owned(),
                Some(Value::Text(_) | Value::Untyped(_) | Value::Enum { .. }) => {
                    let texts = values
                        .iter()
                        .map(|value| value.text().chars().take(LONGEST_VALUE).collect());
                    listed(texts, MOST_VALUES_LISTED)
                }
            };
            self.comments.push(format!("  field {name}: {holds}"));
        }
    }
}

fn seen<'a>(all: impl Iterator<Item = &'a Fields>) -> Seen<'a> {
    let mut seen = Seen::new();
    for (name, values) in all.flatten() {
        seen.entry(name).or_default().extend(values);
    }
    seen
}
