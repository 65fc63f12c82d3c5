//! The requests of a sign-in. A server chooses their URLs, so one on the internet may not point them at this
//! machine or its network.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::redirect;
use rmcp::transport::auth::{
    OAuthHttpClient, OAuthHttpClientFuture, OAuthHttpRedirectPolicy, OAuthHttpRequest,
};
use tokio::net::lookup_host;
use url::{Host, Url};

use crate::transport::{is_loopback, web_client};

const MOST_BYTES: usize = 1 << 20;

/// How near an address is. A server may send us to nothing nearer than itself.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Eq, Ord)]
enum Nearness {
    Internet,
    Network,
    Machine,
    /// Link-local addresses, where clouds keep their machines' keys.
    Forbidden,
}

fn nearness(address: IpAddr) -> Nearness {
    match address.to_canonical() {
        own if own.is_loopback() => Nearness::Machine,
        IpAddr::V4(own) => match own.octets() {
            [0 | 224.., ..] | [169, 254, ..] => Nearness::Forbidden,
            [100, 64..128, ..] | [198, 18 | 19, ..] => Nearness::Network,
            _ if own.is_private() => Nearness::Network,
            _ => Nearness::Internet,
        },
        IpAddr::V6(own) => match own.segments() {
            [0x64, 0xff9b, 0, 0, 0, 0, ..] => nearness(IpAddr::V4((own.to_bits() as u32).into())),
            [0x2000..0x4000, ..] => Nearness::Internet,
            _ if own.is_unique_local() => Nearness::Network,
            _ => Nearness::Forbidden,
        },
    }
}

fn address_in(url: &Url) -> Option<IpAddr> {
    match url.host()? {
        Host::Domain(_) => None,
        Host::Ipv4(address) => Some(address.into()),
        Host::Ipv6(address) => Some(address.into()),
    }
}

struct Guard {
    server: Url,
}

impl Guard {
    /// Only what the user typed counts: a name that a stranger controls can resolve to anything.
    fn allows(&self, address: IpAddr) -> bool {
        let own = if is_loopback(&self.server) {
            Some(Nearness::Machine)
        } else {
            address_in(&self.server).map(nearness)
        };
        nearness(address) <= own.unwrap_or(Nearness::Internet).min(Nearness::Machine)
    }

    fn allows_url(&self, url: &Url) -> bool {
        address_in(url).is_none_or(|address| self.allows(address))
            && (!is_loopback(url) || is_loopback(&self.server))
    }

    /// The server's own name, and those of the user's proxies, lead wherever the user has set them to.
    fn trusts(&self, name: &str) -> bool {
        let proxies = std::env::vars_os().filter(|(variable, _)| {
            ["http_proxy", "https_proxy", "all_proxy"]
                .iter()
                .any(|own| variable.eq_ignore_ascii_case(own))
        });
        let mut proxies = proxies.filter_map(|(_, value)| value.into_string().ok());
        self.server.host_str() == Some(name)
            || proxies.any(|proxy| proxy.split(['/', ':', '@']).any(|part| part == name))
    }
}

struct Resolver(Arc<Guard>);

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        let guard = Arc::clone(&self.0);
        Box::pin(async move {
            let (name, is_trusted) = (name.as_str(), guard.trusts(name.as_str()));
            let found = lookup_host((name, 0)).await?;
            let allowed: Vec<SocketAddr> =
                found.filter(|own| is_trusted || guard.allows(own.ip())).collect();
            match allowed.is_empty() {
                true => Err(format!(
                    "{name} is a private address, which this server may not send you to"
                )
                .into()),
                false => Ok(Box::new(allowed.into_iter()) as Addrs),
            }
        })
    }
}

pub(super) struct Web {
    guard: Arc<Guard>,
    following: reqwest::Client,
    stopping: reqwest::Client,
}

impl Web {
    pub fn new(server: &Url) -> reqwest::Result<Self> {
        let guard = Arc::new(Guard { server: server.clone() });
        let build = |redirects| {
            let client = web_client().timeout(Duration::from_secs(30)).redirect(redirects);
            let client = if is_loopback(server) { client.no_proxy() } else { client };
            client.dns_resolver(Arc::new(Resolver(Arc::clone(&guard)))).build()
        };
        let own = Arc::clone(&guard);
        let follow = redirect::Policy::custom(move |to| {
            match own.allows_url(to.url()) && to.previous().len() < 5 {
                true => to.follow(),
                false => to.stop(),
            }
        });
        Ok(Self { following: build(follow)?, stopping: build(redirect::Policy::none())?, guard })
    }
}

impl OAuthHttpClient for Web {
    fn execute(&self, asked: OAuthHttpRequest) -> OAuthHttpClientFuture<'_> {
        Box::pin(async move {
            let follows = matches!(asked.redirect_policy, OAuthHttpRedirectPolicy::Follow);
            let request = reqwest::Request::try_from(asked.request)?;
            if !self.guard.allows_url(request.url()) {
                return Err(
                    "the server names a private address, which it may not send you to".into()
                );
            }
            let mut response =
                (if follows { &self.following } else { &self.stopping }).execute(request).await?;
            let mut whole = axum::http::Response::new(Vec::new());
            (*whole.status_mut(), *whole.headers_mut()) =
                (response.status(), response.headers().clone());
            while let Some(chunk) = response.chunk().await? {
                whole.body_mut().extend_from_slice(&chunk);
                if whole.body().len() > MOST_BYTES {
                    return Err(format!("its answer is larger than {MOST_BYTES} bytes").into());
                }
            }
            Ok(whole)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_sends_a_sign_in_to_nothing_nearer_than_itself() {
        let servers = ["https://mcp.example.com", "http://10.0.0.5", "http://localhost:3001"];
        for (target, allowed) in [
            ("https://203.0.114.7", [true, true, true]),
            ("http://192.168.1.1", [false, true, true]),
            ("http://[::ffff:10.0.0.1]", [false, true, true]),
            ("http://[64:ff9b::a00:1]", [false, true, true]),
            ("http://127.0.0.1:9", [false, false, true]),
            ("http://app.localhost", [false, false, true]),
            ("http://169.254.0.9", [false, false, false]),
            ("http://0.0.0.0", [false, false, false]),
        ] {
            let allows = |server| {
                Guard { server: Url::parse(server).unwrap() }
                    .allows_url(&Url::parse(target).unwrap())
            };
            assert_eq!(servers.map(allows), allowed, "{target}");
        }
    }
}
