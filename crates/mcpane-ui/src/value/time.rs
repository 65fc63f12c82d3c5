//! Days and times, from ISO 8601 text or seconds since 1970.

use serde_json::Value;

const DAY: i64 = 86_400;

pub(super) struct Time {
    /// Since 1970 in UTC or, with no offset, on the clock as it is written.
    pub(super) seconds: i64,
    pub(super) nanoseconds: u32,
    pub(super) has_offset: bool,
    pub(super) has_clock: bool,
}

impl Time {
    pub(super) fn of(value: &Value) -> Option<Self> {
        if let Some(seconds) = value.as_f64().filter(|seconds| seconds.abs() < 1e13) {
            let nanoseconds = (seconds.rem_euclid(1.0) * 1e9) as u32;
            let seconds = seconds.floor() as i64;
            return Some(Self { seconds, nanoseconds, has_offset: true, has_clock: true });
        }
        let text = value.as_str()?;
        let (date, rest) = text.split_once(['T', ' ']).unwrap_or((text, ""));
        let (clock, offset) = rest.split_at(rest.find(['Z', '+', '-']).unwrap_or(rest.len()));
        let (clock, fraction) = clock.split_once('.').unwrap_or((clock, ""));
        let [year, month, day] = numbers(date, '-', 1).filter(|_| date.find('-') == Some(4))?;
        let [hour, minute, second] = numbers(clock.trim(), ':', 0)?;
        let ahead = match offset.split('[').next().unwrap_or_default().replace(':', "").as_str() {
            "" | "Z" => 0,
            offset => {
                let number = i64::from(format!("{offset:0<5}").parse::<i16>().ok()?);
                number / 100 * 3600 + number % 100 * 60
            }
        };
        ((1..=12).contains(&month) && (1..=31).contains(&day)).then(|| Self {
            seconds: days(year, month, day) * DAY + hour * 3600 + minute * 60 + second - ahead,
            nanoseconds: format!("{:0<9.9}", fraction.trim()).parse().unwrap_or(0),
            has_offset: !offset.is_empty(),
            has_clock: !clock.is_empty(),
        })
    }
}

/// Up to three numbers; those left out are `missing`.
fn numbers(text: &str, separator: char, missing: i64) -> Option<[i64; 3]> {
    let mut found = [missing; 3];
    for (index, part) in text.split_terminator(separator).enumerate() {
        *found.get_mut(index)? = part.parse::<u16>().ok()?.into();
    }
    Some(found)
}

/// Days since 1970. Years are counted from March, so that the leap day is a year's last.
fn days(year: i64, month: i64, day: i64) -> i64 {
    let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (month * 153 + 2) / 5 + day - 719_469
}

/// The year, month, day, hour and minute that many seconds after 1970.
pub(super) fn calendar(seconds: i64) -> [i64; 5] {
    let (count, rest) = (seconds.div_euclid(DAY), seconds.rem_euclid(DAY));
    let guess = 1970 + (count * 400).div_euclid(146_097);
    let year = (guess - 1..=guess + 1).rfind(|year| days(*year, 1, 1) <= count).unwrap_or(guess);
    let month = (1..=12).rfind(|month| days(year, *month, 1) <= count).unwrap_or(1);
    [year, month, count - days(year, month, 1) + 1, rest / 3600, rest % 3600 / 60]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), ..ProptestConfig::default() })]

        #[test]
        fn times_are_read_as_jiff_reads_them(seconds in -30_000_000_000..200_000_000_000_i64, ahead in -48..48) {
            let zone = jiff::tz::Offset::from_seconds(ahead * 900)?.to_time_zone();
            let time = jiff::Timestamp::from_second(seconds)?.to_zoned(zone);
            let read = Time::of(&time.to_string().into()).map(|time| time.seconds);
            prop_assert_eq!(read, Some(seconds));
            let parts = [time.month(), time.day(), time.hour(), time.minute()].map(i64::from);
            let [year, rest @ ..] = calendar(seconds + i64::from(ahead) * 900);
            prop_assert_eq!((year, rest), (time.year().into(), parts));
        }
    }
}
