//! The key-value list.

use super::columns::{Columns, column_choices};
use super::node::{Bind, into_node};
use crate::bind::{Binder, Kind};
use crate::layout::{self, Component};

into_node!(Details);

/// Labels beside their values.
#[derive(Clone, Debug)]
#[must_use]
pub struct Details {
    field: String,
    columns: Columns,
}

/// The fields of the struct in `field`; `.` gives those of the result, or of the item in [`each`](crate::each).
pub fn details(field: impl Into<String>) -> Details {
    Details { field: field.into(), columns: Columns::default() }
}

impl Details {
    column_choices!();
}

impl Bind for Details {
    fn bind(&self, binder: &mut Binder) -> Component {
        let who = format!("details(\"{}\")", self.field);
        let object = binder.field(&who, &self.field, &[Kind::Object]);
        let (columns, open) = binder.within(object.ty, |binder| self.columns.bind(&who, binder));
        Component::Details(layout::Details { path: object.path, columns, open })
    }
}
