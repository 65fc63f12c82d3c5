//! Text with fields in braces.

use super::binder::Binder;
use super::format::Formatting;
use super::schema::{Kind, SCALAR};
use crate::layout::{self, Format, Style, Template};

impl Binder<'_> {
    /// A template to be read on screen.
    pub(crate) fn template(&mut self, who: &str, template: &str) -> Template {
        self.pieces(who, template, false)
    }

    /// A template that something is decided by, as a message or a question is, so nothing is rounded.
    /// Minor units read as their column or control shows them.
    pub(crate) fn exact_template(&mut self, who: &str, template: &str) -> Template {
        let mut pieces = self.raw_template(who, template);
        for piece in &mut pieces {
            let layout::Piece::Field { path, format } = piece else { continue };
            let name = path.keys.join(".");
            let mut amounts = self.screen.amounts.iter().rev();
            if let Some((.., own)) =
                amounts.find(|(scope, field, _)| path.scopes.contains(scope) && *field == name)
            {
                *format = Format { digits: own.digits.max(own.shift), ..own.clone() };
            }
        }
        pieces
    }

    /// A template with each value as it was sent, as for a URL.
    pub(crate) fn raw_template(&mut self, who: &str, template: &str) -> Template {
        self.pieces(who, template, true)
    }

    pub(crate) fn title(&mut self, who: &str, template: Option<&String>) -> Option<Template> {
        template.map(|template| self.template(who, template))
    }

    fn pieces(&mut self, who: &str, template: &str, exact: bool) -> Template {
        let pieces = parse(template).unwrap_or_else(|fault| {
            self.problem(who, format!("`{template}` {fault}"));
            Vec::new()
        });
        let bind = |piece| match piece {
            Piece::Text(text) => layout::Piece::Text(text),
            Piece::Field(field) => {
                let bound = self.field(who, field, &[SCALAR, &[Kind::List]].concat());
                let style = (exact || bound.ty.single().integer).then_some(Style::Plain);
                let format = Formatting::styled(style).bind(who, field, &bound.ty, self);
                layout::Piece::Field { path: bound.path, format }
            }
        };
        pieces.into_iter().map(bind).collect()
    }
}

#[derive(Debug, PartialEq)]
enum Piece<'a> {
    Text(String),
    Field(&'a str),
}

fn parse(template: &str) -> Result<Vec<Piece<'_>>, &'static str> {
    let (mut pieces, mut text, mut rest) = (Vec::new(), String::new(), template);
    while let Some(at) = rest.find(['{', '}']) {
        text.push_str(&rest[..at]);
        let (brace, after) = rest[at..].split_at(1);
        if let Some(after) = after.strip_prefix(brace) {
            text.push_str(brace);
            rest = after;
            continue;
        }
        if brace == "}" {
            return Err("has a `}` that closes nothing; write `}}` for a brace");
        }
        let (field, after) =
            after.split_once('}').ok_or("has a `{` that is not closed; write `{{` for a brace")?;
        pieces.extend([Piece::Text(std::mem::take(&mut text)), Piece::Field(field.trim())]);
        rest = after;
    }
    pieces.push(Piece::Text(text + rest));
    pieces.retain(|piece| !matches!(piece, Piece::Text(text) if text.is_empty()));
    Ok(pieces)
}

/// The template that shows `text` as it is.
pub(crate) fn literal(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), ..ProptestConfig::default() })]

        #[test]
        fn text_around_a_field_comes_back_whole(before in "[{}aé ]{1,9}", after in "[{}aé ]{1,9}") {
            let template = format!("{}{{ a.b }}{}", literal(&before), literal(&after));
            let pieces = vec![Piece::Text(before), Piece::Field("a.b"), Piece::Text(after)];
            prop_assert_eq!(parse(&template), Ok(pieces));
        }

        #[test]
        fn a_lone_brace_is_refused(before in "[aé ]{0,9}", brace in "[{}]", after in "[aé ]{0,9}") {
            prop_assert!(parse(&(before + &brace + &after)).is_err());
        }
    }
}
