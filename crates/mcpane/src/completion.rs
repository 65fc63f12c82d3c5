//! Suggestions for a prompt's argument or a resource's variable.

use std::collections::BTreeMap;
use std::pin::pin;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::context::States;
use crate::handler::{self, Erased, Needs, Request};
use crate::{Call, Handler, ToolError, schema};

const MOST: usize = 100;

/// The arguments of a handler that [completes](crate::Prompt::complete) a value.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Completion {
    /// What the user has typed so far.
    pub value: String,
    /// The other arguments that they have filled in.
    pub arguments: BTreeMap<String, String>,
}

/// What a handler that completes a value or lists resources may return: a list of strings, or a
/// `Result` of one.
#[diagnostic::on_unimplemented(
    message = "this handler cannot return `{Self}`",
    note = "return `Vec<String>`, perhaps in a `Result`"
)]
pub trait IntoStrings {
    #[doc(hidden)]
    fn into_strings(self) -> Result<Vec<String>, ToolError>;
}

impl<T: Into<String>> IntoStrings for Vec<T> {
    fn into_strings(self) -> Result<Vec<String>, ToolError> {
        Ok(self.into_iter().map(Into::into).collect())
    }
}

impl<T: IntoStrings, E: Into<ToolError>> IntoStrings for Result<T, E> {
    fn into_strings(self) -> Result<Vec<String>, ToolError> {
        self.map_err(Into::into)?.into_strings()
    }
}

/// A handler that gives strings.
pub(crate) struct Lister {
    pub(crate) needs: Needs,
    handler: Erased<Vec<String>>,
}

impl Lister {
    pub(crate) fn new<P: 'static, H: Handler<P, Output: IntoStrings + 'static>>(
        handler: H,
    ) -> Self {
        Self { needs: H::needs(), handler: handler::erase(handler, IntoStrings::into_strings) }
    }

    pub(crate) async fn run(
        &self,
        name: &str,
        arguments: Value,
        call: &Call,
        limit: Duration,
    ) -> Result<Vec<String>, ToolError> {
        let running = pin!((self.handler)(Request::new(arguments, call.clone())));
        handler::supervise(name, limit, call, running).await
    }
}

/// By argument.
#[derive(Default)]
pub(crate) struct Completers(pub(crate) Vec<(String, Lister)>);

impl Completers {
    pub(crate) fn problems(&self, names: &[&str], states: &States, has_auth: bool) -> Vec<String> {
        let unknown = self.0.iter().filter(|(name, _)| !names.contains(&name.as_str()));
        let unknown = unknown.map(|(name, _)| {
            format!("it has no `{name}` to complete; it has: {}", names.join(", "))
        });
        unknown
            .chain(self.0.iter().flat_map(|(_, own)| own.needs.problems(states, has_auth)))
            .collect()
    }

    /// The answer to these parameters. With no handler, an enum or a boolean of `schema` completes itself.
    pub(crate) async fn complete(
        &self,
        schema: &Value,
        params: &Value,
        call: &Call,
        limit: Duration,
    ) -> Result<Value, ToolError> {
        let [name, typed] =
            ["name", "value"].map(|key| params["argument"][key].as_str().unwrap_or_default());
        let values = match self.0.iter().rfind(|(own, _)| own == name) {
            Some((_, lister)) => {
                let others = params["context"].get("arguments").filter(|own| own.is_object());
                lister
                    .run(
                        name,
                        json!({"value": typed, "arguments": others.unwrap_or(&json!({}))}),
                        call,
                        limit,
                    )
                    .await?
            }
            None => {
                let all = schema::choices(&schema["properties"][name])
                    .into_iter()
                    .map(|(value, _)| value);
                all.filter(|value| value.to_lowercase().starts_with(&typed.to_lowercase()))
                    .collect()
            }
        };
        let shown = &values[..values.len().min(MOST)];
        Ok(
            json!({"completion": {"values": shown, "total": values.len(), "hasMore": values.len() > MOST}}),
        )
    }
}
