//! Shows a map or an answer as text, JSON, a picture, or a page that replays it.

mod board;
mod crowd;
mod evacuation;
mod html;
mod layout;
mod marks;
mod svg;
mod symbols;
mod trail;
mod words;

use std::io::{self, Write};

use serde::Serialize;

use crate::answer::RESULT_VERSION;
use crate::map::Pos;
use crate::story::Story;
pub use crate::text::{decimal, printable};
use crate::{Evacuation, Map, Report, Route};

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
    name: &'a str,
    colour: bool,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(tag = "command", rename_all = "lowercase")]
enum Answer<'a> {
    Show,
    Route(&'a Route),
    Check(&'a Report),
    Evacuate(&'a Evacuation),
}

impl<'a> View<'a> {
    /// The map alone.
    pub fn new(map: &'a Map) -> Self {
        Self {
            map,
            answer: Answer::Show,
            name: "map",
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

    /// Names the map, usually by its file.
    pub fn name(self, name: &'a str) -> Self {
        Self { name, ..self }
    }

    /// Whether [`text`](Self::text) has a terminal's colour codes. By default it has none.
    pub fn colour(self, colour: bool) -> Self {
        Self { colour, ..self }
    }

    /// A report for people: the answer first, then the story, then the map.
    pub fn text(&self) -> String {
        match self.answer {
            Answer::Show => words::show(self),
            Answer::Route(route) => words::route(self, route),
            Answer::Check(report) => words::check(self, report),
            Answer::Evacuate(result) => evacuation::text(self, result),
        }
    }

    /// Writes the answer as one line of JSON, which [`verify::json`](crate::verify::json) reads.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_json(&self, mut out: impl Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct Line<'a> {
            version: u32,
            file: &'a str,
            #[serde(flatten)]
            answer: Answer<'a>,
            #[serde(flatten)]
            map: Option<board::Outline>,
        }
        let map = matches!(self.answer, Answer::Show).then(|| board::Outline::of(self.map));
        serde_json::to_writer(
            &mut out,
            &Line {
                version: RESULT_VERSION,
                file: self.name,
                answer: self.answer,
                map,
            },
        )?;
        writeln!(out)
    }

    /// A picture, as an SVG document.
    pub fn svg(&self) -> String {
        svg::document(self).into_string() + "\n"
    }

    /// A page that replays the answer. It is one file, and needs no network.
    pub fn html(&self) -> String {
        html::page(self).into_string() + "\n"
    }

    /// The walk to show: a route, or the witness of a softlock.
    fn story(&self) -> Story {
        let turns: Vec<(usize, &[Pos])> = match self.answer {
            Answer::Route(route) => route.turns(),
            Answer::Check(report) => report
                .findings
                .iter()
                .filter_map(|finding| Some((0, finding.witness.as_deref()?)))
                .take(1)
                .collect(),
            _ => Vec::new(),
        };
        Story::of(self.map, &turns)
    }

    fn headline(&self) -> String {
        match self.answer {
            Answer::Show => words::map_headline(self.map),
            Answer::Route(route) => words::route_headline(self.map, route),
            Answer::Check(report) => words::check_headline(self.map, report),
            Answer::Evacuate(result) => evacuation::headline(result),
        }
    }

    /// Makes users' text safe for a terminal, and styles it if colour is on.
    fn paint(&self, style: anstyle::Style, text: &str) -> String {
        if self.colour {
            format!("{style}{}{style:#}", printable(text))
        } else {
            printable(text)
        }
    }
}
