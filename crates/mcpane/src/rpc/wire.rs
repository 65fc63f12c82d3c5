//! Answers as JSON text, in each era of MCP.

use axum::body::Bytes;
use mcpane_protocol::RpcError;
use serde::Serialize;
use serde_json::{Value, json};

use super::RESOURCE_NOT_FOUND;
use crate::reply::Outcome;
use crate::view::Encoded;

/// The result of a request.
pub(crate) enum Answer {
    Tool(Outcome),
    /// A view, and the URI that it was asked for by.
    View(String, Encoded),
    /// An object. It is complete unless it has a `resultType` of its own.
    Plain(Value),
    /// An object that a client may cache, for no time unless it has a `ttlMs`.
    Cacheable(Value),
}

/// A response. A view's bytes stand apart, so that they are shared and not copied.
pub(crate) struct Written {
    pub(crate) start: Vec<u8>,
    pub(crate) rest: Option<[Bytes; 2]>,
}

impl Written {
    pub(crate) fn joined(mut self) -> Vec<u8> {
        self.rest.iter().flatten().for_each(|piece| self.start.extend_from_slice(piece));
        self.start
    }
}

/// JSON that is written piece by piece, so that no value is built only to be written.
struct Json(Vec<u8>);

impl Json {
    fn raw(&mut self, text: &str) -> &mut Self {
        self.0.extend_from_slice(text.as_bytes());
        self
    }

    fn value(&mut self, value: &(impl Serialize + ?Sized)) -> &mut Self {
        // Writing to memory fails only for a map whose keys are not strings, and none comes here.
        let _ = serde_json::to_writer(&mut self.0, value);
        self
    }
}

impl Answer {
    /// The `result` that [`write`] gives.
    pub(crate) fn into_value(self, is_modern: bool) -> Value {
        let response = write(&Value::Null, is_modern, Ok(self)).joined();
        mcpane_protocol::exact::read(&response).unwrap_or_default()["result"].take()
    }
}

pub(crate) fn notification(method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "method": method, "params": params})
}

pub(crate) fn write(id: &Value, is_modern: bool, answer: Result<Answer, RpcError>) -> Written {
    let mut json = Json(Vec::with_capacity(512));
    json.raw(r#"{"jsonrpc":"2.0","id":"#).value(id);
    let start = if is_modern { r#","result":{"resultType":"complete","# } else { r#","result":{"# };
    match answer {
        Err(mut error) => {
            if is_modern && error.code == RESOURCE_NOT_FOUND {
                error.code = RpcError::INVALID_PARAMS;
            }
            json.raw(r#","error":"#).value(&error).raw("}");
        }
        Ok(Answer::Tool(outcome)) => tool(json.raw(start), &outcome),
        Ok(Answer::View(uri, Encoded { fields, ttl_ms, scope })) => {
            json.raw(start);
            if is_modern {
                json.raw(r#""ttlMs":"#)
                    .value(&ttl_ms)
                    .raw(r#","cacheScope":"#)
                    .value(scope)
                    .raw(",");
            }
            json.raw(r#""contents":[{"uri":"#).value(&uri).raw(",");
            return Written { start: json.0, rest: Some([fields, Bytes::from_static(b"}]}}")]) };
        }
        Ok(Answer::Cacheable(Value::Object(mut result))) => {
            for (hint, default) in [("ttlMs", json!(0)), ("cacheScope", json!("private"))] {
                match is_modern {
                    true => drop(result.entry(hint).or_insert(default)),
                    false => drop(result.shift_remove(hint)),
                }
            }
            return write(id, is_modern, Ok(Answer::Plain(result.into())));
        }
        Ok(Answer::Plain(mut result) | Answer::Cacheable(mut result)) => {
            if let Some(fields) = result.as_object_mut().filter(|_| is_modern) {
                fields.entry("resultType").or_insert("complete".into());
            }
            json.raw(r#","result":"#).value(&result).raw("}");
        }
    }
    Written { start: json.0, rest: None }
}

fn tool(json: &mut Json, Outcome { data, text, content, meta, is_error }: &Outcome) {
    let text = text.as_ref().or(data.as_ref()).map_or("", String::as_str);
    json.0.reserve(text.len() + data.as_ref().map_or(0, String::len));
    json.raw(r#""content":[{"type":"text","text":"#).value(text).raw("}");
    for block in content {
        json.raw(",").value(&block.0);
    }
    json.raw("]");
    if let Some(data) = data {
        json.raw(r#","structuredContent":"#).raw(data);
    }
    if *is_error {
        json.raw(r#","isError":true"#);
    }
    if !meta.is_empty() {
        json.raw(r#","_meta":"#).value(meta);
    }
    json.raw("}}");
}
