//! For code that is written on rmcp 3: views for an existing server, and an [`App`] as a handler.
//!
//! ```no_run
//! # #[derive(Clone)] struct Weather;
//! # impl rmcp::ServerHandler for Weather {}
//! # async fn run() -> Result<(), Box<dyn std::error::Error>> {
//! use mcpane::{rmcp3::Views, view};
//! use rmcp::ServiceExt;
//!
//! let server = Views::new().bind("forecast", view!("forecast.html")).app_only("refresh").wrap(Weather)?;
//! server.serve(rmcp::transport::stdio()).await?.waiting().await?;
//! # Ok(()) }
//! ```

use std::borrow::Cow;
use std::sync::Arc;

use mcpane_protocol::{EXTENSION_ID, ToolMeta, Visibility};
use rmcp::model::*;
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};

use crate::adapter::{Adapter, typed};
use crate::reply::exact_value;
use crate::schema::wide;
use crate::view::Catalog;
use crate::{App, Error, Result, ToolInfo, View, server};

type Context = RequestContext<RoleServer>;
type Notice = NotificationContext<RoleServer>;
type Answer<T> = Result<T, ErrorData>;
type Page = Option<PaginatedRequestParams>;

/// Checks `app`, and gives it as a handler for any of rmcp's transports. The checks of `Host` and
/// `Origin` are then that transport's, and an app with [`auth`](App::auth) is refused.
pub fn handler(mut app: App) -> Result<impl ServerHandler + Clone> {
    let has_auth = app.auth.is_some();
    if has_auth {
        app.problems.push("rmcp's transports would not check its tokens; use `App::router`".into());
    }
    Adapter::new(server::Server::new(app, has_auth)?)
}

/// The views to add to a server's tools.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Views {
    bindings: Vec<(String, View)>,
    visibility: Vec<(String, Visibility)>,
}

impl Views {
    /// No views yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Shows the results of the tool named `tool` in `view`.
    pub fn bind(mut self, tool: impl Into<String>, view: impl Into<View>) -> Self {
        self.bindings.push((tool.into(), view.into()));
        self
    }

    /// Asks hosts to hide `tool` from the model.
    pub fn app_only(mut self, tool: impl Into<String>) -> Self {
        self.visibility.push((tool.into(), Visibility::App));
        self
    }

    /// Asks hosts to refuse `tool` to views.
    pub fn model_only(mut self, tool: impl Into<String>) -> Self {
        self.visibility.push((tool.into(), Visibility::Model));
        self
    }

    /// Checks the views and puts them on `server`. Tools are looked up with its `get_tool`, which
    /// `#[tool_handler]` writes.
    pub fn wrap<S: ServerHandler>(self, server: S) -> Result<WithViews<S>> {
        let app = server.get_info().server_info.name;
        let (mut problems, mut tools) = (Vec::new(), Vec::<ToolInfo>::new());
        let bound = self.bindings.iter().map(|(name, _)| name);
        for name in bound.chain(self.visibility.iter().map(|(name, _)| name)) {
            match server.get_tool(name) {
                Some(_) if tools.iter().any(|known| known.name == *name) => {}
                Some(tool) => tools.push(ToolInfo {
                    name: name.clone(),
                    input_schema: wide::widened(&tool.input_schema).into(),
                    output_schema: tool.output_schema.map(|schema| wide::widened(&schema).into()),
                    destructive: tool.annotations.as_ref().is_none_or(|hints| {
                        hints.read_only_hint != Some(true) && hints.destructive_hint != Some(false)
                    }),
                    read_only: tool.annotations.is_some_and(|hints| hints.read_only_hint == Some(true)),
                    visible_to_app: !self.visibility.contains(&(name.clone(), Visibility::Model)),
                }),
                None => problems.push(format!(
                    "the server has no tool `{name}`; correct the name, or implement `get_tool` for it"
                )),
            }
        }
        let bindings: Vec<_> =
            self.bindings.iter().map(|(tool, view)| (tool.as_str(), view)).collect();
        for (index, (tool, _)) in bindings.iter().enumerate() {
            if bindings[..index].iter().any(|(earlier, _)| earlier == tool) {
                problems.push(format!("the tool `{tool}` is bound twice; a tool has one view"));
            }
        }
        let views = Arc::new(Catalog::new(&app, tools, &bindings, &mut problems));
        if !views.hosts().is_empty() {
            problems.push("`domain_for` needs the endpoints of an `App`; use `domain`".into());
        }
        Error::unless_empty(&app, &problems)?;
        Ok(WithViews { server, views, visibility: self.visibility.into() })
    }
}

/// A server with views. Its lists and capabilities gain them, and its tools' 64-bit integers travel as
/// an [`App`]'s do. All else passes through.
///
/// For an HTTP service's factory, wrap once and clone, or use [`with_server`](Self::with_server).
#[derive(Clone)]
pub struct WithViews<S> {
    server: S,
    views: Arc<Catalog>,
    visibility: Arc<[(String, Visibility)]>,
}

impl<S> WithViews<S> {
    /// The same views on another instance of the server, without checking them again.
    #[must_use]
    pub fn with_server(&self, server: S) -> Self {
        Self { server, views: self.views.clone(), visibility: self.visibility.clone() }
    }
}

impl<S: ServerHandler> WithViews<S> {
    fn mark(&self, tool: &mut Tool) {
        if self.server.get_tool(&tool.name).is_some() {
            for schema in [&mut tool.input_schema].into_iter().chain(&mut tool.output_schema) {
                *schema = Arc::new(wide::widened(schema));
            }
        }
        let uri = self.views.uri_for_tool(&tool.name);
        let only = self.visibility.iter().rfind(|(name, _)| *name == tool.name);
        if uri.is_some() || only.is_some() {
            let meta = &mut tool.meta.get_or_insert_default().0;
            let mut ui = ToolMeta::of(&Value::Object(meta.clone()));
            ui.resource_uri = uri.or(ui.resource_uri);
            ui.visibility = only.map(|(_, caller)| vec![*caller]).or(ui.visibility);
            ui.write(meta);
        }
    }
}

fn declare(capabilities: &mut ServerCapabilities) {
    capabilities.resources.get_or_insert_default();
    capabilities
        .extensions
        .get_or_insert_default()
        .insert(EXTENSION_ID.into(), server::extension());
}

/// A server with no resources of its own refuses to list them.
fn or_empty<T: Default>(listed: Answer<T>) -> Answer<T> {
    listed.or_else(|error| {
        if error.code == ErrorCode::METHOD_NOT_FOUND { Ok(T::default()) } else { Err(error) }
    })
}

macro_rules! pass_through {
    ($($method:ident($($name:ident: $kind:ty),*) -> $output:ty;)*) => {$(
        async fn $method(&self, $($name: $kind),*) -> $output {
            self.server.$method($($name),*).await
        }
    )*};
}

#[allow(deprecated, reason = "the server may still serve the older era's methods")]
impl<S: ServerHandler> ServerHandler for WithViews<S> {
    fn get_info(&self) -> ServerConfig {
        let mut info = self.server.get_info();
        declare(&mut info.capabilities);
        info
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: Context,
    ) -> Answer<InitializeResult> {
        let mut result = self.server.initialize(request, context).await?;
        declare(&mut result.capabilities);
        Ok(result)
    }

    async fn discover(&self, context: Context) -> Answer<DiscoverResult> {
        let mut result = self.server.discover(context).await?;
        declare(&mut result.capabilities);
        Ok(result)
    }

    async fn list_tools(&self, page: Page, context: Context) -> Answer<ListToolsResult> {
        let mut result = self.server.list_tools(page, context).await?;
        result.tools.iter_mut().for_each(|tool| self.mark(tool));
        Ok(result)
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        let mut tool = self.server.get_tool(name)?;
        self.mark(&mut tool);
        Some(tool)
    }

    async fn call_tool(
        &self,
        mut request: CallToolRequestParams,
        context: Context,
    ) -> Answer<CallToolResponse> {
        let Some(tool) = self.get_tool(&request.name) else {
            return self.server.call_tool(request, context).await;
        };
        let mut arguments = request.arguments.take().map(Value::Object).unwrap_or_default();
        wide::restore(&mut arguments, &json!(tool.input_schema));
        request.arguments = typed(arguments)?;
        let mut response = self.server.call_tool(request, context).await?;
        if let CallToolResponse::Complete(CallToolResult {
            structured_content: Some(data), ..
        }) = &mut response
        {
            *data = exact_value(data)
                .map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        }
        Ok(response)
    }

    async fn list_resources(&self, page: Page, context: Context) -> Answer<ListResourcesResult> {
        let is_first = page.as_ref().is_none_or(|page| page.cursor.is_none());
        let mut result = or_empty(self.server.list_resources(page, context).await)?;
        if is_first {
            result.resources.extend(typed::<Vec<Resource>>(self.views.listings().collect())?);
        }
        Ok(result)
    }

    async fn list_resource_templates(
        &self,
        page: Page,
        context: Context,
    ) -> Answer<ListResourceTemplatesResult> {
        or_empty(self.server.list_resource_templates(page, context).await)
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: Context,
    ) -> Answer<ReadResourceResponse> {
        match self.views.read(&request.uri) {
            Some(Ok(view)) => typed::<ReadResourceResult>(view).map(Into::into),
            Some(Err(problem)) => Err(ErrorData::internal_error(problem, None)),
            None => self.server.read_resource(request, context).await,
        }
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        self.server.supported_protocol_versions()
    }

    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        self.server.accepted_subscription_filter(requested)
    }

    pass_through! {
        ping(context: Context) -> Answer<()>;
        complete(request: CompleteRequestParams, context: Context) -> Answer<CompleteResult>;
        set_level(request: SetLevelRequestParams, context: Context) -> Answer<()>;
        get_prompt(request: GetPromptRequestParams, context: Context) -> Answer<GetPromptResponse>;
        list_prompts(page: Page, context: Context) -> Answer<ListPromptsResult>;
        listen(context: SubscriptionContext) -> Answer<()>;
        subscribe(request: SubscribeRequestParams, context: Context) -> Answer<()>;
        unsubscribe(request: UnsubscribeRequestParams, context: Context) -> Answer<()>;
        get_task(request: GetTaskParams, context: Context) -> Answer<GetTaskResult>;
        update_task(request: UpdateTaskParams, context: Context) -> Answer<()>;
        cancel_task(request: CancelTaskParams, context: Context) -> Answer<()>;
        list_skills(page: Page, context: Context) -> Answer<ListSkillsResult>;
        get_skill(request: GetSkillRequestParams, context: Context) -> Answer<GetSkillResult>;
        read_resource_directory(request: ReadResourceDirectoryRequestParams, context: Context)
            -> Answer<ReadResourceDirectoryResult>;
        on_custom_request(request: CustomRequest, context: Context) -> Answer<CustomResult>;
        on_cancelled(notice: CancelledNotificationParam, context: Notice) -> ();
        on_progress(notice: ProgressNotificationParam, context: Notice) -> ();
        on_initialized(context: Notice) -> ();
        on_roots_list_changed(context: Notice) -> ();
        on_custom_notification(notice: CustomNotification, context: Notice) -> ();
    }
}
