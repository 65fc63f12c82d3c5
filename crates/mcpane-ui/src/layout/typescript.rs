//! Holds `web/ui/layout.ts` to the Rust types. `MCPANE_BLESS=1 cargo test -p mcpane-ui --lib` writes it.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

use super::{Extent, Layout};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/ui/layout.ts");

struct Declarations(Config, BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_none() || self.1.contains_key(&T::ident(&self.0)) {
            return;
        }
        let text = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.0));
        self.1.insert(T::ident(&self.0), text);
        T::visit_dependencies(self);
    }
}

#[test]
fn the_typescript_of_the_layout_is_current() {
    let mut all = Declarations(Config::default(), BTreeMap::new());
    all.visit::<Layout>();
    all.visit::<Extent>();
    all.visit::<super::Tone>();
    let types = all.1.into_values().collect::<Vec<_>>().join("\n");
    let text = format!(
        "// Generated from crates/mcpane-ui/src/layout; see typescript.rs there.\n\n{types}"
    );
    if std::env::var_os("MCPANE_BLESS").is_some() {
        std::fs::write(FILE, &text).expect("the file can be written");
    }
    let is_current = std::fs::read_to_string(FILE).is_ok_and(|stored| stored == text);
    assert!(is_current, "{FILE} is stale; run `MCPANE_BLESS=1 cargo test -p mcpane-ui --lib`");
}
