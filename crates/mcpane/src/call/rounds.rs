//! Questions in MCP 2026-07-28. A server sends no requests there: it ends the call with its questions,
//! and the client calls again with the answers. Earlier answers travel in a state that the client
//! carries, which is signed, expires, works once, and is tied to the caller and to the request.

use std::sync::Mutex;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use hmac::{Hmac, Mac};
use mcpane_protocol::{Object, RpcError};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tokio::sync::Notify;

use crate::backplane::unavailable;
use crate::context::Context;
use crate::rpc::{Request, invalid_params};
use crate::{Caller, locked};

const LIFETIME: Duration = Duration::from_secs(30 * 60);

#[derive(Default, Deserialize, Serialize)]
struct State {
    id: String,
    /// In seconds since 1970.
    expires: u64,
    answers: Object,
    /// The keys of the questions that went with it.
    asked: Vec<String>,
}

pub(crate) struct Rounds {
    /// A digest of the caller and the request.
    binding: [u8; 32],
    /// The answers that the state holds or asked for.
    answers: Object,
    /// Those that came with no state, which count only for a question that the handler named itself.
    unasked: Object,
    open: Mutex<Object>,
    has_open: Notify,
}

fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

async fn signer(
    context: &Context,
    binding: &[u8],
    payload: &str,
) -> Result<Hmac<Sha256>, RpcError> {
    let secret = context.secret().await.map_err(unavailable)?;
    let signer = Hmac::<Sha256>::new_from_slice(secret.as_bytes());
    let signer = signer.map_err(|error| RpcError::new(RpcError::INTERNAL, error.to_string()))?;
    Ok(signer.chain_update(binding).chain_update(payload))
}

impl Rounds {
    pub(crate) async fn resume(
        request: &mut Request,
        caller: Option<&Caller>,
        context: &Context,
    ) -> Result<Self, RpcError> {
        let mut whole = json!([
            caller.map(Caller::subject),
            request.method.name(),
            request.name,
            request.arguments
        ]);
        whole.sort_all_objects();
        let binding = Sha256::digest(whole.to_string()).into();
        let (mut answers, mut unasked) =
            (Object::new(), request.answers.take().unwrap_or_default());
        if let Some(text) = &request.state {
            let state = Self::verify(text, &binding, context).await?;
            if !context.spend(&state.id, LIFETIME).await.map_err(unavailable)? {
                let why = "These answers were used already, so the call may have run. To be asked anew, call again without `requestState`.";
                return Err(invalid_params(why.to_owned()));
            }
            answers = state.answers;
            answers.extend(
                std::mem::take(&mut unasked)
                    .into_iter()
                    .filter(|(key, _)| state.asked.contains(key)),
            );
        }
        Ok(Self { binding, answers, unasked, open: Mutex::default(), has_open: Notify::new() })
    }

    async fn verify(text: &str, binding: &[u8; 32], context: &Context) -> Result<State, RpcError> {
        let (payload, signature) = text.split_once('.').unwrap_or_default();
        let signature = BASE64.decode(signature).unwrap_or_default();
        let signed = signer(context, binding, payload).await?.verify_slice(&signature).ok();
        let state = signed
            .and_then(|()| serde_json::from_slice::<State>(&BASE64.decode(payload).ok()?).ok());
        let why = match state {
            Some(state) if state.expires > now() => return Ok(state),
            Some(_) => "has expired",
            None => "is not from this server, for this caller and these arguments",
        };
        Err(invalid_params(format!("The `requestState` {why}. Call again without it.")))
    }

    /// The answer under `key`. With none, the question is noted and this never completes, so that no
    /// handler can mistake the wait for a failure and go on.
    pub(crate) async fn answer(&self, key: String, is_named: bool, request: Value) -> Value {
        let found = self.answers.get(&key).or(self.unasked.get(&key).filter(|_| is_named));
        if let Some(answer) = found.filter(|answer| answer.is_object()) {
            return answer.clone();
        }
        locked(&self.open).insert(key, request);
        self.has_open.notify_one();
        std::future::pending().await
    }

    /// Completes once the handler waits for an answer.
    pub(crate) async fn asked(&self) {
        self.has_open.notified().await;
    }

    /// The result that puts the open questions to the client.
    pub(crate) async fn input_required(&self, context: &Context) -> Result<Value, RpcError> {
        let open = std::mem::take(&mut *locked(&self.open));
        let (answers, asked) = (self.answers.clone(), open.keys().cloned().collect());
        let id = uuid::Uuid::new_v4().simple().to_string();
        let state = State { id, expires: now() + LIFETIME.as_secs(), answers, asked };
        let payload = BASE64.encode(json!(state).to_string());
        let signature = signer(context, &self.binding, &payload).await?.finalize().into_bytes();
        let state = format!("{payload}.{}", BASE64.encode(signature));
        Ok(json!({"resultType": "input_required", "inputRequests": open, "requestState": state}))
    }
}
