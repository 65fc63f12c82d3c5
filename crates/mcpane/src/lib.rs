//! Build [MCP Apps](https://github.com/modelcontextprotocol/ext-apps) in Rust: tools that answer with
//! an interactive view.
//!
//! ```no_run
//! use mcpane::{App, Tool, view};
//!
//! #[derive(serde::Serialize, schemars::JsonSchema)]
//! struct Roll {
//!     eyes: u32,
//! }
//!
//! async fn roll() -> Roll {
//!     Roll { eyes: 4 }
//! }
//!
//! #[tokio::main]
//! async fn main() -> mcpane::Result<()> {
//!     let tool = Tool::new("roll", roll).describe("Roll a die.").view(view!("view.html"));
//!     App::new("dice").tool(tool).run().await
//! }
//! ```
//!
//! Start at [`App`], [`Tool`] and [`view!`], or at [`ui`] for a view with no HTML. [`Auth`] and
//! [`Limits`] make an app fit for the internet.
//!
//! | Feature | Adds |
//! |---|---|
//! | `oauth` | `Auth::oauth`: sign-in through an OAuth authorization server |
//! | `gzip` | compression of large replies |
//! | `redis` | `App::redis`: replicas share tasks and changes through Redis or Valkey |
//! | `rmcp3` | the module of that name: views for a server that is already written on rmcp |

mod app;
mod auth;
mod backplane;
mod call;
mod changes;
mod client;
mod completion;
mod content;
mod context;
mod deadline;
mod dispatch;
mod error;
mod handler;
mod http;
mod limits;
mod prompt;
mod reply;
mod resource;
#[cfg(feature = "rmcp3")]
pub mod rmcp3;
mod rpc;
mod schema;
mod server;
mod signals;
mod stdio;
mod tasks;
mod template;
mod tool;
pub mod ui;
mod view;

pub use app::App;
pub use auth::{Auth, Caller};
pub use backplane::{Backplane, Listener};
pub use call::{Call, LogLevel, Question, Root};
pub use changes::Changes;
pub use completion::{Completion, IntoStrings};
pub use content::Content;
pub use error::{Error, Faults, Result, ToolError};
pub use handler::{Extract, Handler, Param, State};
pub use limits::Limits;
pub use mcpane_protocol::{DisplayMode, Permission};
pub use prompt::{IntoMessages, Message, Prompt};
pub use reply::{IntoReply, Reply};
pub use resource::{IntoContents, Resource};
pub use tool::{Tool, ToolInfo};
pub use view::{Generator, View, claude_domain};
pub use {axum, schemars, serde_json};

/// The view runtime: a script that defines the global `mcpane`. [`view!`] adds it to a page, and a
/// [`Generator`] may put it in one.
pub const RUNTIME: &str = include_str!("../dist/view.js");

/// No lock of this crate guards anything that a panic could leave half changed.
fn locked<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

#[doc(hidden)]
pub mod __private {
    pub use mcpane_macros::{embed_bundle, embed_page};

    pub use crate::view::embedded;
}

// The manual's code is compiled with the doctests.
#[cfg(all(doctest, feature = "oauth", feature = "redis", feature = "rmcp3"))]
mod manual {
    #[doc = include_str!("../../../README.md")]
    mod readme {}
    #[doc = include_str!("../../../docs/tools-and-views.md")]
    mod tools_and_views {}
    #[doc = include_str!("../../../docs/deploying.md")]
    mod deploying {}
    #[doc = include_str!("../../../docs/prompts-and-questions.md")]
    mod prompts_and_questions {}
    #[doc = include_str!("../../../docs/migrating.md")]
    mod migrating {}
    #[doc = include_str!("../../../skills/create-mcp-app/SKILL.md")]
    mod skill {}
}
