//! The builders that an author calls. Each binds itself into its part of the [layout](crate::layout).

pub(crate) mod action;
pub(crate) mod call;
pub(crate) mod chart;
pub(crate) mod column;
mod columns;
pub(crate) mod condition;
pub(crate) mod content;
pub(crate) mod custom;
pub(crate) mod details;
pub(crate) mod field;
pub(crate) mod form;
mod formats;
pub(crate) mod group;
pub(crate) mod heatmap;
pub(crate) mod live;
pub(crate) mod metric;
pub(crate) mod node;
pub(crate) mod overview;
pub(crate) mod page;
pub(crate) mod table;
