//! The heatmap.

use super::action::Action;
use super::column::{Column, column};
use super::formats::number_formats;
use super::node::{Bind, into_node};
use crate::bind::{Binder, Formatting, Kind, SCALAR};
use crate::layout::{self, Aggregate, Component};

into_node!(Heatmap);

/// A grid of cells, darker where the value is higher. It is a real table, so a screen reader reads it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Heatmap {
    field: String,
    title: Option<String>,
    x: Option<Column>,
    y: Option<Column>,
    value: Option<String>,
    format: Formatting,
    aggregate: Option<Aggregate>,
    on_select: Option<Action>,
}

/// A cell for each row of the list `field`. Columns and rows keep the order in which they first appear.
pub fn heatmap(field: impl Into<String>) -> Heatmap {
    Heatmap {
        field: field.into(),
        title: None,
        x: None,
        y: None,
        value: None,
        format: Formatting::default(),
        aggregate: None,
        on_select: None,
    }
}

impl Heatmap {
    number_formats!();

    /// A heading above it.
    pub fn title(mut self, template: impl Into<String>) -> Self {
        self.title = Some(template.into());
        self
    }

    /// The field that chooses a cell's column.
    pub fn x(mut self, column: impl Into<Column>) -> Self {
        self.x = Some(column.into());
        self
    }

    /// The field that chooses a cell's row.
    pub fn y(mut self, column: impl Into<Column>) -> Self {
        self.y = Some(column.into());
        self
    }

    /// The field that holds a cell's number.
    pub fn value(mut self, field: impl Into<String>) -> Self {
        self.value = Some(field.into());
        self
    }

    /// What to draw where several rows fall on one place. By default amounts are added up, and
    /// percentages, whose sum is seldom right, are not drawn.
    pub fn aggregate(mut self, aggregate: Aggregate) -> Self {
        self.aggregate = Some(aggregate);
        self
    }

    /// Runs `action`, which names the row's fields, when a cell is clicked.
    pub fn on_select(mut self, action: impl Into<Action>) -> Self {
        self.on_select = Some(action.into());
        self
    }
}

impl Bind for Heatmap {
    fn bind(&self, binder: &mut Binder) -> Component {
        let who = format!("heatmap(\"{}\")", self.field);
        let list = binder.list(&who, &self.field);
        let title = binder.title(&who, self.title.as_ref());
        if self.x.is_none() || self.y.is_none() || self.value.is_none() {
            binder.problem(&who, "name its fields with `.x(…)`, `.y(…)` and `.value(…)`");
        }
        let value = self.value.as_ref().map(|value| column(value).with_format(&self.format));
        binder.within(list.item, |binder| {
            let [x, y, value] = [(&self.x, SCALAR), (&self.y, SCALAR), (&value, &[Kind::Number])]
                .map(|(own, kinds)| own.as_ref().map(|own| own.bind(&who, kinds, binder)))
                .map(Option::unwrap_or_default);
            let on_select = self.on_select.as_ref().map(|action| action.bind(&who, binder));
            let (path, aggregate) = (list.path, self.aggregate);
            Component::Heatmap(Box::new(layout::Heatmap {
                path,
                title,
                x,
                y,
                value,
                aggregate,
                on_select,
            }))
        })
    }
}
