//! Looks up a page's names in the tools' schemas, and collects what is wrong.

mod binder;
mod format;
mod label;
mod lookup;
mod schema;
mod template;

pub use binder::Signature;
pub(crate) use binder::{Binder, Screen, listing};
pub(crate) use format::Formatting;
pub(crate) use label::label;
pub(crate) use lookup::List;
pub(crate) use schema::{Kind, Member, SCALAR, Type};
pub(crate) use template::literal;
