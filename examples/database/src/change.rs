//! One row: reading, editing and deleting it.

use mcpane::ToolError;
use mcpane::ui::{self, ColumnType};
use rusqlite::types::{Type, Value as Sql};
use rusqlite::{Connection, OptionalExtension, params_from_iter};
use serde_json::Value;

use crate::read::{Record, record, select};
use crate::relation::Relation;
use crate::values::{is_editable, parameter, quoted};

pub struct Found {
    relation: Relation,
    /// A `WHERE` clause, and its parameters.
    place: (String, Vec<Sql>),
    pub record: Record,
    /// Whether each field can be edited.
    editable: Vec<bool>,
    /// The storage class of each field's value.
    classes: Vec<Type>,
}

pub fn find(connection: &Connection, table: &str, key: &str) -> Result<Found, ToolError> {
    let relation = Relation::table(connection, table)?;
    let parts = serde_json::from_str::<Vec<Value>>(&format!("[{key}]")).unwrap_or_default();
    if parts.is_empty() || parts.len() != relation.key.len() {
        return Err(ToolError::invalid("key", "must be the `$key` of one of this table's rows"));
    }
    let tests: Vec<_> = relation.key.iter().map(|column| format!("{column} = ?")).collect();
    let place = (format!("WHERE {}", tests.join(" AND ")), parts.iter().map(parameter).collect());
    let sql = format!("{} {}", select(&relation), place.0);
    let read = connection.query_row(&sql, params_from_iter(&place.1), |row| {
        let fields = relation.fields.iter().enumerate();
        let editable =
            fields.map(|(at, own)| !own.generated && row.get_ref(at).is_ok_and(is_editable));
        let classes = (0..relation.fields.len()).map(|at| row.get_ref_unwrap(at).data_type());
        Ok((record(&relation, row)?, editable.collect(), classes.collect()))
    });
    let (record, editable, classes) = read.optional()?.ok_or("That row is no longer there.")?;
    Ok(Found { relation, place, record, editable, classes })
}

/// `value` as a number, if it reads as one and replaces one. In a column with no declared type, SQLite
/// converts nothing.
fn in_class(value: Sql, class: Type) -> Sql {
    let value = match (value, class) {
        (Sql::Text(text), Type::Integer | Type::Real) => {
            let is_float = |own: &f64| own.is_finite() && text.contains(['.', 'e', 'E']);
            let float = text.trim().parse().ok().filter(is_float).map(Sql::Real);
            text.trim().parse().ok().map(Sql::Integer).or(float).unwrap_or(Sql::Text(text))
        }
        (value, _) => value,
    };
    match (value, class) {
        (Sql::Integer(whole), Type::Real) if whole.unsigned_abs() <= 1 << 53 => {
            Sql::Real(whole as f64)
        }
        (value, _) => value,
    }
}

impl Found {
    pub fn name(&self) -> &str {
        self.record["$name"].as_str().unwrap_or_default()
    }

    pub fn version(&self) -> &str {
        self.record["$version"].as_str().unwrap_or_default()
    }

    pub fn for_form(&self) -> ui::Rows<Record> {
        let columns = self.relation.fields.iter().zip(&self.editable).map(|(field, editable)| {
            if *editable { field.column() } else { field.column().read_only() }
        });
        ui::Rows::dynamic(columns, vec![self.record.clone()])
    }

    /// The row, if it is still as the user saw it.
    pub fn unchanged_since(self, version: &str) -> Result<Self, ToolError> {
        match self.version() == version {
            true => Ok(self),
            false => {
                Err("That row has changed meanwhile, so it was left alone. Load it again.".into())
            }
        }
    }

    pub fn update(&self, connection: &Connection, changes: &Record) -> Result<String, ToolError> {
        let (mut columns, mut values) = (Vec::new(), Vec::new());
        for (id, value) in changes {
            let mut fields = self.relation.fields.iter().zip(&self.editable).zip(&self.classes);
            let Some(((field, true), class)) = fields.find(|((field, _), _)| field.id() == *id)
            else {
                return Err(ToolError::invalid(
                    format!("changes.{id}"),
                    "is no column that can be edited",
                ));
            };
            // A large integer comes as text.
            let digits = value.as_str().filter(|_| field.holds == Some(ColumnType::Integer));
            let value = digits
                .and_then(|own| own.parse().ok())
                .map_or_else(|| parameter(value), Sql::Integer);
            values.push(in_class(value, *class));
            columns.push(format!("{} = ?", quoted(&field.name)));
        }
        if columns.is_empty() {
            return Ok("Nothing was changed.".into());
        }
        // Without OR ABORT, a table's own ON CONFLICT clause could delete another row.
        let sql = format!("UPDATE OR ABORT {} SET {}", self.relation.from, columns.join(", "));
        self.run(connection, &sql, values, "Saved")
    }

    pub fn delete(&self, connection: &Connection) -> Result<String, ToolError> {
        self.run(connection, &format!("DELETE FROM {}", self.relation.from), Vec::new(), "Deleted")
    }

    fn run(
        &self,
        connection: &Connection,
        sql: &str,
        values: Vec<Sql>,
        done: &str,
    ) -> Result<String, ToolError> {
        let all = params_from_iter(values.iter().chain(&self.place.1));
        match connection.execute(&format!("{sql} {}", self.place.0), all) {
            Err(error) => Err(format!("Nothing was changed: {error}.").into()),
            Ok(0) => Err("Nothing was changed: a trigger skipped the row.".into()),
            Ok(_) => Ok(match connection.total_changes().saturating_sub(1) {
                0 => format!("{done} the row with {}.", self.name()),
                more => format!(
                    "{done} the row with {}. The schema's rules changed {more} more.",
                    self.name()
                ),
            }),
        }
    }
}
