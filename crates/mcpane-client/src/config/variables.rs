//! The variables in a config file, by the rules of the client that it belongs to.

use std::env;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};

use serde_json::Value;

use super::KnownClient::{self, ClaudeDesktop, Codex, Gemini, Goose, Opencode, VsCode, Zed};
use super::file::text_of;

const SETTINGS_FOLDERS: [&str; 6] =
    [".codex", ".cursor", ".gemini", ".opencode", ".vscode", ".zed"];

pub(super) struct Variables<'a> {
    pub client: KnownClient,
    pub file: PathBuf,
    /// The project's folder: the one that holds the file, or holds the client's own folder.
    pub workspace: PathBuf,
    is_project: bool,
    inputs: &'a Value,
}

impl<'a> Variables<'a> {
    pub fn new(
        client: KnownClient,
        file: &Path,
        project: Option<&Path>,
        inputs: &'a Value,
    ) -> Self {
        let mut own = std::path::absolute(file).unwrap_or_else(|_| file.into());
        own.pop();
        let is_in_settings =
            SETTINGS_FOLDERS.iter().any(|folder| own.ends_with(folder)) && own.pop();
        let is_project = project.is_some_and(|_| client != ClaudeDesktop)
            || is_in_settings
            || file.ends_with(".mcp.json");
        Self {
            client,
            file: file.into(),
            workspace: project.map_or(own, Into::into),
            is_project,
            inputs,
        }
    }

    /// Where the servers of a project start.
    pub fn project(&self) -> Option<PathBuf> {
        self.is_project.then(|| self.workspace.clone())
    }

    /// VS Code reads a leading `~` in a command, its arguments and its paths.
    pub fn with_home(&self, text: String) -> String {
        if self.client == VsCode { with_home(&text) } else { text }
    }
}

fn with_home(text: &str) -> String {
    let rest =
        text.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with(['/', '\\']));
    rest.zip(dirs::home_dir())
        .map_or(text.into(), |(rest, home)| format!("{}{rest}", home.display()))
}

/// The variables of one entry.
pub(super) struct Scope<'a> {
    pub variables: &'a Variables<'a>,
    /// The entry's own environment, once that is read.
    pub own: Vec<(String, String)>,
    /// What has been filled in from outside the file, by name.
    pub substituted: Vec<(String, String)>,
}

impl<'a> Scope<'a> {
    pub fn new(variables: &'a Variables) -> Self {
        Self { variables, own: Vec::new(), substituted: Vec::new() }
    }

    pub fn expand(&mut self, mut text: &str, is_argument: bool) -> Result<String, String> {
        let mut expanded = String::new();
        while let Some((start, name, end)) = self.next_reference(text, is_argument) {
            expanded += &text[..start];
            // A launcher such as mcp-remote fills this in itself, which keeps the key out of the list of processes.
            let is_its_own = is_argument && self.own(name).is_some() && env::var_os(name).is_none();
            expanded += &if is_its_own { text[start..end].into() } else { self.value(name)? };
            text = &text[end..];
        }
        Ok(expanded + text)
    }

    /// Its start, what it names, and its end.
    fn next_reference<'t>(
        &self,
        text: &'t str,
        is_argument: bool,
    ) -> Option<(usize, &'t str, usize)> {
        let client = self.variables.client;
        let openings: &[&str] = match client {
            ClaudeDesktop | Codex | Zed => &[],
            Goose if is_argument => &[],
            Opencode => &["{env:", "{file:"],
            _ => &["${"],
        };
        let braced =
            openings.iter().filter_map(|opening| text.find(opening)).min().and_then(|start| {
                let (open, close) =
                    (start + text[start..].find('{')?, start + text[start..].find('}')?);
                Some((start, &text[open + 1..close], close + 1))
            });
        // Gemini CLI leaves a bare name that is not set as it is.
        let bare = text
            .match_indices('$')
            .filter(|_| client == Gemini || client == Goose && !is_argument)
            .find_map(|(start, _)| {
                let name = text[start + 1..]
                    .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                    .next()?;
                let is_set =
                    !name.is_empty() && (env::var_os(name).is_some() || self.own(name).is_some());
                is_set.then_some((start, name, start + 1 + name.len()))
            });
        braced.into_iter().chain(bare).min()
    }

    fn own(&self, name: &str) -> Option<String> {
        self.own.iter().rfind(|(own, _)| own == name).map(|(_, value)| value.clone())
    }

    fn value(&mut self, name: &str) -> Result<String, String> {
        let Variables { workspace, file, inputs, .. } = self.variables;
        let unset =
            |variable: &str| format!("uses ${{{name}}}: set the environment variable {variable}");
        let folder = std::path::absolute(file).unwrap_or_default().with_file_name("");
        let value = match name.split_once(':').unwrap_or((name, "")) {
            ("workspaceFolder" | "workspaceRoot" | "workspacePath" | "CLAUDE_PROJECT_DIR", "") => {
                return Ok(workspace.display().to_string());
            }
            ("workspaceFolderBasename", "") => {
                return Ok(workspace.file_name().unwrap_or_default().display().to_string());
            }
            ("CLAUDE_PLUGIN_ROOT" | "extensionPath", "") => {
                return Ok(folder.components().as_path().display().to_string());
            }
            ("userHome", "") => return Ok(with_home("~")),
            ("pathSeparator" | "/", "") => return Ok(MAIN_SEPARATOR_STR.into()),
            ("file", path) if !path.is_empty() => {
                let text = text_of(&folder.join(with_home(path)))
                    .map_err(|why| format!("uses the file {path}, which {why}"))?;
                text.trim().into()
            }
            ("input", id) => {
                let variable = format!(
                    "MCPANE_INPUT_{}",
                    id.to_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_")
                );
                let input = inputs
                    .as_array()
                    .into_iter()
                    .flatten()
                    .find(|input| input["id"] == id)
                    .unwrap_or(&Value::Null);
                let value = env::var(&variable)
                    .ok()
                    .or(input["default"].as_str().map(Into::into))
                    .ok_or_else(|| unset(&variable))?;
                if input["password"] == true {
                    self.substituted.push(("password".into(), value.clone()));
                }
                value
            }
            _ => match name.strip_prefix("env:").unwrap_or(name) {
                variable if let Some((variable, default)) = variable.split_once(":-") => {
                    env::var(variable)
                        .ok()
                        .filter(|value| !value.is_empty())
                        .unwrap_or_else(|| default.into())
                }
                variable if variable.contains(':') => {
                    return Err(format!(
                        "uses ${{{name}}}, which only its own editor knows: write the value"
                    ));
                }
                variable => env::var(variable)
                    .ok()
                    .or_else(|| self.own(variable))
                    .ok_or_else(|| unset(variable))?,
            },
        };
        self.substituted.push((name.into(), value.clone()));
        Ok(value)
    }
}
