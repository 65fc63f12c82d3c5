//! Tokens from an issuer on loopback.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use aws_lc_rs::rand::SystemRandom;
use aws_lc_rs::signature::{ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair};
use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{Algorithm, EncodingKey, Header, encode, get_current_timestamp};
use mcpane::axum::http::Request;
use mcpane::axum::routing::get;
use mcpane::axum::{self, Router};
use mcpane::{App, Auth, Caller, Tool, View};
use serde_json::{Value, json};

use crate::client::{Client, messages, post, text};

const RESOURCE: &str = "https://notes.example/mcp";

struct Key(&'static str, EncodingKey);

impl Key {
    fn new(id: &'static str) -> Self {
        let pair =
            EcdsaKeyPair::generate_pkcs8(&ECDSA_P256_SHA256_FIXED_SIGNING, &SystemRandom::new());
        Self(id, EncodingKey::from_ec_der(pair.unwrap().as_ref()))
    }
}

pub struct Issuer {
    url: String,
    key: Key,
    /// The key set, and how often it was fetched.
    published: Arc<Mutex<(Value, u32)>>,
}

impl Issuer {
    pub async fn start() -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/realm", listener.local_addr().unwrap());
        let issuer = Self { url: url.clone(), key: Key::new("first"), published: Arc::default() };
        issuer.publish(&[&issuer.key]);
        let published = issuer.published.clone();
        let keys = async move |headers: mcpane::axum::http::HeaderMap| {
            assert!(headers.contains_key("user-agent"), "a firewall would refuse this");
            let mut published = published.lock().unwrap();
            published.1 += 1;
            published.0.to_string()
        };
        let metadata = json!({"issuer": url, "jwks_uri": format!("{url}/keys")}).to_string();
        let routes = Router::new()
            .route("/realm/.well-known/openid-configuration", get(metadata))
            .route("/realm/keys", get(keys));
        tokio::spawn(axum::serve(listener, routes).into_future());
        issuer
    }

    pub fn auth(&self) -> Auth {
        Auth::oauth(&self.url, RESOURCE)
    }

    /// The header for a good token, with `changes` to its claims.
    pub fn bearer(&self, changes: Value) -> String {
        self.signed(&self.key, Algorithm::ES256, changes)
    }

    fn signed(&self, Key(id, key): &Key, algorithm: Algorithm, changes: Value) -> String {
        let exp = get_current_timestamp() + 3600;
        let mut claims =
            json!({"iss": self.url, "aud": RESOURCE, "sub": "ada", "exp": exp, "scope": "read"});
        let fields = claims.as_object_mut().unwrap();
        fields.extend(changes.as_object().unwrap().clone());
        fields.retain(|_, value| !value.is_null());
        let header = Header { kid: Some((*id).into()), ..Header::new(algorithm) };
        format!("Bearer {}", encode(&header, &claims, key).unwrap())
    }

    fn publish(&self, keys: &[&Key]) {
        let public = keys.iter().map(|Key(id, key)| {
            let mut jwk = json!(Jwk::from_encoding_key(key, Algorithm::ES256).unwrap());
            jwk["kid"] = json!(id);
            jwk
        });
        let odd = [json!({"kty": "oct", "kid": "shared", "k": "c2VjcmV0"}), json!({"kty": "new"})];
        self.published.lock().unwrap().0 = json!({"keys": public.chain(odd).collect::<Value>()});
    }

    fn fetches(&self) -> u32 {
        self.published.lock().unwrap().1
    }
}

fn notes(auth: Auth) -> Client {
    let me =
        async |caller: Caller| format!("{} {}", caller.subject(), json!(caller.claim("email")));
    let view = View::html("v", "<p>").domain_for("claude", "a.example");
    let write = Tool::new("write", async || "Written.").scope("write");
    let app = App::new("notes").auth(auth.scope("read")).tool(Tool::new("me", me).view(view));
    Client::new(app.tool(write).tool(Tool::new("erase", async || ()).scope("erase")))
}

/// The status, and the challenge or else the result's text.
async fn call(client: &Client, bearer: &str, tool: &str) -> (u16, String) {
    let request = post(&[("authorization", bearer), ("host", "notes.example")]);
    let (status, headers, answer) = client.send(request, "tools/call", json!({"name": tool})).await;
    match headers.get("www-authenticate") {
        Some(challenge) => (status, challenge.to_str().unwrap().into()),
        None if status == 200 => (status, text(&answer["result"]).into()),
        None => (status, answer.to_string()),
    }
}

async fn pass(seconds: u64) {
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(seconds)).await;
    tokio::time::resume();
}

#[tokio::test]
async fn the_challenge_leads_to_the_metadata_of_each_endpoint() {
    let issuer = Issuer::start().await;
    let client = notes(issuer.auth());
    for path in ["/mcp", "/mcp/claude"] {
        let (status, headers, _) = client.send(post(&[]).uri(path), "tools/list", json!({})).await;
        let metadata = format!("/.well-known/oauth-protected-resource{path}");
        let expected =
            format!(r#"Bearer resource_metadata="https://notes.example{metadata}", scope="read""#);
        assert_eq!((status, headers["www-authenticate"].to_str().unwrap()), (401, &*expected));
        let resource = format!("https://notes.example{path}");
        assert_eq!(
            messages(&client.send_body(Request::get(metadata), "").await.2),
            [json!({
                "resource": resource,
                "authorization_servers": [issuer.url],
                "bearer_methods_supported": ["header"],
                "scopes_supported": ["erase", "read", "write"],
            })]
        );
        let request = post(&[("authorization", &issuer.bearer(json!({"aud": resource})))]);
        assert_eq!(client.send(request.uri(path), "tools/list", json!({})).await.0, 200);
    }
}

#[tokio::test]
async fn a_token_is_taken_only_with_the_right_signature_issuer_audience_and_time() {
    let issuer = Issuer::start().await;
    let (client, now) = (notes(issuer.auth()), get_current_timestamp());
    let good = issuer.bearer(json!({"email": "a@b.example", "aud": ["other", RESOURCE]}));
    assert_eq!(call(&client, &good, "me").await, (200, r#"ada "a@b.example""#.into()));
    let shared = Key("shared", EncodingKey::from_secret(b"secret").unwrap());
    let unsigned = format!("Bearer eyJhbGciOiJub25lIn0.{}.", good.split('.').nth(1).unwrap());
    for (bearer, why) in [
        (issuer.bearer(json!({"exp": now - 120})), "expired"),
        (issuer.bearer(json!({"nbf": now + 3600})), "not valid yet"),
        (issuer.bearer(json!({"iss": "https://other.example"})), "another issuer"),
        (issuer.bearer(json!({"aud": "https://other.example/mcp"})), "audience"),
        (issuer.bearer(json!({"exp": null})), "needs exp"),
        (issuer.bearer(json!({"aud": null})), "needs exp"),
        (issuer.bearer(json!({"iss": null})), "needs exp"),
        (issuer.bearer(json!({"sub": null})), "names no user"),
        (issuer.signed(&Key::new("first"), Algorithm::ES256, json!({})), "None of the issuer's"),
        (issuer.signed(&shared, Algorithm::HS256, json!({})), "private key"),
        (unsigned, "no signed JWT"),
        ("Bearer opaque".into(), "no signed JWT"),
    ] {
        let (status, challenge) = call(&client, &bearer, "me").await;
        assert_eq!(status, 401, "{why}");
        assert!(challenge.contains("invalid_token") && challenge.contains(why), "{challenge}");
    }
    assert_eq!(issuer.fetches(), 1);
}

#[tokio::test]
async fn entras_short_scope_counts_for_its_long_name_and_no_other_issuers_does() {
    let issuer = Issuer::start().await;
    let tool = Tool::new("read", async || "Read.").scope("api://1234/read");
    let client = Client::new(App::new("notes").auth(issuer.auth()).tool(tool));
    for (claims, status) in [
        (json!({"scope": null, "scp": "write read"}), 200),
        (json!({"scope": null, "scp": "write"}), 403),
        (json!({"scope": "read"}), 403),
    ] {
        assert_eq!(call(&client, &issuer.bearer(claims), "read").await.0, status);
    }
}

#[tokio::test]
async fn a_scope_guards_a_prompt_or_a_resource_with_its_list_and_suggestions() {
    let issuer = Issuer::start().await;
    let names = async || vec!["notes://secret"];
    let notes =
        mcpane::Resource::new("notes://{id}", async || "A note.").list(names).complete("id", names);
    let app = App::new("notes")
        .auth(issuer.auth())
        .resource(notes.scope("notes"))
        .prompt(mcpane::Prompt::new("p", async || "Hello.").scope("notes"))
        .tool(Tool::new("t", async || ()).view(mcpane::View::html("v", "")));
    let client = Client::new(app);
    for (scope, expected) in [("read", 403), ("notes", 200)] {
        let bearer = issuer.bearer(json!({"scope": scope}));
        let ask = async |method, params| {
            client.send(post(&[("authorization", &bearer)]), method, params).await
        };
        let template = json!({"ref": {"type": "ref/resource", "uri": "notes://{id}"}, "argument": {"name": "id", "value": ""}});
        assert_eq!(ask("resources/read", json!({"uri": "notes://1"})).await.0, expected);
        assert_eq!(ask("prompts/get", json!({"name": "p"})).await.0, expected);
        assert_eq!(ask("completion/complete", template).await.0, expected);
        assert_eq!(
            ask("resources/list", json!({})).await.2.to_string().contains("secret"),
            expected == 200
        );
    }
    let bearer = issuer.bearer(json!({}));
    let view = crate::client::modern(
        "resources/read",
        json!({"uri": "ui://notes/v-0123456789abcdef.html"}),
        json!({}),
    );
    let (.., answer) =
        client.send(view.0.header("authorization", bearer), "resources/read", view.1).await;
    assert_eq!(answer["result"]["cacheScope"], "private");
}

#[tokio::test]
async fn the_audience_and_the_keys_url_can_be_set() {
    let issuer = Issuer::start().await;
    let auth = Auth::oauth("http://localhost/none", RESOURCE).audience("api://notes");
    let client = notes(auth.jwks_url(format!("{}/keys", issuer.url)));
    for (audience, expected) in [("api://notes", 200), (RESOURCE, 401)] {
        let bearer = issuer.bearer(json!({"iss": "http://localhost/none", "aud": audience}));
        assert_eq!(call(&client, &bearer, "me").await.0, expected);
    }
}

#[tokio::test]
async fn a_missing_scope_is_asked_for_together_with_those_already_granted() {
    let issuer = Issuer::start().await;
    let client = notes(issuer.auth());
    for (claims, expected, words) in [
        (json!({"scope": "read write"}), 200, "Written."),
        (json!({"scope": null, "scp": ["read", "write"]}), 200, "Written."),
        (json!({"scope": "read writer"}), 403, r#"scope="read write""#),
        (json!({"scope": "read erase"}), 403, r#"scope="erase read write""#),
        (json!({"scope": "write"}), 403, "insufficient_scope"),
    ] {
        let (status, said) = call(&client, &issuer.bearer(claims), "write").await;
        assert!(status == expected && said.contains(words), "{status} {said}");
    }
}

#[tokio::test]
async fn keys_rotate_and_made_up_ones_do_not_flood_the_issuer() {
    let issuer = Issuer::start().await;
    let (client, next) = (notes(issuer.auth()), Key::new("next"));
    let (old, new) = (issuer.bearer(json!({})), issuer.signed(&next, Algorithm::ES256, json!({})));
    let many = futures_util::future::join_all((0..20).map(|_| call(&client, &new, "me"))).await;
    assert!(many.iter().all(|(status, _)| *status == 401));
    assert_eq!(issuer.fetches(), 1);

    issuer.publish(&[&issuer.key, &next]);
    pass(10).await;
    assert_eq!((call(&client, &new, "me").await.0, call(&client, &old, "me").await.0), (200, 200));

    issuer.publish(&[&next]);
    pass(300).await;
    assert_eq!((call(&client, &old, "me").await.0, call(&client, &new, "me").await.0), (401, 200));
}

#[tokio::test]
async fn known_keys_serve_for_an_hour_while_the_issuer_is_down_and_nobody_is_signed_out() {
    let issuer = Issuer::start().await;
    let (client, bearer) = (notes(issuer.auth()), issuer.bearer(json!({})));
    assert_eq!(call(&client, &bearer, "me").await.0, 200);
    issuer.published.lock().unwrap().0 = Value::Null;
    for (seconds, expected) in [(1800, 200), (1800, 503)] {
        pass(seconds).await;
        assert_eq!(call(&client, &bearer, "me").await.0, expected);
    }
    issuer.publish(&[&issuer.key]);
    pass(10).await;
    assert_eq!(call(&client, &bearer, "me").await.0, 200);
}
