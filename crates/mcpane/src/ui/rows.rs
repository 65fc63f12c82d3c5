//! Some of a table's rows, and how they stand to the whole.

use std::borrow::Cow;

use mcpane_ui::__private::{Extent, declared};
use mcpane_ui::Column;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;

/// One page of a table's rows, with their total. A [`Window`](super::Window) makes them.
///
/// A tool may return them alone, where a page names them `result`, or as a field of its result.
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct Rows<T> {
    pub(super) rows: Vec<T>,
    #[serde(flatten)]
    pub(super) extent: Extent,
}

impl<T> Rows<T> {
    /// All the rows of a table whose columns are known only at run time. Each row is a map from a
    /// column's name to its value; a key that is no column is not shown, and an action can name it.
    ///
    /// ```
    /// use mcpane::serde_json::json;
    /// use mcpane::ui::{self, ColumnType};
    ///
    /// let columns = [ui::column("item"), ui::column("price").holds(ColumnType::Decimal).currency("EUR")];
    /// let rows = ui::Rows::dynamic(columns, vec![json!({"item": "Lamp", "price": "10.25"})]);
    /// ```
    pub fn dynamic(columns: impl IntoIterator<Item = impl Into<Column>>, rows: Vec<T>) -> Self {
        let columns = Some(columns.into_iter().map(|column| declared(&column.into())).collect());
        Self { extent: Extent { total: rows.len(), columns, ..Extent::default() }, rows }
    }

    /// Marks the state of the data, such as a count of its changes. A view does not join pages whose
    /// revisions differ, so an export never mixes rows from before and after a change. Without one it
    /// notices only a change of the total.
    pub fn revision(mut self, revision: impl ToString) -> Self {
        self.extent.revision = Some(revision.to_string());
        self
    }

    /// The rows of this page.
    pub fn rows(&self) -> &[T] {
        &self.rows
    }

    /// How many rows there are on all pages.
    pub fn total(&self) -> usize {
        self.extent.total
    }
}

impl<T: JsonSchema> JsonSchema for Rows<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("Rows_of_{}", T::schema_name()).into()
    }

    // The kit knows `Rows` by the names of these fields.
    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "type": "object",
            "properties": {
                "rows": {"type": "array", "items": generator.subschema_for::<T>()},
                "total": {"type": "integer", "description": "How many rows match, on all pages."},
                "window": {"type": "object", "description": "Which rows these are, if not the first."},
                "columns": {"type": "array", "items": {"type": "object"}},
                "choices": {"type": "object"},
                "revision": {"type": "string"},
            },
            "required": ["rows", "total"],
        })
    }
}
