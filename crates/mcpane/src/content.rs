//! A block of a result's content.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

/// A block that a [`Reply`](crate::Reply) carries after its text, or that a [`Message`](crate::Message) holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Content(pub(crate) Value);

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self::text(text)
    }
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        Self::text(text)
    }
}

impl Content {
    /// More text.
    pub fn text(text: impl Into<String>) -> Self {
        Self(json!({"type": "text", "text": text.into()}))
    }

    /// An image, such as `image/png`.
    pub fn image(mime_type: &str, bytes: impl AsRef<[u8]>) -> Self {
        Self(json!({"type": "image", "mimeType": mime_type, "data": BASE64_STANDARD.encode(bytes)}))
    }

    /// A sound, such as `audio/wav`.
    pub fn audio(mime_type: &str, bytes: impl AsRef<[u8]>) -> Self {
        Self(json!({"type": "audio", "mimeType": mime_type, "data": BASE64_STANDARD.encode(bytes)}))
    }

    /// A link to a resource that the host may read.
    pub fn link(uri: &str, name: &str) -> Self {
        Self(json!({"type": "resource_link", "uri": uri, "name": name}))
    }

    /// A text resource, in place.
    pub fn text_resource(uri: &str, mime_type: &str, text: &str) -> Self {
        Self(
            json!({"type": "resource", "resource": {"uri": uri, "mimeType": mime_type, "text": text}}),
        )
    }

    /// A binary resource, in place.
    pub fn binary_resource(uri: &str, mime_type: &str, bytes: impl AsRef<[u8]>) -> Self {
        let blob = BASE64_STANDARD.encode(bytes);
        Self(
            json!({"type": "resource", "resource": {"uri": uri, "mimeType": mime_type, "blob": blob}}),
        )
    }
}
