//! The work that every server in the benchmark does. `official.mjs` has the same in JavaScript.

use axum::serve::ListenerExt;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Deserialize, JsonSchema)]
pub struct Query {
    #[schemars(length(min = 1, max = 64))]
    pub zone: String,
    #[schemars(range(max = 9))]
    pub digits: u8,
}

#[derive(Serialize, JsonSchema)]
pub struct Now {
    pub time: String,
}

pub fn now(Query { digits, .. }: Query) -> Now {
    Now { time: format!("{:.*}", digits.into(), jiff::Timestamp::now()) }
}

#[derive(Serialize, JsonSchema)]
pub struct Order {
    id: u32,
    item: String,
    amount: f64,
}

#[derive(Serialize, JsonSchema)]
pub struct Orders {
    time: String,
    orders: Vec<Order>,
}

/// A result that a page of the kit shows as a figure and a table of 20 rows.
pub fn orders(query: Query) -> Orders {
    let order = |id| Order { id, item: format!("Part {id}"), amount: f64::from(id) * 12.25 };
    Orders { time: now(query).time, orders: (1..=20).map(order).collect() }
}

/// The official starter's view.
pub fn view() -> String {
    std::fs::read_to_string(std::env::var("VIEW").expect("VIEW names a file")).expect("it is text")
}

pub async fn serve(router: axum::Router) -> std::io::Result<()> {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    println!("http://{}/mcp", listener.local_addr()?);
    axum::serve(listener.tap_io(|stream| drop(stream.set_nodelay(true))), router).await
}
