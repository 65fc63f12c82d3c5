//! Numbers as digits, so that none passes through a float.

use std::cmp::Ordering;
use std::fmt;

use serde_json::Value;

use crate::layout::{Format, Style};

/// A number in decimal digits, with no zeros at either end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decimal {
    negative: bool,
    whole: String,
    fraction: String,
}

impl Decimal {
    /// A JSON number, or text such as `-10.25`.
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::String(text) => Self::parse(text),
            Value::Number(number) => {
                // serde_json is quicker, but writes an exponent for a very large or small float.
                Self::parse(&number.to_string())
                    .or_else(|| Self::parse(&number.as_f64()?.to_string()))
            }
            _ => None,
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
        let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
        (is_digits(whole) && is_digits(fraction))
            .then(|| Self::new(text.starts_with('-'), whole, fraction))
    }

    fn new(negative: bool, whole: &str, fraction: &str) -> Self {
        let (whole, fraction) = (whole.trim_start_matches('0'), fraction.trim_end_matches('0'));
        let negative = negative && whole.len() + fraction.len() > 0;
        Self { negative, whole: whole.into(), fraction: fraction.into() }
    }

    /// The number that `value` stands for under `format`. Adding floats leaves noise in their last
    /// digits, as in 179205.87999999983, which is no part of the figure. The plain style keeps it.
    pub(crate) fn figure(value: &Value, format: &Format) -> Option<Self> {
        let exact = Self::of(value)?;
        // Noise makes a number long, and most are short.
        let float = value.as_f64().filter(|_| {
            format.style != Some(Style::Plain)
                && !exact.fraction.is_empty()
                && exact.whole.len() + exact.fraction.len() > 11
        });
        let clean = float.and_then(|float| {
            let fixed = |places: usize| format!("{float:.places$}").parse::<f64>().ok();
            let near = |digits: usize| format!("{float:.*e}", digits - 1).parse::<f64>().ok();
            let short = near(15).filter(|own| near(11) == Some(*own) && fixed(4) == Some(*own));
            short.or_else(|| {
                let shown = usize::from(format.digits.or(format.currency.as_ref().map(|_| 2))?);
                let places = shown + if format.style == Some(Style::Percent) { 2 } else { 0 };
                fixed(places.saturating_sub(format.shift.unwrap_or(0).into()))
                    .filter(|own| (own - float).abs() < float.abs() * 1e-12)
            })
        });
        let number = clean.and_then(|clean| Self::of(&clean.into())).unwrap_or(exact);
        Some(match format.shift {
            Some(places) => number.times_ten_to(-isize::from(places)),
            None => number,
        })
    }

    pub(crate) fn times_ten_to(&self, power: isize) -> Self {
        let zeros = "0".repeat(power.unsigned_abs());
        let digits = format!("{zeros}{}{}{zeros}", self.whole, self.fraction);
        let point = (zeros.len() + self.whole.len()).saturating_add_signed(power);
        Self::new(self.negative, &digits[..point], &digits[point..])
    }

    /// Halves go away from zero, as in a browser.
    pub(crate) fn rounded(&self, places: usize) -> Self {
        let Some(next) = self.fraction.as_bytes().get(places) else { return self.clone() };
        let mut digits = format!("0{}{}", self.whole, &self.fraction[..places]).into_bytes();
        for digit in digits.iter_mut().rev().filter(|_| *next >= b'5') {
            *digit = if *digit == b'9' { b'0' } else { *digit + 1 };
            if *digit != b'0' {
                break;
            }
        }
        let digits = String::from_utf8_lossy(&digits);
        let (whole, fraction) = digits.split_at(digits.len() - places);
        Self::new(self.negative, whole, fraction)
    }

    /// How many digits stand before the point, or minus the zeros after it.
    pub(crate) fn magnitude(&self) -> isize {
        match self.whole.len() {
            0 => -(self.fraction.bytes().take_while(|digit| *digit == b'0').count() as isize),
            digits => digits as isize,
        }
    }

    /// With these separators, and at least `places` decimals.
    pub(crate) fn written(&self, group: &str, point: &str, places: usize) -> String {
        let mut text = String::with_capacity(32);
        text.extend(self.negative.then_some('-'));
        for (index, digit) in self.whole.char_indices() {
            if index > 0 && (self.whole.len() - index).is_multiple_of(3) {
                text += group;
            }
            text.push(digit);
        }
        if self.whole.is_empty() {
            text.push('0');
        }
        if places + self.fraction.len() > 0 {
            text.extend([point, &self.fraction]);
            text.extend((self.fraction.len()..places).map(|_| '0'));
        }
        text
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written("", ".", 0))
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        let size = (self.whole.len(), &self.whole, &self.fraction).cmp(&(
            other.whole.len(),
            &other.whole,
            &other.fraction,
        ));
        other.negative.cmp(&self.negative).then(if self.negative { size.reverse() } else { size })
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn thousandths(count: i128) -> Decimal {
        Decimal::parse(&count.to_string()).expect("digits").times_ten_to(-3)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), ..ProptestConfig::default() })]

        #[test]
        fn decimals_order_move_and_round_as_integers_do(a: i64, b in -2000..2000_i64, drop in 0..64) {
            let (a, b) = (i128::from(a >> drop), i128::from(b));
            prop_assert_eq!(thousandths(a).cmp(&thousandths(a + b)), 0.cmp(&b));
            prop_assert_eq!(thousandths(a).times_ten_to(3).to_string(), a.to_string());
            prop_assert_eq!(thousandths(a).rounded(1), thousandths((a + 50 * a.signum()) / 100 * 100));
        }
    }
}
