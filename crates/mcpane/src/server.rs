//! A checked app, and its answer to each request. It knows no transport.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use mcpane_protocol::{EXTENSION_ID, MIME_TYPE, Object, RpcError};
use serde_json::{Value, json};
use tracing::Instrument;

use crate::handler::{Request, States};
use crate::reply::Outcome;
use crate::tasks::Tasks;
use crate::view::Catalog;
use crate::{App, Call, Error, Limits, Resource, Result, Tool};

pub(crate) const RESOURCE_NOT_FOUND: i64 = -32002;
const TASKS_EXTENSION_ID: &str = "io.modelcontextprotocol/tasks";
const MAX_URI_BYTES: usize = 8 << 10;

#[derive(Clone)]
pub(crate) struct Server {
    shared: Arc<Shared>,
    /// The one thing that differs between the endpoints for each host.
    pub(crate) views: Arc<Catalog>,
}

struct Shared {
    greeting: Value,
    tools: Vec<Tool>,
    by_name: HashMap<String, usize>,
    resources: Vec<Resource>,
    states: States,
    limits: Limits,
    tasks: Tasks,
}

/// What a server with views has under [`EXTENSION_ID`].
pub(crate) fn extension() -> Object {
    Object::from_iter([("mimeTypes".into(), json!([MIME_TYPE]))])
}

impl Server {
    pub(crate) fn new(app: App, has_auth: bool) -> Result<Self> {
        let App {
            name, mut greeting, mut tools, mut resources, states, limits, mut problems, ..
        } = app;
        problems.extend(limits.problems());
        Tool::bind_pages(&mut tools);
        let mut by_name = HashMap::new();
        for (index, tool) in tools.iter().enumerate() {
            problems.extend(tool.problems(&states, has_auth));
            if by_name.insert(tool.info.name.clone(), index).is_some() {
                problems.push(format!("two tools are named `{}`; rename one", tool.info.name));
            }
        }
        let mut uris = HashSet::new();
        for resource in &resources {
            problems.extend(resource.problems(&states, has_auth));
            if !uris.insert(&resource.uri) {
                problems.push(format!("two resources are at `{}`; move one", resource.uri));
            }
        }
        // A fixed URI wins over a template that also fits it.
        resources.sort_by_key(Resource::is_template);
        let infos = tools.iter().map(|tool| tool.info.clone()).collect();
        let bindings: Vec<_> = tools
            .iter()
            .filter_map(|tool| Some((tool.info.name.as_str(), tool.view.as_ref()?)))
            .collect();
        let views = Catalog::new(&name, infos, &bindings, &mut problems);
        Error::unless_empty(&name, &problems)?;
        greeting["capabilities"] =
            json!({"tools": {}, "resources": {}, "extensions": {EXTENSION_ID: extension()}});
        if tools.iter().any(|tool| tool.is_task) {
            greeting["capabilities"]["extensions"][TASKS_EXTENSION_ID] = json!({});
        }
        let tasks = Tasks::new(limits.tasks);
        let shared = Shared { greeting, tools, by_name, resources, states, limits, tasks };
        Ok(Self { shared: Arc::new(shared), views: Arc::new(views) })
    }

    /// Each host that a view has a domain for, and the server as that host sees it.
    pub(crate) fn for_each_host(&self) -> impl Iterator<Item = (&str, Self)> {
        self.views.hosts().into_iter().map(|host| {
            (host, Self { shared: self.shared.clone(), views: Arc::new(self.views.for_host(host)) })
        })
    }

    /// The result of `initialize`, but for the protocol's version.
    pub(crate) fn greeting(&self) -> &Value {
        &self.shared.greeting
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.shared.limits
    }

    pub(crate) fn tasks(&self) -> &Tasks {
        &self.shared.tasks
    }

    pub(crate) fn scopes(&self) -> impl Iterator<Item = &String> {
        self.shared.tools.iter().flat_map(|tool| &tool.access().scopes)
    }

    pub(crate) fn tool(&self, name: &str) -> Option<&Tool> {
        self.shared.tools.get(*self.shared.by_name.get(name)?)
    }

    /// The resource at `uri`, and its handler's arguments.
    pub(crate) fn resource(&self, uri: &str) -> Option<(&Resource, Value)> {
        // Matching takes time for each byte and each template.
        let mut all = self.shared.resources.iter().filter(|_| uri.len() <= MAX_URI_BYTES);
        all.find_map(|each| Some((each, each.arguments(uri)?)))
    }

    /// A stateless request says nothing certain of what its client supports, so every client gets
    /// every tool, with its view.
    pub(crate) fn list_tools(&self) -> Value {
        let tools = self
            .shared
            .tools
            .iter()
            .map(|tool| tool.listing(self.views.uri_for_tool(&tool.info.name)));
        json!({"tools": tools.collect::<Value>()})
    }

    pub(crate) fn list_resources(&self) -> Value {
        let fixed =
            self.shared.resources.iter().filter(|each| !each.is_template()).map(Resource::listing);
        json!({"resources": self.views.listings().chain(fixed).collect::<Value>()})
    }

    pub(crate) fn list_templates(&self) -> Value {
        let templates =
            self.shared.resources.iter().filter(|each| each.is_template()).map(Resource::listing);
        json!({"resourceTemplates": templates.collect::<Value>()})
    }

    pub(crate) async fn call_tool(
        &self,
        name: &str,
        arguments: Object,
        call: Call,
    ) -> Result<Outcome, RpcError> {
        let tool = self.tool(name).ok_or_else(|| {
            RpcError::new(
                RpcError::INVALID_PARAMS,
                format!("There is no tool `{name:.128}`; see tools/list."),
            )
        })?;
        let request = Request::new(arguments.into(), call, &self.shared.states);
        let span = tracing::info_span!("tool", name = tool.info.name);
        Ok(tool.call(request, self.limits()).instrument(span).await)
    }

    pub(crate) async fn read_resource(&self, uri: &str, call: Call) -> Result<Value, RpcError> {
        if let Some(view) = self.views.read(uri) {
            return view.map_err(|problem| RpcError::new(RpcError::INTERNAL, problem));
        }
        let not_found = || {
            let mut error = RpcError::new(
                RESOURCE_NOT_FOUND,
                format!("There is no resource `{uri:.512}`; see resources/list."),
            );
            error.data = (uri.len() <= MAX_URI_BYTES).then(|| json!({"uri": uri}));
            error
        };
        let (resource, arguments) = self.resource(uri).ok_or_else(not_found)?;
        // The template, since its variables are the client's and may be private.
        let span = tracing::info_span!("resource", uri = resource.uri);
        let reading = resource.read(uri, arguments, call, &self.shared.states, self.limits());
        let item = reading.instrument(span).await.map_err(|error| {
            let code =
                if error.fields.is_empty() { RpcError::INTERNAL } else { RpcError::INVALID_PARAMS };
            RpcError::new(code, error.message)
        })?;
        let contents = Value::Array(vec![item.ok_or_else(not_found)?]);
        Ok(Object::from_iter([("contents".into(), contents)]).into())
    }
}
