//! An `envFile` as VS Code reads it: values are literal, where the usual libraries expand `$` and refuse spaces.

/// The error is the number of a line that is not `NAME=VALUE`.
pub(super) fn parse(text: &str) -> Result<Vec<(String, String)>, usize> {
    let mut pairs = Vec::new();
    for (number, line) in (1_usize..).zip(text.split('\n').map(str::trim)) {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let (name, value) =
            line.strip_prefix("export ").unwrap_or(line).split_once(['=', ':']).ok_or(number)?;
        let value = value.trim();
        let quoted = |quote: char| {
            let rest = value.strip_prefix(quote)?;
            let is_end = |(at, _): &(usize, &str)| {
                matches!(rest[at + 1..].trim_start().chars().next(), None | Some('#'))
            };
            Some(&rest[..rest.match_indices(quote).find(is_end)?.0])
        };
        let value = match (quoted('"'), quoted('\'').or(quoted('`'))) {
            (Some(text), _) => text.replace("\\\"", "\"").replace("\\n", "\n").replace("\\r", "\r"),
            (_, Some(text)) => text.into(),
            _ => value.split('#').next().unwrap_or_default().trim_end().into(),
        };
        pairs.push((name.trim().into(), value));
    }
    Ok(pairs)
}

#[cfg(test)]
mod tests {
    #[test]
    fn values_are_literal() {
        for (line, value) in [
            ("A=pa$sword1", "pa$sword1"),
            ("A=Bearer abc\r", "Bearer abc"),
            (r"A=C:\Users\me", r"C:\Users\me"),
            (r#"A={"a":"b"}"#, r#"{"a":"b"}"#),
            ("export A = 'x # y' # why", "x # y"),
            (r#"A="one\ntwo""#, "one\ntwo"),
            ("A=b # why", "b"),
            ("# why\n\nA=", ""),
        ] {
            assert_eq!(super::parse(line), Ok(vec![("A".into(), value.into())]), "{line}");
        }
        assert_eq!(super::parse("A=b\nsecret"), Err(2));
    }
}
