//! A request that is turned away before it reaches the app.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use mcpane_protocol::RpcError;
use serde_json::{Value, json};

pub(super) struct Refusal(Box<Details>);

struct Details {
    status: StatusCode,
    id: Value,
    error: RpcError,
    challenge: Option<HeaderValue>,
}

impl Refusal {
    pub(super) fn new(status: StatusCode, message: impl Into<String>) -> Self {
        let code =
            if status.is_server_error() { RpcError::INTERNAL } else { RpcError::INVALID_REQUEST };
        let error = RpcError::new(code, message);
        Self(Box::new(Details { status, id: Value::Null, error, challenge: None }))
    }

    /// A fault of the message itself.
    pub(super) fn of(id: &Value, error: RpcError) -> Self {
        Self(Box::new(Details {
            status: StatusCode::BAD_REQUEST,
            id: id.clone(),
            error,
            challenge: None,
        }))
    }

    pub(super) fn busy(cause: &str) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, format!("{cause} Try again shortly."))
    }

    pub(super) fn answering(mut self, id: &Value) -> Self {
        self.0.id = id.clone();
        self
    }

    pub(super) fn code(mut self, code: i64) -> Self {
        self.0.error.code = code;
        self
    }

    pub(super) fn challenge(mut self, challenge: String) -> Self {
        self.0.challenge = challenge.try_into().ok();
        self
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let Details { status, id, error, challenge } = *self.0;
        tracing::info!(status = status.as_u16(), reason = ?error.message, "refused");
        let body = json!({"jsonrpc": "2.0", "id": id, "error": error}).to_string();
        let mut response =
            (status, [(header::CONTENT_TYPE, "application/json")], body).into_response();
        response.headers_mut().extend(match status {
            StatusCode::METHOD_NOT_ALLOWED => {
                Some((header::ALLOW, HeaderValue::from_static("POST")))
            }
            StatusCode::SERVICE_UNAVAILABLE => Some((header::RETRY_AFTER, 1.into())),
            _ => challenge.map(|challenge| (header::WWW_AUTHENTICATE, challenge)),
        });
        response
    }
}
