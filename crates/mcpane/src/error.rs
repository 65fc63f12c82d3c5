//! What stops a server, and what fails one call.

use std::fmt;

use mcpane_protocol::RpcError;

/// The result of starting or running an app.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an app could not start or go on, and how to fix it.
pub struct Error(String);

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    /// One error for all of `problems`, so that an author need not find them one run at a time.
    pub(crate) fn unless_empty(app: &str, problems: &[String]) -> Result<()> {
        if problems.is_empty() { Ok(()) } else { Err(Self::starting(app, problems)) }
    }

    pub(crate) fn starting(app: &str, problems: &[String]) -> Self {
        Self(format!("the app `{app}` cannot start:\n  - {}", problems.join("\n  - ")))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

// An error returned from `main` is printed with `Debug`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// A handler's failure. The model and the view both read its text, so keep secrets out of it.
///
/// `?` makes one from any error, with its chain of causes, and `.into()` from a string.
#[derive(Clone, Debug)]
pub struct ToolError {
    pub(crate) message: String,
    /// The path of each argument at fault, and what is wrong with it.
    pub(crate) fields: Vec<(String, String)>,
    /// What the protocol wants for this failure in place of an error result.
    pub(crate) refusal: Option<Box<RpcError>>,
}

impl ToolError {
    /// A failure with this text.
    pub fn new(message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), fields: Vec::new(), refusal: None }
    }

    /// A failure that blames one argument, in the form that validation uses: a view finds
    /// `{field, message}` in the list `_meta["mcpane/invalid"]`.
    pub fn invalid(field: impl Into<String>, message: impl fmt::Display) -> Self {
        Self::fields(vec![(field.into(), message.to_string())])
    }

    pub(crate) fn fields(fields: Vec<(String, String)>) -> Self {
        let lines = fields.iter().map(|(field, message)| match field.as_str() {
            "" => message.clone(),
            _ => format!("`{field}` {message}"),
        });
        Self {
            message: format!("Invalid arguments: {}.", lines.collect::<Vec<_>>().join("; ")),
            fields,
            refusal: None,
        }
    }

    /// As the answer to a request that has no error result.
    pub(crate) fn into_rpc(self) -> RpcError {
        let code =
            if self.fields.is_empty() { RpcError::INTERNAL } else { RpcError::INVALID_PARAMS };
        self.refusal.map_or_else(|| RpcError::new(code, self.message), |refusal| *refusal)
    }
}

/// Several arguments' faults, so that a form marks them all and a model mends them in one turn.
///
/// ```
/// # fn check(start: u32, end: u32, room: &str) -> Result<(), mcpane::ToolError> {
/// let mut faults = mcpane::Faults::default();
/// if end <= start {
///     faults.add("end", "must be after the start");
/// }
/// if room == "attic" {
///     faults.add("room", "is closed");
/// }
/// faults.check()?;
/// # Ok(()) }
/// # let text = "Invalid arguments: `end` must be after the start; `room` is closed.";
/// # assert_eq!(check(2, 1, "attic").unwrap_err().to_string(), text);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Faults(Vec<(String, String)>);

impl Faults {
    /// Blames one argument, as [`ToolError::invalid`] does.
    pub fn add(&mut self, field: impl Into<String>, message: impl fmt::Display) {
        self.0.push((field.into(), message.to_string()));
    }

    /// Fails if any was added.
    pub fn check(self) -> Result<(), ToolError> {
        if self.0.is_empty() { Ok(()) } else { Err(ToolError::fields(self.0)) }
    }
}

impl fmt::Display for ToolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl<E: Into<Box<dyn std::error::Error + Send + Sync>>> From<E> for ToolError {
    fn from(error: E) -> Self {
        let error = error.into();
        let causes = std::iter::successors(error.source(), |cause| cause.source());
        Self::new(causes.fold(error.to_string(), |text, cause| format!("{text}: {cause}")))
    }
}
