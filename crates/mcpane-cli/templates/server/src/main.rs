use mcpane::{App, Reply, Tool};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Deserialize, JsonSchema)]
struct Throw {
    /// How many dice to roll; three by default.
    #[schemars(range(min = 1, max = 12))]
    dice: Option<u8>,
}

#[derive(Serialize, JsonSchema)]
struct Roll {
    /// What each die shows.
    faces: Vec<u8>,
    total: u32,
}

fn roll(dice: u8) -> Roll {
    let faces: Vec<u8> = (0..dice).map(|_| fastrand::u8(1..=6)).collect();
    let total = faces.iter().copied().map(u32::from).sum();
    Roll { faces, total }
}

/// The view gets the `Roll`. The model, and a host without views, get the text.
async fn roll_dice(throw: Throw) -> Reply<Roll> {
    let roll = roll(throw.dice.unwrap_or(3));
    let text = format!("Rolled {:?}, {} in all.", roll.faces, roll.total);
    Reply::new(roll).text(text)
}

#[tokio::main]
async fn main() -> mcpane::Result<()> {
    let view = VIEW;
    let tool = Tool::new("roll-dice", roll_dice);
    let tool = tool.describe("Roll dice.").read_only().view(view);
    let app = App::new("my-app").version(env!("CARGO_PKG_VERSION"));
    app.tool(tool).run().await
}

#[test]
fn a_roll_has_a_face_for_each_die() {
    let roll = roll(12);
    assert_eq!(roll.faces.len(), 12);
    assert!((12..=72).contains(&roll.total));
}
