//! Pages go in, one document comes out.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const RUNTIME: &str = "<script>RUNTIME</script>";

fn inline(page: &str, files: &[(&str, &str)]) -> Result<String, String> {
    let mut read = |path: &str| match path {
        "ui/index.html" => Some(page.into()),
        _ => files.iter().find(|(own, _)| *own == path).map(|(_, text)| text.as_bytes().to_vec()),
    };
    mcpane_inline::inline("ui/index.html", "RUNTIME", &mut read).map_err(|error| error.to_string())
}

fn has(page: &str, files: &[(&str, &str)], expected: &str) {
    let html = inline(page, files).expect("the page inlines");
    assert!(html.contains(expected), "{html}");
}

#[test]
fn the_runtime_follows_the_doctype_and_precedes_every_script() {
    let page = "<!doctype html>\r\n<meta charset=utf-8><title>é<b></title><script>go()</script>";
    let expected = format!(
        "<!doctype html>\n<meta charset=utf-8><title>é<b></title>{RUNTIME}<script>go()</script>"
    );
    assert_eq!(inline(page, &[]).unwrap(), expected);
}

#[test]
fn a_page_with_no_script_shakes_hands() {
    has("<p>Hello", &[], "<p>Hello<script>new mcpane.App().connect()</script>");
}

#[test]
fn a_deferred_script_runs_after_the_page_is_parsed() {
    has(
        "<script defer src=a.js></script><p>x</p>",
        &[("ui/a.js", "a()")],
        "<p>x</p><script>a()</script>",
    );
}

#[test]
fn urls_resolve_from_the_file_that_holds_them() {
    let files = [
        (
            "ui/css/a.css",
            "@import '../../shared/b.css' layer(base) print; a{background:url(/x%20y.png?v=1)}",
        ),
        ("shared/b.css", "b{mask:URL( 'm.svg#id' )}"),
        ("shared/m.svg", "m"),
        ("ui/x y.png", "x"),
    ];
    has(
        "<link rel=stylesheet media=screen href=./css/a.css>",
        &files,
        "<style media=\"screen\">@layer base{@media print{b{mask:url(\"data:image/svg+xml;base64,bQ==#id\")}}} \
         a{background:url(\"data:image/png;base64,eA==\")}</style>",
    );
}

#[test]
fn a_url_in_css_is_read_as_a_browser_reads_it() {
    let page =
        r#"<style>@import/**/"\61.css";a{b:URL( my\ dot.png );c:url('my dot.png#"')}</style>"#;
    let expected =
        r#"i{}a{b:url("data:image/png;base64,eA==");c:url("data:image/png;base64,eA==#\"")}"#;
    has(page, &[("ui/a.css", "i{}"), ("ui/my dot.png", "x")], expected);
}

#[test]
fn images_are_embedded_from_every_attribute_that_loads_one() {
    let (files, x) = ([("ui/x.png", "x")], "data:image/png;base64,eA==");
    has(
        "<img alt='a \"b\" &amp;' src=x.png>",
        &files,
        &format!("alt=\"a &quot;b&quot; &amp;\" src=\"{x}\""),
    );
    has(
        "<img srcset='x.png, data:a,b 2x,x.png 3x'>",
        &files,
        &format!("\"{x}, data:a,b 2x, {x} 3x\""),
    );
    has("<p style='background:url(x.png)'>", &files, &format!("url(&quot;{x}&quot;)"));
    has("<svg><image href=x.png /></svg>", &files, &format!("<image href=\"{x}\"/>"));
}

#[test]
fn what_only_looks_like_a_local_file_is_left_alone() {
    let page = "<script>'<img src=no.png>'</script><!-- <img src=no.png> --><a href=no.html></a>\
        <img src=https://example.com/a.png><img src=//example.com/a.png><textarea><img src=no.png></textarea>\
        <style>/* url(no.png) */ a{content:'url(no.png)';fill:url(#id)}</style><use href=#id />";
    assert_eq!(inline(page, &[]).unwrap(), format!("{RUNTIME}{page}"));
}

#[test]
fn an_empty_title_or_style_in_an_svg_hides_nothing_after_it() {
    let page = "<svg><title/><style/></svg><script src=a.js></script>";
    has(page, &[("ui/a.js", "a()")], "<svg><title/><style/></svg><script>a()</script>");
}

#[test]
fn a_local_font_becomes_a_font_face_made_from_bytes() {
    let page = "<style>@font-face{font-family:'A B';src:local(A),url(a.woff2) format('woff2');font-weight:700}</style>";
    has(
        page,
        &[("ui/a.woff2", "x")],
        "<style></style><script>document.fonts.add(new FontFace(\"A B\",",
    );
    has(page, &[("ui/a.woff2", "x")], "{weight:\"700\",}");
}

#[test]
fn a_remote_import_stays_ahead_of_inlined_rules() {
    let page = "<style>@import 'a.css';@import url(https://example.com/f?a;b);</style>";
    has(page, &[("ui/a.css", "a{}")], "<style>@import url(https://example.com/f?a;b);a{}</style>");
}

#[test]
fn each_mistake_names_its_file_and_a_fix() {
    let files = [("ui/a.css", "@import 'a.css';"), ("ui/m.js", "// m\nimport {a} from './a.js'")];
    for (page, expected) in [
        ("<img src=logo.png>", "ui/index.html refers to ui/logo.png, which does not exist; add it"),
        ("<link rel=stylesheet href=a.css>", "ui/a.css imports ui/a.css in a circle; remove"),
        ("<script type=module src=m.js></script>", "ui/m.js imports \"./a.js\""),
        ("<svg><use href=icons.svg#a /></svg>", "put its markup in ui/index.html"),
    ] {
        let error = inline(page, &files).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

fn soup(pieces: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces), 0..24).prop_map(|pieces| pieces.concat())
}

const CODE: &[&str] =
    &["<", "/", "!", "-", "--", "script", "ScRiPt", "</", "<!", ">", "é", "\\", " "];
const CSS: &[&str] = &[
    "url(",
    ")",
    "(",
    "'",
    "\"",
    "\\",
    "/*",
    "*/",
    "@import ",
    "@font-face",
    "{",
    "}",
    ";",
    ":",
    "src",
    "é",
    "\n",
    "</style>",
    "#",
    "layer",
    " ",
];
const HTML: &[&str] = &[
    "<",
    ">",
    "</",
    "/>",
    "<p ",
    "<b",
    "<svg>",
    "<title/>",
    "<script>",
    "</script>",
    "<title>",
    "</title>",
    "<!--",
    "-->",
    "é",
    "😀",
    "a=",
    "'",
    "\"",
    "&amp;",
    "&",
    "\n",
    " ",
    "\0",
    "<!doctype html>",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_script_can_end_its_element(code in soup(CODE)) {
        let html = inline("<script src=a.js></script>", &[("ui/a.js", &code)]).unwrap();
        let body = &html[RUNTIME.len() + "<script>".len()..html.len() - "</script>".len()];
        prop_assert!(!body.to_lowercase().contains("</script") && !body.contains("<!--"));
        prop_assert_eq!(body.replace("\\u002d", "-").replace("\\u0073", "s").replace("\\u0053", "S"), code);
    }

    #[test]
    fn no_style_sheet_can_end_its_element(css in soup(CSS)) {
        match inline("<link rel=stylesheet href=a.css>", &[("ui/a.css", &css)]) {
            Ok(html) => prop_assert_eq!(html.matches("</style").count(), 1),
            Err(error) => prop_assert!(error.contains("does not exist"), "{}", error),
        }
    }

    #[test]
    fn a_page_with_no_local_files_only_gains_the_runtime(rest in soup(HTML)) {
        let page = format!("<script></script>{rest}");
        prop_assert_eq!(inline(&page, &[]).unwrap(), format!("{RUNTIME}{page}"));
    }
}
