//! A test of one field.

use serde_json::Value;

use crate::bind::{Binder, Kind};
use crate::layout;

/// When something shows. A field's name converts into one that holds unless the field is missing,
/// null, false, zero or empty.
#[derive(Clone, Debug)]
#[must_use]
pub struct Condition {
    field: String,
    equals: Option<Value>,
    negated: bool,
}

/// Holds while `field` has this value.
pub fn is(field: impl Into<String>, value: impl Into<Value>) -> Condition {
    Condition { field: field.into(), equals: Some(value.into()), negated: false }
}

/// Holds while `field` has any other value.
pub fn is_not(field: impl Into<String>, value: impl Into<Value>) -> Condition {
    Condition { negated: true, ..is(field, value) }
}

/// Holds while `field` is missing, null, false, zero or empty.
pub fn is_empty(field: impl Into<String>) -> Condition {
    Condition { field: field.into(), equals: None, negated: true }
}

impl From<&str> for Condition {
    fn from(field: &str) -> Self {
        Self { negated: false, ..is_empty(field) }
    }
}

impl Condition {
    pub(crate) fn bind(&self, who: &str, binder: &mut Binder) -> layout::Condition {
        let field = binder.field(who, &self.field, &[]);
        if let Some(value) = &self.equals {
            binder.check_value(who, &self.field, &field.ty, value);
        }
        let (equals, numeric) = (self.equals.clone(), field.ty.kind == Kind::Number);
        layout::Condition { path: field.path, negated: self.negated, equals, numeric }
    }
}
