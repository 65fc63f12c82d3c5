use std::fmt::{Debug, Write};
use std::process::Command;
use std::sync::Mutex;
use std::{env, sync::atomic};

use mcpane::{App, Call, Resource, Tool};
use serde_json::{Value, json};
use tracing::field::Field;
use tracing::{Event, Level, Metadata, Subscriber, span};

use crate::client::{Client, post};
use crate::oauth::Issuer;

static LOG: Mutex<String> = Mutex::new(String::new());

/// Writes down every field of every span and event, down to the level DEBUG.
#[derive(Default)]
struct Recorder(atomic::AtomicU64);

fn write(field: &Field, value: &dyn Debug) {
    writeln!(LOG.lock().unwrap(), "{field}={value:?}").unwrap();
}

impl Subscriber for Recorder {
    fn enabled(&self, metadata: &Metadata) -> bool {
        *metadata.level() <= Level::DEBUG
    }
    fn new_span(&self, span: &span::Attributes) -> span::Id {
        span.record(&mut write);
        span::Id::from_u64(self.0.fetch_add(1, atomic::Ordering::Relaxed) + 1)
    }
    fn record(&self, _: &span::Id, values: &span::Record) {
        values.record(&mut write);
    }
    fn event(&self, event: &Event) {
        event.record(&mut write);
    }
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}

#[tokio::test]
async fn the_log_names_tools_and_refusals_but_no_token_argument_or_result() {
    // tracing caches for the whole process whether anyone listens, so this test has one to itself.
    if env::var_os("MCPANE_TEST_ALONE").is_none() {
        let mut again = Command::new(env::current_exe().unwrap());
        let output = again.arg("the_log_names").env("MCPANE_TEST_ALONE", "1").output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        return assert!(report.contains("ok. 1 passed"), "{report}");
    }
    tracing::subscriber::set_global_default(Recorder::default()).unwrap();
    let echo = async |call: Call, arguments: Value| {
        tracing::info!(headers = ?call.http().unwrap().headers);
        arguments
    };
    let issuer = Issuer::start().await;
    let app = App::new("app").auth(issuer.auth()).tool(Tool::new("echo", echo));
    let client = Client::new(app.resource(Resource::new("app://{id}", async || "private")));
    let (good, bad) =
        (issuer.bearer(json!({"sub": "a\u{1b}\nb"})), issuer.bearer(json!({"exp": 1})));
    for bearer in [&good, &bad] {
        for (method, params) in [
            ("tools/call", json!({"name": "echo", "arguments": {"a": "private"}})),
            ("resources/read", json!({"uri": "app://private"})),
        ] {
            client.send(post(&[("authorization", bearer)]), method, params).await;
        }
    }
    let log = LOG.lock().unwrap();
    for expected in [r#"name="echo""#, r#"subject="a\u{1b}\nb""#, "status=401", "app://{id}"] {
        assert!(log.contains(expected), "{expected} is not in {log}");
    }
    assert!(!log.contains("private") && !log.contains("eyJ") && !log.contains('\u{1b}'), "{log}");
}
