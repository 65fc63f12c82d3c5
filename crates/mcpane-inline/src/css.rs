//! A style sheet with its imports, images and fonts inside it.

use base64::prelude::{BASE64_STANDARD, Engine};
use cssparser::{CowRcStr, Parser, ParserInput, ToCss, Token};

use crate::files::Files;
use crate::{Error, script};

const MAX_IMPORT_DEPTH: usize = 16;

/// The descriptors of `@font-face`, and their names in a `FontFace`.
const DESCRIPTORS: [(&str, &str); 11] = [
    ("font-style", "style"),
    ("font-weight", "weight"),
    ("font-stretch", "stretch"),
    ("font-display", "display"),
    ("font-feature-settings", "featureSettings"),
    ("font-variation-settings", "variationSettings"),
    ("unicode-range", "unicodeRange"),
    ("ascent-override", "ascentOverride"),
    ("descent-override", "descentOverride"),
    ("line-gap-override", "lineGapOverride"),
    ("size-adjust", "sizeAdjust"),
];

#[derive(Default)]
pub(crate) struct Sheet {
    /// Imports from other origins, which count only ahead of every other rule.
    imports: String,
    rules: String,
    /// A script that adds the fonts. The spec's CSP blocks a font at a `data:` URL, not one from bytes.
    pub(crate) fonts: String,
}

impl Sheet {
    pub(crate) fn new(files: &mut Files, path: &str, css: &str) -> Result<Self, Error> {
        let mut sheet = Self::default();
        sheet.add(files, path, css, 0)?;
        Ok(sheet)
    }

    /// The sheet, safe to stand inside a `<style>` element.
    pub(crate) fn css(&self) -> String {
        format!("{}{}", self.imports, self.rules).replace("</", "<\\/")
    }

    fn add(&mut self, files: &mut Files, path: &str, css: &str, depth: usize) -> Result<(), Error> {
        let mut rest = css;
        while !rest.is_empty() {
            let (token, mut after) = next(rest);
            match token {
                Token::UnquotedUrl(url) => match files.data_url(path, &url)? {
                    Some(data) => {
                        let text = Token::QuotedString(data.into()).to_css_string();
                        self.rules.extend(["url(", &text, ")"]);
                    }
                    None => self.rules.push_str(&rest[..rest.len() - after.len()]),
                },
                Token::AtKeyword(word) if word.eq_ignore_ascii_case("import") => {
                    let prelude;
                    (prelude, after) = until(after, Token::Semicolon);
                    self.import(files, path, prelude, depth)?;
                }
                // Its URL is a name, and is never loaded.
                Token::AtKeyword(word) if word.eq_ignore_ascii_case("namespace") => {
                    after = until(after, Token::Semicolon).1;
                    self.rules.push_str(&rest[..rest.len() - after.len()]);
                }
                Token::AtKeyword(word) if word.eq_ignore_ascii_case("font-face") => {
                    let block;
                    (block, after) =
                        until(until(after, Token::CurlyBracketBlock).1, Token::CloseCurlyBracket);
                    if !self.font(files, path, block)? {
                        self.rules.push_str(&rest[..rest.len() - after.len()]);
                    }
                }
                _ => self.rules.push_str(&rest[..rest.len() - after.len()]),
            }
            rest = after;
        }
        Ok(())
    }

    fn import(
        &mut self,
        files: &mut Files,
        from: &str,
        prelude: &str,
        depth: usize,
    ) -> Result<(), Error> {
        let (target, media) = match next(skip_space(prelude)) {
            (Token::UnquotedUrl(url) | Token::QuotedString(url), media) => {
                (files.resolve(from, &url), skip_space(media).trim_end())
            }
            _ => (None, ""),
        };
        let Some(path) = target else {
            self.imports.extend(["@import", prelude, ";"]);
            return Ok(());
        };
        if depth == MAX_IMPORT_DEPTH {
            return Err(Error(format!("{from} imports {path} in a circle; remove one @import")));
        }
        let (mut rest, mut blocks) = (media, 0);
        for (keyword, open, close) in [("layer", "@layer ", "{"), ("supports", "@supports (", "){")]
        {
            let Some(after) = rest.strip_prefix(keyword) else { continue };
            let (argument, after) =
                after.strip_prefix('(').map_or(("", after), |a| until(a, Token::CloseParenthesis));
            self.rules.extend([open, argument, close]);
            (rest, blocks) = (after.trim_start(), blocks + 1);
        }
        if !rest.is_empty() {
            self.rules.extend(["@media ", rest, "{"]);
            blocks += 1;
        }
        let css = files.text(from, &path)?;
        self.add(files, &path, &css, depth + 1)?;
        self.rules.push_str(&"}".repeat(blocks));
        Ok(())
    }

    /// Takes over an `@font-face` that has a local file, and says whether it did.
    fn font(&mut self, files: &mut Files, from: &str, block: &str) -> Result<bool, Error> {
        let (mut family, mut descriptors, mut sources) =
            (CowRcStr::from(""), String::new(), Vec::new());
        let mut rest = block;
        while !rest.is_empty() {
            let (declaration, after) = until(rest, Token::Semicolon);
            rest = after;
            let (name, value) = until(declaration, Token::Colon);
            let (Token::Ident(name), _) = next(skip_space(name)) else { continue };
            let name = name.to_ascii_lowercase();
            if name == "font-family" {
                family = match next(skip_space(value)) {
                    (Token::QuotedString(name), _) => name,
                    _ => value.trim().into(),
                };
            } else if name == "src" {
                sources = urls(value);
            } else if let Some((_, key)) = DESCRIPTORS.iter().find(|(css, _)| *css == name) {
                descriptors.extend([key, ":", &script::quote(value.trim()), ","]);
            }
        }
        let mut data = None;
        for url in sources {
            if let Some((_, base64)) =
                url.strip_prefix("data:").and_then(|u| u.split_once(";base64,"))
            {
                data = Some(base64.to_owned());
            } else if let Some(path) = files.resolve(from, &url).filter(|p| !p.ends_with(".eot")) {
                data = Some(BASE64_STANDARD.encode(files.bytes(from, &path)?));
            }
            if data.is_some() {
                break;
            }
        }
        let Some(data) = data else { return Ok(false) };
        self.fonts += &format!(
            "document.fonts.add(new FontFace({},Uint8Array.from(atob({}),c=>c.charCodeAt(0)),{{{descriptors}}}));",
            script::quote(&family),
            script::quote(&data),
        );
        Ok(true)
    }
}

/// The first token of `css`, and what follows it. A parser that lasts for one token does not enter or
/// skip the block that this opens, so no nesting costs any stack.
fn token(css: &str) -> (Token<'_>, &str) {
    let mut input = ParserInput::new(css);
    let mut parser = Parser::new(&mut input);
    let token = parser.next_including_whitespace_and_comments().cloned();
    (token.unwrap_or(Token::WhiteSpace("")), &css[parser.position().byte_index()..])
}

/// As [`token`], but `url("…")` is one token, like a URL with no quotes.
fn next(css: &str) -> (Token<'_>, &str) {
    let (first, after) = token(css);
    if matches!(&first, Token::Function(name) if name.eq_ignore_ascii_case("url"))
        && let (Token::QuotedString(url), rest) = token(skip_space(after))
        && let (Token::CloseParenthesis, rest) = token(skip_space(rest))
    {
        return (Token::UnquotedUrl(url), rest);
    }
    (first, after)
}

/// `css` without the space and comments at its start.
fn skip_space(css: &str) -> &str {
    let mut input = ParserInput::new(css);
    let mut parser = Parser::new(&mut input);
    parser.skip_whitespace();
    &css[parser.position().byte_index()..]
}

/// Splits `css` at the first `mark` that is in no parentheses.
fn until<'a>(css: &'a str, mark: Token<'a>) -> (&'a str, &'a str) {
    let (mut rest, mut depth) = (css, 0_usize);
    while !rest.is_empty() {
        let (token, after) = token(rest);
        match token {
            _ if token == mark && depth == 0 => return (&css[..css.len() - rest.len()], after),
            Token::ParenthesisBlock | Token::Function(_) => depth += 1,
            Token::CloseParenthesis => depth = depth.saturating_sub(1),
            _ => {}
        }
        rest = after;
    }
    (css, "")
}

fn urls(mut css: &str) -> Vec<CowRcStr<'_>> {
    let mut found = Vec::new();
    while !css.is_empty() {
        let (token, rest) = next(css);
        if let Token::UnquotedUrl(url) = token {
            found.push(url);
        }
        css = rest;
    }
    found
}
