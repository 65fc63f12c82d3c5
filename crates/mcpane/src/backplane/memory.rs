//! The backplane of one process.

use std::collections::HashMap;
use std::future::ready;
use std::io;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use futures_util::future::BoxFuture;
use tokio::time::Instant;

use super::{Backplane, Listener};
use crate::locked;

const SWEEP_INTERVAL: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(crate) struct Memory {
    /// Each with the time at which it expires.
    values: Mutex<HashMap<String, (String, Instant)>>,
    next_sweep: Mutex<Option<Instant>>,
    /// It serves one app, and so one topic.
    listener: OnceLock<Listener>,
}

impl Backplane for Memory {
    fn get<'a>(&'a self, key: &'a str) -> BoxFuture<'a, io::Result<Option<String>>> {
        let values = locked(&self.values);
        let found = values.get(key).filter(|(_, end)| *end > Instant::now());
        Box::pin(ready(Ok(found.map(|(value, _)| value.clone()))))
    }

    fn set<'a>(
        &'a self,
        key: &'a str,
        value: &'a str,
        time: Duration,
        replace: bool,
    ) -> BoxFuture<'a, io::Result<()>> {
        let (mut values, mut next_sweep, now) =
            (locked(&self.values), locked(&self.next_sweep), Instant::now());
        if next_sweep.is_none_or(|next| next <= now) {
            values.retain(|_, (_, end)| *end > now);
            *next_sweep = Some(now + SWEEP_INTERVAL);
        }
        if time.is_zero() {
            values.remove(key);
        } else if replace || values.get(key).is_none_or(|(_, end)| *end <= now) {
            values.insert(key.into(), (value.into(), now + time));
        }
        Box::pin(ready(Ok(())))
    }

    fn publish<'a>(&'a self, _: &'a str, message: &'a str) -> BoxFuture<'a, io::Result<()>> {
        self.listener.get().inspect(|listener| listener(Some(message)));
        Box::pin(ready(Ok(())))
    }

    fn listen<'a>(&'a self, _: &'a str, listener: Listener) -> BoxFuture<'a, io::Result<()>> {
        self.listener.get_or_init(|| listener);
        Box::pin(ready(Ok(())))
    }
}
