//! `mcpane config`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use url::Url;

use crate::project::Project;
use crate::terminal;

/// Print the snippet that adds a project's release binary, or an app at a URL, to a client
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mcpane config claude-desktop
  mcpane config vscode examples/clock
  mcpane config codex --url https://notes.example.com/mcp --name notes")]
pub struct Arguments {
    client: Client,
    /// The project's folder
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// Connect to the app at this URL, instead of starting the binary
    #[arg(long, value_parser = web_url)]
    url: Option<String>,
    /// What the client calls the app [default: the name of the project's binary]
    #[arg(long)]
    name: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Client {
    #[value(alias = "claude")]
    ClaudeDesktop,
    #[value(alias = "vs-code")]
    Vscode,
    Cursor,
    Goose,
    ClaudeCode,
    Codex,
    #[value(alias = "gemini-cli")]
    Gemini,
    Opencode,
}

#[derive(Clone, Copy)]
enum Server<'a> {
    Binary(&'a str),
    Url(&'a str),
}

/// It is kept as it was typed, since Claude derives a view's domain from those very characters.
fn web_url(text: &str) -> Result<String, &'static str> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.map(|_| text.into()).ok_or("give a whole URL, such as https://notes.example.com/mcp")
}

pub async fn run(Arguments { client, dir, url, name }: Arguments) -> Result<ExitCode> {
    if let Some(url) = url {
        let name = match name {
            Some(name) => name,
            None => Project::at(&dir).await.context("give --name, or a project's folder")?.name,
        };
        return print(client, &name, Server::Url(&url));
    }
    let Project { name: program, target, npm, .. } = Project::at(&dir).await?;
    let binary = target.join("release").join(format!("{program}{}", std::env::consts::EXE_SUFFIX));
    let command = binary.to_str().context("the binary's path is not UTF-8")?;
    let code = print(client, &name.unwrap_or(program), Server::Binary(command))?;
    if !binary.is_file() {
        let first = if npm.is_some() { "Bundle the view, then run" } else { "Run" };
        terminal::say(&format!("The binary is not built yet. {first} `cargo build --release`."));
    }
    Ok(code)
}

fn print(client: Client, name: &str, server: Server) -> Result<ExitCode> {
    writeln!(std::io::stdout(), "{}", snippet(client, name, server))?;
    terminal::say(&match (client, server) {
        (Client::ClaudeDesktop, Server::Url(_)) => {
            "Claude's file takes no URL. Add this under Settings, Connectors, as a custom connector.".into()
        }
        _ => format!("Merge this into {}.", place(client)),
    });
    Ok(ExitCode::SUCCESS)
}

/// A JSON string is a string in YAML and TOML too.
fn snippet(client: Client, name: &str, server: Server) -> String {
    let (args, quoted) = (json!(["--stdio"]), json!(name));
    let under = |key: &str, entry: Value| format!("{:#}", json!({key: {name: entry}}));
    let typed = || match server {
        Server::Binary(command) => json!({"type": "stdio", "command": command, "args": args}),
        Server::Url(url) => json!({"type": "http", "url": url}),
    };
    let goose = |transport: String| {
        format!(
            "extensions:\n  {quoted}:\n    name: {quoted}\n    description: {quoted}\n    {transport}\n    \
             enabled: true\n    timeout: 300"
        )
    };
    match (client, server) {
        (Client::ClaudeDesktop | Client::Cursor | Client::Gemini, Server::Binary(command)) => {
            under("mcpServers", json!({"command": command, "args": args}))
        }
        (Client::ClaudeDesktop, Server::Url(url)) => url.into(),
        (Client::Cursor, Server::Url(url)) => under("mcpServers", json!({"url": url})),
        (Client::Gemini, Server::Url(url)) => under("mcpServers", json!({"httpUrl": url})),
        (Client::Vscode, _) => under("servers", typed()),
        (Client::ClaudeCode, _) => under("mcpServers", typed()),
        (Client::Opencode, Server::Binary(command)) => {
            under("mcp", json!({"type": "local", "command": [command, "--stdio"]}))
        }
        (Client::Opencode, Server::Url(url)) => under("mcp", json!({"type": "remote", "url": url})),
        (Client::Codex, Server::Binary(command)) => {
            format!("[mcp_servers.{quoted}]\ncommand = {}\nargs = {args}", json!(command))
        }
        (Client::Codex, Server::Url(url)) => {
            format!("[mcp_servers.{quoted}]\nurl = {}", json!(url))
        }
        (Client::Goose, Server::Binary(command)) => {
            goose(format!("type: stdio\n    cmd: {}\n    args: {args}", json!(command)))
        }
        (Client::Goose, Server::Url(url)) => {
            goose(format!("type: streamable_http\n    uri: {}", json!(url)))
        }
    }
}

fn place(client: Client) -> &'static str {
    match client {
        Client::ClaudeDesktop => {
            "claude_desktop_config.json (Settings, Developer, Edit Config), and restart Claude"
        }
        Client::Vscode => ".vscode/mcp.json",
        Client::Cursor => ".cursor/mcp.json, in your project or your home folder",
        Client::Goose => "~/.config/goose/config.yaml, and restart Goose",
        Client::ClaudeCode => ".mcp.json, in your project",
        Client::Codex => "~/.codex/config.toml",
        Client::Gemini => ".gemini/settings.json, in your project or your home folder",
        Client::Opencode => "opencode.json, in your project or in ~/.config/opencode",
    }
}
