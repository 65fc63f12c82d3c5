//! Reads a server's tools, and fetches their views ahead of any call.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use futures_util::{StreamExt, stream};
use mcpane_client::{Client, List, Options};
use mcpane_protocol::{RpcError, URI_SCHEME};
use mcpane_review::{Catalog, Tool, View};
use serde_json::{Value, json};

use crate::{Error, Result, Server};

const READS_AT_ONCE: usize = 8;
/// The listing only adds to a view's metadata, so a server with a great many resources is not read to the end.
const MOST_RESOURCES: usize = 10_000;
/// All of one server's views together, in messages of the largest size.
const VIEW_BUDGET: usize = 16;

pub(crate) async fn tools(server: &Server, client: &Client) -> Result<Vec<Tool>> {
    let most = server.shared().limits.server_tools;
    let listed = match server.note(client, client.list(List::Tools, most).await) {
        Err(Error::Server(error)) if error.code == RpcError::METHOD_NOT_FOUND => Vec::new(),
        listed => listed?,
    };
    if listed.len() > most {
        return Err(Error::BadAnswer(format!(
            "The server lists more than the limit of {most} tools."
        )));
    }
    let (mut tools, mut names) = (Vec::new(), HashSet::new());
    for tool in listed {
        match Tool::new(tool) {
            Some(tool) if names.insert(tool.name().to_owned()) => tools.push(tool),
            Some(tool) => server
                .fault(None, &format!("Two tools are named {}. The first is used.", tool.name())),
            None => server.fault(None, "A listed tool has no name, and is left out."),
        }
    }
    Ok(tools)
}

pub(crate) async fn with_views(server: &Server, client: &Client, tools: Vec<Tool>) -> Catalog {
    let (limits, mut catalog) = (&server.shared().limits, Catalog::default());
    catalog.tools = tools;
    let uris: BTreeSet<String> =
        catalog.tools.iter().filter_map(Tool::view_uri).map(Into::into).collect();
    if uris.is_empty() {
        return catalog;
    }
    // A server need not list its views, or have a list at all.
    let resources = client.list(List::Resources, MOST_RESOURCES).await.unwrap_or_default();
    let listing: HashMap<&str, &Value> =
        resources.iter().filter_map(|entry| Some((entry["uri"].as_str()?, entry))).collect();
    let listing = &listing;
    let reads = uris.into_iter().map(|uri| async move {
        let view = read_view(client, &uri, listing.get(uri.as_str()).copied()).await;
        (uri, view)
    });
    let budget = limits.message_bytes.saturating_mul(VIEW_BUDGET);
    let (mut reads, mut bytes) = (stream::iter(reads).buffered(READS_AT_ONCE), 0);
    while let Some((uri, view)) = reads.next().await {
        bytes += view.as_ref().map_or(0, |view| view.html.len());
        let over = || {
            Err(format!("the server's views together are larger than the limit of {budget} bytes"))
        };
        catalog.views.insert(uri, if bytes > budget { over() } else { view.map(Arc::new) });
    }
    catalog
}

async fn read_view(client: &Client, uri: &str, listed: Option<&Value>) -> Result<View, String> {
    if !uri.starts_with(URI_SCHEME) {
        return Err(format!("its URI does not start with {URI_SCHEME}"));
    }
    let read = client.request("resources/read", &json!({"uri": uri}), &Options::default()).await;
    View::new(uri, &read.map_err(|error| format!("reading it failed: {error}"))?, listed)
}
