//! Sorting and filtering by a column.

use std::cmp::Reverse;

use serde_json::Value;

use super::collate::Collated;
use super::number::Decimal;
use super::place::same;
use super::shown::stored;
use super::time::Time;
use crate::layout::{Column, Filter, Holds, Style, Test};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Number(Decimal),
    Time(i64, u32),
    Text(Collated),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Rising(Rank),
    Falling(Reverse<Rank>),
    Missing,
}

/// A key for each of a column's values, which puts missing values last in either direction.
pub fn sort_keys(values: &[&Value], column: &Column, descending: bool) -> Vec<impl Ord + use<>> {
    let is_time = matches!(column.format.style, Some(Style::Date | Style::DateTime));
    let is_numeric = column.holds.is_numeric()
        || values.iter().all(|value| value.is_null() || Decimal::of(value).is_some());
    let rank = |value: &Value| {
        let typed = match is_time {
            true => Time::of(value).map(|time| Rank::Time(time.seconds, time.nanoseconds)),
            false if is_numeric || value.is_number() => Decimal::of(value).map(Rank::Number),
            false => None,
        };
        typed.unwrap_or_else(|| Rank::Text(Collated::of(&stored(value))))
    };
    let key = |value: &&Value| match value {
        Value::Null => Key::Missing,
        _ if descending => Key::Falling(Reverse(rank(value))),
        _ => Key::Rising(rank(value)),
    };
    values.iter().map(key).collect()
}

/// Whether `value`, a cell of `column`, passes `filter`.
pub fn passes(value: &Value, column: &Column, filter: &Filter) -> bool {
    let order = || Some(Decimal::of(value)?.cmp(&Decimal::of(&filter.value)?));
    match (value, filter.test) {
        (Value::Array(items), _) => items.iter().any(|item| passes(item, column, filter)),
        (_, Test::Is) => same(value, &filter.value, column.holds != Holds::Text),
        (_, Test::Contains) => {
            stored(value).to_lowercase().contains(&stored(&filter.value).to_lowercase())
        }
        (_, Test::AtLeast) => order().is_some_and(|order| order.is_ge()),
        (_, Test::AtMost) => order().is_some_and(|order| order.is_le()),
    }
}
