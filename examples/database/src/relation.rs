//! What rows are read from: a table, a view or a query.

use mcpane::ToolError;
use mcpane::ui::{self, ColumnType};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OptionalExtension};

use crate::values::quoted;

pub struct Relation {
    /// As it stands after `FROM`.
    pub from: String,
    pub fields: Vec<Field>,
    /// The quoted columns that tell rows apart. A view or a query has none.
    pub key: Vec<String>,
}

#[derive(Default)]
pub struct Field {
    pub name: String,
    /// Its declared type, in capitals.
    pub declared: String,
    pub holds: Option<ColumnType>,
    pub required: bool,
    pub default: Option<String>,
    pub primary: bool,
    pub generated: bool,
}

impl Field {
    /// Its key in a row. Keys that start with one `$` are ours.
    pub fn id(&self) -> String {
        format!("{}{}", if self.name.starts_with('$') { "$" } else { "" }, self.name)
    }

    pub fn is_date(&self) -> bool {
        self.declared.contains("DATE") || self.declared.contains("TIMESTAMP")
    }

    /// An admin wants to see what is stored, so nothing is rounded or reworded.
    pub fn column(&self) -> ui::Column {
        let column = ui::column(self.id()).label(&self.name).plain().filter();
        let column = if self.required || self.primary { column.required() } else { column };
        self.holds.into_iter().fold(column, ui::Column::holds)
    }
}

impl Relation {
    pub fn table(connection: &Connection, name: &str) -> Result<Self, ToolError> {
        let about = "SELECT type, wr FROM pragma_table_list(?) WHERE schema = 'main'";
        let found =
            connection.query_row(about, [name], |row| Ok((row.get::<_, String>(0)?, row.get(1)?)));
        let missing =
            || ToolError::invalid("table", "is not in this database; `tables` lists them");
        let (kind, lacks_rowid) = found.optional()?.ok_or_else(missing)?;
        let about = "SELECT name, upper(type), `notnull`, dflt_value, pk > 0, hidden > 0
                     FROM pragma_table_xinfo(?) WHERE hidden != 1";
        let mut statement = connection.prepare(about)?;
        let fields = statement.query_map([name], |row| {
            let (name, declared, required, default, primary, generated) = row.try_into()?;
            Ok(Field { name, declared, holds: None, required, default, primary, generated })
        });
        let fields: Vec<_> = fields?.collect::<Result<_, _>>()?;
        let is_free =
            |name: &&str| fields.iter().all(|field| !field.name.eq_ignore_ascii_case(name));
        let key = match lacks_rowid {
            _ if kind == "view" => Vec::new(),
            true => fields.iter().filter(|own| own.primary).map(|own| quoted(&own.name)).collect(),
            false => {
                Vec::from_iter(["rowid", "_rowid_", "oid"].into_iter().find(is_free).map(quoted))
            }
        };
        Self { from: quoted(name), fields, key }.typed(connection)
    }

    pub fn query(connection: &Connection, sql: &str) -> Result<Self, ToolError> {
        let is_aside = |line: &str| line.trim().is_empty() || line.trim().starts_with("--");
        let ended = sql.match_indices(';').filter(|(at, _)| sql[at + 1..].lines().all(is_aside));
        let mut fault = String::new();
        // Only a SELECT can stand in brackets, and it must leave its last semicolon outside.
        for end in [sql.len()].into_iter().chain(ended.map(|(at, _)| at).take(3)) {
            let from = format!("({}\n)", &sql[..end]);
            match connection.prepare(&format!("SELECT * FROM {from}")) {
                Ok(statement) => {
                    let fields = statement.columns().map(|column| Field {
                        name: column.name().into(),
                        declared: column.decl_type().unwrap_or_default().to_uppercase(),
                        ..Field::default()
                    });
                    return Self { from, fields: fields.collect(), key: Vec::new() }
                        .typed(connection);
                }
                Err(rusqlite::Error::SqlInputError { msg, .. }) => fault = msg,
                Err(error) => fault = error.to_string(),
            }
        }
        Err(ToolError::invalid(
            "sql",
            format!("must be one SELECT statement that SQLite can read: {fault}"),
        ))
    }

    /// The fields, for a `SELECT`.
    pub fn names(&self) -> String {
        self.fields.iter().map(|field| quoted(&field.name)).collect::<Vec<_>>().join(", ")
    }

    /// Where a field's declared type does not say what it holds, its first values do.
    fn typed(mut self, connection: &Connection) -> Result<Self, ToolError> {
        for field in &mut self.fields {
            let has = |words: &[&str]| words.iter().any(|word| field.declared.contains(word));
            field.holds = match () {
                _ if has(&["CHAR", "CLOB", "TEXT"]) => Some(ColumnType::Text),
                _ if has(&["INT"]) => Some(ColumnType::Integer),
                _ if has(&["REAL", "FLOA", "DOUB", "DEC", "NUM"]) => Some(ColumnType::Float),
                _ => None,
            };
        }
        let untyped: Vec<_> =
            (0..self.fields.len()).filter(|at| self.fields[*at].holds.is_none()).collect();
        let mut statement =
            connection.prepare(&format!("SELECT {} FROM {} LIMIT 100", self.names(), self.from))?;
        let mut rows = statement.query([])?;
        while !untyped.is_empty()
            && let Some(row) = rows.next()?
        {
            for index in &untyped {
                let holds = &mut self.fields[*index].holds;
                *holds = match (*holds, row.get_ref(*index)?) {
                    (None, ValueRef::Integer(_)) => Some(ColumnType::Integer),
                    (None | Some(ColumnType::Integer), ValueRef::Real(_)) => {
                        Some(ColumnType::Float)
                    }
                    (_, ValueRef::Text(_) | ValueRef::Blob(_)) => Some(ColumnType::Text),
                    (holds, _) => holds,
                };
            }
        }
        Ok(self)
    }
}
