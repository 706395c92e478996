//! Fills the `{field}`s of a rule in from an entity's fields or a tile's properties.

use toml::{Table, Value};

use crate::error::{Error, Result};

/// Gives the values of a field, by the key of the rule that asks and the field's name.
pub(super) type Lookup<'a> = &'a dyn Fn(&str, &str) -> Result<Vec<String>>;

pub(super) fn fill(template: &Table, lookup: Lookup<'_>) -> Result<Table> {
    let mut filled = Table::new();
    for (key, value) in template {
        let value = match (key.as_str(), value) {
            ("needs" | "holds" | "unless" | "drops", _) => fill_keys(key, value, lookup)?,
            ("any", Value::Array(alternatives)) => {
                let filled: Result<Vec<Value>> = alternatives
                    .iter()
                    .map(|keys| fill_keys(key, keys, lookup))
                    .collect();
                filled?.into()
            }
            // Each value of a field is then an alternative.
            ("any", _) => fill_keys(key, value, lookup)?,
            ("walls" | "enter" | "leave", _) => {
                let in_lower_case = |key: &str, field: &str| {
                    Ok(lookup(key, field)?
                        .iter()
                        .map(|side| side.to_lowercase())
                        .collect())
                };
                fill_keys(key, value, &in_lower_case)?
            }
            _ => fill_one(key, value, lookup)?,
        };
        filled.insert(key.clone(), value);
    }
    Ok(filled)
}

/// For a key of the rule that takes one value.
fn fill_one(key: &str, value: &Value, lookup: Lookup<'_>) -> Result<Value> {
    let Some(template) = value.as_str().filter(|text| text.contains('{')) else {
        return Ok(value.clone());
    };
    let texts = expand(key, template, lookup)?;
    let [text] = &texts[..] else {
        return Err(Error::new(format!(
            "`{template}` has {} values, and `{key}` takes one",
            texts.len()
        )));
    };
    Ok(match key {
        "name" | "label" => text.as_str().into(),
        "dir" | "sets" => text.to_lowercase().into(),
        // A number or a boolean, if it reads as one.
        _ => text.parse().unwrap_or_else(|_| text.as_str().into()),
    })
}

/// For a list of keys, to which a field with several values adds them all.
fn fill_keys(key: &str, value: &Value, lookup: Lookup<'_>) -> Result<Value> {
    match value {
        Value::String(template) => Ok(expand(key, template, lookup)?.into()),
        Value::Array(items) if items.iter().all(Value::is_str) => {
            let mut names = Vec::new();
            for template in items.iter().filter_map(Value::as_str) {
                names.extend(expand(key, template, lookup)?);
            }
            Ok(names.into())
        }
        Value::Table(counts) => {
            let mut filled = Table::new();
            for (template, count) in counts {
                let count = fill_one("count", count, lookup)?;
                for name in expand(key, template, lookup)? {
                    filled.insert(name, count.clone());
                }
            }
            Ok(filled.into())
        }
        other => Ok(other.clone()),
    }
}

/// One text for each value of the fields in it.
fn expand(key: &str, template: &str, lookup: Lookup<'_>) -> Result<Vec<String>> {
    let Some((head, rest)) = template.split_once('{') else {
        return Ok(vec![template.to_owned()]);
    };
    let Some((field, tail)) = rest.split_once('}') else {
        return Ok(vec![template.to_owned()]);
    };
    let tails = expand(key, tail, lookup)?;
    let mut texts = Vec::new();
    for value in lookup(key, field)? {
        for tail in &tails {
            texts.push(format!("{head}{value}{tail}"));
        }
    }
    Ok(texts)
}
