//! Which line of its file holds each square of a layer.

/// Each line that begins a run of squares, with the first of them. It is empty if none is known.
#[derive(Clone, Debug, Default)]
pub(super) struct Lines(Vec<(usize, usize)>);

impl Lines {
    /// For a layer that is packed, or of which only the beginning is known.
    pub(super) fn one(line: Option<usize>) -> Self {
        Self(Vec::from_iter(line.map(|line| (0, line))))
    }

    /// For a list of numbers with commas between them, which begins on a line.
    pub(super) fn of_list(list: &str, first_line: usize) -> Self {
        let mut lines = Vec::new();
        let mut square = 0;
        for (line, text) in (first_line..).zip(list.lines()) {
            if text.contains(|c: char| c.is_ascii_digit()) {
                lines.push((square, line));
            }
            square += text.matches(',').count();
        }
        Self(lines)
    }

    /// For rows of so many squares, a line each.
    pub(super) fn of_rows(rows: usize, width: usize, first_line: usize) -> Self {
        Self(
            (0..rows)
                .map(|row| (row * width, first_line + row))
                .collect(),
        )
    }

    pub(super) fn of(&self, square: usize) -> Option<usize> {
        let after = self.0.partition_point(|&(first, _)| first <= square);
        Some(self.0.get(after.checked_sub(1)?)?.1)
    }
}
