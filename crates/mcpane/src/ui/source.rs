//! A tool as the source of tables: its argument `window`, and the columns that this may name.

use std::sync::Arc;

use mcpane_ui::__private::{self as kit, Column, Signature, View};
use mcpane_ui::Sort;
use serde_json::{Value, json};

use super::window::{UncheckedWindow, Window};
use crate::ToolError;

pub(crate) const ARGUMENT: &str = "window";

/// What the tables of one tool have.
#[derive(Debug, Default)]
pub(crate) struct Source {
    columns: Arc<[Column]>,
    /// The order that its table starts in.
    sort: Option<Sort>,
    /// Whether there are more columns at run time.
    pub(crate) is_open: bool,
}

impl Source {
    /// If no table of `views` names `tool`, the type of its rows gives the columns.
    pub(crate) fn new<'a>(tool: Signature, views: impl Iterator<Item = &'a View>) -> Self {
        let tables: Vec<_> = views.flat_map(|view| view.tables_of(tool.name)).collect();
        let Some(first) = tables.first() else {
            let (columns, is_open) = kit::columns_of(tool);
            return Self { columns: columns.into(), sort: None, is_open };
        };
        let mut columns = Vec::<Column>::new();
        for column in tables.iter().flat_map(|table| &table.columns) {
            if columns.iter().all(|own| own.name != column.name) {
                columns.push(column.clone());
            }
        }
        let sort = first.sort.clone().filter(|_| tables.iter().all(|own| own.sort == first.sort));
        Self { columns: columns.into(), sort, is_open: tables.iter().any(|table| table.open) }
    }

    /// The schema of the argument. The kit knows a window by the names of its fields.
    pub(crate) fn schema(&self) -> Value {
        let mut column = json!({"type": "string"});
        if !self.is_open && !self.columns.is_empty() {
            column["enum"] = self.columns.iter().map(|column| column.name.as_str()).collect();
        }
        let sort = json!({
            "type": "object",
            "properties": {"column": column, "descending": {"type": "boolean"}},
            "required": ["column"],
        });
        let filter = json!({
            "type": "object",
            "properties": {
                "column": column,
                "test": {"type": "string", "enum": ["is", "contains", "at-least", "at-most"]},
                "value": {"type": ["string", "number", "boolean", "null"]},
            },
            "required": ["column", "test", "value"],
        });
        json!({
            "type": "object",
            "description": "Which rows to give. By default the first 100.",
            "properties": {
                "offset": {"type": "integer", "minimum": 0, "maximum": u32::MAX},
                "limit": {"type": "integer", "minimum": 1, "maximum": 10_000},
                "sort": sort,
                "search": {"type": "string", "maxLength": 1000, "description": "Words that a row must all have."},
                "filters": {"type": "array", "maxItems": 100, "items": filter},
            },
        })
    }

    pub(crate) fn unchecked(argument: Option<Value>) -> Result<UncheckedWindow, ToolError> {
        let asked = argument.map(serde_json::from_value).transpose();
        let asked =
            asked.map_err(|error| ToolError::invalid(ARGUMENT, format!("has a fault: {error}")))?;
        Ok(UncheckedWindow(asked.unwrap_or_default()))
    }

    pub(crate) fn checked(&self, argument: Option<Value>) -> Result<Window, ToolError> {
        let UncheckedWindow(mut asked) = Self::unchecked(argument)?;
        asked.sort = asked.sort.or_else(|| self.sort.clone());
        Window::new(asked, self.columns.clone())
    }
}
