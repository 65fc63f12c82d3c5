//! The host: its servers, and what they and their views share.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use mcpane_protocol::Implementation;
use tokio_util::sync::{CancellationToken, DropGuard};
use tokio_util::task::TaskTracker;

use crate::builder::{Asker, Hooks};
use crate::listener::Sites;
use crate::store::with_store;
use crate::view::{STATE_SHELF, Ticket, ViewTools};
use crate::{
    Approval, Consent, Event, HostBuilder, Limits, Lock, Result, Server, ServerConfig, Store,
    ViewTool, locked,
};

pub(crate) struct Shared {
    pub info: Implementation,
    pub limits: Limits,
    pub lock: Option<Lock>,
    pub consent: Asker,
    pub store: Arc<dyn Store>,
    pub hooks: Hooks,
    pub sites: Sites,
    pub names: Mutex<HashSet<String>>,
    pub tickets: Mutex<HashMap<String, Ticket>>,
    pub view_tools: ViewTools,
    pub stop: CancellationToken,
    /// What must end before the host has shut down.
    pub tasks: TaskTracker,
}

impl Shared {
    pub fn emit(&self, event: Event) {
        if let Some(hook) = &self.hooks.event {
            hook(event);
        }
    }

    /// `wanted`, with a number after it if another server has that name.
    pub fn claim_name(&self, wanted: &str) -> String {
        let mut names = locked(&self.names);
        let mut candidates = std::iter::once(wanted.to_owned())
            .chain((2..).map(|number| format!("{wanted} ({number})")));
        candidates.find(|name| names.insert(name.clone())).unwrap_or_default()
    }
}

/// Connects to servers and shows their views. Cloning is cheap, and dropping the last clone stops them all.
#[derive(Clone)]
pub struct Host(Arc<Inner>);

struct Inner {
    shared: Arc<Shared>,
    servers: Mutex<Vec<Server>>,
    _stop: DropGuard,
}

impl Host {
    /// A host for the page at `page_origin`, such as `http://127.0.0.1:8080`. No other page can show its views.
    pub fn builder(
        page_origin: impl Into<String>,
        consent: impl Consent,
        store: impl Store,
    ) -> HostBuilder {
        HostBuilder::new(page_origin.into(), consent, store)
    }

    pub(crate) fn new(shared: Arc<Shared>) -> Self {
        Self(Arc::new(Inner {
            _stop: shared.stop.clone().drop_guard(),
            servers: Mutex::default(),
            shared,
        }))
    }

    /// Starts connecting to a server. [`Server::ready`] says how that went.
    pub fn connect(&self, config: ServerConfig) -> Server {
        let server = Server::start(Arc::clone(&self.0.shared), config);
        locked(&self.0.servers).push(server.clone());
        self.0.shared.emit(Event::Servers);
        server
    }

    /// The servers, in the order of connecting.
    pub fn servers(&self) -> Vec<Server> {
        locked(&self.0.servers).clone()
    }

    /// The tools that mounted views provide.
    pub fn view_tools(&self) -> Vec<ViewTool> {
        self.0.shared.view_tools.all()
    }

    /// The URL of the script that defines `<mcpane-view>`.
    pub fn element_url(&self) -> String {
        format!("http://{}/element.js", self.0.shared.sites.own)
    }

    /// What the user has allowed for good.
    pub async fn approvals(&self) -> Result<Vec<Approval>> {
        self.0.shared.approvals().await
    }

    /// Takes an approval back, so that the user is asked again. A view that is running goes on until
    /// [`Call::view`](crate::Call::view) is called again.
    pub async fn revoke(&self, approval: &str) -> Result<()> {
        self.0.shared.revoke(approval).await
    }

    /// Removes the state that a call's view has stored.
    pub async fn forget(&self, call: &str) -> Result<()> {
        let call = call.to_owned();
        with_store(&self.0.shared.store, move |store| store.put(STATE_SHELF, &call, None)).await
    }

    /// Tears the views down, stops the servers, and waits until their processes have ended.
    pub async fn shutdown(&self) {
        let shared = &self.0.shared;
        shared.stop.cancel();
        shared.tasks.close();
        shared.tasks.wait().await;
    }
}
