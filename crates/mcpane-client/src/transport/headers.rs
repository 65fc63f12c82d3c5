//! The HTTP headers that repeat parts of a request, for proxies to route by.

use std::collections::HashSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use serde_json::Value;

pub(crate) fn version(version: Option<String>) -> HeaderMap {
    let mut headers = HeaderMap::new();
    add(&mut headers, "mcp-protocol-version", &version.into());
    headers
}

pub(crate) fn routing(method: &str, params: &Value, tool: Option<&Value>) -> HeaderMap {
    let mut headers = HeaderMap::new();
    add(&mut headers, "mcp-method", &method.into());
    if let Some(name) = ["name", "uri", "taskId"].iter().find_map(|key| params.get(key)) {
        add(&mut headers, "mcp-name", name);
    }
    if let Some(tool) = tool {
        add_arguments(&mut headers, &tool["inputSchema"], &params["arguments"]);
    }
    headers
}

/// Why a tool with this input schema must not be called over HTTP.
pub(crate) fn fault_in(schema: &Value) -> Option<String> {
    fault_among(schema, &mut HashSet::new())
}

fn fault_among(schema: &Value, taken: &mut HashSet<HeaderName>) -> Option<String> {
    schema["properties"].as_object()?.iter().find_map(|(key, property)| {
        let Some(mark) = property.get("x-mcp-header") else { return fault_among(property, taken) };
        let kinds = property["type"]
            .as_array()
            .map_or(std::slice::from_ref(&property["type"]), Vec::as_slice);
        let mut kinds = kinds.iter().filter(|kind| *kind != "null").peekable();
        let is_plain = kinds.peek().is_some()
            && kinds.all(|kind| matches!(kind.as_str(), Some("string" | "integer" | "boolean")));
        let why = match mark.as_str().and_then(|name| HeaderName::try_from(name).ok()) {
            None => "is no name for a header",
            Some(_) if !is_plain => "is on a field that is no string, integer or boolean",
            Some(name) if taken.contains(&name) => "is used twice",
            Some(name) => return taken.replace(name).and(None),
        };
        Some(format!("the x-mcp-header of `{key}` {why}"))
    })
}

fn add_arguments(headers: &mut HeaderMap, schema: &Value, arguments: &Value) {
    for (key, property) in schema["properties"].as_object().into_iter().flatten() {
        if let Some(name) = property["x-mcp-header"].as_str() {
            add(headers, &format!("mcp-param-{name}"), &arguments[key]);
        }
        add_arguments(headers, property, &arguments[key]);
    }
}

fn add(headers: &mut HeaderMap, name: &str, value: &Value) {
    let text = match value {
        Value::String(text) => text.clone(),
        Value::Number(_) | Value::Bool(_) => value.to_string(),
        _ => return,
    };
    let is_plain = text.bytes().all(|byte| (b' '..=b'~').contains(&byte))
        && text.trim() == text
        && !text.starts_with("=?base64?");
    let text = if is_plain { text } else { format!("=?base64?{}?=", BASE64_STANDARD.encode(text)) };
    if let (Ok(name), Ok(value)) = (HeaderName::try_from(name), HeaderValue::try_from(text)) {
        drop(headers.try_insert(name, value));
    }
}
