//! Components that hold others.

use super::condition::Condition;
use super::node::{Bind, Node, into_node};
use crate::bind::Binder;
use crate::layout::{self, Component, GroupKind};

into_node!(Group, Tabs, Each);

/// Components that are laid out together.
#[derive(Clone, Debug)]
#[must_use]
pub struct Group {
    kind: GroupKind,
    title: Option<String>,
    condition: Option<Condition>,
    children: Vec<Node>,
}

fn group(kind: GroupKind) -> Group {
    Group { kind, title: None, condition: None, children: Vec::new() }
}

/// One child under another.
pub fn stack() -> Group {
    group(GroupKind::Stack)
}

/// Children side by side at their own widths, wrapping as needed. It suits buttons and badges.
pub fn row() -> Group {
    group(GroupKind::Row)
}

/// Children in equal columns, as many as fit. Metrics take narrow ones, and all else wide ones.
pub fn grid() -> Group {
    group(GroupKind::Grid)
}

/// A stack with a border and a title, which may be empty.
pub fn card(template: impl Into<String>) -> Group {
    Group {
        title: Some(template.into()).filter(|title| !title.is_empty()),
        ..group(GroupKind::Card)
    }
}

/// A stack that shows while `condition` holds.
pub fn show_if(condition: impl Into<Condition>) -> Group {
    Group { condition: Some(condition.into()), ..stack() }
}

impl Group {
    /// Adds a component after the others.
    pub fn child(mut self, node: impl Into<Node>) -> Self {
        self.children.push(node.into());
        self
    }
}

impl Bind for Group {
    fn bind(&self, binder: &mut Binder) -> Component {
        Component::Group(layout::Group {
            kind: self.kind,
            title: binder.title("card", self.title.as_ref()),
            condition: self.condition.as_ref().map(|test| test.bind("show_if", binder)),
            children: Node::bind_all(&self.children, binder),
        })
    }
}

/// Panels of which one shows at a time.
#[derive(Clone, Debug)]
#[must_use]
pub struct Tabs(Vec<(String, Node)>);

/// Tabs, to be added with [`Tabs::tab`].
pub fn tabs() -> Tabs {
    Tabs(Vec::new())
}

impl Tabs {
    /// Adds a tab with this label.
    pub fn tab(mut self, template: impl Into<String>, panel: impl Into<Node>) -> Self {
        self.0.push((template.into(), panel.into()));
        self
    }
}

impl Bind for Tabs {
    fn bind(&self, binder: &mut Binder) -> Component {
        if self.0.is_empty() {
            binder.problem("tabs", "there is none; add one with `.tab(…)`");
        }
        let tabs = self
            .0
            .iter()
            .map(|(label, panel)| (binder.template("tabs", label), panel.bind(binder)));
        Component::Tabs(layout::Tabs { tabs: tabs.collect() })
    }
}

/// Components that repeat for each item of a list.
#[derive(Clone, Debug)]
#[must_use]
pub struct Each {
    field: String,
    key: Option<String>,
    empty: Option<String>,
    children: Vec<Node>,
}

/// Repeats its children over the list `field`, 50 items at a time. They name the item's fields.
pub fn each(field: impl Into<String>) -> Each {
    Each { field: field.into(), key: None, empty: None, children: Vec::new() }
}

impl Each {
    /// Adds a component to each item.
    pub fn child(mut self, node: impl Into<Node>) -> Self {
        self.children.push(node.into());
        self
    }

    /// The field that tells items apart, so that focus and half-filled forms stay with their item when
    /// the list changes. The default is `id` if there is one, or else the item's whole value.
    pub fn key(mut self, field: impl Into<String>) -> Self {
        self.key = Some(field.into());
        self
    }

    /// What to say when the list is empty.
    pub fn empty(mut self, text: impl Into<String>) -> Self {
        self.empty = Some(text.into());
        self
    }
}

impl Bind for Each {
    fn bind(&self, binder: &mut Binder) -> Component {
        let who = format!("each(\"{}\")", self.field);
        let list = binder.list(&who, &self.field);
        binder.within(list.item, |binder| {
            Component::Each(layout::Each {
                path: list.path,
                key: binder.key(&who, self.key.as_deref()).map(|key| key.path.keys),
                empty: self.empty.clone(),
                children: Node::bind_all(&self.children, binder),
            })
        })
    }
}
