//! Telling clients that a resource or a list has changed.

use std::fmt;
use std::sync::{Arc, OnceLock};

use mcpane_protocol::RpcError;
use serde_json::{Value, json};
use tokio::sync::broadcast::Receiver;

use crate::Call;
use crate::backplane::{Change, Hub, unavailable};
use crate::context::Context;

/// Each list, its key in a filter, and its notification.
const LISTS: [(Change, &str, &str); 3] = [
    (Change::Tools, "toolsListChanged", "notifications/tools/list_changed"),
    (Change::Prompts, "promptsListChanged", "notifications/prompts/list_changed"),
    (Change::Resources, "resourcesListChanged", "notifications/resources/list_changed"),
];
const UPDATED: &str = "notifications/resources/updated";

/// Tells the clients of every replica what has changed. A handler takes it as a parameter, and other
/// code gets it from [`App::changes`](crate::App::changes).
///
/// ```
/// async fn add_note(changes: mcpane::Changes) {
///     changes.resource("notes://today").await;
/// }
/// # mcpane::Tool::new("add-note", add_note);
/// ```
#[derive(Clone, Default)]
pub struct Changes(pub(crate) Arc<OnceLock<Arc<Hub>>>);

impl Changes {
    /// The resource at `uri` has new contents.
    pub async fn resource(&self, uri: impl Into<String>) {
        self.announce(Change::Resource(uri.into())).await;
    }

    /// The [list](crate::Resource::list) of resources has changed.
    pub async fn resources(&self) {
        self.announce(Change::Resources).await;
    }

    /// A tool has [come or gone](crate::Tool::when).
    pub async fn tools(&self) {
        self.announce(Change::Tools).await;
    }

    /// A prompt has [come or gone](crate::Prompt::when).
    pub async fn prompts(&self) {
        self.announce(Change::Prompts).await;
    }

    /// The change itself has happened, so a failure to tell of it is only logged.
    async fn announce(&self, change: Change) {
        if let Some(hub) = self.0.get() {
            let _ = hub.announce(change).await.map_err(unavailable);
        }
    }
}

impl fmt::Debug for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Changes").finish_non_exhaustive()
    }
}

/// The name of a session's setting that says it has subscribed to `uri`.
pub(crate) fn subscription(uri: &str) -> String {
    format!("subscription {uri}")
}

/// `None` once the client has left or the server stops.
async fn next(changes: &mut Receiver<Change>, call: &Call, hub: &Hub) -> Option<Change> {
    tokio::select! {
        change = changes.recv() => Some(change.unwrap_or(Change::Any)),
        () = call.cancelled() => None,
        () = hub.closing.cancelled() => None,
    }
}

/// Serves `subscriptions/listen` until it ends. `uris` are those of its filter that the caller may read.
pub(crate) async fn listen(
    id: &Value,
    filter: &Value,
    uris: Vec<&str>,
    call: &Call,
    hub: &Hub,
) -> Result<Value, RpcError> {
    let mut changes = hub.changes().await.map_err(unavailable)?;
    let lists: Vec<_> = LISTS.iter().filter(|(_, key, _)| filter[key] == true).collect();
    let mut accepted: mcpane_protocol::Object =
        lists.iter().map(|(_, key, _)| ((*key).into(), true.into())).collect();
    accepted.extend((!uris.is_empty()).then(|| ("resourceSubscriptions".into(), json!(uris))));
    let meta = json!({"io.modelcontextprotocol/subscriptionId": id});
    call.notify(
        "notifications/subscriptions/acknowledged",
        json!({"_meta": meta, "notifications": accepted}),
    )
    .await;
    while let Some(change) = next(&mut changes, call, hub).await {
        for (.., method) in lists.iter().filter(|(own, ..)| *own == change || change == Change::Any)
        {
            call.notify(method, json!({"_meta": meta})).await;
        }
        let is_meant = |uri: &&&str| {
            change == Change::Any || matches!(&change, Change::Resource(own) if own == **uri)
        };
        for uri in uris.iter().filter(is_meant) {
            call.notify(UPDATED, json!({"_meta": meta, "uri": uri})).await;
        }
    }
    Ok(json!({"_meta": meta}))
}

/// The same for a client of the older era, which hears of every list, and of the resources that its
/// session has subscribed to.
pub(crate) async fn follow(mut changes: Receiver<Change>, call: Call, context: Arc<Context>) {
    while let Some(change) = next(&mut changes, &call, &context.hub).await {
        for (.., method) in LISTS.iter().filter(|(own, ..)| *own == change || change == Change::Any)
        {
            call.notify(method, json!({})).await;
        }
        if let (Change::Resource(uri), Some(session)) = (change, call.0.client.session)
            && let Ok(Some(_)) = context.setting(session, &subscription(&uri)).await
        {
            call.notify(UPDATED, json!({"uri": uri})).await;
        }
    }
}
