//! An issuer's public keys: found through its metadata, cached, and fetched again as they rotate.

use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use jsonwebtoken::jwk::{Jwk, KeyAlgorithm, PublicKeyUse};
use jsonwebtoken::{DecodingKey, Header};
use reqwest::{Client, Url, redirect};
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::Mutex;
use tokio::time::Instant;

use crate::ToolError;
use crate::http::is_loopback;

/// How long a key that the issuer has withdrawn is still believed.
const FRESH: Duration = Duration::from_secs(5 * 60);
/// The same, while the issuer cannot be reached.
const USABLE: Duration = Duration::from_secs(60 * 60);
/// Anyone can send a token with a made-up key id, and must not make us flood the issuer.
const PAUSE: Duration = Duration::from_secs(10);
/// Common firewalls refuse a request that has none.
const USER_AGENT: &str = concat!("mcpane/", env!("CARGO_PKG_VERSION"));
const FETCH_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_DOCUMENT_BYTES: usize = 1 << 20;

pub(super) struct Key {
    id: Option<String>,
    algorithm: Option<KeyAlgorithm>,
    pub(super) public: DecodingKey,
}

impl Key {
    fn read(value: &Value) -> Option<Self> {
        let jwk = Jwk::deserialize(value).ok()?;
        let public = DecodingKey::from_jwk(&jwk).ok()?;
        let signs = jwk.common.public_key_use.is_none_or(|own| own == PublicKeyUse::Signature);
        signs.then_some(Self { id: jwk.common.key_id, algorithm: jwk.common.key_algorithm, public })
    }

    pub(super) fn fits(&self, header: &Header) -> bool {
        (header.kid.is_none() || header.kid == self.id)
            && self.public.family() == header.alg.family()
            && self.algorithm.is_none_or(|own| own == header.alg.into())
    }
}

type Fetched = Option<(Instant, Arc<[Key]>)>;

pub(super) struct Keys {
    fetched: Arc<RwLock<Fetched>>,
    /// Whoever holds it is the only one to fetch.
    fetcher: Arc<Mutex<Fetcher>>,
}

struct Fetcher {
    client: Client,
    issuer: String,
    issuer_url: Url,
    jwks_url: Option<Url>,
    last_try: Option<Instant>,
}

pub(super) fn secure_url(role: &str, text: &str) -> Result<Url, String> {
    let is_secure = |url: &Url| {
        url.scheme() == "https" || url.scheme() == "http" && url.host_str().is_some_and(is_loopback)
    };
    Url::parse(text).ok().filter(is_secure).ok_or_else(|| {
        format!("the {role} {text:?} must be an https URL, or an http one on loopback")
    })
}

impl Keys {
    /// Nothing is fetched yet, so that an app starts while its issuer is down.
    pub(super) fn new(issuer: &str, jwks_url: Option<&str>) -> Result<Self, String> {
        let issuer_url = secure_url("issuer", issuer)?;
        let jwks_url = jwks_url.map(|url| secure_url("JWKS URL", url)).transpose()?;
        let mut client = Client::builder()
            .user_agent(USER_AGENT)
            .timeout(FETCH_TIMEOUT)
            .redirect(redirect::Policy::none());
        if jwks_url.as_ref().unwrap_or(&issuer_url).host_str().is_some_and(is_loopback) {
            client = client.no_proxy();
        }
        let client = client.build().map_err(|error| {
            format!("HTTPS is unusable ({}); install CA certificates", ToolError::from(error))
        })?;
        let fetcher =
            Fetcher { client, issuer: issuer.to_owned(), issuer_url, jwks_url, last_try: None };
        Ok(Self { fetched: Arc::default(), fetcher: Arc::new(Mutex::new(fetcher)) })
    }

    /// The keys to check a token with `header` against, or `None` if the issuer cannot be reached.
    pub(super) async fn current(&self, header: &Header) -> Option<Arc<[Key]>> {
        let fitting = |age| self.cached(age).filter(|all| all.iter().any(|key| key.fits(header)));
        if let Some(keys) = fitting(FRESH) {
            return Some(keys);
        }
        let mut fetcher = match (self.fetcher.clone().try_lock_owned(), fitting(USABLE)) {
            (Ok(fetcher), _) => fetcher,
            (Err(_), Some(keys)) => return Some(keys),
            (Err(_), None) => self.fetcher.clone().lock_owned().await,
        };
        if fetcher.last_try.is_none_or(|last| last.elapsed() >= PAUSE) {
            let fetched = self.fetched.clone();
            // Spawned, since others wait for it and this request may be dropped.
            let fetching = tokio::spawn(async move {
                match fetcher.fetch().await {
                    Ok(keys) => {
                        *fetched.write().unwrap_or_else(PoisonError::into_inner) =
                            Some((Instant::now(), keys));
                    }
                    Err(cause) => tracing::error!(?cause, "cannot fetch the issuer's keys"),
                }
                fetcher.last_try = Some(Instant::now());
            });
            let _ = fetching.await;
        }
        // With old keys, a token that fits none may still be good, and its user must not be signed out.
        fitting(USABLE).or_else(|| self.cached(FRESH))
    }

    fn cached(&self, max_age: Duration) -> Option<Arc<[Key]>> {
        let fetched = self.fetched.read().unwrap_or_else(PoisonError::into_inner);
        fetched.as_ref().filter(|(at, _)| at.elapsed() < max_age).map(|(_, keys)| keys.clone())
    }
}

impl Fetcher {
    async fn fetch(&self) -> Result<Arc<[Key]>, String> {
        let url = match &self.jwks_url {
            Some(url) => url.clone(),
            None => self.discover().await?,
        };
        match &self.get(url.as_str()).await?["keys"] {
            Value::Array(keys) => Ok(keys.iter().filter_map(Key::read).collect()),
            _ => Err(format!("{url} has no list of keys")),
        }
    }

    async fn discover(&self) -> Result<Url, String> {
        let origin = self.issuer_url.origin().ascii_serialization();
        let path = self.issuer_url.path().trim_end_matches('/');
        let mut causes = Vec::new();
        for url in [
            format!("{origin}/.well-known/oauth-authorization-server{path}"),
            format!("{origin}{path}/.well-known/openid-configuration"),
        ] {
            causes.push(match self.get(&url).await {
                Ok(found) if found["issuer"] != self.issuer => {
                    format!("{url} is of the issuer {}; give that to Auth::oauth", found["issuer"])
                }
                Ok(found) => match found["jwks_uri"].as_str() {
                    Some(url) => return secure_url("jwks_uri", url),
                    None => format!("{url} has no jwks_uri; set Auth::jwks_url"),
                },
                Err(cause) => cause,
            });
        }
        Err(causes.join("; "))
    }

    async fn get(&self, url: &str) -> Result<Value, String> {
        let failed = |error| ToolError::from(error).to_string();
        let mut response = self.client.get(url).send().await.map_err(failed)?;
        if !response.status().is_success() {
            return Err(format!("{url} answered {}", response.status()));
        }
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            body.extend(chunk);
            if body.len() > MAX_DOCUMENT_BYTES {
                return Err(format!("{url} is larger than 1 MiB"));
            }
        }
        serde_json::from_slice(&body).map_err(|error| format!("{url} is not JSON: {error}"))
    }
}
