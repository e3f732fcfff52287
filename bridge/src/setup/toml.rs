//! Edits to TOML, for the strings, lists and tables that an entry is made of.
//! `None` means that something on the way is not a table.

use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table};

pub fn set(document: &mut DocumentMut, keys: &[&str], value: &Value) -> Option<()> {
    let (key, parents) = keys.split_last()?;
    let mut parent = document.as_item_mut().as_table_like_mut()?;
    for key in parents {
        let mut headless = Table::new();
        headless.set_implicit(true);
        parent = parent.entry(key).or_insert(Item::Table(headless)).as_table_like_mut()?;
    }
    let mut item = Item::Value(from_json(value)?);
    match parent.get_mut(key) {
        Some(present) => {
            if let (Some(new), Some(old)) = (item.as_value_mut(), present.as_value()) {
                *new.decor_mut() = old.decor().clone();
            }
            *present = item;
        }
        // The entry gets a heading of its own, and what is in it stays on one line.
        None if parents.len() == 1 => drop(parent.insert(key, item.into_table().ok()?.into())),
        None => drop(parent.insert(key, item)),
    }
    Some(())
}

/// A parent with no heading of its own vanishes with its last table.
pub fn remove(document: &mut DocumentMut, parent: &str, key: &str) -> Option<()> {
    document.get_mut(parent)?.as_table_like_mut()?.remove(key).map(drop)
}

pub fn to_json(item: &Item) -> Value {
    if let Some(table) = item.as_table_like() {
        table.iter().map(|(key, item)| (key, to_json(item))).collect()
    } else if let Some(items) = item.as_array() {
        items.iter().map(|value| to_json(&Item::Value(value.clone()))).collect()
    } else {
        item.as_str().into()
    }
}

fn from_json(value: &Value) -> Option<toml_edit::Value> {
    match value {
        Value::Array(items) => items.iter().map(from_json).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(key, value)| Some((key.as_str(), from_json(value)?))).collect()
        }
        _ => value.as_str().map(Into::into),
    }
}
