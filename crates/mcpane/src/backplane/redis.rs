//! A backplane in Redis or Valkey.

use std::io;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::future::BoxFuture;
use redis::aio::{ConnectionManager, ConnectionManagerConfig, PubSub};
use redis::{Client, Cmd, FromRedisValue, cmd};
use tokio::sync::OnceCell;
use tokio::time::{sleep, timeout};

use super::{Backplane, Listener};

const PATIENCE: Duration = Duration::from_secs(5);
const QUIET: Duration = Duration::from_secs(15);

pub(crate) struct Redis {
    client: Client,
    connection: OnceCell<ConnectionManager>,
}

impl Redis {
    /// Nothing connects yet, so that an app starts while Redis is down.
    pub(crate) fn new(url: &str) -> Result<Self, String> {
        // The URL may hold a password, so it is not repeated.
        let client =
            Client::open(url).map_err(|_| "the URL of Redis is not like redis://HOST:6379")?;
        Ok(Self { client, connection: OnceCell::new() })
    }

    /// Each of our commands may be repeated, and the first after a restart of Redis finds a dead socket.
    async fn run<T: FromRedisValue>(&self, command: &Cmd) -> io::Result<T> {
        let config = ConnectionManagerConfig::new()
            .set_number_of_retries(1)
            .set_response_timeout(Some(PATIENCE));
        let connect = || ConnectionManager::new_with_config(self.client.clone(), config);
        let mut connection =
            self.connection.get_or_try_init(connect).await.map_err(io::Error::other)?.clone();
        match command.query_async(&mut connection).await {
            Err(error) if error.is_io_error() && !error.is_timeout() => {
                command.query_async(&mut connection).await
            }
            outcome => outcome,
        }
        .map_err(io::Error::other)
    }
}

async fn subscribe(client: &Client, topic: &str) -> io::Result<PubSub> {
    let subscribing = async {
        let mut connection = client.get_async_pubsub().await?;
        connection.subscribe(topic).await.map(|()| connection)
    };
    timeout(PATIENCE, subscribing).await?.map_err(io::Error::other)
}

/// Ends when the connection does.
async fn relay(connection: PubSub, listener: &Listener) {
    let (mut commands, mut messages) = connection.split();
    loop {
        match timeout(QUIET, messages.next()).await {
            Ok(Some(message)) => listener(str::from_utf8(message.get_payload_bytes()).ok()),
            Err(_) if matches!(timeout(PATIENCE, commands.ping::<()>()).await, Ok(Ok(()))) => {}
            _ => return,
        }
    }
}

impl Backplane for Redis {
    fn get<'a>(&'a self, key: &'a str) -> BoxFuture<'a, io::Result<Option<String>>> {
        Box::pin(async move { self.run(cmd("GET").arg(key)).await })
    }

    fn set<'a>(
        &'a self,
        key: &'a str,
        value: &'a str,
        time: Duration,
        replace: bool,
    ) -> BoxFuture<'a, io::Result<()>> {
        Box::pin(async move {
            match u64::try_from(time.as_millis()).unwrap_or(u64::MAX) {
                0 => self.run(cmd("DEL").arg(key)).await,
                time => {
                    self.run(
                        cmd("SET")
                            .arg(key)
                            .arg(value)
                            .arg("PX")
                            .arg(time)
                            .arg((!replace).then_some("NX")),
                    )
                    .await
                }
            }
        })
    }

    fn publish<'a>(&'a self, topic: &'a str, message: &'a str) -> BoxFuture<'a, io::Result<()>> {
        Box::pin(async move { self.run(cmd("PUBLISH").arg(topic).arg(message)).await })
    }

    fn listen<'a>(&'a self, topic: &'a str, listener: Listener) -> BoxFuture<'a, io::Result<()>> {
        Box::pin(async move {
            let first = subscribe(&self.client, topic).await?;
            let (client, topic) = (self.client.clone(), topic.to_owned());
            tokio::spawn(async move {
                relay(first, &listener).await;
                loop {
                    sleep(Duration::from_secs(1)).await;
                    if let Ok(connection) = subscribe(&client, &topic).await {
                        listener(None);
                        relay(connection, &listener).await;
                    }
                }
            });
            Ok(())
        })
    }
}
