//! Arguments that a user types one by one: those of a prompt, a URI, or a question's form.

use mcpane_protocol::Object;
use serde_json::{Value, json};

use super::validate::names;

fn branches(schema: &Value) -> impl Iterator<Item = &Value> {
    ["anyOf", "oneOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten()
}

/// The type of `schema` that is not null. For a 64-bit integer, which may be text too, it is the integer.
fn kind(schema: &Value) -> Option<&str> {
    names(&schema["type"]).find(|name| *name != "null").or_else(|| branches(schema).find_map(kind))
}

/// The values of an enum or a boolean, each with its own words if it has any.
pub(crate) fn choices(schema: &Value) -> Vec<(String, Option<&str>)> {
    let listed = schema["enum"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str)
        .map(|own| (own, None));
    let single = schema["const"]
        .as_str()
        .map(|own| (own, schema["title"].as_str().or(schema["description"].as_str())));
    let booleans =
        [("true", None), ("false", None)].into_iter().filter(|_| kind(schema) == Some("boolean"));
    let own = listed.chain(single).chain(booleans).map(|(value, words)| (value.to_owned(), words));
    own.chain(branches(schema).flat_map(choices)).collect()
}

/// Reads each text as what its field holds. A client sends a field that was left empty as empty text.
pub(crate) fn from_texts(
    texts: impl IntoIterator<Item = (String, Value)>,
    schema: &Value,
) -> Value {
    let is_required = |name: &str| {
        schema["required"].as_array().is_some_and(|all| all.iter().any(|own| own == name))
    };
    let read = |(name, value): (String, Value)| {
        let is_text = kind(&schema["properties"][&name]).is_none_or(|kind| kind == "string");
        let parsed = value.as_str().filter(|_| !is_text).and_then(|text| text.parse().ok());
        (name, parsed.unwrap_or(value))
    };
    texts.into_iter().filter(|(name, value)| value != "" || is_required(name)).map(read).collect()
}

/// `schema` as the form of a question, for which MCP allows few keywords.
pub(crate) fn form(schema: &Value) -> Result<Value, String> {
    let fields = schema["properties"]
        .as_object()
        .ok_or("A question must ask for a struct with named fields.")?;
    let convert = |(name, own): (&String, &Value)| {
        let unfit = || {
            format!(
                "A question cannot ask for `{name}`: its fields are text, numbers, booleans, enums and lists of enums."
            )
        };
        Ok((name.clone(), field(own).ok_or_else(unfit)?))
    };
    let mut form = json!({"type": "object", "properties": fields.iter().map(convert).collect::<Result<Object, String>>()?});
    if schema["required"].is_array() {
        form["required"] = schema["required"].clone();
    }
    Ok(form)
}

fn field(schema: &Value) -> Option<Value> {
    let kind = kind(schema).filter(|kind| *kind != "object")?;
    let mut field = match kind {
        "array" => json!({"items": menu(&schema["items"], "anyOf")?}),
        "string" => menu(schema, "oneOf").unwrap_or(json!({})),
        _ => json!({}),
    };
    field["type"] = kind.into();
    let kept =
        "title description default minimum maximum minLength maxLength minItems maxItems enumNames";
    let has_format =
        matches!(schema["format"].as_str(), Some("email" | "uri" | "date" | "date-time"));
    for key in
        kept.split(' ').chain(has_format.then_some("format")).filter(|key| !schema[key].is_null())
    {
        field[key] = schema[key].clone();
    }
    Some(field)
}

fn menu(schema: &Value, if_titled: &str) -> Option<Value> {
    let all =
        Some(choices(schema)).filter(|all| !all.is_empty() && kind(schema) == Some("string"))?;
    if all.iter().all(|(_, words)| words.is_none()) {
        return Some(
            json!({"type": "string", "enum": all.iter().map(|(value, _)| value.as_str()).collect::<Value>()}),
        );
    }
    let titled =
        all.iter().map(|(value, words)| json!({"const": value, "title": words.unwrap_or(value)}));
    Some(json!({if_titled: titled.collect::<Value>()}))
}
