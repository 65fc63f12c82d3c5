//! JSON that JavaScript reads without a change. Every host is JavaScript on the way to a view, and
//! rounds an integer beyond ±(2^53 − 1), so such an integer is written as a string of its digits.
//!
//! ```
//! let ids = [9_007_199_254_740_991_i64, 9_007_199_254_740_993];
//! assert_eq!(mcpane_protocol::exact::to_string(&ids)?, r#"[9007199254740991,"9007199254740993"]"#);
//! # Ok::<(), serde_json::Error>(())
//! ```

use std::io::{self, Write};

use serde::Serialize;
use serde::ser::Error;
use serde_json::ser::{CompactFormatter, Formatter};
use serde_json::{Deserializer, Result, Serializer, Value};

/// The largest integer that JavaScript tells from its neighbours.
pub const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// `value` as JSON text, with its large integers as strings.
pub fn to_string(value: &(impl Serialize + ?Sized)) -> Result<String> {
    let mut bytes = Vec::with_capacity(128);
    value.serialize(&mut Serializer::with_formatter(&mut bytes, Quoting { in_key: false }))?;
    String::from_utf8(bytes).map_err(Error::custom)
}

/// The same as a value. It goes through text, since a `Value` that is made directly would also turn the
/// `f32` 0.1 into 0.10000000149011612.
pub fn to_value(value: &(impl Serialize + ?Sized)) -> Result<Value> {
    read(to_string(value)?.as_bytes())
}

/// Reads JSON that this program has written, however deep it is. It is not for outside input.
pub fn read(json: &[u8]) -> Result<Value> {
    let mut reader = Deserializer::from_slice(json);
    reader.disable_recursion_limit();
    serde::Deserialize::deserialize(&mut reader)
}

struct Quoting {
    /// A map's integer keys are in quotes already.
    in_key: bool,
}

macro_rules! quote_if_large {
    ($($method:ident: $integer:ty),+) => {$(
        fn $method<W: Write + ?Sized>(&mut self, writer: &mut W, value: $integer) -> io::Result<()> {
            match self.in_key || value.abs_diff(0) <= MAX_SAFE_INTEGER.into() {
                true => CompactFormatter.$method(writer, value),
                false => write!(writer, "\"{value}\""),
            }
        }
    )+};
}

impl Formatter for Quoting {
    quote_if_large!(write_i64: i64, write_u64: u64, write_i128: i128, write_u128: u128);

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.in_key = true;
        CompactFormatter.begin_object_key(out, first)
    }

    fn end_object_key<W: Write + ?Sized>(&mut self, _: &mut W) -> io::Result<()> {
        self.in_key = false;
        Ok(())
    }
}
