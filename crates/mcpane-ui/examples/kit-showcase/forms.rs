//! Each kind of field, a form that submits by itself, linked sliders, a review, a file and a row's editor.

use std::collections::BTreeMap;

use mcpane::{Tool, ToolError, ui};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Topic {
    News,
    Outages,
}

#[derive(Debug, Deserialize, Serialize, JsonSchema)]
struct Address {
    city: String,
}

#[derive(Debug, Deserialize, JsonSchema)]
struct Account {
    /// What others see.
    #[schemars(length(min = 3))]
    name: String,
    #[schemars(email)]
    email: Option<String>,
    password: Option<String>,
    #[schemars(range(min = 1, max = 9))]
    seats: Option<u8>,
    address: Address,
    #[serde(default)]
    trial: bool,
    topics: Vec<Topic>,
    ports: Option<Vec<u16>>,
    labels: Option<BTreeMap<String, String>>,
}

async fn register(account: Account) -> Result<String, ToolError> {
    let Account { name, email, password, seats, address, trial, topics, ports, labels } = account;
    if address.city == "Atlantis" {
        return Err(ToolError::invalid("address.city", "is under water"));
    }
    let given = [
        email.is_some(),
        password.is_some(),
        seats.is_some(),
        trial,
        ports.is_some(),
        labels.is_some(),
    ];
    let options = given.into_iter().filter(|given| *given).count();
    Ok(format!("Registered {name}, with {} topics and {options} options.", topics.len()))
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(default)]
struct Split {
    title: String,
    #[schemars(range(min = 0, max = 100))]
    rent: u8,
    #[schemars(range(min = 0, max = 100))]
    food: u8,
    #[schemars(range(min = 0, max = 100))]
    savings: u8,
}

impl Default for Split {
    fn default() -> Self {
        Self { title: "Plan".into(), rent: 50, food: 30, savings: 20 }
    }
}

/// Values that a native input would change.
#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
struct Loan {
    alias: Option<String>,
    notes: String,
    #[serde(default = "oslo")]
    office: Option<String>,
    insured: Option<bool>,
    #[schemars(range(min = 0, max = 10))]
    rate: f64,
    account: i64,
    cents: i64,
    #[schemars(extend("format" = "decimal"))]
    fee: Option<String>,
    #[schemars(extend("format" = "date"))]
    due: Option<String>,
    tags: Vec<String>,
    bank: Option<String>,
    branch: Option<String>,
    address: Option<Address>,
}

fn oslo() -> Option<String> {
    Some("Oslo".into())
}

#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
struct Versioned {
    version: u32,
    #[serde(flatten)]
    loan: Loan,
}

#[derive(Deserialize, JsonSchema)]
struct Bank {
    bank: String,
}

fn loan_tools() -> [Tool; 3] {
    let form = ui::form(ui::call("save-loan").arg("version", "version"))
        .prefill(".")
        .field(ui::field("rate").slider(0.1).decimals(1))
        .field(ui::field("cents").currency("USD").cents())
        .field(
            ui::field("branch").load_options(ui::call("branches").arg("bank", "bank"), "result"),
        );
    let page = ui::page("Loan {version}").header(ui::button("Refresh", ui::refresh())).child(form);
    [
        Tool::new("loan", async |loan: Versioned| loan).read_only().view(page),
        Tool::new("save-loan", async |_: Versioned| "Saved.").destructive(false).app_only(),
        Tool::new("branches", async |Bank { bank }: Bank| vec![format!("{bank} North")])
            .read_only()
            .app_only(),
    ]
}

#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Speed {
    #[default]
    Slow,
    Fast,
}

/// It is not `Serialize`, so the schema cannot give its default.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Carrier {
    #[default]
    Post,
    Courier,
}

#[derive(Deserialize, JsonSchema)]
#[expect(dead_code, reason = "only its schema matters")]
struct Parcel {
    #[serde(default)]
    speed: Speed,
    #[serde(default)]
    carrier: Carrier,
    #[serde(default = "two")]
    boxes: u8,
    #[serde(default = "two")]
    hours: u8,
    #[serde(default = "fragile")]
    sticker: String,
    #[serde(default = "oslo")]
    office: Option<String>,
    address: Option<Address>,
}

fn two() -> u8 {
    2
}

fn fragile() -> String {
    "Fragile".into()
}

#[derive(Deserialize, JsonSchema)]
struct Import {
    file: ui::Upload,
}

async fn import(Import { file }: Import) -> String {
    format!("Read {} bytes of {}.", file.bytes.len(), file.name)
}

#[derive(Deserialize, JsonSchema)]
struct Wanted {
    #[serde(default)]
    new: bool,
}

#[derive(Serialize, JsonSchema)]
struct Record {
    row: ui::Rows<Map<String, Value>>,
}

async fn record(Wanted { new }: Wanted) -> Record {
    use ui::ColumnType::{Boolean, Integer, Text};
    let columns = [
        ui::column("id").holds(Integer).read_only(),
        ui::column("name").holds(Text).required(),
        ui::column("a.b").holds(Text),
        ui::column("__proto__").holds(Text),
        ui::column("stock").holds(Integer),
        ui::column("price").holds(Integer).currency("USD").cents(),
        ui::column("active").holds(Boolean),
        ui::column("size").holds(Text).choices(["S", "M"]),
    ];
    let row = json!({
        "id": 9_007_199_254_740_993_i64, "name": "Lamp", "a.b": "dot", "__proto__": null,
        "stock": "n/a", "price": 1050, "active": true, "size": "XL",
    });
    let rows = row.as_object().filter(|_| !new).cloned().into_iter().collect();
    Record { row: ui::Rows::dynamic(columns, rows) }
}

#[derive(Deserialize, JsonSchema)]
struct Changes {
    changes: Map<String, Value>,
}

async fn save_record(Changes { changes }: Changes) -> Result<&'static str, ToolError> {
    match changes.get("a.b").and_then(Value::as_str) {
        Some("taken") => Err(ToolError::invalid("changes.a.b", "is taken")),
        _ => Ok("Saved."),
    }
}

pub fn tools() -> Vec<Tool> {
    let sign_up = ui::form("register").field(ui::field("password").secret());
    let shares = ["rent", "food", "savings"];
    let split = ui::form("split").prefill(".").automatic().keep_total(shares);
    let split = shares
        .into_iter()
        .fold(split, |form, name| form.field(ui::field(name).slider(1).unit("%")));
    let split_page =
        ui::page("Split").child(split).child(ui::text("{title}: {rent}/{food}/{savings}"));
    let parcel =
        ui::form("send").field(ui::field("hours").show_if(ui::is("speed", "fast"))).review();
    let upload = ui::form("import").field(ui::field("file").max_bytes(2000).accept(".csv"));
    let editor = ui::form("save-record").edit("row", "changes");
    let mut tools = vec![
        Tool::new("sign-up", async || "Fill in the form.")
            .read_only()
            .view(ui::page("Sign up").child(sign_up)),
        Tool::new("register", register).destructive(false).app_only(),
        Tool::new("split", async |split: Split| split).read_only().view(split_page),
        Tool::new("parcel", async || "Fill in the form.")
            .read_only()
            .view(ui::page("Parcel").child(parcel)),
        Tool::new("send", async |_: Parcel| "Sent.").destructive(false).app_only(),
        Tool::new("upload", async || "Choose a file.")
            .read_only()
            .view(ui::page("Upload").child(upload)),
        Tool::new("import", import).destructive(false).app_only(),
        Tool::new("record", record).read_only().view(ui::page("Record").child(editor)),
        Tool::new("save-record", save_record).destructive(false).app_only(),
    ];
    tools.extend(loan_tools());
    tools
}
