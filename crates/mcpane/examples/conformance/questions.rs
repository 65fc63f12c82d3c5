//! Questions to the user, the client and its model. Each handler serves both eras, and tasks too.

use mcpane::{Call, Prompt, Tool, ToolError};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

type Said = Result<String, ToolError>;

#[derive(Deserialize, JsonSchema)]
struct Name {
    name: String,
}

#[derive(Deserialize, JsonSchema)]
struct Colour {
    color: String,
}

#[derive(Deserialize, JsonSchema)]
struct Context {
    context: String,
}

#[derive(Deserialize, JsonSchema)]
struct Sampled {
    prompt: String,
}

#[derive(Deserialize, JsonSchema)]
struct Shown {
    message: String,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Account {
    /// User's response
    username: String,
    /// User's email address
    email: String,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Status {
    Active,
    Inactive,
    Pending,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(default)]
struct Defaults {
    name: String,
    age: u8,
    score: f64,
    status: Status,
    verified: bool,
}

impl Default for Defaults {
    fn default() -> Self {
        Self {
            name: "John Doe".into(),
            age: 30,
            score: 95.5,
            status: Status::Active,
            verified: true,
        }
    }
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Untitled {
    Option1,
    Option2,
    Option3,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Titled {
    /// First Option
    Value1,
    /// Second Option
    Value2,
    /// Third Option
    Value3,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Menus {
    untitled_single: Untitled,
    titled_single: Titled,
    #[schemars(extend("enum" = ["opt1", "opt2", "opt3"], "enumNames" = ["Option One", "Option Two", "Option Three"]))]
    legacy_enum: String,
    untitled_multi: Vec<Untitled>,
    titled_multi: Vec<Titled>,
}

async fn fill<T: DeserializeOwned + Serialize + JsonSchema + 'static>(
    call: &Call,
    message: &str,
) -> Said {
    Ok(match call.ask::<T>(message).await? {
        Some(answer) => {
            format!("action=accept, content={}", mcpane::serde_json::to_string(&answer)?)
        }
        None => "action=decline".into(),
    })
}

async fn greet(call: Call) -> Said {
    let answer = call.ask("What is your name?").key("user_name").await?;
    Ok(answer.map_or("Goodbye.".into(), |Name { name }| format!("Hello, {name}!")))
}

async fn capital(call: Call) -> Said {
    call.sample("What is the capital of France?", 100).await
}

async fn roots(call: Call) -> Said {
    Ok(call.roots().await?.into_iter().map(|root| root.uri).collect::<Vec<_>>().join(", "))
}

async fn confirm(call: Call) -> Said {
    Ok(if call.confirm("Please confirm").await? { "state-ok" } else { "Declined." }.into())
}

async fn all_at_once(call: Call) -> Said {
    let (name, greeting, roots) = tokio::try_join!(
        greet(call.clone()),
        call.sample("Generate a greeting", 50),
        roots(call.clone())
    )?;
    Ok(format!("{name} {greeting} {roots}"))
}

async fn in_turn(call: Call) -> Said {
    let Name { name } = call.ask("Step 1: What is your name?").await?.ok_or("Declined.")?;
    let Colour { color } =
        call.ask("Step 2: What is your favorite color?").await?.ok_or("Declined.")?;
    Ok(format!("{name} likes {color}."))
}

async fn whichever_is_possible(call: Call) -> Said {
    if call.confirm("Can you answer?").is_possible() {
        greet(call).await
    } else {
        capital(call).await
    }
}

async fn both(call: Call) -> Said {
    let answers = tokio::try_join!(call.confirm("The first?"), call.confirm("The second?"))?;
    Ok(format!("{answers:?}"))
}

pub fn tools() -> Vec<Tool> {
    let sampling = async |call: Call, Sampled { prompt }| {
        call.sample(prompt, 100).await.map(|text| format!("LLM response: {text}"))
    };
    let visit =
        async |call: Call| call.visit("Pay for the order.", "https://example.com/pay").await;
    vec![
        Tool::new("test_sampling", sampling),
        Tool::new("test_elicitation", async |call: Call, Shown { message }| {
            fill::<Account>(&call, &message).await
        }),
        Tool::new("test_elicitation_sep1034_defaults", async |call: Call| {
            fill::<Defaults>(&call, "Check these.").await
        }),
        Tool::new("test_elicitation_sep1330_enums", async |call: Call| {
            fill::<Menus>(&call, "Choose.").await
        }),
        Tool::new("test_url_elicitation", visit),
        Tool::new("test_missing_capability", capital),
        Tool::new("test_streaming_elicitation", greet),
        Tool::new("test_input_required_result_elicitation", greet),
        Tool::new("test_input_required_result_sampling", capital),
        Tool::new("test_input_required_result_list_roots", roots),
        Tool::new("test_input_required_result_request_state", confirm),
        Tool::new("test_input_required_result_tampered_state", confirm),
        Tool::new("test_input_required_result_multiple_inputs", all_at_once),
        Tool::new("test_input_required_result_multi_round", in_turn),
        Tool::new("test_input_required_result_capabilities", whichever_is_possible),
        Tool::new("confirm_delete", confirm).task(),
        Tool::new("multi_input", both).task(),
    ]
}

pub fn prompt() -> Prompt {
    let prompt = async |call: Call| -> Said {
        let Context { context } =
            call.ask("What context should the prompt use?").await?.ok_or("Declined.")?;
        Ok(format!("Use this context: {context}"))
    };
    Prompt::new("test_input_required_result_prompt", prompt).describe("Asks for its context.")
}
