//! What every part of one rendering shares.

use std::cell::{OnceCell, RefCell};

use anstyle::Style;

use super::explain::names::Names;
use super::explain::warning;
use super::symbols::Symbols;
use super::{Answer, View};
use crate::answer::Route;
use crate::answer::story::{Story, Turn};
use crate::base::text::printable;
use crate::base::{Budget, Held, Limited};
use crate::map::{ExitId, Map, Parts, PlaceId, Pos, Warning};

/// Output is held in its own piece, and again in each piece that takes it in, as those grow by doubling.
const COPIES_OF_OUTPUT: usize = 4;

/// The most bytes that these take in the output, near enough.
const ELEMENT: usize = 400;
const NUMBER: usize = 8;

pub(super) struct Context<'a> {
    pub view: &'a View<'a>,
    pub map: &'a Map,
    pub symbols: Symbols,
    pub budget: &'a Budget,
    exits: OnceCell<Limited<Parts<ExitId>>>,
    places: OnceCell<Limited<Parts<PlaceId>>>,
    warnings: OnceCell<Vec<Warning>>,
    memory: RefCell<Held>,
}

impl<'a> Context<'a> {
    pub(super) fn new(view: &'a View<'a>, budget: &'a Budget) -> Self {
        let map = view.map;
        Self {
            view,
            map,
            symbols: Symbols::of(map),
            budget,
            exits: OnceCell::new(),
            places: OnceCell::new(),
            warnings: OnceCell::new(),
            memory: RefCell::new(budget.hold_nothing()),
        }
    }

    /// Counts so many elements of markup, such as signs or rows of a table, and a text that they show.
    pub(super) fn charge_elements(&self, count: usize, text: &str) -> Limited<()> {
        self.charge(ELEMENT * count + text.len())
    }

    /// Counts so many numbers of a path, or of the page's data.
    pub(super) fn charge_numbers(&self, count: usize) -> Limited<()> {
        self.charge(NUMBER * count)
    }

    /// Counts the time and memory of about so many bytes of output.
    pub(super) fn charge(&self, bytes: usize) -> Limited<()> {
        self.memory.borrow_mut().grow(COPIES_OF_OUTPUT * bytes)?;
        self.budget.spend(bytes)
    }

    pub(super) fn exits(&self) -> Limited<&Parts<ExitId>> {
        let exits = self.exits.get_or_init(|| self.map.exits(self.budget));
        exits.as_ref().map_err(|&why| why)
    }

    pub(super) fn places(&self) -> Limited<&Parts<PlaceId>> {
        let places = self.places.get_or_init(|| self.map.places(self.budget));
        places.as_ref().map_err(|&why| why)
    }

    pub(super) fn exit_at(&self, at: Pos) -> Limited<Option<ExitId>> {
        let exits = self.exits()?;
        Ok(self.map.cell_at(at).and_then(|cell| exits.at(cell)))
    }

    pub(super) fn place_at(&self, at: Pos) -> Limited<Option<PlaceId>> {
        let places = self.places()?;
        Ok(self.map.cell_at(at).and_then(|cell| places.at(cell)))
    }

    /// Those of an evacuation, a study or else of the reading, in words. Those that bear on the time come first.
    pub(super) fn warnings(&self) -> &[Warning] {
        self.warnings.get_or_init(|| {
            let mut warnings = Vec::new();
            match (self.view.answer, &self.map.plans) {
                (Answer::Evacuate(result), _) => warnings.clone_from(&result.audit),
                (Answer::Study(study), _) => warnings.clone_from(&study.audit),
                (Answer::Show, Some(plans)) => {
                    let names = Names::of(self.map, &[], self.budget);
                    warnings.clone_from(&plans.warnings);
                    for entry in &mut warnings {
                        warning::write(&names, entry);
                    }
                }
                _ => {}
            }
            warnings.sort_by_key(|warning| !warning.bears_on_time);
            warnings
        })
    }

    /// The way into the first softlock of a check.
    pub(super) fn witness(&self) -> Option<&'a [Pos]> {
        let Answer::Check(report) = self.view.answer else {
            return None;
        };
        let mut findings = report.findings.iter();
        findings.find_map(|finding| finding.witness.as_deref())
    }

    /// The walk to show: a route, or the witness of a softlock.
    pub(super) fn story(&self) -> Limited<Story> {
        let turns = match (self.view.answer, self.witness()) {
            (Answer::Route(route), _) => route.turns(),
            (_, Some(path)) => vec![Turn { person: 0, path }],
            _ => self.view.win.map(Route::turns).unwrap_or_default(),
        };
        Story::of(self.map, &turns, self.budget)
    }

    /// Makes users' text safe for a terminal, and styles it if colour is on.
    pub(super) fn paint(&self, style: Style, text: &str) -> String {
        if self.view.colour {
            format!("{style}{}{style:#}", printable(text))
        } else {
            printable(text)
        }
    }
}
