//! For code that is written on rmcp 3: views for an existing server, and an [`App`](crate::App) as a handler.
//!
//! ```no_run
//! # #[derive(Clone)] struct Weather;
//! # impl rmcp::ServerHandler for Weather {}
//! # async fn run() -> Result<(), Box<dyn std::error::Error>> {
//! use mcpane::{rmcp3::Views, view};
//! use rmcp::ServiceExt;
//!
//! let server = Views::new().bind("forecast", view!("forecast.html")).app_only("refresh").wrap(Weather)?;
//! server.serve(rmcp::transport::stdio()).await?.waiting().await?;
//! # Ok(()) }
//! ```

mod adapter;
mod convert;
mod views;

pub use adapter::handler;
pub use views::{Views, WithViews};
