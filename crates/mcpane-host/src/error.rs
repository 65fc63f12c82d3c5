//! Why something did not happen.

use mcpane_protocol::RpcError;

/// A result with this crate's error.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something did not happen. Its text may hold a server's words: show it as text.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The gate said no: visibility, policy, a limit or the user.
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
    /// The server wants the user to sign in. The text is its `WWW-Authenticate` challenge.
    #[error("The server needs you to sign in.")]
    SignedOut(String),
    /// The call was cancelled.
    #[error("The call was cancelled.")]
    Cancelled,
    /// The store failed, so nothing was done.
    #[error(
        "The host could not use its store ({0}). Check that the disk has room and can be written to."
    )]
    Store(String),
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

impl From<mcpane_client::Error> for Error {
    fn from(error: mcpane_client::Error) -> Self {
        use mcpane_client::Error as Client;
        match error {
            Client::Refused(why) => Self::Refused(why),
            Client::Server(error) => Self::Server(error),
            Client::Unreachable(why) => Self::Unreachable(why),
            Client::SignedOut(challenge) => Self::SignedOut(challenge),
            Client::Cancelled => Self::Cancelled,
            Client::Config(why) => Self::Config(why),
            other => Self::BadAnswer(other.to_string()),
        }
    }
}
