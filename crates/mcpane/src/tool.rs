//! A tool: its declaration, and one call of it.

use std::fmt;
use std::pin::pin;
use std::time::Duration;

use mcpane_protocol::{Object, ToolMeta, Visibility};
use mcpane_ui::__private as kit;
use serde_json::{Value, json};

use crate::auth::Access;
use crate::handler::{self, Erased, Needs, Request, States};
use crate::limits::MAX_TIME;
use crate::reply::Outcome;
use crate::schema::{self, Output, Shape, Validator};
use crate::ui::source::{self, Source};
use crate::view::signature;
use crate::{Handler, IntoReply, Limits, ToolError, View, summary};

const TASK_TIMEOUT: Duration = Duration::from_secs(60 * 60);

/// A function that a model or a view can call.
///
/// Its schemas come from the handler's types, and doc comments on their fields become descriptions.
/// Arguments are checked against the schema before the handler runs.
///
/// ```
/// use mcpane::{Tool, ToolError};
///
/// #[derive(serde::Deserialize, schemars::JsonSchema)]
/// struct Head {
///     /// How many lines to read.
///     #[schemars(range(min = 1, max = 100))]
///     lines: usize,
/// }
///
/// async fn head(Head { lines }: Head) -> Result<String, ToolError> {
///     Ok(std::fs::read_to_string("notes.txt")?.split_inclusive('\n').take(lines).collect())
/// }
///
/// let tool = Tool::new("head", head).describe("Read the start of the notes.").read_only();
/// ```
#[must_use]
pub struct Tool {
    pub(crate) info: ToolInfo,
    pub(crate) view: Option<View>,
    /// Its view, if that is a page of the kit.
    page: Option<kit::View>,
    /// What its tables have, if it takes a window.
    source: Option<Source>,
    pub(crate) is_task: bool,
    timeout: Option<Duration>,
    /// Whether its schema asks clients to repeat an argument in a header.
    mirrors_arguments: bool,
    /// `title`, `description` and `annotations`, as they are listed.
    listed: Value,
    meta: Object,
    ui: ToolMeta,
    needs: Needs,
    output: Output,
    validator: Result<Validator, String>,
    handler: Erased<Outcome>,
}

/// A tool's name and schemas, for a [`Generator`](crate::Generator) to check a view against.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ToolInfo {
    /// The tool's name.
    pub name: String,
    /// The schema of its arguments.
    pub input_schema: Value,
    /// The schema of its structured content, if it has one.
    pub output_schema: Option<Value>,
    /// Whether it is marked as changing nothing.
    pub read_only: bool,
    /// Whether it may delete or overwrite, which is assumed until it is marked otherwise.
    pub destructive: bool,
    /// Whether views may call it.
    pub visible_to_app: bool,
}

impl Tool {
    /// A tool that runs `handler`. See [`Handler`] for what that may take and [`IntoReply`] for what it
    /// may return.
    pub fn new<P: 'static, H: Handler<P>, Kind: 'static>(
        name: impl Into<String>,
        handler: H,
    ) -> Self
    where
        H::Output: IntoReply<Kind> + 'static,
    {
        let handler = handler::erase(handler, IntoReply::into_outcome);
        Self::erased(name.into(), H::needs(), H::Output::output(), handler)
    }

    fn erased(name: String, needs: Needs, output: Output, handler: Erased<Outcome>) -> Self {
        let given = needs.arguments.first().filter(|schema| !schema::is_open(schema));
        let mut input_schema = given.cloned().unwrap_or_else(|| json!({"type": "object"}));
        if let Some(rules) = input_schema.as_object_mut() {
            // OpenAI's models refuse an object schema without this key.
            rules.entry("properties").or_insert_with(|| json!({}));
        }
        let source = (!needs.windows.is_empty()).then(Source::default);
        if let Some(source) = source.as_ref().filter(|_| input_schema["properties"].is_object()) {
            input_schema["properties"][source::ARGUMENT] = source.schema();
        }
        let output_schema = match &output.shape {
            Shape::Object(schema) | Shape::Wrapped(schema) => Some(schema.clone()),
            Shape::Text | Shape::Any => None,
        };
        Self {
            validator: Validator::new(&input_schema),
            mirrors_arguments: input_schema.to_string().contains("\"x-mcp-header\""),
            is_task: false,
            timeout: None,
            info: ToolInfo {
                name,
                input_schema,
                output_schema,
                read_only: false,
                destructive: true,
                visible_to_app: true,
            },
            view: None,
            page: None,
            source,
            listed: json!({}),
            meta: Object::new(),
            ui: ToolMeta::default(),
            needs,
            output,
            handler,
        }
    }

    /// Tells the model what the tool does and when to use it.
    pub fn describe(mut self, description: impl Into<String>) -> Self {
        self.listed["description"] = description.into().into();
        self
    }

    /// The name that people see.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.listed["title"] = title.into().into();
        self
    }

    /// Shows the tool's result in `view`. Give a clone of one view to every tool that shares it.
    pub fn view(mut self, view: impl Into<View>) -> Self {
        self.view = Some(view.into());
        self
    }

    /// Says that the tool changes nothing, so that a host need not ask before it runs.
    pub fn read_only(mut self) -> Self {
        self.info.read_only = true;
        self.hint("readOnlyHint", true).destructive(false)
    }

    /// Says whether the tool may delete or overwrite. Hosts assume that it may.
    pub fn destructive(mut self, destructive: bool) -> Self {
        self.info.destructive = destructive;
        self.hint("destructiveHint", destructive)
    }

    /// Says that a second call with the same arguments changes nothing more.
    pub fn idempotent(self) -> Self {
        self.hint("idempotentHint", true)
    }

    /// Says whether the tool reaches outside its own data, as a web search does. Hosts assume so.
    pub fn open_world(self, open_world: bool) -> Self {
        self.hint("openWorldHint", open_world)
    }

    /// Asks hosts to hide the tool from the model. Not all do, so this is no authorization.
    pub fn app_only(mut self) -> Self {
        (self.ui.visibility, self.info.visible_to_app) = (Some(vec![Visibility::App]), true);
        self
    }

    /// Asks hosts to refuse the tool to views. Not all do, so this is no authorization.
    pub fn model_only(mut self) -> Self {
        (self.ui.visibility, self.info.visible_to_app) = (Some(vec![Visibility::Model]), false);
        self
    }

    /// Refuses the tool to a caller whose token lacks `scope`. With several, it needs them all. The app
    /// must have [`auth`](crate::App::auth), and over stdio, where nobody signs in, the tool is refused.
    pub fn scope(mut self, scope: impl Into<String>) -> Self {
        self.needs.access.needs_caller = true;
        self.needs.access.scopes.push(scope.into());
        self
    }

    /// How long the handler may run, in place of [`Limits::call_timeout`]. It is then cancelled, and
    /// dropped a second later.
    pub fn timeout(mut self, time: Duration) -> Self {
        self.timeout = Some(time.min(MAX_TIME));
        self
    }

    /// Marks long work. A client with the Tasks extension gets a task at once and polls it, and any other
    /// waits as usual. Progress becomes the task's status, and the default [time limit](Self::timeout)
    /// is an hour. A task lives in the memory of the process that started it.
    pub fn task(mut self) -> Self {
        self.is_task = true;
        self
    }

    /// Adds a key to the tool's `_meta`, such as one that a single host reads.
    pub fn meta(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.meta.insert(key.into(), value.into());
        self
    }

    fn hint(mut self, key: &str, value: bool) -> Self {
        self.listed["annotations"][key] = value.into();
        self
    }

    /// Binds each page of the kit once, and tells each source which columns its tables have.
    pub(crate) fn bind_pages(tools: &mut [Self]) {
        let all: Vec<_> = tools.iter().map(|tool| signature(&tool.info)).collect();
        let bind = |(tool, own): (&Self, _)| {
            Some(kit::View::new(tool.view.as_ref()?.page()?, own, &[], &all))
        };
        let pages: Vec<_> = tools.iter().zip(all.iter().copied()).map(bind).collect();
        for tool in tools.iter_mut().filter(|tool| tool.source.is_some()) {
            let source = Source::new(signature(&tool.info), pages.iter().flatten());
            if let Some(schema) = tool.info.input_schema["properties"].get_mut(source::ARGUMENT) {
                *schema = source.schema();
            }
            tool.source = Some(source);
        }
        tools.iter_mut().zip(pages).for_each(|(tool, page)| tool.page = page);
    }

    pub(crate) fn access(&self) -> &Access {
        &self.needs.access
    }

    pub(crate) fn time_limit(&self, limits: &Limits) -> Duration {
        self.timeout.unwrap_or(if self.is_task { TASK_TIMEOUT } else { limits.call_timeout })
    }

    /// Only rmcp's path makes tasks and checks `Mcp-Param-*` headers.
    pub(crate) fn needs_rmcp(&self) -> bool {
        self.is_task || self.mirrors_arguments
    }

    pub(crate) fn problems(&self, states: &States, has_auth: bool) -> Vec<String> {
        let name = &self.info.name;
        let mut problems = self.needs.problems(states, has_auth);
        let is_allowed = |b: u8| b.is_ascii_alphanumeric() || b"_-.".contains(&b);
        if !(1..=128).contains(&name.len()) || !name.bytes().all(is_allowed) {
            problems.push("name it with 1 to 128 ASCII letters, digits, `_`, `-` and `.`".into());
        }
        if self.info.input_schema["type"] != "object" {
            problems
                .push("its arguments are not an object; take a struct with named fields".into());
        }
        if self.meta.contains_key("ui") {
            problems.push(
                "mcpane writes `_meta.ui`; use `.view(…)`, `.app_only()` or `.model_only()`".into(),
            );
        }
        let has_own_window = |schema: &Value| schema["properties"].get(source::ARGUMENT).is_some();
        match self.needs.windows[..] {
            [] => {}
            [_] if self.needs.arguments.iter().any(has_own_window) => {
                problems.push("a window arrives as the argument `window`; rename your own".into());
            }
            [true] if self.source.as_ref().is_some_and(|source| source.is_open) => problems.push(
                "its rows' columns are known only at run time; take a `ui::UncheckedWindow`, and `check` it".into(),
            ),
            [_] => {}
            _ => problems.push("it takes several windows; give each table a tool of its own".into()),
        }
        problems.extend(self.validator.as_ref().err().cloned());
        problems.iter().map(|problem| format!("tool `{name}`: {problem}")).collect()
    }

    pub(crate) fn listing(&self, view_uri: Option<String>) -> Value {
        let (mut listing, mut meta, mut ui) =
            (self.listed.clone(), self.meta.clone(), self.ui.clone());
        listing["name"] = self.info.name.as_str().into();
        listing["inputSchema"] = self.info.input_schema.clone();
        if let Some(schema) = &self.info.output_schema {
            listing["outputSchema"] = schema.clone();
        }
        ui.resource_uri = view_uri;
        ui.write(&mut meta);
        if !meta.is_empty() {
            listing["_meta"] = meta.into();
        }
        listing
    }

    /// Runs the tool. The outcome always has text, whatever the arguments and the handler do.
    pub(crate) async fn call<'a>(&'a self, mut request: Request<'a>, limits: &Limits) -> Outcome {
        let cancellation = request.call.cancellation.clone();
        let run = pin!(async {
            self.access().check(request.call.caller()).map_err(ToolError::new)?;
            schema::wide::restore(&mut request.arguments, &self.info.input_schema);
            let faults =
                self.validator.as_ref().map_err(ToolError::new)?.faults(&request.arguments);
            if !faults.is_empty() {
                return Err(ToolError::fields(faults));
            }
            if let (Some(source), Some(arguments)) =
                (&self.source, request.arguments.as_object_mut())
            {
                request.window = Some((arguments.shift_remove(source::ARGUMENT), source));
            }
            self.complete((self.handler)(request).await?)
        });
        let result =
            handler::supervise(&self.info.name, self.time_limit(limits), cancellation, run);
        let outcome = result.await.unwrap_or_else(Outcome::from);
        tracing::info!(failed = outcome.is_error, "called");
        outcome
    }

    fn complete(&self, mut outcome: Outcome) -> Result<Outcome, ToolError> {
        match (&self.output.shape, self.output.data(outcome.data.take().unwrap_or_default())?) {
            (Shape::Text, Value::String(text)) if outcome.text.is_some() => {
                outcome.content.insert(0, crate::Content::text(text));
            }
            (Shape::Text, Value::String(text)) => outcome.text = Some(text),
            (Shape::Text, _) => {}
            (Shape::Object(_) | Shape::Any, data @ Value::Object(_)) => outcome.data = Some(data),
            (_, data) => outcome.data = Some(Object::from_iter([("result".into(), data)]).into()),
        }
        let default = || match &outcome.data {
            Some(data) => match (&self.page, &self.view) {
                (Some(page), _) => Some(page.text(data)),
                (None, view) => view.as_ref().and_then(|view| view.text(&self.info, data)),
            }
            .unwrap_or_else(|| summary::of(data)),
            None => "Done.".into(),
        };
        outcome.text = Some(outcome.text.take().unwrap_or_else(default));
        Ok(outcome)
    }
}

impl fmt::Debug for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tool").field("name", &self.info.name).finish_non_exhaustive()
    }
}
