//! The one error type: what is wrong with an input, where, and what to do about it.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::text::printable;
use super::{Format, Stopped};

/// The result of anything that can meet bad input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Bad input, or a question that does not fit the map. A proven "no" is an answer, never an error.
///
/// It displays like a compiler's message: the cause, the place, the line itself, and what to do.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

/// The sort of an [`Error`], for a program that acts on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read. The [source](std::error::Error::source) is the [`std::io::Error`].
    Io,
    /// The input is malformed, or a value in it is not allowed.
    Invalid,
    /// The input passes one of the stated limits on size.
    TooLarge,
    /// The map is valid, but this question cannot be answered exactly under its rules.
    Unsupported,
    /// The file seems to be in this format, and was read as another.
    OtherFormat(Format),
    /// The file holds several cases, and none of them was picked.
    CaseNeeded,
    /// A case was picked of a file that has none.
    NoCases,
    /// The project holds several worlds, and no world or level was picked.
    LevelNeeded,
    /// A level was picked of a file that has none.
    NoLevels,
    /// Nobody starts on the map.
    NoStart,
    /// Several people start on the map, and the question is for one.
    SeveralStarts,
    /// The map has nothing that the goal asks for.
    NoGoal,
    /// A position is off the map, or its cell cannot take the change.
    BadPosition,
    /// A limit on time or memory, or the stop flag, ended the reading.
    Stopped(Stopped),
    /// A drawing does not say what its layers mean. [`Reader::starter_rules`](crate::read::Reader::starter_rules) writes a
    /// scenario to start from.
    LayersNeeded,
    /// A drawing has no people, and no density was given.
    DensityNeeded,
}

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    file: Option<String>,
    place: Option<Place>,
    source: Option<Source>,
}

/// The error of a parser or of the system. It is only ever read, so a panic cannot leave it half changed.
struct Source(AssertUnwindSafe<Arc<dyn std::error::Error + Send + Sync>>);

impl Clone for Source {
    fn clone(&self) -> Self {
        Self(AssertUnwindSafe(Arc::clone(&self.0)))
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_string() == other.0.to_string()
    }
}

impl Eq for Source {}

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

const LINE_ENDS: [char; 2] = ['\n', '\r'];

impl Place {
    fn of(text: &str, offset: usize) -> Self {
        let (before, after) = text.split_at(text.floor_char_boundary(offset));
        let line_start = before.rfind(LINE_ENDS).map_or(0, |end| end + 1);
        let head = &before[line_start..];
        let column = head.chars().count() + 1;
        let line = 1 + before.matches(LINE_ENDS).count() - before.matches("\r\n").count();

        let cut_off = column.saturating_sub(EXCERPT_REACH + 1);
        let head: String = head.chars().skip(cut_off).collect();
        let tail: String = after
            .chars()
            .take_while(|c| !LINE_ENDS.contains(c))
            .take(EXCERPT_REACH)
            .collect();
        let head = printable(&head.replace('\t', " "));
        let tail = printable(&tail.replace('\t', " "));
        Self {
            line,
            column,
            caret: head.len(),
            excerpt: head + &tail,
        }
    }

    /// Whether the excerpt begins where its line does.
    fn is_whole(&self) -> bool {
        self.excerpt[..self.caret].chars().count() + 1 == self.column
    }
}

impl Error {
    /// An error of kind [`ErrorKind::Invalid`].
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::Invalid, message)
    }

    pub(crate) fn too_large(message: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::TooLarge, message)
    }

    pub(crate) fn of_kind(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            help: None,
            file: None,
            place: None,
            source: None,
        }))
    }

    /// Says what to do about the error, in place of any earlier help. A program uses it to name its own flags.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub(crate) fn caused_by(
        mut self,
        source: impl std::error::Error + Send + Sync + 'static,
    ) -> Self {
        self.0.source = Some(Source(AssertUnwindSafe(Arc::new(source))));
        self
    }

    /// Points at a byte of `text`, unless the error already has a place or belongs to another file. A limit
    /// that ended the reading is no fault of any line.
    pub(crate) fn at(mut self, text: &str, offset: usize) -> Self {
        if self.0.place.is_none() && self.0.file.is_none() && self.stopped().is_none() {
            self.0.place = Some(Place::of(text, offset));
        }
        self
    }

    /// Points at the start of `part`, which is a slice of `text`.
    pub(crate) fn at_part(self, text: &str, part: &str) -> Self {
        let offset = part.as_ptr().addr().saturating_sub(text.as_ptr().addr());
        self.at(text, offset)
    }

    /// Names the file that the error is about, unless it already names one.
    #[must_use]
    pub fn in_file(mut self, name: &str) -> Self {
        if self.0.file.is_none() {
            self.0.file = Some(name.to_owned());
        }
        self
    }

    /// The sort of error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub(crate) fn stopped(&self) -> Option<Stopped> {
        match self.kind() {
            ErrorKind::Stopped(why) => Some(why),
            _ => None,
        }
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

impl From<Stopped> for Error {
    fn from(why: Stopped) -> Self {
        let message = match why {
            Stopped::TimeLimit => "the time limit passed",
            Stopped::MemoryLimit => "the map does not fit the memory limit",
            Stopped::WorkLimit => "the limit on work passed",
            Stopped::Interrupted => "the work was interrupted",
        };
        Self::of_kind(ErrorKind::Stopped(why), message)
    }
}

/// Tells a limit that ended some work, which belongs in its answer, from bad input.
pub(crate) fn stop_or_error(ended: Result<()>) -> Result<Option<Stopped>> {
    match ended {
        Ok(()) => Ok(None),
        Err(error) => match error.stopped() {
            Some(why) => Ok(Some(why)),
            None => Err(error),
        },
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details {
            message,
            help,
            file,
            place,
            ..
        } = &*self.0;
        let mut title = printable(message);
        if let Some(place) = place {
            title = format!("line {}, column {}: {title}", place.line, place.column);
        }
        let mut group = Group::with_title(Level::ERROR.primary_title(title));

        // A snippet works out the column that it shows beside the file, which is wrong for a line that was cut.
        let mut snippet_file = None;
        if let Some(file) = file.as_deref().map(printable) {
            if place.as_ref().is_some_and(Place::is_whole) {
                snippet_file = Some(file);
            } else {
                group = group.element(Origin::path(file));
            }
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
                    .path(snippet_file)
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

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        let Source(source) = self.0.source.as_ref()?;
        Some(&***source)
    }
}
