//! A layout as one HTML document.

use std::collections::BTreeSet;

use crate::layout::{Component, Layout};

/// The name, script and style sheet of one of the renderer's files.
macro_rules! part {
    ($name:literal) => {
        (
            $name,
            include_str!(concat!("../dist/", $name, ".js")),
            include_str!(concat!("../dist/", $name, ".css")),
        )
    };
}

type Part = (&'static str, &'static str, &'static str);

/// The file that draws `component`, unless the core does.
fn renderer(component: &Component) -> Option<Part> {
    Some(match component {
        Component::Badge(_) | Component::Button(_) | Component::Group(_) | Component::Words(_) => {
            return None;
        }
        Component::Chart(_) => part!("chart"),
        Component::Code(_) => part!("code"),
        Component::Custom(_) => part!("custom"),
        Component::Details(_) => part!("details"),
        Component::Each(_) => part!("each"),
        Component::Form(_) => part!("form"),
        Component::Heatmap(_) => part!("heatmap"),
        Component::Image(_) => part!("image"),
        Component::Live(_) => part!("live"),
        Component::Log(_) => part!("log"),
        Component::Markdown(_) => part!("markdown"),
        Component::Table(_) => part!("table"),
        Component::Tabs(_) => part!("tabs"),
        Component::Metric(_) | Component::Progress(_) => part!("metric"),
    })
}

/// `slots` are the scripts of the page's custom components.
pub(crate) fn document(title: &str, layout: &Layout, slots: &[String], runtime: &str) -> String {
    let parts: BTreeSet<_> = layout.components().into_iter().filter_map(renderer).collect();
    let parts: Vec<_> = [part!("core")].into_iter().chain(parts).collect();
    let styles: String = parts.iter().map(|(.., style)| *style).collect();
    let scripts: String = parts.iter().map(|(_, script, _)| *script).collect();
    // It has no map whose keys are not strings, so it is always JSON.
    let layout = mcpane_protocol::exact::to_string(layout).unwrap_or_default();
    // With no `<`, nothing in it can end its element.
    let layout = layout.replace('<', "\\u003c");
    // Each in an element of its own, so that one with a syntax error spares the rest.
    let slots = slots.iter().enumerate().map(|(index, script)| {
        format!("<script>mcpaneKit.scripts[{index}]=slot=>{{\n{script}\n}}</script>")
    });
    let title = title.replace('&', "&amp;").replace('<', "&lt;");
    format!(
        "<!doctype html><html lang=\"en\"><meta charset=\"utf-8\">\
         <meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\
         <title>{title}</title><style>{styles}</style><body><main></main>\
         <script type=\"application/json\" id=\"layout\">{layout}</script>\
         <script>{runtime}</script><script>{scripts}</script>{}\
         <script>mcpaneKit.start()</script></body></html>",
        slots.collect::<String>(),
    )
}
