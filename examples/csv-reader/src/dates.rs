//! The ways to write a date.

use jiff::civil::{Date, Time};
use jiff::fmt::strtime::BrokenDownTime;

const CERTAIN: [&str; 7] =
    ["%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %b %d", "%Y%m%d"];

/// `cell` if the day comes before the month, and if it comes after. An offset is left out, so the day
/// is the one that was written.
pub(crate) fn readings(cell: &str) -> [Option<(Date, Option<Time>)>; 2] {
    let Some((day, time)) = split_time(cell) else { return [None, None] };
    let parts: Vec<_> =
        day.split(|c: char| !c.is_alphanumeric()).filter(|own| !own.is_empty()).collect();
    let text = parts.join(" ");
    let parse = |pattern: &str| {
        let long = Date::strptime(pattern, &text).ok().filter(|date| date.year() > 999);
        let short = pattern.strip_suffix("%Y").map(|start| format!("{start}%y"));
        Some((long.or_else(|| Date::strptime(short?, &text).ok())?, time))
    };
    let certain = CERTAIN.into_iter().find_map(parse);
    // Where dots part the numbers, the day comes first.
    let month_first = if day.contains('.') { "%d %m %Y" } else { "%m %d %Y" };
    ["%d %m %Y", month_first].map(|pattern| certain.or_else(|| parse(pattern)))
}

fn split_time(cell: &str) -> Option<(&str, Option<Time>)> {
    let Some(colon) = cell.find(':') else { return Some((cell, None)) };
    let (day, clock) =
        cell.split_at(cell[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let clock = clock
        .split(['Z', '+', '-'])
        .next()?
        .trim_end_matches("UTC")
        .replace(char::is_whitespace, "");
    let patterns = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S%p", "%I:%M%p"];
    let time =
        patterns.iter().find_map(|own| BrokenDownTime::parse(own, &clock).ok()?.to_time().ok())?;
    Some((day.trim_end_matches('T'), Some(time)))
}
