//! The host's loopback port: a site for each mounted view, the element's script, and view sockets.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::{Path, Request, State, WebSocketUpgrade};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::serve::ListenerExt;
use tokio::net::TcpListener;
use url::{Position, Url};

use crate::host::Shared;
use crate::{Error, Result, locked, random_id, view};

const ELEMENT: &str = include_str!("../dist/element.js");
const PROXY: &str = include_str!("../dist/proxy.js");

pub(crate) struct Sites {
    pub page_origin: String,
    pub own: SocketAddr,
    pattern: String,
    /// The policy of each mounted view, by the `Host` of its site.
    policies: Arc<Mutex<HashMap<String, String>>>,
}

/// A mounted view's site, which is served until this is dropped.
pub(crate) struct Site {
    pub origin: String,
    authority: String,
    policies: Arc<Mutex<HashMap<String, String>>>,
}

impl Drop for Site {
    fn drop(&mut self) {
        locked(&self.policies).remove(&self.authority);
    }
}

impl Sites {
    pub fn new(page_origin: String, own: SocketAddr, pattern: &str) -> Result<Self> {
        let pattern = pattern.replace("{port}", &own.port().to_string());
        let sites = Self { page_origin, own, pattern, policies: Arc::default() };
        match (sites.open(""), sites.open("")) {
            (Some(one), Some(other)) if one.origin != other.origin => Ok(sites),
            _ => Err(Error::Config(format!(
                "{:?} gives views no origins of their own. Put {{id}} in the host name: http://{{id}}.localhost:{{port}}.",
                sites.pattern
            ))),
        }
    }

    pub fn open(&self, policy: &str) -> Option<Site> {
        let url = Url::parse(&self.pattern.replace("{id}", &random_id())).ok()?;
        let authority = url[Position::BeforeHost..Position::AfterPort].to_owned();
        locked(&self.policies).insert(authority.clone(), policy.into());
        Some(Site {
            origin: url.origin().ascii_serialization(),
            authority,
            policies: Arc::clone(&self.policies),
        })
    }
}

pub(crate) async fn serve(socket: TcpListener, shared: Arc<Shared>) {
    let stop = shared.stop.clone();
    let script = [
        (header::CONTENT_TYPE, "text/javascript; charset=utf-8"),
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
    ];
    let routes = Router::new()
        .route("/element.js", get((script, ELEMENT)))
        .route("/view/{ticket}", get(view_socket))
        .layer(from_fn_with_state(Arc::clone(&shared), by_host))
        .with_state(shared);
    let socket = socket.tap_io(|stream| drop(stream.set_nodelay(true)));
    stop.run_until_cancelled(axum::serve(socket, routes).into_future()).await;
}

/// A view's site has the proxy and nothing else, and an unknown name has nothing at all.
async fn by_host(State(shared): State<Arc<Shared>>, request: Request, next: Next) -> Response {
    let sites = &shared.sites;
    let host =
        request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    if host == sites.own.to_string() {
        return next.run(request).await;
    }
    let Some(policy) = locked(&sites.policies).get(host).cloned() else {
        return (StatusCode::FORBIDDEN, "No view is mounted under this name.").into_response();
    };
    if request.uri().path() != "/" {
        return (StatusCode::NOT_FOUND, "A view is one file. Inline what it needs.")
            .into_response();
    }
    let headers = [
        ("content-security-policy", policy.as_str()),
        ("cache-control", "no-store"),
        ("origin-agent-cluster", "?1"),
        ("referrer-policy", "no-referrer"),
        ("x-dns-prefetch-control", "off"),
    ];
    let page = sites.page_origin.replace('"', "&quot;");
    let proxy = format!(
        "<!doctype html><html data-host=\"{page}\"><meta charset=utf-8><body><script>{PROXY}</script>"
    );
    (headers, Html(proxy)).into_response()
}

async fn view_socket(
    State(shared): State<Arc<Shared>>,
    Path(ticket): Path<String>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    if headers.get(header::ORIGIN).is_none_or(|origin| *origin != shared.sites.page_origin) {
        return (StatusCode::FORBIDDEN, "Only the host's own page may show its views.")
            .into_response();
    }
    let Some(ticket) = locked(&shared.tickets).get(&ticket).cloned() else {
        return (StatusCode::NOT_FOUND, "This view is gone.").into_response();
    };
    // A message somewhat over the limit is read, so that the view is told why it was refused and can go on.
    let most = shared.limits.message_bytes.saturating_mul(2).saturating_add(1 << 20);
    let upgrade = upgrade.read_buffer_size(16 << 10).max_message_size(most).max_frame_size(most);
    upgrade.on_upgrade(move |socket| shared.tasks.track_future(view::drive(socket, ticket)))
}
