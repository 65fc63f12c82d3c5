use std::path::Path;

use mcpane_host::ServerConfig;
use serde_json::json;

use crate::scripted::{failure, host};

fn read(folder: &Path, name: &str, text: &str) -> mcpane_host::Result<Vec<ServerConfig>> {
    let file = folder.join(name);
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    std::fs::write(&file, text).unwrap();
    Ok(ServerConfig::from_file(file)?)
}

#[test]
fn each_clients_layout_is_read_with_comments_trailing_commas_and_a_byte_order_mark() {
    let folder = tempfile::tempdir().unwrap();
    let servers = r#"{"a": {"command": "x", "args": ["//not a comment",],}, /* off */ "b": {"url": "u", "disabled": true},}"#;
    for text in [
        format!("\u{feff}{{\"mcpServers\": {servers}}}"),
        format!("// VS Code\r\n{{\"inputs\": [], \"servers\": {servers},}}"),
        format!("{{\"editor.fontSize\": 14, \"mcp\": {{\"servers\": {servers}}}}}"),
    ] {
        let expected = ServerConfig::command("x", ["//not a comment"]).name("a").identity();
        let found = read(folder.path(), "config.json", &text).unwrap();
        assert_eq!(
            found.iter().map(ServerConfig::identity).collect::<Vec<_>>(),
            [expected],
            "{text}"
        );
    }
}

#[tokio::test]
async fn variables_the_environment_and_the_folder_reach_the_process_as_text() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(".env"), "FROM_FILE=file\nBOTH=file\n").unwrap();
    let entry = json!({
        "command": "sh",
        "args": ["-c", "echo \"$0|$1|$FROM_FILE|$BOTH|$PORT|$(pwd -P)\" >&2", "${workspaceFolderBasename}", "${input:who}; $(false)"],
        "env": {"BOTH": "${env:CARGO_PKG_NAME} ${MCPANE_NOT_SET:-fallback}", "PORT": 80},
        "envFile": "${workspaceFolder}/.env",
    });
    let file = json!({"inputs": [{"id": "who", "default": "ada"}], "servers": {"echo": entry}});
    let config = read(folder.path(), ".vscode/mcp.json", &file.to_string()).unwrap().remove(0);
    let path = folder.path().canonicalize().unwrap();
    let printed = format!(
        "{}|ada; $(false)|file|mcpane-host fallback|80|{}",
        path.file_name().unwrap().display(),
        path.display()
    );
    let failure = failure(&host().await, config).await;
    assert!(failure.ends_with(&printed), "{failure}");
}

#[tokio::test]
async fn a_bad_entry_fails_alone_and_says_how_to_fix_it() {
    let folder = tempfile::tempdir().unwrap();
    let cases = [
        (json!(7), "neither a \"command\" nor a \"url\""),
        (json!({"command": "x", "args": "y"}), "\"args\" that is not a list"),
        (
            json!({"command": "x", "env": {"KEY": "${env:MCPANE_NOT_SET}"}}),
            "set the environment variable MCPANE_NOT_SET",
        ),
        (
            json!({"url": "http://127.0.0.1:1", "headers": {"K": "${input:api-key}"}}),
            "MCPANE_INPUT_API_KEY",
        ),
        (
            json!({"url": "http://127.0.0.1:1", "headers": {"K": "a\r\nInjected: b"}}),
            "HTTP does not allow",
        ),
        (json!({"url": "localhost:3001"}), "must start with http://"),
        (json!({"command": "mcpane-no-such-program"}), "give its full path"),
    ];
    let servers: serde_json::Value = cases
        .iter()
        .enumerate()
        .map(|(number, (entry, _))| (number.to_string(), entry.clone()))
        .collect();
    let configs =
        read(folder.path(), "config.json", &json!({"mcpServers": servers}).to_string()).unwrap();
    assert_eq!(configs.len(), cases.len());
    let host = host().await;
    for (config, (_, fix)) in configs.into_iter().zip(cases) {
        let failure = failure(&host, config).await;
        assert!(failure.contains(fix), "{failure}");
    }
}

#[test]
fn a_file_that_is_no_config_is_refused_with_the_place_or_the_missing_key() {
    let folder = tempfile::tempdir().unwrap();
    let deep = "[".repeat(100_000);
    for (text, why) in [
        ("{\n\"mcpServers\": {]}", "line 2"),
        ("{}", "mcpServers"),
        ("", "mcpServers"),
        (&deep, "not valid JSON"),
    ] {
        let error = read(folder.path(), "config.json", text).unwrap_err().to_string();
        assert!(error.contains("config.json") && error.contains(why), "{error}");
    }
}
