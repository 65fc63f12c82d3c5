//! Line, area, bar and scatter charts.

use super::action::Action;
use super::call::Call;
use super::column::{Column, column};
use super::formats::number_formats;
use super::node::{Bind, into_node};
use crate::bind::{Binder, Formatting, Kind, SCALAR};
use crate::layout::{self, Aggregate, ChartKind, Component, Style};

into_node!(Chart);

/// Numbers on two axes, with tooltips, a legend that hides series, and the same data as a table.
///
/// Over rows whose columns are known only at run time, leave out `x` and `y`, and the user picks them.
#[derive(Clone, Debug)]
#[must_use]
pub struct Chart {
    kind: ChartKind,
    field: String,
    title: Option<String>,
    x: Option<Column>,
    y: Vec<Column>,
    series: Option<String>,
    format: Formatting,
    aggregate: Option<Aggregate>,
    source: Option<Call>,
    stacked: bool,
    max: Option<f64>,
    height: u16,
    on_select: Option<Action>,
}

fn chart(kind: ChartKind, field: String) -> Chart {
    Chart {
        kind,
        field,
        title: None,
        x: None,
        y: Vec::new(),
        series: None,
        format: Formatting::default(),
        aggregate: None,
        source: None,
        stacked: false,
        max: None,
        height: 200,
        on_select: None,
    }
}

/// A line through the rows of the list `field`.
pub fn line_chart(field: impl Into<String>) -> Chart {
    chart(ChartKind::Line, field.into())
}

/// A filled line through the rows of the list `field`.
pub fn area_chart(field: impl Into<String>) -> Chart {
    chart(ChartKind::Area, field.into())
}

/// A bar for each row of the list `field`.
pub fn bar_chart(field: impl Into<String>) -> Chart {
    chart(ChartKind::Bar, field.into())
}

/// A dot for each row of the list `field`.
pub fn scatter_chart(field: impl Into<String>) -> Chart {
    chart(ChartKind::Scatter, field.into())
}

impl Chart {
    number_formats!();

    /// A heading above it.
    pub fn title(mut self, template: impl Into<String>) -> Self {
        self.title = Some(template.into());
        self
    }

    /// The field along the bottom: numbers, dates, or text in the order of the rows. Except in a
    /// scatter chart, rows with the same value are [combined](Self::aggregate).
    pub fn x(mut self, column: impl Into<Column>) -> Self {
        self.x = Some(column.into());
        self
    }

    /// Adds a series, from a field that holds numbers.
    pub fn y(mut self, column: impl Into<Column>) -> Self {
        self.y.push(column.into());
        self
    }

    /// Splits the rows into a series for each value of `field`.
    pub fn series(mut self, field: impl Into<String>) -> Self {
        self.series = Some(field.into());
        self
    }

    /// Puts bars or areas on top of each other.
    pub fn stacked(mut self) -> Self {
        self.stacked = true;
        self
    }

    /// Makes the vertical axis reach at least this value, which keeps a live chart steady.
    pub fn max(mut self, max: f64) -> Self {
        self.max = Some(max);
        self
    }

    /// The height in CSS pixels; 200 by default.
    pub fn height(mut self, pixels: u16) -> Self {
        self.height = pixels.max(80);
        self
    }

    /// Loads the rest of its `Rows` through `call`, as a [table](crate::Table::source) does, up to
    /// 100,000 rows.
    pub fn source(mut self, call: impl Into<Call>) -> Self {
        self.source = Some(call.into());
        self
    }

    /// What to draw where several rows fall on one place. By default amounts are added up, and
    /// percentages, whose sum is seldom right, are not drawn.
    pub fn aggregate(mut self, aggregate: Aggregate) -> Self {
        self.aggregate = Some(aggregate);
        self
    }

    /// Runs `action`, which names the row's fields, when a bar or point is clicked.
    pub fn on_select(mut self, action: impl Into<Action>) -> Self {
        self.on_select = Some(action.into());
        self
    }
}

impl Bind for Chart {
    fn bind(&self, binder: &mut Binder) -> Component {
        let who =
            format!("{}_chart(\"{}\")", format!("{:?}", self.kind).to_lowercase(), self.field);
        let list = binder.list(&who, &self.field);
        let title = binder.title(&who, self.title.as_ref());
        let source = self.source.as_ref().and_then(|call| call.bind_source(&who, &list, binder));
        let user_picks = list.item.is_open() && self.x.is_none() && self.y.is_empty();
        if !user_picks && (self.x.is_none() || self.y.is_empty()) {
            binder.problem(&who, "name its fields with `.x(…)` and `.y(…)`");
        }
        if self.series.is_some() && self.y.len() > 1 {
            binder.problem(&who, "it has `.series(…)` and several `.y(…)`; keep one of the two");
        }
        if self.stacked && !matches!(self.kind, ChartKind::Bar | ChartKind::Area) {
            binder.problem(&who, "only bars and areas stack; remove `.stacked()`");
        }
        binder.within(list.item, |binder| {
            let x = self.x.as_ref().map(|x| x.bind(&who, SCALAR, binder));
            let is_date = matches!(
                x.as_ref().and_then(|x| x.format.style),
                Some(Style::Date | Style::DateTime)
            );
            if let (Some(column), ChartKind::Scatter, false) = (&self.x, self.kind, is_date) {
                column.bind(&who, &[Kind::Number], binder);
            }
            let y = self
                .y
                .iter()
                .map(|y| y.with_format(&self.format).bind(&who, &[Kind::Number], binder));
            Component::Chart(Box::new(layout::Chart {
                kind: self.kind,
                path: list.path,
                title,
                x,
                y: y.collect(),
                series: self.series.as_ref().map(|field| column(field).bind(&who, SCALAR, binder)),
                aggregate: self.aggregate,
                stacked: self.stacked,
                max: self.max,
                height: self.height,
                source,
                on_select: self.on_select.as_ref().map(|action| action.bind(&who, binder)),
            }))
        })
    }
}
