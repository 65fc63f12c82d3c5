//! What a click does.

use serde::Serialize;
use serde_json::{Map, Value};

use super::data::{Path, Shape, Template};

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "do", rename_all = "lowercase")]
pub enum Action {
    Call(Box<Call>),
    Message { text: Template },
    Link { url: Template },
    Fullscreen,
    Refresh,
    Back,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Call {
    pub tool: String,
    /// The arguments that come from the data.
    pub fields: Vec<(String, Path)>,
    /// The constant ones.
    #[cfg_attr(test, ts(type = "Record<string, unknown>"))]
    pub values: Map<String, Value>,
    /// The arguments that the tool requires.
    pub needed: Vec<String>,
    pub confirm: Option<Template>,
    /// Whether the tool is not read-only.
    pub changes: bool,
    pub destructive: bool,
    /// Whether the page that made the call is loaded again afterwards.
    pub refresh: bool,
    /// Whether that page is closed afterwards.
    pub back: bool,
    /// The page that the result opens as.
    pub page: Option<usize>,
    /// The depth of the screen whose data the result replaces.
    pub screen: Option<usize>,
    /// What the result of a query must look like.
    pub shape: Option<Shape>,
}
