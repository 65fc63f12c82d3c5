//! One server, from start to stop, through crashes and restarts.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::Duration;

use futures_util::future::join_all;
use mcpane_client::{Client, Connector};
use mcpane_review::Catalog;
use serde_json::Value;
use tokio::sync::{Notify, OwnedMutexGuard, watch};

use crate::host::Shared;
use crate::{Actor, Call, Error, Event, Result, ServerConfig, catalog, locked, peer, review};

/// Bounds the work that a server causes by announcing changes without end.
const PAUSE_BETWEEN_REFRESHES: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// How the connection to a server stands.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Status {
    /// It is starting, or its tools and views are being read.
    Connecting,
    /// It takes calls.
    Ready,
    /// It could not be started, or has gone. [`Server::restart`] tries again, and a URL is tried by itself.
    Failed(Error),
}

#[derive(Clone)]
pub(crate) struct State {
    status: Status,
    client: Option<Client>,
    pub catalog: Arc<Catalog>,
    /// How often the server has said that its resources changed.
    pub resource_changes: u64,
}

/// One server of a [`Host`](crate::Host). Cloning is cheap.
#[derive(Clone)]
pub struct Server(Arc<Inner>);

pub(crate) struct WeakServer(Weak<Inner>);

impl WeakServer {
    pub fn upgrade(&self) -> Option<Server> {
        self.0.upgrade().map(Server)
    }
}

struct Inner {
    shared: Arc<Shared>,
    connector: Connector,
    identity: String,
    first_name: String,
    own_name: OnceLock<String>,
    state: watch::Sender<State>,
    restart: Notify,
    stale: Notify,
    changed: Notify,
    lines: Mutex<HashMap<String, Weak<tokio::sync::Mutex<()>>>>,
    decided: Mutex<HashMap<String, Result<bool>>>,
}

impl Server {
    pub(crate) fn start(shared: Arc<Shared>, config: ServerConfig) -> Self {
        let state = State {
            status: Status::Connecting,
            client: None,
            catalog: Arc::default(),
            resource_changes: 0,
        };
        let server = Self(Arc::new_cyclic(|own| Inner {
            identity: config.identity(),
            first_name: shared.claim_name(&config.label()),
            own_name: OnceLock::new(),
            state: watch::Sender::new(state),
            restart: Notify::new(),
            stale: Notify::new(),
            changed: Notify::new(),
            lines: Mutex::default(),
            decided: Mutex::default(),
            connector: Connector::new(config, peer::setup(&shared), WeakServer(own.clone())),
            shared,
        }));
        server.shared().tasks.spawn(server.clone().supervise());
        server
    }

    /// Its name, which no other server of this host has: the one it was given, else the one that it gives
    /// itself, and until then its command or address.
    pub fn name(&self) -> &str {
        self.0.own_name.get().unwrap_or(&self.0.first_name)
    }

    /// How the connection stands.
    pub fn status(&self) -> Status {
        self.0.state.borrow().status.clone()
    }

    /// The version of MCP in use.
    pub fn protocol_version(&self) -> Option<String> {
        self.0.state.borrow().client.as_ref().map(|client| client.version())
    }

    /// Its tools and views, as last read.
    pub fn catalog(&self) -> Arc<Catalog> {
        Arc::clone(&self.0.state.borrow().catalog)
    }

    /// Waits until it is no longer connecting.
    pub async fn ready(&self) -> Result<()> {
        match self.settled().await.status {
            Status::Failed(error) => Err(error),
            _ => Ok(()),
        }
    }

    /// Stops it and connects again. Calls in flight end with an error, and denied views are asked about anew.
    pub fn restart(&self) {
        if self.shared().stop.is_cancelled() {
            return;
        }
        locked(&self.0.decided).retain(|_, decided| decided.is_ok());
        self.update(|state| state.status = Status::Connecting);
        self.0.restart.notify_one();
    }

    /// Forgets its sign-in, here and where it was kept, and connects again.
    pub async fn sign_out(&self) -> Result<()> {
        self.0.connector.sign_out().await?;
        self.restart();
        Ok(())
    }

    /// Reads its tools and views again. That also happens whenever it says that they changed.
    pub async fn refresh(&self) -> Result<()> {
        let _turn = self.turn("refresh".into()).await;
        let client = self.0.state.borrow().client.clone().ok_or_else(stopped)?;
        self.adopt(&client, catalog::tools(self, &client).await?).await;
        Ok(())
    }

    async fn adopt(&self, client: &Client, tools: Vec<mcpane_review::Tool>) {
        let catalog = Arc::new(catalog::with_views(self, client, tools).await);
        if catalog != self.catalog() {
            self.update(|state| state.catalog = catalog);
            self.0.changed.notify_one();
        }
    }

    /// Its tools as they are now, since what a tool claims decides whether the user is asked.
    pub(crate) async fn current_catalog(&self) -> Result<Arc<Catalog>> {
        let State { client, catalog, .. } = self.settled().await;
        let Some(client) = client else {
            return if catalog.tools.is_empty() {
                self.ready().await.map(|()| catalog)
            } else {
                Ok(catalog)
            };
        };
        let _turn = self.turn("refresh".into()).await;
        if client.tools_are_stale() && !self.is_trusted() {
            let tools = catalog::tools(self, &client).await?;
            if tools != self.catalog().tools {
                self.adopt(&client, tools).await;
            }
        }
        Ok(self.catalog())
    }

    /// Begins a call. Nothing is sent until [`Call::run`], so its view can load while the arguments stream in.
    pub fn begin(&self, actor: Actor, tool: &str) -> Call {
        Call::new(self.clone(), actor, tool, None)
    }

    /// Brings back a call that has ended, by its [`Call::id`], to show its view with the state that it had.
    /// `outcome` is its result, or why it had none.
    pub fn restore(
        &self,
        id: &str,
        tool: &str,
        arguments: Value,
        outcome: Result<Value, String>,
    ) -> Call {
        Call::restored(self.clone(), id, tool, arguments, outcome.map_err(Error::Refused))
    }

    async fn supervise(self) {
        let Inner { shared, restart, .. } = &*self.0;
        loop {
            tokio::select! {
                () = shared.stop.cancelled() => break,
                () = restart.notified() => self.disconnect(Status::Connecting).await,
                () = self.keep_connecting() => {}
            }
        }
        self.disconnect(Status::Failed(stopped())).await;
    }

    /// Never ends. A process that crashed is left for the user to see, and a URL is tried until it answers.
    async fn keep_connecting(&self) {
        for pause in pauses() {
            let failure = self.stay_connected().await;
            let may_pass =
                matches!(failure, Error::Unreachable(_)) && self.config().endpoint().is_some();
            self.disconnect(Status::Failed(failure)).await;
            if !may_pass {
                break;
            }
            tokio::time::sleep(pause).await;
        }
        std::future::pending().await
    }

    /// Never ends. Over HTTP only a request shows that a server has come back.
    async fn await_return(&self) -> Error {
        loop {
            self.state_where(|state| matches!(state.status, Status::Failed(_))).await;
            for pause in pauses().take_while(|_| self.status() != Status::Ready) {
                tokio::time::sleep(pause).await;
                drop(self.refresh().await);
            }
        }
    }

    async fn disconnect(&self, status: Status) {
        let mut client = None;
        self.update(|state| (client, state.status) = (state.client.take(), status));
        if let Some(client) = client {
            client.close().await;
        }
    }

    /// Ends only with the connection, and says why.
    async fn stay_connected(&self) -> Error {
        let client = match self.connect().await {
            Ok(client) => client,
            Err(error) => return error,
        };
        let follow_changes = async {
            loop {
                let catalog = self.catalog();
                let first_tools =
                    catalog.views.keys().filter_map(|uri| catalog.tools_of(uri).next());
                let review_all = async {
                    join_all(first_tools.map(|tool| review::approved_view(self, tool.name())))
                        .await;
                    std::future::pending().await
                };
                let refresh_all = async {
                    while Arc::ptr_eq(&catalog, &self.catalog()) {
                        tokio::select! {
                            () = self.0.changed.notified() => continue,
                            () = self.0.stale.notified() => {}
                        }
                        if let Err(error) = self.refresh().await {
                            self.fault(
                                None,
                                &format!("The server's changed lists could not be read: {error}"),
                            );
                        }
                        tokio::time::sleep(PAUSE_BETWEEN_REFRESHES).await;
                    }
                };
                tokio::select! { () = review_all => {}, () = refresh_all => {} }
            }
        };
        tokio::select! {
            error = client.run() => error.into(),
            error = self.await_return() => error,
            error = follow_changes => error,
        }
    }

    async fn connect(&self) -> Result<Client> {
        let client = self.0.connector.connect().await.map_err(|error| match error {
            mcpane_client::Error::Interrupted(why, _) => Error::Unreachable(why),
            other => other.into(),
        })?;
        if let Some(name) =
            client.server_name().filter(|name| !self.config().is_named() && *name != self.name())
        {
            self.0.own_name.get_or_init(|| self.shared().claim_name(&name));
        }
        self.update(|state| state.client = Some(client.clone()));
        self.refresh().await?;
        self.update(|state| state.status = Status::Ready);
        Ok(client)
    }

    pub(crate) fn lists_changed(&self, of_resources: bool) {
        if of_resources {
            self.0.state.send_modify(|state| state.resource_changes += 1);
        }
        self.0.stale.notify_one();
    }

    pub(crate) async fn client(&self) -> Result<Client> {
        let State { status, client, .. } = self.settled().await;
        client.ok_or_else(|| if let Status::Failed(error) = status { error } else { stopped() })
    }

    /// Learns from a request's outcome that the server has gone, or has come back.
    pub(crate) fn note<T>(&self, client: &Client, outcome: mcpane_client::Result<T>) -> Result<T> {
        let outcome = outcome.map_err(Error::from);
        match (&outcome, self.status()) {
            _ if client.has_ended() => {}
            (Err(gone @ Error::Unreachable(_)), Status::Ready) => {
                self.update(|state| state.status = Status::Failed(gone.clone()))
            }
            (Ok(_), Status::Failed(_)) => {
                self.update(|state| state.status = Status::Ready);
                self.0.stale.notify_one();
            }
            _ => {}
        }
        outcome
    }

    pub(crate) async fn settled(&self) -> State {
        self.state_where(|state| state.status != Status::Connecting).await
    }

    pub(crate) async fn catalog_where(&self, wanted: impl Fn(&Catalog) -> bool) {
        self.state_where(|state| wanted(&state.catalog)).await;
    }

    async fn state_where(&self, wanted: impl FnMut(&State) -> bool) -> State {
        let found = self.watch().wait_for(wanted).await.map(|state| state.clone());
        found.unwrap_or_else(|_| self.0.state.borrow().clone())
    }

    pub(crate) fn watch(&self) -> watch::Receiver<State> {
        self.0.state.subscribe()
    }

    fn update(&self, change: impl FnOnce(&mut State)) {
        self.0.state.send_modify(change);
        self.shared().emit(Event::Servers);
    }

    /// Waits behind the others in a named line.
    pub(crate) async fn turn(&self, line: String) -> OwnedMutexGuard<()> {
        let line = {
            let mut lines = locked(&self.0.lines);
            lines.retain(|_, line| line.strong_count() > 0);
            let entry = lines.entry(line).or_default();
            let line = entry.upgrade().unwrap_or_default();
            *entry = Arc::downgrade(&line);
            line
        };
        line.lock_owned().await
    }

    pub(crate) fn fault(&self, call: Option<&str>, text: &str) {
        self.shared().emit(Event::Fault { server: self.name(), call, text });
    }

    pub(crate) fn shared(&self) -> &Shared {
        &self.0.shared
    }

    pub(crate) fn config(&self) -> &ServerConfig {
        self.0.connector.config()
    }

    pub(crate) fn identity(&self) -> &str {
        &self.0.identity
    }

    pub(crate) fn is_trusted(&self) -> bool {
        self.config().is_trusted()
    }

    /// The reviews that hold until the host stops, by fingerprint.
    pub(crate) fn decided(&self) -> &Mutex<HashMap<String, Result<bool>>> {
        &self.0.decided
    }
}

fn pauses() -> impl Iterator<Item = Duration> {
    std::iter::successors(Some(Duration::from_millis(500)), |pause| {
        Some(LONGEST_PAUSE.min(*pause * 2))
    })
}

fn stopped() -> Error {
    Error::Unreachable("The server was stopped.".into())
}
