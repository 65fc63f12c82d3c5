//! The request that a handler is answering.

pub(crate) mod line;
mod question;
pub(crate) mod rounds;

use std::any::TypeId;
use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock};

use axum::http::request::Parts;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::Caller;
use crate::client::Client;
use crate::context::Context;
use line::Line;
pub use question::{Question, Root};
use rounds::Rounds;

/// The levels of a log message, lowest first.
pub(crate) const LEVELS: [&str; 8] =
    ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"];
/// The name of a session's setting.
pub(crate) const LOG_LEVEL: &str = "log level";

/// How much a message for the client's log matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "they are those of syslog")]
pub enum LogLevel {
    Debug,
    Info,
    Notice,
    Warning,
    Error,
    Critical,
    Alert,
    Emergency,
}

/// A handler's parameter for progress, cancellation, questions to the user, and the HTTP request.
///
/// Cancellation is cooperative: a handler may run on, until its [time limit](crate::Tool::timeout).
/// `Call::default()` is one that nobody watches or cancels, for calling a handler in a test.
///
/// ```
/// async fn index(call: mcpane::Call) -> Result<String, mcpane::ToolError> {
///     for file in 1..=40 {
///         if call.is_cancelled() {
///             return Err("Stopped.".into());
///         }
///         call.progress(f64::from(file), 40.0).await;
///     }
///     Ok("Indexed 40 files.".into())
/// }
/// # mcpane::Tool::new("index", index);
/// ```
#[derive(Clone, Default)]
pub struct Call(pub(crate) Arc<Circumstances>);

#[derive(Default)]
pub(crate) struct Circumstances {
    pub(crate) client: Client,
    pub(crate) caller: Option<Caller>,
    pub(crate) http: Option<Parts>,
    pub(crate) context: Option<Arc<Context>>,
    pub(crate) cancellation: CancellationToken,
    /// None if nothing but the result can reach the client.
    pub(crate) line: Option<Arc<dyn Line>>,
    pub(crate) progress_token: Option<Value>,
    pub(crate) log_level: Option<String>,
    /// If it is set, questions go this way and not over the line.
    pub(crate) rounds: OnceLock<Box<Rounds>>,
    /// How often each question has been put.
    pub(crate) asked: Mutex<HashMap<String, u32>>,
}

impl Call {
    /// Tells the caller how far the work is, if it asked. `done` must grow from each report to the next.
    pub async fn progress(&self, done: f64, total: impl Into<Option<f64>>) {
        self.report(done, total.into(), None).await;
    }

    /// [`progress`](Self::progress), with words for the user.
    pub async fn progress_with(
        &self,
        done: f64,
        total: impl Into<Option<f64>>,
        message: impl Into<String>,
    ) {
        self.report(done, total.into(), Some(message.into())).await;
    }

    /// Adds a message to the client's log, if it wants those of this level.
    pub async fn log(&self, level: LogLevel, message: impl Into<Value>) {
        let Circumstances { client, context, log_level, .. } = &*self.0;
        let (message, mut least) = (message.into(), log_level.clone());
        if let (Some(context), Some(session)) = (context, client.session) {
            least = context.setting(session, LOG_LEVEL).await.unwrap_or_default();
        }
        let least = least.as_deref().or((!client.is_modern()).then_some("info"));
        if LEVELS[..=level as usize].iter().any(|own| Some(*own) == least) {
            let params = json!({"level": LEVELS[level as usize], "data": message});
            self.notify("notifications/message", params).await;
        }
    }

    /// Whether the caller has cancelled the request, or closed its HTTP connection, or time is up.
    pub fn is_cancelled(&self) -> bool {
        self.0.cancellation.is_cancelled()
    }

    /// Completes when [`is_cancelled`](Self::is_cancelled) turns true.
    pub async fn cancelled(&self) {
        self.0.cancellation.cancelled().await;
    }

    /// The HTTP request's headers and the extensions that your middleware added. `None` over stdio.
    pub fn http(&self) -> Option<&Parts> {
        self.0.http.as_ref()
    }

    /// Whoever signed in, if anyone did. A handler that needs one takes a [`Caller`] instead.
    pub fn caller(&self) -> Option<&Caller> {
        self.0.caller.as_ref()
    }

    /// The value of type `T` that was given to [`App::state`](crate::App::state), for an
    /// [extractor](crate::Extract). A handler takes a [`State`](crate::State) instead.
    pub fn state<T: Send + Sync + 'static>(&self) -> Option<Arc<T>> {
        self.0.context.as_ref()?.states.get(&TypeId::of::<T>())?.clone().downcast().ok()
    }

    pub(crate) async fn notify(&self, method: &'static str, params: Value) {
        if let Some(line) = &self.0.line {
            line.notify(method, params).await;
        }
    }

    async fn report(&self, done: f64, total: Option<f64>, message: Option<String>) {
        let Some(token) = &self.0.progress_token else { return };
        let mut params = json!({"progressToken": token, "progress": done});
        for (key, value) in
            [("total", total.map(Value::from)), ("message", message.map(Value::from))]
        {
            if let Some(value) = value {
                params[key] = value;
            }
        }
        self.notify("notifications/progress", params).await;
    }
}

impl fmt::Debug for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call").field("cancelled", &self.is_cancelled()).finish_non_exhaustive()
    }
}
