//! An app as a client sees it, mostly through its router and with no socket.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod arguments;
mod auth;
mod client;
mod differential;
mod editing;
mod exact;
mod http;
mod limits;
mod listener;
mod logging;
mod oauth;
mod resources;
mod rmcp3;
mod start_up;
mod tasks;
mod tools;
mod views;
mod windows;
