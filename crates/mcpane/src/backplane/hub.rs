//! One app's use of its backplane: its keys, and who here waits for which message.

use std::collections::{HashMap, VecDeque};
use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use mcpane_protocol::RpcError;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::sync::{OnceCell, broadcast, oneshot};
use tokio_util::sync::CancellationToken;

use super::Backplane;
use crate::locked;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) enum Change {
    Tools,
    Prompts,
    Resources,
    Resource(String),
    /// Some were missed.
    Any,
}

#[derive(Deserialize, Serialize)]
enum Message {
    Change(Change),
    To(String, Value),
}

pub(crate) struct Hub {
    backplane: Arc<dyn Backplane>,
    /// The start of each key, and the topic. Several apps may share a backplane.
    prefix: String,
    ears: Arc<Ears>,
    listening: OnceCell<()>,
    /// Ends the streams that would otherwise keep a stopping server waiting.
    pub(crate) closing: CancellationToken,
}

struct Ears {
    waiting: Mutex<HashMap<String, oneshot::Sender<Value>>>,
    changes: broadcast::Sender<Change>,
}

/// The wait for one message.
pub(crate) struct Waiter {
    ears: Arc<Ears>,
    address: String,
    receiver: oneshot::Receiver<Value>,
}

/// The cause may name the backplane's address, so only the log gets it.
pub(crate) fn unavailable(error: io::Error) -> RpcError {
    tracing::error!(%error, "the backplane failed");
    RpcError::new(
        RpcError::INTERNAL,
        "The server cannot reach its shared store. Try again shortly.",
    )
}

impl Hub {
    pub(crate) fn new(app: &str, backplane: Arc<dyn Backplane>) -> Self {
        let ears = Ears { waiting: Mutex::default(), changes: broadcast::channel(256).0 };
        let (listening, closing) = Default::default();
        Self {
            backplane,
            prefix: format!("mcpane:{app}:"),
            ears: Arc::new(ears),
            listening,
            closing,
        }
    }

    pub(crate) async fn get(&self, key: &str) -> io::Result<Option<String>> {
        self.backplane.get(&format!("{}{key}", self.prefix)).await
    }

    pub(crate) async fn set(&self, key: &str, value: &str, time: Duration) -> io::Result<()> {
        self.backplane.set(&format!("{}{key}", self.prefix), value, time, true).await
    }

    /// The first value that any replica gives a key is the one that stays.
    pub(crate) async fn set_once(&self, key: &str, value: &str, time: Duration) -> io::Result<()> {
        self.backplane.set(&format!("{}{key}", self.prefix), value, time, false).await
    }

    pub(crate) async fn remove(&self, key: &str) -> io::Result<()> {
        self.set(key, "", Duration::ZERO).await
    }

    /// Makes sure that this replica hears the others.
    pub(crate) async fn listen(&self) -> io::Result<()> {
        let start = || {
            let ears = self.ears.clone();
            self.backplane.listen(&self.prefix, Arc::new(move |message| ears.hear(message)))
        };
        self.listening.get_or_try_init(start).await.copied()
    }

    pub(crate) async fn announce(&self, change: Change) -> io::Result<()> {
        self.backplane
            .publish(&self.prefix, &serde_json::to_string(&Message::Change(change))?)
            .await
    }

    pub(crate) async fn changes(&self) -> io::Result<broadcast::Receiver<Change>> {
        self.listen().await.map(|()| self.ears.changes.subscribe())
    }

    /// Gives `value` to whoever waits at `address`, on any replica.
    pub(crate) async fn send(&self, address: String, value: Value) -> io::Result<()> {
        let Some(value) = self.ears.deliver(&address, value) else { return Ok(()) };
        self.backplane
            .publish(&self.prefix, &serde_json::to_string(&Message::To(address, value))?)
            .await
    }

    /// What another replica sends arrives only after [`listen`](Self::listen).
    pub(crate) fn wait(&self, address: String) -> Waiter {
        let (sender, receiver) = oneshot::channel();
        locked(&self.ears.waiting).insert(address.clone(), sender);
        Waiter { ears: self.ears.clone(), address, receiver }
    }
}

impl Ears {
    fn hear(&self, message: Option<&str>) {
        match message.map_or(Ok(Message::Change(Change::Any)), serde_json::from_str) {
            Ok(Message::Change(change)) => drop(self.changes.send(change)),
            Ok(Message::To(address, value)) => drop(self.deliver(&address, value)),
            Err(error) => tracing::warn!(%error, "cannot read another replica's message"),
        }
    }

    /// Gives `value` back if nobody here waits for it.
    fn deliver(&self, address: &str, value: Value) -> Option<Value> {
        let Some(sender) = locked(&self.waiting).remove(address) else { return Some(value) };
        sender.send(value).err()
    }
}

impl Waiter {
    /// Never completes if another has taken its address.
    pub(crate) async fn message(mut self) -> Value {
        match (&mut self.receiver).await {
            Ok(value) => value,
            Err(_) => std::future::pending().await,
        }
    }
}

impl Drop for Waiter {
    fn drop(&mut self) {
        self.receiver.close();
        let mut waiting = locked(&self.ears.waiting);
        if waiting.get(&self.address).is_some_and(oneshot::Sender::is_closed) {
            waiting.remove(&self.address);
        }
    }
}

/// The keys of one kind that this replica has set, so that clients cannot make it set them without end.
#[derive(Default)]
pub(crate) struct Ledger(Mutex<VecDeque<String>>);

impl Ledger {
    pub(crate) fn add(&self, key: String) {
        locked(&self.0).push_back(key);
    }

    /// Takes out the oldest, if there are more than `most`.
    pub(crate) fn excess(&self, most: usize) -> Option<String> {
        let mut keys = locked(&self.0);
        if keys.len() > most { keys.pop_front() } else { None }
    }
}
