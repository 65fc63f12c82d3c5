//! An app: what it offers, and the ways to run it.

use std::any::{TypeId, type_name};
use std::fmt;
use std::io::{Write, stderr, stdout};
use std::sync::{Arc, OnceLock};

use axum::Router;
use serde_json::{Value, json};
use tokio::net::TcpListener;

use crate::context::States;
use crate::http::{self, Guard, Settings, Site};
use crate::server::Server;
use crate::{
    Auth, Backplane, Changes, Error, Limits, Prompt, Resource, Result, Tool, signals, stdio, view,
};

/// An MCP server: tools with their views, resources and prompts.
///
/// Building never fails. Each way to run the app checks it first, and reports all mistakes at once.
#[must_use]
pub struct App {
    pub(crate) name: String,
    pub(crate) greeting: Value,
    pub(crate) tools: Vec<Tool>,
    pub(crate) resources: Vec<Resource>,
    pub(crate) prompts: Vec<Prompt>,
    /// Set once the app has handed it out.
    pub(crate) changes: OnceLock<Changes>,
    pub(crate) backplane: Option<Arc<dyn Backplane>>,
    pub(crate) states: States,
    pub(crate) problems: Vec<String>,
    pub(crate) guard: Guard,
    pub(crate) auth: Option<Auth>,
    pub(crate) limits: Limits,
}

impl App {
    /// An empty app. Hosts show `name`, and it is a part of each view's URI.
    pub fn new(name: impl Into<String>) -> Self {
        let name = name.into();
        Self {
            greeting: json!({"serverInfo": {"name": name}}),
            name,
            tools: Vec::new(),
            resources: Vec::new(),
            prompts: Vec::new(),
            changes: OnceLock::new(),
            backplane: None,
            states: States::new(),
            problems: Vec::new(),
            guard: Guard::default(),
            auth: None,
            limits: Limits::default(),
        }
    }

    /// The version that clients are told, such as `env!("CARGO_PKG_VERSION")`. The default is a digest
    /// of the tools and their views.
    pub fn version(mut self, version: impl Into<String>) -> Self {
        self.greeting["serverInfo"]["version"] = version.into().into();
        self
    }

    /// The name that people see.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.greeting["serverInfo"]["title"] = title.into().into();
        self
    }

    /// Tells the model how to use the tools together.
    pub fn instructions(mut self, instructions: impl Into<String>) -> Self {
        self.greeting["instructions"] = instructions.into().into();
        self
    }

    /// Adds a tool, and its view.
    pub fn tool(mut self, tool: Tool) -> Self {
        self.tools.push(tool);
        self
    }

    /// Adds a resource.
    pub fn resource(mut self, resource: Resource) -> Self {
        self.resources.push(resource);
        self
    }

    /// Adds a prompt.
    pub fn prompt(mut self, prompt: Prompt) -> Self {
        self.prompts.push(prompt);
        self
    }

    /// The way to tell clients of a change from outside a handler, as a file watcher would.
    pub fn changes(&self) -> Changes {
        self.changes.get_or_init(Changes::default).clone()
    }

    /// Shares tasks, changes and questions with the app's other replicas, which have the same name.
    pub fn backplane(mut self, backplane: impl Backplane) -> Self {
        self.backplane = Some(Arc::new(backplane));
        self
    }

    /// Makes the Redis or Valkey at `url`, such as `redis://cache:6379`, the
    /// [backplane](Self::backplane). It needs the feature `redis`.
    #[cfg(feature = "redis")]
    pub fn redis(mut self, url: impl AsRef<str>) -> Self {
        match crate::backplane::Redis::new(url.as_ref()) {
            Ok(redis) => return self.backplane(redis),
            Err(problem) => self.problems.push(problem),
        }
        self
    }

    /// Shares `state` with each handler that takes a [`State<T>`](crate::State). One value a type.
    pub fn state<T: Send + Sync + 'static>(mut self, state: T) -> Self {
        if self.states.insert(TypeId::of::<T>(), Arc::new(state)).is_some() {
            let name = type_name::<T>();
            self.problems
                .push(format!("two states have the type {name}; wrap one in a type of its own"));
        }
        self
    }

    /// Answers HTTP requests for `host`, such as `mcp.example.com`, on any port. Loopback is always
    /// allowed. This keeps nobody out: that takes [`auth`](Self::auth).
    pub fn allow_host(mut self, host: &str) -> Self {
        self.problems.extend(self.guard.allow_host(host).err());
        self
    }

    /// Lets pages of `origin`, such as `https://chat.example.com`, call the server from a browser.
    /// Pages on loopback always may.
    pub fn allow_origin(mut self, origin: &str) -> Self {
        self.problems.extend(self.guard.allow_origin(origin).err());
        self
    }

    /// Asks every HTTP request for a bearer token.
    pub fn auth(mut self, auth: Auth) -> Self {
        self.auth = Some(auth);
        self
    }

    /// Sets the limits on size, number and time.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Serves stdio if `--stdio` is among the program's arguments. Otherwise prints a URL and
    /// [serves](Self::serve) HTTP there until Ctrl-C or SIGTERM.
    ///
    /// | Flag | Variable | Default |
    /// |---|---|---|
    /// | `--bind` | `MCPANE_BIND` | `127.0.0.1` |
    /// | `--port` | `PORT` | 3001; 0 picks a free one |
    /// | `--allow-host` | `MCPANE_ALLOWED_HOSTS` | none but loopback; commas part several |
    /// | `--allow-origin` | `MCPANE_ALLOWED_ORIGINS` | the same |
    ///
    /// Other arguments are left to the app.
    pub async fn run(mut self) -> Result<()> {
        let settings = Settings::read();
        if settings.wants_stdio() {
            return self.serve_stdio().await;
        }
        self.problems.extend(settings.allow(&mut self.guard));
        let is_open = self.auth.is_none();
        let (site, address) = (Site::new(self)?, settings.address()?);
        let cannot_listen = |error| {
            Error::new(format!(
                "cannot listen on port {} of {}: {error}; set PORT to another, or to 0 for any",
                address.port(),
                address.ip()
            ))
        };
        let listener = http::bind(address).map_err(cannot_listen)?;
        let address = listener.local_addr().map_err(cannot_listen)?;
        let serve = |stop| {
            // A closed stdout is no reason to stop serving.
            let _ = writeln!(stdout(), "http://{address}{}", http::PATH);
            if is_open && !address.ip().is_loopback() {
                let warning = "whoever reaches this address can call every tool; see App::auth";
                let _ = writeln!(stderr(), "warning: {warning}");
            }
            http::serve(site, listener, stop)
        };
        // While it is being edited, an app is restarted often and has nothing to finish.
        if view::is_being_edited() {
            serve(Box::pin(std::future::pending()) as _).await;
            return Ok(());
        }
        signals::until_stopped(serve)
            .await
            .map_err(|error| Error::new(format!("cannot listen for signals: {error}")))
    }

    /// Serves `/mcp` and `/health` on `listener`. When `stop` completes it takes no more connections,
    /// lets running calls finish within the [`Limits`], and returns.
    pub async fn serve(self, listener: TcpListener, stop: impl Future<Output = ()>) -> Result<()> {
        http::serve(Site::new(self)?, listener, stop).await;
        Ok(())
    }

    /// Serves one client on stdin and stdout, until it leaves. Nobody signs in over stdio, so tools
    /// that need a scope or a [`Caller`](crate::Caller) are refused, and the others are open.
    pub async fn serve_stdio(self) -> Result<()> {
        let has_auth = self.auth.is_some();
        let (input, output) = (tokio::io::BufReader::new(tokio::io::stdin()), tokio::io::stdout());
        let serving = stdio::serve(Server::new(self, has_auth)?, input, output);
        serving.await.map_err(|error| Error::new(format!("cannot read stdin: {error}")))
    }

    /// The app as the route `/mcp`, to merge or nest in your own router. The checks of `Host`, `Origin`
    /// and tokens come with it, and apply to that route alone. Connections, a health route and stopping
    /// are then yours.
    ///
    /// ```
    /// use mcpane::axum::{Router, routing::get};
    ///
    /// let site: Router = Router::new()
    ///     .route("/", get(async || "Hello"))
    ///     .merge(mcpane::App::new("shop").allow_host("shop.example.com").router()?);
    /// # Ok::<(), mcpane::Error>(())
    /// ```
    pub fn router<S: Clone + Send + Sync + 'static>(self) -> Result<Router<S>> {
        Ok(Site::new(self)?.router)
    }
}

impl fmt::Debug for App {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("App")
            .field("name", &self.name)
            .field("tools", &self.tools)
            .finish_non_exhaustive()
    }
}
