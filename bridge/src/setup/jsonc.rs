//! Edits to JSON with comments. `None` means that something on the way is not an object.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use jsonc_parser::errors::ParseError;
use serde_json::Value;

/// Allows what clients allow: comments and trailing commas.
pub fn parse(text: &str) -> Result<CstRootNode, ParseError> {
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    CstRootNode::parse(text, &options)
}

pub fn set(root: &CstRootNode, keys: &[&str], value: &Value) -> Option<()> {
    let (key, parents) = keys.split_last()?;
    let top = root.object_value_or_create()?;
    let parent = parents.iter().try_fold(top, |object, key| object.object_value_or_create(key))?;
    match parent.get(key) {
        Some(property) => property.set_value(input(value)),
        None => drop(parent.append(key, input(value))),
    }
    Some(())
}

pub fn remove(root: &CstRootNode, parent: &str, key: &str) -> Option<()> {
    let top = root.object_value()?;
    top.object_value(parent)?.get(key)?.remove();
    remove_if_empty(&top, parent)
}

/// A list or object that holds a comment is not empty.
pub fn remove_if_empty(object: &CstObject, key: &str) -> Option<()> {
    let property = object.get(key)?;
    let children = property.value()?.children();
    if children.iter().all(|child| !child.is_comment() && (child.is_trivia() || child.is_token())) {
        property.remove();
    }
    Some(())
}

pub fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => CstInputValue::Bool(*value),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(fields) => CstInputValue::Object(
            fields.iter().map(|(key, value)| (key.clone(), input(value))).collect(),
        ),
    }
}
