//! MCP's messages in both eras: reading one, and writing its answer.

mod message;
mod wire;

use mcpane_protocol::RpcError;

pub(crate) use message::{Incoming, Method, Request, VIEW_KEY, unsupported};
pub(crate) use wire::{Answer, Written, notification, write};

pub(crate) const PARSE_ERROR: i64 = -32700;
pub(crate) const RESOURCE_NOT_FOUND: i64 = -32002;
pub(crate) const HEADER_MISMATCH: i64 = -32020;
pub(crate) const MISSING_CAPABILITY: i64 = -32021;
pub(crate) const UNSUPPORTED_VERSION: i64 = -32022;

pub(crate) fn invalid_params(why: impl Into<String>) -> RpcError {
    RpcError::new(RpcError::INVALID_PARAMS, why)
}

pub(crate) fn no_batches() -> RpcError {
    let why = "Only MCP 2025-03-26 has batches. Send each message by itself.";
    RpcError::new(RpcError::INVALID_REQUEST, why)
}

/// The response to a batch, unless it had only notifications.
pub(crate) fn batch(responses: Vec<Vec<u8>>) -> Option<Vec<u8>> {
    (!responses.is_empty()).then(|| [&b"["[..], &responses.join(&b','), b"]"].concat())
}
