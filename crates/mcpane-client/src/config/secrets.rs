//! Masks the keys of a server's config in what quotes them.

use std::borrow::Cow;

use serde_json::Value;
use url::Url;

use super::{ServerConfig, Transport};
use crate::Error;

const MASK: &str = "[hidden]";
const SECRET_NAMES: [&str; 9] =
    ["auth", "cookie", "credential", "dsn", "key", "pass", "pwd", "secret", "token"];

/// Longest first, so that no key is left half masked because it holds another.
pub(crate) struct Secrets(Vec<String>);

/// A long run of letters and digits that no person would have typed as a word, a path or a version.
fn looks_random(text: &str) -> bool {
    let mixed = |run: &str| {
        run.bytes().any(|c| c.is_ascii_digit()) && run.bytes().any(|c| c.is_ascii_alphabetic())
    };
    let is_path = text.starts_with(['/', '.', '~', '@']) || text.contains(['\\', ' ']);
    let is_uuid = text.len() == 36 && text.bytes().all(|c| c.is_ascii_hexdigit() || c == b'-');
    is_uuid
        || !is_path
            && text
                .split(|c: char| !c.is_ascii_alphanumeric())
                .any(|run| run.len() >= 12 && mixed(run))
}

impl Secrets {
    pub fn of(config: &ServerConfig) -> Self {
        let mut secrets = Self(Vec::new());
        for (name, value) in &config.env {
            secrets.consider(&name.to_string_lossy(), &value.to_string_lossy());
        }
        for (name, value) in config.headers.iter().chain(&config.substituted) {
            secrets.consider(name, value);
        }
        config.oauth.client_secret.iter().for_each(|secret| secrets.add(secret));
        match &config.transport {
            Transport::Url(url) => secrets.consider("", url),
            Transport::Command(program, args) => {
                let mut flag = String::new();
                let line = program.to_string_lossy();
                let strays = line.split(' ').skip(1).map(Cow::from);
                for arg in strays.chain(args.iter().map(|arg| arg.to_string_lossy())) {
                    match arg.split_once(['=', ':']).filter(|(_, value)| !value.starts_with("//")) {
                        Some((name, value)) if !name.contains(' ') => {
                            secrets.consider(name, value.trim())
                        }
                        _ if !arg.starts_with('-') => secrets.consider(&flag, &arg),
                        _ => {}
                    }
                    flag = if arg.starts_with('-') && !arg.contains('=') {
                        arg.into()
                    } else {
                        String::new()
                    };
                }
            }
            Transport::Invalid(_) => {}
        }
        secrets.0.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        secrets
    }

    fn consider(&mut self, name: &str, value: &str) {
        if let Some(url) = Url::parse(value).ok().filter(Url::has_host) {
            url.password().iter().for_each(|password| self.add(password));
            let parts = url.path().split('/').chain([url.username()]);
            parts.filter(|part| looks_random(part)).for_each(|part| self.add(part));
            let written =
                url.query().unwrap_or_default().split('&').filter_map(|pair| pair.split_once('='));
            written.for_each(|(name, value)| self.consider(name, value));
            url.query_pairs()
                .filter(|(_, value)| !value.contains("://"))
                .for_each(|(name, value)| self.consider(&name, &value));
        } else if looks_random(value)
            || !value.starts_with('/')
                && SECRET_NAMES.iter().any(|sign| name.to_lowercase().contains(sign))
        {
            self.add(value);
            // What follows `Bearer` or `Basic` is quoted alone too.
            value.split_once(' ').iter().for_each(|(_, token)| self.add(token));
        }
    }

    fn add(&mut self, secret: &str) {
        if secret.len() >= 4 && !["true", "false", "none"].contains(&secret) {
            // As JSON writes it, which is how many programs quote it.
            let quoted = Value::from(secret).to_string();
            self.0.extend([secret.into(), quoted[1..quoted.len() - 1].into()]);
        }
    }

    pub fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let hide = |text: Cow<'a, str>, secret: &String| match text.contains(secret) {
            true => text.replace(secret, MASK).into(),
            false => text,
        };
        self.0.iter().fold(text.into(), hide)
    }

    /// The first `most` characters. They are masked before they are cut, so that no part of a key is left.
    pub fn start_of(&self, bytes: &[u8], most: usize) -> String {
        let room = most * 4 + self.0.first().map_or(0, String::len);
        let start = String::from_utf8_lossy(&bytes[..bytes.len().min(room)]);
        self.mask(&start).chars().take(most).collect::<String>().trim_end().into()
    }

    /// Masks an error, an error result or a log message. A good result is data, and passes whole.
    pub fn mask_message(&self, message: &mut Value) {
        let is_failed = |result: &Value| result["isError"] == true || result["status"] == "failed";
        let result = &message["result"];
        if message.get("error").is_some()
            || is_failed(result)
            || is_failed(&result["result"])
            || message["method"] == "notifications/message"
        {
            for part in ["error", "result", "params"] {
                message.get_mut(part).into_iter().for_each(|part| self.mask_strings(part));
            }
        }
    }

    fn mask_strings(&self, value: &mut Value) {
        match value {
            Value::String(text) => {
                if let Cow::Owned(masked) = self.mask(text) {
                    *text = masked;
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.mask_strings(item)),
            Value::Object(fields) => fields.values_mut().for_each(|field| self.mask_strings(field)),
            _ => {}
        }
    }

    pub fn mask_error(&self, mut error: Error) -> Error {
        use Error::{BadAnswer, Config, Interrupted, Refused, Unreachable};
        if let Refused(text)
        | Unreachable(text)
        | BadAnswer(text)
        | Interrupted(text, _)
        | Config(text) = &mut error
        {
            *text = self.mask(text).into_owned();
        }
        error
    }
}
