//! One call to a tool, and the view that shows it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

use mcpane_client::Progress;
use mcpane_protocol::Object;
use serde_json::Value;
use tokio::sync::watch;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::view::{Story, Ticket};
use crate::{
    Actor, Conditions, Error, Event, Result, Server, ViewTool, exchange, locked, random_id, review,
};

/// One call to a tool. Cloning is cheap, and dropping the last clone closes its view.
#[derive(Clone)]
pub struct Call(Arc<Inner>);

/// What a mounted view holds, so as not to keep its own call alive.
#[derive(Clone)]
pub(crate) struct WeakCall(Weak<Inner>);

struct Inner {
    id: String,
    server: Server,
    actor: Actor,
    tool: String,
    provider: Option<ViewTool>,
    story: watch::Sender<Story>,
    started: AtomicBool,
    cancel: CancellationToken,
    /// The present ticket. Its views are torn down when it is replaced.
    ticket: Mutex<Option<(String, DropGuard)>>,
}

impl Call {
    pub(crate) fn new(
        server: Server,
        actor: Actor,
        tool: &str,
        provider: Option<ViewTool>,
    ) -> Self {
        Self::with(random_id(), server, actor, tool, provider, Story::default())
    }

    pub(crate) fn restored(
        server: Server,
        id: &str,
        tool: &str,
        arguments: Value,
        outcome: Result<Value>,
    ) -> Self {
        let story = Story {
            input: Some(arguments.into()),
            outcome: Some(outcome.into()),
            restored: true,
            partial: None,
        };
        Self::with(id.into(), server, Actor::Host, tool, None, story)
    }

    fn with(
        id: String,
        server: Server,
        actor: Actor,
        tool: &str,
        provider: Option<ViewTool>,
        story: Story,
    ) -> Self {
        let (started, story) = (AtomicBool::new(story.restored), watch::Sender::new(story));
        let (tool, cancel, ticket) = (tool.into(), CancellationToken::new(), Mutex::default());
        Self(Arc::new(Inner { id, server, actor, tool, provider, story, started, cancel, ticket }))
    }

    /// A random id, under which its view's state is stored.
    pub fn id(&self) -> &str {
        &self.0.id
    }

    /// The server that it belongs to.
    pub fn server(&self) -> &Server {
        &self.0.server
    }

    /// The name of the tool.
    pub fn tool(&self) -> &str {
        &self.0.tool
    }

    /// Shows the view the arguments so far. Anything but an object is ignored.
    pub fn stream(&self, arguments: Value) {
        if arguments.is_object() {
            self.0.story.send_modify(|story| story.partial = Some(arguments.into()));
        }
    }

    /// Passes the gate, calls the tool, and gives its result whole, even one with `isError`. A call runs
    /// once: a second `run` gives the outcome of the first. Dropping the future cancels the call.
    pub async fn run(&self, arguments: Value) -> Result<Value> {
        if !self.0.started.swap(true, Ordering::Relaxed) {
            struct CancelOnDrop<'a>(&'a Call);
            impl Drop for CancelOnDrop<'_> {
                fn drop(&mut self) {
                    self.0.cancel();
                }
            }
            let _cancel = CancelOnDrop(self);
            if let Some(outcome) =
                self.0.cancel.run_until_cancelled(Box::pin(self.send(arguments))).await
            {
                self.end(outcome);
            }
        }
        let mut story = self.0.story.subscribe();
        let outcome = story
            .wait_for(|story| story.outcome.is_some())
            .await
            .ok()
            .and_then(|story| story.outcome.clone());
        outcome.map_or(Err(Error::Cancelled), Arc::unwrap_or_clone)
    }

    async fn send(&self, arguments: Value) -> Result<Value> {
        let Inner { server, actor, tool, provider, story, .. } = &*self.0;
        if arguments.is_object() {
            story.send_modify(|story| story.input = Some(arguments.clone().into()));
        }
        if let Some(provider) = provider {
            return provider.call(*actor, arguments).await;
        }
        let (id, observed) = (self.id().to_owned(), server.clone());
        let progress: Progress = Arc::new(move |progress| {
            observed.shared().emit(Event::Progress { call: &id, progress: &progress })
        });
        exchange::call_tool(server, *actor, tool, arguments, Object::new(), Some(progress)).await
    }

    /// Shows the view these arguments, and this result if there is one yet, and calls nothing: for trying a
    /// view on a canned or an earlier result.
    pub fn pretend(&self, arguments: Value, result: Option<Value>) {
        self.0.started.store(true, Ordering::Relaxed);
        self.0.story.send_modify(|story| story.input = Some(arguments.into()));
        if let Some(result) = result {
            self.end(Ok(result));
        }
    }

    /// Tells the server and the view to stop. It does nothing to a call that has ended.
    pub fn cancel(&self) {
        self.end(Err(Error::Cancelled));
        self.0.cancel.cancel();
    }

    fn end(&self, outcome: Result<Value>) {
        self.0.story.send_if_modified(|story| {
            story.outcome.is_none() && story.outcome.replace(outcome.into()).is_none()
        });
    }

    /// The `src` for a `<mcpane-view>`, or `None` if the tool has no view. It waits for the user's review of
    /// the view, so show the text meanwhile, and also if it fails. Any earlier `src` of this call ends.
    pub async fn view(&self) -> Result<Option<String>> {
        self.view_under(Conditions::default()).await
    }

    /// As [`view`](Self::view), in imitation of another host or of trouble.
    pub async fn view_under(&self, conditions: Conditions) -> Result<Option<String>> {
        let Inner { server, tool, provider, story, ticket, .. } = &*self.0;
        if provider.is_some() {
            return Ok(None);
        }
        self.close_view();
        if server.settled().await.catalog.tools.is_empty() {
            server.ready().await?;
        }
        let Some(approved) = review::approved_view(server, tool).await? else { return Ok(None) };
        let (shared, key) = (server.shared(), random_id());
        let over = shared.stop.child_token();
        let call = WeakCall(Arc::downgrade(&self.0));
        let issued =
            Ticket { call, story: story.subscribe(), approved, conditions, over: over.clone() };
        locked(&shared.tickets).insert(key.clone(), issued);
        let src = format!("ws://{}/view/{key}", shared.sites.own);
        if let Some((earlier, _)) = locked(ticket).replace((key, over.drop_guard())) {
            locked(&shared.tickets).remove(&earlier);
        }
        Ok(Some(src))
    }

    /// Tears its view down, wherever it is shown.
    pub fn close_view(&self) {
        self.0.close_view();
    }
}

impl Inner {
    fn close_view(&self) {
        if let Some((key, _)) = locked(&self.ticket).take() {
            locked(&self.server.shared().tickets).remove(&key);
        }
    }
}

impl Drop for Inner {
    fn drop(&mut self) {
        self.close_view();
    }
}

impl WeakCall {
    pub fn upgrade(&self) -> Option<Call> {
        self.0.upgrade().map(Call)
    }
}
