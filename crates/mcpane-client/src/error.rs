//! Why a request has no result.

use std::time::Duration;

use mcpane_protocol::RpcError;

/// A result with this crate's error.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request has no result. Its text may hold a server's words, with the config's keys masked: show it as text.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It was not sent, or a sign-in failed.
    #[error("{0}")]
    Refused(String),
    /// The server answered with an error.
    #[error("{0}")]
    Server(RpcError),
    /// The server could not be started or reached, or has gone.
    #[error("{0}")]
    Unreachable(String),
    /// The server's answer was late, too large or not MCP.
    #[error("{0}")]
    BadAnswer(String),
    /// The reply was cut, or the server was busy and perhaps said for how long. The request may have run.
    #[error("{0}")]
    Interrupted(String, Option<Duration>),
    /// The server had forgotten the session, and did not run the call. Its tools may be others now.
    #[error("The server restarted, and did not run the call. Try again.")]
    Restarted,
    /// The server wants the user to sign in. The text is its `WWW-Authenticate` challenge.
    #[error("The server needs you to sign in.")]
    SignedOut(String),
    /// The server cancelled the task.
    #[error("The call was cancelled.")]
    Cancelled,
    /// A setting or a config file is wrong.
    #[error("{0}")]
    Config(String),
}

impl From<Error> for RpcError {
    fn from(error: Error) -> Self {
        match error {
            Error::Server(error) => error,
            Error::Refused(why) => Self::new(Self::REFUSED, why),
            other => Self::new(Self::INTERNAL, other.to_string()),
        }
    }
}

/// An error with its causes, since the outermost message of an HTTP error says little.
pub(crate) fn with_causes(error: &dyn std::error::Error) -> String {
    std::iter::successors(Some(error), |error| error.source())
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join(": ")
}
