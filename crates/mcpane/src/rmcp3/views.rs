//! Views for a server that is written on rmcp.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use mcpane_protocol::{EXTENSION_ID, ToolMeta, Visibility, exact};
use mcpane_ui::__private as kit;
use rmcp::model::*;
use rmcp::service::{NotificationContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};

use super::convert::{Answer, Context, client, typed};
use crate::rpc::VIEW_KEY;
use crate::schema::wide;
use crate::tool::audience::{Manner, make_portable};
use crate::tool::speech::Speaker;
use crate::view::{Catalog, signature};
use crate::{Error, Result, ToolInfo, View, server};

type Notice = NotificationContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;

/// `tool` with what `visibility` says of it.
fn info(tool: &Tool, visibility: &[(String, Visibility)]) -> ToolInfo {
    let hints = tool.annotations.clone().unwrap_or_default();
    let own = ToolMeta::of(&json!(tool.meta)).visibility;
    let only = visibility
        .iter()
        .rfind(|(name, _)| *name == tool.name)
        .map(|(_, only)| vec![*only])
        .or(own);
    let is_visible_to = |caller| only.as_ref().is_none_or(|all| all.contains(&caller));
    ToolInfo {
        name: tool.name.to_string(),
        input_schema: wide::widened(&tool.input_schema).into(),
        output_schema: tool.output_schema.as_ref().map(|schema| wide::widened(schema).into()),
        read_only: hints.read_only_hint == Some(true),
        destructive: hints.read_only_hint != Some(true) && hints.destructive_hint != Some(false),
        visible_to_app: is_visible_to(Visibility::App),
        visible_to_model: is_visible_to(Visibility::Model),
    }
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

    /// Keeps `tool` for the views, as [`Tool::app_only`](crate::Tool::app_only) does.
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
                Some(tool) => tools.push(info(&tool, &self.visibility)),
                None => problems.push(format!(
                    "the server has no tool `{name}`; correct the name, or implement `get_tool` for it"
                )),
            }
        }
        let pages = self.bind_pages(&server, &mut tools);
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
        Ok(WithViews { server, views, pages: Arc::new(pages), visibility: self.visibility.into() })
    }

    /// A server cannot be asked for its list here, so each tool that a page calls is looked up by name
    /// and added to `tools`. It may open a page that calls more.
    fn bind_pages(
        &self,
        server: &impl ServerHandler,
        tools: &mut Vec<ToolInfo>,
    ) -> HashMap<String, kit::View> {
        loop {
            let all: Vec<_> = tools.iter().map(signature).collect();
            let bind = |(name, view): &(String, View)| {
                let tool = all.iter().find(|tool| tool.name == name)?;
                Some((name.clone(), kit::View::new(view.page()?, *tool, &[], &all)))
            };
            let pages: HashMap<_, _> = self.bindings.iter().filter_map(bind).collect();
            let wanted = pages.values().flat_map(|page| page.unknown_tools());
            match wanted
                .filter_map(|name| server.get_tool(name).filter(|tool| tool.name == *name))
                .next()
            {
                Some(tool) => tools.push(info(&tool, &self.visibility)),
                None => return pages,
            }
        }
    }
}

/// A server with views. Its lists and capabilities gain them, and its tools meet each client as those of
/// an [`App`](crate::App) do. All else passes through.
///
/// For an HTTP service's factory, wrap once and clone, or use [`with_server`](Self::with_server).
#[derive(Clone)]
pub struct WithViews<S> {
    server: S,
    views: Arc<Catalog>,
    /// By tool.
    pages: Arc<HashMap<String, kit::View>>,
    visibility: Arc<[(String, Visibility)]>,
}

impl<S> WithViews<S> {
    /// The same views on another instance of the server, without checking them again.
    #[must_use]
    pub fn with_server(&self, server: S) -> Self {
        Self {
            server,
            views: self.views.clone(),
            pages: self.pages.clone(),
            visibility: self.visibility.clone(),
        }
    }
}

impl<S: ServerHandler> WithViews<S> {
    fn manner(&self, tool: &Tool) -> Manner {
        let (info, has_data) = (info(tool, &self.visibility), tool.output_schema.is_some());
        let has_own_text = has_data && self.pages.contains_key(&info.name);
        Manner {
            is_app_only: !info.visible_to_model,
            is_read_only: info.read_only,
            has_data,
            has_own_text,
        }
    }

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
        let client = client(&context);
        let mut result = self.server.list_tools(page, context).await?;
        for mut tool in std::mem::take(&mut result.tools) {
            self.mark(&mut tool);
            let mut listing = json!(tool);
            make_portable(&mut listing);
            let listing = match self.server.get_tool(&tool.name) {
                Some(_) => self.manner(&tool).listing(listing, client),
                // Its calls pass through untouched, so its entry must promise nothing else.
                None => Some(listing),
            };
            result.tools.extend(listing.map(typed).transpose()?);
        }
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
        let (manner, client, schema) =
            (self.manner(&tool), client(&context), json!(tool.input_schema));
        let (mut arguments, has_mark) =
            (request.arguments.take().unwrap_or_default(), json!(context.meta)[VIEW_KEY] == true);
        let wanted = match manner
            .admit(&mut arguments, &schema, client, has_mark, || self.views.all_mark_calls())
        {
            Ok(wanted) => wanted,
            Err(error) => {
                return Ok(CallToolResult::error(vec![ContentBlock::text(error.message)]).into());
            }
        };
        let mut arguments = arguments.into();
        wide::restore(&mut arguments, &schema);
        request.arguments = typed(arguments)?;
        let mut response = self.server.call_tool(request, context).await?;
        if let CallToolResponse::Complete(result) = &mut response
            && result.is_error != Some(true)
            && let Some(data) = result.structured_content.take()
        {
            let failed =
                |error: serde_json::Error| ErrorData::internal_error(error.to_string(), None);
            let json = exact::to_string(&data).map_err(failed)?;
            // rmcp repeats the data as text, unless the tool wrote words of its own.
            let is_repeat = |block: &ContentBlock| {
                block.as_text().and_then(|own| own.text.parse().ok()).as_ref() == Some(&data)
            };
            if result.content.iter().all(is_repeat) || wanted.is_some() {
                let speaker =
                    Speaker { tool: &tool.name, manner, page: self.pages.get(&*tool.name) };
                result.content = vec![ContentBlock::text(
                    speaker.text(&json, client, wanted).unwrap_or(json.clone()),
                )];
            }
            result.structured_content = Some(exact::read(json.as_bytes()).map_err(failed)?)
                .filter(|_| !manner.withholds_data(client));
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
