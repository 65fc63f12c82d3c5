//! Where each client keeps its servers.

use std::env::var_os;
use std::path::{Path, PathBuf};

/// A client whose config files can be read.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names are the clients' own")]
pub enum KnownClient {
    ClaudeDesktop,
    ClaudeCode,
    Cursor,
    VsCode,
    Codex,
    Gemini,
    Opencode,
    Zed,
    Goose,
}

impl KnownClient {
    /// Each with its name on a command line.
    pub const ALL: [(&str, Self); 9] = [
        ("claude-desktop", Self::ClaudeDesktop),
        ("claude-code", Self::ClaudeCode),
        ("cursor", Self::Cursor),
        ("vscode", Self::VsCode),
        ("codex", Self::Codex),
        ("gemini", Self::Gemini),
        ("opencode", Self::Opencode),
        ("zed", Self::Zed),
        ("goose", Self::Goose),
    ];

    /// The one with that name in [`ALL`](Self::ALL).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, client)| *client)
    }

    /// The files that it reads when it is started in `project`, whether or not they exist. A server in a later one
    /// replaces one of the same name in an earlier one.
    pub fn files(self, project: &Path) -> Vec<PathBuf> {
        let (home, system) =
            (dirs::home_dir().unwrap_or_default(), dirs::config_dir().unwrap_or_default());
        let set_or = |variable, usual| {
            var_os(variable).filter(|own| !own.is_empty()).map_or(usual, PathBuf::from)
        };
        let dot_config = set_or("XDG_CONFIG_HOME", home.join(".config"));
        let (user, own): (Vec<PathBuf>, &[&str]) = match self {
            Self::ClaudeDesktop => (vec![system.join("Claude/claude_desktop_config.json")], &[]),
            Self::ClaudeCode => {
                (vec![set_or("CLAUDE_CONFIG_DIR", home).join(".claude.json")], &[".mcp.json"])
            }
            Self::Cursor => (vec![home.join(".cursor/mcp.json")], &[".cursor/mcp.json"]),
            Self::VsCode => (vec![system.join("Code/User/mcp.json")], &[".vscode/mcp.json"]),
            Self::Codex => (
                vec![set_or("CODEX_HOME", home.join(".codex")).join("config.toml")],
                &[".codex/config.toml"],
            ),
            Self::Gemini => (
                vec![set_or("GEMINI_CLI_HOME", home).join(".gemini/settings.json")],
                &[".gemini/settings.json"],
            ),
            Self::Opencode => {
                let user = ["config.json", "opencode.json", "opencode.jsonc"]
                    .map(|name| dot_config.join("opencode").join(name));
                let user =
                    user.into_iter().chain(var_os("OPENCODE_CONFIG").map(PathBuf::from)).collect();
                (
                    user,
                    &[
                        "opencode.json",
                        "opencode.jsonc",
                        ".opencode/opencode.json",
                        ".opencode/opencode.jsonc",
                    ],
                )
            }
            Self::Zed if cfg!(windows) => {
                (vec![system.join("Zed/settings.json")], &[".zed/settings.json"])
            }
            Self::Zed => (vec![dot_config.join("zed/settings.json")], &[".zed/settings.json"]),
            Self::Goose if cfg!(windows) => {
                (vec![system.join("Block/goose/config/config.yaml")], &[])
            }
            Self::Goose => (vec![dot_config.join("goose/config.yaml")], &[]),
        };
        let mut files: Vec<_> =
            user.into_iter().chain(own.iter().map(|name| project.join(name))).collect();
        files.dedup();
        files
    }
}
