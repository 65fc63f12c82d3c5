//! Reads a CSV file as people save it, for the examples. What could mean two things is refused, with
//! its line and column.

mod dates;
mod numbers;
#[cfg(test)]
mod tests;

use csv::{ReaderBuilder, StringRecord};
use jiff::civil::{Date, Time};

/// A day, with its time if it has one.
pub type Day = (Date, Option<Time>);

/// The rows under a file's header, without the empty ones.
#[derive(Debug)]
pub struct Sheet {
    separator: u8,
    header: StringRecord,
    rows: Vec<(usize, StringRecord)>,
}

/// One column of a [`Sheet`]. Its lists have an item for each row.
#[derive(Clone, Copy, Debug)]
pub struct Column<'a> {
    sheet: &'a Sheet,
    index: usize,
}

/// `Unit price`, `UNIT_PRICE` and `unitPrice` are one name.
fn folded(name: &str) -> String {
    name.to_lowercase().replace(|letter: char| letter.is_whitespace() || "_-".contains(letter), "")
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = StringRecord> {
    let mut reader = ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).flexible(true);
    // Text in memory, with rows of any length, has no error to give.
    reader.from_reader(text.as_bytes()).into_records().flatten()
}

fn is_blank(cell: &str) -> bool {
    cell.trim().is_empty()
}

impl Sheet {
    /// `names` are the columns that the caller knows. The header is the early row that has most of them,
    /// and that also tells which separator the file uses.
    pub fn read(bytes: &[u8], names: &[&str]) -> Result<Self, String> {
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        if is_malformed {
            return Err("the file is not UTF-8 text; save it as \"CSV UTF-8\"".into());
        }
        let known: Vec<_> = names.iter().map(|name| folded(name)).collect();
        let mut best = (0, b',', 0);
        for separator in *b",;\t|" {
            for (index, record) in records(&text, separator).take(50).enumerate() {
                let score = record.iter().filter(|cell| known.contains(&folded(cell))).count();
                if score > best.0 {
                    best = (score, separator, index);
                }
            }
        }
        let (1.., separator, skipped) = best else {
            return Err(format!(
                "no row names the columns; start with a row of: {}",
                names.join(", ")
            ));
        };
        let mut records = records(&text, separator).skip(skipped);
        let header = records.next().unwrap_or_default();
        let (mut rows, mut line, mut counted, mut last) = (Vec::new(), 1, 0, 0);
        // Whoever types a space after each separator of the header does so in the rows too.
        let is_padded = header.iter().skip(1).any(|name| name.starts_with(' '));
        for mut record in records {
            last = record.position().map_or(last, |position| position.byte() as usize);
            last += text[last..].bytes().take_while(|byte| b"\r\n".contains(byte)).count();
            line += text[counted..last].replace("\r\n", "\n").matches(['\r', '\n']).count();
            counted = last;
            if is_padded {
                record.trim();
            }
            let is_unnamed =
                |(index, cell)| !is_blank(cell) && header.get(index).is_none_or(is_blank);
            if record.iter().enumerate().any(is_unnamed) {
                let fix = format!("put quotes around a cell with `{}` in it", separator as char);
                return Err(format!("line {line} has a value under no column's name; {fix}"));
            }
            if !record.iter().all(is_blank) && !record.iter().eq(header.iter().map(str::trim)) {
                rows.push((line, record));
            }
        }
        // An open quote takes the rest of the file for one cell.
        let has_swallowed =
            |(_, row): &&(_, StringRecord)| row.iter().any(|cell| cell.contains(['\r', '\n']));
        if let Some((line, _)) = rows.last().filter(has_swallowed)
            && text[last..].matches('"').count() % 2 == 1
        {
            return Err(format!("line {line} opens a quote that is never closed"));
        }
        let width = header.iter().filter(|name| !is_blank(name)).count();
        if let Some((line, row)) = rows.iter().find(|(_, row)| row.len() < width) {
            return Err(format!("line {line} has {} of the header's {width} cells", row.len()));
        }
        Ok(Self { separator, header, rows })
    }

    /// Each column that has a name.
    pub fn columns(&self) -> impl Iterator<Item = Column<'_>> {
        let all = (0..self.header.len()).map(|index| Column { sheet: self, index });
        all.filter(|column| !column.name().is_empty())
    }

    /// The column of that name, in any letter case.
    pub fn column(&self, name: &str) -> Result<Column<'_>, String> {
        match self.columns().filter(|column| column.is(name)).collect::<Vec<_>>()[..] {
            [column] => Ok(column),
            [] => Err(format!("there is no column `{name}`")),
            _ => Err(format!("two columns are named `{name}`; rename one")),
        }
    }

    /// The line on which each row starts.
    pub fn lines(&self) -> impl Iterator<Item = usize> {
        self.rows.iter().map(|(line, _)| *line)
    }
}

impl<'a> Column<'a> {
    /// Its name, as the file has it.
    pub fn name(self) -> &'a str {
        self.sheet.header[self.index].trim()
    }

    /// Whether it has that name, in any letter case.
    pub fn is(self, name: &str) -> bool {
        folded(self.name()) == folded(name)
    }

    /// Its cells, as they are.
    pub fn texts(self) -> impl Iterator<Item = &'a str> {
        self.sheet.rows.iter().map(move |(_, row)| row.get(self.index).unwrap_or_default())
    }

    /// Its cells as numbers in plain digits, such as `-1234.5`. An empty cell has none.
    pub fn numbers(self) -> Result<Vec<Option<String>>, String> {
        let mut signs = self
            .texts()
            .enumerate()
            .flat_map(|(row, cell)| cell.matches(numbers::CURRENCIES).map(move |sign| (row, sign)));
        if let Some((_, first)) = signs.next()
            && let Some((row, other)) = signs.find(|(_, sign)| *sign != first)
        {
            let what =
                format!("is in {other}, but an amount before it is in {first}; use one currency");
            return Err(self.fault(row, &what));
        }
        // A file with commas between its cells comes from where the decimal mark is a point.
        let usual = (self.sheet.separator != b';').then_some(0);
        let doubt =
            "has a mark that may part thousands or decimals; write it with no mark for thousands";
        self.choose(numbers::readings, |_| false, usual, "is not a number", doubt)
    }

    /// Its cells as days, with the time if they have one. An empty cell has none.
    pub fn dates(self) -> Result<Vec<Option<Day>>, String> {
        self.dates_except(|_| false)
    }

    /// Like [`dates`](Self::dates), with none for each cell that `is_other`.
    pub fn dates_except(self, is_other: impl Fn(&str) -> bool) -> Result<Vec<Option<Day>>, String> {
        let doubt = "may have the day or the month first; write dates as 2025-01-31";
        self.choose(dates::readings, is_other, None, "is not a date; write it as 2025-01-31", doubt)
    }

    /// A fault in its cell of the row `row`.
    pub fn fault(self, row: usize, what: &str) -> String {
        let (line, cells) = &self.sheet.rows[row];
        let cell = cells.get(self.index).unwrap_or_default();
        format!("line {line}, column `{}`: `{cell:.60}` {what}", self.name())
    }

    /// Each cell has a reading in each of two conventions, or none. One convention must fit them all.
    fn choose<T: PartialEq>(
        self,
        read: fn(&str) -> [Option<T>; 2],
        is_skipped: impl Fn(&str) -> bool,
        usual: Option<usize>,
        if_unreadable: &str,
        if_doubtful: &str,
    ) -> Result<Vec<Option<T>>, String> {
        let (mut fits, mut all) = ([true; 2], Vec::new());
        for (row, cell) in self.texts().map(str::trim).enumerate() {
            let cell = if is_skipped(cell) { "" } else { cell };
            let readings = if cell.is_empty() { [None, None] } else { read(cell) };
            let own = [0, 1].map(|way| cell.is_empty() || readings[way].is_some());
            fits = [fits[0] && own[0], fits[1] && own[1]];
            match (own, fits) {
                ([false, false], _) => return Err(self.fault(row, if_unreadable)),
                (_, [false, false]) => {
                    return Err(self.fault(row, "is not written like those above it"));
                }
                _ => all.push(readings),
            }
        }
        let way = match (fits, all.iter().position(|[a, b]| a != b)) {
            ([true, true], Some(row)) => usual.ok_or_else(|| self.fault(row, if_doubtful))?,
            _ => usize::from(!fits[0]),
        };
        Ok(all.into_iter().map(|mut readings| readings[way].take()).collect())
    }
}
