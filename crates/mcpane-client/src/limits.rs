//! How much a server may ask of the client.

use std::time::Duration;

/// How much a server may ask of the client. Change the fields of `Limits::default()`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// The size of a message: 16 MiB. All pages of one list may be twice that.
    pub message_bytes: usize,
    /// How deep a message's JSON may nest: 128. A value over 512 counts as 512.
    pub json_depth: usize,
    /// The time for a server to start, for each answer but a tool's, and for a whole list: 60 s.
    pub request_timeout: Duration,
    /// The time for a tool's answer: 10 minutes.
    pub call_timeout: Duration,
    /// The time for a task, not counting the user's answers to it: 1 hour.
    pub task_timeout: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            message_bytes: 16 << 20,
            json_depth: 128,
            request_timeout: Duration::from_secs(60),
            call_timeout: Duration::from_secs(600),
            task_timeout: Duration::from_secs(3600),
        }
    }
}
