//! The holder of a token.

use std::fmt;
use std::sync::Arc;

use mcpane_protocol::Object;
use serde_json::Value;

/// A handler's parameter for whoever signed in. A client with no token is asked to sign in, and the
/// handler does not run; [`Call::caller`](crate::Call::caller) is for a tool that serves both.
///
/// ```
/// async fn my_notes(caller: mcpane::Caller) -> String {
///     format!("The notes of {}.", caller.subject())
/// }
/// # mcpane::Tool::new("my-notes", my_notes);
/// ```
#[derive(Clone)]
pub struct Caller(Arc<Identity>);

struct Identity {
    subject: String,
    /// `None` is every scope.
    scopes: Option<Vec<String>>,
    claims: Object,
}

impl Caller {
    /// A caller with no claims, for calling a handler in a test.
    pub fn new(subject: impl Into<String>, scopes: &[&str]) -> Self {
        let scopes = Some(scopes.iter().map(|scope| (*scope).to_owned()).collect());
        Self(Arc::new(Identity { subject: subject.into(), scopes, claims: Object::new() }))
    }

    pub(super) fn with_every_scope(subject: &str) -> Self {
        Self(Arc::new(Identity { subject: subject.into(), scopes: None, claims: Object::new() }))
    }

    #[cfg(feature = "oauth")]
    pub(super) fn from_claims(claims: Object) -> Option<Self> {
        let subject = claims.get("sub")?.as_str().filter(|own| !own.is_empty())?.to_owned();
        // Microsoft and Okta write `scp`, the one as a string and the other as a list.
        let scopes = match claims.get("scope").or(claims.get("scp")) {
            Some(Value::String(words)) => words.split(' ').map(Into::into).collect(),
            Some(Value::Array(all)) => {
                all.iter().filter_map(Value::as_str).map(Into::into).collect()
            }
            _ => Vec::new(),
        };
        Some(Self(Arc::new(Identity { subject, scopes: Some(scopes), claims })))
    }

    /// The user's lasting id at the issuer: the token's `sub`.
    pub fn subject(&self) -> &str {
        &self.0.subject
    }

    /// Whether the token grants `scope`.
    pub fn has_scope(&self, scope: &str) -> bool {
        // Entra is asked for `api://ID/read`, and writes `read` in a string named `scp`. The token's
        // audience has been checked, so those are this server's scopes.
        let is_entra = scope.contains("://") && self.claim("scp").is_some_and(Value::is_string);
        let short = scope.rsplit('/').next().filter(|_| is_entra);
        self.0
            .scopes
            .as_ref()
            .is_none_or(|all| all.iter().any(|own| own == scope || Some(own.as_str()) == short))
    }

    /// One of the token's claims, such as `email`.
    pub fn claim(&self, name: &str) -> Option<&Value> {
        self.0.claims.get(name)
    }
}

impl fmt::Debug for Caller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Caller").field("subject", &self.0.subject).finish_non_exhaustive()
    }
}
