//! Data that keeps coming.

use std::time::Duration;

use super::call::Call;
use super::node::{Bind, into_node};
use crate::bind::{Binder, Kind};
use crate::layout::{self, Component};

into_node!(Live, Log);

const SHORTEST_INTERVAL: Duration = Duration::from_millis(100);

/// Polls a tool, and shows that it does with a button to pause it.
///
/// It waits while the page is out of sight or a [`show_if`](crate::show_if) hides it, doubles its
/// interval after each failure up to a minute, and stops at teardown.
#[derive(Clone, Debug)]
#[must_use]
pub struct Live {
    call: Call,
    interval: Duration,
    appended: Vec<(String, usize)>,
}

/// Repeats `call` every two seconds. Each field of its result replaces the page's field of that name,
/// and its arguments are read from the page's latest data, so one can be a cursor.
pub fn live(call: impl Into<Call>) -> Live {
    Live { call: call.into(), interval: Duration::from_secs(2), appended: Vec::new() }
}

impl Live {
    /// The time from one reply to the next call: at least 100 ms.
    pub fn every(mut self, interval: Duration) -> Self {
        self.interval = interval;
        self
    }

    /// Adds new items to the list `field` instead of replacing it, and keeps the last `keep`.
    pub fn append(mut self, field: impl Into<String>, keep: usize) -> Self {
        self.appended.push((field.into(), keep.max(1)));
        self
    }
}

impl Bind for Live {
    fn bind(&self, binder: &mut Binder) -> Component {
        let who = format!("live(\"{}\")", self.call.tool);
        if self.interval < SHORTEST_INTERVAL {
            binder.problem(&who, "hosts limit a view's calls; give `.every(…)` at least 100 ms");
        }
        let lists: Vec<_> = self.appended.iter().map(|(field, _)| field.as_str()).collect();
        for list in &lists {
            binder.field(&who, list, &[Kind::List]);
        }
        Component::Live(layout::Live {
            call: self.call.bind_update(&who, &lists, binder),
            // A browser's timer overflows past this.
            interval: self.interval.as_millis().min(i32::MAX as u128) as u32,
            appended: self.appended.clone(),
        })
    }
}

/// Lines in a fixed-width font, with a filter. It follows the last line until the user scrolls up.
#[derive(Clone, Debug)]
#[must_use]
pub struct Log {
    field: String,
    title: Option<String>,
    height: u16,
}

/// The list of strings in `field`. Lines with a word such as ERROR or WARN are coloured.
pub fn log(field: impl Into<String>) -> Log {
    Log { field: field.into(), title: None, height: 14 }
}

impl Log {
    /// A heading above it.
    pub fn title(mut self, template: impl Into<String>) -> Self {
        self.title = Some(template.into());
        self
    }

    /// How many lines show: 14 by default, and twice as many in fullscreen.
    pub fn height(mut self, lines: u16) -> Self {
        self.height = lines.clamp(2, 100);
        self
    }
}

impl Bind for Log {
    fn bind(&self, binder: &mut Binder) -> Component {
        let who = format!("log(\"{}\")", self.field);
        let list = binder.list(&who, &self.field);
        if !list.item.is(&[Kind::Text]) {
            binder
                .problem(&who, "its lines are not text; give it a list of strings, or use `table`");
        }
        let title = binder.title(&who, self.title.as_ref());
        Component::Log(layout::Log {
            path: list.path,
            label: list.label,
            title,
            height: self.height,
        })
    }
}
