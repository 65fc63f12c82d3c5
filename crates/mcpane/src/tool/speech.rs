//! The text of a result whose author wrote none, and the way to what it leaves out.

use mcpane_protocol::exact;
use mcpane_ui::__private as kit;

use super::audience::{Manner, TEXT_PAGE};
use super::summary::{self, MAX_BYTES};
use crate::client::{Abilities, Client};

/// Codex cuts a result at 12 KB.
const PAGE_BYTES: usize = 10_000;

pub(crate) struct Speaker<'a> {
    pub(crate) tool: &'a str,
    pub(crate) manner: Manner,
    pub(crate) page: Option<&'a kit::View>,
}

impl Speaker<'_> {
    /// The text for `data`, which is JSON, or with `wanted` that page of its whole text. `None` means
    /// the JSON itself.
    pub(crate) fn text(&self, data: &str, client: Client, wanted: Option<usize>) -> Option<String> {
        if self.page.is_none() && data.len() <= MAX_BYTES && wanted.is_none() {
            return None;
        }
        let value = exact::read(data.as_bytes()).unwrap_or_default();
        let whole = || self.page.map_or_else(|| data.to_owned(), |page| page.whole_text(&value));
        if let Some(wanted) = wanted {
            return Some(self.page_of(&whole(), wanted));
        }
        let (text, is_cut) =
            self.page.map_or_else(|| (summary::of(&value), true), |page| page.text(&value));
        let rest = match self.manner.is_read_only {
            _ if !is_cut => return Some(text),
            true => format!("For all of it, call `{}` again with the same arguments and \"{TEXT_PAGE}\": 1.", self.tool),
            false if client.can(Abilities::VIEWS) && self.page.is_some() => "The user sees all of it in the view.".into(),
            // This text may be all that the model ever gets.
            false => match whole() {
                whole if whole.len() <= MAX_BYTES => return Some(whole),
                _ if client.agent.is_none() => "The structured content has all of it.".into(),
                _ => "The rest is too long for this text. Do not call again for it: this tool may change data.".into(),
            },
        };
        Some(format!("{text}\n\n(This is shortened. {rest})"))
    }

    fn page_of(&self, whole: &str, wanted: usize) -> String {
        let mut starts = vec![0];
        while let Some(&start) = starts.last().filter(|start| whole.len() - **start > PAGE_BYTES) {
            let room = &whole[start..whole.floor_char_boundary(start + PAGE_BYTES)];
            let end = room.rfind('\n').or_else(|| room.rfind("},").map(|at| at + 1));
            starts.push(
                start + end.filter(|end| *end > PAGE_BYTES / 2).map_or(room.len(), |end| end + 1),
            );
        }
        let count = starts.len();
        let Some(&start) = starts.get(wanted - 1) else {
            return format!("There are only {count} pages.");
        };
        let text = &whole[start..starts.get(wanted).copied().unwrap_or(whole.len())];
        // A page that starts inside a table repeats its head.
        let table = whole[..start]
            .rsplit("\n\n")
            .next()
            .filter(|own| own.starts_with("| ") && text.starts_with("| "));
        let head: String = table.unwrap_or_default().split_inclusive('\n').take(2).collect();
        let next = (wanted < count).then(|| {
            format!(
                " For the next, call `{}` again with \"{TEXT_PAGE}\": {}.",
                self.tool,
                wanted + 1
            )
        });
        format!(
            "{head}{}\n\n(Page {wanted} of {count}.{})",
            text.trim_end_matches('\n'),
            next.unwrap_or_default()
        )
    }
}
