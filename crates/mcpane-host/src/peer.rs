//! The host's side of a connection: what it tells a server of itself, hears from it, and answers.

use futures_util::future::BoxFuture;
use mcpane_client::{Heard, Peer, Setup};
use mcpane_protocol::{EXTENSION_ID, MIME_TYPE, RpcError};
use serde_json::{Value, json};

use crate::gate::{self, Pass, Petition, Rule};
use crate::host::Shared;
use crate::server::WeakServer;
use crate::{Actor, Answer, Ask, Error, Event, Result, Route, Server};

pub(crate) fn setup(shared: &Shared) -> Setup {
    let mut setup = Setup::new("", "");
    (setup.info, setup.limits) = (shared.info.clone(), shared.limits.wire());
    setup.capabilities.insert("elicitation".into(), json!({"form": {}, "url": {}}));
    setup
        .capabilities
        .insert("extensions".into(), json!({EXTENSION_ID: {"mimeTypes": [MIME_TYPE]}}));
    if shared.hooks.sampling.is_some() {
        setup.capabilities.insert("sampling".into(), json!({}));
    }
    setup
}

impl Peer for WeakServer {
    fn hear(&self, heard: Heard) {
        let Some(own) = self.upgrade() else { return };
        let (server, shared) = (own.name(), own.shared());
        let traffic =
            |route, message| shared.emit(Event::Traffic { server, call: None, route, message });
        match heard {
            Heard::Sent(message) => traffic(Route::HostServer, message),
            Heard::Received(message) => traffic(Route::ServerHost, message),
            Heard::Stderr(text) => shared.emit(Event::Log { server, text }),
            Heard::Fault(text) => own.fault(None, text),
            Heard::Restarted | Heard::Notification("notifications/tools/list_changed", _) => {
                own.lists_changed(false)
            }
            Heard::Notification("notifications/resources/list_changed", _) => {
                own.lists_changed(true)
            }
            _ => {}
        }
    }

    fn answer(&self, method: String, params: Value) -> BoxFuture<'_, mcpane_client::Result<Value>> {
        Box::pin(async move {
            let server = self.upgrade().ok_or(mcpane_client::Error::Cancelled)?;
            let answer = match method.as_str() {
                "elicitation/create" => elicit(&server, &params).await,
                "sampling/createMessage" => sample(&server, Actor::Server, params).await,
                _ => Err(unknown(&method)),
            };
            answer.map_err(|error| match error {
                Error::Refused(why) => mcpane_client::Error::Refused(why),
                other => mcpane_client::Error::Server(other.into()),
            })
        })
    }

    fn sign_in(&self, url: String) -> BoxFuture<'_, bool> {
        Box::pin(async move {
            let Some(server) = self.upgrade() else { return false };
            gate::pass(
                &server,
                Petition::link(Actor::Server, "sign-in", &url, |url| Ask::SignIn { url }),
            )
            .await
            .is_ok()
        })
    }
}

async fn elicit(server: &Server, params: &Value) -> Result<Value> {
    const ACTION: &str = "elicitation/create";
    let message = params["message"].as_str().unwrap_or_default().to_owned();
    let petition = if params["mode"] == "url" {
        Petition::link(Actor::Server, ACTION, params["url"].as_str().unwrap_or_default(), |url| {
            Ask::Visit { message, url }
        })
    } else {
        let schema = Some(&params["requestedSchema"]).filter(|schema| schema.is_object());
        let ask = Ask::Input {
            message,
            schema: schema.cloned().unwrap_or_else(|| json!({"type": "object"})),
        };
        Petition::new(Actor::Server, ACTION, "", params, Rule::Ask(ask, None))
    };
    match gate::pass(server, petition).await.map(Pass::answer) {
        Ok(Answer::Input(content)) => Ok(json!({"action": "accept", "content": content})),
        Ok(_) if params["mode"] == "url" => Ok(json!({"action": "accept"})),
        Ok(_) | Err(Error::Refused(_)) => Ok(json!({"action": "decline"})),
        Err(error) => Err(error),
    }
}

pub(crate) async fn sample(server: &Server, actor: Actor, params: Value) -> Result<Value> {
    let sampler =
        server.shared().hooks.sampling.as_ref().ok_or_else(|| unknown("sampling/createMessage"))?;
    gate::pass(server, Petition::sampling(server, actor, &params)).await?;
    sampler(params).await.map_err(Error::BadAnswer)
}

fn unknown(method: &str) -> Error {
    Error::Server(RpcError::new(
        RpcError::METHOD_NOT_FOUND,
        format!("this host has no method {method}"),
    ))
}
