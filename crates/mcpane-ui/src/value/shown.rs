//! What a cell shows, so that a search on the server finds what the user sees.

use std::borrow::Cow;
use std::sync::LazyLock;

use serde_json::Value;

use super::number::Decimal;
use super::time::{Time, calendar};
use crate::layout::{Format, Notation, Style};

/// For a caller that names none, such as a model.
static ENGLISH: LazyLock<Notation> = LazyLock::new(|| Notation {
    group: ",".into(),
    point: ".".into(),
    currencies: Default::default(),
    date: "{month} {d}, {y}".into(),
    months: "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(' ').map(Into::into).collect(),
    twelve: false,
    offsets: Vec::new(),
});

/// The value as text, with no format.
pub fn stored(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Null => "".into(),
        Value::String(text) => text.into(),
        Value::Number(number) if number.is_f64() => {
            number.as_f64().unwrap_or_default().to_string().into()
        }
        Value::Array(items) => items.iter().map(stored).collect::<Vec<_>>().join(", ").into(),
        other => other.to_string().into(),
    }
}

/// Adds to `text` the value as it is stored and as it is shown, each on a line.
pub fn searchable(text: &mut String, value: &Value, format: &Format, notation: Option<&Notation>) {
    if let Value::Array(items) = value {
        return items.iter().for_each(|item| searchable(text, item, format, notation));
    }
    let notation = notation.unwrap_or(&ENGLISH);
    let shown = match (value, format.style) {
        (Value::Bool(value), _) => Some(if *value { "yes" } else { "no" }.into()),
        (_, None | Some(Style::Plain)) => None,
        (_, Some(Style::Date | Style::DateTime)) => date(value, format, notation),
        (_, Some(_)) => number(value, format, notation),
    };
    text.extend([&stored(value), "\n", shown.as_deref().unwrap_or_default(), "\n"]);
}

fn number(value: &Value, format: &Format, notation: &Notation) -> Option<String> {
    let number = Decimal::figure(value, format)?;
    let write = |number: &Decimal, least: usize, most: usize| {
        let (least, most) = format.digits.map_or((least, most), |own| (own.into(), own.into()));
        number.rounded(most).written(&notation.group, &notation.point, least)
    };
    let figure = match (format.style, &format.currency) {
        (Some(Style::Currency), Some(code)) => {
            let known = notation.currencies.get(code);
            let (pattern, places) = known.map_or(("{n}", 2), |(own, places)| (own, *places));
            let figure = write(&number, places.into(), places.into());
            let (sign, digits) = figure.split_at(usize::from(figure.starts_with('-')));
            format!("{sign}{}", pattern.replacen("{n}", digits, 1))
        }
        (Some(Style::Percent), _) => write(&number.times_ten_to(2), 0, 1) + "%",
        (Some(Style::Bytes), _) => {
            let power = ((number.magnitude() - 1) / 3).clamp(0, 5);
            let unit = ["B", "kB", "MB", "GB", "TB", "PB"][power.unsigned_abs()];
            format!("{} {unit}", write(&number.times_ten_to(-3 * power), 0, 1))
        }
        _ => write(&number, 0, (3 - number.magnitude()).max(2).unsigned_abs()),
    };
    Some(format!("{figure} {}", format.unit.as_deref().unwrap_or_default()))
}

fn date(value: &Value, format: &Format, notation: &Notation) -> Option<String> {
    let time = Time::of(value)?;
    let offsets = &notation.offsets;
    let latest = offsets.partition_point(|(since, _)| *since <= time.seconds).saturating_sub(1);
    let is_moment = time.has_offset || time.has_clock && format.zone.as_deref() == Some("UTC");
    let ahead = offsets.get(latest).filter(|_| is_moment).map_or(0, |(_, minutes)| *minutes);
    let [year, month, day, hour, minute] = calendar(time.seconds + i64::from(ahead) * 60);
    let name = notation.months.get(usize::try_from(month - 1).ok()?)?;
    let parts = [
        ("{y}", year.to_string()),
        ("{mm}", format!("{month:02}")),
        ("{m}", month.to_string()),
        ("{dd}", format!("{day:02}")),
        ("{d}", day.to_string()),
        ("{month}", name.clone()),
    ];
    let day =
        parts.iter().fold(notation.date.clone(), |text, (mark, part)| text.replacen(mark, part, 1));
    Some(match (format.style, notation.twelve) {
        (Some(Style::Date), _) => day,
        (_, true) => {
            let half = if hour < 12 { "AM" } else { "PM" };
            format!("{day}, {}:{minute:02} {half}", (hour + 11) % 12 + 1)
        }
        (_, false) => format!("{day}, {hour:02}:{minute:02}"),
    })
}
