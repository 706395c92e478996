//! Fills the `{field}`s of a rule in from an entity's fields or a tile's properties.

use toml::{Table, Value};

use super::{Fields, items_of};
use crate::base::{Error, Result};

/// Gives the values of a field, by the key of the rule that asks and the field's name.
pub(super) type Lookup<'a> = &'a dyn Fn(&str, &str) -> Result<Vec<String>>;

pub(super) fn values_in<'a>(fields: &'a Fields, name: &str) -> Result<&'a [super::Value]> {
    match fields.get(name) {
        Some(values) => Ok(values),
        None => Err(Error::new(format!("it has no field `{name}`"))),
    }
}

pub(super) fn fill(template: &Table, lookup: Lookup<'_>) -> Result<Table> {
    let mut filled = Table::new();
    for (key, value) in template {
        let value = match (key.as_str(), value) {
            ("any", Value::Array(alternatives)) => {
                let filled: Result<Vec<Value>> = alternatives
                    .iter()
                    .map(|keys| fill_list(key, keys, lookup))
                    .collect();
                filled?.into()
            }
            // For `any`, each value of a field is an alternative.
            ("needs" | "holds" | "unless" | "drops" | "any", _) => fill_list(key, value, lookup)?,
            ("walls" | "enter" | "leave", _) => as_sides(fill_list(key, value, lookup)?),
            ("dir", _) => as_side(fill_one(key, value, lookup)?),
            _ => fill_one(key, value, lookup)?,
        };
        filled.insert(key.clone(), value);
    }
    Ok(filled)
}

/// Editors say up where a scenario says north.
fn as_side(value: Value) -> Value {
    let Some(word) = value.as_str() else {
        return value;
    };
    match word.to_lowercase().as_str() {
        "up" => "north".into(),
        "right" => "east".into(),
        "down" => "south".into(),
        "left" => "west".into(),
        other => other.into(),
    }
}

fn as_sides(value: Value) -> Value {
    let Value::Array(items) = value else {
        return value;
    };
    let mut sides = Vec::new();
    for item in items {
        match item.as_str() {
            Some(text) => sides.extend(items_of(text).map(|word| as_side(word.into()))),
            None => sides.push(item),
        }
    }
    sides.into()
}

/// For a key of the rule that takes one value.
fn fill_one(key: &str, value: &Value, lookup: Lookup<'_>) -> Result<Value> {
    let Some(template) = value.as_str().filter(|text| text.contains('{')) else {
        return Ok(value.clone());
    };
    let texts = expand(template, &|field| lookup(key, field))?;
    let [text] = &texts[..] else {
        return Err(Error::new(format!(
            "`{template}` has {} values, and `{key}` takes one",
            texts.len()
        )));
    };
    Ok(match key {
        "name" | "label" | "dir" | "colour" | "color" => text.as_str().into(),
        "sets" => text.to_lowercase().into(),
        // A number or a boolean, if it reads as one.
        _ => text.parse().unwrap_or_else(|_| text.as_str().into()),
    })
}

/// For a list, to which a field adds all its values, whether it is a list itself or a text with commas.
fn fill_list(key: &str, value: &Value, lookup: Lookup<'_>) -> Result<Value> {
    let items = |field: &str| {
        let texts = lookup(key, field)?;
        Ok(texts
            .iter()
            .flat_map(|text| items_of(text))
            .map(str::to_owned)
            .collect())
    };
    match value {
        Value::String(template) => Ok(expand(template, &items)?.into()),
        Value::Array(templates) if templates.iter().all(Value::is_str) => {
            let mut names = Vec::new();
            for template in templates.iter().filter_map(Value::as_str) {
                names.extend(expand(template, &items)?);
            }
            Ok(names.into())
        }
        Value::Table(counts) => {
            let mut filled = Table::new();
            for (template, count) in counts {
                let count = fill_one("count", count, lookup)?;
                for name in expand(template, &items)? {
                    filled.insert(name, count.clone());
                }
            }
            Ok(filled.into())
        }
        other => Ok(other.clone()),
    }
}

/// One text for each value of the fields in it.
pub(super) fn expand(
    template: &str,
    values_of: &dyn Fn(&str) -> Result<Vec<String>>,
) -> Result<Vec<String>> {
    let Some((head, rest)) = template.split_once('{') else {
        return Ok(vec![template.to_owned()]);
    };
    let Some((field, tail)) = rest.split_once('}') else {
        return Ok(vec![template.to_owned()]);
    };
    let tails = expand(tail, values_of)?;
    let mut texts = Vec::new();
    for value in values_of(field)? {
        for tail in &tails {
            texts.push(format!("{head}{value}{tail}"));
        }
    }
    Ok(texts)
}
