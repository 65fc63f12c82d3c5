//! A message's bytes as text that a strict JSON parser takes.

use std::borrow::Cow;

/// `bytes` with U+FFFD for each byte that is not UTF-8, and for each escape that is half of a surrogate
/// pair. JavaScript writes such a half when it cuts a string inside an emoji, and reads it too.
///
/// ```
/// let cut = mcpane_protocol::well_formed(br#""\ud83d\ude00 \ud83d \\ud83d""#);
/// assert_eq!(cut, r#""\ud83d\ude00 \ufffd \\ud83d""#);
/// ```
pub fn well_formed(bytes: &[u8]) -> Cow<'_, str> {
    let mut text =
        str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed);
    let unit = |text: &str, at: usize| {
        u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok()
    };
    let mut at = 0;
    while let Some(found) = text.get(at..).and_then(|rest| rest.find('\\')) {
        at += found;
        match unit(&text, at) {
            Some(0xd800..0xdc00) if matches!(unit(&text, at + 6), Some(0xdc00..0xe000)) => at += 12,
            Some(0xd800..0xe000) => text.to_mut().replace_range(at..at + 6, "\\ufffd"),
            _ => at += 2,
        }
    }
    text
}
