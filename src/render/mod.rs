//! Shows a map or an answer as text, JSON, a picture, or a page that replays it.

mod context;
mod csv;
pub(crate) mod explain;
mod json;
mod legend;
pub(crate) mod page;
mod picture;
mod study;
mod symbols;
mod text;

use std::io::{self, Write};

use serde::Serialize;

use crate::answer::study::Study;
use crate::answer::{Evacuation, Party, Report, Route};
use crate::base::{Budget, Limits, Options, Stopped};
use crate::map::{Map, Pos};
use context::Context;
use json::Line;
use legend::Outline;

pub use json::{Unread, write_json_line};

pub use crate::base::text::{decimal, printable};

const NO_LIMITS: &str = "nothing stops work that has no limits";

/// A map and, if there is one, an answer about it, ready to be shown.
///
/// ```
/// let map: exeunt::Map = "a.@A^".parse()?;
/// let route = exeunt::route(&map, &exeunt::Options::new())?;
/// let view = exeunt::render::View::new(&map).route(&route);
/// assert!(view.text().starts_with("Out in 6 steps"));
/// assert!(view.svg().starts_with("<svg"));
/// # Ok::<(), exeunt::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct View<'a> {
    map: &'a Map,
    answer: Answer<'a>,
    /// What to replay for a check that has no witness.
    win: Option<&'a Route>,
    name: &'a str,
    case: Option<usize>,
    level: Option<&'a str>,
    colour: bool,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(tag = "command", rename_all = "lowercase")]
enum Answer<'a> {
    Show,
    Route(&'a Route),
    Check(&'a Report),
    Evacuate(&'a Evacuation),
    Study(&'a Study),
}

impl<'a> View<'a> {
    /// The map alone.
    pub fn new(map: &'a Map) -> Self {
        Self {
            map,
            answer: Answer::Show,
            win: None,
            name: "map",
            case: None,
            level: None,
            colour: false,
        }
    }

    /// Shows a route on the map.
    pub fn route(self, route: &'a Route) -> Self {
        Self {
            answer: Answer::Route(route),
            ..self
        }
    }

    /// Shows the findings of a check.
    pub fn check(self, report: &'a Report) -> Self {
        Self {
            answer: Answer::Check(report),
            ..self
        }
    }

    /// Shows an evacuation.
    pub fn evacuation(self, evacuation: &'a Evacuation) -> Self {
        Self {
            answer: Answer::Evacuate(evacuation),
            ..self
        }
    }

    /// Shows a study. Its [`html`](Self::html) is a document to hand in.
    pub fn study(self, study: &'a Study) -> Self {
        Self {
            answer: Answer::Study(study),
            ..self
        }
    }

    /// Names the map, usually by its file.
    pub fn name(self, name: &'a str) -> Self {
        Self { name, ..self }
    }

    /// Says which case of its file the map is, counted from 1. A check's text and all JSON then name it.
    pub fn case(self, number: usize) -> Self {
        Self {
            case: Some(number),
            ..self
        }
    }

    /// Says which level of its file the map is. A check's text and all JSON then name it.
    pub fn level(self, name: &'a str) -> Self {
        Self {
            level: Some(name),
            ..self
        }
    }

    /// Whether [`text`](Self::text) has a terminal's colour codes. By default it has none.
    pub fn colour(self, colour: bool) -> Self {
        Self { colour, ..self }
    }

    /// The first line of the report: the answer in one sentence.
    pub fn headline(&self) -> String {
        printable(&text::headline(self))
    }

    /// A report for people: the answer first, then the story, then the map.
    pub fn text(&self) -> String {
        self.render(&Limits::default(), text::report)
    }

    /// As [`text`](Self::text), within the limits of these options. It may go on for a moment past a time limit.
    /// After that the report keeps its answer, and says that the rest is left out.
    pub fn text_within(&self, options: &Options) -> String {
        self.render(&options.limits, text::report)
    }

    /// Writes the answer as one line of JSON, which [`verify::json`](crate::verify::json) reads.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        let mut line = Line {
            case: self.case,
            level: self.level,
            ..Line::new(self.name, self.answer)
        };
        // A check has them among its findings.
        if !matches!(self.answer, Answer::Check(_)) {
            line.doubts = self.map.doubts();
        }
        if let Answer::Show = self.answer {
            line.map = Some(Outline::of(self.map));
        }
        write_json_line(&line, out)
    }

    /// An evacuation as CSV: the rows of its sweep if it has one, and else those of its places. For a study it is
    /// the cases, and for any other answer `None`.
    pub fn csv(&self) -> Option<String> {
        match self.answer {
            Answer::Evacuate(result) => Some(csv::table(self.map, result)),
            Answer::Study(_) => self.csv_tables().into_iter().next().map(|(_, table)| table),
            Answer::Show | Answer::Route(_) | Answer::Check(_) => None,
        }
    }

    /// Each table of a study as CSV, with a name for its file. The first is `cases`. Other answers have none.
    pub fn csv_tables(&self) -> Vec<(&'static str, String)> {
        match self.answer {
            Answer::Study(result) => study::csv_tables(self.map, result),
            Answer::Show | Answer::Route(_) | Answer::Check(_) | Answer::Evacuate(_) => Vec::new(),
        }
    }

    /// A picture, as an SVG document.
    pub fn svg(&self) -> String {
        self.render(&Limits::default(), picture::document)
            .expect(NO_LIMITS)
            .into_string()
            + "\n"
    }

    /// As [`svg`](Self::svg), within the limits of these options. It may go on for a moment past a time limit.
    ///
    /// # Errors
    /// The limit that ended the drawing.
    pub fn svg_within(&self, options: &Options) -> Result<String, Stopped> {
        Ok(self
            .render(&options.limits, picture::document)?
            .into_string()
            + "\n")
    }

    /// A page that replays the answer, or the report of a study. It is one file, and needs no network.
    pub fn html(&self) -> String {
        self.render(&Limits::default(), page::page)
            .expect(NO_LIMITS)
            .into_string()
            + "\n"
    }

    /// As [`html`](Self::html), within the limits of these options. It may go on for a moment past a time limit.
    ///
    /// # Errors
    /// The limit that ended the drawing.
    pub fn html_within(&self, options: &Options) -> Result<String, Stopped> {
        Ok(self.render(&options.limits, page::page)?.into_string() + "\n")
    }

    /// Gives the page of a check that finds no softlock a way to replay.
    #[cfg(feature = "cli")]
    pub(crate) fn replaying(self, win: Option<&'a Route>) -> Self {
        Self { win, ..self }
    }

    /// What the viewer shows, and the warnings in the order in which it numbers them.
    #[cfg(feature = "cli")]
    pub(crate) fn parts_within(
        &self,
        options: &Options,
    ) -> Result<(page::Parts, Vec<crate::map::Warning>), Stopped> {
        self.render(&options.limits, |context| {
            Ok((page::parts(context)?, context.warnings().to_vec()))
        })
    }

    fn render<T>(&self, limits: &Limits, draw: impl FnOnce(&Context<'_>) -> T) -> T {
        let budget = Budget::for_drawing(limits, self.map.bytes() + self.answer.bytes());
        budget.finishing(|| draw(&Context::new(self, &budget)))
    }
}

impl Answer<'_> {
    /// The memory of its long lists.
    fn bytes(self) -> usize {
        match self {
            Self::Show | Self::Study(_) => 0,
            Self::Route(route) => {
                let positions: usize = route.turns().iter().map(|turn| turn.path.len()).sum();
                let obstacles: usize = route
                    .obstacles
                    .iter()
                    .map(|obstacle| size_of_val(obstacle) + obstacle.message.capacity())
                    .sum();
                size_of::<Pos>() * positions + obstacles
            }
            Self::Check(report) => report
                .findings
                .iter()
                .map(|finding| size_of_val(finding) + finding.message.capacity())
                .sum(),
            Self::Evacuate(result) => result.plan.iter().map(Party::bytes).sum(),
        }
    }
}
