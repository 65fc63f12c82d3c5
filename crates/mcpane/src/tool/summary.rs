//! JSON that is too long for a model, cut short.

use serde_json::Value;

/// The text stands beside the data, so a large result would otherwise cost a model twice its size.
pub(super) const MAX_BYTES: usize = 32 * 1024;

/// `data` with its lists, objects and strings cut, each of which says by how much.
pub(super) fn of(data: &Value) -> String {
    let mut keep = 256;
    loop {
        let text = cut(data, keep).to_string();
        if text.len() <= MAX_BYTES - 200 || keep == 0 {
            return text;
        }
        keep /= 2;
    }
}

fn cut(value: &Value, keep: usize) -> Value {
    let more =
        |count: usize, kept: usize| (count > kept).then(|| format!("… {} more", count - kept));
    match value {
        Value::Array(items) => {
            let kept = items.iter().take(keep).map(|item| cut(item, keep));
            kept.chain(more(items.len(), keep).map(Value::from)).collect()
        }
        Value::Object(fields) => {
            let kept =
                fields.iter().take(keep * 8).map(|(key, item)| (key.clone(), cut(item, keep)));
            kept.chain(more(fields.len(), keep * 8).map(|note| ("…".into(), note.into()))).collect()
        }
        Value::String(text) => match more(text.chars().count(), keep * 64) {
            Some(note) => {
                format!("{}{note} characters", text.chars().take(keep * 64).collect::<String>())
                    .into()
            }
            None => value.clone(),
        },
        _ => value.clone(),
    }
}
