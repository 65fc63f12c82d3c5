//! A host's settings.

use std::net::Ipv4Addr;
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use mcpane_protocol::{Implementation, Object};
use serde_json::Value;
use tokio::net::TcpListener;
use url::Url;

use crate::host::Shared;
use crate::listener::{self, Sites};
use crate::{Answer, Call, Consent, Error, Event, Host, Limits, Lock, Question, Result, Store};

pub(crate) type Asker = Box<dyn Fn(Question) -> BoxFuture<'static, Answer> + Send + Sync>;
type Sampler = Box<dyn Fn(Value) -> BoxFuture<'static, Result<Value, String>> + Send + Sync>;
type FromView<T> = Box<dyn Fn(&Call, T) + Send + Sync>;
type Observer = Box<dyn Fn(Event) + Send + Sync>;

/// What the embedder takes on. A view is told of a capability only if its hook is set.
#[derive(Default)]
pub(crate) struct Hooks {
    pub event: Option<Observer>,
    pub message: Option<FromView<Value>>,
    pub model_context: Option<FromView<Object>>,
    pub sampling: Option<Sampler>,
}

/// A host's settings. It comes from [`Host::builder`].
#[must_use]
pub struct HostBuilder {
    page_origin: String,
    consent: Asker,
    store: Arc<dyn Store>,
    info: Implementation,
    port: u16,
    sandbox_origin: String,
    limits: Limits,
    lock: Option<Lock>,
    hooks: Hooks,
}

impl HostBuilder {
    pub(crate) fn new(page_origin: String, consent: impl Consent, store: impl Store) -> Self {
        let consent = Arc::new(consent);
        Self {
            page_origin,
            consent: Box::new(move |question| {
                let consent = Arc::clone(&consent);
                async move { consent.ask(question).await }.boxed()
            }),
            store: Arc::new(store),
            info: Implementation::new("mcpane", env!("CARGO_PKG_VERSION")),
            port: 0,
            sandbox_origin: "http://{id}.localhost:{port}".into(),
            limits: Limits::default(),
            lock: None,
            hooks: Hooks::default(),
        }
    }

    /// The name and version that servers and views are told.
    pub fn info(mut self, name: impl Into<String>, version: impl Into<String>) -> Self {
        self.info = Implementation::new(name, version);
        self
    }

    /// The loopback port for sandboxes and view sockets. By default a free one is picked.
    pub fn port(mut self, port: u16) -> Self {
        self.port = port;
        self
    }

    /// The origin of a mounted view, in which `{id}` is random and `{port}` is the host's port. The default is
    /// `http://{id}.localhost:{port}`. Each such name must lead to that port, and be a site of its own.
    pub fn sandbox_origin(mut self, pattern: impl Into<String>) -> Self {
        self.sandbox_origin = pattern.into();
        self
    }

    /// Replaces the default limits.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Refuses any view that differs from its pin.
    pub fn locked(mut self, lock: Lock) -> Self {
        self.lock = Some(lock);
        self
    }

    /// Hears of changes, traffic and faults. It must not block.
    pub fn on_event(mut self, hook: impl Fn(Event) + Send + Sync + 'static) -> Self {
        self.hooks.event = Some(Box::new(hook));
        self
    }

    /// Lets views send messages in the user's name. The hook gets a list of text and image blocks.
    pub fn on_message(mut self, hook: impl Fn(&Call, Value) + Send + Sync + 'static) -> Self {
        self.hooks.message = Some(Box::new(hook));
        self
    }

    /// Lets views give the model context. The hook gets `content` and `structuredContent`, which replace
    /// that call's earlier context.
    pub fn on_model_context(
        mut self,
        hook: impl Fn(&Call, Object) + Send + Sync + 'static,
    ) -> Self {
        self.hooks.model_context = Some(Box::new(hook));
        self
    }

    /// Lets views and servers use the model. The hook gets the parameters of `sampling/createMessage`, and
    /// gives its result.
    pub fn on_sampling<R>(mut self, hook: impl Fn(Value) -> R + Send + Sync + 'static) -> Self
    where
        R: Future<Output = Result<Value, String>> + Send + 'static,
    {
        self.hooks.sampling = Some(Box::new(move |params| hook(params).boxed()));
        self
    }

    /// Starts listening on loopback.
    pub async fn start(self) -> Result<Host> {
        let Self { page_origin, consent, store, info, port, sandbox_origin, limits, lock, hooks } =
            self;
        let page =
            Url::parse(&page_origin).map(|url| url.origin()).ok().filter(url::Origin::is_tuple);
        let page = page.ok_or_else(|| {
            Error::Config(format!("{page_origin:?} is no origin. Give that of your page, such as http://127.0.0.1:8080."))
        })?;
        let busy = |error| {
            Error::Config(format!(
                "The host cannot listen on port {port} ({error}). Choose another."
            ))
        };
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(busy)?;
        let sites = Sites::new(
            page.ascii_serialization(),
            socket.local_addr().map_err(busy)?,
            &sandbox_origin,
        )?;
        let shared = Arc::new(Shared {
            info,
            limits,
            lock,
            consent,
            store,
            hooks,
            sites,
            names: Default::default(),
            tickets: Default::default(),
            view_tools: Default::default(),
            stop: Default::default(),
            tasks: Default::default(),
        });
        tokio::spawn(listener::serve(socket, Arc::clone(&shared)));
        Ok(Host::new(shared))
    }
}
