//! Changes to the text of a document. They keep its comments, its order and its way of writing lists.

use std::collections::BTreeSet;

use serde::Deserialize;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, Value};

use super::document::Sort;
use super::rows::{Rows, text_of};
use crate::read::text::repaint::repainted;

const NO_SUCH_PART: &str = "the file has no such entry";

/// A key of a table, or an index in a list.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Step {
    Index(usize),
    Key(String),
}

/// Values are written as in TOML.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Edit {
    Set {
        path: Vec<Step>,
        key: String,
        value: String,
    },
    Unset {
        path: Vec<Step>,
        key: String,
    },
    /// Into the list of a key, which is made if there is none.
    Insert {
        path: Vec<Step>,
        key: String,
        index: usize,
        value: String,
    },
    Remove {
        path: Vec<Step>,
        index: usize,
    },
    /// An entry changes places with the one before it.
    Raise {
        path: Vec<Step>,
        index: usize,
    },
    Paint {
        floor: usize,
        cells: BTreeSet<[usize; 2]>,
        glyph: char,
    },
    Retype {
        text: String,
    },
}

pub fn applied(text: &str, sort: Sort, edit: &Edit) -> Result<String, String> {
    match (edit, sort) {
        (Edit::Retype { text }, _) => Ok(text.replace("\r\n", "\n")),
        (Edit::Paint { cells, glyph, .. }, Sort::Grid) => {
            repainted(&[text], 0, |_| false, cells, *glyph).map_err(|error| error.to_string())
        }
        (_, Sort::Grid) => Err("a plain grid has only cells".to_owned()),
        (_, Sort::Scenario | Sort::Rules) => {
            let mut document: DocumentMut = text
                .parse()
                .map_err(|_| "the file is no valid TOML: mend its text first")?;
            change(&mut document, edit)?;
            Ok(document.to_string())
        }
    }
}

fn change(document: &mut DocumentMut, edit: &Edit) -> Result<(), String> {
    let root = document.as_item_mut();
    let orphans = match edit {
        Edit::Set { path, key, value } => {
            set(follow(root, path)?, key, parsed(value)?).map(|()| String::new())
        }
        Edit::Unset { path, key } => unset(follow(root, path)?, key),
        Edit::Insert {
            path,
            key,
            index,
            value,
        } => insert(follow(root, path)?, key, *index, parsed(value)?).map(|()| String::new()),
        Edit::Remove { path, index } => remove(follow(root, path)?, *index),
        Edit::Raise { path, index } => raise(follow(root, path)?, *index).map(|()| String::new()),
        Edit::Paint {
            floor,
            cells,
            glyph,
        } => return paint(document, *floor, cells, *glyph),
        Edit::Retype { .. } => None,
    };
    let trailing = orphans.ok_or(NO_SUCH_PART)? + text_of(Some(document.trailing()));
    document.set_trailing(trailing);
    Ok(())
}

fn parsed(value: &str) -> Result<Value, String> {
    value
        .parse()
        .map_err(|_| format!("{value} is no value that the file can hold"))
}

fn follow<'a>(mut item: &'a mut Item, path: &[Step]) -> Result<&'a mut Item, String> {
    for step in path {
        let next = match step {
            Step::Index(index) => item.get_mut(*index),
            Step::Key(key) => item
                .as_table_like_mut()
                .and_then(|table| table.get_mut(key)),
        };
        item = next.ok_or(NO_SUCH_PART)?;
    }
    Ok(item)
}

fn set(table: &mut Item, key: &str, mut value: Value) -> Option<()> {
    match table
        .as_table_like_mut()?
        .get_mut(key)
        .and_then(Item::as_value_mut)
    {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => {
            table.as_table_like_mut()?.insert(key, Item::Value(value));
            respace(table);
        }
    }
    Some(())
}

/// An inline table on one line has a space before its closing brace, which belongs to whichever value is last.
fn respace(table: &mut Item) {
    if let Some(table) = table.as_inline_table_mut() {
        let is_on_lines = table.iter().any(|(key, value)| {
            let before = table.key(key).and_then(|key| key.leaf_decor().prefix());
            text_of(before).contains('\n') || text_of(value.decor().suffix()).contains('\n')
        });
        if !is_on_lines {
            table.fmt();
        }
    }
}

fn comments_in(text: &str) -> String {
    let lines = text.lines().filter(|line| line.contains('#'));
    lines.map(|line| format!("{}\n", line.trim())).collect()
}

/// Its comments go to the next key. Returns them if there is none.
fn unset(item: &mut Item, key: &str) -> Option<String> {
    let table = item.as_table_like_mut()?;
    let Some((own, value)) = table.get_key_value(key) else {
        return Some(String::new());
    };
    let mut comments = comments_in(text_of(own.leaf_decor().prefix()));
    comments += &comments_in(text_of(
        value.as_value().and_then(|value| value.decor().suffix()),
    ));
    let later = table.iter().skip_while(|&(other, _)| other != key).skip(1);
    let next = later
        .filter(|(_, item)| item.is_value())
        .map(|(key, _)| key.to_owned())
        .next();
    table.remove(key);
    if let Some(mut next) = next
        .and_then(|next| table.key_mut(&next))
        .filter(|_| !comments.is_empty())
    {
        let prefix = std::mem::take(&mut comments) + text_of(next.leaf_decor().prefix());
        next.leaf_decor_mut().set_prefix(prefix);
    }
    respace(item);
    Some(comments)
}

fn insert(table: &mut Item, key: &str, index: usize, value: Value) -> Option<()> {
    if table.get(key).is_none() {
        let list = match key {
            "floors" => Item::ArrayOfTables(ArrayOfTables::new()),
            _ => Item::Value(Array::new().into()),
        };
        table.as_table_like_mut()?.insert(key, list);
        respace(table);
    }
    match table.get_mut(key)? {
        Item::ArrayOfTables(tables) if index <= tables.len() => {
            let Value::InlineTable(inline) = value else {
                return None;
            };
            let mut table = inline.into_table();
            // Tables are written in the order of their positions, and those of one position as they are listed.
            table.set_position(tables.get(index).and_then(Table::position));
            if let Some(next) = tables
                .get_mut(index)
                .filter(|next| text_of(next.decor().prefix()).is_empty())
            {
                next.decor_mut().set_prefix("\n");
            }
            tables.insert(index, table);
        }
        Item::Value(Value::Array(array)) if index <= array.len() => {
            rearrange(array, |rows| rows.insert(index, value))
        }
        _ => return None,
    }
    Some(())
}

fn rearrange(array: &mut Array, change: impl FnOnce(&mut Rows)) {
    let mut rows = Rows::of(array);
    change(&mut rows);
    rows.write_to(array);
}

/// Returns the comments over it, if nothing follows that could take them.
fn remove(list: &mut Item, index: usize) -> Option<String> {
    match list {
        Item::ArrayOfTables(tables) => {
            let comments = comments_in(text_of(tables.get(index)?.decor().prefix()));
            tables.remove(index);
            let Some(next) = tables.get_mut(index).filter(|_| !comments.is_empty()) else {
                return Some(comments);
            };
            let prefix = format!("\n{comments}{}", text_of(next.decor().prefix()));
            next.decor_mut().set_prefix(prefix);
        }
        Item::Value(Value::Array(array)) if index < array.len() => {
            rearrange(array, |rows| rows.remove(index))
        }
        _ => return None,
    }
    Some(String::new())
}

fn raise(list: &mut Item, index: usize) -> Option<()> {
    let before = index.checked_sub(1)?;
    match list {
        Item::ArrayOfTables(tables) => {
            let mut table = tables.get(index)?.clone();
            move_to(&mut table, tables.get(before)?.position());
            tables.remove(index);
            tables.insert(before, table);
        }
        Item::Value(Value::Array(array)) if index < array.len() => {
            rearrange(array, |rows| rows.swap(before, index))
        }
        _ => return None,
    }
    Some(())
}

/// With the tables in it, which would otherwise come to stand under another.
fn move_to(table: &mut Table, position: Option<isize>) {
    table.set_position(position);
    for (_, item) in table.iter_mut() {
        match item {
            Item::Table(inner) => move_to(inner, position),
            Item::ArrayOfTables(tables) => {
                tables.iter_mut().for_each(|inner| move_to(inner, position))
            }
            Item::None | Item::Value(_) => {}
        }
    }
}

fn paint(
    document: &mut DocumentMut,
    floor: usize,
    cells: &BTreeSet<[usize; 2]>,
    glyph: char,
) -> Result<(), String> {
    let floors = document.get("floors").ok_or(NO_SUCH_PART)?;
    let grid_of = |floor: usize| floors.get(floor)?.get("grid")?.as_value();
    let old = grid_of(floor)
        .and_then(Value::as_str)
        .ok_or("this floor is no grid")?;
    let numbers = (0..).take_while(|&floor| floors.get(floor).is_some());
    let grids: Vec<&str> = numbers
        .filter_map(|floor| grid_of(floor)?.as_str())
        .collect();
    let index = (0..floor)
        .filter_map(|floor| grid_of(floor)?.as_str())
        .count();
    let is_in_legend = |glyph: char| {
        document
            .get("legend")
            .is_some_and(|legend| legend.get(glyph.to_string()).is_some())
    };
    let new =
        repainted(&grids, index, is_in_legend, cells, glyph).map_err(|error| error.to_string())?;

    // The rows keep their quotes if they can.
    let written = grid_of(floor)
        .map(|grid| grid.clone().decorated("", "").to_string())
        .unwrap_or_default();
    let requoted = written.replacen(old, &new, 1).parse::<Value>().ok();
    let value = requoted
        .filter(|value| value.as_str() == Some(&new))
        .unwrap_or(new.into());
    let path = [Step::Key("floors".to_owned()), Step::Index(floor)];
    set(follow(document.as_item_mut(), &path)?, "grid", value).ok_or(NO_SUCH_PART.to_owned())
}
