//! Values and names, between SQLite and JSON.

use rusqlite::types::{Value as Sql, ValueRef};
use serde_json::Value;

const MAX_TEXT_BYTES: usize = 1_000_000;
const MAX_BLOB_BYTES: usize = 64;

/// `name` as an identifier. Unlike double quotes, these never turn into a string.
pub fn quoted(name: &str) -> String {
    format!("`{}`", name.replace('`', "``"))
}

/// Whether a cell shows all of `value`, so that a form may edit it.
pub fn is_editable(value: ValueRef) -> bool {
    match value {
        ValueRef::Text(text) => text.len() <= MAX_TEXT_BYTES && str::from_utf8(text).is_ok(),
        ValueRef::Blob(_) => false,
        _ => true,
    }
}

pub fn cell(value: ValueRef) -> Value {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Real(number) if number.is_finite() => number.into(),
        ValueRef::Real(number) => number.to_string().into(),
        ValueRef::Text(text) if text.len() > MAX_TEXT_BYTES => {
            let start = String::from_utf8_lossy(&text[..MAX_TEXT_BYTES]);
            format!("{start}… ({} more bytes)", text.len() - MAX_TEXT_BYTES).into()
        }
        ValueRef::Text(text) => String::from_utf8_lossy(text).into(),
        ValueRef::Blob(bytes) if bytes.len() > MAX_BLOB_BYTES => {
            format!("({} bytes)", bytes.len()).into()
        }
        ValueRef::Blob(bytes) => {
            format!("x'{}'", bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>())
                .into()
        }
    }
}

/// A part of a row's key, which [`parameter`] gives back exactly.
pub fn key_part(value: ValueRef) -> Value {
    value.as_blob().map_or_else(|_| cell(value), Value::from)
}

pub fn parameter(value: &Value) -> Sql {
    match value {
        Value::Null => Sql::Null,
        Value::Bool(value) => Sql::Integer((*value).into()),
        Value::Number(number) => {
            number.as_i64().map_or_else(|| number.as_f64().into(), Sql::Integer)
        }
        Value::String(text) => Sql::Text(text.clone()),
        other => serde_json::from_value(other.clone())
            .map_or_else(|_| Sql::Text(other.to_string()), Sql::Blob),
    }
}
