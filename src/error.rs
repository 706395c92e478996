//! The one error type: what is wrong with an input, where, and what to do about it.

use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

use crate::text::printable;

/// The result of anything that can meet bad input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Bad input, or a question that does not fit the map. A proven "no" is an answer, never an error.
///
/// It displays like a compiler's message: the cause, the place, the line itself, and what to do.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    message: String,
    help: Option<String>,
    file: Option<String>,
    place: Option<Place>,
}

#[derive(Clone, PartialEq, Eq)]
struct Place {
    line: usize,
    column: usize,
    /// The line, or the part of a long one that is round the column.
    excerpt: String,
    /// The byte in `excerpt` to point at.
    caret: usize,
}

/// Characters kept on each side of the column: an editor's JSON may be one line of many megabytes.
const EXCERPT_REACH: usize = 100;

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            message: message.into(),
            help: None,
            file: None,
            place: None,
        }))
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Points at a byte of `text`, unless the error already has a place or belongs to another file.
    pub(crate) fn at(mut self, text: &str, offset: usize) -> Self {
        if self.0.place.is_some() || self.0.file.is_some() {
            return self;
        }
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        let head = &before[before.rfind(['\n', '\r']).map_or(0, |end| end + 1)..];
        let tail = after
            .chars()
            .take_while(|c| !matches!(c, '\n' | '\r'))
            .take(EXCERPT_REACH);
        let column = head.chars().count() + 1;
        let shown: String = head
            .chars()
            .skip(column.saturating_sub(EXCERPT_REACH + 1))
            .collect();
        let line = 1 + before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let visible = |part: &str| printable(&part.replace('\t', " "));
        let shown = visible(&shown);
        let caret = shown.len();
        self.0.place = Some(Place {
            line,
            column,
            excerpt: shown + &visible(&tail.collect::<String>()),
            caret,
        });
        self
    }

    /// Points at the start of `part`, which is a slice of `text`.
    pub(crate) fn at_part(self, text: &str, part: &str) -> Self {
        self.at(
            text,
            part.as_ptr().addr().saturating_sub(text.as_ptr().addr()),
        )
    }

    /// Names the file that the error is about, unless it already names one.
    #[must_use]
    pub fn in_file(mut self, name: &str) -> Self {
        self.0.file.get_or_insert_with(|| name.to_owned());
        self
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The file at fault.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.place.as_ref().map(|place| place.line)
    }

    /// The column at fault, in characters counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.0.place.as_ref().map(|place| place.column)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details {
            message,
            help,
            file,
            place,
        } = &*self.0;
        let position = place
            .as_ref()
            .map(|place| format!("line {}, column {}: ", place.line, place.column));
        let title = Level::ERROR.primary_title(position.unwrap_or_default() + &printable(message));
        let mut group = annotate_snippets::Group::with_title(title);
        let file = file.as_deref().map(printable);
        // A snippet works out the column that it shows, which is wrong for a line that was cut.
        let is_whole = place
            .as_ref()
            .is_some_and(|place| place.excerpt[..place.caret].chars().count() + 1 == place.column);
        if let Some(file) = file.clone().filter(|_| !is_whole) {
            group = group.element(Origin::path(file));
        }
        if let Some(Place {
            line,
            excerpt,
            caret,
            ..
        }) = place
        {
            let marker =
                AnnotationKind::Primary.span(*caret..excerpt.ceil_char_boundary(caret + 1));
            group = group.element(
                Snippet::source(excerpt)
                    .path(file.filter(|_| is_whole))
                    .line_start(*line)
                    .annotation(marker),
            );
        }
        if let Some(help) = help {
            group = group.element(Level::HELP.message(printable(help)));
        }
        out.write_str(&Renderer::plain().render(&[group]))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Error {}
