//! What a page with no children shows: the whole result.

use super::columns::Columns;
use crate::bind::{Binder, Kind, Type, label};
use crate::layout::{Column, Component, Details, Group, GroupKind, Node, Path, Piece, Table};

const WHO: &str = "a page with no children";

fn has_cells(ty: &Type) -> bool {
    ty.is_open() || ty.members.iter().any(|member| member.ty.fits_a_cell())
}

/// The columns that a table of such rows has unless its author picks some.
pub(crate) fn columns(row: Type, binder: &mut Binder) -> (Vec<Column>, bool) {
    binder.within(row, |binder| Columns::default().bind(WHO, binder))
}

pub(super) fn everything(binder: &mut Binder) -> Vec<Node> {
    let result = binder.screen.scopes[0].clone();
    if let Some(row) = result.row() {
        return vec![table(None, row, "Rows".into(), binder)];
    }
    let mut nodes = Vec::from_iter(has_cells(&result).then(|| details(None, &result, binder)));
    for member in result.members.iter() {
        let (name, ty, title) = (Some(&member.name), &member.ty, label(&member.name, &member.ty));
        let row = ty.row().or((ty.kind == Kind::List).then(|| ty.item()));
        match row {
            Some(row) if has_cells(&row) => nodes.push(table(name, row, title, binder)),
            None if ty.kind == Kind::Object && has_cells(ty) => {
                let (title, children) =
                    (Some(vec![Piece::Text(title)]), vec![details(name, ty, binder)]);
                let card = Group { kind: GroupKind::Card, title, condition: None, children };
                nodes.push(Node { component: Component::Group(card), id: binder.next_id() });
            }
            _ => {}
        }
    }
    nodes
}

fn path(name: Option<&String>) -> Path {
    Path { scopes: vec![0], keys: name.into_iter().cloned().collect() }
}

fn details(name: Option<&String>, ty: &Type, binder: &mut Binder) -> Node {
    let (columns, open) = columns(ty.clone(), binder);
    let component = Component::Details(Details { path: path(name), columns, open });
    Node { component, id: binder.next_id() }
}

fn table(name: Option<&String>, row: Type, label: String, binder: &mut Binder) -> Node {
    let (columns, open) = columns(row, binder);
    let title = name.map(|_| vec![Piece::Text(label.clone())]);
    let table =
        Table { path: path(name), label, title, columns, open, height: 10, ..Table::default() };
    Node { component: Component::Table(Box::new(table)), id: binder.next_id() }
}
