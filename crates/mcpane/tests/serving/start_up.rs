use mcpane::{App, DisplayMode, Resource, State, Tool, View};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
struct Id {
    #[expect(dead_code, reason = "it is here for its schema")]
    id: u32,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("dependentRequired" = {"a": ["b"]}))]
struct Dependent {}

fn tool(name: &str) -> Tool {
    Tool::new(name, async || ())
}

#[test]
fn each_mistake_stops_start_up_and_says_how_to_fix_it() {
    let app = || App::new("app");
    let page = |html| View::html("card", html);
    let showing = |view| app().tool(tool("a").view(view));
    // What `view!` gives for a missing bundle. The macro itself would fail `cargo test --release`.
    let unbuilt = mcpane::__private::embedded("", ("dist/index.html", &[]), Some("npm run build"));
    let cases = [
        (app().tool(tool("a")).tool(tool("a")), "two tools are named `a`; rename one"),
        (app().tool(tool("get time")), "tool `get time`: name it with 1 to 128 ASCII"),
        (app().tool(Tool::new("a", async |_: u32| ())), "take a struct with named fields"),
        (app().tool(Tool::new("a", async |_: Id, _: Id| ())), "make them the fields of one struct"),
        (
            app().tool(Tool::new("a", async |_: State<u8>| ())),
            "State<u8>; give the app one with `.state(…)`",
        ),
        (
            app().tool(Tool::new("a", async |_: Dependent| ())),
            "`dependentRequired`, which mcpane does not enforce",
        ),
        (app().tool(tool("a").meta("ui", 1)), "use `.view(…)`"),
        (app().state(1).state(2), "two states have the type i32"),
        (
            showing(page("<img src=logo.png>")),
            "view `card`: the page refers to logo.png, which does not exist",
        ),
        (
            showing(page("").connect_to("example.com")),
            "`example.com` cannot be in connectDomains: it has no scheme",
        ),
        (
            showing(page("").display_modes([]).prefer_display_mode(DisplayMode::Pip)),
            "add that to `.display_modes",
        ),
        (showing(page("1")).tool(tool("b").view(page("2"))), "give each its own with `.name(…)`"),
        (showing(unbuilt), "the bundle dist/index.html is missing; run `npm run build`"),
        (
            app().resource(Resource::text("a://b", "")).resource(Resource::text("a://b", "")),
            "two resources are at",
        ),
        (app().resource(Resource::text("notes", "")), "its URI has no scheme"),
        (app().resource(Resource::text("ui://a", "")), "`ui://` is for views"),
        (app().resource(Resource::text("a://{?q}", "")), "write each variable as `{name}`"),
        (app().resource(Resource::new("a://{key}", async |_: Id| "")), "add `{id}` to the URI"),
        (app().allow_host("https://example.com"), "is no host name"),
        (app().allow_origin("https://example.com/chat"), "is no origin"),
    ];
    for (app, expected) in cases {
        let error = app.router::<()>().expect_err(expected).to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn all_mistakes_are_reported_at_once_and_main_prints_them_plainly() {
    let error = App::new("app")
        .state(1)
        .state(2)
        .tool(tool("a"))
        .tool(tool("a"))
        .router::<()>()
        .unwrap_err();
    assert_eq!(
        format!("{error:?}"),
        "the app `app` cannot start:\n  - two states have the type i32; wrap one in a type of its own\n  \
         - two tools are named `a`; rename one"
    );
}
