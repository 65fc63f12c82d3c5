//! What every call of one app can reach.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use sha2::{Digest, Sha256};

use crate::backplane::{Hub, Ledger};

/// How long, and for how many at most, a replica keeps what clients of the older era have set.
const SETTING_TIME: Duration = Duration::from_secs(7 * 24 * 60 * 60);
const MAX_SETTINGS: usize = 1 << 16;

pub(crate) type States = HashMap<TypeId, Arc<dyn Any + Send + Sync>>;

pub(crate) struct Context {
    pub(crate) states: States,
    pub(crate) hub: Arc<Hub>,
    /// `MCPANE_SECRET`, for replicas with no backplane to agree through.
    secret: Option<String>,
    settings: Ledger,
    spent: Ledger,
}

fn setting_key(session: u128, name: &str) -> String {
    format!("session:{session:x}:{:x}", Sha256::digest(name))
}

impl Context {
    pub(crate) fn new(states: States, hub: Arc<Hub>, secret: Option<String>) -> Self {
        Self { states, hub, secret, settings: Ledger::default(), spent: Ledger::default() }
    }

    /// What the state that clients carry is signed with.
    pub(crate) async fn secret(&self) -> io::Result<String> {
        if let Some(secret) = &self.secret {
            return Ok(secret.clone());
        }
        let new = [(); 2].map(|()| uuid::Uuid::new_v4().simple().to_string()).concat();
        self.hub.set_once("secret", &new, crate::limits::MAX_TIME * 100).await?;
        self.hub.get("secret").await?.ok_or_else(|| io::Error::other("it did not keep a value"))
    }

    /// Whether this is the first use of `id`, on any replica that shares the backplane.
    pub(crate) async fn spend(&self, id: &str, time: Duration) -> io::Result<bool> {
        let (key, own) = (format!("spent:{id}"), uuid::Uuid::new_v4().to_string());
        self.hub.set_once(&key, &own, time).await?;
        if self.hub.get(&key).await? != Some(own) {
            return Ok(false);
        }
        self.spent.add(key);
        if let Some(oldest) = self.spent.excess(MAX_SETTINGS) {
            self.hub.remove(&oldest).await?;
        }
        Ok(true)
    }

    /// A session's log level, or its subscription to a resource.
    pub(crate) async fn setting(&self, session: u128, name: &str) -> io::Result<Option<String>> {
        self.hub.get(&setting_key(session, name)).await
    }

    pub(crate) async fn set(
        &self,
        session: u128,
        name: &str,
        value: Option<&str>,
    ) -> io::Result<()> {
        let key = setting_key(session, name);
        let Some(value) = value else { return self.hub.remove(&key).await };
        let is_new = self.hub.get(&key).await?.is_none();
        self.hub.set(&key, value, SETTING_TIME).await?;
        if is_new {
            self.settings.add(key);
        }
        match self.settings.excess(MAX_SETTINGS) {
            Some(oldest) => self.hub.remove(&oldest).await,
            None => Ok(()),
        }
    }
}
