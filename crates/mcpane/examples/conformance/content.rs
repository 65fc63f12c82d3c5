//! Each kind of content, from tools, resources and prompts.

use mcpane::serde_json::json;
use mcpane::{Completion, Content, Message, Prompt, Reply, Resource, Tool, ToolError};
use schemars::JsonSchema;
use serde::Deserialize;

/// One red pixel.
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x02\0\0\0\x90wS\xde\
    \0\0\0\x0cIDATx\x9cc\xf8\xcf\xc0\0\0\x03\x01\x01\0\xc9\xfe\x92\xef\0\0\0\0IEND\xaeB`\x82";
/// No samples, at 8 kHz.
const WAV: &[u8] =
    b"RIFF$\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0@\x1f\0\0@\x1f\0\0\x01\0\x08\0data\0\0\0\0";

fn image() -> Content {
    Content::image("image/png", PNG)
}

pub fn tools() -> Vec<Tool> {
    let embedded = || {
        Content::text_resource(
            "test://embedded-resource",
            "text/plain",
            "This is an embedded resource content.",
        )
    };
    let mixed = async || {
        let data = Content::text_resource(
            "test://mixed-content-resource",
            "application/json",
            r#"{"test":"data","value":123}"#,
        );
        Reply::new("Multiple content types test:").content(image()).content(data)
    };
    vec![
        Tool::new("test_simple_text", async || "This is a simple text response for testing."),
        Tool::new("test_image_content", async || Reply::new(()).content(image())),
        Tool::new("test_audio_content", async || {
            Reply::new(()).content(Content::audio("audio/wav", WAV))
        }),
        Tool::new(
            "test_embedded_resource",
            move || async move { Reply::new(()).content(embedded()) },
        ),
        Tool::new("test_multiple_content_types", mixed),
        Tool::new("test_error_handling", async || {
            Err::<(), _>(ToolError::new("This tool intentionally returns an error for testing"))
        }),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Id {
    id: String,
}

pub fn resources() -> Vec<Resource> {
    let data = async |Id { id }| {
        json!({"id": id, "templateTest": true, "data": format!("Data for ID: {id}")}).to_string()
    };
    vec![
        Resource::text("test://static-text", "This is the content of the static text resource.")
            .describe("Text."),
        Resource::binary("test://static-binary", "image/png", PNG).describe("An image."),
        Resource::text("test://watched-resource", "Watched.")
            .describe("A resource to subscribe to."),
        Resource::new("test://template/{id}/data", data)
            .mime_type("application/json")
            .describe("Data by id."),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Pair {
    /// First test argument
    arg1: String,
    /// Second test argument
    arg2: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Embedded {
    /// URI of the resource to embed
    resource_uri: String,
}

async fn words(typed: Completion) -> Vec<&'static str> {
    ["paris", "park", "party"].into_iter().filter(|word| word.starts_with(&typed.value)).collect()
}

pub fn prompts() -> Vec<Prompt> {
    let pair =
        async |Pair { arg1, arg2 }| format!("Prompt with arguments: arg1='{arg1}', arg2='{arg2}'");
    let embedded = async |Embedded { resource_uri }| {
        let resource = Content::text_resource(
            &resource_uri,
            "text/plain",
            "Embedded resource content for testing.",
        );
        vec![Message::user(resource), Message::user("Please process the embedded resource above.")]
    };
    let picture =
        async || vec![Message::user(image()), Message::user("Please analyze the image above.")];
    vec![
        Prompt::new("test_simple_prompt", async || "This is a simple prompt for testing.")
            .describe("Text."),
        Prompt::new("test_prompt_with_arguments", pair)
            .describe("Two arguments.")
            .complete("arg1", words),
        Prompt::new("test_prompt_with_embedded_resource", embedded).describe("A resource."),
        Prompt::new("test_prompt_with_image", picture).describe("An image."),
    ]
}
