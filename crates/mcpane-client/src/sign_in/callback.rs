//! The loopback page that a browser comes back to.

use std::net::Ipv4Addr;

use axum::Router;
use axum::http::{StatusCode, Uri, header};
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;
use url::Url;

use crate::transport::is_loopback;
use crate::{Error, OAuth, Result};

pub(super) struct Callback {
    socket: TcpListener,
    pub url: String,
}

impl Callback {
    pub async fn listen(oauth: &OAuth) -> Result<Self> {
        let registered = oauth.redirect_uri.as_deref().map(|text| {
            let url =
                Url::parse(text).ok().filter(|url| url.scheme() == "http" && is_loopback(url));
            url.ok_or_else(|| {
                Error::Config(
                    "The OAuth redirect must be like http://localhost:8123/callback.".into(),
                )
            })
        });
        let port = registered.transpose()?.and_then(|url| url.port_or_known_default()).unwrap_or(0);
        let busy = |error| {
            Error::Config(format!(
                "The sign-in needs port {port} ({error}). End what listens there."
            ))
        };
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(busy)?;
        let own = format!("http://{}/oauth/callback", socket.local_addr().map_err(busy)?);
        Ok(Self { socket, url: oauth.redirect_uri.clone().unwrap_or(own) })
    }

    /// The URL that the browser comes back with from `authorization`. No other page's request counts.
    pub async fn arrival(self, authorization: &str) -> Option<Url> {
        let (state, base) =
            (parameter(&Url::parse(authorization).ok()?, "state"), Url::parse(&self.url).ok()?);
        let (arrive, mut arrived) = mpsc::channel(1);
        let page = move |uri: Uri| {
            let mut url = base.clone();
            url.set_query(uri.query());
            let (status, text) = match refusal(&url) {
                _ if parameter(&url, "state") != state => (
                    StatusCode::BAD_REQUEST,
                    "No sign-in is waiting for this page. Start again.".into(),
                ),
                Some(why) => (StatusCode::OK, format!("The sign-in was refused: {why}")),
                None => (
                    StatusCode::OK,
                    "You can close this tab and go back to the conversation.".into(),
                ),
            };
            if status.is_success() {
                drop(arrive.try_send(url));
            }
            std::future::ready((status, [(header::CONNECTION, "close")], text))
        };
        let stop = CancellationToken::new();
        let serving = axum::serve(self.socket, Router::new().fallback(page));
        tokio::spawn(serving.with_graceful_shutdown(stop.clone().cancelled_owned()).into_future());
        let _stop = stop.drop_guard();
        arrived.recv().await
    }
}

/// What the provider gives as its reason, if it refused.
pub(super) fn refusal(url: &Url) -> Option<String> {
    let code = parameter(url, "error")?;
    Some(parameter(url, "error_description").map_or(code.clone(), |why| format!("{why} ({code})")))
}

fn parameter(url: &Url, name: &str) -> Option<String> {
    url.query_pairs().find(|(key, _)| key == name).map(|(_, value)| value.into())
}
