//! An ordinary resource: data that a host or a view reads by URI.

use std::fmt;
use std::pin::pin;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use mcpane_protocol::URI_SCHEME;
use serde_json::{Value, json};

use crate::completion::{Completers, IntoStrings, Lister};
use crate::context::States;
use crate::handler::{self, Erased, Needs, Request};
use crate::schema::{self, Validator};
use crate::template::Template;
use crate::{Call, Handler, ToolError};

/// Text or bytes at a fixed URI, or at every URI that fits a template.
///
/// ```
/// use mcpane::Resource;
///
/// #[derive(serde::Deserialize, schemars::JsonSchema)]
/// struct Order {
///     id: u32,
/// }
///
/// async fn invoice(Order { id }: Order) -> Option<Vec<u8>> {
///     std::fs::read(format!("invoices/{id}.pdf")).ok()
/// }
///
/// let terms = Resource::text("shop://terms", "Payment within 30 days.");
/// let invoices = Resource::new("shop://orders/{id}/invoice", invoice).mime_type("application/pdf");
/// ```
#[must_use]
pub struct Resource {
    pub(crate) uri: String,
    listed: Value,
    pub(crate) needs: Needs,
    pub(crate) completers: Completers,
    pub(crate) lister: Option<Lister>,
    parsed: Result<(Template, Validator), String>,
    handler: Erased<Option<Contents>>,
}

#[derive(Clone)]
pub enum Contents {
    Text(String),
    Bytes(Vec<u8>),
}

/// What a resource's handler may return: `String`, `&'static str` or `Vec<u8>`; an `Option` of one,
/// where `None` means that there is no such resource; or a `Result` of any of these.
#[diagnostic::on_unimplemented(
    message = "a resource cannot return `{Self}`",
    note = "return `String` or `Vec<u8>`, perhaps in an `Option` or a `Result`"
)]
pub trait IntoContents {
    #[doc(hidden)]
    fn into_contents(self) -> Result<Option<Contents>, ToolError>;
}

impl IntoContents for String {
    fn into_contents(self) -> Result<Option<Contents>, ToolError> {
        Ok(Some(Contents::Text(self)))
    }
}

impl IntoContents for &'static str {
    fn into_contents(self) -> Result<Option<Contents>, ToolError> {
        self.to_owned().into_contents()
    }
}

impl IntoContents for Vec<u8> {
    fn into_contents(self) -> Result<Option<Contents>, ToolError> {
        Ok(Some(Contents::Bytes(self)))
    }
}

impl<T: IntoContents> IntoContents for Option<T> {
    fn into_contents(self) -> Result<Option<Contents>, ToolError> {
        self.map_or(Ok(None), T::into_contents)
    }
}

impl<T: IntoContents, E: Into<ToolError>> IntoContents for Result<T, E> {
    fn into_contents(self) -> Result<Option<Contents>, ToolError> {
        self.map_err(Into::into)?.into_contents()
    }
}

impl Resource {
    /// A resource that `handler` makes on each read.
    ///
    /// `uri` may hold variables: `{name}` within one part of the path, `{+name}` across parts. They
    /// reach the handler, percent-decoded, as the fields of its struct. They are a client's input, and
    /// may hold `/` and `..`: do not join one to a path unchecked.
    pub fn new<P: 'static, H: Handler<P>>(uri: impl Into<String>, handler: H) -> Self
    where
        H::Output: IntoContents + 'static,
    {
        let (uri, needs) = (uri.into(), H::needs());
        let validator = Validator::new(needs.schema());
        Self {
            parsed: Template::parse(&uri).and_then(|template| Ok((template, validator?))),
            listed: json!({"name": uri}),
            handler: handler::erase(handler, IntoContents::into_contents),
            completers: Completers::default(),
            lister: None,
            uri,
            needs,
        }
    }

    /// Fixed text, of type `text/plain` unless you set another.
    pub fn text(uri: impl Into<String>, text: impl Into<String>) -> Self {
        let text = text.into();
        Self::new(uri, move || std::future::ready(text.clone())).mime_type("text/plain")
    }

    /// Fixed bytes.
    pub fn binary(uri: impl Into<String>, mime_type: &str, bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        Self::new(uri, move || std::future::ready(bytes.clone())).mime_type(mime_type)
    }

    /// A short name for lists. The default is the URI.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.listed["name"] = name.into().into();
        self
    }

    /// Says what the resource holds.
    pub fn describe(mut self, description: impl Into<String>) -> Self {
        self.listed["description"] = description.into().into();
        self
    }

    /// Its type, such as `text/csv`.
    pub fn mime_type(mut self, mime_type: &str) -> Self {
        self.listed["mimeType"] = mime_type.into();
        self
    }

    /// Refuses it to a caller whose token lacks `scope`, as for a [tool](crate::Tool::scope). Such a
    /// caller gets no [list](Self::list), suggestions or changes of it either.
    pub fn scope(mut self, scope: impl Into<String>) -> Self {
        self.needs.access.require(scope.into());
        self
    }

    /// Suggests values for `variable`, as for a [prompt](crate::Prompt::complete).
    pub fn complete<P: 'static>(
        mut self,
        variable: impl Into<String>,
        handler: impl Handler<P, Output: IntoStrings + 'static>,
    ) -> Self {
        self.completers.0.push((variable.into(), Lister::new(handler)));
        self
    }

    /// Puts the URIs that `handler` gives, which fit this template, in the list of resources.
    pub fn list<P: 'static>(
        mut self,
        handler: impl Handler<P, Output: IntoStrings + 'static>,
    ) -> Self {
        self.lister = Some(Lister::new(handler));
        self
    }

    pub(crate) fn is_template(&self) -> bool {
        self.uri.contains('{')
    }

    pub(crate) fn problems(&self, states: &States, has_auth: bool) -> Vec<String> {
        let mut problems = self.needs.problems(states, has_auth);
        let variables = self.parsed.iter().flat_map(|(template, _)| &template.variables);
        problems.extend(self.completers.problems(
            &variables.map(String::as_str).collect::<Vec<_>>(),
            states,
            has_auth,
        ));
        problems.extend(self.lister.iter().flat_map(|own| own.needs.problems(states, has_auth)));
        if self.uri.starts_with(URI_SCHEME) {
            problems
                .push("`ui://` is for views; choose another scheme, or use `Tool::view`".into());
        }
        match (&self.parsed, self.needs.arguments.first()) {
            (Err(problem), _) => problems.push(problem.clone()),
            (Ok(_), Some(schema)) if schema["type"] != "object" => {
                problems.push(
                    "its handler must take the variables as a struct with named fields".into(),
                );
            }
            (Ok((template, _)), Some(schema)) => {
                let required =
                    schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
                for field in
                    required.filter(|field| !template.variables.iter().any(|own| own == field))
                {
                    problems
                        .push(format!("its handler needs `{field}`; add `{{{field}}}` to the URI"));
                }
            }
            (Ok(_), None) => {}
        }
        problems.iter().map(|problem| format!("resource `{}`: {problem}", self.uri)).collect()
    }

    pub(crate) fn listing(&self) -> Value {
        let mut listing = self.listed.clone();
        listing[if self.is_template() { "uriTemplate" } else { "uri" }] = self.uri.as_str().into();
        listing
    }

    /// Its entries in the list of resources. One that the caller may not see has none.
    pub(crate) async fn entries(
        &self,
        call: &Call,
        limit: Duration,
    ) -> Result<Vec<Value>, ToolError> {
        let Some(lister) = &self.lister else {
            return Ok(Vec::from_iter((!self.is_template()).then(|| self.listing())));
        };
        if [&self.needs, &lister.needs].iter().any(|own| own.access.check(call.caller()).is_err()) {
            return Ok(Vec::new());
        }
        let entry = |uri: String| {
            let mut entry = self.listed.clone();
            (entry["name"], entry["uri"]) = (uri.as_str().into(), uri.into());
            entry
        };
        Ok(lister.run(&self.uri, json!({}), call, limit).await?.into_iter().map(entry).collect())
    }

    /// The handler's arguments, if `uri` is one of this resource's.
    pub(crate) fn arguments(&self, uri: &str) -> Option<Value> {
        let (template, _) = self.parsed.as_ref().ok()?;
        let texts =
            template.capture(uri)?.into_iter().map(|(name, text)| (name.into(), text.into()));
        Some(schema::from_texts(texts, self.needs.schema()))
    }

    /// One item of a read's `contents`.
    pub(crate) async fn read(
        &self,
        uri: &str,
        arguments: Value,
        call: &Call,
        limit: Duration,
    ) -> Result<Option<Value>, ToolError> {
        self.needs.access.check(call.caller()).map_err(ToolError::new)?;
        self.parsed.as_ref().map_err(ToolError::new)?.1.check_all(&arguments)?;
        let reading = pin!((self.handler)(Request::new(arguments, call.clone())));
        let reading = handler::supervise(&self.uri, limit, call, reading);
        Ok(reading.await?.map(|contents| {
            let (key, body, default) = match contents {
                Contents::Text(text) => ("text", text, "text/plain"),
                Contents::Bytes(bytes) => ("blob", BASE64_STANDARD.encode(bytes), "application/octet-stream"),
            };
            let mut item = json!({"uri": uri, "mimeType": self.listed["mimeType"].as_str().unwrap_or(default)});
            item[key] = body.into();
            item
        }))
    }
}

impl fmt::Debug for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resource").field("uri", &self.uri).finish_non_exhaustive()
    }
}
