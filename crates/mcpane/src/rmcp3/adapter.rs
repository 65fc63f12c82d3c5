//! An app as an rmcp handler.

use std::sync::{Arc, OnceLock};

use axum::http::request::Parts;
use futures_util::future::BoxFuture;
use rmcp::model::*;
use rmcp::service::{NotificationContext, SubscriptionContext};
use rmcp::{Peer, RoleServer, ServerHandler};
use serde::Serialize;
use serde_json::{Value, json};

use super::convert::{Answer, Context, client, refusal, typed};
use crate::backplane::unavailable;
use crate::call::Circumstances;
use crate::call::line::{Line, refused};
use crate::client::Client;
use crate::rpc::{Incoming, invalid_params};
use crate::server::Server;
use crate::{App, Call, Error, Result, ToolError, changes};

type Page = Option<PaginatedRequestParams>;

/// Checks `app`, and gives it as a handler for any of rmcp's transports. The checks of `Host` and
/// `Origin` are then that transport's, and an app with [`auth`](App::auth) is refused.
pub fn handler(mut app: App) -> Result<impl ServerHandler + Clone> {
    let has_auth = app.auth.is_some();
    if has_auth {
        app.problems.push("rmcp's transports would not check its tokens; use `App::router`".into());
    }
    let server = Server::new(app, has_auth)?;
    let mut greeting = server.greeting().clone();
    greeting["protocolVersion"] = json!(ProtocolVersion::default());
    let config = typed(greeting)
        .map_err(|error| Error::new(format!("rmcp refused the app: {}", error.message)))?;
    Ok(Adapter { server, config: Arc::new(config), session: Session::default() })
}

#[derive(Clone)]
struct Adapter {
    server: Server,
    config: Arc<ServerConfig>,
    session: Session,
}

/// rmcp clones a handler for each session, so a clone has one of its own.
#[derive(Default)]
struct Session(OnceLock<u128>);

impl Clone for Session {
    fn clone(&self) -> Self {
        Self::default()
    }
}

struct PeerLine(Peer<RoleServer>);

impl Line for PeerLine {
    fn notify(&self, method: &'static str, params: Value) -> BoxFuture<'_, ()> {
        Box::pin(async move {
            if let Ok(notice) = typed(json!({"method": method, "params": params})) {
                let _ = self.0.send_notification(notice).await;
            }
        })
    }

    fn ask(&self, _: String, request: Value) -> BoxFuture<'_, Result<Value, ToolError>> {
        Box::pin(async move {
            let answer = self.0.send_request(typed(request)?).await;
            answer.map(|answer| json!(answer)).map_err(|error| refused(&error.to_string()))
        })
    }
}

/// rmcp acknowledges a subscription itself.
struct SubscriptionLine(PeerLine);

impl Line for SubscriptionLine {
    fn notify(&self, method: &'static str, params: Value) -> BoxFuture<'_, ()> {
        if method.ends_with("/acknowledged") {
            Box::pin(async {})
        } else {
            self.0.notify(method, params)
        }
    }

    fn ask(&self, key: String, request: Value) -> BoxFuture<'_, Result<Value, ToolError>> {
        self.0.ask(key, request)
    }
}

impl Adapter {
    fn client(&self, mut client: Client) -> Client {
        client.session = (!client.is_modern())
            .then(|| *self.session.0.get_or_init(|| uuid::Uuid::new_v4().as_u128()));
        client
    }

    async fn pass(
        &self,
        method: &str,
        params: impl Serialize,
        mut context: Context,
    ) -> Answer<Value> {
        let mut params = Some(json!(params)).filter(Value::is_object).unwrap_or(json!({}));
        params["_meta"] = json!(context.meta);
        let message =
            json!({"jsonrpc": "2.0", "id": context.id, "method": method, "params": params});
        let mut request = match Incoming::read(message.to_string().as_bytes()) {
            Incoming::Request(request) => request,
            Incoming::Invalid(_, error) => return Err(refusal(error)),
            _ => return Err(refusal(invalid_params("This is no request."))),
        };
        let (client, line) = (self.client(client(&context)), PeerLine(context.peer));
        let line: Arc<dyn Line> = match request.method {
            crate::rpc::Method::Listen => Arc::new(SubscriptionLine(line)),
            _ => Arc::new(line),
        };
        let call = Call(Arc::new(Circumstances {
            http: context.extensions.remove::<Parts>(),
            // A child, so that running out of time does not look to rmcp like the client's cancellation.
            cancellation: context.ct.child_token(),
            ..self.server.circumstances(&mut request, client, Some(line))
        }));
        let answer = self.server.answer(request, &call, ()).await.map_err(refusal)?;
        Ok(answer.into_value(client.is_modern()))
    }
}

macro_rules! pass {
    ($($function:ident $method:literal $params:ty => $result:ty;)*) => {$(
        async fn $function(&self, params: $params, context: Context) -> Answer<$result> {
            typed(self.pass($method, params, context).await?)
        }
    )*};
    ($($function:ident $method:literal $params:ty;)*) => {$(
        async fn $function(&self, params: $params, context: Context) -> Answer<()> {
            self.pass($method, params, context).await.map(drop)
        }
    )*};
}

#[allow(deprecated, reason = "an app still serves the older era's methods")]
impl ServerHandler for Adapter {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::clone(&self.config)
    }

    pass! {
        list_tools "tools/list" Page => ListToolsResult;
        list_prompts "prompts/list" Page => ListPromptsResult;
        list_resources "resources/list" Page => ListResourcesResult;
        list_resource_templates "resources/templates/list" Page => ListResourceTemplatesResult;
        complete "completion/complete" CompleteRequestParams => CompleteResult;
        get_task "tasks/get" GetTaskParams => GetTaskResult;
    }

    pass! {
        update_task "tasks/update" UpdateTaskParams;
        cancel_task "tasks/cancel" CancelTaskParams;
        set_level "logging/setLevel" SetLevelRequestParams;
        subscribe "resources/subscribe" SubscribeRequestParams;
        unsubscribe "resources/unsubscribe" UnsubscribeRequestParams;
    }

    async fn call_tool(
        &self,
        params: CallToolRequestParams,
        context: Context,
    ) -> Answer<CallToolResponse> {
        let result = self.pass("tools/call", params, context).await?;
        match result["resultType"].as_str() {
            Some("task") => typed(result).map(CallToolResponse::Task),
            Some("input_required") => typed(result).map(CallToolResponse::InputRequired),
            _ => typed(result).map(CallToolResponse::Complete),
        }
    }

    async fn read_resource(
        &self,
        params: ReadResourceRequestParams,
        context: Context,
    ) -> Answer<ReadResourceResponse> {
        let result = self.pass("resources/read", params, context).await?;
        match result["resultType"] == "input_required" {
            true => typed(result).map(ReadResourceResponse::InputRequired),
            false => typed(result).map(ReadResourceResponse::Complete),
        }
    }

    async fn get_prompt(
        &self,
        params: GetPromptRequestParams,
        context: Context,
    ) -> Answer<GetPromptResponse> {
        let result = self.pass("prompts/get", params, context).await?;
        match result["resultType"] == "input_required" {
            true => typed(result).map(GetPromptResponse::InputRequired),
            false => typed(result).map(GetPromptResponse::Complete),
        }
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        self.server.has_changes().then(|| requested.clone())
    }

    async fn listen(&self, context: SubscriptionContext) -> Answer<()> {
        let params = json!({"notifications": context.accepted()});
        self.pass("subscriptions/listen", params, context.request_context().clone()).await.map(drop)
    }

    async fn on_initialized(&self, notice: NotificationContext<RoleServer>) {
        let context = self.server.context().clone();
        if self.server.has_changes()
            && let Ok(changes) = context.hub.changes().await.map_err(unavailable)
        {
            let (client, line) =
                (self.client(Client::default()), Arc::new(PeerLine(notice.peer.clone())));
            let call = Call(Arc::new(Circumstances {
                client,
                line: Some(line),
                ..Circumstances::default()
            }));
            tokio::spawn(async move {
                let left = async {
                    while !notice.peer.is_transport_closed() {
                        tokio::time::sleep(std::time::Duration::from_secs(5)).await;
                    }
                };
                tokio::select! {
                    () = changes::follow(changes, call, context) => {}
                    () = left => {}
                }
            });
        }
    }

    /// rmcp uses it to compare `Mcp-Param-*` headers with the input schema.
    fn get_tool(&self, name: &str) -> Option<Tool> {
        typed(self.server.find_tool(name)?.listing(None, Client::default())?).ok()
    }
}
