//! Finding a value, and the simplest tests of it.

use serde_json::Value;

use super::number::Decimal;
use crate::layout::Path;

fn child<'a>(value: &'a Value, key: &str) -> Option<&'a Value> {
    value.get(key).or_else(|| key.split('.').try_fold(value, |value, key| value.get(key)))
}

/// The value under `keys`, or null.
pub fn dig<'a>(value: &'a Value, keys: &[String]) -> &'a Value {
    keys.iter().try_fold(value, |value, key| child(value, key)).unwrap_or(&Value::Null)
}

/// The value at `path`, or null.
pub fn get<'a>(scopes: &[&'a Value], path: &Path) -> &'a Value {
    let mut scopes = path.scopes.iter().filter_map(|level| scopes.get(*level));
    let has_first =
        |scope: &&&Value| path.keys.first().is_none_or(|key| child(scope, key).is_some());
    scopes.find(has_first).map_or(&Value::Null, |scope| dig(scope, &path.keys))
}

/// Whether it is neither null, false, zero nor empty. With `numeric`, text of digits is a number.
pub fn is_filled(value: &Value, numeric: bool) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(value) => *value,
        Value::Number(_) => !same(value, &0.into(), true),
        Value::String(text) => !text.is_empty() && !same(value, &0.into(), numeric),
        Value::Array(items) => !items.is_empty(),
        Value::Object(_) => true,
    }
}

/// Whether the two are equal, as numbers if they both are or if `numeric`.
pub fn same(a: &Value, b: &Value, numeric: bool) -> bool {
    a == b
        || (numeric || a.is_number() && b.is_number())
            && Decimal::of(a).is_some_and(|a| Some(a) == Decimal::of(b))
}
