//! From a plain async function to something that a server can call.

use std::any::{TypeId, type_name};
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

use crate::auth::{Access, Denial};
use crate::context::States;
use crate::ui::source::Source;
use crate::ui::{UncheckedWindow, Window};
use crate::{Call, Caller, Changes, ToolError, deadline, schema};

/// How long a handler that is out of time has to clean up.
const GRACE: Duration = Duration::from_secs(1);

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
    /// Whether it can reach its `Call`, and so may report progress, log or ask.
    pub(crate) call: bool,
    pub(crate) changes: bool,
    states: Vec<(TypeId, &'static str)>,
}

impl Needs {
    /// The schema of its arguments, which admits anything if it takes none.
    pub(crate) fn schema(&self) -> &Value {
        self.arguments.first().unwrap_or(&Value::Bool(true))
    }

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

/// Whether a tool or a prompt is on offer.
#[derive(Default)]
pub(crate) struct Condition(Option<Box<Test>>);

type Test = dyn Fn(&Call) -> bool + Send + Sync;

impl Condition {
    pub(crate) fn new(test: impl Fn(&Call) -> bool + Send + Sync + 'static) -> Self {
        Self(Some(Box::new(test)))
    }

    pub(crate) fn holds(&self, call: &Call) -> bool {
        self.0.as_ref().is_none_or(|test| test(call))
    }
}

/// What a handler's parameters are made from.
pub struct Request {
    pub(crate) arguments: Value,
    pub(crate) call: Call,
    /// The argument of that name, if the handler takes it apart from the others, and its tables.
    pub(crate) window: Option<(Option<Value>, Arc<Source>)>,
}

impl Request {
    pub(crate) fn new(arguments: Value, call: Call) -> Self {
        Self { arguments, call, window: None }
    }

    fn window(&mut self) -> Result<(Option<Value>, Arc<Source>), ToolError> {
        self.window.take().ok_or_else(|| ToolError::new("Only a tool can take a window."))
    }
}

/// Makes a type of your own a handler's parameter. It must not also be `Deserialize + JsonSchema`.
///
/// ```
/// use mcpane::{Call, Extract, ToolError};
///
/// struct Tenant(String);
///
/// impl Extract for Tenant {
///     async fn extract(call: &Call) -> Result<Self, ToolError> {
///         let claim = call.caller().and_then(|caller| caller.claim("tenant")?.as_str());
///         Ok(Self(claim.ok_or("The token names no tenant.")?.into()))
///     }
/// }
///
/// async fn invoices(Tenant(name): Tenant) -> String {
///     format!("The invoices of {name}.")
/// }
/// # mcpane::Tool::new("invoices", invoices);
/// ```
pub trait Extract: Sized + Send + 'static {
    /// Runs after the arguments are checked. If it fails, the handler does not run.
    fn extract(call: &Call) -> impl Future<Output = Result<Self, ToolError>> + Send;
}

pub struct BuiltIn;
pub struct Extracted;

/// A parameter of a [`Handler`]: [`State`], [`Call`], [`Caller`], [`Changes`], [`Window`], a type that
/// implements [`Extract`], or the one struct that holds the arguments. `Kind` only keeps the
/// implementations apart.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a handler's parameter",
    note = "take `State<T>`, `Call`, `Caller`, an `Extract`, or one struct that derives `Deserialize` and `JsonSchema`"
)]
pub trait Param<Kind = BuiltIn>: Sized + Send + 'static {
    #[doc(hidden)]
    fn declare(needs: &mut Needs);
    #[doc(hidden)]
    fn take(request: &mut Request) -> impl Future<Output = Result<Self, ToolError>> + Send;
}

impl<T: DeserializeOwned + JsonSchema + Send + 'static> Param for T {
    fn declare(needs: &mut Needs) {
        needs.arguments.push(schema::of_input::<T>());
    }

    async fn take(request: &mut Request) -> Result<Self, ToolError> {
        serde_path_to_error::deserialize(request.arguments.take()).map_err(|error| {
            let path = error.path().to_string();
            ToolError::invalid(
                path.trim_start_matches('.'),
                format!("has a fault: {}", error.inner()),
            )
        })
    }
}

impl<T: Extract> Param<Extracted> for T {
    fn declare(needs: &mut Needs) {
        needs.call = true;
    }

    fn take(request: &mut Request) -> impl Future<Output = Result<Self, ToolError>> + Send {
        T::extract(&request.call)
    }
}

impl<T: Send + Sync + 'static> Param for State<T> {
    fn declare(needs: &mut Needs) {
        needs.states.push((TypeId::of::<T>(), type_name::<T>()));
    }

    async fn take(request: &mut Request) -> Result<Self, ToolError> {
        request
            .call
            .state()
            .map(Self)
            .ok_or_else(|| ToolError::new(format!("No State<{}>.", type_name::<T>())))
    }
}

impl Param for Call {
    fn declare(needs: &mut Needs) {
        needs.call = true;
    }

    async fn take(request: &mut Request) -> Result<Self, ToolError> {
        Ok(request.call.clone())
    }
}

impl Param for Caller {
    fn declare(needs: &mut Needs) {
        needs.access.needs_caller = true;
    }

    async fn take(request: &mut Request) -> Result<Self, ToolError> {
        request.call.caller().cloned().ok_or_else(|| ToolError::new(Denial::SignIn))
    }
}

impl Param for Changes {
    fn declare(needs: &mut Needs) {
        needs.changes = true;
    }

    async fn take(request: &mut Request) -> Result<Self, ToolError> {
        let context = request.call.0.context.as_ref();
        Ok(context.map_or_else(Self::default, |own| Self(Arc::new(own.hub.clone().into()))))
    }
}

impl Param for Window {
    fn declare(needs: &mut Needs) {
        needs.windows.push(true);
    }

    async fn take(request: &mut Request) -> Result<Self, ToolError> {
        request.window().and_then(|(argument, source)| source.checked(argument))
    }
}

impl Param for UncheckedWindow {
    fn declare(needs: &mut Needs) {
        needs.windows.push(false);
    }

    async fn take(request: &mut Request) -> Result<Self, ToolError> {
        Source::unchecked(request.window()?.0)
    }
}

/// An async function or closure with up to six [`Param`]s, in any order.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a handler",
    note = "a handler is an async function whose future is `Send`",
    note = "its parameters are `State<T>`, `Call`, `Caller`, an `Extract`, or one struct that derives `Deserialize` and `JsonSchema`"
)]
pub trait Handler<Params>: Send + Sync + 'static {
    /// What the function returns.
    type Output;
    #[doc(hidden)]
    fn needs() -> Needs;
    #[doc(hidden)]
    fn run(&self, request: Request)
    -> impl Future<Output = Result<Self::Output, ToolError>> + Send;
}

macro_rules! handler {
    ($($param:ident $kind:ident)*) => {
        #[allow(unused_mut, unused_variables, reason = "with no parameters")]
        impl<F, R, $($param: Param<$kind>, $kind),*> Handler<($(($param, $kind),)*)> for F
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

            async fn run(&self, mut request: Request) -> Result<R::Output, ToolError> {
                Ok(self($($param::take(&mut request).await?),*).await)
            }
        }
    };
}

handler!();
handler!(A KA);
handler!(A KA B KB);
handler!(A KA B KB C KC);
handler!(A KA B KB C KC D KD);
handler!(A KA B KB C KC D KD E KE);
handler!(A KA B KB C KC D KD E KE G KG);

/// A handler with its types erased.
pub(crate) type Erased<T> =
    Box<dyn Fn(Request) -> BoxFuture<'static, Result<T, ToolError>> + Send + Sync>;

pub(crate) fn erase<P: 'static, H: Handler<P>, T: 'static>(
    handler: H,
    finish: impl Fn(H::Output) -> Result<T, ToolError> + Send + Sync + 'static,
) -> Erased<T> {
    let shared = Arc::new((handler, finish));
    Box::new(move |request| {
        let shared = shared.clone();
        Box::pin(async move { shared.1(shared.0.run(request).await?) })
    })
}

/// Turns a panic, or running past `limit`, into an error. A panic's message may hold anything, so only
/// the server's stderr gets it.
pub(crate) async fn supervise<T>(
    name: &str,
    limit: Duration,
    call: &Call,
    work: Pin<&mut impl Future<Output = Result<T, ToolError>>>,
) -> Result<T, ToolError> {
    let mut work = AssertUnwindSafe(work).catch_unwind();
    let fault = match deadline::within(limit, &mut work).await {
        Some(Ok(result)) => return result,
        Some(Err(_)) => "panicked. The server's log has the cause".to_owned(),
        None => {
            call.0.cancellation.cancel();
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
