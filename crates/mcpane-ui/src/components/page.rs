//! The root of a layout.

use super::node::Node;
use super::overview::everything;
use crate::bind::{Binder, Type, label, literal};
use crate::layout;

/// A whole view: give it to `Tool::view`, or to [`Call::show`](crate::Call::show).
#[derive(Clone, Debug)]
#[must_use]
pub struct Page {
    pub(crate) title: String,
    subtitle: Option<String>,
    header: Vec<Node>,
    children: Vec<Node>,
}

/// A page with this title. With no children, it shows the result's single values as [`details`](crate::details) and
/// each of its lists as a [`table`](crate::table).
pub fn page(template: impl Into<String>) -> Page {
    Page { title: template.into(), subtitle: None, header: Vec::new(), children: Vec::new() }
}

impl Page {
    /// A line under the title.
    pub fn subtitle(mut self, template: impl Into<String>) -> Self {
        self.subtitle = Some(template.into());
        self
    }

    /// Adds a button, badge or [`live`](crate::live) indicator beside the title.
    pub fn header(mut self, node: impl Into<Node>) -> Self {
        self.header.push(node.into());
        self
    }

    /// Adds a component under the others.
    pub fn child(mut self, node: impl Into<Node>) -> Self {
        self.children.push(node.into());
        self
    }

    pub(crate) fn for_tool(name: &str) -> Self {
        page(literal(&label(name, &Type::default())))
    }

    pub(crate) fn bind(&self, binder: &mut Binder) -> layout::Page {
        let who = format!("page(\"{}\")", self.title);
        layout::Page {
            title: binder.template(&who, &self.title),
            subtitle: binder.title(&who, self.subtitle.as_ref()),
            header: Node::bind_all(&self.header, binder),
            children: match self.children.is_empty() {
                true => everything(binder),
                false => Node::bind_all(&self.children, binder),
            },
            shape: binder.screen.tool.output_schema.map(|_| binder.screen.scopes[0].shape()),
            cursors: std::mem::take(&mut binder.screen.cursors),
        }
    }
}
