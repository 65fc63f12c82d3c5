//! What the replicas of an app share.

mod hub;
mod memory;
#[cfg(feature = "redis")]
mod redis;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;

pub(crate) use hub::{Change, Hub, Ledger, unavailable};
pub(crate) use memory::Memory;
#[cfg(feature = "redis")]
pub(crate) use redis::Redis;

/// Hears each message of a topic, and `None` if some may have been missed.
pub type Listener = Arc<dyn Fn(Option<&str>) + Send + Sync>;

/// Values that expire, and messages to every replica. Tasks, changes, answers and cancellations all
/// rest on these. The default is the process's memory; see [`App::backplane`](crate::App::backplane).
pub trait Backplane: Send + Sync + 'static {
    /// The value under `key`, unless it has expired.
    fn get<'a>(&'a self, key: &'a str) -> BoxFuture<'a, io::Result<Option<String>>>;

    /// Keeps `value` for `time`; no time removes the key. Unless `replace`, a value that is there
    /// stays, and this must be one atomic step.
    fn set<'a>(
        &'a self,
        key: &'a str,
        value: &'a str,
        time: Duration,
        replace: bool,
    ) -> BoxFuture<'a, io::Result<()>>;

    /// Sends `message` to each listener of `topic`, this replica's too.
    fn publish<'a>(&'a self, topic: &'a str, message: &'a str) -> BoxFuture<'a, io::Result<()>>;

    /// Completes once `listener` hears `topic`, which it then does for good.
    fn listen<'a>(&'a self, topic: &'a str, listener: Listener) -> BoxFuture<'a, io::Result<()>>;
}
