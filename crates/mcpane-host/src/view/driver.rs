//! Joins a view's session to its socket, its call, its server and the clock.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use mcpane_protocol::{HostMessage, Permission};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::{Instant, sleep_until, timeout};
use tokio_util::sync::CancellationToken;

use super::channel::{FromHost, ToHost};
use super::jobs::{self, Done, Jobs};
use super::offer::{self, Served};
use super::session::{Input, Outcome, Output, Session, Setup};
use super::tools::ToolRequest;
use super::{Conditions, Story};
use crate::call::WeakCall;
use crate::gate::{self, Petition};
use crate::listener::Site;
use crate::review::Approved;
use crate::{Event, Route, json};

/// A page that reads nothing for this long has gone.
const TIME_TO_SEND: Duration = Duration::from_secs(30);

/// Leave to mount a view, under a secret key. Each socket that presents the key is a mount of its own.
#[derive(Clone)]
pub(crate) struct Ticket {
    pub call: WeakCall,
    pub story: watch::Receiver<Story>,
    pub approved: Approved,
    pub conditions: Conditions,
    pub over: CancellationToken,
}

struct Driver {
    socket: WebSocket,
    session: Session,
    began: Instant,
    jobs: Arc<Jobs>,
    running: JoinSet<(u64, Done)>,
    aborts: HashMap<u64, AbortHandle>,
    tool_requests: mpsc::Sender<ToolRequest>,
    tool_answers: HashMap<u64, oneshot::Sender<Outcome>>,
    tools_name: Option<String>,
    _site: Site,
}

pub(crate) async fn drive(socket: WebSocket, mut ticket: Ticket) {
    let (progress, mut progressed) = mpsc::channel(256);
    let (tool_requests, mut tool_requested) = mpsc::channel(16);
    let Some(mut driver) = Driver::mount(socket, &mut ticket, progress, tool_requests).await else {
        return;
    };
    let server = driver.jobs.server.clone();
    let mut states = server.watch();
    let mut known = states.borrow_and_update().clone();
    let (mut closing, mut call_is_alive, mut calls) = (false, true, 0);

    while driver.flush().await.is_some() && !(closing && driver.session.is_closed()) {
        let deadline =
            driver.session.deadline().and_then(|deadline| driver.began.checked_add(deadline));
        // Biased, so that progress comes before the answer that it belongs to.
        let input = tokio::select! {
            biased;
            () = ticket.over.cancelled(), if !closing => {
                closing = true;
                Input::Close("The host closed the view.")
            }
            () = sleep_until(deadline.unwrap_or(driver.began)), if deadline.is_some() => Input::Tick,
            Some(message) = progressed.recv() => Input::Tell(message),
            Some(ended) = driver.running.join_next() => {
                let Ok((job, done)) = ended else { continue };
                let Some(input) = driver.finish(job, done).await else { break };
                input
            }
            changed = ticket.story.changed(), if call_is_alive => {
                call_is_alive = changed.is_ok();
                Input::Story(ticket.story.borrow_and_update().clone())
            }
            Ok(()) = states.changed() => {
                let before = std::mem::replace(&mut known, states.borrow_and_update().clone());
                if before.resource_changes != known.resource_changes {
                    driver.handle(Input::Tell(HostMessage::ResourcesChanged));
                }
                if before.catalog.tools == known.catalog.tools {
                    continue;
                }
                Input::Tell(HostMessage::ToolsChanged)
            }
            Some((name, arguments, answer)) = tool_requested.recv() => {
                calls += 1;
                driver.tool_answers.insert(calls, answer);
                Input::CallTool(calls, name, arguments)
            }
            received = driver.socket.recv() => match received {
                Some(Ok(Message::Text(text))) => match ToHost::parse(&text, &server.shared().limits) {
                    Some(message) => Input::Page(message),
                    None => continue,
                },
                Some(Ok(_)) => continue,
                Some(Err(_)) => {
                    let reason = format!("The view was closed: a message {}.", json::too_large(&server.shared().limits.wire()));
                    drop(driver.socket.send(Message::Close(Some(CloseFrame { code: close_code::SIZE, reason: reason.into() }))).await);
                    break;
                }
                None => break,
            },
        };
        driver.handle(input);
        tokio::task::consume_budget().await;
    }
    driver.set_tools(Vec::new());
}

impl Driver {
    async fn mount(
        socket: WebSocket,
        ticket: &mut Ticket,
        progress: mpsc::Sender<HostMessage>,
        tool_requests: mpsc::Sender<ToolRequest>,
    ) -> Option<Self> {
        let (call, conditions) = (ticket.call.upgrade()?, ticket.conditions.clone());
        let (server, Approved { view, permissions }) = (call.server(), ticket.approved.clone());
        let shared = server.shared();
        let fault = |text: String| server.fault(Some(call.id()), &text);
        let (policy, dropped) =
            conditions.profile.policy(&view.meta.csp.clone().unwrap_or_default());
        for entry in dropped.iter().take(20) {
            fault(format!(
                "{:?} in {} was dropped: {}",
                entry.entry,
                entry.list.key(),
                entry.error
            ));
        }
        // This allows nothing. The sample lets the proxy tell a test for eval from a need for it.
        let header = policy.header().replacen("script-src ", "script-src 'report-sample' ", 1);
        let site = shared.sites.open(&header)?;
        let permissions =
            if conditions.deny_permissions { Default::default() } else { permissions };
        let tool = server.catalog().tool(call.tool()).cloned()?;
        let mount = FromHost::Mount {
            origin: site.origin.clone(),
            allow: permissions.iter().map(Permission::feature).collect::<Vec<_>>().join("; "),
            server: server.name().into(),
            title: tool.title().unwrap_or(tool.name()).into(),
            border: view.meta.prefers_border != Some(false),
        };

        let (call_id, slow) = (call.id().into(), conditions.slow_calls);
        let jobs = Jobs {
            server: server.clone(),
            call: ticket.call.clone(),
            call_id,
            tool: call.tool().into(),
            slow,
            progress,
        };
        let view_state =
            jobs.stored_state().await.map_err(|error| fault(error.to_string())).ok().flatten();
        let hooks = &shared.hooks;
        let served = Served {
            message: hooks.message.is_some(),
            model_context: hooks.model_context.is_some(),
            sampling: hooks.sampling.is_some(),
        };
        let capabilities = offer::capabilities(
            served,
            conditions.profile,
            &shared.limits,
            &policy.granted(),
            &permissions,
        );
        let (host, limits, tool) =
            (shared.info.clone(), shared.limits.clone(), tool.json().clone());
        let setup = Setup { host, tool, view, capabilities, conditions, limits, view_state };
        let mut driver = Self {
            socket,
            session: Session::new(setup, ticket.story.borrow_and_update().clone()),
            began: Instant::now(),
            jobs: Arc::new(jobs),
            running: JoinSet::new(),
            aborts: HashMap::new(),
            tool_requests,
            tool_answers: HashMap::new(),
            tools_name: None,
            _site: site,
        };
        driver.send(mount).await.map(|()| driver)
    }

    fn handle(&mut self, input: Input) {
        if let Input::Page(ToHost::Message(Ok(message))) = &input
            && !self.session.is_closed()
        {
            self.report(Route::ViewHost, message);
        }
        self.session.handle(self.began.elapsed(), input);
    }

    /// Does all that the session asks. `None` means that the page has gone.
    async fn flush(&mut self) -> Option<()> {
        while let Some(output) = self.session.poll() {
            let jobs = Arc::clone(&self.jobs);
            match output {
                Output::Page(message) => self.send(message).await?,
                Output::Start(job, request) if jobs::is_ordered(&request) => {
                    let input = self.finish(job, jobs.run(request).await).await?;
                    self.handle(input);
                }
                Output::Start(job, request) => {
                    self.aborts.insert(
                        job,
                        self.running.spawn(async move { (job, jobs.run(request).await) }),
                    );
                }
                Output::Abort(job) => self.aborts.remove(&job).iter().for_each(AbortHandle::abort),
                Output::Tools(tools) if tools.is_empty() => self.set_tools(tools),
                Output::Tools(tools) => {
                    match gate::pass(&jobs.server, Petition::provide(&jobs.tool, &tools)).await {
                        Ok(_) => self.set_tools(tools),
                        Err(error) => jobs.server.fault(Some(&jobs.call_id), &error.to_string()),
                    }
                }
                Output::ToolAnswer(number, outcome) => {
                    drop(self.tool_answers.remove(&number).map(|answer| answer.send(outcome)))
                }
                Output::Fault(text) => jobs.server.fault(Some(&jobs.call_id), &text),
                Output::Violation(violation) => {
                    let event = Event::Violation {
                        server: jobs.server.name(),
                        call: &jobs.call_id,
                        violation: &violation,
                    };
                    jobs.server.shared().emit(event);
                }
            }
        }
        Some(())
    }

    async fn finish(&mut self, job: u64, done: Done) -> Option<Input> {
        self.aborts.remove(&job);
        let (answer, effect) = match done {
            Ok(done) => done,
            Err(error) => return Some(Input::Done(job, Err(error.into()))),
        };
        if let Some(effect) = effect {
            self.send(effect).await?;
        }
        Some(Input::Done(job, Ok(answer)))
    }

    async fn send(&mut self, message: FromHost) -> Option<()> {
        if let FromHost::Message { message } = &message {
            self.report(Route::HostView, message);
        }
        timeout(
            TIME_TO_SEND,
            self.socket.send(Message::text(serde_json::to_string(&message).ok()?)),
        )
        .await
        .ok()?
        .ok()
    }

    fn report(&self, route: Route, message: &serde_json::Value) {
        let Jobs { server, call_id, .. } = &*self.jobs;
        server.shared().emit(Event::Traffic {
            server: server.name(),
            call: Some(call_id),
            route,
            message,
        });
    }

    fn set_tools(&mut self, tools: Vec<mcpane_review::Tool>) {
        let Jobs { server, tool, .. } = &*self.jobs;
        if self.tools_name.is_some() || !tools.is_empty() {
            server.shared().view_tools.set(
                &mut self.tools_name,
                tool,
                server,
                &self.tool_requests,
                tools,
            );
            server.shared().emit(Event::Servers);
        }
    }
}
