//! JSON Schemas from Rust types.

mod validate;
pub(crate) mod wide;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

use crate::ToolError;
pub(crate) use validate::Validator;

/// What a handler returns.
pub struct Output {
    pub(crate) shape: Shape,
    /// A `Result` whose two sides are both data reaches us as data, such as `{"Err": "No."}`. No trait
    /// can tell it from other data, so its schema does.
    is_result: bool,
}

impl Output {
    pub(crate) fn data(&self, mut value: Value) -> Result<Value, ToolError> {
        if !self.is_result {
            return Ok(value);
        }
        match value.get("Err") {
            Some(Value::String(text)) => Err(ToolError::new(text)),
            Some(other) => Err(ToolError::new(other)),
            None => Ok(value.get_mut("Ok").map(Value::take).unwrap_or_default()),
        }
    }
}

/// How a handler's value becomes structured content, which the older era wants to be an object.
pub(crate) enum Shape {
    /// As it is, with this schema.
    Object(Value),
    /// Under the key `result`, with this schema.
    Wrapped(Value),
    /// Not at all: it is text, or nothing.
    Text,
    /// As each value demands, since the type may be any JSON.
    Any,
}

pub(crate) fn of_input<T: JsonSchema>() -> Value {
    tidy(generate::<T>(SchemaSettings::draft2020_12().for_deserialize()))
}

pub(crate) fn of_output<T: JsonSchema>() -> Output {
    #[derive(JsonSchema)]
    #[expect(dead_code, reason = "only its schema is used")]
    struct Wrapper<T> {
        result: T,
    }

    // As a field, a recursive type refers to `$defs` and not to the root, so it can stand anywhere.
    let settings = || SchemaSettings::draft2020_12().for_serialize();
    let mut wrapped = tidy(generate::<Wrapper<T>>(settings()));
    let is_result = T::schema_id().starts_with("Result<");
    let schema = if is_result {
        let ok = wrapped["properties"]["result"]["oneOf"][0]["properties"]["Ok"].clone();
        wrapped["properties"]["result"] = ok.clone();
        let mut ok = if ok.is_object() { ok } else { json!({}) };
        if let Some(definitions) = wrapped.get("$defs") {
            ok["$defs"] = definitions.clone();
        }
        tidy(ok)
    } else {
        tidy(generate::<T>(settings()))
    };
    let shape = match schema["type"].as_str() {
        Some("object") => Shape::Object(schema),
        Some("string" | "null") => Shape::Text,
        _ if is_open(&schema) => Shape::Any,
        _ => Shape::Wrapped(wrapped),
    };
    Output { shape, is_result }
}

/// Whether `schema` admits any JSON.
pub(crate) fn is_open(schema: &Value) -> bool {
    schema.as_object().is_some_and(|keys| keys.keys().all(|key| key == "description"))
}

fn generate<T: JsonSchema>(settings: SchemaSettings) -> Value {
    // Several hosts follow no `$ref`, so only a recursive type keeps one.
    settings
        .with(|settings| (settings.inline_subschemas, settings.meta_schema) = (true, None))
        .with_transform(RecursiveTransform(wide::widen))
        .with_transform(RecursiveTransform(drop_number_format))
        .into_generator()
        .into_root_schema_for::<T>()
        .to_value()
}

fn tidy(mut schema: Value) -> Value {
    let Value::Object(rules) = &mut schema else { return schema };
    rules.shift_remove("title");
    let branches = rules.get("oneOf").or(rules.get("anyOf")).and_then(Value::as_array);
    if branches.is_some_and(|all| all.iter().all(|branch| branch["type"] == "object")) {
        rules.insert("type".into(), "object".into());
    }
    schema
}

/// Formats such as `uint32` are not JSON Schema's, and clients warn of each one.
fn drop_number_format(schema: &mut Schema) {
    let format = schema.get("format").and_then(Value::as_str).unwrap_or_default();
    if matches!(format.trim_end_matches(char::is_numeric), "int" | "uint" | "float" | "double") {
        schema.remove("format");
    }
}
