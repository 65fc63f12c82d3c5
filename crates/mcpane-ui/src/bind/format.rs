//! From the format that an author asked for to the one that fits the field.

use super::binder::Binder;
use super::label::is_identifier;
use super::schema::{Kind, Type};
use crate::layout::{Format, Holds, Style};

/// What the author has set. The rest follows from the field's name and type.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Formatting(pub(crate) Format);

impl Formatting {
    pub(crate) fn styled(style: Option<Style>) -> Self {
        Self(Format { style, ..Format::default() })
    }

    /// These settings, and those of `under` where these have none.
    pub(crate) fn over(&self, under: &Self) -> Self {
        let (own, under) = (self.0.clone(), under.0.clone());
        Self(Format {
            style: own.style.or(under.style),
            currency: own.currency.or(under.currency),
            unit: own.unit.or(under.unit),
            digits: own.digits.or(under.digits),
            shift: own.shift.or(under.shift),
            zone: own.zone.or(under.zone),
        })
    }

    /// Whether it says that a field of text holds numbers.
    pub(crate) fn reads_text_as_number(&self) -> bool {
        let Format { style, digits, shift, .. } = &self.0;
        matches!(style, Some(Style::Number | Style::Currency)) || digits.or(*shift).is_some()
    }

    pub(crate) fn holds(&self, ty: &Type) -> Holds {
        match ty.holds() {
            Holds::Text | Holds::Any if self.reads_text_as_number() => Holds::Decimal,
            Holds::Any if matches!(self.0.style, Some(Style::Percent | Style::Bytes)) => {
                Holds::Float
            }
            holds => holds,
        }
    }

    pub(crate) fn resolve(&self, field: &str, ty: &Type) -> Format {
        let ty = ty.single();
        let Format { unit, digits, shift, zone, .. } = &self.0;
        let implied = match ty.keyword("format").as_str() {
            _ if unit.is_some() || digits.or(*shift).is_some() => Some(Style::Number),
            _ if zone.is_some() => Some(Style::DateTime),
            Some("date") => Some(Style::Date),
            Some("date-time" | "partial-date-time") => Some(Style::DateTime),
            _ if ty.decimal || ty.integer && is_identifier(field) => Some(Style::Plain),
            _ => (ty.kind == Kind::Number).then_some(Style::Number),
        };
        let mut format = Format { style: self.0.style.or(implied), ..self.0.clone() };
        // A browser throws on such a code, and a run-time column has had no start-up to refuse it.
        if let Some(code) = format.currency.take_if(|code| !is_currency(code)) {
            (format.style, format.unit) = (Some(Style::Number), Some(code));
        }
        format
    }

    pub(crate) fn bind(&self, who: &str, field: &str, ty: &Type, binder: &mut Binder) -> Format {
        let format = self.resolve(field, ty);
        let kinds: &[Kind] = match format.style {
            None | Some(Style::Plain) => &[],
            Some(Style::Date | Style::DateTime) => &[Kind::Text, Kind::Number],
            _ if self.reads_text_as_number() => &[Kind::Text, Kind::Number],
            _ => &[Kind::Number],
        };
        if !ty.single().is(kinds) {
            let noun = ty.kind.noun();
            let fix = match ty.kind {
                Kind::Text => "add `.decimals(…)` if the text is a number, or remove the format",
                _ => "remove the format",
            };
            binder
                .problem(who, format!("`{field}` is {noun}, which this format cannot show; {fix}"));
        }
        if let Some(code) = self.0.currency.as_ref().filter(|code| !is_currency(code)) {
            binder.problem(
                who,
                format!("`{code}` is no currency; give an ISO 4217 code, such as USD"),
            );
        }
        if let Some(zone) =
            self.0.zone.as_ref().filter(|zone| *zone != "UTC" && !zone.contains('/'))
        {
            binder.problem(
                who,
                format!("`{zone}` is no time zone; give UTC or one like Europe/Oslo"),
            );
        }
        if format.shift.is_some() {
            let scope = binder.screen.scopes.len() - 1;
            binder.screen.amounts.push((scope, field.into(), format.clone()));
        }
        format
    }
}

fn is_currency(code: &str) -> bool {
    code.len() == 3 && code.bytes().all(|letter| letter.is_ascii_uppercase())
}
