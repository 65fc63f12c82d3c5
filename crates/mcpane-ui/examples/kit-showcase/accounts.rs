//! Records that change, with values that a float cannot hold.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use mcpane::{Tool, ToolError, ui};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, JsonSchema)]
struct Account {
    id: i64,
    name: Option<String>,
    #[schemars(extend("format" = "decimal"))]
    balance: &'static str,
    fee: i64,
    rate: f64,
    spent: f64,
    opened: &'static str,
}

static ACCOUNTS: LazyLock<Mutex<Vec<Account>>> = LazyLock::new(|| {
    let account = |step: i64, name: Option<&str>, balance, rate| Account {
        id: (1 << 53) + step,
        name: name.map(Into::into),
        balance,
        fee: 1050 * step,
        rate,
        spent: if step == 0 { 179_205.879_999_999_83 } else { 59.91273 },
        opened: "2025-03-01 00:00:00",
    };
    Mutex::new(vec![
        account(0, Some("Ada"), "10.25", 0.25),
        account(1, Some("Grace"), "10.5", 0.07),
        account(2, Some(""), "9.99", 0.03875),
        account(3, None, "-12345678901234567.89", 0.5),
    ])
});

fn all() -> MutexGuard<'static, Vec<Account>> {
    ACCOUNTS.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Deserialize, JsonSchema)]
struct Id {
    id: i64,
}

async fn account(Id { id }: Id) -> Result<Account, ToolError> {
    let found = all().iter().find(|account| account.id == id).cloned();
    found.ok_or_else(|| ToolError::invalid("id", "is that of no account"))
}

async fn close(Id { id }: Id) -> String {
    all().retain(|account| account.id != id);
    format!("Closed {id}.")
}

pub fn tools() -> Vec<Tool> {
    let closing = || ui::call("close-account").arg("id", "id");
    let page = ui::page("Account {id}")
        .child(ui::details("."))
        .child(ui::button("Close", closing()))
        .child(ui::button("Close and leave", closing().then_back()))
        .child(ui::button("Leave", ui::back()));
    let table = ui::table("result")
        .column(ui::column("name").filter())
        .column(ui::column("balance").currency("USD").filter())
        .column(ui::column("fee").currency("USD").cents().filter())
        .column(ui::column("rate").percent().decimals(2).filter())
        .column(ui::column("opened").date_time())
        .selectable("id")
        .selection_button(ui::button("Ask", ui::message("Accounts {selected}")))
        .on_select(ui::call("account").arg("id", "id").show(page))
        .row_button(ui::button("Site", ui::link("{name}")))
        .row_button(ui::button("Close", closing().confirm("Close this account?")).danger());
    let list = ui::page("Accounts").header(ui::button("Refresh", ui::refresh())).child(table);
    vec![
        Tool::new("accounts", async || all().clone()).read_only().view(list),
        Tool::new("account", account).read_only(),
        Tool::new("close-account", close).app_only(),
    ]
}
