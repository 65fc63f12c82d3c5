//! From a plain async function to something that a server can call.

use std::any::{Any, TypeId, type_name};
use std::collections::HashMap;
use std::ops::Deref;
use std::panic::AssertUnwindSafe;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use crate::auth::{Access, Denial};
use crate::ui::source::Source;
use crate::ui::{UncheckedWindow, Window};
use crate::{Call, Caller, ToolError, deadline, schema};

/// How long a handler that is out of time has to clean up.
const GRACE: Duration = Duration::from_secs(1);

pub(crate) type States = HashMap<TypeId, Arc<dyn Any + Send + Sync>>;

/// A handler's parameter for the value of type `T` that was given to [`App::state`](crate::App::state).
#[derive(Debug)]
pub struct State<T>(pub Arc<T>);

impl<T> Clone for State<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Deref for State<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// What a handler's parameters ask of the app. Outside the crate it has no name, which seals [`Param`].
#[derive(Default)]
pub struct Needs {
    pub(crate) arguments: Vec<Value>,
    pub(crate) access: Access,
    /// For each window that it takes, whether that is checked.
    pub(crate) windows: Vec<bool>,
    states: Vec<(TypeId, &'static str)>,
}

impl Needs {
    pub(crate) fn problems(&self, states: &States, has_auth: bool) -> Vec<String> {
        let missing = self.states.iter().filter(|(id, _)| !states.contains_key(id));
        let mut problems: Vec<_> = missing
            .map(|(_, name)| format!("it takes State<{name}>; give the app one with `.state(…)`"))
            .collect();
        if self.arguments.len() > 1 {
            problems.push("it takes several arguments; make them the fields of one struct".into());
        }
        problems.extend(self.access.problems(has_auth));
        problems
    }
}

/// What a handler's parameters are made from.
pub struct Request<'a> {
    pub(crate) arguments: Value,
    pub(crate) call: Call,
    pub(crate) states: &'a States,
    /// The argument of that name, if the handler takes it apart from the others, and its tables.
    pub(crate) window: Option<(Option<Value>, &'a Source)>,
}

impl<'a> Request<'a> {
    pub(crate) fn new(arguments: Value, call: Call, states: &'a States) -> Self {
        Self { arguments, call, states, window: None }
    }

    fn window(&mut self) -> Result<(Option<Value>, &'a Source), ToolError> {
        self.window.take().ok_or_else(|| ToolError::new("Only a tool can take a window."))
    }
}

/// A parameter of a [`Handler`]: [`State`], [`Call`], [`Caller`], [`Window`], or the one struct that holds the arguments.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a handler's parameter",
    note = "take `State<T>`, `Call`, `Caller`, or one struct that derives `Deserialize` and `JsonSchema`"
)]
pub trait Param: Sized + Send + 'static {
    #[doc(hidden)]
    fn declare(_: &mut Needs) {}
    #[doc(hidden)]
    fn take(request: &mut Request) -> Result<Self, ToolError>;
}

impl<T: DeserializeOwned + JsonSchema + Send + 'static> Param for T {
    fn declare(needs: &mut Needs) {
        needs.arguments.push(schema::of_input::<T>());
    }

    fn take(request: &mut Request) -> Result<Self, ToolError> {
        serde_path_to_error::deserialize(request.arguments.take()).map_err(|error| {
            let path = error.path().to_string();
            ToolError::invalid(
                path.trim_start_matches('.'),
                format!("has a fault: {}", error.inner()),
            )
        })
    }
}

impl<T: Send + Sync + 'static> Param for State<T> {
    fn declare(needs: &mut Needs) {
        needs.states.push((TypeId::of::<T>(), type_name::<T>()));
    }

    fn take(request: &mut Request) -> Result<Self, ToolError> {
        let state =
            request.states.get(&TypeId::of::<T>()).and_then(|any| any.clone().downcast().ok());
        state.map(Self).ok_or_else(|| ToolError::new(format!("No State<{}>.", type_name::<T>())))
    }
}

impl Param for Call {
    fn take(request: &mut Request) -> Result<Self, ToolError> {
        Ok(request.call.clone())
    }
}

impl Param for Caller {
    fn declare(needs: &mut Needs) {
        needs.access.needs_caller = true;
    }

    fn take(request: &mut Request) -> Result<Self, ToolError> {
        request.call.caller.clone().ok_or_else(|| ToolError::new(Denial::SignIn))
    }
}

impl Param for Window {
    fn declare(needs: &mut Needs) {
        needs.windows.push(true);
    }

    fn take(request: &mut Request) -> Result<Self, ToolError> {
        request.window().and_then(|(argument, source)| source.checked(argument))
    }
}

impl Param for UncheckedWindow {
    fn declare(needs: &mut Needs) {
        needs.windows.push(false);
    }

    fn take(request: &mut Request) -> Result<Self, ToolError> {
        Source::unchecked(request.window()?.0)
    }
}

/// An async function or closure with up to six [`Param`]s, in any order.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a handler",
    note = "a handler is an async function whose future is `Send`",
    note = "its parameters are `State<T>`, `Call`, `Caller`, or one struct that derives `Deserialize` and `JsonSchema`"
)]
pub trait Handler<Params>: Send + Sync + 'static {
    /// What the function returns.
    type Output;
    #[doc(hidden)]
    fn needs() -> Needs;
    #[doc(hidden)]
    fn start(
        &self,
        request: Request,
    ) -> Result<impl Future<Output = Self::Output> + Send + 'static, ToolError>;
}

macro_rules! handler {
    ($($param:ident)*) => {
        #[allow(unused_mut, unused_variables, reason = "with no parameters")]
        impl<F, R, $($param: Param),*> Handler<($($param,)*)> for F
        where
            F: Fn($($param),*) -> R + Send + Sync + 'static,
            R: Future + Send + 'static,
        {
            type Output = R::Output;

            fn needs() -> Needs {
                let mut needs = Needs::default();
                $($param::declare(&mut needs);)*
                needs
            }

            fn start(
                &self,
                mut request: Request,
            ) -> Result<impl Future<Output = R::Output> + Send + 'static, ToolError> {
                Ok(self($($param::take(&mut request)?),*))
            }
        }
    };
}

handler!();
handler!(A);
handler!(A B);
handler!(A B C);
handler!(A B C D);
handler!(A B C D E);
handler!(A B C D E G);

/// A handler with its types erased.
pub(crate) type Erased<T> =
    Box<dyn for<'a> Fn(Request<'a>) -> BoxFuture<'a, Result<T, ToolError>> + Send + Sync>;

pub(crate) fn erase<P: 'static, H: Handler<P>, T: 'static>(
    handler: H,
    finish: impl Fn(H::Output) -> Result<T, ToolError> + Send + Sync + 'static,
) -> Erased<T> {
    let shared = Arc::new((handler, finish));
    Box::new(move |request| {
        let shared = shared.clone();
        Box::pin(async move {
            let running = shared.0.start(request)?;
            shared.1(running.await)
        })
    })
}

/// Turns a panic, or running past `limit`, into an error. A panic's message may hold anything, so only
/// the server's stderr gets it.
pub(crate) async fn supervise<T>(
    name: &str,
    limit: Duration,
    cancellation: CancellationToken,
    work: Pin<&mut impl Future<Output = Result<T, ToolError>>>,
) -> Result<T, ToolError> {
    let mut work = AssertUnwindSafe(work).catch_unwind();
    let fault = match deadline::within(limit, &mut work).await {
        Some(Ok(result)) => return result,
        Some(Err(_)) => "panicked. The server's log has the cause".to_owned(),
        None => {
            cancellation.cancel();
            deadline::within(GRACE, &mut work).await;
            format!(
                "ran past its limit of {limit:?} and was stopped. It may have done a part of its work"
            )
        }
    };
    let message = format!("The handler of `{name}` {fault}.");
    tracing::error!("{message}");
    Err(ToolError::new(message))
}
