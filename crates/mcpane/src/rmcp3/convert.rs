//! Between rmcp's types and ours, by way of JSON.

use mcpane_protocol::RpcError;
use rmcp::model::ErrorCode;
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::client::{Client, MODERN, known_version};
use crate::rpc::Request;

pub(super) type Context = RequestContext<RoleServer>;
pub(super) type Answer<T> = Result<T, ErrorData>;

pub(super) fn typed<T: DeserializeOwned>(value: Value) -> Answer<T> {
    serde_json::from_value(value)
        .map_err(|error| ErrorData::internal_error(error.to_string(), None))
}

pub(super) fn refusal(error: RpcError) -> ErrorData {
    let code = i32::try_from(error.code).map_or(ErrorCode::INTERNAL_ERROR, ErrorCode);
    ErrorData::new(code, error.message, error.data)
}

/// Who sent the request, by its own `_meta` or else by the handshake.
pub(super) fn client(context: &Context) -> Client {
    let meta = json!(context.meta);
    let described = |key: &str| meta[format!("io.modelcontextprotocol/{key}")].clone();
    let mut client = Request::newcomer(&match described("protocolVersion") == MODERN {
        true => {
            json!({"capabilities": described("clientCapabilities"), "clientInfo": described("clientInfo")})
        }
        false => json!(context.peer.peer_info()),
    });
    client.version = context
        .protocol_version()
        .and_then(|own| known_version(own.as_str()))
        .unwrap_or(client.version);
    client.session = None;
    client
}
