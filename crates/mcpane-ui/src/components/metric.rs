//! Single figures.

use super::formats::number_formats;
use super::node::{Bind, into_node};
use crate::bind::{Binder, Formatting, Kind, SCALAR};
use crate::layout::{self, Component, Style};

into_node!(Metric, Progress);

/// A figure in large type.
#[derive(Clone, Debug)]
#[must_use]
pub struct Metric {
    field: String,
    label: Option<String>,
    format: Formatting,
    trend: Option<String>,
    note: Option<String>,
    lower_is_better: bool,
}

/// The value of `field`, labelled with the field's name.
pub fn metric(field: impl Into<String>) -> Metric {
    let format = Formatting::default();
    Metric {
        field: field.into(),
        label: None,
        format,
        trend: None,
        note: None,
        lower_is_better: false,
    }
}

impl Metric {
    number_formats!();

    /// Replaces the label.
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.label = Some(label.into());
        self
    }

    /// Shows the change in `field`, a fraction: 0.08 is a rise of 8%.
    pub fn trend(mut self, field: impl Into<String>) -> Self {
        self.trend = Some(field.into());
        self
    }

    /// Colours a fall as good news, as for costs.
    pub fn lower_is_better(mut self) -> Self {
        self.lower_is_better = true;
        self
    }

    /// A few words under the figure, such as what the trend is measured against.
    pub fn note(mut self, template: impl Into<String>) -> Self {
        self.note = Some(template.into());
        self
    }
}

impl Bind for Metric {
    fn bind(&self, binder: &mut Binder) -> Component {
        let who = format!("metric(\"{}\")", self.field);
        let field = binder.field(&who, &self.field, SCALAR);
        Component::Metric(layout::Metric {
            path: field.path,
            label: self.label.clone().unwrap_or(field.label),
            format: self.format.bind(&who, &self.field, &field.ty, binder),
            trend: self.trend.as_ref().map(|trend| binder.field(&who, trend, &[Kind::Number]).path),
            note: binder.title(&who, self.note.as_ref()),
            lower_is_better: self.lower_is_better,
        })
    }
}

/// A bar that fills.
#[derive(Clone, Debug)]
#[must_use]
pub struct Progress {
    field: String,
    total: Option<String>,
    label: Option<String>,
    format: Formatting,
}

/// The number in `field` as a bar, from 0 to 1 unless it is [`of`](Progress::of) a total.
pub fn progress(field: impl Into<String>) -> Progress {
    Progress { field: field.into(), total: None, label: None, format: Formatting::default() }
}

impl Progress {
    number_formats!();

    /// The field whose value fills the bar.
    pub fn of(mut self, field: impl Into<String>) -> Self {
        self.total = Some(field.into());
        self
    }

    /// Replaces the label.
    pub fn label(mut self, template: impl Into<String>) -> Self {
        self.label = Some(template.into());
        self
    }
}

impl Bind for Progress {
    fn bind(&self, binder: &mut Binder) -> Component {
        let who = format!("progress(\"{}\")", self.field);
        let field = binder.field(&who, &self.field, &[Kind::Number]);
        let is_fraction = self.total.is_none() && self.format.0.unit.is_none();
        let format = self.format.over(&Formatting::styled(is_fraction.then_some(Style::Percent)));
        Component::Progress(layout::Progress {
            path: field.path,
            total: self.total.as_ref().map(|total| binder.field(&who, total, &[Kind::Number]).path),
            label: binder
                .title(&who, self.label.as_ref())
                .unwrap_or(vec![layout::Piece::Text(field.label)]),
            format: format.bind(&who, &self.field, &field.ty, binder),
        })
    }
}
