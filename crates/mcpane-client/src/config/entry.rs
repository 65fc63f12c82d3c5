//! One server's entry in a config file. The clients have different names for the same things.

use std::env;

use serde_json::Value;

use super::file::text_of;
use super::variables::{Scope, Variables};
use super::{KnownClient, OAuth, ServerConfig};

type Pairs = Vec<(String, String)>;

pub(super) struct Entry<'a> {
    fields: &'a Value,
    scope: Scope<'a>,
}

impl<'a> Entry<'a> {
    /// The error ends the sentence "Its entry in FILE …".
    pub fn read(fields: &'a Value, variables: &'a Variables) -> Result<ServerConfig, String> {
        // Zed once kept the command, its arguments and its variables in one object.
        let fields =
            Some(&fields["command"]).filter(|command| command.is_object()).unwrap_or(fields);
        let mut entry = Self { fields, scope: Scope::new(variables) };
        entry.scope.own = entry.environment()?;
        let mut config = match entry.string(&["httpUrl", "url", "serverUrl", "uri"])? {
            Some(url) => entry.remote(url)?,
            None => entry.local()?,
        };
        config.substituted = entry.scope.substituted;
        Ok(config)
    }

    fn field(&self, keys: &[&'static str]) -> Option<(&'static str, &'a Value)> {
        keys.iter()
            .find_map(|key| Some((*key, self.fields.get(key).filter(|value| !value.is_null())?)))
    }

    fn text(&mut self, key: &str, value: &Value) -> Result<String, String> {
        match value {
            Value::String(text) => self.scope.expand(text, key == "args" || key == "command"),
            Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
            _ => Err(format!("has something in \"{key}\" that is not a string")),
        }
    }

    fn string(&mut self, keys: &[&'static str]) -> Result<Option<String>, String> {
        self.field(keys).map(|(key, value)| self.text(key, value)).transpose()
    }

    fn list(&mut self, keys: &[&'static str]) -> Result<Vec<String>, String> {
        match self.field(keys) {
            None => Ok(Vec::new()),
            Some((key, Value::Array(items))) => {
                items.iter().map(|item| self.text(key, item.get("name").unwrap_or(item))).collect()
            }
            Some((key, _)) => Err(format!("has \"{key}\" that is not a list")),
        }
    }

    fn pairs(&mut self, keys: &[&'static str]) -> Result<Pairs, String> {
        match self.field(keys) {
            None => Ok(Vec::new()),
            Some((key, Value::Object(pairs))) => {
                let set = pairs.iter().filter(|(_, value)| !value.is_null());
                set.map(|(name, value)| Ok((name.clone(), self.text(key, value)?))).collect()
            }
            Some((key, _)) => Err(format!("has \"{key}\" that is not an object")),
        }
    }

    fn environment(&mut self) -> Result<Pairs, String> {
        let (variables, mut all) = (self.scope.variables, Pairs::new());
        for name in self.list(&["env_vars", "env_keys"])? {
            match env::var(&name) {
                Ok(value) => all.push((name, value)),
                // Codex passes on those that are set. Goose needs each, and takes it from its keyring.
                Err(_) if variables.client == KnownClient::Codex => {}
                Err(_) => {
                    return Err(format!(
                        "needs a secret that its client keeps: set the environment variable {name}"
                    ));
                }
            }
        }
        if let Some(file) = self
            .string(&["envFile"])?
            .map(|file| variables.workspace.join(variables.with_home(file)))
        {
            let text = text_of(&file)
                .map_err(|why| format!("names the envFile {}, which {why}", file.display()))?;
            let bad = |line| {
                format!("names the envFile {}, whose line {line} is not NAME=VALUE", file.display())
            };
            all.extend(super::env_file::parse(&text).map_err(bad)?);
        }
        all.extend(self.pairs(&["env", "environment", "envs"])?);
        if variables.client == KnownClient::VsCode
            && let Ok(inherited) = env::var("PATH")
        {
            for (_, value) in all.iter_mut().filter(|(name, _)| name.eq_ignore_ascii_case("PATH")) {
                *value = format!("{inherited}{}{value}", if cfg!(windows) { ';' } else { ':' });
            }
        }
        Ok(all)
    }

    fn local(&mut self) -> Result<ServerConfig, String> {
        let mut words = match self.fields["command"].is_array() {
            true => self.list(&["command"])?,
            false => Vec::from_iter(self.string(&["command", "cmd", "path"])?),
        };
        if words.is_empty() {
            return Err("has neither a \"command\" nor a \"url\"".into());
        }
        words.extend(self.list(&["args"])?);
        let variables = self.scope.variables;
        let mut words = words.into_iter().map(|word| variables.with_home(word));
        let mut config = ServerConfig::command(words.next().unwrap_or_default(), words);
        let folder = self
            .string(&["cwd"])?
            .map(|folder| variables.workspace.join(variables.with_home(folder)));
        (config.folder, config.is_isolated) = (folder.or_else(|| variables.project()), true);
        Ok(self.scope.own.iter().fold(config, |config, (name, value)| config.env(name, value)))
    }

    fn remote(&mut self, url: String) -> Result<ServerConfig, String> {
        let mut config = ServerConfig::url(url);
        config.is_legacy = self.fields["type"] == "sse";
        config.headers = self.pairs(&["headers", "http_headers"])?;
        for (header, variable) in self.pairs(&["env_http_headers"])? {
            config.headers.extend(env::var(variable).ok().map(|value| (header, value)));
        }
        if let Some(variable) = self.string(&["bearer_token_env_var"])? {
            let token = env::var(&variable)
                .map_err(|_| format!("takes a token: set the environment variable {variable}"))?;
            config = config.header("Authorization", format!("Bearer {token}"));
        }
        let scopes = self.list(&["scopes"])?;
        self.fields = self.field(&["oauth", "auth"]).map_or(&Value::Null, |(_, oauth)| oauth);
        let port = self.string(&["callbackPort", "callback_port"])?;
        let own_scopes = match self.fields["scopes"].is_array() {
            true => self.list(&["scopes"])?,
            false => self
                .string(&["scopes", "scope"])?
                .unwrap_or_default()
                .split_whitespace()
                .map(Into::into)
                .collect(),
        };
        Ok(config.oauth(OAuth {
            client_id: self.string(&["clientId", "client_id", "CLIENT_ID"])?,
            client_secret: self.string(&["clientSecret", "client_secret", "CLIENT_SECRET"])?,
            metadata_url: self.string(&["clientMetadataUrl"])?,
            redirect_uri: self
                .string(&["redirectUri"])?
                .or(port.map(|port| format!("http://localhost:{port}/callback"))),
            scopes: [scopes, own_scopes].concat(),
        }))
    }
}
