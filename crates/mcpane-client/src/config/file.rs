//! Finds the servers in a client's config file.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::entry::Entry;
use super::variables::Variables;
use super::{KnownClient, ServerConfig, Transport};
use crate::{Error, Result};

const MOST_BYTES: u64 = 16 << 20;
const TOOL_FILTERS: [&str; 6] = [
    "enabled_tools",
    "disabled_tools",
    "includeTools",
    "excludeTools",
    "available_tools",
    "disabledTools",
];

/// What config files hold.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct ConfigFiles {
    /// A bad entry is among them, and fails with its reason when it is connected to.
    pub servers: Vec<ServerConfig>,
    /// A sentence for each thing that was left out.
    pub notes: Vec<String>,
}

impl ConfigFiles {
    /// One file of any [known client](KnownClient), which is told by the file's name and shape.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let (path, mut found) = (path.as_ref(), Self::default());
        let file = parse(path)?;
        found.add_lists(path, &file, owner(path, &file), None, &[&file]);
        found.add_projects(path, &file, None);
        let lists = "mcpServers, servers, mcp, mcp_servers, context_servers or extensions";
        found.or(|| {
            format!("{} has no enabled server. They are looked for in {lists}.", path.display())
        })
    }

    /// The servers that `client` has when it is started in the folder `project`.
    pub fn of(client: KnownClient, project: &Path) -> Result<Self> {
        let (files, mut found) = (client.files(project), Self::default());
        let parsed = files.iter().filter(|path| path.exists()).map(|path| Ok((path, parse(path)?)));
        let mut parsed = parsed.collect::<Result<Vec<_>>>()?;
        // In these two, a later file may change single settings of an earlier one's server.
        let mut earlier = HashMap::<String, Value>::new();
        for (_, file) in &mut parsed {
            let list = match client {
                KnownClient::Codex => file.get_mut("mcp_servers"),
                KnownClient::Opencode => file.get_mut("mcp"),
                _ => None,
            };
            for (name, entry) in list.and_then(Value::as_object_mut).into_iter().flatten() {
                let whole = earlier.entry(name.clone()).or_default();
                merge(whole, entry.take());
                entry.clone_from(whole);
            }
        }
        let all: Vec<_> = parsed.iter().map(|(_, file)| file).collect();
        for (path, file) in &parsed {
            found.add_lists(path, file, client, Some(project), &all);
        }
        for (path, file) in &parsed {
            found.add_projects(path, file, Some(project));
        }
        let places: Vec<_> = files.iter().map(|path| path.display().to_string()).collect();
        found.or(|| format!("No enabled server is in {}.", places.join(" or ")))
    }

    fn or(self, why: impl FnOnce() -> String) -> Result<Self> {
        match self.servers.is_empty() {
            true => Err(Error::Config([vec![why()], self.notes].concat().join(" "))),
            false => Ok(self),
        }
    }

    fn add_lists(
        &mut self,
        path: &Path,
        file: &Value,
        client: KnownClient,
        project: Option<&Path>,
        all: &[&Value],
    ) {
        let mut lists =
            vec!["/mcpServers", "/servers", "/mcp/servers", "/mcp_servers", "/context_servers"];
        lists.extend((client == KnownClient::Opencode).then_some("/mcp"));
        lists.extend((client == KnownClient::Goose).then_some("/extensions"));
        // A plugin's file is the list itself.
        let is_entry = |entry: &Value| entry["command"].is_string() || entry["url"].is_string();
        if lists.iter().all(|list| file.pointer(list).is_none())
            && entries(file).any(|(_, entry)| is_entry(entry))
        {
            lists.push("");
        }
        if client == KnownClient::Opencode && entries(&file["tools"]).next().is_some() {
            self.notes.push(format!(
                "{} has \"tools\", which is not applied: all tools are used.",
                path.display()
            ));
        }
        let inputs = file.get("inputs").unwrap_or(&file["mcp"]["inputs"]);
        let variables = Variables::new(client, path, project, inputs);
        for (place, list) in lists.iter().filter_map(|place| Some((place, file.pointer(place)?))) {
            if !list.is_object() && !list.is_null() {
                self.notes.push(format!(
                    "In {}, \"{}\" is not an object, and is left out.",
                    path.display(),
                    &place[1..]
                ));
            }
            for (name, entry) in entries(list) {
                let is_barred = all.iter().any(|file| bars(file, name, project));
                self.add_entry(name, entry, &variables, is_barred, project.is_some());
            }
        }
    }

    /// Claude Code keeps each project's own servers in the user's file.
    fn add_projects(&mut self, path: &Path, file: &Value, only: Option<&Path>) {
        for (folder, settings) in entries(&file["projects"]) {
            let (folder, servers) = (PathBuf::from(folder), &settings["mcpServers"]);
            let count = entries(servers).count();
            if only.is_some_and(|project| !project.starts_with(&folder)) {
                let note = || {
                    format!(
                        "The servers of the project {} ({count}) are left out. For those of every project, name {}.",
                        folder.display(),
                        path.display()
                    )
                };
                self.notes.extend((count > 0).then(note));
                continue;
            }
            let variables =
                Variables::new(KnownClient::ClaudeCode, path, Some(&folder), &Value::Null);
            for (name, entry) in entries(servers) {
                let is_off = settings["disabledMcpServers"]
                    .as_array()
                    .is_some_and(|off| off.contains(&name.as_str().into()));
                self.add_entry(name, entry, &variables, is_off, only.is_some());
            }
        }
    }

    fn add_entry(
        &mut self,
        name: &str,
        entry: &Value,
        variables: &Variables,
        is_off: bool,
        replaces: bool,
    ) {
        let file = variables.file.display();
        if replaces
            && let Some(earlier) =
                self.servers.iter().position(|server| server.name.as_deref() == Some(name))
        {
            drop(self.servers.remove(earlier));
            self.notes
                .push(format!("{name:?} in {file} overrides an earlier server of that name."));
        }
        let is_built_in = matches!(
            entry["type"].as_str(),
            Some("builtin" | "platform" | "frontend" | "inline_python" | "sdk")
        ) || variables.client == KnownClient::Zed
            && entry.get("command").or(entry.get("url")).is_none();
        if is_off || entry["disabled"] == true || entry["enabled"] == false {
            return self.notes.push(format!("{name:?} in {file} is turned off, and is left out."));
        } else if is_built_in {
            return self.notes.push(format!(
                "{name:?} in {file} is run by its client or an extension, and is left out."
            ));
        }
        for filter in TOOL_FILTERS
            .iter()
            .filter(|key| entry[key].as_array().is_some_and(|tools| !tools.is_empty()))
        {
            self.notes.push(format!("{name:?} in {file} has \"{filter}\", which is not applied: all of its tools are used."));
        }
        let invalid =
            |why| ServerConfig::new(Transport::Invalid(format!("Its entry in {file} {why}.")));
        self.servers.push(Entry::read(entry, variables).unwrap_or_else(invalid).name(name));
    }
}

/// Whether a file turns a server off by its name, whichever file defines it.
fn bars(file: &Value, name: &str, project: Option<&Path>) -> bool {
    let has = |list: &Value| list.as_array().map(|names| names.contains(&name.into()));
    let mut own = entries(&file["projects"])
        .filter(|(folder, _)| project.is_some_and(|own| own.starts_with(folder)));
    has(&file["mcp"]["allowed"]) == Some(false)
        || has(&file["mcp"]["excluded"]) == Some(true)
        || own.any(|(_, settings)| {
            ["disabledMcpServers", "disabledMcpjsonServers"]
                .iter()
                .any(|list| has(&settings[list]) == Some(true))
        })
}

fn merge(whole: &mut Value, part: Value) {
    match (whole, part) {
        (Value::Object(whole), Value::Object(part)) => part
            .into_iter()
            .for_each(|(key, value)| merge(whole.entry(key).or_insert(Value::Null), value)),
        (whole, part) => *whole = part,
    }
}

fn entries(list: &Value) -> impl Iterator<Item = (&String, &Value)> {
    list.as_object().into_iter().flatten()
}

pub(super) fn text_of(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path)
        .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
    match read.map_err(|error| format!("cannot be read: {error}"))? as u64 {
        0..=MOST_BYTES => Ok(encoding_rs::UTF_8.decode(&bytes).0.into()),
        _ => Err(format!("is larger than the limit of {MOST_BYTES} bytes")),
    }
}

fn parse(path: &Path) -> Result<Value> {
    let parsed = text_of(path).and_then(|text| {
        // These two parsers' own messages quote the line, which may hold a key.
        let invalid = |format, line: Option<usize>| {
            format!("is not valid {format}, at line {}", line.unwrap_or(1))
        };
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("toml") => toml::from_str(&text).map_err(|error| {
                let before = error.span().and_then(|span| text.get(..span.start));
                invalid("TOML", before.map(|before| before.split('\n').count()))
            }),
            Some("yaml" | "yml") => serde_norway::from_str(&text)
                .map_err(|error| invalid("YAML", error.location().map(|at| at.line()))),
            _ => jsonc_parser::parse_to_serde_value(&text, &Default::default())
                .map_err(|error| format!("is not valid JSON: {error}")),
        }
    });
    parsed.map_err(|why| Error::Config(format!("{} {why}.", path.display())))
}

/// Whose file it is. Claude Code's rules are the widest, and serve for a file that could be anybody's.
fn owner(path: &Path, file: &Value) -> KnownClient {
    let is_in = |folder| path.parent().is_some_and(|parent| parent.ends_with(folder));
    let has =
        |list: &str, key: &str| entries(&file[list]).any(|(_, entry)| entry.get(key).is_some());
    match () {
        () if file.get("mcp_servers").is_some() => KnownClient::Codex,
        () if file.get("context_servers").is_some() => KnownClient::Zed,
        () if has("extensions", "type") => KnownClient::Goose,
        () if file.get("servers").or(file["mcp"].get("servers")).is_some() => KnownClient::VsCode,
        () if has("mcp", "type") => KnownClient::Opencode,
        () if is_in(".gemini")
            || file.get("mcp").is_some()
            || has("mcpServers", "httpUrl")
            || has("mcpServers", "trust") =>
        {
            KnownClient::Gemini
        }
        () if is_in(".cursor") => KnownClient::Cursor,
        () if path.ends_with("claude_desktop_config.json") => KnownClient::ClaudeDesktop,
        () => KnownClient::ClaudeCode,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_users_file_turns_off_a_server_that_a_project_defines() {
        let claude = json!({"projects": {"/shop": {"disabledMcpjsonServers": ["a"]}}});
        let is_off = |file: &Value, name, folder| bars(file, name, Some(Path::new(folder)));
        assert!(
            is_off(&claude, "a", "/shop")
                && !is_off(&claude, "b", "/shop")
                && !is_off(&claude, "a", "/other")
        );
        assert!(is_off(&json!({"mcp": {"excluded": ["a"]}}), "a", "/shop"));
    }
}
