//! `mcpane sign-out`.

use std::process::ExitCode;

use anyhow::Result;

use crate::data_dir::DataDir;
use crate::target::Target;
use crate::terminal;

/// Forget your sign-in to servers
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mcpane sign-out https://notes.example.com/mcp
  mcpane sign-out --config claude-code")]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    data_dir: DataDir,
}

pub async fn run(arguments: Arguments) -> Result<ExitCode> {
    for server in arguments.target.servers(&arguments.data_dir).await? {
        terminal::say(&match mcpane_client::sign_out(&server).await? {
            true => format!("Signed out of {}.", server.label()),
            false => format!("You were not signed in to {}.", server.label()),
        });
    }
    Ok(ExitCode::SUCCESS)
}
