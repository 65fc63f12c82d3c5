//! Host MCP Apps in a Rust program.
//!
//! A [`Host`] connects to servers, decides what their views may do, and serves each view from a site of its
//! own. You supply [`Consent`] and a [`Store`], and put one `<mcpane-view>` element in your page for each
//! [`Call`] that has a view. `examples/embed.rs` is a whole host.
//!
//! ```no_run
//! use mcpane_host::{Actor, Answer, Host, Question, ServerConfig, SqliteStore};
//!
//! # async fn show() -> Result<(), Box<dyn std::error::Error>> {
//! let consent = |_: Question| async { Answer::Once };
//! let host = Host::builder("http://127.0.0.1:8080", consent, SqliteStore::open("host.db")?).start().await?;
//! let server = host.connect(ServerConfig::url("http://127.0.0.1:3001/mcp"));
//! server.ready().await?;
//!
//! let call = server.begin(Actor::User, "get-time");
//! let result = call.run(serde_json::json!({})).await?;
//! if let Some(src) = call.view().await? {
//!     println!("<script src='{}'></script><mcpane-view src='{src}'></mcpane-view>", host.element_url());
//! }
//! # Ok(()) }
//! ```

mod approval;
mod builder;
mod call;
mod catalog;
mod consent;
mod error;
mod event;
mod exchange;
mod gate;
mod host;
mod limits;
mod listener;
mod peer;
mod review;
mod server;
#[cfg(feature = "sqlite")]
mod sqlite;
mod store;
mod text;
mod view;

pub use approval::{Approval, ApprovalKind};
pub use builder::HostBuilder;
pub use call::Call;
pub use consent::{Actor, Answer, Ask, Consent, Download, Question};
pub use error::{Error, Result};
pub use event::{Event, Route};
pub use host::Host;
pub use limits::Limits;
#[doc(hidden)]
pub use mcpane_client::json::excerpt;
pub use mcpane_client::{ConfigFiles, KnownClient, OAuth, ServerConfig};
pub use mcpane_protocol::{Object, RpcError, Visibility};
pub use mcpane_review::{
    Catalog, Finding, Fingerprint, Lock, Profile, Severity, Tool, View, Violation,
};
pub use server::{Server, Status};
#[cfg(feature = "sqlite")]
pub use sqlite::SqliteStore;
pub use store::{Record, Store};
pub use text::text_of;
pub use view::{Conditions, ViewTool};

use mcpane_client::json;

/// Every critical section in this crate leaves its data whole, so a poisoned lock is still good.
fn locked<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

/// 122 random bits as hex digits, fit for a host name.
fn random_id() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}

// The guide's code is compiled with the doctests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
mod guide {}
