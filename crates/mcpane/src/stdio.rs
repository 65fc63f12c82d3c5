//! One client on stdin and stdout, with a message on each line.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join_all};
use mcpane_protocol::RpcError;
use serde_json::Value;
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::sync::{Semaphore, mpsc};
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::call::Circumstances;
use crate::call::line::Stream;
use crate::client::{Client, UNSTATED};
use crate::dispatch::address_of_cancellation;
use crate::rpc::{self, Incoming, Method, Request};
use crate::server::Server;
use crate::{Call, changes};

/// How long running calls get once the input has ended.
const GRACE: Duration = Duration::from_secs(5);

/// A response, unless the message has none.
type Reply = BoxFuture<'static, Option<Vec<u8>>>;

struct Connection {
    server: Server,
    line: Arc<Stream>,
    /// What the handshake said.
    client: Client,
    /// Tells this connection's requests from those of other processes on the backplane.
    id: u128,
    room: Arc<Semaphore>,
    running: JoinSet<()>,
}

pub(crate) async fn serve(
    server: Server,
    mut input: impl AsyncBufRead + Unpin,
    mut output: impl AsyncWrite + Send + Unpin + 'static,
) -> io::Result<()> {
    let (messages, mut outgoing) = mpsc::channel::<Vec<u8>>(16);
    let writing = tokio::spawn(async move {
        // An empty message is the last.
        while let Some(mut message) = outgoing.recv().await.filter(|own| !own.is_empty()) {
            message.push(b'\n');
            output.write_all(&message).await?;
            output.flush().await?;
        }
        io::Result::Ok(())
    });
    let (hub, limit) = (server.context().hub.clone(), server.limits().body_bytes);
    let mut connection = Connection {
        line: Arc::new(Stream { messages: messages.clone(), hub: hub.clone() }),
        client: Client::default(),
        id: uuid::Uuid::new_v4().as_u128(),
        room: Arc::new(Semaphore::new(server.limits().requests)),
        running: JoinSet::new(),
        server,
    };
    while let Some(message) = next_message(&mut input, limit).await? {
        while connection.running.try_join_next().is_some() {}
        let (reply, messages) = (connection.take(message), messages.clone());
        connection.running.spawn(async move {
            if let Some(reply) = reply.await {
                let _ = messages.send(reply).await;
            }
        });
    }
    hub.closing.cancel();
    let finishing = async {
        let _ =
            timeout(GRACE, async { while connection.running.join_next().await.is_some() {} }).await;
        let _ = messages.send(Vec::new()).await;
        let _ = writing.await;
    };
    let _ = timeout(GRACE * 2, finishing).await;
    Ok(())
}

async fn next_message(
    input: &mut (impl AsyncBufRead + Unpin),
    limit: usize,
) -> io::Result<Option<Incoming>> {
    let (mut line, mut is_too_long) = (Vec::new(), false);
    loop {
        line.clear();
        let length = (&mut *input).take(limit as u64 + 1).read_until(b'\n', &mut line).await?;
        if length > limit && !line.ends_with(b"\n") {
            is_too_long = true;
        } else if is_too_long {
            let why =
                format!("The message is over the limit of {limit} bytes. Send less in each call.");
            return Ok(Some(Incoming::Invalid(
                Value::Null,
                RpcError::new(RpcError::INVALID_REQUEST, why),
            )));
        } else if length == 0 {
            return Ok(None);
        } else if !line.trim_ascii().is_empty() {
            return Ok(Some(Incoming::read(&line)));
        }
    }
}

fn refusal(id: &Value, error: RpcError) -> Reply {
    std::future::ready(Some(rpc::write(id, false, Err(error)).joined())).boxed()
}

impl Connection {
    fn take(&mut self, message: Incoming) -> Reply {
        let server = self.server.clone();
        match message {
            Incoming::Request(request) => self.request(request),
            Incoming::Invalid(id, error) => refusal(&id, error),
            Incoming::Notice => async { None }.boxed(),
            Incoming::Response(id, response) => {
                async move { server.hand_over(&id, response).await.ok().and(None) }.boxed()
            }
            Incoming::Cancel(id) => {
                let address = address_of_cancellation(self.id, &id);
                async move { server.context().hub.send(address, Value::Null).await.ok().and(None) }
                    .boxed()
            }
            Incoming::Batch(_) if self.client.version > UNSTATED => {
                refusal(&Value::Null, rpc::no_batches())
            }
            Incoming::Batch(all) => {
                let replies = join_all(all.into_iter().map(|message| self.take(message)));
                replies.map(|replies| rpc::batch(replies.into_iter().flatten().collect())).boxed()
            }
        }
    }

    fn request(&mut self, mut request: Request) -> Reply {
        let (server, id) = (self.server.clone(), request.id.clone());
        let client = match request.client(self.client) {
            Ok(client) => client,
            Err(error) => return refusal(&id, error),
        };
        let Ok(room) = self.room.clone().try_acquire_owned() else {
            let why = format!(
                "The server is at its limit of {} requests. Try again shortly.",
                server.limits().requests
            );
            return refusal(&id, RpcError::new(RpcError::INTERNAL, why));
        };
        let call =
            Call(Arc::new(server.circumstances(&mut request, client, Some(self.line.clone()))));
        if request.method == Method::Initialize && !client.is_modern() {
            self.begin(client);
        }
        // Before the next line is read, which may be its cancellation.
        let cancellation = server.context().hub.wait(address_of_cancellation(self.id, &id));
        Box::pin(async move {
            let _room = room;
            let mut answering = Box::pin(server.answer(request, &call, ()));
            tokio::select! {
                answer = &mut answering => Some(rpc::write(&id, client.is_modern(), answer).joined()),
                _ = cancellation.message() => {
                    call.0.cancellation.cancel();
                    answering.await.ok().and(None)
                }
            }
        })
    }

    fn begin(&mut self, client: Client) {
        let is_first = std::mem::replace(&mut self.client, client).session.is_none();
        if is_first && self.server.has_changes() {
            let call = Call(Arc::new(Circumstances {
                client,
                line: Some(self.line.clone()),
                ..Default::default()
            }));
            let context = self.server.context().clone();
            self.running.spawn(async move {
                match context.hub.changes().await {
                    Ok(changes) => changes::follow(changes, call, context).await,
                    Err(error) => drop(crate::backplane::unavailable(error)),
                }
            });
        }
    }
}
