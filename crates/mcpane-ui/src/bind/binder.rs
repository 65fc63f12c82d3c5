//! The state of binding one view: its tools, the scopes around a component, and the problems so far.

use std::collections::BTreeSet;

use serde_json::Value;

use super::schema::{Kind, Type};
use crate::layout::{self, Format, Path};

/// What a page needs to know of a tool.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the fields are those of `mcpane::ToolInfo`")]
pub struct Signature<'a> {
    pub name: &'a str,
    pub input_schema: &'a Value,
    pub output_schema: Option<&'a Value>,
    pub read_only: bool,
    pub destructive: bool,
    pub visible_to_app: bool,
    pub visible_to_model: bool,
}

impl Signature<'_> {
    pub(crate) fn output(&self) -> Type {
        self.output_schema.map_or_else(|| Type::of(Kind::Object), Type::new)
    }

    /// Whether a view may call it again unasked.
    pub(crate) fn is_repeatable(&self) -> bool {
        self.read_only && self.visible_to_app
    }
}

/// The first page, or one that a call opens over it.
pub(crate) struct Screen<'a> {
    pub(crate) tool: Signature<'a>,
    /// The result's type, then that of each row, item or form around the component being bound.
    pub(crate) scopes: Vec<Type>,
    pub(crate) cursors: Vec<(String, Path)>,
    /// The fields in those scopes that have been shown as minor units: the scope, the name and the format.
    pub(crate) amounts: Vec<(usize, String, Format)>,
}

pub(crate) struct Binder<'a> {
    pub(crate) tools: &'a [Signature<'a>],
    pub(crate) screen: Screen<'a>,
    /// The screens under this one.
    pub(crate) below: Vec<Screen<'a>>,
    pub(crate) problems: Vec<String>,
    /// The names that calls gave, and that no tool has.
    pub(crate) unknown_tools: Vec<String>,
    pub(crate) scripts: Vec<String>,
    /// The pages that calls open.
    pub(crate) pages: Vec<layout::Page>,
    /// The read-only tools that the page calls, which restored state may call again.
    pub(crate) repeatable: BTreeSet<&'a str>,
    pub(crate) goes_fullscreen: bool,
    ids: usize,
}

impl<'a> Screen<'a> {
    pub(crate) fn new(tool: Signature<'a>) -> Self {
        Self { tool, scopes: vec![tool.output()], cursors: Vec::new(), amounts: Vec::new() }
    }
}

impl<'a> Binder<'a> {
    pub(crate) fn new(tool: Signature<'a>, tools: &'a [Signature<'a>]) -> Self {
        Self {
            tools,
            screen: Screen::new(tool),
            below: Vec::new(),
            problems: Vec::new(),
            unknown_tools: Vec::new(),
            scripts: Vec::new(),
            pages: Vec::new(),
            repeatable: BTreeSet::new(),
            goes_fullscreen: false,
            ids: 0,
        }
    }

    pub(crate) fn next_id(&mut self) -> usize {
        self.ids += 1;
        self.ids
    }

    pub(crate) fn problem(&mut self, who: &str, what: impl AsRef<str>) {
        let problem = format!("{who}: {}", what.as_ref());
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }

    pub(crate) fn within<T>(&mut self, scope: Type, bind: impl FnOnce(&mut Self) -> T) -> T {
        self.screen.scopes.push(scope);
        let bound = bind(self);
        self.screen.scopes.pop();
        self.screen.amounts.retain(|(scope, ..)| *scope < self.screen.scopes.len());
        bound
    }

    pub(crate) fn check_refresh(&mut self, who: &str) {
        let tool = self.screen.tool;
        if !tool.is_repeatable() {
            let fix = "make it `.read_only()` and not `.model_only()`";
            self.problem(who, format!("a refresh calls `{}` again; {fix}", tool.name));
        }
    }

    /// Refuses a value that a field of type `ty` can never have.
    pub(crate) fn check_value(&mut self, who: &str, field: &str, ty: &Type, value: &Value) {
        let kind = match value {
            Value::Null => return,
            Value::Bool(_) => Kind::Boolean,
            Value::Number(_) => Kind::Number,
            Value::String(_) => Kind::Text,
            Value::Array(_) => Kind::List,
            Value::Object(_) => Kind::Object,
        };
        if !ty.is(&[kind]) {
            self.problem(who, format!("`{field}` is {}, so it cannot be {value}", ty.kind.noun()));
        } else if !ty.choices.is_empty() && !ty.choices.contains(value) {
            let values = listing(&ty.choices);
            self.problem(who, format!("`{field}` cannot be {value}; its values are: {values}"));
        }
    }
}

/// The valid names, for the end of a problem.
pub(crate) fn listing(names: impl IntoIterator<Item = impl ToString>) -> String {
    let names: Vec<_> = names.into_iter().map(|name| name.to_string()).collect();
    if names.is_empty() { "(none)".into() } else { names.join(", ") }
}
