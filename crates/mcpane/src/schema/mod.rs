//! JSON Schemas from Rust types.

mod flat;
mod formats;
pub(crate) mod listed;
mod validate;
pub(crate) mod wide;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Value, json};

use crate::ToolError;
pub(crate) use flat::{choices, form, from_texts};
pub(crate) use validate::Validator;

/// What a handler returns.
pub struct Output {
    pub(crate) shape: Shape,
    /// A `Result` whose two sides are both data reaches us as data, such as `{"Err": "No."}`. No trait
    /// can tell it from other data, so its schema does.
    pub(crate) is_result: bool,
    /// Whether it is a `Reply`.
    pub(crate) may_have_text: bool,
}

impl Output {
    /// The data within `json`.
    pub(crate) fn data(&self, json: String) -> Result<String, ToolError> {
        if !self.is_result {
            return Ok(json);
        }
        if let Some(data) = json.strip_prefix(r#"{"Ok":"#).and_then(|rest| rest.strip_suffix('}')) {
            return Ok(data.into());
        }
        Err(match &mcpane_protocol::exact::read(json.as_bytes())?["Err"] {
            Value::String(text) => ToolError::new(text),
            other => ToolError::new(other),
        })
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
    let sides = wrapped["properties"]["result"]["oneOf"].as_array().into_iter().flatten();
    let is_result = sides.map(|side| &side["required"]).eq(&[json!(["Ok"]), json!(["Err"])]);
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
    Output { shape, is_result, may_have_text: false }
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
        .into_generator()
        .into_root_schema_for::<T>()
        .to_value()
}

fn tidy(mut schema: Value) -> Value {
    let Value::Object(rules) = &mut schema else { return schema };
    rules.shift_remove("title");
    let branches = rules.get("oneOf").or(rules.get("anyOf")).and_then(Value::as_array);
    // An enum has one type, or a branch for each variant as soon as one has a doc comment.
    let is_common =
        |kind: &&str| branches.is_some_and(|all| all.iter().all(|branch| branch["type"] == *kind));
    if let Some(kind) = ["object", "string"].into_iter().find(is_common) {
        rules.insert("type".into(), kind.into());
    }
    schema
}
