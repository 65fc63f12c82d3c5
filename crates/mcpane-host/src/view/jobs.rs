//! Carries out a view's requests. Each goes to the view's own server or to the embedder, through the gate.

use std::sync::Arc;

use mcpane_client::Progress;
use mcpane_protocol::{HostMessage, Object, ViewRequest, Visibility};
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::channel::FromHost;
use super::conditions::SLOW;
use super::download;
use crate::call::WeakCall;
use crate::gate::{self, Petition};
use crate::store::with_store;
use crate::{Actor, Ask, Error, Result, Server, exchange, json};

pub(crate) const STATE_SHELF: &str = "view-state";
const MOST_FILES: usize = 20;

pub(super) struct Jobs {
    pub server: Server,
    pub call: WeakCall,
    pub call_id: String,
    pub tool: String,
    pub slow: bool,
    pub progress: mpsc::Sender<HostMessage>,
}

/// The answer for the view, and what the page must do.
pub(super) type Done = Result<(Value, Option<FromHost>)>;

/// Whether a later request of this kind replaces an earlier one, so that they must be done in order.
pub(super) fn is_ordered(request: &ViewRequest) -> bool {
    matches!(request, ViewRequest::SetViewState(_) | ViewRequest::UpdateModelContext(_))
}

impl Jobs {
    pub async fn stored_state(&self) -> Result<Option<Object>> {
        let key = self.call_id.clone();
        let stored =
            with_store(&self.server.shared().store, move |store| store.get(STATE_SHELF, &key))
                .await?;
        Ok(stored.and_then(|text| json::parse_stored(text.as_bytes()).ok()?.as_object().cloned()))
    }

    pub async fn run(&self, request: ViewRequest) -> Done {
        let Self { server, tool, .. } = self;
        let hooks = &server.shared().hooks;
        let answer = match request {
            ViewRequest::OpenLink(url) => return self.open(&url).await,
            ViewRequest::DownloadFile(blocks) => return self.download(blocks).await,
            ViewRequest::CallTool(name, params) => self.call_tool(&name, params).await?,
            ViewRequest::ListTools => {
                let catalog = server.catalog();
                let visible =
                    catalog.tools.iter().filter(|tool| tool.is_visible_to(Visibility::App));
                json!({"tools": visible.map(|tool| tool.json()).collect::<Vec<_>>()})
            }
            ViewRequest::ListResources(params) => self.list("resources/list", params).await?,
            ViewRequest::ListResourceTemplates(params) => {
                self.list("resources/templates/list", params).await?
            }
            ViewRequest::ReadResource(uri) => self.read(&uri).await?,
            ViewRequest::CreateMessage(params) => {
                crate::peer::sample(server, Actor::View, params.into()).await?
            }
            ViewRequest::Message(blocks) => {
                let content = blocks.into();
                match gate::pass(server, Petition::message(server, tool, &content)).await {
                    Err(Error::Refused(_)) => return Ok(declined()),
                    passed => passed?,
                };
                if let Some((hook, call)) = hooks.message.as_ref().zip(self.call.upgrade()) {
                    hook(&call, content);
                }
                json!({})
            }
            ViewRequest::UpdateModelContext(context) => {
                gate::pass(server, Petition::model_context(tool, &context)).await?;
                if let Some((hook, call)) = hooks.model_context.as_ref().zip(self.call.upgrade()) {
                    hook(&call, context);
                }
                json!({})
            }
            ViewRequest::SetViewState(state) => {
                let (key, text) =
                    (self.call_id.clone(), state.map(|state| Value::Object(state).to_string()));
                with_store(&server.shared().store, move |store| {
                    store.put(STATE_SHELF, &key, text.as_deref())
                })
                .await?;
                json!({})
            }
            _ => return Err(Error::Refused("This host does not serve that request.".into())),
        };
        Ok((answer, None))
    }

    async fn call_tool(&self, name: &str, mut params: Object) -> Result<Value> {
        let meta = params.get("_meta").and_then(Value::as_object).cloned().unwrap_or_default();
        let progress = meta.get("progressToken").cloned().map(|token| -> Progress {
            let view = self.progress.clone();
            Arc::new(move |mut progress| {
                progress["progressToken"] = token.clone();
                drop(view.try_send(HostMessage::Progress(progress)));
            })
        });
        let arguments = params.remove("arguments").unwrap_or_else(|| json!({}));
        let result =
            exchange::call_tool(&self.server, Actor::View, name, arguments, meta, progress).await;
        if self.slow {
            tokio::time::sleep(SLOW).await;
        }
        result
    }

    async fn list(&self, method: &'static str, mut params: Object) -> Result<Value> {
        params.retain(|key, _| key == "cursor");
        let pass = gate::pass(&self.server, Petition::read(method, "")).await?;
        exchange::complete(&self.server, pass, method, params.into()).await
    }

    async fn read(&self, uri: &str) -> Result<Value> {
        let pass = gate::pass(&self.server, Petition::read("resources/read", uri)).await?;
        exchange::complete(&self.server, pass, "resources/read", json!({"uri": uri})).await
    }

    async fn open(&self, url: &str) -> Done {
        match gate::pass(
            &self.server,
            Petition::link(Actor::View, "ui/open-link", url, |url| Ask::Link { url }),
        )
        .await
        {
            Err(Error::Refused(why)) => {
                if gate::web_url(url).is_none() {
                    self.server.fault(Some(&self.call_id), &why);
                }
                Ok(declined())
            }
            passed => {
                passed.map(|_| (json!({}), gate::web_url(url).map(|url| FromHost::Open { url })))
            }
        }
    }

    async fn download(&self, blocks: Vec<Value>) -> Done {
        if !(1..=MOST_FILES).contains(&blocks.len()) {
            return Err(Error::Refused(format!(
                "A download must have from 1 to {MOST_FILES} files."
            )));
        }
        let mut files = Vec::new();
        for block in &blocks {
            files.push(match block["uri"].as_str().filter(|_| block["type"] == "resource_link") {
                // The host fetches nothing from the web on a view's word. The user's browser may.
                Some(uri) if blocks.len() == 1 && gate::web_url(uri).is_some() => {
                    return self.open(uri).await;
                }
                Some(uri) => download::file(&self.read(uri).await?["contents"][0])?,
                None => download::file(&block["resource"])?,
            });
        }
        let (described, files) = files.into_iter().unzip();
        match gate::pass(&self.server, Petition::download(&self.tool, described)).await {
            Err(Error::Refused(_)) => Ok(declined()),
            passed => passed.map(|_| (json!({}), Some(FromHost::Download { files }))),
        }
    }
}

/// How the protocol says no to a link, a download or a message.
fn declined() -> (Value, Option<FromHost>) {
    (json!({"isError": true}), None)
}
