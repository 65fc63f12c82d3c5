//! An app as a client sees it, mostly through its router and with no socket.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod arguments;
mod audience;
mod auth;
mod changes;
mod client;
mod differential;
mod editing;
mod exact;
mod http;
mod limits;
mod listener;
mod logging;
mod oauth;
mod prompts;
mod questions;
mod requests;
mod resources;
mod rmcp3;
mod start_up;
mod tasks;
mod tools;
mod validator;
mod views;
mod windows;
