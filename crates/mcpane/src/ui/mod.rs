//! Views declared in Rust.
//!
//! ```
//! use mcpane::{App, Tool, ui};
//!
//! #[derive(serde::Serialize, schemars::JsonSchema)]
//! struct Planet {
//!     name: String,
//!     moons: u32,
//! }
//!
//! async fn planets() -> Vec<Planet> {
//!     vec![Planet { name: "Mars".into(), moons: 2 }]
//! }
//!
//! let page = ui::page("Planets")
//!     .child(ui::bar_chart("result").x("name").y("moons"))
//!     .child(ui::table("result"));
//! let app = App::new("planets").tool(Tool::new("planets", planets).read_only().view(page));
//! # app.router::<()>().map(drop)?;
//! # Ok::<(), mcpane::Error>(())
//! ```
//!
//! One [`page`] gives the view, the Markdown that stands in for it, and what the model hears of the
//! user's choices. Its names are checked against the tools' schemas when the app starts.
//!
//! - A parameter named `field` is a path into the tool's result, such as `totals.revenue`. Inside
//!   [`each`], a table's row or a form, it is looked up there first. `.` is that value itself, and a
//!   leading `/` starts at the page's result.
//! - A parameter named `template` is text with such paths in braces: `Orders in {region}`. Write `{{`
//!   and `}}` for braces.
//!
//! For a table that the server pages, a handler takes a [`Window`] and returns [`Rows`].

mod rows;
pub(crate) mod source;
mod upload;
mod window;

pub use mcpane_ui::*;
pub use rows::Rows;
pub use upload::Upload;
pub use window::{UncheckedWindow, Window};
