//! Our validator against the `jsonschema` crate.

use std::borrow::Cow;
use std::cell::RefCell;

use mcpane::{App, Tool};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::client::Client;

thread_local!(static SCHEMA: RefCell<Value> = const { RefCell::new(Value::Null) });

/// Arguments that take anything, so that only the validator can refuse them.
#[derive(serde::Deserialize)]
struct Anything(IgnoredAny);

impl JsonSchema for Anything {
    fn schema_name() -> Cow<'static, str> {
        "Anything".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        SCHEMA.with_borrow(Value::clone).try_into().unwrap()
    }
}

/// How many of `values` fit `schema`. The two validators must agree on each.
async fn agreed(schema: &Value, values: impl IntoIterator<Item = Value>) -> usize {
    let whole = json!({"type": "object", "properties": {"v": schema}});
    SCHEMA.set(whole.clone());
    let client = Client::new(App::new("app").tool(Tool::new("t", async |_: Anything| ())));
    let theirs =
        jsonschema::draft202012::options().should_validate_formats(true).build(&whole).unwrap();
    let mut count = 0;
    for arguments in values.into_iter().map(|value| json!({"v": value})) {
        let (ours, expected) =
            (client.call("t", arguments.clone()).await, theirs.is_valid(&arguments));
        assert_eq!(ours["isError"].is_null(), expected, "{schema} {arguments} {ours}");
        count += usize::from(expected);
    }
    count
}

fn values() -> impl Strategy<Value = Value> {
    let single = json!([
        null,
        true,
        0,
        1,
        1.0,
        2,
        2.5,
        -3,
        9_007_199_254_740_993_u64,
        "",
        "a",
        "ab",
        "é😀",
        "b1"
    ]);
    select(single.as_array().unwrap().clone()).prop_recursive(2, 8, 3, |inner| {
        let object = prop::collection::vec((select(vec!["a", "b", "c1"]), inner.clone()), 0..3);
        prop_oneof![
            prop::collection::vec(inner, 0..4).prop_map(Value::from),
            object.prop_map(Value::from_iter)
        ]
    })
}

fn schemas() -> impl Strategy<Value = Value> {
    let rules = json!([
        {"type": "integer"}, {"type": "number"}, {"type": ["string", "null"]}, {"type": "array"}, {"type": "object"},
        {"const": 1}, {"const": [1]}, {"enum": ["a", 2.0, null]}, {"minimum": 1}, {"maximum": 9_007_199_254_740_992_u64},
        {"exclusiveMinimum": 0}, {"exclusiveMaximum": 2.5}, {"multipleOf": 0.5}, {"multipleOf": 2}, {"minLength": 2},
        {"maxLength": 1}, {"pattern": "^a|\\d$"}, {"minItems": 2}, {"maxItems": 1}, {"uniqueItems": true},
        {"required": ["a"]}, {"minProperties": 2}, {"maxProperties": 1}, {"additionalProperties": false},
    ]);
    select(rules.as_array().unwrap().clone()).prop_recursive(3, 10, 3, |inner| {
        (0..14_usize, inner.clone(), inner.clone(), inner).prop_map(|(kind, a, b, c)| {
            let both = a.as_object().into_iter().chain(b.as_object()).flatten();
            let both = Value::from_iter(both.map(|(key, value)| (key.clone(), value.clone())));
            json!([
                both, both, {"allOf": [a, b]}, {"anyOf": [a, b]}, {"oneOf": [a, b, c]}, {"not": a},
                {"if": a, "then": b, "else": c}, {"items": a}, {"prefixItems": [a], "items": b}, {"contains": a},
                {"properties": {"a": a, "b": b}}, {"properties": {"a": a}, "additionalProperties": b},
                {"patternProperties": {"\\d": a}, "additionalProperties": b}, {"propertyNames": a},
            ])[kind]
                .take()
        })
    })
}

#[tokio::test]
async fn it_agrees_on_schemas_of_every_keyword_that_it_enforces() {
    let (mut seeded, mut fits) = (TestRunner::deterministic(), 0);
    let cases = (schemas(), prop::collection::vec(values(), 20));
    for _ in 0..400 {
        let (schema, values) = cases.new_tree(&mut seeded).unwrap().current();
        fits += agreed(&schema, values).await;
    }
    assert!((2000..7000).contains(&fits), "{fits}");
}

#[tokio::test]
async fn it_agrees_on_each_format_with_one_character_changed() {
    for (format, samples) in [
        ("date", &["2024-02-29", "1900-12-31"][..]),
        ("time", &["23:59:60Z", "08:30:00.5+02:00", "15:59:60-08:00"]),
        ("date-time", &["2025-01-31T08:30:00Z"]),
        ("email", &["a.b+c@x-y.example", "a@[10.0.0.1]"]),
        ("hostname", &["a-b.example"]),
        ("ipv4", &["10.0.0.255"]),
        ("ipv6", &["fe80::1:2"]),
        ("uri", &["https://u@a.example:80/b%20c?d=e#f", "urn:a:b"]),
        ("uuid", &["123e4567-e89b-12d3-a456-426614174000"]),
    ] {
        let changed = samples.iter().flat_map(|sample| {
            let each = move |at| {
                ["", "0", "9", "a", "-", ".", ":", " ", "/", "%"]
                    .map(|new| format!("{}{new}{}", &sample[..at], &sample[at + 1..]))
            };
            (0..sample.len()).flat_map(each)
        });
        assert!(agreed(&json!({"format": format}), changed.map(Value::from)).await > 0, "{format}");
    }
}
