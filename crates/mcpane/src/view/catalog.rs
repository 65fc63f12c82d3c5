//! An app's views as resources: checked, hashed and found by URI.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use axum::body::Bytes;
use mcpane_protocol::{MIME_TYPE, Policy, URI_SCHEME};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{is_being_edited, slug};
use crate::rpc::VIEW_KEY;
use crate::{RUNTIME, ToolInfo, View};

const HASH_DIGITS: usize = 16;
/// What is at a hashed URI never changes.
const TTL_MS: u64 = 365 * 24 * 60 * 60 * 1000;

#[derive(Clone)]
struct Page {
    uri: String,
    html: String,
    /// Whether its calls go through our runtime, which marks them as a view's.
    marks_calls: bool,
    /// The fields of a read's item but for `uri`, as JSON, since escaping is most of a read's work.
    fields: Bytes,
}

impl Page {
    fn new(view: &View, stem: &str, html: String) -> Self {
        let meta = json!(view.meta);
        let digest = Sha256::new_with_prefix(meta.to_string()).chain_update(&html).finalize();
        let uri = format!("{stem}{:.HASH_DIGITS$}.html", format!("{digest:x}"));
        let fields =
            format!(r#""mimeType":"{MIME_TYPE}","text":{},"_meta":{{"ui":{meta}}}"#, json!(html));
        // A page is given the runtime whether or not it uses it.
        let marks_calls = match html.split_once(RUNTIME.trim_end()) {
            Some((before, after)) => [before, after].iter().any(|own| own.contains("mcpane.App")),
            None => html.contains(VIEW_KEY) && view.is_bundle(),
        };
        Self { uri, html, marks_calls, fields: fields.into() }
    }
}

/// A view that is ready for the wire.
pub(crate) struct Encoded {
    pub(crate) fields: Bytes,
    pub(crate) ttl_ms: u64,
    pub(crate) scope: &'static str,
}

struct Entry {
    view: View,
    /// The URI up to its hash.
    stem: String,
    /// The places of its tools in the catalog's list.
    shown: Vec<usize>,
    page: Page,
}

pub(crate) struct Catalog {
    entries: Vec<Entry>,
    /// The place of each tool's view among the entries.
    by_tool: HashMap<String, usize>,
    tools: Vec<ToolInfo>,
    from_disk: bool,
    /// Who may be given a cached view: `public`, or `private` if reading one takes a token.
    pub(crate) scope: &'static str,
}

impl Catalog {
    /// `bindings` pairs the name of a tool with its view. What is wrong is added to `problems`.
    pub(crate) fn new(
        app: &str,
        tools: Vec<ToolInfo>,
        bindings: &[(&str, &View)],
        problems: &mut Vec<String>,
    ) -> Self {
        let from_disk = is_being_edited();
        let places: HashMap<_, _> = tools.iter().map(|tool| tool.name.clone()).zip(0..).collect();
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (tool, view) in bindings {
            by_name.entry(&view.name).or_default().push((*tool, *view));
        }
        let mut catalog = Self {
            entries: Vec::new(),
            by_tool: HashMap::new(),
            tools,
            from_disk,
            scope: "private",
        };
        for (_, view) in bindings {
            let name = &view.name;
            let Some(group) = by_name.remove(name) else { continue };
            let (names, namesakes): (Vec<_>, Vec<_>) = group.into_iter().unzip();
            let mut shown: Vec<_> =
                names.iter().filter_map(|tool| places.get(*tool).copied()).collect();
            shown.sort_unstable();
            let stem = format!("{URI_SCHEME}{}/{name}-", slug(app));
            let mut own = declaration_problems(view);
            match catalog.render(view, &stem, &shown) {
                Ok(page) => {
                    let is_same = |other: &&View| {
                        let renders_alike = || {
                            catalog
                                .render(other, &stem, &shown)
                                .is_ok_and(|own| own.uri == page.uri)
                        };
                        (&other.meta, &other.domains) == (&view.meta, &view.domains)
                            && (other.source.is(&view.source) || renders_alike())
                    };
                    if !namesakes.iter().skip(1).all(is_same) {
                        own.push(format!(
                            "the tools {} have different views of this name; give each its own with `.name(…)`",
                            names.join(", ")
                        ));
                    }
                    let place = catalog.entries.len();
                    catalog.by_tool.extend(names.iter().map(|tool| ((*tool).to_owned(), place)));
                    catalog.entries.push(Entry { view: (*view).clone(), stem, shown, page });
                }
                Err(found) if found.is_empty() => {
                    own.push("its generator failed and gave no reason".into())
                }
                Err(found) => own.extend(found),
            }
            problems.extend(own.iter().map(|problem| format!("view `{name}`: {problem}")));
        }
        catalog
    }

    fn render(&self, view: &View, stem: &str, shown: &[usize]) -> Result<Page, Vec<String>> {
        let shown: Vec<_> = shown.iter().filter_map(|place| self.tools.get(*place)).collect();
        let html = view.source.html(self.from_disk, &shown, &self.tools)?;
        Ok(Page::new(view, stem, html))
    }

    pub(crate) fn all_mark_calls(&self) -> bool {
        self.entries.iter().all(|entry| entry.page.marks_calls)
    }

    /// The hosts that some view has a domain for.
    pub(crate) fn hosts(&self) -> BTreeSet<&str> {
        self.entries
            .iter()
            .flat_map(|entry| entry.view.domains.keys())
            .map(String::as_str)
            .collect()
    }

    pub(crate) fn for_host(&self, host: &str) -> Self {
        let entries = self.entries.iter().map(|Entry { view, stem, shown, page }| {
            let mut view = view.clone();
            view.meta.domain = view.domains.get(host).cloned().or(view.meta.domain);
            let page = Page::new(&view, stem, page.html.clone());
            Entry { view, stem: stem.clone(), shown: shown.clone(), page }
        });
        let (by_tool, tools) = (self.by_tool.clone(), self.tools.clone());
        Self {
            entries: entries.collect(),
            by_tool,
            tools,
            from_disk: self.from_disk,
            scope: self.scope,
        }
    }

    fn page<'a>(&self, entry: &'a Entry) -> Result<Cow<'a, Page>, Vec<String>> {
        match self.from_disk {
            true => self.render(&entry.view, &entry.stem, &entry.shown).map(Cow::Owned),
            false => Ok(Cow::Borrowed(&entry.page)),
        }
    }

    /// A view that is being edited and is broken keeps a URI, and reading that says what is wrong.
    fn uri(&self, entry: &Entry) -> String {
        self.page(entry).map_or_else(|_| entry.page.uri.clone(), |page| page.uri.clone())
    }

    pub(crate) fn uri_for_tool(&self, tool: &str) -> Option<String> {
        Some(self.uri(self.entries.get(*self.by_tool.get(tool)?)?))
    }

    pub(crate) fn listings(&self) -> impl Iterator<Item = Value> {
        self.entries.iter().map(|entry| {
            let View { name, meta, .. } = &entry.view;
            json!({"uri": self.uri(entry), "name": name, "mimeType": MIME_TYPE, "_meta": {"ui": meta}})
        })
    }

    /// Any hash will do, since during a deploy hosts and replicas disagree on it.
    fn find(&self, uri: &str) -> Option<&Entry> {
        let is_hash =
            |hash: &str| hash.len() == HASH_DIGITS && hash.bytes().all(|b| b.is_ascii_hexdigit());
        self.entries.iter().find(|entry| {
            uri.strip_prefix(&entry.stem)
                .and_then(|rest| rest.strip_suffix(".html"))
                .is_some_and(is_hash)
        })
    }

    /// Only what was asked for by its own hash may be cached.
    fn ttl_ms(&self, page: &Page, uri: &str) -> u64 {
        if page.uri == uri && !self.from_disk { TTL_MS } else { 0 }
    }

    /// The view at `uri`, unless it has to be read from disk.
    pub(crate) fn encoded(&self, uri: &str) -> Option<Encoded> {
        let page = &self.find(uri).filter(|_| !self.from_disk)?.page;
        Some(Encoded {
            fields: page.fields.clone(),
            ttl_ms: self.ttl_ms(page, uri),
            scope: self.scope,
        })
    }

    /// The result of reading `uri`, if it is a view's.
    pub(crate) fn read(&self, uri: &str) -> Option<Result<Value, String>> {
        let entry = self.find(uri)?;
        Some(self.page(entry).map_err(|problems| problems.join("; ")).map(|page| {
            let item = json!({"uri": uri, "mimeType": MIME_TYPE, "_meta": {"ui": entry.view.meta}});
            let ttl = self.ttl_ms(&page, uri);
            let mut result = json!({"contents": [item], "ttlMs": ttl, "cacheScope": self.scope});
            result["contents"][0]["text"] = page.html.as_str().into();
            result
        }))
    }
}

fn declaration_problems(view: &View) -> Vec<String> {
    let meta = &view.meta;
    let dropped = meta.csp.iter().flat_map(|csp| Policy::new(csp).1);
    let mut problems: Vec<_> = dropped
        .map(|bad| format!("`{}` cannot be in {}: {}", bad.entry, bad.list.key(), bad.error))
        .collect();
    if let (Some(mode), Some(modes)) = (meta.preferred_display_mode, &meta.available_display_modes)
        && !modes.contains(&mode)
    {
        problems.push(format!("it prefers the mode {mode:?}; add that to `.display_modes(…)`"));
    }
    problems
}
