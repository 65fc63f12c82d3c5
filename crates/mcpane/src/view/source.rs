//! Where a view's HTML comes from.

use std::path::Path;
use std::sync::Arc;

use crate::{Generator, RUNTIME, ToolInfo, View};

type Files = &'static [(&'static str, &'static [u8])];

#[derive(Clone)]
pub(super) enum Source {
    /// From `view!`. With `build` it is a finished bundle. It has no `files` in a debug build that
    /// lacked one of them.
    Embedded {
        root: &'static str,
        entry: &'static str,
        files: Files,
        build: Option<&'static str>,
    },
    Page(Arc<str>),
    Generated(Arc<dyn Generator>),
}

/// What `view!` expands to.
pub fn embedded(
    root: &'static str,
    (entry, files): (&'static str, Files),
    build: Option<&'static str>,
) -> View {
    let name = entry.trim_end_matches("/index.html").trim_end_matches(".html");
    View::new(name, Source::Embedded { root, entry, files, build })
}

impl Source {
    /// Whether the two are clones. Others may still give the same HTML.
    pub(super) fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Page(own), Self::Page(other)) => Arc::ptr_eq(own, other),
            (Self::Generated(own), Self::Generated(other)) => Arc::ptr_eq(own, other),
            (
                Self::Embedded { root, entry, build, .. },
                Self::Embedded { root: other_root, entry: other_entry, build: other_build, .. },
            ) => (root, entry, build) == (other_root, other_entry, other_build),
            _ => false,
        }
    }

    pub(super) fn html(
        &self,
        from_disk: bool,
        shown: &[&ToolInfo],
        all: &[ToolInfo],
    ) -> Result<String, Vec<String>> {
        match self {
            Self::Generated(generator) => generator.html(shown, all),
            Self::Page(html) => {
                inline("the page", &mut |path| (path == "the page").then(|| html.as_bytes().into()))
            }
            Self::Embedded { root, entry, files, build } => {
                let mut read = |path: &str| match from_disk || files.is_empty() {
                    true => std::fs::read(Path::new(root).join(path)).ok(),
                    false => {
                        files.iter().find(|(own, _)| *own == path).map(|(_, bytes)| bytes.to_vec())
                    }
                };
                let Some(build) = build else { return inline(entry, &mut read) };
                let bytes = read(entry)
                    .ok_or_else(|| vec![format!("the bundle {entry} is missing; run `{build}`")])?;
                String::from_utf8(bytes)
                    .map_err(|_| vec![format!("{entry} is not UTF-8; name the bundle's HTML file")])
            }
        }
    }
}

fn inline(
    entry: &str,
    read: &mut dyn FnMut(&str) -> Option<Vec<u8>>,
) -> Result<String, Vec<String>> {
    mcpane_inline::inline(entry, RUNTIME, read).map_err(|error| vec![error.to_string()])
}
