//! A field's name as words.

use super::schema::Type;

/// Nobody writes the year 2,026.
pub(super) fn is_identifier(field: &str) -> bool {
    words(field).last().is_some_and(|word| ["id", "pid", "port", "year"].contains(&word.as_str()))
}

fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lowercase = false;
    for letter in name.chars() {
        if letter.is_uppercase() && after_lowercase {
            spaced.push(' ');
        }
        after_lowercase = letter.is_lowercase();
        spaced.extend(letter.to_lowercase());
    }
    spaced.split([' ', '_', '-', '.']).filter(|word| !word.is_empty()).map(Into::into).collect()
}

/// The schema's title, or else `unit_price` and `unitPrice` as "Unit price".
pub(crate) fn label(name: &str, ty: &Type) -> String {
    if let Some(title) = ty.keyword("title").as_str() {
        return title.into();
    }
    let spell = |word: String| match word.as_str() {
        "api" | "cpu" | "id" | "ip" | "pid" | "sku" | "url" => word.to_uppercase(),
        _ => word,
    };
    let text = words(name).into_iter().map(spell).collect::<Vec<_>>().join(" ");
    let mut letters = text.chars();
    letters.next().map_or(name.into(), |first| first.to_uppercase().chain(letters).collect())
}
