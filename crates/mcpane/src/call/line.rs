//! The way from a running handler back to its client.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use crate::backplane::{Hub, unavailable};
use crate::{ToolError, rpc};

pub(crate) trait Line: Send + Sync {
    /// A caller that has gone is no failure here: the handler learns of that as a cancellation.
    fn notify(&self, method: &'static str, params: Value) -> BoxFuture<'_, ()>;

    /// The result of `request`, which has a `method` and `params`. `key` is unique within the call.
    fn ask(&self, key: String, request: Value) -> BoxFuture<'_, Result<Value, ToolError>>;
}

/// A stream of messages to the client: stdout, or the events of an HTTP reply.
pub(crate) struct Stream {
    pub(crate) messages: mpsc::Sender<Vec<u8>>,
    pub(crate) hub: Arc<Hub>,
}

/// Where the response to the question `id` goes. Only its client has seen that id.
pub(crate) fn address_of_answer(id: &str) -> String {
    format!("answer:{id}")
}

pub(crate) fn refused(why: &str) -> ToolError {
    ToolError::new(format!("The client did not answer the tool's question: {why:.500}"))
}

/// Tells the client to take down a question that nobody waits for any longer.
struct Withdrawal<'a>(&'a Stream, Option<String>);

impl Drop for Withdrawal<'_> {
    fn drop(&mut self) {
        if let Some(id) = self.1.take() {
            let notice = rpc::notification("notifications/cancelled", json!({"requestId": id}));
            let _ = self.0.messages.try_send(notice.to_string().into());
        }
    }
}

impl Line for Stream {
    fn notify(&self, method: &'static str, params: Value) -> BoxFuture<'_, ()> {
        let notice = rpc::notification(method, params).to_string();
        Box::pin(async { drop(self.messages.send(notice.into()).await) })
    }

    fn ask(&self, _: String, mut request: Value) -> BoxFuture<'_, Result<Value, ToolError>> {
        Box::pin(async move {
            self.hub.listen().await.map_err(|error| unavailable(error).message)?;
            let id = uuid::Uuid::new_v4().to_string();
            let waiter = self.hub.wait(address_of_answer(&id));
            (request["jsonrpc"], request["id"]) = ("2.0".into(), id.as_str().into());
            self.messages
                .send(request.to_string().into())
                .await
                .map_err(|_| refused("it has gone."))?;
            let mut withdrawal = Withdrawal(self, Some(id));
            let mut response = waiter.message().await;
            withdrawal.1 = None;
            match response.get_mut("result") {
                Some(result) => Ok(result.take()),
                None => Err(refused(
                    response["error"]["message"].as_str().unwrap_or("it gave no reason."),
                )),
            }
        })
    }
}
