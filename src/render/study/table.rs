//! A table of a study, and how it is written for a page, a terminal and a spreadsheet.

use maud::{Markup, html};

use crate::base::text::{decimal, printable};
use crate::render::csv;
use crate::render::text::tie_units;

#[derive(Clone)]
pub(super) enum Value {
    Text(String),
    /// With the decimals that people are shown.
    Number(Option<f64>, usize),
    /// A count that is mostly 0. People are not shown a column of nothing else.
    Rare(u64),
}

pub(super) struct Row {
    pub values: Vec<Value>,
    pub fails: bool,
}

pub(super) struct Table {
    /// That of its CSV file.
    pub name: &'static str,
    /// Each with its heading for a spreadsheet, and for people.
    pub columns: &'static [(&'static str, &'static str)],
    pub rows: Vec<Row>,
}

pub(super) fn text(text: impl Into<String>) -> Value {
    Value::Text(text.into())
}

pub(super) fn count(count: u64) -> Value {
    Value::Number(Some(count as f64), 0)
}

pub(super) fn seconds(seconds: Option<impl Into<f64>>) -> Value {
    let seconds = seconds.map(Into::into);
    Value::Number(
        seconds,
        usize::from(seconds.is_some_and(|seconds| seconds.fract() != 0.0)),
    )
}

impl Value {
    fn shown(&self) -> String {
        match self {
            Self::Text(text) => printable(text),
            Self::Rare(count) => count.to_string(),
            Self::Number(None, _) => "–".to_owned(),
            Self::Number(Some(number), decimals) => format!("{number:.decimals$}"),
        }
    }

    fn is_blank(&self) -> bool {
        match self {
            Self::Text(text) => text.is_empty(),
            Self::Number(number, _) => number.is_none(),
            Self::Rare(count) => *count == 0,
        }
    }
}

impl Table {
    pub(super) fn new(
        name: &'static str,
        columns: &'static [(&'static str, &'static str)],
    ) -> Self {
        Self {
            name,
            columns,
            rows: Vec::new(),
        }
    }

    pub(super) fn add(&mut self, values: impl Into<Vec<Value>>, fails: bool) {
        self.rows.push(Row {
            values: values.into(),
            fails,
        });
    }

    /// The columns that people are shown, which are those with a heading and a value. Each says whether it has numbers.
    fn shown_columns(&self) -> Vec<(usize, bool)> {
        let is_shown = |&column: &usize| {
            !self.columns[column].1.is_empty()
                && self.rows.iter().any(|row| !row.values[column].is_blank())
        };
        let has_numbers = |column: usize| !matches!(self.rows[0].values[column], Value::Text(_));
        (0..self.columns.len())
            .filter(is_shown)
            .map(|column| (column, has_numbers(column)))
            .collect()
    }

    /// Leaves a column out of what people are shown.
    pub(super) fn hide(&mut self, heading: &str) {
        if let Some(column) = self.columns.iter().position(|&(own, _)| own == heading) {
            for row in &mut self.rows {
                row.values[column] = text("");
            }
        }
    }

    pub(super) fn html(&self) -> Markup {
        let columns = self.shown_columns();
        html! {
            table class=(self.name) {
                thead {
                    tr {
                        @for &(column, has_numbers) in &columns {
                            th.number[has_numbers] { (tied(self.columns[column].1)) }
                        }
                    }
                }
                tbody {
                    @for row in &self.rows {
                        tr.fails[row.fails] {
                            @for &(column, has_numbers) in &columns {
                                td.number[has_numbers] { (row.values[column].shown()) }
                            }
                        }
                    }
                }
            }
        }
    }

    /// A line for the headings and one for each row. Longer text than `widest` is cut.
    pub(super) fn lines(&self, widest: usize) -> Vec<String> {
        let mut lines = vec![String::new(); self.rows.len() + 1];
        for (column, has_numbers) in self.shown_columns() {
            let values = self
                .rows
                .iter()
                .map(|row| cut(&row.values[column].shown(), widest));
            let cells: Vec<String> = [self.columns[column].1.to_lowercase()]
                .into_iter()
                .chain(values)
                .collect();
            let width = cells
                .iter()
                .map(|cell| textwrap::core::display_width(cell))
                .max()
                .unwrap_or(0);
            for (line, cell) in lines.iter_mut().zip(cells) {
                let padding = " ".repeat(width - textwrap::core::display_width(&cell));
                *line += &if has_numbers {
                    format!("  {padding}{cell}")
                } else {
                    format!("  {cell}{padding}")
                };
            }
        }
        lines
            .iter()
            .map(|line| line.trim_end().to_owned())
            .collect()
    }

    pub(super) fn csv(&self) -> String {
        let field = |value: &Value| match value {
            Value::Text(text) => csv::as_text(text),
            Value::Number(number, _) => number.map(decimal).unwrap_or_default(),
            Value::Rare(count) => count.to_string(),
        };
        let headings = self
            .columns
            .iter()
            .map(|&(heading, _)| heading.to_owned())
            .collect();
        let rows = self
            .rows
            .iter()
            .map(|row| row.values.iter().map(field).collect::<Vec<_>>());
        csv::write([headings].into_iter().chain(rows))
    }
}

/// Users' text for a page, in which no line begins with the unit of a number.
pub(super) fn tied(text: &str) -> String {
    let tied = tie_units(text, &["s", "m", "m²"], '\u{a0}');
    tied.trim_start().to_owned()
}

fn cut(text: &str, most: usize) -> String {
    if text.chars().count() <= most {
        return text.to_owned();
    }
    text.chars().take(most - 1).chain(['…']).collect()
}
