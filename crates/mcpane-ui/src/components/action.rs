//! What a click does, and the button.

use super::call::Call;
use super::node::{Bind, into_node};
use crate::bind::Binder;
use crate::layout::{self, ButtonStyle, Component};

into_node!(Button);

/// What a button, a row or a point does. A control whose action the host cannot serve is hidden.
/// A [`Call`] converts into one.
#[derive(Clone, Debug)]
#[must_use]
pub struct Action(Deed);

#[derive(Clone, Debug)]
enum Deed {
    Call(Box<Call>),
    Message(String),
    Link(String),
    Fullscreen,
    Refresh,
    Back,
}

/// Adds a message to the conversation, as the user.
pub fn message(template: impl Into<String>) -> Action {
    Action(Deed::Message(template.into()))
}

/// Asks the host to open an `http:` or `https:` URL. A field at the start of the template is taken as it
/// is, and any other is percent-encoded. Hosts refuse other URLs, such as `mailto:`, so a button with
/// one is hidden.
pub fn link(template: impl Into<String>) -> Action {
    Action(Deed::Link(template.into()))
}

/// Goes fullscreen, or comes back.
pub fn fullscreen() -> Action {
    Action(Deed::Fullscreen)
}

/// Repeats the call that gave the page its data. That tool must be read-only.
pub fn refresh() -> Action {
    Action(Deed::Refresh)
}

/// Closes this page, and shows the one that opened it.
pub fn back() -> Action {
    Action(Deed::Back)
}

impl From<Call> for Action {
    fn from(call: Call) -> Self {
        Self(Deed::Call(Box::new(call)))
    }
}

impl Action {
    pub(crate) fn bind(&self, who: &str, binder: &mut Binder) -> layout::Action {
        match &self.0 {
            Deed::Call(call) => layout::Action::Call(Box::new(call.bind_action(who, &[], binder))),
            Deed::Message(text) => {
                layout::Action::Message { text: binder.exact_template(who, text) }
            }
            Deed::Link(url) => {
                let starts = ["{", "http://", "https://", "mailto:"];
                if !starts.iter().any(|start| url.starts_with(start)) {
                    binder.problem(
                        who,
                        format!("the link `{url}` must start with https://, http:// or a field"),
                    );
                }
                layout::Action::Link { url: binder.raw_template(who, url) }
            }
            Deed::Fullscreen => {
                binder.goes_fullscreen = true;
                layout::Action::Fullscreen
            }
            Deed::Refresh => {
                binder.check_refresh(who);
                layout::Action::Refresh
            }
            Deed::Back => layout::Action::Back,
        }
    }
}

/// A button. It runs once for a double click, and not again until its action has ended.
#[derive(Clone, Debug)]
#[must_use]
pub struct Button {
    label: String,
    action: Action,
    style: Option<ButtonStyle>,
}

/// A button with this label.
pub fn button(template: impl Into<String>, action: impl Into<Action>) -> Button {
    Button { label: template.into(), action: action.into(), style: None }
}

impl Button {
    /// Makes it stand out, as the main thing to do.
    pub fn primary(mut self) -> Self {
        self.style = Some(ButtonStyle::Primary);
        self
    }

    /// Colours it as a warning.
    pub fn danger(mut self) -> Self {
        self.style = Some(ButtonStyle::Danger);
        self
    }

    pub(super) fn layout(&self, binder: &mut Binder) -> layout::Button {
        let who = format!("button(\"{}\")", self.label);
        layout::Button {
            label: binder.template(&who, &self.label),
            action: self.action.bind(&who, binder),
            style: self.style,
        }
    }
}

impl Bind for Button {
    fn bind(&self, binder: &mut Binder) -> Component {
        Component::Button(self.layout(binder))
    }
}
