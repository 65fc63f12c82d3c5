//! What a tool answers.

use std::error::Error;

use mcpane_protocol::{Object, exact};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use crate::schema::{self, Output};
use crate::{Content, ToolError};

/// A tool's data, with its own text, more content, or data for the view alone.
///
/// ```
/// # use mcpane::Reply;
/// #[derive(serde::Serialize, schemars::JsonSchema)]
/// struct Route {
///     km: f64,
/// }
///
/// async fn route() -> Reply<Route> {
///     let points = vec![[52.52, 13.40], [52.39, 13.06]];
///     Reply::new(Route { km: 35.0 }).text("The route is 35 km.").view_data("points", points)
/// }
/// # mcpane::Tool::new("route", route);
/// ```
#[derive(Debug)]
#[must_use]
pub struct Reply<T> {
    data: T,
    text: Option<String>,
    content: Vec<Content>,
    meta: Vec<(String, serde_json::Result<Value>)>,
}

impl<T> Reply<T> {
    /// A reply whose structured content is `data`.
    pub fn new(data: T) -> Self {
        Self { data, text: None, content: Vec::new(), meta: Vec::new() }
    }

    /// What the model, and a host with no views, reads. Without it they get the data as JSON.
    pub fn text(mut self, text: impl Into<String>) -> Self {
        self.text = Some(text.into());
        self
    }

    /// Adds a block after the text.
    pub fn content(mut self, content: Content) -> Self {
        self.content.push(content);
        self
    }

    /// Adds data that the view reads as `result._meta[key]`, and that hosts keep from the model.
    pub fn view_data(mut self, key: impl Into<String>, value: impl Serialize) -> Self {
        self.meta.push((key.into(), exact::to_value(&value)));
        self
    }

    /// The data, for a test that calls a handler.
    pub fn data(&self) -> &T {
        &self.data
    }
}

/// A result as it goes on the wire. With no `text`, the data is the text too.
#[derive(Default)]
pub struct Outcome {
    /// As JSON.
    pub(crate) data: Option<String>,
    pub(crate) text: Option<String>,
    pub(crate) content: Vec<Content>,
    pub(crate) meta: Object,
    pub(crate) is_error: bool,
}

impl From<ToolError> for Outcome {
    fn from(error: ToolError) -> Self {
        let mut meta = Object::new();
        if !error.fields.is_empty() {
            let fields =
                error.fields.iter().map(|(field, text)| json!({"field": field, "message": text}));
            meta.insert("mcpane/invalid".into(), fields.collect());
        }
        Self { text: Some(error.message), meta, is_error: true, ..Self::default() }
    }
}

/// What a tool's handler may return.
///
/// | Type | Result |
/// |---|---|
/// | a struct or map that is `Serialize + JsonSchema` | structured content, and an output schema |
/// | a list, number, `Option` or other such value | the same, under the key `result` |
/// | `String`, `&'static str` | text alone |
/// | `()` | the text "Done." |
/// | [`Reply`] of one of these | the same, with what the reply adds |
/// | `Result` of one of these | `Err` is an error result; see [`ToolError`] |
///
/// The error may be a [`ToolError`], a string, any `Error`, a boxed one, or one like `anyhow`'s. `Kind`
/// only keeps the implementations apart.
#[diagnostic::on_unimplemented(
    message = "a tool cannot return `{Self}`",
    note = "return a type that derives `Serialize` and `JsonSchema`, a `Reply` of one, or a `Result` of either"
)]
pub trait IntoReply<Kind> {
    #[doc(hidden)]
    fn output() -> Output;
    #[doc(hidden)]
    fn into_outcome(self) -> Result<Outcome, ToolError>;
}

pub struct Data;
pub struct Fallible<Kind>(Kind);
pub struct Standard;
pub struct Boxed;

impl<T: Serialize + JsonSchema> IntoReply<Data> for T {
    fn output() -> Output {
        schema::of_output::<T>()
    }

    fn into_outcome(self) -> Result<Outcome, ToolError> {
        Reply::new(self).into_outcome()
    }
}

impl<T: Serialize + JsonSchema> IntoReply<Data> for Reply<T> {
    fn output() -> Output {
        Output { may_have_text: true, ..schema::of_output::<T>() }
    }

    fn into_outcome(self) -> Result<Outcome, ToolError> {
        let not_json = |error| ToolError::new(format!("The tool's result is not JSON: {error}."));
        let meta = self.meta.into_iter().map(|(key, value)| Ok((key, value.map_err(not_json)?)));
        Ok(Outcome {
            data: Some(exact::to_string(&self.data).map_err(not_json)?),
            text: self.text,
            content: self.content,
            meta: meta.collect::<Result<_, ToolError>>()?,
            is_error: false,
        })
    }
}

/// `E: Into<ToolError>` would be shorter, but would take in `Result<Data, String>` too, which is
/// already data, and the compiler could not choose between the two.
macro_rules! fallible {
    ($([$($bounds:tt)*] $kind:ty: $ok:ty, $error:ty;)*) => {$(
        impl<$($bounds)*> IntoReply<Fallible<$kind>> for Result<$ok, $error> {
            fn output() -> Output {
                <$ok as IntoReply<Data>>::output()
            }

            fn into_outcome(self) -> Result<Outcome, ToolError> {
                IntoReply::<Data>::into_outcome(self.map_err(Into::<ToolError>::into)?)
            }
        }
    )*};
}

fallible! {
    [T: IntoReply<Data>] Data: T, ToolError;
    [T: IntoReply<Data>, E: Error + Send + Sync + 'static] Standard: T, E;
    [T: IntoReply<Data>, E: AsRef<dyn Error + Send + Sync> + Into<ToolError>] Boxed: T, E;
    [T: Serialize + JsonSchema] Data: Reply<T>, String;
    [T: Serialize + JsonSchema] Data: Reply<T>, &'static str;
}
