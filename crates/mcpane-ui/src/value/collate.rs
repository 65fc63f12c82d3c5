//! An order of text close to a browser's in English: by letters, then accents, then case.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::LazyLock;

/// These come before the digits, in this order.
const MARKS: &str = "\t\n\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";

/// Letters, and those that sort as they do, in the order of Unicode's root collation.
const VARIANTS: &[(&str, &str)] = &[
    ("a", "áàăắằẵẳâấầẫẩǎåǻäǟãȧǡąāảȁȃạặậḁ"),
    ("b", "ḃḅḇ"),
    ("c", "ćĉčċçḉ"),
    ("d", "ďḋḑđḍḓḏð"),
    ("e", "éèĕêếềễểěëẽėȩḝęēḗḕẻȅȇẹệḙḛ"),
    ("f", "ḟ"),
    ("g", "ǵğĝǧġģḡ"),
    ("h", "ĥȟḧḣḩħḥḫẖ"),
    ("i", "íìĭîǐïḯĩįīỉȉȋịḭ"),
    ("j", "ĵǰ"),
    ("k", "ḱǩķḳḵ"),
    ("l", "ĺľļłḷḹḽḻŀ"),
    ("m", "ḿṁṃ"),
    ("n", "ńǹňñṅņṇṋṉ"),
    ("o", "óòŏôốồỗổǒöȫőõṍṏȭȯȱøǿǫǭōṓṑỏȍȏơớờỡởợọộ"),
    ("p", "ṕṗ"),
    ("r", "ŕřṙŗȑȓṛṝṟ"),
    ("s", "śṥŝšṧṡşṣṩșſẛ"),
    ("t", "ťẗṫţṭțṱṯ"),
    ("u", "úùŭûǔůüǘǜǚǖűũṹųūṻủȕȗưứừữửựụṳṷṵ"),
    ("v", "ṽṿ"),
    ("w", "ẃẁŵẘẅẇẉ"),
    ("x", "ẍẋ"),
    ("y", "ýỳŷẙÿỹẏȳỷỵ"),
    ("z", "źẑžżẓẕ"),
    ("α", "ά"),
    ("ε", "έ"),
    ("η", "ή"),
    ("ι", "ίϊ"),
    ("ο", "ό"),
    ("υ", "ύϋΰ"),
    ("ω", "ώ"),
    ("σ", "ς"),
    ("е", "ѐё"),
    ("ae", "æǽǣ"),
    ("oe", "œ"),
    ("ss", "ß"),
];

static BASES: LazyLock<HashMap<char, (&str, u8)>> = LazyLock::new(|| {
    let each = |&(base, all): &(&'static str, &'static str)| {
        all.chars().zip(1..).map(move |(letter, accent)| (letter, (base, accent)))
    };
    VARIANTS.iter().flat_map(each).collect()
});

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Collated {
    letters: String,
    /// The place and kind of each. Of two texts, the one whose first accent comes later is first.
    accents: Vec<(Reverse<usize>, u8)>,
    /// Reversed, since small letters come before capitals.
    text: Reverse<String>,
}

impl Collated {
    pub(super) fn of(text: &str) -> Self {
        let (mut letters, mut accents) = (String::with_capacity(text.len()), Vec::new());
        for letter in text.chars().flat_map(char::to_lowercase) {
            if letter.is_ascii_alphanumeric() {
                letters.push(letter);
            } else if let Some(place) = MARKS.find(letter) {
                letters.push(char::from(place as u8));
            } else if let Some((base, accent)) = BASES.get(&letter) {
                letters += base;
                accents.push((Reverse(letters.len()), *accent));
            } else if ('\u{300}'..='\u{36f}').contains(&letter) {
                accents.push((Reverse(letters.len()), 1));
            } else {
                letters.push(letter);
            }
        }
        Self { letters, accents, text: Reverse(text.into()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_sorts_as_a_browser_sorts_it() {
        // The order of `new Intl.Collator("en")`.
        let sorted = "_x 1 a A Ångström Ärger cote coté côte eclair Éclair élan èlan Łódź Lyon Øre Oslo Straße Strasser Zoë Zürich";
        let mut words: Vec<_> = sorted.split(' ').rev().collect();
        words.sort_by_key(|word| Collated::of(word));
        assert_eq!(words.join(" "), sorted);
    }
}
