//! What a tool, a resource or the whole app asks of a caller, and the one check of it.

use std::fmt;

use crate::Caller;

#[derive(Default)]
pub(crate) struct Access {
    pub(crate) needs_caller: bool,
    pub(crate) scopes: Vec<String>,
}

pub(crate) enum Denial<'a> {
    SignIn,
    Scope(&'a str),
}

impl Access {
    pub(crate) fn require(&mut self, scope: String) {
        self.needs_caller = true;
        self.scopes.push(scope);
    }

    pub(crate) fn check(&self, caller: Option<&Caller>) -> Result<(), Denial<'_>> {
        let Some(caller) = caller else {
            return if self.needs_caller { Err(Denial::SignIn) } else { Ok(()) };
        };
        let missing = self.scopes.iter().find(|scope| !caller.has_scope(scope));
        missing.map_or(Ok(()), |scope| Err(Denial::Scope(scope)))
    }

    pub(crate) fn problems(&self, has_auth: bool) -> Vec<String> {
        // These are OAuth's characters, and all are safe between quotes in a header.
        let is_allowed = |b: u8| b.is_ascii_graphic() && !b"\"\\".contains(&b);
        let malformed =
            self.scopes.iter().filter(|scope| scope.is_empty() || !scope.bytes().all(is_allowed));
        let mut problems: Vec<_> = malformed
            .map(|scope| format!("{scope:?} is no scope; write one word, such as `notes:read`"))
            .collect();
        if self.needs_caller && !has_auth {
            problems.push("it is for signed-in callers; give the app `.auth(…)`".into());
        }
        problems
    }
}

impl fmt::Display for Denial<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::SignIn => f.write_str("Sign in first: this needs a bearer token, over HTTP."),
            Self::Scope(scope) => {
                write!(f, "The token lacks the scope {scope}. Sign in again and grant it.")
            }
        }
    }
}
