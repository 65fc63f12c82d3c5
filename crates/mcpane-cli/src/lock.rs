//! `mcpane lock`.

use std::io::{ErrorKind, Write};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use mcpane_host::{Catalog, Lock};

use crate::target::Target;
use crate::{survey, terminal};

const FILE: &str = "mcpane.lock";

/// Pin servers' views and tools in mcpane.lock, for `check --locked` and `host --locked`
#[derive(clap::Args)]
#[command(
    after_help = "Servers that the file already has, and that are not named now, keep their pins.

Example:
  mcpane lock --config .vscode/mcp.json"
)]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
}

pub fn read() -> Result<Lock> {
    read_if_present()?
        .with_context(|| format!("there is no {FILE} in this folder. Run `mcpane lock` first"))
}

fn read_if_present() -> Result<Option<Lock>> {
    let lock = match std::fs::read_to_string(FILE) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        text => text.map_err(anyhow::Error::from).and_then(|text| Ok(text.parse()?)),
    };
    lock.map(Some).with_context(|| format!("{FILE} cannot be read"))
}

pub async fn run(arguments: Arguments) -> Result<ExitCode> {
    let lock = read_if_present()?.unwrap_or_default();
    let catalogs =
        survey::catalogs(arguments.target.servers(&crate::data_dir::DataDir::usual()).await?).await;
    let pinned = catalogs.and_then(|catalogs| pin(&catalogs, lock));
    let (lock, report) = pinned.with_context(|| format!("{FILE} was left as it was"))?;

    let mut file = tempfile::Builder::new();
    #[cfg(unix)]
    file.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = file
        .tempfile_in(".")
        .with_context(|| format!("{FILE} cannot be written in this folder"))?;
    file.write_all(lock.to_string().as_bytes())?;
    file.persist(FILE)?;
    report.iter().for_each(|line| terminal::say(&terminal::printable(line)));
    Ok(ExitCode::SUCCESS)
}

fn pin(catalogs: &[(String, Arc<Catalog>)], mut lock: Lock) -> Result<(Lock, Vec<String>)> {
    let mut report = Vec::new();
    for (name, catalog) in catalogs {
        for (uri, view) in &catalog.views {
            view.as_ref()
                .map_err(|why| anyhow!("{name}: the view {uri} cannot be pinned: {why}"))?;
        }
        report.push(format!(
            "Pinned {name} (tools: {}, views: {}).",
            catalog.tools.len(),
            catalog.views.len()
        ));
        if lock.servers().any(|pinned| pinned == name) {
            report.extend(lock.drift(name, catalog).iter().map(|change| format!("  {change}")));
        }
        lock.pin(name, catalog);
    }
    Ok((lock, report))
}
