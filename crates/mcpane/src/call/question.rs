//! Questions from a handler to the user, the client or its model.

use std::fmt;

use futures_util::future::BoxFuture;
use mcpane_protocol::RpcError;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::Call;
use crate::client::Abilities;
use crate::rpc::MISSING_CAPABILITY;
use crate::{ToolError, locked, schema};

type Reader<T> = Box<dyn FnOnce(Value) -> Result<T, ToolError> + Send>;

/// A question that is put when it is awaited. It fails if the client cannot answer it.
///
/// In MCP 2026-07-28 the answer comes with a repeat of the call, so **the handler runs again from its
/// start**, and an answered question completes at once. Ask before you change anything. A question
/// whose words have changed meanwhile is asked anew. To ask several at once, `join!` them.
///
/// ```
/// use mcpane::{Call, ToolError};
///
/// #[derive(serde::Deserialize, schemars::JsonSchema)]
/// struct Sure {
///     /// Keep a copy first.
///     backup: bool,
/// }
///
/// async fn clear(call: Call) -> Result<&'static str, ToolError> {
///     let Some(Sure { backup }) = call.ask("Clear 1,204 rows?").await? else {
///         return Ok("Left as it was.");
///     };
///     Ok(if backup { "Cleared, with a copy." } else { "Cleared." })
/// }
/// # mcpane::Tool::new("clear", clear);
/// ```
#[must_use = "a question is put only when it is awaited"]
pub struct Question<T> {
    call: Call,
    needs: Abilities,
    request: Result<Value, String>,
    key: Option<String>,
    read: Reader<T>,
}

/// A folder or file that the user has opened in the client.
#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct Root {
    /// Its `file:` URI.
    pub uri: String,
    /// Its name for people.
    pub name: Option<String>,
}

fn is_accepted(answer: &Value) -> bool {
    answer["action"] == "accept"
}

impl Call {
    /// Asks the user to fill in a `T`, and gives `None` if they decline. Its fields are text, numbers,
    /// booleans, enums and lists of enums. Never ask for a secret so; use [`visit`](Self::visit).
    pub fn ask<T: DeserializeOwned + JsonSchema>(
        &self,
        message: impl Into<String>,
    ) -> Question<Option<T>> {
        let exact = schema::of_input::<T>();
        let params = schema::form(&exact)
            .map(|form| json!({"message": message.into(), "requestedSchema": form}));
        self.question(Abilities::FORMS, "elicitation/create", params, move |mut answer| {
            if !is_accepted(&answer) {
                return Ok(None);
            }
            let mut content =
                Some(answer["content"].take()).filter(Value::is_object).unwrap_or(json!({}));
            schema::wide::restore(&mut content, &exact);
            let unfit = |why| {
                ToolError::new(format!("The user's answer does not fit the question: {why}."))
            };
            if let Some((field, fault)) = schema::Validator::new(&exact)?.faults(&content).first() {
                return Err(unfit(format!("`{field}` {fault}")));
            }
            serde_json::from_value(content).map(Some).map_err(|error| unfit(error.to_string()))
        })
    }

    /// Asks the user for a yes.
    pub fn confirm(&self, message: impl Into<String>) -> Question<bool> {
        let params = json!({"message": message.into(), "requestedSchema": {"type": "object", "properties": {}}});
        self.question(Abilities::FORMS, "elicitation/create", Ok(params), |answer| {
            Ok(is_accepted(&answer))
        })
    }

    /// Asks the user to open `url`, for what the client must not see, such as a payment. True means that
    /// they agreed to open it; your own page must tell you whether they finished, and who they are.
    pub fn visit(&self, message: impl Into<String>, url: impl Into<String>) -> Question<bool> {
        let mut params = json!({"mode": "url", "message": message.into(), "url": url.into()});
        if !self.0.client.is_modern() {
            params["elicitationId"] = uuid::Uuid::new_v4().to_string().into();
        }
        self.question(Abilities::URLS, "elicitation/create", Ok(params), |answer| {
            Ok(is_accepted(&answer))
        })
    }

    /// Asks the client's model, and gives the text of its answer.
    pub fn sample(&self, prompt: impl Into<String>, max_tokens: u32) -> Question<String> {
        let message = json!({"role": "user", "content": {"type": "text", "text": prompt.into()}});
        let params = json!({"messages": [message], "maxTokens": max_tokens});
        self.question(Abilities::SAMPLING, "sampling/createMessage", Ok(params), |answer| {
            let content = &answer["content"];
            let blocks = content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice);
            let texts: Vec<_> = blocks.iter().filter_map(|block| block["text"].as_str()).collect();
            if texts.is_empty() {
                Err("The client's model gave no text.".into())
            } else {
                Ok(texts.concat())
            }
        })
    }

    /// Asks the client which folders the user has open.
    pub fn roots(&self) -> Question<Vec<Root>> {
        self.question(Abilities::ROOTS, "roots/list", Ok(json!({})), |answer| {
            Vec::deserialize(&answer["roots"])
                .map_err(|error| format!("The client's roots have a fault: {error}.").into())
        })
    }

    fn question<T>(
        &self,
        needs: Abilities,
        method: &str,
        params: Result<Value, String>,
        read: impl FnOnce(Value) -> Result<T, ToolError> + Send + 'static,
    ) -> Question<T> {
        let request = params.map(|params| json!({"method": method, "params": params}));
        Question { call: self.clone(), needs, request, key: None, read: Box::new(read) }
    }
}

impl<T> Question<T> {
    /// Names it, so that its answer holds although its words differ in each run, as with a time or a
    /// new link in them.
    pub fn key(self, key: impl Into<String>) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    /// Whether this client can answer it, for a handler that has another way.
    pub fn is_possible(&self) -> bool {
        let own = &self.call.0;
        own.client.can(self.needs) && (own.line.is_some() || own.rounds.get().is_some())
    }

    fn impossible(&self) -> ToolError {
        let (what, capabilities) = match self.needs {
            Abilities::FORMS => ("ask the user a question", json!({"elicitation": {"form": {}}})),
            Abilities::URLS => ("ask the user to open a page", json!({"elicitation": {"url": {}}})),
            Abilities::SAMPLING => ("ask the client's model", json!({"sampling": {}})),
            _ => ("know which folders the user has open", json!({"roots": {}})),
        };
        let mut error = ToolError::new(format!(
            "This needs to {what}, which this client does not support. It stopped there; use a client that does."
        ));
        if self.call.0.client.is_modern() {
            let mut refusal = RpcError::new(MISSING_CAPABILITY, &error.message);
            refusal.data = Some(json!({"requiredCapabilities": capabilities}));
            error.refusal = Some(Box::new(refusal));
        }
        error
    }

    async fn put(self) -> Result<T, ToolError> {
        if !self.is_possible() {
            return Err(self.impossible());
        }
        let (own, request, is_named) = (&self.call.0, self.request?, self.key.is_some());
        let mut key = self.key.unwrap_or_else(|| {
            format!("{:.16}", format!("{:x}", Sha256::digest(request.to_string())))
        });
        // The same question in a loop must not get the same answer for ever.
        let turn =
            *locked(&own.asked).entry(key.clone()).and_modify(|count| *count += 1).or_insert(1);
        if turn > 1 {
            key += &format!("-{turn}");
        }
        let answer = match (own.rounds.get(), &own.line) {
            (Some(rounds), _) => rounds.answer(key, is_named, request).await,
            (None, line) => {
                let asking = line.as_ref().ok_or("The client has gone.")?.ask(key, request);
                own.cancellation
                    .run_until_cancelled(asking)
                    .await
                    .ok_or("The call ended before the answer came.")??
            }
        };
        (self.read)(answer)
    }
}

impl<T: 'static> IntoFuture for Question<T> {
    type Output = Result<T, ToolError>;
    type IntoFuture = BoxFuture<'static, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(self.put())
    }
}

impl<T> fmt::Debug for Question<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Question").field("key", &self.key).finish_non_exhaustive()
    }
}
