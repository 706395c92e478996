//! A TOML array as rows that keep their comments while others come, go and move.

use toml_edit::{Array, RawString, Value};

const NEW_LINE: &str = "\n  ";

pub struct Rows {
    /// What follows the opening bracket on its line.
    opening: String,
    rows: Vec<Row>,
    /// All after the line of the last row.
    closing: String,
    is_on_lines: bool,
}

struct Row {
    /// The lines before it, with its indent.
    above: String,
    value: Value,
    /// The rest of its line.
    beside: String,
}

pub fn text_of(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}

impl Rows {
    pub fn of(array: &Array) -> Self {
        let mut own = Self {
            opening: String::new(),
            rows: Vec::new(),
            closing: String::new(),
            is_on_lines: false,
        };
        let mut gap = String::new();
        for value in array {
            gap += text_of(value.decor().prefix());
            let above = own.end_line(&gap);
            gap = text_of(value.decor().suffix()).to_owned();
            own.rows.push(Row {
                above,
                value: value.clone(),
                beside: String::new(),
            });
        }
        gap += text_of(Some(array.trailing()));
        own.closing = own.end_line(&gap);
        own
    }

    /// Gives the last row the part of a gap that is on its line, and returns the rest.
    fn end_line(&mut self, gap: &str) -> String {
        let (beside, rest) = gap.split_at(gap.find('\n').unwrap_or(0));
        self.is_on_lines |= gap.contains('\n');
        let own = self
            .rows
            .last_mut()
            .map_or(&mut self.opening, |row| &mut row.beside);
        *own = beside.to_owned();
        rest.to_owned()
    }

    /// A list of tables or of lists gets a line for each.
    pub fn insert(&mut self, index: usize, value: Value) {
        if self.rows.is_empty() && (value.is_inline_table() || value.is_array()) {
            self.is_on_lines = true;
        }
        let model = self
            .rows
            .iter()
            .find_map(|row| Some(&row.above[row.above.rfind('\n')?..]));
        let above = if self.is_on_lines {
            model.unwrap_or(NEW_LINE)
        } else {
            " "
        }
        .to_owned();
        self.rows.insert(
            index,
            Row {
                above,
                value,
                beside: String::new(),
            },
        );
    }

    /// Its comments stay, since they may be about its neighbours too.
    pub fn remove(&mut self, index: usize) {
        let row = self.rows.remove(index);
        let mut comments = String::new();
        for line in row
            .above
            .lines()
            .chain([row.beside.as_str()])
            .filter(|line| line.contains('#'))
        {
            comments = comments + NEW_LINE + line.trim();
        }
        let next = self
            .rows
            .get_mut(index)
            .map_or(&mut self.closing, |row| &mut row.above);
        if !next.contains('\n') && row.above.contains('\n') {
            *next = NEW_LINE.to_owned();
        }
        next.insert_str(0, &comments);
    }

    pub fn swap(&mut self, one: usize, other: usize) {
        self.rows.swap(one, other);
    }

    pub fn write_to(self, array: &mut Array) {
        array.clear();
        array.set_trailing_comma(self.is_on_lines && !self.rows.is_empty());
        let mut before = self.opening;
        for Row {
            mut above,
            value,
            beside,
        } in self.rows
        {
            if before.contains('#') && !above.contains('\n') {
                above = NEW_LINE.to_owned();
            } else if !above.contains('\n') {
                above = if array.is_empty() { "" } else { " " }.to_owned();
            }
            array.push_formatted(value.decorated(before + &above, ""));
            before = beside;
        }
        let needs_a_line = self.is_on_lines && !self.closing.contains('\n');
        array.set_trailing(before + if needs_a_line { "\n" } else { &self.closing });
    }
}
