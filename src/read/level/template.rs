//! Fills the `{field}`s of a rule in from an entity's fields or a tile's properties.

use toml::{Table, Value};

use crate::error::{Error, Result};

/// Gives the values of a field, by the key of the rule that asks and the field's name.
pub(super) type Lookup<'a> = &'a dyn Fn(&str, &str) -> Result<Vec<String>>;

pub(super) fn fill(template: &Table, lookup: Lookup<'_>) -> Result<Table> {
    template
        .iter()
        .map(|(key, value)| Ok((key.clone(), fill_value(key, value, lookup)?)))
        .collect()
}

fn fill_value(key: &str, value: &Value, lookup: Lookup<'_>) -> Result<Value> {
    let is_keys = matches!(key, "needs" | "holds");
    Ok(match value {
        Value::String(text) if text.contains('{') => match (key, &expand(key, text, lookup)?[..]) {
            (_, names) if is_keys => names.to_vec().into(),
            ("name" | "label", [text]) => text.as_str().into(),
            ("dir", [text]) => text.to_lowercase().into(),
            (_, [text]) => text.parse().unwrap_or_else(|_| text.as_str().into()),
            (_, all) => {
                return Err(Error::new(format!(
                    "`{text}` has {} values, and `{key}` takes one",
                    all.len()
                )));
            }
        },
        Value::Array(items) if is_keys && items.iter().all(Value::is_str) => {
            let names = items
                .iter()
                .filter_map(Value::as_str)
                .map(|text| expand(key, text, lookup));
            names.collect::<Result<Vec<_>>>()?.concat().into()
        }
        Value::Table(counts) if is_keys => {
            let mut filled = Table::new();
            for (name, count) in counts {
                let count = fill_value("count", count, lookup)?;
                filled.extend(
                    expand(key, name, lookup)?
                        .into_iter()
                        .map(|name| (name, count.clone())),
                );
            }
            filled.into()
        }
        other => other.clone(),
    })
}

/// One text for each value of the fields in it.
fn expand(key: &str, text: &str, lookup: Lookup<'_>) -> Result<Vec<String>> {
    let Some((head, (field, tail))) = text
        .split_once('{')
        .and_then(|(head, rest)| Some((head, rest.split_once('}')?)))
    else {
        return Ok(vec![text.to_owned()]);
    };
    let tails = expand(key, tail, lookup)?;
    Ok(lookup(key, field)?
        .iter()
        .flat_map(|value| tails.iter().map(move |tail| format!("{head}{value}{tail}")))
        .collect())
}
