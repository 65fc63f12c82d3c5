//! The procedural half of `mcpane::view!`. Use that macro, not this crate.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use proc_macro::TokenStream;
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{LitStr, Token};

/// Expands to the path of a page, and a slice with it and every local file that it leads to.
#[proc_macro]
pub fn embed_page(path: TokenStream) -> TokenStream {
    let Ok(path) = syn::parse::<LitStr>(path) else {
        return quote!(compile_error!("a view's path must be a string literal")).into();
    };
    embed(path.value(), |entry, read| {
        mcpane_inline::inline(entry, "", read).err().map(|error| error.to_string())
    })
}

/// Takes the path of a finished bundle and the command that builds it. Expands to that path, and a
/// slice with that file alone.
#[proc_macro]
pub fn embed_bundle(input: TokenStream) -> TokenStream {
    let pair = |input: ParseStream| {
        Ok((input.parse::<LitStr>()?, input.parse::<Token![,]>()?, input.parse::<LitStr>()?))
    };
    let Ok((path, _, build)) = pair.parse(input) else {
        return quote!(compile_error!("a bundle's path and command must be string literals"))
            .into();
    };
    embed(path.value(), |entry, read| {
        read(entry)
            .is_none()
            .then(|| format!("the bundle {entry} is missing; run `{}`", build.value()))
    })
}

type Read<'a> = &'a mut dyn FnMut(&str) -> Option<Vec<u8>>;

/// `visit` reads the view's files, and gives its fault if it has one.
fn embed(path: String, visit: impl FnOnce(&str, Read) -> Option<String>) -> TokenStream {
    let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let is_file = Path::new(&path).extension().is_some() && !root.join(&path).is_dir();
    let entry = if is_file { path } else { format!("{}/index.html", path.trim_end_matches('/')) };

    let (mut found, mut is_complete) = (BTreeSet::new(), true);
    let fault = visit(&entry, &mut |path| {
        let bytes = fs::read(root.join(path)).ok();
        found.extend(bytes.is_some().then(|| path.to_owned()));
        is_complete &= bytes.is_some();
        bytes
    });
    // Cargo cannot watch for a file that does not exist, so a build that succeeds without one is not
    // repeated when it appears. A release build therefore fails. A debug build must not, since editors,
    // clippy and `mcpane types` come before the bundler: it embeds nothing, which means "read the disk".
    // Any other fault is for start-up to report, which meets it again in the same files.
    if let Some(fault) = fault.filter(|_| !is_complete) {
        return quote!({
            #[cfg(not(debug_assertions))]
            compile_error!(#fault);
            (#entry, &[])
        })
        .into();
    }
    let files = found.iter().map(|path| {
        let full = root.join(path).to_string_lossy().into_owned();
        quote!((#path, include_bytes!(#full).as_slice()))
    });
    quote!((#entry, const { &[#(#files),*] })).into()
}
