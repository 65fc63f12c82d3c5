//! Values as Markdown text. The server knows no locale, so dates stay as sent. No number is rounded.

use serde_json::Value;

use crate::layout::{Format, Style};
use crate::value::{Decimal, stored};

/// `text` on one line, with nothing that Markdown would read as markup.
pub(super) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut letters = text.trim_start().chars().peekable();
    let mut before = None;
    while let Some(letter) = letters.next() {
        let after = letters.peek().copied();
        let is_letter = |letter: Option<char>| letter.is_some_and(char::is_alphanumeric);
        let is_markup = match letter {
            '\\' | '`' | '*' | '[' | ']' | '<' | '|' | '~' => true,
            '_' => !(is_letter(before) && is_letter(after)),
            '&' => is_letter(after) || after == Some('#'),
            '#' | '>' => before.is_none(),
            '-' | '+' => before.is_none() && !is_letter(after),
            _ => false,
        };
        escaped.extend(is_markup.then_some('\\'));
        escaped.push(if letter.is_control() { ' ' } else { letter });
        before = Some(letter);
    }
    escaped
}

pub(super) fn clip(text: &str, chars: usize) -> String {
    match text.char_indices().nth(chars) {
        Some((end, _)) => {
            format!("{}… ({} more characters)", &text[..end], text[end..].chars().count())
        }
        None => text.into(),
    }
}

/// A code block whose fence is longer than any that `text` holds.
pub(super) fn fence(language: &str, text: &str) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}

/// Not yet escaped.
pub(super) fn format(value: &Value, format: &Format) -> String {
    if let (
        Some(number),
        Format {
            currency: None,
            unit: None,
            digits: None,
            shift: None,
            style: None | Some(Style::Plain | Style::Number),
            ..
        },
    ) = (value.as_i64(), format)
    {
        return number.to_string();
    }
    let is_number = value.is_number() || !matches!(format.style, None | Some(Style::Plain));
    let number = match value {
        Value::Null => return "–".into(),
        Value::Bool(value) => return if *value { "yes" } else { "no" }.into(),
        Value::String(text) if text.is_empty() => return "\"\"".into(),
        _ => is_number.then(|| Decimal::figure(value, format)).flatten(),
    };
    let Some(number) = number else { return stored(value).into() };
    let write = |number: &Decimal, usual: u8| {
        number.written("", ".", format.digits.unwrap_or(usual).into())
    };
    let figure = match (format.style, &format.currency) {
        (Some(Style::Percent), _) => write(&number.times_ten_to(2), 0) + "%",
        (Some(Style::Bytes), _) => format!("{number} B"),
        (Some(Style::Currency), Some(code)) => {
            let usual = if value.is_i64() || value.is_u64() { 0 } else { 2 };
            write(&number, format.shift.unwrap_or(usual)) + " " + code
        }
        _ => write(&number, format.shift.unwrap_or(0)),
    };
    format.unit.iter().fold(figure, |text, unit| text + " " + unit)
}
