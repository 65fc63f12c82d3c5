//! The values of `format` that are enforced.

use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::LazyLock;

use regex_lite::Regex;

/// What text of `format` must be, if `text` is not that.
pub(super) fn fault(format: &str, text: &str) -> Option<&'static str> {
    let (fits, what) = match format {
        "date" => (is_date(text), "a date such as 2025-01-31"),
        "time" => (is_time(text), "a time with its offset, such as 08:30:00Z"),
        "date-time" => {
            let fits = text
                .split_once(['T', 't'])
                .is_some_and(|(date, time)| is_date(date) && is_time(time));
            (fits, "a date and time with its offset, such as 2025-01-31T08:30:00Z")
        }
        "email" => (is_email(text), "an email address"),
        "hostname" => (is_hostname(text), "a host name"),
        "ipv4" => (text.parse::<Ipv4Addr>().is_ok(), "an IPv4 address"),
        "ipv6" => (text.parse::<Ipv6Addr>().is_ok(), "an IPv6 address"),
        "uri" => (matches(&URI, text), "a URL such as https://example.com/a%20b"),
        "uuid" => (text.len() == 36 && uuid::Uuid::try_parse(text).is_ok(), "a UUID"),
        _ => return None,
    };
    (!fits).then_some(what)
}

type Pattern = LazyLock<Result<Regex, regex_lite::Error>>;

static DATE: Pattern = LazyLock::new(|| Regex::new(r"^(\d{4})-(\d\d)-(\d\d)$"));
static TIME: Pattern =
    LazyLock::new(|| Regex::new(r"^(\d\d):(\d\d):(\d\d)(?:\.\d+)?(?:[Zz]|([+-]\d\d):(\d\d))$"));
static MAILBOX: Pattern = LazyLock::new(|| {
    let atom = r"[\w!#$%&'*+/=?^`{|}~-]+";
    Regex::new(&format!(r#"^(?:{atom}(?:\.{atom})*|"(?:[ !#-\[\]-~]|\\[ -~])+")$"#))
});
static URI: Pattern = LazyLock::new(|| {
    let letter = r"[\w.~!$&'()*+,;=-]|%[0-9A-Fa-f]{2}";
    let authority = format!(r"(?:(?:{letter}|:)*@)?(?:\[[0-9A-Fa-f:.]+\]|(?:{letter})*)(?::\d*)?");
    let path = format!(
        r"//{authority}(?:/(?:{letter}|[:@/])*)?|/?(?:(?:{letter}|[:@])(?:{letter}|[:@/])*)?"
    );
    let rest = format!(r"(?:{letter}|[:@/?])*");
    Regex::new(&format!(r"^[A-Za-z][A-Za-z0-9+.-]*:(?:{path})(?:\?{rest})?(?:#{rest})?$"))
});

fn matches(pattern: &Pattern, text: &str) -> bool {
    pattern.as_ref().is_ok_and(|pattern| pattern.is_match(text))
}

/// The numbers that `pattern` captures, with zero for one that is left out.
fn numbers<const COUNT: usize>(pattern: &Pattern, text: &str) -> Option<[i32; COUNT]> {
    let found = pattern.as_ref().ok()?.captures(text)?;
    Some(std::array::from_fn(|index| {
        found.get(index + 1).and_then(|own| own.as_str().parse().ok()).unwrap_or(0)
    }))
}

fn is_date(text: &str) -> bool {
    numbers(&DATE, text).is_some_and(|[year, month, day]| {
        let days = match month {
            2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
            2 => 28,
            4 | 6 | 9 | 11 => 30,
            1..=12 => 31,
            _ => 0,
        };
        (1..=days).contains(&day)
    })
}

fn is_time(text: &str) -> bool {
    numbers(&TIME, text).is_some_and(|[hour, minute, second, hours_ahead, minutes_ahead]| {
        let ahead =
            hours_ahead * 60 + if text.contains('-') { -minutes_ahead } else { minutes_ahead };
        // A leap second ends a day in UTC.
        let seconds = if (hour * 60 + minute - ahead).rem_euclid(1440) == 1439 { 61 } else { 60 };
        hour < 24 && minute < 60 && second < seconds && hours_ahead.abs() < 24 && minutes_ahead < 60
    })
}

fn is_hostname(text: &str) -> bool {
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && label.trim_matches('-') == label
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    text.len() <= 253 && text.split('.').all(is_label)
}

fn is_email(text: &str) -> bool {
    let Some((mailbox, domain)) = text.rsplit_once('@') else { return false };
    let is_reachable = match domain.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(address) => match address.strip_prefix("IPv6:") {
            Some(address) => address.parse::<Ipv6Addr>().is_ok(),
            None => address.parse::<Ipv4Addr>().is_ok(),
        },
        None => is_hostname(domain),
    };
    is_reachable && mailbox.len() <= 64 && matches(&MAILBOX, mailbox)
}
