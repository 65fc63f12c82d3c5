//! A list in a result: its items, how much of the whole they are, and its columns.

use std::borrow::Cow;
use std::collections::HashSet;

use serde_json::Value;

use crate::layout::{Column, Format, Holds, Page, Path, Style};
use crate::value::{get, is_filled};

pub(super) struct List<'a> {
    pub(super) items: &'a [Value],
    /// The `Rows` around the items, if there are any.
    rows: &'a Value,
    /// Whether a cursor says that more follow.
    pub(super) goes_on: bool,
}

impl<'a> List<'a> {
    pub(super) fn at(page: &Page, scopes: &[&'a Value], path: &Path) -> Self {
        let value = get(scopes, path);
        let items = value.as_array().or(value["rows"].as_array()).map_or(&[][..], Vec::as_slice);
        let goes_on = page.cursors.iter().any(|(list, cursor)| {
            path.scopes == [0]
                && path.keys == [list.as_str()]
                && is_filled(get(scopes, cursor), false)
        });
        Self { items, rows: value, goes_on }
    }

    /// How many items there are on all pages.
    pub(super) fn total(&self) -> usize {
        self.rows["total"].as_u64().map_or(self.items.len(), |total| total as usize)
    }

    pub(super) fn offset(&self) -> usize {
        self.rows["window"]["offset"].as_u64().unwrap_or(0) as usize
    }

    pub(super) fn is_whole(&self) -> bool {
        !self.goes_on && self.total() <= self.items.len() && self.rows["window"].is_null()
    }

    pub(super) fn is_narrowed(&self) -> bool {
        ["search", "filters"].iter().any(|key| is_filled(&self.rows["window"][key], false))
    }

    /// `fixed`, and if the list is `open` those that it has at run time.
    pub(super) fn columns(&self, fixed: &'a [Column], open: bool) -> Cow<'a, [Column]> {
        match self.rows["columns"].as_array() {
            _ if !open => fixed.into(),
            Some(declared) => merge(declared.iter().filter_map(read).collect(), fixed).into(),
            None => merge(keys_of(self.items), fixed).into(),
        }
    }
}

fn read(declared: &Value) -> Option<Column> {
    serde::Deserialize::deserialize(declared).ok()
}

/// A column for each key of any row.
pub(super) fn keys_of(rows: &[Value]) -> Vec<Column> {
    let mut seen = HashSet::new();
    let keys = rows.iter().filter_map(Value::as_object).flat_map(|row| row.keys());
    let column = |key: &String| Column {
        name: key.clone(),
        keys: vec![key.clone()],
        label: key.clone(),
        format: Format { style: Some(Style::Plain), ..Format::default() },
        ..Column::default()
    };
    let columns: Vec<_> = keys.filter(|key| seen.insert(*key)).map(column).collect();
    let has_single_values = columns.is_empty() && rows.iter().any(|row| !row.is_object());
    if has_single_values {
        vec![Column { label: "Value".into(), ..Column::default() }]
    } else {
        columns
    }
}

pub(super) fn merge(mut found: Vec<Column>, fixed: &[Column]) -> Vec<Column> {
    for column in fixed {
        match found.iter_mut().find(|own| own.name == column.name) {
            Some(own) if column.holds == Holds::Any => {
                *own = Column { holds: own.holds, ..column.clone() }
            }
            Some(own) => own.clone_from(column),
            None => found.push(column.clone()),
        }
    }
    found
}
