//! A prompt: messages that the user picks by name, often as a slash command.

use std::fmt;
use std::pin::pin;
use std::time::Duration;

use mcpane_protocol::Object;
use serde_json::{Value, json};

use crate::completion::{Completers, IntoStrings, Lister};
use crate::context::States;
use crate::handler::{self, Condition, Erased, Needs, Request};
use crate::schema::{self, Validator};
use crate::{Call, Content, Handler, ToolError};

/// Messages that a handler makes from the user's arguments.
///
/// ```
/// use mcpane::{Completion, Prompt};
///
/// #[derive(serde::Deserialize, schemars::JsonSchema)]
/// struct Review {
///     /// The branch to review.
///     branch: String,
///     commits: Option<u8>,
/// }
///
/// async fn review(Review { branch, commits }: Review) -> String {
///     format!("Review the last {} commits of {branch}.", commits.unwrap_or(1))
/// }
///
/// async fn branches(typed: Completion) -> Vec<&'static str> {
///     ["main", "next"].into_iter().filter(|name| name.starts_with(&typed.value)).collect()
/// }
///
/// let prompt = Prompt::new("review", review).describe("Review a branch.").complete("branch", branches);
/// ```
#[must_use]
pub struct Prompt {
    pub(crate) name: String,
    listed: Value,
    pub(crate) needs: Needs,
    validator: Result<Validator, String>,
    pub(crate) completers: Completers,
    pub(crate) condition: Condition,
    handler: Erased<Vec<Message>>,
}

/// One message of a [`Prompt`].
#[derive(Clone, Debug, PartialEq)]
pub struct Message(Value);

impl Message {
    /// Text or other [`Content`], as the user.
    pub fn user(content: impl Into<Content>) -> Self {
        Self(json!({"role": "user", "content": content.into().0}))
    }

    /// The same, as the model.
    pub fn assistant(content: impl Into<Content>) -> Self {
        Self(json!({"role": "assistant", "content": content.into().0}))
    }
}

/// What a prompt's handler may return: text for one message of the user's, a list of [`Message`]s, or a
/// `Result` of either.
#[diagnostic::on_unimplemented(
    message = "a prompt cannot return `{Self}`",
    note = "return `String` or `Vec<Message>`, perhaps in a `Result`"
)]
pub trait IntoMessages {
    #[doc(hidden)]
    fn into_messages(self) -> Result<Vec<Message>, ToolError>;
}

impl IntoMessages for Vec<Message> {
    fn into_messages(self) -> Result<Vec<Message>, ToolError> {
        Ok(self)
    }
}

impl IntoMessages for String {
    fn into_messages(self) -> Result<Vec<Message>, ToolError> {
        Ok(vec![Message::user(self)])
    }
}

impl IntoMessages for &'static str {
    fn into_messages(self) -> Result<Vec<Message>, ToolError> {
        Ok(vec![Message::user(self)])
    }
}

impl<T: IntoMessages, E: Into<ToolError>> IntoMessages for Result<T, E> {
    fn into_messages(self) -> Result<Vec<Message>, ToolError> {
        self.map_err(Into::into)?.into_messages()
    }
}

impl Prompt {
    /// A prompt whose arguments are the fields of the handler's struct. Clients send each as text, from
    /// which numbers and booleans are read.
    pub fn new<P: 'static, H: Handler<P, Output: IntoMessages + 'static>>(
        name: impl Into<String>,
        handler: H,
    ) -> Self {
        let needs = H::needs();
        Self {
            name: name.into(),
            listed: json!({}),
            validator: Validator::new(needs.schema()),
            needs,
            completers: Completers::default(),
            condition: Condition::default(),
            handler: handler::erase(handler, IntoMessages::into_messages),
        }
    }

    /// Tells the user what it is for.
    pub fn describe(mut self, description: impl Into<String>) -> Self {
        self.listed["description"] = description.into().into();
        self
    }

    /// The name that people see.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.listed["title"] = title.into().into();
        self
    }

    /// Suggests values for `argument` with a handler that may take a [`Completion`](crate::Completion).
    /// An enum needs none.
    pub fn complete<P: 'static>(
        mut self,
        argument: impl Into<String>,
        handler: impl Handler<P, Output: IntoStrings + 'static>,
    ) -> Self {
        self.completers.0.push((argument.into(), Lister::new(handler)));
        self
    }

    /// Refuses it, and its suggestions, to a caller whose token lacks `scope`, as for a
    /// [tool](crate::Tool::scope).
    pub fn scope(mut self, scope: impl Into<String>) -> Self {
        self.needs.access.require(scope.into());
        self
    }

    /// Offers it only while `condition` holds, as for a [tool](crate::Tool::when).
    pub fn when(mut self, condition: impl Fn(&Call) -> bool + Send + Sync + 'static) -> Self {
        self.condition = Condition::new(condition);
        self
    }

    fn arguments(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.needs.schema()["properties"].as_object().into_iter().flatten()
    }

    pub(crate) fn problems(&self, states: &States, has_auth: bool) -> Vec<String> {
        let mut problems = self.needs.problems(states, has_auth);
        let names: Vec<_> = self.arguments().map(|(name, _)| name.as_str()).collect();
        problems.extend(self.completers.problems(&names, states, has_auth));
        if !self.needs.arguments.is_empty() && !self.needs.schema()["properties"].is_object() {
            problems
                .push("its handler must take the arguments as a struct with named fields".into());
        }
        problems.extend(self.validator.as_ref().err().cloned());
        problems.iter().map(|problem| format!("prompt `{}`: {problem}", self.name)).collect()
    }

    pub(crate) fn listing(&self) -> Value {
        let required = self.needs.schema()["required"].as_array();
        let argument = |(name, schema): (&String, &Value)| {
            let is_required = required.is_some_and(|all| all.iter().any(|own| own == name));
            let mut argument = json!({"name": name, "required": is_required});
            for key in ["title", "description"].into_iter().filter(|key| schema[key].is_string()) {
                argument[key] = schema[key].clone();
            }
            argument
        };
        let mut listing = self.listed.clone();
        (listing["name"], listing["arguments"]) =
            (self.name.as_str().into(), self.arguments().map(argument).collect());
        listing
    }

    pub(crate) async fn get(
        &self,
        given: Object,
        call: &Call,
        limit: Duration,
    ) -> Result<Value, ToolError> {
        self.needs.access.check(call.caller()).map_err(ToolError::new)?;
        let arguments = schema::from_texts(given, self.needs.schema());
        self.validator.as_ref().map_err(ToolError::new)?.check_all(&arguments)?;
        let running = pin!((self.handler)(Request::new(arguments, call.clone())));
        let messages = handler::supervise(&self.name, limit, call, running).await?;
        Ok(json!({"messages": messages.into_iter().map(|message| message.0).collect::<Value>()}))
    }
}

impl fmt::Debug for Prompt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prompt").field("name", &self.name).finish_non_exhaustive()
    }
}
