//! `mcpane types`.

mod module;
mod schema;

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Result, bail};

use crate::survey;
use crate::target::Target;
pub use module::{HEADER, typescript};

/// Print TypeScript types for any server's tools
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mcpane types . > tools.ts
  mcpane types http://localhost:3001/mcp
  mcpane types -- python server.py")]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
}

pub async fn run(arguments: Arguments) -> Result<ExitCode> {
    let servers = arguments.target.servers(&crate::data_dir::DataDir::usual()).await?;
    if servers.len() > 1 {
        bail!("a view calls one server, and {} were named. Name only one", servers.len());
    }
    for (_, catalog) in survey::catalogs(servers).await? {
        std::io::stdout().write_all(typescript(&catalog.tools).as_bytes())?;
    }
    Ok(ExitCode::SUCCESS)
}
