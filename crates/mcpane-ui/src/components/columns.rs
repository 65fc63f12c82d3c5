//! Which columns a table or a key-value list has.

use super::column::{Column, column};
use crate::bind::{Binder, SCALAR};
use crate::layout;

/// The columns of a type: all that fit a cell unless some are picked, each as it was adjusted.
#[derive(Clone, Debug, Default)]
pub(crate) struct Columns {
    pub(crate) picked: Option<Vec<Column>>,
    pub(crate) adjusted: Vec<Column>,
}

impl Columns {
    /// The columns of the innermost scope, and whether it has more at run time.
    pub(crate) fn bind(&self, who: &str, binder: &mut Binder) -> (Vec<layout::Column>, bool) {
        let row = binder.screen.scopes.last().cloned().unwrap_or_default();
        let mut columns = self.picked.clone().unwrap_or_else(|| match SCALAR.contains(&row.kind) {
            true => vec![column(".")],
            false => {
                let members = row.members.iter().filter(|member| member.ty.fits_a_cell());
                members.map(|member| column(&member.name)).collect()
            }
        });
        for adjusted in &self.adjusted {
            match columns.iter_mut().find(|column| column.field == adjusted.field) {
                Some(column) => column.clone_from(adjusted),
                None => columns.push(adjusted.clone()),
            }
        }
        let open = self.picked.is_none() && row.is_open();
        if columns.is_empty() && !open {
            binder.problem(
                who,
                "its type has no field that a cell can show; name some with `.columns(…)`",
            );
        }
        (columns.iter().map(|column| column.bind(who, &[], binder)).collect(), open)
    }
}

/// The methods that set `self.columns`.
macro_rules! column_choices {
    () => {
        /// Shows only these fields, in this order. The default is every field that is a single value or
        /// a list of such.
        pub fn columns(
            mut self,
            columns: impl IntoIterator<Item = impl Into<$crate::components::column::Column>>,
        ) -> Self {
            self.columns.picked = Some(columns.into_iter().map(Into::into).collect());
            self
        }

        /// Says how one field is shown. A field that is not shown yet, such as `customer.name`, is added.
        pub fn column(mut self, column: $crate::components::column::Column) -> Self {
            self.columns.adjusted.push(column);
            self
        }
    };
}
pub(crate) use column_choices;
