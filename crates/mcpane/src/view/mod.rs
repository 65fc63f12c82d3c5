//! A view: where its HTML comes from, and what it declares.

mod catalog;
mod page;
mod source;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use mcpane_protocol::{CspList, ViewMeta};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::{DisplayMode, Permission, ToolInfo};
pub(crate) use catalog::{Catalog, Encoded};
pub(crate) use page::signature;
use source::Source;
pub use source::embedded;

/// Embeds a [`View`] in the binary. Paths start at the folder of the package's `Cargo.toml`.
///
/// | Form | Serves |
/// |---|---|
/// | `view!("view.html")` | that page, with the local scripts, styles, images and fonts that it names inlined, and the runtime as the global `mcpane` |
/// | `view!("ui")` | the same for `ui/index.html` |
/// | `view!(bundle = "ui/dist/index.html", build = "npm run build")` | that file as it is |
///
/// Only files that the page leads to are embedded, and a change to one rebuilds the package. If one is
/// missing, a release build fails, and for a bundle the message gives the `build` command. A debug build
/// compiles, and reads that view from disk when it starts. With `MCPANE_DEV=1` in the environment, the
/// files are read from disk on each request.
#[macro_export]
macro_rules! view {
    (bundle = $path:literal, build = $build:literal $(,)?) => {
        $crate::__private::embedded(
            ::core::env!("CARGO_MANIFEST_DIR"),
            $crate::__private::embed_bundle!($path, $build),
            ::core::option::Option::Some($build),
        )
    };
    ($path:literal $(,)?) => {
        $crate::__private::embedded(
            ::core::env!("CARGO_MANIFEST_DIR"),
            $crate::__private::embed_page!($path),
            ::core::option::Option::None,
        )
    };
}

/// The HTML that shows a tool's result. Make one with [`view!`](crate::view!).
///
/// A view is static: data reaches it in results. Its URI holds a hash of its HTML and of all that it
/// declares, so hosts may cache it. It reaches no origin but those declared here.
///
/// ```
/// use mcpane::{DisplayMode, view};
///
/// let map = view!("map.html")
///     .load_from("https://*.tile.example.com")
///     .display_modes([DisplayMode::Inline, DisplayMode::Fullscreen])
///     .border(false);
/// ```
#[derive(Clone)]
#[must_use]
pub struct View {
    name: String,
    source: Source,
    meta: ViewMeta,
    /// By host.
    domains: BTreeMap<String, String>,
}

/// Makes a view's HTML in Rust, at start-up. Every `Generator` converts into a [`View`].
pub trait Generator: Send + Sync + 'static {
    /// The view's name in its URI. Each of an app's views needs its own.
    fn name(&self) -> String;

    /// The whole document, which is served as it is; [`RUNTIME`](crate::RUNTIME) may go in a `<script>`
    /// of it. `shown` are the tools that are bound to the view, and `all` are all of the app's.
    /// Each string of an `Err` is one problem, and stops start-up.
    fn html(&self, shown: &[&ToolInfo], all: &[ToolInfo]) -> Result<String, Vec<String>>;

    /// The text of a result of `tool` with this structured content, used if the handler wrote none.
    fn text(&self, _tool: &ToolInfo, _data: &Value) -> Option<String> {
        None
    }

    #[doc(hidden)]
    fn as_page(&self) -> Option<&mcpane_ui::Page> {
        None
    }
}

impl<G: Generator> From<G> for View {
    fn from(generator: G) -> Self {
        Self::new(&generator.name(), Source::Generated(Arc::new(generator)))
    }
}

impl View {
    fn new(name: &str, source: Source) -> Self {
        Self { name: slug(name), source, meta: ViewMeta::default(), domains: BTreeMap::new() }
    }

    /// A page that is already a string. It gets the runtime, and can name no local file.
    pub fn html(name: &str, html: impl Into<Arc<str>>) -> Self {
        Self::new(name, Source::Page(html.into()))
    }

    /// Its name in its URI. The default comes from its path.
    pub fn name(mut self, name: &str) -> Self {
        self.name = slug(name);
        self
    }

    /// Lets it reach `origin` with `fetch` and WebSockets (`connectDomains`).
    pub fn connect_to(self, origin: impl Into<String>) -> Self {
        self.allow(CspList::Connect, origin.into())
    }

    /// Lets it load scripts, styles, images, fonts and media from `origin` (`resourceDomains`).
    pub fn load_from(self, origin: impl Into<String>) -> Self {
        self.allow(CspList::Resource, origin.into())
    }

    /// Lets it show frames from `origin` (`frameDomains`). Several hosts restrict this.
    pub fn frame_from(self, origin: impl Into<String>) -> Self {
        self.allow(CspList::Frame, origin.into())
    }

    /// Lets its `<base>` element name `origin` (`baseUriDomains`).
    pub fn base_uri(self, origin: impl Into<String>) -> Self {
        self.allow(CspList::BaseUri, origin.into())
    }

    /// Asks for a browser feature. A host may refuse it.
    pub fn permission(mut self, permission: Permission) -> Self {
        self.meta.permissions.get_or_insert_default().insert(permission);
        self
    }

    /// Asks to run on a fixed origin. Each host has its own format and may block a view with another's,
    /// so this is for an app with one host. [`domain_for`](Self::domain_for) serves several.
    pub fn domain(mut self, domain: impl Into<String>) -> Self {
        self.meta.domain = Some(domain.into());
        self
    }

    /// Asks for a fixed origin in one host only. The app gets the endpoint `/mcp/HOST`, where the view
    /// has this domain; that host is given that URL, and `/mcp` stays as it is.
    ///
    /// ```
    /// let map = mcpane::view!("map.html")
    ///     .domain_for("claude", mcpane::claude_domain("https://maps.example.com/mcp/claude"))
    ///     .domain_for("chatgpt", "https://maps.example.com");
    /// ```
    pub fn domain_for(mut self, host: &str, domain: impl Into<String>) -> Self {
        self.domains.insert(slug(host), domain.into());
        self
    }

    /// Says whether the host should draw a border around it.
    pub fn border(mut self, border: bool) -> Self {
        self.meta.prefers_border = Some(border);
        self
    }

    /// The modes that it can be shown in.
    pub fn display_modes(mut self, modes: impl IntoIterator<Item = DisplayMode>) -> Self {
        self.meta.available_display_modes = Some(modes.into_iter().collect());
        self
    }

    /// The mode that it would like to start in.
    pub fn prefer_display_mode(mut self, mode: DisplayMode) -> Self {
        self.meta.preferred_display_mode = Some(mode);
        self
    }

    fn allow(mut self, list: CspList, origin: String) -> Self {
        self.meta.csp.get_or_insert_default().push(list, origin);
        self
    }

    fn is_bundle(&self) -> bool {
        matches!(self.source, Source::Embedded { build: Some(_), .. })
    }

    pub(crate) fn is_generated(&self) -> bool {
        matches!(self.source, Source::Generated(_))
    }

    pub(crate) fn page(&self) -> Option<&mcpane_ui::Page> {
        match &self.source {
            Source::Generated(generator) => generator.as_page(),
            _ => None,
        }
    }

    pub(crate) fn text(&self, tool: &ToolInfo, data: &Value) -> Option<String> {
        match &self.source {
            Source::Generated(generator) => generator.text(tool, data),
            _ => None,
        }
    }
}

impl fmt::Debug for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("View")
            .field("name", &self.name)
            .field("meta", &self.meta)
            .finish_non_exhaustive()
    }
}

/// The one domain that Claude accepts from the server at `url`, which must be exactly as users type it.
///
/// ```
/// let domain = mcpane::claude_domain("https://example.com/mcp");
/// assert_eq!(domain, "c3d80a4ed901ee05b21755a88273b4a4.claudemcpcontent.com");
/// ```
pub fn claude_domain(url: &str) -> String {
    let digest = format!("{:x}", Sha256::digest(url));
    format!("{digest:.32}.claudemcpcontent.com")
}

/// Whether `mcpane dev` runs the app.
pub(crate) fn is_being_edited() -> bool {
    std::env::var_os("MCPANE_DEV").is_some_and(|value| value == "1")
}

/// `text` as a part of a URI that no host will normalise into something else.
fn slug(text: &str) -> String {
    let words: Vec<_> =
        text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "view".into() } else { words.join("-").to_ascii_lowercase() }
}
