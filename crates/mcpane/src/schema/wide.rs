//! Integers that JavaScript cannot hold. They travel as strings of digits, and the schemas say so.

use mcpane_protocol::exact::MAX_SAFE_INTEGER;
use schemars::Schema;
use serde_json::Value;

use super::validate::{could_be, names, target, whole};

pub(super) const DIGITS: &str = r"^-?\d+$";

/// Lets a 64-bit integer be a string too, unless its range keeps it small.
pub(crate) fn widen(schema: &mut Schema) {
    let Some(rules) = schema.as_object_mut() else { return };
    let format = rules.get("format").and_then(Value::as_str);
    let is_safe = |limit: &str| {
        rules
            .get(limit)
            .and_then(Value::as_f64)
            .is_some_and(|own| own.abs() <= MAX_SAFE_INTEGER as f64)
    };
    let mut types: Vec<_> = rules.get("type").into_iter().flat_map(names).collect();
    if !matches!(format, Some("int64" | "uint64" | "int128" | "uint128"))
        || is_safe("minimum") && is_safe("maximum")
        || !matches!(types[..], ["integer"] | ["integer", "null"])
        // Clients refuse a header's parameter that has several types.
        || rules.contains_key("x-mcp-header")
    {
        return;
    }
    types.insert(1, "string");
    let types = types.into();
    rules.extend([("type".into(), types), ("pattern".into(), DIGITS.into())]);
}

/// A schema that was made elsewhere, with each of its integers widened.
#[cfg(feature = "rmcp3")]
pub(crate) fn widened(schema: &mcpane_protocol::Object) -> mcpane_protocol::Object {
    use schemars::transform::{RecursiveTransform, Transform};

    let mut schema = Schema::from(schema.clone());
    RecursiveTransform(widen).transform(&mut schema);
    std::mem::take(schema.ensure_object())
}

/// Turns each string of digits that stands for an integer of `schema` back into that integer, and 3.0
/// into 3.
pub(crate) fn restore(value: &mut Value, schema: &Value) {
    within(value, &[schema], schema);
}

fn has_digits(value: &Value) -> bool {
    match value {
        Value::String(text) => integer(text).is_some(),
        Value::Number(number) => number.is_f64() && whole(value).is_some(),
        Value::Array(items) => items.iter().any(has_digits),
        Value::Object(fields) => fields.values().any(has_digits),
        _ => false,
    }
}

fn integer(text: &str) -> Option<Value> {
    let signed = text.parse::<i64>().map(Value::from);
    signed.or_else(|_| text.parse::<u64>().map(Value::from)).ok().filter(|_| !text.starts_with('+'))
}

fn within(value: &mut Value, schemas: &[&Value], root: &Value) {
    if schemas.is_empty() || !has_digits(value) {
        return;
    }
    let mut all = Vec::new();
    for schema in schemas {
        gather(schema, value, root, &mut all);
    }
    let has = |own: &Value, name: &str| names(&own["type"]).any(|each| each == name);
    match value {
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                let own =
                    all.iter().filter_map(|own| own["prefixItems"].get(index).or(own.get("items")));
                within(item, &own.collect::<Vec<_>>(), root);
            }
        }
        Value::Object(fields) => {
            for (key, field) in fields {
                let own = all.iter().filter_map(|own| {
                    let patterned =
                        own["patternProperties"].as_object().and_then(|all| all.values().next());
                    own["properties"].get(key).or(patterned).or(own.get("additionalProperties"))
                });
                within(field, &own.collect::<Vec<_>>(), root);
            }
        }
        Value::Number(_) if all.iter().any(|own| has(own, "integer")) => {
            *value = whole(value).into()
        }
        Value::String(text) => {
            let Some(number) = integer(text) else { return };
            let is_large = number.as_i64().is_none_or(|own| own.unsigned_abs() > MAX_SAFE_INTEGER);
            let is_wide = |own: &Value| has(own, "integer") && own["pattern"] == DIGITS;
            // A result has such a string for a `usize` too, and it must be able to come back.
            if all.iter().any(|own| is_wide(own) || is_large && has(own, "integer"))
                && all.iter().all(|own| is_wide(own) || !has(own, "string"))
            {
                *value = number;
            }
        }
        _ => {}
    }
}

/// Adds `schema`, and each branch of it that `value` may be meant for.
fn gather<'a>(schema: &'a Value, value: &Value, root: &'a Value, all: &mut Vec<&'a Value>) {
    if all.iter().any(|own| std::ptr::eq(*own, schema))
        || value.is_object() && !could_be(schema, value)
    {
        return;
    }
    all.push(schema);
    let branches = ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|key| schema[key].as_array());
    for branch in branches.flatten().chain(target(root, &schema["$ref"])) {
        gather(branch, value, root, all);
    }
}
