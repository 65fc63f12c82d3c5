//! The slot for an author's own HTML and script.

use super::node::{Bind, into_node};
use crate::bind::Binder;
use crate::layout::{self, Component};

into_node!(Custom);

/// Your own HTML and script among the kit's components.
#[derive(Clone, Debug)]
#[must_use]
pub struct Custom {
    html: String,
    script: Option<String>,
    field: String,
    fallback: Option<String>,
}

/// A slot that holds `html`. That is part of the view, so never build it from data.
pub fn custom(html: impl Into<String>) -> Custom {
    Custom { html: html.into(), script: None, field: ".".into(), fallback: None }
}

impl Custom {
    /// JavaScript that runs once for each copy of the slot, with a variable `slot`:
    ///
    /// | Member | Is |
    /// |---|---|
    /// | `element` | the element that holds the HTML |
    /// | `onData(fn)` | calls `fn` with the data, at first and after each change |
    /// | `app` | the view runtime's `App` |
    /// | `saved`, `save(value)` | the slot's part of the view state |
    /// | `tell(text)` | sets the slot's part of the model's context |
    pub fn script(mut self, script: impl Into<String>) -> Self {
        self.script = Some(script.into());
        self
    }

    /// Gives `onData` this field, and not the whole result or item.
    pub fn data(mut self, field: impl Into<String>) -> Self {
        self.field = field.into();
        self
    }

    /// What stands for the slot in the Markdown fallback.
    pub fn fallback(mut self, template: impl Into<String>) -> Self {
        self.fallback = Some(template.into());
        self
    }
}

impl Bind for Custom {
    fn bind(&self, binder: &mut Binder) -> Component {
        if self.html.to_ascii_lowercase().contains("<script") {
            binder.problem(
                "custom",
                "a <script> in its HTML would not run; give the code to `.script(…)`",
            );
        }
        let script = self.script.as_ref().map(|script| {
            let lowercase = script.to_ascii_lowercase();
            if lowercase.contains("</script") || lowercase.contains("<!--") {
                binder.problem(
                    "custom",
                    "`</script` and `<!--` would end its script early; write `\\x3c` for the `<`",
                );
            }
            binder.scripts.push(script.clone());
            binder.scripts.len() - 1
        });
        Component::Custom(layout::Custom {
            html: self.html.clone(),
            script,
            path: binder.field("custom", &self.field, &[]).path,
            fallback: binder.title("custom", self.fallback.as_ref()),
        })
    }
}
