//! The views. A name with a `/` is the page's, whatever columns a row has.

use mcpane::ui;

pub fn tables() -> ui::Page {
    let open = ui::call("browse").arg("table", "name").show(browse());
    let ask = ui::form(ui::call("query").show(query())).field(sql()).submit("Run");
    ui::page("Database")
        .subtitle("{source}")
        .header(ui::button("Refresh", ui::refresh()))
        .child(ui::table("tables").key("name").on_select(open).empty("There are no tables."))
        .child(ask)
}

pub fn browse() -> ui::Page {
    let on_row = |tool| ui::call(tool).arg("table", "/table").arg("key", "$key");
    let delete = on_row("delete-row").arg("version", "$version");
    let rows = ui::table("rows").source(ui::call("browse").arg("table", "table"));
    let with_buttons = rows
        .clone()
        .key("$key")
        .row_button(ui::button("Edit", on_row("row").show(edit())))
        .row_button(
            ui::button("Delete", delete.confirm("Delete the row with {$name} from {/table}?"))
                .danger(),
        );
    let import =
        ui::call("import-csv").arg("table", "table").confirm("Add the file's rows to {table}?");
    let file = ui::field("file").label("CSV file").accept(".csv,.tsv,.txt").max_bytes(12_000_000);
    let tabs = ui::tabs()
        .tab("Rows", with_buttons)
        .tab("Import", ui::form(import).field(file).submit("Import"));
    ui::page("{table}")
        .subtitle("{source}")
        .header(ui::button("Refresh", ui::refresh()))
        .header(ui::button("Fullscreen", ui::fullscreen()))
        .child(ui::show_if("editable").child(tabs))
        .child(ui::show_if(ui::is_empty("editable")).child(rows))
}

fn edit() -> ui::Page {
    let save =
        ui::call("update-row").arg("table", "table").arg("key", "key").arg("version", "version");
    let save = save.confirm("Save the changes to the row with {name}?").then_back();
    ui::page("Edit {name}")
        .subtitle("{table}")
        .header(ui::button("Reload", ui::refresh()))
        .child(ui::form(save).edit("row", "changes").submit("Save"))
}

pub fn query() -> ui::Page {
    let source = || ui::call("query").arg("sql", "sql");
    let tabs = ui::tabs()
        .tab("Rows", ui::table("rows").source(source()))
        .tab("Bars", ui::bar_chart("rows").source(source()))
        .tab("Line", ui::line_chart("rows").source(source()));
    ui::page("Query")
        .subtitle("{source}")
        .header(ui::button("Fullscreen", ui::fullscreen()))
        .child(ui::form("query").prefill(".").field(sql()).submit("Run"))
        .child(tabs)
}

fn sql() -> ui::Field {
    ui::field("sql").label("SQL").multiline()
}
