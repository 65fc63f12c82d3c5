//! What the kit reads from a JSON Schema.

use std::sync::Arc;

use serde_json::{Map, Value};

use crate::layout::{Holds, Shape, ShapeKind};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Kind {
    /// The schema does not say, so nothing is refused.
    #[default]
    Any,
    Text,
    Number,
    Boolean,
    List,
    Object,
}

impl Kind {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Any => "any value",
            Self::Text => "text",
            Self::Number => "a number",
            Self::Boolean => "a boolean",
            Self::List => "a list",
            Self::Object => "an object",
        }
    }
}

pub(crate) const SCALAR: &[Kind] = &[Kind::Text, Kind::Number, Kind::Boolean];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Member {
    pub(crate) name: String,
    pub(crate) required: bool,
    pub(crate) ty: Type,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Type {
    pub(crate) kind: Kind,
    pub(crate) integer: bool,
    /// A number that travels as text, and so passes for text too.
    pub(crate) decimal: bool,
    pub(crate) nullable: bool,
    /// The values of an enum.
    pub(crate) choices: Vec<Value>,
    pub(crate) members: Arc<[Member]>,
    /// A list's item, or a map's value.
    pub(crate) item: Option<Arc<Type>>,
    /// `title`, `format`, `minimum` and the other keywords that hold no schema.
    pub(crate) keywords: Map<String, Value>,
}

impl Type {
    pub(crate) fn new(schema: &Value) -> Self {
        Self::read(schema, schema, &mut Vec::new())
    }

    pub(crate) fn of(kind: Kind) -> Self {
        Self { kind, ..Self::default() }
    }

    /// `open` holds the references being read: a type that holds itself ends as `Any`.
    fn read<'a>(schema: &'a Value, root: &'a Value, open: &mut Vec<&'a str>) -> Self {
        let Some(rules) = schema.as_object() else { return Self::default() };
        let mut ty = match schema["$ref"].as_str() {
            Some(reference) if open.contains(&reference) => Self::default(),
            Some(reference) => {
                open.push(reference);
                let target = root.pointer(reference.trim_start_matches('#'));
                let ty = target.map(|target| Self::read(target, root, open));
                open.pop();
                ty.unwrap_or_default()
            }
            None => Self::read_own(schema, root, open),
        };
        if let Some(branches) = schema["oneOf"].as_array().or(schema["anyOf"].as_array()) {
            let (nulls, others): (Vec<_>, Vec<_>) =
                branches.iter().partition(|branch| branch["type"] == "null");
            let others = others.into_iter().map(|branch| Self::read(branch, root, open));
            let mut union = others.reduce(Self::or).unwrap_or_default();
            union.nullable |= ty.nullable || !nulls.is_empty();
            union.members = ty.members.iter().chain(&*union.members).cloned().collect();
            ty = union;
        }
        let holds_schema =
            ["properties", "items", "additionalProperties", "oneOf", "anyOf", "$defs"];
        let keywords = rules.iter().filter(|(key, _)| !holds_schema.contains(&key.as_str()));
        ty.keywords.extend(keywords.map(|(key, value)| (key.clone(), value.clone())));
        ty
    }

    fn read_own<'a>(schema: &'a Value, root: &'a Value, open: &mut Vec<&'a str>) -> Self {
        let list = |key: &str| match &schema[key] {
            Value::Array(values) => values.clone(),
            Value::Null => Vec::new(),
            value => vec![value.clone()],
        };
        let (nulls, types): (Vec<_>, Vec<_>) =
            list("type").into_iter().partition(|name| name == "null");
        let names: Vec<_> = types.iter().filter_map(Value::as_str).collect();
        let pattern = schema["pattern"].as_str().unwrap_or_default().replace("[0-9]", "\\d");
        // The patterns of `rust_decimal` and `bigdecimal`, and of a 64-bit integer as `mcpane` lists it.
        let decimal = matches!(names[..], ["string"] | ["string", "number"])
            && (pattern.starts_with(r"^-?\d+(\.\d+)?") || schema["format"] == "decimal");
        let name = match names[..] {
            _ if decimal => Some("number"),
            ["integer", "string"] if pattern == r"^-?\d+$" => Some("integer"),
            [only] => Some(only),
            _ => None,
        };
        let kind = match name {
            Some("string") => Kind::Text,
            Some("number" | "integer") => Kind::Number,
            Some("boolean") => Kind::Boolean,
            Some("array") => Kind::List,
            Some("object") => Kind::Object,
            _ => Kind::Any,
        };
        let required = list("required");
        let properties = schema["properties"].as_object().into_iter().flatten();
        let members = properties.map(|(name, schema)| Member {
            name: name.clone(),
            required: required.iter().any(|own| own == name),
            ty: Self::read(schema, root, open),
        });
        let members = members.collect();
        let item = schema.get("items").or(schema.get("additionalProperties"));
        let item = item.filter(|item| **item != false);
        let choices = list("enum").into_iter().chain(list("const"));
        Self {
            kind,
            integer: name == Some("integer"),
            decimal,
            nullable: !nulls.is_empty(),
            choices: choices.filter(|value| !value.is_null()).collect(),
            members,
            item: item.map(|item| Arc::new(Self::read(item, root, open))),
            keywords: Map::new(),
        }
    }

    /// The type that admits the values of both.
    fn or(self, other: Self) -> Self {
        if self.kind != other.kind {
            return Self::default();
        }
        let mut members = self.members.to_vec();
        for member in &mut members {
            let twin = other.members.iter().find(|twin| twin.name == member.name);
            member.required &= twin.is_some_and(|twin| twin.required);
            if let Some(twin) = twin.filter(|twin| twin.ty != member.ty) {
                member.ty = member.ty.clone().or(twin.ty.clone());
            }
        }
        let new = other.members.iter().filter(|new| self.member(&new.name).is_none());
        members.extend(new.map(|new| Member { required: false, ..new.clone() }));
        let is_enum = !self.choices.is_empty() && !other.choices.is_empty();
        Self {
            kind: self.kind,
            integer: self.integer && other.integer,
            decimal: self.decimal && other.decimal,
            nullable: self.nullable || other.nullable,
            choices: if is_enum { [self.choices, other.choices].concat() } else { Vec::new() },
            members: members.into(),
            item: self.item.filter(|item| Some(item) == other.item.as_ref()),
            keywords: Map::new(),
        }
    }

    pub(crate) fn member(&self, name: &str) -> Option<&Member> {
        self.members.iter().find(|member| member.name == name)
    }

    /// The type under the key `name`. A map has every key.
    pub(crate) fn get(&self, name: &str) -> Option<Self> {
        match (self.member(name), self.kind) {
            (Some(member), _) => Some(member.ty.clone()),
            (None, Kind::Any) => Some(Self::default()),
            (None, Kind::Object) => self.item.as_deref().cloned(),
            _ => None,
        }
    }

    pub(crate) fn item(&self) -> Self {
        self.item.as_deref().cloned().unwrap_or_default()
    }

    pub(crate) fn keyword(&self, key: &str) -> &Value {
        self.keywords.get(key).unwrap_or(&Value::Null)
    }

    pub(crate) fn is(&self, kinds: &[Kind]) -> bool {
        self.kind == Kind::Any
            || kinds.is_empty()
            || kinds.contains(&self.kind)
            || self.decimal && kinds.contains(&Kind::Text)
    }

    /// Whether its keys are known only at run time.
    pub(crate) fn is_open(&self) -> bool {
        self.kind == Kind::Any || self.kind == Kind::Object && self.item.is_some()
    }

    fn has_members(&self, names: &[&str]) -> bool {
        names.iter().all(|name| self.member(name).is_some())
    }

    /// The type of a row, if this is `Rows`.
    pub(crate) fn row(&self) -> Option<Self> {
        let is_rows = self.has_members(&["total", "window", "columns", "choices", "revision"]);
        Some(self.member("rows").filter(|_| is_rows)?.ty.item())
    }

    pub(crate) fn is_window(&self) -> bool {
        self.has_members(&["offset", "limit", "sort", "search", "filters"])
    }

    pub(crate) fn is_upload(&self) -> bool {
        self.members.len() == 3 && self.has_members(&["name", "mimeType", "base64"])
    }

    /// Itself, or for a list its item.
    pub(crate) fn single(&self) -> &Self {
        self.item.as_deref().filter(|_| self.kind == Kind::List).unwrap_or(self)
    }

    pub(crate) fn holds(&self) -> Holds {
        let single = self.single();
        match single.kind {
            Kind::Text => Holds::Text,
            Kind::Boolean => Holds::Boolean,
            Kind::Number if single.decimal => Holds::Decimal,
            Kind::Number if single.integer => Holds::Integer,
            Kind::Number => Holds::Float,
            Kind::Any | Kind::List | Kind::Object => Holds::Any,
        }
    }

    /// Whether a table's cell can show it.
    pub(crate) fn fits_a_cell(&self) -> bool {
        self.is(SCALAR) || self.kind == Kind::List && SCALAR.contains(&self.item().kind)
    }

    /// What the renderer checks a result against.
    pub(crate) fn shape(&self) -> Shape {
        let kind = match self.kind {
            Kind::Any => return Shape::default(),
            Kind::Text => ShapeKind::String,
            Kind::Number => ShapeKind::Number,
            Kind::Boolean => ShapeKind::Boolean,
            Kind::List => ShapeKind::List,
            Kind::Object => ShapeKind::Object,
        };
        let members = self.members.iter().filter(|member| self.row().is_none() || member.required);
        let members = members.map(|Member { name, required, ty }| {
            // serde_json writes a float that is not finite as null.
            let is_float = ty.kind == Kind::Number && ty.holds() == Holds::Float;
            let needed = *required && !ty.nullable && ty.kind != Kind::Any && !is_float;
            (name.clone(), needed, ty.shape())
        });
        Shape {
            kind: Some(kind),
            members: (!self.members.is_empty()).then(|| members.collect()),
            item: (self.kind == Kind::List).then(|| Box::new(self.item().shape())),
        }
    }
}
