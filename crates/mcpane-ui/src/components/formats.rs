//! The methods that choose a format.

/// The methods that set `self.format`, for every component that shows numbers.
macro_rules! number_formats {
    () => {
        /// Shows numbers as money. `code` is from ISO 4217, such as `USD`. The field may be text such
        /// as `"10.25"`, which then sorts and shows as that number.
        pub fn currency(mut self, code: impl Into<String>) -> Self {
            self.format.0.style = Some($crate::layout::Style::Currency);
            self.format.0.currency = Some(code.into());
            self
        }

        /// Says that the field counts hundredths, so that 1050 shows as 10.50.
        pub fn cents(self) -> Self {
            self.minor_units(2)
        }

        /// Says that the field counts units of that many decimals: 2 for cents, 6 for millionths.
        pub fn minor_units(mut self, digits: u8) -> Self {
            self.format.0.shift = Some(digits.min(20));
            self
        }

        /// Shows 0.25 as 25%.
        pub fn percent(mut self) -> Self {
            self.format.0.style = Some($crate::layout::Style::Percent);
            self.format.0.currency = None;
            self
        }

        /// Shows a count of bytes in kB, MB and so on, by thousands.
        pub fn bytes(mut self) -> Self {
            self.format.0.style = Some($crate::layout::Style::Bytes);
            self.format.0.currency = None;
            self
        }

        /// Shows numbers with exactly this many decimals, also as money or a percentage. The default
        /// is up to two, or three significant digits below 1.
        pub fn decimals(mut self, digits: u8) -> Self {
            self.format.0.digits = Some(digits.min(20));
            self
        }

        /// Shows numbers with `unit` after them.
        pub fn unit(mut self, unit: impl Into<String>) -> Self {
            self.format.0.unit = Some(unit.into());
            self
        }
    };
}
pub(super) use number_formats;
