//! A component of any kind.

use std::fmt::Debug;
use std::sync::Arc;

use crate::bind::Binder;
use crate::layout::{self, Component};

pub(crate) trait Bind: Debug + Send + Sync + 'static {
    /// Checks its names, and gives its part of the layout.
    fn bind(&self, binder: &mut Binder) -> Component;
}

/// Any component. Each builder converts into one, so a function of yours can return a part of a page.
#[derive(Clone, Debug)]
#[must_use]
pub struct Node(Arc<dyn Bind>);

impl Node {
    pub(crate) fn new(component: impl Bind) -> Self {
        Self(Arc::new(component))
    }

    pub(crate) fn bind(&self, binder: &mut Binder) -> layout::Node {
        layout::Node { component: self.0.bind(binder), id: binder.next_id() }
    }

    pub(crate) fn bind_all(nodes: &[Self], binder: &mut Binder) -> Vec<layout::Node> {
        nodes.iter().map(|node| node.bind(binder)).collect()
    }
}

macro_rules! into_node {
    ($($component:ty),+) => {$(
        impl From<$component> for $crate::components::node::Node {
            fn from(component: $component) -> Self {
                Self::new(component)
            }
        }
    )+};
}
pub(super) use into_node;
