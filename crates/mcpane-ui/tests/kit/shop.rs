//! The tools that the tests bind pages to.

use std::collections::BTreeMap;

use mcpane::{App, Tool};
use mcpane_ui::__private::Signature;
use mcpane_ui::Page;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Serialize, JsonSchema)]
pub enum State {
    /// A variant with a comment is a branch of its own in the schema.
    Open,
    Paid,
}

#[derive(Serialize, JsonSchema)]
pub struct Order {
    id: u32,
    item: String,
    #[schemars(title = "Price")]
    amount: Option<f64>,
    state: State,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Category {
    name: String,
    children: Vec<Category>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Shop {
    name: String,
    total: f64,
    orders: Vec<Order>,
    lines: Vec<String>,
    category: Option<Category>,
    stock: BTreeMap<String, u32>,
}

#[derive(Deserialize, JsonSchema)]
struct Refund {
    id: u32,
    reason: Option<String>,
}

/// What stops an app that shows `page`, or nothing.
pub fn problems(page: Page) -> String {
    let refund = async |Refund { id, reason }| Order {
        id,
        item: reason.unwrap_or_default(),
        amount: None,
        state: State::Paid,
    };
    let app = App::new("shop")
        .tool(Tool::new("shop", async || Shop::default()).read_only().view(page))
        .tool(Tool::new("refund", refund))
        .tool(Tool::new("states", async || vec![State::Open]).read_only())
        .tool(Tool::new("audit", async || "Done.").model_only());
    app.router::<()>().err().map(|error| error.to_string()).unwrap_or_default()
}

pub fn with_signature<T>(run: impl FnOnce(Signature) -> T) -> T {
    let output = schemars::schema_for!(Shop).to_value();
    run(Signature {
        name: "shop",
        input_schema: &Value::Null,
        output_schema: Some(&output),
        read_only: true,
        destructive: false,
        visible_to_app: true,
        visible_to_model: true,
    })
}
