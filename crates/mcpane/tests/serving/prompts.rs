use mcpane::{App, Completion, Prompt};
use serde_json::{Value, json};

use crate::client::Client;

#[derive(Debug, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Tone {
    /// As to a friend.
    Kind,
    Blunt,
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Review {
    /// What to review.
    branch: String,
    commits: Option<u8>,
    tone: Option<Tone>,
}

fn client() -> Client {
    let review = async |Review { branch, commits, tone }| format!("{branch} {commits:?} {tone:?}");
    let branches = async |typed: Completion| {
        (0..150)
            .map(|index| format!("{}{index}{}", typed.value, typed.arguments["tone"]))
            .collect::<Vec<_>>()
    };
    Client::new(App::new("app").prompt(Prompt::new("review", review).complete("branch", branches)))
}

#[tokio::test]
async fn a_prompts_arguments_are_listed_and_read_from_text() {
    let client = client();
    let listed =
        client.old("prompts/list", json!({})).await["result"]["prompts"][0]["arguments"].take();
    assert_eq!(
        listed[0],
        json!({"name": "branch", "required": true, "description": "What to review."})
    );
    let get = async |arguments: Value| {
        client.old("prompts/get", json!({"name": "review", "arguments": arguments})).await
    };
    let answer = get(json!({"branch": "12", "commits": "3", "tone": ""})).await;
    assert_eq!(answer["result"]["messages"][0]["content"]["text"], "12 Some(3) None");
    let error = get(json!({"commits": "many"})).await["error"].take();
    assert_eq!(error["code"], -32602);
    assert!(
        error["message"]
            .as_str()
            .unwrap()
            .contains("`branch` is required; `commits` must be an integer")
    );
}

#[tokio::test]
async fn a_handler_or_an_enum_suggests_at_most_a_hundred_values() {
    let complete = async |name: &str, value: &str| {
        let params = json!({
            "ref": {"type": "ref/prompt", "name": "review"},
            "argument": {"name": name, "value": value},
            "context": {"arguments": {"tone": "!"}},
        });
        client().modern("completion/complete", params).await["result"]["completion"].take()
    };
    assert_eq!(complete("tone", "K").await["values"], json!(["kind"]));
    let many = complete("branch", "v").await;
    assert_eq!(
        json!([many["values"][99], many["values"][100], many["total"], many["hasMore"]]),
        json!(["v99!", null, 150, true])
    );
}

#[test]
fn a_suggestion_for_an_argument_that_is_not_there_stops_start_up() {
    let prompt = Prompt::new("p", async || "").complete("branch", async || vec![""]);
    let error = App::new("app").prompt(prompt).router::<()>().unwrap_err();
    assert!(error.to_string().contains("prompt `p`: it has no `branch` to complete"), "{error}");
}
